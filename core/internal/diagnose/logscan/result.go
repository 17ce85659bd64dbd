package logscan

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sluice/sluice/core/internal/diagnose/sniff"
	"github.com/sluice/sluice/core/internal/secret"
)

// longestQuote bounds, in bytes, what is kept of a line.
const longestQuote = 4096

// Result is what a log holds.
type Result struct {
	// Lines is the number of the last line.
	Lines int
	// HasText is true if some line is not blank, and HasEntries if some line starts an entry with a log level.
	HasText, HasEntries bool
	// LastDumpLine is the heading of the last config that the log prints, and LastDumpOffset its approximate byte offset.
	LastDumpLine, LastDumpOffset int
	// Known and Unknown are in order of first appearance. Unknown has the errors and warnings that
	// match no signature.
	Known, Unknown []*Occurrence
	// Facts has the latest {value} of each signature of that kind, by id.
	Facts map[string]string
	// Unlisted counts the entries left out because there were too many kinds.
	Unlisted int
}

// Occurrence is a set of entries that are alike, told by one of them. Its texts have secrets masked.
type Occurrence struct {
	// ID is the signature's. It is empty for an unknown entry.
	ID    string
	Level sniff.LogLevel
	Quote
	Count, LastLine int
	Values          map[string]string
	// Thrown is the entry's deepest exception, if it has one.
	Thrown string
	// Entry is the start of the entry's text, unmasked: it is for searching and never for showing.
	Entry string
	// Wrappers are the other parts of the entry.
	Wrappers []*Occurrence
}

// Quote is a line of a log.
type Quote struct {
	Line, Column int
	Text         string
}

// Int returns a value as a number.
func (o *Occurrence) Int(name string) (int64, bool) { return parseNumber(o.Values[name]) }

func parseNumber(text string) (int64, bool) {
	if text == "" {
		return 0, false
	}
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	return n, err == nil
}

func describeHit(h *hit, e *entry, name string) *Occurrence {
	o := describe(e, h.line)
	o.fill(h)
	if name != "" {
		o.Values["name"] = shown(name)
	}
	for i := range e.hits {
		if other := &e.hits[i]; other.Kind == Wrapper && other != h {
			wrapper := &Occurrence{Quote: quote(other.line)}
			wrapper.fill(other)
			o.Wrappers = append(o.Wrappers, wrapper)
		}
	}
	return o
}

func (o *Occurrence) fill(h *hit) {
	o.ID, o.Values = h.ID, map[string]string{}
	o.Column = 1 + utf8.RuneCountInString(h.line.text[:h.start])
	for i, hole := range h.holes {
		value := shown(h.values[i])
		if value != "" && hole == "value" && secret.IsKey(h.value("key")) {
			o.Text = strings.ReplaceAll(o.Text, value, secret.Hidden)
			o.Thrown = strings.ReplaceAll(o.Thrown, value, secret.Hidden)
		}
		// A value that masking took from the line is a secret too.
		if !strings.Contains(o.Text, value) && strings.Contains(o.Text, secret.Hidden) {
			value = secret.Hidden
		}
		o.Values[hole] = value
	}
}

func describe(e *entry, at line) *Occurrence {
	o := &Occurrence{Level: e.level, Quote: quote(at), Thrown: shown(strings.TrimSpace(e.exception))}
	var text strings.Builder
	for _, l := range e.lines {
		if text.Len() < 2*longestQuote {
			text.WriteString(l.text[:min(len(l.text), longestQuote)] + "\n")
		}
	}
	o.Entry = text.String()
	return o
}

func quote(l line) Quote { return Quote{Line: l.number, Column: 1, Text: shown(l.text)} }

// shown makes a copy of a log's text that is fit to print: no secrets or control characters.
func shown(text string) string {
	return strings.Clone(secret.MaskText(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text[:min(len(text), longestQuote)])))
}
