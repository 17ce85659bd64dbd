package core

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/flow"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/simulate"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

// SimulateRequest asks how Flume agents fare under a workload over time.
type SimulateRequest struct {
	Input
	Scenario report.Scenario `json:"scenario,omitzero"`
	// Tuned also simulates the configs as Tune would leave them.
	Tuned bool `json:"tuned,omitempty"`
	// SkipCheck leaves the result's report empty, which saves most of the time. The outcome is then never a pass.
	SkipCheck bool `json:"skipCheck,omitempty"`
}

// SimulateResult has a timeline for each channel that events reach, and the findings of a check.
type SimulateResult struct {
	report.Report
	// Scenario is the one that ran, with every field set.
	Scenario  report.Scenario   `json:"scenario"`
	Timelines []report.Timeline `json:"timelines"`
	// Tuned is absent unless it was asked for and tuning changes something.
	Tuned []report.Timeline `json:"tuned,omitempty"`
}

// Simulate follows each Flume channel through a sink stall, a burst, file rolls and a restart. Its
// result has no timelines if no running channel gets traffic, and its findings then say why.
func Simulate(request SimulateRequest) (_ *SimulateResult, err error) {
	defer check.Guard(&err)
	pipelines, skipped, err := assemble.Load(request.internal())
	if err != nil {
		return nil, err
	}
	var tuned []*pipeline.Pipeline
	if request.Tuned {
		t, err := tuneAll(request.Input, pipelines)
		if err != nil {
			return nil, err
		}
		if len(t.steps) > 0 {
			tuned = t.pipelines
		}
	}
	result, err := simulateAll(request.Scenario, pipelines, tuned)
	if err != nil {
		return nil, err
	}
	if !request.SkipCheck {
		result.Report = judge(pipelines)
	}
	check.AddSkippedFiles(&result.Report, skipped)
	result.conclude(request.SkipCheck)
	check.LimitFindings(&result.Report)
	return result, nil
}

// conclude sets the outcome, which is a failure if a channel does not survive the scenario.
func (r *SimulateResult) conclude(isCheckSkipped bool) {
	requireThroughputModels(&r.Report)
	if len(r.Timelines) == 0 && (len(r.Pipelines) > 0 || isCheckSkipped) {
		check.AddSkipped(&r.Report, report.Skipped{
			Reason: report.SkipNotModelled, PreventsPass: true,
			Message: "There is nothing to simulate: the traffic reaches no memory, file or Kafka channel with a sink in a whole Flume config.",
		})
	}
	check.Conclude(&r.Report)
	var failedCount int64
	for _, timeline := range r.Timelines {
		if !timeline.Outcome.Survives {
			failedCount++
		}
	}
	if failedCount > 0 {
		r.Outcome = report.Fail
		r.Headline = fmt.Sprintf("The scenario causes refused puts, lost events or a permanent backlog in %s.", units.Plural(failedCount, "channel"))
	}
}

// simulateAll puts pipelines, and any tuned ones, through one scenario. It leaves the report empty.
func simulateAll(asked report.Scenario, pipelines, tuned []*pipeline.Pipeline) (*SimulateResult, error) {
	first := slices.IndexFunc(pipelines, func(p *pipeline.Pipeline) bool { return p.Resolved().Total.HasRate() })
	switch {
	case len(pipelines) == 0:
		return &SimulateResult{Report: judge(nil), Timelines: []report.Timeline{}}, nil
	case first < 0:
		return nil, ErrNoTraffic
	}
	scenario, err := simulate.Resolve(asked, pipelines[first].Resolved())
	if err != nil {
		return nil, err
	}
	before, after := subjectsOf(pipelines), subjectsOf(tuned)
	if n := max(len(before), len(after)); n > simulate.MostLanes {
		return nil, fmt.Errorf("%d channels are past the limit of one simulation, which is %d: name fewer files", n, simulate.MostLanes)
	}
	if scenario.Duration == 0 {
		scenario.Duration = scenario.LongEnough(slices.Concat(before, after))
	}
	return &SimulateResult{
		Report: judge(nil), Scenario: scenario.Report(),
		Timelines: simulate.Timelines(before, scenario), Tuned: simulate.Timelines(after, scenario),
	}, nil
}

func subjectsOf(pipelines []*pipeline.Pipeline) (subjects []simulate.Subject) {
	for _, p := range pipelines {
		subjects = append(subjects, simulate.Subjects(flow.Of(p, flow.Options{}))...)
	}
	return subjects
}
