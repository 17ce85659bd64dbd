package kafka

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
)

func singleReplica() *rule.Rule {
	const cluster = zkBroker + "default.replication.factor=2\n"
	const second = secondBroker + "listeners=PLAINTEXT://mq2.example.net:9092\n"
	return &rule.Rule{
		ID: "kafka/single-replica", Severity: report.Warning,
		Summary: "A cluster of several brokers keeps one copy of a topic.",
		Explanation: "Kafka's sample file sets the factor of the offsets topic to 1, and it often stays. One broker's outage then stops the consumer " +
			"groups that it coordinates, however well their topics are replicated. `default.replication.factor`, a cluster on one machine, " +
			"and a cluster that is only suggested by the size of its quorum, get a note.",
		Evidence: "config/server.properties; GroupCoordinator",
		Examples: []rule.Example{{Kafka: "3.9.1", Bad: cluster + "offsets.topic.replication.factor=1\n" + second, Good: cluster + "offsets.topic.replication.factor=2\n" + second}},
		Check: eachCluster(func(nodes []part) {
			size := nodes[0].clusterSize()
			count := size.count
			i := slices.IndexFunc(nodes, func(node part) bool { return node.HoldsData() })
			if i < 0 || count < 2 && (size.bounded() || strings.Count(nodes[i].Quorum(), ",") < 2) {
				return
			}
			c, copies := nodes[i], int64(3)
			if count == 2 {
				copies = 2
			}
			note := func(key, effect string, severity report.Severity) {
				if factor := c.get(key); factor.Is("1") {
					c.pass.Report(rule.Problem{
						At: rule.AtValue(factor), Severity: severity, Message: fmt.Sprintf("%s keeps one copy in a cluster of several nodes", factor),
						Details: []string{effect, "A higher factor holds for new topics only: add replicas to those that exist."},
						Fixes:   []report.Fix{set(factor, copies)},
					})
				}
			}
			severity := report.Warning
			if count < 2 || c.QuorumIsLocal() || c.Doc.Form == "compose" {
				severity = report.Note
			}
			note("offsets.topic.replication.factor", "While one broker is down, the consumer groups that it coordinates stop.", severity)
			if c.get("auto.create.topics.enable").Is("true") && c.get("min.insync.replicas").Is("1") {
				note("default.replication.factor", "A topic that is created automatically is unavailable while its broker is down, and lost with its disk.", report.Note)
			}
		}),
	}
}

func controllerDecidesMinISR() *rule.Rule {
	const quorum = "controller.quorum.voters=1@ctl1.example.net:9093\ncontroller.listener.names=CONTROLLER\nlog.dirs=/srv/kafka\n"
	const cluster = "-- server.properties --\nnode.id=2\nprocess.roles=broker\ndefault.replication.factor=3\nmin.insync.replicas=2\n" + quorum +
		"-- controller.properties --\nnode.id=1\nprocess.roles=controller\nlisteners=CONTROLLER://ctl1.example.net:9093\n" + quorum
	return &rule.Rule{
		ID: "kafka/controller-decides-min-isr", Severity: report.Warning,
		Summary: "Brokers set `min.insync.replicas`, but their controllers have another value, which wins.",
		Explanation: "Eligible leader replicas are on in clusters created from 4.1. The controller then copies its own `min.insync.replicas` into a " +
			"cluster-wide setting, which overrides the brokers' files. On a running cluster, change that setting with `kafka-configs.sh`.",
		Evidence: "ConfigurationControlManager.maybeGenerateElrSafetyRecords; KIP-966",
		Examples: []rule.Example{{Kafka: "4.1.0", Bad: cluster, Good: cluster + "min.insync.replicas=2\n"}, {Kafka: "4.0.0", Good: cluster}},
		Check: eachCluster(func(nodes []part) {
			i := slices.IndexFunc(nodes, func(node part) bool { return node.HoldsData() && node.given("min.insync.replicas") })
			if i < 0 {
				return
			}
			wanted := nodes[i].get("min.insync.replicas")
			for _, c := range nodes {
				if own := c.visible("min.insync.replicas"); !c.HoldsData() && c.Version.AtLeast("4.1") && own.Known() && wanted.Known() && own.Text != wanted.Text {
					c.pass.Report(rule.Problem{
						At: rule.AtValue(own), Message: fmt.Sprintf("this controller's %s overrides the brokers' %s", own, wanted.Text),
						Details: []string{"That holds for a cluster created on 4.1 or later."}, Related: []rule.Related{rule.Also(wanted)},
						Fixes: []report.Fix{set(own, wanted.Text)},
					})
				}
			}
		}),
	}
}

