package rates

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

// The counters of a channel.
const (
	size     = "ChannelSize"
	attempts = "EventPutAttemptCount"
	puts     = "EventPutSuccessCount"
	takes    = "EventTakeSuccessCount"
	tries    = "EventTakeAttemptCount"
)

// The thresholds are rules of thumb. A channel that refuses batches is seldom at exactly 100%.
const (
	highFill    = 80
	brimFill    = 95
	longSeconds = 60
	// longSamples stands in for longSeconds in a series without times.
	longSamples = 3
	// A rate has changed when it is a quarter above or a fifth below the earlier one.
	changedRatio = 1.25
)

// fill is in percent, and 0 for a channel with no capacity, whose own figure is the largest double.
func fill(c *counters) float64 {
	if c.count("ChannelCapacity") == 0 {
		return 0
	}
	return 100 * float64(c.count(size)) / float64(c.count("ChannelCapacity"))
}

// judgeChannel reports whether the channel may have held its sources back.
func (a *analysis) judgeChannel(c track, missing []*pipeline.Component) (heldBack bool) {
	last, end := c.last(), len(c.samples)-1
	if last.values["Open"] == "false" || last.values["Closed"] == "true" || last.count("Unhealthy") > 0 {
		a.report(channelClosed(), last.place, c.key("dataDirs"), rule.Problem{
			Message: last.label() + " is closed or unhealthy", Related: c.related("checkpointDir", "dataDirs"),
			Details: []string{"It takes and gives nothing. Unless it is still replaying its data files after a start, the agent's log names the error."},
		})
		return true
	}
	refuses := c.refusesPuts()
	heldBack = refuses || slices.ContainsFunc(c.samples, func(s *counters) bool { return fill(s) >= highFill })
	if last.count("ChannelCapacity") > 0 {
		a.measure(last.label(), "fill", fill(last), "%")
	}
	if c.times != nil {
		a.measure(last.label(), "input", c.rate(puts, 0, end), "events/s").LowerBound = heldBack
		a.measure(last.label(), "output", c.rate(takes, 0, end), "events/s")
	}
	if _, hasSize := last.values[size]; hasSize && end > 0 {
		a.Trends = append(a.Trends, report.BacklogTrend{Part: last.label(), Channel: last.name(), Total: c.buildBacklog().toTrend()})
	}
	_, countsTakes := last.values[tries]
	switch start, grows := c.growthStart(); {
	case countsTakes && last.count(tries) == 0 && last.count(size) > 0:
		a.reportUndrained(c, missing)
	case refuses && fill(last) < highFill && !slices.ContainsFunc(c.samples, func(s *counters) bool { return fill(s) >= highFill }):
		a.reportRefusals(c)
	case fill(last) >= brimFill || fill(last) >= highFill && !grows:
		a.reportFill(c)
	case grows:
		a.reportGrowth(c, start)
	}
	return heldBack
}

// refusesPuts tells refusals from a batch in flight, which also counts as attempted and not yet put.
func (c track) refusesPuts() bool {
	end := len(c.samples) - 1
	inFlight := int64(10000)
	if c.config != nil {
		if n, ok := c.config.TransactionCapacity().Int(); ok {
			inFlight = n * int64(max(1, len(c.config.Sources)))
		}
	}
	if end == 0 {
		refused := c.last().count(attempts) - c.last().count(puts)
		return refused > inFlight && refused > c.last().count(puts)
	}
	refused := c.change(attempts, 0, end) - c.change(puts, 0, end)
	return refused > inFlight || refused > 0 && c.change(puts, 0, end) == 0 && c.samples[0].count(attempts) > c.samples[0].count(puts)
}

// growthStart returns the sample from which the backlog has only risen, and whether it rose by more
// than the ebb and flow of batches.
func (c track) growthStart() (start int, grows bool) {
	end := len(c.samples) - 1
	for start = end; start > 0 && c.change(size, start-1, start) > c.change(puts, start-1, start)/20; {
		start--
	}
	grown := c.change(size, start, end)
	// An idle sink sleeps for 5 s at most, so one that has not tried for thrice that is stuck.
	const longestSleep = 5
	isStuck := c.times != nil && c.times[end]-c.times[start] >= 3*longestSleep && c.last().count(tries) > 0 && c.change(tries, start, end) == 0
	capacity := c.last().count("ChannelCapacity")
	if grown > 0 && (isStuck || grown >= min(capacity/5, 1000)) {
		return start, capacity > 0
	}
	// Slower growth shows only over the whole series.
	return 0, capacity > 0 && c.buildBacklog().isGrowing()
}

// buildBacklog returns the history of the channel's size. Its jitter is a second of input, or a transaction if that is more.
func (c track) buildBacklog() backlog {
	end := len(c.samples) - 1
	b := backlog{written: c.change(puts, 0, end), read: c.change(takes, 0, end)}
	for _, s := range c.samples {
		b.sizes = append(b.sizes, s.count(size))
	}
	if c.times != nil {
		b.seconds = c.times[end]
	}
	transactionSize := int64(1000)
	if c.config != nil {
		if n, ok := c.config.TransactionCapacity().Int(); ok {
			transactionSize = n
		}
	}
	b.jitter = b.estimateJitter(1, min(transactionSize, c.last().count("ChannelCapacity")/5))
	return b
}

func holding(c *counters) string {
	return fmt.Sprintf("%s of %s events", units.Count(c.count(size)), units.Count(c.count("ChannelCapacity")))
}

