package plan

import (
	"github.com/sluice/sluice/core/internal/sizechain"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

// lane is one stream's sources, channel and sinks in one agent.
type lane struct {
	*flow
	// share is the busiest agent's part of the stream, and rate its peak.
	share fraction
	rate  units.Rate
	// partitions is what the topic needs for these agents, and readers the Kafka consumers in each.
	partitions, readers int64

	source, sink   sizing.Thread
	sources, sinks int64
	// drain is what the agent's sinks take together.
	drain units.Rate

	capacity, transaction     int64
	byteCapacity, maxFileSize units.Bytes

	// What the lane takes of its agent.
	held                  sizing.Queue
	buffers, direct, disk units.Bytes
}

type fraction struct{ part, whole int64 }

func (f fraction) of(rate units.Rate) units.Rate { return rate.Scale(f.part, f.whole) }

func (l *lane) threads() (threads []sizing.Thread) {
	if l.sources > 0 {
		threads = append(threads, l.source)
	}
	if l.sinks > 0 {
		threads = append(threads, l.sink)
	}
	return threads
}

// reader is the lane's Kafka consumer. A poll returns no more than a batch, or than Kafka's default.
func (l *lane) reader(t *tier) reader {
	const kafkaDefault = 500
	r := t.reader
	r.pollRecords = min(kafkaDefault, l.threads()[0].Batch)
	return r
}

func (d *design) laneOf(t *tier, f *flow) lane {
	l := lane{flow: f, share: fraction{1, t.active}, partitions: f.partitions}
	onDisk, onKafka := d.channel == workload.FileChannel, d.channel == workload.KafkaChannel
	l.source = sizing.Thread{Kind: sizing.KafkaSource, EventSize: f.AverageEventSize, OnDisk: onDisk}
	l.sink = sizing.Thread{Kind: sizing.HDFSSink, EventSize: f.AverageEventSize, OnDisk: onDisk, OnKafka: onKafka, EventsPerFile: d.roll().EventsPerFile(f.AverageEventSize)}
	if t.ships {
		l.source.Kind, l.source.OnKafka, l.sink.Kind = sizing.FileSource, onKafka, sizing.KafkaSink
	}
	switch {
	case t.ships:
		d.sizeFileSource(t, &l)
	case onKafka:
		l.sinks, l.drain = d.sizeReaders(t, &l, &l.sink, "sink")
	default:
		l.sources, _ = d.sizeReaders(t, &l, &l.source, "source")
	}
	if !onKafka {
		d.sizeSinks(t, &l)
		d.sizeChannel(t, &l)
	}
	d.sizeLaneBuffers(t, &l)
	return l
}

// sizeLaneBuffers counts what the lane keeps on the heap and in direct memory.
func (d *design) sizeLaneBuffers(t *tier, l *lane) {
	event := sizing.Event{Body: l.AverageEventSize, FromKafka: !t.ships, Key: l.KeySize}
	l.held = sizing.Queue{Event: event, Events: l.sources * l.source.Batch}
	if t.ships || l.sources == 0 {
		l.held.Events += l.sinks * l.sink.Batch // A Kafka channel or sink keeps its batch until the commit.
	}
	e := t.explain(t.id(l.id("buffers")), l.title("Agent buffers")).on(d.paths(l.flow, "maxEventSize")...)
	add := func(bytes units.Bytes, what string) {
		if l.buffers = units.Sum(l.buffers, bytes); bytes > 0 {
			e.then("%s for %s", bytes, what)
		}
	}
	threads, copies := l.sources+l.sinks, int64(2)
	largest := max(l.MaxEventSize, d.chain.atBroker(sizechain.Leader).bytes)
	if t.ships {
		add(units.Times(t.writer.buffer, max(1, l.sinks)), "the Kafka producers")
		l.direct = units.Times(largest, threads)
	} else {
		fetched := d.fetched(d.readers[len(d.readers)-1], units.DivUp(l.partitions, l.readers*t.active))
		add(units.Times(fetched, 2*l.readers), "Kafka fetches, one being read and one arriving")
		add(units.Times(hdfsBuffers, l.sinks), "the HDFS client")
		if d.getFileFormat() == workload.SequenceFormat {
			add(units.Times(l.MaxEventSize, sequenceWriterCopies*l.sinks), "the SequenceFile writers")
		}
		l.direct = units.Sum(units.Times(fetched, l.readers), units.Times(l.MaxEventSize, threads))
	}
	switch d.channel {
	case workload.FileChannel:
		copies = 4 // It serializes an event through two more buffers.
		add(sizing.FileChannelHeap(l.capacity, l.rate), "the file channel's index")
	case workload.MemoryChannel:
		l.held.Events += l.capacity
		add(d.sizeByteCapacity(t, l, event), "large events in the channel")
	default:
	}
	add(units.Times(l.MaxEventSize, copies*threads), "copies of the largest event in each thread")
}
