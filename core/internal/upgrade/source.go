package upgrade

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

const (
	protocolKey  = "inter.broker.protocol.version"
	formatKey    = "log.message.format.version"
	migrationKey = "zookeeper.metadata.migration.enable"
)

// lowerBound is the oldest release line that can run a config, with the setting that shows it.
type lowerBound struct {
	line     release.Version
	evidence string
}

func compareBounds(a, b lowerBound) int { return a.line.Compare(b.line) }

// getPin returns the release line of a protocol or format pin, even if the node's assumed release lacks the key.
func getPin(node *pipeline.Config, key string) (release.Version, bool) {
	if s := node.Line(key); s != nil && !s.Echoed {
		return node.Written(s).ProtocolVersion()
	}
	return release.Version{}, false
}

// findLowerBound uses the fact that a broker rejects a pin above its own release. A KRaft setting that the node's
// release predates shows that the stages up to the bridge release have been passed.
func findLowerBound(node *pipeline.Config) (bound lowerBound) {
	for _, key := range []string{protocolKey, formatKey} {
		if pin, ok := getPin(node, key); ok && pin.Compare(bound.line) > 0 && pin.Before("4.0") {
			bound = lowerBound{pin, key + "=" + pin.String()}
		}
	}
	switch {
	case isMigrating(node) && node.Version.Before("3.4") && bound.line.Before("3.4"):
		return lowerBound{pipeline.LineOf(bridge()), migrationKey + "=true"}
	case written(node, "process.roles") != "" && written(node, "zookeeper.connect") == "" && node.Version.Before("3.0"):
		return lowerBound{pipeline.LineOf(bridge()), "process.roles"}
	default:
		return bound
	}
}

// inferKafkaSource returns the release that the brokers' settings imply, or zero if they add nothing to p's.
// A stated release gives way only to a bound above it, as after an earlier stage was written.
func inferKafkaSource(p *pipeline.Pipeline) (inferred release.Version, evidence string) {
	var bounds []lowerBound
	for _, node := range p.Brokers {
		if bound := findLowerBound(node); !bound.line.IsZero() || node.Whole && node.HoldsData() && p.Certain(release.Kafka) {
			bounds = append(bounds, bound)
		}
	}
	if len(bounds) == 0 || p.Basis[release.Kafka] == report.Proved {
		return inferred, ""
	}
	bound := slices.MinFunc(bounds, compareBounds)
	if p.Certain(release.Kafka) {
		if p.Versions.Kafka.Compare(bound.line) >= 0 {
			return inferred, ""
		}
		return catalog.Resolve(release.Kafka, bound.line), bound.evidence
	}
	for _, v := range slices.Backward(assemble.Plausible(p, release.Kafka)) {
		if v.Compare(bound.line) >= 0 {
			return catalog.Resolve(release.Kafka, pipeline.LineOf(v)), bound.evidence
		}
	}
	return catalog.Resolve(release.Kafka, bound.line), bound.evidence
}

// applyInferredSource returns p at the release that its brokers' settings imply, with the setting that shows it, or else p.
func applyInferredSource(p *pipeline.Pipeline, target release.Version) (_ *pipeline.Pipeline, evidence string) {
	inferred, evidence := inferKafkaSource(p)
	if inferred.IsZero() {
		return p, ""
	}
	if line(inferred) == line(target) {
		inferred = target // A setting shows only the release line.
	}
	versions, basis := p.Versions, maps.Clone(p.Basis)
	versions.Kafka, basis[release.Kafka] = inferred, report.Inferred
	return pipeline.Build(p.Name, p.Documents, versions, basis, p.Workload), evidence
}

// listSources returns each distinct move of a product that the pipelines use.
func listSources(upgrades []*upgrade) (sources []report.UpgradeSource) {
	for _, product := range release.Products() {
		for _, u := range upgrades {
			if !u.moves[product] || !u.Uses(product) && (product != release.Kafka || u.clusters[0].lead == nil || u.clusters[0].u != u) {
				continue
			}
			source := report.UpgradeSource{Product: product, From: *u.Versions.Of(product), To: *u.to.Of(product), Basis: u.Basis[product]}
			if source.Basis == report.Inferred {
				source.Evidence = u.evidence
			}
			source.Summary = describeSource(source)
			if !slices.Contains(sources, source) {
				sources = append(sources, source)
			}
		}
	}
	return sources
}

func describeSource(s report.UpgradeSource) string {
	switch s.Basis {
	case report.Inferred:
		return fmt.Sprintf("Upgrade from %s %s (inferred from %s, a lower bound: the brokers may run a later release) to %s.",
			s.Product.Title(), s.From, s.Evidence, s.To)
	case report.Proved:
		return fmt.Sprintf("Upgrade from %s %s (detected in the files) to %s.", s.Product.Title(), s.From, s.To)
	case report.Assumed:
		return fmt.Sprintf("Upgrade from %s %s (assumed: state the release in use) to %s.", s.Product.Title(), s.From, s.To)
	default:
		return fmt.Sprintf("Upgrade from %s %s (stated) to %s.", s.Product.Title(), s.From, s.To)
	}
}
