package yamltree

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sluice/sluice/core/internal/settings"
)

// nullValue distinguishes a null from an empty string.
const nullValue = "\x00null"

// ReadContent returns every value below root by its path, with aliases and merge keys resolved, and
// the pairs whose values are embedded files. The document's editor changes a path without changing
// the other users of an anchor.
func ReadContent(root *Node) (doc *settings.Document, embedded []*Pair) {
	doc = settings.NewDocument(root.Section(), "yaml")
	doc.FromYAML = true
	r := contentReader{doc: doc, isResource: root.name != "", editor: localEditor{map[string]*Node{}, map[string]*Pair{}}}
	doc.SetEditor(r.editor)
	isNotVariable := func(item *Node) bool { return variable(item) == nil || len(item.Pairs) > 2 }
	if root.Kind == List && !slices.ContainsFunc(root.Items, isNotVariable) {
		r.readVariableList(root, "")
	} else {
		r.readCollection(root, root.name, contentScope{})
	}
	root.walkWritten(func(n *Node) {
		if n.anchor != nil && len(n.anchor.aliases) > 0 {
			doc.Append(settings.Setting{Span: n.Written, Resolution: &settings.Resolution{Anchor: true}})
		}
	})
	return doc, r.embedded
}

type contentReader struct {
	doc      *settings.Document
	editor   localEditor
	embedded []*Pair
	// isResource marks a Kubernetes resource, in which a null field equals an absent one.
	isResource bool
}

// contentScope is what a node inherits from its ancestors.
type contentScope struct {
	// variables is the path of the enclosing container's environment, and properties that of the enclosing ConfigMap's data.
	variables, properties string
	// isExtension marks a top-level "x-" or "." key, whose anchored nodes matter only through their aliases.
	isExtension bool
}

func isEnvironment(name string) bool { return name == "env" || name == "environment" }

func isData(name string) bool { return name == "data" || name == "stringData" }

func (r *contentReader) readCollection(n *Node, path string, scope contentScope) {
	for _, item := range n.Items {
		r.readValue(item, nil, joinPath(path, item.name), scope)
	}
	if n.Kind != Map {
		return
	}
	r.editor.collections[path] = n
	if isData(n.name) {
		scope.properties = path
	}
	for _, p := range n.Pairs {
		if isEnvironment(p.Key.Text) {
			scope.variables = joinPath(path, p.Key.Text)
		}
	}
	for _, p := range n.Pairs {
		if n.parent == nil {
			scope.isExtension = strings.HasPrefix(p.Key.Text, "x-") || strings.HasPrefix(p.Key.Text, ".")
		}
		r.readValue(p.Value, p, joinPath(path, p.Key.Text), scope)
	}
}

// readValue takes a nil pair for an item of a list.
func (r *contentReader) readValue(n *Node, pair *Pair, path string, scope contentScope) {
	hasCollections := slices.ContainsFunc(n.Items, func(item *Node) bool { return item.Kind >= List })
	switch {
	case scope.isExtension && n.anchor != nil:
	case n.Kind == List && isEnvironment(n.name):
		r.readVariableList(n, path)
	case n.Kind == Map || hasCollections:
		r.readCollection(n, path, scope)
	case n.Kind == Null && r.isResource && !isData(n.parent.name):
	default:
		r.readScalar(n, pair, path, scope)
	}
}

func (r *contentReader) readScalar(n *Node, pair *Pair, path string, scope contentScope) {
	resolution := &settings.Resolution{Repeatable: pair == nil}
	resolution.Aliased = n.aliased || slices.ContainsFunc(n.Items, func(item *Node) bool { return item.aliased })
	s := r.doc.Append(settings.Setting{Key: path, Value: n.String(), Span: n.Written, Resolution: resolution})
	if n.Kind == Null {
		s.Value = nullValue
	}
	if pair != nil {
		s.Span = pair.span()
		r.editor.pairs[path] = pair
	}
	if pair != nil && isData(n.parent.name) && (n.style == yaml.LiteralStyle || strings.Contains(n.Text, "\n")) {
		resolution.Embedded = true
		r.embedded = append(r.embedded, pair)
		return
	}
	for reference := range settings.ScanReferences(s.Value) {
		// Compose interpolates $NAME itself, and passes $$NAME on to the container's shell.
		isContainerVariable := scope.variables != "" && (r.isResource || strings.HasPrefix(reference.Opening, "$$"))
		switch {
		case !isContainerVariable:
			resolution.References = append(resolution.References, joinPath(scope.properties, reference.Name))
		case !strings.HasSuffix(reference.Name, "_OPTS"): // A command that passes the JVM flags on is the component itself.
			resolution.References = append(resolution.References, joinPath(scope.variables, reference.Name))
		}
	}
}

func (r *contentReader) readVariableList(list *Node, path string) {
	r.editor.collections[path] = list
	for _, item := range list.Items {
		s := variable(item)
		if s == nil {
			continue
		}
		s.Key = joinPath(path, s.Key)
		s.Resolution = &settings.Resolution{Aliased: item.aliased, Sequential: true}
		if value := item.Pair("value"); value != nil {
			s.Resolution.Aliased = value.Value.aliased
			r.editor.pairs[s.Key] = value
		} else if item.Kind == Map || !strings.Contains(item.Text, "=") {
			s.Value = nullValue + item.Get("valueFrom").flattenText()
		}
		for reference := range settings.ScanReferences(s.Value) {
			name := reference.Name
			if reference.Opening == "$(" {
				name = joinPath(path, name)
			}
			s.Resolution.References = append(s.Resolution.References, name)
		}
		r.doc.Append(*s)
	}
}

// flattenText returns the keys and values below a node, which may be nil, as one string.
func (n *Node) flattenText() string {
	if !n.Is(Map) {
		return n.String()
	}
	var text strings.Builder
	for _, p := range n.Pairs {
		text.WriteString(p.Key.Text + "{" + p.Value.flattenText() + "}")
	}
	return text.String()
}
