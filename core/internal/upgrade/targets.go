package upgrade

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/renames"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

func resolve(to release.Versions) (release.Versions, error) {
	if to == (release.Versions{}) {
		return to, errors.New("name the release to upgrade to, of Kafka, Flume or a client")
	}
	if err := catalog.ValidateVersions(to); err != nil {
		return to, err
	}
	to.Client = cmp.Or(to.Client, to.Kafka)
	for _, product := range release.Products() {
		v := to.Of(product)
		if v.IsZero() {
			continue
		}
		if *v = catalog.Resolve(product, *v); v.Compare(catalog.Releases(product)[0]) < 0 {
			return to, newTargetError(product, "%s %s is older than any release that sluice knows", product.Title(), v)
		}
		isSameLine := func(known release.Version) bool { return line(known) == line(*v) }
		isKnownLine := slices.ContainsFunc(catalog.Releases(product), isSameLine)
		if product == release.Kafka && !isKnownLine && v.Compare(catalog.Newest(product)) < 0 {
			return to, newTargetError(product, "Kafka has no release %s", line(*v))
		}
	}
	return to, nil
}

// targetError gives front ends the path of the target's field, and keeps it out of the message.
type targetError struct{ field *workload.Error }

func (e targetError) Error() string { return e.field.Message }
func (e targetError) Unwrap() error { return e.field }

func newTargetError(product release.Product, format string, arguments ...any) error {
	return targetError{&workload.Error{Path: "to." + string(product), Message: fmt.Sprintf(format, arguments...)}}
}

// refuseDowngrade fails if a stated release is past its target, or if every part is. One image that
// is ahead does not stop the upgrade of a tree, and clients may be ahead of their brokers.
func refuseDowngrade(pipelines []*pipeline.Pipeline, to release.Versions) error {
	for _, product := range release.Products() {
		target := *to.Of(product)
		if target.IsZero() || product == release.Client && target == to.Kafka {
			continue
		}
		var ahead release.Version
		behind := false
		for _, p := range pipelines {
			now := *p.Versions.Of(product)
			if p.Certain(product) && now.Compare(target) > 0 {
				ahead = now
			}
			behind = behind || p.Basis[product] != report.Stated && slices.ContainsFunc(p.Configs(), func(c *pipeline.Config) bool {
				return c.Component.Product() == product && (!p.Certain(product) || c.Version.Compare(target) <= 0)
			}) || p.Basis[product] == report.Stated && now.Compare(target) <= 0
		}
		if !ahead.IsZero() && !behind {
			return newTargetError(product, "%s %s is older than the %s in use: sluice does not downgrade", product.Title(), target, ahead)
		}
	}
	return nil
}

func newUpgrade(p *pipeline.Pipeline, to release.Versions, shifts map[move][]shift, inputs *inputSet) *upgrade {
	u := &upgrade{
		Pass: &rule.Pass{Pipeline: p}, masker: secret.NewMasker(p.Documents), inputs: inputs, clusterOf: map[*pipeline.Config]*cluster{},
		moves: map[release.Product]bool{}, shifts: shifts, bootstrap: map[*pipeline.Config]string{},
	}
	from := p.Versions
	for _, product := range release.Products() {
		target, now := *to.Of(product), from.Of(product)
		switch u.moves[product] = !target.IsZero(); {
		case target.IsZero():
		case !p.Certain(product):
			*now = newestBefore(listSourceCandidates(p, product), target)
			if first := catalog.Releases(product)[0]; product == release.Flume && usesOnlyOldKafkaKeys(p) {
				*now = first
				u.Assume(fmt.Sprintf("Flume %s after all, since its Kafka components have only that release's keys.", first))
			} else if p.Uses(product) {
				u.Skip(report.Skipped{
					Reason: report.SkipNotModelled, PreventsPass: true,
					Message: fmt.Sprintf("The %s release in use was not stated, so what changed before %s is not listed.", product.Title(), now),
				})
			}
		case now.Compare(target) > 0 && (product == release.Client || p.Basis[product] == report.Stated):
			u.moves[product], *to.Of(product) = false, *now
		}
	}
	if u.to = to.Or(from); from != p.Versions {
		u.Pipeline = p.At(from)
	}
	for _, product := range release.Products() {
		newest, target := catalog.NewestKnown(product), *u.to.Of(product)
		if u.moves[product] && p.Uses(product) && pipeline.LineOf(target).Compare(newest) > 0 {
			u.Skip(report.Skipped{
				Reason: report.SkipNotModelled, PreventsPass: true,
				Message: fmt.Sprintf("sluice does not know what changes from %s %s to %s.", product.Title(), newest, target),
			})
		}
	}
	return u
}

