package check

import (
	"slices"

	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// Finish adds a pass to a report, in the order of its findings: it applies silencing and the
// severities of sluice.yaml, adds excerpts, hides secrets, and accounts for what was checked.
// Every operation's findings go through it.
func Finish(into *report.Report, pass *rule.Pass) {
	pass.VerifyFixes()
	f := finisher{Masker: secret.NewMasker(pass.Documents), files: map[string]*source.File{}}
	for _, doc := range pass.Documents {
		f.files[doc.File.Name] = doc.File
	}
	silencer := newSilencer(pass, f.files)
	if into.Findings == nil {
		into.Findings = []report.Finding{}
	}
	into.Findings = slices.Grow(into.Findings, len(pass.Findings))
	for _, finding := range pass.Findings {
		if finding.Severity = silencer.severity(finding); finding.Severity == off {
			into.Silenced++
			continue
		}
		into.Findings = append(into.Findings, f.finish(finding))
	}
	account(into, pass, f.Masker)
}
