package diagnose

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/diagnose/known"
	"github.com/sluice/sluice/core/internal/diagnose/logscan"
	"github.com/sluice/sluice/core/internal/diagnose/sniff"
	"github.com/sluice/sluice/core/internal/forms/printed"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// Stream is a log that is read once and not kept.
type Stream struct {
	Name   string
	Reader io.Reader
}

// headBytes is how much of a stream is also read as a file, for the configs that software prints as it starts.
const headBytes = 512 << 10

// log is one scanned log, or one part of a paste.
type log struct {
	file string
	*logscan.Result
	// isPasted marks bare error text that stands among configs.
	isPasted bool
}

// logs holds the scans of whole files, by name.
type logs map[string]*logscan.Result

// assemble scans the streams and builds the pipelines. Logs seldom lie beside configs, so when only
// one pipeline has configs, all evidence joins it.
func (l logs) assemble(in assemble.Input, streams []Stream) ([]*pipeline.Pipeline, []report.Skipped, error) {
	in.Files = slices.Clone(in.Files)
	for i, f := range in.Files {
		if len(f.Content) > headBytes && (f.Role == settings.Log || f.Role == "" && sniff.Role(f.Content) == settings.Log) {
			l[f.Name], in.Files[i] = scanText(f.Content, 1), headOf(f.Name, f.Content[:headBytes])
		}
	}
	in.Unread = slices.Clone(in.Unread)
	for _, stream := range streams {
		var head strings.Builder
		// A read error ends the scan, and what was read before it is still diagnosed.
		result, err := known.Matcher().Scan(io.MultiReader(io.TeeReader(io.LimitReader(stream.Reader, headBytes), &head), stream.Reader), 1)
		if err != nil {
			in.Unread = append(in.Unread, report.Skipped{File: stream.Name, Reason: report.SkipUnreadable, PreventsPass: true,
				Message: fmt.Sprintf("%s could not be read after line %d: %v.", stream.Name, result.Lines, err)})
		}
		if err == nil || result.HasText {
			l[stream.Name] = result
			in.Files = append(in.Files, headOf(stream.Name, head.String()))
		}
	}
	pipelines, skipped, err := assemble.Load(in)
	if err != nil {
		return nil, nil, err
	}
	adopted := l.adoptBareErrors(in.Files, skipped)
	withConfigs := 0
	for _, p := range pipelines {
		withConfigs += min(1, len(p.Configs())+len(p.JVMs))
	}
	if join := withConfigs == 1 && (len(pipelines) > 1 || adopted); join || adopted {
		in.Join = in.Join || join
		return assemble.Load(in)
	}
	return pipelines, skipped, nil
}

func headOf(name, head string) assemble.File {
	if len(head) == headBytes {
		head = head[:strings.LastIndexByte(head, '\n')+1]
	}
	if !printed.Holds(source.New(name, head).Whole()) {
		head = ""
	}
	return assemble.File{Name: name, Content: head, Role: settings.Log}
}

// skipLateDumps records the logs that print a config beyond the part that is read for settings.
func skipLateDumps(pass *rule.Pass, logs []log) {
	for _, l := range logs {
		if l.LastDumpOffset > headBytes {
			message := fmt.Sprintf("The settings that %s prints at line %d were not checked: only its first 512 KiB are read for settings.",
				l.file, l.LastDumpLine)
			pass.Skip(report.Skipped{File: l.file, Line: l.LastDumpLine, Reason: report.SkipNotModelled, Message: message})
		}
	}
}

// adoptBareErrors takes for a log any file that is nothing else and holds a known error, such as a
// message copied without its timestamp. Source code and docs, which may quote one, are left alone.
func (l logs) adoptBareErrors(files []assemble.File, skipped []report.Skipped) (adopted bool) {
	isUnrecognised := map[string]bool{}
	for _, entry := range skipped {
		isUnrecognised[entry.File] = entry.Reason == report.SkipUnrecognised
	}
	for i, f := range files {
		if !isUnrecognised[f.Name] || !mayHoldProse(f.Name) {
			continue
		}
		if result := scanText(f.Content, 1); len(result.Known) > 0 {
			l[f.Name], files[i].Role, adopted = result, settings.Log, true
		}
	}
	return adopted
}

func mayHoldProse(name string) bool {
	return slices.Contains([]string{"", ".log", ".txt", ".out", ".err"}, strings.TrimRight(strings.ToLower(path.Ext(name)), ".-0123456789"))
}

func scanText(text string, firstLine int) *logscan.Result {
	result, _ := known.Matcher().Scan(strings.NewReader(text), firstLine) // A string gives no read error.
	return result
}

func (l logs) hasEvidence(p *pipeline.Pipeline) bool {
	return slices.ContainsFunc(p.Documents, isEvidence) || len(l.of(p)) > 0
}

// of returns the logs of a pipeline.
func (l logs) of(p *pipeline.Pipeline) (found []log) {
	taken := map[*logscan.Result]bool{}
	for _, doc := range p.Documents {
		name := doc.File.Name
		if whole := l[name]; whole != nil && !taken[whole] {
			found, taken[whole] = append(found, log{file: name, Result: whole}), true
		} else if whole == nil && doc.Role == settings.Log {
			found = append(found, log{file: name, Result: scanText(doc.File.Slice(doc.Span), doc.File.LineAt(doc.Span.Start))})
		}
	}
	return append(found, l.pastedErrors(p.Documents)...)
}
