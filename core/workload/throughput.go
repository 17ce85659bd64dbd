package workload

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sluice/sluice/core/units"
)

// The peak and the average are each stated either in events or in bytes. These are the names of the alternative fields.
const (
	peakEventsField    = "peakEventsPerSecond"
	peakBytesField     = "peakThroughput"
	averageEventsField = "averageEventsPerSecond"
	averageBytesField  = "dailyVolume"
)

// HasByteRate reports whether the traffic is stated in bytes, and so needs an average event size to have an event rate.
func (t Traffic) HasByteRate() bool { return t.PeakThroughput > 0 || t.DailyVolume > 0 }

// convertByteRates returns t with the event rates that follow from its byte rates and eventSize.
func (t Traffic) convertByteRates(eventSize units.Bytes) Traffic {
	t.PeakEventsPerSecond = cmp.Or(t.PeakEventsPerSecond, t.PeakThroughput.DivideBySize(eventSize))
	t.AverageEventsPerSecond = cmp.Or(t.AverageEventsPerSecond, t.DailyVolume.DivideIntoRate(eventSize, units.Day))
	return t
}

// findStatedByteField returns the name of the byte field that t states instead of eventField, or "".
func (t Traffic) findStatedByteField(eventField string) string {
	switch {
	case eventField == peakEventsField && t.PeakThroughput > 0:
		return peakBytesField
	case eventField == averageEventsField && t.DailyVolume > 0:
		return averageBytesField
	}
	return ""
}

// selectRateField returns the path of peakThroughput if path is a peakEventsPerSecond and text is in bytes, and otherwise path.
func selectRateField(path, text string) string {
	if prefix, isPeak := strings.CutSuffix(path, "."+peakEventsField); isPeak && units.HasByteUnit(text) {
		return prefix + "." + peakBytesField
	}
	return path
}

// unsetAlternative unsets the field that states the same rate as path in the other unit, so that a new value overrides it.
func (w *Workload) unsetAlternative(path string) {
	alternatives := strings.NewReplacer(peakEventsField, peakBytesField, peakBytesField, peakEventsField,
		averageEventsField, averageBytesField, averageBytesField, averageEventsField)
	if alternative := alternatives.Replace(path); alternative != path {
		if s, found := w.find(alternative); found {
			_ = s.set("") // Unsetting cannot fail.
		}
	}
}

// unsetAlternativesOf unsets the rates of t that override states, in either unit.
func (t *Traffic) unsetAlternativesOf(override Traffic) {
	if override.PeakEventsPerSecond > 0 || override.PeakThroughput > 0 {
		t.PeakEventsPerSecond, t.PeakThroughput = 0, 0
	}
	if override.AverageEventsPerSecond > 0 || override.DailyVolume > 0 {
		t.AverageEventsPerSecond, t.DailyVolume = 0, 0
	}
}

func describeDuplicateRate(otherPath string) string {
	return fmt.Sprintf("%s states the same rate: keep one", otherPath)
}

// checkByteRates finds the conflicts between the byte rates of t and its other rates. inheritedSize applies if t has no event size.
func (t Traffic) checkByteRates(prefix string, inheritedSize units.Bytes) Errors {
	if !t.HasByteRate() {
		return nil
	}
	newErrors := func(name, format string, args ...any) Errors {
		return Errors{{Path: prefix + name, Message: fmt.Sprintf(format, args...)}}
	}
	const maxRate units.Rate = 1e9
	eventSize := cmp.Or(t.AverageEventSize, inheritedSize)
	converted := t.convertByteRates(eventSize)
	peak, average := converted.PeakEventsPerSecond, converted.AverageEventsPerSecond
	switch {
	case t.PeakThroughput > 0 && t.PeakEventsPerSecond > 0:
		return newErrors(peakBytesField, "%s", describeDuplicateRate(prefix+peakEventsField))
	case t.DailyVolume > 0 && t.AverageEventsPerSecond > 0:
		return newErrors(averageBytesField, "%s", describeDuplicateRate(prefix+averageEventsField))
	case peak > maxRate:
		return newErrors(peakBytesField, "at %s per event it is %s, and the maximum is %s", eventSize, peak, maxRate)
	case average > maxRate:
		return newErrors(averageBytesField, "at %s per event it is %s, and the maximum is %s", eventSize, average, maxRate)
	case peak > 0 && average > peak && t.DailyVolume > 0:
		return newErrors(averageBytesField, "at %s per event it averages %s, which is above the peak of %s", eventSize, average, peak)
	case t.PeakThroughput > 0 && peak > 0 && average > peak:
		return newErrors(peakBytesField, "at %s per event it is %s, which is below the average of %s", eventSize, peak, average)
	case t.PeakThroughput > 0 && t.BurstEventsPerSecond > 0 && t.BurstEventsPerSecond < peak:
		return newErrors(peakBytesField, "at %s per event it is %s, which is above the burst of %s", eventSize, peak, t.BurstEventsPerSecond)
	}
	return nil
}
