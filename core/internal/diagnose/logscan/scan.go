package logscan

import (
	"io"
	"strings"

	"github.com/sluice/sluice/core/internal/diagnose/sniff"
)

// Scan reads a log to its end. Its first line gets the given number.
func (m *Matcher) Scan(r io.Reader, firstLine int) (*Result, error) {
	s := scanner{Matcher: m, tally: newTally()}
	err := s.readLines(r, firstLine)
	s.endEntry(sniff.NoLevel)
	return &s.Result, err
}

type scanner struct {
	*Matcher
	*tally
	entry     entry
	found     []hit
	byteCount int
}

func (s *scanner) read(l line) {
	s.Lines = l.number
	if strings.TrimSpace(l.text) == "" {
		return
	}
	s.HasText = true
	s.byteCount += len(l.text) + 1
	if strings.HasSuffix(strings.TrimRight(l.text, " "), "Config values:") {
		s.LastDumpLine, s.LastDumpOffset = l.number, s.byteCount
	}
	s.found = s.appendHits(s.found[:0], l)
	l.isFrame = s.placeInEntry(l)
	s.entry.addLine(l)
	for i := range s.found {
		if h := &s.found[i]; h.Kind == Fact {
			s.noteFact(h)
		} else {
			s.entry.addHit(h)
		}
	}
}

// placeInEntry ends the entry if a line starts the next, and notes the line's part in a stack trace.
func (s *scanner) placeInEntry(l line) (isFrame bool) {
	e := &s.entry
	if sniff.IsFrame(l.text) {
		e.hasFrames = true
		return true
	}
	if level := sniff.Level(l.text); level != sniff.NoLevel && !strings.HasPrefix(l.text, "Caused by:") {
		s.HasEntries = true
		s.endEntry(level)
		return false
	}
	trace := sniff.Trace(l.text)
	switch {
	case sniff.IsFrame(trace):
		e.hasFrames = true
		return true
	case strings.Contains(l.text, "Exception in thread "):
		s.endEntry(sniff.Error)
	case continuesTrace(l.text):
	case e.hasFrames, e.level == sniff.NoLevel && s.repeatsEntry():
		s.endEntry(sniff.NoLevel)
	}
	if trace != "" {
		e.thrown, e.exception = l, trace
	}
	return false
}

// repeatsEntry lets repeats be counted where a program prints bare messages.
func (s *scanner) repeatsEntry() bool {
	for i := range s.found {
		if s.entry.indexOf(&s.found[i]) >= 0 {
			return true
		}
	}
	return false
}

// endEntry counts the entry, and starts one at the given level.
func (s *scanner) endEntry(next sniff.LogLevel) {
	e := &s.entry
	if len(e.hits) > 0 || e.level != sniff.Info && len(e.lines) > 0 {
		e.dropOutOfContext()
		if !e.hasCause() {
			s.matchUnwrapped()
		}
		s.count(e)
	}
	e.reset(next)
}

func (s *scanner) matchUnwrapped() {
	joined, ok := s.entry.unwrapped()
	if !ok {
		return
	}
	hits := s.appendHits(nil, joined)
	for i := range hits {
		if hits[i].Kind != Fact {
			s.entry.addHit(&hits[i])
		}
	}
	s.entry.dropOutOfContext()
}
