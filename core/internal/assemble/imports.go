package assemble

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/forms/container"
	"github.com/sluice/sluice/core/internal/settings"
)

// maxImportDepth bounds a chain of extends, which may be cyclic.
const maxImportDepth = 8

// importIndex maps each supplied import to its broker document, or to nil if it has no broker settings.
type importIndex map[settings.Import]*settings.Document

// resolveImports gives each container the numeric settings that it imports, as implied settings, so that no rule or step takes
// the default for its value. Other settings are evaluated only in the document that contains them.
func resolveImports(files []File, docs []*settings.Document) {
	if !slices.ContainsFunc(docs, func(doc *settings.Document) bool { return len(doc.Imports) > 0 }) {
		return
	}
	index := indexImports(files, docs)
	for _, doc := range docs {
		if len(doc.Imports) > 0 {
			index.inheritSettings(doc, doc.Imports, map[*settings.Document]bool{doc: true}, 1)
		}
	}
}

func indexImports(files []File, docs []*settings.Document) importIndex {
	index := importIndex{}
	for _, file := range files {
		if !container.NamesBroker(file.Content) { // Otherwise it resolves only through a document, which a file of placeholders lacks.
			index[settings.Import{File: settings.CleanFileName(file.Name)}] = nil
		}
	}
	for _, doc := range docs {
		key := settings.Import{File: settings.CleanFileName(doc.File.Name), Service: doc.Name}
		if doc.IsConfigMapData {
			key = settings.Import{ConfigMap: doc.Name}
		}
		if doc.Role == settings.Broker {
			index[key] = doc
		} else if index[key] == nil {
			index[key] = nil // A ConfigMap without broker settings is still supplied.
		}
	}
	return index
}

func (index importIndex) inheritSettings(
	doc *settings.Document, imports []settings.Import, visited map[*settings.Document]bool, depth int,
) {
	for _, imported := range imports {
		base, isSupplied := index[imported]
		if !isSupplied || depth > maxImportDepth {
			doc.UnresolvedImports = append(doc.UnresolvedImports, imported)
			continue
		}
		if base == nil || visited[base] {
			continue
		}
		visited[base] = true
		base.IsImported = true
		for _, s := range slices.Backward(base.Settings) {
			if !s.Implied() && isInheritable(s) {
				doc.Inherit(s)
			}
		}
		index.inheritSettings(doc, base.Imports, visited, depth+1)
	}
}

// isInheritable excludes node ids, which identify one broker, and malformed numbers, which are reported where they are written.
func isInheritable(s *settings.Setting) bool {
	history := catalog.History(catalog.Broker, s.Key)
	if len(history) == 0 || s.Key == "broker.id" || s.Key == "node.id" {
		return false
	}
	_, err := strconv.ParseInt(strings.TrimSpace(s.Value), 10, 64)
	isNumeric := slices.Contains([]catalog.Type{catalog.Short, catalog.Int, catalog.Long}, history[len(history)-1].Type)
	return isNumeric && (err == nil || s.Placeholder)
}
