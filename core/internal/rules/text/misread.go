package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/dirty"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/report"
)

// mostRelated bounds the further lines that one finding lists.
const mostRelated = 20

// reportMended gives one finding for all of a document's faults under the running rule. It points
// at the worst, and its one fix mends them all.
func reportMended(cause, fixTitle string) func(*rule.Pass) {
	return func(p *rule.Pass) {
		var owners map[*settings.Setting]owner
		for _, doc := range p.Documents {
			fix := report.Fix{Title: fixTitle}
			var harmful []*settings.Fault
			for i := range doc.Faults {
				fault := &doc.Faults[i]
				if fault.Rule != p.Rule.ID {
					continue
				}
				for _, mend := range fault.Mend {
					edit := doc.File.Edit(mend.Span, mend.Text)
					edit.Intent = fault.Intent
					fix.Edits = append(fix.Edits, edit)
				}
				if fault.Setting != nil {
					harmful = append(harmful, fault)
				}
			}
			if len(harmful) == 0 || doc.Role == settings.Other {
				continue
			}
			if owners == nil {
				owners = ownersOf(p.Pipeline)
			}
			fix.Safe = preventsStart(p, doc, harmful, owners)
			p.Record(mendedProblem(doc, harmful, owners, cause, fix))
		}
	}
}

// preventsStart reports whether the faults stop the process on every release that doc could be for, so that
// repairing them changes nothing that runs. A Flume agent keeps running, and would reload the repaired components.
func preventsStart(p *rule.Pass, doc *settings.Document, faults []*settings.Fault, owners map[*settings.Setting]owner) bool {
	isFatal := func(fault *settings.Fault) bool { return owners[fault.Setting].isFatal(doc, fault) }
	i := slices.IndexFunc(faults, isFatal)
	switch {
	case i < 0 || doc.Role == settings.Flume:
		return false
	case doc.Role == settings.JVM || p.IsReleaseKnown(doc, owners[faults[i].Setting].Component.Product()):
		return true
	}
	// If every fault is in a key that the software parses, a release either rejects the file or ignores those keys.
	isFatalIfRead := func(fault *settings.Fault) bool {
		return isFatal(fault) && (fault.InKey || fault.Setting.Key != "bootstrap.servers" || isFatalToAddresses(fault.Rule))
	}
	isAlwaysFatal := func(fault *settings.Fault) bool {
		return isFatalIfRead(fault) && owners[fault.Setting].isInEveryRelease(fault.Setting)
	}
	return slices.ContainsFunc(faults, isAlwaysFatal) ||
		!slices.ContainsFunc(faults, func(fault *settings.Fault) bool { return !isFatalIfRead(fault) })
}

func mendedProblem(doc *settings.Document, faults []*settings.Fault, owners map[*settings.Setting]owner, cause string, fix report.Fix) rule.Problem {
	worst := slices.IndexFunc(faults, func(fault *settings.Fault) bool { return owners[fault.Setting].isFatal(doc, fault) })
	fault := faults[max(worst, 0)]
	problem := rule.Problem{
		At: at(doc, fault), Severity: report.Warning,
		Message: fmt.Sprintf("the line that sets %s has %s", fault.Setting.Key, fault.Message),
		Details: []string{cause, owners[fault.Setting].effect(doc, fault, worst >= 0)},
	}
	if worst >= 0 {
		problem.Severity = report.Error
	}
	damaged := onePerSetting(fault, faults)
	for _, other := range damaged[:min(len(damaged), mostRelated)] {
		fix.Changes = append(fix.Changes, mendedChange(doc, other, faults, owners[other.Setting]))
		if other.Setting != fault.Setting && fault.Rule != dirty.LostLineBreaks && fault.Rule != dirty.LinePrefix {
			problem.Related = append(problem.Related, rule.Related{At: at(doc, other), Message: other.Message})
		}
	}
	switch {
	case fault.Rule == dirty.LostLineBreaks:
		problem.Message = fmt.Sprintf("%d settings have run together, with no line breaks between them", len(damaged))
	case len(damaged) > 1:
		problem.Message += fmt.Sprintf(", the same fault as %d more", len(damaged)-1)
	}
	if len(fix.Edits) > 0 {
		problem.Fixes = []report.Fix{fix}
	}
	return problem
}

// onePerSetting returns the leading fault, and then the first of each other setting.
func onePerSetting(leading *settings.Fault, faults []*settings.Fault) []*settings.Fault {
	firsts, seen := []*settings.Fault{leading}, map[*settings.Setting]bool{leading.Setting: true}
	for _, fault := range faults {
		if !seen[fault.Setting] {
			firsts, seen[fault.Setting] = append(firsts, fault), true
		}
	}
	return firsts
}

// mendedChange gives a value as it is written, with all of its damage, and as it was meant.
func mendedChange(doc *settings.Document, fault *settings.Fault, faults []*settings.Fault, o owner) report.Change {
	s := fault.Setting
	change := report.Change{File: doc.File.Name, Part: string(doc.Role), Key: s.Key, After: strings.TrimSpace(s.Value)}
	if o.Config != nil {
		change.Part = o.Label
	}
	if fault.InKey {
		return change
	}
	span := s.ValueSpan
	for _, other := range faults {
		if other.Setting == s && !other.InKey {
			span.Start, span.End = min(span.Start, other.Span.Start), max(span.End, other.Span.End)
		}
	}
	change.Before = strings.ToValidUTF8(doc.File.Slice(span), "?")
	return change
}

// at names the key but not the setting, so that the rules still judge the value that was meant.
func at(doc *settings.Document, fault *settings.Fault) rule.Location {
	return rule.Location{File: doc.File, Span: fault.Span, Key: fault.Setting.Key}
}
