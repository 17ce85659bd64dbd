package main

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/cmd/sluice/internal/safefile"
	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/internal/workspace"
)

type diagnoseFlags struct {
	*inputFlags
	outputFlags
	interval     time.Duration
	saveWorkload string
}

func (a *app) diagnoseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diagnose PATH...",
		Short: "Find the root cause in logs, Flume metrics and consumer lag",
		Long: `Explain the errors in Kafka and Flume logs, causes first, and say where events pile up. Give the configs too, to get the line and the value to set.

It reads logs of any layout and size (also .gz), Flume's /metrics, and kafka-consumer-groups --describe. - is standard input.`,
		Example: `  sluice diagnose logs/flume.log conf/
  kubectl logs kafka-0 | sluice diagnose -
  sluice diagnose metrics-1.json metrics-2.json --interval 30s
  sluice diagnose lag.txt --save-workload sluice.yaml`,
	}
	f := &diagnoseFlags{inputFlags: addInputFlags(cmd), outputFlags: addOutputFlags(cmd)}
	cmd.Flags().DurationVar(&f.interval, "interval", 0, "the `time` between samples that carry no timestamps, such as 30s")
	cmd.Flags().StringVar(&f.saveWorkload, "save-workload", "", "write the measured traffic to this new `file`, for sluice tune")
	cmd.RunE = func(_ *cobra.Command, paths []string) error { return a.diagnose(f, paths) }
	return cmd
}

func (a *app) diagnose(f *diagnoseFlags, paths []string) error {
	in, err := a.read(f.inputFlags, workspace.Search{Paths: paths, Logs: true})
	if err != nil {
		return err
	}
	defer in.found.Close()
	result, err := core.Diagnose(core.DiagnoseRequest{Input: in.Input, Streams: in.found.Streams, IntervalSeconds: f.interval.Seconds()})
	if err != nil {
		return err
	}
	printed := a.print(f.outputFlags, result, &result.Report, func() { a.out.Diagnosis(result, f.saveWorkload == "") })
	if f.saveWorkload == "" {
		return printed
	}
	if result.Workload == "" {
		return errors.New("no workload was saved. " + cmp.Or(result.Unsaved, "That takes two or more samples of metrics or lag, with timestamps or --interval."))
	}
	return cmp.Or(a.save([]safefile.Change{{Path: f.saveWorkload, Content: result.Workload}}), printed)
}
