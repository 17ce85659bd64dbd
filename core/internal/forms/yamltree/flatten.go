package yamltree

import (
	"strings"

	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/report"
)

// Flatten returns the values below a map as settings, whose keys are their paths joined by dots.
// With asStrings an edit quotes numbers and booleans, as a container's variables need.
func Flatten(root *Node, form string, asStrings bool) *settings.Document {
	doc := settings.NewDocument(root.Section(), form)
	e := mapEditor{pairs: make(map[*settings.Setting]*Pair, len(root.Pairs)), maps: map[string]*Node{}, asStrings: asStrings}
	doc.Scope, doc.FromYAML = root.GetPath(), true
	doc.SetEditor(e)
	var walk func(n *Node, prefix string)
	walk = func(n *Node, prefix string) {
		if len(n.own) > 0 {
			e.maps[prefix] = n
		}
		doc.Reserve(len(n.Pairs))
		for _, p := range n.Pairs {
			switch key := prefix + p.Key.Text; {
			case len(key) > maxPathLength:
			case p.Value.Kind == Map:
				walk(p.Value, key+".")
			default:
				e.pairs[doc.Append(p.setting(key))] = p
			}
		}
	}
	walk(root, "")
	return doc
}

type mapEditor struct {
	pairs map[*settings.Setting]*Pair
	// maps holds each map by its path, with a dot after it.
	maps      map[string]*Node
	asStrings bool
}

func (e mapEditor) Set(s *settings.Setting, value string) []report.Edit {
	if s.Implied() {
		return e.Add(s.Key, value, nil)
	}
	return e.pairs[s].replace(value, e.asStrings)
}

// Add writes the key into the deepest map on its path, and the rest of the path with dots.
func (e mapEditor) Add(key, value string, after *settings.Setting) []report.Edit {
	for end := len(key); end >= 0; end-- {
		if n := e.maps[key[:end]]; n != nil && end < len(key) {
			return n.insert(key[end:], value, e.asStrings, e.pairs[after])
		}
	}
	return nil
}

func (e mapEditor) Rename(s *settings.Setting, key string) []report.Edit {
	p := e.pairs[s]
	if p == nil {
		return nil
	}
	if name, ok := strings.CutPrefix(key, strings.TrimSuffix(s.Key, p.Key.Text)); ok && p.Key.Written == p.Key.Span {
		return []report.Edit{s.File.Edit(p.Key.Span, scalarText(name, p.holder.flow, true))}
	}
	removed, added := p.remove(), e.Add(key, s.Value, nil)
	if removed == nil || added == nil || secret.IsKey(s.Key) { // A fix must not carry a secret.
		return nil
	}
	return append(removed, added...)
}

func (e mapEditor) Remove(s *settings.Setting) []report.Edit {
	if e.pairs[s] == nil {
		return nil
	}
	return e.pairs[s].remove()
}

// Missing returns an empty document for a map that its owner lacks. The first added key creates it.
func Missing(owner *Node, name, form string) *settings.Document {
	doc := settings.NewDocument(owner.Section(), form)
	if doc.FromYAML = true; !owner.flow && len(owner.own) > 0 && owner.Pair(name) == nil {
		doc.Scope = joinPath(owner.GetPath(), name)
		doc.SetEditor(missingEditor{owner: owner, name: name})
	}
	return doc
}

// missingEditor has no settings, so only Add is ever called.
type missingEditor struct {
	mapEditor
	owner *Node
	name  string
}

// Add gives the map's own line an edit of its own, which is made once however many keys ask for it.
func (e missingEditor) Add(key, value string, _ *settings.Setting) []report.Edit {
	last, file := e.owner.own[len(e.owner.own)-1].span(), e.owner.section.File
	indent := e.owner.column(last.Start)
	return []report.Edit{
		file.InsertLine(last.End, indent+e.name+":"),
		file.InsertLine(last.End, indent+"  "+scalarText(key, false, true)+": "+scalarText(value, false, false)),
	}
}
