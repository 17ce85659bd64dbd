// Package diagnose finds root causes in logs, metrics and consumer lag.
package diagnose

import (
	"path"
	"slices"
	"sync/atomic"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/diagnose/rates"
	"github.com/sluice/sluice/core/internal/diagnose/sniff"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/steps"
	"github.com/sluice/sluice/core/report"
)

// Options are what a diagnosis takes beside the files.
type Options struct {
	Streams []Stream
	// Interval is the seconds between samples that carry no time, or 0.
	Interval float64
	// OneRelease is as in check.Options.
	OneRelease bool
}

// Run diagnoses each pipeline.
func Run(in assemble.Input, options Options) (*report.Report, report.Diagnosis, error) {
	var diagnosis report.Diagnosis
	if len(options.Streams) == 0 && !slices.ContainsFunc(in.Files, isPlainlyEvidence) {
		if r, onlyConfigs, err := checkConfigs(in, options.OneRelease); onlyConfigs {
			return r, diagnosis, err
		}
	}
	logs := logs{}
	pipelines, skipped, err := logs.assemble(in, options.Streams)
	if err != nil {
		return nil, diagnosis, err
	}
	var reports []report.Report
	var findings []report.Finding
	for _, p := range pipelines {
		var r report.Report
		check.Finish(&r, diagnosePipeline(p, logs.of(p), options.Interval, &diagnosis))
		findings, r.Findings = append(findings, r.Findings...), nil
		reports = append(reports, r)
	}
	// Merging sorts findings by severity and place, which would put a symptom above its cause.
	merged := check.Merge(reports...)
	check.AddSkippedFiles(merged, skipped)
	merged.Findings = append(merged.Findings, findings...)
	return merged, diagnosis, nil
}

func isPlainlyEvidence(f assemble.File) bool {
	return f.Role == settings.Log || f.Role == "" && (path.Ext(f.Name) == ".log" || len(f.Content) > headBytes) && sniff.Role(f.Content) != ""
}

// checkConfigs is the path of each keystroke in a config, so it reads the files only once. Its
// report is the answer unless it met something to diagnose.
func checkConfigs(in assemble.Input, oneRelease bool) (r *report.Report, onlyConfigs bool, err error) {
	var met atomic.Bool
	r, err = check.Run(in, check.Options{OneRelease: oneRelease, Visit: func(pass *rule.Pass, _ *report.Pipeline) {
		if (logs{}).hasEvidence(pass.Pipeline) {
			met.Store(true)
		}
	}})
	return r, err != nil || !met.Load() && !(logs{}).adoptBareErrors(slices.Clone(in.Files), r.NotEvaluated), err
}

// diagnosePipeline returns the findings in the order to show: known errors from the root cause down,
// then rates, unknown errors, what else the configs get wrong, and last the harmless lines.
func diagnosePipeline(p *pipeline.Pipeline, logs []log, interval float64, into *report.Diagnosis) *rule.Pass {
	pass := check.Judge(withoutStalePrints(withProvedVersions(p, logs), logs))
	check.Sort(pass.Findings)
	problems := relate(logs)
	var causes, harmless []report.Finding
	for _, problem := range problems {
		if finding := problem.explain(pass); finding.Severity == report.Note {
			harmless = append(harmless, finding)
		} else {
			causes = append(causes, finding)
		}
	}
	measured := rates.Analyse(pass, interval)
	unknown, unknownWarnings := unknownErrors(pass, logs, len(causes) == 0)
	skipLogsWithoutErrors(pass, logs)
	skipLateDumps(pass, logs)
	pass.Findings = slices.Concat(causes, measured.Findings, unknown, withoutPastedErrors(pass.Findings, logs), unknownWarnings, harmless)

	into.Steps = append(into.Steps, steps.OrderFixes(pass.Pipeline, firstFixes(causes)...)...)
	into.Measurements = append(into.Measurements, measured.Measurements...)
	into.Trends = append(into.Trends, measured.Trends...)
	if into.Workload == "" {
		into.Workload, into.Unsaved = measured.Workload()
	}
	if into.Triage == nil {
		into.Triage = triage(pass, problems, measured)
	}
	return pass
}

// firstFixes returns each finding's best fix, but for one that changes a key a second time.
func firstFixes(findings []report.Finding) (fixes []report.Fix) {
	changed := map[[2]string]bool{}
	for _, f := range findings {
		if len(f.Fixes) == 0 || len(f.Fixes[0].Edits) == 0 ||
			slices.ContainsFunc(f.Fixes[0].Changes, func(c report.Change) bool { return changed[[2]string{c.File, c.Key}] }) {
			continue
		}
		for _, c := range f.Fixes[0].Changes {
			changed[[2]string{c.File, c.Key}] = true
		}
		fixes = append(fixes, f.Fixes[0])
	}
	return fixes
}

func isEvidence(doc *settings.Document) bool {
	return doc.Role == settings.Log || doc.Role == settings.Metrics || doc.Role == settings.Lag
}
