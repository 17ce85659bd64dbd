package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/internal/spell"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

// refusal is a limit that a workload runs into, and the way round it.
type refusal struct {
	limit, reason string
	previous      Previous
	// remedy returns the workload with the least change that clears this limit.
	remedy func(*workload.Workload) *workload.Workload
}

// refuse names a limit. Unless told otherwise, the remedy is less traffic.
func refuse(limit, format string, args ...any) *refusal {
	no := &refusal{limit: limit, reason: fmt.Sprintf(format, args...)}
	no.remedy = no.lessTraffic
	return no
}

// setting makes the remedy a value for some fields.
func (no *refusal) setting(value any, paths ...string) *refusal {
	no.remedy = func(w *workload.Workload) *workload.Workload {
		for _, path := range paths {
			changed := with(w, path, value)
			if changed == nil {
				return no.lessTraffic(w) // No field goes that high.
			}
			w = changed
		}
		return w
	}
	return no
}

// raising makes the remedy the smallest count in a field that clears the limit.
func (no *refusal) raising(path string, from int64) *refusal {
	no.remedy = func(w *workload.Workload) *workload.Workload {
		if n, ok := fewest(from+1, mostPartitions, func(n int64) bool { return no.clearedBy(with(w, path, n)) }); ok {
			return with(w, path, n)
		}
		return no.lessTraffic(w)
	}
	return no
}

func (no *refusal) clearedBy(w *workload.Workload) bool {
	_, next := sizeDesign(w, no.previous)
	return next == nil || next.limit != no.limit
}

// lessTraffic scales every rate down through 99%, 98% ... 10%, 9.9% and so on.
func (no *refusal) lessTraffic(w *workload.Workload) *workload.Workload {
	const stepsPerDecade, decades = 90, 13
	scaled := func(step int64) *workload.Workload {
		numerator, denominator := 99-step%stepsPerDecade, int64(100)
		for range step / stepsPerDecade {
			denominator *= 10
		}
		less := *w
		less.Streams = slices.Clone(w.Streams)
		scaleRates(&less.Traffic, numerator, denominator)
		for i := range less.Streams {
			scaleRates(&less.Streams[i].Traffic, numerator, denominator)
		}
		return &less
	}
	if step, ok := fewest(0, stepsPerDecade*decades, func(step int64) bool { return no.clearedBy(scaled(step)) }); ok {
		return scaled(step)
	}
	return nil
}

func scaleRates(t *workload.Traffic, numerator, denominator int64) {
	const slowest units.Rate = 0.0001
	t.PeakThroughput = units.ByteRate(roundToThreeDigits(units.MulDivUp(int64(t.PeakThroughput), numerator, denominator)))
	t.DailyVolume = units.Bytes(roundToThreeDigits(units.MulDivUp(int64(t.DailyVolume), numerator, denominator)))
	for _, rate := range []*units.Rate{&t.PeakEventsPerSecond, &t.AverageEventsPerSecond, &t.BurstEventsPerSecond} {
		if *rate > 0 {
			// Three digits are all that the search settles.
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(float64(rate.Scale(numerator, denominator)), 'e', 2, 64), 64)
			*rate = max(slowest, units.Rate(rounded))
		}
	}
}

// roundToThreeDigits rounds n down to three significant digits.
func roundToThreeDigits(n int64) int64 {
	step := int64(1)
	for n/step >= 1000 {
		step *= 10
	}
	return n / step * step
}

// with returns a copy of a workload with one field set, or nil if the field does not take the value.
func with(w *workload.Workload, path string, value any) *workload.Workload {
	changed := *w
	if changed.Set(path, textOf(value)) != nil {
		return nil
	}
	return &changed
}

// nearest applies remedies until a workload can be met. It returns nil if none turns up.
func nearest(w *workload.Workload, no *refusal) *workload.Workload {
	const mostRemedies = 24
	for range mostRemedies {
		next := no.remedy(w)
		if next == nil || next.Validate() != nil {
			next = withCountsFree(w)
		}
		if w = next; w == nil {
			return nil
		}
		if _, no = sizeDesign(w, no.previous); no == nil {
			return w
		}
	}
	return nil
}

// withCountsFree leaves every count to the plan again. It returns nil if none was fixed.
func withCountsFree(w *workload.Workload) (free *workload.Workload) {
	for path := range w.Values() {
		if name := path[strings.LastIndexByte(path, '.')+1:]; path == "kafka.brokers" || slices.Contains([]string{"partitions", "instances", "agents", "logHosts"}, name) {
			free = with(cmp.Or(free, w), path, "")
		}
	}
	return free
}

func (d *design) refused(no *refusal) *report.Plan {
	refusal := &report.Refusal{Limit: no.limit, Reason: no.reason}
	answer := "There is no plan for this workload. " + no.reason
	if near := nearest(d.given, no); near != nil {
		before, after := d.given.Values(), near.Values()
		paths := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
		slices.Sort(paths)
		var phrases []string
		for _, path := range slices.Compact(paths) {
			if field, _ := workload.FieldAt(path); before[path] != after[path] {
				refusal.Nearest = append(refusal.Nearest, report.FieldChange{Path: path, Title: field.Title, Before: before[path], After: after[path]})
				phrase := path + ": " + after[path]
				if after[path] == "" {
					phrase = "no " + path
				}
				phrases = append(phrases, phrase)
			}
		}
		answer += " The nearest that can be met has " + spell.Series("and", phrases) + "."
	}
	return &report.Plan{Answer: answer, Refusal: refusal, Assumptions: d.assumptions(nil), Versions: d.versions}
}