func replicationExceedsBrokers() *rule.Rule {
	const local = serverFile + "broker.id=1\nzookeeper.connect=localhost:2181\n"
	const oneCopy = "offsets.topic.replication.factor=1\n"
	return &rule.Rule{
		ID: "kafka/replication-exceeds-brokers", Severity: report.Warning,
		Summary: "A topic needs more replicas than the cluster has brokers.",
		Explanation: "Such a topic cannot be created. The offsets topic wants 3 replicas by default, so on a single broker producing works " +
			"but no consumer group ever does. The size of the cluster is known from a compose file, an operator's resource or `kafka.brokers` " +
			"in the workload. A lone broker whose ZooKeeper or controller is on localhost gets a note.",
		Evidence: "AdminUtils.assignReplicasToBrokers and StripedReplicaPlacer; for the offsets topic from 0.11",
		Examples: []rule.Example{{Kafka: "3.9.1", Bad: local, Good: local + oneCopy}},
		Check: func(p *rule.Pass) {
			eachCluster(checkReplicationFits)(p)
			each(topics, checkTopicReplication)(p)
		},
	}
}

func checkReplicationFits(nodes []part) {
	i := slices.IndexFunc(nodes, func(node part) bool { return node.HoldsData() })
	if i < 0 {
		return
	}
	c, severity := nodes[i], report.Warning
	size := c.clusterSize()
	if !size.bounded() {
		return
	}
	if size.alone {
		severity = report.Note
	}
	for _, topic := range []struct{ key, effect string }{
		{"offsets.topic.replication.factor", "The offsets topic cannot be created, so no consumer group can work."},
		{"default.replication.factor", "No topic can be created with the default factor."},
		{"transaction.state.log.replication.factor", "The transaction log cannot be created, so transactions cannot work."},
	} {
		factor := c.get(topic.key)
		copies, _ := factor.Int()
		internal := topic.key != "default.replication.factor"
		if copies <= size.count || internal && c.Version.Before("0.11") || !factor.IsSet() && strings.HasPrefix(topic.key, "transaction") {
			continue
		}
		c.pass.Report(rule.Problem{
			At: rule.AtValue(factor), Severity: severity, Message: fmt.Sprintf("%s needs more brokers than the %d in sight", factor, size.count),
			Details: []string{topic.effect}, Fixes: []report.Fix{set(factor, size.count)},
		})
	}
}

func evenQuorum() *rule.Rule {
	const node = kraftBase + "process.roles=controller\nlisteners=CONTROLLER://ctl1.example.net:9093\ncontroller.quorum.voters=1@ctl1.example.net:9093,2@ctl2.example.net:9093"
	return &rule.Rule{
		ID: "kafka/even-quorum", Severity: report.Note,
		Summary:     "An even number of controllers survives no more failures than one fewer.",
		Explanation: "A quorum needs a majority. Two controllers both have to be up; three survive one failure, and five survive two.",
		Evidence:    "KafkaRaftClient",
		Examples:    []rule.Example{{Kafka: "4.3.1", Bad: node + "\n", Good: node + ",3@ctl3.example.net:9093\n"}},
		Check: eachCluster(func(nodes []part) {
			if ids, voters := nodes[0].voterIDs(); len(ids) > 0 && len(ids)%2 == 0 {
				nodes[0].pass.Report(rule.Problem{
					At: rule.AtValue(voters), Message: fmt.Sprintf("%d controllers survive no more failures than %d", len(ids), len(ids)-1),
					Details: []string{fmt.Sprintf("Use %d to survive one more.", len(ids)+1)},
				})
			}
		}),
	}
}
