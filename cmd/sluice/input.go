package main

import (
	"github.com/spf13/cobra"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/internal/workspace"
)

// inputFlags are those of every command that reads a user's files.
type inputFlags struct {
	*workloadFlags
	join bool
	role *string
}

func addInputFlags(cmd *cobra.Command) *inputFlags {
	f := &inputFlags{workloadFlags: addWorkloadFlags(cmd)}
	cmd.Flags().BoolVar(&f.join, "join", false, "judge files from different folders as one pipeline")
	f.role = choiceFlag(cmd, "as", "the `role` of the named files, such as producer, where sluice takes them for something else", append([]string{"auto"}, core.Roles()...)...)
	cmd.Args = orSay(cobra.MinimumNArgs(1), "name a file or a folder, or - for standard input")
	return f
}

// input is what a command read.
type input struct {
	core.Input
	found *workspace.Found
	// isCommitHook allows input without any config, since a hook names every changed file.
	isCommitHook bool
}

func (a *app) read(f *inputFlags, search workspace.Search) (*input, error) {
	w, values, err := a.workload(f.workloadFlags)
	if err != nil {
		return nil, err
	}
	if search.Stdin = a.stdin; *f.role != "auto" {
		search.Role = *f.role
	}
	found, err := search.Read()
	if err != nil {
		return nil, err
	}
	request := core.Input{Files: found.Files, Unread: found.Unread, Versions: f.versions, Workload: w, Values: values, Join: f.join, Dir: found.Dir}
	a.input = &input{Input: request, found: found, isCommitHook: search.WholePipeline}
	return a.input, nil
}
