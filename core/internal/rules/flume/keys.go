package flume

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

var unknownKey = &rule.Rule{
	ID: "flume/unknown-key", Severity: report.Warning,
	Summary: "A component does not read this key",
	Explanation: "Flume never reports a key that it does not know, so the setting keeps its default. Keys are case-sensitive, and many need a prefix: " +
		"the HDFS sink reads `hdfs.batchSize` and ignores `batchSize`. A key of another release or another type is named as that. " +
		"Correcting a key changes a value in a running component, so look at the value first.",
	Evidence: "Context, and the configure method of each bundled component, 1.6 to 1.11",
	Examples: []rule.Example{
		{Bad: intake + hdfsSink + "a1.sinks.k1.batchSize = 1000\n", Good: intake + hdfsSink + "a1.sinks.k1.hdfs.batchSize = 1000\n"},
		{Flume: "1.7", Bad: intake + kafkaSink + "a1.sinks.k1.allowTopicOverride = false\n", Good: intake + kafkaSink},
		{Flume: "1.8", Good: intake + kafkaSink + "a1.sinks.k1.allowTopicOverride = false\n"},
	},
	Check: func(p *rule.Pass) {
		notePlugins(p)
		eachOf(pipeline.Source, reportUntypedSelector)(p)
		told := reportedLines(p)
		eachComponent(p, func(c *pipeline.Component) {
			for _, s := range c.Unread {
				if isJudged(c) && !s.Implied() && !told(s) {
					reportUnknownKey(p, c, c.Written(s))
				}
			}
		})
	},
}

func reportUnknownKey(p *rule.Pass, c *pipeline.Component, v pipeline.Value) {
	if isTypeGuessed(c) || isMeantToMultiplex(c) || isWrittenForLaterKafkaKeys(c, v.Key) {
		return
	}
	problem, meant := rule.Problem{At: rule.AtKey(v.Setting), Message: titleOf(c) + " does not read " + v.Key}, meantKey(c, v.Key)
	if reason := reasonUnread(c, v.Key, meant); reason != "" {
		problem.Details = []string{reason}
	} else if meant != "" {
		problem.Message += ": the key is " + meant
		problem.Details, problem.Fixes = correction(c, v, meant, p.IsReleaseKnown(c.Doc, release.Flume))
	} else if other := typeThatReads(c, v.Key); other != "" {
		problem.Details = []string{"It is a key of the " + other + "."}
	} else if c.Doc.Vendor != "" || c.Version.Compare(catalog.NewestKnown(release.Flume)) > 0 {
		problem.Severity = report.Note
	}
	p.Report(problem)
}

// isMeantToMultiplex holds for a selector that has mappings and is left to replicate.
func isMeantToMultiplex(c *pipeline.Component) bool {
	return c.Kind == pipeline.Selector && c.Type == "replicating" && len(c.Under("mapping.")) > 0
}

func reportUntypedSelector(p *rule.Pass, source *pipeline.Component) {
	selector := source.Selector
	if !isMeantToMultiplex(selector) {
		return
	}
	problem := rule.Problem{
		At:      rule.AtKey(selector.Under("mapping.")[0]),
		Message: fmt.Sprintf("%s ignores its mappings, since selector.type is not multiplexing", source.Label),
		Details: []string{"It puts every event in all of its channels."},
		Fixes:   fixes(set(selector.Config, "type", "multiplexing")),
	}
	if s := misplaced(selector, "type"); s != nil && selector.Line("type") == nil {
		problem.At, problem.Fixes = rule.AtKey(s), fixes(rule.Judgement("Rename it to "+selector.Prefix+"type", rekey(selector, s, "type")))
	}
	p.Report(problem)
}

// isTypeGuessed reports whether an excerpt leaves a channel's type open: its keys fit several.
func isTypeGuessed(c *pipeline.Component) bool {
	return c.Kind == pipeline.Channel && c.Line("type") == nil
}

// isWrittenForLaterKafkaKeys holds where missing-key has said that a component needs 1.6's keys.
func isWrittenForLaterKafkaKeys(c *pipeline.Component, key string) bool {
	return c.Version.Before("1.7") && strings.HasPrefix(key, "kafka.") && c.HasFault(pipeline.MissingKey)
}

