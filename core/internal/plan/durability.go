package plan

import (
	"fmt"

	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/units"
)

func (d *design) failures() sizing.Failures {
	return sizing.Failures{Brokers: d.Reserves.BrokerFailures, Zones: d.Reserves.ZoneFailures, OfZones: d.Kafka.Zones}
}

// controllers is the size of the KRaft quorum or the ZooKeeper ensemble, of which a majority must stay up.
func (d *design) controllers() int64 {
	return 2*max(d.Reserves.BrokerFailures, d.Reserves.ZoneFailures) + 1
}

func (d *design) chooseDurability() *refusal {
	k, f := d.Kafka, d.failures()
	if f.Zones > 0 && f.OfZones < 3 {
		return refuse("kafka.zones", "Losing a zone takes three or more, so that a majority of the controllers stays up.").setting(3, "kafka.zones")
	}
	if f.OfZones > 1 && d.versions.Kafka.Before("0.10") {
		return refuse("kafka.zones", "Kafka %s places replicas without regard to zones: broker.rack came with 0.10.", d.versions.Kafka).setting("", "kafka.zones", "reserves.zoneFailures")
	}
	lost := max(f.Brokers, f.Zones*units.DivUp(k.ReplicationFactor, f.OfZones))
	switch {
	case k.Brokers > 0 && k.Brokers < max(k.ReplicationFactor, lost+1):
		need := max(k.ReplicationFactor, lost+1)
		return refuse(d.brokersPath(), "Each replica needs a broker of its own and one has to survive, which takes %s, not %d.", units.Plural(need, "broker"), k.Brokers).setting(need, "kafka.brokers")
	case k.Brokers%f.OfZones != 0 && !d.joinsCluster():
		return refuse("kafka.brokers", "%s cannot be spread equally over %d zones.", units.Plural(k.Brokers, "broker"), f.OfZones).setting(units.RoundUp(k.Brokers, f.OfZones), "kafka.brokers")
	case k.ReplicationFactor <= lost:
		return refuse("kafka.replicationFactor", "A failure can take %s, and the topic would have only %d.", units.Plural(lost, "replica"), k.ReplicationFactor).setting(2*lost+1, "kafka.replicationFactor")
	}
	var working sizing.Working
	d.inSync, working = sizing.InSyncReplicas(k.ReplicationFactor, lost)
	d.explain("replication", "Replicas", working).on("kafka.replicationFactor", "reserves.brokerFailures", "reserves.zoneFailures").
		because("A write that more replicas hold than may fail is safe, and writes go on while enough replicas are left. A replica that has fallen behind never takes over.")
	d.explain("controllers", "Controllers").then("2 × %d that may fail + 1 = %d", d.controllers()/2, d.controllers()).
		because("A majority has to stay up.").on("reserves.brokerFailures", "reserves.zoneFailures")
	d.explain("acks", "Acknowledgement").on("producer.acks").because(map[string]string{
		"all": "A send succeeds once every in-sync replica has the record, and is retried until then.",
		"1":   "A send succeeds once the leader has the record, before any other replica does.",
		"0":   "A send succeeds as soon as it is written to the socket.",
	}[d.Producer.Acks])
	d.durabilityRisks(lost)
	return d.checkRetention()
}

// internalReplicas is the replicas of Kafka's own topics, and the ID of the working.
func (d *design) internalReplicas() (int64, string) {
	if d.Kafka.ReplicationFactor == 1 && d.cluster.brokers > 1 {
		return min(3, d.cluster.brokers), "internal-replication"
	}
	return d.Kafka.ReplicationFactor, "replication"
}

func (d *design) explainInternalReplicas() {
	if _, id := d.internalReplicas(); id != "replication" && !d.joinsCluster() {
		d.explain(id, "Replicas of Kafka's own topics").uses("brokers").
			because("Kafka's own topics are small. With one copy, a broker's outage would stop the groups that it coordinates, whatever they read.")
	}
}

func (d *design) brokersPath() string {
	if d.Stated("kafka.brokers") || d.Kafka.Existing.Brokers == 0 {
		return "kafka.brokers"
	}
	return "kafka.existing.brokers"
}

func (d *design) durabilityRisks(lost int64) {
	switch replicas := d.Kafka.ReplicationFactor; {
	case replicas == 1:
		d.loss("one-replica", "Each event is on one broker. Its topic stops while that broker is down, and losing the disk loses the events.", "kafka.replicationFactor", "reserves.brokerFailures")
	case d.versions.Kafka.Before("0.8.2"):
		d.loss("unclean-election", "Before 0.8.2 Kafka cannot demand a number of in-sync replicas, and lets a replica that has fallen behind take over. Acknowledged events can be lost then.", "kafka.version")
	case d.inSync <= lost:
		d.loss("few-replicas", fmt.Sprintf("With %d replicas, writes go on with only %d in sync, and can be lost if that many then fail. %d replicas close the gap.", replicas, d.inSync, 2*lost+1), "kafka.replicationFactor")
	}
	switch d.Producer.Acks {
	case "1":
		d.loss("acks", "With acks=1, what a leader acknowledged and had not yet copied is lost when it fails.", "producer.acks")
	case "0":
		d.loss("acks", "With acks=0, the producer never learns that a broker failed or rejected a record.", "producer.acks")
	}
}

func (d *design) checkRetention() *refusal {
	outage := d.Reserves.ReaderOutage
	d.explain("default-retention", "Default retention").on("kafka.retention").
		because("This default is kafka.retention. It applies to topics that set no retention.ms, and every planned topic sets one.")
	for _, f := range d.flows {
		path := d.PathOf(f.Flow, "retention")
		if f.Retention <= outage {
			return refuse(path, "Kafka would delete events of %s after %s, before readers are back from an outage of %s.", f, f.Retention, outage).
				setting(units.RoundUp(outage+1, units.Hour), path)
		}
		d.explain(f.id("retention"), f.title("Retention")).then("%s kept − %s of reader outage leaves %s in hand", f.Retention, outage, f.Retention-outage).
			because("Kafka is the buffer behind every reader. Events that are not read within this time are deleted.").on(path, "reserves.readerOutage")
	}
	return nil
}
