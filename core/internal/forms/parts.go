package forms

import (
	"strings"

	"github.com/sluice/sluice/core/internal/forms/dirty"
	"github.com/sluice/sluice/core/internal/forms/jvmflags"
	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/forms/paste"
	"github.com/sluice/sluice/core/internal/forms/printed"
	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/forms/spring"
	"github.com/sluice/sluice/core/internal/limits"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/release"
)

// paste reads each part of a text that may hold several files.
func (r reader) paste(section source.Section, name string) (docs []*settings.Document, err error) {
	flagsOwner := release.Flume
	if text := section.String(); source.ContainsOne(text, "broker.id", "node.id") && !source.ContainsOne(text, ".sources", ".channels") {
		flagsOwner = release.Kafka
	}
	for _, part := range paste.Split(section) {
		found, err := r.part(part, name, flagsOwner)
		if err != nil {
			return nil, err
		}
		for _, doc := range found {
			if doc.Pasted = part.Name == "" && doc.Role == ""; doc.Name == "" && doc.Form != spring.Form {
				doc.Name = part.Name
			}
		}
		if docs = append(docs, found...); len(docs) > limits.Parts.Most {
			break
		}
	}
	return docs, nil
}

func (r reader) part(part paste.Part, name string, flagsOwner release.Product) ([]*settings.Document, error) {
	if part.Name != "" {
		name = baseName(part.Name)
	}
	switch part.Kind {
	case paste.YAML, paste.JSON:
		return settings.Apart(part.Section, func(section source.Section) ([]*settings.Document, error) {
			return dirty.Unindented(section, func(section source.Section) ([]*settings.Document, error) { return r.structured(section, name) })
		})
	case paste.Shell:
		dialect := shell.EnvFile
		if strings.HasSuffix(name, ".sh") {
			dialect = shell.Script
		}
		return r.readScript(part.Section, name, dialect, true), nil
	case paste.Flags:
		return []*settings.Document{jvmflags.Read(part.Section, "flags", flagsOwner, []jvmflags.Run{{Span: part.Span}})}, nil
	case paste.Printed:
		return printed.Read(part.Section), nil
	case paste.Log:
		return output(part.Section, settings.Log), nil
	case paste.Metrics:
		return output(part.Section, settings.Metrics), nil
	case paste.Lag:
		return output(part.Section, settings.Lag), nil
	default:
		// Lines of "key: value" are also sound properties, so here YAML is only a guess.
		if isKeyMap(part.Section, name) {
			docs, _ := settings.Apart(part.Section, func(section source.Section) ([]*settings.Document, error) { return r.yaml(section, name) })
			if len(docs) > 0 {
				return docs, nil
			}
		}
		return r.properties(part.Section, name)
	}
}

// isKeyMap holds for pasted lines that are all written "key: value".
func isKeyMap(section source.Section, name string) bool {
	if strings.HasSuffix(name, ".properties") || strings.HasSuffix(name, ".conf") {
		return false
	}
	for span := range section.Lines {
		line := strings.TrimSpace(section.Text[span.Start:span.End])
		if line != "" && line[0] != '#' && !strings.HasPrefix(line[len(keynames.Leading(line)):], ": ") {
			return false
		}
	}
	return true
}
