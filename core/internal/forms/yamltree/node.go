package yamltree

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// Kind is what a node holds.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is a value. Its methods accept nil, which stands for one that is missing.
type Node struct {
	// Span covers the value, with its quotes. For an alias that is the value at the anchor, and
	// Written covers the alias.
	source.Span
	Written source.Span
	Text    string
	Items   []*Node
	// Pairs include those that "<<" merges in.
	Pairs []*Pair
	Kind  Kind

	flow bool
	// computed marks a scalar with a tag such as !Ref or !vault, whose value another program works out.
	computed     bool
	style        yaml.Style
	size, height int
	section      *source.Section
	own          []*Pair
	// parent is nil for a root. name is the node's key in its parent, or the name or index of an item.
	parent *Node
	name   string
	anchor *anchor
	// aliased marks a node that is reached through an alias or a merge key.
	aliased bool
}

// Pair is an entry of a map.
type Pair struct {
	Key, Value *Node

	holder *Node
	index  int
}

func (n *Node) merge() {
	isMerge := func(p *Pair) bool { return p.Key.Text == "<<" }
	if n.Pairs = n.own; !slices.ContainsFunc(n.own, isMerge) {
		return
	}
	seen := map[string]bool{}
	for _, p := range n.own {
		seen[p.Key.Text] = true
	}
	var merged []*Pair
	for _, p := range n.own {
		if !isMerge(p) {
			continue
		}
		for _, from := range append([]*Node{p.Value}, p.Value.Items...) {
			for _, inherited := range from.Pairs {
				if !seen[inherited.Key.Text] {
					merged, seen[inherited.Key.Text] = append(merged, inherited), true
				}
			}
		}
	}
	n.Pairs = slices.Concat(merged, slices.DeleteFunc(slices.Clone(n.own), isMerge))
}

// Pair returns the last entry with a key, or nil.
func (n *Node) Pair(key string) *Pair {
	if n != nil {
		for _, p := range slices.Backward(n.Pairs) {
			if p.Key.Text == key {
				return p
			}
		}
	}
	return nil
}

// Get follows keys down from a map.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		p := n.Pair(key)
		if p == nil {
			return nil
		}
		n = p.Value
	}
	return n
}

// Is reports whether the node is there and of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// String returns a scalar's text, or a list's joined by commas.
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	if n.Kind != List {
		return n.Text
	}
	items := make([]string, len(n.Items))
	for i, item := range n.Items {
		items[i] = item.Text
	}
	return strings.Join(items, ",")
}

// Section returns the text of the node.
func (n *Node) Section() source.Section { return n.section.Part(n.Span) }

// Block returns the lines of a literal block, written with "|", which stand in the file as they are.
func (n *Node) Block() (source.Section, bool) {
	start := min(source.NextLine(n.section.Text, n.Start), n.End)
	return n.section.Part(source.Span{Start: start, End: n.End}), n.style == yaml.LiteralStyle
}

// Content returns the span of a scalar without its quotes or its block's heading.
func (n *Node) Content() source.Span {
	switch n.style {
	case yaml.DoubleQuotedStyle, yaml.SingleQuotedStyle:
		return source.Span{Start: min(n.Start+1, n.End), End: max(n.End-1, min(n.Start+1, n.End))}
	case yaml.LiteralStyle, yaml.FoldedStyle:
		block, _ := n.Block()
		return block.Span
	default:
		return n.Span
	}
}

// Setting returns the entry as a setting with a given key.
func (p *Pair) Setting(key string) *settings.Setting { return new(p.setting(key)) }

func (p *Pair) setting(key string) settings.Setting {
	value := p.Value.String()
	return settings.Setting{
		Key: key, Value: value, File: p.Key.section.File, Span: p.span(), KeySpan: p.Key.Content(), ValueSpan: p.Value.Span,
		Placeholder: p.Value.computed || settings.HasPlaceholder(value),
	}
}

func (p *Pair) span() source.Span {
	return source.Span{Start: p.Key.Written.Start, End: max(p.Key.Written.End, p.Value.Written.End)}
}
