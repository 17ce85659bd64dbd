package plan

import (
	"github.com/sluice/sluice/core/internal/sizechain"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

const (
	// usualPollInterval, usualSession and usualFetch are the Java consumer's defaults. The session is
	// that of 0.9, which every broker accepts.
	usualPollInterval = 5 * units.Minute
	usualSession      = 30 * units.Second
	usualFetch        = 50 * units.MiB
	// longestPollInterval is librdkafka's ceiling on max.poll.interval.ms.
	longestPollInterval = units.Day
)

// reader is the settings of a consumer, be it an application or Flume's.
type reader struct {
	client
	instances   int64
	pollRecords int64
	// pollInterval is the time allowed between polls. For a client that sends heartbeats only when
	// it polls, the session is that long too.
	pollInterval, session, timeout units.Duration
	// response is the largest answer to one fetch.
	response units.Bytes
}

// fetchCap is the limit on one fetch response, or 0 where the client or the broker knows none.
func (d *design) fetchCap(c client) units.Bytes {
	unsent := c.family == workload.Librdkafka && c.version.Before("1.5") && d.versions.Kafka.Before("0.11")
	if !c.has("fetch.max.bytes") || d.versions.Kafka.Before("0.10.1") || unsent {
		return 0
	}
	return usualFetch
}

// fetched is the most that a reader of so many partitions has in hand from all brokers together.
func (d *design) fetched(c client, partitions int64) units.Bytes {
	return sizing.FetchBytes(partitions, d.chain.atClient(c, sizechain.Fetch).bytes,
		units.Times(d.fetchCap(c), min(partitions, d.cluster.brokers)), d.chain.atBroker(sizechain.Leader).bytes)
}

// readerFor lets a reader go so long between polls.
func (d *design) readerFor(c client, records int64, between units.Duration) reader {
	r := reader{client: c, pollRecords: records, pollInterval: max(usualPollInterval, between), session: usualSession}
	if c.beatsInPoll() {
		r.session = max(usualSession, between)
		r.pollInterval = r.session
	}
	r.timeout, _ = sizing.RequestTimeout(d.chain.atBroker(sizechain.Leader).bytes, d.Consumer.ReceiveRate, d.Kafka.Broker.Network, d.Kafka.RoundTrip)
	r.timeout = min(max(r.timeout, usualTimeout), longestTimeout)
	if c.family == workload.Java && c.version.Before("2.0") { // A request waits out a whole rebalance there.
		r.timeout = max(r.timeout, r.pollInterval+10*units.Second)
	}
	return r
}

func (d *design) consumerRate(f *flow) (units.Rate, sizing.Working) {
	return sizing.ConsumerRate(f.AverageEventSize+f.KeySize+f.HeaderSize, d.Consumer.ReceiveRate, d.Consumer.ProcessingTime)
}

// flumeGroup gives each stream a group, so that one's rebalance does not pause the others.
func (d *design) flumeGroup(f *flow) string {
	return f.appendTopic(FlumeGroupPath, d.Flume.Group, ".")
}

// consumerGroup is the group of the application that reads a stream.
func (d *design) consumerGroup(f *flow) string {
	return f.appendTopic(ConsumerGroupPath, d.Consumer.Group, ".")
}

func (d *design) checkGroups() *refusal {
	for _, f := range d.flows {
		if group := d.consumerGroup(f); d.hasConsumer && d.collects && group == d.flumeGroup(f) {
			return refuse("consumer.group", "Your consumers and Flume would split %s between them, as both are in the group %q, and neither would get all of it.", f, group).
				setting(d.Consumer.Group+"-app", "consumer.group")
		}
	}
	return nil
}

func (d *design) sizeConsumers() *refusal {
	if !d.hasConsumer {
		return nil
	}
	var total, mostAssigned int64
	all := d.explain("consumers", "Consumers").on("consumer.instances").because("A partition has one reader in a group, so the busiest consumer decides.")
	for _, f := range d.flows {
		each, speed := d.consumerRate(f)
		assigned := max(1, f.partitionsWithin(each.Scale(int64(d.Reserves.Utilisation), 100)))
		f.consumers = units.DivUp(f.partitions, assigned)
		assigned = units.DivUp(f.partitions, f.consumers)
		total, mostAssigned = total+f.consumers, max(mostAssigned, assigned)
		busiest := f.PeakEventsPerSecond.Scale(assigned, f.partitions)
		d.explain(f.id("consumer-count"), f.title("Consumers"), speed).
			then("%s ÷ %d that each can take at %s = %s", units.Plural(f.partitions, "partition"), assigned, d.Reserves.Utilisation, units.Plural(f.consumers, "consumer")).
			on("consumer.processingTime", "consumer.receiveRate", "reserves.utilisation").on(d.paths(f, "peakEventsPerSecond")...).uses(f.id("partitions"))
		all.uses(f.id("consumer-count"))
		if d.Consumer.Instances == 0 {
			d.load(f.title("consumers"), busiest.ShareOf(each), f.id("consumer-count"), "%s of the %s that one handles", busiest, each)
		}
	}
	switch fixed := d.Consumer.Instances; {
	case fixed > 0 && fixed < total:
		return refuse("consumer.instances", "%s cannot keep up: at %s an event, the traffic takes %d.", units.Plural(fixed, "consumer"), d.Consumer.ProcessingTime, total).setting(total, "consumer.instances")
	case total > mostClients:
		return refuse("consumer.instances", "At %s an event, the traffic takes more than %s consumers.", d.Consumer.ProcessingTime, units.Count(mostClients))
	}
	total = max(total, d.Consumer.Instances)
	all.then("%s in all", units.Plural(total, "consumer"))
	return d.sizePolls(total, mostAssigned)
}

// partitionsWithin is how many of the flow's partitions together stay within a rate.
func (f *flow) partitionsWithin(rate units.Rate) int64 {
	over, found := fewest(1, f.partitions, func(n int64) bool { return f.PeakEventsPerSecond.Scale(n, f.partitions) > rate })
	if !found {
		return f.partitions
	}
	return over - 1
}

func (d *design) sizePolls(instances, assigned int64) *refusal {
	c, processing := d.readers[0], d.Consumer.ProcessingTime
	allowed := usualPollInterval
	if c.beatsInPoll() {
		allowed = usualSession
	}
	records, perPoll := sizing.PollRecords(processing, allowed)
	switch {
	case c.family != workload.Java:
		records, perPoll = 1, sizing.NewWorking("", "the client hands over one record at a time")
	case !c.has("max.poll.records"):
		records = max(1, int64(units.Whole(d.Total.CompressedSize, d.fetched(c, assigned))/d.wireSize()))
		perPoll = sizing.NewWorking("", "this client has no max.poll.records, so a poll returns all that it fetched: %s", units.Plural(records, "record"))
	}
	between, gap := sizing.PollInterval(records, processing)
	if between > longestPollInterval {
		return refuse("consumer.processingTime", "One poll would take longer than a group waits for a member, which is at most 24 h: %s.", gap).
			setting(max(units.Microsecond, longestPollInterval/units.Duration(2*records)/units.Microsecond*units.Microsecond), "consumer.processingTime")
	}
	r := d.readerFor(c, records, between)
	r.instances = instances
	r.response = sizing.FetchBytes(assigned, d.chain.atClient(c, sizechain.Fetch).bytes, d.fetchCap(c), d.chain.atBroker(sizechain.Leader).bytes)
	d.explain(c.id("poll"), "Poll settings", perPoll, gap).then("at least the default of %s: %s between polls", allowed, r.pollInterval).
		because("A consumer that takes longer between polls is dropped from the group, and its records are read again.").on("consumer.processingTime", "consumer.version")
	d.explain(c.id("memory"), "Consumer memory").then("%s assigned can have %s in hand", units.Plural(assigned, "partition"), d.fetched(c, assigned)).
		because("The application needs this much memory for fetches, beside the records that it has decoded.").uses("consumers", d.chain.atClient(c, sizechain.Fetch).working)
	d.consumer = &r
	return nil
}
