package pipeline

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/report"
)

// Change is one setting added, altered, renamed or removed, with the edits that make it in the
// user's own form. Edits is empty where the form cannot express it.
type Change struct {
	report.Change
	Config *Config
	Edits  []report.Edit
}

func (c *Config) change(key, before, after string, edit func(settings.Editor) []report.Edit) Change {
	change := Change{Config: c, File: c.Doc.File.Name, Part: c.Label, Key: key, Before: before, After: after}
	// The software trims or splits at a control character, so writing one would mend nothing. Bytes
	// that are not UTF-8 would be written as other text.
	if c.Doc.Editor != nil && utf8.ValidString(key+after) && !strings.ContainsFunc(key+after, func(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' }) {
		change.Edits = edit(c.Doc.Editor)
	}
	return change
}

// Set gives a key a value, on its own line or on a new one after the component's last.
func (c *Config) Set(key, value string) Change {
	if s := c.Line(key); s != nil {
		return c.change(s.Key, trim(s.Value), value, func(e settings.Editor) []report.Edit { return e.Set(s, value) })
	}
	change := c.Add(c.Prefix+key, value)
	change.Before = c.Get(key).Text
	return change
}

// Add puts a key, with its prefix, on a new line after the component's last.
func (c *Config) Add(fullKey, value string) Change {
	after := c.Anchor
	if len(c.Settings) > 0 {
		after = c.Settings[len(c.Settings)-1]
	}
	return c.change(fullKey, "", value, func(e settings.Editor) []report.Edit { return e.Add(fullKey, value, after) })
}

// Rename gives a line another key, and removes earlier lines with the old one. Before is that key's effective value today.
func (c *Config) Rename(s *settings.Setting, key string) Change {
	change := c.change(s.Key, c.Get(key).Text, trim(s.Value), func(e settings.Editor) []report.Edit {
		edits := e.Rename(s, c.Prefix+key)
		if len(edits) == 0 {
			return nil
		}
		return append(edits, c.removeRepeats(e, s)...)
	})
	change.NewKey = c.Prefix + key
	return change
}

// Replace gives a line another key, another value or both. The key has its prefix, which may be a
// new one. Earlier lines with the old key go too, or they would take over.
func (c *Config) Replace(s *settings.Setting, fullKey, value string) Change {
	before := c.Written(s).Text
	change := c.change(s.Key, before, value, func(e settings.Editor) (edits []report.Edit) {
		if value != before {
			if edits = e.Set(s, value); len(edits) == 0 {
				return nil
			}
		}
		if fullKey == s.Key {
			return edits
		}
		if edits = withNewKey(e, s, fullKey, value, edits); len(edits) == 0 {
			return nil
		}
		return append(edits, c.removeRepeats(e, s)...)
	})
	if fullKey != s.Key {
		change.NewKey = fullKey
	}
	return change
}

// withNewKey adds a rename to the edits of a value. Where a form's two edits would overlap, or it
// cannot rename, the line is removed and written anew. The user's own value is never copied into an
// edit, since it may be a secret.
func withNewKey(e settings.Editor, s *settings.Setting, key, value string, ofValue []report.Edit) []report.Edit {
	ofKey := e.Rename(s, key)
	overlaps := slices.ContainsFunc(ofKey, func(a report.Edit) bool {
		return slices.ContainsFunc(ofValue, func(b report.Edit) bool { return a.Start < b.End && b.Start < a.End })
	})
	if len(ofValue) == 0 || len(ofKey) > 0 && !overlaps {
		return append(ofKey, ofValue...)
	}
	if added := e.Add(key, value, s); len(added) > 0 {
		return append(e.Remove(s), added...)
	}
	return nil
}

// Remove deletes a line, and the earlier lines with its key, which would otherwise take over.
func (c *Config) Remove(s *settings.Setting) Change {
	return c.change(s.Key, trim(s.Value), "", func(e settings.Editor) []report.Edit {
		return append(c.removeRepeats(e, s), e.Remove(s)...)
	})
}

// removeRepeats deletes the other lines with a line's key.
func (c *Config) removeRepeats(e settings.Editor, s *settings.Setting) (edits []report.Edit) {
	candidates := c.overridden[s.Key]
	if c.Line(c.KeyOf(s)) != s {
		candidates = c.Doc.Settings // It is a stray, or not the line that counts.
	}
	for _, other := range candidates {
		if other != s && other.Key == s.Key {
			edits = append(edits, e.Remove(other)...)
		}
	}
	return edits
}

// NewFix gathers changes into a fix. It has edits only if every change has them, since half a fix
// can be worse than none.
func NewFix(title string, safe bool, changes ...Change) report.Fix {
	fix := report.Fix{Title: title, Safe: safe}
	complete := true
	for _, change := range changes {
		fix.Changes = append(fix.Changes, change.Change)
		fix.Edits = append(fix.Edits, change.Edits...)
		complete = complete && len(change.Edits) > 0
	}
	if len(changes) == 1 && complete && changes[0].NewKey != "" && changes[0].Config.Doc.Spell != nil {
		fix.Title = strings.Replace(title, " to "+changes[0].NewKey, " to "+changes[0].Config.Doc.Spell(changes[0].NewKey), 1)
	}
	if !complete {
		fix.Edits = nil
	}
	return fix
}
