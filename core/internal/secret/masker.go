package secret

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// Masker prepares the text of a set of documents for output. It hides secrets and omits the value of every key that is not public,
// in the files and wherever a message repeats them.
type Masker struct {
	files map[*source.File]*fileIndex
	// values are hidden wherever a message contains them, longest first.
	values []string
	// privateByName has the settings that are not public, by the last segment of their keys.
	privateByName map[string][]*settings.Setting
	typos         map[string]bool
}

// minValueLength is the length from which a secret is hidden wherever it occurs. A shorter one, such as "kafka", is too likely to be
// an ordinary word, and is hidden only beside its key.
const minValueLength = 6

// maxValueCount and maxTypoCount bound the work. Further values are still hidden beside their keys, and further keys count as no typos.
const maxValueCount, maxTypoCount = 256, 256

// NewMasker indexes the secrets of docs.
func NewMasker(docs []*settings.Document) *Masker {
	m := &Masker{files: map[*source.File]*fileIndex{}, privateByName: map[string][]*settings.Setting{}, typos: map[string]bool{}}
	var indexes []*fileIndex
	for _, doc := range docs {
		if m.files[doc.File] == nil {
			indexes = append(indexes, m.getIndex(doc.File))
		}
		m.files[doc.File].addDocument(doc)
	}
	for _, index := range indexes {
		m.rememberValues(index)
	}
	slices.SortStableFunc(m.values, func(a, b string) int { return len(b) - len(a) })
	return m
}

func (m *Masker) getIndex(file *source.File) *fileIndex {
	if m.files[file] == nil {
		m.files[file] = &fileIndex{text: file.Text}
	}
	return m.files[file]
}

func (m *Masker) rememberValues(index *fileIndex) {
	if index.hasSyntaxError { // The parser's message can quote a value, such as a password that it takes for an alias.
		for _, span := range index.findSecrets() {
			m.remember(strings.TrimLeft(index.text[span.Start:span.End], "*&!"))
		}
	}
	for _, s := range index.public {
		for _, span := range find(s.Value, false) {
			m.remember(s.Value[span.Start:span.End])
		}
		if isCommandKey(s.Key) && len(merge(findCommandArguments(s.Value, source.Span{End: len(s.Value)}))) > 0 {
			m.privateByName["command"] = append(m.privateByName["command"], s)
		}
	}
	for _, s := range index.private {
		value, name := strings.TrimSpace(s.Value), getLastSegment(s.Key)
		if len(m.privateByName[name]) < maxValueCount {
			m.privateByName[name] = append(m.privateByName[name], s)
		}
		for _, span := range find(value, false) {
			m.remember(value[span.Start:span.End])
		}
		if IsKey(s.Key) && !isPlaceholder(value) || containsPasswordLike(value) && !namesIdentifier(s.Key) {
			m.remember(value)
		}
		// The second line of a wrapped secret is parsed as a key.
		if !IsKey(s.Key) && overlaps(index.findSecrets(), s.KeySpan) {
			m.remember(s.Key)
		}
	}
}

func (m *Masker) remember(value string) {
	if len(value) >= minValueLength && len(m.values) < maxValueCount && !slices.Contains(m.values, value) {
		m.values = append(m.values, value)
	}
}

func getLastSegment(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }

// isOmitted reports whether output omits the value of a key that is not public. The value of a misspelt public key explains the finding.
func (m *Masker) isOmitted(key, value string) bool {
	value = strings.TrimSpace(value)
	switch {
	case IsKey(key):
		return !isPlaceholder(value)
	case isTrivial(value):
		return false
	case containsPasswordLike(value):
		return true
	}
	if _, isCached := m.typos[key]; !isCached && len(m.typos) < maxTypoCount {
		m.typos[key] = isTypoOfPublicKey(key)
	}
	return !m.typos[key]
}

// findHidden returns the spans of a file that output must not contain.
func (m *Masker) findHidden(file *source.File) []source.Span {
	index := m.getIndex(file)
	if index.isHiddenSet {
		return index.hidden
	}
	spans := slices.Concat(index.findSecrets(), index.findSuspected())
	for _, s := range index.private {
		if m.isOmitted(s.Key, s.Value) {
			spans = append(spans, index.trimValue(s))
		}
	}
	for _, s := range index.public {
		if isCommandKey(s.Key) {
			spans = append(spans, findCommandArguments(file.Text, index.trimValue(s))...)
		}
	}
	for assignment := range scanAssignments(file.Text) {
		if assignment.isSetting() && !overlaps(index.parsed, assignment.value) && !overlaps(index.output, assignment.value) &&
			!assignment.isPublic() && !isTrivial(file.Slice(assignment.value)) {
			spans = append(spans, assignment.value)
		}
	}
	index.hidden, index.isHiddenSet = merge(spans), true
	return index.hidden
}

