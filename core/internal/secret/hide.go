package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/source"
)

// Hidden replaces a secret or an omitted value in output.
const Hidden = "${hidden}"

// merge sorts spans, joins those that overlap and drops the empty ones.
func merge(spans []source.Span) (merged []source.Span) {
	slices.SortFunc(spans, func(a, b source.Span) int { return cmp.Compare(a.Start, b.Start) })
	for _, span := range spans {
		switch last := len(merged) - 1; {
		case span.End <= span.Start:
		case last >= 0 && span.Start <= merged[last].End:
			merged[last].End = max(merged[last].End, span.End)
		default:
			merged = append(merged, span)
		}
	}
	return merged
}

// findOverlapping returns the merged spans that overlap window.
func findOverlapping(spans []source.Span, window source.Span) []source.Span {
	first, _ := slices.BinarySearchFunc(spans, window.Start+1, func(s source.Span, offset int) int { return cmp.Compare(s.End, offset) })
	end := first
	for end < len(spans) && spans[end].Start < window.End {
		end++
	}
	return spans[first:end]
}

func overlaps(spans []source.Span, window source.Span) bool {
	return len(findOverlapping(spans, window)) > 0
}

// replaceSpans returns the window of text with each of the merged spans, clipped to the window, replaced by the result of replace.
func replaceSpans(text string, window source.Span, spans []source.Span, replace func(source.Span) string) string {
	if spans = findOverlapping(spans, window); len(spans) == 0 {
		return text[window.Start:window.End]
	}
	var out strings.Builder
	copied := window.Start
	for _, span := range spans {
		span = source.Span{Start: max(span.Start, window.Start), End: min(span.End, window.End)}
		out.WriteString(text[copied:span.Start])
		out.WriteString(replace(span))
		copied = span.End
	}
	out.WriteString(text[copied:window.End])
	return out.String()
}

func hide(text string, window source.Span, spans []source.Span) string {
	return replaceSpans(text, window, spans, func(source.Span) string { return Hidden })
}

// MaskText hides the secrets in text that was not parsed as a config, such as an error message or a typed value.
func MaskText(text string) string { return hide(text, source.Span{End: len(text)}, find(text, true)) }

// MaskLogLine is MaskText that also omits the values of unrecognised keys, and words that look like generated tokens.
func MaskLogLine(line string) string {
	whole := source.Span{End: len(line)}
	spans := append(find(line, true), findTokens(line, whole)...)
	for assignment := range scanAssignments(line) {
		value := line[assignment.value.Start:assignment.value.End]
		if (assignment.isEquals || assignment.isQuoted) && !assignment.isPublic() && !isTrivial(value) && !isNumber(value) {
			spans = append(spans, assignment.value)
		}
	}
	return hide(line, whole, merge(spans))
}
