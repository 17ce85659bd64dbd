package edit

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// expectation is what the edits declare about one path.
type expectation struct {
	// values are set at the path, and renamedValues arrive from another path.
	values, renamedValues []string
	// fragments are parts of the new value.
	fragments []string
	// renamedTo lists the paths that entries move to.
	renamedTo                 []string
	removeCount, arrivalCount int
}

// comparison is the content before and after a set of edits.
type comparison struct {
	before, after *content
	expected      map[string]*expectation
	// undeclared are the ranges of the edits without an intent, and all those of every edit.
	undeclared, all editRanges
}

// editRanges are sorted ranges in the input and in the result.
type editRanges struct{ before, after []source.Span }

// compare returns an error for the first path that differs from what the edits declare.
func (v *verifier) compare(after *content, edits []report.Edit) error {
	c := comparison{before: v.before, after: after, expected: map[string]*expectation{}}
	if err := c.addEdits(edits); err != nil {
		return err
	}
	paths := slices.Clip(v.before.paths)
	for _, path := range after.paths {
		if v.before.entries[path] == nil {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		removed, added := diffEntries(v.before.entries[path], after.entries[path])
		if len(removed)+len(added) == 0 {
			continue
		}
		if !c.permitsChange(path, removed, added) {
			return fmt.Errorf("the edit would also change %s in %s", path, v.file.Name)
		}
		if err := v.set.checkConsumers(v.file.Name, slices.Concat(removed, added)[0]); err != nil {
			return err
		}
		if v.before.entries[path] == nil {
			if err := v.set.checkOverrides(v.file.Name, added[0]); err != nil {
				return err
			}
		}
	}
	var missing []string
	for path, expected := range c.expected {
		if !c.hasTakenEffect(path, expected) {
			missing = append(missing, path)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("the edit would not have the intended effect on %s in %s", slices.Min(missing), v.file.Name)
	}
	return nil
}

func (c *comparison) addEdits(edits []report.Edit) error {
	edits = mergeDuplicates(edits)
	slices.SortStableFunc(edits, func(a, b report.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	shift := 0
	var all []settings.Declaration
	for _, edit := range edits {
		declarations, err := settings.ParseIntent(edit.Intent)
		if err != nil {
			return err
		}
		if err := checkConsent(declarations); err != nil {
			return err
		}
		all = append(all, declarations...)
		c.all.add(edit, shift)
		if edit.Intent == "" {
			c.undeclared.add(edit, shift)
		}
		shift += len(edit.Text) - (edit.End - edit.Start)
	}
	for _, d := range all {
		switch expected := c.getExpectation(d.Path); d.Operation {
		case settings.OperationSet:
			expected.values = append(expected.values, d.Argument)
		case settings.OperationPatch:
			expected.fragments = append(expected.fragments, d.Argument)
		case settings.OperationRemove:
			expected.removeCount++
		case settings.OperationRename:
			expected.renamedTo = append(expected.renamedTo, d.Argument)
			c.getExpectation(d.Argument).arrivalCount++
		case settings.OperationConsent, settings.OperationRequireConsent:
		default:
			return fmt.Errorf("an edit's intent has the unknown operation %q", d.Operation)
		}
	}
	for path, expected := range c.expected {
		for _, target := range slices.Compact(slices.Sorted(slices.Values(expected.renamedTo))) {
			renamed := &c.expected[target].renamedValues
			*renamed = append(*renamed, expected.values...)
			for _, e := range c.before.entries[path] {
				*renamed = append(*renamed, e.Value)
			}
		}
	}
	return nil
}

// checkConsent returns an error if a component that reads an edit's entry has not requested the edit.
func checkConsent(declarations []settings.Declaration) error {
	for _, d := range declarations {
		consent := settings.Declaration{Operation: settings.OperationConsent, Argument: d.Argument}
		if d.Operation == settings.OperationRequireConsent && !slices.Contains(declarations, consent) {
			return fmt.Errorf("the edit would also change %s", d.Argument)
		}
	}
	return nil
}

// add records an edit. shift is the change in length that the edits before it cause.
func (r *editRanges) add(edit report.Edit, shift int) {
	r.before = append(r.before, source.Span{Start: edit.Start, End: edit.End})
	if edit.Text != "" {
		r.after = append(r.after, source.Span{Start: edit.Start + shift, End: edit.Start + shift + len(edit.Text)})
	}
}

func (c *comparison) getExpectation(path string) *expectation {
	if c.expected[path] == nil {
		c.expected[path] = &expectation{}
	}
	return c.expected[path]
}

// mergeDuplicates keeps one of the edits that replace the same range with the same text, with the declarations of all.
func mergeDuplicates(edits []report.Edit) (merged []report.Edit) {
	indexes := make(map[report.Edit]int, len(edits))
	for _, edit := range edits {
		key := stripIntent(edit)
		if i, found := indexes[key]; found {
			merged[i].Intent = mergeIntents(merged[i].Intent, edit.Intent)
		} else {
			indexes[key] = len(merged)
			merged = append(merged, edit)
		}
	}
	return merged
}

func stripIntent(edit report.Edit) report.Edit {
	edit.Intent = ""
	return edit
}

func mergeIntents(first, second string) string {
	if first == second {
		return first
	}
	lines := slices.Sorted(strings.Lines(first + second))
	return strings.Join(slices.Compact(lines), "")
}

// diffEntries returns the effective entries of a path that only before has, and those that only after has.
func diffEntries(before, after []entry) (removed, added []entry) {
	isEqual := func(a, b entry) bool {
		return a.Value == b.Value && a.dependencies == b.dependencies && a.overridden == b.overridden
	}
	if slices.EqualFunc(before, after, isEqual) {
		return nil, nil
	}
	return subtractEntries(before, after), subtractEntries(after, before)
}

func subtractEntries(entries, others []entry) (remaining []entry) {
	counts := map[uint64]int{}
	for _, e := range others {
		if !e.overridden {
			counts[e.hashValue()]++
		}
	}
	for _, e := range entries {
		switch hash := e.hashValue(); {
		case e.overridden:
		case counts[hash] > 0:
			counts[hash]--
		default:
			remaining = append(remaining, e)
		}
	}
	return remaining
}

func (c *comparison) permitsChange(path string, removed, added []entry) bool {
	expected := c.expected[path]
	if expected == nil {
		expected = &expectation{}
	}
	if len(expected.fragments) > 0 {
		return len(removed) == len(added)
	}
	// An entry that an undeclared edit touches may be replaced, so each one permits a counterpart on the other side.
	touchedBefore := countTouched(removed, c.undeclared.before, c.all.before)
	touchedAfter := countTouched(added, c.undeclared.after, c.all.after)
	touchedCount := max(touchedBefore, touchedAfter)
	unexpectedCount := 0
	values := slices.Concat(expected.values, expected.renamedValues)
	for _, e := range added {
		if i := slices.IndexFunc(values, e.hasValue); i >= 0 {
			values = slices.Delete(values, i, i+1)
		} else {
			unexpectedCount++
		}
	}
	declaredCount := len(expected.values) + len(expected.renamedTo) + expected.removeCount + expected.arrivalCount
	return unexpectedCount <= touchedCount && len(removed) <= declaredCount+touchedCount
}

// countTouched counts the entries whose own text an undeclared edit touches. Any edit counts for an embedded file.
func countTouched(entries []entry, undeclared, all []source.Span) (count int) {
	for _, e := range entries {
		ranges, span := undeclared, e.Span
		if e.Resolution.Embedded {
			ranges = all
			span.End = source.NextLine(e.File.Text, span.End)
		}
		if !e.Resolution.Aliased && touchesSpan(ranges, span) {
			count++
		}
	}
	return count
}

// touchesSpan reports whether one of the sorted ranges overlaps span, or inserts text inside it or at its end.
func touchesSpan(ranges []source.Span, span source.Span) bool {
	i := sort.Search(len(ranges), func(i int) bool { return ranges[i].End > span.Start })
	return i < len(ranges) && (ranges[i].Start < span.End || ranges[i].End == span.End)
}

func (c *comparison) hasTakenEffect(path string, expected *expectation) bool {
	before, after := c.before.entries[path], c.after.entries[path]
	for _, value := range expected.values {
		hasValue := func(path string) bool {
			return slices.ContainsFunc(c.after.entries[path], func(e entry) bool { return !e.overridden && e.hasValue(value) })
		}
		if !hasValue(path) && !slices.ContainsFunc(expected.renamedTo, hasValue) {
			return false
		}
	}
	for _, fragment := range expected.fragments {
		if !slices.ContainsFunc(after, func(e entry) bool { return strings.Contains(e.Value, fragment) }) {
			return false
		}
	}
	isDuplicateKey := func(e entry) bool { return e.overridden && e.doc.FromYAML } // YAML loaders reject these.
	if slices.ContainsFunc(after, isDuplicateKey) && !slices.ContainsFunc(before, isDuplicateKey) {
		return false
	}
	maxCount := len(before) - expected.removeCount - len(expected.renamedTo) + len(expected.values) + expected.arrivalCount
	return expected.arrivalCount <= len(after) && len(after) <= max(maxCount, 0)
}
