package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/sluice/sluice/cmd/sluice/internal/present"
	"github.com/sluice/sluice/cmd/sluice/internal/safefile"
	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/internal/workspace"
)

const manifestName = "sluice.yaml"

func isSameFile(first, second string) bool {
	firstInfo, firstErr := os.Stat(first)
	secondInfo, secondErr := os.Stat(second)
	return firstErr == nil && secondErr == nil && os.SameFile(firstInfo, secondInfo)
}

// readPlannedFiles reads the regular files in directory that have the name of a planned file. A subdirectory with a workload of its
// own is another plan.
func readPlannedFiles(directory string) (files []core.File, _ error) {
	if directory == "" {
		return nil, nil
	}
	for _, pattern := range core.PlannedNames() {
		names, _ := fs.Glob(os.DirFS(directory), pattern) // The patterns are well formed.
		for _, name := range names {
			location := filepath.Join(directory, name)
			isOtherPlan := path.Dir(name) != "." && len(workspace.ProjectsIn(filepath.Dir(location))) > 0
			if info, err := os.Stat(location); err != nil || !info.Mode().IsRegular() || isOtherPlan {
				continue
			}
			file, err := workspace.ReadFile(location, nil)
			if err != nil {
				return nil, fmt.Errorf("%w; no file was changed", err)
			}
			files = append(files, core.File{Name: name, Text: file.Text})
		}
	}
	return files, nil
}

// writePlan writes every output or none. With force, it backs up each file that it changes or removes.
// merged are the files of directory as the outputs were merged from them, so that a concurrent edit fails the write.
func (a *app) writePlan(directory string, merged []core.File, outputs []report.OutputFile, force bool) error {
	var changes []safefile.Change
	for _, output := range outputs {
		change := safefile.Change{Path: filepath.Join(directory, output.Name), Content: output.Text, Remove: output.Remove, Mode: 0o666}
		if output.Executable {
			change.Mode = 0o777
		}
		if index := slices.IndexFunc(merged, func(f core.File) bool { return f.Name == output.Name }); force && index >= 0 {
			change.Was = &merged[index].Text
		}
		if output.HasEdits { // A new file with edits is a copy of one that may be private.
			change.Mode &= 0o700
		}
		change.Private = output.HasEdits && output.IsMoved
		isUnchanged := change.Was != nil && !output.Remove && *change.Was == output.Text
		if !isUnchanged && (change.Was != nil || !output.Remove) {
			changes = append(changes, change)
		}
	}
	backups := prepareBackups(directory, changes)
	err := safefile.Write(slices.Concat(backups, changes))
	if errors.Is(err, safefile.ErrExists) && !force {
		return fmt.Errorf("%w\nPass --force to update it. Manual edits are kept, and every replaced file is backed up", err)
	}
	if err != nil || len(backups) == 0 {
		return err
	}
	a.logBackups(directory, filepath.Dir(backups[0].Path), changes)
	return nil
}

func (a *app) logBackups(directory, backupDirectory string, changes []safefile.Change) {
	for _, change := range changes {
		name, _ := filepath.Rel(directory, change.Path) // The path was joined to directory.
		backup := filepath.Join(backupDirectory, name)
		switch {
		case change.Remove:
			a.log.Line(present.Yellow, "Moved %s, which only an earlier plan has, to %s", change.Path, backup)
			if filepath.Dir(name) != "." {
				_ = os.Remove(filepath.Dir(change.Path)) // It succeeds only for an empty directory.
			}
		case change.Was != nil && !core.IsPlanned(core.File{Name: filepath.ToSlash(name), Text: *change.Was}):
			a.log.Line(present.Yellow, "Kept your own %s as %s", name, backup)
		}
	}
	a.log.Line(present.Plain, "The previous version of each replaced file is in %s", backupDirectory)
}
