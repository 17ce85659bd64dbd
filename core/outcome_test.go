package core_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

const (
	validProducer = "bootstrap.servers=kafka-1.example.net:9092\n"
	kraftBroker   = "node.id=1\nprocess.roles=broker\ncontroller.listener.names=CONTROLLER\nlog.dirs=/srv/kafka\n"
)

func runCheck(t *testing.T, files ...core.File) *report.Report {
	t.Helper()
	r, err := core.Check(core.CheckRequest{Files: files})
	require.NoError(t, err)
	return r
}

// formatSkipped returns "file:line component key reason" for each entry, with "!" after one that prevents a pass.
func formatSkipped(r *report.Report) (lines []string) {
	for _, entry := range r.NotEvaluated {
		line := fmt.Sprintf("%s:%d %s %s %s", entry.File, entry.Line, entry.Component, entry.Key, entry.Reason)
		if entry.PreventsPass {
			line += "!"
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

func listComponentOutcomes(r *report.Report) (outcomes []string) {
	for _, p := range r.Pipelines {
		for _, part := range p.Parts {
			outcomes = append(outcomes, fmt.Sprintf("%s %s", part.Role, part.Outcome))
		}
	}
	return outcomes
}

func TestCheckOutcome(t *testing.T) {
	const agent = "a.sources=r\na.channels=c\na.sinks=k\na.sources.r.type=seq\na.sources.r.channels=c\na.channels.c.type=file\na.sinks.k.channel=c\n"
	for name, c := range map[string]struct {
		file    core.File
		outcome report.Status
		skipped []string
	}{
		"valid":   {core.File{Name: "producer.properties", Text: validProducer}, report.Pass, nil},
		"error":   {core.File{Name: "producer.properties", Text: validProducer + "linger.ms=soon\n"}, report.Fail, nil},
		"warning": {core.File{Name: "producer.properties", Text: validProducer + "linger.m=5\n"}, report.Fail, nil},
		"password reference": {
			core.File{Name: "producer.properties", Text: validProducer + "ssl.key.password=${PASSWORD}\n"},
			report.Pass, []string{"producer.properties:2 producer ssl.key.password placeholder"},
		},
		"address reference": {
			core.File{Name: "producer.properties", Text: "bootstrap.servers=${BROKERS}\nacks=all\n"},
			report.Pass, []string{"producer.properties:1 producer bootstrap.servers placeholder"},
		},
		"only references": {
			core.File{Name: "producer.properties", Text: "bootstrap.servers=${BROKERS}\n"},
			report.NotEvaluated, []string{"producer.properties:1 producer bootstrap.servers placeholder"},
		},
		"unfilled voters": {
			core.File{Name: "server.properties", Text: kraftBroker + "controller.quorum.voters={{CONTROLLER_VOTERS}}\n"},
			report.NotEvaluated, []string{"server.properties:5 broker controller.quorum.voters placeholder!"},
		},
		"voters as a reference": {
			core.File{Name: "server.properties", Text: kraftBroker + "controller.quorum.voters=${VOTERS}\n"},
			report.NotEvaluated, []string{"server.properties:5 broker controller.quorum.voters placeholder!"},
		},
		"voters as a bare name": {
			core.File{Name: "server.properties", Text: kraftBroker + "controller.quorum.voters=CONTROLLER_VOTERS\n"},
			report.NotEvaluated, []string{"server.properties:5 broker controller.quorum.voters placeholder!"},
		},
		"unfilled required Flume key": {
			core.File{Name: "flume.conf", Text: agent + "a.sinks.k.type=file_roll\na.sinks.k.sink.directory={{ directory }}\n"},
			report.NotEvaluated, []string{"flume.conf:9 flume a.sinks.k.sink.directory placeholder!"},
		},
		"serializer key": {
			core.File{Name: "producer.properties", Text: validProducer + "schema.registry.url=http://registry.example.net\n"},
			report.Pass, []string{"producer.properties:2 producer schema.registry.url plugin-key"},
		},
		"Flume plugin": {
			core.File{Name: "flume.conf", Text: agent + "a.sinks.k.type=com.example.Sink\na.sinks.k.endpoint=x\n"},
			report.Pass, []string{`flume.conf:9 sink "k" a.sinks.k.endpoint plugin-key`, ":0 not-modelled"},
		},
		"client as an agent": {
			core.File{Name: "client", Text: validProducer, Role: "flume"}, report.NotEvaluated, []string{"client:0 no-settings!"},
		},
		"client as lag": {
			core.File{Name: "client", Text: validProducer, Role: "lag"}, report.NotEvaluated, []string{"client:1 lag diagnostic-input"},
		},
		"prose as a topic": {
			core.File{Name: "notes", Text: "hello world\n", Role: "topic"}, report.NotEvaluated, []string{"notes:0 no-settings!"},
		},
		"only a typo": {
			core.File{Name: "notes", Text: "linger.m=5\n", Role: "producer"}, report.Fail, []string{"notes:1 producer fragment"},
		},
		"Connect worker": {
			core.File{Name: "connect.properties", Text: validProducer + "key.converter=x\n"},
			report.NotEvaluated, []string{"connect.properties:1 other unsupported"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := runCheck(t, c.file)
			assert.Equal(t, c.outcome, r.Outcome, r.Findings)
			assert.Equal(t, c.skipped, formatSkipped(r))
			assert.Equal(t, c.outcome == report.Pass, strings.HasPrefix(r.Headline, "No problems found"), r.Headline)
			assert.Equal(t, len(c.skipped) > 0, len(r.Unchecked) > 0, "the summary covers what was skipped")
		})
	}
}

func TestEachComponentHasItsOwnOutcome(t *testing.T) {
	r := runCheck(t, core.File{Name: "pasted", Text: "# producer.properties\n" + validProducer + "linger.ms=soon\n\n" +
		"# consumer.properties\n" + validProducer + "group.id=orders\n\n" +
		"# server.properties\n" + kraftBroker + "controller.quorum.voters={{VOTERS}}\n"})
	assert.Equal(t, report.Fail, r.Outcome)
	assert.Equal(t, []string{"producer fail", "consumer pass", "broker not-evaluated"}, listComponentOutcomes(r))
}

func TestUnparsedKeysAndDocumentsAreListed(t *testing.T) {
	r := runCheck(t, loadFolder(t, "testdata/outcomes/skipped")...)
	unsupported := slices.DeleteFunc(formatSkipped(r), func(line string) bool { return !strings.HasSuffix(line, " unsupported") })
	assert.ElementsMatch(t, []string{
		"application.yml:4 spring.kafka.listener.ack-mode unsupported",
		"application.yml:4 spring.kafka.listener.concurrency unsupported",
		"application.yml:8 spring.kafka.consumer.properties.spring.json.trusted.packages unsupported",
		"compose.yaml:16 kafka KAFKA_JMX_PORT unsupported",
		"compose.yaml:18 kafka KAFKA_CONFLUENT_LICENSE_TOPIC_REPLICATION_FACTOR unsupported",
		"compose.yaml:20 kafka2 unsupported",
		"compose.yaml:23 agent unsupported",
		"compose.yaml:27 app KAFKA_BOOTSTRAP_SERVERS unsupported",
		"k8s.yaml:8 c spec.kafka.jvmOptions unsupported",
		"k8s.yaml:10 alice unsupported",
		"k8s.yaml:14 pool unsupported",
	}, unsupported)
}

func TestSkippedFileLeavesTheOthersTheirResults(t *testing.T) {
	files := []core.File{
		{Name: "notes.md", Text: "hello world\n"},
		{Name: "producer.properties", Text: validProducer + "linger.ms=soon\n"},
		{Name: "server.properties", Text: "broker.id=" + strings.Repeat("1", 2<<20)},
	}
	unread := report.Skipped{File: "gone.conf", Reason: report.SkipUnreadable, Message: "gone.conf is missing.", PreventsPass: true}
	input := core.Input{
		Files: files, Unread: []report.Skipped{unread}, Versions: release.Versions{Kafka: release.MustParse("3.9")},
		Values: map[string]string{"traffic.peakEventsPerSecond": "10", "traffic.averageEventSize": "1KB"},
	}
	assertListed := func(t *testing.T, r *report.Report) {
		t.Helper()
		assert.Subset(t, formatSkipped(r), []string{"gone.conf:0 unreadable!", "notes.md:0 unrecognised!", "server.properties:0 limit-exceeded!"})
		assert.Equal(t, []string{"notes.md"}, r.Unrecognised)
		assert.Equal(t, report.Fail, r.Outcome)
		assert.True(t, slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Rule == "kafka/wrong-type" }))
	}
	checked, err := core.Check(core.CheckRequest{Input: input})
	require.NoError(t, err)
	fixed, err := core.Fix(core.FixRequest{Input: input})
	require.NoError(t, err)
	tuned, err := core.Tune(core.TuneRequest{Input: input})
	require.NoError(t, err)
	simulated, err := core.Simulate(core.SimulateRequest{Input: input})
	require.NoError(t, err)
	pictured, err := core.Picture(core.PictureRequest{Input: input})
	require.NoError(t, err)
	diagnosed, err := core.Diagnose(core.DiagnoseRequest{Input: input})
	require.NoError(t, err)
	upgraded, err := core.Upgrade(core.UpgradeRequest{Input: input, To: release.Versions{Kafka: release.MustParse("4.1")}})
	require.NoError(t, err)
	for name, r := range map[string]*report.Report{
		"check": checked, "fix": &fixed.Report, "tune": &tuned.Report, "simulate": &simulated.Report, "picture": &pictured.Report,
		"diagnose": &diagnosed.Report, "upgrade": &upgraded.Report,
	} {
		t.Run(name, func(t *testing.T) { assertListed(t, r) })
	}
}

func TestOnlyANamedUnrecognisedFilePreventsAPass(t *testing.T) {
	producer := core.File{Name: "producer.properties", Text: validProducer}
	assert.Equal(t, report.NotEvaluated, runCheck(t, producer, core.File{Name: "a.conf", Text: "x=1\n"}).Outcome)
	assert.Equal(t, report.Pass, runCheck(t, producer, core.File{Name: "a.conf", Text: "x=1\n", Discovered: true}).Outcome)
}

func TestDisplayLimitAppliesLast(t *testing.T) {
	noisy := core.File{Name: "librdkafka.properties", Text: validProducer + numbered("unknown.key%d=1\n", 1500)}
	other := core.File{Name: "topic.properties", Text: "retention.ms=soon\n"}
	limited := runCheck(t, noisy, other)
	assert.Len(t, limited.Findings, 1000)
	assert.Equal(t, 501, limited.Omitted)
	assert.Equal(t, 1501, limited.Counts.Errors)
	assert.Equal(t, []string{"librdkafka fail", "topic fail"}, listComponentOutcomes(limited))

	focused, err := core.Check(core.CheckRequest{Files: []core.File{noisy, other}, Focus: []string{other.Name}})
	require.NoError(t, err)
	require.Len(t, focused.Findings, 1)
	assert.Equal(t, other.Name, focused.Findings[0].File)
	assert.Equal(t, []string{"librdkafka fail", "topic fail"}, listComponentOutcomes(focused))
}

func TestConfigDumpsBeyondTheLimitAreListed(t *testing.T) {
	const dump = "2025-01-01 10:00:00 INFO ProducerConfig values:\n\tbootstrap.servers = [a:9092]\n\tbatch.size = 1%04d\n"
	const invalid = "2025-01-01 10:00:00 INFO ProducerConfig values:\n\tbootstrap.servers = [a:9092]\n\tacks = 0\n" +
		"\tenable.idempotence = true\n\ttransactional.id = orders\n"
	assert.Equal(t, report.Fail, runCheck(t, core.File{Name: "app.log", Text: numbered(dump, 100) + invalid}).Outcome)
	truncated := runCheck(t, core.File{Name: "app.log", Text: numbered(dump, 500) + invalid})
	assert.Equal(t, report.NotEvaluated, truncated.Outcome)
	assert.Contains(t, truncated.Unchecked, "Only the first 500 distinct config dumps in app.log were evaluated.")
}
