package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/sluice/sluice/core/workload"
)

// The agents' names, and the fields that get a topic's name appended in a plan with several streams.
const (
	Collector = "collector"
	Shipper   = "shipper"

	ConsumerGroupPath = "consumer.group"
	FlumeGroupPath    = "flume.group"
	LogDirPath        = "flume.logDir"
)

// TopicFileName returns the name of the topic file with a LockedTopic.Index.
func TopicFileName(index int) string { return formatFileName("topic", index) }

// ConsumerFileName returns the name of the consumer config with a LockedTopic.ConsumerIndex.
func ConsumerFileName(index int) string { return formatFileName("consumer", index) }

func formatFileName(stem string, index int) string {
	if index == 1 {
		return stem + ".properties"
	}
	return fmt.Sprintf("%s-%d.properties", stem, index)
}

// AgentDirectory returns the prefix of an agent's files in a plan with the given agents. Flume reads one flume-env.sh per directory.
func AgentDirectory(agent string, agents []string) string {
	if agent == Shipper && slices.Contains(agents, Collector) {
		return "shipper/"
	}
	return ""
}

// assignTopics gives each flow the state of its topic in the previous plan, or new state with an index that was never used.
func (d *design) assignTopics() {
	lastIndex := 0
	for _, topic := range d.previous.Topics {
		lastIndex = max(lastIndex, topic.Index)
	}
	for _, f := range d.flows {
		locked, exists := d.previous.Topics[f.Topic]
		if !exists {
			lastIndex++
			locked.Index = lastIndex
			if len(d.flows) > 1 {
				locked.Suffixed = []string{ConsumerGroupPath, FlumeGroupPath, LogDirPath}
			}
		}
		f.locked = locked
	}
}

// appendTopic returns the value of the field at path for one flow.
func (f *flow) appendTopic(path, value, separator string) string {
	if slices.Contains(f.locked.Suffixed, path) {
		return value + separator + f.Topic
	}
	return value
}

// assignConsumerFiles gives each consumer group one config file, and returns the flows of each file by its index.
func (d *design) assignConsumerFiles() map[int][]*flow {
	byIndex := map[int][]*flow{}
	for _, f := range d.flows {
		defaultIndex := 1
		if slices.Contains(f.locked.Suffixed, ConsumerGroupPath) {
			defaultIndex = f.locked.Index
		}
		index := cmp.Or(f.locked.ConsumerIndex, defaultIndex)
		if others := byIndex[index]; len(others) > 0 && d.consumerGroup(others[0]) != d.consumerGroup(f) {
			index = f.locked.Index
		}
		f.locked.ConsumerIndex = index
		byIndex[index] = append(byIndex[index], f)
	}
	return byIndex
}

// assignComponents names the components of each stream. A name is never assigned to a second topic, because a channel's data directory,
// a source's position file and the user's settings all follow the name.
func (a agentFile) assignComponents() (names []laneNames) {
	used := map[string]bool{}
	for _, topic := range a.d.previous.Topics {
		locked := topic.Components[a.name]
		for _, name := range slices.Concat([]string{locked.Channel}, locked.Sources, locked.Sinks) {
			used[name] = true
		}
	}
	counters := map[string]int{}
	extend := func(assigned []string, prefix string, count int64) []string {
		assigned = slices.Clone(assigned)
		for int64(len(assigned)) < count {
			counters[prefix]++
			if name := prefix + strconv.Itoa(counters[prefix]); !used[name] && !a.d.previous.Reserved[a.name+"."+name] {
				assigned = append(assigned, name)
			}
		}
		return assigned
	}
	for _, l := range a.lanes {
		locked := l.locked.Components[a.name]
		if locked.Channel == "" {
			locked.Channel = extend(nil, "c", 1)[0]
		}
		locked.Sources = extend(locked.Sources, "r", l.sources)
		locked.Sinks = extend(locked.Sinks, "k", l.sinks)
		components := map[string]workload.LockedComponents{}
		maps.Copy(components, l.locked.Components)
		components[a.name] = locked
		l.locked.Components = components
		names = append(names, laneNames{locked.Sources[:l.sources], locked.Sinks[:l.sinks], locked.Channel})
	}
	return names
}