func (a *analysis) reportUndrained(c track, missing []*pipeline.Component) {
	a.Full = true
	last := c.last()
	a.Sinks.note(true, "No sink has ever tried to take from "+last.label()+".")
	if c.config != nil && slices.ContainsFunc(c.config.Sinks, func(sink *pipeline.Component) bool { return slices.Contains(missing, sink) }) {
		return
	}
	a.report(noSink(), last.place, "channel", rule.Problem{
		Message: fmt.Sprintf("no sink drains %s, which holds %s", last.label(), holding(last)),
		Details: []string{"Its sink was dropped at load, or names another channel. Mend the config in place: a restart loses what a memory channel holds."},
	})
}

func (a *analysis) reportRefusals(c track) {
	a.Full = true
	last := c.last()
	message := fmt.Sprintf("%s refuses puts although it holds only %s", last.label(), holding(last))
	a.Bytes.note(true, "The metrics show that "+message+".")
	a.report(putsRefused(), last.place, c.key("byteCapacity"), rule.Problem{
		Message: message, Related: c.related("byteCapacity", "transactionCapacity"),
		Details: []string{
			fmt.Sprintf("It has taken %s of %s tries. The gap counts retries, and is no loss where the source tries again.", units.Count(last.count(puts)), units.Count(last.count(attempts))),
			"Either byteCapacity is spent, or a batch is larger than transactionCapacity, or it was full between samples. The log says which.",
		},
	})
}

func (a *analysis) reportFill(c track) {
	last, end := c.last(), len(c.samples)-1
	since := end
	for since > 0 && fill(c.samples[since-1]) >= highFill {
		since--
	}
	problem := rule.Problem{Message: fmt.Sprintf("%s is %d%% full, with %s", last.label(), int(fill(last)), holding(last)), Related: c.related("capacity")}
	isLong := end-since+1 >= longSamples
	if c.times != nil && since < end {
		isLong = c.times[end]-c.times[since] >= longSeconds
		problem.Message += ", and has been over 80% for " + duration(c.times[end]-c.times[since])
	}
	switch shrunk := -c.change(size, 0, end); {
	case fill(last) < brimFill && shrunk > last.count("ChannelCapacity")/20:
		problem.Severity = report.Note
		problem.Details = []string{"It is draining, as it does after a stall or a restart."}
		if c.times != nil {
			problem.Details[0] += " At this rate it is empty in " + duration(float64(last.count(size))/-c.rate(size, 0, end)) + "."
		}
	case fill(last) < brimFill && !isLong:
		problem.Severity = report.Note
		problem.Details = []string{"That is normal for a short while. Sample it for a minute or more to see whether it stays."}
	default:
		a.Full = true
		problem.Details = append(a.whyItFills(c, max(0, end-1)), "A full channel holds its sources to the sinks' pace, so the input rate seen here is only a lower bound.")
	}
	a.report(channelFull(), last.place, c.key("capacity"), problem)
}

func (a *analysis) reportGrowth(c track, start int) {
	a.Full = true
	last, end := c.last(), len(c.samples)-1
	message := fmt.Sprintf("the backlog in %s grew by %s, to %s", last.label(), units.Count(c.change(size, start, end)), holding(last))
	if c.times != nil {
		growth := c.rate(size, start, end)
		left := float64(last.count("ChannelCapacity")-last.count(size)) / growth
		a.measure(last.label(), "backlog growth", growth, "events/s")
		a.measure(last.label(), "time to full", left, "s")
		message = fmt.Sprintf("the backlog in %s grows by %s, so it is full in %s", last.label(), perSecond(growth), duration(left))
	}
	a.report(backlogGrowing(), last.place, c.key("capacity"), rule.Problem{
		Message: message, Related: c.related("capacity"),
		Details: append(a.whyItFills(c, start), "A larger capacity only puts that off: the sinks have to take what comes in."),
	})
}

// whyItFills compares the rates from a sample on with those of the first interval, if that was calm.
func (a *analysis) whyItFills(c track, from int) []string {
	end, label := len(c.samples)-1, c.last().label()
	if _, counted := c.last().values[takes]; end == 0 || !counted {
		return []string{"One sample does not show why. A series, with the time above each sample, does."}
	}
	if c.change(takes, from, end) == 0 {
		answer := "The sinks of " + label + " have stopped: they took nothing between the samples."
		a.Stall.note(true, answer)
		return []string{answer}
	}
	if c.times == nil {
		return nil
	}
	// The first interval is calm if the backlog then grew little, beside its input or beside what followed.
	isCalm := end > 1 && fill(c.samples[1]) < highFill &&
		(c.change(size, 0, 1) <= c.change(puts, 0, 1)/20 || 10*c.rate(size, 0, 1) < c.rate(size, 1, end))
	if isCalm {
		from = max(from, 1)
	}
	in, out := c.rate(puts, from, end), c.rate(takes, from, end)
	sentences := []string{fmt.Sprintf("%s come in and %s go out.", perSecond(in), perSecond(out))}
	if !isCalm {
		return append(sentences, "A series that starts before the backlog would show whether the source surged or the sinks slowed.")
	}
	inBefore, outBefore := c.rate(puts, 0, 1), c.rate(takes, 0, 1)
	surged, slowed := in > inBefore*changedRatio, out*changedRatio < outBefore
	surge := fmt.Sprintf("The input to %s went from %s to %s.", label, perSecond(inBefore), perSecond(in))
	stall := fmt.Sprintf("The output of %s went from %s to %s.", label, perSecond(outBefore), perSecond(out))
	a.Surge.note(surged, surge)
	a.Stall.note(slowed, stall)
	if surged {
		sentences = append(sentences, "The source surged. "+surge)
	}
	if slowed {
		sentences = append(sentences, "The sinks slowed. "+stall)
	}
	return sentences
}
