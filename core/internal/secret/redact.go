package secret

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// redactedPrefix and a number replace a word of a secret. Unlike Hidden, that is a literal in every form, so rules evaluate it as they
// evaluated the secret.
const redactedPrefix = "REDACTED_"

var compileRedactedWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:#|//|＃|[@%*&!\x60{\[|>])?0?[é，]?(?:\$\{?)?` + redactedPrefix + `\d+\}?(?:\\u|[$@.:=])*$`)
})

func isRedactedWord(word string) bool {
	return strings.Contains(word, redactedPrefix) && compileRedactedWord().MatchString(word)
}

// IsRedacted reports whether text contains a word that a Redactor wrote.
func IsRedacted(text string) bool { return findMaxNumber(text) > 0 }

func findMaxNumber(text string) (maxNumber int) {
	for _, rest, found := strings.Cut(text, redactedPrefix); found; _, rest, found = strings.Cut(rest, redactedPrefix) {
		if number, err := strconv.ParseInt(rest[:source.Skip(rest, 0, "0123456789")], 10, 32); err == nil {
			maxNumber = max(maxNumber, int(number))
		}
	}
	return maxNumber
}

// Redactor replaces secrets so that findings stay the same. Equal words get equal numbers, in all of its files.
type Redactor struct {
	numbers    map[string]int
	lastNumber int
}

// NewRedactor returns a Redactor whose numbers follow those that files contain already.
func NewRedactor(files []*source.File) *Redactor {
	r := &Redactor{numbers: map[string]int{}}
	for _, file := range files {
		r.lastNumber = max(r.lastNumber, findMaxNumber(file.Text))
	}
	return r
}

// Redact returns the text of file, whose documents are docs, without its known and suspected secrets.
func (r *Redactor) Redact(file *source.File, docs []*settings.Document) string {
	index := &fileIndex{text: file.Text}
	for _, doc := range docs {
		index.addDocument(doc)
	}
	spans := merge(slices.Concat(index.findSecrets(), index.findSuspected()))
	return replaceSpans(file.Text, source.Span{End: len(file.Text)}, spans, func(span source.Span) string { return r.redactSpan(file.Text, span) })
}

// redactSpan replaces each word of a secret and keeps the delimiters, which belong to the syntax of the file or are faults in it.
func (r *Redactor) redactSpan(text string, span source.Span) string {
	var out strings.Builder
	isASCII := source.IsASCII(text[span.Start:span.End])
	for at := span.Start; at < span.End; {
		end := at + measureDelimiter(text[at:span.End])
		if end > at {
			out.WriteString(text[at:end])
			at = end
			continue
		}
		for end < span.End && measureDelimiter(text[end:span.End]) == 0 {
			_, size := utf8.DecodeRuneInString(text[end:span.End])
			if strings.HasPrefix(text[end:span.End], `\\`) {
				size = len(`\\`)
			}
			end += size
		}
		out.WriteString(r.redactWord(text, source.Span{Start: at, End: end}, isASCII))
		at = end
	}
	return out.String()
}

// measureDelimiter returns the length of the space, quote, line continuation or PEM boundary at the start of text, or 0.
func measureDelimiter(text string) int {
	if hasAnyPrefix(text, "-----BEGIN ", "-----END ") {
		if length := strings.Index(text[:min(len(text), 48)], "KEY-----"); length > 0 {
			return length + len("KEY-----")
		}
	}
	if rest, isEscape := strings.CutPrefix(text, `\`); isEscape {
		if strings.HasPrefix(rest, "n") || strings.HasPrefix(rest, `\"`) {
			return len(`\n`)
		}
		if rest == "" || strings.IndexByte(" \t\r\n\"'", rest[0]) >= 0 {
			return len(`\`)
		}
	}
	r, size := utf8.DecodeRuneInString(text)
	if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune(`"'“”‘’`, r) || text[0] == 0xa0 {
		return size
	}
	return 0
}

// redactWord returns the replacement of one word. It carries over each property of the word that a rule can report.
func (r *Redactor) redactWord(text string, span source.Span, isSecretASCII bool) string {
	word, before := text[span.Start:span.End], text[max(0, span.Start-longestKey):span.Start]
	if isRedactedWord(word) || slices.Contains([]string{"#", "//", "＃", ";", ",", "-"}, word) {
		return word
	}
	if r.numbers[word] == 0 {
		r.lastNumber++
		r.numbers[word] = r.lastNumber
	}
	replacement := redactedPrefix + strconv.Itoa(r.numbers[word])
	switch {
	case strings.Contains(word, "${") && settings.HasPlaceholder(word):
		replacement = "${" + replacement + "}"
	case settings.HasPlaceholder(word):
		replacement = "$" + replacement
	case strings.Contains(word, "$"):
		replacement += "$"
	}
	return selectPrefix(word, before, isSecretASCII) + replacement + selectSuffix(word, before)
}

// selectPrefix returns the characters that keep a comment sign, a YAML indicator, a JAAS number and a non-ASCII character.
func selectPrefix(word, before string, isSecretASCII bool) (prefix string) {
	switch {
	case strings.HasSuffix(before, ": ") && strings.IndexByte("@%*&!`{[|>", word[0]) >= 0 && !settings.HasPlaceholder(word):
		prefix = word[:1]
	case strings.HasSuffix(before, " ") && hasAnyPrefix(word, "#", "＃"):
		prefix = "#"
	case strings.HasSuffix(before, " ") && strings.HasPrefix(word, "//"):
		prefix = "//"
	}
	if source.IsDigit(word[0]) && (!isSecretASCII || isUnquotedJAASValue(before)) {
		prefix += "0"
	}
	switch {
	case source.IsASCII(word) || !utf8.ValidString(word):
		return prefix
	case strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf && !unicode.IsPunct(r) }):
		return prefix + "é"
	default:
		return prefix + "，"
	}
}

// selectSuffix returns the characters that keep a malformed escape, a JAAS syntax error, a YAML key and how a wrapped line is parsed.
func selectSuffix(word, before string) (suffix string) {
	if hasMalformedEscape(word) {
		suffix += `\u`
	}
	if isUnquotedJAASValue(before) && strings.ContainsAny(word, "!#%&()*+,/:;<=>?@[]^`|~") {
		suffix += "@"
	}
	if indented := strings.TrimRight(before, " \t"); strings.HasSuffix(indented, "\n") || strings.HasSuffix(indented, "\r") {
		name, _, isAssignment := strings.Cut(word, "=")
		if strings.ContainsAny(name, "./") && !isAssignment {
			suffix += "."
		}
		if isAssignment {
			suffix += "="
		}
		if strings.HasPrefix(word[len(name):], "==") {
			suffix += "="
		}
	}
	if strings.HasSuffix(word, ":") {
		suffix += ":"
	}
	return suffix
}

func isUnquotedJAASValue(before string) bool {
	return strings.HasSuffix(strings.TrimRight(before, " “‘"), "=") &&
		strings.Contains(before[max(0, strings.LastIndexByte(before, ';')):], " required")
}

func hasMalformedEscape(word string) bool {
	word = strings.ReplaceAll(word, `\\`, "")
	for _, rest, found := strings.Cut(word, `\u`); found; _, rest, found = strings.Cut(rest, `\u`) {
		if source.Skip(rest, 0, "0123456789abcdefABCDEF") < len("FFFF") {
			return true
		}
	}
	return false
}
