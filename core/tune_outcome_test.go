package core_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
)

func runTune(t *testing.T, files []core.File, eventsPerSecond string, pathsAndValues ...string) *core.TuneResult {
	t.Helper()
	values := map[string]string{"traffic.peakEventsPerSecond": eventsPerSecond, "traffic.averageEventSize": "1KB"}
	for pair := range slices.Chunk(pathsAndValues, 2) {
		values[pair[0]] = pair[1]
	}
	result, err := core.Tune(core.TuneRequest{Files: files, Values: values})
	require.NoError(t, err)
	return result
}

func listProblems(r *report.Report) (problems []string) {
	for _, f := range r.Findings {
		if f.Severity.AtLeast(report.Warning) {
			problems = append(problems, fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Rule))
		}
	}
	return problems
}

func TestTuneApprovesOnlyModelledComponents(t *testing.T) {
	for _, c := range []struct {
		directory, rate   string
		values            []string
		outcome           report.Status
		problems, skipped []string
	}{
		{
			"starved-broker", "2000000", []string{"kafka.version", "3.9", "kafka.brokers", "3", "kafka.broker.network", "1Gbit/s"}, report.Fail,
			[]string{"server.properties:1 traffic/broker-network-saturated"}, []string{"server.properties:1 broker throughput-not-modelled!"},
		},
		{
			"starved-broker", "20000", []string{"kafka.version", "3.9", "kafka.brokers", "3", "kafka.broker.network", "1Gbit/s"},
			report.NotEvaluated, nil, []string{"server.properties:1 broker throughput-not-modelled!"},
		},
		{
			"slow-producer", "200000", []string{"producer.instances", "1"},
			report.NotEvaluated, nil, []string{"producer.properties:1 producer throughput-not-modelled!"},
		},
		{
			"slow-consumer", "5000", []string{"consumer.instances", "1", "kafka.partitions", "1"},
			report.NotEvaluated, nil, []string{"consumer.properties:1 consumer throughput-not-modelled!"},
		},
		{
			"topic-replicas-exceed-brokers", "500000", []string{"kafka.brokers", "3"}, report.Fail,
			[]string{"topic.yaml:5 traffic/too-few-partitions", "topic.yaml:6 kafka/replication-exceeds-brokers"}, nil,
		},
		{
			"topic-replicas-exceed-brokers", "100", []string{"kafka.brokers", "3"}, report.Fail,
			[]string{"topic.yaml:6 kafka/replication-exceeds-brokers"}, nil,
		},
		{"topic-replicas-exceed-brokers", "50000", []string{"kafka.brokers", "5", "kafka.partitions", "1"}, report.Fail, nil, nil},
	} {
		t.Run(c.directory+" at "+c.rate, func(t *testing.T) {
			result := runTune(t, loadFolder(t, "testdata/outcomes/"+c.directory), c.rate, c.values...)
			assert.False(t, result.Carries)
			assert.NotContains(t, result.Headline, "Nothing needs to change")
			assert.Equal(t, result.Headline, result.Summary[0])
			assert.Equal(t, c.outcome, result.Outcome)
			assert.Equal(t, c.problems, listProblems(&result.Report))
			assert.Equal(t, c.skipped, formatSkipped(&result.Report))
		})
	}
}

func TestTuneApprovesATopicWithinItsLimits(t *testing.T) {
	result := runTune(t, loadFolder(t, "testdata/outcomes/topic-replicas-exceed-brokers"), "100", "kafka.brokers", "5")
	assert.True(t, result.Carries)
	assert.Equal(t, report.Pass, result.Outcome)
}

