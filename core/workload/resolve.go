package workload

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/core/units"
)

// Resolved is a workload with its defaults filled in. What a plan chooses (brokers, partitions,
// agents, log hosts, instances), the versions, client families and codec stay zero unless stated.
type Resolved struct {
	Workload
	// Flows is every stream, with growth added to its rates. The traffic section comes first if it
	// gives a rate or there are no streams. A rate or size that nobody gave is 0.
	Flows []Flow
	// Total is all the flows as one: rates added up, the mean size by peak rate, the largest event.
	Total Traffic

	given *Workload
}

// Flow is a stream with every default filled in. That of the traffic section has a Topic only if
// kafka.topic is stated, and otherwise stands for any.
type Flow struct {
	Stream
	// Index is the flow's place in Streams, or -1 for the traffic section.
	Index int
}

// Stated reports whether the user gave the field at a path.
func (r *Resolved) Stated(path string) bool { return r.given.Stated(path) }

// HasConsumer reports whether the user gave a consumer section.
func (r *Resolved) HasConsumer() bool { return r.given.HasConsumer() }

// HasFlume reports whether the user gave a flume section.
func (r *Resolved) HasFlume() bool { return r.given.HasFlume() }

// PathOf returns the path of the field that gives a flow a value such as "maxEventSize".
func (r *Resolved) PathOf(f Flow, name string) string {
	if byteField := f.findStatedByteField(name); byteField != "" {
		name = byteField
	}
	if f.Index >= 0 && (strings.HasSuffix(name, "PerSecond") || name == "topic" || r.streamStates(f, name)) {
		return StreamPath(f.Index, name)
	}
	if shared := byPath()["traffic."+name]; shared != nil {
		return shared.Path
	}
	return "kafka." + name
}

// streamStates reports whether the user gave a flow's own stream the named field.
func (r *Resolved) streamStates(f Flow, name string) bool {
	field := byPath()[streamPrefix+name]
	return f.Index >= 0 && field != nil && r.given.slot(field, f.Index).stated()
}

// HasRate reports whether the traffic gives both a rate and a size.
func (t Traffic) HasRate() bool { return t.PeakEventsPerSecond > 0 && t.AverageEventSize > 0 }

const (
	usualRetention = 72 * units.Hour
	usualOutage    = 12 * units.Hour
)

var defaults = sync.OnceValue(func() *Workload {
	w := &Workload{}
	for s := range w.slots() {
		if s.Default != "" {
			_ = s.parse(s.value, s.Default) // The tests set every default.
			s.markStated()
		}
	}
	return w
})

// Resolve fills in the defaults. It accepts a nil workload.
func (w *Workload) Resolve() *Resolved {
	r := &Resolved{Workload: *Overlay(defaults(), w), given: w}
	r.Kafka.Retention = cmp.Or(r.Kafka.Retention, max(usualRetention, 2*r.Reserves.ReaderOutage))
	r.Kafka.Brokers = cmp.Or(r.Kafka.Brokers, r.Kafka.Existing.Brokers)
	if !w.Stated("kafka.existing.readRate") {
		r.Kafka.Existing.ReadRate = r.Kafka.Existing.WriteRate
	}
	if r.Kafka.ConsumerGroups == 0 {
		if r.Kafka.ConsumerGroups = 1; w.HasConsumer() && w.HasFlume() && r.Flume.Topology != FilesToKafka {
			r.Kafka.ConsumerGroups = 2
		}
	}
	r.resolveReplication()
	r.resolveFlows()
	if !w.Stated("reserves.readerOutage") {
		shortest := slices.MinFunc(r.Flows, func(a, b Flow) int { return cmp.Compare(a.Retention, b.Retention) })
		r.Reserves.ReaderOutage = min(usualOutage, shortest.Retention/2)
	}
	return r
}

