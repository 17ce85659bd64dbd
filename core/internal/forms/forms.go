// Package forms picks the reader for a file. Each form has a package of its own below this one.
package forms

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/diagnose/sniff"
	"github.com/sluice/sluice/core/internal/forms/dirty"
	"github.com/sluice/sluice/core/internal/forms/paste"
	"github.com/sluice/sluice/core/internal/forms/printed"
	"github.com/sluice/sluice/core/internal/forms/script"
	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/forms/spring"
	"github.com/sluice/sluice/core/internal/forms/structured"
	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// Read returns the documents in a file, or none if it is not one of ours. The role is the user's
// word, or empty. It fails only on input past a limit.
func Read(file *source.File, role settings.Role) ([]*settings.Document, error) {
	return reader{role: role, syntaxErrors: new([]string)}.read(file)
}

func (r reader) read(file *source.File) ([]*settings.Document, error) {
	role, name, whole := r.role, baseName(file.Name), file.Whole()
	switch {
	case role == settings.Workload:
		return []*settings.Document{settings.NewWorkload(whole)}, nil
	case role == settings.Log || role == settings.Metrics || role == settings.Lag:
		return output(whole, role), nil
	case role == "" && path.Ext(name) == ".log" && sniff.Role(file.Text) != "":
		return output(whole, sniff.Role(file.Text)), nil
	}
	err := checkText(file)
	var docs []*settings.Document
	if err == nil {
		docs, err = dirty.File(whole, func(section source.Section) ([]*settings.Document, error) { return r.file(section, name) })
	}
	if err == nil {
		err = checkDocuments(file, docs)
	}
	switch {
	case err != nil && role == "" && sniff.Role(file.Text) != "":
		return output(whole, sniff.Role(file.Text)), nil // Logs have no limits.
	case err != nil && role == "" && !mayBeOurs(name, file.Text):
		return nil, nil // Another program's large file is no reason to stop.
	case err != nil:
		return nil, err
	case file.IsUTF16():
		withUTF16(docs)
	}
	return r.withRole(docs), nil
}

// Layer lets the documents of one pipeline inherit from each other, as Spring's profiles do.
func Layer(docs []*settings.Document) error { return spring.Layer(docs) }

type reader struct {
	role settings.Role
	// depth counts the files around this one, as a ConfigMap is around its own.
	depth        int
	syntaxErrors *[]string
	// readsContent selects the documents of ReadContent.
	readsContent bool
}

// withRole applies the user's word to the documents whose form leaves it open, or to the only one.
func (r reader) withRole(docs []*settings.Document) []*settings.Document {
	for _, doc := range docs {
		if r.role != "" && r.role != settings.JVM && (doc.Role == "" || len(docs) == 1 && doc.Role != settings.JVM) {
			doc.Role = r.role
		}
	}
	return docs
}

// file goes by the name where that says what the syntax is, and else takes the text for a paste.
func (r reader) file(section source.Section, name string) ([]*settings.Document, error) {
	switch ending := path.Ext(name); {
	case ending == ".sh" || ending == ".service" || strings.HasPrefix(name, "dockerfile"):
		return withCarriageReturns(section, ending, r.script(paste.Unfenced(section), name, shell.Script)), nil
	case isEnvFile(name):
		return r.script(paste.Unfenced(section), name, shell.EnvFile), nil
	case ending == ".yml" || ending == ".yaml" || ending == ".json":
		if role := sniff.Role(section.String()); role != "" && ending == ".json" {
			return output(section, role), nil
		}
		return r.structured(paste.Unfenced(section), name)
	case ending == ".conf" && r.role == "" && isHOCON(section):
		return nil, nil
	case slices.Contains([]string{".properties", ".conf", ".config", ".cfg", ".props", ".ini"}, ending) && r.role != settings.JVM &&
		!paste.HasHeadings(section) && !printed.Holds(section):
		return r.properties(section, name)
	default:
		return r.paste(section, name)
	}
}

func (r reader) script(section source.Section, name string, dialect shell.Dialect) []*settings.Document {
	return r.readScript(section, name, dialect, r.role == settings.JVM)
}

func (r reader) readScript(section source.Section, name string, dialect shell.Dialect, vouched bool) []*settings.Document {
	if r.readsContent {
		return []*settings.Document{script.ReadContent(section, dialect)}
	}
	return script.Read(section, name, dialect, vouched)
}

func (r reader) structured(section source.Section, name string) ([]*settings.Document, error) {
	docs, err := r.yaml(section, name)
	if syntax, invalid := errors.AsType[*yamltree.SyntaxError](err); invalid {
		*r.syntaxErrors = append(*r.syntaxErrors, syntax.Problem)
		return structured.Invalid(section, syntax), nil
	}
	return docs, err
}

func (r reader) yaml(section source.Section, name string) ([]*settings.Document, error) {
	inner := reader{depth: r.depth + 1, syntaxErrors: r.syntaxErrors, readsContent: r.readsContent}
	switch {
	case r.depth > 1:
		return nil, nil
	case r.readsContent:
		return structured.ReadContent(section, name, inner.file)
	case r.role == "" && !mayBeOurs(name, section.String()):
		return nil, nil
	default:
		return structured.Read(section, name, inner.file)
	}
}

// output returns a document for diagnosis to read, and the settings that a log prints.
func output(section source.Section, role settings.Role) []*settings.Document {
	doc := settings.NewDocument(section, map[settings.Role]string{settings.Log: "text", settings.Metrics: "json", settings.Lag: "table"}[role])
	doc.Role = role
	return append([]*settings.Document{doc}, printed.Read(section)...)
}
