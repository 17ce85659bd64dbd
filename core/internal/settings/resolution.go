package settings

import (
	"iter"
	"strings"

	"github.com/sluice/sluice/core/internal/source"
)

// Resolution says how an entry of a file's content gets its value. See forms.ReadContent.
type Resolution struct {
	// References are the paths of the entries that the value expands.
	References []string
	// Sequential references see only the earlier assignments of their document. Others see the whole file.
	Sequential bool
	// Repeatable marks an entry that a later one with the same path does not override, as in a script.
	Repeatable bool
	// Aliased marks a value that comes through a YAML alias or merge key.
	Aliased bool
	// Embedded marks a value that is a file, whose own entries are listed too.
	Embedded bool
	// Anchor marks a pseudo-entry whose span is a YAML node that has aliases.
	Anchor bool
}

// Reference is one use of a variable or property in a value.
type Reference struct {
	Name string
	// Opening is the text before the name, such as "$", "${", "$(" or "$${".
	Opening string
}

// ScanReferences yields each $NAME, ${NAME} and $(NAME) in text, including those nested in a default value.
func ScanReferences(text string) iter.Seq[Reference] {
	return func(yield func(Reference) bool) {
		for start := strings.IndexByte(text, '$'); start >= 0; start = strings.IndexByte(text, '$') {
			text = text[start:]
			rest := strings.TrimLeft(text, "$")
			punctuation := "_"
			if strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, "(") {
				rest = strings.TrimLeft(rest[1:], "#!")
				punctuation = "_.-"
			}
			name := cutName(rest, punctuation)
			if !strings.Contains(name, ".") {
				name = cutName(name, "_") // In ${NAME-default} the hyphen is an operator.
			}
			if name != "" && !yield(Reference{Name: name, Opening: text[:len(text)-len(rest)]}) {
				return
			}
			text = rest
		}
	}
}

// cutName returns the letters, digits and punctuation characters that start text.
func cutName(text, punctuation string) string {
	for i := range len(text) {
		if c := text[i]; !source.IsLetter(c) && !source.IsDigit(c) && strings.IndexByte(punctuation, c) < 0 {
			return text[:i]
		}
	}
	return text
}

// ListReferences returns the names that ScanReferences yields.
func ListReferences(text string) (names []string) {
	for reference := range ScanReferences(text) {
		names = append(names, reference.Name)
	}
	return names
}
