package present

import (
	"cmp"
	"strings"

	"github.com/sluice/sluice/core/report"
)

// Replan writes the changes from the previous plan: values, the diff, manual edits and the steps. It accepts nil.
func (p *Printer) Replan(replan *report.Replan) {
	if replan == nil {
		return
	}
	p.planHeading("Changes from the previous plan")
	if replan.Migrated {
		p.Line(Dim, "  The directory has no sluice.lock, so every value that differs from its regenerated plan counts as a manual edit.")
	}
	for _, field := range replan.Fields {
		p.Line(Plain, "  %s: %s -> %s", field.Path, cmp.Or(field.Before, "unset"), cmp.Or(field.After, "unset"))
	}
	hasChanges := len(replan.Fields) > 0
	for _, file := range replan.Files {
		hasChanges = hasChanges || file.Action != report.FileUnchanged
		switch {
		case file.MovedFrom != "":
			p.Line(Plain, "  %s: moved from %s (manual edits kept: %d)", file.Name, file.MovedFrom, file.EditCount)
		case file.EditCount > 0:
			p.Line(Plain, "  %s: %s (manual edits kept: %d)", file.Name, file.Action, file.EditCount)
		case file.Action != report.FileUnchanged:
			p.Line(Plain, "  %s: %s", file.Name, file.Action)
		}
		if file.InheritedCount > 0 {
			p.Line(Plain, "    Edits copied from existing sources, sinks or streams: %d", file.InheritedCount)
		}
	}
	if !hasChanges {
		p.Line(Plain, "  Nothing changes.")
	}
	if replan.Diff != "" {
		p.Blank()
	}
	for line := range strings.Lines(replan.Diff) {
		p.Line(map[byte]Style{'-': Red, '+': Green}[line[0]], "%s", strings.TrimSuffix(line, "\n"))
	}
	if len(replan.Conflicts) > 0 {
		p.planHeading("Conflicts with manual edits")
	}
	for _, conflict := range replan.Conflicts {
		p.Line(Yellow, "  %s: %s", conflict.File, conflict.Message)
	}
	if len(replan.Steps) > 0 {
		p.planHeading("Steps for a running system")
		p.Steps(replan.Steps)
	}
}
