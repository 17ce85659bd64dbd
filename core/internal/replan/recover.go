package replan

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/internal/merge"
	"github.com/sluice/sluice/core/internal/plan"
	"github.com/sluice/sluice/core/workload"
)

// The functions in this file read the state of a deployment from its planned files.

const createTopicsName = "create-topics.sh"

var generatedSourceTypes = []string{"org.apache.flume.source.kafka.KafkaSource", "TAILDIR", "spooldir"}

// findInComments returns the first group of pattern in text, in which a comment may wrap at any space.
func findInComments(pattern, text string) string {
	unwrapped := strings.NewReplacer("\r\n# ", " ", "\n# ", " ").Replace(text)
	if match := regexp.MustCompile(pattern).FindStringSubmatch(unwrapped); match != nil {
		return match[1]
	}
	return ""
}

func readPartitionCounts(files map[string]string) map[string]int64 {
	counts := map[string]int64{}
	for key, value := range merge.ListValues(createTopicsName, files[createTopicsName]) {
		if words := strings.Fields(key); len(words) == 3 && words[0] == "topic" && words[2] == "--partitions" {
			counts[words[1]], _ = strconv.ParseInt(value, 10, 32) // A shell variable counts as 0, which is unknown.
		}
	}
	return counts
}

// readHeadingInputs returns the inputs that the files' headings record, by path.
func readHeadingInputs(files map[string]string) map[string]string {
	values, pattern := map[string]string{}, regexp.MustCompile(`(?m)^#   ([\w.\[\]]+): (\S+)\r?$`)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, match := range pattern.FindAllStringSubmatch(files[name], -1) {
			if new(workload.Workload).Set(match[1], match[2]) == nil && name != plan.ManifestName {
				values[match[1]] = match[2]
			}
		}
	}
	return values
}

// readTopicIndexes returns the number of each topic's file. Where that file is missing, it takes the position in create-topics.sh,
// or else in manifestTopics.
func readTopicIndexes(files map[string]string, manifestTopics []string) map[string]int {
	indexes := map[string]int{}
	add := func(topic string, index int) {
		isValid := topic != "" && new(workload.Workload).Set("kafka.topic", topic) == nil
		if isValid && indexes[topic] == 0 && !slices.Contains(slices.Collect(maps.Values(indexes)), index) {
			indexes[topic] = index
		}
	}
	fileName := regexp.MustCompile(`^topic(?:-(\d+))?\.properties$`)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if match := fileName.FindStringSubmatch(name); match != nil {
			index, _ := strconv.Atoi(cmp.Or(match[1], "1"))
			add(findInComments(`The settings of the topic (\S+), which`, files[name]), index)
		}
	}
	created := regexp.MustCompile(`(?m)^[^#\n]*--topic='?([\w.-]+)`).FindAllStringSubmatch(files[createTopicsName], -1)
	for i, match := range created {
		if slices.Contains(manifestTopics, match[1]) { // Any other topic is one that the user added to the script.
			add(match[1], i+1)
		}
	}
	if len(created) == 0 {
		for i, topic := range manifestTopics {
			add(topic, i+1)
		}
	}
	return indexes
}

// readAgents returns the settings of each agent that has a config, without the agent's name in their keys.
func readAgents(files map[string]string) map[string]map[string]string {
	agents := map[string]map[string]string{}
	for _, name := range agentConfigs {
		values := merge.ListValues(name, files[name])
		for _, agent := range []string{plan.Collector, plan.Shipper} {
			if values[agent+".channels"] != "" || findInComments(`The Flume agent "(\w+)", which`, files[name]) == agent {
				agents[agent] = selectAgent(agent, values)
			}
		}
	}
	return agents
}

// selectAgent returns the settings of one agent, or of any if the user renamed it.
func selectAgent(agent string, values map[string]string) map[string]string {
	selected := map[string]string{}
	for _, key := range unionKeys(values) {
		if name, rest, _ := strings.Cut(key, "."); name == agent || values[agent+".channels"] == "" {
			selected[rest] = values[key]
		}
	}
	return selected
}

