package source

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/report"
)

// Edit replaces a span with text.
func (f *File) Edit(s Span, text string) report.Edit {
	return report.Edit{Place: f.Place(s), Start: s.Start, End: s.End, Text: text}
}

// ReplacementOf is the inverse of File.Edit.
func ReplacementOf(edit report.Edit) Replacement {
	return Replacement{Span{edit.Start, edit.End}, edit.Text}
}

// Insert adds text at an offset.
func (f *File) Insert(offset int, text string) report.Edit {
	return f.Edit(Span{offset, offset}, text)
}

// InsertLine adds a line below the one that holds an offset.
func (f *File) InsertLine(offset int, line string) report.Edit {
	end := f.LineAround(offset).End
	if end == len(f.Text) {
		return f.Insert(end, f.Newline()+line)
	}
	return f.Insert(NextLine(f.Text, end), line+f.Newline())
}

// Delete removes a span, and its lines too when nothing else stands on them.
func (s Section) Delete(span Span) report.Edit {
	before := len(strings.TrimRight(s.Text[:span.Start], " \t\f"))
	after := Skip(s.Text, span.End, " \t\f")
	if LineEnd(s.Text[:min(after+1, len(s.Text))], after) == after && (before == 0 || strings.ContainsAny(s.Text[before-1:before], "\r\n")) {
		span = Span{min(span.Start, LineStart(s.File.Text, before)), NextLine(s.Text, after)}
	}
	return s.File.Edit(span, "")
}

// Apply returns the file's bytes after those of the edits that name it. Insertions at one offset
// keep their order.
func (f *File) Apply(edits []report.Edit) (string, error) {
	seen := make(map[report.Edit]bool, len(edits))
	edits = slices.DeleteFunc(slices.Clone(edits), func(e report.Edit) bool {
		e.Intent = ""
		repeated := seen[e] // Services that share a YAML anchor ask for the same edit.
		seen[e] = true
		return repeated || e.File != f.Name
	})
	slices.SortStableFunc(edits, func(a, b report.Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	out := make([]byte, 0, len(f.Text))
	done, keepUTF16 := 0, f.IsUTF16()
	for i, e := range edits {
		// The last two entries of a JSON list both take the comma between them, so the one before goes too.
		if e.Start >= 0 && e.Start < done && done <= e.End && e.Text+edits[i-1].Text == "" && strings.TrimSpace(f.Text[e.Start:done]) == "," {
			out, e.Start = bytes.TrimSuffix(bytes.TrimRight(out, " \t\r\n"), []byte(",")), done
		}
		if e.Start < done || e.End < e.Start || e.End > len(f.Text) {
			return "", fmt.Errorf("%s: the edit of bytes %d to %d overlaps another or lies outside the file", f.Name, e.Start, e.End)
		}
		out = append(append(out, f.Text[done:e.Start]...), e.Text...)
		done, keepUTF16 = e.End, keepUTF16 && !e.ToUTF8
	}
	out = append(out, f.Text[done:]...)
	if keepUTF16 {
		return f.utf16.NewEncoder().String(string(out))
	}
	return string(out), nil
}
