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

// rewrite gathers the changes to one component. Each line is changed once: by a special case, which
// comes first, or else by carryKeys.
type rewrite struct {
	*pipeline.Config
	u *upgrade
	// table, version and prefix are the component's at the target.
	table   catalog.Component
	version release.Version
	prefix  string
	// host is the Flume component that a Kafka client runs inside, or nil.
	host *pipeline.Component

	changes []pipeline.Change
	done    map[*settings.Setting]bool
	// written has the keys that changes give, without the prefix.
	written map[string]string
	// replaced has the new key and value of each changed line, and added the new lines in order.
	replaced map[*settings.Setting]property
	added    []property
	// newReleaseOnly is true when the running release could not use the result.
	newReleaseOnly bool
	// caution and risk are sentences for the step that puts the result into service.
	caution, risk string
}

func (u *upgrade) begin(c *pipeline.Config, table catalog.Component, v release.Version) *rewrite {
	r := &rewrite{
		Config: c, u: u, table: table, version: v, prefix: c.Prefix, done: map[*settings.Setting]bool{}, written: map[string]string{},
		newReleaseOnly: c.Prefix == "" && c.Component != catalog.Topic, replaced: map[*settings.Setting]property{},
	}
	u.rewrites = append(u.rewrites, r)
	return r
}

// crosses reports whether the component moves from before a release to that one or a later one.
func (r *rewrite) crosses(literal string) bool {
	return r.Version.Before(literal) && r.version.AtLeast(literal)
}

// mayCross is crosses for a change that only an older config needs, which then outweighs an assumed release.
func (r *rewrite) mayCross(literal string) bool {
	return r.crosses(literal) || r.version.AtLeast(literal) && r.version != r.Version && !r.u.Certain(r.Component.Product())
}

func (r *rewrite) title() string { return r.table.Product().Title() + " " + r.version.String() }

func (r *rewrite) knows(key string) bool {
	return catalog.TableOf(r.table).Find(r.version, key) != nil
}

// sets reports whether the rewritten component will have a line for a key.
func (r *rewrite) sets(key string) bool {
	_, written := r.written[key]
	s := r.Line(key)
	return written || s != nil && !s.Echoed && !r.done[s] && s.Key == r.prefix+key
}

func (r *rewrite) report(kind *rule.Rule, problem rule.Problem) {
	problem.Details = slices.DeleteFunc(problem.Details, func(detail string) bool { return detail == "" })
	r.u.Rule = kind
	r.u.Record(problem)
}

// at points at a key's line, or at the component for a key that has none.
func (r *rewrite) at(key string) rule.Location {
	if s := r.Line(key); s != nil {
		return rule.AtKey(s)
	}
	at := rule.AtValue(pipeline.Value{Config: r.Config, Key: key})
	at.Key = r.prefix + key
	return at
}

// replace gives a line another key, another value or both.
func (r *rewrite) replace(s *settings.Setting, key, value string) {
	r.done[s], r.written[key], r.replaced[s] = true, value, property{key, value}
	r.record(r.Replace(s, r.prefix+key, value))
}

// put sets a key at the target: on the line that has it under an old name, if given, or else on its own.
func (r *rewrite) put(key, value string, oldNames ...string) {
	for _, name := range append([]string{key}, oldNames...) {
		if s := r.Line(name); s != nil && !r.done[s] && !s.Echoed {
			r.replace(s, key, value)
			return
		}
	}
	r.written[key], r.added = value, append(r.added, property{key, value})
	r.record(r.Add(r.prefix+key, value))
}

// listResult returns the component's settings after the changes so far, in file order.
func (r *rewrite) listResult() (result []property) {
	for _, s := range r.Settings {
		if replacement, ok := r.replaced[s]; ok {
			result = append(result, replacement)
		} else if !r.done[s] && !s.Echoed {
			result = append(result, property{r.KeyOf(s), r.Written(s).Text})
		}
	}
	return append(result, r.added...)
}

// dropKeys removes those of keys that are set and not yet changed.
func (r *rewrite) dropKeys(why string, keys ...string) {
	for _, key := range keys {
		if s := r.Line(key); s != nil && !s.Echoed && !s.IsInherited() && !r.done[s] {
			r.drop(s, why)
		}
	}
}

