package core_test

import (
	"maps"
	"regexp"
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
	placeholderServers = "kafka-1.example.net:9092,kafka-2.example.net:9092,kafka-3.example.net:9092"
	ordersStream       = "  - {topic: orders, peakEventsPerSecond: 600}\n"
	allComponents      = "consumer: {}\nflume: {topology: files-to-kafka-to-hdfs}\n"
)

func (d plannedDirectory) assertSettings(t *testing.T, name, prefix string, expected map[string]string) {
	t.Helper()
	for key, value := range expected {
		assert.Equal(t, value, d.getSetting(t, name, prefix+key), "%s %s", name, prefix+key)
	}
}

func (d plannedDirectory) assertReplanChangesNothing(t *testing.T) {
	t.Helper()
	before := maps.Clone(d)
	assert.Empty(t, d.replanFields(t).Replan.Steps)
	assert.Equal(t, before, d)
}

func TestNewStreamInheritsSharedEdits(t *testing.T) {
	d := plannedDirectory{}
	d.replanWorkload(t, allComponents+twoStreams)
	for _, name := range []string{"flume.conf", "shipper/flume.conf", "consumer.properties", "consumer-2.properties", "create-topics.sh"} {
		d.replaceText(t, name, placeholderServers, "FAKEhost:9093")
	}
	for _, name := range []string{"consumer.properties", "consumer-2.properties"} {
		d.replaceText(t, name, "group.id=app.", "group.id=prod-")
		d[name] += "sasl.jaas.config=Module required \\\n  password=\"FAKEpw-clicks\";\nisolation.level=read_committed\nclient.id=etl\n"
	}
	d.replaceText(t, "consumer.properties", "\n", "\r\n")
	d["topic.properties"] += "compression.type=zstd\ncleanup.policy=compact\n"
	d["topic-2.properties"] += "compression.type=zstd\n"
	d.replaceText(t, "create-topics.sh", "\nkafka-topics.sh --create", "\n/opt/bin/kafka-topics.sh --command-config FAKEpw.conf --create")
	d.replaceText(t, "flume.conf", "/var/lib/flume/collector/", "/disk1/")
	d.replaceText(t, "flume.conf", "hdfs:///data/", "hdfs://namenode/clicks/")
	d.replaceText(t, "flume.conf", "rollInterval = 3600", "rollInterval = 600")
	d["flume.conf"] = regexp.MustCompile(`\.capacity = \d+`).ReplaceAllString(d["flume.conf"], ".capacity = 20000")
	d.replaceText(t, "shipper/flume.conf", "/var/lib/flume/shipper/", "/disk2/")
	for _, number := range []string{"1", "2"} {
		d["flume.conf"] += "collector.sinks.k" + number + ".hdfs.kerberosPrincipal = FAKEpw\n"
	}

	result := d.replanWorkload(t, allComponents+twoStreams+strings.Replace(ordersStream, "600", "5000", 1))
	d.assertSettings(t, "consumer-3.properties", "", map[string]string{
		"bootstrap.servers": "FAKEhost:9093", "group.id": "prod-orders", "isolation.level": "read_committed", "client.id": "",
		"sasl.jaas.config": `Module required password="FAKEpw-clicks";`,
	})
	d.assertSettings(t, "topic-3.properties", "", map[string]string{"compression.type": "zstd", "cleanup.policy": ""})
	d.assertSettings(t, "flume.conf", "collector.", map[string]string{
		"sources.r3.kafka.bootstrap.servers": "FAKEhost:9093", "sources.r3.kafka.topics": "orders",
		"channels.c3.dataDirs": "/disk1/c3/data", "channels.c3.backupCheckpointDir": "/disk1/c3/checkpoint-backup",
		"channels.c3.capacity": result.File("flume.conf").Value("collector.channels.c3.capacity"),
		"sinks.k3.hdfs.path":   "hdfs://namenode/clicks/orders/%Y%m%d", "sinks.k3.hdfs.rollInterval": "600",
		"sinks.k3.hdfs.kerberosPrincipal": "FAKEpw",
	})
	d.assertSettings(t, "shipper/flume.conf", "shipper.", map[string]string{
		"sources.r3.positionFile": "/disk2/r3-position.json", "sinks.k3.kafka.bootstrap.servers": "FAKEhost:9093",
	})
	commands := strings.Split(runWithStubs(t, "-c", strings.ReplaceAll(d["create-topics.sh"], "/opt/bin/", "")), "<--topic=")
	require.Len(t, commands, 4)
	assert.Contains(t, commands[2], "<--bootstrap-server><FAKEhost:9093>")
	assert.Contains(t, commands[3], "<--command-config><FAKEpw.conf>")
	assert.Equal(t, 3, strings.Count(d["create-topics.sh"], "\n/opt/bin/kafka-topics.sh "))
	assertNotDisclosed(t, d, result, "FAKE")
	index := slices.IndexFunc(result.Outputs, func(o report.OutputFile) bool { return o.Name == "consumer-3.properties" })
	assert.True(t, result.Outputs[index].HasEdits, "a file with a copied password is private")
	d.assertReplanChangesNothing(t)

	assert.Equal(t, []string{"edited-file-removed consumer-3.properties", "edited-file-removed topic-3.properties"},
		listConflicts(d.replanWorkload(t, allComponents+twoStreams)))
	assert.NotRegexp(t, `orders|\.[rck]3\.`, d["create-topics.sh"]+d["flume.conf"]+d["shipper/flume.conf"])
}

