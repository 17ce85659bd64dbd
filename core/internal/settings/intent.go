package settings

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/report"
)

// Operation is the kind of change that a Declaration permits.
type Operation string

// The operations.
const (
	// OperationSet gives the entry at Path the value Argument, and creates it if necessary.
	OperationSet Operation = "set"
	// OperationRename moves the entry at Path to the path Argument.
	OperationRename Operation = "rename"
	// OperationRemove deletes one assignment to Path.
	OperationRemove Operation = "remove"
	// OperationPatch changes part of the value at Path, such as one JVM flag. The new value contains Argument.
	OperationPatch Operation = "patch"
	// OperationRequireConsent says that the component Argument reads the edited entry, and must request the same edit.
	OperationRequireConsent Operation = "require-consent"
	// OperationConsent says that the component Argument requests the edit.
	OperationConsent Operation = "consent"
)

// Declaration is one change that an edit makes to a file's resolved content. It never contains
// a value that the edit's text lacks.
type Declaration struct {
	Operation      Operation
	Path, Argument string
}

// String encodes the declaration as one line of report.Edit.Intent.
func (d Declaration) String() string {
	return string(d.Operation) + " " + strconv.Quote(d.Path) + " " + strconv.Quote(d.Argument) + "\n"
}

// ParseIntent decodes report.Edit.Intent.
func ParseIntent(intent string) (declarations []Declaration, _ error) {
	for line := range strings.Lines(intent) {
		operation, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		quotedPath, _ := strconv.QuotedPrefix(rest)
		path, pathErr := strconv.Unquote(quotedPath)
		argument, argumentErr := strconv.Unquote(strings.TrimPrefix(rest[len(quotedPath):], " "))
		if pathErr != nil || argumentErr != nil {
			return nil, fmt.Errorf("line %d of an edit's intent is malformed", len(declarations)+1)
		}
		declarations = append(declarations, Declaration{Operation(operation), path, argument})
	}
	return declarations, nil
}

// Declare attaches a declaration to the last of the edits that make it.
func Declare(edits []report.Edit, operation Operation, path, argument string) []report.Edit {
	if len(edits) > 0 {
		edits[len(edits)-1].Intent = Declaration{operation, path, argument}.String()
	}
	return edits
}

// JoinPath returns the path of key within scope, which may be empty.
func JoinPath(scope, key string) string {
	if scope == "" {
		return key
	}
	return scope + "." + key
}

// SetEditor installs the editor of a syntax, and makes each of its edits declare its change within d.Scope.
func (d *Document) SetEditor(editor Editor) { d.Editor = declaringEditor{editor, d.Scope} }

type declaringEditor struct {
	inner Editor
	scope string
}

func (e declaringEditor) Set(s *Setting, value string) []report.Edit {
	return Declare(e.inner.Set(s, value), OperationSet, JoinPath(e.scope, s.Key), value)
}

func (e declaringEditor) Add(key, value string, after *Setting) []report.Edit {
	return Declare(e.inner.Add(key, value, after), OperationSet, JoinPath(e.scope, key), value)
}

func (e declaringEditor) Rename(s *Setting, key string) []report.Edit {
	return Declare(e.inner.Rename(s, key), OperationRename, JoinPath(e.scope, s.Key), JoinPath(e.scope, key))
}

func (e declaringEditor) Remove(s *Setting) []report.Edit {
	return Declare(e.inner.Remove(s), OperationRemove, JoinPath(e.scope, s.Key), "")
}
