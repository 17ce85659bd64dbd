package upgrade

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/forms/container"
	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

const (
	composeForm    = "compose"
	kubernetesForm = "kubernetes"
)

// nodeContainer is the Compose service or Kubernetes container that runs a node from a recognised image.
type nodeContainer struct {
	container.Distribution
	config *pipeline.Config
	// definition has the image and the variables. parent is the Compose file's root, or the pod's spec.
	definition, parent *yamltree.Node
	variables          *settings.Document
}

// findContainer returns nil for a node that is not in a container of a recognised image.
func (u *upgrade) findContainer(node *pipeline.Config) *nodeContainer {
	definition, parent, variables := u.findContainerDefinition(node)
	distribution, isRecognised := container.FindDistribution(definition.Get("image").String())
	if !isRecognised || !distribution.SupportsZooKeeper && mayUseZooKeeper(node) {
		return nil
	}
	return &nodeContainer{distribution, node, definition, parent, yamltree.Variables(variables, node.Doc.Form)}
}

func (u *upgrade) findContainerDefinition(node *pipeline.Config) (definition, parent, variables *yamltree.Node) {
	doc := node.Doc
	if doc.Form != composeForm && doc.Form != kubernetesForm {
		return nil, nil, nil
	}
	for n := range listNodes(u.parseManifest(doc.File)...) {
		if service := n.Get("services", doc.Name); doc.Form == composeForm && service.Get("environment") != nil {
			return service, n, service.Get("environment")
		}
		for _, item := range listItems(n.Get("containers")) {
			if env := item.Get("env"); env != nil && env.Span == doc.Span && item.Get("name").String() == doc.Name {
				return item, n, env
			}
		}
	}
	return nil, nil, nil
}

// listContainers returns the containers of the cluster's nodes in a form, or nil unless each has an image for the target.
func (c *cluster) listContainers(form string) (containers []*nodeContainer) {
	for _, node := range c.nodes {
		found := c.u.findContainer(node)
		if found == nil || node.Doc.Form != form || !found.hasImage(c.to) {
			return nil
		}
		containers = append(containers, found)
	}
	return containers
}

func (n *nodeContainer) getName() string { return n.config.Doc.Name }

func (n *nodeContainer) getVariable(name string) string {
	if s := n.variables.Find(name); s != nil {
		return s.Value
	}
	return ""
}

func (n *nodeContainer) locateImage() rule.Location {
	return locateNode(n.definition.Get("image"), "image")
}

// getImage returns the node's image at a stage. It is the given one until the stage's release is a later one.
func (n *nodeContainer) getImage(state clusterState) string {
	given := n.definition.Get("image").String()
	tagged := n.config.Doc.Proved.Kafka
	if state.release.IsZero() || !tagged.IsZero() && tagged.Compare(state.release) >= 0 {
		return given
	}
	if image, _, found := n.FindImage(state.release); found {
		return image
	}
	return given
}

// rewriteContainer sets the image of a stage, and the cluster id without which a KRaft broker's start script exits.
func (r *rewrite) rewriteContainer(n *nodeContainer, state clusterState) {
	r.setField(n.definition, "image", n.getImage(state), "")
	name := n.ClusterIDVariable
	if state.mode != brokersOnKRaft || !mayUseZooKeeper(r.Config) || name == "" || n.variables.Editor == nil {
		return
	}
	// A broker on ZooKeeper ignores the variable, so an existing value need not be the id of the cluster.
	id := r.getClusterID(name)
	if s := n.variables.Find(name); s != nil {
		r.editText(name, s.Value, id, n.variables.Editor.Set(s, id)...)
	} else {
		r.editText(name, "", id, n.variables.Editor.Add(name, id, n.variables.Anchor(nil))...)
	}
}

// findControllerClusterID returns the id with which a given controller is formatted, or "".
func (c *cluster) findControllerClusterID() string {
	if controller := c.controller; controller != nil {
		if n := c.u.findContainer(controller); n != nil && n.getVariable(n.ClusterIDVariable) != inputClusterID.formatPlaceholder() {
			return n.getVariable(n.ClusterIDVariable)
		}
	}
	return ""
}

func (r *rewrite) getClusterID(variable string) string {
	if id := r.u.getCluster(r.Config).findControllerClusterID(); id != "" {
		return id
	}
	return r.input(inputClusterID, variable)
}

