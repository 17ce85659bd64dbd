package yamltree

import (
	"regexp"
	"strings"
	"sync"

	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/source"
)

// Untemplated makes a Helm, Jinja or Maven template readable as YAML, and reports whether it has
// directives. A line that is only a directive is blanked, and an expression becomes a placeholder of its length.
func Untemplated(section source.Section) (source.Section, bool) {
	if !source.ContainsOne(section.String(), "{{", "{%", " @") {
		return section, false
	}
	var directives, expressions []source.Span
	for line := range section.Lines {
		line = source.Trim(section.Text, line)
		text := section.Text[line.Start:line.End]
		if strings.HasPrefix(text, "{%") || strings.HasPrefix(text, "{{") && !strings.Contains(text, "}}:") && !strings.Contains(text, "}}.") {
			directives = append(directives, line)
			continue
		}
		if value, isMaven := mavenValue(text); isMaven {
			expressions = append(expressions, source.Span{Start: line.Start + value.Start, End: line.Start + value.End})
		}
		for at := 0; ; {
			before, rest, _ := strings.Cut(text[at:], "{{")
			inside, _, closed := strings.Cut(rest, "}}")
			if !closed {
				break
			}
			start := at + len(before)
			at = start + len("{{") + len(inside) + len("}}")
			expressions = append(expressions, source.Span{Start: line.Start + start, End: line.Start + at})
		}
	}
	section = section.Blank(directives)
	text := []byte(section.Text)
	for _, span := range expressions {
		copy(text[span.Start:], buildPlaceholder(span.End-span.Start))
	}
	section.Text = string(text)
	return section, len(directives) > 0
}

var expressionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{.*?\}\}`) })

// MaskExpressions returns a value as it reads after Untemplated.
func MaskExpressions(value string) string {
	return expressionPattern().ReplaceAllStringFunc(value, func(expression string) string { return buildPlaceholder(len(expression)) })
}

func buildPlaceholder(length int) string { return "$(" + strings.Repeat("_", length-len("$()")) + ")" }

// mavenValue finds the @name@ that starts a line's value, where YAML allows no @.
func mavenValue(line string) (source.Span, bool) {
	before, rest, _ := strings.Cut(line, " @")
	name, start := keynames.Leading(rest), len(before)+len(" ")
	before = strings.TrimRight(before, " ")
	return source.Span{Start: start, End: start + len(name) + len("@@")},
		name != "" && strings.HasPrefix(rest[len(name):], "@") && (strings.HasSuffix(before, ":") || before == "-")
}

// Uncommented blanks the // and /* */ comments that editors allow in JSON.
func Uncommented(section source.Section) source.Section {
	if start := strings.TrimSpace(section.String()); !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "/") {
		return section
	}
	var comments []source.Span
	text := section.Text[:section.End]
	for at := section.Start; at < len(text); {
		end := at + 1
		switch rest := text[at:]; {
		case rest[0] == '"' || rest[0] == '\'':
			end = quotedEnd(text, at)
		case rest[0] != '/' || at > section.Start && strings.IndexByte(" \t\r\n,{\"", text[at-1]) < 0:
		case strings.HasPrefix(rest, "//"):
			end = source.LineEnd(text, at)
			comments = append(comments, source.Span{Start: at, End: end})
		case strings.HasPrefix(rest, "/*"):
			_, after, _ := strings.Cut(rest[len("/*"):], "*/")
			end = len(text) - len(after)
			comments = append(comments, source.Span{Start: at, End: end})
		}
		at = end
	}
	return section.Blank(comments)
}
