package text

import (
	"fmt"
	"strings"

	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

func repeatedKey() *rule.Rule {
	return &rule.Rule{
		ID: "text/repeated-key", Severity: report.Warning,
		Summary: "A key is set twice",
		Explanation: "The last line wins, and nothing is logged. Whoever edits the earlier line changes nothing. Two lines " +
			"with the same value get a note.\n\nSilence it where a script appends overrides to a shipped file on purpose.",
		Evidence: "java.util.Properties.load",
		Examples: []rule.Example{
			{Bad: producer("linger.ms=5\nlinger.ms=20"), Good: producer("linger.ms=20")},
			{Good: producer("linger.ms=5\nlinger.ms\u00a0=20")},
		},
		Check: func(p *rule.Pass) {
			for _, doc := range p.Documents {
				// The branches of a template may each set a key.
				if doc.Role == settings.JVM || doc.Role == settings.Other || doc.Editor == nil || doc.Form == "shell" || isTemplate(doc) {
					continue
				}
				last := make(map[string]*settings.Setting, len(doc.Settings))
				for _, s := range doc.Settings {
					last[s.Key] = s
				}
				// Where the later key is damaged, the software still reads the earlier one.
				for _, fault := range doc.Faults {
					if fault.InKey && last[fault.Setting.Key] == fault.Setting {
						delete(last, fault.Setting.Key)
					}
				}
				if len(last) == len(doc.Settings) {
					continue
				}
				expanded := findExpandedNames(doc)
				for _, s := range doc.Settings {
					if winner := last[s.Key]; winner != nil && winner != s && winner.Branch == 0 && !expanded[s.File.Slice(s.KeySpan)] {
						p.Report(repeated(doc, s, winner))
					}
				}
			}
		},
	}
}

// findExpandedNames returns the variables that the text of an env file or a Kubernetes container expands. There an
// earlier assignment has an effect, as in DIRS=${DIRS},/b.
func findExpandedNames(doc *settings.Document) map[string]bool {
	if doc.Form != "env" && doc.Form != "kubernetes" {
		return nil
	}
	names := map[string]bool{}
	for reference := range settings.ScanReferences(doc.File.Slice(doc.Span)) {
		names[reference.Name] = true
	}
	return names
}

func isTemplate(doc *settings.Document) bool {
	return doc.Partial && source.ContainsOne(doc.File.Slice(doc.Span), "{%", "{{", "<%")
}

func repeated(doc *settings.Document, s, winner *settings.Setting) rule.Problem {
	value, final, line := strings.TrimSpace(s.Value), strings.TrimSpace(winner.Value), winner.File.LineAt(winner.Span.Start)
	problem := rule.Problem{
		At:      rule.AtKey(s),
		Message: fmt.Sprintf("%s = %s has no effect, since line %d sets the key again", s.Key, value, line),
		Related: []rule.Related{{At: rule.AtKey(winner), Message: winner.Key + " = " + final}},
		Fixes:   []report.Fix{{Title: "Remove the earlier line", Safe: true, Edits: doc.Editor.Remove(s)}},
	}
	if value == final {
		problem.Severity, problem.Message = report.Note, fmt.Sprintf("%s is set again, to the same value, on line %d", s.Key, line)
	}
	return problem
}
