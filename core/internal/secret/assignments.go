package secret

import (
	"iter"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/source"
)

// assignment is a key=value or key: value in text that no reader parsed: a log, a comment, or another program's section of a file.
type assignment struct {
	key                string
	value              source.Span
	isEquals, isQuoted bool
}

func scanAssignments(text string) iter.Seq[assignment] {
	return func(yield func(assignment) bool) {
		for separator := indexAny(text, 0, "=:"); separator < len(text); separator = indexAny(text, separator+1, "=:") {
			start := source.Skip(text, separator+1, blanks)
			isEquals, isQuoted := text[separator] == '=', openingQuote(text[start:]) != ""
			if !isEquals && !isQuoted && start == separator+1 {
				continue
			}
			before, key := wordBefore(text, separator)
			if key == "value" {
				key = variableName(text, before, separator)
			}
			value := scanValue(text, start)
			if key == "" || value.End == value.Start || strings.IndexByte("[{&*|>#", text[start]) >= 0 {
				continue
			}
			if !yield(assignment{key: key, value: value, isEquals: isEquals, isQuoted: isQuoted}) {
				return
			}
			if !isQuoted {
				separator = value.End - 1
			}
		}
	}
}

func scanValue(text string, start int) source.Span {
	const maxLength = 1 << 13 // It keeps the scan linear when quotes are unbalanced.
	if openingQuote(text[start:]) != "" {
		return insideQuotes(text[:min(len(text), start+maxLength)], start, false)
	}
	word := bareWord(text, start)
	word.End = start + len(strings.TrimRight(text[start:word.End], ",;"))
	if !strings.Contains(text[start:word.End], "{") {
		word.End = start + len(strings.TrimRight(text[start:word.End], `,;)]}\`))
	}
	return word
}

func (a assignment) isPublic() bool {
	if namesIdentifier(a.key) || isPublicKey(a.key) {
		return true
	}
	name, isKafkaVariable := strings.CutPrefix(a.key, "KAFKA_")
	return isKafkaVariable && isPublicKey(strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(name, "CFG_"), "_", ".")))
}

// isSetting reports whether the key is an environment variable or a property, and not a field of a manifest or a word of a sentence.
func (a assignment) isSetting() bool {
	return a.isEquals || a.key == strings.ToUpper(a.key) || keynames.IsDotted(a.key)
}

// findCommandArguments returns the words of a shell command, except programs, option names, paths, operators and small numbers.
func findCommandArguments(text string, command source.Span) (spans []source.Span) {
	isProgram := true
	for span := range splitSpan(text, command, isWordByte) {
		word := text[span.Start:span.End]
		const operators = "|&;<>"
		argument := strings.TrimRight(word, operators)
		span.End = span.Start + len(argument)
		switch {
		case strings.HasPrefix(argument, "--"):
			span.Start += min(len(argument), len(keynames.Leading(argument))+len("="))
			spans = append(spans, span)
		case strings.HasPrefix(argument, "-") && len(argument) > len("-xyz"):
			spans = append(spans, source.Span{Start: span.Start + len("-x"), End: span.End})
		case strings.HasPrefix(argument, "-"), isPath(argument), isTrivial(argument), isProgram && !strings.Contains(argument, "="):
		default:
			spans = append(spans, span)
		}
		isProgram = argument != word
	}
	return spans
}
