package core_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sluice/sluice/core/workload"
)

var releasesWithoutLock = []string{"0.1.0", "0.2.0"}

func loadReleasedDirectory(t *testing.T, name string) plannedDirectory {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/replan/" + name + ".txtar")
	require.NoError(t, err)
	d := plannedDirectory{}
	for _, file := range archive.Files {
		d[file.Name] = string(file.Data)
	}
	return d
}

func parseManifest(t *testing.T, d plannedDirectory) map[string]string {
	t.Helper()
	w, err := workload.Parse("sluice.yaml", d["sluice.yaml"])
	require.NoError(t, err)
	return w.Flatten()
}

func TestMigrationOfAnUneditedDirectoryGivesTheGeneratedFiles(t *testing.T) {
	for _, name := range []string{"default-0.1.0", "default-0.2.0", "streams-0.1.0", "streams-0.2.0"} {
		d := loadReleasedDirectory(t, name)
		result := d.replanFields(t)
		assert.True(t, result.Replan.Migrated, name)
		assert.Empty(t, listConflicts(result), name)
		for _, file := range result.Files {
			assert.Equal(t, file.Text, d[file.Name], name)
		}
		assert.NotContains(t, d["flume-env.sh"], "-Dflume.monitoring", name)
		assert.NotContains(t, d["sluice.yaml"], "brokers", name)
		d.assertChecksClean(t)
	}
}

func TestMigrationTreatsMarkedValuesAsDerived(t *testing.T) {
	for _, version := range releasesWithoutLock {
		d := loadReleasedDirectory(t, "default-"+version)
		d.replaceText(t, "sluice.yaml", "peakEventsPerSecond: 20000", "peakEventsPerSecond: 60000")
		result := d.replanFields(t)
		require.Nil(t, result.Refusal, version)
		assert.Equal(t, map[string]string{rateField: "60000", "traffic.averageEventSize": "1KB"}, parseManifest(t, d), version)
		assert.Equal(t, result.File("flume.conf").Text, d["flume.conf"], version)
		findStep(t, result, "Add brokers")
	}
	assert.EqualValues(t, 12, loadReleasedDirectory(t, "default-0.1.0").replanFields(t).Figure("partitions").Amount)
}

func TestMigrationKeepsEditedMarkedValues(t *testing.T) {
	edits := [][4]string{
		{"retention: 3d #", "retention: 2d #", "kafka.retention", "2d"},
		{"retention: 3d # default", "retention: 2d", "kafka.retention", "2d"},
		{"brokers: 3 #", "brokers: 6 #", "kafka.brokers", "6"},
		{"partitions: 4 #", "partitions: 24 #", "kafka.partitions", "24"},
		{"agents: 1 #", "agents: 2 #", "flume.agents", "2"},
		{"version: 1.11.0 #", "version: 1.10.1 #", "flume.version", "1.10.1"},
		{"compression: none #", "compression: lz4 #", "producer.compression", "lz4"},
		{"channel: file #", "channel: memory #", "flume.channel", "memory"},
		{"hdfsPath: /data #", "hdfsPath: /raw #", "flume.hdfsPath", "/raw"},
		{"monitoringPort: 0 #", "monitoringPort: 41414 #", "flume.monitoringPort", "41414"},
	}
	for _, edit := range edits {
		d := loadReleasedDirectory(t, "default-0.2.0")
		d.replaceText(t, "sluice.yaml", edit[0], edit[1])
		result := d.replanFields(t, rateField, "21000")
		require.Nil(t, result.Refusal, edit)
		manifest := parseManifest(t, d)
		delete(manifest, "flume")
		assert.Equal(t, map[string]string{rateField: "21000", "traffic.averageEventSize": "1KB", edit[2]: edit[3]}, manifest)
		assert.Empty(t, listConflicts(result), edit)
		assert.Equal(t, result.File("server.properties").Text, d["server.properties"], edit)
	}
}

func TestMigrationKnowsThePlannedBrokerCount(t *testing.T) {
	for _, edited := range []string{"brokers: 6 # chosen", "brokers: 6"} {
		d := loadReleasedDirectory(t, "default-0.1.0")
		d.replaceText(t, "sluice.yaml", "brokers: 4 # chosen", edited)
		result := d.replanFields(t)
		findStep(t, result, "Add brokers: 4 -> 6")
		assert.Empty(t, listConflicts(result))
	}
}