// Slice returns a span of a file with its secrets and omitted values hidden.
func (m *Masker) Slice(file *source.File, span source.Span) string {
	return hide(file.Text, span, m.findHidden(file))
}

// HasSecret reports whether span overlaps a value that its key or syntax marks as a secret.
func (m *Masker) HasSecret(file *source.File, span source.Span) bool {
	return span.End > span.Start && overlaps(m.getIndex(file).findSecrets(), span)
}

// HiddenValues returns the pieces of text that Slice hides.
func (m *Masker) HiddenValues(file *source.File, span source.Span) (values []string) {
	for _, hidden := range findOverlapping(m.findHidden(file), span) {
		values = append(values, file.Text[max(hidden.Start, span.Start):min(hidden.End, span.End)])
	}
	return values
}

// IsRepeatedBy reports whether replacement, which an edit writes over span, repeats a part of a hidden value there.
func (m *Masker) IsRepeatedBy(file *source.File, span source.Span, replacement string) bool {
	const minRunLength = 4
	for _, value := range m.HiddenValues(file, span) {
		for run := range splitSpan(value, source.Span{End: len(value)}, isAlphanumeric) {
			if run.End-run.Start >= minRunLength && strings.Contains(replacement, value[run.Start:run.End]) {
				return true
			}
		}
	}
	return false
}

// IsContextSafe reports whether a line may be printed although no finding needs it. Besides having nothing to hide, it has no token and
// no value of another program's field.
func (m *Masker) IsContextSafe(file *source.File, line source.Span) bool {
	if overlaps(m.findHidden(file), line) {
		return false
	}
	if overlaps(m.getIndex(file).parsed, line) {
		return true
	}
	text := file.Slice(line)
	for assignment := range scanAssignments(text) {
		if !assignment.isPublic() && !isTrivial(text[assignment.value.Start:assignment.value.End]) {
			return false
		}
	}
	return len(findTokens(file.Text, line)) == 0
}

// Sentence hides the secrets and omitted values that a message quotes.
func (m *Masker) Sentence(text string) string {
	spans := slices.DeleteFunc(find(text, false), func(s source.Span) bool {
		// In prose a colon after a word such as "password" starts a clause, not a value.
		return strings.HasSuffix(text[:s.Start], ": ")
	})
	spans = append(spans, m.findQuotedSettings(text)...)
	for _, value := range m.values {
		for at := 0; ; {
			i := strings.Index(text[at:], value)
			if i < 0 {
				break
			}
			span := source.Span{Start: at + i, End: at + i + len(value)}
			if at = span.End; !insideName(text, span) {
				spans = append(spans, span)
			}
		}
	}
	return hide(text, source.Span{End: len(text)}, merge(spans))
}

// findQuotedSettings returns the omitted values that text contains as key = value.
func (m *Masker) findQuotedSettings(text string) (spans []source.Span) {
	if len(m.privateByName) == 0 {
		return nil
	}
	for separator := indexAny(text, 0, "="); separator < len(text); separator = indexAny(text, separator+1, "=") {
		key := keynames.Trailing(strings.TrimRight(text[max(0, separator-longestKey):separator], " "))
		start := source.Skip(text, separator+1, ` "`)
		for _, s := range m.privateByName[getLastSegment(key)] {
			value := strings.TrimSpace(s.Value)
			if strings.HasSuffix(s.Key, key) && strings.HasPrefix(text[start:], value) && m.isOmitted(s.Key, value) {
				spans = append(spans, source.Span{Start: start, End: start + len(value)})
			}
		}
	}
	return spans
}

// insideName keeps "ssl.key.password" whole when the password is "password".
func insideName(text string, span source.Span) bool {
	isNameByte := func(c byte) bool { return c == '.' || c == '_' || source.IsLetter(c) }
	return span.Start > 0 && isNameByte(text[span.Start-1]) && IsKey(text[span.Start:span.End])
}

// Value returns the value of key for output. A non-empty newKey is the key's name after a rename.
func (m *Masker) Value(key, newKey, value string) string {
	if IsKey(key) && !isPlaceholder(value) {
		return Hidden
	}
	if isCommandKey(key) || isCommandKey(newKey) {
		whole := source.Span{End: len(value)}
		return hide(value, whole, merge(append(findCommandArguments(value, whole), find(value, false)...)))
	}
	isOmitted := !isTrivial(value) && slices.ContainsFunc(m.privateByName[getLastSegment(key)], func(s *settings.Setting) bool {
		return s.Key == key && m.isOmitted(key, s.Value)
	})
	if isOmitted && (newKey == "" || !isPublicKey(newKey) || containsPasswordLike(value)) {
		return Hidden
	}
	return m.Sentence(value)
}
