package yamltree

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// Field is an entry of a map to be written. Value is a string, an int, a bool, a []any, Fields, or a *Node to copy.
type Field struct {
	Key   string
	Value any
}

// Fields is a map to be written, in order.
type Fields []Field

// literal is the source text of a copied scalar.
type literal string

// expandNode converts a *Node to Fields, a []any or a scalar, and returns any other value as it is.
func expandNode(value any) any {
	n, isNode := value.(*Node)
	switch {
	case !isNode:
		return value
	case n.Kind == Map:
		fields := Fields{}
		for _, p := range n.Pairs {
			fields = append(fields, Field{p.Key.Text, p.Value})
		}
		return fields
	case n.Kind == List:
		items := []any{}
		for _, item := range n.Items {
			items = append(items, item)
		}
		return items
	case n.Kind == Null:
		return literal("null")
	case n.style == 0 && !strings.ContainsAny(n.Text, " ,[]{}\n"):
		return literal(n.Text)
	default:
		return n.Text
	}
}

// formatFlow writes a value on one line, in syntax that is also JSON unless it copies a plain scalar.
func formatFlow(value any) string {
	var entries []string
	switch value := expandNode(value).(type) {
	case string:
		return quoted(value)
	case Fields:
		for _, field := range value {
			entries = append(entries, quoted(field.Key)+": "+formatFlow(field.Value))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	case []any:
		for _, item := range value {
			entries = append(entries, formatFlow(item))
		}
		return "[" + strings.Join(entries, ", ") + "]"
	default:
		return fmt.Sprint(value)
	}
}

// formatBlock writes a value in block style. A scalar or an empty collection is inline: it can follow a key on its line.
func formatBlock(value any) (lines []string, isInline bool) {
	switch value := expandNode(value).(type) {
	case string:
		return []string{scalarText(value, false, true)}, true
	case Fields:
		for _, field := range value {
			key := scalarText(field.Key, false, true)
			if nested, isInline := formatBlock(field.Value); isInline {
				lines = append(lines, key+": "+nested[0])
			} else {
				lines = appendIndented(append(lines, key+":"), "  ", nested)
			}
		}
	case []any:
		for _, item := range value {
			nested, _ := formatBlock(item)
			lines = appendIndented(append(lines, "- "+nested[0]), "  ", nested[1:])
		}
	}
	if len(lines) == 0 {
		return []string{formatFlow(value)}, true
	}
	return lines, false
}

func appendIndented(lines []string, indent string, nested []string) []string {
	for _, line := range nested {
		lines = append(lines, indent+line)
	}
	return lines
}

func (n *Node) formatIndented(fields Fields, indent string) string {
	lines, _ := formatBlock(fields)
	return strings.Join(appendIndented(nil, indent, lines), n.section.File.Newline())
}

// SetString gives key a string value in the map n. A new key follows the key previous, or is first if n lacks that.
func (n *Node) SetString(key, value, previous string) []report.Edit {
	var edits []report.Edit
	switch p := n.Pair(key); {
	case p == nil:
		edits = n.AddFields(Fields{{key, value}}, previous)
	case p.Value.Text != value:
		edits = p.replace(value, true)
	}
	return settings.Declare(edits, settings.OperationSet, joinPath(n.GetPath(), key), value)
}

// AddFields adds fields to the map n after the key previous, or first if n lacks that key. It returns nil if it cannot.
// The first position is safe from other edits that append to the last nested collection.
func (n *Node) AddFields(fields Fields, previous string) []report.Edit {
	if !n.Is(Map) {
		return nil
	}
	file := n.section.File
	if len(n.own) == 0 {
		return []report.Edit{file.Edit(n.Span, formatFlow(fields))}
	}
	first := n.own[0].span().Start
	if n.flow {
		entries := formatFlow(fields)
		return []report.Edit{file.Insert(first, entries[1:len(entries)-1]+n.comma(first))}
	}
	if p := n.Pair(previous); p != nil && p.holder.Start == n.Start {
		return []report.Edit{file.InsertLine(p.span().End, n.formatIndented(fields, n.column(first)))}
	}
	return n.own[0].AddFieldsBefore(fields)
}

// AddFieldsBefore adds fields to the pair's map, directly before the pair.
func (p *Pair) AddFieldsBefore(fields Fields) []report.Edit {
	n, start := p.holder, p.span().Start
	if n.flow {
		return n.AddFields(fields, "")
	}
	indent := n.column(start)
	text := strings.TrimPrefix(n.formatIndented(fields, indent), indent) + n.section.File.Newline() + indent
	return insertUnlessMasked(n.section.File, start, text)
}

// AddToMap adds fields to the map under key in n. It creates that map if necessary, as AddFields does with previous.
func (n *Node) AddToMap(key string, fields Fields, previous string) []report.Edit {
	switch p := n.Pair(key); {
	case p == nil:
		return n.AddFields(Fields{{key, fields}}, previous)
	case len(p.Value.Pairs) == 0:
		return p.ReplaceValue(fields)
	default:
		return p.Value.AddFields(fields, "")
	}
}

// AddToList appends items to the list under key in n. A list that an alias supplies is copied, so its other users are unchanged.
func (n *Node) AddToList(key string, items []any, previous string) []report.Edit {
	p := n.Pair(key)
	if p == nil {
		return n.AddFields(Fields{{key, items}}, previous)
	}
	list := p.Value
	existing, _ := expandNode(list).([]any)
	switch all := slices.Concat(existing, items); {
	case p.holder != n:
		return n.AddFields(Fields{{key, all}}, previous)
	case list.aliased || list.flow || len(list.Items) == 0:
		return p.ReplaceValue(all)
	default:
		indent, _, _ := strings.Cut(list.lead(list.Items[0].Written.Start), "-")
		lines, _ := formatBlock(items)
		file := n.section.File
		return []report.Edit{file.InsertLine(p.span().End, strings.Join(appendIndented(nil, indent, lines), file.Newline()))}
	}
}

// ReplaceValue gives the pair another value.
func (p *Pair) ReplaceValue(value any) []report.Edit {
	n, span := p.holder, source.Span{Start: p.Key.Written.End, End: p.span().End}
	lines, isInline := formatBlock(value)
	if n.flow || isInline {
		return []report.Edit{n.section.File.Edit(span, ": "+formatFlow(value))}
	}
	lines = appendIndented([]string{":"}, n.column(p.span().Start)+"  ", lines)
	return []report.Edit{n.section.File.Edit(span, strings.Join(lines, n.section.File.Newline()))}
}

// RemoveField removes key from the map n. It returns nil if n lacks the key or cannot be edited.
func (n *Node) RemoveField(key string) []report.Edit {
	if p := n.Pair(key); p != nil {
		return p.Value.declareRemoval(p.remove())
	}
	return nil
}

// RemoveItems removes the scalars in names from the list n, which must keep at least one item.
func (n *Node) RemoveItems(names []string) []report.Edit {
	var edits []report.Edit
	var kept []string
	for i, item := range n.Items {
		if slices.Contains(names, item.Text) {
			edits = append(edits, n.removeItem(i)...)
		} else {
			kept = append(kept, item.Text)
		}
	}
	return settings.Declare(edits, settings.OperationSet, n.GetPath(), strings.Join(kept, ","))
}

// declareRemoval declares that edits remove each value of n that an alias supplies, which a plain edit may not change.
func (n *Node) declareRemoval(edits []report.Edit) []report.Edit {
	if len(edits) == 0 || !n.aliased {
		return edits
	}
	for _, p := range n.Pairs {
		p.Value.declareRemoval(edits)
	}
	if n.Kind != Map {
		edits[0].Intent += settings.Declaration{Operation: settings.OperationRemove, Path: n.GetPath()}.String()
	}
	return edits
}

// AddDocumentBefore adds a YAML document before the root n. It returns nil unless n is a root in block style.
func (n *Node) AddDocumentBefore(fields Fields) []report.Edit {
	if n.parent != nil || n.flow || len(n.own) == 0 {
		return nil
	}
	file, start := n.section.File, n.own[0].span().Start
	if n.lead(start) != "" {
		return nil
	}
	return insertUnlessMasked(file, start, n.formatIndented(fields, "")+file.Newline()+"---"+file.Newline())
}

// insertUnlessMasked returns nil if text has a copy of a template expression, of which Untemplated leaves only a mask.
func insertUnlessMasked(file *source.File, offset int, text string) []report.Edit {
	if strings.Contains(text, "$(_") {
		return nil
	}
	return []report.Edit{file.Insert(offset, text)}
}