func TestSecondStreamInheritsOnlyConnectionsAndLocations(t *testing.T) {
	d := newDefaultDirectory(t, "consumer.group", "app", "flume.channel", "file")
	d["topic.properties"] += "cleanup.policy=compact\n"
	d["consumer.properties"] += "ssl.truststore.location=/etc/trust.jks\n"
	d.replaceText(t, "consumer.properties", "group.id=app", "group.id=billing")
	d.replaceText(t, "flume.conf", "hdfs:///data/events/", "hdfs://namenode/raw/")
	d.replaceText(t, "flume.conf", "/var/lib/flume/collector/c1/", "/disk1/")
	d["flume.conf"] += "collector.sources.r1.interceptors = filter\ncollector.sources.r1.interceptors.filter.type = regex_filter\n"
	d.replanFields(t, "streams[0].topic", "audit", "streams[0].peakEventsPerSecond", "5")
	d.assertSettings(t, "consumer-2.properties", "", map[string]string{"group.id": "app.audit", "ssl.truststore.location": "/etc/trust.jks"})
	assert.Empty(t, d.getSetting(t, "topic-2.properties", "cleanup.policy"))
	assert.Equal(t, "/var/lib/flume/collector/c2/data", d.getSetting(t, "flume.conf", "collector.channels.c2.dataDirs"))
	assert.Contains(t, d["flume.conf"], "hdfs:///data/audit/")
	assert.Equal(t, 1, strings.Count(d["flume.conf"], "regex_filter"))
}

func TestKafkaChannelInheritsTheConnectionAndGroupOfItsSource(t *testing.T) {
	d := newDefaultDirectory(t, rateField, "1000")
	d.replaceText(t, "flume.conf", placeholderServers, "FAKEhost:9093")
	d.replaceText(t, "flume.conf", "group.id = flume-to-hdfs", "group.id = lake")
	d["flume.conf"] += "collector.sources.r1.kafka.consumer.ssl.key.password = FAKEpw\n"
	result := d.replanFields(t, "flume.channel", "kafka")
	d.assertSettings(t, "flume.conf", "collector.channels.c1.kafka.", map[string]string{
		"bootstrap.servers": "FAKEhost:9093", "consumer.group.id": "lake", "topic": "events",
		"consumer.ssl.key.password": "FAKEpw", "producer.ssl.key.password": "FAKEpw",
	})
	assert.Contains(t, listConflicts(result), "edited-component-removed flume.conf collector.sources.r1")
	assertNotDisclosed(t, d, result, "FAKE")

	d = newDefaultDirectory(t, rateField, "1000", "flume.channel", "kafka")
	d.replaceText(t, "flume.conf", "group.id = flume-to-hdfs", "group.id = lake")
	d.replaceText(t, "flume.conf", "kafka.topic = events", "kafka.topic = raw")
	d.replanFields(t, "flume.channel", "file")
	d.assertSettings(t, "flume.conf", "collector.sources.r1.kafka.", map[string]string{"consumer.group.id": "lake", "topics": "raw"})
}

