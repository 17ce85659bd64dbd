package steps_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/steps"
	"github.com/sluice/sluice/core/report"
)

const agent = `-- flume.conf --
a.sources = r
a.channels = c
a.sinks = k
a.sources.r.type = taildir
a.sources.r.filegroups = f
a.sources.r.filegroups.f = /var/log/app.log
a.sources.r.channels = c
a.channels.c.type = memory
a.channels.c.capacity = 10000
a.sinks.k.type = null
a.sinks.k.channel = c
`

const kafka = `-- producer.properties --
bootstrap.servers=mq:9092
max.request.size=2000000
ssl.key.password=hunter2hunter2
-- server.properties --
broker.id=1
zookeeper.connect=zk:2181
message.max.bytes=2000000
log.retention.hours=168
-- consumer.properties --
bootstrap.servers=mq:9092
group.id=app
max.partition.fetch.bytes=2000000
-- topic.properties --
max.message.bytes=2000000
`

func heap(size string) string { return "-- flume-env.sh --\nexport JAVA_OPTS=-Xmx" + size + "\n" }

func build(t *testing.T, archive string) *pipeline.Pipeline {
	t.Helper()
	var in assemble.Input
	for _, f := range txtar.Parse([]byte(archive)).Files {
		in.Files = append(in.Files, assemble.File{Name: f.Name, Content: string(f.Data)})
	}
	pipelines, _, err := assemble.Load(in)
	require.NoError(t, err)
	return pipelines[0]
}

func item(changes ...pipeline.Change) steps.Item {
	return steps.Item{Title: "Change it", Changes: changes}
}

func outline(ordered []report.Step) (lines []string) {
	for _, step := range ordered {
		line := fmt.Sprintf("%s %s", step.Action, step.Part)
		if len(step.Drains) > 0 {
			line += " drains"
		}
		if step.Hold != "" {
			line += " held"
		}
		lines = append(lines, line)
	}
	return lines
}

func TestSizeLimitsRiseFromConsumersAndFallFromProducers(t *testing.T) {
	p := build(t, kafka)
	to := func(size string) []pipeline.Change {
		return []pipeline.Change{
			p.Producers[0].Set("max.request.size", size), p.Topics[0].Set("max.message.bytes", size),
			p.Brokers[0].Set("message.max.bytes", size), p.Consumers[0].Set("max.partition.fetch.bytes", size),
		}
	}
	rising := []string{"restart consumer", "restart broker", "live topic", "restart producer"}
	assert.Equal(t, rising, outline(steps.Order(p, item(to("3000000")...))))
	assert.Equal(t, []string{"restart producer", "live topic", "restart broker", "restart consumer"}, outline(steps.Order(p, item(to("1000000")...))))

	fromFix := steps.OrderFixes(p, pipeline.NewFix("Raise them", false, to("3000000")...))
	assert.Equal(t, rising, outline(fromFix))
	for _, step := range fromFix {
		require.Len(t, step.Edits, 1)
		assert.Equal(t, step.Changes[0].File, step.Edits[0].File)
	}
}

func TestEachOfManyBrokersGetsItsOwnEditAndTitle(t *testing.T) {
	service := func(name string) string {
		return "  " + name + ":\n    image: confluentinc/cp-kafka:7.4.0\n    environment:\n      KAFKA_ZOOKEEPER_CONNECT: zk:2181\n      KAFKA_NUM_IO_THREADS: 4\n"
	}
	const plain = "zookeeper.connect=zk:2181\nnum.io.threads=4\n"
	p := build(t, "-- compose.yaml --\nservices:\n"+service("a")+service("b")+service("c")+"-- server.properties --\n"+plain)
	require.Len(t, p.Brokers, 4)
	var changes []pipeline.Change
	for _, broker := range p.Brokers {
		changes = append(changes, broker.Set("num.io.threads", "8"))
	}
	var titles []string
	for i, step := range steps.Order(p, item(changes...)) {
		assert.Equal(t, changes[i].Edits, step.Edits)
		titles = append(titles, step.Title)
	}
	assert.Equal(t, []string{`Change it: broker "a"`, `Change it: broker "b"`, `Change it: broker "c"`, "Change it: broker in server.properties"}, titles)
}

