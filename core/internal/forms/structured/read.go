// Package structured finds the settings in YAML and JSON: compose files, Kubernetes manifests,
// Strimzi resources, Spring Boot's application.yml and plain maps of keys.
package structured

import (
	"errors"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/strimzi"
	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// FileReader reads a file that stands inside another, by its name.
type FileReader func(section source.Section, name string) ([]*settings.Document, error)

type reader struct {
	name     string
	readFile FileReader
	docs     []*settings.Document
	err      error
}

// Read returns the documents in a section. The name is its file's. It fails with a
// *yamltree.SyntaxError or a *limits.Error. A template need not parse before it is filled in.
func Read(section source.Section, name string, readFile FileReader) ([]*settings.Document, error) {
	roots, templated, err := ParseTemplate(section)
	r := reader{name: name, readFile: readFile, err: err}
	for _, root := range roots {
		if len(roots) == 1 && isWorkload(root) {
			return []*settings.Document{settings.NewWorkload(section)}, nil
		}
		r.document(root)
	}
	for _, doc := range r.docs {
		doc.Partial = doc.Partial || templated
	}
	return r.docs, r.err
}

// ParseTemplate is yamltree.Parse for text that may have comments or template directives. It also
// rejects invalid merge keys. A template that does not parse has no roots and no error.
func ParseTemplate(section source.Section) (roots []*yamltree.Node, templated bool, err error) {
	section, templated = yamltree.Untemplated(yamltree.Uncommented(section))
	roots, err = yamltree.Parse(section)
	if templated || strings.Contains(section.String(), "<%") {
		if _, invalid := errors.AsType[*yamltree.SyntaxError](err); invalid {
			err = nil
		}
		return roots, templated, err
	}
	for _, root := range roots {
		if err := root.CheckMerges(); err != nil {
			return nil, false, err
		}
	}
	return roots, false, err
}

// ReadContent is Read for everything that the section defines. See forms.ReadContent.
func ReadContent(section source.Section, name string, readFile FileReader) (docs []*settings.Document, _ error) {
	roots, _, err := ParseTemplate(section)
	r := reader{name: name, readFile: readFile}
	for _, root := range roots {
		doc, files := yamltree.ReadContent(root)
		docs = append(docs, doc)
		for _, p := range files {
			embedded, err := r.embedded(p.Value, strings.ToLower(p.Key.Text))
			if err != nil {
				return nil, err
			}
			docs = append(docs, embedded...)
		}
	}
	return docs, err
}

func isWorkload(root *yamltree.Node) bool {
	statesTraffic := func(n *yamltree.Node) bool {
		return n.Is(yamltree.Map) && slices.ContainsFunc(n.Pairs, func(p *yamltree.Pair) bool {
			return strings.Contains(strings.ToLower(p.Key.Text), "event") || strings.HasSuffix(p.Key.Text, "_size")
		})
	}
	if streams := root.Get("streams"); streams.Is(yamltree.List) && slices.ContainsFunc(streams.Items, statesTraffic) || statesTraffic(root.Get("traffic")) {
		return true
	}
	return len(root.Pairs) > 0 && !slices.ContainsFunc(root.Pairs, func(p *yamltree.Pair) bool {
		return p.Key.Text != "kafka" && p.Key.Text != "flume" || len(p.Value.Pairs) != 1 || p.Value.Get("version") == nil
	})
}

func (r *reader) document(root *yamltree.Node) {
	kind, before := root.Get("kind").String(), len(r.docs)
	switch {
	case kind == "List" && root.Get("items").Is(yamltree.List):
		for _, item := range root.Get("items").Items {
			r.document(item)
		}
	case kind == "ConfigMap" || kind == "" && root.Get("data").Is(yamltree.Map):
		r.configMap(root.Get("data"), root.Get("metadata", "name").String())
	case kind == "Secret":
		r.configMap(root.Get("stringData"), root.Get("metadata", "name").String())
	case kind == "" && root.Get("spec", "kafka", "config") != nil, strings.HasPrefix(kind, "Kafka") && (root.Get("apiVersion") == nil || strings.Contains(root.Get("apiVersion").String(), "strimzi")):
		r.docs = append(r.docs, strimzi.Read(root)...)
	default:
		if r.containers(root, "", root.Get("spec").Pair("replicas")); len(r.docs) == before && kind == "" {
			r.keys(root)
		}
	}
}
