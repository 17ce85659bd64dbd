package pipeline

import (
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
)

// keyIndex holds the keys of one type in one release, with those of its whole kind.
type keyIndex struct {
	byName map[string]*catalog.Key
	// patterns has a longer one before any that it starts with.
	patterns, required []*catalog.Key
	// elsewhere are the keys that only other releases read.
	elsewhere []*catalog.Key
	batch     string
}

type typeInRelease struct {
	kind    Kind
	table   catalog.Component
	version release.Version
}

var keyIndexes sync.Map // typeInRelease → *keyIndex

func indexKeys(id typeInRelease) *keyIndex {
	if cached, ok := keyIndexes.Load(id); ok {
		return cached.(*keyIndex)
	}
	index := &keyIndex{byName: map[string]*catalog.Key{}}
	for _, table := range [...]catalog.Component{id.kind.Table(), id.table} {
		for _, name := range catalog.Names(table) {
			index.add(catalog.History(table, name), id.version, table == id.table)
		}
	}
	slices.Reverse(index.patterns)
	keyIndexes.Store(id, index)
	return index
}

func (x *keyIndex) add(history []catalog.Key, v release.Version, ofType bool) {
	// This finds the span that holds, else the next one to come, else the last that has ended.
	i := 0
	for i < len(history)-1 && history[i].Until.Compare(v) <= 0 {
		i++
	}
	key := &history[i]
	switch {
	case !key.In(v):
		x.elsewhere = append(x.elsewhere, key)
	case strings.HasSuffix(key.Name, "*"):
		x.patterns = append(x.patterns, key)
	default:
		x.byName[key.Name] = key
		if key.Is("required") && ofType {
			x.required = append(x.required, key)
		}
		if key.Is("batch") {
			x.batch = key.Name
		}
	}
}

// noFacts stands for a key that the catalog lacks.
var noFacts catalog.Key

func matchKey(keys []*catalog.Key, name string) *catalog.Key {
	for _, key := range keys {
		start, isPattern := strings.CutSuffix(key.Name, "*")
		rest := name
		if tail, skipsSegment := strings.CutPrefix(start, "*."); skipsSegment {
			_, rest, _ = strings.Cut(name, ".")
			start = tail
		}
		if rest == start || isPattern && strings.HasPrefix(rest, start) {
			return key
		}
	}
	return &noFacts
}

// Match returns the catalog's facts about a key, through patterns and the keys of the whole kind.
// They have no Name if the key is not known. Callers must not modify them.
func (c *Component) Match(key string) *catalog.Key {
	if facts := c.keys.byName[key]; facts != nil {
		return facts
	}
	return matchKey(c.keys.patterns, key)
}

// MatchElsewhere is Match for a key that only other releases read.
func (c *Component) MatchElsewhere(key string) *catalog.Key { return matchKey(c.keys.elsewhere, key) }

// Lines yields each of Settings with its Match.
func (c *Component) Lines(yield func(*settings.Setting, *catalog.Key) bool) {
	for i, s := range c.Settings {
		if !yield(s, c.facts[i]) {
			return
		}
	}
}

// Reads reports whether a component, or a client or plugin inside it, reads a key.
func (c *Component) Reads(key string) bool { return c.reads(key, c.Match(key)) }

func (c *Component) reads(key string, facts *catalog.Key) bool {
	if !strings.HasSuffix(facts.Name, "*") {
		return facts.Name != ""
	}
	if owner, owned := facts.Trait("owner"); owned {
		class := c.Get(owner)
		return !class.Known() && class.Origin != Unset || strings.ContainsAny(class.Text, ".$")
	}
	if facts.Name == "kafka.*" {
		return c.Producer != nil && c.Producer.Line(key[len("kafka."):]) != nil || c.Consumer != nil && c.Consumer.Line(key[len("kafka."):]) != nil
	}
	return facts.Name != "kafka.consumer.*" || !IsConsumerMyth(key)
}

// lookUpKeys makes Get pass over an empty value, and a key that only other releases read.
func (c *Component) lookUpKeys() {
	c.keys = indexKeys(typeInRelease{c.Kind, c.Component, c.Agent.Release()})
	c.facts = make([]*catalog.Key, len(c.Settings))
	for i, s := range c.Settings {
		key := c.KeyOf(s)
		c.facts[i] = c.Match(key)
		if trim(s.Value) == "" && !s.Damaged {
			c.useDefault(key, nil)
		} else if c.facts[i].Name != key && c.MatchElsewhere(key).Name == key {
			c.force(key, Value{Config: c.Config, Key: key})
		}
	}
}

// useDefault makes a key take its default. The line, if given, is the one that Flume passed over.
func (c *Component) useDefault(key string, line *settings.Setting) {
	facts := c.Match(key)
	if name, ok := facts.Trait("alias"); ok {
		if c.Line(name) != c.Line(key) {
			return
		}
		key, facts = name, c.Match(name)
	}
	value := Value{Config: c.Config, Key: key, Origin: Unset}
	if facts.HasDefault {
		value.Text, value.Origin, value.Setting = facts.Default, FromDefault, line
	}
	c.force(key, value)
}

func (c *Component) force(key string, value Value) {
	if c.Forced == nil {
		c.Forced = map[string]Value{}
	}
	c.Forced[key] = value
}
