package secret

import (
	"iter"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/source"
)

// splitSpan yields the maximal runs within window whose bytes satisfy isMember.
func splitSpan(text string, window source.Span, isMember func(byte) bool) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		for start := window.Start; start < window.End; start++ {
			end := start
			for end < window.End && isMember(text[end]) {
				end++
			}
			if end > start && !yield(source.Span{Start: start, End: end}) {
				return
			}
			start = end
		}
	}
}

func isAlphanumeric(c byte) bool { return source.IsLetter(c) || source.IsDigit(c) }

func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }

func isWordByte(c byte) bool { return c > ' ' && c != '"' && c != '\'' && c != '\\' }

func isNumber(value string) bool { return value != "" && strings.Trim(value, "0123456789.-") == "" }

// isTrivial reports whether a value is too small to be a secret, or is only a reference to one.
func isTrivial(value string) bool {
	return isPlaceholder(value) || len(value) <= len("999") && isNumber(value)
}

// runShape describes a run of ASCII letters and digits.
type runShape struct {
	letterCount, digitCount int
	// caseChangeCount counts the capitals that follow a lower-case letter.
	caseChangeCount int
	// hasInnerDigit is set for a digit between letters, and hasCapitalRun for two capitals before a lower-case letter.
	hasInnerDigit, hasCapitalRun bool
}

func measureRun(run string) (shape runShape) {
	for i := range len(run) {
		if source.IsDigit(run[i]) {
			shape.digitCount++
			continue
		}
		if shape.letterCount > 0 && source.IsDigit(run[i-1]) {
			shape.hasInnerDigit = true
		}
		if i > 0 && isUpper(run[i]) && run[i-1] >= 'a' {
			shape.caseChangeCount++
		}
		if i > 1 && run[i] >= 'a' && isUpper(run[i-1]) && isUpper(run[i-2]) {
			shape.hasCapitalRun = true
		}
		shape.letterCount++
	}
	return shape
}

// isTokenLike reports whether a run of letters and digits looks generated, as hexadecimal and Base64 do.
func isTokenLike(run string) bool {
	const minLength, minLetterOnlyLength, maxCamelCaseWordLength = 8, 16, 4
	if len(run) < minLength {
		return false
	}
	shape := measureRun(run)
	return shape.hasInnerDigit || len(run) >= minLetterOnlyLength && shape.caseChangeCount*maxCamelCaseWordLength >= len(run)
}

// isPasswordLike reports whether a word, which is all or part of a value, could be a password that a person chose or a token.
// Names, numbers, quantities, classes, paths and addresses are not. The secrets in a URL are found separately.
func isPasswordLike(word string) bool {
	const minLength, maxUnitLength = 6, len("MiB")
	if len(word) < minLength || isPlaceholder(word) || isClassName(word) || isPath(word) || isAddress(word) || isURL(word) {
		return false
	}
	if strings.ContainsAny(word[1:], "!#") && !strings.ContainsAny(word, "([{") {
		return true
	}
	for span := range splitSpan(word, source.Span{End: len(word)}, isAlphanumeric) {
		run := word[span.Start:span.End]
		shape := measureRun(run)
		isQuantity := len(strings.TrimLeft(run, "0123456789")) <= maxUnitLength
		if len(run) >= minLength && !isQuantity && (shape.digitCount > 0 || shape.hasCapitalRun) || isTokenLike(run) {
			return true
		}
	}
	return false
}

func containsPasswordLike(value string) bool {
	for word := range splitSpan(value, source.Span{End: len(value)}, isWordByte) {
		if isPasswordLike(value[word.Start:word.End]) {
			return true
		}
	}
	return false
}

func isURL(word string) bool {
	return strings.Contains(word, "://") || strings.HasPrefix(word, "jdbc:")
}

func isClassName(word string) bool {
	root, _, _ := strings.Cut(word, ".")
	name := word[strings.LastIndexByte(word, '.')+1:]
	return strings.Count(word, ".") >= 2 && root != "" && strings.Trim(root, "abcdefghijklmnopqrstuvwxyz") == "" && name != "" &&
		isUpper(name[0])
}

// isPath rejects Base64 that starts with a slash.
func isPath(word string) bool {
	return (strings.HasPrefix(word, "/") || strings.HasPrefix(word, "./") || strings.HasPrefix(word, "~/")) &&
		!strings.ContainsAny(word, "+=")
}

func isAddress(word string) bool {
	host, port, hasPort := strings.Cut(word, ":")
	if host != strings.ToLower(host) || keynames.Leading(host) != host {
		return false
	}
	if !hasPort {
		return strings.Count(host, ".") >= 2 && !strings.ContainsAny(getLastSegment(host), "0123456789")
	}
	port = port[:indexAny(port, 0, ",/;")]
	return isNumber(port) && len(port) <= len("65535")
}

// findTokens returns the words within window that contain a token-like run, except class names and paths.
func findTokens(text string, window source.Span) (spans []source.Span) {
	isTokenByte := func(c byte) bool { return isAlphanumeric(c) || strings.IndexByte("+/_-.$", c) >= 0 }
	for word := range splitSpan(text, window, isTokenByte) {
		if candidate := text[word.Start:word.End]; hasTokenRun(candidate) && !isClassName(candidate) && !isPath(candidate) {
			spans = append(spans, word)
		}
	}
	return spans
}

func hasTokenRun(word string) bool {
	for run := range splitSpan(word, source.Span{End: len(word)}, isAlphanumeric) {
		if isTokenLike(word[run.Start:run.End]) {
			return true
		}
	}
	return false
}
