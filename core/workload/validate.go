package workload

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/release"
)

// Validate checks a workload that was built in Go or overlaid, as Parse checks one in a file. Its
// error is Errors. It accepts a nil workload.
func (w *Workload) Validate() error {
	if w == nil {
		return nil
	}
	if len(w.Streams) > MostStreams {
		return Errors{{Path: "streams", Message: tooManyStreams()}}
	}
	var errs Errors
	for s := range w.slots() {
		var err error
		if entries, ok := s.value.(*map[string]string); ok {
			for _, key := range slices.Sorted(maps.Keys(*entries)) {
				if err = s.checkChoice((*entries)[key]); err != nil {
					break
				}
			}
		} else if s.stated() {
			err = s.redactError(s.check(s.value), format(s.value))
		}
		if err != nil {
			errs = append(errs, &Error{Path: s.path(), Message: err.Error()})
		}
	}
	if len(errs) == 0 {
		errs = w.conflicts()
	}
	return errs.orNil()
}

// conflicts finds stated fields that contradict each other or the catalog.
func (w *Workload) conflicts() (errs Errors) {
	fail := func(path, format string, args ...any) {
		errs = append(errs, &Error{Path: path, Message: fmt.Sprintf(format, args...)})
	}
	traffic := func(prefix string, t Traffic) {
		errs = append(errs, t.checkByteRates(prefix, w.Traffic.AverageEventSize)...)
		if peak := t.PeakEventsPerSecond; peak > 0 && t.AverageEventsPerSecond > peak {
			fail(prefix+"averageEventsPerSecond", "it cannot be above the peak of %s", peak)
		}
		if burst := t.BurstEventsPerSecond; burst > 0 && burst < t.PeakEventsPerSecond {
			fail(prefix+"burstEventsPerSecond", "it cannot be below the peak of %s: give the whole rate during a burst", t.PeakEventsPerSecond)
		}
		if t.MaxEventSize > 0 && t.MaxEventSize < t.AverageEventSize {
			fail(prefix+"maxEventSize", "it cannot be below the average size of %s", t.AverageEventSize)
		}
	}
	traffic("traffic.", w.Traffic)
	seen := map[[2]string]bool{}
	for i, s := range w.Streams {
		traffic(StreamPath(i, ""), s.Traffic)
		switch name := [2]string{s.Topic, s.Source}; {
		case name == [2]string{}:
			fail(StreamPath(i, "topic"), "a stream needs a topic or a source")
		case seen[name]:
			fail(StreamPath(i, "topic"), "an earlier stream has the same topic and source: add their rates up")
		default:
			seen[name] = true
		}
	}
	p, c := w.Producer, w.Consumer
	validateVersion := func(path string, product release.Product, v release.Version) {
		if err := catalog.ValidateVersion(product, v); err != nil {
			fail(path, "%v", err)
		}
	}
	validateVersion("kafka.version", release.Kafka, w.Kafka.Version)
	validateVersion("flume.version", release.Flume, w.Flume.Version)
	validateVersion("producer.version", p.Client.Product(), p.Version)
	validateVersion("consumer.version", c.Client.Product(), c.Version)
	if p.Client.Product() == c.Client.Product() && !p.Version.Within(c.Version) && !c.Version.Within(p.Version) {
		fail("consumer.version", "it differs from producer.version, and one workload holds one release of each client library: use %s, or write two workloads", p.Version)
	}
	if k := w.Kafka; k.Brokers > 0 && k.Existing.Brokers > 0 && k.Brokers < k.Existing.Brokers {
		fail("kafka.brokers", "it cannot be below the %d that kafka.existing.brokers says are running", k.Existing.Brokers)
	}
	return errs
}
