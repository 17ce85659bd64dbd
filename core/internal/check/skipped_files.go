package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

// AddSkippedFiles adds the files that are in no pipeline to r. NotEvaluated gets every file, and Unchecked gets one
// sentence for all the files that are unrelated to Kafka and Flume.
func AddSkippedFiles(r *report.Report, files []report.Skipped) {
	var failures, unrelatedNames []string
	var excludedCount int64
	isListed := make(map[string]bool, len(files))
	for _, file := range files {
		if isListed[file.File] {
			continue
		}
		isListed[file.File] = true
		r.NotEvaluated = append(r.NotEvaluated, file)
		if file.Reason == report.SkipUnrecognised {
			r.Unrecognised = append(r.Unrecognised, file.File)
		}
		switch {
		case file.PreventsPass, file.Reason == report.SkipUnreadable, file.Reason == report.SkipLimitExceeded:
			failures = append(failures, file.Message)
		case file.Reason == report.SkipExcluded:
			excludedCount++
		default:
			unrelatedNames = append(unrelatedNames, file.File)
		}
	}
	r.Unchecked = append(append([]string{}, failures...), r.Unchecked...)
	if excludedCount > 0 {
		r.Unchecked = append(r.Unchecked, fmt.Sprintf("Skipped %s that sluice.yaml excludes.", units.Plural(excludedCount, "file")))
	}
	if len(unrelatedNames) > 0 {
		r.Unchecked = append(r.Unchecked, fmt.Sprintf("Skipped other files: %s.", AbbreviateList(unrelatedNames)))
	}
}

// AddSkipped adds entry to r.NotEvaluated and its message to r.Unchecked, unless r has that message.
func AddSkipped(r *report.Report, entry report.Skipped) {
	if !slices.Contains(r.Unchecked, entry.Message) {
		r.NotEvaluated = append(r.NotEvaluated, entry)
		r.Unchecked = append(r.Unchecked, entry.Message)
	}
}

// AbbreviateList joins names, and replaces all but the first few of a long list with their count.
func AbbreviateList(names []string) string {
	const displayedCount = 3
	if len(names) > displayedCount+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:displayedCount], ", "), len(names)-displayedCount)
	}
	return strings.Join(names, ", ")
}
