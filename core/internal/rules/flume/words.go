package flume

import (
	"fmt"
	"strconv"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/spell"
	"github.com/sluice/sluice/core/report"
)

// outcome says what Flume does about a fault of a component.
func outcome(c *pipeline.Component, effect pipeline.Effect) string {
	owner := c.Owner()
	switch {
	case effect == pipeline.Halts && c.Version.AtLeast("1.10"):
		return "Flume logs a fatal error and exits, with status 0."
	case effect == pipeline.Halts:
		return "The process stays up, but none of the agent's components starts."
	case effect == pipeline.FailsRunning && owner.Kind == pipeline.Sink:
		return "Flume loads " + owner.Label + ", but it delivers nothing."
	case effect == pipeline.FailsRunning:
		return "Flume loads " + owner.Label + ", but it takes in nothing."
	case owner.Group != nil && !owner.HasFault(pipeline.NoType, pipeline.NoChannel, pipeline.UnknownChannel):
		return fmt.Sprintf("Flume drops %s, and since it belongs to %s, starts none of the agent's components.", owner.Label, owner.Group.Label)
	case owner.Kind == pipeline.Channel:
		return "Flume logs an error and starts without " + owner.Label + ", and without the sources and sinks that have no other channel."
	case owner.Kind == pipeline.SinkGroup && len(owner.Sinks) > 0:
		return "Flume logs an error and starts without " + owner.Label + " and its sinks."
	case owner.Kind == pipeline.Sink && len(owner.Channels) == 1 && len(owner.Channels[0].Sinks) == 1 && !owner.Channels[0].Dropped:
		return fmt.Sprintf("Flume logs an error and starts without %s. Nothing else drains %s, so its events pile up.", owner.Label, owner.Channels[0].Label)
	default:
		return "Flume logs an error and starts without " + owner.Label + "."
	}
}

// severityOf lowers an error rule where Flume carries on.
func severityOf(f pipeline.Fault) report.Severity {
	if f.Effect == pipeline.Ignores {
		return report.Warning
	}
	return report.Error
}

func discards(c *pipeline.Component) bool {
	return c.Kind == pipeline.Sink && (c.Type == "logger" || c.Type == "null")
}

// set is a judgement call that gives one key a value.
func set(c *pipeline.Config, key, value string) report.Fix {
	return rule.Judgement("Set "+c.Prefix+key+" = "+value, c.Set(key, value))
}

func fixes(list ...report.Fix) []report.Fix { return list }

// at points at a component's type line, or the nearest thing to it, without blaming that line.
func at(c *pipeline.Component) rule.Location {
	return rule.AtValue(pipeline.Value{Config: c.Config, Key: "type"})
}

// longestSeries is how many words of a list a message gives.
const longestSeries = 20

// series joins words as in "a, b and c".
func series(conjunction string, words []string) string {
	if len(words) > longestSeries {
		words = append(words[:longestSeries:longestSeries], "others")
	}
	return spell.Series(conjunction, words)
}

func quotedSeries(conjunction string, names []string) string {
	words := make([]string, min(len(names), longestSeries+1))
	for i := range words {
		words[i] = strconv.Quote(names[i])
	}
	return series(conjunction, words)
}

func itoa(n int64) string { return strconv.FormatInt(n, 10) }

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}
