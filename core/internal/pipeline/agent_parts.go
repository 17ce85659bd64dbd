package pipeline

import (
	"cmp"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/settings"
)

// Under returns the component's lines whose keys start with a prefix.
func (c *Component) Under(prefix string) (lines []*settings.Setting) {
	for _, s := range c.Settings {
		if key := c.KeyOf(s); len(key) > len(prefix) && strings.HasPrefix(key, prefix) {
			lines = append(lines, s)
		}
	}
	return lines
}

func (a *Agent) newComponent(kind Kind, name, prefix string, lines []*settings.Setting) *Component {
	c, typeLine := &Component{Agent: a, Kind: kind, Name: name}, typeLineOf(prefix, lines)
	var table catalog.Component
	if kind == SinkGroup {
		table = kind.Table()
	} else if t, ok := a.typeOf(kind, prefix, typeLine, lines); ok {
		c.Type, table, c.shipped = t.Name, t.Table, t.In(a.Version) && t.Relocation == nil
	}
	c.Config = NewConfig(table, a.Version, a.Doc, prefix, lines)
	c.Whole, c.Anchor = a.Whole, cmp.Or(typeLine, c.Anchor)
	if kind != Selector && kind != Processor {
		c.Label = label(kind, name)
	}
	c.lookUpKeys()
	c.addParts()
	for s, facts := range c.Lines {
		if !c.reads(c.KeyOf(s), facts) {
			c.Unread = append(c.Unread, s)
		}
	}
	return c
}

func (c *Component) addParts() {
	switch c.Kind {
	case Source:
		c.addInterceptors()
		c.Selector = c.newPart(Selector, c.Name, "selector.", c.Under("selector."))
		c.Selector.Label = "the selector of " + c.Label
	case SinkGroup:
		c.Processor = c.newPart(Processor, c.Name, "processor.", c.Under("processor."))
		c.Processor.Label = "the processor of " + c.Label
	default:
	}
	if c.Type == "kafka" {
		c.addClients()
	}
}

const interceptorPrefix = "interceptors."

func (c *Component) addInterceptors() {
	lines, list := c.Under(interceptorPrefix), c.Get("interceptors")
	if list.Setting == nil && len(lines) == 0 {
		return
	}
	names := list.Names()
	if !list.Known() && (!c.Whole || list.Setting != nil) {
		for _, s := range lines {
			if name, key, _ := strings.Cut(c.KeyOf(s)[len(interceptorPrefix):], "."); key != "" {
				names = append(names, name)
			}
		}
	}
	pending := setOf(names)
	byName := c.dealInterceptorLines(lines, pending)
	for _, name := range names {
		if !pending[name] {
			continue
		}
		pending[name] = false
		part := c.newPart(Interceptor, name, interceptorPrefix+name+".", byName[name])
		if len(part.Settings) == 0 {
			part.Anchor = list.Setting
		}
		c.Interceptors = append(c.Interceptors, part)
	}
}

// dealInterceptorLines gives each line to the interceptors that read it, or else to Orphans. Flume
// takes an interceptor's keys by their prefix, so its name may hold dots.
func (c *Component) dealInterceptorLines(lines []*settings.Setting, listed map[string]bool) map[string][]*settings.Setting {
	byName := map[string][]*settings.Setting{}
	for _, s := range lines {
		key, taken := c.KeyOf(s)[len(interceptorPrefix):], false
		for i := range len(key) - 1 {
			if name := key[:i]; key[i] == '.' && listed[name] {
				byName[name], taken = append(byName[name], s), true
			}
		}
		if !taken {
			c.Orphans = append(c.Orphans, s)
		}
	}
	return byName
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func (c *Component) newPart(kind Kind, name, prefix string, lines []*settings.Setting) *Component {
	part := c.Agent.newComponent(kind, name, c.Prefix+prefix, lines)
	if part.Parent = c; part.Anchor == nil && len(c.Settings) > 0 {
		part.Anchor = c.Settings[len(c.Settings)-1]
	}
	c.parts = append(c.parts, part)
	return part
}
