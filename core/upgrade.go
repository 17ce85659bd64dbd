package core

import (
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/upgrade"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// UpgradeRequest asks for configs rewritten for later releases. Input.Versions are those in use.
type UpgradeRequest struct {
	Input
	// To holds the target releases. Java and Scala clients follow To.Kafka unless To.Client is set.
	To release.Versions `json:"to"`
	// Inputs supplies the values that only the user knows, by the names in [report.Upgrade].Inputs.
	Inputs map[string]string `json:"inputs,omitempty"`
}

// UpgradeResult has, as findings, each renamed or removed key, changed default, blocker and trap,
// and then whatever Check finds in the rewritten files at the target releases.
type UpgradeResult struct {
	report.Report
	report.Upgrade
	// Files are the given files that change, as of the last stage. They hold the user's secrets, as the originals do.
	Files []File `json:"files,omitempty"`
	// Diff shows those changes, with secrets masked.
	Diff string `json:"diff"`
}

// Upgrade returns the stages from the given configs to those for later releases, and says what else changes on the way.
func Upgrade(request UpgradeRequest) (_ *UpgradeResult, err error) {
	defer check.Guard(&err)
	planned, err := upgrade.Run(upgrade.Request{In: request.internal(), To: request.To, Inputs: request.Inputs})
	if err != nil {
		return nil, err
	}
	result := &UpgradeResult{Report: *planned.Report, Upgrade: planned.Upgrade}
	final := map[string]string{}
	for _, f := range planned.Files {
		final[f.Name] = f.Content
	}
	for _, f := range request.Files {
		if content, exists := final[f.Name]; exists && content != f.Content() {
			result.Files = append(result.Files, f.withContent(content))
		}
	}
	if result.Diff, err = Diff(request.Files, result.Files); err != nil {
		return nil, err
	}
	if err := addStageDiffs(request.Files, result.Stages); err != nil {
		return nil, err
	}
	check.Conclude(&result.Report)
	check.LimitFindings(&result.Report)
	return result, nil
}

func addStageDiffs(given []File, stages []report.Stage) (err error) {
	current := make(map[string]File, len(given))
	for _, f := range given {
		current[f.Name] = f
	}
	for i := range stages {
		if len(stages[i].Changed) == 0 {
			continue
		}
		var before, after []File
		for _, f := range ListStageFiles(stages[i]) {
			previous, exists := current[f.Name]
			if exists {
				before, f.Role = append(before, previous), previous.Role
			}
			after, current[f.Name] = append(after, f), f
		}
		if stages[i].Diff, err = Diff(before, after); err != nil {
			return err
		}
	}
	return nil
}

// ListStageFiles returns a stage's complete files in the form that the other operations take.
func ListStageFiles(stage report.Stage) []File {
	files := make([]File, len(stage.Files))
	for i, f := range stage.Files {
		files[i] = File{Name: f.Name, Text: f.Text, Bytes: f.Bytes}
	}
	return files
}
