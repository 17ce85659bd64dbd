package present

import (
	"fmt"
	"strings"

	"github.com/sluice/sluice/core/report"
)

// GitHub writes findings, and whatever prevents a pass, as workflow commands that GitHub Actions shows on the lines.
// The other skipped items are one notice.
func (p *Printer) GitHub(r *report.Report) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	property := func(text string) string { return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data(text)) }
	for _, f := range r.Findings {
		level := string(f.Severity)
		if f.Severity == report.Note {
			level = "notice"
		}
		columns := ""
		if f.Line == f.EndLine {
			columns = fmt.Sprintf("col=%d,endColumn=%d,", f.Column, f.EndColumn)
		}
		p.Line(Plain, "::%s file=%s,line=%d,endLine=%d,%stitle=%s::%s", level, property(f.File), f.Line, f.EndLine, columns, property(f.Rule), data(f.Text()))
	}
	for _, skipped := range r.NotEvaluated {
		if !skipped.PreventsPass {
			continue
		}
		location := ""
		if skipped.File != "" {
			location = fmt.Sprintf("file=%s,line=%d,", property(skipped.File), max(skipped.Line, 1))
		}
		p.Line(Plain, "::warning %stitle=Not evaluated::%s", location, data(skipped.Message))
	}
	if r.Outcome == report.NotEvaluated {
		p.Line(Plain, "::warning title=Not evaluated::%s", data(r.Headline))
	}
	if len(r.Unchecked) > 0 {
		p.Line(Plain, "::notice title=Not checked::%s", data(strings.Join(r.Unchecked, "\n")))
	}
}
