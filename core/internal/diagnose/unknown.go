package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/diagnose/logscan"
	"github.com/sluice/sluice/core/internal/diagnose/sniff"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

func unknownError() *rule.Rule {
	return &rule.Rule{
		ID: "log/unknown-error", Severity: report.Warning, Summary: "A log has an error that sluice does not know",
		Explanation: "sluice does not guess at an error whose text it lacks. It quotes the deepest exception, which is the one to search for, and counts the repeats.\n\n" +
			"Warnings with no exception are listed only when nothing else was found.",
		Examples: []rule.Example{{Bad: "-- error.log --\nERROR Could not price the basket\njava.lang.ArithmeticException: / by zero\n"}},
	}
}

// unknownErrors reports what matched nothing. Plain warnings are noise beside a known cause, so
// then they are only counted.
func unknownErrors(pass *rule.Pass, logs []log, withWarnings bool) (errors, warnings []report.Finding) {
	for _, l := range logs {
		passedOver := l.Unlisted
		for _, seen := range l.Unknown {
			finding := report.Finding{
				Rule: unknownError().ID, Severity: report.Warning, Place: placeOf(l, seen.Quote), Excerpt: seen.Text, Count: seen.Count,
				Message: "this error is unknown to sluice",
			}
			if seen.Thrown != "" && !strings.HasSuffix(seen.Text, seen.Thrown) {
				finding.Details = []string{"Its deepest exception is " + clipped(secret.MaskLogLine(seen.Thrown))}
			}
			switch {
			case seen.Level != sniff.Warn || seen.Thrown != "":
				errors = append(errors, finding)
			case withWarnings:
				finding.Severity, finding.Message = report.Note, "this warning is unknown to sluice"
				warnings = append(warnings, finding)
			default:
				passedOver += seen.Count
			}
		}
		if count := countOccurrences(l.Unknown); count > 0 {
			pass.Skip(report.Skipped{File: l.file, Line: l.Unknown[0].Line, Reason: report.SkipNotModelled, PreventsPass: true,
				Message: fmt.Sprintf("%s has %s that sluice cannot explain.", l.file, units.Plural(count, "warning or error line"))})
		}
		if passedOver > 0 {
			pass.CannotCheck(fmt.Sprintf("%s has %s that this report does not list.", l.file, units.Plural(int64(passedOver), "further warning or error line")))
		}
	}
	return errors, warnings
}

func countOccurrences(occurrences []*logscan.Occurrence) (count int64) {
	for _, o := range occurrences {
		count += int64(o.Count)
	}
	return count
}

// skipLogsWithoutErrors records the logs that gave no finding. Kafka's log directory always has empty logs, so an empty one prevents a
// pass only if all are.
func skipLogsWithoutErrors(pass *rule.Pass, logs []log) {
	areAllEmpty := !slices.ContainsFunc(logs, func(l log) bool { return l.HasText })
	for _, l := range logs {
		switch {
		case len(l.Known)+len(l.Unknown) > 0:
		case l.HasEntries:
			pass.CannotCheck(l.file + " has no error, no warning and no text that sluice knows.")
		case l.HasText:
			pass.Skip(report.Skipped{File: l.file, Reason: report.SkipNoSettings, PreventsPass: true,
				Message: fmt.Sprintf("%s has no line with a log level, an exception or a known error.", l.file)})
		default:
			pass.Skip(report.Skipped{File: l.file, Reason: report.SkipNoSettings, PreventsPass: areAllEmpty,
				Message: fmt.Sprintf("%s is empty.", l.file)})
		}
	}
}
