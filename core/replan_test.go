package core_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

const (
	rateField  = "traffic.peakEventsPerSecond"
	twoStreams = "traffic: {averageEventSize: 500B}\nstreams:\n" +
		"  - {topic: payments, peakEventsPerSecond: 500}\n  - {topic: clicks, peakEventsPerSecond: 800}\n"
)

// plannedDirectory is the files of a directory in memory, by name.
type plannedDirectory map[string]string

func (d plannedDirectory) listFiles() (files []core.File) {
	for _, name := range slices.Sorted(maps.Keys(d)) {
		files = append(files, core.File{Name: name, Text: d[name]})
	}
	return files
}

// replan plans into the directory, as plan --out --force does.
func (d plannedDirectory) replan(t *testing.T, request core.ReplanRequest) *core.ReplanResult {
	t.Helper()
	request.Files = d.listFiles()
	result, err := core.Replan(request)
	require.NoError(t, err)
	for _, output := range result.Outputs {
		if d[output.Name] = output.Text; output.Remove {
			delete(d, output.Name)
		}
	}
	return result
}

func (d plannedDirectory) replanFields(t *testing.T, pairs ...string) *core.ReplanResult {
	t.Helper()
	return d.replan(t, core.ReplanRequest{Values: withFields(map[string]string{}, pairs...)})
}

func (d plannedDirectory) replanWorkload(t *testing.T, text string) *core.ReplanResult {
	t.Helper()
	w, err := workload.Parse("workload.yaml", text)
	require.NoError(t, err)
	return d.replan(t, core.ReplanRequest{Workload: w})
}

func (d plannedDirectory) replaceText(t *testing.T, name, old, replacement string) {
	t.Helper()
	require.Contains(t, d[name], old)
	d[name] = strings.ReplaceAll(d[name], old, replacement)
}

func (d plannedDirectory) getSetting(t *testing.T, name, key string) string {
	t.Helper()
	return propertiesOf(t, d[name])[key]
}

func (d plannedDirectory) assertChecksClean(t *testing.T) {
	t.Helper()
	checked, err := core.Check(core.CheckRequest{Files: d.listFiles()})
	require.NoError(t, err)
	assertNoFault(t, checked, d["sluice.yaml"])
}

func newDefaultDirectory(t *testing.T, pairs ...string) plannedDirectory {
	t.Helper()
	d := plannedDirectory{}
	require.Nil(t, d.replan(t, core.ReplanRequest{Values: usualTraffic(pairs...)}).Replan)
	return d
}

func findStep(t *testing.T, result *core.ReplanResult, titlePrefix string) report.Step {
	t.Helper()
	index := slices.IndexFunc(result.Replan.Steps, func(s report.Step) bool { return strings.HasPrefix(s.Title, titlePrefix) })
	require.GreaterOrEqual(t, index, 0, "no step starts with %q: %v", titlePrefix, result.Replan.Steps)
	return result.Replan.Steps[index]
}

func listConflicts(result *core.ReplanResult) (conflicts []string) {
	for _, c := range result.Replan.Conflicts {
		conflicts = append(conflicts, strings.TrimSpace(string(c.Kind)+" "+c.File+" "+c.Key))
	}
	return conflicts
}

func assertNotDisclosed(t *testing.T, d plannedDirectory, result *core.ReplanResult, secret string) {
	t.Helper()
	printed, err := json.Marshal(result)
	require.NoError(t, err)
	assert.NotContains(t, string(printed), secret)
	assert.NotContains(t, d[workload.LockName], secret)
}

