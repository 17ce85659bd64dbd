package plan

import (
	"fmt"

	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

// mostPartitions is the limit for one topic.
const mostPartitions = 100_000

// sender is the writer that carries the traffic.
func (d *design) sender() writer {
	if d.ships {
		return d.shippers.writer
	}
	return d.producer
}

// sizeWrites works out how fast each topic's log grows.
func (d *design) sizeWrites() *refusal {
	w := d.sender()
	for _, f := range d.flows {
		batch := max(1, int64(w.batch)/f.record().BatchBytes(d.format))
		if d.Producer.Sends == workload.Sync && !d.ships {
			batch = 1
		}
		// Batches that go before they are full each add a header.
		early := func(rate units.Rate) units.ByteRate {
			if d.format != sizing.FormatV2 || batch == 1 {
				return 0
			}
			wait := max(w.linger, d.Kafka.RoundTrip/inFlight)
			return min(rate, units.RateOf(w.instances*f.partitions, wait)).Bytes(sizing.BatchHeaderBytes)
		}
		peak, peakWorking := sizing.WriteRate(d.instant(f.Traffic), f.record(), d.format, batch, f.CompressedSize)
		average, averageWorking := sizing.WriteRate(f.AverageEventsPerSecond, f.record(), d.format, batch, f.CompressedSize)
		f.peakWrite, f.averageWrite = units.Sum(peak, early(d.instant(f.Traffic))), units.Sum(average, early(f.AverageEventsPerSecond))
		explain := func(id, title string, working sizing.Working, full, total units.ByteRate, names ...string) *entry {
			e := d.explain(f.id(id), f.title(title), working).on("reserves.growth").on(d.paths(f, append(names, "averageEventSize", "keySize", "headerSize", "compressedSize")...)...)
			if total > full+full/100 {
				e.then("+ at most %s for the headers of batches that go half full = %s", total-full, total)
			}
			return e
		}
		e := explain("peak-write", "Peak write rate", peakWorking, peak, f.peakWrite, "peakEventsPerSecond", "burstEventsPerSecond")
		if d.instant(f.Traffic) > f.PeakEventsPerSecond {
			e.because(fmt.Sprintf("A burst may use the whole of each resource, so its %s count as a peak of %s.", f.BurstEventsPerSecond, d.instant(f.Traffic)))
		}
		explain("average-write", "Average write rate", averageWorking, average, f.averageWrite, "averageEventsPerSecond")
	}
	return nil
}

// rawWrite is a flow's peak bytes after compression, without Kafka's overhead.
func (d *design) rawWrite(f *flow) units.ByteRate {
	return units.Part(f.CompressedSize, d.instant(f.Traffic).Bytes(f.AverageEventSize+f.KeySize+f.HeaderSize))
}

// spread is the partitions that put a flow's share of the load on every broker that the load needs.
// Past one replica set, each gets so many replicas that the odd extra one fits within its reserves.
func (d *design) spread(f *flow, all units.ByteRate) int64 {
	partitions := d.cluster.needed
	if replicas := d.Kafka.ReplicationFactor; partitions > replicas {
		const leastEach, mostEach = 6, 20
		fullest := max(d.Reserves.Utilisation, 100-d.Reserves.FreeDisk)
		each := min(max(leastEach, units.DivUp(fullest, 100-fullest)), mostEach)
		partitions = max(partitions, units.MulDivUp(partitions, each, replicas))
	}
	return units.MulDivUp(partitions, int64(max(1, d.rawWrite(f))), int64(all))
}

// divisible rounds a partition count up to one that many numbers of readers can share evenly.
func divisible(n int64) int64 {
	switch {
	case n <= 4:
		return n
	case n <= 6:
		return 6
	case n <= 120:
		return units.RoundUp(n, 12)
	default:
		return units.RoundUp(n, 60)
	}
}

func (d *design) sizeFewestPartitions() *refusal {
	all := d.Kafka.Existing.WriteRate
	for _, f := range d.flows {
		all = units.Sum(all, max(1, d.rawWrite(f)))
	}
	for _, f := range d.flows {
		path := d.PathOf(f.Flow, "partitions")
		byRate, working := sizing.Partitions(d.rawWrite(f), d.Kafka.PartitionRate)
		room := units.Part(100-d.Reserves.FreeDisk, d.Kafka.Broker.Disk)
		bySpread := max(d.spread(f, all), units.DivUp(f.averageWrite.Over(f.Retention), room/2))
		f.fewestPartitions = divisible(max(byRate, bySpread))
		e := d.explain(f.id("partition-floor"), f.title("Fewest partitions"), working).on("kafka.partitionRate").uses(f.id("peak-write")).
			then("%d to spread the load over the brokers", bySpread).then("the larger, as a count that divides well: %d", f.fewestPartitions)
		if d.hasConsumer {
			each, _ := d.consumerRate(f)
			consumers, count := sizing.Workers("consumer", f.PeakEventsPerSecond, each, d.Reserves.Utilisation)
			if f.Partitions > 0 && f.Partitions < consumers {
				return refuse(path, "A partition has one reader in a group, and %s has only %s: %s.", f, units.Plural(f.Partitions, "partition"), count).setting(consumers, path)
			}
			if len(d.flows) == 1 {
				consumers = max(consumers, d.Consumer.Instances)
			}
			f.fewestPartitions, f.consumerBound = max(f.fewestPartitions, consumers), consumers > f.fewestPartitions
			e.then("at least one for each of %s: %d", units.Plural(consumers, "consumer"), f.fewestPartitions).on("consumer.processingTime", "consumer.instances")
		}
		if f.Partitions > 0 && f.Partitions < byRate {
			d.streamRisk(f, "busy-partitions", fmt.Sprintf("Each of the %s of %s takes %s, above the %s assumed for one. %d would be within it.",
				units.Plural(f.Partitions, "partition"), f, sizing.PerMachine(d.rawWrite(f), f.Partitions), d.Kafka.PartitionRate, byRate), path, "kafka.partitionRate")
		}
		if f.Partitions == 0 && f.fewestPartitions > mostPartitions {
			return d.refusePartitions(f)
		}
	}
	return nil
}

func (d *design) refusePartitions(f *flow) *refusal {
	return refuse(d.PathOf(f.Flow, "partitions"), "It would take more than %s partitions to carry %s.", units.Count(mostPartitions), f)
}

func (d *design) sizePartitions() *refusal {
	for i, f := range d.flows {
		e := d.explain(f.id("partitions"), f.title("Partitions")).on(d.paths(f, "partitions")...).
			because("Adding partitions later moves keys to other partitions, so plan for growth now.")
		if e.Formula = sizing.PartitionsFormula; f.Partitions > 0 {
			e.then("fixed at %s", units.Plural(f.Partitions, "partition"))
			continue
		}
		f.partitions = f.fewestPartitions
		e.uses(f.id("partition-floor")).then("%s for the rate, the brokers and any consumers", units.Plural(f.partitions, "partition"))
		if d.collects && d.collectors.lanes[i].partitions > f.partitions {
			lane := d.collectors.lanes[i]
			f.partitions = lane.partitions
			e.then("rounded up to share out evenly among %s in Flume: %d", units.Plural(lane.readers*d.collectors.agents, "reader"), f.partitions)
		}
		if f.minPartitions >= f.partitions {
			f.partitions = f.minPartitions
			e.then("the topic has %s, and Kafka cannot remove any: %d", units.Plural(f.partitions, "partition"), f.partitions)
		}
		if f.partitions > mostPartitions {
			return d.refusePartitions(f)
		}
	}
	return nil
}

// checkPartitionCounts rejects a stated partition count that is below the count of the running topic.
func (d *design) checkPartitionCounts() *refusal {
	for _, f := range d.flows {
		if path := d.PathOf(f.Flow, "partitions"); f.Partitions > 0 && f.Partitions < f.locked.Partitions {
			const reason = "Kafka cannot lower the partition count of %s from %d to %d. If it was never created, plan into a new directory."
			return refuse(path, reason, f, f.locked.Partitions, f.Partitions).setting(f.locked.Partitions, path)
		}
	}
	return nil
}

// checkSpread refuses a fixed number of partitions that would pile a topic onto too few brokers.
func (d *design) checkSpread() *refusal {
	hardware := d.Kafka.Broker
	for _, f := range d.flows {
		if f.Partitions == 0 {
			continue
		}
		path := d.PathOf(f.Flow, "partitions")
		onBusiest := units.DivUp(f.Partitions*d.Kafka.ReplicationFactor, d.cluster.brokers)
		stored := units.Times(sizing.PerMachine(f.averageWrite.Over(f.Retention), f.Partitions), onBusiest)
		written := units.Times(sizing.PerMachine(f.peakWrite, f.Partitions), onBusiest)
		const whole = "A partition cannot be split between brokers. With %d, one broker would get %s of %s"
		switch speed := min(hardware.DiskRate, hardware.Network); {
		case stored > hardware.Disk:
			return refuse(path, whole+", and has %s.", f.Partitions, stored, f, hardware.Disk).raising(path, f.Partitions)
		case written > speed:
			return refuse(path, whole+", and can take %s.", f.Partitions, written, f, speed).raising(path, f.Partitions)
		case stored > units.Part(100-d.Reserves.FreeDisk, hardware.Disk):
			d.streamRisk(f, "uneven-partitions", fmt.Sprintf(whole+", which uses part of the disk meant to stay free.", f.Partitions, stored, f), path)
		}
	}
	return nil
}

// partitionsFor rounds a topic's partitions up so that every reader gets as many. It rounds for each
// smaller number of readers first, so that more traffic does not get fewer partitions.
func partitionsFor(f *flow, t *tier, readers int64) int64 {
	if f.Partitions > 0 {
		return f.Partitions
	}
	all, each := t.agents*readers, f.fewestPartitions
	for n := int64(2); n <= min(all, each); n++ {
		each = units.DivUp(each*(n-1), n)
	}
	// Spare partitions are not worth it if each takes a consumer, or once they run into thousands.
	const plenty = 2000
	if each = min(each, units.DivUp(max(f.fewestPartitions, plenty), all)); f.consumerBound {
		each = units.DivUp(f.fewestPartitions, all)
	}
	if t.active < t.agents {
		each = max(each, 4) // The readers that take over are then within a quarter of each other.
	}
	return max(each*all, f.minPartitions)
}
