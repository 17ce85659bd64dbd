package kafka

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/renames"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// strayCauses are the rules under which a key that its component does not read is reported.
type strayCauses struct{ misspelt, misplaced, family, version, unknown *rule.Rule }

// stray is a line whose key its component does not read.
type stray struct {
	part
	name string
	pipeline.Value
	// plugin reports whether the part loads one, which is worked out once for all its lines.
	plugin func() bool
}

func (causes strayCauses) check(c part) {
	var plugin func() bool
	for _, s := range c.Settings {
		if s.Echoed || s.Implied() || settings.HasPlaceholder(s.Key) {
			continue
		}
		facts, known := c.facts(c.KeyOf(s))
		switch side, _ := facts.Trait("scope"); {
		case !known && !c.readElsewhere(c.KeyOf(s)):
			if plugin == nil {
				plugin = sync.OnceValue(c.loadsPlugin)
			}
			causes.explain(stray{c, c.KeyOf(s), c.Written(s), plugin})
		case side == "producer" && !c.produces(), side == "consumer" && !c.consumes():
			if !strings.Contains(c.Doc.File.Name, "producer") && !strings.Contains(c.Doc.File.Name, "consumer") {
				continue // The file may serve both, with group.id added in code.
			}
			c.pass.Rule = causes.misplaced
			c.pass.Report(rule.Problem{
				At: rule.AtKey(s), Severity: report.Warning, Message: fmt.Sprintf("only a %s reads %s", side, s.Key),
				Details: []string{"librdkafka logs a warning and ignores it."}, Fixes: []report.Fix{unset(c.Written(s))},
			})
		}
	}
	c.pass.Rule = causes.unknown
}

func (causes strayCauses) explain(s stray) {
	for _, cause := range []struct {
		rule    *rule.Rule
		explain func() (rule.Problem, bool)
	}{
		{causes.version, s.fromOtherVersion}, {causes.family, s.fromOtherFamily}, {causes.misplaced, s.fromOtherComponent},
		{causes.misspelt, s.misspelt}, {causes.unknown, s.unknown},
	} {
		problem, found := cause.explain()
		if !found {
			continue
		}
		problem.At = rule.AtKey(s.Setting)
		effect := sentence(s.the() + " ignores it")
		switch {
		case (cause.rule == causes.unknown || cause.rule == causes.misspelt) && s.mayHaveOwnKeys() != "":
			if problem.Severity, effect = report.Note, s.mayHaveOwnKeys(); cause.rule == causes.unknown {
				problem.Details, problem.Fixes = nil, nil
			}
		case s.isLibrdkafka() || s.Component == catalog.Topic:
			effect = s.refusal()
		case problem.Severity == "":
			problem.Severity = report.Warning
		}
		problem.Details = sentences(slices.Concat([]string{effect}, problem.Details)...)
		s.pass.Rule = cause.rule
		s.pass.Report(problem)
		return
	}
}

// mayHaveOwnKeys says why the catalog may not hold all of this build's keys, or returns "".
func (c part) mayHaveOwnKeys() string {
	newest := catalog.Newest(c.Component.Product())
	switch {
	case c.Doc.Vendor != "":
		return fmt.Sprintf("It was judged as %s, and may be a key of %s's own.", c.release(), c.Doc.Vendor)
	case c.Version.Compare(newest) > 0:
		return fmt.Sprintf("It was judged as %s, the newest release that sluice knows, and may be newer than that.", newest)
	default:
		return ""
	}
}

func (s stray) fromOtherVersion() (rule.Problem, bool) {
	history := catalog.History(s.Component, s.name)
	if len(history) == 0 || history[0].Is("refused") {
		return rule.Problem{}, false
	}
	title := s.Component.Product().Title()
	var problem rule.Problem
	translation, _ := renames.Translate(s.Component, s.name, s.Text, s.Component, s.Version)
	s.offer(&problem, translation)
	if later := slices.IndexFunc(history, func(k catalog.Key) bool { return k.Since.Compare(s.Version) > 0 }); later >= 0 {
		if s.isLibrdkafka() {
			if family, ok := s.fromOtherFamily(); ok && len(family.Details) > 0 {
				problem = family
			}
		}
		problem.Message = fmt.Sprintf("%s came with %s %s, and this is %s", s.name, title, history[later].Since, s.Version)
	} else {
		problem.Message = fmt.Sprintf("%s was removed in %s %s", s.name, title, history[len(history)-1].Until)
		if translation.Key == "" && s.Component == catalog.Broker {
			// An earlier release reads the key, and a plugin may on any release.
			isSafe := s.pass.IsReleaseKnown(s.Doc, release.Kafka) && !s.plugin()
			problem.Fixes = []report.Fix{pipeline.NewFix("Remove "+s.Setting.Key, isSafe, s.Remove(s.Setting))}
		}
	}
	if len(problem.Fixes) == 0 && translation.Key == "" {
		problem.Fixes = []report.Fix{unset(s.Value)}
	}
	return problem, true
}

func (s stray) fromOtherFamily() (rule.Problem, bool) { return s.fromOneOf(relatives(s.Component), "") }

