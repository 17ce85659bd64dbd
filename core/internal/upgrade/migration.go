package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/release"
)

// bridge is the last release that runs with ZooKeeper and can migrate from it.
func bridge() release.Version { return catalog.Resolve(release.Kafka, release.MustParse("3.9")) }

// oldestBridge is the release that Kafka's migration guide requires.
const oldestBridge = "3.9.1"

// runsOnZooKeeper says so where that is only assumed.
func (u *upgrade) runsOnZooKeeper(broker *pipeline.Config) bool {
	if mayUseZooKeeper(broker) && broker.Version.AtLeast("2.8") && broker.Line("zookeeper.connect") == nil && broker.Doc.Form != strimzi {
		u.Assume("The brokers use ZooKeeper. If they use KRaft, skip the migration.")
	}
	return mayUseZooKeeper(broker)
}

func isMigrating(node *pipeline.Config) bool {
	return strings.EqualFold(written(node, migrationKey), "true")
}

// hasMigratingBroker reports whether some broker has entered migration mode or left ZooKeeper.
func (c *cluster) hasMigratingBroker() bool {
	return slices.ContainsFunc(c.nodes, func(node *pipeline.Config) bool {
		return node.HoldsData() && (isMigrating(node) || node.HasRole("broker"))
	})
}

// planMigration lists the stages that a cluster on ZooKeeper has not yet passed. They run on the release via.
func (c *cluster) planMigration(via release.Version) (stages []stage) {
	if c.lead.Doc.Form == strimzi {
		return []stage{{
			kind: stageFinalize, Title: "Have Strimzi's operator migrate the cluster to KRaft", NoReturn: true,
			Details: []string{fmt.Sprintf("Follow its guide, on an operator that still supports both ZooKeeper and Kafka %s.", line(via))},
			advance: func(s *clusterState) { s.mode, s.controllers = brokersOnKRaft, controllersFinal },
		}}
	}
	if !c.hasMigratingBroker() {
		stages = append(stages, c.planControllerStart(via))
	}
	return append(stages, c.planMigrationMode(), stage{
		kind: stageKRaftBrokers, Title: "Restart the brokers as KRaft brokers, one at a time",
		Details: []string{
			fmt.Sprintf("They stay on %s. The controllers keep ZooKeeper up to date, so you can still roll back.", via), oneAtATime,
		},
		Restarts: c.listBrokerFiles(), advance: func(s *clusterState) { s.mode = brokersOnKRaft },
	}, c.planFinalization())
}

func (c *cluster) planControllerStart(via release.Version) stage {
	start := stage{
		kind: stageStartControllers, Title: fmt.Sprintf("Start the KRaft controllers on %s, in migration mode", via),
		Details:  []string{"On each controller's host, format its storage with the id of the running cluster, and start it."},
		Restarts: c.listControllerFiles(), advance: func(s *clusterState) { s.controllers = controllersMigrating },
	}
	if !c.procedure.managed {
		c.addFormatCommands(&start, start.Restarts)
	}
	if len(start.Restarts) == 0 {
		start.Details = append(start.Details, "Include a broker's complete config to get the controllers' configs.")
	}
	start.Details = append(start.Details, c.describeControllerSecurity()...)
	return start
}

func (c *cluster) planMigrationMode() stage {
	enter := stage{
		kind: stageMigrationMode, Title: "Restart the brokers in migration mode, one at a time",
		Details: []string{
			oneAtATime, `After the last, wait for the active controller to log "Completed migration of metadata from ZooKeeper to KRaft".`,
			`If it keeps logging "No registration found for controller", restart the controller that the message names.`,
		},
		Settings: []string{setting(migrationKey, "true")}, Restarts: c.listBrokerFiles(),
		advance: func(s *clusterState) { s.mode = brokersMigrating },
	}
	if slices.ContainsFunc(c.nodes, func(node *pipeline.Config) bool { return strings.Contains(node.Get("log.dirs").Text, ",") }) {
		enter.Details = append(enter.Details, "Repair failed log directories first: in this mode a broker shuts down if any of them fails.")
	}
	return enter
}

func (c *cluster) planFinalization() stage {
	return stage{
		kind: stageFinalize, Title: "Finalize the migration", NoReturn: true,
		Details: []string{
			"Restart the controllers one at a time, without zookeeper.metadata.migration.enable and the other zookeeper settings.",
			"From then on the cluster cannot roll back to ZooKeeper.",
		},
		Restarts: c.listControllerFiles(), advance: func(s *clusterState) { s.controllers = controllersFinal },
	}
}
