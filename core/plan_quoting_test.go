package core_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/magiconair/properties"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/workload"
)

// awkwardText means something to a shell, to a properties file and to YAML.
const awkwardText = `it's "a" $(echo ran) ` + "`echo ran`" + ` b#=c: \u0041 数据\`

var plannedPaths = []string{"kafka.dataDir", "flume.dataDir", "flume.logDir", "flume.hdfsPath"}

// propertiesOf loads a file with a reader that is not sluice's.
func propertiesOf(t *testing.T, text string) map[string]string {
	t.Helper()
	loaded, err := (&properties.Loader{Encoding: properties.ISO_8859_1, DisableExpansion: true}).LoadBytes([]byte(text))
	require.NoError(t, err)
	return loaded.Map()
}

// runWithStubs runs a shell in which Kafka's and Flume's tools print each argument in angle brackets.
func runWithStubs(t *testing.T, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no shell to run the script with")
	}
	bin := t.TempDir()
	for _, tool := range []string{"kafka-topics.sh", "kafka-configs.sh", "flume-ng"} {
		require.NoError(t, os.WriteFile(filepath.Join(bin, tool), []byte("#!/bin/sh\nprintf '<%s>' \"$@\"\n"), 0o700))
	}
	shell := exec.Command("sh", args...)
	shell.Env, shell.Dir = []string{"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH")}, bin
	output, err := shell.CombinedOutput()
	require.NoError(t, err, "%s: %s", args, output)
	return string(output)
}

func TestAPlanRefusesNamesThatWouldMeanSomethingElse(t *testing.T) {
	refuses := func(path string, texts ...string) {
		for _, text := range texts {
			_, err := core.Plan(core.PlanRequest{Values: usualTraffic(path, text)})
			require.NotEmpty(t, workload.ErrorsOf(err), "%s: %q", path, text)
			assert.Equal(t, path, workload.ErrorsOf(err)[0].Path)
		}
	}
	for _, path := range plannedPaths {
		refuses(path, "/a\nb=c", "/a\rb", "/a\u0085b", "/${env:HOME}", "/a\x00b", "/a,/b", "/%{host}")
	}
	for _, name := range []string{`a"b`, "a'b", "$(id)", "`id`", `a\b`, "a;b", "a\nb", "a b", "a/b"} {
		for _, path := range []string{"kafka.topic", "streams[0].topic", "flume.group", "consumer.group"} {
			refuses(path, name)
		}
		refuses("kafka.bootstrapServers", name+":9092", "a:9092,"+name+":9092", "["+name+"]:9092")
	}
	refuses("kafka.topic", ".", "..")
}

// Each file has to read back as it does with a plain folder, but for that folder's name.
func TestAwkwardPathsStayValuesInEveryPlannedFile(t *testing.T) {
	const plain, awkward = "/srv/plain", "/srv/ #" + awkwardText
	for _, kafka := range []string{"0.8.2.2", "2.1.1", "4.1.0"} {
		planIn := func(folder string) *core.PlanResult {
			values := usualTraffic("kafka.version", kafka, "flume.topology", "files-to-kafka-to-hdfs", "consumer.group", "app")
			for _, path := range plannedPaths {
				values[path] = folder
			}
			return planOf(t, values)
		}
		usual, plan := planIn(plain), planIn(awkward)
		assertChecksClean(t, plan)
		for _, f := range plan.Files {
			switch f.Language {
			case "properties":
				want := propertiesOf(t, usual.File(f.Name).Text)
				for key, value := range want {
					want[key] = strings.ReplaceAll(value, plain, awkward)
				}
				assert.Equal(t, want, propertiesOf(t, f.Text), f.Name)
			case "yaml":
				w, err := workload.Parse(f.Name, f.Text)
				require.NoError(t, err)
				for _, path := range plannedPaths {
					assert.Equal(t, awkward, w.Get(path))
				}
			case "json":
				lock, err := workload.ParseLock(f.Name, f.Text)
				require.NoError(t, err)
				assert.Equal(t, awkward, lock.Inputs["kafka.dataDir"])
			default:
				assert.Equal(t, usual.File(f.Name).Text, f.Text, "%s holds no path", f.Name)
			}
		}
	}
}

func TestPlannedScriptsPassEachNameAsOneWord(t *testing.T) {
	plan := planOf(t, usualTraffic("kafka.topic", "--delete", "kafka.bootstrapServers", "[::1]:9092"))
	assert.Contains(t, runWithStubs(t, "-c", plan.File("create-topics.sh").Text), "<--create><--bootstrap-server><[::1]:9092><--topic=--delete><--config>")

	folder := filepath.Join(t.TempDir(), awkwardText+"\nx")
	start := filepath.Join(folder, "start-flume.sh")
	require.NoError(t, os.Mkdir(folder, 0o700))
	require.NoError(t, os.WriteFile(start, []byte(plan.File("start-flume.sh").Text), 0o600))
	assert.Contains(t, runWithStubs(t, start),
		"<agent><--name><collector><--conf><"+folder+"><--conf-file><"+folder+"/flume.conf><--classpath>")
}

func TestTuneCopiesAndQuotesAwkwardNames(t *testing.T) {
	const topic, sink = "it's\";echo ran;`id`\\", "k'`id`:\\" // With $() they would count as placeholders.
	awkward := awkwardText + "\na.sinks.x.type = null"
	given := properties.NewProperties()
	given.DisableExpansion = true
	for key, value := range map[string]string{
		"a.sources": "r", "a.channels": "c", "a.sinks": sink, "a.channels.c.type": "memory",
		"a.sources.r.type": "org.apache.flume.source.kafka.KafkaSource", "a.sources.r.channels": "c",
		"a.sources.r.kafka.bootstrap.servers": "mq:9092", "a.sources.r.kafka.topics": topic,
		"a.sinks." + sink + ".type": "hdfs", "a.sinks." + sink + ".channel": "c",
		"a.sinks." + sink + ".hdfs.path": "/" + awkward, "a.sinks." + sink + ".hdfs.filePrefix": awkward,
	} {
		given.MustSet(key, value)
	}
	var text strings.Builder
	_, err := given.Write(&text, properties.ISO_8859_1)
	require.NoError(t, err)

	result, err := core.Tune(core.TuneRequest{Input: agentUnder(text.String(), "traffic: {peakEventsPerSecond: 200k, averageEventSize: 1KB}\nkafka.partitions: 1")})
	require.NoError(t, err)
	require.Len(t, result.Files, 1, result.Summary)
	tuned := propertiesOf(t, result.Files[0].Content())
	sinks := strings.Fields(tuned["a.sinks"])
	require.Greater(t, len(sinks), 1)
	for _, name := range sinks[1:] {
		assert.Equal(t, "/"+awkward, tuned["a.sinks."+name+".hdfs.path"])
		assert.Equal(t, awkward+"-"+name, tuned["a.sinks."+name+".hdfs.filePrefix"])
	}
	assert.NotContains(t, tuned, "a.sinks.x.type")

	var commands []string
	for _, step := range result.Steps {
		commands = append(commands, step.Commands...)
	}
	require.Len(t, commands, 1)
	assert.Contains(t, runWithStubs(t, "-c", commands[0]), "<--topic><"+topic+"><--partitions>")
}
