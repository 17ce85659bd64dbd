package rates

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/sluice/sluice/core/workload"
)

// inflow is the measured input of one topic or one Flume source, in events a second.
type inflow struct {
	name       string
	peak, mean float64
	seconds    float64
	heldBack   bool
	// partitions is 0 for a source.
	partitions int
}

// measureInflow takes for the peak the busiest stretch of some seconds, since batches make a shorter one jump.
func measureInflow(name string, times []float64, events func(from, to int) int64) inflow {
	const shortestStretch = 5
	end := len(times) - 1
	flow := inflow{name: name, seconds: times[end], mean: float64(events(0, end)) / times[end]}
	flow.peak = flow.mean
	for from, to := 0, 1; to <= end; to++ {
		if seconds := times[to] - times[from]; seconds >= shortestStretch {
			flow.peak, from = max(flow.peak, float64(events(from, to))/seconds), to
		}
	}
	return flow
}

func (a *analysis) noteSource(t track, counter string, heldBack bool) {
	if t.times == nil {
		return
	}
	flow := measureInflow(t.last().name(), t.times, func(from, to int) int64 { return t.change(counter, from, to) })
	if flow.heldBack = heldBack; flow.peak > 0 || heldBack {
		a.sources = append(a.sources, flow)
	}
}

// noteTopic records the rise of the end offsets, which no slow reader can hold down.
func (a *analysis) noteTopic(series []*table, times []float64) {
	last := series[len(series)-1]
	flow := measureInflow(last.topic, times, func(from, to int) int64 { return countWritten(series[from], series[to]) })
	flow.partitions = len(last.rows)
	if flow.peak > 0 && !a.measuredTopics[flow.name] {
		a.topics, a.measuredTopics[flow.name] = append(a.topics, flow), true
	}
}

// Workload returns the measured traffic as a sluice.yaml, or else why a measured rate is not fit to save.
func (r *Result) Workload() (yaml, unsaved string) {
	flows, by := r.topics, "topic"
	if len(flows) == 0 {
		flows, by = r.sources, "source"
	}
	if i := slices.IndexFunc(flows, func(f inflow) bool { return f.heldBack }); i >= 0 {
		return "", fmt.Sprintf("The %s into %q may have been held down by a full channel, so it is only a lower bound on the peak. Two samples of kafka-consumer-groups --describe give the true rate.",
			perSecond(flows[i].mean), flows[i].name)
	}
	if len(flows) == 0 {
		return "", ""
	}
	values := map[string]string{}
	for i, flow := range flows {
		path := func(name string) string { return workload.StreamPath(i, name) }
		if len(flows) == 1 {
			path = func(name string) string {
				return map[string]string{"topic": "kafka.", "partitions": "kafka.", "peakEventsPerSecond": "traffic."}[name] + name
			}
		}
		values[path("peakEventsPerSecond")] = strconv.FormatFloat(math.Ceil(flow.peak), 'f', 0, 64)
		if by == "topic" {
			values[path("partitions")] = strconv.Itoa(flow.partitions)
		}
		if by == "topic" || len(flows) > 1 {
			values[path(by)] = flow.name
		}
	}
	w, err := workload.FromValues(values)
	if err != nil {
		return "", "The measured traffic does not fit a workload: " + err.Error()
	}
	return fmt.Sprintf("# The highest rate in %s of samples. If those missed the busiest hour, raise it.\n"+
		"# Samples do not show sizes: add traffic.averageEventSize, or pass --size.\n", duration(flows[0].seconds)) + w.YAML(nil), ""
}
