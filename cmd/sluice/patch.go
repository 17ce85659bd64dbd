package main

import (
	"os"
	"path/filepath"

	"github.com/sluice/sluice/cmd/sluice/internal/present"
	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/internal/workspace"
)

// printPatch writes the patch from before to after to standard output, and its notes to standard error. Neither patch nor git apply
// accepts a path that is absolute, leaves the directory or goes through a symbolic link, so paths are resolved and made relative.
func (a *app) printPatch(before, after []core.File) error {
	workingDirectory, err := os.Getwd()
	if err != nil {
		return err
	}
	workingDirectory = resolvePath(workingDirectory)
	contents := make(map[string]string, len(before))
	for _, file := range before {
		contents[file.Name] = file.Content()
	}
	base, resolved := workingDirectory, map[string]string{}
	for _, file := range after {
		if file.Name == workspace.Stdin || contents[file.Name] == file.Content() {
			continue
		}
		resolved[file.Name] = resolvePath(file.Name)
		for !isWithin(base, resolved[file.Name]) && base != filepath.Dir(base) {
			base = filepath.Dir(base)
		}
	}
	patch, err := core.NewPatch(before, after, func(name string) string {
		if relative, err := filepath.Rel(base, resolved[name]); err == nil {
			return filepath.ToSlash(relative)
		}
		return name
	})
	if err != nil {
		return err
	}
	a.out.Diff(patch.Text)
	if base != workingDirectory && patch.Text != "" {
		a.log.Line(present.Yellow, "The paths in the patch are relative to %s: apply it in that directory.", base)
	}
	for _, note := range patch.Notes {
		a.log.Line(present.Yellow, "%s", note)
	}
	return nil
}

// resolvePath returns the absolute path without symbolic links. Of a file that does not exist yet, it resolves the directory.
func resolvePath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if directory := filepath.Dir(path); directory != path {
		return filepath.Join(resolvePath(directory), filepath.Base(path))
	}
	return path
}

func isWithin(directory, path string) bool {
	relative, err := filepath.Rel(directory, path)
	return err == nil && filepath.IsLocal(relative)
}
