package rule

import "github.com/sluice/sluice/core/report"

type skippedList struct{ entries []report.Skipped }

func (p *Pass) getSkippedList() *skippedList {
	return Shared(p, func(*Pass) *skippedList { return &skippedList{} })
}

// Skip records something that was not evaluated. Unlike CannotCheck, it has a location and a reason, and can prevent a pass.
func (p *Pass) Skip(entry report.Skipped) {
	list := p.getSkippedList()
	list.entries = append(list.entries, entry)
}

// SkipAt is Skip with the file, the line and the key taken from at.
func (p *Pass) SkipAt(at Location, entry report.Skipped) {
	entry.File = at.File.Name
	entry.Line = at.File.LineAt(at.Span.Start)
	entry.Key = at.Key
	p.Skip(entry)
}

// ListSkipped returns the entries that Skip recorded.
func (p *Pass) ListSkipped() []report.Skipped { return p.getSkippedList().entries }
