package plan

import (
	"slices"

	"github.com/sluice/sluice/core/internal/sizechain"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

// flow is one stream with what the plan chose for it.
type flow struct {
	workload.Flow
	// suffix tells its workings from those of other streams. It is empty if there is only one.
	suffix string
	// fewestPartitions is what the topic needs before Flume's readers are counted.
	fewestPartitions, partitions int64
	consumers                    int64
	// locked is the topic's state in the lock file. minPartitions is its partition count, if the traffic needs fewer.
	locked        workload.LockedTopic
	minPartitions int64
	// consumerBound is true when the consumers decide the fewest partitions.
	consumerBound bool
	// peakWrite and averageWrite are the bytes that one copy of the log grows by.
	peakWrite, averageWrite units.ByteRate
}

func (f *flow) id(name string) string { return name + f.suffix }

func (f *flow) title(name string) string {
	if f.suffix == "" {
		return name
	}
	return name + " for " + f.Topic
}

// String names the flow in a sentence.
func (f *flow) String() string { return `topic "` + f.Topic + `"` }

func (f *flow) record() sizing.Record { return recordOf(f.Traffic, f.AverageEventSize) }

func recordOf(t workload.Traffic, value units.Bytes) sizing.Record {
	return sizechain.ShapeOf(t).WithValue(int64(value))
}

// paths returns the fields that give a flow the named values.
func (d *design) paths(f *flow, names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = d.PathOf(f.Flow, name)
	}
	return paths
}

// allPaths is paths over every flow.
func (d *design) allPaths(names ...string) (paths []string) {
	for _, f := range d.flows {
		paths = append(paths, d.paths(f, names...)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// instant is the rate to size for where nothing buffers: a burst may use the reserve that the peak leaves.
func (d *design) instant(t workload.Traffic) units.Rate {
	return max(t.PeakEventsPerSecond, t.BurstEventsPerSecond.Scale(int64(d.Reserves.Utilisation), 100))
}

func (d *design) totalPartitions() (n int64) {
	for _, f := range d.flows {
		n += f.partitions
	}
	return n
}