// listSourceCandidates returns the releases that can run p, newest first. Kafka 3.0 dropped SimpleAclAuthorizer.
func listSourceCandidates(p *pipeline.Pipeline, product release.Product) []release.Version {
	candidates := assemble.Plausible(p, product)
	usesOldAuthorizer := func(node *pipeline.Config) bool { return written(node, authorizerKey) == renames.SimpleACLAuthorizer }
	index := slices.IndexFunc(candidates, func(v release.Version) bool { return v.Before("3.0") })
	if product == release.Kafka && index >= 0 && slices.ContainsFunc(p.Brokers, usesOldAuthorizer) {
		return candidates[index:]
	}
	return candidates
}

// newestBefore picks, from releases that are newest first, one of an earlier line than the target.
func newestBefore(releases []release.Version, target release.Version) release.Version {
	first := pipeline.LineOf(target)
	if i := slices.IndexFunc(releases, func(v release.Version) bool { return v.Compare(first) < 0 }); i >= 0 {
		return releases[i]
	}
	return target
}

// target returns the release that a part will run, which is its own if its product stays.
func (u *upgrade) target(c *pipeline.Config) release.Version {
	product := c.Component.Product()
	to := *u.to.Of(product)
	if u.isSnapshot && c.Component == catalog.Broker {
		to = u.getCluster(c).state.release
	}
	if u.moves[product] && to.Compare(c.Version) > 0 {
		return to
	}
	return c.Version
}

// isRewritten reports whether a config has already crossed one of the two boundaries whose rewrite changes values, that of 0.8
// and that of the Java clients. The stated release is then that from before an earlier run.
func isRewritten(c *pipeline.Config, to release.Version) bool {
	table := c.Component
	if to.AtLeast("2.0") {
		table = javaFor(table)
	}
	if product := table.Product(); product != release.Kafka && product != release.Client || table == c.Component && c.Version.AtLeast("0.8") {
		return false
	}
	hasNewKey := false
	for _, s := range c.Settings {
		_, isKnownAtTarget := catalog.Lookup(table, to, c.KeyOf(s))
		isKnownAtSource := c.Facts(c.KeyOf(s)) != nil
		if isKnownAtSource && !isKnownAtTarget {
			return false
		}
		hasNewKey = hasNewKey || isKnownAtTarget && !isKnownAtSource
	}
	return hasNewKey
}

func (u *upgrade) noteProvedVersions() {
	for _, doc := range u.Documents {
		switch proved := doc.Proved.Kafka; {
		case !u.moves[release.Kafka] || proved.IsZero() || u.to.Kafka.Within(proved):
		case u.isAhead(doc):
			u.CannotCheck(fmt.Sprintf("%s is left as it is: its Kafka %s is newer than the target.", doc.File.Name, proved))
		case doc.Editor != nil && !u.rewritesRelease(doc):
			u.need("%s names an image or a version with Kafka %s: change that to one with %s.", doc.File.Name, proved, u.to.Kafka)
		}
	}
}

func (u *upgrade) isAhead(doc *settings.Document) bool {
	return u.Basis[release.Kafka] != report.Stated && doc.Proved.Kafka.Compare(u.to.Kafka) > 0
}

// line names a release's line, such as 2.8 or 0.10.2.
func line(v release.Version) string { return pipeline.LineOf(v).String() }

// flumeTarget returns the release that an agent will run.
func (u *upgrade) flumeTarget(agent *pipeline.Agent) release.Version {
	if u.moves[release.Flume] && u.to.Flume.Compare(agent.Version) > 0 {
		return u.to.Flume
	}
	return agent.Version
}

// usesOnlyOldKafkaKeys holds for a config in the manner of 1.6. Later releases still read most of
// its keys, so those alone would not tell.
func usesOnlyOldKafkaKeys(p *pipeline.Pipeline) (found bool) {
	for _, doc := range p.Documents {
		if doc.Role != settings.Flume {
			continue
		}
		for _, s := range doc.Settings {
			if strings.HasSuffix(s.Key, ".kafka.bootstrap.servers") || strings.Contains(s.Key, ".kafka.topic") || strings.Contains(s.Key, ".filegroups") {
				return false
			}
			found = found || strings.HasSuffix(s.Key, ".zookeeperConnect") || strings.HasSuffix(s.Key, ".brokerList")
		}
	}
	return found
}

// moving leaves out the parts that stay on their release, whose files must not change.
func (u *upgrade) moving(parts []*pipeline.Config) []*pipeline.Config {
	return slices.DeleteFunc(slices.Clone(parts), func(c *pipeline.Config) bool { return u.target(c) == c.Version })
}
