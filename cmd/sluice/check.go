package main

import (
	"cmp"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/cmd/sluice/internal/present"
	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/internal/workspace"
)

type checkFlags struct {
	*inputFlags
	outputFlags
	fix, diff, force bool
	inPipeline       bool
	baseline         string
	saveBaseline     bool
}

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Say what will break in Kafka and Flume configs",
		Long: `Judge configs as the real software would at your versions, and against your traffic if you state any.

Folders are searched, and the files of one folder are judged together. - is standard input.`,
		Example: `  sluice check conf/ --kafka 3.9 --flume 1.11
  sluice check flume.conf --rate 8000 --size 800B
  sluice check conf/ --diff
  sluice check . --baseline known.json --save-baseline`,
	}
	f := &checkFlags{inputFlags: addInputFlags(cmd), outputFlags: addOutputFlags(cmd)}
	cmd.Flags().BoolVar(&f.fix, "fix", false, "make the safe fixes: those that leave runtime behaviour unchanged")
	cmd.Flags().BoolVar(&f.force, "force", false, "with --fix, also make those that a running agent would reload into a failure")
	cmd.Flags().BoolVar(&f.diff, "diff", false, "show the safe fixes as a diff, and write nothing")
	cmd.Flags().BoolVar(&f.inPipeline, "in-pipeline", false, "judge each named file with the rest of its pipeline, and pass over those that are not configs")
	cmd.Flags().StringVar(&f.baseline, "baseline", "", "report only the findings that this `file` does not list")
	cmd.Flags().BoolVar(&f.saveBaseline, "save-baseline", false, "write today's findings to the --baseline file")
	cmd.MarkFlagsMutuallyExclusive("fix", "diff", "save-baseline")
	cmd.RunE = func(_ *cobra.Command, paths []string) error { return a.check(f, paths) }
	return cmd
}

func (a *app) check(f *checkFlags, paths []string) error {
	in, err := a.read(f.inputFlags, workspace.Search{Paths: paths, WholePipeline: f.inPipeline})
	if err != nil {
		return err
	}
	request := core.CheckRequest{Input: in.Input, AllFindings: f.saveBaseline, Progress: a.log.Progress()}
	if f.inPipeline {
		request.Focus = slices.Collect(maps.Keys(in.found.Named))
	}
	if request.Baseline, err = f.knownFindings(); err != nil {
		return err
	}
	if f.fix || f.diff {
		return a.fix(f, in, request)
	}
	r, err := core.Check(request)
	if err != nil {
		return err
	}
	if f.saveBaseline {
		incomplete := a.findIncompleteError(f.outputFlags, r)
		if !in.hasComponent(r) && incomplete != nil {
			return incomplete
		}
		return cmp.Or(a.saveBaseline(f.baseline, r.Findings), incomplete)
	}
	return a.print(f.outputFlags, r, r, func() { a.out.Report(r) })
}

func (a *app) fix(f *checkFlags, in *input, request core.CheckRequest) error {
	result, err := core.Fix(core.FixRequest{CheckRequest: request, Force: f.force})
	if err != nil {
		return err
	}
	if f.fix {
		if err := a.write(in, result.Files); err != nil {
			return err
		}
	} else {
		// Nothing was written, so the outcome is that of the files as they are.
		unfixed, err := core.Check(request)
		if err != nil {
			return err
		}
		result.Report = *unfixed
	}
	if f.diff && *f.format == "text" {
		if err := a.printPatch(in.Files, result.Files); err != nil {
			return err
		}
	}
	result.Files = nil
	return a.print(f.outputFlags, result, &result.Report, func() {
		if f.diff {
			a.log.Line(present.Plain, "%s can be fixed safely, of %d.", units.Plural(int64(len(result.Fixed)), "finding"), len(result.Findings)+result.Omitted)
			if result.Outcome == report.NotEvaluated {
				a.log.Line(present.Yellow, "%s", result.Headline)
			}
			return
		}
		for _, fixed := range result.Fixed {
			a.out.Line(present.Green, "%s:%d: fixed: %s [%s]", fixed.File, fixed.Line, fixed.Fixes[0].Title, fixed.Rule)
		}
		if len(result.Steps) > 0 {
			a.out.Blank()
			a.out.Steps(result.Steps)
		}
		a.out.Report(&result.Report)
	})
}
