package forms

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/dirty"
	"github.com/sluice/sluice/core/internal/forms/properties"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// The rules for a file that Windows saved.
const (
	CarriageReturn = "text/carriage-return"
	UTF16          = "text/utf-16"
)

// withCarriageReturns reports the flags of a script whose lines end in CRLF: the shell keeps the CR
// as the last character of each value.
func withCarriageReturns(section source.Section, ending string, docs []*settings.Document) []*settings.Document {
	if ending != ".sh" || !strings.Contains(section.String(), "\r\n") {
		return docs
	}
	fix := report.Fix{Title: "End the lines with LF"}
	for line := range section.Lines {
		if strings.HasPrefix(section.Text[line.End:], "\r\n") {
			fix.Edits = append(fix.Edits, section.File.Edit(source.Span{Start: line.End, End: line.End + 1}, ""))
		}
	}
	for _, doc := range docs {
		if i := slices.IndexFunc(doc.Settings, func(s *settings.Setting) bool {
			return !s.Implied() && strings.HasPrefix(strings.TrimLeft(section.Text[s.Span.End:], `"'`), "\r\n")
		}); i >= 0 {
			s := doc.Settings[i]
			fault := settings.Fault{
				Rule: CarriageReturn, Severity: report.Warning, Span: s.Span, Setting: s, Fixes: []report.Fix{fix},
				Message: "the script has Windows line endings, so " + s.Key + " ends in a carriage return",
				Details: []string{"The shell keeps that character as part of the last word on each line."},
			}
			if strings.HasPrefix(s.Key, "-X") {
				fault.Severity, fault.Fixes[0].Safe = report.Error, true
				fault.Details = append(fault.Details, "Java refuses the flag and exits.")
			}
			doc.Faults = append(doc.Faults, fault)
			break
		}
	}
	return docs
}

// isRequiredToStart reports whether no process can run without reading doc. A Flume agent runs empty,
// and a client may get its required keys from code.
func isRequiredToStart(doc *settings.Document) bool {
	return doc.Form != properties.Form || doc.Find("bootstrap.servers") != nil || doc.Find("zookeeper.connect") != nil ||
		doc.Find("process.roles") != nil
}

// withUTF16 reports a UTF-16 file once, in place of its byte-order mark.
func withUTF16(docs []*settings.Document) {
	for _, doc := range docs {
		doc.Faults = slices.DeleteFunc(doc.Faults, func(f settings.Fault) bool { return f.Rule == dirty.ByteOrderMark })
	}
	// PowerShell saves a paste or a tool's output in UTF-16 too, and no software reads those.
	i := slices.IndexFunc(docs, func(doc *settings.Document) bool { return doc.Editor != nil && !doc.FromYAML && !doc.Pasted })
	if i < 0 {
		return
	}
	doc := docs[i]
	edit := doc.File.Edit(source.Span{End: len(source.BOM)}, "")
	edit.ToUTF8 = true
	doc.Faults = append([]settings.Fault{{
		Rule: UTF16, Span: doc.File.Line(1), Message: "the file is saved as UTF-16",
		Details: []string{"The software reads a zero byte beside every letter, and finds none of its keys."},
		Fixes:   []report.Fix{{Title: "Save it as UTF-8", Safe: isRequiredToStart(doc), Edits: []report.Edit{edit}}},
	}}, doc.Faults...)
}