// readComponents returns the generated components of each topic in one agent.
func readComponents(values map[string]string, indexes map[string]int) map[string]workload.LockedComponents {
	generatedName := regexp.MustCompile(`^[crk]\d{1,9}$`)
	isRenamed := func(name string) bool { return !generatedName.MatchString(name) }
	get := func(kind, name, key string) string { return strings.TrimSpace(values[kind+"."+name+"."+key]) }
	getTopic := func(kind, name string) string {
		return cmp.Or(get(kind, name, "kafka.topics"), get(kind, name, "kafka.topic"), get(kind, name, "topic"))
	}
	byTopic := map[string]workload.LockedComponents{}
	assigned := map[string]bool{}
	var unmatched []workload.LockedComponents
	for _, channel := range strings.Fields(values["channels"]) {
		components, topic := workload.LockedComponents{Channel: channel}, getTopic("channels", channel)
		for _, name := range strings.Fields(values["sources"]) {
			isGenerated := slices.Contains(generatedSourceTypes, get("sources", name, "type"))
			if isGenerated && !assigned[name] && slices.Contains(strings.Fields(get("sources", name, "channels")), channel) {
				components.Sources, assigned[name] = append(components.Sources, name), true
				topic = cmp.Or(topic, getTopic("sources", name))
			}
		}
		for _, name := range strings.Fields(values["sinks"]) {
			isGenerated := slices.Contains([]string{"org.apache.flume.sink.kafka.KafkaSink", "hdfs"}, get("sinks", name, "type"))
			if isGenerated && !assigned[name] && get("sinks", name, "channel") == channel {
				components.Sinks, assigned[name] = append(components.Sinks, name), true
				topic = cmp.Or(topic, getTopic("sinks", name))
			}
		}
		components.Sources = slices.DeleteFunc(components.Sources, isRenamed)
		components.Sinks = slices.DeleteFunc(components.Sinks, isRenamed)
		if isRenamed(channel) {
			components.Channel = "c" + strconv.Itoa(indexes[topic])
		}
		switch {
		case assigned[channel], isRenamed(channel) && slices.Contains(strings.Fields(values["channels"]), components.Channel):
		case indexes[topic] > 0 && byTopic[topic].Channel == "":
			byTopic[topic] = components
		default:
			unmatched = append(unmatched, components)
		}
		assigned[channel] = true
	}
	// Where the user edited the topic or renamed the channel, the channel has the number of the topic's file.
	for topic, index := range indexes {
		channel := "c" + strconv.Itoa(index)
		position := slices.IndexFunc(unmatched, func(c workload.LockedComponents) bool { return c.Channel == channel })
		switch {
		case byTopic[topic].Channel != "":
		case position >= 0:
			byTopic[topic] = unmatched[position]
		case !assigned[channel]:
			byTopic[topic] = workload.LockedComponents{Channel: channel}
		}
	}
	return byTopic
}

// readTopics returns the state of each topic.
func readTopics(files map[string]string, manifestTopics []string) map[string]workload.LockedTopic {
	indexes, partitions, agents := readTopicIndexes(files, manifestTopics), readPartitionCounts(files), readAgents(files)
	components := map[string]map[string]workload.LockedComponents{}
	for agent, values := range agents {
		components[agent] = readComponents(values, indexes)
	}
	topics := map[string]workload.LockedTopic{}
	for name, index := range indexes {
		topic := workload.LockedTopic{Index: index, Partitions: partitions[name], Components: map[string]workload.LockedComponents{}}
		for agent := range agents {
			if locked, exists := components[agent][name]; exists {
				topic.Components[agent] = locked
			}
		}
		// isSuffixed looks for the topic's name in the settings with one of keys. Without a config, the number of topics decides.
		isSuffixed := func(values map[string]string, pattern string, keys ...string) bool {
			suffix := regexp.MustCompile(strings.Replace(pattern, "TOPIC", regexp.QuoteMeta(name), 1))
			for key, value := range values {
				hasKey := slices.ContainsFunc(keys, func(ending string) bool { return strings.HasSuffix(key, ending) })
				if hasKey && suffix.MatchString(value) {
					return true
				}
			}
			return values == nil && len(indexes) > 1
		}
		var consumer map[string]string
		for _, candidate := range []int{1, index} {
			if text, exists := files[plan.ConsumerFileName(candidate)]; exists {
				topic.ConsumerIndex, consumer = candidate, merge.ListValues(plan.ConsumerFileName(candidate), text)
			}
		}
		if isSuffixed(consumer, `\.TOPIC$`, "group.id") && len(indexes) > 1 {
			topic.Suffixed = append(topic.Suffixed, plan.ConsumerGroupPath)
		}
		if isSuffixed(agents[plan.Collector], `\.TOPIC$`, ".group.id", ".groupId") {
			topic.Suffixed = append(topic.Suffixed, plan.FlumeGroupPath)
		}
		if isSuffixed(agents[plan.Shipper], `/TOPIC(/\.\*\[\.\]log)?$`, ".filegroups.logs", ".spoolDir") && len(indexes) > 1 {
			topic.Suffixed = append(topic.Suffixed, plan.LogDirPath)
		}
		topics[name] = topic
	}
	return topics
}

func readQuorum(files map[string]string) string {
	switch values := merge.ListValues("server.properties", files["server.properties"]); {
	case strings.Contains(values["process.roles"], "controller"):
		return plan.CombinedQuorum
	case values["process.roles"] != "":
		return plan.DedicatedQuorum
	case values["zookeeper.connect"] != "":
		return plan.ZooKeeperQuorum
	default:
		return ""
	}
}