// adaptRestart makes a stage that changes the release name the image, and declare the Kafka release in that image.
func (c *cluster) adaptRestart(s *stage, lead *nodeContainer) {
	var state clusterState
	s.advance(&state)
	_, imageRelease, found := lead.FindImage(state.release)
	if !found {
		return
	}
	advance := s.advance
	s.advance = func(s *clusterState) {
		advance(s)
		s.release = imageRelease
	}
	s.ID = stageRestart + "-" + imageRelease.String()
	s.Title = fmt.Sprintf("Recreate the containers from %s (Kafka %s), one at a time", lead.getImage(state), line(imageRelease))
	c.requireKnownSource(s)
}

// dropReachedRestarts removes the stages that would recreate the containers unchanged, where the image has no later patch release.
func dropReachedRestarts(stages []stage, containers []*nodeContainer) []stage {
	return slices.DeleteFunc(stages, func(s stage) bool {
		if s.kind != stageRestart {
			return false
		}
		var state clusterState
		s.advance(&state)
		return state.protocol == "" && !slices.ContainsFunc(containers, func(n *nodeContainer) bool {
			return n.getImage(state) != n.definition.Get("image").String()
		})
	})
}

func (n *nodeContainer) hasImage(kafka release.Version) bool {
	_, _, found := n.FindImage(kafka)
	return found
}

// findContainerBlockers reports a node whose image does not exist at its target, or that sluice cannot evaluate.
func (u *upgrade) findContainerBlockers(node *pipeline.Config) {
	if node.Doc.Form != composeForm && node.Doc.Form != kubernetesForm {
		return
	}
	switch n := u.findContainer(node); {
	case n == nil:
		u.skipNode(node, "The image of %s in %s is not recognised, so its tags, start script and volumes were not evaluated.")
	case !n.LastLine.IsZero() && u.target(node).Truncate(2).Compare(n.LastLine) > 0:
		u.block(n.locateImage(), fmt.Sprintf("%s has no public image with Kafka %s", n.Repository(), line(u.target(node))),
			"Move to confluentinc/cp-kafka, or on KRaft to apache/kafka, at the release in use first. Keep the volumes, and change their owner.")
	case !n.hasImage(u.target(node)):
		u.skipNode(node, "No image tag for the target is known for %s in %s, so its tags, start script and volumes were not evaluated.")
	case n.definition.Get("command") != nil || n.definition.Get("entrypoint") != nil || n.definition.Get("args") != nil:
		u.skipNode(node, "The command of %s in %s was not evaluated, and may override the stages' settings or the image's start script.")
	}
}

// skipNode lists a node as not evaluated. format takes its name and its file's.
func (u *upgrade) skipNode(node *pipeline.Config, format string) {
	doc := node.Doc
	u.Skip(report.Skipped{
		File: doc.File.Name, Line: doc.File.LineAt(doc.Span.Start), Component: doc.Name, Reason: report.SkipUnsupported, PreventsPass: true,
		Message: fmt.Sprintf(format, cmp.Or(doc.Name, node.Label), doc.File.Name),
	})
}

// listDataDirectories returns the node's log and metadata directories. It reports false if a placeholder hides one.
func (n *nodeContainer) listDataDirectories() (directories []string, isKnown bool) {
	logDirs := cmp.Or(written(n.config, "log.dirs"), written(n.config, "log.dir"), "/tmp/kafka-logs")
	all := logDirs + "," + written(n.config, "metadata.log.dir")
	for directory := range strings.SplitSeq(all, ",") {
		if directory = strings.TrimSpace(directory); directory != "" {
			directories = append(directories, path.Clean(directory))
		}
	}
	return check.Distinct(directories), !strings.Contains(all, "$") && !settings.HasPlaceholder(all)
}

func containsPath(directory, other string) bool {
	return directory != "" && strings.HasPrefix(other+"/", strings.TrimSuffix(path.Clean(directory), "/")+"/")
}

// keepClientStages returns the stages that do not concern the brokers.
func keepClientStages(stages []stage) []stage {
	return slices.DeleteFunc(stages, func(s stage) bool {
		return !slices.Contains([]string{stageAgents, stageDetachAgents, stageClients, stageLibrdkafka, stageMigrateOffsets}, s.kind)
	})
}

// rewritesRelease reports whether a procedure sets the image or the version that a document names.
func (u *upgrade) rewritesRelease(doc *settings.Document) bool {
	return slices.ContainsFunc(u.Brokers, func(node *pipeline.Config) bool {
		return node.Doc.File == doc.File && node.Doc.Name == doc.Name && u.getCluster(node).procedure.rewriteNode != nil
	})
}
