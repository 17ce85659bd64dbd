package steps

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/flow"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

func (o *ordering) describeAgent(step *report.Step, s share, restart bool) {
	if s.stage == agentJVM || restart {
		o.restartAgent(step, s.part)
		return
	}
	step.Action, step.Risk = report.Reload, o.reloadRisk(s.agent)
	if grown := o.grown[s.agent]; grown.incomplete {
		step.Hold = cmp.Or(step.Hold, grown.hold) // The change may start a channel that takes no heap today.
	}
	for _, change := range s.changes {
		for _, channel := range channelsOf(s.agent, change) {
			o.describeChannelChange(step, channel, change)
		}
	}
}

// channelsOf returns the channels that a change may bear on: its own, or all for their list.
func channelsOf(agent *pipeline.Agent, change pipeline.Change) []*pipeline.Component {
	if change.Key == agent.Name+".channels" {
		return agent.Channels
	}
	if rest, ok := strings.CutPrefix(cmp.Or(change.NewKey, change.Key), agent.Name+".channels."); ok {
		name, _, _ := strings.Cut(rest, ".")
		if channel := agent.Find(pipeline.Channel, name); channel != nil {
			return []*pipeline.Component{channel}
		}
	}
	return nil
}

func (o *ordering) restartAgent(step *report.Step, s part) {
	step.Action, step.Risk = report.Restart, o.reloadRisk(s.agent)
	if s.stage != agentJVM {
		step.Hold = "A running agent would reload this file within 30 s, before it is ready for it. Stop the agent first."
	} else if s.doc != nil && o.grown[s.agent].hold != "" {
		step.Hold = HeapHold
	}
	// An earlier reload may have started a component that the agent drops today.
	wasReloaded := slices.ContainsFunc(o.steps, func(earlier report.Step) bool {
		return earlier.Action == report.Reload && earlier.Part == s.label
	})
	mayRun := func(c *pipeline.Component) bool { return wasReloaded || !c.Dropped }
	var volatile []*pipeline.Component
	for _, channel := range s.agent.Channels {
		if mayRun(channel) && isVolatile(channel) && slices.ContainsFunc(channel.Sources, mayRun) {
			volatile = append(volatile, channel)
		}
	}
	switch last := len(o.steps) - 1; {
	case s.agent.Name == "":
		step.Risk = "Drops whatever a memory channel holds, so empty any first."
	case len(volatile) == 0:
	case last >= 0 && o.steps[last].Action == report.Restart && o.steps[last].Part == s.label:
		step.Details = append(step.Details, "Make this change in the same restart as the step before.")
		step.Risk = o.steps[last].Risk
	default:
		o.drain(step, s.agent, volatile)
		step.Details = append(step.Details, fmt.Sprintf("Stop the agent, put the %s.sources line back, make this change and start it.", s.agent.Name))
	}
}

func isVolatile(channel *pipeline.Component) bool {
	return channel.Type == "memory" || channel.Type == "spillablememory"
}

// drain puts a step that empties channels before one that would drop their contents. A reload keeps
// a memory channel whose name and type stay (AbstractConfigurationProvider), so a reload without
// sources lets the sinks finish.
func (o *ordering) drain(next *report.Step, agent *pipeline.Agent, channels []*pipeline.Component) {
	step := report.Step{Action: report.Reload, Part: next.Part, Risk: o.drainRisk(agent)}
	var quoted []string
	for _, channel := range channels {
		step.Drains, quoted = append(step.Drains, channel.Name), append(quoted, fmt.Sprintf("%q", channel.Name))
		key := "capacity"
		if channel.Type == "spillablememory" {
			key = "memoryCapacity"
		}
		events, _ := channel.Get(key).Int()
		next.EventsAtRisk += min(cmp.Or(o.capacities[channel], events), math.MaxInt32)
	}
	step.Title = "Drain channel " + strings.Join(quoted, " and ")
	if len(channels) > 2 {
		step.Title = "Drain " + units.Plural(int64(len(channels)), "channel")
	}
	step.Details = []string{
		fmt.Sprintf("Comment out the %s.sources line. The agent reloads within 30 s, keeps what its channels hold, and its sinks carry on.", agent.Name),
		"Wait until ChannelSize has been 0 for 10 s, since it leaves out the batch that a sink is still writing.",
		"An agent started with --no-reload-conf cannot do this: stop what feeds it, and wait in the same way.",
	}
	for _, channel := range channels {
		if !slices.ContainsFunc(channel.Sinks, func(sink *pipeline.Component) bool { return !sink.Dropped }) {
			step.Details = append(step.Details, fmt.Sprintf("No sink runs on channel %q today, so give it one in the same edit.", channel.Name))
		}
	}
	o.steps = append(o.steps, step)
	held := "whatever the channel holds"
	if next.EventsAtRisk > 0 {
		held = fmt.Sprintf("up to %s events", units.Count(next.EventsAtRisk))
	}
	next.Risk = "Loses nothing once the channel is drained. Without that it drops " + held + ", which no source sends again."
}

