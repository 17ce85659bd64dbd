package plan

import (
	"maps"
	"math"
	"slices"

	"github.com/sluice/sluice/core/internal/sizechain"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

const (
	// scalaRetries, with a second between them, outlast a leader election. The Scala producer has no deadline.
	scalaRetries = 30
	byteArray    = "org.apache.kafka.common.serialization.ByteArray"
	// framingRoom is what a librdkafka response may take beyond its records.
	framingRoom = units.MiB
)

func (d *design) clientFiles() []*file {
	w := d.producer
	purpose := "The config of each producer, for " + w.String() + "."
	if d.ships {
		purpose = "The config of any application that writes beside Flume, for " + w.String() + "."
	}
	f := d.newFile("producer.properties", "properties", purpose)
	p := f.part("", w.component(), w.version)
	d.writeAddress(p, w.client)
	p.put("key.serializer", byteArray+"Serializer")
	p.put("value.serializer", byteArray+"Serializer")
	d.writeProducer(p, w)
	if d.consumer == nil {
		return []*file{f}
	}
	files := []*file{f}
	flowsByIndex := d.assignConsumerFiles()
	for _, index := range slices.Sorted(maps.Keys(flowsByIndex)) {
		files = append(files, d.consumerFile(*d.consumer, index, flowsByIndex[index]))
	}
	return files
}

func (d *design) writeAddress(p part, c client) {
	switch {
	case c.family == workload.Scala && c.reads:
		p.put("zookeeper.connect", d.zooKeeper())
	case c.family == workload.Scala:
		p.put("metadata.broker.list", d.bootstrapServers())
	default:
		p.put("bootstrap.servers", d.bootstrapServers())
	}
	if c.family == workload.Librdkafka && d.versions.Kafka.Before("0.10") {
		p.comment("These brokers cannot be asked which protocol they speak.")
		p.put("api.version.request", false)
		p.put("broker.version.fallback", d.versions.Kafka)
	}
}

func (d *design) numericAcks() string {
	if d.Producer.Acks == "all" {
		return "-1"
	}
	return d.Producer.Acks
}

func (d *design) writeProducer(p part, w writer) {
	switch w.family {
	case workload.Librdkafka:
		d.writeLibrdkafkaProducer(p, w)
	case workload.Scala:
		d.writeScalaProducer(p, w)
	default:
		d.writeJavaProducer(p, w)
	}
	if limit := d.chain.atClient(w.client, sizechain.Producer); limit.key != "" {
		p.set(limit.key, limit.bytes, limit.working)
	}
}

func (d *design) writeJavaProducer(p part, w writer) {
	p.set("acks", d.Producer.Acks, "acks")
	p.set("enable.idempotence", w.idempotent, w.id("retries"))
	if d.Producer.Acks != "0" {
		p.set("retries", int64(math.MaxInt32), w.id("retries"))
	}
	if w.section != "flume" {
		p.set("linger.ms", w.linger, w.id("linger"))
	}
	p.set("batch.size", w.batch, w.id("batch"))
	p.set("compression.type", d.codec, "codec")
	p.set("buffer.memory", w.buffer, w.id("buffer"))
	if p.set("request.timeout.ms", w.timeout, w.id("timeout")); !p.has("request.timeout.ms") {
		p.set("timeout.ms", w.timeout, w.id("timeout"))
	}
	p.set("delivery.timeout.ms", w.delivery, w.id("timeout"))
}

func (d *design) writeLibrdkafkaProducer(p part, w writer) {
	const usualMessages, usualMessageTimeout = 100_000, 5 * units.Minute
	p.set("acks", d.Producer.Acks, "acks")
	p.set("enable.idempotence", w.idempotent, w.id("retries"))
	p.set("message.send.max.retries", int64(math.MaxInt32), w.id("retries"))
	p.set("queue.buffering.max.ms", w.linger, w.id("linger"))
	p.set("batch.size", w.batch, w.id("batch"))
	p.set("batch.num.messages", w.batchRecords, w.id("batch"))
	p.set("compression.codec", d.codec, "codec")
	p.set("queue.buffering.max.kbytes", units.DivUp(w.buffer, units.KiB), w.id("buffer"))
	p.set("queue.buffering.max.messages", max(w.bufferRecords, usualMessages), w.id("buffer"))
	p.set("request.timeout.ms", w.timeout, w.id("timeout"))
	p.set("socket.timeout.ms", w.timeout+usualTimeout, w.id("timeout"))
	p.set("message.timeout.ms", max(w.delivery, usualMessageTimeout), w.id("timeout"))
	if d.Total.KeySize > 0 && p.has("partitioner") {
		p.comment("This puts a key in the same partition as a Java producer does.")
		p.put("partitioner", "murmur2_random")
	}
}

func (d *design) writeScalaProducer(p part, w writer) {
	p.set("request.required.acks", d.numericAcks(), "acks")
	p.set("message.send.max.retries", int64(scalaRetries), w.id("retries"))
	p.set("retry.backoff.ms", units.Second, w.id("retries"))
	p.set("compression.codec", d.codec, "codec")
	p.set("request.timeout.ms", w.timeout, w.id("timeout"))
	if d.Total.KeySize == 0 {
		p.comment("Records without a key all go to one partition until the next refresh, which by default takes 10 min.")
		p.put("topic.metadata.refresh.interval.ms", 10*units.Second)
	}
	if w.section == "flume" {
		return
	}
	if p.set("producer.type", d.Producer.Sends, w.id("linger")); d.Producer.Sends == workload.Async {
		p.set("queue.buffering.max.ms", max(w.linger, units.Millisecond), w.id("linger"))
		p.set("batch.num.messages", w.batchRecords, w.id("batch"))
		p.set("queue.buffering.max.messages", w.bufferRecords, w.id("buffer"))
	}
}

func (d *design) consumerFile(r reader, index int, flows []*flow) *file {
	f := d.newFile(ConsumerFileName(index), "properties", "The config of each consumer, for "+r.String()+".")
	p := f.part("", r.component(), r.version)
	d.writeAddress(p, r.client)
	if len(flows) > 1 {
		p.comment("Subscribe each consumer to one topic. Were all to read every topic, the range assignor would give the same few a partition of each.")
		for _, t := range flows {
			p.line("#   %s: at least %s", t.Topic, units.Plural(t.consumers, "consumer"))
		}
	} else if len(d.flows) > 1 {
		p.comment("This group reads the topic %s, with at least %s.", flows[0].Topic, units.Plural(flows[0].consumers, "consumer"))
	}
	p.put("group.id", d.consumerGroup(flows[0]))
	p.put("key.deserializer", byteArray+"Deserializer")
	p.put("value.deserializer", byteArray+"Deserializer")
	p.comment("Commit offsets in your code, once the records are processed. A crash then repeats records and loses none.")
	if r.family == workload.Scala {
		p.put("auto.commit.enable", false)
	} else {
		p.put("enable.auto.commit", false)
	}
	d.writeConsumer(p, r)
	return f
}

func (d *design) writeConsumer(p part, r reader) {
	oldest := "earliest"
	if r.family == workload.Scala {
		oldest = "smallest"
	}
	p.comment("A new group starts at the oldest event. By default it skips whatever is waiting.")
	p.put("auto.offset.reset", oldest)
	set := p.set
	if r.section == "flume" {
		set = p.change // Every source repeats these lines.
	}
	if r.family == workload.Java {
		set("max.poll.records", r.pollRecords, r.id("poll"))
	}
	set("max.poll.interval.ms", r.pollInterval, r.id("poll"))
	if r.family != workload.Scala && (r.section != "flume" || r.beatsInPoll()) {
		set("session.timeout.ms", r.session, r.id("poll"))
	}
	switch slow := r.timeout > usualTimeout; {
	case r.family == workload.Java && slow:
		p.set("request.timeout.ms", r.timeout, r.id("poll"))
	case slow:
		p.set("socket.timeout.ms", r.timeout+usualTimeout, r.id("poll"))
	}
	fetch := d.chain.atClient(r.client, sizechain.Fetch)
	set(fetch.key, fetch.bytes, fetch.working)
	if fetch.bytes > usualFetch && r.family != workload.Librdkafka {
		p.set("fetch.max.bytes", fetch.bytes, fetch.working)
	}
	if response := d.chain.atClient(r.client, sizechain.Response); response.key != "" {
		p.set(response.key, max(response.bytes, r.response+framingRoom), response.working)
	}
}
