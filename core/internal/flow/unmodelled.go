package flow

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/report"
)

// ListUnmodelled returns the supplied components on the path of the traffic whose throughput the model cannot evaluate.
// It is empty when the workload states no rate.
func (m *Model) ListUnmodelled() (entries []report.Skipped) {
	if !m.HasTraffic() {
		return nil
	}
	p := m.Pipeline
	for _, broker := range p.Brokers {
		if broker.HoldsData() {
			entries = append(entries, newUnmodelled(broker, "sluice has no model of a broker's threads, socket buffers, heap and disks"))
		}
	}
	for _, producer := range p.Producers {
		entries = append(entries, newUnmodelled(producer, "sluice has no model of a producer's batching, buffer and in-flight requests"))
	}
	for _, consumer := range p.Consumers {
		entries = append(entries, newUnmodelled(consumer, "sluice has no model of a consumer's fetch sizes and socket buffer"))
	}
	return slices.Concat(entries, m.listUnmodelledTopics(), m.listUnmodelledFlumeComponents())
}

func (m *Model) listUnmodelledTopics() (entries []report.Skipped) {
	hasStream := map[*pipeline.Config]bool{}
	isAmbiguous := false
	for _, stream := range m.Workload.Flows {
		topic := m.topicOf(stream)
		hasStream[topic] = true
		switch {
		case !stream.HasRate():
		case topic == nil:
			isAmbiguous = isAmbiguous || m.storeOf(stream) == nil || len(m.Pipeline.Brokers) == 0
		case m.Partitions(stream) == 0:
			entries = append(entries, newUnmodelled(topic, "its partition count is not known (kafka.partitions)"))
		}
	}
	for _, topic := range m.Pipeline.Topics {
		if isAmbiguous && !hasStream[topic] {
			entries = append(entries, newUnmodelled(topic, "no stream of the workload names this topic"))
		}
	}
	return entries
}

func (m *Model) listUnmodelledFlumeComponents() (entries []report.Skipped) {
	for _, agent := range m.Pipeline.Agents {
		if !agent.Whole {
			entries = append(entries, newUnmodelled(agent.Config, "it does not list its components"))
		}
	}
	// The speed of a sink includes the round trip to the source that it sends to.
	hasModelledSender := map[*pipeline.Component]bool{}
	for _, source := range m.Next {
		hasModelledSender[source] = true
	}
	hasLoadedChannel := len(m.Loaded()) > 0
	for _, agent := range m.Agents {
		countBefore := len(entries)
		for _, channel := range agent.Channels {
			channelPath := agent.LaneOf(channel)
			switch {
			case !agent.runs(channel):
			case channelPath == nil:
				entries = append(entries, newUnmodelled(channel.Config, "only memory, file and Kafka channels are modelled"))
			case channelPath.Load.Peak > 0:
				entries = append(entries, listUnmodelledOnChannel(channelPath, hasModelledSender)...)
			}
		}
		if !hasLoadedChannel && !agent.Broken && len(entries) == countBefore && len(m.Pipeline.AllProducers()) == 0 {
			entries = append(entries, newUnmodelled(agent.Config, "the traffic reaches none of its channels"))
		}
	}
	return entries
}

func listUnmodelledOnChannel(channelPath *Lane, hasModelledSender map[*pipeline.Component]bool) (entries []report.Skipped) {
	if channelPath.Capacity == 0 && channelPath.Channel.Type != "kafka" {
		entries = append(entries, newUnmodelled(channelPath.Channel.Config, "its capacity is not known"))
	}
	for _, thread := range slices.Concat(channelPath.Sources, channelPath.Sinks) {
		switch {
		case thread.Paced || hasModelledSender[thread.Component]:
		case thread.Batch().Setting != nil && !thread.Batch().Known():
			entries = append(entries, newUnmodelled(thread.Config, "its batch size is not known"))
		default:
			entries = append(entries, newUnmodelled(thread.Config, "sluice has no model of the speed of its type"))
		}
	}
	return entries
}

func newUnmodelled(config *pipeline.Config, missing string) report.Skipped {
	file := config.Doc.File
	offset := config.Doc.Span.Start
	if config.Anchor != nil {
		offset = config.Anchor.KeySpan.Start
	}
	label := config.Label
	if config.Doc.Name != "" && config.Doc.Role != settings.Topic && config.Doc.Role != settings.Flume {
		label = fmt.Sprintf("%s %q", label, config.Doc.Name)
	}
	return report.Skipped{
		File: file.Name, Line: file.LineAt(offset), Component: label, Reason: report.SkipThroughput,
		Message: fmt.Sprintf("The throughput of %s in %s was not evaluated: %s.", label, file.Name, missing),
	}
}
