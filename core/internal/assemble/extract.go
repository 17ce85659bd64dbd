package assemble

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/forms/paste"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/release"
)

// ExtractConfigs returns the configs in a paste as separate files, without logs and prose. Each has the name that its
// heading gives it, or else a conventional one. docs are the documents of one file, and the result is nil unless it is a paste.
func ExtractConfigs(docs []*settings.Document) (files []File) {
	if !isPaste(docs) {
		return nil
	}
	parts := paste.Split(docs[0].File.Whole())
	isExtracted := map[source.Span]bool{}
	nameCounts := map[string]int{}
	for _, doc := range docs {
		index := slices.IndexFunc(parts, func(part paste.Part) bool { return part.Start <= doc.Span.Start && doc.Span.Start < part.End })
		if index < 0 || doc.Editor == nil {
			continue
		}
		part := parts[index]
		span := part.Span
		if doc.Pasted && part.Kind == paste.Properties {
			span = doc.Span
		}
		if isExtracted[span] {
			continue
		}
		isExtracted[span] = true
		if part.Kind == paste.Properties {
			span = trimProse(part.Section, span, docs)
		}
		name := cmp.Or(part.Name, suggestFileName(doc, part.Kind))
		if nameCounts[name]++; nameCounts[name] > 1 {
			name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, path.Ext(name)), nameCounts[name], path.Ext(name))
		}
		files = append(files, File{Name: name, Content: strings.Trim(part.Text[span.Start:span.End], "\r\n") + doc.File.Newline()})
	}
	return files
}

// trimProse returns the lines of span from its first assignment to its last, with the comments directly above and below them.
func trimProse(section source.Section, span source.Span, docs []*settings.Document) source.Span {
	trimmed := source.Span{Start: span.End, End: span.Start}
	include := func(other source.Span) {
		if span.Start <= other.Start && other.End <= span.End {
			trimmed = source.Span{Start: min(trimmed.Start, other.Start), End: max(trimmed.End, other.End)}
		}
	}
	for line := range section.Part(span).Lines {
		if text := strings.TrimSpace(section.Text[line.Start:line.End]); strings.HasPrefix(text[len(keynames.Leading(text)):], "=") {
			include(line)
		}
	}
	for _, doc := range docs {
		for _, setting := range doc.Settings {
			if !setting.Implied() {
				include(setting.Span)
			}
		}
	}
	if trimmed.Start > trimmed.End {
		return span
	}
	file := section.File
	isComment := func(lineNumber int) bool {
		return strings.HasPrefix(strings.TrimSpace(file.Slice(file.Line(lineNumber))), "#")
	}
	isBlank := func(lineNumber int) bool { return strings.TrimSpace(file.Slice(file.Line(lineNumber))) == "" }
	firstLine, lastLine := file.LineAt(trimmed.Start), file.LineAt(trimmed.End-1)
	for firstLine > 1 && (isComment(firstLine-1) || isBlank(firstLine-1)) {
		firstLine--
	}
	for lastLine < file.LineAt(span.End) && (isComment(lastLine+1) || isBlank(lastLine+1)) {
		lastLine++
	}
	return source.Span{Start: file.Line(firstLine).Start, End: min(file.Line(lastLine).End, span.End)}
}

func isPaste(docs []*settings.Document) bool {
	if len(docs) == 0 {
		return false
	}
	name := strings.ToLower(path.Base(slashed(docs[0].File.Name)))
	if extension := path.Ext(name); (extension == "" || extension == ".txt") && !strings.HasPrefix(name, "dockerfile") {
		return true
	}
	return slices.ContainsFunc(docs, func(doc *settings.Document) bool { return doc.Role.IsDiagnosticInput() })
}

func suggestFileName(doc *settings.Document, kind paste.Kind) string {
	switch {
	case doc.Form == "spring" && kind == paste.YAML:
		return "application.yml"
	case doc.Form == "spring":
		return "application.properties"
	case doc.Form == "compose":
		return "compose.yaml"
	case kind == paste.YAML:
		return string(doc.Role) + ".yaml"
	case kind == paste.JSON:
		return string(doc.Role) + ".json"
	case kind == paste.Flags:
		return "jvm-flags.txt"
	case kind == paste.Shell && doc.Owner == release.Flume:
		return "flume-env.sh"
	case kind == paste.Shell:
		return "kafka-env.sh"
	case doc.Role == settings.Flume:
		return "flume.conf"
	case doc.Role == settings.Broker:
		return "server.properties"
	default:
		return string(doc.Role) + ".properties"
	}
}