func TestReplanKeepsManualEdits(t *testing.T) {
	d := newDefaultDirectory(t)
	d.replaceText(t, "server.properties", "log.dirs=/var/lib/kafka/data", "# On the RAID array.\nlog.dirs=/mnt/disk1/kafka")
	d.replaceText(t, "server.properties", "auto.create.topics.enable=false\n", "")
	d["server.properties"] += "ssl.keystore.password=FAKEpw-1\nplugin.x=FAKEpw-2\n"
	d.replaceText(t, "flume-env.sh", "-XX:+ExitOnOutOfMemoryError", "-XX:+ExitOnOutOfMemoryError -Dx=FAKEpw-3")
	d.replaceText(t, "create-topics.sh", "  --topic=events", "  --command-config admin.properties --topic=events")
	d["sluice.yaml"] += "kafka:\n  retention: 4d # For the audit.\n"

	result := d.replanFields(t, rateField, "30000")
	assert.Empty(t, listConflicts(result))
	assert.Contains(t, d["server.properties"], "# On the RAID array.\nlog.dirs=/mnt/disk1/kafka\n")
	assert.Contains(t, d["server.properties"], "ssl.keystore.password=FAKEpw-1\nplugin.x=FAKEpw-2\n")
	assert.NotContains(t, d["server.properties"], "auto.create.topics.enable")
	assert.Equal(t, "96", d.getSetting(t, "server.properties", "log.retention.hours"))
	assert.Contains(t, d["flume-env.sh"], `"-Xms224m -Xmx224m -XX:MaxDirectMemorySize=96m -XX:+ExitOnOutOfMemoryError -Dx=FAKEpw-3"`)
	assert.Contains(t, runWithStubs(t, "-c", d["create-topics.sh"]),
		"<--command-config><admin.properties><--topic=events><--config><retention.ms=345600000>")
	assert.Contains(t, d["sluice.yaml"], "peakEventsPerSecond: 30000\n")
	assert.Contains(t, d["sluice.yaml"], "retention: 4d # For the audit.\n")
	assert.Contains(t, result.Replan.Fields, report.FieldChange{Path: "kafka.retention", Title: "Retention", Before: "3d", After: "4d"})
	assert.Contains(t, result.Replan.Diff, "-log.retention.hours=72\n+log.retention.hours=96\n")
	assertNotDisclosed(t, d, result, "FAKEpw")
}

func TestReplanKeepsTheUsersValueInAConflict(t *testing.T) {
	d := newDefaultDirectory(t)
	d.replaceText(t, "flume.conf", "capacity = 226000", "capacity = 999999")
	d.replaceText(t, "flume-env.sh", "-Xmx192m", "-Xmx4g")
	d.replaceText(t, "producer.properties", "buffer.memory=102760448\n", "")
	result := d.replanFields(t, rateField, "30000")
	assert.Equal(t, []string{
		"changed-by-both flume.conf collector.channels.c1.capacity", "changed-by-both flume-env.sh JAVA_OPTS -Xmx",
		"deleted-by-user producer.properties buffer.memory",
	}, listConflicts(result))
	assert.Equal(t, "999999", d.getSetting(t, "flume.conf", "collector.channels.c1.capacity"))
	assert.Contains(t, d["flume-env.sh"], "-Xmx4g")
	assert.Empty(t, d.getSetting(t, "producer.properties", "buffer.memory"))
}

func TestReplanGivesANewSinkTheEditsOfItsSiblings(t *testing.T) {
	d := newDefaultDirectory(t)
	d.replaceText(t, "flume.conf", "hdfs:///data/", "hdfs://namenode/raw/")
	d.replaceText(t, "flume.conf", "sinks = k1 k2 k3", "sinks = k1 k2 k3 k4")
	d["flume.conf"] += "collector.sinks.k4.type = null\ncollector.sinks.k4.channel = c1\n"
	for _, sink := range []string{"k1", "k2", "k3"} {
		d["flume.conf"] += "collector.sinks." + sink + ".hdfs.proxyUser = FAKEpw\n"
	}
	result := d.replanFields(t, rateField, "30000")
	assert.ElementsMatch(t, strings.Fields("k1 k2 k3 k4 k5"), strings.Fields(d.getSetting(t, "flume.conf", "collector.sinks")))
	assert.Equal(t, "null", d.getSetting(t, "flume.conf", "collector.sinks.k4.type"))
	assert.Equal(t, "hdfs://namenode/raw/events/%Y%m%d", d.getSetting(t, "flume.conf", "collector.sinks.k5.hdfs.path"))
	assert.Equal(t, "FAKEpw", d.getSetting(t, "flume.conf", "collector.sinks.k5.hdfs.proxyUser"))
	assertNotDisclosed(t, d, result, "FAKEpw")
}

