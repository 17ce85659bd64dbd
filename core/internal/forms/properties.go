package forms

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/dirty"
	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/forms/paste"
	"github.com/sluice/sluice/core/internal/forms/properties"
	"github.com/sluice/sluice/core/internal/forms/spring"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

func (r reader) properties(section source.Section, name string) ([]*settings.Document, error) {
	return dirty.Properties(section, func(mended source.Section) (docs []*settings.Document, _ error) {
		if r.readsContent {
			return r.readPropertiesContent(mended), nil
		}
		if whole := readSettings(mended); !spring.Holds(whole) {
			return []*settings.Document{whole}, nil
		}
		for _, part := range spring.Split(mended) {
			if written := readSettings(part); spring.Holds(written) {
				docs = append(docs, spring.Read(written, name)...)
			}
		}
		return docs, nil
	})
}

// readSettings leaves out the prose, fences and prompts around the settings. Java reads those as
// keys that nothing asks for, so they change nothing.
func readSettings(section source.Section) *settings.Document {
	doc := properties.Read(section)
	doc.Settings = slices.DeleteFunc(doc.Settings, func(s *settings.Setting) bool {
		line := section.Text[s.Span.Start:s.Span.End]
		if strings.HasPrefix(line, "{%") || strings.HasPrefix(line, "{{") || strings.HasPrefix(line, "<%") {
			doc.Partial = true // A template decides what else is there.
			return true
		}
		key := keynames.Leading(line)
		return !paste.IsSetting(key, line[len(key):]) && !isOddKey(s, section.Text)
	})
	return doc
}

// isOddKey keeps a key with a placeholder, an index or an escape in it.
func isOddKey(s *settings.Setting, text string) bool {
	return strings.Contains(s.Key, ".") && !strings.HasPrefix(s.Key, "//") && !strings.HasPrefix(s.Key, ";") && !strings.ContainsAny(s.Key, `@("`) &&
		(strings.Contains(text[s.KeySpan.End:s.ValueSpan.Start], "=") || strings.Contains(s.Key, "{{"))
}

// isHOCON tells Typesafe Config's files, and JAAS's and nginx's, from properties: they have blocks,
// optional references, or quotes around every value.
func isHOCON(section source.Section) bool {
	if source.ContainsOne(section.String(), ".sources", ".channels", ".sinks") {
		return false
	}
	values, quoted := 0, 0
	for span := range section.Lines {
		line := strings.TrimSpace(section.Text[span.Start:span.End])
		switch _, value, assigned := strings.Cut(line, "="); {
		case line == "" || line[0] == '#':
		case strings.HasSuffix(line, " {") || strings.Contains(line, "${?"):
			return true
		case assigned:
			if values++; strings.HasPrefix(strings.TrimSpace(value), `"`) {
				quoted++
			}
		}
	}
	const fewestTelling = 4
	return quoted == values && quoted >= fewestTelling
}
