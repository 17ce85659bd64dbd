package workspace

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sluice/sluice/core/discover"
	"github.com/sluice/sluice/core/report"
)

// skipUnreadable records a read error. It prevents a pass if the user named path, or if the name is that of a config.
func (s *searcher) skipUnreadable(path string, err error, isNamed bool) {
	entry := report.Skipped{
		File: filepath.ToSlash(path), Reason: report.SkipUnreadable, Message: fmt.Sprintf("%v.", err),
		PreventsPass: isNamed || discover.IsConfigName(path),
	}
	if discover.IsLimitError(err) {
		entry.Reason = report.SkipLimitExceeded
	}
	s.Unread = append(s.Unread, entry)
}

// skipByType records a file or a directory that the search does not open. The format of the message takes its name.
func (s *searcher) skipByType(path, messageFormat string) {
	name := filepath.ToSlash(path)
	s.Unread = append(s.Unread, report.Skipped{File: name, Reason: report.SkipFileType, Message: fmt.Sprintf(messageFormat, name)})
}

// removeReadFromUnread removes the files that a directory search skipped, but that were named or that a sluice.yaml lists.
func (s *searcher) removeReadFromUnread() {
	isRead := make(map[string]bool, len(s.Files))
	for _, file := range s.Files {
		isRead[s.absolute(filepath.FromSlash(file.Name))] = true
	}
	for _, stream := range s.Streams {
		isRead[s.absolute(filepath.FromSlash(stream.Name))] = true
	}
	hasError := map[string]bool{}
	for _, entry := range s.Unread {
		hasError[entry.File] = hasError[entry.File] || entry.Reason != report.SkipFileType
	}
	s.Unread = slices.DeleteFunc(s.Unread, func(entry report.Skipped) bool {
		return entry.Reason == report.SkipFileType && (hasError[entry.File] || isRead[s.absolute(filepath.FromSlash(entry.File))])
	})
}