func TestReplanKeepsCRLFLineEndings(t *testing.T) {
	d := newDefaultDirectory(t)
	d.replaceText(t, "flume.conf", "\n", "\r\n")
	result := d.replanFields(t, rateField, "30000")
	assert.Equal(t, strings.ReplaceAll(result.File("flume.conf").Text, "\n", "\r\n"), d["flume.conf"])
}

func TestReplanDerivesCountsAgain(t *testing.T) {
	d := newDefaultDirectory(t)
	assert.Contains(t, d["sluice.yaml"], "\nformatVersion: 1\ntraffic:\n  peakEventsPerSecond: 20000\n  averageEventSize: 1KB\n")
	assert.NotContains(t, d["sluice.yaml"], "kafka:")
	d.replaceText(t, "sluice.yaml", "20000", "60000")
	higher := d.replanFields(t)
	require.Nil(t, higher.Refusal)
	assert.Contains(t, higher.Replan.Fields, report.FieldChange{Path: "kafka.brokers", Title: "Brokers", Before: "3", After: "9"})
	raise := findStep(t, higher, `Raise the partitions of topic "events": 4 -> 30`)
	assert.Contains(t, raise.Risk, "Keys map to other partitions")
	assert.Contains(t, runWithStubs(t, "-c", raise.Commands[0]), "<--topic=events><--partitions><30>")

	lower := d.replanFields(t, rateField, "2000")
	assert.EqualValues(t, 30, lower.Figure("partitions").Amount)
	assert.Contains(t, findStep(t, lower, "Remove brokers, or keep them: 9 -> 3").Details[1], "kafka-reassign-partitions.sh")
	findStep(t, lower, `Drain every channel on the hosts that stop running agent "collector": 2 -> 1`)
	d.assertChecksClean(t)
}

func TestReplanNeverLowersAPartitionCount(t *testing.T) {
	d := newDefaultDirectory(t)
	d.replaceText(t, "create-topics.sh", "--partitions 4", "--partitions 24")
	assert.EqualValues(t, 24, d.replanFields(t).Figure("partitions").Amount)
	result := d.replanFields(t, "kafka.partitions", "12")
	require.NotNil(t, result.Refusal)
	assert.Equal(t, []report.FieldChange{{Path: "kafka.partitions", Title: "Partitions", Before: "12", After: "24"}}, result.Refusal.Nearest)
	assert.Empty(t, result.Outputs)
}

func TestReplanKeepsNamesWithTheirTopics(t *testing.T) {
	d := plannedDirectory{}
	d.replanWorkload(t, twoStreams)
	added := d.replanWorkload(t, strings.Replace(twoStreams, "streams:\n", "streams:\n  - {topic: audit, peakEventsPerSecond: 50}\n", 1))
	findStep(t, added, `Create topic "audit"`)
	for number, topic := range map[string]string{"1": "payments", "2": "clicks", "3": "audit"} {
		assert.Equal(t, "/var/lib/flume/collector/c"+number+"/data",
			d.getSetting(t, "flume.conf", "collector.channels.c"+number+".dataDirs"))
		assert.Equal(t, "c"+number, d.getSetting(t, "flume.conf", "collector.sinks.k"+number+".channel"))
		assert.Equal(t, "hdfs:///data/"+topic+"/%Y%m%d", d.getSetting(t, "flume.conf", "collector.sinks.k"+number+".hdfs.path"))
	}

	removed := d.replanWorkload(t, "traffic: {averageEventSize: 500B}\nstreams: [{topic: clicks, peakEventsPerSecond: 800}]")
	findStep(t, removed, `Drain channel c1 of agent "collector", whose topic "payments" is removed`)
	assert.Equal(t, "flume-to-hdfs.clicks", d.getSetting(t, "flume.conf", "collector.sources.r2.kafka.consumer.group.id"))
	assert.NotContains(t, d, "topic.properties")
	assert.Contains(t, d["topic-2.properties"], "the topic clicks,")
	findStep(t, d.replanFields(t, "flume.channel", "memory"),
		`Drain every channel of agent "collector" before its type changes from file to memory`)
	d.assertChecksClean(t)
}

