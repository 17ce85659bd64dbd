package upgrade

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/forms/yamltree"
)

// kubernetesProcedure sets the images and variables of a Kubernetes workload. It generates no workload for new controllers.
var kubernetesProcedure = &procedure{
	applies: func(c *cluster) bool { return c.listContainers(kubernetesForm) != nil },
	plan:    planKubernetesStages,
	rewriteNode: func(r *rewrite, state clusterState) {
		if n := r.u.findContainer(r.Config); n != nil {
			r.rewriteContainer(n, state)
		}
	},
}

func planKubernetesStages(c *cluster, stages []stage) []stage {
	containers := c.listContainers(kubernetesForm)
	stages = dropReachedRestarts(stages, containers)
	if len(keepClientStages(slices.Clone(stages))) == len(stages) {
		return stages
	}
	for _, n := range containers {
		c.u.reportKubernetesProblems(n)
	}
	for i := range stages {
		switch s := &stages[i]; s.kind {
		case stageRestart:
			c.adaptRestart(s, c.u.findContainer(c.lead))
		case stageStartControllers:
			s.Details = append(s.Details,
				"No workload is generated for the controllers: run their configs in a StatefulSet with persistent volumes.")
		}
	}
	return stages
}

// reportKubernetesProblems blocks an upgrade whose rollouts would delete a node's data.
func (u *upgrade) reportKubernetesProblems(n *nodeContainer) {
	u.skipNode(n.config, "The Services, rollout order and controller workloads for %s in %s were not generated or evaluated.")
	directories, isKnown := n.listDataDirectories()
	for _, directory := range directories {
		if isKnown && !n.hasPersistentMount(directory) {
			u.block(n.locateImage(), fmt.Sprintf("%s of %s is not on a persistent volume, so a rollout deletes it", directory, n.getName()),
				"Replicate the topics to brokers that have a PersistentVolumeClaim there.")
		}
	}
}

func (n *nodeContainer) hasPersistentMount(directory string) bool {
	return slices.ContainsFunc(listItems(n.definition.Get("volumeMounts")), func(mount *yamltree.Node) bool {
		isEphemeral := slices.ContainsFunc(listItems(n.parent.Get("volumes")), func(volume *yamltree.Node) bool {
			return volume.Get("name").String() == mount.Get("name").String() && (volume.Get("emptyDir") != nil || volume.Get("ephemeral") != nil)
		})
		return containsPath(mount.Get("mountPath").String(), directory) && !isEphemeral
	})
}
