package replan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sluice/sluice/core/internal/plan"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// inputs is the workload to plan for, with the value of Lock.Requested.
type inputs struct {
	workload  *workload.Workload
	requested map[string]string
	conflicts []report.Conflict
}

func resolveInputs(request Request, previous *state) (inputs, error) {
	switch {
	case previous.manifest == nil, previous.lock == nil && request.Workload != nil:
		w, err := request.ApplyFlags(request.Workload)
		return inputs{workload: w}, err
	case previous.lock == nil:
		w, err := request.ApplyFlags(previous.manifest)
		return inputs{workload: w}, err
	case request.Workload == nil:
		return mergeFlags(request, previous)
	default:
		return mergeWorkload(request, previous)
	}
}

// listFlaggedKeys returns the keys that flags set or unset. before and after are the workload without and with the flags.
func listFlaggedKeys(request Request, before, after *workload.Workload) (keys []string) {
	beforeValues, afterValues := before.Flatten(), after.Flatten()
	for _, key := range unionKeys(beforeValues, afterValues) {
		isNamed := slices.ContainsFunc(request.FlagPaths, func(path string) bool { return after.KeyOfPath(path) == key })
		if isNamed || beforeValues[key] != afterValues[key] {
			keys = append(keys, key)
		}
	}
	return keys
}

// mergeFlags applies flags to the directory's sluice.yaml.
func mergeFlags(request Request, previous *state) (in inputs, err error) {
	flagged, err := request.ApplyFlags(previous.manifest)
	if err != nil {
		return in, err
	}
	if err := plan.Validate(flagged); err != nil {
		return in, err
	}
	current, merged := previous.manifest.Flatten(), flagged.Flatten()
	// A consumer section alone means a plan without Flume, which must not remove running agents.
	if len(previous.lock.Agents) > 0 && previous.lock.Inputs["consumer"] == "" && merged["consumer"] != "" {
		merged["flume"] = workload.EmptySection
	}
	flagValues, lock := maps.Clone(merged), previous.lock
	in.requested = map[string]string{}
	maps.Copy(in.requested, lock.Requested)
	for _, key := range listFlaggedKeys(request, previous.manifest, flagged) {
		isEdited := current[key] != merged[key] && current[key] != lock.Requested[key]
		isNewEdit := isEdited && current[key] != lock.Inputs[key]
		switch {
		case isEdited && !request.ManifestNamed && flagValues[key] == lock.Requested[key]:
			setValue(merged, key, current[key])
			in.conflicts = append(in.conflicts, newConflict(report.ChangedByBoth, plan.ManifestName, key, flagValues[key]))
		case isNewEdit && !request.ManifestNamed:
			const format = "%s was edited in %s since the last plan, and a flag gives it another value: drop the flag or undo the edit"
			return in, fmt.Errorf(format, key, plan.ManifestName)
		case isEdited:
			in.conflicts = append(in.conflicts, newConflict(report.OverriddenByFlag, plan.ManifestName, key, flagValues[key]))
		}
		setValue(in.requested, key, flagValues[key])
	}
	in.workload, err = workload.Unflatten(merged, slices.Concat(flagged.ListTopics(), previous.manifest.ListTopics()))
	return in, err
}

// mergeWorkload is a three-way merge of another workload and the directory's sluice.yaml, with the last requested inputs as its base.
func mergeWorkload(request Request, previous *state) (in inputs, err error) {
	requested, err := request.ApplyFlags(request.Workload)
	if err != nil {
		return in, err
	}
	if err := plan.Validate(requested); err != nil { // Streams are keyed by topic from here on.
		return in, err
	}
	current, merged, base := previous.manifest.Flatten(), requested.Flatten(), previous.lock.Requested
	in.requested = maps.Clone(merged)
	for _, key := range unionKeys(current, merged, base) {
		if current[key] == base[key] || current[key] == merged[key] {
			continue
		}
		topic, _, isStream := workload.CutStreamKey(key)
		if topicKey := workload.StreamKey(topic, "topic"); isStream && base[topicKey] != "" && in.requested[topicKey] == "" {
			in.conflicts = append(in.conflicts, newConflict(report.EditedStreamRemoved, plan.ManifestName, key, ""))
			continue
		}
		if in.requested[key] != base[key] {
			in.conflicts = append(in.conflicts, newConflict(report.ChangedByBoth, plan.ManifestName, key, in.requested[key]))
		}
		setValue(merged, key, current[key])
	}
	in.workload, err = workload.Unflatten(merged, slices.Concat(requested.ListTopics(), previous.manifest.ListTopics()))
	if err != nil {
		return in, fmt.Errorf("the workload contradicts a manual edit of the planned %s: %w", plan.ManifestName, err)
	}
	return in, nil
}

func setValue(values map[string]string, key, value string) {
	if value == "" {
		delete(values, key)
	} else {
		values[key] = value
	}
}

func newConflict(kind report.ConflictKind, file, key, planned string) report.Conflict {
	c := report.Conflict{Kind: kind, File: file, Key: key, Planned: planned}
	switch {
	case kind == report.EditedFileRemoved:
		c.Message = "The new plan does not have this file. Your edits are in its backup."
	case kind == report.EditedComponentRemoved:
		c.Message = fmt.Sprintf("The new plan does not have %s. The settings that you added to it are kept, and have no effect.", key)
	case kind == report.EditedStreamRemoved:
		c.Message = fmt.Sprintf("The workload no longer has the stream of %s. Your value is in the backup.", key)
	case kind == report.OverriddenByFlag:
		c.Message = fmt.Sprintf("A flag overrides your edit of %s. Your value is in the backup.", key)
	case kind == report.DeletedByUser:
		c.Message = fmt.Sprintf("The file does not have %s, and it stays deleted. The new plan has %q.", key, planned)
	case planned == "":
		c.Message = fmt.Sprintf("Your value of %s is kept. The new plan does not set it.", key)
	default:
		c.Message = fmt.Sprintf("Your value of %s is kept. The new plan has %q.", key, planned)
	}
	return c
}
