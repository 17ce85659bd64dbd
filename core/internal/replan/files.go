package replan

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sluice/sluice/core/internal/merge"
	"github.com/sluice/sluice/core/internal/plan"
	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

var (
	agentConfigs = []string{"flume.conf", "shipper/flume.conf"}
	agentFiles   = []string{"flume.conf", "flume-env.sh", "start-flume.sh"}
)

// mergedFiles is the new content of a directory, and how it differs from the previous one.
type mergedFiles struct {
	outputs   []report.OutputFile
	changes   []report.FileChange
	conflicts []report.Conflict
	diff      strings.Builder
	options   merge.Options
}

// getAgent returns the agent that a file belongs to in a plan with the given agents, or "".
func getAgent(name string, agents []string) string {
	for _, agent := range agents {
		if slices.Contains(agentFiles, path.Base(name)) && name == plan.AgentDirectory(agent, agents)+path.Base(name) {
			return agent
		}
	}
	return ""
}

// findPredecessor returns the name that a file of a plan with the given agents has in the previous plan, or "" if that lacks its agent.
// The shipper's files move when the collector is added or removed.
func findPredecessor(name string, agents, previousAgents []string) string {
	switch agent := getAgent(name, agents); {
	case agent == "":
		return name
	case slices.Contains(previousAgents, agent):
		return plan.AgentDirectory(agent, previousAgents) + path.Base(name)
	default:
		return ""
	}
}

// getBase reports false for a file that is missing or that no plan wrote.
func (s *state) getBase(name string) (merge.Base, bool) {
	text, exists := s.files[name]
	if !exists || s.lock == nil {
		return nil, false
	}
	locked, isLocked := s.lock.Files[name]
	base := merge.ParseBase(locked.Entries)
	return base, isLocked && (plan.Wrote(name, text) || base.SharesSetting(name, text))
}

// mapComponentTopics returns the value of merge.Options.ComponentTopics.
func mapComponentTopics(lock *workload.Lock) map[string]string {
	topics := map[string]string{}
	for topic, locked := range lock.Topics {
		for agent, components := range locked.Components {
			namesByKind := map[string][]string{"sources": components.Sources, "channels": {components.Channel}, "sinks": components.Sinks}
			for kind, names := range namesByKind {
				for _, name := range names {
					topics[agent+"."+kind+"."+name+"."] = topic
				}
			}
		}
	}
	return topics
}

// listStreamFiles returns the topic of each file of one kind. getName returns the name of a topic's file.
func listStreamFiles(lock *workload.Lock, getName func(workload.LockedTopic) string) map[string]string {
	topics := map[string]string{}
	for _, topic := range slices.Sorted(maps.Keys(lock.Topics)) {
		if !lock.Topics[topic].Removed {
			topics[getName(lock.Topics[topic])] = topic
		}
	}
	return topics
}

// inheritFileEdits returns the text of a new file. That of a consumer or topic has the edits that the previous ones share.
func (s *state) inheritFileEdits(file report.PlannedFile, lock *workload.Lock) (text string, inheritedCount int) {
	getName := func(topic workload.LockedTopic) string { return plan.TopicFileName(topic.Index) }
	if strings.HasPrefix(file.Name, "consumer") {
		getName = func(topic workload.LockedTopic) string { return plan.ConsumerFileName(topic.ConsumerIndex) }
	}
	topic := listStreamFiles(lock, getName)[file.Name]
	if topic == "" || s.lock == nil {
		return file.Text, 0
	}
	var siblings []merge.StreamFile
	previousTopics := listStreamFiles(s.lock, getName)
	for _, name := range slices.Sorted(maps.Keys(previousTopics)) {
		if base, isMergeable := s.getBase(name); isMergeable {
			siblings = append(siblings, merge.StreamFile{Name: name, Text: s.files[name], Topic: previousTopics[name], Base: base})
		}
	}
	return merge.InheritFileEdits(merge.StreamFile{Name: file.Name, Text: file.Text, Topic: topic}, siblings)
}

