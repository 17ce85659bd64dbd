package upgrade

import (
	"slices"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/edit"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/report"
)

// listEdits returns the edits of all rewrites. Unlike those of steps, they include edits that contain secrets.
func (u *upgrade) listEdits() (edits []report.Edit) {
	for _, r := range u.rewrites {
		for _, change := range r.changes {
			edits = append(edits, change.Edits...)
		}
	}
	return append(edits, report.EditsOf(u.restateVersions(false), true)...)
}

// addUnappliedChange records a change that the stage's files lack.
func (u *upgrade) addUnappliedChange(file, message string) {
	u.missing = append(u.missing, report.MissingValue{File: file, Message: u.masker.Sentence(message)})
	u.needs = append(u.needs, message)
}

// verifyChanges replaces the rewrites' changes with verified ones, and records each that was withheld with its reason.
func (u *upgrade) verifyChanges() {
	var changes []pipeline.Change
	for _, r := range u.rewrites {
		changes = append(changes, r.changes...)
	}
	changes = u.VerifyChanges(changes)
	for _, change := range changes {
		if change.Withheld != "" {
			u.addUnappliedChange(change.File, change.Withheld)
		}
	}
	for _, r := range u.rewrites {
		changes = changes[copy(r.changes, changes):]
	}
}

func applyEdits(files []assemble.File, edits []report.Edit) ([]assemble.File, error) {
	given := make([]edit.File, len(files))
	for i, f := range files {
		given[i] = edit.File{Name: f.Name, Content: f.Content, Role: f.Role}
	}
	edited, err := edit.Apply(given, edits)
	if err != nil {
		return nil, err
	}
	files = slices.Clone(files)
	for i := range files {
		files[i].Content = edited[i].Content
	}
	return files, nil
}
