package logscan

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/diagnose/sniff"
)

// The bounds on what a scan keeps. Further kinds are counted in Result.Unlisted.
const (
	mostSubjects = 25 // per signature
	mostUnknown  = 25 // per entryClass
)

type subject struct {
	*Signature
	name, key string
}

// entryClass is what decides the severity of an unknown entry, so that the limit on one class never hides another.
type entryClass struct {
	level        sniff.LogLevel
	hasException bool
}

type tally struct {
	Result
	known        map[subject]*Occurrence
	subjectCount map[*Signature]int
	unknown      map[string]*Occurrence
	unknownCount map[entryClass]int
	shape        []byte
}

func newTally() *tally {
	return &tally{
		Facts: map[string]string{}, known: map[subject]*Occurrence{}, subjectCount: map[*Signature]int{},
		unknown: map[string]*Occurrence{}, unknownCount: map[entryClass]int{},
	}
}

func (t *tally) noteFact(h *hit) {
	if old, seen := t.Facts[h.ID]; !seen || old != h.value("value") {
		t.Facts[h.ID] = strings.Clone(h.value("value"))
	}
}

func (t *tally) count(e *entry) {
	switch {
	case e.hasCause():
		specific := slices.ContainsFunc(e.hits, func(h hit) bool { return h.Kind == Cause && !h.General })
		for i := range e.hits {
			if e.hits[i].Kind == Cause && (!specific || !e.hits[i].General) {
				t.countKnown(&e.hits[i], e)
			}
		}
	case len(e.hits) > 0:
		t.countKnown(&e.hits[0], e)
	case e.level >= sniff.Warn || e.level == sniff.NoLevel && e.exception != "":
		t.countUnknown(e)
	}
}

func (t *tally) countKnown(h *hit, e *entry) {
	id := subject{h.Signature, h.value("name"), h.value("key")}
	for i := range e.hits {
		if other := &e.hits[i]; id.name == "" && other.Kind == Wrapper {
			id.name = other.value("name")
		}
	}
	if h.Kind == Wrapper {
		id.key = sniff.Exception(e.exception)
	}
	o := t.known[id]
	if o == nil {
		if t.subjectCount[h.Signature] >= mostSubjects {
			t.Unlisted++
			return
		}
		t.subjectCount[h.Signature]++
		o = describeHit(h, e, id.name)
		t.known[subject{h.Signature, strings.Clone(id.name), strings.Clone(id.key)}], t.Known = o, append(t.Known, o)
	} else if size, ok := parseNumber(h.value("size")); ok {
		if greatest, _ := o.Int("size"); size > greatest {
			count := o.Count
			*o = *describeHit(h, e, id.name)
			o.Count = count
		}
	}
	o.Count, o.LastLine = o.Count+1, h.line.number
}

func (t *tally) countUnknown(e *entry) {
	first := e.lines[0]
	if e.level == sniff.NoLevel {
		first = e.thrown
	}
	t.shape = appendShape(t.shape[:0], first.text)
	t.shape = append(t.shape, sniff.Exception(e.exception)...)
	o := t.unknown[string(t.shape)]
	if o == nil {
		class := entryClass{e.level, e.exception != ""}
		if t.unknownCount[class] >= mostUnknown {
			t.Unlisted++
			return
		}
		t.unknownCount[class]++
		o = describe(e, first)
		t.unknown[string(t.shape)], t.Unknown = o, append(t.Unknown, o)
	}
	o.Count, o.LastLine = o.Count+1, first.number
}

// appendShape keeps what repeats of a message share: its first words that hold no digit.
func appendShape(shape []byte, text string) []byte {
	const enough = 160
	for word := range strings.FieldsSeq(text[:min(len(text), 4*enough)]) {
		if len(shape) < enough && !strings.ContainsAny(word, "0123456789") && !slices.Contains(dateWords[:], word) {
			shape = append(shape, word...)
		}
	}
	return shape
}

var dateWords = [...]string{"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"}
