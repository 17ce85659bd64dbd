package assemble

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// settle builds the pipeline at the stated versions, else the proved ones, else the newest that
// know most of its keys.
func settle(name string, docs []*settings.Document, stated, proved release.Versions, w *workload.Workload) *pipeline.Pipeline {
	if stated.Client.IsZero() {
		stated.Client = stated.Kafka
	}
	versions := stated.Or(proved).Or(provedBy(docs))
	basis := make(map[release.Product]report.Basis, len(release.Products()))
	for _, product := range release.Products() {
		v := versions.Of(product)
		switch {
		case v.IsZero():
			basis[product], *v = report.Assumed, catalog.Newest(product)
		case stated.Of(product).IsZero():
			basis[product], *v = report.Proved, catalog.Resolve(product, *v)
		default:
			basis[product], *v = report.Stated, catalog.Resolve(product, *v)
		}
	}
	p := pipeline.Build(name, docs, versions, basis, w)
	p.Stated = stated
	for _, product := range release.Products() {
		if !p.Certain(product) {
			*versions.Of(product) = Plausible(p, product)[0]
		}
	}
	if versions != p.Versions {
		return p.At(versions)
	}
	return p
}

// provedBy returns what some documents prove for all. Each keeps its own proof in any case.
func provedBy(docs []*settings.Document) (proved release.Versions) {
	for _, doc := range docs {
		proved = proved.Or(doc.Proved)
	}
	if slices.ContainsFunc(docs, func(doc *settings.Document) bool { return doc.Unpinned }) {
		proved.Kafka = release.Version{}
	}
	return proved
}

// Plausible returns the releases that know most of a pipeline's keys and work with its certain
// versions, newest first. There is always one.
func Plausible(p *pipeline.Pipeline, product release.Product) []release.Version {
	releases := slices.DeleteFunc(slices.Clone(catalog.Releases(product)), func(v release.Version) bool { return !worksWithCertain(p, product, v) })
	if len(releases) == 0 {
		return []release.Version{catalog.Newest(product)}
	}
	known := make([]int, len(releases))
	for _, history := range keyHistories(p, product) {
		for k := range history {
			key := &history[k]
			first := sort.Search(len(releases), func(i int) bool { return releases[i].Compare(key.Since) >= 0 })
			for i := range sort.Search(len(releases)-first, func(i int) bool { return !key.In(releases[first+i]) }) {
				known[first+i]++
			}
		}
	}
	var best []release.Version
	most := slices.Max(known)
	for i, v := range slices.Backward(releases) {
		if known[i] == most {
			best = append(best, v)
		}
	}
	return best
}

// keyHistories returns the spans of each distinct key that a product's parts set.
func keyHistories(p *pipeline.Pipeline, product release.Product) (histories [][]catalog.Key) {
	type componentKey struct {
		component catalog.Component
		key       string
	}
	seen := map[componentKey]bool{}
	for _, config := range p.Configs() {
		if config.Component == "" || config.Component.Product() != product {
			continue
		}
		for _, s := range config.Settings {
			key := componentKey{config.Component, config.KeyOf(s)}
			if !seen[key] {
				seen[key] = true
				histories = append(histories, catalog.History(key.component, key.key))
			}
		}
	}
	return histories
}

func worksWithCertain(p *pipeline.Pipeline, product release.Product, v release.Version) bool {
	switch product {
	case release.Kafka:
		return !p.Certain(release.Client) || pipeline.ClashBetween(p.Versions.Client, v).Why == ""
	case release.Client:
		return !p.Certain(release.Kafka) || pipeline.ClashBetween(v, p.Versions.Kafka).Why == ""
	default:
		return true
	}
}

// skipUnknownReleases removes the documents whose image tag, version field or logged version has a major version that the
// catalog lacks, unless the version is stated. Evaluating them as the newest release would give results for other software.
func skipUnknownReleases(docs []*settings.Document, stated release.Versions) (kept []*settings.Document, skipped []report.Skipped) {
	stated.Client = cmp.Or(stated.Client, stated.Kafka)
	kept = slices.DeleteFunc(docs, func(doc *settings.Document) bool {
		for _, product := range []release.Product{release.Kafka, release.Client} {
			v := *doc.Proved.Of(product)
			if v.IsZero() || !stated.Of(product).IsZero() || catalog.IsKnownMajor(product, v) {
				continue
			}
			if doc.Role != settings.JVM {
				skipped = append(skipped, report.Skipped{
					File: doc.File.Name, Line: doc.File.LineAt(doc.Span.Start), Component: doc.Name,
					Reason: report.SkipUnsupported, PreventsPass: true,
					Message: fmt.Sprintf("%s names version %s, whose major version is unknown: the newest known Kafka release is %s.",
						doc.File.Name, v, catalog.Newest(product)),
				})
			}
			return true
		}
		return false
	})
	return kept, skipped
}
