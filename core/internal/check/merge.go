package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/report"
)

// Sort puts the most severe findings first, then those that lead, then goes by file and position.
func Sort(findings []report.Finding) {
	// A finding is large, so the sorting is done on pointers.
	order := make([]*report.Finding, len(findings))
	for i := range findings {
		order[i] = &findings[i]
	}
	if slices.IsSortedFunc(order, compareFindings) {
		return
	}
	slices.SortStableFunc(order, compareFindings)
	copy(findings, mapped(order, func(f *report.Finding) report.Finding { return *f }))
}

func compareFindings(a, b *report.Finding) int {
	weight := func(f *report.Finding) int {
		if f.Leads {
			return 2*f.Severity.Rank() + 1
		}
		return 2 * f.Severity.Rank()
	}
	return cmp.Or(weight(b)-weight(a), strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
}

// Merge joins reports into a sorted one whose lists are never nil. A file in two pipelines is
// reported once.
func Merge(reports ...report.Report) *report.Report {
	count := 0
	for i := range reports {
		count += len(reports[i].Findings)
	}
	all := &report.Report{Findings: make([]report.Finding, 0, count), Pipelines: []report.Pipeline{}, NotEvaluated: []report.Skipped{}}
	var checked, assumed, unchecked []string
	type identity struct {
		report.Place
		rule, message string
	}
	seen := make(map[identity]bool, count)
	isListed := map[report.Skipped]bool{}
	for _, r := range reports {
		for i := range r.Findings {
			f := &r.Findings[i]
			if id := (identity{f.Place, f.Rule, f.Message}); !seen[id] {
				seen[id] = true
				all.Findings = append(all.Findings, *f)
			}
		}
		for _, skipped := range r.NotEvaluated {
			if !isListed[skipped] {
				isListed[skipped] = true
				all.NotEvaluated = append(all.NotEvaluated, skipped)
			}
		}
		all.Pipelines = append(all.Pipelines, r.Pipelines...)
		all.Unrecognised = append(all.Unrecognised, r.Unrecognised...)
		all.Silenced += r.Silenced
		checked, assumed, unchecked = append(checked, r.Checked...), append(assumed, r.Assumed...), append(unchecked, r.Unchecked...)
	}
	all.Checked, all.Assumed, all.Unchecked = Distinct(checked), Distinct(assumed), Distinct(unchecked)
	Sort(all.Findings)
	return all
}

// Distinct returns the first occurrence of each item, in order. The result is never nil.
func Distinct[T comparable](items []T) []T {
	kept, seen := []T{}, map[T]bool{}
	for _, item := range items {
		if !seen[item] {
			kept, seen[item] = append(kept, item), true
		}
	}
	return kept
}
