// Package traffic holds the rules that judge configs against a workload.
package traffic

import (
	"fmt"

	"github.com/sluice/sluice/core/internal/flow"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/sizing"
)

// Rules lists the rules in the order in which they run: causes before their consequences.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		eventExceedsFileChannel(), eventExceedsByteBudget(), batchExceedsByteBudget(), heapTooSmall(), cannotKeepUp(), channelTooSmall(), smallFiles(),
		channelDiskFills(), brokerMemoryTooSmall(), brokerDiskFills(), retentionTooShort(), tooFewConsumers(), idleConsumers(), pollTooSlow(),
		newBrokerNetworkRule(), newPartitionRateRule(), restartLosesEvents(), firstLimit(),
	}
}

func modelOf(p *rule.Pass) *flow.Model {
	return rule.Shared(p, func(p *rule.Pass) *flow.Model {
		m := flow.Of(p.Pipeline, flow.Options{})
		for _, sentence := range m.Assumed {
			p.Assume(sentence)
		}
		for _, sentence := range m.Unchecked {
			p.CannotCheck(sentence)
		}
		for _, entry := range m.ListUnmodelled() {
			p.Skip(entry)
		}
		return m
	})
}

// eachLane checks the lanes that have a sink. One with none is the wiring rules' to report.
func eachLane(check func(*rule.Pass, *flow.Lane)) func(*rule.Pass) {
	return eachAgent(func(p *rule.Pass, agent *flow.Agent) {
		for _, lane := range agent.Lanes {
			if len(lane.Sinks) > 0 && lane.Intake() > 0 {
				check(p, lane)
			}
		}
	})
}

func eachAgent(check func(*rule.Pass, *flow.Agent)) func(*rule.Pass) {
	return func(p *rule.Pass) {
		if len(p.Agents) == 0 {
			return
		}
		for _, agent := range modelOf(p).Agents {
			check(p, agent)
		}
	}
}

// withWorkload runs a check that has nothing to say without one.
func withWorkload(check func(*rule.Pass, *flow.Model)) func(*rule.Pass) {
	return func(p *rule.Pass) {
		if p.Workload != nil {
			check(p, modelOf(p))
		}
	}
}

// assumeDefault records a workload field's default that a verdict rests on.
func assumeDefault(p *rule.Pass, m *flow.Model, path, format string, value any) {
	if !m.Workload.Stated(path) {
		p.Assume(fmt.Sprintf(format, value) + " (" + path + ").")
	}
}

// assumeSpeeds records the defaults behind the pace of a lane.
func assumeSpeeds(p *rule.Pass, lane *flow.Lane) {
	m := lane.Agent.Model
	for _, t := range lane.Sinks {
		switch {
		case t.Paced && t.Shape.Kind == sizing.HDFSSink:
			assumeDefault(p, m, "flume.sinkFlushLatency", "An HDFS flush takes %s", m.Speeds.Flush)
			assumeDefault(p, m, "flume.sinkRollLatency", "Rolling an HDFS file takes %s", m.Speeds.Roll)
		case t.Paced:
			assumeDefault(p, m, "kafka.roundTrip", "A network round trip takes %s", m.Speeds.RoundTrip)
		}
	}
	if lane.Load.Peak > 0 && lane.Agent.Copies == 1 && !lane.Agent.ReadsLogs {
		assumeDefault(p, m, "flume.agents", "Each agent config runs on %d host", 1)
	} else if lane.Load.Peak > 0 && lane.Agent.Copies == 1 {
		assumeDefault(p, m, "flume.logHosts", "The logs are on %d host", 1)
	}
}

func sentence(w sizing.Working) string { return w.String() + "." }
