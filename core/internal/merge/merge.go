// Package merge carries manual edits from a generated file into its next version, by a three-way merge of keys. It reads the
// properties files, shell scripts and Markdown tables that a plan generates.
package merge

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// Result is a merged file. Only Text contains anything that the user wrote.
type Result struct {
	Text string
	// MaskedBefore and MaskedAfter are the current and the merged settings, with every manual edit replaced by a placeholder.
	MaskedBefore, MaskedAfter string
	Changes                   []report.SettingChange
	// Conflicts lack File and Message.
	Conflicts []report.Conflict
	// EditCount is the number of settings and comments that the user added, changed or deleted.
	EditCount int
	// InheritedCount is the number of edits that were copied to new components and commands.
	InheritedCount int
}

// Options describe the plan that a file belongs to.
type Options struct {
	// ComponentTopics has the topic of every generated Flume component, by its prefix, such as "collector.sinks.k1.".
	ComponentTopics map[string]string
	// IsBaseInferred is true for a base from InferBase. A value from an earlier release's formulas then looks like an edit, so every
	// number that differs from the plan and every missing setting is reported as a conflict.
	IsBaseInferred bool
}

type merger struct {
	Result
	base    Base
	options Options
}

// Merge applies the differences between base and planned to current. On a conflict it keeps what current has.
func Merge(name string, base Base, current, planned string, options Options) Result {
	m := &merger{base: base, options: options}
	after := parse(name, planned)
	renamed := m.detectRenames(name, normalizeText(current), after)
	before := parse(name, renamed.apply(name, normalizeText(current)))
	assignCommentKeys(before, base.hasKey)
	assignCommentKeys(after, entry.isSetting)
	m.EditCount = markManual(before, base) + renamed.count()
	after = m.inheritCommandEdits(before, m.inheritComponentEdits(before, after))
	remaining := m.dropRemovedCommands(m.dropRemovedComponents(before, after), after)
	merged := m.mergeEntries("", remaining, after)
	m.Text, m.InheritedCount = renamed.invert().apply(name, render(merged)), countInherited(merged)
	m.MaskedBefore, m.MaskedAfter = renderMasked(before, base), renderMasked(merged, base)
	if strings.Contains(current, "\r\n") {
		m.Text = strings.ReplaceAll(m.Text, "\n", "\r\n")
	}
	if strings.HasPrefix(current, source.BOM) {
		m.Text = source.BOM + m.Text
	}
	if render(merged) == render(before) {
		m.Text = current
	}
	return m.Result
}

func markManual(entries []entry, base Base) (editCount int) {
	for i := range entries {
		e := &entries[i]
		e.isManual = !base.hasValue(*e)
		if e.isManual && !e.isBlank() {
			editCount++
		}
		for j := range e.items {
			e.items[j].isManual = !base.hasValue(e.items[j])
		}
	}
	return editCount
}

func indexByKey(entries []entry) map[string]entry {
	index := make(map[string]entry, len(entries))
	for _, e := range entries {
		index[e.key] = e
	}
	return index
}

// mergeEntries keeps the order of current, and inserts each new entry after its predecessor in planned.
// parent is the name of the composite entry that has the entries as items, with a trailing space, or "".
func (m *merger) mergeEntries(parent string, current, planned []entry) (merged []entry) {
	currentByKey, plannedByKey := indexByKey(current), indexByKey(planned)
	insertions, predecessor := map[string][]entry{}, ""
	for _, e := range planned {
		switch _, isPresent := currentByKey[e.key]; {
		case isPresent:
			predecessor = e.key
		case !m.base.hasKey(e):
			insertions[predecessor] = append(insertions[predecessor], e)
			m.recordChange(parent, entry{}, e)
		case e.isSetting():
			m.EditCount++
			if !m.base.hasValue(e) || m.options.IsBaseInferred && !e.isOpaque {
				m.recordConflict(report.DeletedByUser, parent, e, e.value)
			}
		}
	}
	pending := insertions[""]
	for i, e := range current {
		// The user's added settings stay directly below their block when a new block follows it.
		if _, isPlanned := plannedByKey[e.key]; len(pending) > 0 && (isPlanned || !e.isSetting() || !pending[0].isBlank()) {
			merged, pending = append(merged, pending...), nil
		}
		next, isPlanned := plannedByKey[e.key]
		if isPlanned && e.value != next.value && !m.base.hasValue(next) && parent == "" && isOverridden(e, current[i+1:]) {
			m.recordConflict(report.ChangedByBoth, parent, next, next.value)
		}
		if result, isKept := m.mergeEntry(parent, e, next, isPlanned); isKept {
			merged = append(merged, result)
		}
		pending = append(pending, insertions[e.key]...)
	}
	return append(merged, pending...)
}

