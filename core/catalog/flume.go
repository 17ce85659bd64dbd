package catalog

import (
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/core/release"
)

// Flume has no key table of its own, so those under data/flume are read from its source. A name that
// ends in ".*" stands for every key with that start, and a leading "*." for any first segment. Their traits,
// beside "alias", "deprecated" and "ignorecase", are:
//
//	required[=COND]  Flume drops the component without the key, always or when COND holds
//	when=COND        the key is read only when COND holds
//	batch            the key gives the events per channel transaction
//	unparsed=HOW     what text that is no number leads to; without it, the component is dropped
//	outside=HOW      the same for a value outside the range, the listed values or the format
//	format=NAME      the value's syntax: such as regex, charset, url or topic
//	plugin           a class name is allowed beside the listed values
//	suffix=TEXT      a listed value may be followed by TEXT
//	owner=KEY        the keys of this pattern are read only by a plugin that KEY names
//
// HOW is "default" (the default is used), "ignored" or "run" (it fails once started). COND lists
// alternatives with commas: KEY (it is set), !KEY (it is not) or KEY:VALUE.

// FlumeAgent is the table of an agent's own keys, which list its components.
const FlumeAgent Component = "flume/agent"

// FlumeKind is the part that a component plays in a Flume agent.
type FlumeKind string

// The kinds. A sink group has no types: its processor does.
const (
	FlumeSource      FlumeKind = "source"
	FlumeChannel     FlumeKind = "channel"
	FlumeSink        FlumeKind = "sink"
	FlumeSinkGroup   FlumeKind = "sinkgroup"
	FlumeInterceptor FlumeKind = "interceptor"
	FlumeSelector    FlumeKind = "selector"
	FlumeProcessor   FlumeKind = "processor"
)

// FlumeKinds lists every kind.
func FlumeKinds() []FlumeKind {
	return []FlumeKind{FlumeSource, FlumeChannel, FlumeSink, FlumeSinkGroup, FlumeInterceptor, FlumeSelector, FlumeProcessor}
}

// Table holds the keys that every component of the kind has, such as "type" and "channels". A
// type's own table does not repeat them.
func (k FlumeKind) Table() Component { return Component("flume/" + k) }

// FlumeType is a source, channel, sink, interceptor, selector or processor that ships with Flume.
type FlumeType struct {
	Kind FlumeKind `json:"kind"`
	// Name is sluice's short name, such as "kafka" or "file_roll".
	Name string `json:"name"`
	// Alias may be written, in any case, in place of Class. It is empty where Flume has none.
	Alias string    `json:"alias,omitempty"`
	Class string    `json:"class"`
	Table Component `json:"table"`
	// Since is the first release that ships it. Until is the first that does not; zero means current.
	Since   release.Version `json:"since"`
	Until   release.Version `json:"until,omitzero"`
	Summary string          `json:"summary"`
	// Relocation is nil unless a release moved the type to another project or class.
	Relocation *FlumeRelocation `json:"relocation,omitempty"`
}

// Spelling is what to write as the component's type.
func (t FlumeType) Spelling() string {
	if t.Alias != "" {
		return t.Alias
	}
	return t.Class
}

// In reports whether a release has the type, in its own distribution or in a separate project: see RelocationIn.
func (t FlumeType) In(v release.Version) bool { return between(v, t.Since, t.Until) }

var flumeTypes = sync.OnceValue(func() map[FlumeKind][]FlumeType {
	byKind := map[FlumeKind][]FlumeType{}
	for row := range rowsOf(dataFile("flume/types")) {
		cell := strings.Split(row, "\t")
		t := FlumeType{
			Kind: FlumeKind(cell[0]), Name: cell[1], Table: Component("flume/" + cell[0] + "/" + cell[1]),
			Since: release.MustParse(cell[3]), Class: "org.apache.flume." + cell[5], Summary: cell[6],
		}
		if cell[2] != "" {
			t.Alias = t.Name
		}
		if cell[4] != "" {
			t.Until = release.MustParse(cell[4])
		}
		byKind[t.Kind] = append(byKind[t.Kind], t)
	}
	addRelocations(byKind)
	return byKind
})

// AllFlumeTypes returns the types of a kind that any release ships. Callers must not modify it.
func AllFlumeTypes(kind FlumeKind) []FlumeType { return flumeTypes()[kind] }

// FlumeTypes returns the types of a kind that one release ships.
func FlumeTypes(kind FlumeKind, v release.Version) []FlumeType {
	return slices.DeleteFunc(slices.Clone(AllFlumeTypes(kind)), func(t FlumeType) bool { return !t.In(v) })
}

// FindFlumeType resolves a "type" value as Flume does: an alias in any case, or the exact class
// name. The type may belong to any release: see FlumeType.In.
func FindFlumeType(kind FlumeKind, spelling string) (FlumeType, bool) {
	types := AllFlumeTypes(kind)
	for i := range types {
		t := &types[i]
		if t.Class == spelling || t.Alias != "" && strings.EqualFold(t.Alias, spelling) || t.Relocation != nil && t.Relocation.Class == spelling {
			return *t, true
		}
	}
	return FlumeType{}, false
}

// MatchFlumeKey is Lookup that also tries the table's patterns, longest first: "filegroups.web"
// finds "filegroups.*", and "eu.selector.type" finds "*.selector.*".
func MatchFlumeKey(c Component, v release.Version, name string) (Key, bool) {
	table := TableOf(c)
	if key := table.Find(v, name); key != nil {
		return *key, true
	}
	const deepestPattern = 5 // dots, as in the JDBC channel's long keys
	var found Key
	for end, dots := 0, 0; dots < deepestPattern; dots++ {
		dot := strings.IndexByte(name[end:], '.')
		if dot < 0 {
			break
		}
		end += dot + 1
		if key := table.Find(v, name[:end]+"*"); key != nil {
			found = *key
		} else if dots == 1 {
			if key := table.Find(v, "*"+name[strings.IndexByte(name, '.'):end]+"*"); key != nil {
				found = *key
			}
		}
	}
	return found, found.Name != ""
}

// BundledKafkaClient returns the version of the Kafka client that a Flume release ships. From 2.0 it is
// that of the separate logging-flume-kafka project.
func BundledKafkaClient(flume release.Version) release.Version {
	switch {
	case flume.Before("1.7"):
		return release.MustParse("0.8.1.1")
	case flume.Before("1.9"):
		return release.MustParse("0.9.0.1")
	case flume.Before("1.10"):
		return release.MustParse("2.0.1")
	case flume.Before("2.0"):
		return release.MustParse("2.7.2")
	default:
		return release.MustParse("4.4.0")
	}
}
