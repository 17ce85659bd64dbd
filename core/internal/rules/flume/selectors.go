package flume

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/report"
)

var selectorChannel = &rule.Rule{
	ID: "flume/selector-channel", Severity: report.Error, Stage: rule.Load,
	Summary: "A selector names a channel that its source does not feed",
	Explanation: "A multiplexing selector may route only to channels in its source's `channels`, and splits its lists at single spaces. " +
		"Any other name makes Flume drop the source. In a replicating selector's `optional` list such a name makes no channel optional.",
	Evidence: "AbstractChannelSelector and ReplicatingChannelSelector, 1.6 to 1.11",
	Examples: []rule.Example{{
		Bad:  byHost + "a1.sources.r1.selector.mapping.web1 = c3\na1.sources.r1.selector.default = c1\n",
		Good: byHost + "a1.sources.r1.selector.mapping.web1 = c2\na1.sources.r1.selector.default = c1\n",
	}},
	Check: eachFault(causedBy(pipeline.UnknownSelectorChannel), func(p *rule.Pass, c *pipeline.Component, f pipeline.Fault) {
		source := c.Parent
		type routeTo struct{ selector, channel *pipeline.Component }
		// Feeding a channel mends every route to it, so only the first is told.
		channel := c.Agent.Find(pipeline.Channel, f.Name)
		first := remembered(p, routeTo{c, channel}, func() *settings.Setting { return f.Value.Setting })
		if source.HasFault(pipeline.UnknownChannel, pipeline.NoType) || channel != nil && first != f.Value.Setting {
			return
		}
		problem := rule.Problem{
			At: rule.AtValue(f.Value), Severity: severityOf(f),
			Message: fmt.Sprintf("selector.%s names channel %q, which %s does not feed", f.Value.Key, f.Name, source.Label),
			Related: []rule.Related{rule.Also(f.Other)},
		}
		if f.Effect == pipeline.Drops {
			problem.Details = []string{outcome(c, f.Effect)}
		}
		if f.Name == "" || hasComma(f.Name) || strings.Contains(f.Name, "\t") {
			problem.Message = fmt.Sprintf("selector.%s must separate its channels with single spaces", f.Value.Key)
			problem.Fixes = fixes(rule.Judgement("Separate them with single spaces", c.Set(f.Value.Key, strings.Join(meantNames(f.Value), " "))))
		} else if channel != nil && isRewritable(f.Other) {
			problem.Fixes = setNames(f.Other, append(f.Other.Names(), f.Name))
		}
		p.Report(problem)
	}),
}

var balancingSelector = &rule.Rule{
	ID: "flume/load-balancing-selector", Severity: report.Error, Stage: rule.Load,
	Summary: "The load_balancing channel selector cannot be loaded",
	Explanation: "Flume 1.10 and 1.11 ship and document this selector, but their config validation does not know it, by alias or by class, and " +
		"drops the source. For more throughput, put several sinks on one channel: each gets a thread and a share of the events.",
	Evidence: "ChannelSelectorConfiguration and SourceConfiguration, 1.10 and 1.11",
	Examples: []rule.Example{
		{Bad: balancing, Good: twoSinks + fileSink + secondSink + "a1.sinks.k2.channel = c1\n"},
		{Flume: "1.10.0", Bad: balancing, Good: fanOut},
	},
	Check: eachFault(causedBy(pipeline.BrokenType), func(p *rule.Pass, c *pipeline.Component, f pipeline.Fault) {
		p.Report(rule.Problem{
			At:      rule.AtValue(f.Value),
			Message: fmt.Sprintf("Flume %s cannot load its own load_balancing selector", c.Version),
			Details: []string{outcome(c, f.Effect), "Use one channel with several sinks, which share its events."},
		})
	}),
}

const balancing = fanOut + "a1.sources.r1.selector.type = load_balancing\n"

var unroutedEvents = &rule.Rule{
	ID: "flume/unrouted-events", Severity: report.Warning,
	Summary: "A multiplexing selector discards events, or never uses a channel",
	Explanation: "An event whose header matches no `selector.mapping` goes to `selector.default`. Without a default it is discarded, and the source " +
		"counts it as delivered. That is a note, since it may be meant as a filter. It is a warning when nothing sets the header, " +
		"or when no route leads to one of the source's channels.",
	Evidence: "MultiplexingChannelSelector, 1.6 to 1.11",
	Examples: []rule.Example{{
		Bad:  multiplexing + "a1.sources.r1.selector.header = region\na1.sources.r1.selector.mapping.eu = c1\na1.sources.r1.selector.mapping.us = c2\n",
		Good: byHost + "a1.sources.r1.selector.mapping.web1 = c2\na1.sources.r1.selector.default = c1\n",
	}},
	Check: eachOf(pipeline.Source, func(p *rule.Pass, source *pipeline.Component) {
		selector := source.Selector
		if selector.Type != "multiplexing" || !source.Whole || len(selector.Faults) > 0 || source.HasFault(pipeline.UnknownChannel) ||
			slices.ContainsFunc(selector.Settings, func(s *settings.Setting) bool { return s.Placeholder }) || len(selector.Unread) > 0 {
			return
		}
		fate := "go to selector.default"
		if selector.Lacks("default") {
			fate = "are discarded"
		}
		name := selector.Get("header")
		switch unused := unroutedChannel(source); {
		case !maySet(source, name.Text):
			p.Report(rule.Problem{
				At:      rule.AtValue(name),
				Message: fmt.Sprintf("%s routes by header %q, which nothing sets, so all its events %s", source.Label, name.Text, fate),
				Details: []string{"Set the header with an interceptor."},
			})
		case unused != nil:
			p.Report(rule.Problem{
				At:      rule.AtValue(source.Get("channels")),
				Message: fmt.Sprintf("no mapping or default of %s leads to %s", source.Label, unused.Label),
				Details: []string{"The source never writes to it."},
			})
		case selector.Lacks("default"):
			p.Report(rule.Problem{
				At: at(selector), Severity: report.Note,
				Message: fmt.Sprintf("%s has no selector.default, so events that match no mapping are discarded", source.Label),
			})
		}
	}),
}

func unroutedChannel(source *pipeline.Component) *pipeline.Component {
	routed := map[string]bool{}
	for _, s := range source.Selector.Settings {
		for _, name := range source.Selector.Written(s).Names() {
			routed[name] = true
		}
	}
	if i := slices.IndexFunc(source.Channels, func(c *pipeline.Component) bool { return !routed[c.Name] }); i >= 0 {
		return source.Channels[i]
	}
	return nil
}

var replicationDuplicates = &rule.Rule{
	ID: "flume/replication-duplicates", Severity: report.Note,
	Summary: "One full channel blocks a source's other channels, and duplicates events in them",
	Explanation: "A replicating source commits to its channels one after another. When a later one is full, the source tries the whole batch again, " +
		"so the earlier ones get it once more with each attempt. List a channel in `selector.optional` if it may lose events instead.",
	Evidence: "ChannelProcessor, 1.6 to 1.11",
	Examples: []rule.Example{{Bad: fanOut, Good: fanOut + "a1.sources.r1.selector.optional = c2\n"}},
	Check: eachOf(pipeline.Source, func(p *rule.Pass, source *pipeline.Component) {
		if source.Selector.Type == "replicating" && len(source.Channels) > 1 && len(source.Selector.Settings) < 2 && source.Selector.Line("optional") == nil {
			p.Report(rule.Problem{
				At:      rule.AtValue(source.Get("channels")),
				Message: fmt.Sprintf("if one channel of %s fills, the others stall too, and may get the same batch again with each retry", source.Label),
			})
		}
	}),
}
