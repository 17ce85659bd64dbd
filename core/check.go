package core

import (
	"slices"

	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/report"
)

// CheckRequest asks what will break in a set of configs.
type CheckRequest struct {
	Input
	// Focus, if not empty, keeps only the findings that involve one of the named files.
	Focus []string `json:"focus,omitempty"`
	// Baseline lists known findings, which are counted as silenced.
	Baseline []KnownFinding `json:"baseline,omitempty"`
	// OneRelease saves judging the files again at other releases where a version is only assumed. The
	// findings are the same, but the report does not name the releases on which they would differ.
	OneRelease bool `json:"oneRelease,omitempty"`
	// AllFindings removes the display limit of 1,000 findings for each pipeline.
	AllFindings bool `json:"allFindings,omitempty"`
	// HouseRules run after the built-in ones.
	HouseRules []HouseRule `json:"-"`
	// Progress, if set, is told how many pipelines are done. It is called from several goroutines.
	Progress func(done, total int) `json:"-"`
}

// KnownFinding identifies a finding in a way that survives edits to other lines.
type KnownFinding struct {
	Rule string `json:"rule"`
	File string `json:"file"`
	Key  string `json:"key"`
}

// Check judges configs as the real software would, and against the traffic if a workload states any.
// Files that are none of ours are named in the report and are no error.
func Check(request CheckRequest) (_ *report.Report, err error) {
	defer check.Guard(&err)
	r, err := request.run(check.Options{})
	if err != nil {
		return nil, err
	}
	if !request.AllFindings {
		check.LimitFindings(r)
	}
	return r, nil
}

// run adds the request's own options to those given. It does not apply the display limit.
func (request CheckRequest) run(options check.Options) (*report.Report, error) {
	extra, err := houseRules(request.HouseRules)
	if err != nil {
		return nil, err
	}
	in := request.internal()
	options.Extra, options.OneRelease, options.Progress = extra, request.OneRelease, request.Progress
	r, err := check.Run(in, options)
	if err != nil {
		return nil, err
	}
	if len(request.Focus) > 0 {
		check.Focus(r, request.Focus)
	}
	dropKnown(r, request.Baseline, in.Locate)
	check.Conclude(r)
	return r, nil
}

// dropKnown lets each baseline entry excuse one finding, so a second of the same kind is still new.
func dropKnown(r *report.Report, baseline []KnownFinding, locate func(string) string) {
	excuses := map[KnownFinding]int{}
	for _, known := range baseline {
		known.File = locate(known.File)
		excuses[known]++
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f report.Finding) bool {
		known := KnownFinding{Rule: f.Rule, File: locate(f.File), Key: f.Key}
		if excuses[known] == 0 {
			return false
		}
		excuses[known]--
		r.Silenced++
		return true
	})
}
