package rates

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

const (
	// commitSeconds is auto.commit.interval.ms by default: a consumer that keeps up shows that much lag.
	commitSeconds = 5
	// tellingLag is a rule of thumb: less is within two polls.
	tellingLag = 1000
)

// countWritten returns the rise of the end offsets between two tables, over the partitions that both have and that were not truncated.
func countWritten(from, to *table) (written int64) {
	for _, row := range to.rows {
		if before, found := from.byID[row.id]; found {
			written += max(0, row.end-before.end)
		}
	}
	return written
}

func (a *analysis) judgeGroup(series []*table) {
	last := series[len(series)-1]
	times := a.resolveElapsed(last.rows[0].file.Name, listTimestamps(series))
	g := buildGroupHistory(series, times)
	if start := findRecentGrowth(series); start > 0 && !g.isGrowing() {
		if recent := buildGroupHistory(series[start:], times[min(start, len(times)):]); recent.isGrowing() {
			g = recent
		}
	}
	a.skipUnknownPartitions(series, g)
	if times != nil {
		a.noteTopic(series, times)
	}
	if len(g.partitions) == 0 {
		return
	}
	lag := g.getSize()
	a.measure(last.label(), "lag", float64(lag), "events")
	if g.seconds > 0 {
		a.measure(last.label(), "input", g.inputRate, "events/s")
		a.measure(last.label(), "consumed", g.outputRate, "events/s")
	}
	if len(series) > 1 {
		a.recordLagTrend(last, g)
		a.reportOffsetReset(last, g)
	}
	if lag == 0 {
		return
	}
	worst := slices.MaxFunc(last.rows, func(a, b partition) int { return cmp.Compare(a.lag(), b.lag()) })
	behind := fmt.Sprintf("%s is %s behind", last.label(), units.Plural(lag, "event"))
	switch unread := last.sum(func(p partition) int64 { return p.lag() * int64(1-min(1, len(p.member))) }); {
	case last.showsMembers && unread == lag && g.read <= 0:
		a.report(noMember(), worst.place, "group.id", rule.Problem{
			Message: behind + ", and no member reads those partitions",
			Details: []string{"Start the consumer before retention deletes what is waiting. One that assigns its own partitions, as Flink and Spark do, also shows no member: a second sample tells."},
		})
	case !g.hasTrend():
		a.reportSkew(last)
		if lag >= tellingLag {
			a.report(groupBehind(), worst.place, "", rule.Problem{Severity: report.Note, Message: behind, Details: []string{
				"One sample does not show whether it is catching up. Take another a minute later, with the time above each.",
			}})
			a.skipAt(worst.place, report.Skipped{Component: last.label(), Reason: report.SkipNotModelled, PreventsPass: true,
				Message: fmt.Sprintf("The lag trend of %s needs a second sample.", last.label())})
		}
	default:
		stuckIDs := a.reportStuck(last, g)
		// A member's lag that is within commit jitter is no skew.
		if slices.ContainsFunc(g.partitions, func(p partitionHistory) bool { return p.getSize() > p.jitter }) {
			a.reportSkew(last)
		}
		a.reportTrend(last, g, behind, stuckIDs)
	}
}

