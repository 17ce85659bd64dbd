package merge

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sluice/sluice/core/internal/forms/properties"
	"github.com/sluice/sluice/core/internal/source"
)

// entry is the unit of a merge: a setting, a command, a comment line, a blank line, or one item of a composite entry.
type entry struct {
	// name is the key as a user knows it. It is empty for a comment or a blank line, and is the whole text of an opaque line.
	name string
	// key is unique within a file.
	key, value, text string
	isOpaque         bool
	// items are the words of a list, of JVM options or of a command. text is then prefix, the items' text and suffix.
	items          []entry
	prefix, suffix string
	// isManual marks an entry whose text the user wrote, and isInherited one that is a copy of such an entry.
	isManual, isInherited bool
}

func (e entry) isSetting() bool { return e.name != "" }

func (e entry) isBlank() bool { return e.name == "" && e.value == "" }

var patterns = sync.OnceValue(func() (compiled struct{ list, export, word, topic, ulimit, component *regexp.Regexp }) {
	compiled.list = regexp.MustCompile(`^[^.]+\.(sources|sinks|channels)$`)
	compiled.export = regexp.MustCompile(`(?s)^(\s*(?:export\s+)?(\w+)=)(?:(")([^"]*)("\s*(?:#.*)?)$)?`)
	compiled.word = regexp.MustCompile(`((?:\s|\\\n)*)((?:'[^']*'|"[^"]*"|\\[^\n]|[^\s\\])+)`)
	compiled.topic = regexp.MustCompile(`--topic[= ]+['"]?([\w.-]+)`)
	compiled.ulimit = regexp.MustCompile(`^\s*(\[ "\$\()?ulimit -n`)
	compiled.component = regexp.MustCompile(`^[^.]+\.(sources|sinks|channels)\.[^.]+\.`)
	return compiled
})

// parse splits text into entries, and gives keys to the settings. The syntax follows from the file's name.
func parse(name, text string) (entries []entry) {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	switch path.Ext(name) {
	case ".sh":
		entries = parseShell(text)
	case ".md":
		entries = parseMarkdown(text)
	default:
		entries = parseProperties(name, text)
		// The last occurrence of a key takes effect, so it is the one that corresponds to the planned key.
		slices.Reverse(entries)
		defer slices.Reverse(entries)
	}
	assignKeys(entries, "")
	return entries
}

// formatKey returns the key of a setting. occurrence is 0 for the one that takes effect.
func formatKey(scope, name string, occurrence int) string {
	return scope + name + "\x00" + strconv.Itoa(occurrence)
}

func assignKeys(entries []entry, scope string) {
	counts := map[string]int{}
	for i := range entries {
		if e := &entries[i]; e.isSetting() {
			e.key = formatKey(scope, e.name, counts[e.name])
			counts[e.name]++
			assignKeys(e.items, e.key)
		}
	}
}

// assignCommentKeys scopes each comment and blank line to the next generated setting, since the same text occurs above many settings.
func assignCommentKeys(entries []entry, isGenerated func(entry) bool) {
	scope, counts := "", map[string]int{}
	for i := range slices.Backward(entries) {
		switch e := &entries[i]; {
		case !e.isSetting():
			e.key = scope + "\x01" + e.value + "\x00" + strconv.Itoa(counts[e.value])
			counts[e.value]++
		case isGenerated(*e):
			scope = e.key
			clear(counts)
		}
	}
}

func newComment(line string) entry { return entry{value: strings.TrimSpace(line), text: line} }

func parseProperties(name, text string) (entries []entry) {
	offset := 0
	addComments := func(end int) {
		for line := range strings.Lines(text[offset:end]) {
			entries = append(entries, newComment(line))
		}
	}
	for _, s := range properties.Read((&source.File{Name: name, Text: text}).Whole()).Settings {
		start, end := source.LineStart(text, s.Span.Start), source.NextLine(text, max(s.Span.Start, s.Span.End-1))
		if start < offset || s.Key == "" {
			continue
		}
		addComments(start)
		e := entry{name: s.Key, value: s.Value, text: text[start:end]}
		if patterns().list.MatchString(s.Key) {
			e.prefix, e.suffix = s.Key+" =", "\n"
			for word := range strings.FieldsSeq(s.Value) {
				e.items = append(e.items, entry{name: word, value: word, text: " " + word})
			}
		}
		entries, offset = append(entries, e), end
	}
	addComments(len(text))
	return entries
}