func TestReplanKeepsTheGroupsAndLogDirectoryOfAFirstStream(t *testing.T) {
	d := newDefaultDirectory(t, "consumer.group", "app", "flume.topology", "files-to-kafka-to-hdfs")
	d.replanFields(t, "streams[0].topic", "audit", "streams[0].peakEventsPerSecond", "5")
	assert.Equal(t, "app", d.getSetting(t, "consumer.properties", "group.id"))
	assert.Equal(t, "app.audit", d.getSetting(t, "consumer-2.properties", "group.id"))
	assert.Equal(t, "flume-to-hdfs", d.getSetting(t, "flume.conf", "collector.sources.r1.kafka.consumer.group.id"))
	assert.Equal(t, "/var/log/app/.*[.]log", d.getSetting(t, "shipper/flume.conf", "shipper.sources.r1.filegroups.logs"))
	assert.Equal(t, "/var/log/app/audit/.*[.]log", d.getSetting(t, "shipper/flume.conf", "shipper.sources.r2.filegroups.logs"))
}

func TestReplanKeepsFlumeWhenAConsumerIsAdded(t *testing.T) {
	d := newDefaultDirectory(t)
	for range 2 {
		d.replanFields(t, "consumer.group", "app")
		assert.Contains(t, d, "consumer.properties")
		assert.Contains(t, d, "flume.conf")
	}
	d.replaceText(t, "sluice.yaml", "flume: {}\n", "")
	findStep(t, d.replanFields(t), `Stop agent "collector"`)
}

func TestReplanMovesEditsWithTheShipper(t *testing.T) {
	d := newDefaultDirectory(t, "flume.topology", "files-to-kafka")
	d["flume.conf"] += "shipper.sources.r1.fileHeader = true\n"
	assert.Empty(t, listConflicts(d.replanFields(t, "flume.topology", "files-to-kafka-to-hdfs")))
	assert.Equal(t, "true", d.getSetting(t, "shipper/flume.conf", "shipper.sources.r1.fileHeader"))
	assert.NotContains(t, d["flume.conf"], "shipper")
	assert.Equal(t, []string{"edited-file-removed shipper/flume.conf"}, listConflicts(d.replanFields(t, "flume.topology", "kafka-to-hdfs")))
}

func TestReplanMergesEditsOfTheManifest(t *testing.T) {
	d := plannedDirectory{}
	d.replanWorkload(t, twoStreams)
	d.replaceText(t, "sluice.yaml", "peakEventsPerSecond: 800", "peakEventsPerSecond: 900 # Measured.")
	d["sluice.yaml"] += "# Note.\nkafka: {retention: 5d}\nexclude: [old]\n"
	for range 2 {
		assert.Empty(t, listConflicts(d.replanWorkload(t, strings.Replace(twoStreams, "500}", "600}", 1))))
		for _, expected := range []string{"Second: 600\n", "Second: 900 # Measured.\n", "# Note.\n", "retention: 5d", "exclude: [old]"} {
			assert.Contains(t, d["sluice.yaml"], expected)
		}
	}
	result := d.replanWorkload(t, strings.Replace(twoStreams, "800}", "1000}", 1))
	assert.Equal(t, []string{"changed-by-both sluice.yaml streams[clicks].peakEventsPerSecond"}, listConflicts(result))
	assert.Contains(t, d["sluice.yaml"], "Second: 900 # Measured.\n")
}

