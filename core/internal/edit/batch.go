package edit

import (
	"slices"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/report"
)

// batch is candidates that cannot affect one another, so that one parse verifies each of them.
type batch struct {
	candidates []*candidate
	// replaced and inserted mark offsets in the file.
	replaced, inserted []bool
	paths              map[string]bool
	// removes separates removals from YAML, which an addition could keep from emptying a map.
	removes bool
}

// splitBatches puts a candidate that may reach other entries in a batch of its own, where no other
// candidate's declaration can hide its effect.
func (s *selector) splitBatches(candidates []*candidate) (batches [][]*candidate) {
	if s.readErr != nil {
		return [][]*candidate{candidates}
	}
	var shared []*batch
	var isolated [][]*candidate
	for _, c := range candidates {
		declarations := listDeclarations(c.edits)
		if s.mayReachOthers(c, declarations) {
			isolated = append(isolated, []*candidate{c})
			continue
		}
		removes := slices.ContainsFunc(declarations, func(d settings.Declaration) bool {
			entries := s.before.entries[d.Path]
			return d.Operation == settings.OperationRemove && len(entries) > 0 && entries[0].doc.FromYAML
		})
		paths := listAssignedPaths(declarations)
		i := slices.IndexFunc(shared, func(b *batch) bool { return b.removes == removes && b.admits(c.edits, paths) })
		switch size := len(s.file.Text) + 1; {
		case i >= 0:
			shared[i].add(c, paths)
		case len(shared) < minParseCount:
			added := &batch{replaced: make([]bool, size), inserted: make([]bool, size), paths: map[string]bool{}, removes: removes}
			added.add(c, paths)
			shared = append(shared, added)
		default:
			isolated = append(isolated, []*candidate{c})
		}
	}
	for _, b := range shared {
		batches = append(batches, b.candidates)
	}
	return append(batches, isolated...)
}

func listDeclarations(edits []report.Edit) (all []settings.Declaration) {
	for _, edit := range edits {
		declarations, _ := settings.ParseIntent(edit.Intent) // Verification reports a malformed one.
		all = append(all, declarations...)
	}
	return all
}

// listAssignedPaths leaves out removals and patches, several of which can apply to one path.
func listAssignedPaths(declarations []settings.Declaration) (paths []string) {
	for _, d := range declarations {
		switch d.Operation {
		case settings.OperationSet:
			paths = append(paths, d.Path)
		case settings.OperationRename:
			paths = append(paths, d.Path, d.Argument)
		default:
		}
	}
	return paths
}

func (s *selector) mayReachOthers(c *candidate, declarations []settings.Declaration) bool {
	isOutsideFile := func(edit report.Edit) bool {
		return edit.Start < 0 || edit.End < edit.Start || edit.End > len(s.file.Text)
	}
	if slices.ContainsFunc(c.edits, isOutsideFile) || slices.ContainsFunc(c.edits, s.touchesAnchor) {
		return true
	}
	referenced := s.before.referenced
	if len(declarations) == 0 {
		return len(referenced) > 0
	}
	return slices.ContainsFunc(declarations, func(d settings.Declaration) bool {
		return referenced[normalizePath(d.Path)] || d.Operation == settings.OperationRename && referenced[normalizePath(d.Argument)]
	})
}

func (b *batch) admits(edits []report.Edit, paths []string) bool {
	overlaps := func(edit report.Edit) bool {
		if edit.Start == edit.End {
			return edit.Start > 0 && b.replaced[edit.Start-1] && b.replaced[edit.Start]
		}
		return slices.Contains(b.replaced[edit.Start:edit.End], true) || slices.Contains(b.inserted[edit.Start+1:edit.End], true)
	}
	return !slices.ContainsFunc(paths, func(path string) bool { return b.paths[path] }) && !slices.ContainsFunc(edits, overlaps)
}

func (b *batch) add(c *candidate, paths []string) {
	b.candidates = append(b.candidates, c)
	for _, path := range paths {
		b.paths[path] = true
	}
	for _, edit := range c.edits {
		if edit.Start == edit.End {
			b.inserted[edit.Start] = true
		}
		for offset := edit.Start; offset < edit.End; offset++ {
			b.replaced[offset] = true
		}
	}
}
