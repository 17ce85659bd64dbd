package present

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

// Simulation writes the scenario, then each channel's outcome, beside the tuned one if there is one.
func (p *Printer) Simulation(r *core.SimulateResult) {
	if len(r.Pipelines) == 0 {
		return
	}
	p.Line(Bold, "%s", scenarioSentence(r.Scenario))
	p.Blank()
	for _, now := range r.Timelines {
		p.timeline(now, "")
	}
	for _, tuned := range r.Tuned {
		p.timeline(tuned, ", after tuning")
	}
}

func scenarioSentence(s report.Scenario) string {
	time := func(seconds *float64) units.Duration { return units.Duration(*seconds * float64(units.Second)) }
	var events []string
	if *s.Backlog > 0 {
		events = append(events, "a backlog of "+units.Plural(int64(*s.Backlog), "event"))
	}
	if *s.Burst > 0 {
		events = append(events, fmt.Sprintf("%g times the peak for %s from %s", *s.BurstFactor, time(s.Burst), time(s.BurstAt)))
	}
	if *s.Stall > 0 {
		events = append(events, fmt.Sprintf("a sink stall of %s at %s", time(s.Stall), time(s.StallAt)))
	}
	if *s.Restart > 0 {
		events = append(events, fmt.Sprintf("a restart of %s at %s", time(s.Restart), time(s.RestartAt)))
	}
	if len(events) == 0 {
		events = []string{"no disturbance"}
	}
	return fmt.Sprintf("%s at the peak rate, with %s.", time(s.Duration), strings.Join(events, " and "))
}

func (p *Printer) timeline(t report.Timeline, suffix string) {
	p.Line(Bold, "%s: agent %q, %s channel %q%s", t.File, t.Agent, t.Type, t.Channel, suffix)
	for _, sentence := range t.Summary {
		p.Line(Plain, "  %s", sentence)
	}
	for _, figure := range t.Figures {
		p.Part(Dim, "    %-16s ", figure.Name)
		p.Line(Plain, "%s", figure.Value)
	}
	p.sparkline("Fill over time", t.Points, t.Capacity, func(point report.Point) int64 { return point.Fill })
	p.sparkline("Lag over time", t.Points, t.Outcome.PeakLag, func(point report.Point) int64 { return point.Lag })
	p.Blank()
}

// sparkline draws a level against its top, with four points to a character.
func (p *Printer) sparkline(name string, points []report.Point, top int64, level func(report.Point) int64) {
	if top == 0 {
		return
	}
	bars := []rune("▁▂▃▄▅▆▇█")
	var line []rune
	for stretch := range slices.Chunk(points[1:], 4) {
		var highest int64
		for _, point := range stretch {
			highest = max(highest, min(level(point), top))
		}
		line = append(line, bars[(highest*int64(len(bars)-1)+top/2)/top])
	}
	p.Part(Dim, "    %-16s ", name)
	p.Line(Plain, "%s", string(line))
}

// SeriesCSV writes every point of every timeline as one table.
func (p *Printer) SeriesCSV(r *core.SimulateResult) error {
	rows := [][]string{{"config", "file", "agent", "channel", "seconds", "fill", "lag", "heap_bytes", "delivered", "files", "refused_puts"}}
	for i, t := range slices.Concat(r.Timelines, r.Tuned) {
		config := "current"
		if i >= len(r.Timelines) {
			config = "tuned"
		}
		for _, point := range t.Points {
			row := []string{config, textCell(t.File), textCell(t.Agent), textCell(t.Channel), strconv.FormatFloat(point.Time, 'f', -1, 64)}
			for _, n := range []int64{point.Fill, point.Lag, point.Heap, point.Delivered, point.Files, point.RefusedPuts} {
				row = append(row, strconv.FormatInt(n, 10))
			}
			rows = append(rows, row)
		}
	}
	return csv.NewWriter(p).WriteAll(rows)
}

// textCell keeps a spreadsheet from running a name as a formula.
func textCell(name string) string {
	if name = visible(name); len(name) > 1 && strings.ContainsAny(name[:1], "=+-@\t") {
		return "'" + name
	}
	return name
}
