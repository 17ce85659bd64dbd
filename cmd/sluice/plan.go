package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/cmd/sluice/internal/present"
	"github.com/sluice/sluice/cmd/sluice/internal/safefile"
	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
	"github.com/sluice/sluice/internal/workspace"
)

func (a *app) planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan [WORKLOAD]",
		Short: "Turn traffic figures into configs",
		Long: `Turn traffic figures into complete configs for Kafka, its clients and Flume.

WORKLOAD is a sluice.yaml, a folder that holds one, or - for standard input. Only the peak rate and
the average event size are required. A workload that cannot be met gets the reason, the nearest one
that can, and exit status 1.

A directory that already has a plan is treated as a running system. Its names, data directories,
partition counts and manual edits are kept, and the output lists what changes and the steps to take.
Without --force, nothing in it is written.`,
		Example: `  sluice plan --rate 20000 --size 1KB
  sluice plan --rate 500 --size 2KB --max-size 10MiB --kafka 3.9 --working
  sluice plan --rate 8000 --size 800B --set flume.channel=memory --set flume.sinkStall=5s
  sluice plan sluice.yaml --out deploy
  sluice plan --rate 60000 --out deploy --force`,
		Args: orSay(cobra.MaximumNArgs(1), "name one workload at most, and give figures as flags, such as --rate 20000 --size 1KB"),
	}
	flags := addWorkloadFlags(cmd)
	out := cmd.Flags().String("out", "", "write the files into this `folder`, instead of printing them")
	force := cmd.Flags().Bool("force", false, "update the files that are already there, keeping manual edits and a backup")
	working := cmd.Flags().Bool("working", false, "show how every value was reached, and every assumption")
	format := choiceFlag(cmd, "format", "how to print the result", "text", "json")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		existing, err := readPlannedFiles(*out)
		if err != nil {
			return err
		}
		request, err := a.buildReplanRequest(flags, args, *out, existing)
		if err != nil {
			return err
		}
		result, err := core.Replan(request)
		if workload.ErrorsOf(err) != nil && flags.file == "" && len(request.Files) == 0 && (flags.rate == "" || flags.size == "") {
			return fmt.Errorf("%w\nGive a sluice.yaml, or figures such as --rate 20000 --size 1KB", err)
		}
		if err != nil {
			return err
		}
		var writeErr error
		if *out != "" && result.Refusal == nil {
			writeErr = a.writePlan(*out, existing, result.Outputs, *force)
		}
		switch {
		case writeErr != nil && (result.Replan == nil || !errors.Is(writeErr, safefile.ErrExists)):
		case *format == "json":
			err = a.printPlanJSON(result)
		case writeErr != nil:
			a.out.Line(present.Bold, "%s", result.Answer)
			a.out.Replan(result.Replan)
		default:
			a.out.Plan(&result.Plan, *working, *out)
			a.out.Replan(result.Replan)
		}
		if err == nil && result.Refusal != nil {
			return errFindings
		}
		return cmp.Or(writeErr, err)
	}
	return cmd
}

// findWorkloadFile sets flags.file from the argument or the current directory.
func findWorkloadFile(flags *workloadFlags, args []string) error {
	switch {
	case len(args) > 0 && flags.file != "":
		return errors.New("give the workload once: as an argument or with --workload")
	case len(args) > 0:
		flags.file = args[0]
		if info, err := os.Stat(args[0]); err == nil && info.IsDir() {
			name := findManifest(args[0])
			if name == "" {
				return fmt.Errorf("%s holds no sluice.yaml", args[0])
			}
			flags.file = filepath.Join(args[0], name)
		}
	case flags.file == "" && (flags.rate == "" || flags.size == ""):
		flags.file = findManifest(".")
	}
	return nil
}

func findManifest(directory string) string {
	return cmp.Or(slices.DeleteFunc(workspace.ProjectsIn(directory), workload.IsLock)...)
}

// buildReplanRequest takes the previous plan from existing, the files of directory. If they are no plan, it looks beside the workload.
func (a *app) buildReplanRequest(
	flags *workloadFlags, args []string, directory string, existing []core.File,
) (_ core.ReplanRequest, err error) {
	request := core.ReplanRequest{Files: existing}
	if err := findWorkloadFile(flags, args); err != nil {
		return request, err
	}
	if request.Workload, request.Values, err = a.workload(flags); err != nil {
		return request, err
	}
	request.Versions = flags.versions
	if !slices.ContainsFunc(request.Files, core.IsPlanned) && filepath.Base(flags.file) == manifestName {
		besideWorkload, err := readPlannedFiles(filepath.Dir(flags.file))
		if err != nil {
			return request, err
		}
		if slices.ContainsFunc(besideWorkload, core.IsPlanned) {
			directory, request.Files = filepath.Dir(flags.file), besideWorkload
		}
	}
	if directory != "" && isSameFile(flags.file, filepath.Join(directory, manifestName)) {
		request.Workload, request.ManifestNamed = nil, true
	}
	return request, nil
}

// printPlanJSON adds what check finds in the planned files, so that every command's JSON has findings.
func (a *app) printPlanJSON(result *core.ReplanResult) error {
	var request core.CheckRequest
	for _, file := range result.Files {
		request.Files = append(request.Files, core.File{Name: file.Name, Text: file.Text})
	}
	r, err := core.Check(request)
	if err != nil {
		return err
	}
	return a.out.JSON(struct {
		*core.ReplanResult
		Findings []report.Finding `json:"findings"`
	}{result, r.Findings})
}