func TestTuneNamesWhatItCannotModelBesideAnAgent(t *testing.T) {
	agent := scenarioInput(t, "channel-overflow").Files
	require.True(t, runTune(t, agent, "8000").Carries)
	for expected, extra := range map[string]core.File{
		"producer in producer.properties": {Name: "producer.properties", Text: validProducer},
		"notes.md":                        {Name: "notes.md", Text: "hello world\n"},
		"other in connect.properties":     {Name: "connect.properties", Text: validProducer + "key.converter=x\n"},
	} {
		result := runTune(t, append(slices.Clone(agent), extra), "8000")
		assert.False(t, result.Carries, expected)
		assert.NotEmpty(t, result.Steps, "the agent is still tuned")
		assert.Contains(t, result.Summary, "Not evaluated: "+expected+".")
	}
}

func TestTuneListsAPipelineWithoutTraffic(t *testing.T) {
	input := scenarioInput(t, "channel-overflow")
	for i := range input.Files {
		input.Files[i].Name = "agent/" + input.Files[i].Name
	}
	input.Files = append(input.Files, core.File{Name: "app/producer.properties", Text: validProducer})
	result, err := core.Tune(core.TuneRequest{Input: input})
	require.NoError(t, err)
	assert.False(t, result.Carries)
	assert.Equal(t, []string{"app/producer.properties:0 throughput-not-modelled!"}, formatSkipped(&result.Report))
}

func TestTuneExtractsTheChangedConfigFromAPaste(t *testing.T) {
	files := scenarioInput(t, "channel-overflow").Files
	config := files[slices.IndexFunc(files, func(f core.File) bool { return f.Name == "flume.conf" })]
	const log = "2024-01-01 10:00:00,000 ERROR kafka.KafkaSource: KafkaSource EXCEPTION\n" +
		"org.apache.flume.ChannelFullException: Space for commit to queue couldn't be acquired.\n" +
		"\tat org.apache.flume.channel.MemoryChannel.doCommit(MemoryChannel.java:129)\n"
	whole := runTune(t, []core.File{config}, "8000")
	require.Len(t, whole.Files, 1)
	tuned := whole.Files[0].Text
	assert.Equal(t, []core.Document{{File: "flume.conf", Name: "flume.conf", Text: tuned}}, whole.Documents)

	for name, c := range map[string]struct{ text, expectedName string }{
		"config alone":      {config.Text, "flume.conf"},
		"log below":         {config.Text + "\n" + log, "flume.conf"},
		"log above":         {log + "\n" + config.Text, "flume.conf"},
		"prose and a fence": {"This is my agent:\n\n```\n" + config.Text + "```\n\nIt fails like this:\n\n" + log, "flume.conf"},
		"another config":    {config.Text + "\n" + validProducer + "acks=all\nlinger.ms=5\n\n" + log, "flume.conf"},
		"heading":           {"$ cat collector.conf\n" + config.Text + "\n" + log, "collector.conf"},
	} {
		t.Run(name, func(t *testing.T) {
			result := runTune(t, []core.File{{Name: "pasted", Text: c.text}}, "8000")
			assert.Equal(t, []core.Document{{File: "pasted", Name: c.expectedName, Text: tuned}}, result.Documents)
		})
	}
}

func TestSimulateOutcome(t *testing.T) {
	overflow, err := core.Simulate(core.SimulateRequest{Input: scenarioInput(t, "channel-overflow"), SkipCheck: true})
	require.NoError(t, err)
	assert.Equal(t, report.Fail, overflow.Outcome)

	input := scenarioInput(t, "channel-overflow")
	input.Values = map[string]string{"traffic.peakEventsPerSecond": "100"}
	idle, err := core.Simulate(core.SimulateRequest{Input: input})
	require.NoError(t, err)
	assert.Equal(t, report.Pass, idle.Outcome, listProblems(&idle.Report))

	for i := range input.Files {
		input.Files[i].Text = strings.Replace(input.Files[i].Text, "type = hdfs", "type = com.example.Sink", 1)
	}
	plugin, err := core.Simulate(core.SimulateRequest{Input: input})
	require.NoError(t, err)
	assert.Equal(t, report.NotEvaluated, plugin.Outcome, listProblems(&plugin.Report))
}
