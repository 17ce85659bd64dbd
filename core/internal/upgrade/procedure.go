package upgrade

import (
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/report"
)

// procedure adapts the generic stages, which are for properties files on hosts, to a dialect. Only applies is required.
type procedure struct {
	applies func(c *cluster) bool
	// plan returns the cluster's stages, given the generic ones.
	plan func(c *cluster, generic []stage) []stage
	// rewriteNode runs for each node at every stage, before the generic rewrite.
	rewriteNode func(r *rewrite, state clusterState)
	// addControllers declares the new controllers in the dialect, in place of generated properties files. r is the lead node's rewrite.
	addControllers func(r *rewrite, controllers []controllerConfig)
	// defaultVoters returns controller.quorum.voters for new controllers that the user did not name, or "".
	defaultVoters func(c *cluster) string
	// managed is true if an operator writes the protocol pins and the KRaft settings and creates the controllers.
	managed bool
}

// procedures is in order of precedence.
var procedures = []*procedure{strimziProcedure, composeProcedure, kubernetesProcedure}

func findProcedure(c *cluster) *procedure {
	for _, p := range procedures {
		if p.applies(c) {
			return p
		}
	}
	return &procedure{}
}

// editText records edits of text that is not a setting, such as an image tag.
func (r *rewrite) editText(key, before, after string, edits ...report.Edit) {
	change := report.Change{File: r.Doc.File.Name, Part: r.Label, Key: key, Before: before, After: after}
	r.record(pipeline.Change{Change: change, Config: r.Config, Edits: edits})
}
