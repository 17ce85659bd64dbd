package present

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// Plan writes a plan's answer, figures and risks, and then its files: their text, or their names if
// they were written into a folder.
func (p *Printer) Plan(plan *report.Plan, working bool, folder string) {
	if plan.Refusal != nil {
		p.refusal(plan.Refusal)
		return
	}
	p.Line(Bold, "%s", plan.Answer)
	p.Blank()
	for _, figure := range plan.Figures {
		p.Part(Plain, "  %-18s", figure.Label)
		p.Part(Bold, "%10s", figure.Value)
		p.Line(Dim, "  %s", figure.Note)
	}
	p.planHeading("Busiest at peak")
	for i, load := range plan.Loads {
		if working || i < 3 {
			p.Line(Plain, "  %3d%%  %s: %s", load.Percent, load.Resource, load.Detail)
		}
	}
	p.planHeading("Risks")
	for _, risk := range plan.Risks {
		if p.Part(Plain, "  - "); risk.Loses {
			p.Part(Yellow, "Can lose events. ")
		}
		p.Line(Plain, "%s", risk.Message)
	}
	if working {
		p.workings(plan.Workings)
	}
	p.assumptions(plan, working)
	p.plannedFiles(plan.Files, folder)
}

func (p *Printer) planHeading(title string) {
	p.Blank()
	p.Line(Bold, "%s", title)
}

func (p *Printer) refusal(refusal *report.Refusal) {
	p.Part(Red, "No plan: ")
	p.Line(Plain, "%s", refusal.Reason)
	if len(refusal.Nearest) > 0 {
		p.planHeading("The nearest workload that can be met")
	}
	for _, change := range refusal.Nearest {
		p.Line(Plain, "  %s: %s -> %s", change.Path, cmp.Or(change.Before, "unset"), cmp.Or(change.After, "unset"))
	}
}

func (p *Printer) workings(workings []report.Working) {
	p.planHeading("Working")
	for _, w := range workings {
		p.Line(Blue, "  %s", w.Title)
		for _, step := range w.Figures {
			p.Line(Plain, "    %s", step)
		}
		if w.Why != "" {
			p.Line(Dim, "    %s", w.Why)
		}
	}
}

// assumptions shows every one, or else the defaults that most often decide a plan.
func (p *Printer) assumptions(plan *report.Plan, all bool) {
	weighty := []string{
		"kafka.version", "flume.version", "kafka.retention", "kafka.broker.disk", "reserves.utilisation", "reserves.brokerFailures",
		"flume.channel", "flume.sinkStall", "flume.sinkFlushLatency", "consumer.processingTime",
	}
	p.planHeading("Assumed")
	for _, a := range plan.Assumptions {
		if all || a.Origin != report.FromUser && slices.Contains(weighty, a.Path) {
			p.Part(Plain, "  %s: %s", a.Path, a.Value)
			p.Line(Dim, "  (%s)", a.Origin)
		}
	}
	if !all {
		p.Line(Dim, "  --working shows the rest, and --set field=value changes any.")
	}
}

func (p *Printer) plannedFiles(files []report.PlannedFile, folder string) {
	if folder != "" {
		p.planHeading("Written")
	}
	for _, file := range files {
		switch {
		case folder != "":
			p.Line(Plain, "  %s", filepath.Join(folder, file.Name))
		case !workload.IsFile(file.Name):
			p.Blank()
			p.Line(Blue, "==> %s <==", file.Name)
			for line := range strings.Lines(file.Text) {
				p.Line(map[bool]Style{true: Dim}[line[0] == '#'], "%s", strings.TrimSuffix(line, "\n"))
			}
		}
	}
}
