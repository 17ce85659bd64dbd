package core_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

var replanSequenceCount = flag.Uint64("replans", 15, "how many random replan sequences to run")

// manualEdit is a line that must stay in a file, or with isDeletion a key that must stay out of it.
type manualEdit struct {
	file, text string
	isDeletion bool
}

// replanModel is what a user expects of a directory through a sequence of replans.
type replanModel struct {
	*rand.Rand
	directory plannedDirectory
	topics    []string
	rates     map[string]int
	channel   string
	edits     []manualEdit
	// identities pairs each topic with every component, data directory, file and group that it ever had.
	identities map[string]string
	partitions map[string]int
}

func (m *replanModel) changeWorkload() {
	topic := "t" + strconv.Itoa(m.IntN(6))
	switch index := slices.Index(m.topics, topic); {
	case index < 0:
		m.topics = slices.Insert(m.topics, m.IntN(len(m.topics)+1), topic)
	case len(m.topics) > 1 && m.IntN(2) == 0:
		m.topics = slices.Delete(m.topics, index, index+1)
	default:
		m.Shuffle(len(m.topics), func(i, j int) { m.topics[i], m.topics[j] = m.topics[j], m.topics[i] })
	}
	m.rates[topic] = 10 << m.IntN(13)
	if m.IntN(4) == 0 {
		m.channel = []string{"file", "memory", "kafka"}[m.IntN(3)]
	}
}

func (m *replanModel) formatWorkload() string {
	var text strings.Builder
	fmt.Fprintf(&text, "traffic: {averageEventSize: 500B}\nconsumer: {}\nflume: {channel: %s}\nstreams:\n", m.channel)
	for _, topic := range m.topics {
		fmt.Fprintf(&text, "  - {topic: %s, peakEventsPerSecond: %d}\n", topic, m.rates[topic])
	}
	return text.String()
}

var numericSetting = regexp.MustCompile(`^([\w.]+) ?= ?\d+\n`)

// editFile adds a comment or a key to a random file, or changes or deletes one of its numeric settings.
func (m *replanModel) editFile() {
	names := []string{
		"flume.conf", "flume.conf", "server.properties", "producer.properties", "sluice.yaml", "flume-env.sh", "consumer.properties",
	}
	name, marker := names[m.IntN(len(names))], fmt.Sprintf("FAKEpw%d", m.Uint32())
	lines := slices.Collect(strings.Lines(m.directory[name]))
	if len(lines) == 0 {
		return
	}
	index, edit := m.IntN(len(lines)), manualEdit{file: name}
	setting := numericSetting.FindStringSubmatch(lines[index])
	isEdited := slices.ContainsFunc(m.edits, func(e manualEdit) bool { return e.text+"\n" == lines[index] })
	switch kind := m.IntN(4); {
	case kind == 0 || name == "sluice.yaml":
		edit.text = "# " + marker
		lines = slices.Insert(lines, index, edit.text+"\n")
	case name == "flume-env.sh":
		edit.text = "-D" + marker + "=1"
		lines = []string{strings.Replace(m.directory[name], "-Xmx", edit.text+" -Xmx", 1)}
	case kind == 1 && setting != nil && !isEdited && name != "flume.conf":
		edit.text, edit.isDeletion = setting[1], true
		lines = slices.Delete(lines, index, index+1)
	case setting != nil && !isEdited:
		edit.text = setting[1] + "=" + marker
		lines[index] = edit.text + "\n"
	default:
		edit.text = "custom." + marker + "=" + marker
		lines = slices.Insert(lines, index, edit.text+"\n")
	}
	m.directory[name], m.edits = strings.Join(lines, ""), append(m.edits, edit)
}

