package plan

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// choices returns what the plan settled for the fields that the user may leave to it.
func (d *design) choices() map[string]string {
	chosen := map[string]string{
		"kafka.version": textOf(d.versions.Kafka), "kafka.brokers": textOf(d.cluster.brokers),
		"producer.compression": d.codec, "producer.instances": textOf(d.producer.instances),
	}
	for _, c := range d.clients() {
		if c.section != "flume" {
			chosen[c.section+".client"], chosen[c.section+".version"] = string(c.family), textOf(c.version)
		}
	}
	if d.consumer != nil {
		chosen["consumer.instances"] = textOf(d.consumer.instances)
	}
	for _, t := range d.tiers() {
		chosen["flume.version"], chosen[t.countPath()] = textOf(d.versions.Flume), textOf(t.agents)
		if d.channel != d.Flume.Channel {
			chosen["flume.channel"] = string(d.channel)
		}
	}
	if d.collects {
		chosen["flume.fileFormat"] = string(d.getFileFormat())
	}
	for i, f := range d.flows {
		partitions, largest := "kafka.partitions", "traffic.maxEventSize"
		if f.Index >= 0 {
			partitions, largest = workload.StreamPath(f.Index, "partitions"), workload.StreamPath(f.Index, "maxEventSize")
		}
		if chosen[partitions] = textOf(f.partitions); f.MaxEventSize > d.Flows[i].MaxEventSize {
			chosen[largest] = textOf(f.MaxEventSize)
		}
	}
	return chosen
}

// bears reports whether a field plays a part in this plan.
func (d *design) bears(path string) bool {
	has := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
	}
	switch {
	case has("consumer."):
		return d.HasConsumer()
	case has("kafka.existing."):
		return d.joinsCluster()
	case path == "kafka.topic":
		return d.flows[0].Index < 0
	case has("traffic.burstDuration"):
		return d.Total.BurstDuration > 0
	case has("flume.logDir", "flume.logHosts"):
		return d.ships
	case has("flume.hdfsPath", "flume.fileFormat", "flume.group", "flume.targetFileSize", "flume.maxFileAge", "flume.sinkFlush", "flume.sinkRoll", "flume.sinkEvent", "reserves.agentFailures"):
		return d.collects
	case has("flume.agent.disk", "flume.agent.sync"):
		return d.channel == workload.FileChannel && (d.ships || d.collects)
	case has("flume."):
		return d.ships || d.collects
	default:
		return true
	}
}

// assumptions lists the value in force of each field that bears on the plan.
func (d *design) assumptions(chosen map[string]string) (all []report.Assumption) {
	stated, fields := d.given.Values(), workload.Fields()
	all = make([]report.Assumption, 0, len(fields))
	add := func(field *workload.Field, path string) {
		a := report.Assumption{Path: path, Title: field.Title, Value: stated[path], Origin: report.FromUser}
		switch {
		case a.Value != "":
		case chosen[path] != "":
			a.Value, a.Origin = chosen[path], report.FromPlan
		case d.bears(path):
			a.Value, a.Origin = d.Get(path), report.FromDefault
		}
		if a.Value != "" {
			all = append(all, a)
		}
	}
	const ofStream = "streams[]."
	var streamFields []*workload.Field
	for i := range fields {
		if field := &fields[i]; strings.HasPrefix(field.Path, ofStream) {
			streamFields = append(streamFields, field)
		} else {
			add(field, field.Path)
		}
	}
	for stream := range d.Streams {
		for _, field := range streamFields {
			add(field, workload.StreamPath(stream, field.Path[len(ofStream):]))
		}
	}
	return all
}
