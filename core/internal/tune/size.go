package tune

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/flow"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/sizechain"
	"github.com/sluice/sluice/core/internal/steps"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

// hugeRecord is where a record starts to decide a broker's memory, and a reference is the better
// design. A rule of thumb.
const hugeRecord = 10 * units.MiB

// raiseSizeChain lifts every limit that the largest event meets, on every broker of its cluster.
func (r *Result) raiseSizeChain(p *pipeline.Pipeline, w *workload.Resolved) (ordered []steps.Item) {
	var raises []sizechain.Raise
	var largest units.Bytes
	for _, route := range routes(p, w) {
		traffic := flow.LargestOn(route, w)
		chain := route.Chain(sizechain.ShapeOf(traffic))
		needed, err := chain.Carry(int64(traffic.MaxEventSize))
		if err != nil {
			r.Obstacles = append(r.Obstacles, "The largest event cannot pass: "+err.Error()+".")
		}
		needed = slices.DeleteFunc(needed, func(raise sizechain.Raise) bool {
			return standsInForSupplied(p, raise) || isUnused(p, raise.Limit.Config)
		})
		if !slices.ContainsFunc(needed, func(raise sizechain.Raise) bool { return !raise.Optional }) {
			continue
		}
		largest = max(largest, traffic.MaxEventSize)
		raises = append(raises, needed...)
		if traffic.MaxEventSize > hugeRecord {
			r.adviseOnHugeRecords(chain, traffic.MaxEventSize, w)
		}
	}
	raises = highest(raises)
	// One item for each part, so that each step carries its own working.
	slices.SortStableFunc(raises, func(a, b sizechain.Raise) int { return cmp.Compare(turn(a), turn(b)) })
	var order []*pipeline.Config
	items := map[*pipeline.Config]*steps.Item{}
	for _, raise := range raises {
		part := raise.Limit.Config
		if items[part] == nil {
			order, items[part] = append(order, part), &steps.Item{Title: fmt.Sprintf("Let events of %s through %s", largest, theLabel(part))}
		}
		detail := fmt.Sprintf("%s: %s.", raise.Limit.Key, raise.Why)
		if raise.Optional {
			detail += " This limit is soft, and is raised only for throughput."
		}
		items[part].Changes, items[part].Details = append(items[part].Changes, raise.Change()), append(items[part].Details, detail)
	}
	for _, part := range order {
		ordered = append(ordered, *items[part])
	}
	return ordered
}

// standsInForSupplied reports whether a raise is of a default client, though the user supplied such
// a client, which is on another route.
func standsInForSupplied(p *pipeline.Pipeline, raise sizechain.Raise) bool {
	if sizechain.Supplied(raise.Limit.Config) {
		return false
	}
	return turn(raise) == consumersTurn && len(p.AllConsumers()) > 0 || turn(raise) == producersTurn && len(p.AllProducers()) > 0
}

// isUnused reports whether a client belongs to a Kafka channel that has nothing attached on its side.
func isUnused(p *pipeline.Pipeline, client *pipeline.Config) bool {
	host := p.Host(client)
	return host != nil && host.Kind == pipeline.Channel && (client == host.Producer && len(host.Sources) == 0 || client == host.Consumer && len(host.Sinks) == 0)
}

// The order in which a size limit rises.
const (
	consumersTurn = iota
	brokersTurn
	topicsTurn
	producersTurn
)

func turn(raise sizechain.Raise) int {
	switch {
	case raise.Stage == sizechain.Fetch || raise.Stage == sizechain.Response:
		return consumersTurn
	case raise.Limit.Config.Component == catalog.Broker:
		return brokersTurn
	case raise.Limit.Config.Component == catalog.Topic:
		return topicsTurn
	default:
		return producersTurn
	}
}

func theLabel(part *pipeline.Config) string {
	if part.Prefix != "" {
		return part.Label
	}
	if part.Doc.Name != "" && part.Component != catalog.Topic {
		return fmt.Sprintf("the %s %q", part.Label, part.Doc.Name)
	}
	return "the " + part.Label
}

// demand is all that a route asks of a cluster's brokers.
type demand struct {
	cluster, topic *pipeline.Config
	traffic        workload.Traffic
	client         catalog.Component
	version        release.Version
	compression    string
}

