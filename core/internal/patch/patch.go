// Package patch writes unified diffs whose context can exclude given lines, which a diff library's fixed context cannot.
package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sluice/sluice/core/internal/source"
)

// Change replaces whole lines. Removed is a span of the old text, and Added of the new text.
type Change struct{ Removed, Added source.Span }

// Comparison is the line difference between two texts. Only a line feed ends a line, as in patch.
type Comparison struct {
	Changes       []Change
	before, after string
	// lineStarts has the offset of each line of before, and then its length.
	lineStarts []int
}

// Compare returns the changes that turn before into after.
func Compare(before, after string) *Comparison {
	c := &Comparison{before: before, after: after, lineStarts: []int{0}}
	for line := range strings.Lines(before) {
		c.lineStarts = append(c.lineStarts, c.lineStarts[len(c.lineStarts)-1]+len(line))
	}
	shift := 0
	for _, edit := range udiff.Lines(before, after) {
		change := Change{
			Removed: source.Span{Start: edit.Start, End: edit.End},
			Added:   source.Span{Start: edit.Start + shift, End: edit.Start + shift + len(edit.New)},
		}
		shift += len(edit.New) - (edit.End - edit.Start)
		c.Changes = append(c.Changes, change)
	}
	return c
}

// Hunk is one section of a unified diff, with its header.
type Hunk struct {
	Text string
	// LacksContext is set if git apply accepts the hunk only with --unidiff-zero.
	LacksContext bool
}

// Hunks returns the changes with up to three lines of context, which ends before any line for which isSafe is false.
func (c *Comparison) Hunks(isSafe func(line source.Span) bool) (hunks []Hunk) {
	const maxContext = udiff.DefaultContextLines
	lineCount := len(c.lineStarts) - 1
	countSafe := func(first, step, limit int) (count int) {
		for line := first; count < limit && line >= 0 && line < lineCount && isSafe(c.getLines(line, line+1)); line += step {
			count++
		}
		return count
	}
	lineShift, previousEnd := 0, 0
	for rest := c.Changes; len(rest) > 0; {
		size := 1
		for ; size < len(rest); size++ {
			from := c.findLine(rest[size-1].Removed.End)
			if gap := c.findLine(rest[size].Removed.Start) - from; gap > 2*maxContext || countSafe(from, 1, gap) < gap {
				break
			}
		}
		start, end := c.findLine(rest[0].Removed.Start), c.findLine(rest[size-1].Removed.End)
		leading, trailing := countSafe(start-1, -1, min(maxContext, start-previousEnd)), countSafe(end, 1, maxContext)
		isAtEnd := end+trailing == lineCount
		if !isAtEnd {
			// patch anchors a hunk with less trailing than leading context to the end of the file.
			leading = min(leading, trailing)
		}
		body, addedCount := c.formatBody(rest[:size], start-leading, end+trailing)
		oldCount := leading + end - start + trailing
		header := fmt.Sprintf("@@ -%s +%s @@\n", formatRange(start-leading, oldCount), formatRange(start-leading+lineShift, addedCount))
		hunks = append(hunks, Hunk{Text: header + body, LacksContext: trailing == 0 && !isAtEnd || oldCount == 0 && lineCount > 0})
		lineShift += addedCount - oldCount
		previousEnd = end + trailing
		rest = rest[size:]
	}
	return hunks
}

func (c *Comparison) findLine(offset int) int {
	line, _ := slices.BinarySearch(c.lineStarts, offset)
	return line
}

func (c *Comparison) getLines(first, end int) source.Span {
	return source.Span{Start: c.lineStarts[first], End: c.lineStarts[end]}
}

// formatBody returns the lines from firstLine to endLine with changes marked, and how many lines the new text has there.
func (c *Comparison) formatBody(changes []Change, firstLine, endLine int) (body string, newLineCount int) {
	var out strings.Builder
	writeLines := func(sign, text string) {
		for line := range strings.Lines(text) {
			out.WriteString(sign + line)
			if !strings.HasSuffix(line, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
			if sign != "-" {
				newLineCount++
			}
		}
	}
	window := c.getLines(firstLine, endLine)
	for _, change := range changes {
		writeLines(" ", c.before[window.Start:change.Removed.Start])
		writeLines("-", c.before[change.Removed.Start:change.Removed.End])
		writeLines("+", c.after[change.Added.Start:change.Added.End])
		window.Start = change.Removed.End
	}
	writeLines(" ", c.before[window.Start:window.End])
	return out.String(), newLineCount
}

// formatRange takes a zero-based line. An empty range is named by the line before it.
func formatRange(firstLine, count int) string {
	switch count {
	case 0:
		return fmt.Sprintf("%d,0", firstLine)
	case 1:
		return fmt.Sprint(firstLine + 1)
	default:
		return fmt.Sprintf("%d,%d", firstLine+1, count)
	}
}

// Format returns the diff of one file.
func Format(path string, isNew bool, hunks []Hunk) string {
	newName := QuotePath(path)
	if strings.Contains(newName, " ") {
		newName += "\t" // Without it, patch ends the name at its first space.
	}
	oldName := newName
	if isNew {
		oldName = "/dev/null"
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", oldName, newName)
	for _, hunk := range hunks {
		out.WriteString(hunk.Text)
	}
	return out.String()
}

// QuotePath returns path in C quotes with octal escapes, as git writes it, if it has a quote, a backslash or a control character.
func QuotePath(path string) string {
	needsEscape := func(r rune) bool { return r < ' ' || r == '"' || r == '\\' || r == 0x7f }
	if !strings.ContainsFunc(path, needsEscape) {
		return path
	}
	var out strings.Builder
	for _, c := range []byte(path) {
		if needsEscape(rune(c)) {
			fmt.Fprintf(&out, `\%03o`, c)
		} else {
			out.WriteByte(c)
		}
	}
	return `"` + out.String() + `"`
}
