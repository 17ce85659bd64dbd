package present

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
)

// Upgrade writes the source releases, the findings, the diff, the stages and what the user must supply.
func (p *Printer) Upgrade(result *core.UpgradeResult) {
	for _, source := range result.Sources {
		p.Line(Bold, "%s", source.Summary)
	}
	if len(result.Sources) > 0 {
		p.Blank()
	}
	p.Findings(result.Findings)
	if result.Diff != "" {
		p.Line(Bold, "Changes by all stages together:")
		p.Diff(result.Diff)
		p.Blank()
	}
	if len(result.Stages) > 0 {
		p.Line(Bold, "Upgrade stages:")
		for i, stage := range result.Stages {
			p.printStage(i+1, stage, i+1 == result.Next)
		}
		p.Blank()
	}
	// The steps go straight to the last stage's files, so they are the procedure only if there is one stage.
	if len(result.Stages) <= 1 {
		steps := slices.Clone(result.Steps)
		for i := range steps {
			if len(steps[i].Edits) > 0 {
				steps[i].Changes = nil // The diff has shown them.
			}
		}
		p.Steps(steps)
	}
	if len(result.Needs) > 0 {
		p.Line(Bold, "Only you can supply:")
		for _, need := range result.Needs {
			p.Line(Plain, "  %s", need)
		}
		if options := FormatMissingOptions(result.Stages...); options != "" {
			p.Line(Plain, "  Options that supply them: %s", options)
		}
		p.Blank()
	}
	if result.Blocked {
		p.Line(Red, "The upgrade is blocked: see the errors above.")
	}
	p.Summary(&result.Report)
}

func (p *Printer) printStage(number int, stage report.Stage, isNext bool) {
	p.Part(Plain, "  %d. %s", number, stage.Title)
	if stage.NoReturn {
		p.Part(Red, " (point of no return)")
	}
	if stage.Incomplete {
		p.Part(Yellow, " (incomplete)")
	}
	p.Part(Dim, " [%s]", stage.ID)
	p.Blank()
	for _, detail := range stage.Details {
		p.Line(Plain, "     %s", detail)
	}
	if stage.Hold != "" {
		p.Line(Yellow, "     %s", stage.Hold)
	}
	switch {
	case isNext:
		p.Line(Plain, "     Changes %s. --write writes this stage.", strings.Join(stage.Changed, ", "))
	case len(stage.Changed) > 0:
		p.Line(Plain, "     Changes %s.", strings.Join(stage.Changed, ", "))
	case len(stage.Restarts) > 0:
		p.Line(Plain, "     Needs no change to the files.")
	}
	for _, setting := range stage.Settings {
		p.Line(Dim, "       %s", setting)
	}
	for _, command := range stage.Commands {
		p.Line(Plain, "       $ %s", command)
	}
	for _, finding := range stage.Errors {
		p.Line(Red, "     Fails check at %s:%d: %s [%s]", finding.File, finding.Line, finding.Message, finding.Rule)
	}
}

// FormatMissingOptions lists the command-line options that supply the missing values of stages.
func FormatMissingOptions(stages ...report.Stage) string {
	var options []string
	for _, stage := range stages {
		for _, missing := range stage.Missing {
			if missing.Input != "" {
				options = append(options, FormatInputOption(missing.Input))
			}
		}
	}
	slices.Sort(options)
	return strings.Join(slices.Compact(options), ", ")
}

// FormatInputOption returns the command-line option that supplies the upgrade input with a name.
func FormatInputOption(input string) string {
	switch name, qualifier, isQualified := strings.Cut(input, ":"); {
	case isQualified:
		return "--" + name + " " + qualifier + "=VALUE"
	case strings.HasSuffix(name, "-password"):
		return "--" + name + "-file"
	default:
		return "--" + name
	}
}
