package upgrade

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/release"
)

// cluster is the nodes that go through the stages together, with the clients and agents of their pipelines.
type cluster struct {
	// upgrades are the pipelines that contain the nodes, and u is the one that contains lead.
	upgrades []*upgrade
	u        *upgrade
	nodes    []*pipeline.Config
	// lead is the node with the most stages left. It is nil for a pipeline of clients and agents only.
	lead     *pipeline.Config
	from, to release.Version
	// controller is a given node with that role, and connectedNode one that names the controller listener. Either may be nil.
	controller, connectedNode *pipeline.Config

	procedure *procedure
	// filePrefix keeps the names of generated files apart from those of another cluster in the same directory.
	filePrefix string
	state      clusterState
}

// clusterState is what the files declare at the end of a stage. A zero field leaves the given files as they are.
type clusterState struct {
	// release is that of the nodes, and metadata the metadata.version of a KRaft cluster.
	release, metadata release.Version
	// protocol and format are inter.broker.protocol.version and log.message.format.version.
	protocol, format string
	mode             brokerMode
	controllers      controllerMode

	client, librdkafka, flume release.Version
	// dualCommit makes Scala consumers commit offsets to both ZooKeeper and Kafka.
	dualCommit bool
	// detachesAgents removes zookeeperConnect from Flume's Kafka components.
	detachesAgents bool
	// persistsData puts the data directories of Compose services on new volumes.
	persistsData bool
	strimzi      strimziState
}

type brokerMode int

const (
	brokersMigrating brokerMode = iota + 1
	brokersOnKRaft
)

type controllerMode int

const (
	controllersMigrating controllerMode = iota + 1
	controllersFinal
)

// findClusters assigns every broker config to a cluster, and every pipeline to at least one.
func findClusters(upgrades []*upgrade) (clusters []*cluster) {
	hasBrokers := slices.ContainsFunc(upgrades, func(u *upgrade) bool { return len(u.Brokers) > 0 })
	byQuorum := map[string]*cluster{}
	var withoutBrokers []*upgrade
	for _, u := range upgrades {
		groups := u.groupNodes(!hasBrokers)
		if len(groups) == 0 {
			withoutBrokers = append(withoutBrokers, u)
		}
		for _, nodes := range groups {
			c := findSameCluster(byQuorum, u, nodes)
			if c == nil {
				c = &cluster{}
				clusters = append(clusters, c)
			}
			c.addNodes(u, nodes)
			for _, quorum := range listQuorums(nodes) {
				byQuorum[quorum] = c
			}
		}
	}
	// Clients in a directory of their own belong to the only cluster. With several, they move after all of them.
	hasOneCluster := hasBrokers && len(clusters) == 1
	for _, u := range withoutBrokers {
		if !hasOneCluster {
			clusters = append(clusters, &cluster{})
		}
		c := clusters[len(clusters)-1]
		c.addNodes(u, nil)
		if hasBrokers && !hasOneCluster && u.moves[release.Kafka] {
			c.state.release = u.to.Kafka
		}
	}
	for _, c := range clusters {
		c.chooseLead()
	}
	return clusters
}

// groupNodes returns the nodes of each cluster in the pipeline. With useDefaults, a stated release alone gives broker stages.
func (u *upgrade) groupNodes(useDefaults bool) (groups [][]*pipeline.Config) {
	for _, node := range u.Brokers {
		// A fragment does not identify a cluster, so it counts only where no node does.
		if nodes := u.Cluster(node); nodes[0] == node && (node.Whole || node.Quorum() != "" || node.Doc.Form == strimzi) {
			if nodes = slices.DeleteFunc(slices.Clone(nodes), u.isImported); len(nodes) > 0 {
				groups = append(groups, nodes)
			}
		}
	}
	own := slices.DeleteFunc(slices.Clone(u.Brokers), u.isImported)
	switch {
	case len(groups) > 0:
		return groups
	case len(own) > 0:
		return [][]*pipeline.Config{own[:1]}
	case len(u.Brokers) > 0:
		return nil
	case useDefaults && u.Certain(release.Kafka):
		return [][]*pipeline.Config{{pipeline.Defaults(catalog.Broker, u.Versions.Kafka)}}
	default:
		return nil
	}
}