// resolveReplication keeps an acknowledged write on more brokers than may fail, with as many in hand
// so that writes go on. A stated single broker or replica can survive nothing.
func (r *Resolved) resolveReplication() {
	k, reserves := &r.Kafka, &r.Reserves
	if !r.Stated("reserves.brokerFailures") && (k.Brokers == 1 || k.ReplicationFactor == 1) {
		reserves.BrokerFailures = 0
	}
	wanted := 2*max(reserves.BrokerFailures, reserves.ZoneFailures) + 1
	k.ReplicationFactor = cmp.Or(k.ReplicationFactor, min(wanted, cmp.Or(k.Brokers, wanted)))
}

func (r *Resolved) resolveFlows() {
	if t := r.Traffic; len(r.Streams) == 0 || t.PeakEventsPerSecond > 0 || t.AverageEventsPerSecond > 0 || t.HasByteRate() {
		r.Flows = []Flow{{Stream{Topic: r.given.Get("kafka.topic"), Traffic: t}, -1}}
	}
	for i, s := range r.Streams {
		r.Flows = append(r.Flows, Flow{s, i})
	}
	var peakBytes units.ByteRate
	for i := range r.Flows {
		f := &r.Flows[i]
		r.inherit(f)
		t := &r.Total
		t.PeakEventsPerSecond += f.PeakEventsPerSecond
		t.AverageEventsPerSecond += f.AverageEventsPerSecond
		t.BurstEventsPerSecond += max(f.BurstEventsPerSecond, f.PeakEventsPerSecond)
		if f.BurstEventsPerSecond > 0 {
			t.BurstDuration = max(t.BurstDuration, f.BurstDuration)
		}
		t.AverageEventSize, t.MaxEventSize = max(t.AverageEventSize, f.AverageEventSize), max(t.MaxEventSize, f.MaxEventSize)
		t.KeySize, t.HeaderSize, t.CompressedSize = max(t.KeySize, f.KeySize), max(t.HeaderSize, f.HeaderSize), max(t.CompressedSize, f.CompressedSize)
		peakBytes = units.Sum(peakBytes, f.PeakEventsPerSecond.Bytes(f.AverageEventSize))
	}
	if t := &r.Total; len(r.Flows) > 1 && t.PeakEventsPerSecond > 0 {
		t.AverageEventSize = min(t.AverageEventSize, t.PeakEventsPerSecond.SizeAt(peakBytes))
	}
	if r.Total.BurstDuration == 0 {
		r.Total.BurstEventsPerSecond = 0
	}
}

func (r *Resolved) inherit(f *Flow) {
	shared := r.Traffic
	f.AverageEventSize = cmp.Or(f.AverageEventSize, shared.AverageEventSize)
	f.MaxEventSize = max(cmp.Or(f.MaxEventSize, shared.MaxEventSize), f.AverageEventSize)
	f.BurstDuration, f.CompressedSize = cmp.Or(f.BurstDuration, shared.BurstDuration), cmp.Or(f.CompressedSize, shared.CompressedSize)
	if !r.streamStates(*f, "keySize") {
		f.KeySize = shared.KeySize
	}
	if !r.streamStates(*f, "headerSize") {
		f.HeaderSize = shared.HeaderSize
	}
	f.Partitions, f.Retention = cmp.Or(f.Partitions, r.Kafka.Partitions), cmp.Or(f.Retention, r.Kafka.Retention)

	f.Traffic = f.convertByteRates(f.AverageEventSize)
	grown := func(rate units.Rate) units.Rate { return rate.Scale(100+int64(r.Reserves.Growth), 100) }
	f.PeakEventsPerSecond = grown(cmp.Or(f.PeakEventsPerSecond, f.AverageEventsPerSecond))
	f.AverageEventsPerSecond = min(cmp.Or(grown(f.AverageEventsPerSecond), f.PeakEventsPerSecond), f.PeakEventsPerSecond)
	if f.BurstEventsPerSecond = grown(f.BurstEventsPerSecond); f.BurstEventsPerSecond <= f.PeakEventsPerSecond {
		f.BurstEventsPerSecond, f.BurstDuration = 0, 0
	}
}
