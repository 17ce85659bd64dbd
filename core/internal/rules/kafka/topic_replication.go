package kafka

import (
	"fmt"

	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
)

// checkTopicReplication compares a topic's replication factor with the broker count of the workload or of its cluster's resource.
func checkTopicReplication(topic part) {
	factor := topic.replicationFactor()
	replicaCount, _ := factor.Int()
	newProblem := func(brokerCount int64) rule.Problem {
		return rule.Problem{
			At:      rule.AtValue(factor),
			Message: fmt.Sprintf("%s needs more brokers than the cluster's %d", factor, brokerCount),
			Details: []string{"The topic cannot be created."},
		}
	}
	broker, hasBroker := topic.broker()
	if hasBroker && len(topic.pass.Cluster(broker.Config)) == 1 {
		stated := broker.fact(settings.FactBrokers, "brokers")
		if brokerCount, isKnown := stated.Int(); isKnown {
			if replicaCount > brokerCount {
				topic.pass.Report(among(both(factor, stated), newProblem(brokerCount)))
			}
			return
		}
	}
	// A factor inherited from the broker is reported on default.replication.factor.
	if topic.pass.Workload == nil || topic.Doc.Facts[settings.FactReplicas] == nil {
		return
	}
	if brokerCount := topic.pass.Resolved().Kafka.Brokers; brokerCount > 0 && replicaCount > brokerCount {
		topic.pass.Report(newProblem(brokerCount))
	}
}
