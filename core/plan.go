package core

import (
	"cmp"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/plan"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// PlanRequest asks for the settings that carry a workload. Only the peak rate and the average size
// are required.
type PlanRequest struct {
	Workload *workload.Workload `json:"workload,omitempty"`
	// Values set fields by path, as a form or a flag gives them. They override Workload's.
	Values map[string]string `json:"values,omitempty"`
	// Versions override those of the workload.
	Versions release.Versions `json:"versions,omitzero"`
	// Preview also draws the plan, and puts its agents through this scenario, which may be empty.
	Preview *report.Scenario `json:"preview,omitempty"`
}

// PlanResult is a plan, or a refusal with the nearest workload that can be met.
type PlanResult struct {
	report.Plan
	// Preview is absent unless it was asked for and there is a plan.
	Preview *Preview `json:"preview,omitempty"`
}

// Preview is what Picture and Simulate say of a plan's files, for the cost of reading them once.
type Preview struct {
	Diagrams []report.Diagram `json:"diagrams"`
	// Simulation is absent if the plan has no Flume agent, or if NotSimulated gives another reason.
	Simulation   *SimulateResult `json:"simulation,omitempty"`
	NotSimulated string          `json:"notSimulated,omitempty"`
}

// Plan returns complete configs for a workload, with the working behind each value. A workload that
// cannot be met is no error: the result has a Refusal. A wrong or missing field is: see workload.ErrorsOf.
func Plan(request PlanRequest) (_ *PlanResult, err error) {
	defer check.Guard(&err)
	w, err := withValues(request.Workload, request.Values)
	if err != nil {
		return nil, err
	}
	if w, err = withVersions(w, request.Versions); err != nil {
		return nil, err
	}
	planned, err := plan.Make(w, plan.Previous{})
	if err != nil {
		return nil, err
	}
	result := &PlanResult{Plan: *planned.Plan}
	if request.Preview != nil && planned.Refusal == nil {
		result.Preview, err = preview(planned.Files, planned.Lock.Apply(w), *request.Preview)
	}
	return result, err
}

func preview(files []report.PlannedFile, settled *workload.Workload, scenario report.Scenario) (*Preview, error) {
	in := assemble.Input{Workload: settled, Join: true}
	for _, f := range files {
		if f.Language == "properties" || f.Language == "shell" {
			in.Files = append(in.Files, assemble.File{Name: f.Name, Content: f.Text})
		}
	}
	pipelines, _, err := assemble.Load(in)
	if err != nil {
		return nil, err
	}
	p := &Preview{Diagrams: uncheckedDiagrams(pipelines)}
	switch agents := len(pipelines[0].Agents); {
	case agents == 0:
		return p, nil
	case agents > 1: // Only its folder tells which heap is an agent's.
		in.Join = false
		if pipelines, _, err = assemble.Load(in); err != nil {
			return nil, err
		}
	}
	if p.Simulation, err = simulateAll(scenario, pipelines, nil); err != nil {
		p.NotSimulated = err.Error()
	}
	return p, nil
}

// PlannedNames lists the names that a plan's files may have within its folder, as patterns for path.Match.
func PlannedNames() []string { return plan.Names() }

// IsPlanned reports whether a plan wrote a file, by its name within the plan's folder and its heading.
func IsPlanned(f File) bool { return plan.Wrote(f.Name, f.Content()) }

// withVersions puts versions in the fields of the parts that the workload has. A version of
// librdkafka also makes it the client wherever none is named.
func withVersions(w *workload.Workload, versions release.Versions) (*workload.Workload, error) {
	if versions == (release.Versions{}) {
		return w, nil
	}
	values := map[string]string{"kafka.version": versions.Kafka.String()}
	if !w.HasConsumer() || w.HasFlume() {
		values["flume.version"] = versions.Flume.String()
	}
	var unnamed workload.Client
	if !versions.Librdkafka.IsZero() && versions.Client.IsZero() {
		unnamed = workload.Librdkafka
	}
	client := func(section string, family workload.Client) {
		family = cmp.Or(family, unnamed)
		values[section+".client"], values[section+".version"] = string(family), versions.Of(family.Product()).String()
	}
	if client("producer", w.Producer.Client); w.HasConsumer() {
		client("consumer", w.Consumer.Client)
	}
	return withValues(w, values)
}