func TestReplanWithAFlagForAnEditedField(t *testing.T) {
	d := newDefaultDirectory(t)
	d.replaceText(t, "sluice.yaml", "20000", "25000")
	_, err := core.Replan(core.ReplanRequest{Files: d.listFiles(), Values: map[string]string{rateField: "30000"}})
	require.ErrorContains(t, err, "traffic.peakEventsPerSecond was edited in sluice.yaml")

	named := maps.Clone(d)
	result := named.replan(t, core.ReplanRequest{Values: map[string]string{rateField: "30000"}, ManifestNamed: true})
	assert.Equal(t, []string{"overridden-by-flag sluice.yaml " + rateField}, listConflicts(result))
	assert.Contains(t, named["sluice.yaml"], "30000")

	assert.Equal(t, []string{"changed-by-both sluice.yaml " + rateField}, listConflicts(d.replanFields(t, rateField, "20000")))
	assert.Contains(t, d["sluice.yaml"], "25000")
}

func TestReplanChangesOneFieldOfAnAnchor(t *testing.T) {
	d := plannedDirectory{"sluice.yaml": "traffic:\n  peakEventsPerSecond: 10 # Note.\n" +
		"  averageEventSize: &size 1KB\n  maxEventSize: *size\n"}
	d.replan(t, core.ReplanRequest{Values: map[string]string{"traffic.averageEventSize": "500B"}, ManifestNamed: true})
	assert.Contains(t, d["sluice.yaml"], "averageEventSize: 500B\n  maxEventSize: 1KB\n")
	assert.Contains(t, d["sluice.yaml"], "# Note.")
}

func TestCheckUsesTheDerivedValuesOfTheLock(t *testing.T) {
	d := newDefaultDirectory(t, "flume.version", "1.9.0")
	checked, err := core.Check(core.CheckRequest{Files: d.listFiles()})
	require.NoError(t, err)
	printed, err := json.Marshal(checked)
	require.NoError(t, err)
	assert.Contains(t, string(printed), "Kafka 3.9", "only the lock names the release")
	assertNoFault(t, checked, "the planned files")
}

func TestReplanKeepsTheLockedKafkaRelease(t *testing.T) {
	d := newDefaultDirectory(t, "flume.version", "1.9.0")
	assert.Equal(t, "3.9", d.replanFields(t, "flume.version", "1.11.0").Versions.Kafka.String()[:3])
}

func TestMalformedLocksAreRejected(t *testing.T) {
	valid := newDefaultDirectory(t)[workload.LockName]
	for text, expected := range map[string]string{
		"<<<<<<< HEAD\n" + valid: "malformed",
		strings.Replace(valid, `"lockVersion": 1`, `"lockVersion": 2`, 1): "upgrade it",
		strings.Replace(valid, `"c1"`, `"../c1"`, 1):                      "malformed",
	} {
		_, err := core.Replan(core.ReplanRequest{Files: []core.File{{Name: workload.LockName, Text: text}}, Values: usualTraffic()})
		assert.ErrorContains(t, err, expected)
	}
}

func TestTopicsShareNeitherRetentionNorGroup(t *testing.T) {
	text, err := os.ReadFile("testdata/replan/eleven-topics.yaml")
	require.NoError(t, err)
	plan := planText(t, string(text))
	assert.Equal(t, "168", plan.File("server.properties").Value("log.retention.hours"))
	assert.Equal(t, "2592000000", plan.File("topic-10.properties").Value("retention.ms"))
	groups := map[string]bool{}
	for _, file := range plan.Files {
		if strings.HasPrefix(file.Name, "consumer") {
			groups[propertiesOf(t, file.Text)["group.id"]] = true
		}
	}
	assert.Len(t, groups, 12)
	assert.Contains(t, groups, "app.audit")
}
