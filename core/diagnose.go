package core

import (
	"io"

	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/diagnose"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// DiagnoseRequest asks why a pipeline fails. Its files may be logs, Flume metrics, consumer-group
// tables and configs, in any mix.
type DiagnoseRequest struct {
	Input
	// Streams are logs of any length, each read once and not kept.
	Streams []Stream `json:"-"`
	// IntervalSeconds is the time between samples of metrics or lag that carry no timestamps.
	IntervalSeconds float64 `json:"intervalSeconds,omitempty"`
	// OneRelease is as in CheckRequest.
	OneRelease bool `json:"oneRelease,omitempty"`
}

// Stream is a log that is too long to hold in memory.
type Stream struct {
	Name   string
	Reader io.Reader
}

// DiagnoseResult has the findings of the logs, metrics and lag, root causes first, and then those
// of the configs.
type DiagnoseResult struct {
	report.Report
	report.Diagnosis
}

// Diagnose finds root causes and their remedies. Given only configs, it returns what Check does.
func Diagnose(request DiagnoseRequest) (_ *DiagnoseResult, err error) {
	defer check.Guard(&err)
	if interval := request.IntervalSeconds; interval != 0 && !(interval >= 0.001 && interval <= 1e9) {
		return nil, &workload.Error{Path: "intervalSeconds", Message: "the interval between samples must be at least 1 ms and at most 30 years"}
	}
	streams := make([]diagnose.Stream, len(request.Streams))
	for i, stream := range request.Streams {
		streams[i] = diagnose.Stream(stream)
	}
	r, diagnosis, err := diagnose.Run(request.internal(), diagnose.Options{Streams: streams, Interval: request.IntervalSeconds, OneRelease: request.OneRelease})
	if err != nil {
		return nil, err
	}
	check.ConcludeDiagnosis(r)
	check.LimitFindings(r)
	return &DiagnoseResult{Report: *r, Diagnosis: diagnosis}, nil
}