func TestInheritedEditsAreRemovedWithTheirSink(t *testing.T) {
	d := newDefaultDirectory(t, rateField, "1000")
	d.replaceText(t, "flume.conf", "hdfs:///data/", "hdfs://namenode/raw/")
	d.replaceText(t, "flume.conf", "%[localhost]-k1", "web-%[localhost]-k1")
	d["flume.conf"] += "collector.sinks.k1.hdfs.proxyUser = etl\n"
	expected := propertiesOf(t, d["flume.conf"])
	d.replanFields(t, rateField, "20000")
	d.assertSettings(t, "flume.conf", "collector.sinks.k3.hdfs.", map[string]string{"proxyUser": "etl", "filePrefix": "web-%[localhost]-k3"})
	assert.Empty(t, listConflicts(d.replanFields(t, rateField, "1000")))
	assert.Equal(t, expected, propertiesOf(t, d["flume.conf"]))
}

func TestReplanFollowsRenamedAgentsAndComponents(t *testing.T) {
	rename := strings.NewReplacer("\ncollector.", "\na1.", ".c1.", ".buffer.", "= c1", "= buffer",
		".k1.", ".lake.", "sinks = k1", "sinks = lake", ".r2.", ".web.", " r2", " web").Replace
	for _, deletesLock := range []bool{false, true} {
		d := plannedDirectory{}
		d.replanWorkload(t, twoStreams)
		d["flume.conf"] = rename(rename(d["flume.conf"]))
		d.replaceText(t, "start-flume.sh", "--name collector", "--name a1")
		if deletesLock {
			delete(d, workload.LockName)
		}
		result := d.replanWorkload(t, strings.Replace(twoStreams, "500}", "15000}", 1))
		assert.Empty(t, listConflicts(result), deletesLock)
		expected := rename(rename(result.File("flume.conf").Text))
		assert.Equal(t, propertiesOf(t, expected), propertiesOf(t, d["flume.conf"]), deletesLock)
		if !deletesLock { // Without a lock, the previous comments of a renamed component count as the user's.
			assert.Equal(t, expected, d["flume.conf"])
		}
		assert.Equal(t, "buffer", d.getSetting(t, "flume.conf", "a1.sinks.k3.channel"), deletesLock)
		d.assertChecksClean(t)
		d.assertReplanChangesNothing(t)
	}
}

func TestReplanReportsFindingsInTheMergedFiles(t *testing.T) {
	d := newDefaultDirectory(t, rateField, "10")
	d.replaceText(t, "flume.conf", "transactionCapacity = 100\n", "transactionCapacity = 200\n")
	d.assertChecksClean(t)
	step := d.replanFields(t, rateField, "20000").Replan.Steps[0]
	assert.Contains(t, step.Title, "sluice check")
	assert.Regexp(t, `^flume.conf:\d+: error \[flume/batch-exceeds-transaction\]$`, step.Details[0])
}

func TestStepsUseTheEditedConnection(t *testing.T) {
	d := newDefaultDirectory(t)
	d.replaceText(t, "create-topics.sh", placeholderServers, "FAKEhost:9093 --command-config FAKEpw.conf")
	result := d.replanFields(t, rateField, "60000", "kafka.retention", "2d")
	for _, title := range []string{"Raise the partitions", "Change the settings"} {
		step := findStep(t, result, title)
		assert.Contains(t, step.Commands[0], `--bootstrap-server "$BOOTSTRAP_SERVER" --command-config "$COMMAND_CONFIG"`)
		assert.Contains(t, step.Details, "Set COMMAND_CONFIG to the value of --command-config in create-topics.sh.")
	}
	assertNotDisclosed(t, d, result, "FAKE")
}

