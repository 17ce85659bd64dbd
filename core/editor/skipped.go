package editor

import (
	"fmt"
	"path"
	"slices"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// addSkipped adds a note for each entry that prevents a pass, so that what was not evaluated does not look clean.
// Another program's file gets none.
func (l *DiagnosticList) addSkipped(entries []report.Skipped, files map[string]*source.File) {
	for _, entry := range entries {
		if entry.PreventsPass && entry.Reason != report.SkipUnrecognised && slices.Contains(l.Judged, entry.File) {
			l.addNotEvaluated(files[entry.File], entry.Line, entry.Message)
		}
	}
}

// addBlockedByWorkload adds a note to the request's file if it is a Kafka or Flume file and the errors in l are in another file.
func (l *DiagnosticList) addBlockedByWorkload(request Request, files map[string]*source.File) {
	index := slices.IndexFunc(request.Files, func(f core.File) bool { return f.Name == request.File })
	if index < 0 || len(l.Diagnostics) == 0 || l.Diagnostics[0].File == request.File {
		return
	}
	alone, err := core.Check(core.CheckRequest{Files: request.Files[index : index+1], Versions: request.Versions, OneRelease: true})
	if err != nil || len(alone.Unrecognised) > 0 {
		return
	}
	cause := l.Diagnostics[0]
	message := fmt.Sprintf("%s has an error on line %d.", path.Base(cause.File), cause.Range.Start.Line+1)
	l.addNotEvaluated(files[request.File], 1, message, RelatedNote{cause.Location, cause.Message})
}

// addNotEvaluated puts the note on the first line if line is 0.
func (l *DiagnosticList) addNotEvaluated(file *source.File, line int, reason string, related ...RelatedNote) {
	if file == nil {
		return
	}
	l.Diagnostics = append(l.Diagnostics, Diagnostic{
		Location: Location{file.Name, rangeOf(file, file.Line(max(1, line)))}, Severity: report.Note,
		Message: fmt.Sprintf("Not evaluated: %s", reason), Related: related,
	})
}
