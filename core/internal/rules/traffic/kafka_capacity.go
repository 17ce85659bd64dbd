package traffic

import (
	"fmt"

	"github.com/sluice/sluice/core/internal/flow"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/units"
)

func newBrokerNetworkRule() *rule.Rule {
	const cluster = "kafka:\n  brokers: 3\n  replicationFactor: 3\n  partitions: 60\n  broker:\n    network: "
	return &rule.Rule{
		ID: "traffic/broker-network-saturated", Severity: report.Warning, Leads: true,
		Summary: "The peak write rate exceeds the brokers' network bandwidth",
		Explanation: "Every replica of a record arrives over a broker's network: the leader's from the producer, and each follower's " +
			"from the leader. If that exceeds the inbound bandwidth of all brokers together, no broker setting helps.\n\nAdd brokers " +
			"or bandwidth, or compress in the producer and state `traffic.compressedSize`. The rule needs the number of brokers. " +
			"It reports a note unless `kafka.broker.network` is stated.",
		Evidence: "Arithmetic on the workload",
		Examples: []rule.Example{{
			Bad:  topic("retention.ms=3600000") + traffic("200000", cluster+"1Gbit/s\n"),
			Good: topic("retention.ms=3600000") + traffic("200000", cluster+"10Gbit/s\n"),
		}},
		Check: withWorkload(checkBrokerNetwork),
	}
}

func checkBrokerNetwork(p *rule.Pass, m *flow.Model) {
	_, brokerCount := m.Cluster()
	loads := m.ListStreamLoads()
	if brokerCount == 0 || len(loads) == 0 {
		return
	}
	var written, inbound units.ByteRate
	for _, load := range loads {
		written = units.Sum(written, load.PeakBytes)
		inbound = units.Sum(inbound, units.Times(load.PeakBytes, min(load.ReplicaCount, brokerCount)))
	}
	bandwidth := m.Workload.Kafka.Broker.Network
	capacity := units.Times(bandwidth, brokerCount)
	if inbound <= capacity {
		return
	}
	problem := rule.Problem{
		At: rule.AtValue(loads[0].Config.Get("")),
		Message: fmt.Sprintf("the brokers receive %s at the peak, but the network of %s allows %s",
			inbound, units.Plural(brokerCount, "broker"), capacity),
		Details: []string{
			fmt.Sprintf("Producers write %s, which is %s with replication. Each broker has %s.", written, inbound, bandwidth),
			fmt.Sprintf("That takes at least %s with no headroom, or a faster network, or compression in the producers.",
				units.Plural(units.DivUp(inbound, bandwidth), "broker")),
		},
	}
	if !m.Workload.Stated("kafka.broker.network") {
		problem.Severity = report.Note
	}
	assumeDefault(p, m, "kafka.broker.network", "Each broker's network has %s", bandwidth)
	assumeCompression(p, m, loads[0])
	p.Record(problem)
}

func newPartitionRateRule() *rule.Rule {
	const resource = "-- topic.yaml --\nkind: KafkaTopic\nmetadata:\n  name: clicks\nspec:\n  partitions: "
	return &rule.Rule{
		ID: "traffic/too-few-partitions", Severity: report.Warning,
		Summary: "A topic's peak write rate per partition exceeds `kafka.partitionRate`",
		Explanation: "A partition has one leader, one log and one consumer in each group, so more brokers do not raise its throughput. " +
			"The default of `kafka.partitionRate` is a rule of thumb: state the rate that you have measured if it differs.\n\n" +
			"Add partitions. That changes which partition a key maps to. A count that the workload fixes is a deliberate " +
			"choice, as it is for `sluice plan`, and gets a note.",
		Evidence: "Arithmetic on the workload, with the formula that `sluice plan` uses",
		Examples: []rule.Example{{
			Bad:  resource + "2\n" + traffic("200000", ""),
			Good: resource + "18\n" + traffic("200000", ""),
		}},
		Check: withWorkload(checkPartitionRate),
	}
}

func checkPartitionRate(p *rule.Pass, m *flow.Model) {
	maxRate := m.Workload.Kafka.PartitionRate
	for _, load := range m.ListStreamLoads() {
		partitionCount := m.Partitions(load.Stream)
		if load.Config.Doc.Role != settings.Topic || partitionCount == 0 {
			continue
		}
		assumeDefault(p, m, "kafka.partitionRate", "One partition sustains %s, a rule of thumb", maxRate)
		requiredCount, derivation := sizing.Partitions(load.PeakBytes, maxRate)
		if requiredCount <= partitionCount {
			continue
		}
		problem := rule.Problem{
			At: rule.AtValue(load.Config.Get("")),
			Message: fmt.Sprintf("%s on %s is %s per partition, but kafka.partitionRate is %s",
				load.PeakBytes, units.Plural(partitionCount, "partition"), sizing.PerMachine(load.PeakBytes, partitionCount), maxRate),
			Details: []string{sentence(derivation), "Add partitions, which changes the partition of existing keys, or state a measured rate."},
		}
		if load.Stream.Partitions > 0 {
			problem.Severity = report.Note
		} else {
			problem.At = rule.AtKey(load.Config.Doc.Facts[settings.FactPartitions])
		}
		assumeCompression(p, m, load)
		p.Record(problem)
	}
}

func assumeCompression(p *rule.Pass, m *flow.Model, load flow.StreamLoad) {
	assumeDefault(p, m, m.Workload.PathOf(load.Stream, "compressedSize"), "Events are stored at %s of their size", load.Stream.CompressedSize)
}
