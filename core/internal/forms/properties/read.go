// Package properties reads and edits text as java.util.Properties reads it.
package properties

import (
	"strings"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// Form names this reader in a report.
const Form = "properties"

// BadEscape is the rule for the one thing that makes Java refuse a whole file.
const BadEscape = "text/bad-unicode-escape"

// Read reads a section exactly as Java does, mistakes included.
func Read(section source.Section) *settings.Document {
	doc := settings.NewDocument(section, Form)
	doc.SetEditor(editor{doc, section})
	text := section.Text[:section.End]
	doc.Reserve(min(strings.Count(section.String(), "="), section.LineCount()))
	for at := section.Start; at < len(text); {
		switch c := text[at]; {
		case isBlank(c) || c == '\r' || c == '\n':
			at++
		case c == '#' || c == '!':
			at = source.LineEnd(text, at)
		case c == '\\' && at+2 < len(text) && (text[at+1] == '\n' || text[at+1] == '\r'):
			at += 2 // A continued line that is still empty starts afresh.
		default:
			at = readEntry(doc, joinLines(text, at))
		}
	}
	return doc
}

// blanks are what Java skips around a key.
const blanks = " \t\f"

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\f' }

// logicalLine is an entry with its continued lines joined.
type logicalLine struct {
	source.Span
	text   string
	pieces []source.Span
}

func joinLines(text string, start int) logicalLine {
	end := source.LineEnd(text, start)
	line := logicalLine{Start: start, End: end, text: text[start:end]}
	if !isContinued(line.text) {
		return line
	}
	var joined strings.Builder
	for at, more := start, true; more; at = source.Skip(text, source.NextLine(text, line.End), blanks) {
		line.End = source.LineEnd(text, at)
		piece := source.Span{Start: at, End: line.End}
		if more = isContinued(text[at:line.End]); more {
			piece.End--
		}
		joined.WriteString(text[piece.Start:piece.End])
		line.pieces = append(line.pieces, piece)
	}
	line.text = joined.String()
	return line
}

func isContinued(line string) bool { return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 }

// offset turns an index into the joined text into an offset in the file.
func (l logicalLine) offset(index int) int {
	if l.pieces == nil {
		return l.Start + index
	}
	for _, piece := range l.pieces {
		if index < piece.End-piece.Start {
			return piece.Start + index
		}
		index -= piece.End - piece.Start
	}
	return l.End
}

func readEntry(doc *settings.Document, line logicalLine) (end int) {
	text, keyEnd := line.text, 0
	for ; keyEnd < len(text) && text[keyEnd] != '=' && text[keyEnd] != ':' && !isBlank(text[keyEnd]); keyEnd++ {
		if text[keyEnd] == '\\' {
			keyEnd++
		}
	}
	valueStart := source.Skip(text, keyEnd, blanks)
	if valueStart < len(text) && (text[valueStart] == '=' || text[valueStart] == ':') {
		valueStart = source.Skip(text, valueStart+1, blanks)
	}
	key, keyOK := decode(text[:keyEnd])
	value, valueOK := decode(text[valueStart:])
	s := doc.Append(settings.Setting{
		Key: key, Value: value, Span: line.Span,
		KeySpan:     source.Span{Start: line.Start, End: line.offset(keyEnd)},
		ValueSpan:   source.Span{Start: line.offset(valueStart), End: line.End},
		Placeholder: settings.HasPlaceholder(value),
		Damaged:     !keyOK || !valueOK,
	})
	if s.Damaged {
		doc.Faults = append(doc.Faults, settings.Fault{
			Rule: BadEscape, Span: s.Span, Setting: s,
			Message: `\u is not followed by four hexadecimal digits`,
			Details: []string{`Java refuses the whole file with "Malformed \uxxxx encoding".`, `Write \\ for a backslash, or use / in a path.`},
		})
	}
	return line.End
}
