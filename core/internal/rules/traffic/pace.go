package traffic

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/flow"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/units"
)

func cannotKeepUp() *rule.Rule {
	return &rule.Rule{
		ID: "traffic/cannot-keep-up", Severity: report.Warning, Leads: true,
		Summary: "A channel's sinks or sources are slower than the traffic",
		Explanation: "Flume gives one thread to each source, each ungrouped sink and each sink group. A sink's thread pays for " +
			"every event, then waits for a flush or an acknowledgement after every batch, so small batches are slow. A channel " +
			"whose sinks are too slow fills whatever its capacity. Behind a Kafka source that shows as growing lag, often with " +
			"no exception in the log.\n\nRaise the batch, add ungrouped sinks, or run more agents in the same consumer group. " +
			"The pace rests on `flume.sinkFlushLatency` and the other speeds in `sluice.yaml`: state yours if they differ. " +
			"A part that keeps up with less than the reserve that `reserves.utilisation` asks for gets a note.",
		Evidence: "SinkRunner, HDFSEventSink and KafkaSource in Flume 1.6 to 1.11; the cost of an event measured on 1.11",
		Examples: []rule.Example{{Bad: agent("a1.sinks.k1.hdfs.batchSize = 100") + traffic("8000", ""), Good: agent() + traffic("8000", "")}},
		Check:    eachLane(checkPace),
	}
}

func checkPace(p *rule.Pass, lane *flow.Lane) {
	peak := lane.Load.Peak
	if peak == 0 {
		return
	}
	assumeSpeeds(p, lane)
	limit, kind := lane.Limit()
	if limit >= lane.Target() {
		return
	}
	slow := slowestPart(lane, kind)
	problem := rule.Problem{At: rule.AtValue(slow.value), Details: []string{slow.working}}
	switch fills, _ := sizing.FillTime(lane.Holds(), peak, limit); {
	case limit >= peak:
		problem.Severity = report.Note
		problem.Message = fmt.Sprintf("%s %s, so the traffic takes %s of that", slow.does, limit, peak.ShareOf(limit))
		catchUp, _ := sizing.CatchUpTime(units.Minute, peak, limit)
		if catchUp < units.Day {
			problem.Details = append(problem.Details, fmt.Sprintf("Each minute of outage takes %s to catch up.", catchUp))
		}
	case kind == pipeline.Sink && lane.Holds() > 0:
		problem.Message = fmt.Sprintf("%s %s of the %s that arrive, so %s fills in %s", slow.does, limit, peak, lane.Channel.Label, fills)
		problem.Details = append(problem.Details, behindFullChannel(lane, peak-limit))
	default:
		problem.Message = fmt.Sprintf("%s %s of the %s that arrive", slow.does, limit, peak)
		problem.Details = append(problem.Details, behindFullChannel(lane, peak-limit))
	}
	remedy, fixes := paceRemedy(lane, slow.threads)
	problem.Details, problem.Fixes = append(problem.Details, remedy), fixes
	p.Report(problem)
}

// slowPart is what limits a lane.
type slowPart struct {
	// does is the start of a sentence that a rate completes.
	does    string
	threads []*flow.Thread
	value   pipeline.Value
	working string
}

func slowestPart(lane *flow.Lane, kind pipeline.Kind) slowPart {
	threads, verb := lane.Sinks, "drain"
	switch kind {
	case pipeline.Channel:
		_, working := lane.ChannelRate()
		return slowPart{does: lane.Channel.Label + " passes about", value: lane.Channel.Get("type"), working: sentence(working)}
	case pipeline.Source:
		threads, verb = lane.Sources, "read"
	default:
	}
	first := threads[0]
	part := slowPart{does: first.Label + " " + verb + "s about", threads: threads, value: first.Batch()}
	_, working := lane.Pace(first)
	part.working = "One thread: " + sentence(working)
	if most := lane.MostAssigned(threads); most > 0 {
		part.working += fmt.Sprintf(" A partition has one reader, and the busiest gets %d of %d.", most, lane.Partitions)
	}
	if len(threads) > 1 {
		part.does = fmt.Sprintf("the %d %ss of %s %s about", len(threads), kind, lane.Channel.Label, verb)
	} else if first.Group != nil {
		part.does = first.Group.Label + " drains about"
	}
	if lane.RollsOften(first) {
		if part.value = first.Get("hdfs.rollSize"); first.Shape.EventsPerFile == first.Roll.Count {
			part.value = first.Get("hdfs.rollCount")
		}
	}
	return part
}

