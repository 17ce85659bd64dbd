package rates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

const (
	// lagJitterSeconds is one commit interval, and a second for a poll and for the tool's own requests.
	lagJitterSeconds = commitSeconds + 1
	// minLagJitter is max.poll.records by default.
	minLagJitter = 500
)

// partitionHistory is one partition over the samples that have a committed offset for it, since its offsets last went back.
type partitionHistory struct {
	backlog
	first, last partition
	// beforeReset and afterReset are the rows between which an offset last went back, or nil.
	beforeReset, afterReset *partition
}

// groupHistory is a group's lag on one topic. Its backlog is the sum over the partitions of the last sample.
type groupHistory struct {
	backlog
	partitions []partitionHistory
	// inputRate and outputRate are the sums of the partitions' rates, each over its own samples.
	inputRate, outputRate float64
}

// buildGroupHistory takes nil for unknown times.
func buildGroupHistory(series []*table, times []float64) groupHistory {
	g := groupHistory{sizes: make([]int64, len(series))}
	for _, row := range series[len(series)-1].rows {
		if row.committed < 0 {
			continue
		}
		p := buildPartitionHistory(series, times, row.id)
		g.partitions = append(g.partitions, p)
		// A partition that is missing from the earlier samples counts there with its first known lag, so that it adds no growth.
		for i := range g.sizes {
			g.sizes[i] += p.sizes[max(0, i-len(series)+len(p.sizes))]
		}
		g.written += p.written
		g.read += p.read
		g.seconds = max(g.seconds, p.seconds)
		if p.seconds > 0 {
			g.inputRate += float64(p.written) / p.seconds
			g.outputRate += float64(p.read) / p.seconds
		}
	}
	slices.SortFunc(g.partitions, func(a, b partitionHistory) int { return cmp.Compare(a.last.id, b.last.id) })
	g.jitter = g.estimateJitter(lagJitterSeconds, minLagJitter)
	return g
}

func buildPartitionHistory(series []*table, times []float64, id int64) (p partitionHistory) {
	firstIndex := 0
	for i, t := range series {
		row, found := t.byID[id]
		if !found || row.committed < 0 {
			continue
		}
		if p.sizes != nil && (row.end < p.last.end || row.committed < p.last.committed) {
			p.beforeReset, p.afterReset, p.sizes = new(p.last), &row, nil
		}
		if p.sizes == nil {
			p.first, firstIndex = row, i
		}
		p.last, p.sizes = row, append(p.sizes, row.lag())
	}
	p.written, p.read = p.last.end-p.first.end, p.last.committed-p.first.committed
	if len(times) > 0 {
		p.seconds = times[len(times)-1] - times[firstIndex]
	}
	p.jitter = p.estimateJitter(lagJitterSeconds, minLagJitter)
	return p
}

// findRecentGrowth returns the index of the sample from which the lag has risen over two or more intervals, each with a commit, after
// an earlier fall. It returns 0 if there is none. Without it, a recovery early in a series would hide the growth at its end.
func findRecentGrowth(series []*table) int {
	start := len(series) - 1
	for start > 0 && compareSums(series[start-1], series[start], partition.lag) < 0 &&
		compareSums(series[start-1], series[start], func(p partition) int64 { return p.committed }) < 0 {
		start--
	}
	if len(series)-1-start < 2 || compareSums(series[0], series[start], partition.lag) <= 0 {
		return 0
	}
	return start
}

// toTrend compares the rows around an offset reset if no later sample gives a rate.
func (p partitionHistory) toTrend() report.Trend {
	if p.beforeReset == nil || len(p.sizes) > 1 {
		return p.backlog.toTrend()
	}
	return newResetTrend(p.beforeReset.lag(), p.last.lag())
}

func newResetTrend(from, to int64) report.Trend {
	t := backlog{sizes: []int64{from, to}}.toTrend()
	t.OffsetReset = true
	t.Summary = formatTrend(t)
	return t
}

func (a *analysis) recordLagTrend(last *table, g groupHistory) {
	trend := report.BacklogTrend{Part: last.label(), Group: last.group, Topic: last.topic, Total: g.toTrend()}
	var from int64
	hasReset := false
	for _, p := range g.partitions {
		own := p.toTrend()
		trend.Partitions = append(trend.Partitions, report.PartitionTrend{Partition: p.last.id, Trend: own})
		from += own.From
		hasReset = hasReset || own.OffsetReset
	}
	switch {
	case hasReset:
		trend.Total = newResetTrend(from, g.getSize())
	case !g.hasTrend():
		trend.Total = backlog{sizes: []int64{g.getSize()}}.toTrend()
	case trend.Total.Rates != nil:
		trend.Total.Rates.Input, trend.Total.Rates.Output = roundToHundredths(g.inputRate), roundToHundredths(g.outputRate)
	}
	a.Trends = append(a.Trends, trend)
}

// hasTrend reports whether some partition is in two samples with no offset reset between them.
func (g groupHistory) hasTrend() bool {
	return slices.ContainsFunc(g.partitions, func(p partitionHistory) bool { return len(p.sizes) > 1 })
}

