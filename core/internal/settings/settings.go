// Package settings is what every reader produces: keys and values with their positions, whatever
// form they were written in.
package settings

import (
	"slices"

	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// Role is what a document is for.
type Role string

// The roles. Producer and Consumer cover the Java and the old Scala clients.
const (
	Flume      Role = "flume"
	Broker     Role = "broker"
	Topic      Role = "topic"
	Producer   Role = "producer"
	Consumer   Role = "consumer"
	Librdkafka Role = "librdkafka"
	// JVM documents hold one setting per flag: "-Xmx" = "4g", "-XX:MaxDirectMemorySize" = "1g",
	// "-XX:+UseG1GC" = "", "-Dname" = "value".
	JVM      Role = "jvm"
	Workload Role = "workload"
	// Log, Metrics and Lag documents hold no settings: diagnosis reads their span of the file.
	Log     Role = "log"
	Metrics Role = "metrics"
	Lag     Role = "lag"
	// Other is Kafka software that is recognised and not judged: Connect, Streams, MirrorMaker.
	Other Role = "other"
)

// Roles lists the roles that a user may give a file.
func Roles() []Role {
	return []Role{Flume, Broker, Topic, Producer, Consumer, Librdkafka, JVM, Workload, Log, Metrics, Lag}
}

// Setting is one key and value.
type Setting struct {
	// Key and Value are what the software is given: decoded, and with the key in Kafka's or
	// Flume's own spelling. Value is not trimmed.
	Key, Value string
	File       *source.File
	// Span covers the whole entry. It is empty for a setting that a form implies.
	Span, KeySpan, ValueSpan source.Span
	// Damaged marks a setting whose text has a fault that the reader has reported. Rules stay
	// quiet about it.
	Damaged bool
	// Placeholder marks a value that is filled in later, such as ${X} or {{ x }}.
	Placeholder bool
	// Echoed marks a value that software printed, which may only be its default. It counts as the
	// effective value, but not as a key that the user set.
	Echoed bool
	// isInherited marks an implied setting that Document.Inherit added.
	isInherited bool
	// Branch numbers the arm of a script's if or case that an assignment stands in. It is 0 outside any.
	Branch int32
	// Resolution is set only by forms.ReadContent.
	Resolution *Resolution

	// inner is the setting that this one was translated or restored from, which the inner editor knows.
	inner *Setting
}

// Implied reports whether the form supplies the setting, so that no text holds it.
func (s *Setting) Implied() bool { return s.Span.Start == s.Span.End }

// Document is the settings of one component, or of one Flume file. A file may hold several.
type Document struct {
	File *source.File
	Span source.Span
	// Form names the reader, such as "properties" or "compose".
	Form string
	// FromYAML marks text that a YAML parser reads first, which takes any encoding with a BOM.
	FromYAML bool
	// Pasted marks a part of a text that is no file as it stands, and may run on into another config.
	Pasted bool
	// Role is empty where the form does not tell, until the document is classified.
	Role Role
	// Name is the service, profile or topic, where the form gives one.
	Name string
	// Scope is the path of the map or list that contains the settings. It is empty at the top level.
	Scope string
	// Owner is the product that a JVM document starts.
	Owner release.Product
	// Settings are in file order, repeated keys included.
	Settings []*Setting
	Faults   []Fault
	// Proved holds the versions that the text proves, such as by an image tag.
	Proved release.Versions
	// Unpinned marks an image whose tag names no release, so that no other file can speak for it.
	Unpinned bool
	// Vendor names a build that may have keys of its own.
	Vendor string
	// Partial marks a form that supplies further keys out of our sight, so a missing required key
	// is no finding.
	Partial bool
	// Imports are a container's other sources of variables, highest precedence first. UnresolvedImports are those, direct or
	// transitive, that its pipeline lacks.
	Imports, UnresolvedImports []Import
	// IsConfigMapData marks the variables of the ConfigMap called Name, and IsImported a document that another one imports.
	IsConfigMapData, IsImported bool
	// Facts are stated beside the keys, by name: see the Fact constants.
	Facts map[string]*Setting
	// Spell returns the form's own name for a key. It is nil where keys are written as they are.
	Spell func(key string) string
	// Editor is nil when the text cannot be edited.
	Editor Editor

	spare []Setting
}

// NewDocument starts the document of a section.
func NewDocument(section source.Section, form string) *Document {
	return &Document{File: section.File, Span: section.Span, Form: form}
}

// NewWorkload returns the document of a sluice.yaml, which holds no settings.
func NewWorkload(section source.Section) *Document {
	return &Document{File: section.File, Span: section.Span, Form: "yaml", Role: Workload}
}

// Reserve makes room for about as many further settings, so that a long file costs one allocation.
func (d *Document) Reserve(count int) {
	if d.Settings = slices.Grow(d.Settings, count); len(d.spare) < count {
		d.spare = make([]Setting, count)
	}
}

// Append adds a setting of the document's file, and returns it.
func (d *Document) Append(s Setting) *Setting {
	if len(d.spare) == 0 {
		d.spare = make([]Setting, min(1+len(d.Settings)/4, 64))
	}
	added := &d.spare[0]
	*added, added.File = s, d.File
	d.Settings, d.spare = append(d.Settings, added), d.spare[1:]
	return added
}

// Find returns the last setting with a key, or nil.
func (d *Document) Find(key string) *Setting {
	for _, s := range slices.Backward(d.Settings) {
		if s.Key == key {
			return s
		}
	}
	return nil
}

// Imply adds a setting that the form supplies, unless the document has the key. Findings about it
// point at the offset.
func (d *Document) Imply(key, value string, at int) {
	if d.Find(key) == nil {
		span := source.Span{Start: at, End: at}
		d.Settings = append(d.Settings, &Setting{
			Key: key, Value: value, File: d.File, Span: span, KeySpan: span, ValueSpan: span, Placeholder: HasPlaceholder(value),
		})
	}
}

// Anchor returns the setting that a new one should follow: the given one if the text holds it,
// else the last that it holds, else nil.
func (d *Document) Anchor(after *Setting) *Setting {
	if after != nil && !after.Implied() {
		return after
	}
	for _, s := range slices.Backward(d.Settings) {
		if !s.Implied() {
			return s
		}
	}
	return nil
}

// State records a fact.
func (d *Document) State(fact string, s *Setting) {
	if d.Facts == nil {
		d.Facts = map[string]*Setting{}
	}
	d.Facts[fact] = s
}

// The names in Document.Facts.
const (
	FactPartitions = "partitions" // of a topic
	FactReplicas   = "replicas"   // a topic's replication factor
	FactBrokers    = "brokers"    // brokers that share a document
	FactZooKeeper  = "zookeeper"  // the section of a Strimzi cluster that runs on it
	FactAgent      = "agent"      // the agent that a flume-ng command starts
	FactAgentFile  = "agentFile"  // the config file that it names
)

// Fault is a mistake in the text itself, such as a BOM or an inline comment.
type Fault struct {
	// Rule is the id of the rule that documents it.
	Rule string
	// Severity overrides the rule's when it is set.
	Severity report.Severity
	Span     source.Span
	// Setting is the one that the fault damages, if any.
	Setting *Setting
	// InKey marks a fault that makes the software miss the key. Any other spoils the value.
	InKey   bool
	Message string
	Details []string
	Fixes   []report.Fix
	// Mend is this fault's share of the one fix that mends all of its kind in a document.
	Mend []source.Replacement
	// Intent is the report.Edit.Intent of Mend. It is empty where the reader has already applied Mend.
	Intent string
}

// Editor writes changes in a document's own form, touching only the bytes that it must. Keys are
// in Kafka's or Flume's spelling. A method returns nil for a change that the form cannot express.
type Editor interface {
	Set(s *Setting, value string) []report.Edit
	// Add puts a new setting after another, or at the end when that is nil.
	Add(key, value string, after *Setting) []report.Edit
	Rename(s *Setting, key string) []report.Edit
	Remove(s *Setting) []report.Edit
}
