package rates

import (
	"cmp"
	"fmt"
	"slices"
)

// orderTables returns the tables of one group and topic, oldest first. End offsets only rise, unless a topic is recreated or
// truncated, so they decide the order wherever the timestamps do not.
func (a *analysis) orderTables(series []*table) []*table {
	series = slices.CompactFunc(series, func(a, b *table) bool { return a.at.isKnown() && a.at == b.at && compareOffsets(a, b) == 0 })
	if len(series) < 2 {
		return series
	}
	first, last := series[0], series[len(series)-1]
	isOneFile := first.rows[0].file == last.rows[0].file
	byOffsets := series
	switch {
	case !isOneFile:
		byOffsets = slices.SortedStableFunc(slices.Values(series), compareOffsets)
	case compareEndOffsets(first, last) > 0 && slices.IsSortedFunc(copyReversed(series), compareEndOffsets):
		byOffsets = copyReversed(series)
	}
	if hasRisingTimestamps(byOffsets) {
		return byOffsets
	}
	// Where the offsets rise in the order given, timestamps that disagree mean that the clock was set back.
	isRising := compareEndOffsets(first, last) < 0 && slices.IsSortedFunc(series, compareEndOffsets)
	if sorted := sortByTimestamp(series); sorted != nil && (!isRising || !isOneFile && first.at.zone != "") {
		return sorted
	}
	if isOneFile && byOffsets[0] != first {
		a.pass.Assume(fmt.Sprintf("The samples in %s are newest first, because their end offsets fall.", first.rows[0].file.Name))
	}
	return byOffsets
}

// compareSums compares the sums of an offset over the partitions for which both tables have one.
func compareSums(a, b *table, getOffset func(partition) int64) int {
	var difference int64
	for _, row := range a.rows {
		if other, found := b.byID[row.id]; found && getOffset(row) >= 0 && getOffset(other) >= 0 {
			difference += getOffset(row) - getOffset(other)
		}
	}
	return cmp.Compare(difference, 0)
}

func compareEndOffsets(a, b *table) int {
	return compareSums(a, b, func(p partition) int64 { return p.end })
}

func compareOffsets(a, b *table) int {
	return cmp.Or(compareEndOffsets(a, b), compareSums(a, b, func(p partition) int64 { return p.committed }))
}
