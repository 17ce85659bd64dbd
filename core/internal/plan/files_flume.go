package plan

import (
	"fmt"
	"path"
	"strings"

	"github.com/sluice/sluice/core/internal/sizechain"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

const flumePackage = "org.apache.flume."

// agentFile is a flume.conf while it is being written.
type agentFile struct {
	*file
	*tier
	name string
	// legacy is true for Flume 1.6, whose Kafka keys differ.
	legacy bool
}

func (d *design) flumeFiles() (files []*file) {
	if d.collects {
		files = d.agentFiles(d.collectors, "", Collector, "from Kafka to HDFS")
	}
	if d.ships {
		files = append(files, d.agentFiles(d.shippers, AgentDirectory(Shipper, d.listAgents()), Shipper, "from log files to Kafka")...)
	}
	return files
}

func (d *design) agentFiles(t *tier, folder, name, route string) []*file {
	purpose := fmt.Sprintf("The Flume agent %q, which takes events %s.", name, route)
	if t.agents > 1 {
		purpose += fmt.Sprintf(" Run it on each of %s.", units.Plural(t.agents, "host"))
	}
	a := agentFile{d.newFile(folder+"flume.conf", "properties", purpose), t, name, d.versions.Flume.Before("1.7")}
	for i, names := range a.writeLists() {
		a.writeLane(&t.lanes[i], names)
	}
	return []*file{a.file, d.agentEnvironment(t, folder), d.buildStartScript(t, folder, name)}
}

func (d *design) agentEnvironment(t *tier, folder string) *file {
	f := d.newFile(folder+"flume-env.sh", "shell", "The agent's JVM settings. Flume reads this file from the folder that --conf names.")
	flags := fmt.Sprintf("-Xms%[1]s -Xmx%[1]s -XX:MaxDirectMemorySize=%s", jvmSize(t.heap), jvmSize(t.direct))
	f.explain(t.id("heap"))
	f.explain(t.id("direct"))
	if d.versions.Flume.AtLeast("1.8") { // Earlier releases may run on Java 7, which lacks the flag.
		f.comment("Out of memory, only the source's thread would die and the agent would look healthy. Let it exit and be restarted.")
		flags += " -XX:+ExitOnOutOfMemoryError"
	}
	if port := d.monitoringPort(t); port > 0 {
		f.comment("Metrics are at /metrics on port %d, on every interface and with no password.", port)
		flags += fmt.Sprintf(" -Dflume.monitoring.type=http -Dflume.monitoring.port=%d", port)
	} else {
		f.comment("Metrics are in JMX, for tools on this host. flume.monitoringPort in sluice.yaml also serves them over HTTP, on every interface and with no password.")
	}
	f.line(`export JAVA_OPTS="%s"`, flags)
	f.chosen("-Xmx", jvmSize(t.heap), t.id("heap"))
	f.chosen("-XX:MaxDirectMemorySize", jvmSize(t.direct), t.id("direct"))
	return f
}

// monitoringPort lets a shipper and a collector share a host.
func (d *design) monitoringPort(t *tier) int64 {
	if port := d.Flume.MonitoringPort; port > 0 && t.ships && d.collects {
		return port + 1
	}
	return d.Flume.MonitoringPort
}

// laneNames are the components of one lane, numbered through the whole agent.
type laneNames struct {
	sources, sinks []string
	channel        string
}

func (a agentFile) writeLists() (names []laneNames) {
	var sources, channels, sinks []string
	names = a.assignComponents()
	for _, n := range names {
		sources, channels, sinks = append(sources, n.sources...), append(channels, n.channel), append(sinks, n.sinks...)
	}
	p := a.part(a.name+".", "", a.d.versions.Flume)
	list := func(key string, all []string) {
		switch {
		case len(all) == 0:
		case len(a.lanes) > 1:
			p.put(key, strings.Join(all, " "))
		default:
			p.set(key, strings.Join(all, " "), a.id(key))
		}
	}
	p.put("channels", strings.Join(channels, " "))
	list("sources", sources)
	list("sinks", sinks)
	return names
}

func (a agentFile) component(kind, name string) part {
	a.gap()
	return a.part(a.name+"."+kind+"."+name+".", "", a.d.versions.Flume)
}

func (a agentFile) writeLane(l *lane, names laneNames) {
	channel := names.channel
	if len(a.lanes) > 1 {
		a.comment("---- %s ----", l.Topic)
	}
	for _, name := range names.sources {
		p := a.component("sources", name)
		if a.ships {
			a.writeFileSource(p, l, name)
		} else {
			a.writeKafkaSource(p, l)
		}
		p.set("batchSize", l.source.Batch, a.id(l.id("source-batch")))
		p.put("channels", channel)
	}
	a.writeChannel(a.component("channels", channel), l, channel)
	for _, name := range names.sinks {
		p := a.component("sinks", name)
		if a.ships {
			a.writeKafkaSink(p, l)
		} else {
			a.writeHDFSSink(p, l, name)
		}
		p.put("channel", channel)
	}
}

// either returns the key as Flume 1.6 spells it, or as later releases do.
func (a agentFile) either(legacy, key string) string {
	if a.legacy {
		return legacy
	}
	return key
}

func (a agentFile) embedded(p part, c client, prefix string) part {
	return a.part(p.prefix+a.either("kafka.", prefix), c.component(), c.version)
}

func (a agentFile) writeGroup(p part, l *lane) {
	p.set(a.either("groupId", "kafka.consumer.group.id"), a.d.flumeGroup(l.flow), "group")
}

func (a agentFile) writeKafkaSource(p part, l *lane) {
	p.put("type", flumePackage+"source.kafka.KafkaSource")
	if a.legacy {
		p.put("zookeeperConnect", a.d.zooKeeper())
		// Flume 1.6 has no %[localhost], and agents must not share a file prefix.
		p.put("interceptors", "host")
		p.put("interceptors.host.type", "host")
		p.put("interceptors.host.useIP", false)
	} else {
		p.put("kafka.bootstrap.servers", a.d.bootstrapServers())
	}
	p.put(a.either("topic", "kafka.topics"), l.Topic)
	a.writeGroup(p, l)
	a.d.writeConsumer(a.embedded(p, a.reader.client, "kafka.consumer."), l.reader(a.tier))
}

func (a agentFile) writeFileSource(p part, l *lane, name string) {
	folder := path.Clean(l.appendTopic(LogDirPath, a.d.Flume.LogDir, "/"))
	if a.legacy {
		p.comment("Flume 1.6 cannot follow a growing file. Move finished files into this folder.")
		p.put("type", "spooldir")
		p.put("spoolDir", folder)
		p.put("deserializer.maxLineLength", a.d.chain.atBroker(sizechain.Leader).bytes)
		return
	}
	p.put("type", "TAILDIR")
	p.put("filegroups", "logs")
	p.put("filegroups.logs", path.Join(folder, ".*[.]log"))
	p.put("positionFile", path.Join(a.d.Flume.DataDir, a.name, name+"-position.json"))
}

func (a agentFile) writeChannel(p part, l *lane, name string) {
	id := func(name string) string { return a.id(l.id(name)) }
	switch a.d.channel {
	case workload.KafkaChannel:
		a.writeKafkaChannel(p, l)
		return
	case workload.FileChannel:
		folder := path.Join(a.d.Flume.DataDir, a.name, name)
		p.set("type", "file", "channel")
		p.put("dataDirs", folder+"/data")
		p.put("checkpointDir", folder+"/checkpoint")
		p.put("useDualCheckpoints", true)
		p.put("backupCheckpointDir", folder+"/checkpoint-backup")
		p.set("maxFileSize", l.maxFileSize, id("data-file"))
	default:
		p.set("type", "memory", "channel")
		p.set("byteCapacity", l.byteCapacity, id("byte-capacity"))
	}
	p.set("capacity", l.capacity, id("capacity"))
	p.set("transactionCapacity", l.transaction, id("transaction"))
}

func (a agentFile) writeKafkaChannel(p part, l *lane) {
	p.set("type", flumePackage+"channel.kafka.KafkaChannel", "channel")
	p.put(a.either("brokerList", "kafka.bootstrap.servers"), a.d.bootstrapServers())
	if a.legacy {
		p.put("zookeeperConnect", a.d.zooKeeper())
	}
	p.put(a.either("topic", "kafka.topic"), l.Topic)
	p.comment("The topic holds plain records that any client can read and write.")
	p.put("parseAsFlumeEvent", false)
	if a.ships {
		a.d.writeProducer(a.embedded(p, a.writer.client, "kafka.producer."), a.writer)
		return
	}
	if a.writeGroup(p, l); a.legacy {
		p.put("readSmallestOffset", true)
	}
	a.d.writeConsumer(a.embedded(p, a.reader.client, "kafka.consumer."), l.reader(a.tier))
}

func (a agentFile) writeKafkaSink(p part, l *lane) {
	p.put("type", flumePackage+"sink.kafka.KafkaSink")
	p.put(a.either("brokerList", "kafka.bootstrap.servers"), a.d.bootstrapServers())
	p.put(a.either("topic", "kafka.topic"), l.Topic)
	p.set(a.either("batchSize", "flumeBatchSize"), l.sink.Batch, a.id(l.id("sink-batch")))
	if a.legacy {
		p.set("requiredAcks", a.d.numericAcks(), "acks")
	}
	a.d.writeProducer(a.embedded(p, a.writer.client, "kafka.producer."), a.writer)
}

func (a agentFile) writeHDFSSink(p part, l *lane, name string) {
	d, rolls := a.d, l.id("rolls")
	p.put("type", "hdfs")
	p.put("hdfs.path", d.getHDFSRoot()+"/"+l.Topic+"/%Y%m%d")
	host := "%[localhost]"
	switch {
	case a.legacy && l.sources > 0:
		host = "%{host}"
	case a.legacy:
		host = "host1"
		p.comment("Change host1 on each other agent: Flume 1.6 cannot put the host's name in, and writers must not share a prefix.")
	}
	p.put("hdfs.filePrefix", host+"-"+name)
	d.writeFileFormat(p, name == "k1")
	if d.channel == workload.KafkaChannel {
		p.put("hdfs.useLocalTimeStamp", true) // Plain records bring no timestamp header.
	}
	p.set("hdfs.batchSize", l.sink.Batch, a.id(l.id("sink-batch")))
	p.set("hdfs.rollSize", d.roll().Size, rolls)
	p.set("hdfs.rollInterval", int64(d.roll().Interval/units.Second), rolls)
	p.set("hdfs.rollCount", int64(0), rolls)
	p.set("hdfs.callTimeout", d.callTimeout(), "call-timeout")
}
