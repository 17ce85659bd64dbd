package core

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/steps"
	"github.com/sluice/sluice/core/internal/tune"
	"github.com/sluice/sluice/core/report"
)

// TuneRequest asks for the smallest change that lets configs carry a workload.
type TuneRequest struct {
	Input
}

// TuneResult is the change, as steps. Its findings are those of the files with every step made. To
// write only what is safe beside a running agent, pass report.EditsOf(Steps, false) to Apply.
type TuneResult struct {
	report.Report
	// Summary gives the answer in a few sentences.
	Summary []string `json:"summary"`
	// Carries is true only if every supplied component on the path was evaluated and, once tuned, sustains the workload.
	Carries bool `json:"carries"`
	// Steps are ordered by effect, and are empty when nothing needs to change.
	Steps []report.Step `json:"steps"`
	// Cleared lists the errors and warnings that the steps remove, at their places in the files as given.
	Cleared []report.Finding `json:"cleared"`
	// Files are those that the steps change, with every step made.
	Files []File `json:"files,omitempty"`
	// Documents are Files as they should be saved: a changed config in a paste is a document of its own, without the logs around it.
	Documents []Document `json:"documents,omitempty"`
	// Diff shows the edits of all steps in unified form, with secrets masked.
	Diff string `json:"diff"`
}

// ErrNoTraffic is returned by Tune and Simulate when no workload states what they need.
var ErrNoTraffic = errors.New("no traffic is stated: give a peak rate and an average event size")

// Tune finds the smallest change to configs that carries a workload: the draining side first, then
// the buffer, then more agents. With only a largest event stated, it raises the size chain. It never
// changes a channel's type, acks or replication, and tuning its result changes nothing more.
func Tune(request TuneRequest) (_ *TuneResult, err error) {
	defer check.Guard(&err)
	pipelines, skipped, err := assemble.Load(request.internal())
	if err != nil {
		return nil, err
	}
	if len(pipelines) > 0 && !slices.ContainsFunc(pipelines, tune.Applies) {
		return nil, ErrNoTraffic
	}
	t, err := tuneAll(request.Input, pipelines)
	if err != nil {
		return nil, err
	}
	result := &TuneResult{Report: judge(t.pipelines), Steps: t.steps, Cleared: []report.Finding{}}
	check.AddSkippedFiles(&result.Report, skipped)
	for i, file := range t.files {
		if file.Content() != request.Files[i].Content() {
			result.Files = append(result.Files, file)
		}
	}
	if len(t.steps) > 0 {
		result.Cleared = cleared(judge(pipelines).Findings, result.Findings)
	}
	result.conclude(t)
	check.LimitFindings(&result.Report)
	result.Documents = listChangedDocuments(result.Files, pipelines, t.pipelines)
	result.Diff, err = Diff(request.Files, result.Files)
	return result, err
}

// tuning is a set of files with every step made.
type tuning struct {
	steps             []report.Step
	obstacles, advice []string
	files             []File
	pipelines         []*pipeline.Pipeline
}

func tuneAll(in Input, pipelines []*pipeline.Pipeline) (t tuning, err error) {
	t.steps, t.files, t.pipelines = []report.Step{}, in.Files, pipelines
	results := map[string]tune.Result{}
	for _, p := range pipelines {
		if tune.Applies(p) {
			r := tune.Tune(p)
			t.obstacles, t.advice = append(t.obstacles, r.Obstacles...), append(t.advice, r.Advice...)
			t.steps, results[p.Name] = append(t.steps, steps.Order(p, r.Items...)...), r
		}
	}
	if len(t.steps) == 0 {
		return t, nil
	}
	if in.Files, err = Apply(in.Files, report.EditsOf(t.steps, true)); err != nil {
		return t, fmt.Errorf("two pipelines change one line, so tune them one at a time: %w", err)
	}
	t.files = in.Files
	t.pipelines, _, err = assemble.Load(in.internal())
	for _, p := range t.pipelines {
		if r, ok := results[p.Name]; ok {
			p.Workload = r.Workload
		}
	}
	return t, err
}

// judge is the report of a check, for pipelines that are already built. It has no outcome until check.Conclude is called.
func judge(pipelines []*pipeline.Pipeline) report.Report {
	reports := make([]report.Report, len(pipelines))
	for i, p := range pipelines {
		pass := check.Judge(p)
		check.Sort(pass.Findings)
		check.Finish(&reports[i], pass)
	}
	return *check.Merge(reports...)
}

func cleared(before, after []report.Finding) []report.Finding {
	remains := map[KnownFinding]bool{}
	for _, f := range after {
		if f.Severity.AtLeast(report.Warning) {
			remains[KnownFinding{Rule: f.Rule, File: f.File, Key: f.Key}] = true
		}
	}
	return slices.DeleteFunc(before, func(f report.Finding) bool {
		return !f.Severity.AtLeast(report.Warning) || remains[KnownFinding{Rule: f.Rule, File: f.File, Key: f.Key}]
	})
}
