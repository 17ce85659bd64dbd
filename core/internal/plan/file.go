package plan

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

const commentWidth = 100

// file is a config or script while it is being written. Its values' lines count from the end of the heading.
type file struct {
	report.PlannedFile
	d    *design
	body []byte
	// lines counts the line breaks in so much of the body.
	lines, counted int
	// explained is the workings whose comment the file already has.
	explained map[string]bool
}

func (d *design) newFile(name, language, purpose string) *file {
	return &file{Name: name, Language: language, Purpose: purpose, d: d, body: make([]byte, 0, 16*commentWidth), explained: map[string]bool{}}
}

func (f *file) line(format string, args ...any) {
	f.body = append(fmt.Appendf(f.body, format, args...), '\n')
}

func (f *file) gap() {
	if len(f.body) > 0 && !bytes.HasSuffix(f.body, []byte("\n\n")) {
		f.body = append(f.body, '\n')
	}
}

func (f *file) comment(format string, args ...any) {
	f.gap()
	f.body = appendComment(f.body, fmt.Sprintf(format, args...))
}

// appendComment wraps text into comment lines, in ASCII. Splitting at every space also keeps a line
// break in the text from ending the comment.
func appendComment(to []byte, text string) []byte {
	start := len(to)
	to = append(to, '#')
	for word := range strings.FieldsSeq(strings.Map(plainSymbol, text)) {
		if width := len(to) - start; width+1+len(word) > commentWidth && width > 1 {
			start, to = len(to)+1, append(to, "\n#"...)
		}
		to = append(append(to, ' '), word...)
	}
	return append(to, '\n')
}

func countLines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }

func plainSymbol(r rune) rune {
	switch r {
	case '×':
		return 'x'
	case '÷':
		return '/'
	case '−':
		return '-'
	case 'µ':
		return 'u'
	default:
		return r
	}
}

// explain puts a working in a comment: its arithmetic, or else its reason.
func (f *file) explain(working string) {
	if f.explained[working] {
		return
	}
	f.explained[working] = true
	if e := f.d.byID[working]; len(e.Figures) > 0 {
		f.comment("%s: %s.", e.Title, strings.Join(e.Figures, "; "))
	} else {
		f.comment("%s", e.Why)
	}
}

// chosen notes that the last line holds a chosen value.
func (f *file) chosen(key, value, working string) {
	f.lines, f.counted = f.lines+countLines(f.body[f.counted:]), len(f.body)
	f.Values = append(f.Values, report.PlannedValue{Line: f.lines, Key: key, Value: value, Working: working})
}

// finish heads the file with its purpose and with the inputs that shaped it.
func (f *file) finish() report.PlannedFile {
	heading := make([]byte, 0, 4*commentWidth)
	if f.Executable {
		heading = append(heading, "#!/bin/sh\n"...)
	}
	heading = appendComment(heading, f.Purpose)
	if inputs := f.inputs(); len(inputs) > 0 {
		heading = appendComment(heading, inputsOpening+" and from the defaults in sluice.lock:")
		for _, i := range inputs {
			heading = fmt.Appendf(heading, "#   %s: %s\n", f.d.assumed[i].Path, f.d.assumed[i].Value)
		}
	}
	heading = append(heading, '\n')
	lines := countLines(heading)
	for i := range f.Values {
		f.Values[i].Line += lines
	}
	f.Text = string(heading) + string(f.body)
	return f.PlannedFile
}

// inputs returns the places among the assumptions of the versions, and of the stated figures that
// the file's values rest on.
func (f *file) inputs() (places []int) {
	if len(f.Values) == 0 {
		return nil
	}
	note := func(paths ...string) {
		for _, path := range paths {
			if i, shown := f.d.headed[path]; shown {
				places = append(places, i)
			}
		}
	}
	seen := map[string]bool{}
	var visit func(id string)
	visit = func(id string) {
		if e := f.d.byID[id]; !seen[id] {
			seen[id] = true
			note(e.Fields...)
			for _, used := range e.Uses {
				visit(used)
			}
		}
	}
	for _, v := range f.Values {
		visit(v.Working)
	}
	note("traffic.peakEventsPerSecond", "traffic.averageEventSize", "kafka.version")
	slices.Sort(places)
	return slices.Compact(places)
}

// headable returns the places of the assumptions that may head a file: versions and stated figures.
// Names and paths stay out, so that no comment holds the user's own text.
func headable(assumed []report.Assumption) map[string]int {
	places := map[string]int{}
	for i, a := range assumed {
		if field, _ := workload.FieldAt(a.Path); field.Kind == workload.KindVersion || a.Origin == report.FromUser && field.Kind != workload.KindText {
			places[a.Path] = i
		}
	}
	return places
}
