package editor

import (
	"slices"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// DiagnosticList is the findings of a pipeline.
type DiagnosticList struct {
	// Judged names the files whose diagnostics these are, even where there are none.
	Judged      []string     `json:"judged"`
	Diagnostics []Diagnostic `json:"diagnostics"`
	// Unrelated names the files that are none of ours. Until one changes, a request may leave out its content.
	Unrelated []string `json:"unrelated,omitempty"`
}

// Diagnostic is a finding in an editor's terms.
type Diagnostic struct {
	Location
	Severity report.Severity `json:"severity"`
	// Rule is empty for a mistake in sluice.yaml, and for a note on what was not evaluated.
	Rule    string        `json:"rule,omitempty"`
	Message string        `json:"message"`
	Related []RelatedNote `json:"related,omitempty"`
	Fixes   []QuickFix    `json:"fixes,omitempty"`
}

// RelatedNote is another place that takes part in a diagnostic.
type RelatedNote struct {
	Location
	Message string `json:"message"`
}

// QuickFix is a fix that can be made in the text.
type QuickFix struct {
	Title string     `json:"title"`
	Safe  bool       `json:"safe"`
	Edits []TextEdit `json:"edits"`
}

// TextEdit replaces a range with text.
type TextEdit struct {
	Location
	Text string `json:"text"`
}

// Diagnostics checks the pipeline that the request's file is in.
// While a sluice.yaml is wrong, its mistakes are the only diagnostics.
func Diagnostics(request Request) (_ *DiagnosticList, err error) {
	defer check.Guard(&err)
	files := make(map[string]*source.File, len(request.Files))
	for _, f := range request.Files {
		files[f.Name] = source.New(f.Name, f.Content())
	}
	locate := func(place report.Place) Location { return locationOf(files[place.File], place) }
	list := &DiagnosticList{Judged: []string{request.File}, Diagnostics: []Diagnostic{}}
	r, err := core.Check(core.CheckRequest{Files: request.Files, Versions: request.Versions, OneRelease: true})
	if err != nil {
		for _, mistake := range workload.ErrorsOf(err) {
			if f := files[mistake.File]; f != nil {
				span := source.Span{Start: f.Offset(mistake.Line, mistake.Column), End: f.Line(mistake.Line).End}
				message := (&workload.Error{Path: mistake.Path, Message: mistake.Message}).Error()
				list.Diagnostics = append(list.Diagnostics, Diagnostic{Location: Location{f.Name, rangeOf(f, span)}, Severity: report.Error, Message: message})
				list.judge(f.Name)
				err = nil
			}
		}
		list.addBlockedByWorkload(request, files)
		return list, err
	}
	list.Unrelated = r.Unrecognised
	// A file outside the pipeline, such as a sluice.yaml further up, lacks its own neighbours here.
	for _, p := range r.Pipelines {
		if slices.ContainsFunc(p.Parts, func(part report.Part) bool { return part.File == request.File }) {
			for _, part := range p.Parts {
				list.judge(part.File)
			}
		}
	}
	for _, f := range r.Findings {
		if !slices.Contains(list.Judged, f.File) {
			continue
		}
		d := Diagnostic{Location: locate(f.Place), Severity: f.Severity, Rule: f.Rule, Message: f.Text()}
		for _, other := range f.Related {
			d.Related = append(d.Related, RelatedNote{locate(other.Place), other.Message})
		}
		for _, fix := range f.Fixes {
			quick := QuickFix{Title: fix.Title, Safe: fix.Safe}
			for _, edit := range fix.Edits {
				quick.Edits = append(quick.Edits, TextEdit{locate(edit.Place), edit.Text})
			}
			if quick.Edits != nil {
				d.Fixes = append(d.Fixes, quick)
			}
		}
		list.Diagnostics = append(list.Diagnostics, d)
	}
	list.addSkipped(r.NotEvaluated, files)
	return list, nil
}

func (l *DiagnosticList) judge(name string) {
	if !slices.Contains(l.Judged, name) {
		l.Judged = append(l.Judged, name)
	}
}
