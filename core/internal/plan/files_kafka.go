package plan

import (
	"path"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/sizechain"
	"github.com/sluice/sluice/core/units"
)

// usualReplicaTimeout is the default of replica.socket.timeout.ms and, from 2.5, of replica.lag.time.max.ms.
const usualReplicaTimeout = 30 * units.Second

func (d *design) joinsCluster() bool { return d.Kafka.Existing.Brokers > 0 }

func (d *design) kafkaFiles() (files []*file) {
	switch {
	case d.joinsCluster():
		files = []*file{d.brokerChanges()}
	case d.kraft && !d.combined():
		files = []*file{d.brokerFile(), d.controllerFile()}
	default:
		files = []*file{d.brokerFile()}
	}
	if !d.joinsCluster() || d.chain.atBroker(sizechain.Leader).raised {
		files = append(files, d.brokerEnvironment())
	}
	topics := make([]*file, len(d.flows))
	for i, f := range d.flows {
		topics[i] = d.topicFile(f)
	}
	return append(append(files, topics...), d.createTopics(topics))
}

func (d *design) brokerFile() *file {
	f := d.newFile("server.properties", "properties", "The config of broker 1. Give each other broker a copy with its own id and address.")
	if d.cluster.brokers == 1 {
		f.Purpose = "The config of the broker."
	}
	p := f.part("", catalog.Broker, d.versions.Kafka)
	d.writeIdentity(p)
	if d.Kafka.Zones > 1 {
		p.comment("Name each broker's zone, with as many brokers in each.")
		p.put("broker.rack", "zone-1")
	}
	p.put("log.dirs", d.Kafka.DataDir)

	p.comment("Topics are made by create-topics.sh, so that a misspelt name fails at once.")
	p.put("auto.create.topics.enable", false)
	d.writeReplication(p)
	replicas, working := d.internalReplicas()
	p.set("offsets.topic.replication.factor", replicas, working)
	for _, internal := range []string{"transaction.state.log", "share.coordinator.state.topic"} {
		p.set(internal+".replication.factor", replicas, working)
		p.set(internal+".min.isr", d.inSync, "replication")
	}
	d.writeRetention(p)
	if d.cluster.fetchers > 1 {
		p.set("num.replica.fetchers", d.cluster.fetchers, "fetchers")
	}
	leader := d.chain.atBroker(sizechain.Leader)
	p.set("message.max.bytes", leader.bytes, leader.working)
	if segment := d.chain.atBroker(sizechain.Segment); segment.raised {
		p.set("log.segment.bytes", segment.bytes, segment.working)
	}
	d.writeSharedLimits(p, true)
	if socket := d.chain.atBroker(sizechain.Socket); socket.raised {
		p.set("queued.max.request.bytes", max(d.cluster.queued, socket.bytes), "broker-heap")
	}
	return f
}

func (d *design) writeIdentity(p part) {
	host, port := d.firstBroker()
	address := "PLAINTEXT://" + host + ":" + port
	listeners := address
	switch {
	case d.combined() && d.kraft:
		listeners += ",CONTROLLER://" + host + ":" + d.controllerPort()
		d.writeQuorum(p, "broker,controller", 1)
	case d.kraft:
		d.writeQuorum(p, "broker", 1)
	default:
		p.put("broker.id", 1)
		p.put("zookeeper.connect", d.zooKeeper())
	}
	p.comment("The broker asks for no password, so it listens only at the address that clients use. Behind NAT or in a container, listen at the host's own address and advertise this one.")
	if p.has("listeners") {
		p.put("listeners", listeners)
		p.put("advertised.listeners", address)
	} else {
		p.put("host.name", strings.Trim(host, "[]"))
		p.put("port", port)
		p.put("advertised.host.name", strings.Trim(host, "[]"))
	}
	p.gap()
}

func (d *design) writeQuorum(p part, roles string, id int) {
	p.comment("Before the first start, format each node with one shared id from kafka-storage.sh random-uuid: kafka-storage.sh format --cluster-id ID --config %s", p.Name)
	p.put("process.roles", roles)
	p.put("node.id", id)
	p.put("controller.quorum.voters", d.voters())
	p.put("controller.listener.names", "CONTROLLER")
	p.put("listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT")
}

// writeReplication writes the keys that brokers and KRaft controllers both act on.
func (d *design) writeReplication(p part) {
	p.set("default.replication.factor", d.Kafka.ReplicationFactor, "replication")
	p.set("min.insync.replicas", d.inSync, "replication")
	p.set("unclean.leader.election.enable", false, "replication")
}

