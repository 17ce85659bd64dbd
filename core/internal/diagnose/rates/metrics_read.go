package rates

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

// counters is one component's entry in a sample.
type counters struct {
	place
	// id is such as "CHANNEL.c1".
	id     string
	values map[string]string
}

func (c *counters) kind() string  { return strings.ToLower(c.id[:strings.IndexByte(c.id, '.')]) }
func (c *counters) name() string  { return c.id[strings.IndexByte(c.id, '.')+1:] }
func (c *counters) label() string { return c.kind() + " " + strconv.Quote(c.name()) }

// count returns 0 for a counter that is absent or absurd.
func (c *counters) count(name string) int64 {
	n, _ := parseCounter(c.values[name])
	return n
}

// parseCounter also takes 1.0E5 and 100000.0, which exporters write.
func parseCounter(text string) (count int64, isValid bool) {
	if n, err := strconv.ParseUint(text, 10, 52); err == nil {
		return int64(n), true
	}
	n, err := units.ParseCount(text)
	if err != nil || n >= 1<<52 {
		return 0, false
	}
	return n, true
}

// findInvalidCounter returns the name of the first counter that is not a whole number, or "".
func (c *counters) findInvalidCounter() (invalid string) {
	for name, text := range c.values {
		if name != size && !strings.HasSuffix(name, "Count") {
			continue
		}
		if _, isValid := parseCounter(text); !isValid && (invalid == "" || name < invalid) {
			invalid = name
		}
	}
	return invalid
}

// sample is one reply of /metrics.
type sample struct {
	at      timestamp
	entries []*counters
	byID    map[string]*counters
}

func (s *sample) getTimestamp() timestamp { return s.at }

// run identifies one life of one agent: counters start again from zero at each start or reload.
func (s *sample) run() string {
	var starts []string
	for _, c := range s.entries {
		starts = append(starts, c.id+"@"+c.values["StartTime"])
	}
	slices.Sort(starts)
	return strings.Join(starts, " ")
}

// isTruncationOf reports whether s has only the first entries of previous, from the same run.
func (s *sample) isTruncationOf(previous *sample) bool {
	isSame := func(a, b *counters) bool { return a.id == b.id && a.values["StartTime"] == b.values["StartTime"] }
	return len(s.entries) < len(previous.entries) && slices.EqualFunc(s.entries, previous.entries[:len(s.entries)], isSame)
}

// progress grows with time, even in an idle agent, whose sinks keep trying to take.
func (s *sample) progress() (sum int64) {
	for _, c := range s.entries {
		sum += c.count("EventPutAttemptCount") + c.count("EventPutSuccessCount") + c.count("EventTakeAttemptCount") + c.count("EventDrainSuccessCount")
	}
	return sum
}

// readMetrics returns a series for each agent. Files that hold samples of one run make one series.
func (a *analysis) readMetrics(docs []*settings.Document) (all [][]*sample) {
	index := map[string]int{}
	for _, doc := range docs {
		for _, s := range a.dropStaleSamples(doc, orderFileSamples(a.readSamples(doc))) {
			run := s.run()
			if _, seen := index[run]; !seen {
				index[run], all = len(all), append(all, nil)
			}
			all[index[run]] = append(all[index[run]], s)
		}
	}
	for i, series := range all {
		slices.SortStableFunc(series, compareProgress)
		series = slices.CompactFunc(series, func(a, b *sample) bool { return a.at.isKnown() && a.at == b.at && compareProgress(a, b) == 0 })
		if !hasRisingTimestamps(series) {
			// Counters that do not move give no order.
			if sorted := sortByTimestamp(series); sorted != nil && slices.IsSortedFunc(sorted, compareProgress) {
				series = sorted
			}
		}
		all[i] = series
	}
	return all
}

func compareProgress(a, b *sample) int { return cmp.Compare(a.progress(), b.progress()) }

// orderFileSamples reverses the samples of a file that is newest first.
func orderFileSamples(samples []*sample) []*sample {
	if len(samples) < 2 || hasRisingTimestamps(samples) {
		return samples
	}
	reversed := copyReversed(samples)
	isOneRun := samples[0].run() == reversed[0].run()
	if !slices.IsSortedFunc(samples, compareProgress) &&
		(hasRisingTimestamps(reversed) || isOneRun && slices.IsSortedFunc(reversed, compareProgress)) {
		return reversed
	}
	return samples
}

