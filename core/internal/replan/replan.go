// Package replan plans into a directory that may already contain a plan. It treats that plan as a running system: it preserves
// names and manual edits, and reports every change with the steps that put it into service.
package replan

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/merge"
	"github.com/sluice/sluice/core/internal/plan"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// Request is a directory's files, by their names within it, and the new inputs.
type Request struct {
	Files map[string]string
	// Workload is nil to use the directory's own sluice.yaml.
	Workload *workload.Workload
	// ApplyFlags returns a workload with the fields set that flags give. FlagPaths are those fields.
	ApplyFlags func(*workload.Workload) (*workload.Workload, error)
	FlagPaths  []string
	// ManifestNamed lets flags override manual edits of the directory's sluice.yaml.
	ManifestNamed bool
}

// Result is a new plan. Report is nil if the directory had no plan, or if Plan is a refusal.
type Result struct {
	Plan    *report.Plan
	Report  *report.Replan
	Outputs []report.OutputFile
}

// state is the previous plan of a directory.
type state struct {
	lock  *workload.Lock
	files map[string]string
	// manifest is the directory's sluice.yaml without any derived values, and manifestText its text. manifest is nil if there is none.
	manifest     *workload.Workload
	manifestText string
	isMigrated   bool
}

// Run plans for a request.
func Run(request Request) (*Result, error) {
	previous, err := loadState(request)
	if err != nil {
		return nil, err
	}
	in, err := resolveInputs(request, previous)
	if err != nil {
		return nil, err
	}
	running := previous.getRunningState()
	running.Requested = in.requested
	planned, err := makePlan(in.workload, running)
	if err != nil || planned.Refusal != nil {
		return &Result{Plan: planned.Plan}, err
	}
	files := mergeFiles(previous, planned, in.workload)
	result := &Result{Plan: planned.Plan, Outputs: files.outputs}
	if previous.lock == nil {
		return result, nil
	}
	steps, err := prependCheckStep(listSteps(previous.lock, running.Topics, planned, files), files.outputs)
	if err != nil {
		return nil, err
	}
	result.Report = &report.Replan{
		Migrated: previous.isMigrated, Fields: compareFields(previous.lock, planned.Lock), Files: files.changes, Diff: files.diff.String(),
		Conflicts: slices.Concat(in.conflicts, files.conflicts), Steps: steps,
	}
	return result, nil
}

// makePlan keeps the running releases, unless the new inputs can only be met with others.
func makePlan(w *workload.Workload, running plan.Previous) (plan.Result, error) {
	planned, err := plan.Make(w, running)
	if err != nil || planned.Refusal == nil || running.Versions == (release.Versions{}) {
		return planned, err
	}
	running.Versions = release.Versions{}
	if unpinned, err := plan.Make(w, running); err == nil && unpinned.Refusal == nil {
		return unpinned, nil
	}
	return planned, nil
}

func loadState(request Request) (_ *state, err error) {
	s := &state{files: request.Files}
	isPlanned, conflictMarker := false, regexp.MustCompile(`(?m)^<{7} `)
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		text := s.files[name]
		if match := conflictMarker.FindStringIndex(text); match != nil && name != workload.LockName {
			line := strings.Count(text[:match[0]], "\n") + 1
			return nil, fmt.Errorf("%s:%d: the file has an unresolved merge conflict: resolve it, and plan again", name, line)
		}
		if source.New(name, text).IsUTF16() {
			return nil, fmt.Errorf("%s is encoded in UTF-16, so its edits cannot be merged: save it as UTF-8", name)
		}
		isPlanned = isPlanned || plan.Wrote(name, text) && (name != plan.ManifestName || strings.Contains(text, plan.LegacyManifestOpening))
	}
	if text, exists := s.files[workload.LockName]; exists {
		if s.lock, err = workload.ParseLock(workload.LockName, text); err != nil {
			return nil, err
		}
		if s.lock.Quorum != "" { // The stages of an upgrade migrate the quorum in server.properties.
			s.lock.Quorum = cmp.Or(readQuorum(s.files), s.lock.Quorum)
		}
	}
	text, exists := s.files[plan.ManifestName]
	if exists && (isPlanned || request.ManifestNamed || plan.Wrote(plan.ManifestName, text)) {
		s.manifestText = text
		if s.manifest, err = workload.Parse(plan.ManifestName, text); err != nil {
			return nil, err
		}
		if err := plan.ValidateHDFSPath(s.manifest.Flume.HDFSPath); err != nil {
			return nil, fmt.Errorf("%s: %w", plan.ManifestName, err)
		}
	}
	if !exists && s.lock != nil && request.Workload == nil {
		s.manifest, err = workload.Unflatten(s.lock.Inputs, listStreamTopics(s.lock))
		return s, err
	}
	if isPlanned && s.lock == nil {
		return s, s.migrate()
	}
	return s, nil
}

// listStreamTopics returns the topics of the streams among a lock's inputs, in the order of their files.
func listStreamTopics(lock *workload.Lock) []string {
	topics := slices.SortedFunc(maps.Keys(lock.Topics), func(a, b string) int { return lock.Topics[a].Index - lock.Topics[b].Index })
	return slices.DeleteFunc(topics, func(topic string) bool { return lock.Inputs[workload.StreamKey(topic, "topic")] == "" })
}

// getRunningState combines the lock with what the user changed by hand: partition counts and component names.
func (s *state) getRunningState() (running plan.Previous) {
	if s.lock == nil {
		return running
	}
	running = plan.Previous{Topics: maps.Clone(s.lock.Topics), Quorum: s.lock.Quorum, Reserved: map[string]bool{}}
	values := s.lock.Values()
	running.Versions = parseVersions(values)
	running.FileFormat = workload.FileFormat(values["flume.fileFormat"])
	partitions := readPartitionCounts(s.files)
	for name, topic := range running.Topics {
		topic.Partitions = max(topic.Partitions, partitions[name])
		running.Topics[name] = topic
	}
	for _, name := range agentConfigs {
		for key := range merge.ListValues(name, s.files[name]) {
			if segments := strings.SplitN(key, ".", 4); len(segments) == 4 {
				running.Reserved[getAgent(name, s.lock.Agents)+"."+segments[2]] = true
			}
		}
	}
	return running
}

// parseVersions leaves a missing or malformed version unset, so that the plan chooses it.
func parseVersions(values map[string]string) (versions release.Versions) {
	versions.Kafka, _ = release.Parse(values["kafka.version"])
	versions.Flume, _ = release.Parse(values["flume.version"])
	return versions
}

// compareFields lists the inputs and derived values that differ, without the defaults of sections that come or go.
func compareFields(before, after *workload.Lock) (changes []report.FieldChange) {
	beforeValues, afterValues := before.Values(), after.Values()
	for _, key := range unionKeys(beforeValues, afterValues) {
		field, isField := findField(key)
		isInput := before.Inputs[key] != "" || after.Inputs[key] != ""
		if isField && beforeValues[key] != afterValues[key] && (isInput || beforeValues[key] != "" && afterValues[key] != "") {
			changes = append(changes, report.FieldChange{Path: key, Title: field.Title, Before: beforeValues[key], After: afterValues[key]})
		}
	}
	return changes
}

func findField(key string) (workload.Field, bool) {
	if _, name, isStream := workload.CutStreamKey(key); isStream {
		key = workload.StreamPath(0, name)
	}
	return workload.FieldAt(key)
}

func unionKeys(all ...map[string]string) []string {
	union := map[string]string{}
	for _, values := range all {
		maps.Copy(union, values)
	}
	return slices.Sorted(maps.Keys(union))
}
