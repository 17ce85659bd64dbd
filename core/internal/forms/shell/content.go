package shell

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// commandPath is the path of every command in a script's content.
const commandPath = "a command"

// ReadContent returns a script's assignments and, apart from them, the rest of its commands.
// assignments holds the result of Variables and those of Options.
func ReadContent(section source.Section, commands []Command, assignments ...*settings.Document) *settings.Document {
	doc := settings.NewDocument(section, assignments[0].Form)
	for _, assigned := range assignments {
		for _, s := range assigned.Settings {
			name, isAppended := strings.CutSuffix(s.Key, "+")
			s.Key = settings.JoinPath(assigned.Scope, name)
			s.Resolution = &settings.Resolution{References: settings.ListReferences(s.Value), Sequential: true}
			s.Resolution.Repeatable = assigned.Form == string(Script)
			if isAppended {
				s.Resolution.References = append(s.Resolution.References, name)
			}
			doc.Settings = append(doc.Settings, s)
		}
	}
	slices.SortStableFunc(doc.Settings, func(a, b *settings.Setting) int { return a.Span.Start - b.Span.Start })
	remaining := doc.Settings
	for i, command := range commands {
		var words []string
		for _, word := range command {
			for len(remaining) > 0 && remaining[0].Span.End <= word.Start {
				remaining = remaining[1:]
			}
			if len(remaining) == 0 || word.End <= remaining[0].Span.Start {
				words = append(words, word.Text)
			}
		}
		if !slices.ContainsFunc(words, func(word string) bool { return !mayLeadAssignment(word) }) {
			continue
		}
		span := source.Span{Start: command[0].Start, End: command[len(command)-1].End}
		text := strings.Join(words, " ")
		if strings.Contains(text, "<<") { // The here-document runs to the next command.
			end := section.End
			if i+1 < len(commands) {
				end = commands[i+1][0].Start
			}
			text += section.Text[span.End:end]
		}
		references := settings.ListReferences(text)
		if words[0] == "export" {
			references = append(references, words[1:]...)
		}
		// A command that passes the JVM flags on is the component itself.
		references = slices.DeleteFunc(references, func(name string) bool { return strings.HasSuffix(name, "_OPTS") })
		doc.Append(settings.Setting{
			Key: commandPath, Value: text, Span: span, Resolution: &settings.Resolution{References: references, Repeatable: true},
		})
	}
	return doc
}