// dropStaleSamples drops the samples from before the last restart. It keeps those of agents that are sampled in turn with the last.
func (a *analysis) dropStaleSamples(doc *settings.Document, samples []*sample) []*sample {
	if len(samples) == 0 {
		return nil
	}
	if last := samples[len(samples)-1]; len(samples) > 1 && last.isTruncationOf(samples[len(samples)-2]) {
		a.skipAt(last.entries[0].place, report.Skipped{Reason: report.SkipNotModelled,
			Message: fmt.Sprintf("The last sample in %s is truncated, and was left out.", doc.File.Name)})
		samples = samples[:len(samples)-1]
	}
	runs := make([]string, len(samples))
	// startIndexes has, for each run, the index of its first sample since its counters last fell.
	startIndexes, lastIndexes := map[string]int{}, map[string]int{}
	for i, s := range samples {
		runs[i] = s.run()
		if previous, seen := lastIndexes[runs[i]]; !seen || compareProgress(samples[previous], s) > 0 {
			startIndexes[runs[i]] = i
		}
		lastIndexes[runs[i]] = i
	}
	lastRunStart := startIndexes[runs[len(runs)-1]]
	var kept, dropped []*sample
	for i, s := range samples {
		if i >= startIndexes[runs[i]] && lastIndexes[runs[i]] >= lastRunStart {
			kept = append(kept, s)
		} else {
			dropped = append(dropped, s)
		}
	}
	if len(dropped) > 0 {
		a.skipAt(dropped[0].entries[0].place, report.Skipped{Reason: report.SkipNotModelled, Message: fmt.Sprintf(
			"The analysis of %s omits %s: truncated, or from before a restart, or from another agent.",
			doc.File.Name, units.Plural(int64(len(dropped)), "sample"))})
	}
	return kept
}

// entryPattern finds components one by one, so that a sample may be cut short, wrapped in other
// JSON, or one of many with dates between them.
var entryPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"([A-Z_]+\.[^"\s]{1,200})"[\s\x{a0}]*:[\s\x{a0}]*(\{[^{}]*\})`)
})

func (a *analysis) readSamples(doc *settings.Document) (samples []*sample) {
	text, done, at := doc.File.Slice(doc.Span), 0, findTimestampAbove(doc)
	for _, m := range entryPattern().FindAllStringSubmatchIndex(text, -1) {
		c := &counters{id: text[m[2]:m[3]], place: place{doc.File, source.Span{Start: doc.Span.Start + m[2], End: doc.Span.Start + m[3]}}}
		at, done = cmp.Or(findLastTimestamp(text[done:m[0]]), at), m[1]
		if kind := c.kind(); kind != "source" && kind != "channel" && kind != "sink" {
			continue // A plugin's counters, whose StartTime must not pass for the time of a sample.
		}
		if !c.decode(text[m[4]:m[5]]) {
			a.skipEntry(c, fmt.Sprintf("%s of %s is not valid JSON.", c.id, doc.File.Name))
			continue
		}
		if name := c.findInvalidCounter(); name != "" {
			a.skipEntry(c, fmt.Sprintf("%s of %s was left out, because its %.80s is not a whole number.", c.id, doc.File.Name, name))
			continue
		}
		if len(samples) == 0 || at.isKnown() || samples[len(samples)-1].byID[c.id] != nil {
			samples = append(samples, &sample{at: at, byID: map[string]*counters{}})
		}
		last := samples[len(samples)-1]
		last.entries, last.byID[c.id], at = append(last.entries, c), c, timestamp{}
	}
	if len(samples) == 0 {
		a.skipDocument(doc, fmt.Sprintf(`%s has no complete entry of Flume's metrics, such as "CHANNEL.c1":{…}.`, doc.File.Name))
		return nil
	}
	// Where the first has no time above it and the last has one below, each time follows its sample.
	if after := findLastTimestamp(text[done:]); !samples[0].at.isKnown() && after.isKnown() {
		for i := len(samples) - 1; i >= 0; i-- {
			samples[i].at, after = after, samples[i].at
		}
	}
	// One timestamp may head the samples of several agents.
	for i := 1; i < len(samples); i++ {
		if !samples[i].at.isKnown() && samples[i-1].at.isKnown() && samples[i].run() != samples[i-1].run() {
			samples[i].at = samples[i-1].at
		}
	}
	return samples
}

func (a *analysis) skipEntry(c *counters, message string) {
	a.skipAt(c.place, report.Skipped{Component: c.label(), Reason: report.SkipUnsupported, Message: message, PreventsPass: true})
}

// decode takes numbers too, since tools that pass the metrics on often unquote them.
func (c *counters) decode(object string) bool {
	var raw map[string]json.RawMessage
	if json.Unmarshal([]byte(strings.ReplaceAll(object, "\u00a0", " ")), &raw) != nil {
		return false
	}
	c.values = make(map[string]string, len(raw))
	for name, value := range raw {
		c.values[name] = strings.Trim(string(value), `"`)
	}
	return true
}
