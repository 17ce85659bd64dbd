package merge

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/report"
)

// listUniqueEdits returns the edits of g that it could not inherit again from any of siblings.
func (g group) listUniqueEdits(siblings []group) []entry {
	edits := g.listEdits()
	for _, sibling := range siblings {
		for _, e := range sibling.listEdits() {
			if adapted, applies := g.adaptEdit(e, sibling, true); applies {
				edits = slices.DeleteFunc(edits, func(edit entry) bool { return edit.key == adapted.key && edit.value == adapted.value })
			}
		}
	}
	return edits
}

// dropRemovedComponents removes from current the edits of each component that the plan removes, where a remaining component has them
// too. It reports a removed component that has other added settings, which are kept but no longer take effect.
func (m *merger) dropRemovedComponents(current, planned []entry) []entry {
	components, plannedByKey := m.listComponents(current), indexByKey(planned)
	isRemoved := func(g group) bool { return !plannedByKey[g.newSetting("type", "").key].isSetting() }
	remaining := slices.DeleteFunc(slices.Concat(components, m.listComponents(planned)), isRemoved)
	isDuplicate := map[string]bool{}
	for _, removed := range components {
		if !isRemoved(removed) || !m.base.hasKey(removed.newSetting("type", "")) {
			continue
		}
		siblings := slices.DeleteFunc(slices.Clone(remaining), func(g group) bool { return g.getKind() != removed.getKind() })
		uniqueEdits := removed.listUniqueEdits(siblings)
		for _, e := range removed.listEdits() {
			isDuplicate[e.key] = !slices.ContainsFunc(uniqueEdits, func(unique entry) bool { return unique.key == e.key })
		}
		if slices.ContainsFunc(uniqueEdits, func(e entry) bool { return !m.base.hasKey(e) }) {
			conflict := report.Conflict{Kind: report.EditedComponentRemoved, Key: strings.TrimSuffix(removed.prefix, ".")}
			m.Conflicts = append(m.Conflicts, conflict)
		}
	}
	return slices.DeleteFunc(slices.Clone(current), func(e entry) bool { return isDuplicate[e.key] })
}

// dropRemovedCommands removes from current the edited command of each topic that the plan removes, if remaining commands have its edits.
func (m *merger) dropRemovedCommands(current, planned []entry) []entry {
	plannedByKey := indexByKey(planned)
	var siblings []group
	for _, e := range slices.Concat(current, planned) {
		if topic, isCommand := e.getCreatedTopic(); isCommand && plannedByKey[e.key].isSetting() {
			siblings = append(siblings, group{topic: topic, scope: e.key, entries: e.items, base: m.base})
		}
	}
	return slices.DeleteFunc(slices.Clone(current), func(e entry) bool {
		topic, isCommand := e.getCreatedTopic()
		isRemoved := isCommand && e.isManual && m.base.hasKey(e) && !plannedByKey[e.key].isSetting()
		return isRemoved && len(group{topic: topic, scope: e.key, entries: e.items}.listUniqueEdits(siblings)) == 0
	})
}
