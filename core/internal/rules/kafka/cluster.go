package kafka

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/report"
)

const secondBroker = "-- server-2.properties --\nlog.dirs=/srv/kafka2\nbroker.id=2\nzookeeper.connect=zk1.example.net:2181\n"

// eachCluster visits the nodes of each cluster once.
func eachCluster(check func(nodes []part)) func(*rule.Pass) {
	return each(brokers, func(c part) {
		if configs := c.pass.Cluster(c.Config); configs[0] == c.Config {
			check(partsOf(c.pass, configs))
		}
	})
}

func brokersCollide() *rule.Rule {
	return &rule.Rule{
		ID: "kafka/brokers-collide", Severity: report.Warning,
		Summary: "Two nodes of one cluster have the same id, address or data directory.",
		Explanation: "A copied config must change all three. The second node with an id or, on one machine, a directory fails to start. " +
			"With one advertised address, clients that want one broker reach the other.",
		Evidence: "KafkaZkClient.registerBroker, ClusterControlManager.registerBroker and LogManager.lockLogDirs",
		Examples: []rule.Example{{
			Kafka: "3.9.1", Bad: zkBroker + secondBroker + "listeners=PLAINTEXT://mq1.example.net:9092\n",
			Good: zkBroker + secondBroker + "listeners=PLAINTEXT://mq2.example.net:9092\n",
		}},
		Check: eachCluster(func(nodes []part) {
			owners := map[string]pipeline.Value{}
			claim := func(c part, v pipeline.Value, what, effect string) bool {
				owner, taken := owners[what]
				if !taken {
					owners[what] = v
				} else if taken = owner.Config != v.Config; taken {
					c.pass.Report(rule.Problem{
						At: rule.AtValue(v), Message: "another node of this cluster has the same " + what, Details: []string{effect}, Related: []rule.Related{rule.Also(owner)},
					})
				}
				return taken
			}
			for _, c := range nodes {
				if id := c.get("broker.id"); len(nodes) > 1 && id.Known() && id.Setting != nil && !id.Is("-1") {
					claim(c, id, "id, "+id.Text, "The one that starts second is turned away.")
				}
				advertised := c.forClients()
				for _, l := range advertised.list {
					if l.Host != "" && l.Host != "0.0.0.0" && (!pipeline.IsLoopback(l.Host) || c.QuorumIsLocal() || c.Doc.Form == "compose") && advertised.known &&
						claim(c, advertised.Value, fmt.Sprintf("address, %s:%d", l.Host, l.Port), "Clients that want one of them reach the other.") {
						break
					}
				}
				if dirs := c.get("log.dirs"); dirs.Known() && c.QuorumIsLocal() && c.Doc.Form == "properties" {
					claim(c, dirs, "data directory, "+dirs.Text, "The one that starts second cannot lock it.")
				}
			}
		}),
	}
}

func brokersDisagree() *rule.Rule {
	const second = secondBroker + "listeners=PLAINTEXT://mq2.example.net:9092\n"
	const larger = "message.max.bytes=5000000\n"
	return &rule.Rule{
		ID: "kafka/brokers-disagree", Severity: report.Warning,
		Summary: "Brokers of one cluster differ in a setting that should be the same on all.",
		Explanation: "A partition follows the settings of whichever broker leads it, so its behaviour changes when leadership moves. " +
			"Silence the rule during a rolling change.",
		Evidence: "LogManager, which builds each topic's defaults from its own broker's config",
		Examples: []rule.Example{{Kafka: "3.9.1", Bad: zkBroker + larger + second, Good: zkBroker + larger + second + larger}},
		Check: eachCluster(func(nodes []part) {
			nodes = slices.DeleteFunc(nodes, func(c part) bool { return !c.HoldsData() })
			for i := 1; i < len(nodes); i++ {
				for _, key := range []string{"message.max.bytes", "min.insync.replicas", "log.retention.ms", "log.cleanup.policy", "inter.broker.listener.name"} {
					first, other := nodes[0].get(key), nodes[i].get(key)
					if first.Known() && other.Known() && first.Text != other.Text && (first.Setting != nil || other.Setting != nil) {
						first, other = first.Root(), other.Root()
						nodes[i].pass.Report(rule.Problem{
							At: rule.AtValue(other), Message: fmt.Sprintf("%s here, but %s on another broker of the cluster", other, first),
							Details: []string{"What happens to a record depends on which broker has it."}, Related: []rule.Related{rule.Also(first)},
						})
					}
				}
			}
		}),
	}
}

func partsOf(p *rule.Pass, configs []*pipeline.Config) []part {
	parts := make([]part, len(configs))
	for i, config := range configs {
		parts[i] = part{config, p}
	}
	return parts
}

// clusterSize is how many brokers a cluster has.
type clusterSize struct {
	count int64
	// known is true where the input shows all of them: a form or the workload says so, or one compose
	// file holds them with no replicas left to a scheduler. Otherwise count is those in sight.
	known bool
	// alone is true for one broker with its quorum on its own machine, which is likely all there is.
	alone bool
}

// bounded reports whether there is reason to take count for all the brokers.
func (s clusterSize) bounded() bool { return s.known || s.alone }

type clusterSizes map[*pipeline.Config]clusterSize

func (c part) clusterSize() clusterSize {
	sizes, nodes := *rule.Shared(c.pass, func(*rule.Pass) *clusterSizes { return &clusterSizes{} }), c.pass.Cluster(c.Config)
	size, counted := sizes[nodes[0]]
	if !counted {
		size = countBrokers(partsOf(c.pass, nodes))
		sizes[nodes[0]] = size
	}
	return size
}

func countBrokers(nodes []part) clusterSize {
	size := clusterSize{known: true}
	for _, node := range nodes {
		if !node.HoldsData() {
			continue
		}
		if stated, ok := node.fact(settings.FactBrokers, "brokers").Int(); ok {
			size.count += stated
			continue
		}
		size.count++
		size.known = size.known && !node.Doc.IsImported // The services that extend it are not tied to its cluster.
		size.known = size.known && node.Doc.Form == "compose" && node.Quorum() != "" && node.Get("broker.id").Setting != nil && node.Get("broker.id").Known()
	}
	size.known = size.known && size.count > 0
	if w := nodes[0].pass.Workload; !size.known && w != nil && w.Kafka.Brokers > 0 {
		return clusterSize{count: w.Kafka.Brokers, known: true}
	}
	size.alone = !size.known && len(nodes) == 1 && nodes[0].complete() && nodes[0].QuorumIsLocal()
	return size
}
