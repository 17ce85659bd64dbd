package core_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/workload"
)

// dice draws the fields of a workload.
type dice struct {
	*rand.Rand
	values map[string]string
}

// between is spread evenly over orders of magnitude.
func (d dice) between(least, most float64) float64 {
	return least * math.Pow(most/least, d.Float64())
}

func (d dice) whole(least, most float64) string { return strconv.Itoa(int(d.between(least, most+1))) }

// maybe sets a field to one of some values, so many times in a hundred.
func (d dice) maybe(percent int, path string, values ...string) bool {
	hit := d.IntN(100) < percent
	if hit {
		d.values[path] = values[d.IntN(len(values))]
	}
	return hit
}

func (d dice) release(p release.Product) release.Version {
	all := catalog.Releases(p)
	return all[d.IntN(len(all))]
}

// traffic draws from 0.1 to 2,000,000 events/s of 20 B to 5 MB, and up to 2 GB/s.
func (d dice) traffic(prefix string) {
	size := d.between(20, 20e3)
	if d.IntN(8) == 0 {
		size = d.between(20e3, 5e6)
	}
	rate := d.between(0.1, min(2e6, 2e9/size))
	d.values[prefix+"peakEventsPerSecond"], d.values[prefix+"averageEventSize"] = fmt.Sprintf("%.2f", rate), strconv.Itoa(int(size))
	d.maybe(40, prefix+"averageEventsPerSecond", fmt.Sprintf("%.3fe0", rate*d.between(0.1, 0.9)))
	d.maybe(40, prefix+"maxEventSize", d.whole(size, 100*size), d.whole(size, 400e6))
	if d.maybe(20, prefix+"burstEventsPerSecond", fmt.Sprintf("%.2f", rate*d.between(1.2, 5))) {
		d.maybe(70, prefix+"burstDuration", d.whole(1, 300)+"s")
	}
	d.maybe(20, prefix+"keySize", d.whole(1, 200))
	d.maybe(10, prefix+"headerSize", d.whole(2, 500))
	d.maybe(25, prefix+"compressedSize", d.whole(10, 90)+"%")
}

