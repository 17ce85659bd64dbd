package present

import (
	"strconv"

	"github.com/sluice/sluice/core"
)

// Diagnosis writes the findings, the measured figures, the triage and the steps. It offers to save
// a measured workload if asked to.
func (p *Printer) Diagnosis(result *core.DiagnoseResult, offerWorkload bool) {
	p.Findings(result.Findings)
	if len(result.Measurements) > 0 {
		p.Line(Bold, "Measured:")
		for _, m := range result.Measurements {
			bound := ""
			if m.LowerBound {
				bound = "at least "
			}
			p.Line(Plain, "  %s, %s: %s%s %s", m.Part, m.Name, bound, strconv.FormatFloat(m.Value, 'f', -1, 64), m.Unit)
		}
		if offerWorkload && result.Workload != "" {
			p.Line(Dim, "  --save-workload FILE keeps the input rate for sluice tune.")
		} else if offerWorkload && result.Unsaved != "" {
			p.Line(Dim, "  %s", result.Unsaved)
		}
		p.Blank()
	}
	p.printTrends(result.Trends)
	if len(result.Triage) > 0 {
		p.Line(Bold, "A channel is full. Ask in this order:")
		for i, step := range result.Triage {
			p.Line(Plain, "  %d. %s", i+1, step.Question)
			if step.AtFault {
				p.Line(Yellow, "     Found: %s", step.Answer)
			} else {
				p.Block("     ", step.Answer)
			}
			p.Line(Dim, "     %s", step.Advice)
		}
		p.Blank()
	}
	p.Steps(result.Steps)
	p.Summary(&result.Report)
}
