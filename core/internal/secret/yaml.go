package secret

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/source"
)

// YAML is scanned as text, since a paste, a template or a broken file has secrets too.

// maxAnchorDistance bounds the search from an alias back to its anchor, in bytes.
const maxAnchorDistance = 1 << 16

// yamlValue returns a value with the lines that are indented below it. A map is no value.
func yamlValue(text string, start int) source.Span {
	span := scanPlainScalar(text, start)
	below := source.Skip(text, source.LineEnd(text, start), " \t\r\n")
	first := text[below:source.LineEnd(text, below)]
	isMap := strings.Contains(first, ": ") || strings.HasSuffix(first, ":")
	switch value := text[span.Start:span.End]; {
	case strings.HasPrefix(value, "*") && strings.Contains(text[max(0, start-maxAnchorDistance):start], "&"+value[1:]):
		return source.Span{}
	case strings.HasSuffix(value, `\`):
		return continuedLines(text, start)
	case value == "" && isMap:
		return source.Span{}
	case value == "" || isBlockHeader(value):
		if span = blockBelow(text, start); value == "" && strings.HasPrefix(text[span.Start:span.End], "- ") {
			span.Start += len("- ")
		}
	case !isMap && !strings.HasPrefix(first, "#"):
		span.End = max(span.End, blockBelow(text, start).End)
	}
	return span
}

func isBlockHeader(text string) bool {
	header, _, _ := strings.Cut(text, " #")
	return hasAnyPrefix(header, "|", ">") && strings.Trim(header[1:], "+-123456789 ") == ""
}

// skipYAMLProperties returns the offset after an anchor and a tag that precede a value on its line.
func skipYAMLProperties(text string, start int) int {
	for hasAnyPrefix(text[start:], "&", "!!") {
		next := source.Skip(text, indexAny(text, start, " \r\n"), " ")
		if next == len(text) || text[next] == '\r' || text[next] == '\n' {
			break
		}
		start = next
	}
	return start
}

// findAnchoredValue returns the one-line scalar that has an anchor, or the zero span.
func findAnchoredValue(text, anchor string) source.Span {
	at := strings.Index(text, " &"+anchor+" ")
	if at < 0 {
		return source.Span{}
	}
	start := skipYAMLProperties(text, at+1)
	if openingQuote(text[start:]) != "" {
		return insideQuotes(text, start, true)
	}
	return scanPlainScalar(text, start)
}

// scanPlainScalar returns the rest of the line, without a comment that is only words. Any other comment can be part of a password.
func scanPlainScalar(text string, start int) source.Span {
	line := text[start:source.LineEnd(text, start)]
	value, comment, _ := strings.Cut(line, " # ")
	isSuspected := func(word string) bool {
		return strings.ContainsAny(word, `"=0123456789`) && !isNumber(word) || isPasswordLike(word)
	}
	if !strings.HasPrefix(comment, "sluice:") && slices.ContainsFunc(strings.Fields(comment), isSuspected) {
		value = line
	}
	return source.Trim(text, source.Span{Start: start, End: start + len(value)})
}

// findAliasedSecrets returns the anchored values that secret keys refer to.
func findAliasedSecrets(text string) (spans []source.Span) {
	const maxAnchorCount = 64 // Each costs a search of text.
	anchors := map[string]bool{}
	for _, rest, found := strings.Cut(text, ": *"); found && len(anchors) < maxAnchorCount; _, rest, found = strings.Cut(rest, ": *") {
		_, key := wordBefore(text, len(text)-len(rest)-len(": *"))
		if anchor := keynames.Leading(rest); IsKey(key) && !anchors[anchor] {
			anchors[anchor] = true
			spans = append(spans, narrowSecret(text, key, findAnchoredValue(text, anchor))...)
		}
	}
	return spans
}

// blockBelow returns the lines that are indented further than the key on the line around an offset.
func blockBelow(text string, at int) source.Span {
	start := source.LineStart(text, at)
	depth := source.Skip(text, min(start, at), " \t-") - start
	block := source.Span{Start: source.NextLine(text, at), End: source.NextLine(text, at)}
	for next := block.Start; next < len(text); next = source.NextLine(text, block.End) {
		line := source.Span{Start: next, End: source.LineEnd(text, next)}
		content := source.Trim(text, line)
		if content.Start < content.End && content.Start-line.Start <= depth {
			break
		}
		block.End = line.End
	}
	if block = source.Trim(text, block); block.Start == block.End {
		return source.Span{Start: at, End: at}
	}
	return block
}

// parentKey returns the key that the line around an offset is indented below, if that is near.
func parentKey(text string, at int) string {
	near := text[max(0, at-5*longestKey):at]
	start := source.LineStart(near, len(near))
	for depth := len(source.Indent(near, start)); start > len(source.BOM); {
		start = source.LineStart(near, start-1)
		indent := len(source.Indent(near, start))
		if key := keynames.Leading(near[start+indent:]); key != "" && indent < depth {
			return key
		}
	}
	return ""
}

// variableName returns the name that stands above or below a Kubernetes variable's "value".
func variableName(text, before string, separator int) string {
	if strings.HasSuffix(before, "{") { // {value: x, name: NAME}
		near := text[separator:min(len(text), separator+10*longestKey)]
		_, name, _ := strings.Cut(near[:source.LineEnd(near, 0)], ", name:")
		return keynames.Leading(strings.TrimLeft(name, ` "'`))
	}
	if !strings.HasSuffix(before, "- ") {
		_, name := wordBefore(before, len(strings.TrimRight(before, " \t\r\n,\"'")))
		return name
	}
	near := text[separator:min(len(text), separator+10*longestKey)]
	name, _ := strings.CutPrefix(strings.TrimSpace(near[source.NextLine(near, 0):]), "name:")
	return keynames.Leading(strings.TrimLeft(name, ` "'`))
}

// kubernetesSecrets returns every value of each Secret, whatever its key.
func kubernetesSecrets(text string) (spans []source.Span) {
	if !strings.Contains(text, "Secret") {
		return nil
	}
	end := 0
	for manifest := range strings.SplitAfterSeq(text, "\n---") {
		at := end
		if end += len(manifest); !source.ContainsOne(manifest, "kind: Secret",
			`kind: "Secret"`, `kind: 'Secret'`, `"kind": "Secret"`, `"kind":"Secret"`) {
			continue
		}
		for within := text[:end]; at < end; at++ {
			if within[at] != ':' {
				continue
			}
			if _, key := wordBefore(within, at); key != "data" && key != "stringData" {
				continue
			}
			switch next := source.Skip(within, at+1, " \t"); {
			case strings.HasPrefix(within[next:], "{"):
				spans, at = appendFlowValues(spans, within, next)
			case next == end || strings.IndexByte("#\r\n", within[next]) >= 0:
				block := blockBelow(within, at)
				spans, at = appendBlockValues(spans, within[:block.End], block.Start), max(block.End, source.LineEnd(within, at))
			}
		}
	}
	return spans
}

func appendValue(spans []source.Span, text string, value source.Span) []source.Span {
	if value.Start == value.End {
		return spans
	}
	return append(spans, unquoted(text, value))
}

func appendBlockValues(spans []source.Span, text string, at int) []source.Span {
	for at < len(text) {
		if key, _, found := strings.Cut(text[at:source.LineEnd(text, at)], ":"); found {
			value := yamlValue(text, skipYAMLProperties(text, source.Skip(text, at+len(key)+1, blanks)))
			spans, at = appendValue(spans, text, value), max(at, value.End)
		}
		at = source.NextLine(text, at)
	}
	return spans
}

// appendFlowValues also returns where the map in braces ends.
func appendFlowValues(spans []source.Span, text string, at int) (_ []source.Span, end int) {
	for at = indexAny(text, at, ":}"); at < len(text) && text[at] == ':'; at = indexAny(text, at, ":}") {
		start := source.Skip(text, at+1, blanks)
		value := source.Span{Start: start, End: indexAny(text, start, ",}\r\n")}
		if openingQuote(text[start:]) != "" {
			value = insideQuotes(text, start, false)
		}
		spans, at = appendValue(spans, text, value), value.End
	}
	return spans, at
}
