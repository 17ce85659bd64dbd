package upgrade

import (
	"cmp"
	"slices"

	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/internal/steps"
	"github.com/sluice/sluice/core/report"
)

// steps orders the changes to the files.
func (u *upgrade) steps() []report.Step {
	ordered := steps.Order(u.Pipeline, u.items()...)
	for i := range ordered {
		if step := &ordered[i]; len(step.Edits) > 0 && slices.ContainsFunc(step.Changes, addsSecret) {
			step.Edits = nil
			step.Details = append(step.Details, "Its edits would contain a secret, so take the file from the last stage.")
		}
		if step := &ordered[i]; step.Part == "broker" && u.Versions.Kafka.Before("0.8") && u.to.Kafka.AtLeast("0.8") {
			step.Details, step.Risk = []string{"It starts a new broker: the old one runs on until it is drained, and needs a copy of its present config."}, "The new cluster has none of the old one's data."
		}
		u.adaptManagedStep(&ordered[i])
	}
	return ordered
}

// addsSecret takes a masked change.
func addsSecret(change report.Change) bool {
	return change.Before == "" && change.After == secret.Hidden
}

// addSteps takes each edit once: a file may be in two pipelines, and services may share a YAML anchor.
func addSteps(result *report.Upgrade, all []report.Step) {
	count := 0
	for i := range all {
		count += len(all[i].Edits)
	}
	result.Edits, result.Changes = make([]report.Edit, 0, count), make([]report.Change, 0, count)
	edited := make(map[report.Edit]bool, count)
	result.Steps = slices.DeleteFunc(all, func(step report.Step) bool {
		before := len(result.Edits)
		for _, edit := range step.Edits {
			if !edited[edit] {
				result.Edits, edited[edit] = append(result.Edits, edit), true
			}
		}
		repeated := len(step.Edits) > 0 && len(result.Edits) == before
		if !repeated {
			result.Changes = append(result.Changes, step.Changes...)
		}
		return repeated
	})
}

// items gives each file's changes as one item, since half of a rewrite would load on neither release.
func (u *upgrade) items() (items []steps.Item) {
	index := map[*source.File]int{}
	for _, r := range u.rewrites {
		if len(r.changes) == 0 {
			continue
		}
		i, seen := index[r.Doc.File]
		if !seen {
			i, index[r.Doc.File] = len(items), len(items)
			items = append(items, steps.Item{Title: "Put the rewritten " + r.Doc.File.Name + " into service"})
		}
		items[i].Changes = append(items[i].Changes, r.changes...)
		items[i].Restart = items[i].Restart || r.newReleaseOnly
		items[i].Risk = cmp.Or(items[i].Risk, r.risk)
		if r.caution != "" && !slices.Contains(items[i].Details, r.caution) {
			items[i].Details = append(items[i].Details, r.caution)
		}
	}
	return items
}
