package steps

import (
	"cmp"
	"slices"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/report"
)

// verifyItems returns items whose edits pass edit.Apply together. The rest of an item with a withheld
// change is put on hold, since its changes depend on one another.
func verifyItems(p *pipeline.Pipeline, items []Item) []Item {
	var changes []pipeline.Change
	for _, item := range items {
		changes = append(changes, item.Changes...)
		changes = append(changes, pipeline.Change{Change: report.Change{Key: item.Title}, Edits: item.Edits})
	}
	changes = p.VerifyChanges(changes)
	items = slices.Clone(items)
	for i := range items {
		item := &items[i]
		count := len(item.Changes)
		own := changes[count]
		item.Changes, item.Edits = changes[:count:count], own.Edits
		if own.Withheld != "" {
			item.Details = append(slices.Clip(item.Details), own.Withheld)
		}
		if slices.ContainsFunc(changes[:count+1], isWithheld) {
			item.Hold = cmp.Or(item.Hold, "It depends on an edit that is withheld, which must be made manually.")
		}
		changes = changes[count+1:]
	}
	return items
}

func isWithheld(change pipeline.Change) bool { return change.Withheld != "" }