func titleOf(c *pipeline.Component) string {
	switch c.Kind {
	case pipeline.SinkGroup:
		return c.Label
	case pipeline.Selector, pipeline.Processor:
		return "the " + c.Type + strings.TrimPrefix(c.Label, "the")
	default:
		return c.Type + " " + c.Label
	}
}

// correction says what a misspelt key costs, and offers the right one.
func correction(c *pipeline.Component, v pipeline.Value, meant string, isReleaseKnown bool) ([]string, []report.Fix) {
	// On another release the misspelt key may be a real one, or the intended key may be unread or have another default.
	isReleaseIndependent := isReleaseKnown || len(catalog.History(c.Component, v.Key)) == 0 && hasConstantDefault(c.Component, meant)
	used := c.Get(meant)
	if used.Origin == pipeline.FromLine {
		isRedundant := used.Text == v.Text && (isReleaseKnown || len(catalog.History(c.Component, v.Key)) == 0)
		return []string{fmt.Sprintf("Flume uses %s.", used)}, fixes(pipeline.NewFix("Remove the line", isRedundant, c.Remove(v.Setting)))
	}
	var details []string
	if used.Known() && used.Text != v.Text {
		details = []string{"Flume says nothing, and uses " + used.String() + "."}
	}
	unchanged := isReleaseIndependent && used.Known() && v.Known() && used.Text == v.Text
	return details, fixes(pipeline.NewFix("Rename it to "+meant, unchanged, c.Rename(v.Setting, meant)))
}

// hasConstantDefault reports whether a key has the same default in every release that reads it.
func hasConstantDefault(component catalog.Component, key string) bool {
	history := catalog.History(component, key)
	return len(history) > 0 && !slices.ContainsFunc(history, func(k catalog.Key) bool { return !k.HasDefault || k.Default != history[0].Default })
}

// reasonUnread explains the keys that have no right spelling here.
func reasonUnread(c *pipeline.Component, key, meant string) string {
	if facts := c.MatchElsewhere(key); facts.Name != "" && facts.Name != "kafka.*" && meant == "" {
		if facts.Since.Compare(c.Version) > 0 {
			return fmt.Sprintf("Flume reads it from %s on, and this is %s.", facts.Since, c.Version)
		}
		return fmt.Sprintf("Flume stopped reading it in %s.", facts.Until)
	}
	switch isSize := key == "capacity" || key == "transactionCapacity" || key == "keep-alive"; {
	case c.Component == "flume/channel/kafka" && (isSize || key == "byteCapacity"):
		return "A Kafka channel has no limits of its own: the topic's retention decides what it holds."
	case c.Type == "spillablememory" && isSize:
		return "The channel overwrites it. Its sizes are memoryCapacity and overflowCapacity, and its wait is overflowTimeout."
	case c.Type == "hdfs" && key == "hdfs.txnEventMax":
		return "Releases before 1.4 read it. Now hdfs.batchSize sets the events per transaction."
	case c.Type == "kafka" && strings.HasSuffix(key, "serializer.class"):
		return "It is a key of Kafka's old Scala producer. Flume sends each body as it is, so none is needed."
	case c.Type == "twitter" && key == "keywords":
		return "The bundled source reads the sample stream, and cannot filter it."
	case c.Type == "logger" && bare(key) == "batchsize":
		return "The logger sink takes one event per transaction."
	case c.Kind == pipeline.Source && (c.Type == "avro" || c.Type == "thrift" || c.Type == "http") && bare(key) == "batchsize":
		return "The sender decides the size of each batch."
	case c.Kind == pipeline.Source && c.Type == "kafka" && strings.Contains(strings.ToLower(key), "thread"):
		return "A Kafka source has one thread. For more, declare more sources in the same consumer group."
	default:
		return ""
	}
}

// typeThatReads names another bundled type that has the key, preferring one of the same kind.
func typeThatReads(c *pipeline.Component, key string) string {
	for _, kind := range append([]pipeline.Kind{c.Kind}, pipeline.Source, pipeline.Channel, pipeline.Sink) {
		for _, t := range catalog.FlumeTypes(kind, c.Version) {
			if facts, known := catalog.Lookup(t.Table, c.Version, key); known && t.Table != c.Component && !facts.Is("deprecated") {
				return t.Name + " " + string(kind)
			}
		}
	}
	return ""
}
