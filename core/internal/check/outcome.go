package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

// Conclude sets the counts, the headline and the outcomes of r and of its components. Every operation calls it once, after
// the last change to r.Findings and r.NotEvaluated, and before LimitFindings.
func Conclude(r *report.Report) {
	skipDiagnosticInput(r)
	ConcludeDiagnosis(r)
}

// ConcludeDiagnosis is Conclude for the one operation that evaluates logs, metrics and consumer lag.
func ConcludeDiagnosis(r *report.Report) {
	r.Counts = report.CountFindings(r.Findings)
	setComponentOutcomes(r, r.Findings)
	passedCount := 0
	for _, p := range r.Pipelines {
		for _, part := range p.Parts {
			if part.Outcome == report.Pass && part.Role != string(settings.Workload) {
				passedCount++
			}
		}
	}
	isIncomplete := slices.ContainsFunc(r.NotEvaluated, func(s report.Skipped) bool { return s.PreventsPass })
	switch {
	case r.Counts.Errors+r.Counts.Warnings > 0:
		r.Outcome = report.Fail
	case isIncomplete || passedCount == 0:
		r.Outcome = report.NotEvaluated
	default:
		r.Outcome = report.Pass
	}
	r.Headline = formatHeadline(r, passedCount)
}

func formatHeadline(r *report.Report, passedCount int) string {
	switch {
	case r.Outcome == report.Fail:
		return fmt.Sprintf("Found %s and %s.", units.Plural(int64(r.Counts.Errors), "error"), units.Plural(int64(r.Counts.Warnings), "warning"))
	case r.Outcome == report.NotEvaluated && passedCount == 0:
		return "Not evaluated: no component could be evaluated in full."
	case r.Outcome == report.NotEvaluated:
		return fmt.Sprintf("Not fully evaluated: %s passed, and the rest could not be evaluated.", units.Plural(int64(passedCount), "component"))
	case r.Silenced > 0:
		return fmt.Sprintf("No problems found in what was evaluated, apart from %s.", units.Plural(int64(r.Silenced), "silenced finding"))
	case slices.ContainsFunc(r.NotEvaluated, func(s report.Skipped) bool { return s.Reason != report.SkipFileType && s.Reason != report.SkipExcluded }):
		return "No problems found in what was evaluated."
	default:
		return "No problems found."
	}
}

// Focus keeps the findings that involve one of fileNames. The other files keep their component outcomes, and no
// longer affect the outcome of r.
func Focus(r *report.Report, fileNames []string) {
	var removed []report.Finding
	r.Findings = slices.DeleteFunc(r.Findings, func(finding report.Finding) bool {
		isFocused := slices.Contains(fileNames, finding.File) ||
			slices.ContainsFunc(finding.Related, func(related report.Related) bool { return slices.Contains(fileNames, related.File) })
		if !isFocused {
			removed = append(removed, finding)
		}
		return !isFocused
	})
	setComponentOutcomes(r, removed)
	for i := range r.NotEvaluated {
		skipped := &r.NotEvaluated[i]
		skipped.PreventsPass = skipped.PreventsPass && slices.Contains(fileNames, skipped.File)
	}
}

// setComponentOutcomes attributes each finding and each skipped entry to the components at its location.
func setComponentOutcomes(r *report.Report, findings []report.Finding) {
	partsByFile := map[string][]*report.Part{}
	for _, p := range r.Pipelines {
		for i := range p.Parts {
			part := &p.Parts[i]
			part.Outcome = cmp.Or(part.Outcome, report.Pass)
			partsByFile[part.File] = append(partsByFile[part.File], part)
		}
	}
	for _, skipped := range r.NotEvaluated {
		if skipped.PreventsPass {
			setOutcomeAt(partsByFile[skipped.File], skipped.Line, report.NotEvaluated)
		}
	}
	for i := range findings {
		if finding := &findings[i]; finding.Severity.AtLeast(report.Warning) {
			setOutcomeAt(partsByFile[finding.File], finding.Line, report.Fail)
		}
	}
}

// setOutcomeAt sets the outcome of the parts that start last at or before line, or of all parts if none does.
func setOutcomeAt(parts []*report.Part, line int, outcome report.Status) {
	startLine := 0
	for _, part := range parts {
		if part.Line <= line {
			startLine = max(startLine, part.Line)
		}
	}
	for _, part := range parts {
		if part.Line == startLine || startLine == 0 {
			part.Outcome = outcome
		}
	}
}