// randomWorkload draws versions, clients and fields independently, so some cannot be met. Only what
// plainly cannot exist, such as headers before Kafka 0.11, is redrawn: in nine workloads of ten.
func randomWorkload(seed uint64) map[string]string {
	d := dice{rand.New(rand.NewPCG(seed, 0)), map[string]string{}}
	if d.IntN(7) == 0 {
		for i := range 2 + d.IntN(3) {
			d.values[workload.StreamPath(i, "topic")] = "topic" + strconv.Itoa(i)
			d.traffic(workload.StreamPath(i, ""))
			d.maybe(20, workload.StreamPath(i, "retention"), d.whole(13, 400)+"h")
		}
	} else {
		d.traffic("traffic.")
	}
	d.maybe(75, "kafka.version", d.release(release.Kafka).String())
	d.maybe(50, "kafka.retention", d.whole(1, 720)+"h", d.whole(10, 600)+"m")
	d.maybe(3, "kafka.partitions", d.whole(6, 500))
	d.maybe(3, "kafka.brokers", d.whole(1, 60))
	d.maybe(8, "kafka.replicationFactor", "1", "2", "3", "4", "5")
	d.maybe(20, "kafka.consumerGroups", d.whole(1, 20))
	d.maybe(20, "kafka.roundTrip", d.whole(100, 80_000)+"us")
	d.maybe(20, "kafka.broker.disk", d.whole(500, 100_000)+"GB")
	d.maybe(15, "kafka.broker.diskRate", d.whole(80, 3000)+"MB/s")
	d.maybe(15, "kafka.broker.network", "1Gbit/s", "25Gbit/s")
	d.maybe(15, "kafka.broker.memory", d.whole(8, 256)+"GiB")
	d.maybe(15, "kafka.broker.cores", d.whole(2, 64))
	if d.maybe(10, "kafka.zones", "3") {
		d.maybe(50, "reserves.zoneFailures", "1")
	}
	if d.values["kafka.brokers"] == "" && d.maybe(5, "kafka.existing.brokers", d.whole(3, 60)) {
		d.maybe(80, "kafka.existing.writeRate", d.whole(1, 60)+"MB/s")
		d.maybe(80, "kafka.existing.diskUsed", d.whole(1, 8000)+"GB")
	}
	d.maybe(20, "reserves.growth", d.whole(5, 200)+"%")
	d.maybe(25, "reserves.utilisation", "40%", "50%", "60%", "80%", "90%")
	d.maybe(15, "reserves.freeDisk", "10%", "30%", "50%")
	d.maybe(20, "reserves.brokerFailures", "0", "2")
	d.maybe(15, "reserves.agentFailures", "1", "2")
	d.maybe(5, "reserves.readerOutage", d.whole(1, 48)+"h")

	librdkafka := d.release(release.Librdkafka).String()
	client := func(section string) {
		if d.maybe(50, section+".client", "java", "java", "librdkafka", "librdkafka", "librdkafka") && d.values[section+".client"] == "librdkafka" {
			d.maybe(60, section+".version", librdkafka)
		} else if !d.maybe(4, section+".client", "scala") && section == "producer" {
			d.maybe(8, section+".version", d.release(release.Client).String())
		}
	}
	client("producer")
	d.maybe(25, "producer.aim", "latency")
	d.maybe(10, "producer.acks", "1", "0")
	d.maybe(12, "producer.compression", "gzip", "snappy", "lz4", "zstd")
	d.maybe(10, "producer.sends", "sync")
	hasConsumer := d.maybe(35, "consumer.group", "readers")
	if hasConsumer {
		client("consumer")
		d.maybe(60, "consumer.processingTime", d.whole(10, 100_000)+"us")
	}
	if !hasConsumer || d.IntN(3) == 0 {
		d.maybe(25, "flume.version", d.release(release.Flume).String())
		d.maybe(50, "flume.topology", "kafka-to-hdfs", "files-to-kafka", "files-to-kafka-to-hdfs")
		d.maybe(60, "flume.channel", "memory", "memory", "kafka", "kafka", "file")
		d.maybe(50, "flume.sinkStall", d.whole(1, 600)+"s", "0s")
		d.maybe(30, "flume.sinkFlushLatency", d.whole(1, 500)+"ms")
		d.maybe(20, "flume.targetFileSize", d.whole(16, 2048)+"MiB")
		d.maybe(15, "flume.maxFileAge", d.whole(1, 600)+"m")
		d.maybe(3, "flume.agents", d.whole(1, 30))
		d.maybe(8, "flume.logHosts", d.whole(4, 500))
		d.maybe(15, "flume.agent.memory", d.whole(2, 128)+"GiB")
		d.maybe(15, "flume.agent.cores", d.whole(2, 64))
	}
	if d.IntN(10) > 0 {
		d.dropAnachronisms()
	}
	return d.values
}

func (d dice) dropAnachronisms() {
	kafka := release.MustParse(cmp.Or(d.values["kafka.version"], "3.9"))
	for path, value := range d.values {
		switch {
		case path == "kafka.version" && kafka.Before("0.8.1"),
			strings.HasSuffix(path, "headerSize") && kafka.Before("0.11"),
			strings.HasSuffix(path, ".client") && kafka.Before("0.9"),
			path == "flume.version" && (kafka.Before("0.10") || kafka.AtLeast("4.0") && release.MustParse(value).Before("1.10")),
			value == "scala" && kafka.AtLeast("4.0"),
			value == "zstd" && kafka.Before("2.1"):
			delete(d.values, path)
			delete(d.values, strings.Replace(path, ".client", ".version", 1))
		}
	}
}