func (r *rewrite) record(change pipeline.Change) {
	if change.NewKey == "" && change.Before == change.After && change.After != "" {
		return
	}
	if r.changes = append(r.changes, change); len(change.Edits) == 0 {
		r.u.addUnappliedChange(r.Doc.File.Name,
			fmt.Sprintf("sluice cannot edit %s in %s: make the listed changes where its settings come from.", r.Label, r.Doc.File.Name))
	}
}

// ask returns the supplied value of the placeholder called name, or else that placeholder.
func (r *rewrite) ask(key, name, what string) string {
	return r.input(input{name: inputValue.name + ":" + name, placeholder: name, description: what}, key)
}

// reportPlaceholder reports that key gets an input's placeholder, and returns the placeholder.
func (r *rewrite) reportPlaceholder(key string, in input) string {
	placeholder := r.u.addPlaceholder(r.Doc.File.Name, in)
	r.newReleaseOnly = true
	r.report(needsValue, rule.Problem{
		At: r.at(key), Message: fmt.Sprintf("%s needs a value for %s that only you can supply", r.title(), key),
		Details: []string{fmt.Sprintf("Replace %s with %s.", placeholder, in.description)},
	})
	return placeholder
}

// carryKeys renames, rewrites or removes each remaining line that the target reads differently. A
// key that neither release knows is left for check to judge.
func (r *rewrite) carryKeys() {
	for _, s := range r.Settings {
		key, value := r.KeyOf(s), r.Written(s).Text
		if r.done[s] || s.Echoed || s.IsInherited() || r.Facts(key) == nil && r.prefix == r.Prefix {
			continue
		}
		if facts, known := catalog.Lookup(r.table, r.version, key); known && r.table == r.Component {
			if next, ok := renames.Successor(r.table, key, value); ok && facts.Is("deprecated") && next.Value != "" && next.Note == "" && r.knows(next.Key) {
				r.carry(s, next)
			}
			continue
		}
		translation, found := renames.Translate(r.Component, key, value, r.table, r.version)
		if !found && r.prefix != r.Prefix && len(catalog.History(r.Component, key)) == 0 {
			translation = renames.Translation{Key: key, Value: value} // A plugin's key follows the prefix.
		}
		r.carry(s, translation)
	}
}

func (r *rewrite) carry(s *settings.Setting, to renames.Translation) {
	key, value := r.KeyOf(s), r.Written(s).Text
	switch {
	case to.Key == "":
		r.drop(s, cmp.Or(to.Note, "Nothing takes its place."))
	case r.prefix+to.Key != s.Key && r.sets(to.Key):
		r.drop(s, to.Key+" takes its place, and is set.")
	case to.Value == "" && value != "":
		what := "what stands for the old " + key + " in " + r.title()
		r.replace(s, to.Key, r.ask(to.Key, strings.ToUpper(strings.ReplaceAll(to.Key, ".", "_")), what))
	case r.prefix+to.Key != s.Key || to.Value != value:
		r.rename(s, to.Key, to.Value, to.Note)
	}
}

func (r *rewrite) rename(s *settings.Setting, key, value, note string) {
	message := fmt.Sprintf("%s is now %s", s.Key, r.prefix+key)
	if before := r.Written(s).Text; value != before {
		message = fmt.Sprintf("%s = %s is now %s = %s", s.Key, before, r.prefix+key, value)
	}
	r.replace(s, key, value)
	r.report(renamed, rule.Problem{At: rule.AtKey(s), Message: message, Details: []string{note}})
}

func (r *rewrite) drop(s *settings.Setting, why string) {
	r.done[s] = true
	r.record(r.Remove(s))
	problem := rule.Problem{At: rule.AtKey(s), Severity: report.Note, Message: s.Key + " was removed for " + r.title(), Details: []string{why}}
	// These held limits that the target takes from each topic instead, so its broker-wide retention would apply.
	if r.Component == catalog.Broker && (strings.HasSuffix(s.Key, ".per.topic") || strings.HasPrefix(s.Key, "topic.") || strings.HasPrefix(s.Key, "quota.")) {
		problem.Severity = ""
		r.u.need("Before the first start, set what %s gave on each topic or client that it named.", s.Key)
	}
	r.report(removed, problem)
}

func (r *rewrite) trap(key, message string, details ...string) {
	r.report(trap, rule.Problem{At: r.at(key), Message: message, Details: details})
}

// text returns what the user wrote for a key that the present release reads, or "".
func (r *rewrite) text(key string) string {
	if value := r.Get(key); value.IsSet() {
		return value.Text
	}
	return ""
}