func (s stray) fromOtherComponent() (rule.Problem, bool) {
	others := []catalog.Component{catalog.Topic, catalog.Producer, catalog.Consumer, catalog.Broker, catalog.ScalaProducer, catalog.ScalaConsumer}
	if s.Component == catalog.Consumer {
		others[0], others[1] = others[1], others[0] // A key of both, such as compression.type, was copied from a producer.
	}
	if s.Component == catalog.Broker && s.name == "security.protocol" {
		return s.fromOneOf(others, "A broker takes its protocols from listeners and listener.security.protocol.map.")
	}
	return s.fromOneOf(others, "If you need it, set it there.")
}

// fromOneOf explains the key as the first of the others' that has it. Advice is for when it has no counterpart here.
func (s stray) fromOneOf(others []catalog.Component, advice string) (rule.Problem, bool) {
	for _, other := range others {
		if other == s.Component || !s.belongsTo(other) {
			continue
		}
		problem := rule.Problem{Message: fmt.Sprintf("%s is a key of %s, not of %s", s.name, titleOf(other), titleOf(s.Component))}
		translation, _ := renames.Translate(other, s.name, s.Text, s.Component, s.Version)
		if s.offer(&problem, translation); translation.Key == "" {
			problem.Details, problem.Fixes = sentences(cmp.Or(advice, translation.Note)), []report.Fix{unset(s.Value)}
		}
		return problem, true
	}
	return rule.Problem{}, false
}

// belongsTo reports whether another component has the key. Words that any program may use do not count.
func (s stray) belongsTo(other catalog.Component) bool {
	history := catalog.History(other, s.name)
	if other == catalog.Librdkafka && len(history) > 0 {
		latest := history[len(history)-1]
		if scope, _ := latest.Trait("scope"); latest.Is("internal") || latest.Is("refused") || scope != "" && scope != string(s.Component) {
			return false
		}
	}
	return len(history) > 0 && !slices.Contains([]string{"host", "port", "hostname", "debug", "opaque", "interceptors", "log_level"}, s.name)
}

func (s stray) misspelt() (rule.Problem, bool) {
	meant, ok := s.nearestKey(s.name)
	if !ok {
		return rule.Problem{}, false
	}
	problem := rule.Problem{Message: fmt.Sprintf("%s is not a key of %s: did you mean %s?", s.name, titleOf(s.Component), meant)}
	translation := renames.Translation{Key: meant, Value: s.Text}
	if was, is := unitOf(s.name), unitOf(meant); was != "" && is != "" && was != is {
		facts, _ := s.facts(meant)
		translation.Value, translation.Note = meantValue(facts, s.Text+was), "Its unit differs, so the value has to be converted."
	}
	s.offer(&problem, translation)
	return problem, true
}

func (s stray) unknown() (rule.Problem, bool) {
	problem := rule.Problem{Message: fmt.Sprintf("%s is not a key of %s in any release", s.name, titleOf(s.Component))}
	if !s.isLibrdkafka() && s.Component != catalog.Topic && (!s.inKafkaNamespace(s.name) || s.plugin()) {
		problem.Severity, problem.Details = report.Note, []string{"That is fine if a plugin or your own program reads it."}
	} else {
		problem.Fixes = []report.Fix{unset(s.Value)}
	}
	return problem, true
}

// offer says what to write in a stray line's place, with the fix where the value carries over.
func (s stray) offer(problem *rule.Problem, t renames.Translation) {
	switch {
	case t.Key == "":
		problem.Details = sentences(t.Note)
	case s.Line(t.Key) != nil:
		problem.Details = []string{fmt.Sprintf("%s is the key that counts here, and it is set already.", t.Key)}
		problem.Related = []rule.Related{{At: rule.AtKey(s.Line(t.Key)), Message: "the key that counts"}}
		problem.Fixes = []report.Fix{unset(s.Value)}
	default:
		use := "Use " + t.Key + "."
		if now := s.Get(t.Key); now.Known() && now.Text != "" {
			use = fmt.Sprintf("Use %s, which is now %s.", t.Key, now.Text)
		} else if facts, _ := s.facts(t.Key); facts.Default != "" {
			use = fmt.Sprintf("Use %s, whose default is %s.", t.Key, facts.Default)
		}
		problem.Details = sentences(use, t.Note)
		if t.Value != "" && s.accepts(t.Key, t.Value) {
			problem.Fixes = s.changeTo(s.Setting, t)
		}
	}
}

// relatives lists the same component in the other client families.
func relatives(c catalog.Component) []catalog.Component {
	switch c {
	case catalog.Producer:
		return []catalog.Component{catalog.ScalaProducer, catalog.Librdkafka}
	case catalog.Consumer:
		return []catalog.Component{catalog.ScalaConsumer, catalog.Librdkafka}
	case catalog.ScalaProducer:
		return []catalog.Component{catalog.Producer}
	case catalog.ScalaConsumer:
		return []catalog.Component{catalog.Consumer}
	case catalog.Librdkafka:
		return []catalog.Component{catalog.Producer, catalog.Consumer, catalog.ScalaProducer, catalog.ScalaConsumer}
	default:
		return nil
	}
}
