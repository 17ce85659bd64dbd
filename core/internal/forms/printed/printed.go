// Package printed reads the settings that Kafka prints: the dumps in its logs, and the output of
// kafka-configs and kafka-topics. Such text cannot be edited.
package printed

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/limits"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// IsHeading reports whether a line starts printed settings.
func IsHeading(line string) bool {
	role, _ := describedEntity(line)
	return strings.Contains(line, dumpMark) || role != "" || isTopicSummary(line)
}

// Holds reports whether a section prints any settings.
func Holds(section source.Section) bool {
	if !source.ContainsOne(section.String(), dumpMark, "onfigs for ", "PartitionCount") {
		return false
	}
	for line := range section.Lines {
		if text := section.Text[line.Start:line.End]; !strings.HasPrefix(text, "#") && IsHeading(text) {
			return true
		}
	}
	return false
}

// End returns where the settings under a heading end. For any other line that is its own end.
func End(section source.Section, line source.Span) int {
	heading := section.Text[line.Start:line.End]
	if !IsHeading(heading) {
		return line.End
	}
	end := line.End
	for next := range section.Part(source.Span{Start: source.NextLine(section.Text[:section.End], end), End: section.End}).Lines {
		text := section.Text[next.Start:next.End]
		switch {
		case strings.TrimSpace(text) == "" && next.Start-end <= len("\r\n"):
			continue // Mail and forums double the line breaks.
		case IsHeading(text):
			return end
		case strings.Contains(heading, dumpMark) && continuesDump(text, next.Start-end > len("\r\n") || strings.Count(section.Text[end:next.Start], "\n") > 1),
			strings.Contains(text, sensitiveMark), isTopicSummary(heading) && strings.Contains(text, "Partition:"):
			end = next.End
		default:
			return end
		}
	}
	return end
}

// Read returns the documents that a section prints. A dump that repeats an earlier one is left out.
func Read(section source.Section) (docs []*settings.Document) {
	if !Holds(section) {
		return nil
	}
	var dumps []*settings.Document
	for line := range section.Lines {
		text := section.Text[line.Start:line.End]
		if !IsHeading(text) {
			continue
		}
		part := section.Part(source.Span{Start: line.Start, End: End(section, line)})
		switch {
		case isTopicSummary(text):
			docs = append(docs, readTopic(part, line))
		case !strings.Contains(text, dumpMark):
			docs = append(docs, readDescribed(part, line))
		case len(dumps) < limits.MaxDumps:
			doc := readDump(part, section.Text[part.End:section.End])
			if doc != nil && !slices.ContainsFunc(dumps, func(earlier *settings.Document) bool { return repeats(doc, earlier) }) {
				docs, dumps = append(docs, doc), append(dumps, doc)
			}
		}
	}
	return docs
}

func newSetting(section source.Section, key, value source.Span) settings.Setting {
	return settings.Setting{
		Key: section.Text[key.Start:key.End], Value: section.Text[value.Start:value.End], File: section.File,
		Span: source.Span{Start: key.Start, End: value.End}, KeySpan: key, ValueSpan: value,
	}
}