func (d *design) writeRetention(p part) {
	longest := d.flows[0]
	for _, f := range d.flows {
		if f.Retention > longest.Retention {
			longest = f
		}
	}
	// Each planned topic sets its own retention.ms, so the broker's default applies only to other topics.
	if minutes := units.DivUp(d.Kafka.Retention, units.Minute); minutes%60 == 0 {
		p.set("log.retention.hours", minutes/60, "default-retention")
	} else {
		p.set("log.retention.minutes", minutes, "default-retention")
	}
	minutes := units.DivUp(longest.Retention, units.Minute)
	// A group that is away for longer than its offsets are kept starts again from the oldest event.
	const usualOffsets = 7 * 24 * 60
	if minutes > usualOffsets || d.versions.Kafka.Before("2.0") {
		p.set("offsets.retention.minutes", max(minutes, usualOffsets), longest.id("retention"))
	}
}

// writeSharedLimits raises the limits that no topic can override. Soft ones rise only on a new cluster.
func (d *design) writeSharedLimits(p part, soft bool) {
	if socket := d.chain.atBroker(sizechain.Socket); socket.raised {
		p.set(socket.key, socket.bytes, socket.working)
	}
	if follower := d.chain.atBroker(sizechain.Follower); follower.raised && (follower.hard || soft) {
		p.set(follower.key, follower.bytes, follower.working)
	}
	if timeout := d.producer.timeout; timeout > usualReplicaTimeout && d.Kafka.ReplicationFactor > 1 {
		p.set("replica.socket.timeout.ms", timeout, d.producer.id("timeout"))
		p.set("replica.lag.time.max.ms", timeout, d.producer.id("timeout"))
	}
	if r := d.longestSession(); r != nil {
		facts, _ := catalog.Lookup(catalog.Broker, d.versions.Kafka, "group.max.session.timeout.ms")
		if usual, _ := units.ParseCount(facts.Default); r.session.Millis() > usual {
			p.set("group.max.session.timeout.ms", r.session, r.id("poll"))
		}
	}
}

func (d *design) longestSession() *reader {
	longest := d.consumer
	if d.collects && (longest == nil || d.collectors.reader.session > longest.session) {
		longest = &d.collectors.reader
	}
	return longest
}

func (d *design) brokerChanges() *file {
	f := d.newFile("server.properties", "properties", "The keys to change on each running broker, followed by a rolling restart. The rest is set on the topic.")
	if d.writeSharedLimits(f.part("", catalog.Broker, d.versions.Kafka), false); len(f.Values) == 0 {
		f.Purpose = noChangeOpening + " Everything is set on the topic."
	} else {
		f.comment("Keep any of these that is already higher.")
	}
	return f
}

func (d *design) controllerFile() *file {
	f := d.newFile("controller.properties", "properties", "The config of the first KRaft controller. Give each other controller a copy with its own id from the list of voters.")
	p := f.part("", catalog.Broker, d.versions.Kafka)
	d.writeQuorum(p, "controller", firstControllerID)
	p.put("listeners", "CONTROLLER://controller-1.example.net:"+controllerPort)
	p.put("log.dirs", path.Clean(d.Kafka.DataDir+"/../controller-metadata"))
	d.writeReplication(p)
	return f
}

func (d *design) topicFile(t *flow) *file {
	f := d.newFile(TopicFileName(t.locked.Index), "properties", "The settings of the topic "+t.Topic+", which create-topics.sh applies.")
	p := f.part("", catalog.Topic, d.versions.Kafka)
	p.set("retention.ms", t.Retention, t.id("retention"))
	p.set("segment.ms", t.segmentAge(), t.id("retention"))
	p.set("min.insync.replicas", d.inSync, "replication")
	p.set("unclean.leader.election.enable", false, "replication")
	leader := d.chain.atBroker(sizechain.Leader)
	p.set("max.message.bytes", leader.bytes, leader.working)
	if segment := d.chain.atBroker(sizechain.Segment); segment.raised {
		p.set("segment.bytes", segment.bytes, segment.working)
	}
	return f
}

func (d *design) createTopics(topics []*file) *file {
	f := d.newFile("create-topics.sh", "shell", "Creates the topics. Run it once the brokers are up, with Kafka's bin folder on the PATH.")
	f.Executable = true
	f.line("set -eu")
	cluster := "--bootstrap-server " + shell.Quote(d.bootstrapServers())
	if d.versions.Kafka.Before("2.2") {
		cluster = "--zookeeper " + d.zooKeeper()
	}
	for i, t := range d.flows {
		f.explain(t.id("partitions"))
		f.line(`kafka-topics.sh --create %s \`, cluster)
		f.line(`  --topic=%s \`, shell.Quote(t.Topic)) // With "=", a name that starts with a dash is no option.
		for _, setting := range topics[i].Values {
			f.line(`  --config %s=%s \`, setting.Key, setting.Value)
			f.chosen(setting.Key, setting.Value, setting.Working)
		}
		f.line(`  --replication-factor %d \`, d.Kafka.ReplicationFactor)
		f.chosen("--replication-factor", textOf(d.Kafka.ReplicationFactor), "replication")
		f.line("  --partitions %d", t.partitions)
		f.chosen("--partitions", textOf(t.partitions), t.id("partitions"))
	}
	return f
}