func demandOf(p *pipeline.Pipeline, route sizechain.Route, w *workload.Resolved) demand {
	d := demand{cluster: p.Cluster(route.Broker)[0], topic: route.Topic, traffic: flow.LargestOn(route, w)}
	if c := route.Producer; c != nil {
		d.client, d.version, d.compression = c.Component, c.Version, c.Get("compression.type").Text+c.Get("compression.codec").Text
	}
	return d
}

// routes returns every route, and the first with each demand once more for every broker of its
// cluster. With no config at all, the workload's clients stand at their defaults.
func routes(p *pipeline.Pipeline, w *workload.Resolved) (all []sizechain.Route) {
	found := sizechain.Routes(p)
	if len(found) == 0 && len(p.Agents) == 0 {
		found = []sizechain.Route{{Versions: p.Versions}}
	}
	asked := map[demand]bool{}
	for _, route := range found {
		if route.Producer == nil && w.Producer.Client == workload.Librdkafka {
			route.Producer = pipeline.Defaults(catalog.Librdkafka, p.Versions.Librdkafka)
			route.Producer.Label = "librdkafka producer"
		}
		if route.Consumer == nil && w.Consumer.Client == workload.Librdkafka {
			route.Consumer = pipeline.Defaults(catalog.Librdkafka, p.Versions.Librdkafka)
			route.Consumer.Label = "librdkafka consumer"
		}
		if route.Broker == nil {
			all = append(all, route)
			continue
		}
		nodes, d := p.Cluster(route.Broker), demandOf(p, route, w)
		if asked[d] {
			nodes = []*pipeline.Config{route.Broker}
		}
		asked[d] = true
		for _, node := range nodes {
			if route.Broker = node; node.HoldsData() {
				all = append(all, route)
			}
		}
	}
	return all
}

// highest keeps the highest raise of each key. Stand-ins with one label are one part.
func highest(raises []sizechain.Raise) (kept []sizechain.Raise) {
	type limit struct {
		part *pipeline.Config
		key  string
	}
	standIns, places := map[string]*pipeline.Config{}, map[limit]int{}
	for _, raise := range raises {
		if part := raise.Limit.Config; !sizechain.Supplied(part) {
			standIns[part.Label] = cmp.Or(standIns[part.Label], part)
			raise.Limit.Config = standIns[part.Label]
		}
		id := limit{raise.Limit.Config, raise.Limit.Key}
		if i, seen := places[id]; !seen {
			places[id], kept = len(kept), append(kept, raise)
		} else if raise.To > kept[i].To {
			kept[i] = raise
		}
	}
	return kept
}

func (r *Result) adviseOnHugeRecords(chain sizechain.Chain, size units.Bytes, w *workload.Resolved) {
	advise := func(format string, args ...any) { r.Advice = append(r.Advice, fmt.Sprintf(format, args...)) }
	advise("For records of %s, putting each in object storage and sending a reference is the better design.", size)
	advise("A broker reads each request whole onto its heap, and each network, I/O and fetcher thread copies it through direct memory. "+
		"Leave %s of both for every such record in flight: sluice plan sizes -Xmx and -XX:MaxDirectMemorySize.", size)
	advise("One such record takes %s to send at %s, and as long again to replicate, so request timeouts and replica.lag.time.max.ms must allow for that.",
		size.At(w.Producer.SendRate), w.Producer.SendRate)
	if chain.Broker.Version.Before("0.11") {
		advise("To lose nothing use acks=all, 3 replicas, min.insync.replicas=2 and unclean.leader.election.enable=false, which is true by default before Kafka 0.11. " +
			"Idempotence needs 0.11, so a retry can duplicate a record.")
	} else {
		advise("To lose nothing use acks=all, 3 replicas and min.insync.replicas=2.")
	}
}

// raiseBrokerMemory gives each broker's JVM room for the largest event.
func raiseBrokerMemory(m *flow.Model) (items []steps.Item) {
	for _, short := range m.ShortBrokerMemory() {
		items = append(items, steps.Item{
			Title: fmt.Sprintf("Raise the broker's %s to %s", short.Flag.Key, short.Needed), Changes: []pipeline.Change{short.Raise()},
			Details: []string{short.Working},
		})
	}
	return items
}
