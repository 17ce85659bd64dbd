package present

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

// Report writes the findings, then their count and what was and was not checked.
func (p *Printer) Report(r *report.Report) {
	p.Findings(r.Findings)
	p.Summary(r)
}

// Findings writes each finding with its lines, its details and its fixes.
func (p *Printer) Findings(findings []report.Finding) {
	for _, f := range findings {
		p.Part(Bold, "%s:%d:%d: ", f.File, f.Line, f.Column)
		p.Part(map[report.Severity]Style{report.Error: Red, report.Warning: Yellow, report.Note: Blue}[f.Severity], "%s: ", f.Severity)
		p.Part(Plain, "%s ", f.Message)
		if f.Count > 1 {
			p.Part(Plain, "(%d times) ", f.Count)
		}
		p.Line(Dim, "[%s]", f.Rule)
		p.excerpts(f)
		for _, detail := range f.Details {
			p.Line(Plain, "  %s", detail)
		}
		for i, fix := range f.Fixes {
			p.fix(i, fix)
		}
		p.Blank()
	}
}

func (p *Printer) excerpts(f report.Finding) {
	if f.Excerpt != "" {
		p.Part(Dim, "%5d | ", f.Line)
		p.Line(Plain, "%s", f.Excerpt)
	}
	for _, related := range f.Related {
		where := fmt.Sprint(related.Line)
		if related.File != f.File {
			where = "  " + related.File + ":" + where
		}
		p.Part(Dim, "%5s | ", where)
		p.Part(Plain, "%s", related.Excerpt)
		// A message that only repeats its line says nothing.
		if !strings.HasSuffix(strings.ReplaceAll(related.Excerpt, " ", ""), strings.ReplaceAll(related.Message, " ", "")) {
			p.Part(Dim, "    (%s)", related.Message)
		}
		p.Blank()
	}
}

func (p *Printer) fix(index int, fix report.Fix) {
	lead, kind := "Fix", "your call"
	if index > 0 {
		lead = " Or"
	}
	if fix.Safe {
		kind = "safe"
	}
	p.Part(Green, "  %s (%s): ", lead, kind)
	p.Line(Plain, "%s", fix.Title)
	for _, c := range fix.Changes {
		if !fix.Safe && c.Before != c.After {
			p.Line(Dim, "      %s: %s -> %s", cmp.Or(c.NewKey, c.Key), cmp.Or(c.Before, "unset"), cmp.Or(c.After, "unset"))
		}
	}
}

// Summary writes the headline, then the account.
func (p *Printer) Summary(r *report.Report) {
	// The counts already state a failure that findings cause.
	if r.Outcome != report.Fail || r.Counts.Errors+r.Counts.Warnings == 0 {
		p.Line(map[report.Status]Style{report.Pass: Green, report.Fail: Red, report.NotEvaluated: Yellow}[r.Outcome], "%s", r.Headline)
	}
	p.Account(r)
}

// Account writes the count of findings, then what was checked, assumed and not checked.
func (p *Printer) Account(r *report.Report) {
	p.Part(Bold, "%s, ", units.Plural(int64(r.Counts.Errors), "error"))
	p.Part(Bold, "%s, ", units.Plural(int64(r.Counts.Warnings), "warning"))
	p.Part(Bold, "%s", units.Plural(int64(r.Counts.Notes), "note"))
	if r.Omitted > 0 {
		p.Part(Plain, ", of which %d are beyond the display limit", r.Omitted)
	}
	if r.Silenced > 0 {
		p.Part(Plain, ", %d silenced", r.Silenced)
	}
	p.Line(Plain, ".")
	p.List("Checked", r.Checked)
	p.List("Assumed", r.Assumed)
	p.List("Not checked", r.Unchecked)
}

// longestList keeps the account of a large tree from burying its findings.
const longestList = 12

// List writes sentences under a title, or nothing if there are none.
func (p *Printer) List(title string, sentences []string) {
	if len(sentences) == 0 {
		return
	}
	p.Line(Dim, "%s:", title)
	for i, sentence := range sentences {
		if i == longestList && len(sentences) > i+1 {
			p.Line(Dim, "  And %d more, which --format json lists.", len(sentences)-i)
			break
		}
		p.Line(Dim, "  %s", sentence)
	}
}
