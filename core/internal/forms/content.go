package forms

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/dirty"
	"github.com/sluice/sluice/core/internal/forms/properties"
	"github.com/sluice/sluice/core/internal/forms/spring"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// ReadContent returns everything that a file defines, whichever program it is for. Each setting has a
// Resolution, and its key is the path that edits declare. syntaxErrors describes the parts that the
// real parser would reject whole: malformed YAML or JSON, and properties with a malformed escape.
func ReadContent(file *source.File, role settings.Role) (docs []*settings.Document, syntaxErrors []string, err error) {
	if err := checkText(file); err != nil {
		return nil, nil, err
	}
	r := reader{role: role, syntaxErrors: &syntaxErrors, readsContent: true}
	docs, err = dirty.File(file.Whole(), func(section source.Section) ([]*settings.Document, error) {
		return r.file(section, baseName(file.Name))
	})
	isUnresolved := func(doc *settings.Document) bool { return len(doc.Settings) == 0 || doc.Settings[0].Resolution == nil }
	return slices.DeleteFunc(docs, isUnresolved), syntaxErrors, err
}

func (r reader) readPropertiesContent(section source.Section) (docs []*settings.Document) {
	literal := &settings.Resolution{}
	for _, part := range spring.Split(section) {
		doc := properties.Read(part)
		for _, fault := range doc.Faults {
			*r.syntaxErrors = append(*r.syntaxErrors, fault.Message)
		}
		for _, s := range doc.Settings {
			s.Resolution = literal
			if strings.Contains(s.Value, "${") {
				s.Resolution = &settings.Resolution{References: settings.ListReferences(s.Value)}
			}
		}
		doc.Editor = nil
		docs = append(docs, doc)
	}
	return docs
}
