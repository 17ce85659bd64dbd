package pipeline

import (
	"slices"
	"strconv"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
)

// Agent is one Flume agent.
type Agent struct {
	Name    string
	Doc     *settings.Document
	Version release.Version
	// Config holds the agent's own keys: the lists "sources", "channels", "sinks" and "sinkgroups".
	Config *Config
	// Whole is true when the agent lists its components.
	Whole bool
	// Sources, Channels, Sinks and Groups are the listed components, dropped or not. In a fragment
	// they are all that have keys.
	Sources, Channels, Sinks, Groups []*Component
	// Unlisted components have keys but are in no list, so Flume never builds them. They are not wired.
	Unlisted []*Component
	// Strays are the document's lines that no whole agent reads: those of another shape, of an unlisted
	// component, or of an agent that lists nothing. A fragment has none.
	Strays []*settings.Setting
	// Halted is true when Flume starts none of the components.
	Halted bool
	// JVM is nil when the agent's flags were not supplied, or are ambiguous.
	JVM *JVM

	byName map[componentID]*Component
	// all is what Components returns.
	all []*Component
}

type componentID struct {
	kind Kind
	name string
}

// Kind is the part that a component plays in an agent.
type Kind = catalog.FlumeKind

// The kinds.
const (
	Source      = catalog.FlumeSource
	Channel     = catalog.FlumeChannel
	Sink        = catalog.FlumeSink
	SinkGroup   = catalog.FlumeSinkGroup
	Interceptor = catalog.FlumeInterceptor
	Selector    = catalog.FlumeSelector
	Processor   = catalog.FlumeProcessor
)

// Component is a source, channel, sink or sink group, or a part of one: an interceptor, a selector
// or a processor. Get gives what Flume will use, so a value that it replaces comes back as the default.
type Component struct {
	*Config
	Agent *Agent
	Kind  Kind
	Name  string
	// Type is the bundled type in lower case ("memory", "hdfs", "kafka"), however the file spells
	// it. It is empty for a plugin or when not known.
	Type string
	// Dropped is true when Flume starts without the component, by a fault of its own or of another.
	Dropped bool
	// Faults are what Flume finds wrong with the component itself.
	Faults []Fault
	// Unread are the lines whose keys the component does not read. Of a plugin, they are all but the common ones.
	Unread []*settings.Setting
	// Orphans are a source's lines for interceptors that it does not list.
	Orphans []*settings.Setting
	// Channels are those that a source feeds, or the one that a sink drains, dropped or not.
	Channels []*Component
	// Sources and Sinks are those attached to a channel, dropped or not. Sinks are also a group's members.
	Sources, Sinks []*Component
	// Group is a sink's group, or nil.
	Group *Component
	// Interceptors, in order, and Selector belong to a source, and Processor to a group. Parent leads back.
	Interceptors                []*Component
	Selector, Processor, Parent *Component
	// Producer and Consumer are the Kafka clients inside a Kafka source, channel or sink, at the
	// version that Flume bundles.
	Producer, Consumer *Config

	keys *keyIndex
	// facts has an item for each of Settings.
	facts []*catalog.Key
	parts []*Component
	// causes has a bit for the Cause of each of Faults.
	causes uint32
	// fileGroups are those that a taildir source lists. It is nil where they are not known.
	fileGroups map[string]bool
	// shipped is true when the release has the type, and validated when Flume's first pass keeps the component.
	unlisted, shipped, validated bool
}

// Release returns the release in the catalog that behaves as the agent's version does.
func (a *Agent) Release() release.Version {
	releases := catalog.KnownReleases(release.Flume)
	i, exact := slices.BinarySearchFunc(releases, a.Version, release.Version.Compare)
	if !exact {
		i--
	}
	return releases[i]
}

// Find returns a listed source, channel, sink or group, or nil.
func (a *Agent) Find(kind Kind, name string) *Component {
	if c := a.byName[componentID{kind, name}]; c != nil && !c.unlisted {
		return c
	}
	return nil
}

// IsUnlisted reports whether a component has keys and is not in its list.
func (a *Agent) IsUnlisted(kind Kind, name string) bool {
	c := a.byName[componentID{kind, name}]
	return c != nil && c.unlisted
}

// Listed returns the agent's sources, channels, sinks or groups.
func (a *Agent) Listed(kind Kind) []*Component { return *a.list(kind) }

// List returns the value that lists the agent's sources, channels, sinks or groups.
func (a *Agent) List(kind Kind) Value { return a.Config.Get(listKey(kind)) }

func listKey(kind Kind) string {
	switch kind {
	case Source:
		return "sources"
	case Channel:
		return "channels"
	case Sink:
		return "sinks"
	default:
		return "sinkgroups"
	}
}

func (a *Agent) list(kind Kind) *[]*Component {
	switch kind {
	case Source:
		return &a.Sources
	case Channel:
		return &a.Channels
	case Sink:
		return &a.Sinks
	default:
		return &a.Groups
	}
}

// Components returns every listed component, each followed by its parts. Callers must not modify it.
func (a *Agent) Components() []*Component { return a.all }

// Parts returns a source's interceptors and selector, or a group's processor. Callers must not modify it.
func (c *Component) Parts() []*Component { return c.parts }

// Owner returns the source or group that a part belongs to, or else the component itself.
func (c *Component) Owner() *Component {
	if c.Parent != nil {
		return c.Parent
	}
	return c
}

// Batch returns a source's or sink's events per transaction, under whatever key its type uses. It is
// Unknown where the sender decides, and Imposed, with no key, where the type moves one event at a time.
func (c *Component) Batch() Value {
	if key := c.keys.batch; key != "" {
		return c.Get(key)
	}
	switch c.Component {
	case "flume/sink/logger", "flume/sink/http", "flume/sink/irc", "flume/source/netcat", "flume/source/netcatudp",
		"flume/source/syslogtcp", "flume/source/syslogudp":
		return Value{Config: c.Config, Text: "1", Origin: Imposed}
	default:
		return Value{Config: c.Config}
	}
}

// Capacity returns the most events that a channel holds. It is Unknown for a Kafka channel or a
// plugin. For a spillable channel it is the part on disk.
func (c *Component) Capacity() Value {
	switch c.Type {
	case "memory", "file", "pseudo_txn":
		return c.Get("capacity")
	case "spillablememory":
		return c.Get("overflowCapacity")
	default:
		return Value{Config: c.Config, Key: "capacity"}
	}
}

// TransactionCapacity returns the most events in one of a channel's transactions. It is Unknown for
// a channel that has no such limit, whatever the file says.
func (c *Component) TransactionCapacity() Value {
	if c.Facts("transactionCapacity") != nil {
		return c.Get("transactionCapacity")
	}
	return Value{Config: c.Config, Key: "transactionCapacity"}
}

// KindTitle is a kind's name in a sentence.
func KindTitle(kind Kind) string {
	if kind == SinkGroup {
		return "sink group"
	}
	return string(kind)
}

func label(kind Kind, name string) string {
	return string(strconv.AppendQuote(append(append(make([]byte, 0, 64), KindTitle(kind)...), ' '), name))
}