// getText returns the new content of a file.
func (m *mergedFiles) getText(name string) string {
	if index := slices.IndexFunc(m.outputs, func(o report.OutputFile) bool { return o.Name == name }); index >= 0 {
		return m.outputs[index].Text
	}
	return ""
}

func mergeFiles(previous *state, planned plan.Result, inputs *workload.Workload) *mergedFiles {
	m := &mergedFiles{options: merge.Options{ComponentTopics: mapComponentTopics(planned.Lock), IsBaseInferred: previous.isMigrated}}
	merged := map[string]bool{plan.ManifestName: true, workload.LockName: true}
	for _, file := range planned.Files {
		output := report.OutputFile{Name: file.Name, Text: file.Text, Executable: file.Executable}
		change := report.FileChange{Name: file.Name, Action: report.FileChanged}
		predecessor := ""
		if previous.lock != nil {
			predecessor = findPredecessor(file.Name, planned.Lock.Agents, previous.lock.Agents)
		}
		base, isMergeable := previous.getBase(predecessor)
		existing, exists := previous.files[file.Name]
		switch {
		case file.Name == plan.ManifestName && previous.manifest != nil:
			output.Text = updateManifest(previous.manifestText, inputs)
			output.HasEdits = output.Text != file.Text
		case isMergeable:
			merged[predecessor] = true
			m.mergeFile(previous, predecessor, base, &output, &change)
		case !exists:
			change.Action = report.FileAdded
			output.Text, change.InheritedCount = previous.inheritFileEdits(file, planned.Lock)
			output.HasEdits = change.InheritedCount > 0
		case !plan.Wrote(file.Name, existing):
			change.Action = report.FileReplaced
		}
		if exists && existing == output.Text {
			change.Action = report.FileUnchanged
		}
		m.outputs, m.changes = append(m.outputs, output), append(m.changes, change)
	}
	for _, name := range slices.Sorted(maps.Keys(previous.files)) {
		base, isMergeable := previous.getBase(name)
		if !isMergeable && !plan.Wrote(name, previous.files[name]) {
			continue
		}
		if planned.File(name) == nil {
			m.outputs = append(m.outputs, report.OutputFile{Name: name, Remove: true})
			m.changes = append(m.changes, report.FileChange{Name: name, Action: report.FileRemoved})
		}
		if !merged[name] && base != nil && merge.Merge(name, base, previous.files[name], "", m.options).EditCount > 0 {
			m.conflicts = append(m.conflicts, newConflict(report.EditedFileRemoved, name, "", ""))
		}
	}
	return m
}

func (m *mergedFiles) mergeFile(
	previous *state, predecessor string, base merge.Base, output *report.OutputFile, change *report.FileChange,
) {
	current := previous.files[predecessor]
	result := merge.Merge(output.Name, base, current, output.Text, m.options)
	if plan.HashFile(current) != previous.lock.Files[predecessor].SHA256 {
		output.Text = result.Text
	}
	output.HasEdits, change.EditCount, change.Settings = result.EditCount > 0, result.EditCount, result.Changes
	change.InheritedCount = result.InheritedCount
	if predecessor != output.Name {
		change.MovedFrom, output.IsMoved = predecessor, true
	}
	for _, c := range result.Conflicts {
		m.conflicts = append(m.conflicts, newConflict(c.Kind, output.Name, c.Key, c.Planned))
	}
	// The texts have only settings, so the line numbers of a hunk would not be those of the file.
	diff, _ := udiff.ToUnified(predecessor, output.Name, result.MaskedBefore, udiff.Lines(result.MaskedBefore, result.MaskedAfter), 0)
	for _, line := range slices.Compact(slices.Collect(strings.Lines(diff))) {
		if !strings.HasPrefix(line, "@@") {
			m.diff.WriteString(secret.MaskText(line))
		}
	}
}
