package upgrade

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/pipeline"
)

// composeProcedure upgrades the services of a Compose file, each stage by recreating containers.
var composeProcedure = &procedure{
	applies:        func(c *cluster) bool { return c.listContainers(composeForm) != nil },
	plan:           planComposeStages,
	rewriteNode:    (*rewrite).rewriteService,
	addControllers: (*rewrite).addControllerServices,
	defaultVoters:  (*cluster).chooseComposeVoters,
}

const stagePersistData = "persist-data"

func planComposeStages(c *cluster, stages []stage) []stage {
	containers := c.listContainers(composeForm)
	lead := c.u.findContainer(c.lead)
	var brokers, controllers []string
	for _, n := range containers {
		if n.config.HoldsData() {
			brokers = append(brokers, n.formatRecreation(n.getName()))
		} else {
			controllers = append(controllers, n.formatRecreation(n.getName()))
		}
	}
	for _, controller := range c.listNewControllers() {
		controllers = append(controllers, lead.formatRecreation(lead.getControllerService(controller)))
	}
	stages = dropReachedRestarts(stages, containers)
	recreatesNodes := false
	hasControllers := !c.needsControllers()
	for i := range stages {
		switch s := &stages[i]; s.kind {
		case stageRestart:
			c.adaptRestart(s, lead)
			s.Commands = brokers
			if hasControllers {
				s.Commands = slices.Concat(controllers, brokers)
			}
		case stageRaiseProtocol, stageRaiseFormat, stageMigrationMode:
			s.Commands = brokers
		case stageKRaftBrokers:
			s.Details = []string{"The controllers keep ZooKeeper up to date, so you can still roll back.", oneAtATime}
			s.Commands = brokers
		case stageStartControllers:
			c.adaptControllerStart(s, lead, controllers)
			hasControllers = true
		case stageFinalize:
			c.adaptFinalization(s, lead, controllers)
		case stageRaiseMetadata:
			c.adaptMetadataRaise(s, lead)
			continue
		default:
			continue
		}
		recreatesNodes = true
		stages[i].Restarts = c.listFiles(func(*pipeline.Config) bool { return true })
	}
	if !recreatesNodes {
		return stages
	}
	for _, n := range containers {
		c.u.reportComposeProblems(n)
	}
	for _, in := range []input{inputControllerPassword, inputNodePrincipals} {
		if strings.Contains(c.u.inputs.values[in.name], "$") {
			c.u.block(lead.locateImage(), fmt.Sprintf("the input %s contains $, which Compose would interpolate", in.name),
				"Supply a value without $.")
		}
	}
	if persist, isNeeded := planDataPersistence(containers); isNeeded {
		return append([]stage{persist}, stages...)
	}
	return stages
}

// formatCompose returns a docker compose command for the node's file, to be run in that file's directory.
// A file with a default name is not named, since --file would leave out its override file.
func (n *nodeContainer) formatCompose(arguments string) string {
	name := path.Base(strings.ReplaceAll(n.config.Doc.File.Name, `\`, "/"))
	if slices.Contains([]string{"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"}, name) {
		return "docker compose " + arguments
	}
	return fmt.Sprintf("docker compose --file=%s %s", shell.Quote(name), arguments)
}

// stopTimeout replaces Compose's 10 seconds, after which a broker would be killed during its controlled shutdown.
const stopTimeout = "--timeout 300"

// formatRecreation leaves the other services, such as ZooKeeper, running. Unlike down, up keeps anonymous volumes.
func (n *nodeContainer) formatRecreation(service string) string {
	return n.formatCompose(fmt.Sprintf("up --detach --no-deps %s %s", stopTimeout, shell.Quote(service)))
}

// formatTool returns the command that runs a Kafka tool in the node's container, without the variables that bind the broker's ports.
func (n *nodeContainer) formatTool(tool, arguments string) string {
	options := ""
	if n.getVariable("JMX_PORT") != "" {
		options += "--env JMX_PORT= "
	}
	if strings.Contains(n.getVariable("KAFKA_OPTS"), "-javaagent") {
		options += "--env KAFKA_OPTS= "
	}
	return n.formatCompose(fmt.Sprintf("exec %s%s %s %s", options, shell.Quote(n.getName()), fmt.Sprintf(n.ToolFormat, tool), arguments))
}

func (c *cluster) adaptControllerStart(s *stage, lead *nodeContainer, recreations []string) {
	s.Title = "Start the KRaft controllers, in migration mode"
	s.Missing, s.Commands = nil, nil
	s.Details = slices.Concat([]string{
		fmt.Sprintf("The image formats each controller's volume with %s, which must be the running cluster's id.", lead.ClusterIDVariable),
	}, c.describeControllerSecurity())
	if c.findControllerClusterID() == "" && c.u.inputs.getValue(inputClusterID) == "" {
		s.Details = append(s.Details, "The first command prints that id.")
		s.Commands = []string{lead.formatTool("zookeeper-shell", shell.Quote(written(c.lead, "zookeeper.connect"))+" get /cluster/id")}
	}
	s.Commands = append(s.Commands, recreations...)
}

func (c *cluster) adaptFinalization(s *stage, lead *nodeContainer, recreations []string) {
	s.Commands = slices.Clone(recreations)
	services, user := c.findZooKeeperServices(lead)
	switch {
	case user != "":
		s.Details = append(s.Details, fmt.Sprintf("ZooKeeper stays in the file, since the service %s refers to it.", user))
	case len(services) > 0:
		s.Title = "Finalize the migration, and remove ZooKeeper"
		s.Details = append(s.Details, "Remove ZooKeeper's containers after the last controller has restarted. Its volumes are kept.")
		for _, service := range services {
			s.Commands = append(s.Commands, fmt.Sprintf(
				`docker ps --all --quiet --filter "label=com.docker.compose.project.working_dir=$PWD" --filter %s | xargs docker rm --force`,
				shell.Quote("label=com.docker.compose.service="+service)))
		}
	}
}

func (c *cluster) adaptMetadataRaise(s *stage, lead *nodeContainer) {
	if lead.ToolFormat == "" {
		return
	}
	var state clusterState
	s.advance(&state)
	option := "--metadata"
	if state.metadata.AtLeast("4.0") {
		option = "--release-version"
	}
	s.Missing = nil
	connection := c.findInternalEndpoint()
	if connection == "" {
		connection = c.formatAdminOptions(s)
	}
	s.Commands = []string{lead.formatTool("kafka-features", fmt.Sprintf("%s upgrade %s %s", connection, option, state.metadata))}
}

// findInternalEndpoint returns the option for a plaintext inter-broker listener, which unlike a published port is reachable
// inside a container. It returns "" if there is none, or if the user supplied the connection.
func (c *cluster) findInternalEndpoint() string {
	inputs := c.u.inputs.values
	if getInterBrokerProtocol(c.lead) != plaintext || inputs[inputBootstrapServer.name] != "" || inputs[inputCommandConfig.name] != "" {
		return ""
	}
	listeners, _ := c.lead.Get("advertised.listeners").Listeners()
	for _, listener := range listeners {
		if listener.Name == interBrokerName(c.lead) && listener.Host != "" {
			return "--bootstrap-server " + shell.Quote(listener.Address())
		}
	}
	return ""
}
