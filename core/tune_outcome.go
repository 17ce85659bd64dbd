package core

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/tune"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

// conclude sets the outcome, Carries and the summary.
func (r *TuneResult) conclude(t tuning) {
	skipPipelinesWithoutTraffic(&r.Report, t.pipelines)
	requireThroughputModels(&r.Report)
	check.Conclude(&r.Report)
	blockers := t.obstacles
	if len(blockers) == 0 && slices.ContainsFunc(r.Findings, stopsTraffic) {
		blockers = []string{"The findings that remain say why."}
	}
	var unevaluatedNames []string
	for _, skipped := range r.NotEvaluated {
		switch {
		case !skipped.PreventsPass:
		case skipped.Component != "":
			unevaluatedNames = append(unevaluatedNames, fmt.Sprintf("%s in %s", skipped.Component, skipped.File))
		default:
			unevaluatedNames = append(unevaluatedNames, skipped.File)
		}
	}
	isLimited := len(blockers) > 0
	if isLimited {
		r.Outcome = report.Fail
	}
	r.Carries = !isLimited && len(unevaluatedNames) == 0 && r.Outcome != report.NotEvaluated
	r.Headline = r.formatHeadline(isLimited)
	r.Summary = check.Distinct(slices.Concat([]string{r.Headline}, blockers, t.advice))
	if len(unevaluatedNames) > 0 {
		r.Summary = append(r.Summary, fmt.Sprintf("Not evaluated: %s.", check.AbbreviateList(check.Distinct(unevaluatedNames))))
	}
}

// requireThroughputModels lets every supplied component without a throughput model prevent a pass.
func requireThroughputModels(r *report.Report) {
	for i := range r.NotEvaluated {
		skipped := &r.NotEvaluated[i]
		if skipped.Reason == report.SkipThroughput || skipped.Reason == report.SkipUnsupported && skipped.Key == "" {
			skipped.PreventsPass = true
		}
	}
}

func skipPipelinesWithoutTraffic(r *report.Report, pipelines []*pipeline.Pipeline) {
	for _, p := range pipelines {
		if tune.Applies(p) {
			continue
		}
		for _, doc := range p.Documents {
			if doc.Role == settings.Workload || doc.Role.IsDiagnosticInput() {
				continue
			}
			check.AddSkipped(r, report.Skipped{
				File: doc.File.Name, Reason: report.SkipThroughput,
				Message: fmt.Sprintf("%s was not tuned: no workload states traffic for its pipeline.", doc.File.Name),
			})
		}
	}
}

func stopsTraffic(f report.Finding) bool {
	switch f.Rule {
	case "traffic/too-few-partitions", "traffic/broker-network-saturated":
		return true // These report an exceeded limit even as a note.
	case "kafka/replication-exceeds-brokers":
		return f.Severity.AtLeast(report.Warning)
	default:
		isCapacityRule := strings.HasPrefix(f.Rule, "traffic/") && f.Rule != "traffic/file-rolls"
		return f.Severity == report.Error || f.Severity == report.Warning && isCapacityRule
	}
}

func (r *TuneResult) formatHeadline(isLimited bool) string {
	stepCount := units.Plural(int64(len(r.Steps)), "step")
	switch {
	case r.Carries && len(r.Steps) == 0:
		return "Nothing needs to change: sluice finds no limit that the target throughput exceeds."
	case r.Carries:
		return fmt.Sprintf("After %s these configs sustain the target throughput.", stepCount)
	case isLimited && len(r.Steps) == 0:
		return "Tuning cannot make these configs sustain the target throughput."
	case isLimited:
		return fmt.Sprintf("After %s these configs still do not sustain the target throughput.", stepCount)
	case len(r.Steps) == 0:
		return "sluice cannot tell whether these configs sustain the target throughput."
	default:
		const format = "After %s no modelled limit is exceeded, but sluice cannot tell whether every component sustains the target throughput."
		return fmt.Sprintf(format, stepCount)
	}
}
