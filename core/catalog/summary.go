package catalog

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/release"
)

// Components lists every key table: Kafka's, then Flume's.
func Components() []Component {
	all := []Component{Broker, Topic, Producer, Consumer, Librdkafka, ScalaProducer, ScalaConsumer, FlumeAgent}
	for _, kind := range FlumeKinds() {
		all = append(all, kind.Table())
		for _, t := range AllFlumeTypes(kind) {
			all = append(all, t.Table)
		}
	}
	return slices.Compact(all)
}

// Title names the component for a reader, as in "Kafka broker" or "Flume hdfs sink".
func (c Component) Title() string {
	switch c {
	case Broker, Topic:
		return "Kafka " + string(c)
	case Producer, Consumer:
		return "Java " + string(c)
	case ScalaProducer, ScalaConsumer:
		return "Scala " + strings.TrimPrefix(string(c), "scala-")
	case Librdkafka:
		return string(c)
	}
	kind, name, _ := strings.Cut(strings.TrimPrefix(string(c), "flume/"), "/")
	return strings.Join(strings.Fields("Flume "+name+" "+kind), " ")
}

// Offered reports whether a key is one to suggest: a real name that can be written in a file.
func (k Key) Offered() bool {
	return !strings.HasSuffix(k.Name, "*") && !k.Is("internal") && !k.Is("callback") && !k.Is("refused")
}

// Summary gives a key's facts in one line, as in "int, default 100, at least 1".
func (k Key) Summary() string {
	facts := []string{string(k.Type)}
	required, _ := k.Trait("required")
	switch {
	case k.HasDefault && k.Default == "":
		facts = append(facts, "empty by default")
	case k.HasDefault:
		facts = append(facts, "default "+k.Default)
	case k.Is("required") && required == "":
		facts = append(facts, "required")
	}
	switch {
	case k.Min != "" && k.Max != "":
		facts = append(facts, k.Min+" to "+k.Max)
	case k.Min != "":
		facts = append(facts, "at least "+k.Min)
	case k.Max != "":
		facts = append(facts, "at most "+k.Max)
	}
	if also, ok := k.Trait("also"); ok {
		facts = append(facts, "or "+also)
	}
	if len(k.Values) > 0 {
		facts = append(facts, "takes "+strings.Join(k.Values, " | "))
	}
	if target, ok := k.Trait("alias"); ok {
		facts = append(facts, "another name for "+target)
	}
	if k.Is("dynamic") {
		facts = append(facts, "changeable on a running broker")
	}
	if k.Is("deprecated") {
		facts = append(facts, "deprecated")
	}
	return strings.Join(facts, ", ")
}

// Entry is all that the catalog says of one key of one component.
type Entry struct {
	Component   Component `json:"component"`
	Title       string    `json:"title"`
	Name        string    `json:"name"`
	Description string    `json:"description,omitempty"`
	// URL is the upstream page.
	URL string `json:"url,omitempty"`
	// Periods come oldest first.
	Periods []Period `json:"periods"`
}

// Period is a run of releases over which a key's Summary is the same.
type Period struct {
	Since release.Version `json:"since"`
	// Last is its last release. Zero means that it still holds.
	Last    release.Version `json:"last,omitzero"`
	Summary string          `json:"summary"`
}

// Releases words the period, as in "2.5.0 and later".
func (p Period) Releases() string {
	switch {
	case p.Last.IsZero():
		return p.Since.String() + " and later"
	case p.Last == p.Since:
		return p.Since.String()
	default:
		return p.Since.String() + " to " + p.Last.String()
	}
}

// EntryOf returns a key's entry, and whether any release has the key.
func EntryOf(c Component, name string) (Entry, bool) {
	entry := Entry{Component: c, Title: c.Title(), Name: name, Description: Describe(c, name)}
	var previous Key
	var latest release.Version
	for _, key := range History(c, name) {
		period := Period{Since: key.Since, Summary: key.Summary()}
		for _, v := range KnownReleases(c.Product()) {
			if key.In(v) {
				latest = v
			}
		}
		if !key.Until.IsZero() {
			period.Last = latest
		}
		if last := len(entry.Periods) - 1; last >= 0 && previous.Until == key.Since && entry.Periods[last].Summary == period.Summary {
			entry.Periods[last].Last = period.Last
		} else {
			entry.Periods = append(entry.Periods, period)
		}
		previous = key
	}
	if len(entry.Periods) == 0 {
		return Entry{}, false
	}
	entry.URL = DocURL(c, latest, name)
	return entry, true
}
