// Package pipeline models what the software will really run: Flume agents as Flume wires them,
// Kafka's parts, and every effective value with its origin.
package pipeline

import (
	"slices"

	"github.com/sluice/sluice/core/internal/edit"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// Pipeline is the parts that are judged together. Several parts in one role may be alternatives
// (dev and prod), so a rule finds a counterpart through the methods in ties.go.
type Pipeline struct {
	Name      string
	Documents []*settings.Document
	// FileSet holds all files of the request. It may be nil: see GetFileSet.
	FileSet *edit.FileSet
	// Versions has a release for every product. Basis says how each was settled.
	Versions release.Versions
	Basis    map[release.Product]report.Basis
	// Stated has the versions as the user wrote them, which may be Confluent Platform's.
	Stated release.Versions
	// Workload is nil without a sluice.yaml or traffic figures. It may state no traffic.
	Workload *workload.Workload
	// resolved is the result of Resolved for resolvedFrom.
	resolved     *workload.Resolved
	resolvedFrom *workload.Workload

	Agents  []*Agent
	Brokers []*Config
	Topics  []*Config
	// Producers and Consumers hold standalone clients of every family. Flume's own are in
	// Component.Producer and Component.Consumer.
	Producers []*Config
	Consumers []*Config
	JVMs      []*JVM

	ties ties
}

// Resolved returns the workload with its defaults, worked out once. Callers must not modify it.
func (p *Pipeline) Resolved() *workload.Resolved {
	if p.resolved == nil || p.resolvedFrom != p.Workload {
		p.resolved, p.resolvedFrom = p.Workload.Resolve(), p.Workload
	}
	return p.resolved
}

// Certain reports whether a product's version is stated or proved, and not a guess.
func (p *Pipeline) Certain(product release.Product) bool { return p.Basis[product] != report.Assumed }

// Build models classified documents at the given versions. A document that proves a version of its
// own keeps it, unless the user stated one.
func Build(name string, docs []*settings.Document, versions release.Versions, basis map[release.Product]report.Basis, w *workload.Workload) *Pipeline {
	p := &Pipeline{Name: name, Documents: docs, Versions: versions, Basis: basis, Workload: w}
	for _, doc := range docs {
		switch doc.Role {
		case settings.Flume:
			p.Agents = append(p.Agents, wireAgents(doc, p.versionOf(doc, release.Flume))...)
		case settings.JVM:
			p.JVMs = append(p.JVMs, &JVM{Doc: doc})
		default:
			p.addKafka(doc)
		}
	}
	p.tie()
	p.tieJVMs()
	return p
}

func (p *Pipeline) versionOf(doc *settings.Document, product release.Product) release.Version {
	if proved := *doc.Proved.Of(product); !proved.IsZero() && p.Basis[product] != report.Stated {
		return proved
	}
	return *p.Versions.Of(product)
}

// At models the same documents at other versions.
func (p *Pipeline) At(versions release.Versions) *Pipeline {
	other := Build(p.Name, p.Documents, versions, p.Basis, p.Workload)
	other.FileSet = p.FileSet
	other.Stated = p.Stated
	return other
}

// Configs lists the brokers, topics, standalone clients and Flume components.
func (p *Pipeline) Configs() []*Config {
	configs := slices.Concat(p.Brokers, p.Topics, p.Producers)
	for _, consumer := range p.Consumers {
		if !consumer.alsoProduces {
			configs = append(configs, consumer)
		}
	}
	for _, agent := range p.Agents {
		for _, c := range slices.Concat(agent.Sources, agent.Channels, agent.Sinks, agent.Groups) {
			configs = append(configs, c.Config)
		}
	}
	return configs
}

// Uses reports whether the pipeline has a part whose keys a product's version decides.
func (p *Pipeline) Uses(product release.Product) bool {
	return product == release.Flume && len(p.Agents) > 0 || slices.ContainsFunc(p.Configs(), func(c *Config) bool {
		return c.Component != "" && c.Component.Product() == product
	})
}
