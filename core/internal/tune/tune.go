// Package tune finds the smallest change that lets a user's own configs carry a workload. It raises
// limits and adds threads, and never touches a channel's type, acks or replication.
package tune

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/flow"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/steps"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/workload"
)

// Result is what tuning a pipeline comes to.
type Result struct {
	// Items are in the order of their effect.
	Items []steps.Item
	// Workload is the pipeline's own, with the agents, partitions and consumers that the items add.
	Workload *workload.Workload
	// Obstacles are sentences on what no change of settings can overcome.
	Obstacles []string
	// Advice are further sentences for the summary. Both lists may repeat one.
	Advice []string
}

// Applies reports whether a pipeline's workload states anything to tune for.
func Applies(p *pipeline.Pipeline) bool {
	w := p.Resolved()
	return slices.ContainsFunc(w.Flows, func(f workload.Flow) bool { return f.HasRate() || f.MaxEventSize > f.AverageEventSize }) ||
		w.Stated("traffic.maxEventSize")
}

// Tune works out the change for one pipeline.
func Tune(p *pipeline.Pipeline) Result {
	now := modelOf(p, p.Workload)
	layout := fit(p, now)
	shareHeaps(layout.agents)
	result := Result{Workload: layout.workload}
	var sizes []steps.Item
	if i := slices.IndexFunc(now.Lanes(), (*flow.Lane).JamsOnLargest); i >= 0 {
		result.Obstacles = append(result.Obstacles, fmt.Sprintf("The size limits stay as they are: file %s cannot read back an event of %s or more, and one would close it.",
			now.Lanes()[i].Channel.Label, sizing.FileRecordLimit))
	} else {
		sizes = result.raiseSizeChain(p, now.Workload)
	}
	for _, agent := range layout.agents {
		if agent.obstacle != "" {
			result.Obstacles = append(result.Obstacles, agent.obstacle)
			continue
		}
		result.Items = append(result.Items, agent.items(sizes)...)
		if agent.Broken {
			result.Obstacles = append(result.Obstacles, fmt.Sprintf("Agent %q starts without some of its components: fix the errors that sluice check reports, then tune again.", agent.Name))
		}
	}
	result.Items = slices.Concat(result.Items, raiseBrokerMemory(now), sizes)
	result.lengthenRetention(now)
	result.shortenPolls(now)
	result.scaleOut(now, layout)
	result.holdOverrides()
	return result
}
