package jvmflags

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

type editor struct {
	doc  *settings.Document
	runs []Run
}

// findRun returns the run that contains a flag.
func (e editor) findRun(s *settings.Setting) Run {
	return e.runs[slices.IndexFunc(e.runs, func(r Run) bool { return r.Start <= s.Span.Start && s.Span.Start < r.End })]
}

// buildEdit replaces span, at or beside the flag s, and declares the change to the variable that contains s.
func (e editor) buildEdit(s *settings.Setting, span source.Span, text string) []report.Edit {
	edits := []report.Edit{e.doc.File.Edit(span, text)}
	if path := e.findRun(s).path; path != "" {
		return settings.Declare(edits, settings.OperationPatch, path, strings.Trim(text, `" `))
	}
	return edits
}

// isPlain holds for text that means the same in a shell string, in YAML and on a command line.
func isPlain(text string) bool {
	return strings.IndexFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"'`$\\;&|<>(){}[]#*?", r) }) < 0
}

func (e editor) Set(s *settings.Setting, value string) []report.Edit {
	switch {
	case s.Implied():
		return e.Add(s.Key, value, nil)
	case !isPlain(value):
		return nil
	case !isJoined(s.Key) && s.KeySpan.End == s.ValueSpan.Start:
		value = "=" + value
	}
	return e.buildEdit(s, s.ValueSpan, value)
}

// Add puts a heap flag beside the others, since KAFKA_OPTS also reaches Kafka's command-line tools.
func (e editor) Add(key, value string, after *settings.Setting) []report.Edit {
	if heap := e.doc.Find("-Xmx"); heap != nil && IsSize(key) {
		after = heap
	}
	flag := key + "=" + value
	if value == "" || isJoined(key) {
		flag = key + value
	}
	if after = e.doc.Anchor(after); after == nil || !isPlain(flag) {
		return nil
	}
	start := source.Span{Start: after.Span.Start, End: after.Span.Start}
	end := source.Span{Start: after.Span.End, End: after.Span.End}
	switch run := e.findRun(after); {
	case run.Closed, isUnclosed(e.doc.File.Slice(after.Span)):
		return nil
	case run.Bare:
		// The shell joins the quoted space to its neighbours, however many flags are added.
		return e.buildEdit(after, end, `" `+flag+`"`)
	case after.ValueSpan.Start == after.ValueSpan.End:
		return e.buildEdit(after, start, flag+" ") // A quoted value may follow it.
	default:
		return e.buildEdit(after, end, " "+flag)
	}
}

// isUnclosed holds for a flag with an open bracket, which would take in whatever follows it.
func isUnclosed(flag string) bool {
	const next = " x"
	return len(appendTokens(nil, flag+next, source.Span{End: len(flag + next)})) == len(appendTokens(nil, flag, source.Span{End: len(flag)}))
}

func (e editor) Rename(s *settings.Setting, key string) []report.Edit {
	if s.Implied() || !isPlain(key) {
		return nil
	}
	return e.buildEdit(s, s.KeySpan, key)
}

func (e editor) Remove(s *settings.Setting) []report.Edit {
	if s.Implied() {
		return nil
	}
	span := source.Span{Start: s.Span.Start, End: s.Span.End}
	if strings.HasSuffix(e.doc.File.Text[:span.Start], " ") && s != e.doc.Settings[0] {
		span.Start--
	}
	return e.buildEdit(s, span, "")
}
