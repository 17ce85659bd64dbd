package edit

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms"
	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// content is everything that a file defines, by path.
type content struct {
	// paths are in file order.
	paths []string
	// entries has several for a path that is repeated, or is in several documents.
	entries map[string][]entry
	// anchors are the YAML nodes that have aliases, and referenced has the normalized paths that values expand.
	anchors      []entry
	referenced   map[string]bool
	syntaxErrors []string
}

// entry is one assignment.
type entry struct {
	*settings.Setting
	doc *settings.Document
	// dependencies is a hash of the values that the entry's references expand to.
	dependencies uint64
	// overridden marks an entry whose document assigns the path again later.
	overridden bool
}

// hashSeed affects no output: hashes are only compared with one another.
var hashSeed = maphash.MakeSeed()

func (e entry) hashValue() uint64 { return maphash.String(hashSeed, e.Value) + e.dependencies }

// hasValue reports whether the entry reads as value. A YAML file's template expressions are masked.
func (e entry) hasValue(value string) bool {
	return e.Value == value || strings.Contains(value, "{{") && e.Value == yamltree.MaskExpressions(value)
}

// combineHashes depends on the order of its arguments.
func combineHashes(first, second uint64) uint64 {
	return maphash.Comparable(hashSeed, [2]uint64{first, second})
}

func readContent(file *source.File, role settings.Role) (*content, error) {
	docs, syntaxErrors, err := forms.ReadContent(file, role)
	if err != nil {
		return nil, err
	}
	count := 0
	for _, doc := range docs {
		count += len(doc.Settings)
	}
	c := &content{
		paths: make([]string, 0, count), entries: make(map[string][]entry, count), referenced: map[string]bool{},
		syntaxErrors: syntaxErrors,
	}
	storage := make([]entry, count)
	for _, doc := range docs {
		c.addDocument(doc, storage)
		storage = storage[len(doc.Settings):]
	}
	if len(c.referenced) > 0 {
		c.resolveFileReferences()
	}
	return c, nil
}

// addDocument resolves sequential references as it goes. storage has an element for each of the document's settings.
func (c *content) addDocument(doc *settings.Document, storage []entry) {
	var assigned map[string]uint64
	if slices.ContainsFunc(doc.Settings, func(s *settings.Setting) bool { return s.Resolution.Sequential }) {
		assigned = make(map[string]uint64, len(doc.Settings))
	}
	for i, s := range doc.Settings {
		if s.Resolution.Anchor {
			c.anchors = append(c.anchors, entry{Setting: s, doc: doc})
			continue
		}
		added := entry{Setting: s, doc: doc}
		for _, path := range s.Resolution.References {
			c.referenced[normalizePath(path)] = true
			if s.Resolution.Sequential {
				added.dependencies = combineHashes(added.dependencies, assigned[path])
			}
		}
		if assigned != nil && s.Branch != 0 {
			assigned[s.Key] = combineHashes(assigned[s.Key], added.hashValue()) // Either value may apply.
		} else if assigned != nil {
			assigned[s.Key] = added.hashValue()
		}
		earlier := c.entries[s.Key]
		if earlier == nil {
			c.paths = append(c.paths, s.Key)
			earlier = storage[i : i : i+1]
		} else if last := &earlier[len(earlier)-1]; last.doc == doc && !s.Resolution.Repeatable {
			last.overridden = true
		}
		c.entries[s.Key] = append(earlier, added)
	}
}

// resolveFileReferences resolves the references that are not sequential, against the effective values of the whole file.
func (c *content) resolveFileReferences() {
	values := map[string]uint64{}
	for _, path := range c.paths {
		normalized := normalizePath(path)
		for _, e := range c.entries[path] {
			if c.referenced[normalized] && !e.overridden {
				values[normalized] += e.hashValue()
			}
		}
	}
	for _, entries := range c.entries {
		for i, e := range entries {
			for _, path := range e.Resolution.References {
				if !e.Resolution.Sequential {
					entries[i].dependencies = combineHashes(entries[i].dependencies, values[normalizePath(path)])
				}
			}
		}
	}
}

// normalizePath applies Spring's relaxed binding, in which bootstrap-servers also finds bootstrapServers.
func normalizePath(path string) string {
	if !strings.Contains(path, "spring.") {
		return path
	}
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(path, "-", ""), "_", ""))
}
