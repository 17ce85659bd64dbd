package core_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

const pinnedBroker = `broker.id=1
zookeeper.connect=zk1:2181
listeners=PLAINTEXT://mq1:9092
log.dirs=/data/kafka
inter.broker.protocol.version=3.4
zookeeper.set.acl=true
`

const kafkaToHDFSAgent = `a1.sources = r1
a1.channels = c1
a1.sinks = k1
a1.sources.r1.type = org.apache.flume.source.kafka.KafkaSource
a1.sources.r1.channels = c1
a1.sources.r1.kafka.bootstrap.servers = mq1:9092
a1.sources.r1.kafka.topics = events
a1.sources.r1.batchSize = 100
a1.channels.c1.type = org.apache.flume.channel.SpillableMemoryChannel
a1.sinks.k1.type = hdfs
a1.sinks.k1.channel = c1
a1.sinks.k1.hdfs.path = hdfs://nn/events
`

func makeInput(name, text string, versions release.Versions) core.Input {
	return core.Input{Files: []core.File{{Name: name, Text: text}}, Versions: versions}
}

// listRuleLines returns "rule:line" for each finding of one of ruleIDs.
func listRuleLines(findings []report.Finding, ruleIDs ...string) (lines []string) {
	for _, finding := range findings {
		for _, id := range ruleIDs {
			if finding.Rule == id {
				lines = append(lines, fmt.Sprintf("%s:%d", id, finding.Line))
			}
		}
	}
	return lines
}

func TestConfluentVersionIsEvaluatedAsItsKafkaRelease(t *testing.T) {
	in := makeInput("server.properties", pinnedBroker, release.Versions{Kafka: release.MustParse("7.5.0")})
	result, err := core.Check(core.CheckRequest{Input: in})
	require.NoError(t, err)
	assert.Equal(t, []report.Version{{
		Product: release.Kafka, Version: release.MustParse("3.5.2"), Basis: report.Stated, ConfluentPlatform: release.MustParse("7.5.0"),
	}}, result.Pipelines[0].Versions)
	assert.Contains(t, result.Assumed, "Version 7.5.0 is Confluent Platform 7.5.0, which contains Apache Kafka 3.5.")
	for _, finding := range result.Findings {
		assert.NotEqual(t, "inter.broker.protocol.version", finding.Key, finding.Message)
		assert.NotEqual(t, report.Error, finding.Severity, finding.Message)
	}
}

func TestEveryOperationRejectsAnUnknownMajorVersion(t *testing.T) {
	operations := map[string]func(core.Input) error{
		"check":    func(in core.Input) error { _, err := core.Check(core.CheckRequest{Input: in}); return err },
		"tune":     func(in core.Input) error { _, err := core.Tune(core.TuneRequest{Input: in}); return err },
		"simulate": func(in core.Input) error { _, err := core.Simulate(core.SimulateRequest{Input: in}); return err },
		"diagnose": func(in core.Input) error { _, err := core.Diagnose(core.DiagnoseRequest{Input: in}); return err },
		"upgrade": func(in core.Input) error {
			_, err := core.Upgrade(core.UpgradeRequest{Input: in, To: release.Versions{Kafka: release.MustParse("4.1")}})
			return err
		},
	}
	inputs := map[string]core.Input{}
	for _, product := range release.Products() {
		in := makeInput("flume.conf", kafkaToHDFSAgent, release.Versions{})
		*in.Versions.Of(product) = release.MustParse("9.0")
		inputs[string(product)] = in
	}
	inWorkload := makeInput("flume.conf", kafkaToHDFSAgent, release.Versions{})
	inWorkload.Files = append(inWorkload.Files, core.File{Name: "sluice.yaml", Text: "flume:\n  version: 3.0\n"})
	inputs["sluice.yaml"] = inWorkload
	inValues := makeInput("flume.conf", kafkaToHDFSAgent, release.Versions{})
	inValues.Values = map[string]string{"kafka.version": "5.0"}
	inputs["values"] = inValues
	for operationName, call := range operations {
		for inputName, in := range inputs {
			assert.ErrorContains(t, call(in), "has an unknown major version", "%s with %s", operationName, inputName)
		}
	}
}

func TestPlanAcceptsOnlySupportedVersions(t *testing.T) {
	makePlan := func(path, version string) (*core.PlanResult, error) {
		return core.Plan(core.PlanRequest{Values: map[string]string{
			"traffic.peakEventsPerSecond": "10", "traffic.averageEventSize": "1KB", path: version,
		}})
	}
	for text, expected := range map[string]string{"2.13-3.6.0": "3.6.0", "7.5.0": "3.5.2", "4.90": "4.90"} {
		result, err := makePlan("kafka.version", text)
		require.NoError(t, err)
		assert.Equal(t, expected, result.Versions.Kafka.String())
		assert.Equal(t, "1.11.0", result.Versions.Flume.String())
	}
	_, err := makePlan("kafka.version", "9.0")
	require.ErrorContains(t, err, "Kafka 9.0 has an unknown major version")
	result, err := makePlan("flume.version", "2.0")
	require.NoError(t, err)
	require.NotNil(t, result.Refusal)
	assert.Equal(t, "flume.version", result.Refusal.Limit)
	assert.Empty(t, result.Files)
}

func TestImageWithAnUnknownMajorVersionIsNotEvaluated(t *testing.T) {
	for _, image := range []string{"apache/kafka:5.0.0", "apache/kafka:7.5.0", "confluentinc/cp-kafka:9.0.0", "bitnami/kafka:5.1"} {
		compose := fmt.Sprintf("services:\n  kafka:\n    image: %s\n    environment:\n      KAFKA_NODE_ID: 1\n", image)
		result, err := core.Check(core.CheckRequest{Input: makeInput("compose.yaml", compose, release.Versions{})})
		require.NoError(t, err)
		assert.Equal(t, report.NotEvaluated, result.Outcome, image)
		require.Len(t, result.NotEvaluated, 1, image)
		assert.Equal(t, "kafka", result.NotEvaluated[0].Component, image)
		assert.Empty(t, result.Findings, image)
	}
}

func TestCheckReportsFlume2ComponentsOnlyOnFlume2(t *testing.T) {
	for version, expected := range map[release.Version][]string{
		{}:                        nil,
		release.MustParse("1.11"): nil,
		release.MustParse("2.0"):  {"flume/unknown-type:9", "flume/unknown-type:10", "flume/separate-project:4"},
	} {
		result, err := core.Check(core.CheckRequest{Input: makeInput("flume.conf", kafkaToHDFSAgent, release.Versions{Flume: version})})
		require.NoError(t, err)
		assert.ElementsMatch(t, expected, listRuleLines(result.Findings, "flume/unknown-type", "flume/separate-project"), version)
		for _, assumption := range result.Assumed {
			assert.NotContains(t, assumption, "Flume 2.0", version)
		}
	}
}

func TestCheckUsesTheKafkaComponentKeysOfFlume2(t *testing.T) {
	text := kafkaToHDFSAgent + "a1.sources.r1.keyHeader = key\na1.sources.r1.migrateZookeeperOffsets = false\n"
	for version, expected := range map[string]string{"1.11": "flume/unknown-key:13", "2.0": "flume/unknown-key:14"} {
		result, err := core.Check(core.CheckRequest{Input: makeInput("flume.conf", text, release.Versions{Flume: release.MustParse(version)})})
		require.NoError(t, err)
		assert.Equal(t, []string{expected}, listRuleLines(result.Findings, "flume/unknown-key"), version)
	}
}
