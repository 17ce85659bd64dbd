package flume

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
)

var missingChannel = &rule.Rule{
	ID: "flume/missing-channel", Severity: report.Error, Stage: rule.Load,
	Summary: "A source or sink is not bound to a channel",
	Explanation: "A source names its channels in `channels`, and a sink names its one channel in `channel`. Flume drops either without that " +
		"line. Examples on the web often leave both lines out, and then nothing starts.",
	Evidence: "SourceConfiguration and SinkConfiguration, 1.6 to 1.11",
	Examples: []rule.Example{
		{Bad: intake + fileRoll + "a1.sinks.k1.channels = c1\n", Good: simple},
		{Bad: lists + netcat + fileChannel + fileRoll, Good: simple},
	},
	Check: eachFault(causedBy(pipeline.NoChannel), func(p *rule.Pass, c *pipeline.Component, f pipeline.Fault) {
		key := c.BindingKey()
		if s := c.Line("channels"); c.Kind == pipeline.Sink && s != nil && len(meantNames(c.Written(s))) > 1 {
			reportSeveralChannels(p, c, c.Written(s))
			return
		}
		if reportMisplaced(p, c, f) {
			return
		}
		problem := rule.Problem{
			At:      rule.AtValue(f.Value),
			Message: fmt.Sprintf("%s is bound to no channel: %s is missing", c.Label, c.Prefix+key),
			Details: []string{outcome(c, f.Effect)},
		}
		for _, channel := range likelyChannels(c) {
			if !isUsableName(channel.Name) {
				continue
			}
			fix := rule.Judgement(fmt.Sprintf("Add %s = %s", c.Prefix+key, channel.Name), c.Set(key, channel.Name))
			problem.Fixes = append(problem.Fixes, fix)
		}
		p.Report(problem)
	}),
}

// likelyChannels returns a few channels to offer a source or sink: those that lack one, or else any.
func likelyChannels(c *pipeline.Component) []*pipeline.Component {
	const most = 3
	channels := suspects(c.Agent.Channels)
	loose := slices.DeleteFunc(slices.Clone(channels), func(channel *pipeline.Component) bool {
		return c.Kind == pipeline.Source && len(channel.Sources) > 0 || c.Kind == pipeline.Sink && len(channel.Sinks) > 0
	})
	if len(loose) > 0 {
		channels = loose
	}
	return channels[:min(len(channels), most)]
}

func reportSeveralChannels(p *rule.Pass, sink *pipeline.Component, binding pipeline.Value) {
	p.Report(rule.Problem{
		At:      rule.AtValue(binding),
		Message: fmt.Sprintf("%s names several channels, but a sink drains exactly one", sink.Label),
		Details: []string{outcome(sink, pipeline.Drops), "Name one channel in " + sink.Prefix + "channel, and give each of the others a sink of its own."},
	})
}

var unknownChannel = &rule.Rule{
	ID: "flume/unknown-channel", Severity: report.Error, Stage: rule.Load,
	Summary: "A source or sink names a channel that the agent does not have",
	Explanation: "Flume drops a sink whose channel is unknown or that names two, and a source none of whose channels is known. " +
		"If a source has one good channel, Flume removes the unknown names without a word, which is a warning here.",
	Evidence: "FlumeConfiguration, 1.6 to 1.11",
	Examples: []rule.Example{
		{Bad: intake + fileRoll + "a1.sinks.k1.channel = ch1\n", Good: simple},
		{Bad: outlet + netcat + "a1.sources.r1.channels = c1 c2\n", Good: simple},
	},
	Check: eachFault(causedBy(pipeline.UnknownChannel), func(p *rule.Pass, c *pipeline.Component, f pipeline.Fault) {
		if c.Kind == pipeline.Sink && len(meantNames(f.Value)) > 1 {
			reportSeveralChannels(p, c, f.Value)
			return
		}
		if c.Kind == pipeline.Source && hasComma(f.Value.Text) || c.Agent.IsUnlisted(pipeline.Channel, f.Name) || listHasComma(p, c.Agent.List(pipeline.Channel)) {
			return
		}
		problem := rule.Problem{
			At: rule.AtValue(f.Value), Severity: severityOf(f),
			Message: fmt.Sprintf("%s names channel %q, which agent %q does not have", c.Label, f.Name, c.Agent.Name),
			Details: []string{outcome(c, f.Effect)},
		}
		if f.Effect == pipeline.Ignores {
			problem.Details[0] = "Flume removes the name without a word, and writes to the source's other channels."
		}
		if len(c.Agent.Channels) > 0 {
			problem.Details = append(problem.Details, "The agent lists "+quotedSeries("and", namesOf(c.Agent.Channels))+".")
		}
		if meant := meantChannel(c, f.Name); meant != nil {
			problem.Fixes = replaceName(f.Value, f.Name, meant.Name)
		}
		p.Report(problem)
	}),
}

