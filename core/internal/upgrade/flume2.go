package upgrade

import (
	"fmt"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
)

// migrateToFlume2 rewrites a component for the class names, Kafka keys and cipher of Flume 2.0.
func (r *rewrite) migrateToFlume2(c *pipeline.Component) {
	t, found := catalog.FindFlumeTypeByName(c.Kind, c.Type)
	if s := r.Line("type"); found && s != nil && t.In(r.version) && !t.LoadsIn(r.Written(s).Text, r.version) {
		r.rename(s, "type", t.Spelling(), "The class has moved. The alias works in both releases.")
	}
	if c.Type == "kafka" {
		r.migrateKafkaComponentToFlume2(c)
	}
	const cipherKey = "encryption.cipherProvider"
	if r.Get(cipherKey).Is("AESCTRNOPADDING") {
		r.newReleaseOnly = true
		r.rename(r.Line(cipherKey), cipherKey, "AESGCMNOPADDING", "From 2.0 AESCTRNOPADDING only decrypts existing data files.")
	}
}

func (r *rewrite) migrateKafkaComponentToFlume2(c *pipeline.Component) {
	r.newReleaseOnly = true
	if s := r.Line("readSmallestOffset"); s != nil && !r.done[s] {
		r.carryChannelKeys()
	}
	for _, key := range []string{"zookeeperConnect", "migrateZookeeperOffsets"} {
		if s := r.Line(key); s != nil && !r.done[s] {
			r.drop(s, "From 2.0 Flume does not copy offsets from ZooKeeper, so they must be in Kafka already.")
		}
	}
	const addressKey = "kafka.bootstrap.servers"
	if r.Whole && c.Kind == pipeline.Source && !r.sets(addressKey) {
		r.put(addressKey, r.ask(addressKey, "BOOTSTRAP_SERVERS", "the brokers, as host:port with commas between"))
	}
	// The 1.x header names keep record keys, topic routing and %{topic} escapes working.
	if c.Kind != pipeline.Channel && !r.sets("topicHeader") {
		r.put("topicHeader", "topic")
	}
	r.put("keyHeader", "key")
	r.trap("type", fmt.Sprintf("from 2.0 the event headers of %s have new names, so the 1.x names were set where a key allows it", c.Label),
		"A source's partition and offset headers become flume.kafka.partition and flume.kafka.offset.")
}
