package merge

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
)

// Base is the common ancestor of a three-way merge: the hashes of the keys and values of a generated file. It contains no text.
type Base map[string]bool

// NewBase hashes the entries of a generated file.
func NewBase(name, text string) Base {
	entries := parse(name, text)
	assignCommentKeys(entries, entry.isSetting)
	base := Base{}
	for _, e := range entries {
		base.add(e)
	}
	return base
}

// ParseBase is the inverse of String.
func ParseBase(text string) Base {
	base := Base{}
	for digest := range strings.FieldsSeq(text) {
		base[digest] = true
	}
	return base
}

func (b Base) String() string { return strings.Join(slices.Sorted(maps.Keys(b)), " ") }

func hashText(text string) string {
	const digestBytes = 6
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:digestBytes])
}

func hashValue(e entry) string { return hashText(e.key + "\x02" + e.value) }

func (b Base) add(e entry) {
	b[hashText(e.key)] = true
	if e.isSetting() {
		b[hashValue(e)] = true
	}
	for _, item := range e.items {
		b.add(item)
	}
}

func (b Base) hasKey(e entry) bool { return b[hashText(e.key)] }

// hasValue reports whether the generated file had this entry with this value.
func (b Base) hasValue(e entry) bool {
	if !e.isSetting() {
		return b.hasKey(e)
	}
	return b[hashValue(e)]
}

// SharesSetting reports whether text has a key of the generated file, and so may be an edited copy of it.
func (b Base) SharesSetting(name, text string) bool {
	return slices.ContainsFunc(parse(name, normalizeText(text)), func(e entry) bool { return e.isSetting() && !e.isOpaque && b.hasKey(e) })
}

// InferBase returns the base of a file that has no stored hashes. candidates are texts that may have been generated for it. A setting
// counts as generated only if a candidate has it, and as deleted by the user only if every candidate has it.
func InferBase(name, current string, candidates []string, isGeneratedComment func(line string) bool) Base {
	entries := parse(name, normalizeText(current))
	present, counts := Base{}, map[string]int{}
	for _, e := range entries {
		present.add(e)
	}
	var generated [][]entry
	comments := map[string]bool{"": true}
	for _, candidate := range candidates {
		generated = append(generated, parse(name, candidate))
		for _, e := range generated[len(generated)-1] {
			counts[e.key]++
			for _, item := range e.items {
				counts[item.key]++
			}
			comments[e.value] = comments[e.value] || !e.isSetting()
		}
	}
	isInBase := func(e entry) bool {
		return e.isSetting() && (present.hasKey(e) || counts[e.key] == len(candidates) && !e.isOpaque)
	}
	base := Base{}
	for _, e := range slices.Concat(generated...) {
		if isInBase(e) {
			e.items = slices.DeleteFunc(e.items, func(item entry) bool { return !isInBase(item) })
			base.add(e)
		}
	}
	assignCommentKeys(entries, base.hasKey)
	for _, e := range entries {
		if !e.isSetting() && (comments[e.value] || isGeneratedComment(e.value)) {
			base.add(e)
		}
	}
	return base
}
