package core

import (
	"maps"
	"slices"

	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/replan"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// ReplanRequest asks for a plan for a directory that may already contain one.
type ReplanRequest struct {
	// Files are the directory's files that match PlannedNames, by their names within it.
	Files []File `json:"files,omitempty"`
	// Workload is nil to use the directory's sluice.yaml. Otherwise the manual edits of that file are merged into it.
	Workload *workload.Workload `json:"workload,omitempty"`
	// Values and Versions override the workload, as in PlanRequest.
	Values   map[string]string `json:"values,omitempty"`
	Versions release.Versions  `json:"versions,omitzero"`
	// ManifestNamed is true if the user named the directory's sluice.yaml as the workload, so that Values and Versions override its
	// manual edits. Otherwise it is an error if both changed the same field since the last plan.
	ManifestNamed bool `json:"manifestNamed,omitempty"`
}

// ReplanResult is a plan and its effect on a directory. The plan's Files are as generated, without manual edits.
type ReplanResult struct {
	report.Plan
	// Replan is absent if the directory had no plan, or if the plan is a refusal.
	Replan *report.Replan `json:"replan,omitempty"`
	// Outputs are the files to write or remove. They contain the user's edits, and so any secrets: do not print them.
	Outputs []report.OutputFile `json:"-"`
}

// Replan is Plan for a running system. It keeps names, data directories, consumer groups, partition counts and manual edits.
func Replan(request ReplanRequest) (_ *ReplanResult, err error) {
	defer check.Guard(&err)
	files := make(map[string]string, len(request.Files))
	for _, f := range request.Files {
		files[f.Name] = f.Content()
	}
	applyFlags := func(w *workload.Workload) (*workload.Workload, error) {
		w, err := withValues(w, request.Values)
		if err != nil {
			return nil, err
		}
		return withVersions(w, request.Versions)
	}
	result, err := replan.Run(replan.Request{
		Files: files, Workload: request.Workload, ManifestNamed: request.ManifestNamed,
		ApplyFlags: applyFlags, FlagPaths: slices.Collect(maps.Keys(request.Values)),
	})
	if err != nil {
		return nil, err
	}
	return &ReplanResult{Plan: *result.Plan, Replan: result.Report, Outputs: result.Outputs}, nil
}
