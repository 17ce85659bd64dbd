// Package plan turns a workload into complete configs. It first sizes the pipeline, recording the
// working of each choice, and then writes the files from that design.
package plan

import (
	"cmp"

	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/workload"
)

// Previous is the state of a deployment that a new plan must preserve. Its zero value stands for a first plan.
type Previous struct {
	Topics map[string]workload.LockedTopic
	// Reserved is the component names that are in use, as "agent.name".
	Reserved map[string]bool
	// Versions are the running releases of Kafka and Flume. They apply where the workload states none.
	Versions release.Versions
	Quorum   string
	// FileFormat is the format that the HDFS sinks write. It applies where the workload states none.
	FileFormat workload.FileFormat
	// Requested becomes Lock.Requested. It defaults to the workload's fields.
	Requested map[string]string

	// minPartitions is set for the topics that would otherwise get fewer partitions than they have.
	minPartitions map[string]int64
}

// Result is a plan with its lock. Lock is nil if the plan is a refusal.
type Result struct {
	*report.Plan
	Lock *workload.Lock
}

// Make plans a valid workload. One that cannot be met gives a plan that holds the refusal. One that lacks a required field is an
// error of type workload.Errors.
func Make(w *workload.Workload, previous Previous) (Result, error) {
	if err := Validate(w); err != nil {
		return Result{}, err
	}
	d, no := sizeDesign(w, previous)
	if no != nil {
		return Result{Plan: d.refused(no)}, nil
	}
	p := d.report()
	lock := d.buildLock(p.Files)
	p.Files = append(p.Files, d.buildManifestFile(), buildLockFile(lock))
	return Result{p, lock}, nil
}

// Validate returns, as workload.Errors, what a valid workload lacks for a plan.
func Validate(w *workload.Workload) error {
	if errs := unplannable(w.Resolve()); len(errs) > 0 {
		return errs
	}
	return nil
}

// sizeDesign sizes a workload without lowering a partition count. It applies a minimum only to a topic that needs one, so that
// unchanged inputs give an unchanged design.
func sizeDesign(w *workload.Workload, previous Previous) (*design, *refusal) {
	previous.minPartitions = map[string]int64{}
	for {
		d := newDesign(w, previous)
		if no := firstRefusal(d.checkPartitionCounts, d.size); no != nil {
			no.previous = previous
			return d, no
		}
		minimumCount := len(previous.minPartitions)
		for _, f := range d.flows {
			if f.partitions < f.locked.Partitions {
				previous.minPartitions[f.Topic] = f.locked.Partitions
			}
		}
		if len(previous.minPartitions) == minimumCount {
			return d, nil
		}
	}
}

// design is a sized pipeline.
type design struct {
	*workload.Resolved
	given    *workload.Workload
	previous Previous
	book

	software
	flows []*flow
	// largest is the largest record of any stream. The streams share their clients, and so one size chain.
	largest sizing.Record
	chain   chain
	inSync  int64

	producer writer
	// consumer, shippers and collectors are nil where the plan has none.
	consumer             *reader
	shippers, collectors *tier
	cluster              cluster

	// assumed, headed and byID serve the writing of files.
	assumed []report.Assumption
	headed  map[string]int
	byID    map[string]*entry
}

func newDesign(w *workload.Workload, previous Previous) *design {
	d := &design{Resolved: w.Resolve(), given: w, previous: previous}
	d.Kafka.Version = cmp.Or(d.Kafka.Version, previous.Versions.Kafka)
	d.Flume.Version = cmp.Or(d.Flume.Version, previous.Versions.Flume)
	for _, stream := range d.Flows {
		f := &flow{Flow: stream, partitions: max(1, stream.Partitions)}
		if f.Topic = cmp.Or(f.Topic, d.Kafka.Topic); len(d.Flows) > 1 {
			f.suffix = "/" + f.Topic
		}
		f.minPartitions = previous.minPartitions[f.Topic]
		d.flows = append(d.flows, f)
	}
	d.assignTopics()
	return d
}

// size makes every choice. After a refusal the design holds only what was settled before it.
func (d *design) size() *refusal {
	d.allowForLargeEvents()
	if no := firstRefusal(d.chooseSoftware, d.chooseDurability, d.sizeChain); no != nil {
		return no
	}
	// Brokers, partitions and buffers depend on each other, so go round until they stop changing.
	// They only grow, and settle in two or three rounds.
	const mostRounds = 12
	settled := d.book
	d.cluster.brokers, d.cluster.needed = d.Kafka.ReplicationFactor, d.Kafka.ReplicationFactor
	for range mostRounds {
		before, partitions := d.cluster, d.totalPartitions()
		d.book = settled.copied()
		if no := firstRefusal(d.sizeProducers, d.sizeShippers, d.sizeWrites, d.sizeFewestPartitions, d.sizeCollectors, d.sizePartitions, d.sizeConsumers, d.sizeBrokers); no != nil {
			return no
		}
		if before.brokers == d.cluster.brokers && before.needed == d.cluster.needed && partitions == d.totalPartitions() {
			break
		}
	}
	return firstRefusal(d.checkFixedBrokers, d.checkSpread)
}

func firstRefusal(steps ...func() *refusal) *refusal {
	for _, step := range steps {
		if no := step(); no != nil {
			return no
		}
	}
	return nil
}

// fewest returns a count from least to most that is enough where one fewer is not, or false if it
// finds none. It tries small counts first.
func fewest(least, most int64, enough func(int64) bool) (int64, bool) {
	low, high := least-1, least
	for step := int64(1); high > most || !enough(high); step *= 2 {
		if high >= most {
			return 0, false
		}
		low, high = high, min(high+step, most)
	}
	for high-low > 1 {
		if middle := low + (high-low)/2; enough(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high, true
}
