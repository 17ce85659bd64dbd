package spring

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/limits"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// Split returns the documents of a properties file, which Spring Boot parts at a line "#---".
func Split(section source.Section) (parts []source.Section) {
	for line := range section.Lines {
		if text := strings.TrimRight(section.Text[line.Start:line.End], " \t"); text == "#---" || text == "!---" {
			parts = append(parts, section.Part(source.Span{Start: section.Start, End: line.Start}))
			section.Start = line.Start
		}
	}
	return append(parts, section)
}

// Layer gives each profile's client the settings that it inherits from the one with no profile.
// Those count towards the limit on settings. It moves each base client ahead of its profiles in docs.
func Layer(docs []*settings.Document) error {
	for _, side := range []settings.Role{settings.Producer, settings.Consumer} {
		var bases, profiles []*settings.Document
		for _, doc := range docs {
			switch {
			case doc.Form != Form || doc.Role != side:
			case doc.Name == "":
				bases = append(bases, doc)
			default:
				profiles = append(profiles, doc)
			}
		}
		if len(bases) != 1 {
			continue
		}
		if err := limits.Settings.Check(bases[0].File.Name, len(profiles)*len(bases[0].Settings)); err != nil {
			return err
		}
		for _, doc := range profiles {
			inherit(doc, bases[0])
		}
		// Rules report a line once, for the first document that has it, and only the base may edit its lines.
		if len(profiles) > 0 {
			if base, first := slices.Index(docs, bases[0]), slices.Index(docs, profiles[0]); first < base {
				copy(docs[first+1:base+1], docs[first:base])
				docs[first] = bases[0]
			}
		}
	}
	declareSharing(docs)
	return nil
}

func inherit(doc, base *settings.Document) {
	own := map[string]bool{}
	for _, s := range doc.Settings {
		own[s.Key] = own[s.Key] || !s.Implied()
	}
	editor := layered{Editor: doc.Editor, base: base.Editor, inherited: map[*settings.Setting]bool{}}
	var inherited []*settings.Setting
	for _, s := range base.Settings {
		if !own[s.Key] && !s.Implied() {
			inherited, editor.inherited[s] = append(inherited, s), true
		}
	}
	for _, s := range inherited {
		own[s.Key] = true
	}
	doc.Settings = slices.Concat(inherited, slices.DeleteFunc(doc.Settings, func(s *settings.Setting) bool { return s.Implied() && own[s.Key] }))
	doc.Editor = editor
}

// layered edits an inherited setting where it is written.
type layered struct {
	settings.Editor
	base      settings.Editor
	inherited map[*settings.Setting]bool
}

func (l layered) of(s *settings.Setting) settings.Editor {
	if l.inherited[s] {
		return l.base
	}
	return l.Editor
}

func (l layered) Set(s *settings.Setting, value string) []report.Edit { return l.of(s).Set(s, value) }

func (l layered) Add(key, value string, after *settings.Setting) []report.Edit {
	if l.inherited[after] {
		after = nil // It stands in another document.
	}
	return l.Editor.Add(key, value, after)
}

func (l layered) Rename(s *settings.Setting, key string) []report.Edit { return l.of(s).Rename(s, key) }

func (l layered) Remove(s *settings.Setting) []report.Edit { return l.of(s).Remove(s) }
