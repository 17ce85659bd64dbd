package check

import (
	"slices"

	"github.com/sluice/sluice/core/report"
)

// MaxDisplayedFindings is the display limit on the findings of one pipeline.
const MaxDisplayedFindings = 1000

// LimitFindings removes the findings beyond the display limit and adds their number to r.Omitted. It runs last, after
// Conclude, and keeps a finding of each severity, so it changes neither the outcome nor the result of r.Has.
func LimitFindings(r *report.Report) {
	if len(r.Findings) <= MaxDisplayedFindings {
		return
	}
	pipelineIndexes := map[string]int{}
	for i, p := range slices.Backward(r.Pipelines) {
		for _, part := range p.Parts {
			pipelineIndexes[part.File] = i
		}
	}
	displayedCounts := map[int]int{}
	displayedSeverities := map[report.Severity]bool{}
	var displayed []report.Finding
	for _, finding := range r.Findings {
		index := pipelineIndexes[finding.File]
		if displayedCounts[index] >= MaxDisplayedFindings && displayedSeverities[finding.Severity] {
			r.Omitted++
			continue
		}
		displayedCounts[index]++
		displayedSeverities[finding.Severity] = true
		displayed = append(displayed, finding)
	}
	r.Findings = displayed
}
