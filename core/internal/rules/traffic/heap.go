package traffic

import (
	"fmt"

	"github.com/sluice/sluice/core/internal/flow"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/units"
)

func heapTooSmall() *rule.Rule {
	const large = "a1.channels.c1.capacity = 1000000"
	return &rule.Rule{
		ID: "traffic/heap-too-small", Severity: report.Warning,
		Summary: "The agent's heap runs out before its memory channels are full",
		Explanation: "A queued event takes its body and a fixed overhead: about 480 bytes with a Kafka source's headers, " +
			"112 without. The default `byteCapacity` counts bodies only, so it does not protect the heap from events under " +
			"about 1 KB. When the heap runs out the source's thread dies, while the process stays up and its metrics still " +
			"list the source.\n\nRaise `-Xmx`, lower `capacity`, or use a file channel. A heap that holds the events with " +
			"little room for garbage collection gets a note. With no event size stated, this is a warning only if the " +
			"overhead alone does not fit.",
		Evidence: "MemoryChannel and bin/flume-ng in Flume 1.6 to 1.11; retained heap measured on 1.11 with Java 8 and 17",
		Examples: []rule.Example{
			{Bad: agent("a1.channels.c1.capacity = 100000") + heap("128m") + traffic("8000", ""), Good: agent("a1.channels.c1.capacity = 100000") + heap("320m") + traffic("8000", "")},
			{Bad: agent(large) + heap("256m"), Good: agent(large) + heap("4g")},
			{Bad: agent("a1.channels.c1.type = file") + heap("20m"), Good: agent("a1.channels.c1.type = file") + heap("256m")},
		},
		Check: eachAgent(checkHeap),
	}
}

func checkHeap(p *rule.Pass, agent *flow.Agent) {
	var largest *flow.Lane
	for _, lane := range agent.Lanes {
		if lane.FullHeap() > 0 && (largest == nil || lane.FullHeap() > largest.FullHeap()) {
			largest = lane
		}
	}
	safe, working := agent.SafeHeap()
	_, flag := flow.HeapFlagValue(safe)
	if agent.Heap == 0 {
		if largest != nil && agent.JVM == nil {
			p.CannotCheck(fmt.Sprintf("The heap of agent %q was not evaluated, since no flume-env.sh or start command was supplied. "+
				"Flume's default is 20 MiB; events of %s need -Xmx%s.", agent.Name, largest.Load.Size, flag))
		}
		return
	}
	if agent.Heap >= safe {
		return
	}
	problem := rule.Problem{
		At:    rule.AtValue(agent.HeapFlag),
		Fixes: []report.Fix{rule.Judgement("Raise -Xmx to "+flag, agent.SetHeap(safe)...)},
	}
	remedy := fmt.Sprintf("Set -Xmx%s: %s.", flag, working)
	switch {
	case agent.Starved():
		problem.Message = fmt.Sprintf("a heap of %s is too small for the Kafka source of agent %q", agent.Heap, agent.Name)
		problem.Details = []string{"Its fetches fill the heap at the first backlog, and it dies with OutOfMemoryError while the process stays up.", remedy}
	case agent.Heap < agent.BusyHeap() && agent.Model.Workload.Total.AverageEventSize > 0:
		problem.Message = fmt.Sprintf("a heap of %s is less than the %s that agent %q takes under a backlog, before any event is queued in memory", agent.Heap, agent.BusyHeap(), agent.Name)
		problem.Details = []string{"A source gathers its whole batch on the heap, and a file channel keeps there what changed since its checkpoint. A source will die with OutOfMemoryError.", remedy + " Or lower the sources' batches."}
	case largest == nil || agent.FullHeap() <= agent.Heap && !largest.Load.SizeStated && largest.Holds() == largest.Capacity:
		return
	default:
		describeShortfall(&problem, agent, largest)
		problem.Details = append(problem.Details, remedy+" Or lower the capacity, or use a file channel.")
		problem.Related = []rule.Related{rule.Also(largest.Channel.Capacity())}
	}
	if problem.Message != "" {
		p.Report(problem)
	}
}

func describeShortfall(problem *rule.Problem, agent *flow.Agent, largest *flow.Lane) {
	const dies = "The source's thread then dies with OutOfMemoryError, and the process stays up."
	var overheads units.Bytes
	for _, lane := range agent.Lanes {
		if lane.IsMemory() && lane.ByteCapacity == 0 {
			overheads = units.Sum(overheads, units.Times(lane.Event.Heap()-lane.Event.Body, lane.Capacity))
		}
	}
	label, size := largest.Channel.Label, largest.Load.Size
	switch {
	case !largest.Load.SizeStated && sizing.IdleHeap+overheads > agent.Heap:
		problem.Message = fmt.Sprintf("a heap of %s cannot hold the %s of %s, however small they are", agent.Heap, units.Plural(largest.Capacity, "event"), label)
		problem.Details = []string{
			fmt.Sprintf("Each takes %s beside its body. With small events the heap runs out before the channel is full. %s", largest.Event.Heap()-size, dies),
			fmt.Sprintf("No event size is stated, so the figures below are for %s.", size),
		}
	case agent.FullHeap() > agent.Heap:
		problem.Message = fmt.Sprintf("a heap of %s runs out when %s holds about %s of its %s of %s", agent.Heap, label,
			units.Count(flow.RoundCapacity(int64(agent.HeapShare()*float64(largest.Holds())))), units.Plural(largest.Capacity, "event"), size)
		problem.Details = []string{fmt.Sprintf("Each event takes %s of heap. %s", largest.Event.Heap(), dies)}
		if !largest.Load.SizeStated {
			problem.Severity = report.Note
			problem.Details = append(problem.Details, "That size is assumed: state yours with --size or in sluice.yaml.")
		}
	case largest.Load.SizeStated && largest.Holds() == largest.Capacity:
		problem.Severity = report.Note
		problem.Message = fmt.Sprintf("a heap of %s leaves little room once %s is full, when the agent retains %s", agent.Heap, label, agent.FullHeap())
		problem.Details = []string{"Fetches, open batches and garbage collection need the rest."}
	}
}
