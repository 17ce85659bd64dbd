package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/internal/spell"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

func (d *design) tiers() []*tier {
	return slices.DeleteFunc([]*tier{d.collectors, d.shippers}, func(t *tier) bool { return t == nil })
}

// allRisks adds the risks of the finished design, and returns each once with the losses first.
func (d *design) allRisks() []report.Risk {
	for _, t := range d.tiers() {
		d.channelRisks(t)
	}
	if len(d.tiers()) > 0 {
		d.risk("flume-duplicates", "Flume delivers each event at least once. A batch that was under way when an agent or its destination failed is written again.")
	}
	if d.collects {
		d.catchUpRisk()
		if strings.HasPrefix(d.Flume.HDFSPath, "file:") {
			d.loss("local-path", "flume.hdfsPath is a file: URI, so events go to the agent's own file system and not to HDFS.",
				"flume.hdfsPath")
		}
	}
	d.idleRisks()
	if d.ships && d.channel == workload.KafkaChannel {
		d.loss("rotated-logs", "While Kafka is down, events wait only in the log files. Those that are rotated out of the folder by then are lost.", "flume.channel")
	}
	if !d.joinsCluster() {
		d.risk("plaintext", "The listeners have no encryption and no authentication. Add both before the cluster is reachable beyond a trusted network.")
	}
	if len(d.tiers()) > 0 && d.Flume.MonitoringPort > 0 {
		d.risk("open-metrics", "Flume serves its metrics on every interface with no password. Keep the port behind a firewall.", "flume.monitoringPort")
	}
	var losses, others []report.Risk
	for _, r := range joined(d.risks) {
		if r.Loses {
			losses = append(losses, r)
		} else {
			others = append(others, r)
		}
	}
	return append(losses, others...)
}

// joined gives one risk for each ID: the first, with the topics and fields of the other streams that have it.
func joined(risks []risk) (all []report.Risk) {
	byID := map[string][]risk{}
	for _, r := range risks {
		byID[r.ID] = append(byID[r.ID], r)
	}
	for _, first := range risks {
		if byID[first.ID] == nil {
			continue
		}
		var topics []string
		named := map[*flow]bool{first.of: true}
		for _, r := range byID[first.ID] {
			if !named[r.of] {
				topics, named[r.of] = append(topics, strconv.Quote(r.of.Topic)), true
				first.Fields = append(first.Fields, r.Fields...)
			}
		}
		if len(topics) > 0 {
			first.Message += " The same risk applies to " + spell.Series("and", topics) + "."
			slices.Sort(first.Fields)
			first.Fields = slices.Compact(first.Fields)
		}
		all, byID[first.ID] = append(all, first.Risk), nil
	}
	return all
}

func (t *tier) capacity() (events int64) {
	for _, l := range t.lanes {
		events += l.capacity
	}
	return events
}

func (d *design) channelRisks(t *tier) {
	switch d.channel {
	case workload.MemoryChannel:
		d.loss(t.id("memory-channel"), fmt.Sprintf("A restart or a crash of one %s loses what its memory channel holds, up to %s. A file channel loses none. A shorter sink stall puts fewer at risk, since the source keeps what a full channel refuses.",
			t.noun(), units.Plural(t.capacity(), "event")), "flume.channel", "flume.sinkStall")
		for _, l := range t.lanes {
			fit, _ := sizing.BudgetEvents(l.byteCapacity, bufferPercentage, sizing.Event{Body: l.MaxEventSize})
			if fit < l.source.Batch {
				d.streamRisk(l.flow, "batch-over-budget", fmt.Sprintf("%s holds %d of the largest events. A source batch with more of them never fits, and stops the stream. If they come in runs, use a file channel.", l.title("The channel's byte budget"), fit), "flume.channel")
			}
		}
	case workload.FileChannel:
		d.risk("agent-disk", "A file channel survives restarts and crashes, but not the loss of its disk. Use mirrored storage, or a Kafka channel.", "flume.channel")
	default:
	}
}

// idleRisks names fixed numbers of readers that fixed partitions have no work for.
func (d *design) idleRisks() {
	idle := func(noun, path string, count, spare int64) {
		if partitions := d.totalPartitions(); count-spare > partitions {
			d.risk("idle-"+noun+"s", fmt.Sprintf("A partition has one reader in a group, so with %s, %s of the %s get nothing.",
				units.Plural(partitions, "partition"), units.Count(count-partitions), units.Plural(count, noun)), path, d.PathOf(d.flows[0].Flow, "partitions"))
		}
	}
	if d.collects {
		idle("agent", "flume.agents", d.collectors.agents, d.Reserves.AgentFailures)
	}
	if d.consumer != nil {
		idle("consumer", "consumer.instances", d.consumer.instances, 0)
	}
}

func (d *design) catchUpRisk() {
	outage := d.Reserves.ReaderOutage
	var longest units.Duration
	for _, l := range d.collectors.lanes {
		took, _ := sizing.CatchUpTime(outage, l.share.of(l.AverageEventsPerSecond), l.drain)
		longest = max(longest, took)
	}
	if longest > outage {
		d.risk("catch-up", fmt.Sprintf("After an outage of %s, Flume needs %s to catch up. A lower utilisation shortens that.", outage, longest), "reserves.utilisation", "reserves.readerOutage")
	}
}
