package diagnose

import (
	"maps"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// withProvedVersions models the pipeline at the releases that its logs name, where none was stated.
func withProvedVersions(p *pipeline.Pipeline, logs []log) *pipeline.Pipeline {
	var proved release.Versions
	for _, l := range logs {
		proved = proved.Or(l.versions())
	}
	versions, basis := p.Versions, maps.Clone(p.Basis)
	for _, product := range release.Products() {
		if v := *proved.Of(product); !v.IsZero() && !p.Certain(product) {
			*versions.Of(product), basis[product] = v, report.Proved
		}
	}
	if maps.Equal(basis, p.Basis) {
		return p
	}
	return pipeline.Build(p.Name, p.Documents, versions, basis, p.Workload)
}

// parseLoggedVersion maps a vendor's number, such as 7.5.0-ccs, to the project's. It returns the zero version for an unknown major version.
func parseLoggedVersion(product release.Product, text string) release.Version {
	v, err := release.ParseName(text)
	if err != nil || v.IsZero() || catalog.ValidateVersion(product, v) != nil {
		return release.Version{}
	}
	return catalog.Resolve(product, v)
}

func (l log) versions() (proved release.Versions) {
	proved.Flume = parseLoggedVersion(release.Flume, l.Facts["flume-version"])
	proved.Librdkafka = parseLoggedVersion(release.Librdkafka, l.Facts["librdkafka-version"])
	kafka := parseLoggedVersion(release.Kafka, l.Facts["client-version"])
	switch {
	case l.has("broker-log"):
		proved.Kafka = kafka
	case !l.has("flume-log"): // The client inside Flume says nothing of the others.
		proved.Client = kafka
	}
	return proved
}

func (l log) has(fact string) bool {
	_, found := l.Facts[fact]
	return found
}