func TestMigrationKeepsEveryEdit(t *testing.T) {
	for _, version := range releasesWithoutLock {
		d := loadReleasedDirectory(t, "default-"+version)
		d.replaceText(t, "server.properties", "log.dirs=/var/lib/kafka/data", "# The disk of the broker\nlog.dirs=/mnt/disk1")
		d.replaceText(t, "server.properties", "auto.create.topics.enable=false", "#auto.create.topics.enable=false")
		d["server.properties"] += "ssl.keystore.password=FAKEpw\n"
		d.replaceText(t, "flume.conf", "capacity = 226000", "capacity = 500000")
		d.replaceText(t, "flume-env.sh", "-Xms192m", "-Dx=FAKEpw -Xms192m")
		d.replaceText(t, "sluice.yaml", "zones: 1 # default", "zones: 1 # default # Ask the platform team.")
		d["create-topics.sh"] += "kafka-topics.sh --create --bootstrap-server kafka:9092 --topic=other --partitions 1\n"
		result := d.replanFields(t, rateField, "30000")
		assert.Equal(t, []string{
			"changed-by-both flume.conf collector.channels.c1.capacity", "deleted-by-user server.properties auto.create.topics.enable",
		}, listConflicts(result), version)
		assert.Contains(t, d["server.properties"], "# The disk of the broker\nlog.dirs=/mnt/disk1\n")
		assert.Contains(t, d["server.properties"], "#auto.create.topics.enable=false\n")
		assert.Empty(t, d.getSetting(t, "server.properties", "auto.create.topics.enable"))
		assert.Equal(t, "FAKEpw", d.getSetting(t, "server.properties", "ssl.keystore.password"))
		assert.Equal(t, "500000", d.getSetting(t, "flume.conf", "collector.channels.c1.capacity"))
		assert.Contains(t, d["flume-env.sh"], `"-Dx=FAKEpw -Xms224m -Xmx224m -XX:MaxDirectMemorySize=96m -XX:+ExitOnOutOfMemoryError"`)
		assert.Contains(t, d["sluice.yaml"], "# Ask the platform team.")
		assert.Contains(t, d["create-topics.sh"], "--topic=other")
		assertNotDisclosed(t, d, result, "FAKEpw")
		assertNotDisclosed(t, d, result, `topic \"other\"`)
	}
}

func TestMigrationKeepsChannelsAndGroupsWithTheirTopics(t *testing.T) {
	for _, version := range releasesWithoutLock {
		d := loadReleasedDirectory(t, "streams-"+version)
		d.replaceText(t, "sluice.yaml", "streams:\n", "streams:\n  - {topic: audit, peakEventsPerSecond: 50}\n")
		assert.Empty(t, listConflicts(d.replanFields(t)), version)
		for number, topic := range map[string]string{"1": "payments", "2": "clicks", "3": "audit"} {
			assert.Equal(t, topic, d.getSetting(t, "flume.conf", "collector.sources.r"+number+".kafka.topics"))
			assert.Equal(t, "c"+number, d.getSetting(t, "flume.conf", "collector.sources.r"+number+".channels"))
			assert.Equal(t, "flume-to-hdfs."+topic, d.getSetting(t, "flume.conf", "collector.sources.r"+number+".kafka.consumer.group.id"))
			assert.Equal(t, "c"+number, d.getSetting(t, "shipper/flume.conf", "shipper.sinks.k"+number+".channel"))
			assert.Equal(t, topic, d.getSetting(t, "shipper/flume.conf", "shipper.sinks.k"+number+".kafka.topic"))
			assert.Equal(t, "/var/log/app/"+topic+"/.*[.]log",
				d.getSetting(t, "shipper/flume.conf", "shipper.sources.r"+number+".filegroups.logs"))
		}
		assert.Equal(t, "app", d.getSetting(t, "consumer.properties", "group.id"))
		assert.NotContains(t, d, "consumer-2.properties")
		assert.Equal(t, "app.audit", d.getSetting(t, "consumer-3.properties", "group.id"))
	}
}

func TestReplanRebuildsADeletedLock(t *testing.T) {
	d := plannedDirectory{}
	d.replanWorkload(t, twoStreams)
	d.replanWorkload(t, strings.Replace(twoStreams, "payments", "audit", 1))
	d["flume.conf"] += "collector.sinks.k2.hdfs.proxyUser = etl\n"
	expected := maps.Clone(d)
	delete(d, workload.LockName)
	d.replanFields(t)
	expected[workload.LockName] = d[workload.LockName]
	assert.Equal(t, expected, d)
}
