package yamltree

import (
	"strings"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// localEditor sets a value by its path and leaves the anchor that supplies it unchanged. YAML has no
// way to remove or rename a merged key in one map only.
type localEditor struct {
	collections map[string]*Node
	pairs       map[string]*Pair
}

func (e localEditor) Set(s *settings.Setting, value string) []report.Edit {
	return e.Add(s.Key, value, nil)
}

// Add sets the value at path, whether or not it exists.
func (e localEditor) Add(path, value string, _ *settings.Setting) []report.Edit {
	if p := e.pairs[path]; p != nil && p.Value.aliased {
		return p.Value.parent.addOverride(p.Key.Text, value)
	} else if p != nil {
		return p.detachAliases(value)
	}
	for end := strings.LastIndexByte(path, '.'); end > 0; end = strings.LastIndexByte(path[:end], '.') {
		if n := e.collections[path[:end]]; n != nil {
			return n.addOverride(path[end+1:], value)
		}
	}
	return nil
}

func (localEditor) Rename(*settings.Setting, string) []report.Edit { return nil }

func (localEditor) Remove(*settings.Setting) []report.Edit { return nil }

// holdsVariables reports whether the map's values must be strings, as a container's variables must.
func (n *Node) holdsVariables() bool {
	return isEnvironment(n.name) || isData(n.name) || n.parent.Is(List) && isEnvironment(n.parent.name)
}

// addOverride adds a key to the map itself. A map that is only an alias becomes one that merges the alias.
func (n *Node) addOverride(key, value string) []report.Edit {
	if n.Kind != Map {
		return nil // A list cannot merge another.
	}
	if !n.aliased {
		return n.insert(key, value, n.holdsVariables(), nil)
	}
	p := n.parent.Pair(n.name)
	if p == nil || p.holder != n.parent || p.holder.flow {
		return nil
	}
	file := n.section.File
	indent := n.column(p.Key.Written.Start) + "  "
	return []report.Edit{
		file.Edit(source.Span{Start: p.Key.Written.End, End: n.Written.Start}, ":"+file.Newline()+indent+"<<: "),
		file.InsertLine(n.Written.End, indent+scalarText(key, false, true)+": "+scalarText(value, false, n.holdsVariables())),
	}
}

// detachAliases sets an anchored scalar, and replaces each of its aliases with the old literal.
func (p *Pair) detachAliases(value string) (edits []report.Edit) {
	n := p.Value
	literal := n.section.Text[n.Start:n.End]
	if n.anchor == nil || n.Kind != Scalar || strings.ContainsAny(literal, "\r\n") {
		return nil
	}
	for _, alias := range n.anchor.aliases {
		edits = append(edits, n.section.File.Edit(alias, literal))
	}
	return append(edits, p.replace(value, n.parent.holdsVariables())...)
}
