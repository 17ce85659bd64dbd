package upgrade

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/release"
)

// planClientStages returns the stages of the agents and clients in the cluster's pipelines. Each has an advance function.
func (c *cluster) planClientStages() (stages []stage) {
	for _, u := range c.upgrades {
		for _, s := range slices.Concat(u.planAgentStages(), u.planAgentDetachment(), u.planOffsetMigration(), u.planClientMoves()) {
			if index := slices.IndexFunc(stages, func(other stage) bool { return other.Title == s.Title }); index >= 0 {
				stages[index].Restarts = append(stages[index].Restarts, s.Restarts...)
			} else {
				stages = append(stages, s)
			}
		}
	}
	return stages
}

func (u *upgrade) planAgentStages() (stages []stage) {
	for _, planned := range u.agentStages() {
		s := stage{Stage: planned, kind: stageAgents, advance: func(s *clusterState) {
			if u.moves[release.Flume] {
				s.flume = u.to.Flume
			}
		}}
		for _, agent := range u.Agents {
			s.Restarts = append(s.Restarts, agent.Doc.File.Name)
		}
		stages = append(stages, s)
	}
	return stages
}

func storesOffsetsInZooKeeper(client *pipeline.Config) bool {
	return client.Component == catalog.ScalaConsumer && client.Version.AtLeast("0.8") && written(client, "offsets.storage") != "kafka"
}

// needsOffsetMigration reports whether a consumer's Java successor would find no committed offsets.
func (u *upgrade) needsOffsetMigration(client *pipeline.Config) bool {
	return storesOffsetsInZooKeeper(client) && !isRewritten(client, release.MustParse("2.0"))
}

// planOffsetMigration follows "Migrating offsets from ZooKeeper to Kafka" in the documentation of Kafka 0.8.2 to 1.1.
func (u *upgrade) planOffsetMigration() []stage {
	migrate := stage{
		kind: stageMigrateOffsets, Title: "Restart the Scala consumers so that they commit their offsets to Kafka too",
		Details: []string{
			"Wait until every group has committed an offset for each partition, as kafka-consumer-groups.sh --describe shows.",
			"The Java consumer does not read offsets in ZooKeeper, and would start from auto.offset.reset.",
			"Scala and Java consumers cannot share a group, so in the next stage stop all of a group's consumers before you start a new one.",
		},
		Settings: []string{setting("offsets.storage", "kafka"), setting("dual.commit.enabled", "true")},
	}
	var via release.Version
	for _, consumer := range u.Consumers {
		if u.target(consumer).Before("2.0") || !u.needsOffsetMigration(consumer) {
			continue
		}
		migrate.Restarts = append(migrate.Restarts, consumer.Doc.File.Name)
		if consumer.Version.Before("0.8.2") {
			via = catalog.Resolve(release.Client, release.MustParse("0.8.2"))
		}
	}
	if len(migrate.Restarts) == 0 {
		return nil
	}
	if !via.IsZero() {
		migrate.Details = append(migrate.Details,
			fmt.Sprintf("Move them to the Scala client of %s for this: earlier ones lack offsets.storage.", via))
	}
	migrate.advance = func(s *clusterState) { s.dualCommit, s.client = true, via }
	return []stage{migrate}
}

// planClientMoves returns one stage for each client, with equal titles for those that move together.
func (u *upgrade) planClientMoves() (stages []stage) {
	for _, client := range u.moving(u.clientsInOrder()) {
		to, product := u.target(client), client.Component.Product()
		s := stage{
			kind: stageClients, Title: fmt.Sprintf("Move the consumers, then the producers, to %s %s", product.Title(), to),
			Restarts: []string{client.Doc.File.Name}, advance: func(s *clusterState) { s.client = to },
		}
		switch {
		case product != release.Client:
			s.kind, s.advance = stageLibrdkafka, func(s *clusterState) { s.librdkafka = to }
		case client.Version.Before("0.8"):
			s.Title = fmt.Sprintf("Rebuild the clients against Kafka %s", to)
			s.Details = []string{"Their API changed with 0.8, and the jar must be the one for your version of Scala."}
		case to.AtLeast("4.0"):
			s.Details = []string{"Clients of 4.x need Java 11."}
		}
		stages = append(stages, s)
	}
	return stages
}
