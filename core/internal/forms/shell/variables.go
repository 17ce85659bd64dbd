package shell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// SplitAssignment is the rule for an assignment that the shell reads as several words.
const SplitAssignment = "text/split-assignment"

// Dialect says how a line's value ends.
type Dialect string

// The dialects, named as reports name the form.
const (
	// Script values are one word.
	Script Dialect = "shell"
	// EnvFile values run to the end of the line.
	EnvFile Dialect = "env"
)

// Variables returns the assignments among commands, keyed by the variables' names.
func Variables(section source.Section, dialect Dialect, commands []Command) *settings.Document {
	doc := settings.NewDocument(section, string(dialect))
	doc.SetEditor(editor{doc: doc, section: section})
	doc.Settings = make([]*settings.Setting, 0, len(commands))
	var arms branches
	for _, command := range commands {
		keyword, branch, known := "", arms.enter(section.Text, command), len(doc.Settings)
		for len(command) > 1 && mayLeadAssignment(command[0].Text) {
			keyword, command = command[0].Text, command[1:]
		}
		if name, _, _ := strings.Cut(command[0].Text, "="); name == "Environment" {
			command[0].Start += len("Environment=") // A systemd unit's line.
			command[0].Text, keyword = strings.TrimPrefix(command[0].Text, "Environment="), name
		}
		switch {
		case len(command) > 1 && IsName(command[0].Text) && (keyword == "ENV" || command[1].Text == "=" || strings.HasPrefix(command[1].Text, "=-")):
			readSpaced(doc, section.Text, command, dialect == Script && keyword != "ENV")
		case dialect == EnvFile && keyword == "":
			readToLineEnd(doc, section, command)
		default:
			readAssignments(doc, section.Text, command)
		}
		for _, s := range doc.Settings[known:] {
			s.Branch = branch
		}
	}
	return doc
}

func mayLeadAssignment(word string) bool {
	switch word {
	case "export", "ENV", "declare", "-x", "readonly", "local", "env", "set", "sudo", "then", "else", "do", "$", "{", "(":
		return true
	default:
		return strings.HasSuffix(word, ")") && !strings.Contains(word, "=") // A case's pattern, or a function's name.
	}
}