func (m *replanModel) assertEditsKept(t *testing.T, result *core.ReplanResult) {
	t.Helper()
	m.edits = slices.DeleteFunc(m.edits, func(e manualEdit) bool {
		return slices.ContainsFunc(result.Replan.Conflicts, func(c report.Conflict) bool {
			return c.Kind == report.EditedFileRemoved && c.File == e.file
		})
	})
	for _, edit := range m.edits {
		if edit.isDeletion {
			assert.NotContains(t, propertiesOf(t, m.directory[edit.file]), edit.text)
		} else {
			assert.Contains(t, m.directory[edit.file], edit.text, edit.file)
		}
	}
	// Every setting that the user did not touch has its planned value, and no other is left.
	for _, file := range result.Files {
		if file.Language != "properties" {
			continue
		}
		expected, actual := propertiesOf(t, file.Text), propertiesOf(t, m.directory[file.Name])
		for key, value := range actual {
			if strings.HasPrefix(value, "FAKEpw") {
				expected[key] = value
			}
		}
		for _, edit := range m.edits {
			if edit.isDeletion && edit.file == file.Name {
				delete(expected, edit.text)
			}
		}
		assert.Equal(t, expected, actual, file.Name)
	}
}

func (m *replanModel) assertIdentitiesKept(t *testing.T) {
	t.Helper()
	record := func(topic, kind, name string) {
		for key, value := range map[string]string{"owner of " + kind + " " + name: topic, kind + " of " + topic: name} {
			if kind != "sink" || value == topic {
				assert.Contains(t, []string{"", value}, m.identities[key], key)
				m.identities[key] = value
			}
		}
	}
	agent := propertiesOf(t, m.directory["flume.conf"])
	for sink := range strings.FieldsSeq(agent["collector.sinks"]) {
		topic, channel := strings.Split(agent["collector.sinks."+sink+".hdfs.path"], "/")[4], agent["collector.sinks."+sink+".channel"]
		record(topic, "sink", sink)
		record(topic, "channel", channel)
		if directory := agent["collector.channels."+channel+".dataDirs"]; directory != "" {
			record(topic, "data directory", directory)
		}
	}
	for source := range strings.FieldsSeq(agent["collector.sources"]) {
		topic := agent["collector.sources."+source+".kafka.topics"]
		record(topic, "channel", agent["collector.sources."+source+".channels"])
		record(topic, "group", agent["collector.sources."+source+".kafka.consumer.group.id"])
	}
	for name, text := range m.directory {
		if match := regexp.MustCompile(`The settings of the topic (\w+),`).FindStringSubmatch(text); match != nil {
			record(match[1], "file", name)
			record(match[1], "consumer group", propertiesOf(t, m.directory[strings.Replace(name, "topic", "consumer", 1)])["group.id"])
		}
	}
	created := regexp.MustCompile(`(?s)--topic=(\w+).*?--partitions (\d+)`).FindAllStringSubmatch(m.directory["create-topics.sh"], -1)
	assert.Len(t, created, len(m.topics))
	for _, match := range created {
		count, err := strconv.Atoi(match[2])
		require.NoError(t, err)
		assert.GreaterOrEqual(t, count, m.partitions[match[1]], match[1])
		m.partitions[match[1]] = count
	}
}

func TestRandomReplansKeepEditsNamesAndPartitions(t *testing.T) {
	t.Parallel()
	for seed := uint64(0); seed < *replanSequenceCount && !t.Failed(); seed++ {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			m := &replanModel{
				Rand: rand.New(rand.NewPCG(seed, 0)), directory: plannedDirectory{}, channel: "file",
				rates: map[string]int{}, identities: map[string]string{}, partitions: map[string]int{},
			}
			for step := 0; step < 8 && !t.Failed(); step++ {
				m.changeWorkload()
				result := m.directory.replanWorkload(t, m.formatWorkload())
				require.Nil(t, result.Refusal)
				m.assertIdentitiesKept(t)
				if step > 0 {
					m.assertEditsKept(t, result)
					assertNotDisclosed(t, m.directory, result, "FAKEpw")
				}
				manifest, err := workload.Parse("sluice.yaml", m.directory["sluice.yaml"])
				require.NoError(t, err)
				assert.Equal(t, m.topics, manifest.ListTopics())

				before := maps.Clone(m.directory)
				assert.Empty(t, m.directory.replanFields(t).Replan.Steps)
				assert.Equal(t, before, m.directory, "a replan with the same inputs changes nothing")
				for range m.IntN(5) {
					m.editFile()
				}
			}
		})
	}
}
