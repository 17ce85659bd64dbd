// Package jvmflags reads and edits JVM flags, in a variable's value or on a command line.
package jvmflags

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// Malformed is the rule for a flag that the JVM does not recognise as it is written.
const Malformed = "jvm/malformed-flag"

// Run is a stretch of text that holds flags.
type Run struct {
	source.Span
	// Bare marks a shell variable's value without quotes, which needs them once it holds a space.
	Bare bool
	// Closed marks a run beside which no further flag can be written.
	Closed bool

	unseen bool
	// path is that of the variable whose value contains the run. It is empty on a command line.
	path string
}

// Unseen returns a run that stands for flags out of our sight.
func Unseen(at int) Run {
	return Run{Start: at, End: at, Closed: true, unseen: true}
}

// Read makes a document of the flags in the runs, in the order in which the JVM gets them.
func Read(section source.Section, form string, owner release.Product, runs []Run) *settings.Document {
	doc := settings.NewDocument(section, form)
	doc.Role, doc.Owner, doc.Editor = settings.JVM, owner, editor{doc, runs}
	var spans []source.Span
	for _, run := range runs {
		doc.Partial = doc.Partial || run.unseen
		spans = appendTokens(spans[:0], section.Text, run.Span)
		for i := 0; i < len(spans); i++ {
			s := readFlag(doc, section.Text, spans[i])
			// In "-Xmx 4g" the size is one mistake with its flag.
			if s != nil && s.Value == "" && IsSize(s.Key) && i+1 < len(spans) && source.IsDigit(section.Text[spans[i+1].Start]) {
				i++
				s.Span.End, s.ValueSpan.End = spans[i].End, spans[i].End
				s.Value = "=" + section.Text[spans[i].Start:spans[i].End]
			}
		}
	}
	if len(doc.Faults) > 0 && doc.Find("-XX:+IgnoreUnrecognizedVMOptions") != nil {
		for _, fault := range doc.Faults {
			fault.Fixes[0].Safe = false // The JVM runs without the flag, so correcting it changes behaviour.
		}
	}
	if len(runs) > 0 {
		doc.Span.Start = section.File.LineAround(runs[0].Start).Start
		doc.Span.End = max(doc.Span.Start, doc.Span.End)
	}
	return doc
}

// IsSize reports whether a flag takes a size in bytes.
func IsSize(key string) bool {
	switch key {
	case "-Xmx", "-Xms", "-Xmn", "-Xss", "-XX:MaxDirectMemorySize", "-XX:MaxHeapSize", "-XX:InitialHeapSize", "-XX:MetaspaceSize",
		"-XX:MaxMetaspaceSize", "-XX:NewSize", "-XX:MaxNewSize", "-XX:G1HeapRegionSize", "-XX:ReservedCodeCacheSize":
		return true
	default:
		return false
	}
}

// appendTokens splits at blanks, quotes and continuations, keeping ${a b} and {{ a }} whole.
func appendTokens(spans []source.Span, text string, span source.Span) []source.Span {
	start, depth := -1, 0
	for at := span.Start; at <= span.End; at++ {
		gap := 0
		switch rest := text[at:span.End]; {
		case rest == "":
			gap = 1
		case rest[0] == '{' || rest[0] == '(':
			depth++
		case rest[0] == '}' || rest[0] == ')':
			depth = max(0, depth-1)
		case depth > 0:
		case strings.IndexByte(" \t\r\n\"'", rest[0]) >= 0, rest[0] == '\\' && (len(rest) == 1 || rest[1] <= '"'):
			gap = 1
		case strings.HasPrefix(rest, "\u00a0"):
			gap = len("\u00a0")
		case strings.HasPrefix(rest, "“") || strings.HasPrefix(rest, "”") || strings.HasPrefix(rest, "‘") || strings.HasPrefix(rest, "’"):
			gap = len("“")
		}
		if gap == 0 && start < 0 {
			start = at
		} else if gap > 0 {
			if start >= 0 {
				spans = append(spans, source.Span{Start: start, End: at})
			}
			start, at = -1, at+gap-1
		}
	}
	return spans
}

func readFlag(doc *settings.Document, text string, span source.Span) *settings.Setting {
	token := text[span.Start:span.End]
	key, written := splitFlag(token)
	if key == "" {
		doc.Partial = doc.Partial || strings.ContainsAny(token, "${`%")
		return nil
	}
	valueStart := span.Start + len(written)
	if valueStart < span.End && !isJoined(key) {
		valueStart++
	}
	s := doc.Append(settings.Setting{
		Key: key, Value: text[valueStart:span.End], Span: span,
		KeySpan:   source.Span{Start: span.Start, End: span.Start + len(written)},
		ValueSpan: source.Span{Start: valueStart, End: span.End},
	})
	// A quote ends a token, so in -Xmx"$HEAP" the value is out of sight.
	s.Placeholder = strings.ContainsAny(s.Value, "${`%<>@") || s.Value == "" && strings.HasPrefix(strings.TrimLeft(text[span.End:], `"'`), "$")
	if key != written {
		doc.Faults = append(doc.Faults, settings.Fault{
			Rule: Malformed, Span: s.KeySpan, Setting: s,
			Message: fmt.Sprintf("Java has no flag %s", written),
			Details: []string{"The process exits before it writes any log.", fmt.Sprintf("Write %s.", key)},
			Fixes:   []report.Fix{{Title: "Write " + key, Safe: true, Edits: doc.Editor.Rename(s, key)}},
		})
	}
	return s
}

// isJoined reports whether a flag's value follows it without "=".
func isJoined(key string) bool { return len(key) == len("-Xmx") && IsSize(key) }

// splitFlag returns the flag that a token means, and how the token spells it.
func splitFlag(token string) (key, written string) {
	name := strings.TrimLeft(token, "-–—−‐‑－")
	dashes := token[:len(token)-len(name)]
	name, _, hasValue := strings.Cut(name, "=")
	lower := strings.ToLower(name)
	switch {
	case len(name) >= 3 && isJoined("-"+strings.Replace(strings.ToLower(name[:3]), "x", "X", 1)) && (len(name) == 3 || !source.IsLetter(name[3])):
		return "-X" + lower[1:3], dashes + name[:3]
	case strings.HasPrefix(lower, "xx:"):
		return "-XX:" + spellOption(name[len("xx:"):], hasValue), dashes + name
	case strings.HasPrefix(name, "XX："):
		return "-XX:" + spellOption(name[len("XX："):], hasValue), dashes + name
	case dashes != "" && strings.HasPrefix(name, "D") && (dashes == "-" || strings.Contains(name, ".")):
		return "-" + name, dashes + name
	case dashes == "-" && name != "":
		return "-" + name, "-" + name
	default:
		return "", ""
	}
}

func spellOption(name string, hasValue bool) string {
	const direct = "MaxDirectMemorySize"
	switch bare := strings.TrimLeft(name, "+-"); {
	case len(bare) <= len(direct)+2 && levenshtein.ComputeDistance(strings.ToLower(bare), strings.ToLower(direct)) <= 2:
		return direct
	case hasValue:
		return bare
	case bare == name && strings.HasPrefix(name, "Use"):
		return "+" + name
	default:
		return name
	}
}
