package replan

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/report"
)

// prependCheckStep adds a first step if check has errors or warnings for outputs. Generated files have none, but manual edits can
// contradict the new values. The step omits the findings' messages, since those quote the edits.
func prependCheckStep(steps []report.Step, outputs []report.OutputFile) ([]report.Step, error) {
	if len(steps) == 0 || !slices.ContainsFunc(outputs, func(o report.OutputFile) bool { return o.HasEdits }) {
		return steps, nil
	}
	var input assemble.Input
	for _, output := range outputs {
		if !output.Remove {
			input.Files = append(input.Files, assemble.File{Name: output.Name, Content: output.Text, Discovered: true})
		}
	}
	checked, err := check.Run(input, check.Options{})
	if err != nil {
		return nil, err
	}
	step := report.Step{
		Action: report.Live, Part: "files", Title: "Run sluice check on the new files, and fix what it reports",
		Risk: "With the manual edits that were kept, the files can fail to start or to sustain the planned traffic.",
	}
	for _, f := range checked.Findings {
		if f.Severity != report.Note {
			step.Details = append(step.Details, fmt.Sprintf("%s:%d: %s [%s]", f.File, f.Line, f.Severity, f.Rule))
		}
	}
	if len(step.Details) == 0 {
		return steps, nil
	}
	return slices.Insert(steps, 0, step), nil
}
