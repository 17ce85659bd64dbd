package secret

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/source"
)

// find returns the secrets in any text, such as a log, a comment or a file that no reader knows:
// values given to a secret key, passwords in URLs, and private keys. With wholeLines, a value whose
// key starts its line runs to the end of that line; otherwise it is one word or one quoted string.
func find(text string, wholeLines bool) []source.Span {
	spans := scanText(text, wholeLines)
	if wholeLines {
		spans = append(spans, kubernetesSecrets(text)...)
	}
	return merge(spans)
}

func scanText(text string, wholeLines bool) (spans []source.Span) {
	for at := 0; at < len(text); at++ {
		if c := text[at]; c > '@' && c != 'B' && c != 'I' && c != "＝"[0] || c == ' ' || c == '.' {
			continue
		}
		var span source.Span
		key := ""
		switch {
		case text[at] == 'B':
			span = bearerToken(text, at)
		case text[at] == 'I':
			key, span = findRejectedValue(text, at)
		case text[at] == '@':
			span = findAddressPassword(text, at)
		case text[at] == '\'':
			span = findJAASErrorToken(text, at)
		case text[at] == ':' && strings.HasSuffix(text[:at], "oracle:thin"):
			span = userPassword(text, at+1, '/', ":")
		case strings.HasPrefix(text[at:], "://"):
			span = urlPassword(text, at+len("://"))
			spans = append(spans, findURLTokens(text, at)...)
		case text[at] == '>':
			span = elementText(text, at)
		case text[at] == '-' && (at == 0 || text[at-1] == ' ') && !strings.HasPrefix(text[at:], "---"):
			span = optionValue(text, at)
		case text[at] == ',' && at > 0:
			key, span = secondArgument(text, at)
		case strings.HasPrefix(text[at:], "＝") || strings.HasPrefix(text[at:], "："):
			key, span = assignedValue(text, at, len("＝"), wholeLines)
		case strings.HasPrefix(text[at:], "=> "):
			key, span = assignedValue(text, at, len("=>"), wholeLines)
		case text[at] == '=' || text[at] == ':':
			key, span = assignedValue(text, at, 1, wholeLines)
		case text[at] == '-' && strings.HasPrefix(text[at:], "-----BEGIN "):
			span = privateKey(text, at)
		}
		if span.End <= span.Start {
			continue
		}
		spans = append(spans, narrowSecret(text, key, span)...)
		if isJAASKey(key) {
			// A quote that is open at the end of the value continues on the next line.
			spans = append(spans, findWrappedOption(text, span)...)
		}
		at = max(at, span.End-1)
	}
	if wholeLines {
		spans = slices.Concat(spans, spacedValues(text), findAliasedSecrets(text))
	}
	return spans
}

// scanWithin returns the secrets in a window of a line.
func scanWithin(text string, window source.Span) []source.Span {
	spans := scanText(text[window.Start:window.End], false)
	for i := range spans {
		spans[i].Start += window.Start
		spans[i].End += window.Start
	}
	return spans
}

// narrowSecret returns the parts of the value of a secret key that are secret.
func narrowSecret(text, key string, value source.Span) []source.Span {
	content := text[value.Start:value.End]
	if isPlaceholder(content) {
		return nil
	}
	value = narrowToFallback(text, value)
	if isJAASKey(key) || strings.Contains(content, "LoginModule ") {
		return findJAASSecrets(text, value)
	}
	return []source.Span{value}
}

// narrowToFallback returns the default of a value such as ${NAME:default} or ${NAME:-default}, and any other value unchanged.
func narrowToFallback(text string, value source.Span) source.Span {
	name, fallback, found := strings.Cut(text[value.Start:value.End], ":")
	if found && strings.HasPrefix(name, "${") && strings.HasSuffix(fallback, "}") && keynames.Leading(name[len("${"):]) == name[len("${"):] {
		return source.Span{Start: value.End - len(strings.TrimPrefix(fallback, "-")), End: value.End - len("}")}
	}
	return value
}

// isPlaceholder reports whether a value is a reference such as ${X}, $X or {{ x }}, or says nothing. ${X:-fallback} is neither.
func isPlaceholder(value string) bool {
	value = strings.Trim(value, `"' `)
	switch value {
	case "", "null", "[hidden]", "hidden", "true", "false":
		return true
	}
	if strings.HasPrefix(value, "$${") { // Compose passes this on as ${.
		value = value[len("$"):]
	}
	if name, isReference := strings.CutPrefix(value, "${"); isReference {
		provider, argument, hasColon := strings.Cut(name, ":")
		return strings.IndexByte(name, '}') == len(name)-1 && name != "" && (!hasColon || strings.HasPrefix(argument, "?") ||
			provider == "env" && !strings.Contains(argument, ":") ||
			slices.Contains([]string{"file", "dir", "directory", "secrets", "vault"}, provider))
	}
	if name, isVariable := strings.CutPrefix(value, "$"); isVariable && isVariableName(name) {
		return true
	}
	if strings.HasPrefix(value, "{{") {
		return strings.Index(value, "}}") == len(value)-len("}}") && !strings.ContainsAny(value, `"'`)
	}
	return isRedactedWord(value)
}

// isVariableName reports whether the text after a $ is a shell's variable or command substitution, and not more of a password.
func isVariableName(name string) bool {
	const capitals, lowerCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_", "abcdefghijklmnopqrstuvwxyz_"
	if inner, isSubstitution := strings.CutPrefix(name, "("); isSubstitution {
		return hasAnyPrefix(inner, "cat ", "<") || inner == "cat" || strings.TrimLeft(inner, capitals) == ")"
	}
	return name != "" && strings.Trim(name, capitals) == "" || strings.Contains(name, "_") && strings.Trim(name, lowerCase) == ""
}

// blanks may stand beside a separator, also in text copied from a web page.
const blanks = " \t\u00a0"

// longestKey bounds the look back from a separator, so that a scan stays linear.
const longestKey = 200

// wordBefore returns the key that ends at an offset, past any blanks and quotes, and the text before it.
func wordBefore(text string, end int) (before, key string) {
	head := strings.TrimRightFunc(text[max(0, end-longestKey):end], func(r rune) bool {
		return r == ' ' || r == '\t' || r == '"' || r == '\'' || r == '\\' || r == ']' || r == '\u00a0'
	})
	key = keynames.Trailing(head)
	return head[:len(head)-len(key)], key
}

func indexAny(text string, from int, chars string) int {
	if i := strings.IndexAny(text[from:], chars); i >= 0 {
		return from + i
	}
	return len(text)
}
