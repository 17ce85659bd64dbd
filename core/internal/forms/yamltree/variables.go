package yamltree

import (
	"strings"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// Variables reads a container's variables: a map, a list of NAME=value, or Kubernetes' list of
// names and values. One with no value is filled in from outside.
func Variables(n *Node, form string) *settings.Document {
	if n.Kind == Map {
		doc := Flatten(n, form, true)
		for _, s := range doc.Settings {
			s.Placeholder = s.Placeholder || s.ValueSpan.Start == s.ValueSpan.End
		}
		return doc
	}
	doc := settings.NewDocument(n.Section(), form)
	e := listEditor{list: n, index: make(map[*settings.Setting]int, len(n.Items))}
	doc.Scope, doc.FromYAML = n.GetPath(), true
	doc.SetEditor(e)
	for i, item := range n.Items {
		if s := variable(item); s != nil {
			doc.Settings, e.index[s] = append(doc.Settings, s), i
		}
	}
	return doc
}

func variable(item *Node) *settings.Setting {
	s := &settings.Setting{File: item.section.File, Span: item.Written}
	if name := item.Get("name"); name.Is(Scalar) {
		s.Key, s.KeySpan, s.ValueSpan, s.Placeholder = name.Text, name.Content(), source.Span{Start: name.End, End: name.End}, true
		if value := item.Get("value"); value != nil {
			s.Value, s.ValueSpan, s.Placeholder = value.Text, value.Span, value.computed || settings.HasPlaceholder(value.Text)
		}
		return s
	}
	content := item.Content()
	key, value, assigned := strings.Cut(item.Text, "=")
	start := content.Start + strings.Index(item.section.Text[content.Start:content.End], key)
	if key == "" || start < content.Start {
		return nil
	}
	s.Key, s.Value, s.Placeholder = key, value, !assigned || item.computed || settings.HasPlaceholder(value)
	s.KeySpan = source.Span{Start: start, End: start + len(key)}
	s.ValueSpan = source.Span{Start: min(s.KeySpan.End+1, content.End), End: content.End}
	return s
}

type listEditor struct {
	list  *Node
	index map[*settings.Setting]int
}

func (e listEditor) Set(s *settings.Setting, value string) []report.Edit {
	item := e.list.Items[e.index[s]]
	switch {
	case item.Kind == Map && item.Pair("value") == nil:
		return nil
	case item.Kind == Map:
		return item.Pair("value").replace(value, true)
	case item.Span == item.Content() && !e.list.flow && isPlain(s.Key+"="+value) && s.KeySpan.End < s.ValueSpan.Start:
		return []report.Edit{s.File.Edit(s.ValueSpan, value)}
	default:
		return []report.Edit{s.File.Edit(item.Span, quoted(s.Key+"="+value))}
	}
}

func (e listEditor) Add(key, value string, after *settings.Setting) []report.Edit {
	list, file := e.list, e.list.section.File
	i, found := e.index[after]
	if !found || list.flow {
		i = len(list.Items) - 1
	}
	if i < 0 {
		return nil
	}
	item := list.Items[i]
	entry := scalarText(key+"="+value, list.flow, true)
	if item.Kind == Map {
		entry = "name: " + scalarText(key, false, true) + file.Newline() + list.column(item.Written.Start) + "value: " + scalarText(value, false, true)
		if list.flow {
			entry = `{"name": ` + quoted(key) + `, "value": ` + quoted(value) + "}"
		}
	}
	if list.flow {
		return []report.Edit{file.Insert(item.Written.End, list.comma(item.Written.Start)+entry)}
	}
	lead := list.lead(item.Written.Start)
	if strings.TrimSpace(lead) != "-" {
		return nil
	}
	return []report.Edit{file.InsertLine(item.Written.End, lead+entry)}
}

func (e listEditor) Rename(s *settings.Setting, key string) []report.Edit {
	if !isPlain(key) {
		return nil
	}
	return []report.Edit{s.File.Edit(s.KeySpan, key)}
}

func (e listEditor) Remove(s *settings.Setting) []report.Edit { return e.list.removeItem(e.index[s]) }
