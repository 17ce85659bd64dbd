package merge

import (
	"slices"
	"strings"
)

// The functions in this file give what a plan adds the manual edits of its existing siblings. Without them, it would connect to a
// placeholder host, lack its credentials or write to another directory.

// StreamFile is a consumer or topic file.
type StreamFile struct {
	Name, Text, Topic string
	Base              Base
}

// InheritFileEdits returns the text of a new file with the edits that its siblings share, and the number of those.
func InheritFileEdits(file StreamFile, siblings []StreamFile) (text string, inheritedCount int) {
	var groups []group
	for _, sibling := range siblings {
		entries := parse(sibling.Name, normalizeText(sibling.Text))
		markManual(entries, sibling.Base)
		groups = append(groups, group{topic: sibling.Topic, entries: entries, base: sibling.Base})
	}
	target := group{topic: file.Topic, entries: parse(file.Name, file.Text)}
	entries := applyEdits(target.entries, target.findSharedEdits(groups))
	return render(entries), countInherited(entries)
}

func countInherited(entries []entry) (count int) {
	for _, e := range entries {
		if e.isInherited {
			count += max(1, countInherited(e.items))
		}
	}
	return count
}

// listComponents returns the settings of each Flume component, in the order of the file.
func (m *merger) listComponents(entries []entry) (components []group) {
	indexes := map[string]int{}
	for _, e := range entries {
		prefix := getComponent(e)
		if prefix == "" {
			continue
		}
		if _, exists := indexes[prefix]; !exists {
			indexes[prefix] = len(components)
			components = append(components, group{
				topic: m.options.ComponentTopics[prefix], prefix: prefix, componentName: splitComponent(prefix).name, base: m.base,
			})
		}
		component := &components[indexes[prefix]]
		component.entries = append(component.entries, e)
	}
	return components
}

func (g group) getKind() string { return splitComponent(g.prefix).kind }

func (g group) getType() string { return g.findSetting("type").value }

func (m *merger) inheritComponentEdits(current, planned []entry) []entry {
	existing := slices.DeleteFunc(m.listComponents(current), func(g group) bool { return g.topic == "" || g.getType() == "" })
	currentByKey := indexByKey(current)
	for _, target := range m.listComponents(planned) {
		typeSetting := target.findSetting("type")
		if m.base.hasValue(typeSetting) || currentByKey[typeSetting.key].isManual {
			continue
		}
		edits := slices.DeleteFunc(findComponentEdits(target, existing), func(e entry) bool {
			return currentByKey[e.key].isManual || m.base.hasKey(e) && !currentByKey[e.key].isSetting()
		})
		last := target.entries[len(target.entries)-1]
		end := slices.IndexFunc(planned, func(e entry) bool { return e.key == last.key }) + 1
		planned = slices.Concat(applyEdits(planned[:end], edits), planned[end:])
	}
	return planned
}

// findComponentEdits takes the siblings of a new component from its own stream if possible, and otherwise from the others.
func findComponentEdits(target group, existing []group) []entry {
	var sameStream, sameType, kafkaClients []group
	for _, other := range existing {
		switch isSameKind := other.getKind() == target.getKind(); {
		case other.prefix == target.prefix:
		case other.topic == target.topic && isSameKind:
			sameStream = append(sameStream, other)
		case isSameKind && other.getType() == target.getType():
			sameType = append(sameType, other)
		case other.isKafkaClient() && target.isKafkaClient():
			kafkaClients = append(kafkaClients, target.convertKafkaClient(other))
		}
	}
	replaced := slices.DeleteFunc(slices.Clone(kafkaClients), func(g group) bool { return g.topic != target.topic })
	for _, siblings := range [][]group{sameStream, replaced, sameType} {
		if len(siblings) > 0 {
			return target.findSharedEdits(siblings)
		}
	}
	return target.findSharedEdits(kafkaClients)
}

func (g group) isKafkaClient() bool { return strings.Contains(g.getType(), ".kafka.Kafka") }

// convertKafkaClient returns the connection, group and topic edits of client as the properties of g's kind. A Kafka channel takes the
// place of a Kafka source or sink when flume.channel changes, and it has both a consumer and a producer.
func (g group) convertKafkaClient(client group) group {
	const consumerPrefix, producerPrefix = "kafka.consumer.", "kafka.producer."
	clientPrefixes := map[string][]string{
		"sources": {consumerPrefix}, "sinks": {producerPrefix}, "channels": {consumerPrefix, producerPrefix},
	}[g.getKind()]
	converted := client
	converted.entries = nil
	for _, e := range client.listEdits() {
		property := client.getProperty(e)
		clientKey := strings.TrimPrefix(strings.TrimPrefix(property, consumerPrefix), producerPrefix)
		isConnection := propertyPatterns().connection.MatchString(property)
		var properties []string
		switch {
		case isConnection && clientKey != property:
			for _, prefix := range clientPrefixes {
				if prefix+clientKey == property || !client.findSetting(prefix+clientKey).isSetting() {
					properties = append(properties, prefix+clientKey)
				}
			}
		case isConnection, clientKey == "group.id", property == "groupId", property == "topic":
			properties = []string{property}
		case property == "kafka.topic", property == "kafka.topics" && !strings.Contains(e.value, ","):
			properties = []string{"kafka.topic", "kafka.topics"}
		}
		for _, name := range properties {
			if g.findSetting(name).isSetting() || isConnection && clientKey != property {
				converted.entries = append(converted.entries, client.copySetting(e, client, name))
			}
		}
	}
	return converted
}

func (e entry) getCreatedTopic() (topic string, isCommand bool) {
	topic, isCommand = strings.CutPrefix(e.name, "topic ")
	return topic, isCommand && len(e.items) > 0
}

// splitCommand separates the words that run a tool, such as "docker exec kafka kafka-topics.sh", from its options.
func splitCommand(e entry) (program, options []entry) {
	index := max(0, slices.IndexFunc(e.items, func(item entry) bool { return strings.HasPrefix(item.name, "--") }))
	return e.items[:index], e.items[index:]
}

// inheritCommandEdits applies to the command that creates a new topic.
func (m *merger) inheritCommandEdits(current, planned []entry) []entry {
	var siblings []group
	var programs [][]entry
	for _, e := range current {
		if topic, isCommand := e.getCreatedTopic(); isCommand && m.base.hasKey(e) {
			program, options := splitCommand(e)
			siblings = append(siblings, group{topic: topic, scope: e.key, entries: options, base: m.base})
			programs = append(programs, program)
		}
	}
	hasSharedProgram := len(programs) > 0 && !slices.ContainsFunc(programs, func(p []entry) bool { return render(p) != render(programs[0]) })
	currentByKey := indexByKey(current)
	for i := range planned {
		e := &planned[i]
		topic, isCommand := e.getCreatedTopic()
		if !isCommand || m.base.hasKey(*e) || currentByKey[e.key].isSetting() {
			continue
		}
		program, options := splitCommand(*e)
		if hasSharedProgram && render(program) != render(programs[0]) {
			program = []entry{{name: "program", text: render(programs[0]), isManual: true, isInherited: true}}
		}
		target := group{topic: topic, scope: e.key, entries: options}
		e.items = slices.Concat(program, applyEdits(options, target.findSharedEdits(siblings)))
		if countInherited(e.items) > 0 {
			e.text, e.isManual, e.isInherited = render(e.items)+e.suffix, true, true
		}
	}
	return planned
}