func (g groupHistory) filterPartitions(keep func(partitionHistory) bool) []partitionHistory {
	return slices.DeleteFunc(slices.Clone(g.partitions), func(p partitionHistory) bool { return !keep(p) })
}

func (a *analysis) reportOffsetReset(last *table, g groupHistory) {
	reset := g.filterPartitions(func(p partitionHistory) bool { return p.beforeReset != nil })
	if len(reset) == 0 {
		return
	}
	before, after := reset[0].beforeReset, reset[0].afterReset
	problem := rule.Problem{
		Message: fmt.Sprintf("the committed offset of %s went back from %d to %d on partition %d",
			last.label(), before.committed, after.committed, after.id),
		Details: []string{"The offsets were reset, by an operator or by auto.offset.reset, so the group reads those events again."},
	}
	if after.end < before.end {
		problem.Message = fmt.Sprintf("the end offset of topic %q went back from %d to %d on partition %d",
			last.topic, before.end, after.end, after.id)
		problem.Details = []string{"The topic was recreated or truncated by an unclean leader election, or these are two clusters."}
	}
	problem.Details = append(problem.Details, fmt.Sprintf("Offsets went back on %d of %s. Their rates use only the samples after that.",
		len(reset), units.Plural(int64(len(g.partitions)), "partition")))
	a.report(newOffsetResetRule(), after.place, "", problem)
}

// reportTrend reports the total if it grows, and otherwise any partition that the total hides. stuckIDs are reported already.
func (a *analysis) reportTrend(last *table, g groupHistory, behind string, stuckIDs map[int64]bool) {
	growing := g.filterPartitions(func(p partitionHistory) bool { return p.isGrowing() && !stuckIDs[p.last.id] })
	lagging := g.filterPartitions(partitionHistory.isBehind)
	if !g.hasTrend() || !g.isGrowing() && !g.isBehind() && len(growing)+len(lagging) == 0 {
		return
	}
	location := slices.MaxFunc(g.partitions, func(a, b partitionHistory) int { return cmp.Compare(a.getSize(), b.getSize()) }).last.place
	problem := rule.Problem{Severity: report.Note}
	if g.seconds > 0 {
		problem.Details = []string{fmt.Sprintf("%s come in and it reads %s.", perSecond(g.inputRate), perSecond(g.outputRate))}
		a.Surge.note(false, fmt.Sprintf("Topic %q takes %s.", last.topic, perSecond(g.inputRate)))
	}
	stalledIndex := slices.IndexFunc(lagging, func(p partitionHistory) bool { return len(p.sizes) > 1 && p.getChange() >= 0 })
	switch {
	case g.isGrowing():
		problem.Severity = report.Warning
		problem.Message = fmt.Sprintf("%s, and its lag %s", behind, formatGrowth(g.backlog))
		problem.Details = append(problem.Details, fmt.Sprintf("At these rates it never catches up. Speed up what the consumer writes to, "+
			"or add members with the same group id, up to the number of partitions (%d).", len(last.rows)))
	case len(growing) > 0:
		worst := slices.MaxFunc(growing, func(a, b partitionHistory) int { return cmp.Compare(a.getChange(), b.getChange()) })
		location = worst.last.place
		problem.Severity = report.Warning
		problem.Message = fmt.Sprintf("%s, and the lag of partition %d %s", behind, worst.last.id, formatGrowth(worst.backlog))
		problem.Details = append(problem.Details, fmt.Sprintf("The total hides it: at these rates the group never catches up on %d of %s. "+
			"Check the member that reads partition %d, and whether the keys are skewed.",
			len(growing), units.Plural(int64(len(g.partitions)), "partition"), worst.last.id))
	case g.getChange() >= 0:
		problem.Message = fmt.Sprintf("%s, and is not catching up", behind)
	case stalledIndex >= 0:
		location = lagging[stalledIndex].last.place
		problem.Message = fmt.Sprintf("%s, and is not catching up on partition %d, although its total lag falls",
			behind, lagging[stalledIndex].last.id)
	case g.seconds > 0:
		// The group has caught up when its slowest partition has.
		seconds := g.computeSecondsToDrain()
		for _, p := range lagging {
			seconds = max(seconds, p.computeSecondsToDrain())
		}
		a.measure(last.label(), "time to catch up", seconds, "s")
		problem.Message = fmt.Sprintf("%s, and catches up in %s", behind, duration(seconds))
		a.Surge.note(true, "A backlog is being read: "+problem.Message+".")
	default:
		problem.Message = fmt.Sprintf("%s, and its lag fell by %s", behind, units.Count(-g.getChange()))
	}
	a.report(groupBehind(), location, "", problem)
}

func formatGrowth(b backlog) string {
	if b.seconds > 0 {
		return "grows by " + perSecond(float64(b.getChange())/b.seconds)
	}
	return "grew by " + units.Count(b.getChange())
}
