package editor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// cursor is a place in a file, with the components that the text around it configures.
type cursor struct {
	request Request
	file    *source.File
	offset  int
	docs    []*settings.Document
	agents  []*pipeline.Agent
	scopes  []scope
}

// scope is the keys under one prefix. Component is nil for a Kafka part and for an agent's own lists.
type scope struct {
	*pipeline.Config
	component *pipeline.Component
}

func newCursor(request Request) (*cursor, error) {
	i := slices.IndexFunc(request.Files, func(f core.File) bool { return f.Name == request.File })
	if i < 0 {
		return nil, fmt.Errorf("the cursor is in %q, which is not among the files", request.File)
	}
	file := source.New(request.File, request.Files[i].Content())
	return &cursor{request: request, file: file, offset: offsetOf(file, request.Position)}, nil
}

// model reads the pipeline with text in place of the cursor's file. A file that does not parse while
// it is being typed has no model, and so no answers.
func (c *cursor) model(text string, role settings.Role) {
	in := assemble.Input{Versions: c.request.Versions, KeepEmpty: true}
	for _, f := range c.request.Files {
		file := assemble.File{Name: f.Name, Content: f.Content(), Role: settings.Role(f.Role)}
		if f.Name == c.file.Name {
			if file.Content = text; file.Role == "" {
				file.Role = role
			}
		}
		in.Files = append(in.Files, file)
	}
	groups, _ := assemble.Groups(in)
	for _, group := range groups {
		if slices.ContainsFunc(group.Files, func(f assemble.File) bool { return f.Name == c.file.Name }) {
			if p, _, _ := group.Build(); p != nil {
				c.gather(p)
			}
			return
		}
	}
}

func (c *cursor) gather(p *pipeline.Pipeline) {
	for _, doc := range p.Documents {
		if doc.File.Name == c.file.Name && c.within(doc.Span) {
			c.docs = append(c.docs, doc)
		}
	}
	if c.docs == nil {
		// A pasted config ends at its last setting, and the cursor may be on a new line below that.
		for _, doc := range p.Documents {
			if doc.File.Name == c.file.Name && doc.Span.End < c.offset && strings.TrimSpace(doc.File.Text[doc.Span.End:c.offset]) == "" {
				c.docs = append(c.docs, doc)
			}
		}
	}
	for _, config := range slices.Concat(p.Brokers, p.Topics, p.Producers, p.Consumers) {
		if slices.Contains(c.docs, config.Doc) {
			c.scopes = append(c.scopes, scope{Config: config})
		}
	}
	for _, agent := range p.Agents {
		if !slices.Contains(c.docs, agent.Doc) {
			continue
		}
		c.agents, c.scopes = append(c.agents, agent), append(c.scopes, scope{Config: agent.Config})
		for _, component := range slices.Concat(agent.Components(), agent.Unlisted) {
			c.scopes = append(c.scopes, scope{component.Config, component})
			for _, client := range []*pipeline.Config{component.Producer, component.Consumer} {
				if client != nil {
					c.scopes = append(c.scopes, scope{Config: client})
				}
			}
		}
	}
}

func (c *cursor) within(span source.Span) bool { return span.Start <= c.offset && c.offset <= span.End }

// setting returns the one under the cursor, or nil.
func (c *cursor) setting() *settings.Setting {
	for _, doc := range c.docs {
		for _, s := range doc.Settings {
			if s.File.Name == c.file.Name && s.Span.End > s.Span.Start && c.within(s.Span) {
				return s
			}
		}
	}
	return nil
}

// word returns the stretch around the cursor, inside a span, that holds none of the stop bytes.
func (c *cursor) word(span source.Span, stops string) source.Span {
	word := source.Span{Start: span.Start + strings.LastIndexAny(c.file.Text[span.Start:c.offset], stops) + 1, End: span.End}
	if i := strings.IndexAny(c.file.Text[c.offset:span.End], stops); i >= 0 {
		word.End = c.offset + i
	}
	return word
}

func (s scope) tables() []catalog.Component {
	if s.component != nil {
		return []catalog.Component{s.Component, s.component.Kind.Table()}
	}
	return []catalog.Component{s.Component}
}

// meaning is what a key means to the component that reads it.
type meaning struct {
	scope
	table catalog.Component
	key   catalog.Key
}

// resolve finds the innermost scope that knows a key.
func (c *cursor) resolve(key string) (found meaning, ok bool) {
	for _, s := range c.scopes {
		name, under := strings.CutPrefix(key, s.Prefix)
		if !under || ok && len(s.Prefix) <= len(found.Prefix) {
			continue
		}
		for _, table := range s.tables() {
			if facts, known := catalog.MatchFlumeKey(table, s.Version, name); known {
				found, ok = meaning{s, table, facts}, true
				break
			}
		}
	}
	return found, ok
}

// named returns the agent and the kind of component that a key's value names, as "channel" does.
func (c *cursor) named(key string) (*pipeline.Agent, pipeline.Kind, bool) {
	parsed, _ := pipeline.ParseFlumeKey(key)
	i := slices.IndexFunc(c.agents, func(a *pipeline.Agent) bool { return a.Name == parsed.Agent })
	if i < 0 {
		return nil, "", false
	}
	switch rest := parsed.Key; {
	case parsed.Name == "":
		return c.agents[i], parsed.Kind, true
	case rest == "channel" || rest == "channels" || rest == "selector.default" ||
		strings.HasPrefix(rest, "selector.mapping.") || strings.HasPrefix(rest, "selector.optional"):
		return c.agents[i], pipeline.Channel, true
	default:
		return c.agents[i], pipeline.Sink, parsed.Kind == pipeline.SinkGroup && rest == "sinks"
	}
}

// componentAt returns the component whose name is under the cursor, in a key or in a value.
func (c *cursor) componentAt(s *settings.Setting) (*pipeline.Component, source.Span) {
	agent, kind, isList := c.named(s.Key)
	switch {
	case agent != nil && c.within(s.KeySpan):
		parsed, _ := pipeline.ParseFlumeKey(s.Key)
		return agent.Find(parsed.Kind, parsed.Name), s.KeySpan
	case isList && c.within(s.ValueSpan):
		span := c.word(s.ValueSpan, " \t\r\n\\\"'")
		return agent.Find(kind, c.file.Slice(span)), span
	default:
		return nil, source.Span{}
	}
}