// listQuorums returns the controller quorums and ZooKeeper paths of nodes. A node in migration mode has both.
func listQuorums(nodes []*pipeline.Config) (quorums []string) {
	for _, node := range nodes {
		for _, key := range []string{"controller.quorum.voters", "controller.quorum.bootstrap.servers", "zookeeper.connect"} {
			if value := written(node, key); value != "" && (key != "zookeeper.connect" || mayUseZooKeeper(node) || isMigrating(node)) {
				servers, chroot, _ := strings.Cut(strings.ReplaceAll(value, " ", ""), "/")
				quorums = append(quorums, strings.Join(slices.Sorted(strings.SplitSeq(strings.ToLower(servers), ",")), ",")+"/"+chroot)
			}
		}
	}
	return quorums
}

// findSameCluster returns the cluster that shares a quorum with nodes, or nil. Files that repeat a node id are alternatives, such
// as dev and prod. Across pipelines only properties files are joined, since a host name in a container's config is local to its project.
func findSameCluster(byQuorum map[string]*cluster, u *upgrade, nodes []*pipeline.Config) *cluster {
	for _, quorum := range listQuorums(nodes) {
		c := byQuorum[quorum]
		if c == nil || !slices.Contains(c.upgrades, u) && (nodes[0].Doc.Form != propertiesForm || nodes[0].QuorumIsLocal()) {
			continue
		}
		repeatsID := slices.ContainsFunc(nodes, func(node *pipeline.Config) bool {
			return !generatesID(node) && slices.ContainsFunc(c.nodes, func(other *pipeline.Config) bool {
				return getNodeID(other) == getNodeID(node) && other.Doc.File.Name != node.Doc.File.Name
			})
		})
		if !repeatsID {
			return c
		}
	}
	return nil
}

const propertiesForm = "properties"

func (c *cluster) addNodes(u *upgrade, nodes []*pipeline.Config) {
	if !slices.Contains(c.upgrades, u) {
		c.upgrades = append(c.upgrades, u)
		u.clusters = append(u.clusters, c)
	}
	c.nodes = append(c.nodes, nodes...)
	for _, node := range nodes {
		u.clusterOf[node] = c
		if c.controller == nil && node.HasRole("controller") {
			c.controller = node
		}
		if c.connectedNode == nil && written(node, "controller.listener.names") != "" {
			c.connectedNode = node
		}
	}
}

// chooseLead prefers a broker on ZooKeeper, then a node that stores data, then the oldest release.
func (c *cluster) chooseLead() {
	c.u, c.procedure = c.upgrades[0], &procedure{}
	if len(c.nodes) == 0 {
		return
	}
	getRank := func(node *pipeline.Config) int {
		return slices.Index([]bool{mayUseZooKeeper(node), node.HoldsData(), true}, true)
	}
	c.lead = slices.MinFunc(c.nodes, func(a, b *pipeline.Config) int {
		return cmp.Or(getRank(a)-getRank(b), a.Version.Compare(b.Version))
	})
	c.u = c.upgrades[slices.IndexFunc(c.upgrades, func(u *upgrade) bool { return u.clusterOf[c.lead] == c })]
	oldest := slices.MinFunc(c.nodes, func(a, b *pipeline.Config) int { return a.Version.Compare(b.Version) })
	c.from, c.to = oldest.Version, c.u.target(oldest)
	c.procedure = findProcedure(c)
}

// getCluster returns a broker config's cluster. A fragment follows the first cluster of its pipeline.
func (u *upgrade) getCluster(broker *pipeline.Config) *cluster {
	return cmp.Or(u.clusterOf[broker], u.clusters[0])
}

// hasFiles is false for the cluster that a stated release implies where no broker config was given.
func (c *cluster) hasFiles() bool { return c.lead != nil && len(c.lead.Settings) > 0 }

// listFiles returns the file names of the given nodes for which include is true.
func (c *cluster) listFiles(include func(*pipeline.Config) bool) (names []string) {
	for _, node := range c.nodes {
		if c.hasFiles() && include(node) {
			names = append(names, node.Doc.File.Name)
		}
	}
	return slices.Compact(names)
}

func (c *cluster) listBrokerFiles() []string { return c.listFiles((*pipeline.Config).HoldsData) }

// listControllerFiles returns the file names of the given and the generated controller-only nodes.
func (c *cluster) listControllerFiles() []string {
	names := c.listFiles(func(node *pipeline.Config) bool { return !node.HoldsData() })
	for _, controller := range c.listNewControllers() {
		names = append(names, controller.file)
	}
	return names
}

// getName returns the name by which the user knows the cluster.
func (c *cluster) getName() string {
	if len(c.u.clusters) > 1 {
		return c.lead.Doc.File.Name
	}
	return c.u.Name
}
