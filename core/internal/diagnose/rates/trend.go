package rates

import (
	"fmt"
	"math"
	"slices"

	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

// backlog is the history of a partition's lag, a group's lag or a channel's size.
type backlog struct {
	// sizes has the backlog in each sample, oldest first.
	sizes []int64
	// written and read are the events that entered and left it between the first and the last sample.
	written, read int64
	// seconds is the time between those samples, or 0 if it is unknown.
	seconds float64
	// jitter is the number of events by which the backlog of a reader that keeps up can vary.
	jitter int64
}

// estimateJitter returns the events that arrive in jitterSeconds, and at least minEvents. Without times, it assumes a minute of samples.
func (b backlog) estimateJitter(jitterSeconds float64, minEvents int64) int64 {
	seconds := b.seconds
	if seconds == 0 {
		seconds = 60
	}
	return max(minEvents, int64(jitterSeconds*float64(b.written)/seconds))
}

func (b backlog) getSize() int64   { return b.sizes[len(b.sizes)-1] }
func (b backlog) getChange() int64 { return b.getSize() - b.sizes[0] }

// isBehind reports whether the backlog is too large for jitter to explain.
func (b backlog) isBehind() bool { return b.getSize() > 2*b.jitter }

// isGrowing reports whether the backlog rose by more than jitter explains. For a reader that is already behind, any net
// growth above 0.1% of its input counts.
func (b backlog) isGrowing() bool {
	change := b.getChange()
	if b.getSize() <= slices.Max(b.sizes[:(len(b.sizes)+1)/2]) {
		return false // It oscillates, as with commits at long intervals.
	}
	return change > b.jitter || b.isBehind() && change > b.written/1000
}

// computeSecondsToDrain returns 0 if the backlog does not fall or the times are unknown.
func (b backlog) computeSecondsToDrain() float64 {
	if b.getChange() >= 0 {
		return 0
	}
	return float64(b.getSize()) * b.seconds / float64(-b.getChange())
}

func (b backlog) toTrend() report.Trend {
	t := report.Trend{Direction: report.Unchanged, From: b.sizes[0], To: b.getSize(), Change: b.getChange()}
	switch {
	case len(b.sizes) < 2:
		t.Direction = report.UnknownDirection
		t.Summary = fmt.Sprintf("%s, in one sample only", units.Plural(t.To, "event"))
		return t
	case t.Change > 0:
		t.Direction = report.Increasing
	case t.Change < 0:
		t.Direction = report.Decreasing
	}
	t.WithinJitter = t.Change != 0 && b.read > 0 && max(t.Change, -t.Change) <= b.jitter && !b.isGrowing() && !b.isBehind()
	if b.seconds > 0 {
		computeRate := func(events int64) float64 { return roundToHundredths(float64(events) / b.seconds) }
		t.Rates = &report.TrendRates{Seconds: b.seconds,
			Input: computeRate(b.written), Output: computeRate(b.read), Net: computeRate(t.Change)}
	}
	t.Summary = formatTrend(t)
	return t
}

func formatTrend(t report.Trend) string {
	if t.Direction == report.Unchanged {
		return fmt.Sprintf("unchanged at %s", units.Plural(t.To, "event"))
	}
	sign, direction := "+", string(t.Direction)
	if t.Change < 0 {
		sign = "-"
	}
	switch {
	case t.OffsetReset:
		direction += " after an offset reset"
	case t.WithinJitter:
		direction += " within normal jitter"
	}
	from, to, change := units.Count(t.From), units.Plural(t.To, "event"), units.Count(max(t.Change, -t.Change))
	if t.Rates == nil {
		return fmt.Sprintf("%s, from %s to %s (%s%s)", direction, from, to, sign, change)
	}
	return fmt.Sprintf("%s, from %s to %s (%s%s in %s, %[4]s%[7]s)", direction, from, to, sign, change,
		duration(t.Rates.Seconds), perSecond(math.Abs(t.Rates.Net)))
}
