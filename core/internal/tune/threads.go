package tune

import (
	"slices"

	"github.com/sluice/sluice/core/internal/flow"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/units"
)

// speedUp brings a lane's sinks, then its sources, to the pace of its traffic with the reserve.
func (a *agent) speedUp(l *lane) {
	if l.Load.Peak == 0 || len(l.Sinks) == 0 && l.Channel.Type != "kafka" {
		return
	}
	target := l.Target()
	if own, _ := l.ChannelRate(); own < target {
		a.obstruct("Its %s passes %s, and has to pass %s.", l.Channel.Label, own, target)
		return
	}
	a.speedUpSinks(l, target)
	if l.Intake() < target {
		l.Sources = a.quicken(l, l.Sources, target, a.spareSources(l))
		a.shareSourceBatches(l)
	}
	if limit, kind := l.Limit(); limit < target {
		a.obstruct("With the largest batches and as many threads as it can use, the %ss of %s carry %s, and have to carry %s.", kind, l.Channel.Label, limit, target)
	}
}

// outrunBurst speeds up the sinks of a memory channel that a burst overflows, as far as they go:
// what they drain needs no heap, and no restart can lose it.
func (a *agent) outrunBurst(l *lane) {
	if needs, _ := l.Needs(); l.IsMemory() && l.Load.BurstDuration > 0 && l.Holds() < needs {
		a.speedUpSinks(l, l.Load.Burst)
	}
}

func (a *agent) speedUpSinks(l *lane, target units.Rate) {
	if len(l.Sinks) == 0 || l.Rate(l.Sinks) >= target {
		return
	}
	for i, sink := range l.Sinks {
		if l.RollsOften(sink) {
			roll, changes := l.LongerRoll(sink)
			if sink.SetRoll(roll); i < l.was.sinks {
				l.rolls = append(l.rolls, changes...)
			}
		}
	}
	l.Sinks = a.quicken(l, l.Sinks, target, a.spareSinks(l))
}

// quicken returns the fewest threads, with the smallest batch, that reach a target. If none
// do, it returns the fastest.
func (a *agent) quicken(l *lane, threads []*flow.Thread, target units.Rate, spare int64) []*flow.Thread {
	batches := []int64{0}
	for _, t := range threads {
		if a.mayRebatch(t) {
			batches = append(batches, t.Batches()...)
		}
	}
	slices.Sort(batches)
	batches = slices.Compact(batches)
	with := func(extra, batch int64) []*flow.Thread {
		tried := make([]*flow.Thread, len(threads)+int(extra))
		for i := range tried {
			t := *threads[0]
			if i < len(threads) {
				t = *threads[i]
			}
			if a.mayRebatch(&t) && slices.Contains(t.Batches(), batch) {
				t.Shape.Batch = batch
			}
			tried[i] = &t
		}
		return tried
	}
	largest, extra := batches[len(batches)-1], int64(0)
	if fastest := with(0, largest); l.Rate(fastest) < target {
		extra = min(spare, (target - l.Rate(fastest)).Needs(l.Rate(fastest[:1])))
		for extra < spare && l.Rate(with(extra, largest)) < target { // They share their partitions unevenly.
			extra++
		}
		for extra > 0 && l.Rate(with(extra-1, largest)) >= target {
			extra--
		}
	}
	a.threads += extra
	for _, batch := range batches {
		if tried := with(extra, batch); l.Rate(tried) >= target {
			return tried
		}
	}
	return with(extra, largest)
}

// mayRebatch is false for a source that also feeds a channel whose transactions tuning cannot raise.
func (a *agent) mayRebatch(t *flow.Thread) bool {
	return !slices.ContainsFunc(t.Channels, func(channel *pipeline.Component) bool {
		l := a.LaneOf(channel)
		return l == nil || channel.Type != "kafka" && (l.Capacity == 0 || len(l.Sinks) == 0 || !channel.TransactionCapacity().Known())
	})
}

// shareSourceBatches tells the other lanes that a source feeds of its new batch.
func (a *agent) shareSourceBatches(l *lane) {
	for _, source := range l.Sources {
		for _, channel := range source.Channels {
			if other := a.LaneOf(channel); other != nil {
				for _, t := range other.Sources {
					if t.Component == source.Component {
						t.Shape.Batch = source.Shape.Batch
					}
				}
			}
		}
	}
}

// spareThreads is how many more busy threads the agent has cores for.
func (a *agent) spareThreads() int64 {
	return max(0, a.Model.Workload.Flume.Agent.Cores-a.threads)
}

// spareSinks is how many copies of the first sink may be added. A copy of a group's member would
// have no failover, and more sinks on a Kafka channel need partitions of their own.
func (a *agent) spareSinks(l *lane) int64 {
	spare := a.spareThreads()
	if first := l.Sinks[0]; first.Group != nil || !isCopyable(first.Component) {
		return 0
	}
	for _, pool := range l.Pools {
		if l.Channel.Type == "kafka" && pool.Partitions > 0 {
			spare = min(spare, max(0, pool.Partitions/pool.Consumers-int64(len(l.Sinks))))
		}
	}
	return spare
}

// spareSources is how many copies of the first source may be added: only a Kafka source shares its
// work with a copy, and only while there are partitions for it.
func (a *agent) spareSources(l *lane) int64 {
	first := l.Sources[0]
	if first.Type != "kafka" || len(first.Channels) > 1 || !isCopyable(first.Component) || len(l.Pools) == 0 ||
		first.Consumer != nil && first.Consumer.Line("group.instance.id") != nil {
		return 0
	}
	spare := a.spareThreads()
	for _, pool := range l.Pools {
		if len(pool.Readers) != len(l.Sources) || slices.ContainsFunc(pool.Readers, func(r *pipeline.Component) bool { return !slices.Contains(r.Channels, l.Channel) }) {
			return 0
		}
		if pool.Partitions > 0 {
			spare = min(spare, max(0, pool.Partitions/a.Copies-int64(len(l.Sources))))
		}
	}
	return spare
}

// isCopyable is false for a component with a secret, since no step may carry one.
func isCopyable(c *pipeline.Component) bool {
	preventsCopy := func(s *settings.Setting) bool {
		return s.Damaged || secret.IsKey(s.Key) && !s.Placeholder || secret.MaskText(s.Value) != s.Value
	}
	return c.Doc.Editor != nil && c.Agent.Config.Get(string(c.Kind)+"s").Known() && !slices.ContainsFunc(c.Settings, preventsCopy)
}
