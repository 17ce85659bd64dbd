package secret

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// fileIndex locates the secrets of one file. It combines the readers' settings with a scan of the text, since each misses some: no reader
// parses a comment, and no scan follows a Kubernetes variable from its name to its value. Every list of spans is merged.
type fileIndex struct {
	text string
	// private are the parsed settings whose keys are not public, and public the others.
	private, public []*settings.Setting
	// parsed covers the settings, and knownKeys those of their keys that cannot be part of a secret.
	parsed, knownKeys []source.Span
	// output covers logs, metrics and workloads, whose identifiers look like tokens but are needed for findings.
	output []source.Span
	// secrets and hidden cache the results of findSecrets and Masker.findHidden.
	secrets, hidden        []source.Span
	isScanned, isHiddenSet bool
	// hasSyntaxError is set if a reader reports a fault outside any setting.
	hasSyntaxError bool
}

func (f *fileIndex) addDocument(doc *settings.Document) {
	if slices.Contains([]settings.Role{settings.Log, settings.Metrics, settings.Lag, settings.Workload}, doc.Role) {
		f.output = append(f.output, doc.Span)
	}
	for _, s := range doc.Settings {
		f.addSetting(s, isPublicKey(s.Key))
	}
	for _, s := range doc.Facts {
		if s != nil && s.File == doc.File {
			f.addSetting(s, true)
		}
	}
	for _, fault := range doc.Faults {
		f.hasSyntaxError = f.hasSyntaxError || fault.Setting == nil
		if fault.Rule == settings.UnreadKey {
			f.addSetting(fault.Setting, isPublicKey(fault.Setting.Key))
		}
	}
}

func (f *fileIndex) addSetting(s *settings.Setting, isPublic bool) {
	switch {
	case s.Implied() || s.File.Text != f.text:
	case isPublic:
		f.public = append(f.public, s)
	default:
		f.private = append(f.private, s)
	}
}

// findSecrets returns the spans that are known to be secrets, by their key or their syntax.
func (f *fileIndex) findSecrets() []source.Span {
	if f.isScanned {
		return f.secrets
	}
	for _, s := range f.public {
		f.parsed = append(f.parsed, s.KeySpan, s.ValueSpan)
		f.knownKeys = append(f.knownKeys, s.KeySpan)
	}
	for _, s := range f.private {
		f.parsed = append(f.parsed, s.KeySpan, s.ValueSpan)
		if keynames.FlumeKind(s.Key) >= 0 || keynames.IsDotted(s.Key) && IsKey(s.Key) {
			f.knownKeys = append(f.knownKeys, s.KeySpan)
		}
	}
	f.parsed, f.knownKeys, f.output = merge(f.parsed), merge(f.knownKeys), merge(f.output)
	var spans []source.Span
	for _, span := range scanText(f.text, true) {
		// The scan takes the rest of a line, in which a reader may have found further settings.
		clipped := f.clipAtKey(span)
		spans = append(spans, clipped)
		for _, further := range scanWithin(f.text, source.Span{Start: clipped.End, End: span.End}) {
			spans = append(spans, f.clipAtKey(further))
		}
	}
	for _, span := range kubernetesSecrets(f.text) {
		if !overlaps(f.knownKeys, span) && !f.isPublicValue(span) { // The secrets in an embedded config are found one by one.
			spans = append(spans, narrowSecret(f.text, "", span)...)
		}
	}
	for _, s := range f.private {
		if IsKey(s.Key) && !isPlaceholder(s.Value) {
			spans = append(spans, narrowSecret(f.text, s.Key, f.trimValue(s))...)
		}
	}
	f.secrets, f.isScanned = merge(spans), true
	return f.secrets
}

func (f *fileIndex) clipAtKey(span source.Span) source.Span {
	if keys := findOverlapping(f.knownKeys, span); len(keys) > 0 && keys[0].Start > span.Start {
		span.End = keys[0].Start
	}
	return span
}

func (f *fileIndex) isPublicValue(span source.Span) bool {
	return overlaps(f.parsed, span) && slices.ContainsFunc(f.public, func(s *settings.Setting) bool {
		return s.ValueSpan.Start <= span.Start && span.End <= s.ValueSpan.End
	})
}

// trimValue returns the text of a setting's value without blanks, quotes, or YAML's anchor and block header.
func (f *fileIndex) trimValue(s *settings.Setting) source.Span {
	span := source.Trim(f.text, s.ValueSpan)
	if raw := f.text[span.Start:span.End]; raw != strings.TrimSpace(s.Value) {
		span.Start = min(span.End, skipYAMLProperties(f.text, span.Start))
		if header := f.text[span.Start:min(span.End, source.LineEnd(f.text, span.Start))]; isBlockHeader(header) {
			span = source.Trim(f.text, source.Span{Start: min(span.End, source.NextLine(f.text, span.Start)), End: span.End})
		}
	}
	return unquoted(f.text, span)
}

// unquoted excludes a value's quotes.
func unquoted(text string, span source.Span) source.Span {
	if source.IsQuoted(text[span.Start:span.End]) {
		return source.Span{Start: span.Start + 1, End: span.End - 1}
	}
	return span
}

// findSuspected returns the words that look like passwords in the values of unrecognised keys, and like tokens in commands and prose.
func (f *fileIndex) findSuspected() (spans []source.Span) {
	secrets := f.findSecrets()
	addWords := func(value source.Span, isText bool) {
		isText = isText || strings.Count(f.text[value.Start:value.End], " ") > 1
		for span := range splitSpan(f.text, value, isWordByte) {
			if word := f.text[span.Start:span.End]; isPasswordLike(word) && (!isText || hasTokenRun(word)) && !overlaps(secrets, span) {
				spans = append(spans, span)
			}
		}
	}
	for _, s := range f.private {
		if !IsKey(s.Key) && !namesIdentifier(s.Key) && !strings.Contains(s.Value, "BEGIN CERTIFICATE") {
			addWords(f.trimValue(s), strings.Contains(s.Key, ".interceptors."))
		}
	}
	for _, s := range f.public {
		if isCommandKey(s.Key) {
			for _, argument := range findCommandArguments(f.text, f.trimValue(s)) {
				addWords(argument, true)
			}
		}
	}
	for assignment := range scanAssignments(f.text) {
		if !overlaps(f.parsed, assignment.value) && !overlaps(f.output, assignment.value) && !assignment.isPublic() {
			addWords(assignment.value, false)
		}
	}
	return merge(spans)
}

func isCommandKey(key string) bool { return strings.HasSuffix(key, ".command") }