func (o *ordering) describeChannelChange(step *report.Step, channel *pipeline.Component, change pipeline.Change) {
	const abandon = "abandon the events in"
	key, own := strings.CutPrefix(cmp.Or(change.NewKey, change.Key), channel.Prefix)
	unlisted := change.Key == channel.Agent.Name+".channels" && !slices.Contains(strings.Fields(change.After), channel.Name)
	before, after, numeric := numbers(change)
	switch {
	case !unlisted && (!own || strings.EqualFold(change.Before, change.After)):
	case unlisted || key == "type" || key == "dataDirs" || key == "checkpointDir":
		if !channel.Dropped && !strings.Contains(step.Hold, abandon) {
			o.drain(step, channel.Agent, []*pipeline.Component{channel})
			step.Details = append(step.Details, fmt.Sprintf("Put the %s.sources line back in the same edit.", channel.Agent.Name))
			step.Hold = fmt.Sprintf("A running agent would reload this within 30 s and %s channel %q.", abandon, channel.Name)
		}
	case channel.Type == "file" && key == "capacity" && !channel.Dropped:
		step.Details = append(step.Details, "A new capacity invalidates the checkpoint, so the channel replays its whole log before it takes events again.")
		if numeric && after < before {
			step.Hold = fmt.Sprintf("A running agent would reload this within 30 s, and channel %q does not start if it holds more than the new capacity.", channel.Name)
		} else {
			step.Hold = cmp.Or(step.Hold, o.grown[channel.Agent].hold)
		}
	case channel.Type == "memory" && key == "capacity" && numeric && after > before:
		step.EventsAtRisk, o.capacities[channel] = step.EventsAtRisk+after-before, after
		step.Risk += fmt.Sprintf(" From then on a restart or crash can lose %s more events, %s in all.", units.Count(after-before), units.Count(after))
		step.Hold = cmp.Or(step.Hold, o.grown[channel.Agent].hold)
	case channel.Type == "memory" && strings.HasPrefix(key, "byteCapacity"):
		step.Hold = cmp.Or(step.Hold, o.grown[channel.Agent].hold)
	}
}

// reloadRisk says what stopping and starting an agent's components costs.
func (o *ordering) reloadRisk(agent *pipeline.Agent) string {
	if source := o.unbuffered[agent]; source != nil {
		return fmt.Sprintf("Source %q misses what is sent while it is stopped. A batch being written may be written twice.", source.Name)
	}
	return losesNothing + " A batch being written may be written twice."
}

func (o *ordering) drainRisk(agent *pipeline.Agent) string {
	if source := o.unbuffered[agent]; source != nil {
		return fmt.Sprintf("Source %q misses what is sent until it is back, so pause or redirect its senders first.", source.Name)
	}
	return losesNothing + " New events wait in front of the agent until its sources are back."
}

// unbufferedSources finds, for each agent, a running source whose senders do not keep what it fails to take.
func unbufferedSources(agents []*pipeline.Agent) map[*pipeline.Agent]*pipeline.Component {
	found := map[*pipeline.Agent]*pipeline.Component{}
	for _, agent := range agents {
		if i := slices.IndexFunc(agent.Sources, func(s *pipeline.Component) bool { return !s.Dropped && flow.IsUnbuffered(s) }); i >= 0 {
			found[agent] = agent.Sources[i]
		}
	}
	return found
}