func TestAFixFindsItsPartAmongManyInAFile(t *testing.T) {
	text := "-- topics.yaml --\n"
	for i := range 20 {
		text += fmt.Sprintf("---\napiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaTopic\nmetadata:\n  name: t%d\nspec:\n  config:\n    segment.ms: 1000\n", i)
	}
	p := build(t, text)
	require.Len(t, p.Topics, 20)
	for i, topic := range p.Topics {
		ordered := steps.OrderFixes(p, pipeline.NewFix("Raise it", false, topic.Set("segment.ms", "2000")))
		require.Len(t, ordered, 1)
		assert.Contains(t, ordered[0].Commands[0], fmt.Sprintf("--entity-name t%d ", i))
	}
}

func TestGrowthWaitsUnlessTheHeapIsKnownToHoldIt(t *testing.T) {
	for files, want := range map[string][]string{
		agent:                {`reload agent "a" held`, `reload agent "a" held`},
		agent + heap("128m"): {`reload agent "a" held`, `reload agent "a" held`},
		agent + heap("1g"):   {`reload agent "a"`, `reload agent "a"`},
	} {
		p := build(t, files)
		channel := p.Agents[0].Channels[0]
		ordered := steps.Order(p, item(channel.Set("capacity", "100000")), item(channel.Set("transactionCapacity", "50000")))
		assert.Equal(t, want, outline(ordered))
		assert.EqualValues(t, 90_000, ordered[0].EventsAtRisk)
	}
}

func TestWhateverDropsAMemoryChannelDrainsItFirst(t *testing.T) {
	p := build(t, agent+heap("128m"))
	a := p.Agents[0]
	upgrade := item(a.Sinks[0].Set("batchSize", "50"))
	upgrade.Restart = true
	for want, change := range map[string]steps.Item{
		`restart agent "a"`:      item(a.JVM.Flags().Set("-Xmx", "256m")),
		`reload agent "a" held`:  item(a.Channels[0].Set("type", "file")),
		`restart agent "a" held`: upgrade,
	} {
		ordered := steps.Order(p, change)
		assert.Equal(t, []string{`reload agent "a" drains`, want}, outline(ordered))
		assert.EqualValues(t, 10_000, ordered[1].EventsAtRisk)
	}
}

func TestAShorterRetentionSaysThatItDeletes(t *testing.T) {
	p := build(t, kafka)
	assert.Contains(t, steps.Order(p, item(p.Brokers[0].Set("log.retention.hours", "1")))[0].Risk, "Deletes")
	assert.NotContains(t, steps.Order(p, item(p.Brokers[0].Set("log.retention.hours", "200")))[0].Risk, "Deletes")
}

func TestStepsCarryNoSecretAndQuoteTheirCommands(t *testing.T) {
	p := build(t, kafka)
	leaking := item(p.Producers[0].Set("ssl.keystore.password", "hunter2hunter2"))
	assert.NotContains(t, fmt.Sprint(steps.Order(p, leaking)), "hunter2")

	commands := steps.Order(p, item(p.Topics[0].Set("compression.type", "'$(x)")))[0].Commands
	require.Len(t, commands, 1)
	assert.Contains(t, commands[0], `--add-config 'compression.type='"'"'$(x)'`)
}

func TestATopicsNameStaysOneWordOfItsCommands(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no shell to run the commands with")
	}
	bin := t.TempDir()
	for _, tool := range []string{"kafka-topics.sh", "kafka-configs.sh"} {
		require.NoError(t, os.WriteFile(filepath.Join(bin, tool), []byte("#!/bin/sh\nprintf '<%s>' \"$@\"\n"), 0o700))
	}
	// The last ones look like secrets, whose masking must not take a quote with it.
	for _, name := range []string{"a'b", `a"b`, "$(echo ran)", "`echo ran`", `a\`, "a\necho ran", "a b;echo ran", "*", "a password=b", "password='b';echo ran;'", "a password=\"b"} {
		p := build(t, kafka)
		p.Topics[0].Doc.Name = name
		for _, step := range steps.Order(p, item(p.Topics[0].Set("retention.ms", "1")), steps.Item{Commands: []string{steps.AddPartitions(p.Versions.Kafka, name, 2)}}) {
			for _, command := range step.Commands {
				script := exec.Command("sh", "-c", command)
				script.Env, script.Dir = []string{"PATH=" + bin}, bin
				words, err := script.CombinedOutput()
				require.NoError(t, err, command)
				assert.Contains(t, string(words), "<"+name+"><--", command)
			}
			assert.True(t, len(step.Commands) == 1 || strings.Contains(name, "password"), name)
		}
	}
}