func meantChannel(c *pipeline.Component, name string) *pipeline.Component {
	if likely := likelyChannels(c); len(likely) == 1 {
		return likely[0]
	}
	return meantComponent(c.Agent, pipeline.Channel, name)
}

var looseChannel = &rule.Rule{
	ID: "flume/loose-channel", Severity: report.Warning,
	Summary: "A channel has no sink, or no source",
	Explanation: "A channel with a source and no sink fills up, and then blocks the source, and with it the source's other channels. " +
		"One with no source stays empty. A Kafka channel needs only one side. Silence the rule while you drain a file channel.",
	Evidence: "AbstractConfigurationProvider and ChannelProcessor, 1.6 to 1.11",
	Examples: []rule.Example{{
		Bad:  header + "a1.sources = r1\na1.channels = c1\n" + netcatSource + fileChannel,
		Good: header + "a1.sources = r1\na1.channels = c1\n" + netcatSource + kafkaChannel,
	}},
	Check: eachOf(pipeline.Channel, func(p *rule.Pass, c *pipeline.Component) {
		if len(c.Sources) > 0 && len(c.Sinks) > 0 || !isSoundlyWired(p, c.Agent) {
			return
		}
		problem := rule.Problem{At: at(c)}
		switch {
		case len(c.Sources) == 0 && len(c.Sinks) == 0:
			problem.Message, problem.Details = c.Label+" has no source and no sink", []string{"Flume removes it."}
		case c.Type == "kafka" || c.Type == "":
			return
		case len(c.Sinks) == 0:
			problem.Message = "no sink drains " + c.Label
			problem.Details = []string{"It fills up, and then " + c.Sources[0].Label + " can store nothing more."}
		default:
			problem.Message = "no source feeds " + c.Label
			problem.Details = []string{"No new event reaches " + c.Sinks[0].Label + "."}
		}
		p.Report(problem)
	}),
}

// isSoundlyWired reports whether an agent's links are all as its author meant, so that a loose end
// is a mistake of its own.
func isSoundlyWired(p *rule.Pass, agent *pipeline.Agent) bool {
	type wiringOf struct{ *pipeline.Agent }
	return remembered(p, wiringOf{agent}, func() bool {
		return agent.Whole && !slices.ContainsFunc(agent.Unlisted, isDangling) && !slices.ContainsFunc(agent.Components(), isMiswired)
	})
}

func isMiswired(c *pipeline.Component) bool {
	return c.Parent == nil && c.HasFault(pipeline.NoType, pipeline.NoChannel, pipeline.UnknownChannel) ||
		(c.Kind == pipeline.Source || c.Kind == pipeline.Sink) && !c.Get(c.BindingKey()).Known()
}

// isDangling reports whether an unlisted component is one that the agent lacks.
func isDangling(c *pipeline.Component) bool {
	return c.Kind != pipeline.SinkGroup && c.Line("type") != nil && (len(c.Agent.Listed(c.Kind)) == 0 || c.Kind != pipeline.Channel && isBoundToLooseEnd(c))
}

// isBoundToLooseEnd reports whether an unlisted source or sink is what one of the channels lacks.
func isBoundToLooseEnd(c *pipeline.Component) bool {
	return slices.ContainsFunc(c.Get(c.BindingKey()).Names(), func(name string) bool {
		channel := c.Agent.Find(pipeline.Channel, name)
		return channel != nil && (c.Kind == pipeline.Source && len(channel.Sources) == 0 || c.Kind == pipeline.Sink && len(channel.Sinks) == 0)
	})
}
