package flume

import (
	"fmt"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

var overriddenKey = &rule.Rule{
	ID: "flume/overridden-key", Severity: report.Warning,
	Summary: "Another key, or Flume itself, takes this setting's effect away",
	Explanation: "Some keys count only when another is on, as `hdfs.roundValue` does with `hdfs.round`. A legacy key yields to its successor, and " +
		"`kafka.topics` to `kafka.topics.regex`. Flume also overwrites some keys of its Kafka clients: it always turns auto-commit off.",
	Evidence: "HDFSEventSink, KafkaSource, KafkaSink and KafkaChannel, 1.6 to 1.11",
	Examples: []rule.Example{
		{Bad: outlet + kafkaSource + "a1.sources.r1.kafka.consumer.enable.auto.commit = true\n", Good: outlet + kafkaSource},
		{
			Bad:  intake + hdfsSink + "a1.sinks.k1.hdfs.roundValue = 10\n",
			Good: intake + hdfsSink + "a1.sinks.k1.hdfs.roundValue = 10\na1.sinks.k1.hdfs.round = true\n",
		},
	},
	Check: func(p *rule.Pass) {
		eachLine(p, reportOverridden)
		eachComponent(p, func(c *pipeline.Component) {
			reportSwitchedOff(p, c)
			for _, client := range [...]*pipeline.Config{c.Producer, c.Consumer} {
				if client != nil {
					reportImposed(p, client)
				}
			}
		})
	},
}

func reportOverridden(p *rule.Pass, c *pipeline.Component, s *settings.Setting, facts *catalog.Key) {
	if !facts.Is("alias") && (facts.Name != "kafka.topics" || c.Line("kafka.topics.regex") == nil) {
		return
	}
	v := c.Written(s)
	winner := c.Get(v.Key)
	if winner.Key == "kafka.topics" && c.Get("kafka.topics.regex").Origin == pipeline.FromLine {
		winner = c.Get("kafka.topics.regex")
	}
	if winner.Origin == pipeline.FromLine && winner.Setting != v.Setting && winner.Text != v.Text {
		p.Report(rule.Problem{
			At:      rule.AtKey(v.Setting),
			Message: fmt.Sprintf("%s ignores %s, since %s is set too", c.Label, v.Key, winner.Key),
			Related: []rule.Related{rule.Also(winner)},
			// On a release that is only assumed, this may be the key that counts.
			Fixes: fixes(pipeline.NewFix("Remove the line", p.IsReleaseKnown(c.Doc, release.Flume), c.Remove(v.Setting))),
		})
	}
}

// reportSwitchedOff reports the first key behind each switch that is off.
func reportSwitchedOff(p *rule.Pass, c *pipeline.Component) {
	told := ""
	for s, facts := range c.Lines {
		condition, conditional := facts.Trait("when")
		// Most guides set writeFormat beside DataStream, where it is harmless.
		if !conditional || condition == told || facts.Name == "hdfs.writeFormat" || c.Enables(facts) || c.Written(s).Is(facts.Default) {
			continue
		}
		first, _, _ := strings.Cut(condition, ",")
		key, needed, _ := strings.Cut(first, ":")
		// A switch that is written out was turned off on purpose, or has a finding of its own.
		if current, omitted := leftAtDefault(c, key); omitted {
			told = condition
			p.Report(rule.Problem{
				At:      rule.AtKey(s),
				Message: fmt.Sprintf("%s has no effect with %s", c.KeyOf(s), current),
				Fixes:   fixes(set(c.Config, key, needed)),
			})
		}
	}
}

func reportImposed(p *rule.Pass, client *pipeline.Config) {
	for _, s := range client.Settings {
		written := client.Written(s)
		if forced, ok := client.Forced[written.Key]; ok && forced.Known() && !written.Is(forced.Text) {
			p.Report(rule.Problem{
				At:      rule.AtKey(s),
				Message: fmt.Sprintf("Flume overwrites %s in %s: it uses %s", written.Key, client.Label, forced),
				Fixes:   fixes(pipeline.NewFix("Remove the line", p.IsReleaseKnown(client.Doc, release.Flume), client.Remove(s))),
			})
		}
	}
}

var deprecatedKey = &rule.Rule{
	ID: "flume/deprecated-key", Severity: report.Note,
	Summary:     "A key has a newer name",
	Explanation: "Flume 1.7 renamed the keys of its Kafka components, and 1.9 those for TLS in the HTTP source. The old names still work, with a warning in the log.",
	Evidence:    "KafkaSource, KafkaSink and KafkaChannel, 1.7 to 1.11; HTTPSource, 1.9 to 1.11",
	Examples:    []rule.Example{{Bad: intake + kafkaSink + "a1.sinks.k1.batchSize = 500\n", Good: intake + kafkaSink + "a1.sinks.k1.flumeBatchSize = 500\n"}},
	Check:       func(p *rule.Pass) { eachLine(p, reportDeprecated) },
}

func reportDeprecated(p *rule.Pass, c *pipeline.Component, s *settings.Setting, facts *catalog.Key) {
	if current, isLegacy := facts.Trait("alias"); isLegacy && c.Line(current) == s {
		p.Report(rule.Problem{
			At:      rule.AtKey(s),
			Message: fmt.Sprintf("%s is called %s since Flume %s", facts.Name, current, facts.Since),
			// On a release that is only assumed, the new name may not be read.
			Fixes: fixes(pipeline.NewFix("Rename it to "+current, p.IsReleaseKnown(c.Doc, release.Flume), c.Rename(s, current))),
		})
	}
}
