package core

import (
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/edit"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/steps"
	"github.com/sluice/sluice/core/report"
)

// FixRequest asks for the safe fixes to be made.
type FixRequest struct {
	CheckRequest
	// Force also makes those that a running agent would reload into a failure.
	Force bool `json:"force,omitempty"`
}

// FixResult is the files after their safe fixes, with the findings that remain.
type FixResult struct {
	report.Report
	// Files are all the files of the request, changed or not. They hold the user's secrets.
	Files []File `json:"files,omitempty"`
	// Fixed are the findings that were cleared, each with only the fix that was made.
	Fixed []report.Finding `json:"fixed"`
	// Steps put the fixes into service. They carry no edits, since Files has them all.
	Steps []report.Step `json:"steps,omitempty"`
	Diff  string        `json:"diff"`
}

// mostFixRounds bounds the rounds in which one fix brings the next to light.
const mostFixRounds = 10

// Fix makes every safe fix: those that leave runtime behaviour unchanged.
func Fix(request FixRequest) (_ *FixResult, err error) {
	defer check.Guard(&err)
	original := request.Files
	result := &FixResult{Fixed: []report.Finding{}}
	for round := 0; ; round++ {
		r, pipelines, err := checkKeepingFixable(request.CheckRequest)
		if err != nil {
			return nil, err
		}
		fixable := keepCompatibleFixes(request.Files, safeFixes(r.Findings))
		ordered := orderFixes(pipelines, fixable)
		fixed, edits := unheld(fixable, ordered, request.Force)
		last := len(fixed) == 0 || round == mostFixRounds
		for _, step := range ordered {
			if held := step.Hold != "" && !request.Force; held == last {
				step.Edits = nil
				result.Steps = append(result.Steps, step)
			}
		}
		if last {
			result.Report, result.Files = *r, request.Files
			check.LimitFindings(&result.Report)
			result.Diff, err = Diff(original, result.Files)
			return result, err
		}
		if request.Files, err = Apply(request.Files, edits); err != nil {
			return nil, err
		}
		result.Fixed = append(result.Fixed, fixed...)
	}
}

// checkKeepingFixable is Check, and also returns the pipelines that have a safe fix, in name order.
func checkKeepingFixable(request CheckRequest) (r *report.Report, pipelines []*pipeline.Pipeline, err error) {
	var keeping sync.Mutex
	r, err = request.run(check.Options{Visit: func(pass *rule.Pass, _ *report.Pipeline) {
		if slices.ContainsFunc(pass.Findings, isFixable) {
			keeping.Lock()
			defer keeping.Unlock()
			pipelines = append(pipelines, pass.Pipeline)
		}
	}})
	slices.SortFunc(pipelines, func(a, b *pipeline.Pipeline) int { return strings.Compare(a.Name, b.Name) })
	return r, pipelines, err
}

func isFixable(f report.Finding) bool { return slices.ContainsFunc(f.Fixes, isAutomatic) }

func isAutomatic(fix report.Fix) bool { return fix.Safe && len(fix.Edits) > 0 }

// safeFixes keeps each finding with its first safe fix, but for those that touch one already picked.
// They wait for the next round.
func safeFixes(findings []report.Finding) (fixable []report.Finding) {
	picked := map[string][]bool{} // By file and offset.
	offsetsOf := func(e report.Edit) []bool {
		if missing := e.End + 1 - len(picked[e.File]); missing > 0 {
			picked[e.File] = append(picked[e.File], make([]bool, missing)...)
		}
		if e.Text == "" && e.Column == 1 && e.EndColumn == 1 {
			return picked[e.File][e.Start:e.End] // Whole lines go without touching the next.
		}
		return picked[e.File][e.Start : e.End+1]
	}
	for _, f := range findings {
		i := slices.IndexFunc(f.Fixes, isAutomatic)
		if i < 0 || slices.ContainsFunc(f.Fixes[i].Edits, func(e report.Edit) bool { return slices.Contains(offsetsOf(e), true) }) {
			continue
		}
		f.Fixes = f.Fixes[i : i+1]
		for _, e := range f.Fixes[0].Edits {
			offsets := offsetsOf(e)
			for at := range offsets {
				offsets[at] = true
			}
		}
		fixable = append(fixable, f)
	}
	return fixable
}

// keepCompatibleFixes drops the findings whose fixes pass verification alone but not with the others, such as the
// last of several removals from one map. The next round withholds those.
func keepCompatibleFixes(files []File, fixable []report.Finding) (compatible []report.Finding) {
	proposals := make([]*edit.Proposal, len(fixable))
	for i, f := range fixable {
		proposals[i] = &edit.Proposal{Edits: f.Fixes[0].Edits}
	}
	edit.NewFileSet(listEditableFiles(files)).VerifyTogether(proposals)
	for i, f := range fixable {
		if proposals[i].Err == nil {
			f.Fixes[0].Edits = proposals[i].Edits
			compatible = append(compatible, f)
		}
	}
	return compatible
}

// orderFixes gives the fixes of a file that is in several pipelines to the first.
func orderFixes(pipelines []*pipeline.Pipeline, fixable []report.Finding) (ordered []report.Step) {
	byFile := map[string][]report.Fix{}
	for _, f := range fixable {
		byFile[f.File] = append(byFile[f.File], f.Fixes[0])
	}
	for _, p := range pipelines {
		var fixes []report.Fix
		for _, doc := range p.Documents {
			fixes = append(fixes, byFile[doc.File.Name]...)
			delete(byFile, doc.File.Name)
		}
		ordered = append(ordered, steps.OrderFixes(p, fixes...)...)
	}
	return ordered
}

// unheld leaves out each fix of which any part is on hold.
func unheld(fixable []report.Finding, ordered []report.Step, force bool) (fixed []report.Finding, edits []report.Edit) {
	held := map[report.Edit]bool{}
	for _, step := range ordered {
		for _, edit := range step.Edits {
			held[edit] = step.Hold != "" && !force
		}
	}
	for _, f := range fixable {
		if !slices.ContainsFunc(f.Fixes[0].Edits, func(e report.Edit) bool { return held[e] }) {
			fixed, edits = append(fixed, f), append(edits, f.Fixes[0].Edits...)
		}
	}
	return fixed, edits
}
