package main

import (
	"errors"
	"fmt"

	"github.com/sluice/sluice/core/report"
)

// findIncompleteError returns the reason for exit status 2 after a report was printed, or nil.
func (a *app) findIncompleteError(f outputFlags, r *report.Report) error {
	var failures []error
	for _, skipped := range r.NotEvaluated {
		switch {
		case !skipped.PreventsPass:
		case skipped.Reason == report.SkipUnrecognised:
			const format = "%s is not a Kafka or Flume file that sluice recognises: if it is one, say which with --as, such as --as producer"
			failures = append(failures, fmt.Errorf(format, skipped.File))
		case skipped.Reason.CoversFile() || *f.strict:
			failures = append(failures, errors.New(skipped.Message))
		}
	}
	switch {
	case len(failures) > 0 || a.input.isCommitHook:
		return errors.Join(failures...)
	case !a.input.hasComponent(r):
		return errors.New("found no Kafka or Flume file to evaluate")
	case *f.strict && r.Outcome == report.NotEvaluated:
		return errors.New(r.Headline)
	default:
		return nil
	}
}

// hasComponent reports whether r covers a config, a diagnosed log or sample, or a workload that the user named.
func (in *input) hasComponent(r *report.Report) bool {
	type location struct {
		file, role string
	}
	isUndiagnosed := map[location]bool{}
	for _, skipped := range r.NotEvaluated {
		if skipped.Reason == report.SkipDiagnosticInput {
			isUndiagnosed[location{skipped.File, skipped.Component}] = true
		}
	}
	for _, p := range r.Pipelines {
		for _, part := range p.Parts {
			if !isUndiagnosed[location{part.File, part.Role}] && (part.Role != "workload" || in.found.Named[part.File]) {
				return true
			}
		}
	}
	return false
}
