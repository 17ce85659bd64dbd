// Package rates reads Flume's metrics and consumer-group tables, and works out where events pile up and why.
package rates

import (
	"math"

	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

// Result is what the samples of one pipeline show.
type Result struct {
	// Findings come causes first.
	Findings     []report.Finding
	Measurements []report.Measurement
	Trends       []report.BacklogTrend
	// Full is true when some channel is full or filling.
	Full bool
	// Sinks, Stall, Bytes and Surge say whether a sink is missing, whether one has slowed, whether
	// puts fail below capacity, and whether the input has risen.
	Sinks, Stall, Bytes, Surge Clue

	topics, sources []inflow
}

// Clue answers one question about a full channel. Answer is empty when the samples do not tell.
type Clue struct {
	Answer  string
	AtFault bool
}

// note keeps the first answer that finds a fault, or else the first of all.
func (c *Clue) note(atFault bool, answer string) {
	if c.Answer == "" || atFault && !c.AtFault {
		*c = Clue{answer, atFault}
	}
}

type analysis struct {
	Result
	pass *rule.Pass
	// interval is the stated seconds between samples, or 0.
	interval float64
	// measuredTopics keeps a topic that several groups read from counting twice.
	measuredTopics map[string]bool
	// skipped has the entries that skipOnce has recorded.
	skipped map[report.Skipped]bool
}

// Analyse reads a pipeline's metrics and lag. It adds to the pass only what it could not work out.
func Analyse(pass *rule.Pass, interval float64) *Result {
	a := analysis{pass: pass, interval: interval, measuredTopics: map[string]bool{}, skipped: map[report.Skipped]bool{}}
	var metrics, lag []*settings.Document
	for _, doc := range pass.Documents {
		switch doc.Role {
		case settings.Metrics:
			metrics = append(metrics, doc)
		case settings.Lag:
			lag = append(lag, doc)
		default:
		}
	}
	for _, series := range a.readMetrics(metrics) {
		a.judgeAgent(series)
	}
	for _, series := range a.readLag(lag) {
		a.judgeGroup(series)
	}
	return &a.Result
}

// place is where a sample says something.
type place struct {
	file *source.File
	span source.Span
}

func (a *analysis) report(r *rule.Rule, at place, key string, problem rule.Problem) {
	own := rule.Pass{Rule: r}
	problem.At = rule.Location{File: at.file, Span: at.span, Key: key}
	own.Record(problem)
	a.Findings = append(a.Findings, own.Findings...)
}

// skipOnce records entry unless another series of the same file already has.
func (a *analysis) skipOnce(entry report.Skipped) {
	if !a.skipped[entry] {
		a.skipped[entry] = true
		a.pass.Skip(entry)
	}
}

func (a *analysis) skipAt(at place, entry report.Skipped) {
	a.pass.SkipAt(rule.Location{File: at.file, Span: at.span}, entry)
}

// skipDocument records that nothing in doc could be read.
func (a *analysis) skipDocument(doc *settings.Document, message string) {
	a.skipAt(place{doc.File, doc.Span}, report.Skipped{Reason: report.SkipNoSettings, Message: message, PreventsPass: true})
}

func roundToHundredths(value float64) float64 { return math.Round(value*100) / 100 }

func (a *analysis) measure(part, name string, value float64, unit string) *report.Measurement {
	a.Measurements = append(a.Measurements, report.Measurement{Part: part, Name: name, Value: roundToHundredths(value), Unit: unit})
	return &a.Measurements[len(a.Measurements)-1]
}

func perSecond(rate float64) string { return units.Rate(roundToHundredths(rate)).String() }

func duration(seconds float64) string {
	const longest = 100 * 365 * 24 * 3600
	if seconds >= 10 {
		seconds = math.Round(seconds)
	}
	return (units.Duration(math.Round(min(seconds, longest)*10)) * units.Second / 10).String()
}
