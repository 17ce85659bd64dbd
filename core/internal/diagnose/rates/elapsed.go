package rates

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sluice/sluice/core/report"
)

const secondsPerDay = 24 * 3600

var errNoTimestamps = errors.New("they have no timestamps")

// computeElapsed returns each timestamp's seconds since the first. The error says why the timestamps do not give one rising sequence.
func computeElapsed(timestamps []timestamp) ([]float64, error) {
	if !slices.ContainsFunc(timestamps, timestamp.isKnown) {
		return nil, errNoTimestamps
	}
	if slices.Contains(timestamps, timestamp{}) {
		return nil, errors.New("only some of them have a timestamp")
	}
	offsets, err := resolveZones(timestamps)
	if err != nil {
		return nil, err
	}
	first, firstErr := computeElapsedForReading(timestamps, offsets, 0)
	second, secondErr := computeElapsedForReading(timestamps, offsets, 1)
	switch {
	case first == nil && second == nil:
		return nil, cmp.Or(firstErr, secondErr)
	case first == nil:
		return second, nil
	case second == nil || slices.Equal(first, second):
		return first, nil
	case slices.ContainsFunc(timestamps, func(t timestamp) bool { return t.kind == dateWithoutYear }):
		return nil, errors.New("the dates have no year, so the length of February is unknown")
	default:
		return nil, fmt.Errorf("the dates are ambiguous: they span %s with the month first and %s with the day first",
			duration(first[len(first)-1]), duration(second[len(second)-1]))
	}
}

// computeElapsedForReading uses the reading at an index of timestamp.dates.
func computeElapsedForReading(timestamps []timestamp, offsets []float64, reading int) ([]float64, error) {
	elapsed := make([]float64, len(timestamps))
	for i := 1; i < len(timestamps); i++ {
		from, to := timestamps[i-1], timestamps[i]
		seconds, err := computeInterval(from, to, offsets[i]-offsets[i-1], reading)
		switch {
		case err != nil:
			return nil, err
		case seconds == 0:
			return nil, fmt.Errorf("two of them have the same time, %s", to.text)
		case seconds < 0 && from.zone == "":
			return nil, fmt.Errorf("the time goes back from %s to %s while the counters rise, as it does when daylight saving time ends",
				from.text, to.text)
		case seconds < 0:
			return nil, fmt.Errorf("the time goes back from %s to %s while the counters rise", from.text, to.text)
		}
		elapsed[i] = elapsed[i-1] + seconds
	}
	return elapsed, nil
}

// computeInterval returns the seconds between two timestamps whose UTC offsets differ by offsetChange seconds.
func computeInterval(from, to timestamp, offsetChange float64, reading int) (float64, error) {
	seconds := to.secondOfDay - from.secondOfDay - offsetChange
	fromDate, toDate := from.dates[reading], to.dates[reading]
	switch {
	case (from.kind == unknownDate || to.kind == unknownDate) && from.dateText != to.dateText:
		return 0, errors.New("the date changes between them, and its format is not supported")
	case from.kind == unknownDate:
		return seconds, nil
	case from.kind == noDate || to.kind == noDate:
		// Without dates, the samples are taken to be under 12 hours apart.
		if seconds < -secondsPerDay/2 {
			seconds += secondsPerDay
		} else if seconds > secondsPerDay/2 {
			return 0, fmt.Errorf("%s and %s have no date and are over 12 hours apart", from.text, to.text)
		}
		return seconds, nil
	case fromDate.IsZero() || toDate.IsZero():
		return 0, errors.New("their dates are in different formats")
	case from.kind == dateWithoutYear || to.kind == dateWithoutYear:
		toDate = toDate.AddDate(fromDate.Year()-toDate.Year(), 0, 0)
		if fromDate.Month() == time.December && toDate.Month() == time.January {
			toDate = toDate.AddDate(1, 0, 0)
		}
	case from.zone == "" && spansClockChange(from.toTime(reading), to.toTime(reading)):
		return 0, fmt.Errorf("%s and %s have no time zone, and daylight saving time starts or ends between them in some regions",
			from.text, to.text)
	}
	return seconds + toDate.Sub(fromDate).Seconds(), nil
}

func (t timestamp) toTime(reading int) time.Time {
	return t.dates[reading].Add(time.Duration(t.secondOfDay * float64(time.Second)))
}

// timestamped is a lag table or a metrics sample.
type timestamped interface{ getTimestamp() timestamp }

func listTimestamps[T timestamped](series []T) []timestamp {
	timestamps := make([]timestamp, len(series))
	for i, sample := range series {
		timestamps[i] = sample.getTimestamp()
	}
	return timestamps
}

func hasRisingTimestamps[T timestamped](series []T) bool {
	_, err := computeElapsed(listTimestamps(series))
	return err == nil
}

// sortByTimestamp returns a copy of series, oldest first, or nil if the timestamps give no order.
func sortByTimestamp[T timestamped](series []T) []T {
	sorted := slices.Clone(series)
	slices.SortStableFunc(sorted, func(a, b T) int {
		if hasRisingTimestamps([]T{a, b}) {
			return -1
		}
		return 1
	})
	if !hasRisingTimestamps(sorted) {
		return nil
	}
	return sorted
}

func copyReversed[T any](series []T) []T {
	reversed := slices.Clone(series)
	slices.Reverse(reversed)
	return reversed
}

// resolveElapsed returns each sample's seconds since the first, from the timestamps or else from the stated interval.
// If there is neither, it records the cause and returns nil.
func (a *analysis) resolveElapsed(fileName string, timestamps []timestamp) []float64 {
	if len(timestamps) < 2 {
		return nil
	}
	elapsed, err := computeElapsed(timestamps)
	if err == nil {
		return elapsed
	}
	if a.interval <= 0 {
		a.skipOnce(report.Skipped{File: fileName, Reason: report.SkipNotModelled, Message: fmt.Sprintf(
			"The samples in %s give no rates, because %v: put the output of `date -u` above each, or state the interval (--interval).",
			fileName, err)})
		return nil
	}
	elapsed = make([]float64, len(timestamps))
	for i := range elapsed {
		elapsed[i] = float64(i) * a.interval
	}
	return elapsed
}
