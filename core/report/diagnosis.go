package report

// Diagnosis is what logs, metrics and lag show beyond their findings.
type Diagnosis struct {
	// Steps put the first remedy of each cause into service, where there are configs to change.
	Steps []Step `json:"steps,omitempty"`
	// Triage is the questions to ask of a full channel, in order. It is empty when none is full.
	Triage []TriageStep `json:"triage,omitempty"`
	// Measurements are the figures read or worked out from metrics and lag.
	Measurements []Measurement `json:"measurements,omitempty"`
	// Trends has an entry for each consumer group and topic, and for each Flume channel, that is in two or more samples.
	Trends []BacklogTrend `json:"trends,omitempty"`
	// Workload is a sluice.yaml with the measured traffic, or empty if no true input rate was measured.
	Workload string `json:"workload,omitempty"`
	// Unsaved says why there is no Workload, where a rate was measured but is only a lower bound.
	Unsaved string `json:"unsaved,omitempty"`
}

// TriageStep is one question about a full channel. Nothing that it advises loses data.
type TriageStep struct {
	Question string `json:"question"`
	// Answer is what the input shows, or empty if it does not tell.
	Answer string `json:"answer,omitempty"`
	// AtFault marks an answer that explains the full channel.
	AtFault bool `json:"atFault,omitempty"`
	// Advice says how to find out, and what to do.
	Advice string `json:"advice"`
}

// Measurement is one figure about one part.
type Measurement struct {
	// Part is such as `channel "c1"` or `group "billing" on topic "orders"`.
	Part  string  `json:"part"`
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	// Unit is "events", "events/s", "%" or "s".
	Unit string `json:"unit"`
	// LowerBound marks a rate that a full channel held down.
	LowerBound bool `json:"lowerBound,omitempty"`
}

// BacklogTrend is the change in a consumer group's lag on one topic, or in the size of a Flume channel.
type BacklogTrend struct {
	// Part is as in Measurement.
	Part    string `json:"part"`
	Group   string `json:"group,omitempty"`
	Topic   string `json:"topic,omitempty"`
	Channel string `json:"channel,omitempty"`
	Total   Trend  `json:"total"`
	// Partitions are those with a committed offset in the last sample, in ascending order. A channel has none.
	Partitions []PartitionTrend `json:"partitions,omitempty"`
}

// PartitionTrend is the change in the lag of one partition.
type PartitionTrend struct {
	Partition int64 `json:"partition"`
	Trend
}

// Trend is the change in a backlog between two samples. From, To and Change are in events.
type Trend struct {
	// Direction is the sign of Change, however small.
	Direction Direction `json:"direction"`
	From      int64     `json:"from"`
	To        int64     `json:"to"`
	Change    int64     `json:"change"`
	// Rates is nil if the time between the samples is unknown, or if OffsetReset is true.
	Rates *TrendRates `json:"rates,omitempty"`
	// WithinJitter marks a change that periodic commits or batches explain.
	WithinJitter bool `json:"withinJitter,omitempty"`
	// OffsetReset marks a change across an offset that went back.
	OffsetReset bool `json:"offsetReset,omitempty"`
	// Summary states the trend for display.
	Summary string `json:"summary"`
}

// TrendRates are in events per second, over Seconds.
type TrendRates struct {
	Seconds float64 `json:"seconds"`
	Input   float64 `json:"input"`
	Output  float64 `json:"output"`
	// Net is the rate at which the backlog grows. It is negative while the backlog falls.
	Net float64 `json:"net"`
}

// Direction is the sign of a Trend.
type Direction string

// The directions. UnknownDirection is for a partition that is in only one sample.
const (
	Increasing       Direction = "increasing"
	Decreasing       Direction = "decreasing"
	Unchanged        Direction = "unchanged"
	UnknownDirection Direction = "unknown"
)
