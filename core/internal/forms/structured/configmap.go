package structured

import (
	"errors"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/container"
	"github.com/sluice/sluice/core/internal/forms/spring"
	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

func (r *reader) configMap(data *yamltree.Node, name string) {
	if !data.Is(yamltree.Map) {
		return
	}
	hasFiles := false
	for _, p := range data.Pairs {
		if !strings.Contains(p.Value.Text, "\n") {
			continue
		}
		docs, err := r.embedded(p.Value, strings.ToLower(p.Key.Text))
		for _, doc := range docs {
			if doc.FromYAML = true; doc.Form != spring.Form {
				doc.Name = p.Key.Text
			}
		}
		r.docs, r.err, hasFiles = append(r.docs, docs...), errors.Join(r.err, err), true
	}
	variables := yamltree.Variables(data, "kubernetes")
	if variables.Name = name; spring.Holds(variables) {
		r.docs = append(r.docs, spring.Read(variables, r.name)...)
	} else if docs := container.Read(data.Section(), variables, ""); docs != nil || hasFiles {
		for _, doc := range docs {
			doc.IsConfigMapData = true
		}
		r.docs = append(r.docs, docs...)
	} else {
		variables.Partial, variables.IsConfigMapData = true, true
		r.docs = append(r.docs, variables)
	}
}

// embedded reads a file that is a scalar. Only a literal block can be edited. Any other, as kubectl
// prints a file with a tab or a trailing blank, is read through its escapes and folded lines.
func (r *reader) embedded(n *yamltree.Node, name string) ([]*settings.Document, error) {
	if block, isLiteral := n.Block(); isLiteral {
		return settings.Apart(block, func(block source.Section) ([]*settings.Document, error) { return r.readFile(block, name) })
	}
	rewrite := n.Decoded()
	docs, err := r.readFile(rewrite.File.Whole(), name)
	for i, doc := range docs {
		doc.Editor = nil
		for f := range doc.Faults {
			doc.Faults[f].Fixes, doc.Faults[f].Mend = nil, nil
		}
		docs[i] = settings.Restore(doc, rewrite, n.Section().File)
	}
	return docs, err
}
