package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/core/report"
)

// outputFlags are those of every command that reports findings.
type outputFlags struct {
	format, failOn *string
	strict         *bool
}

func addOutputFlags(cmd *cobra.Command) outputFlags {
	return addFormatFlags(cmd, "text", "json", "sarif", "github")
}

func addFormatFlags(cmd *cobra.Command, formats ...string) outputFlags {
	return outputFlags{
		format: choiceFlag(cmd, "format", "how to print the result", formats...),
		failOn: choiceFlag(cmd, "fail-on", "the least severe finding that gives exit status 1", "error", "warning", "note", "never"),
		strict: cmd.Flags().Bool("strict", false, "exit with status 2 if a component could not be evaluated, as with a required value that is a placeholder"),
	}
}

// print writes a result in the chosen format, and returns the error that decides the exit status. The result
// is what JSON shows, so it must hold no file's content, where secrets are.
func (a *app) print(f outputFlags, result any, r *report.Report, text func()) (err error) {
	switch *f.format {
	case "json":
		err = a.out.JSON(result)
	case "sarif":
		err = a.out.SARIF(r, currentVersion())
	case "github":
		a.out.GitHub(r)
	default:
		text()
	}
	if err := cmp.Or(err, a.findIncompleteError(f, r)); err != nil {
		return err
	}
	if *f.failOn != "never" && r.Has(report.Severity(*f.failOn)) {
		return errFindings
	}
	return nil
}
