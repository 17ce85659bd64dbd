package rule

import (
	"cmp"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// Pass is one run of rules over one pipeline. Tune, diagnose and upgrade report through one too.
type Pass struct {
	*pipeline.Pipeline
	// Rule is the rule that is running.
	Rule *Rule

	Findings []report.Finding
	// These may repeat a sentence. The report holds each once.
	Assumptions, Unchecked []string

	faulty map[*settings.Setting]bool
	shared []any
}

// Shared returns the pass's one value of a type, which build makes for the first rule that asks.
func Shared[T any](p *Pass, build func(*Pass) *T) *T {
	for _, value := range p.shared {
		if found, ok := value.(*T); ok {
			return found
		}
	}
	made := build(p)
	p.shared = append(p.shared, made)
	return made
}

// Problem is what a rule reports.
type Problem struct {
	At Location
	// Severity lowers the rule's when it is set.
	Severity report.Severity
	// Message says what is wrong in one sentence, with the user's keys and values and no full stop.
	Message string
	// Details are full sentences: what will happen, the working, and what to set.
	Details []string
	Related []Related
	// Fixes are alternatives, best first. See Safe and Judgement.
	Fixes []report.Fix
}

// Related is another place that takes part in a problem.
type Related struct {
	At      Location
	Message string
}

// Location is where a problem points.
type Location struct {
	File *source.File
	Span source.Span
	Key  string
	// Setting is the line at fault. It is nil where the location only stands in for an unset key.
	Setting *settings.Setting
}

// AtValue points at the line that gives a value, or at its component if no line does.
func AtValue(v pipeline.Value) Location {
	if v.Setting != nil {
		return Location{File: v.Setting.File, Span: v.Setting.ValueSpan, Key: v.Setting.Key, Setting: v.Setting}
	}
	v = v.Root()
	at := Location{File: v.Config.Doc.File, Key: v.FullKey(), Span: source.Span{Start: v.Config.Doc.Span.Start, End: v.Config.Doc.Span.Start}}
	if anchor := v.Config.Anchor; anchor != nil {
		at.File, at.Span = anchor.File, anchor.KeySpan
	}
	return at
}

// AtKey points at a line's key.
func AtKey(s *settings.Setting) Location {
	return Location{File: s.File, Span: s.KeySpan, Key: s.Key, Setting: s}
}

// Also relates a value to a problem, saying where it comes from.
func Also(v pipeline.Value) Related { return Related{At: AtValue(v), Message: v.String()} }

// Safe is a fix that leaves runtime behaviour unchanged on every release. --fix applies it.
func Safe(title string, changes ...pipeline.Change) report.Fix {
	return pipeline.NewFix(title, true, changes...)
}

// Judgement is a fix that the operator must choose.
func Judgement(title string, changes ...pipeline.Change) report.Fix {
	return pipeline.NewFix(title, false, changes...)
}

// Report records a problem. One mistake gives one finding, so it drops a problem on a line that is
// damaged or already has an error: earlier rules win.
func (p *Pass) Report(problem Problem) {
	if s := problem.At.Setting; s != nil && (s.Damaged || p.faulty[s]) {
		return
	}
	p.Record(problem)
}

// Record is Report for a problem that stands whatever else is wrong with its line.
func (p *Pass) Record(problem Problem) {
	finding := report.Finding{
		Rule: p.Rule.ID, Severity: cmp.Or(problem.Severity, p.Rule.Severity),
		Place: problem.At.File.Place(problem.At.Span), Key: problem.At.Key,
		Message: problem.Message, Details: problem.Details, Fixes: problem.Fixes, Leads: p.Rule.Leads,
	}
	for _, related := range problem.Related {
		finding.Related = append(finding.Related, report.Related{
			Place: related.At.File.Place(related.At.Span), Key: related.At.Key, Message: related.Message,
		})
	}
	if problem.At.Setting != nil && finding.Severity == report.Error {
		if p.faulty == nil {
			p.faulty = map[*settings.Setting]bool{}
		}
		p.faulty[problem.At.Setting] = true
	}
	p.Findings = append(p.Findings, finding)
}

// Faulty reports whether an earlier rule found an error in the line that gives a value.
func (p *Pass) Faulty(v pipeline.Value) bool { return p.faulty[v.Setting] }

// Assume records an assumption that the verdict rests on, as a sentence.
func (p *Pass) Assume(sentence string) { p.Assumptions = append(p.Assumptions, sentence) }

// CannotCheck records something that could not be checked, and why, as a sentence.
func (p *Pass) CannotCheck(sentence string) { p.Unchecked = append(p.Unchecked, sentence) }