// isOverridden reports whether a later assignment discards the value of a shell variable.
func isOverridden(e entry, later []entry) bool {
	return e.isSetting() && slices.ContainsFunc(later, func(other entry) bool {
		return other.name == e.name && strings.Count(other.value, e.name) == 1
	})
}

func (m *merger) mergeEntry(parent string, current, planned entry, isPlanned bool) (_ entry, isKept bool) {
	switch {
	case isPlanned && current.value == planned.value:
		current.isManual, current.items = planned.isManual, planned.items
		return current, true
	case !current.isManual:
		m.recordChange(parent, current, planned)
		if parent != "" && isPlanned { // The user's whitespace separates the item from its predecessor.
			separator := current.text[:len(current.text)-len(trimSeparator(current.text))]
			planned.text = separator + trimSeparator(planned.text)
		}
		return planned, isPlanned
	case !isPlanned && !m.base.hasKey(current), isPlanned && m.base.hasValue(planned) && !m.mayBeOutdated(planned):
		return current, true
	case len(current.items) > 0 && (len(planned.items) > 0 || patterns().list.MatchString(current.name)):
		current.items = m.mergeEntries(current.name+" ", current.items, planned.items)
		for i := 1; i < len(current.items); i++ {
			if item := &current.items[i]; item.text == trimSeparator(item.text) {
				item.text = " " + item.text
			}
		}
		current.text = current.prefix + render(current.items) + current.suffix
		return current, true
	case isPlanned:
		m.recordConflict(report.ChangedByBoth, parent, planned, planned.value)
	default:
		m.recordConflict(report.RemovedByPlan, parent, current, "")
	}
	return current, true
}

// mayBeOutdated reports whether a value that differs from planned may come from an earlier release's formulas.
func (m *merger) mayBeOutdated(planned entry) bool {
	isQuantity := strings.Trim(strings.TrimSuffix(planned.value, "m"), "0123456789") == ""
	return m.options.IsBaseInferred && (isQuantity || len(planned.items) > 0)
}

func trimSeparator(text string) string { return strings.TrimLeft(text, " \t\n\\") }

// recordChange takes a zero entry for the side that lacks the setting.
func (m *merger) recordChange(parent string, before, after entry) {
	named := after
	if !after.isSetting() {
		named = before
	}
	if !named.isSetting() || named.isOpaque || after.isManual {
		return
	}
	if len(before.items) == 0 || len(after.items) == 0 || patterns().list.MatchString(named.name) {
		change := report.SettingChange{Key: parent + named.name, Before: secret.MaskText(before.value), After: secret.MaskText(after.value)}
		m.Changes = append(m.Changes, change)
		return
	}
	beforeByKey, afterByKey := indexByKey(before.items), indexByKey(after.items)
	for _, item := range before.items {
		if afterByKey[item.key].value != item.value {
			m.recordChange(named.name+" ", item, afterByKey[item.key])
		}
	}
	for _, item := range after.items {
		if _, existed := beforeByKey[item.key]; !existed {
			m.recordChange(named.name+" ", entry{}, item)
		}
	}
}

func (m *merger) recordConflict(kind report.ConflictKind, parent string, e entry, planned string) {
	m.Conflicts = append(m.Conflicts, report.Conflict{Kind: kind, Key: parent + e.name, Planned: secret.MaskText(planned)})
}

func render(entries []entry) string {
	var text strings.Builder
	for _, e := range entries {
		text.WriteString(e.text)
	}
	return text.String()
}

// renderMasked shows only generated text, so that it needs no list of secret names.
func renderMasked(entries []entry, base Base) string {
	var text strings.Builder
	isNoted := map[string]bool{}
	for _, e := range entries {
		switch {
		case !e.isSetting(), e.isInherited && isNoted[getComponent(e)]:
		case !e.isManual:
			text.WriteString(e.text)
		case len(e.items) > 0 && (base.hasKey(e) || e.isInherited):
			text.WriteString(e.name + ":")
			for _, item := range e.items {
				if item.isManual {
					item.text = secret.Hidden
				}
				text.WriteString(" " + trimSeparator(item.text))
			}
			text.WriteString("\n")
		case e.isInherited:
			isNoted[getComponent(e)] = true
			text.WriteString("# (edits copied to " + strings.TrimSuffix(getComponent(e), ".") + ")\n")
		case base.hasKey(e):
			text.WriteString("# (manual edit of " + e.name + ")\n")
		default:
			text.WriteString("# (manual edit)\n")
		}
	}
	return text.String()
}
