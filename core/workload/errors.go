package workload

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/internal/spell"
)

// Error is one thing wrong with a workload.
type Error struct {
	// File, Line and Column are set when the workload was read from text. Lines and columns start at 1.
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// Path names the field. It is empty for a fault of the text itself.
	Path    string `json:"path"`
	Message string `json:"message"`
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place = fmt.Sprintf("%s:%d:%d", e.File, e.Line, e.Column)
	}
	return strings.Join(slices.DeleteFunc([]string{place, e.Path, e.Message}, func(s string) bool { return s == "" }), ": ")
}

// Errors is everything wrong with a workload.
type Errors []*Error

func (all Errors) Error() string {
	lines := make([]string, len(all))
	for i, e := range all {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

func (all Errors) orNil() error {
	if len(all) == 0 {
		return nil
	}
	return all
}

// ErrorsOf returns the faults of a workload that err holds, or nil if it is another kind of error.
func ErrorsOf(err error) Errors {
	if one, ok := errors.AsType[*Error](err); ok {
		return Errors{one}
	}
	all, _ := errors.AsType[Errors](err)
	return all
}

// maskCredentials masks the secrets in text, including the password of a "user:password@host" that has no scheme.
func maskCredentials(text string) string {
	const scheme = "scheme://"
	return strings.TrimPrefix(secret.MaskText(scheme+secret.MaskText(text)), scheme)
}

// redactError replaces err if the rejected text contains a credential. Masking err itself would not do: it quotes a truncated text,
// in which a password is no longer recognizable.
func (f *Field) redactError(err error, text string) error {
	if err == nil {
		return nil
	}
	masked := maskCredentials(text)
	switch {
	case masked == text:
		return err
	case f.allowed != "":
		return fmt.Errorf("%.80q is not %s: remove the credentials from it", masked, f.allowed)
	default:
		return fmt.Errorf("%.80q is not a valid value: remove the credentials from it", masked)
	}
}

// childrenOf lists the names that may follow a prefix such as "kafka." or "".
func childrenOf(prefix string) (names []string) {
	for _, f := range table() {
		if rest, ok := strings.CutPrefix(f.Path, prefix); ok {
			name, _, _ := strings.Cut(rest, ".")
			if name = strings.TrimSuffix(name, "[]"); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// unknownField says what was probably meant: a sibling, the same name elsewhere, or else any sibling.
func unknownField(path string) string {
	cut := strings.LastIndexByte(path, '.') + 1
	prefix, name := path[:cut], path[cut:]
	if strings.HasPrefix(prefix, "streams[") {
		prefix = streamPrefix
	}
	siblings := childrenOf(prefix)
	squeezed := strings.NewReplacer("_", "", "-", "", " ", "").Replace(name)
	if i := slices.IndexFunc(siblings, func(s string) bool { return strings.EqualFold(s, squeezed) }); i >= 0 {
		return "there is no such field: did you mean " + siblings[i] + "?"
	}
	if nearest, ok := spell.Nearest(squeezed, siblings); ok {
		return "there is no such field: did you mean " + nearest + "?"
	}
	var elsewhere []string
	for _, f := range table() {
		if !f.ofStream && strings.HasSuffix("."+f.Path, "."+name) {
			elsewhere = append(elsewhere, f.Path)
		}
	}
	switch {
	case len(elsewhere) > 0:
		return "there is no such field here: did you mean " + spell.Series("or", elsewhere) + "?"
	case len(siblings) == 0:
		siblings = childrenOf("")
	}
	return "there is no such field: use " + spell.Series("or", siblings)
}