// Assignment reads a word such as NAME=value or "NAME=value", or returns nil.
func Assignment(file *source.File, text string, word Word) *settings.Setting {
	name, value, ok := strings.Cut(word.Text, "=")
	span := word.Span
	if span.End-span.Start > 2 && source.IsQuoted(text[span.Start:span.End]) {
		span = source.Span{Start: span.Start + 1, End: span.End - 1}
	}
	if !ok || span.Start > span.End || !strings.HasPrefix(text[span.Start:span.End], name+"=") {
		return nil
	}
	return &settings.Setting{
		Key: name, Value: value, File: file, Span: word.Span, Placeholder: word.Expands || settings.HasPlaceholder(value),
		KeySpan:   source.Span{Start: span.Start, End: span.Start + len(name)},
		ValueSpan: source.Span{Start: span.Start + len(name) + 1, End: span.End},
	}
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func readAssignments(doc *settings.Document, text string, command Command) {
	for i, word := range command {
		s := Assignment(doc.File, text, word)
		if s == nil || !IsName(strings.TrimSuffix(s.Key, "+")) {
			return
		}
		doc.Settings = append(doc.Settings, s)
		rest := command[i+1:]
		n := 0
		for n < len(rest) && strings.HasPrefix(rest[n].Text, "-") {
			n++
		}
		if n > 0 {
			s.Span.End, s.ValueSpan.End = rest[n-1].End, rest[n-1].End
			s.Value = text[s.ValueSpan.Start:s.ValueSpan.End]
			reportSplit(doc, text, s, "holds a space and is not in plain quotes")
			return
		}
	}
}

func readToLineEnd(doc *settings.Document, section source.Section, command Command) {
	s := Assignment(doc.File, section.Text, command[0])
	if s == nil || !IsName(s.Key) || len(doc.Settings) > 0 && s.Span.Start < doc.Settings[len(doc.Settings)-1].Span.End {
		return
	}
	text := section.Text[:section.End]
	if s.ValueSpan.Start == len(text) || !isQuote(text[s.ValueSpan.Start]) && s.KeySpan.Start == s.Span.Start {
		line, _, _ := strings.Cut(text[s.ValueSpan.Start:source.LineEnd(text, s.ValueSpan.Start)], " #")
		line, _, _ = strings.Cut(strings.TrimSuffix(line, ` \`), "\t#")
		s.ValueSpan = source.Trim(text, source.Span{Start: s.ValueSpan.Start, End: s.ValueSpan.Start + len(line)})
		s.Span.End, s.Value = s.ValueSpan.End, text[s.ValueSpan.Start:s.ValueSpan.End]
		s.Placeholder = strings.Contains(s.Value, "$") || settings.HasPlaceholder(s.Value)
	}
	doc.Settings = append(doc.Settings, s)
}

// readSpaced reads "NAME = value" and a Dockerfile's "ENV NAME value".
func readSpaced(doc *settings.Document, text string, command Command, isFault bool) {
	last := command[len(command)-1]
	value := source.Span{Start: command[1].Start, End: last.End}
	if text[value.Start] == '=' {
		value.Start++
	}
	value = source.Trim(text, value)
	s := &settings.Setting{
		Key: command[0].Text, Value: strings.Trim(text[value.Start:value.End], `"'`), File: doc.File,
		Span: source.Span{Start: command[0].Start, End: last.End}, KeySpan: command[0].Span, ValueSpan: value,
		Placeholder: slices.ContainsFunc(command, func(w Word) bool { return w.Expands }),
	}
	if doc.Settings = append(doc.Settings, s); isFault {
		reportSplit(doc, text, s, "has a space beside its =")
	}
}

func reportSplit(doc *settings.Document, text string, s *settings.Setting, cause string) {
	raw := text[s.ValueSpan.Start:s.ValueSpan.End]
	inner := source.Span{Start: s.ValueSpan.End - len(strings.TrimLeft(raw, `"'“”‘’`))}
	inner.End = inner.Start + len(strings.TrimRight(text[inner.Start:s.ValueSpan.End], `"'“”‘’`))
	fix := report.Fix{Title: fmt.Sprintf(`Write %s="…"`, s.Key)}
	if !strings.Contains(text[inner.Start:inner.End], `"`) {
		fix.Edits = []report.Edit{
			doc.File.Edit(source.Span{Start: s.KeySpan.End, End: inner.Start}, `="`),
			doc.File.Edit(source.Span{Start: inner.End, End: s.ValueSpan.End}, `"`),
		}
	}
	doc.Faults = append(doc.Faults, settings.Fault{
		Rule: SplitAssignment, Span: s.Span, Setting: s, Fixes: []report.Fix{fix},
		Message: fmt.Sprintf("the assignment to %s %s", s.Key, cause),
		Details: []string{"The shell ends an assignment at the first space, so the variable does not get the value that is written here."},
	})
}

// Options returns the assignments that follow one of the options in a command, such as docker's -e.
// The span of each starts at its option.
func Options(section source.Section, command Command, options ...string) *settings.Document {
	doc := settings.NewDocument(section.Part(source.Span{Start: command[0].Start, End: command[len(command)-1].End}), string(Script))
	doc.Scope = options[0]
	doc.SetEditor(editor{doc: doc, section: section, option: options[0]})
	for i, word := range command {
		for _, option := range options {
			var s *settings.Setting
			if rest, joined := strings.CutPrefix(word.Text, option+"="); joined && word.Start+len(option) < word.End {
				s = Assignment(doc.File, section.Text, Word{source.Span{Start: word.Start + len(option) + 1, End: word.End}, rest, word.Expands})
			} else if word.Text == option && i+1 < len(command) {
				s = Assignment(doc.File, section.Text, command[i+1])
			}
			if s != nil {
				s.Span.Start = word.Start
				doc.Settings = append(doc.Settings, s)
			}
		}
	}
	return doc
}
