package main

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/sluice/sluice/cmd/sluice/internal/present"
	"github.com/sluice/sluice/cmd/sluice/internal/safefile"
	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/internal/workspace"
)

// writeSteps saves the edits of steps, and says which it left out.
func (a *app) writeSteps(in *input, steps []report.Step, force bool) error {
	files, err := core.Apply(in.Files, report.EditsOf(steps, force))
	if err != nil {
		return err
	}
	if err := a.write(in, files); err != nil {
		return err
	}
	for i, step := range steps {
		if step.Hold != "" && !force {
			a.log.Line(present.Yellow, "Step %d was not written (%s). Follow the steps, or stop the agent and add --force.", i+1, step.Title)
		}
	}
	return nil
}

// write saves those of the files that differ from what was read, and names them in the log.
func (a *app) write(in *input, files []core.File) error {
	read := make(map[string]*string, len(in.Files))
	for i, f := range in.Files {
		read[f.Name] = &in.Files[i].Text
	}
	var changes []safefile.Change
	for _, f := range files {
		switch was := read[f.Name]; {
		case was != nil && *was == f.Content():
		case f.Name == workspace.Stdin:
			return errors.New("standard input cannot be changed in place: ask for the diff, or name a file")
		default:
			changes = append(changes, safefile.Change{Path: f.Name, Content: f.Content(), Was: was})
		}
	}
	return a.save(changes)
}

// prepareBackups returns the changes that copy each file's Was into a new private directory, .replaced/N. That directory is under root,
// where files keep their paths relative to root, or beside each file if root is "". Write them first, in the same call as changes.
func prepareBackups(root string, changes []safefile.Change) []safefile.Change {
	originals := map[string][]safefile.Change{}
	for _, change := range changes {
		if change.Was == nil {
			continue
		}
		parent := root
		name, err := filepath.Rel(root, change.Path)
		if root == "" || err != nil || !filepath.IsLocal(name) {
			parent, name = filepath.Dir(change.Path), filepath.Base(change.Path)
		}
		originals[parent] = append(originals[parent], safefile.Change{Path: name, Content: *change.Was})
	}
	var backups []safefile.Change
	for _, parent := range slices.Sorted(maps.Keys(originals)) {
		backups = append(backups, preparePrivateFiles(freeAsideFolder(parent), originals[parent])...)
	}
	return backups
}

// preparePrivateFiles returns the changes that write files, whose paths are relative to directory, so that only the current user can read
// them and git ignores them. That user has read the originals, so no mode, ACL or parent directory of an original can be stricter.
func preparePrivateFiles(directory string, files []safefile.Change) []safefile.Change {
	changes := []safefile.Change{{Path: filepath.Join(directory, gitignoreName), Content: "*\n", Private: true}}
	if content, err := os.ReadFile(changes[0].Path); err == nil && string(content) == changes[0].Content {
		changes = nil
	}
	for _, file := range files {
		file.Path, file.Private = filepath.Join(directory, file.Path), true
		changes = append(changes, file)
	}
	return changes
}

const gitignoreName = ".gitignore"

// freeAsideFolder is hidden, so that a search passes it over, and new, so that nothing in it is replaced.
func freeAsideFolder(folder string) string {
	for n := 1; ; n++ {
		aside := filepath.Join(folder, ".replaced", strconv.Itoa(n))
		if _, err := os.Lstat(aside); err != nil {
			return aside
		}
	}
}

func (a *app) save(changes []safefile.Change) error {
	if err := safefile.Write(changes); err != nil {
		return err
	}
	for _, change := range changes {
		switch {
		case change.Remove:
			a.log.Line(present.Plain, "Removed %s", change.Path)
		case !change.Private || filepath.Base(change.Path) != gitignoreName:
			a.log.Line(present.Plain, "Wrote %s", change.Path)
		}
	}
	return nil
}
