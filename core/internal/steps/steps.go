// Package steps turns changes to configs into the order in which they can be put into service
// without losing data.
package steps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/report"
)

// Item is changes that serve one purpose. They may span several parts of the pipeline.
type Item struct {
	// Title starts with a verb. Details are sentences that say why.
	Title   string
	Details []string
	Changes []pipeline.Change
	// Edits alter the text and no setting, as the removal of a BOM does.
	Edits []report.Edit
	// Risk is a sentence on what the item itself can lose, beyond its reload or restart.
	Risk string
	// Hold says why the edits must wait for the user's word, where the changes alone do not show it.
	Hold string
	// Restart marks changes that only a new process can take, such as those for another release.
	Restart bool
	// Part and Commands describe an item with nothing to edit, which is live unless Restart is set.
	Part     string
	Commands []string
	// Agent is the agent that such an item restarts, or that a change to shared JVM flags is for.
	Agent *pipeline.Agent
}

// Order returns the steps that put items into service on the pipeline as it runs today. Items keep
// their order. One that spans several parts becomes a step for each, with readers before brokers
// and brokers before writers, since that is how a size limit must rise. Secrets are masked.
// The edits are verified: see pipeline.VerifyChanges.
func Order(p *pipeline.Pipeline, items ...Item) []report.Step {
	return orderVerified(p, verifyItems(p, items))
}

func orderVerified(p *pipeline.Pipeline, items []Item) []report.Step {
	if len(items) == 0 {
		return nil
	}
	o := ordering{
		pipeline: p, parts: partsOf(p), grown: growthOf(p, items), unbuffered: unbufferedSources(p.Agents),
		held: map[string]bool{}, capacities: map[*pipeline.Component]int64{},
	}
	for _, item := range items {
		shares := o.parts.split(item)
		if len(shares) == 0 {
			o.addInstruction(item)
		}
		for i, title := range titles(item, shares) {
			o.add(item, shares[i], title)
		}
	}
	return masked(o.steps, secret.NewMasker(p.Documents))
}

// OrderFixes is Order for the fixes of findings, which are already verified.
func OrderFixes(p *pipeline.Pipeline, fixes ...report.Fix) []report.Step {
	items := make([]Item, len(fixes))
	for i, fix := range fixes {
		items[i] = FromFix(fix)
	}
	return orderVerified(p, items)
}

// FromFix makes an item of a fix. Order finds its parts from the files and keys that it names.
func FromFix(fix report.Fix) Item {
	item := Item{Title: fix.Title, Edits: fix.Edits}
	for _, change := range fix.Changes {
		item.Changes = append(item.Changes, pipeline.Change{Change: change})
	}
	return item
}

type ordering struct {
	pipeline   *pipeline.Pipeline
	parts      parts
	grown      map[*pipeline.Agent]growth
	unbuffered map[*pipeline.Agent]*pipeline.Component
	// capacities holds those that the steps so far have raised.
	capacities map[*pipeline.Component]int64
	steps      []report.Step
	// held names the files with a step on hold. Later edits may rest on it, so they wait too.
	held map[string]bool
}

const losesNothing = "Loses nothing."

func (o *ordering) addInstruction(item Item) {
	step := report.Step{
		Title: item.Title, Action: report.Live, Part: item.Part, Details: item.Details, Commands: item.Commands,
		Risk: cmp.Or(item.Risk, losesNothing),
	}
	if item.Restart {
		step.Action = report.Restart
	}
	if item.Agent != nil {
		step.Part, step.Details = agentLabel(item.Agent), slices.Clone(item.Details)
		o.restartAgent(&step, part{label: step.Part, stage: agentJVM, agent: item.Agent})
	}
	o.steps = append(o.steps, step)
}

func (o *ordering) add(item Item, s share, title string) {
	step := report.Step{Title: title, Part: s.label, Edits: s.edits, Hold: item.Hold}
	if s.first {
		step.Details = slices.Clone(item.Details)
	}
	for _, change := range s.changes {
		step.Changes = append(step.Changes, change.Change)
	}
	if s.agent != nil {
		o.describeAgent(&step, s, item.Restart)
	} else {
		o.describeKafka(&step, s, item.Restart)
	}
	if item.Risk != "" && s.first {
		step.Risk = strings.TrimSpace(item.Risk + " " + strings.TrimSpace(strings.TrimPrefix(step.Risk, losesNothing)))
	}
	switch {
	case slices.ContainsFunc(s.changes, isWithheld):
		for _, change := range s.changes {
			if isWithheld(change) {
				step.Details = append(step.Details, change.Withheld)
			}
		}
	case s.doc.Role == "":
		step.Details = append(step.Details, "This part's config was not supplied, so its defaults were assumed.")
	case len(step.Edits) == 0 && len(step.Commands) == 0:
		step.Details = append(step.Details, "sluice cannot edit this text: make the change where the setting comes from.")
	}
	if len(step.Edits) == 0 {
		step.Hold = ""
	} else if file := s.doc.File.Name; step.Hold != "" {
		o.held[file] = true
	} else if o.held[file] && step.Action == report.Reload {
		step.Hold = "It follows a step on hold in the same file."
	}
	o.steps = append(o.steps, step)
}

func masked(steps []report.Step, masker *secret.Masker) []report.Step {
	for i := range steps {
		step := &steps[i]
		step.Title, step.Risk = masker.Sentence(step.Title), masker.Sentence(step.Risk)
		step.Changes = check.MaskChanges(masker, step.Changes)
		step.Details = slices.Clone(step.Details)
		for j, sentence := range step.Details {
			step.Details[j] = masker.Sentence(sentence)
		}
		// A masked command would do the wrong thing, and could have lost a closing quote.
		if slices.ContainsFunc(step.Commands, func(command string) bool { return masker.Sentence(command) != command }) {
			step.Commands = nil
			step.Details = append(step.Details, "The command would carry a secret, so write it by hand.")
		}
		if slices.ContainsFunc(step.Edits, func(e report.Edit) bool { return masker.Sentence(e.Text) != e.Text }) {
			step.Edits = nil
			step.Details = append(step.Details, "The edit would carry a secret, so make it by hand.")
		}
	}
	return steps
}
