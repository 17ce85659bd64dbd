package traffic

import (
	"fmt"

	"github.com/sluice/sluice/core/internal/flow"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/units"
)

func brokerDiskFills() *rule.Rule {
	const cluster = "kafka:\n  brokers: 3\n  broker:\n    disk: 1500GB\n"
	return &rule.Rule{
		ID: "traffic/broker-disk-fills", Severity: report.Warning,
		Summary: "The brokers' disks fill before retention deletes anything",
		Explanation: "A cluster stores its mean write rate, times the retention, times the replication factor. Kafka does not delete " +
			"early when space runs short: a full log directory goes offline, and a broker stops when all of its have.\n\nShorten " +
			"the retention, which deletes data, or add disk or brokers. The verdict needs `kafka.broker.disk` and the number of " +
			"brokers. Without them a note gives the space needed.",
		Evidence: "UnifiedLog and LogManager in Kafka 3.9",
		Examples: []rule.Example{{Bad: topic("retention.ms=604800000") + traffic("8000", cluster), Good: topic("retention.ms=86400000") + traffic("8000", cluster)}},
		Check:    withWorkload(checkBrokerDisk),
	}
}

func checkBrokerDisk(p *rule.Pass, m *flow.Model) {
	var largest flow.Log
	var total, most units.Bytes
	var logs []flow.Log
	for _, log := range m.Logs() {
		stored, _ := sizing.StoredBytes(log.Write, log.Keeps, log.Replicas)
		if stored > 0 && log.Tiered {
			p.CannotCheck("The disk usage of a topic with remote.storage.enable was not evaluated, since tiered storage is not modelled.")
		} else if stored > 0 {
			if logs, total = append(logs, log), units.Sum(total, stored); stored > most {
				most, largest = stored, log
			}
		}
	}
	if total == 0 {
		return
	}
	w := m.Workload
	_, brokers := m.Cluster()
	_, working := sizing.StoredBytes(largest.Write, largest.Keeps, largest.Replicas)
	problem := rule.Problem{At: rule.AtValue(largest.Limit), Details: []string{sentence(working)}}
	needs := fmt.Sprintf("%s of retention needs %s", largest.Keeps, total)
	if largest.Keeps == units.Forever {
		daily, _ := sizing.StoredBytes(largest.Write, units.Day, largest.Replicas)
		needs, problem.Details = fmt.Sprintf("unlimited retention adds %s a day", daily), nil
	}
	assumeDefault(p, m, w.PathOf(largest.Flow, "averageEventsPerSecond"), "Disk use follows the %s rate all day", "peak")
	assumeDefault(p, m, w.PathOf(largest.Flow, "compressedSize"), "Events are stored at %s of their size", largest.Flow.CompressedSize)
	if !largest.ReplicasSupplied {
		assumeDefault(p, m, "kafka.replicationFactor", "Each partition has %s", units.Plural(largest.Replicas, "replica"))
	}
	space := units.Times(w.Kafka.Broker.Disk, brokers) - w.Kafka.Existing.DiskUsed
	switch usable := space - units.Part(w.Reserves.FreeDisk, units.Times(w.Kafka.Broker.Disk, brokers)); {
	case brokers == 0 || !w.Stated("kafka.broker.disk") && total > usable:
		problem.Severity, problem.Message = report.Note, needs+" across the brokers"
		problem.Details = append(problem.Details, "State kafka.brokers and kafka.broker.disk to learn when the disks fill.")
	case total > space:
		full := fillsAfter(logs, space)
		problem.Message = fmt.Sprintf("disk full on day %d: %s, but %s have %s", int64(full/units.Day)+1, needs, units.Plural(brokers, "broker"), max(space, 0))
		problem.Details = append(problem.Details, fmt.Sprintf("With partitions spread evenly the disks are full after %s, and the brokers stop.", full))
		problem.Details = append(problem.Details, fmt.Sprintf("To keep %s free, keep at most %s of data, or add disk or brokers.", w.Reserves.FreeDisk, fillsAfter(logs, usable)))
	case total > usable:
		problem.Severity = report.Note
		problem.Message = fmt.Sprintf("%s of the brokers' %s, which leaves less than %s free", needs, space, w.Reserves.FreeDisk)
	default:
		return
	}
	p.Report(problem)
}

// fillsAfter is when logs that start empty first hold more than space. Each stops growing at its retention.
func fillsAfter(logs []flow.Log, space units.Bytes) units.Duration {
	early, late := units.Duration(0), units.Forever
	for late-early > units.Second {
		middle := early + (late-early)/2
		var total units.Bytes
		for _, log := range logs {
			stored, _ := sizing.StoredBytes(log.Write, min(middle, log.Keeps), log.Replicas)
			total = units.Sum(total, stored)
		}
		if total > space {
			late = middle
		} else {
			early = middle
		}
	}
	return early
}

func retentionTooShort() *rule.Rule {
	const outage = "reserves:\n  readerOutage: 24h\n"
	return &rule.Rule{
		ID: "traffic/retention-too-short", Severity: report.Warning,
		Summary: "Kafka deletes events before a reader that was down can get to them",
		Explanation: "Kafka deletes by age or size whether or not anyone has read the data. A reader that comes back too late finds " +
			"its offset gone and, by default, skips to the end. `retention.bytes` counts for each partition, and at a high rate it " +
			"can come long before the time limit.\n\nThe retention is compared with `reserves.readerOutage` and `kafka.retention`. " +
			"If neither is stated, a retention below the default outage gets a note.",
		Evidence: "UnifiedLog.deleteOldSegments in Kafka 3.9",
		Examples: []rule.Example{
			{Bad: topic("retention.ms=21600000") + traffic("8000", outage), Good: topic("retention.ms=172800000") + traffic("8000", outage)},
			{
				Bad:  topic("retention.ms=172800000\nretention.bytes=1073741824") + traffic("8000", outage+"kafka:\n  partitions: 12\n"),
				Good: topic("retention.ms=172800000\nretention.bytes=107374182400") + traffic("8000", outage+"kafka:\n  partitions: 12\n"),
			},
		},
		Check: withWorkload(func(p *rule.Pass, m *flow.Model) {
			for _, log := range m.Logs() {
				checkRetention(p, m, log)
			}
		}),
	}
}

func checkRetention(p *rule.Pass, m *flow.Model, log flow.Log) {
	problem := rule.Problem{At: rule.AtValue(log.Limit)}
	wanted, path := m.Wanted(log.Flow)
	if wanted == 0 && log.Flow.HasRate() {
		wanted, path, problem.Severity = m.Workload.Reserves.ReaderOutage, "the default reserves.readerOutage", report.Note
	}
	if log.Keeps >= wanted {
		return
	}
	problem.Message = fmt.Sprintf("%s keeps %s of events, less than the %s of %s", log.Limit.Root(), log.Keeps, wanted, path)
	if log.BySize {
		problem.Details = []string{fmt.Sprintf("That is for %s, written at %s in all.", units.Plural(log.Partitions, "partition"), log.Write)}
	}
	changes := log.Keep(wanted)
	problem.Details = append(problem.Details, "A reader that is down for longer never sees the oldest events.",
		fmt.Sprintf("Set %s = %s, if the disks have room.", changes[0].Key, changes[0].After))
	problem.Fixes = []report.Fix{rule.Judgement("Keep "+wanted.String()+" of events", changes...)}
	p.Report(problem)
}
