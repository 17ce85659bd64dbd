package upgrade

import (
	"cmp"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/renames"
	"github.com/sluice/sluice/core/internal/rule"
)

// javaFor returns the Java client that replaces a Scala one, and any other component as it is.
func javaFor(c catalog.Component) catalog.Component {
	return catalog.Component(strings.TrimPrefix(string(c), "scala-"))
}

// shortestSession is the default of group.min.session.timeout.ms.
const shortestSession = 6000

func (r *rewrite) becomeJava() {
	address := cmp.Or(r.Line("metadata.broker.list"), r.Line("broker.list"), r.Line("zookeeper.connect"), r.Line("zk.connect"))
	at := r.at("bootstrap.servers")
	if address != nil {
		at = rule.AtKey(address)
	}
	details := []string{"The program must be ported to KafkaProducer, whose sends are asynchronous: wait for each result where producer.type was sync. It hashes keys differently, so a key moves to another partition."}
	if r.table == catalog.Consumer {
		details = []string{"The program must be ported to KafkaConsumer."}
		if storesOffsetsInZooKeeper(r.Config) {
			r.risk = "Unless its offsets were first moved to Kafka, it skips or repeats records."
			details = append(details, "It does not read the offsets in ZooKeeper, so an earlier stage copies them to Kafka.")
		}
	}
	r.report(trap, rule.Problem{At: at, Message: "the Scala clients are gone from 2.0, so this was rewritten for the Java " + string(r.table), Details: details})
	r.u.need("The program behind %s, ported to the Java %s.", r.Doc.File.Name, r.table)
	if r.Version.Before("0.8.2") {
		// The offset migration stage adds them, and carryKeys leaves keys that the source release lacks.
		r.dropKeys("The Java consumer always commits to Kafka.", "offsets.storage", "dual.commit.enabled")
	}
	if r.text("partitioner.class") == renames.ScalaPartitioner {
		r.drop(r.Line("partitioner.class"), "Left unset, the Java producer also places a record by its key.")
	}
	if session, ok := r.Get("zookeeper.session.timeout.ms").Int(); ok && session < shortestSession && r.Line("zookeeper.session.timeout.ms") != nil {
		r.drop(r.Line("zookeeper.session.timeout.ms"), "The session is now with a broker, which by default refuses one below 6 seconds.")
	}
	if address != nil && strings.HasPrefix(address.Key, "z") && !r.sets("bootstrap.servers") {
		r.rename(address, "bootstrap.servers", r.brokerAddresses("bootstrap.servers"), "The Java clients find the cluster through its brokers.")
	}
}

// addSerializers states what the Scala clients took for granted: bytes, and one encoder for both key and value.
func (r *rewrite) addSerializers() {
	const bytes = renames.Serialization + "ByteArray"
	keys, class := []string{"key.deserializer", "value.deserializer"}, bytes+"Deserializer"
	if r.table == catalog.Producer {
		keys, class = []string{"key.serializer", "value.serializer"}, cmp.Or(r.written["value.serializer"], bytes+"Serializer")
	}
	for _, key := range keys {
		if !r.sets(key) {
			r.put(key, class)
		}
	}
}

// sendsOneByOne reports whether a Scala producer is synchronous, and so never reads the keys of its queue.
func (r *rewrite) sendsOneByOne() bool {
	return r.Component == catalog.ScalaProducer && r.Get("producer.type").Is("sync")
}

// dropQueueKeys keeps them from taking effect: as linger.ms, the queue's wait would delay every send.
func (r *rewrite) dropQueueKeys() {
	for _, key := range []string{"queue.buffering.max.ms", "queue.enqueue.timeout.ms"} {
		if s := r.Line(renames.NameAt(r.Component, r.Version, key)); s != nil && !s.Echoed && !r.done[s] {
			r.drop(s, "A synchronous producer never read it.")
		}
	}
}
