package check

import (
	"fmt"
	"strings"

	"github.com/sluice/sluice/core/internal/limits"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// addTruncation records that a reader stopped at its limit before the end of file, whose documents are docs.
func (list *skipList) addTruncation(file *source.File, docs []*settings.Document) {
	dumpCount, jvmCount, lastDumpEnd := 0, 0, 0
	for _, doc := range docs {
		switch {
		case doc.Form == "dump":
			dumpCount++
			lastDumpEnd = doc.Span.End
		case doc.Role == settings.JVM:
			jvmCount++
		}
	}
	entry := report.Skipped{File: file.Name, Reason: report.SkipNotModelled, PreventsPass: true}
	switch {
	case dumpCount >= limits.MaxDumps && strings.Contains(file.Text[lastDumpEnd:], "Config values:"):
		entry.Message = fmt.Sprintf("Only the first %d distinct config dumps in %s were evaluated.", limits.MaxDumps, file.Name)
		list.add(entry)
	case jvmCount >= limits.MaxStartCommands && strings.Count(file.Text, "flume-ng") > limits.MaxStartCommands:
		entry.Message = fmt.Sprintf("Only the first %d flume-ng commands in %s were evaluated.", limits.MaxStartCommands, file.Name)
		list.add(entry)
	}
}
