package check

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// account ends a report with what was checked, what was assumed and what could not be checked.
func account(into *report.Report, pass *rule.Pass, masker *secret.Masker) {
	summary := report.Pipeline{Name: pass.Name, Parts: []report.Part{}, Versions: []report.Version{}}
	fragments, versions := describeDocuments(pass.Pipeline)
	for _, doc := range pass.Documents {
		part := report.Part{
			File: doc.File.Name, Line: doc.File.LineAt(doc.Span.Start), Role: string(doc.Role), Form: doc.Form,
			Name: masker.Sentence(doc.Name), Fragment: fragments[doc],
		}
		if doc.Role == settings.Other || hasOnlyPlaceholders(doc) {
			part.Outcome = report.NotEvaluated
		}
		summary.Parts = append(summary.Parts, part)
		if doc.Role != settings.Other {
			into.Checked = append(into.Checked, formatChecked(describeDocument(doc), doc.Role, versions[doc]))
		}
	}
	skipped := listSkipped(pass, fragments)
	for _, entry := range skipped.entries {
		entry.Component = masker.Sentence(entry.Component)
		entry.Key = masker.Sentence(entry.Key)
		entry.Message = masker.Sentence(entry.Message)
		into.NotEvaluated = append(into.NotEvaluated, entry)
	}
	assumed := describeRedactedFiles(pass.Documents)
	for _, product := range release.Products() {
		if !pass.Uses(product) {
			continue
		}
		v := report.Version{Product: product, Version: *pass.Versions.Of(product), Basis: pass.Basis[product]}
		if stated := *pass.Stated.Of(product); catalog.IsConfluentVersion(product, stated) {
			v.ConfluentPlatform = stated.Truncate(3)
			assumed = append(assumed, fmt.Sprintf("Version %s is Confluent Platform %s, which contains Apache Kafka %s.",
				stated, v.ConfluentPlatform, pipeline.LineOf(v.Version)))
		}
		summary.Versions = append(summary.Versions, v)
		switch newest := catalog.NewestKnown(product); {
		case v.Basis == report.Assumed:
			assumed = append(assumed, fmt.Sprintf("%s %s, the newest release that knows most of these keys, since no version was stated.", product.Title(), v.Version))
		case v.Version.Compare(newest) > 0:
			assumed = append(assumed, fmt.Sprintf("%s %s behaves as %s, the newest release that sluice knows.", product.Title(), v.Version, newest))
		}
	}
	into.Pipelines = append(into.Pipelines, summary)
	into.Assumed = Distinct(slices.Concat(into.Assumed, assumed, mapped(Distinct(pass.Assumptions), masker.Sentence)))
	into.Unchecked = Distinct(slices.Concat(into.Unchecked, mapped(Distinct(skipped.summary), masker.Sentence)))
	into.Checked = Distinct(into.Checked)
}

// describeDocuments says which documents are fragments, and the release at which each was judged.
func describeDocuments(p *pipeline.Pipeline) (fragments map[*settings.Document]bool, versions map[*settings.Document]string) {
	fragments, versions = map[*settings.Document]bool{}, map[*settings.Document]string{}
	for _, config := range slices.Concat(p.Brokers, p.Topics, p.Producers, p.Consumers) {
		fragments[config.Doc] = !config.Whole && config.Component != catalog.Topic
		versions[config.Doc] = " on " + config.Component.Product().Title() + " " + config.Version.String()
	}
	for _, agent := range p.Agents {
		fragments[agent.Doc] = fragments[agent.Doc] || !agent.Whole
		versions[agent.Doc] = " on Flume " + agent.Version.String()
	}
	return fragments, versions
}

func roleTitle(role settings.Role) string {
	switch role {
	case settings.Flume:
		return "an agent"
	case settings.Librdkafka:
		return "a client"
	case settings.JVM:
		return "JVM flags"
	case settings.Metrics:
		return "Flume metrics"
	case settings.Lag:
		return "consumer lag"
	default:
		return "a " + string(role)
	}
}

func formatChecked(documentName string, role settings.Role, releaseSuffix string) string {
	return fmt.Sprintf("%s as %s%s.", documentName, roleTitle(role), releaseSuffix)
}
