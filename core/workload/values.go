package workload

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// MostStreams is the limit on streams in one workload.
const MostStreams = 200

// slot is one field of one workload.
type slot struct {
	*Field
	// stream is the index of the stream that has the field, or -1.
	stream int
	value  any
	zeros  *[2]uint64
}

// path has the stream's index in it.
func (s slot) path() string {
	if s.stream < 0 {
		return s.Path
	}
	return StreamPath(s.stream, s.Path[len(streamPrefix):])
}

func (s slot) stated() bool {
	return magnitude(s.value) != 0 || s.zeros[s.index/64]&(1<<(s.index%64)) != 0
}

// markStated remembers a zero, which would otherwise read as unset.
func (s slot) markStated() {
	if magnitude(s.value) == 0 {
		s.zeros[s.index/64] |= 1 << (s.index % 64)
	}
}

// set parses and checks text. Blank text unsets the field.
func (s slot) set(text string) error {
	text = strings.TrimSpace(text)
	s.zeros[s.index/64] &^= 1 << (s.index % 64)
	switch {
	case text == "" && s.Min != "":
		return s.parse(s.value, "0")
	case text == "":
		return s.parse(s.value, "")
	}
	if err := s.parse(s.value, text); err != nil {
		return s.redactError(err, text)
	}
	s.markStated()
	return s.redactError(s.check(s.value), text)
}

func (w *Workload) slot(f *Field, stream int) slot {
	if !f.ofStream {
		return slot{f, -1, f.at(w, nil), &w.zeros}
	}
	s := &w.Streams[stream]
	return slot{f, stream, f.at(w, s), &s.zeros}
}

// slots yields every field of the workload, and then those of each stream.
func (w *Workload) slots() iter.Seq[slot] {
	return func(yield func(slot) bool) {
		fields := table()
		for stream := -1; stream < len(w.Streams); stream++ {
			for i := range fields {
				if f := &fields[i]; f.ofStream == (stream >= 0) && !yield(w.slot(f, stream)) {
					return
				}
			}
		}
	}
}

func (w *Workload) find(path string) (slot, bool) {
	f, stream := locate(path)
	if w == nil || f == nil || f.ofStream && (stream < 0 || stream >= len(w.Streams)) {
		return slot{}, false
	}
	return w.slot(f, stream), true
}

// Set gives one field a value, written as in sluice.yaml. Blank text unsets it. Setting a field of
// a stream adds streams up to that one. On an error, which is an *Error, the workload is unchanged.
func (w *Workload) Set(path, text string) error {
	next := *w
	next.Streams = slices.Clone(w.Streams)
	path = selectRateField(path, text)
	if err := next.set(path, text); err != nil {
		return err
	}
	if strings.TrimSpace(text) != "" {
		next.unsetAlternative(path)
	}
	*w = next
	return nil
}

func (w *Workload) set(path, text string) *Error {
	f, stream := locate(path)
	switch {
	case f == nil || f.ofStream && stream < 0:
		return &Error{Path: maskCredentials(path), Message: unknownField(path)}
	case stream >= MostStreams:
		return &Error{Path: path, Message: tooManyStreams()}
	}
	w.Streams = append(w.Streams, make([]Stream, max(0, stream+1-len(w.Streams)))...)
	if err := w.slot(f, stream).set(text); err != nil {
		return &Error{Path: path, Message: err.Error()}
	}
	return nil
}

func tooManyStreams() string {
	return fmt.Sprintf("it is past the limit on streams, which is %d", MostStreams)
}

// Stated reports whether the workload gives a field a value. It accepts a nil workload.
func (w *Workload) Stated(path string) bool {
	s, ok := w.find(path)
	return ok && s.stated()
}

// Get returns a field's value as sluice.yaml writes it, or "" if it is unset.
func (w *Workload) Get(path string) string {
	if s, ok := w.find(path); ok && s.stated() {
		return s.text()
	}
	return ""
}

// text keeps the default's own spelling, so that 10Gbit/s does not come back as 1250MB/s.
func (s slot) text() string {
	if s.Kind == KindByteRate && s.Default != "" && magnitude(s.value) == s.usual {
		return s.Default
	}
	return format(s.value)
}

func (w *Workload) statesUnder(prefix string) bool {
	fields := table()
	for i := range fields {
		if strings.HasPrefix(fields[i].Path, prefix) && w.slot(&fields[i], -1).stated() {
			return true
		}
	}
	return false
}

// Values returns the stated fields by path, but for lists and maps. FromValues turns them back.
func (w *Workload) Values() map[string]string {
	values := map[string]string{}
	for s := range w.slots() {
		if s.scalar() && s.stated() {
			values[s.path()] = s.text()
		}
	}
	if w.emptyConsumer && !w.statesUnder("consumer.") {
		values["consumer.group"] = byPath()["consumer.group"].Default
	}
	if w.emptyFlume && !w.statesUnder("flume.") {
		values["flume.topology"] = byPath()["flume.topology"].Default
	}
	return values
}

// FromValues makes a workload from text by path, as a form holds it. Blank text is unset. Its error is Errors.
func FromValues(values map[string]string) (*Workload, error) { return (&Workload{}).With(values) }

// With returns a copy with some fields set from text by path. Blank text changes nothing, and a
// stream keeps the fields that are not named. It accepts a nil workload. Its error is Errors.
func (w *Workload) With(values map[string]string) (*Workload, error) {
	next := &Workload{}
	if w != nil {
		*next = *w
		next.Streams = slices.Clone(w.Streams)
	}
	var errs Errors
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(path string) bool { return strings.TrimSpace(values[path]) == "" })
	for _, path := range paths {
		next.unsetAlternative(selectRateField(path, values[path]))
	}
	for _, path := range paths {
		selected := selectRateField(path, values[path])
		if selected != path && slices.Contains(paths, selected) {
			errs = append(errs, &Error{Path: path, Message: describeDuplicateRate(selected)})
		} else if err := next.set(selected, values[path]); err != nil {
			if selected != path {
				err.Path = path
			}
			errs = append(errs, err)
		}
	}
	if len(errs) == 0 {
		errs = next.conflicts()
	}
	if len(errs) > 0 {
		return nil, errs
	}
	return next, nil
}

// Overlay returns base with every field that top sets replaced. Either may be nil. Lists are
// replaced whole, and roles and rules entry by entry.
func Overlay(base, top *Workload) *Workload {
	if base == nil {
		return top
	}
	if top == nil {
		return base
	}
	merged := *base
	merged.Traffic.unsetAlternativesOf(top.Traffic)
	for s := range top.slots() {
		if !s.ofStream && s.scalar() && s.stated() {
			into := merged.slot(s.Field, -1)
			assign(into.value, s.value)
			into.markStated()
		}
	}
	if len(top.Streams) > 0 {
		merged.Streams = top.Streams
	}
	merged.Project = base.overlaid(top.Project)
	merged.emptyConsumer, merged.emptyFlume = base.emptyConsumer || top.emptyConsumer, base.emptyFlume || top.emptyFlume
	return &merged
}
