package upgrade

import (
	"slices"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/release"
)

const (
	stageDetachAgents = "detach-agents"
	flumeZooKeeperKey = "zookeeperConnect"
)

// needsDetachment reports whether a component would still connect to ZooKeeper at each start once the brokers have left it.
// Flume 1.6 cannot run without ZooKeeper, and the rewrite for 2.0 removes the key itself.
func (u *upgrade) needsDetachment(c *pipeline.Component, flume release.Version) bool {
	return u.leavesZooKeeper && c.Type == "kafka" && c.Kind != pipeline.Sink && written(c.Config, flumeZooKeeperKey) != "" &&
		flume.AtLeast("1.7") && flume.Before("2.0")
}

// planAgentDetachment follows the agents' own stage, in which they copy their offsets from ZooKeeper.
func (u *upgrade) planAgentDetachment() []stage {
	detach := stage{
		kind: stageDetachAgents, Title: "Remove ZooKeeper from the agents' Kafka sources and channels", NoReturn: true,
		Details: []string{
			"First wait until each group has committed an offset for every partition, as kafka-consumer-groups.sh --describe shows.",
			"An offset that is only in ZooKeeper is lost. With zookeeperConnect, a component cannot start once ZooKeeper is gone.",
		},
		advance: func(s *clusterState) { s.detachesAgents = true },
	}
	for _, agent := range u.Agents {
		if slices.ContainsFunc(agent.Components(), func(c *pipeline.Component) bool { return u.needsDetachment(c, u.flumeTarget(agent)) }) {
			detach.Restarts = append(detach.Restarts, agent.Doc.File.Name)
		}
	}
	if len(detach.Restarts) == 0 {
		return nil
	}
	return []stage{detach}
}

// detachFromZooKeeper gives a source the brokers' addresses, which it otherwise looks up in ZooKeeper.
func (r *rewrite) detachFromZooKeeper(c *pipeline.Component) {
	const addressKey = "kafka.bootstrap.servers"
	r.dropKeys("Kafka 4 has no ZooKeeper, so the offsets must be in Kafka already.", flumeZooKeeperKey)
	if r.Whole && c.Kind == pipeline.Source && !r.sets(addressKey) {
		address := r.u.knownAddress(c.Consumer)
		if address == "" {
			address = r.input(inputBrokers, addressKey)
		}
		r.put(addressKey, address)
	}
}