// skipUnknownPartitions records the partitions that have no lag or no trend.
func (a *analysis) skipUnknownPartitions(series []*table, g groupHistory) {
	last := series[len(series)-1]
	skip := func(rows []partition, preventsPass bool, format string) {
		if len(rows) > 0 {
			message := fmt.Sprintf(format, last.label(), units.Plural(int64(len(rows)), "partition"), rows[0].id)
			a.skipAt(rows[0].place, report.Skipped{Component: last.label(), Reason: report.SkipNotModelled,
				Message: message, PreventsPass: preventsPass})
		}
	}
	uncommitted := slices.DeleteFunc(slices.Clone(last.rows), func(p partition) bool { return p.committed >= 0 || p.end == 0 })
	skip(uncommitted, true, "The lag of %s is unknown on %s with no committed offset, starting with partition %d.")
	missing := slices.DeleteFunc(slices.Clone(series[0].rows), func(p partition) bool { return last.has(p.id) })
	skip(missing, true, "The last sample of %s lacks %s, starting with partition %d, which the totals therefore exclude.")
	if len(series) == 1 {
		return
	}
	var added []partition
	isBehind := false
	for _, p := range g.filterPartitions(func(p partitionHistory) bool { return len(p.sizes) == 1 && p.beforeReset == nil }) {
		added = append(added, p.last)
		isBehind = isBehind || p.isBehind()
	}
	skip(added, isBehind, "The lag of %s has no trend on %s with an offset in the last sample only, starting with partition %d.")
}

// reportStuck needs other partitions to have moved, or it could be only a long gap between commits. It returns the stuck partitions' ids.
func (a *analysis) reportStuck(last *table, g groupHistory) map[int64]bool {
	stuck := g.filterPartitions(func(p partitionHistory) bool {
		// A transaction's marker leaves a lag of one for ever.
		return p.first.lag() > 1 && p.read == 0 && p.seconds >= 2*commitSeconds && (g.read > 0 || p.seconds >= longSeconds)
	})
	if len(stuck) == 0 {
		return nil
	}
	row := stuck[0].last
	message := fmt.Sprintf("%s has stayed at offset %d of partition %d for %s",
		last.label(), row.committed, row.id, duration(stuck[0].seconds))
	if len(stuck) > 1 {
		message += ", and is stuck on " + units.Plural(int64(len(stuck)-1), "other partition")
	}
	a.report(partitionStuck(), row.place, "", rule.Problem{
		Message: message, Details: []string{"Read that member's log: a record may be too large or unreadable, or the consumer may be blocked or unable to commit."},
	})
	ids := map[int64]bool{}
	for _, p := range stuck {
		ids[p.last.id] = true
	}
	return ids
}

// reportSkew reports a member with over three times the others' mean lag, which is a rule of thumb.
func (a *analysis) reportSkew(t *table) {
	type load struct {
		lag, partitions int64
		worst           partition
	}
	loads, heaviest := map[string]*load{}, &load{}
	for _, row := range t.rows {
		if row.member == "" {
			continue
		}
		l := cmp.Or(loads[row.member], &load{worst: row})
		loads[row.member], l.lag, l.partitions = l, l.lag+row.lag(), l.partitions+1
		if row.lag() > l.worst.lag() {
			l.worst = row
		}
		if l.lag > heaviest.lag {
			heaviest = l
		}
	}
	total, others := t.sum(partition.lag), int64(len(loads)-1)
	if others < 1 || heaviest.lag < tellingLag || heaviest.lag <= 3*(total-heaviest.lag)/others {
		return
	}
	why := "Its partitions are no busier or more numerous than the others', so look at the member itself: its host, its heap and what it writes to."
	switch rows := int64(len(t.rows)); {
	case rows > 1 && heaviest.worst.end > 2*(t.sum(func(p partition) int64 { return p.end })-heaviest.worst.end)/(rows-1):
		why = fmt.Sprintf("Partition %d has taken over twice the events of the others, so the keys are skewed. More members will not help: spread the keys.", heaviest.worst.id)
	case heaviest.partitions*others > rows-heaviest.partitions:
		why = fmt.Sprintf("It has %d of the %d partitions. A partition count that the members divide evenly would level that.", heaviest.partitions, rows)
	}
	a.report(lagSkewed(), heaviest.worst.place, "", rule.Problem{
		Message: fmt.Sprintf("one of the %d members of %s has %d%% of its lag: %s", len(loads), t.label(), int(100*float64(heaviest.lag)/float64(total)), strconv.Quote(heaviest.worst.member)),
		Details: []string{why, "Keep the one group id: with an id each, every member would read everything."},
	})
}
