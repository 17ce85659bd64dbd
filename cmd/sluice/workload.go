package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/workload"
	"github.com/sluice/sluice/internal/workspace"
)

// workloadFlags state versions and traffic.
type workloadFlags struct {
	versions            release.Versions
	file                string
	rate, size, maxSize string
	fields              []string
}

func addWorkloadFlags(cmd *cobra.Command) *workloadFlags {
	f := &workloadFlags{}
	cmd.Flags().SortFlags = false
	versionFlags(cmd, &f.versions)
	cmd.Flags().StringVar(&f.file, "workload", "", "read traffic and assumptions from this sluice.yaml `file`")
	cmd.Flags().StringVar(&f.rate, "rate", "", "peak `rate` in events per second or in bytes, such as 20000 or 200MB/s")
	cmd.Flags().StringVar(&f.size, "size", "", "average event `size`, such as 800B or 1KB")
	cmd.Flags().StringVar(&f.maxSize, "max-size", "", "largest event `size`, such as 10MiB")
	cmd.Flags().StringArrayVar(&f.fields, "set", nil, "set any `field=value` of sluice.yaml, such as flume.sinkStall=30s")
	completeFlag(cmd, "set", func() (fields []string) {
		for _, field := range workload.Fields() {
			fields = append(fields, field.Path+"=\t"+field.Title)
		}
		return fields
	})
	return f
}

// workload returns the --workload file, or nil, and the fields that the other flags set over it.
func (a *app) workload(f *workloadFlags) (w *workload.Workload, values map[string]string, err error) {
	if values, err = f.values(); err != nil || f.file == "" {
		return nil, values, err
	}
	file, err := workspace.ReadFile(f.file, a.stdin)
	if err != nil {
		return nil, nil, err
	}
	w, err = workload.Parse(file.Name, file.Text)
	return w, values, err
}

// values tries each value alone, so that an error can name its flag.
func (f *workloadFlags) values() (map[string]string, error) {
	type setting struct{ flag, path, value string }
	settings := []setting{
		{"rate", "traffic.peakEventsPerSecond", f.rate}, {"size", "traffic.averageEventSize", f.size}, {"max-size", "traffic.maxEventSize", f.maxSize},
	}
	for _, field := range f.fields {
		path, value, _ := strings.Cut(field, "=")
		if _, isField := workload.FieldAt(path); value == "" && isField {
			return nil, fmt.Errorf("--set %s: write it as field=value", path)
		} else if value == "" {
			// The argument is not echoed, because it may be a value with a credential.
			return nil, errors.New("--set: write it as field=value, such as flume.sinkStall=30s")
		}
		settings = append(settings, setting{"set", path, value})
	}
	values := map[string]string{}
	for _, s := range settings {
		if s.value == "" {
			continue
		}
		if err := new(workload.Workload).Set(s.path, s.value); err != nil {
			return nil, fmt.Errorf("--%s: %w", s.flag, err)
		}
		values[s.path] = s.value
	}
	return values, nil
}

// withTrafficFlags says how to state traffic on the command line, where that is what is missing.
func withTrafficFlags(err error) error {
	if errors.Is(err, core.ErrNoTraffic) {
		return fmt.Errorf("%w, in sluice.yaml or with --rate and --size", err)
	}
	return err
}
