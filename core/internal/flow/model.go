// Package flow puts traffic on a pipeline: how much reaches each Flume channel and each topic, and
// how much each can take. Rules, tuning, simulation and pictures all read this one model.
package flow

import (
	"cmp"
	"slices"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

// assumedEventSize stands in where no workload gives one.
const assumedEventSize = units.KB

// Model is a pipeline under a workload.
type Model struct {
	Pipeline *pipeline.Pipeline
	Workload *workload.Resolved
	Speeds   sizing.Speeds
	// Agents are those that list their components.
	Agents []*Agent
	// Pools are the consumer groups that Flume's agents form.
	Pools []*Pool
	// Next gives the source that an Avro or Thrift sink sends to, where that is clear.
	Next map[*pipeline.Component]*pipeline.Component
	// Assumed and Unchecked are sentences for a report. They may repeat.
	Assumed, Unchecked []string

	mending bool
	paces   memo[sizing.Thread, units.Rate]
	budgets memo[budgetTerms, int64]
	disks   memo[units.Bytes, units.Rate]
}

// memo keeps a formula's results, since writing out its working costs more than the arithmetic.
type memo[In comparable, Out any] map[In]result[Out]

type result[T any] struct {
	value   T
	working sizing.Working
}

func (m *memo[In, Out]) of(in In, formula func(In) (Out, sizing.Working)) (Out, sizing.Working) {
	r, ok := (*m)[in]
	if !ok {
		if *m == nil {
			*m = memo[In, Out]{}
		}
		r.value, r.working = formula(in)
		(*m)[in] = r
	}
	return r.value, r.working
}

// Options adjust a model.
type Options struct {
	// Workload replaces the pipeline's own.
	Workload *workload.Resolved
	// Mend counts as running the components that are dropped only because a batch, a transaction
	// and a capacity are out of order, which tuning puts right.
	Mend bool
}

// Of models a pipeline.
func Of(p *pipeline.Pipeline, options Options) *Model {
	m := &Model{Pipeline: p, Workload: options.Workload, mending: options.Mend}
	if m.Workload == nil {
		m.Workload = p.Resolved()
	}
	m.Speeds = sizing.SpeedsOf(m.Workload)
	m.Next = map[*pipeline.Component]*pipeline.Component{}
	for _, hop := range p.Hops() {
		m.Next[hop.Sink] = hop.Source
	}
	for _, agent := range p.Agents {
		if agent.Whole {
			m.addAgent(agent)
		}
	}
	m.shareTraffic()
	for _, lane := range m.Lanes() {
		lane.measure()
	}
	return m
}

// HasTraffic reports whether the workload gives some stream a rate and a size.
func (m *Model) HasTraffic() bool {
	return slices.ContainsFunc(m.Workload.Flows, func(f workload.Flow) bool { return f.HasRate() })
}

// Lanes lists the lanes of every agent.
func (m *Model) Lanes() (lanes []*Lane) {
	for _, agent := range m.Agents {
		lanes = append(lanes, agent.Lanes...)
	}
	return lanes
}

// Loaded lists the lanes that traffic reaches and whose size is known.
func (m *Model) Loaded() []*Lane {
	return slices.DeleteFunc(m.Lanes(), func(l *Lane) bool {
		return l.Load.Peak == 0 || l.Capacity == 0 && (l.Channel.Type != "kafka" || len(l.Sinks) == 0)
	})
}

func (m *Model) addAgent(config *pipeline.Agent) {
	agent := &Agent{Agent: config, Model: m}
	mended := m.mending && isMendable(config)
	agent.runs = func(c *pipeline.Component) bool { return mended || !c.Dropped && !config.Halted }
	agent.Broken = slices.ContainsFunc(config.Components(), func(c *pipeline.Component) bool { return !agent.runs(c) })
	agent.readHeap()
	agent.countCopies()
	for _, channel := range config.Channels {
		if agent.runs(channel) && (channel.Type == "memory" || channel.Type == "file" || channel.Type == "kafka") {
			agent.Lanes = append(agent.Lanes, newLane(agent, channel))
		}
	}
	m.Agents = append(m.Agents, agent)
}

func isMendable(agent *pipeline.Agent) (mendable bool) {
	for _, c := range agent.Components() {
		for _, fault := range c.Faults {
			switch {
			case fault.Cause == pipeline.BatchAboveTransaction || fault.Cause == pipeline.TransactionAboveCapacity:
				mendable = true
			case fault.Effect <= pipeline.Halts:
				return false
			}
		}
	}
	return mendable
}

// Load is the traffic at one place, for one running copy of it.
type Load struct {
	// Peak is zero where no stated traffic arrives. Burst is at least Peak.
	Peak, Average, Burst units.Rate
	BurstDuration        units.Duration
	// Size is the mean event, and is assumed if SizeStated is false.
	Size, MaxSize, Key units.Bytes
	SizeStated         bool
}

// add takes in a share of a stream: numerator ÷ denominator of it.
func (l *Load) add(t workload.Traffic, numerator, denominator int64) {
	peak := t.PeakEventsPerSecond.Scale(numerator, denominator)
	if l.Peak > 0 && l.Size != t.AverageEventSize {
		l.Size = min(max(l.Size, t.AverageEventSize), (l.Peak + peak).SizeAt(units.Sum(l.Peak.Bytes(l.Size), peak.Bytes(t.AverageEventSize))))
	} else {
		l.Size = t.AverageEventSize
	}
	l.Peak += peak
	l.Average += t.AverageEventsPerSecond.Scale(numerator, denominator)
	l.Burst += max(t.BurstEventsPerSecond, t.PeakEventsPerSecond).Scale(numerator, denominator)
	l.BurstDuration = max(l.BurstDuration, t.BurstDuration)
	if l.Peak == peak {
		l.MaxSize, l.Key = 0, 0 // Those of the idle load stood for every stream.
	}
	l.MaxSize, l.Key, l.SizeStated = max(l.MaxSize, t.MaxEventSize), max(l.Key, t.KeySize), true
}

// idle is the load where no rate is known.
func (m *Model) idle() Load {
	total := m.Workload.Total
	return Load{Size: cmp.Or(total.AverageEventSize, assumedEventSize), MaxSize: total.MaxEventSize, Key: total.KeySize, SizeStated: total.AverageEventSize > 0}
}
