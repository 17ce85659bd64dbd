package report

import (
	"slices"

	"github.com/sluice/sluice/core/release"
)

// Report is the result of judging files. The results of the other operations embed it.
type Report struct {
	// Outcome covers every finding, including those beyond the display limit.
	Outcome Status `json:"outcome"`
	// Headline states the outcome in one sentence.
	Headline string `json:"headline"`
	// Counts include the findings beyond the display limit.
	Counts Counts `json:"counts"`
	// Findings come most severe first, then by file and line.
	Findings  []Finding  `json:"findings"`
	Pipelines []Pipeline `json:"pipelines"`
	// Checked, Assumed and Unchecked end every report, a sentence each.
	Checked   []string `json:"checked"`
	Assumed   []string `json:"assumed"`
	Unchecked []string `json:"unchecked"`
	// NotEvaluated lists every file, document, component and key that was skipped. Unchecked summarises it.
	NotEvaluated []Skipped `json:"notEvaluated"`
	// Unrecognised names the files that are none of ours.
	Unrecognised []string `json:"unrecognised,omitempty"`
	// Silenced counts the findings hidden by a comment, by sluice.yaml or by a baseline.
	Silenced int `json:"silenced,omitempty"`
	// Omitted counts the findings beyond the display limit.
	Omitted int `json:"omitted,omitempty"`
}

// Has reports whether some finding is at least as severe as floor.
func (r *Report) Has(floor Severity) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity.AtLeast(floor) })
}

// Pipeline is a set of files that were judged together.
type Pipeline struct {
	// Name is the folder, or the name that sluice.yaml gives.
	Name     string    `json:"name"`
	Parts    []Part    `json:"parts"`
	Versions []Version `json:"versions"`
}

// Part says what a file, or a section of one, was taken for.
type Part struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Role is flume, broker, topic, producer, consumer, librdkafka, jvm, workload, log, metrics,
	// lag or other.
	Role string `json:"role"`
	// Form is how it is written, such as "properties" or "compose".
	Form string `json:"form"`
	// Name is the service, profile or topic, where the file holds several.
	Name string `json:"name,omitempty"`
	// Fragment marks a part that is judged only on the keys that it has.
	Fragment bool `json:"fragment,omitempty"`
	// Outcome is this component's own.
	Outcome Status `json:"outcome"`
}

// Version is the release at which a product was judged.
type Version struct {
	Product release.Product `json:"product"`
	Version release.Version `json:"version"`
	Basis   Basis           `json:"basis"`
	// ConfluentPlatform is the stated version, if that was Confluent Platform's. Version is then its Apache Kafka release.
	ConfluentPlatform release.Version `json:"confluentPlatform,omitzero"`
}

// Basis says how a version was settled.
type Basis string

// The bases, strongest first.
const (
	Stated  Basis = "stated"
	Proved  Basis = "proved"
	Assumed Basis = "assumed"
	// Inferred is the basis of an upgrade's source release that a protocol pin or a migration setting bounds from below.
	Inferred Basis = "inferred"
)
