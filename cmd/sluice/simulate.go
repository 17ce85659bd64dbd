package main

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/cmd/sluice/internal/present"
	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/internal/workspace"
)

type simulateFlags struct {
	*inputFlags
	outputFlags
	scenario report.Scenario
	tuned    bool
}

func (a *app) simulateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate PATH...",
		Short: "Show channel fill, lag and heap through a stall, a burst or a restart",
		Long: `Follow each Flume channel through time at your peak rate, and report when it fills, how far the lag grows,
how long recovery takes and how many events are at risk.

The stall and the burst come from the workload unless you give others. JSON and CSV hold the series.`,
		Example: `  sluice simulate conf/ --rate 8000 --size 800B --stall 30s
  sluice simulate conf/ --tuned
  sluice simulate conf/ --stall 0 --restart 10m --format csv`,
	}
	f := &simulateFlags{inputFlags: addInputFlags(cmd)}
	s := &f.scenario
	seconds := func(into **float64, name, usage string) {
		cmd.Flags().Func(name, usage, func(text string) error {
			d, err := units.ParseDuration(text)
			*into = new(d.Seconds())
			return err
		})
	}
	number := func(into **float64, name, usage string) {
		cmd.Flags().Func(name, usage, func(text string) error {
			n, err := strconv.ParseFloat(text, 64)
			if *into = &n; err != nil {
				return errors.New("it is not a number")
			}
			return nil
		})
	}
	seconds(&s.Duration, "duration", "the `time` to simulate, up to 14d (default: until it has recovered)")
	seconds(&s.Stall, "stall", "the `time` for which the sinks take nothing (default: flume.sinkStall)")
	seconds(&s.StallAt, "stall-at", "the `time` at which the stall starts (default 10s)")
	seconds(&s.Burst, "burst", "the `time` for which traffic runs above its peak (default: the workload's burst)")
	seconds(&s.BurstAt, "burst-at", "the `time` at which the burst starts (default 10s)")
	number(&s.BurstFactor, "burst-factor", "the burst as a `multiple` of the peak (default: the workload's, or 2)")
	seconds(&s.Restart, "restart", "the `time` for which the agent is down")
	seconds(&s.RestartAt, "restart-at", "the `time` at which it goes down (default: the end of the stall)")
	number(&s.Backlog, "backlog", "the `events` that wait in Kafka at the start")
	cmd.Flags().BoolVar(&f.tuned, "tuned", false, "also simulate the configs as sluice tune would leave them")
	f.outputFlags = addFormatFlags(cmd, "text", "json", "csv")
	cmd.RunE = func(_ *cobra.Command, paths []string) error { return a.simulate(f, paths) }
	return cmd
}

func (a *app) simulate(f *simulateFlags, paths []string) error {
	in, err := a.read(f.inputFlags, workspace.Search{Paths: paths})
	if err != nil {
		return err
	}
	result, err := core.Simulate(core.SimulateRequest{Input: in.Input, Scenario: f.scenario, Tuned: f.tuned})
	if err != nil {
		return withTrafficFlags(err)
	}
	err = a.print(f.outputFlags, result, &result.Report, func() {
		if *f.format == "csv" {
			_ = a.out.SeriesCSV(result) // The printer keeps a write error until it is flushed.
			return
		}
		a.out.Simulation(result)
		var failures []report.Finding
		for _, finding := range result.Findings {
			if finding.Severity == report.Error {
				failures = append(failures, finding)
			}
		}
		a.out.Findings(failures)
		if len(failures) < len(result.Findings) {
			a.out.Line(present.Dim, "sluice check shows the warnings and notes.")
		}
		a.out.Summary(&result.Report)
	})
	if err == nil && len(result.Timelines)+len(result.Tuned) == 0 && !result.Has(report.Error) {
		return errors.New("there is nothing to simulate: the traffic reaches no memory, file or Kafka channel with a sink in a whole Flume config")
	}
	return err
}