func behindFullChannel(lane *flow.Lane, deficit units.Rate) string {
	if source := lane.Unbuffered(); source != nil {
		return fmt.Sprintf("Nothing keeps what %s cannot put, so the rest is lost.", source.Label)
	}
	return fmt.Sprintf("The rest waits in front of the agent, and that backlog grows by %s an hour at the peak.", units.Plural(flow.RoundCapacity(deficit.Over(units.Hour)), "event"))
}

func paceRemedy(lane *flow.Lane, threads []*flow.Thread) (string, []report.Fix) {
	const tune = " sluice tune works out the change."
	switch {
	case len(threads) == 0:
		return "Spread the traffic over more agents, or give the channel a faster disk.", nil
	case slices.ContainsFunc(threads, lane.RollsOften):
		return "Closing and opening small files takes much of that time: roll less often first." + tune, nil
	}
	first := threads[0]
	if lane.MostAssigned(threads) > 0 && lane.Partitions < int64(len(threads)) {
		return "Some of them have no partition to read. Add partitions, or use larger batches." + tune, nil
	}
	transaction, limited := lane.Channel.TransactionCapacity().Int()
	for _, batch := range first.Batches() {
		tried := *first
		if tried.Shape.Batch = batch; len(threads) > 1 || limited && batch > transaction {
			break
		}
		if pace, _ := lane.Pace(&tried); pace >= lane.Target() {
			change := flow.SetCount(first.Batch(), batch)
			return fmt.Sprintf("Set %s = %d for about %s.", change.Key, batch, pace),
				[]report.Fix{rule.Judgement(fmt.Sprintf("Raise %s to %d", first.Batch().Key, batch), change)}
		}
	}
	if first.Group != nil {
		return "A group has one thread, however many sinks it holds. Use larger batches, ungrouped sinks or more agents." + tune, nil
	}
	return fmt.Sprintf("Use larger batches, more %ss or more agents.%s", first.Kind, tune), nil
}

func firstLimit() *rule.Rule {
	return &rule.Rule{
		ID: "traffic/first-limit", Severity: report.Note,
		Summary: "What a channel can carry, and which part limits it",
		Explanation: "With no traffic stated, sluice works out the most that each channel's sources and sinks can carry and names " +
			"the part whose limit comes first. The figure is for events of 1 KB unless a size is given, and rests on the speeds " +
			"that the report lists as assumed.\n\nGive `--rate` and `--size`, or a `sluice.yaml`, to have it judged against your traffic.",
		Evidence: "SinkRunner, HDFSEventSink and KafkaSource in Flume 1.6 to 1.11; the cost of an event measured on 1.11",
		Examples: []rule.Example{{Bad: agent(), Good: agent() + traffic("500", "")}},
		Check: eachLane(func(p *rule.Pass, lane *flow.Lane) {
			limit, kind := lane.Limit()
			if lane.Agent.Model.HasTraffic() || lane.Agent.Broken || lane.Rate(lane.Sinks) == flow.Unlimited {
				return
			}
			assumeSpeeds(p, lane)
			slow := slowestPart(lane, kind)
			problem := rule.Problem{
				At:      rule.AtValue(slow.value),
				Message: fmt.Sprintf("%s %s of %s, which is the first limit on this path", slow.does, limit, lane.Load.Size),
				Details: []string{slow.working},
			}
			if holds := lane.Holds(); holds > 0 {
				problem.Details = append(problem.Details, fmt.Sprintf("At that rate %s holds %s of traffic.", lane.Channel.Label, limit.TimeFor(holds)))
			}
			p.Report(problem)
		}),
	}
}
