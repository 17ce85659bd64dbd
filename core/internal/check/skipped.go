package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/coverage"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// skipList collects what was not evaluated in one pipeline.
type skipList struct {
	entries []report.Skipped
	// summary covers the same as entries, with one sentence for all the similar keys of a document.
	summary []string
}

// add records an entry whose message is also its summary.
func (list *skipList) add(entry report.Skipped) {
	list.entries = append(list.entries, entry)
	list.summary = append(list.summary, entry.Message)
}

// addKeys records entries for keys. The format of the summary sentence takes the owner's name and the list of keys.
func (list *skipList) addKeys(entries []report.Skipped, summaryFormat, ownerName string) {
	if len(entries) == 0 {
		return
	}
	keys := Distinct(mapped(entries, func(entry report.Skipped) string { return entry.Key }))
	list.entries = append(list.entries, entries...)
	list.summary = append(list.summary, fmt.Sprintf(summaryFormat, ownerName, AbbreviateList(keys)))
}

// listSkipped returns the documents, components and keys of a pipeline that its pass did not evaluate.
func listSkipped(pass *rule.Pass, fragments map[*settings.Document]bool) *skipList {
	list := &skipList{}
	required := findRequiredPlaceholders(pass.Pipeline)
	for _, doc := range pass.Documents {
		name := describeDocument(doc)
		entry := report.Skipped{File: doc.File.Name, Line: doc.File.LineAt(doc.Span.Start), Component: getComponentName(doc)}
		switch {
		case doc.Role == settings.Other:
			entry.Reason = report.SkipUnsupported
			entry.Message = fmt.Sprintf("%s configures other Kafka software, such as Connect or Streams, which sluice does not evaluate.", name)
			list.add(entry)
			continue
		case fragments[doc]:
			entry.Reason = report.SkipFragment
			entry.Message = fmt.Sprintf("%s is a fragment, so only the keys that it has were evaluated.", name)
			list.add(entry)
		}
		list.addPlaceholders(doc, required)
	}
	list.addPluginKeys(pass)
	list.addUnparsed(pass.Documents)
	for _, entry := range pass.ListSkipped() {
		entry.PreventsPass = entry.PreventsPass || entry.Reason == report.SkipPlaceholder && isRequiredKafkaKey(entry.Key)
		list.add(entry)
	}
	for _, sentence := range Distinct(pass.Unchecked) {
		list.add(report.Skipped{Reason: report.SkipNotModelled, Message: sentence})
	}
	return list
}

// addUnparsed records the keys, services and resources that look like Kafka or Flume and that no reader parsed.
func (list *skipList) addUnparsed(docs []*settings.Document) {
	var files []*source.File
	docsByFile := map[string][]*settings.Document{}
	for _, doc := range docs {
		if docsByFile[doc.File.Name] == nil {
			files = append(files, doc.File)
		}
		docsByFile[doc.File.Name] = append(docsByFile[doc.File.Name], doc)
	}
	for _, file := range files {
		list.addTruncation(file, docsByFile[file.Name])
		var keys []report.Skipped
		for _, gap := range coverage.FindGaps(file, docsByFile[file.Name]) {
			entry := report.Skipped{
				File: file.Name, Line: file.LineAt(gap.Offset), Component: gap.Component, Key: gap.Key, Reason: report.SkipUnsupported,
			}
			if gap.Key != "" {
				entry.Message = fmt.Sprintf("%s in %s was not read as a setting of any component.", gap.Key, file.Name)
				keys = append(keys, entry)
				continue
			}
			name := formatDocumentName(file.Name, gap.Component)
			entry.Message = fmt.Sprintf("%s looks like Kafka or Flume, but has no settings in a form that sluice reads.", name)
			list.add(entry)
		}
		list.addKeys(keys, "%s has keys that were not read as settings of any component: %s.", file.Name)
	}
}

// skipDiagnosticInput marks the logs, metrics and lag tables of r as not evaluated.
func skipDiagnosticInput(r *report.Report) {
	for _, p := range r.Pipelines {
		for i := range p.Parts {
			part := &p.Parts[i]
			role := settings.Role(part.Role)
			if !role.IsDiagnosticInput() {
				continue
			}
			part.Outcome = report.NotEvaluated
			name := formatDocumentName(part.File, part.Name)
			message := fmt.Sprintf("%s contains %s from line %d, which only sluice diagnose evaluates.", name, roleTitle(role), part.Line)
			r.NotEvaluated = append(r.NotEvaluated, report.Skipped{
				File: part.File, Line: part.Line, Component: part.Role, Reason: report.SkipDiagnosticInput, Message: message,
			})
			r.Unchecked = append(r.Unchecked, message)
			checked := formatChecked(name, role, "")
			r.Checked = slices.DeleteFunc(r.Checked, func(sentence string) bool { return sentence == checked })
		}
	}
	r.Unchecked = Distinct(r.Unchecked)
}

func getComponentName(doc *settings.Document) string { return cmp.Or(doc.Name, string(doc.Role)) }

func describeDocument(doc *settings.Document) string {
	return formatDocumentName(doc.File.Name, doc.Name)
}

func formatDocumentName(fileName, documentName string) string {
	if documentName == "" {
		return fileName
	}
	return fmt.Sprintf("%s (%s)", fileName, documentName)
}

func newKeyEntry(setting *settings.Setting, component string, reason report.SkipReason, messageFormat string) report.Skipped {
	return report.Skipped{
		File: setting.File.Name, Line: setting.File.LineAt(setting.KeySpan.Start), Component: component, Key: setting.Key, Reason: reason,
		Message: fmt.Sprintf(messageFormat, setting.Key, setting.File.Name),
	}
}
