package flume

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
)

// misplaced returns the line that was meant to give a component's key and that Flume does not take
// for it, or nil.
func misplaced(c *pipeline.Component, key string) *settings.Setting {
	for _, s := range suspects(c.Unread) {
		if own := c.KeyOf(s); own != key && meantKey(c, own) == key {
			return s
		}
	}
	others := suspects(c.Agent.Strays)
	if c.Parent != nil {
		others = append(unreadByParts(c.Parent), others...)
	}
	for _, s := range others {
		if prefix, ends := strings.CutSuffix(s.Key, key); ends && isOneSegmentOff(prefix, c.Prefix) && isUsableName(c.Owner().Name) && !belongsToCompleteComponent(c.Agent, s) {
			return s
		}
	}
	return nil
}

// leftAtDefault returns a key's default, unless a line gives the key or was meant to.
func leftAtDefault(c *pipeline.Component, key string) (pipeline.Value, bool) {
	if c.Line(key) != nil {
		return pipeline.Value{}, false
	}
	value := c.Get(key)
	return value, value.Origin == pipeline.FromDefault && misplaced(c, key) == nil
}

// unreadByParts returns a source's or group's lines that neither it nor any of its parts reads.
func unreadByParts(c *pipeline.Component) []*settings.Setting {
	return slices.Concat(suspects(c.Unread), suspects(c.Orphans))
}

// isOneSegmentOff reports whether a key's prefix differs from the wanted one in one segment alone, which may be missing.
func isOneSegmentOff(have, want string) bool {
	for want != "" {
		ours, haveRest, ended := strings.Cut(have, ".")
		theirs, wantRest, _ := strings.Cut(want, ".")
		if ours != theirs || !ended {
			return ended && haveRest == wantRest || have == wantRest
		}
		have, want = haveRest, wantRest
	}
	return false
}

// belongsToCompleteComponent tells the line of a component that was taken off a list, in any agent, from a slip.
func belongsToCompleteComponent(agent *pipeline.Agent, s *settings.Setting) bool {
	key, ok := pipeline.ParseFlumeKey(s.Key)
	typeKey := strings.TrimSuffix(s.Key, key.Key) + "type"
	return ok && key.Key != "type" && slices.ContainsFunc(suspects(agent.Strays), func(other *settings.Setting) bool { return other.Key == typeKey })
}

// rekey gives a line the full key of one of a component's own.
func rekey(c *pipeline.Component, s *settings.Setting, key string) pipeline.Change {
	if strings.HasPrefix(s.Key, c.Prefix) {
		return c.Rename(s, key)
	}
	change := pipeline.NewConfig("", c.Version, c.Doc, "", nil).Rename(s, c.Prefix+key)
	change.Config, change.Part = c.Config, c.Label
	return change
}

// reportMisplaced blames the line that was meant to give a missing key. It reports false if there is none.
func reportMisplaced(p *rule.Pass, c *pipeline.Component, f pipeline.Fault) bool {
	key := f.Value.Key
	s := misplaced(c, key)
	if s == nil {
		return false
	}
	written := strings.TrimPrefix(s.Key, c.Prefix)
	problem := rule.Problem{
		At: rule.AtKey(s), Severity: severityOf(f),
		Message: fmt.Sprintf("%s needs %s, and does not read %s", c.Label, key, written),
		Details: []string{"Write the key as " + c.Prefix + key + "."},
		Fixes:   fixes(rule.Judgement("Rename it to "+c.Prefix+key, rekey(c, s, key))),
	}
	if f.Effect != pipeline.Ignores {
		problem.Details = slices.Insert(problem.Details, 0, outcome(c, f.Effect))
	}
	p.Report(problem)
	return true
}
