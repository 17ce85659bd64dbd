package secret

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/source"
)

func isJAASKey(key string) bool {
	key = strings.ToLower(trimComponentPrefix(key))
	return (strings.Contains(key, "jaas") || strings.Contains(key, "jass")) && !strings.Contains(key, "passw")
}

func isControlFlag(word string) bool {
	return slices.Contains([]string{"required", "requisite", "sufficient", "optional"}, strings.ToLower(word))
}

func isPublicJAASOption(name string) bool {
	return !strings.HasPrefix(name, "user_") && !IsKey(name) &&
		(namesIdentifier(name) || slices.Contains([]string{"principal", "keyTab", "ticketCache", "scope", "audience"}, name))
}

// findJAASSecrets returns everything in a JAAS value, well-formed or not, except its syntax, login module, control flag, option names
// and the values of public options. The text is raw, so it can contain the escapes and line continuations of the enclosing file.
func findJAASSecrets(text string, value source.Span) (spans []source.Span) {
	text = text[:value.End]
	previous, option := "", ""
	for at := skipJAASSpace(text, value.Start); at < len(text); {
		token, end := scanJAASToken(text, at, option != "")
		word := text[token.Start:token.End]
		isQuoted := token.Start > at
		at = skipJAASSpace(text, end)
		rest := strings.TrimPrefix(text[at:], `\`)
		switch {
		case option != "":
			if !isPublicJAASOption(option) && word != ";" {
				spans = append(spans, token)
			}
			option = ""
		case word == "=" || word == "＝":
			option = previous
		case strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, "＝"):
			if strings.HasPrefix(rest, "==") || strings.TrimRight(rest, "=") == "" && isPasswordLike(word) { // The padding of Base64.
				spans = append(spans, token)
			}
		case isQuoted && strings.Contains(word, "LoginModule"):
			spans = append(spans, findJAASSecrets(text, token)...)
		case isQuoted || !isJAASSyntax(word, rest):
			spans = append(spans, token)
		}
		previous = word
	}
	spans = slices.DeleteFunc(spans, func(span source.Span) bool { return isPlaceholder(text[span.Start:span.End]) })
	for i, span := range spans {
		spans[i] = narrowToFallback(text, span)
	}
	return spans
}

// isJAASSyntax reports whether an unquoted word is punctuation, a section, module or option name, or a control flag.
func isJAASSyntax(word, rest string) bool {
	next := rest[:indexAny(rest, 0, " \t\r\n\\;")]
	return !strings.ContainsFunc(word, func(r rune) bool { return !strings.ContainsRune("{};；,#/*|>-", r) }) ||
		isControlFlag(word) || isControlFlag(next) || next == "{" || isClassName(word) || strings.HasSuffix(word, "LoginModule") ||
		word == "password" || word == "username"
}

func skipJAASSpace(text string, at int) int {
	for at = source.Skip(text, at, blanks+"\r\n"); strings.HasPrefix(text[at:], `\`); at = source.Skip(text, at, blanks+"\r\n") {
		switch {
		case strings.HasPrefix(text[at:], `\"`):
			return at
		case hasAnyPrefix(text[at:], `\n`, `\t`, `\r`):
			at += len(`\n`)
		default:
			at++
		}
	}
	return at
}

// scanJAASToken returns the content of the token at start, and the offset after it. An unquoted option value can contain punctuation.
func scanJAASToken(text string, start int, isValue bool) (content source.Span, end int) {
	if strings.HasPrefix(text[start:], "''") && len(text) > start+2 && isAlphanumeric(text[start+2]) { // A quote inside YAML's single quotes.
		length, _, _ := strings.Cut(text[start+2:], "''")
		return source.Span{Start: start + 2, End: start + 2 + len(length)}, min(len(text), start+4+len(length))
	}
	if open, closing := quotesAt(text[start:]); open != "" {
		content = insideQuotes(text, start, false)
		if strings.HasPrefix(text[content.End:], closing) {
			return content, content.End + len(closing)
		}
		return content, content.End
	}
	if strings.HasPrefix(text[start:], "{{") {
		if length := strings.Index(text[start:], "}}"); length > 0 {
			end = start + length + len("}}")
			return source.Span{Start: start, End: end}, end
		}
	}
	if isValue {
		end = indexAny(text, start, " \t\r\n")
		word := strings.TrimRight(strings.TrimSuffix(text[start:end], `\n`), `;；\`)
		end = start + max(len(word), 1)
		return source.Span{Start: start, End: end}, end
	}
	end = indexAny(text, start, " \t\r\n\\\"'“‘=＝;")
	switch {
	case strings.HasPrefix(text[start:], "＝"):
		end = start + len("＝")
	case end == start:
		end++
	}
	return source.Span{Start: start, End: end}, end
}