func TestReplanKeepsZooKeeperBeforeKafka4(t *testing.T) {
	d := newDefaultDirectory(t, "kafka.version", "2.8")
	d.replanFields(t, "kafka.version", "3.9")
	assert.NotEmpty(t, d.getSetting(t, "server.properties", "zookeeper.connect"))
	assert.NotContains(t, d, "controller.properties")

	migrated := maps.Clone(d)
	migrated.replaceText(t, "server.properties", "\nzookeeper.connect=", "\nprocess.roles=broker\n#zookeeper.connect=")
	migrated.replanFields(t)
	assert.Contains(t, migrated, "controller.properties")

	findStep(t, d.replanFields(t, "kafka.version", "4.1"), "Migrate the metadata quorum")
}

func TestReplanRejectsAnUnresolvedMergeConflict(t *testing.T) {
	d := newDefaultDirectory(t)
	d["producer.properties"] = "# Note.\n<<<<<<< HEAD\nacks=1\n=======\nacks=0\n>>>>>>> other\n" + d["producer.properties"]
	_, err := core.Replan(core.ReplanRequest{Files: d.listFiles()})
	assert.ErrorContains(t, err, "producer.properties:2: the file has an unresolved merge conflict")
}

func TestReplanRestoresADeletedManifest(t *testing.T) {
	d := plannedDirectory{}
	d.replanWorkload(t, twoStreams)
	expected := maps.Clone(d)
	delete(d, "sluice.yaml")
	d.replanFields(t)
	assert.Equal(t, expected, d)
}

func TestPlanRejectsCredentialsInTheHDFSPath(t *testing.T) {
	for _, uri := range []string{"s3a://id:FAKEpw@bucket/raw", "s3a://id:FAKE/pw@bucket/raw", "wasbs://c@account/raw?sig=FAKEpw"} {
		_, err := core.Plan(core.PlanRequest{Values: usualTraffic("flume.hdfsPath", uri)})
		require.ErrorContains(t, err, "flume.hdfsPath: a plan takes no credentials")
		assert.NotContains(t, err.Error(), "FAKE")
	}
	for _, uri := range []string{"abfss://container@account.dfs.core.windows.net/raw", "hdfs://namenode:8020/user/etl@CORP"} {
		assert.Contains(t, planOf(t, usualTraffic("flume.hdfsPath", uri)).File("flume.conf").Text, uri)
	}

	d := loadReleasedDirectory(t, "default-0.2.0")
	d.replaceText(t, "flume.conf", "= /data/", "= s3a://id:FAKEpw@bucket/")
	d.replaceText(t, "sluice.yaml", "/data # default\n  dataDir: /var/lib/flume", "s3a://id:FAKEpw@bucket\n  dataDir: /var/lib/flume")
	_, err := core.Replan(core.ReplanRequest{Files: d.listFiles(), Values: map[string]string{"flume.hdfsPath": "/data"}})
	require.ErrorContains(t, err, "sluice.yaml: flume.hdfsPath: a plan takes no credentials")
	d.replaceText(t, "sluice.yaml", "id:FAKEpw@", "")
	assertNotDisclosed(t, d, d.replanFields(t), "FAKEpw")
	assert.Contains(t, d["flume.conf"], "s3a://id:FAKEpw@bucket/events/")
}

// A release with other formulas would have written the values that this test edits.
func TestMigrationReportsEveryValueThatDiffersFromThePlan(t *testing.T) {
	d := loadReleasedDirectory(t, "default-0.2.0")
	d.replaceText(t, "flume.conf", "capacity = 226000", "capacity = 200000")
	d.replaceText(t, "flume.conf", "sinks = k1 k2 k3", "sinks = k1 k2")
	d.replaceText(t, "flume-env.sh", "-Xmx192m", "-Xmx256m")
	d["flume.conf"] = regexp.MustCompile(`collector\.sinks\.k3\..*\n`).ReplaceAllString(d["flume.conf"], "")
	assert.Subset(t, listConflicts(d.replanFields(t)), []string{
		"changed-by-both flume.conf collector.channels.c1.capacity", "deleted-by-user flume.conf collector.sinks k3",
		"changed-by-both flume-env.sh JAVA_OPTS -Xmx",
	})
	assert.Equal(t, "200000", d.getSetting(t, "flume.conf", "collector.channels.c1.capacity"))
}
