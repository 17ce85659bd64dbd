package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/cmd/sluice/internal/present"
	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/internal/workspace"
)

type tuneFlags struct {
	*inputFlags
	outputFlags
	write, force, diff bool
}

func (a *app) tuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune PATH...",
		Short: "Find the smallest change that lets your configs carry your traffic",
		Long: `Work out the smallest change to your own configs that carries your traffic: the sinks first, then the
channel, then more agents. It comes as ordered steps, each marked live, reload or restart, with what it can lose.

A running Flume agent reloads an edited file within 30 s, on the heap that it has. So --write leaves out any
step that it would reload into a failure, until you add --force.`,
		Example: `  sluice tune conf/ --rate 8000 --size 800B --set flume.sinkStall=5s
  sluice tune conf/ --max-size 10MiB
  sluice tune conf/ --write`,
	}
	f := &tuneFlags{inputFlags: addInputFlags(cmd), outputFlags: addOutputFlags(cmd)}
	cmd.Flags().BoolVar(&f.write, "write", false, "write the steps that are safe beside a running agent")
	cmd.Flags().BoolVar(&f.force, "force", false, "with --write, write every step: for an agent that is stopped")
	cmd.Flags().BoolVar(&f.diff, "diff", false, "print only the diff of all steps")
	cmd.MarkFlagsMutuallyExclusive("write", "diff")
	cmd.RunE = func(_ *cobra.Command, paths []string) error { return a.tune(f, paths) }
	return cmd
}

func (a *app) tune(f *tuneFlags, paths []string) error {
	if f.force && !f.write {
		return errors.New("--force only has a meaning with --write")
	}
	in, err := a.read(f.inputFlags, workspace.Search{Paths: paths})
	if err != nil {
		return err
	}
	result, err := core.Tune(core.TuneRequest{Input: in.Input})
	if err != nil {
		return withTrafficFlags(err)
	}
	if f.write {
		if err := a.writeSteps(in, result.Steps, f.force); err != nil {
			return err
		}
	}
	if f.diff && *f.format == "text" {
		if err := a.printPatch(in.Files, result.Files); err != nil {
			return err
		}
	}
	result.Files, result.Documents = nil, nil
	err = a.print(f.outputFlags, result, &result.Report, func() {
		if f.diff {
			a.logPatchNotes(result)
			return
		}
		a.out.Line(present.Bold, "%s", result.Summary[0])
		for _, sentence := range result.Summary[1:] {
			a.out.Line(present.Plain, "%s", sentence)
		}
		a.out.Blank()
		a.out.Steps(result.Steps)
		if result.Diff != "" {
			a.out.Diff(result.Diff)
			a.out.Blank()
			a.out.Line(present.Bold, "With every step made:")
		}
		a.out.Findings(result.Findings)
		a.out.Account(&result.Report)
	})
	switch {
	case err != nil:
		return err
	case len(result.Steps) == 0 && isWhollyUnevaluated(&result.Report):
		return errors.New("no supplied component could be evaluated against the traffic")
	case *f.strict && !result.Carries:
		return errFindings
	default:
		return nil
	}
}

// logPatchNotes writes to standard error what a patch cannot show: that the traffic is not sustained, and the steps on hold.
func (a *app) logPatchNotes(result *core.TuneResult) {
	if !result.Carries {
		for _, sentence := range result.Summary {
			a.log.Line(present.Plain, "%s", sentence)
		}
	}
	for i, step := range result.Steps {
		if step.Hold != "" {
			a.log.Line(present.Yellow, "The patch includes step %d (%s). %s", i+1, step.Title, step.Hold)
		}
	}
}

func isWhollyUnevaluated(r *report.Report) bool {
	for _, p := range r.Pipelines {
		for _, part := range p.Parts {
			if part.Outcome != report.NotEvaluated && part.Role != "workload" && part.Role != "jvm" {
				return false
			}
		}
	}
	return r.Outcome == report.NotEvaluated
}
