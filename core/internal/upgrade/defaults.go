package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/renames"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// move is a component's way from one table and release to another.
type move struct {
	from, to         catalog.Component
	release, version release.Version
}

// shift is a default that differs after a move.
type shift struct {
	// old is nil for a key that came in on the way.
	old    *catalog.Key
	now    catalog.Key
	before string
}

// listChangedDefaults reports each default that the component leaves alone and that differs at the target.
func (r *rewrite) listChangedDefaults() {
	if !r.Whole || r.version == r.Version || r.u.isSnapshot {
		return
	}
	m := move{r.Component, r.table, r.Version, r.version}
	shifts, known := r.u.shifts[m]
	if !known {
		shifts = m.shifts()
		r.u.shifts[m] = shifts
	}
	listed := map[string]bool{}
	for i := range shifts {
		if s := &shifts[i]; !listed[s.now.Name] && !r.sets(s.now.Name) && (s.old == nil || r.reliesOn(s.old)) && r.matters(&s.now) {
			listed[s.now.Name] = true
			r.reportDefault(s)
		}
	}
}

func (m move) shifts() (changed []shift) {
	var added []shift
	for _, name := range catalog.Names(m.from) {
		history := catalog.History(m.from, name)
		if m.from == m.to && len(history) == 1 && history[0].In(m.version) {
			continue
		}
		if i := slices.IndexFunc(history, func(k catalog.Key) bool { return k.In(m.release) }); i >= 0 {
			if s, ok := m.shiftOf(&history[i]); ok {
				changed = append(changed, s)
			}
			continue
		}
		// A key comes in with a default that keeps the old behaviour, and a later release may then change it.
		now, known := catalog.Lookup(m.to, m.version, name)
		if effect, _ := effectOf(m.to, name); known && effect != "" && m.from == m.to && history[0].Since.Compare(m.release) > 0 && differs(history[0].Default, &now) {
			added = append(added, shift{now: now, before: history[0].Default})
		}
	}
	return append(changed, added...)
}

func (m move) shiftOf(old *catalog.Key) (shift, bool) {
	if old.Is("alias") || old.Is("internal") || !old.HasDefault && old.Name != "ssl.endpoint.identification.algorithm" {
		return shift{}, false
	}
	now, known := catalog.Lookup(m.to, m.version, old.Name)
	before := old.Default
	if m.to.Product() != release.Flume && (m.from != m.to || !known) {
		t, _ := renames.Translate(m.from, old.Name, old.Default, m.to, m.version)
		now, known = catalog.Lookup(m.to, m.version, t.Key)
		before = t.Value
	}
	return shift{old, now, before}, known && (before != "" || old.Default == "") && differs(before, &now)
}

func (r *rewrite) reliesOn(old *catalog.Key) bool {
	value := r.Get(old.Name)
	return value.Origin == pipeline.FromDefault || value.Origin == pipeline.Unset || value.Setting != nil && value.Setting.Echoed && value.Text == old.Default
}

func differs(before string, now *catalog.Key) bool {
	sorted := func(list string) []string { return slices.Sorted(strings.SplitSeq(list, ",")) }
	// With no default, the software works the value out or demands it, which check judges.
	return now.HasDefault && before != now.Default && !now.Is("alias") && !slices.Equal(sorted(before), sorted(now.Default)) && (before != "-1" || now.Default != "all")
}

// matters is false for a default that this config's features never read, and for one that only spells the old behaviour anew.
func (r *rewrite) matters(key *catalog.Key) bool {
	under := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key.Name, prefix) })
	}
	switch scope := r.Scope(key.Name); {
	case key.Is("deprecated") && r.table == catalog.Librdkafka, under("sasl.kerberos.") && r.Line("sasl.kerberos.principal") == nil:
		return false
	case scope == "producer" && !r.u.Produces(r.Config), scope == "consumer" && !r.u.Consumes(r.Config):
		return false
	case under("ssl.", "principal.builder."):
		return slices.ContainsFunc(r.Settings, showsTLS)
	case under("log.message.timestamp.after.") && r.Get("log.message.timestamp.type").Is("LogAppendTime"):
		return false
	case under("max.block.ms", "linger.ms", "queue.", "batch.") && r.sendsOneByOne():
		return false
	case under("log.", "num.recovery.", "replica.") && !r.HoldsData():
		return false
	case under("remote.log."):
		return r.Get("remote.log.storage.system.enable").Is("true")
	case under("metadata.max.retention."):
		return !mayUseZooKeeper(r.Config)
	case key.Name == "enable.idempotence":
		acks, retries := r.Get("acks"), r.Get("retries")
		return (!acks.IsSet() || acks.Is("all", "-1")) && (!retries.IsSet() || !retries.Is("0"))
	case r.host != nil && slices.Contains([]string{"acks", "enable.auto.commit", "auto.commit.interval.ms", "auto.offset.reset", "group.id"}, key.Name):
		return false // Flume sets them.
	default:
		return !under("share.", "group.share.", "group.consumer.", "group.coordinator.", "sasl.oauthbearer.", "listener", "metric.reporters", "inter.broker.protocol.version",
			"log.message.format.version", "offsets.topic.compression.codec", "compression.codec", "client.id", "value.serializer", "partitioner.class", "node.id", "broker.id")
	}
}

func (r *rewrite) reportDefault(s *shift) {
	key, before, now := s.now.Name, s.before, &s.now
	effect, warns := effectOf(r.table, key)
	label := r.Label
	if r.table != r.Component {
		label = strings.TrimPrefix(label, "Scala ")
	}
	problem := rule.Problem{
		At:      r.at(key),
		Message: fmt.Sprintf("%s leaves %s at its default, which goes from %s to %s", label, key, cmp.Or(before, "none"), cmp.Or(now.Default, "none")),
		Details: []string{cmp.Or(effect, catalog.Describe(r.table, key))},
	}
	if !warns || key == "ssl.enabled.protocols" && !strings.Contains(before, "TLSv1.1") {
		problem.Severity = report.Note
	}
	if before != "" && !slices.Contains([]string{"ssl.protocol", "ssl.enabled.protocols", "unclean.leader.election.enable"}, key) {
		keep := r.Add(r.prefix+key, before)
		keep.Before = now.Default
		problem.Fixes = []report.Fix{rule.Judgement("Keep the old value: set "+key+" = "+before, keep)}
	}
	r.report(defaultChanged, problem)
}

func showsTLS(s *settings.Setting) bool {
	return strings.Contains(s.Key, "ssl.") && !s.Echoed || strings.HasSuffix(s.Key, "security.protocol") && strings.Contains(s.Value, "SSL")
}
