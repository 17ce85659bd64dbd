// Package coverage finds the Kafka and Flume configuration in a file that no reader turned into a setting. It compares
// the text with the spans of the parsed settings, so it needs no cooperation from the readers.
package coverage

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/forms/paste"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// Gap is a key or a document that was not parsed.
type Gap struct {
	Offset int
	// Component is the name of the enclosing service, container or resource, if there is one.
	Component string
	// Key is empty for a whole document.
	Key string
}

type scanner struct {
	// parsed contains disjoint spans in ascending order.
	parsed []source.Span
	gaps   []Gap
}

// FindGaps returns the gaps in the file that contains docs, in file order.
func FindGaps(file *source.File, docs []*settings.Document) []Gap {
	if len(docs) == 1 && docs[0].Form == "properties" && !docs[0].FromYAML && docs[0].Span == file.Whole().Span {
		return nil
	}
	if !slices.ContainsFunc(docs, func(doc *settings.Document) bool { return doc.Editor != nil || doc.FromYAML }) {
		return nil // Logs, metrics and workloads have no settings to compare with.
	}
	s := scanner{parsed: collectParsedSpans(docs)}
	switch extension := strings.ToLower(path.Ext(file.Name)); {
	case strings.Contains(path.Base(file.Name), ".yaml"), strings.Contains(path.Base(file.Name), ".yml"), extension == ".json":
		s.scanYAML(file.Whole())
	case slices.ContainsFunc(docs, func(doc *settings.Document) bool { return doc.FromYAML }):
		for _, part := range paste.Split(file.Whole()) {
			if part.Kind == paste.YAML || part.Kind == paste.JSON {
				s.scanYAML(part.Section)
			} else {
				s.scanLines(part.Section, "")
			}
		}
	default:
		s.scanLines(file.Whole(), "")
	}
	slices.SortStableFunc(s.gaps, func(a, b Gap) int { return cmp.Compare(a.Offset, b.Offset) })
	return s.gaps
}

func collectParsedSpans(docs []*settings.Document) (merged []source.Span) {
	var spans []source.Span
	for _, doc := range docs {
		if doc.Role.IsDiagnosticInput() || doc.Role == settings.Workload || doc.Role == settings.Other {
			spans = append(spans, doc.Span)
		}
		for _, setting := range doc.Settings {
			spans = append(spans, setting.Span)
		}
		for _, fact := range doc.Facts {
			spans = append(spans, fact.Span)
		}
		for _, fault := range doc.Faults {
			spans = append(spans, fault.Span)
		}
		// A document without settings, such as a Strimzi resource without config, still counts as parsed.
		if len(doc.Settings) == 0 {
			spans = append(spans, source.Span{Start: doc.Span.Start, End: doc.Span.Start + 1})
		}
	}
	slices.SortFunc(spans, func(a, b source.Span) int { return cmp.Compare(a.Start, b.Start) })
	for _, span := range spans {
		switch last := len(merged) - 1; {
		case span.Start == span.End:
		case last >= 0 && span.Start <= merged[last].End:
			merged[last].End = max(merged[last].End, span.End)
		default:
			merged = append(merged, span)
		}
	}
	return merged
}

// isParsed reports whether span overlaps a parsed span.
func (s *scanner) isParsed(span source.Span) bool {
	index, _ := slices.BinarySearchFunc(s.parsed, span.Start+1, func(parsed source.Span, offset int) int { return cmp.Compare(parsed.End, offset) })
	return index < len(s.parsed) && s.parsed[index].Start < span.End
}

// scanLines records the assignments in properties, env files and scripts that were not parsed.
func (s *scanner) scanLines(section source.Section, component string) {
	for line := range section.Lines {
		if s.isParsed(line) {
			continue
		}
		text := strings.TrimSpace(section.Text[line.Start:line.End])
		for _, prefix := range []string{"export ", "ENV ", "Environment=", "-e ", "--env ", "\""} {
			text = strings.TrimPrefix(text, prefix)
		}
		key := keynames.Leading(text)
		separator := strings.TrimSpace(text[len(key):])
		if (strings.HasPrefix(separator, "=") || strings.HasPrefix(separator, ":")) && isKafkaOrFlumeKey(key) {
			s.gaps = append(s.gaps, Gap{Offset: line.Start, Component: component, Key: key})
		}
	}
}

func isKafkaOrFlumeKey(key string) bool {
	for _, prefix := range []string{"KAFKA_", "SPRING_KAFKA_", "spring.kafka.", "spring.cloud.stream.kafka."} {
		if strings.HasPrefix(key, prefix) {
			return true
		}
	}
	return strings.Contains(key, ".") && (keynames.IsKafka(key) || keynames.FlumeKind(key) > 0 && !strings.HasPrefix(key, "spring."))
}
