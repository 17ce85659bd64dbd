// Package check runs the rules over pipelines, and finishes every operation's findings for a report.
package check

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
)

// Options adjust a run.
type Options struct {
	// Extra rules run after the built-in ones.
	Extra []*rule.Rule
	// OneRelease leaves out the comparison with other releases. The findings are the same.
	OneRelease bool
	// Visit, if set, sees each judged pipeline with its entry in the report, and may add to that.
	// It is called from several goroutines.
	Visit func(*rule.Pass, *report.Pipeline)
	// Progress, if set, is told how many pipelines are done. It is called from several goroutines.
	Progress func(done, total int)
}

// Run checks every pipeline, on all cores, and keeps only their reports. The order is stable.
func Run(in assemble.Input, options Options) (*report.Report, error) {
	groups, err := assemble.Groups(in)
	if err != nil {
		return nil, err
	}
	reports, errs := make([]report.Report, len(groups)), make([]error, len(groups))
	skipped := make([][]report.Skipped, len(groups))
	var next, done atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(groups); i = int(next.Add(1)) - 1 {
			skipped[i], errs[i] = runGroup(groups[i], options, &reports[i])
			if options.Progress != nil {
				options.Progress(int(done.Add(1)), len(groups))
			}
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(groups)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	merged := Merge(reports...)
	AddSkippedFiles(merged, slices.Concat(skipped...))
	return merged, nil
}

func runGroup(group *assemble.Group, options Options, into *report.Report) (skipped []report.Skipped, err error) {
	defer Guard(&err)
	p, skipped, err := group.Build()
	if p == nil {
		return skipped, err
	}
	pass := Judge(p, options.Extra...)
	if !options.OneRelease {
		compareVersions(pass, options.Extra)
	}
	Sort(pass.Findings)
	Finish(into, pass)
	if options.Visit != nil {
		options.Visit(pass, &into.Pipelines[0])
	}
	return skipped, nil
}