// parseMarkdown keys a table row by its first cell.
func parseMarkdown(text string) (entries []entry) {
	for line := range strings.Lines(text) {
		e := newComment(line)
		if cells := strings.Split(line, "|"); len(cells) > 2 && cells[0] == "" {
			e.name = strings.TrimSpace(cells[1])
		}
		entries = append(entries, e)
	}
	return entries
}

func parseShell(text string) (entries []entry) {
	lines := slices.Collect(strings.Lines(text))
	for len(lines) > 0 {
		trimmed := strings.TrimSpace(lines[0])
		if trimmed == "" || strings.HasPrefix(trimmed, "#") && !strings.HasPrefix(trimmed, "#!") {
			entries, lines = append(entries, newComment(lines[0])), lines[1:]
			continue
		}
		count := countCommandLines(lines)
		entries, lines = append(entries, parseCommand(strings.Join(lines[:count], ""))), lines[count:]
	}
	return entries
}

// countCommandLines follows line continuations and double-quoted strings. An unterminated string counts as one line.
func countCommandLines(lines []string) int {
	quoteCount := 0
	for i, line := range lines {
		quoteCount += strings.Count(line, `"`) - strings.Count(line, `\"`)
		if quoteCount%2 == 0 && !strings.HasSuffix(line, "\\\n") {
			return i + 1
		}
	}
	return 1
}

func parseCommand(text string) entry {
	e := entry{value: strings.TrimSpace(text), text: text}
	assignment, topic := patterns().export.FindStringSubmatch(text), patterns().topic.FindStringSubmatch(text)
	switch {
	case assignment != nil:
		e.name = assignment[2]
		if assignment[3] != "" && strings.HasSuffix(e.name, "_OPTS") {
			e.items, e.suffix = parseWords(assignment[4])
			e.prefix, e.suffix = assignment[1]+`"`, e.suffix+assignment[5]
		}
	case topic != nil && strings.Contains(text, "--create"):
		e.name = "topic " + topic[1]
		e.items, e.suffix = parseWords(text)
	case strings.HasPrefix(e.value, "exec ") && strings.Contains(text, "flume-ng"):
		e.name = "flume-ng"
		e.items, e.suffix = parseWords(text)
	case patterns().ulimit.MatchString(text):
		e.name = "ulimit -n"
	default:
		e.name, e.isOpaque = e.value, true
	}
	return e
}

// parseWords returns one item for each word, or for each long option with its argument, and the text after the last item.
func parseWords(text string) (items []entry, rest string) {
	offset, expectsArgument := 0, false
	for _, match := range patterns().word.FindAllStringSubmatchIndex(text, -1) {
		word, raw := text[match[4]:match[5]], text[offset:match[1]]
		if strings.HasPrefix(word, "#") {
			break
		}
		offset = match[1]
		if expectsArgument && !strings.HasPrefix(word, "--") {
			option := &items[len(items)-1]
			option.value, option.text, expectsArgument = word, option.text+raw, false
			if option.name == "--config" {
				option.name, option.value, _ = strings.Cut(word, "=")
			}
			continue
		}
		name, value, hasValue := strings.Cut(word, "=")
		if strings.HasPrefix(word, "-Xms") || strings.HasPrefix(word, "-Xmx") {
			name, value = word[:len("-Xmx")], word[len("-Xmx"):]
		} else if !hasValue {
			value = word
		}
		items, expectsArgument = append(items, entry{name: name, value: value, text: raw}), !hasValue && strings.HasPrefix(word, "--")
	}
	return items, text[offset:]
}

// getComponent returns the prefix of the Flume component that a setting configures, such as "collector.sinks.k1.", or "".
func getComponent(e entry) string { return patterns().component.FindString(e.name) }

// ListValues returns the effective value of each setting in a file. An item of a composite setting is keyed "name item".
func ListValues(name, text string) map[string]string {
	values := map[string]string{}
	for _, e := range parse(name, normalizeText(text)) {
		if !e.isSetting() {
			continue
		}
		values[e.name] = e.value
		for _, item := range e.items {
			values[e.name+" "+item.name] = item.value
		}
	}
	return values
}

func normalizeText(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, source.BOM), "\r\n", "\n")
}
