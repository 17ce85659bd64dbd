// Package workspace finds and reads files on disk for the command line and the language server. The
// core, which reads no file, then sorts them into pipelines.
package workspace

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/discover"
	"github.com/sluice/sluice/core/report"
)

// Search says what to read.
type Search struct {
	// Paths are files, folders, or "-" for Stdin.
	Paths []string
	Stdin io.Reader
	// WholePipeline also reads the rest of the pipeline of each named file.
	WholePipeline bool
	// Role, if set, is what the files among Paths are.
	Role string
	// Logs also takes logs and metrics from folders, and opens long logs as streams.
	Logs bool
}

// Found is the outcome of a search.
type Found struct {
	Files   []core.File
	Streams []core.Stream
	// Named are the names of the files that were asked for one by one.
	Named map[string]bool
	// Unread lists the files and directories that were named or found, and not read.
	Unread []report.Skipped
	// Dir is the working folder.
	Dir string

	opened []io.Closer
}

type searcher struct {
	Search
	Found
	// seen holds absolute paths, so that two spellings of one file are read once.
	seen    map[string]bool
	climbed map[string]bool
	pending []candidate
	// namedDirectories are the directories among Paths.
	namedDirectories map[string]bool
}

func newSearcher(search Search) *searcher {
	return &searcher{
		Search: search, Named: map[string]bool{}, seen: map[string]bool{}, climbed: map[string]bool{}, namedDirectories: map[string]bool{},
	}
}

// Read finds and reads the files, with every sluice.yaml that holds for them.
func (search Search) Read() (*Found, error) {
	s := newSearcher(search)
	var err error
	if s.Dir, err = os.Getwd(); err != nil {
		return nil, err
	}
	var folders []string
	for _, path := range s.Paths {
		folder, err := s.addNamed(path)
		switch {
		case err != nil && strings.Contains(path, "://"):
			s.Close()
			// A URL may contain credentials, so it stays out of the report. The caller masks them in errors.
			return nil, fmt.Errorf("%s is a URL, and sluice reads only local files", path)
		case err != nil:
			s.skipUnreadable(getReportName(path), err, true)
		}
		folders = append(folders, folder)
	}
	if !s.WholePipeline {
		s.readPendingAndListed()
	}
	for _, folder := range folders {
		if folder != "" {
			s.addProjectsAbove(folder)
		}
	}
	if s.WholePipeline {
		for _, folder := range folders {
			s.addFolder(folder, false)
		}
		s.readPendingAndListed()
	}
	s.readPending()
	for i, f := range s.Files {
		s.Files[i].Role = s.roleOf(f.Name)
		s.Files[i].Discovered = s.WholePipeline || !s.Named[f.Name]
	}
	s.removeReadFromUnread()
	return &s.Found, nil
}

// addNamed returns the folder that the path is, or is in. Standard input has none.
func (s *searcher) addNamed(path string) (folder string, err error) {
	name, isLong := Stdin, s.Logs
	if path != "-" {
		path = filepath.Clean(path)
		info, err := os.Stat(path)
		if err != nil {
			s.Named[filepath.ToSlash(path)] = true
			return "", plain(path, err)
		}
		if info.IsDir() {
			s.namedDirectories[path] = true
			s.addFolder(path, true)
			return path, nil
		}
		if s.Logs && info.Mode().IsRegular() && info.Size() == 0 {
			s.skipByType(path, "%s is empty.") // A broker keeps several empty logs, which logs/*.log names too.
			return filepath.Dir(path), nil
		}
		name, folder, isLong = filepath.ToSlash(path), filepath.Dir(path), s.Logs && mayBeLong(info)
		if s.WholePipeline && info.Size() > discover.LargestFile() {
			s.Named[name] = true
			s.add(path) // A commit hook names any changed file, so a large one is only noted.
			return folder, nil
		}
	}
	s.Named[name] = true
	switch {
	case !s.isNew(path):
		return folder, nil
	case isLong && path == "-":
		return folder, s.addLong(name, s.Stdin)
	case isLong:
		return folder, s.openLong(path)
	}
	file, err := ReadFile(path, s.Stdin)
	if err == nil {
		s.Files = append(s.Files, file)
	}
	return folder, err
}

func getReportName(path string) string {
	if path == "-" {
		return Stdin
	}
	return filepath.Clean(path)
}

func (s *searcher) roleOf(name string) string {
	if s.Named[name] {
		return s.Role
	}
	return ""
}

func (s *searcher) addFolder(folder string, recursive bool) {
	if folder == "" {
		return
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		s.skipUnreadable(folder, plain(folder, err), s.namedDirectories[folder])
	}
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case entry.IsDir() && (!recursive || entry.Name() == ".git" || entry.Name() == ".replaced"): // .replaced contains sluice's backups.
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			s.skipByType(path, "The directory %s is searched only when it is named.")
		case entry.IsDir():
			s.addFolder(path, true)
		case discover.Candidate(entry.Name()) || s.Logs && discover.Evidence(entry.Name()):
			s.add(path)
		default:
			s.skipByType(path, "%s was not opened, because its name is not that of a config.")
		}
	}
}

func (s *searcher) add(path string) {
	if s.isNew(path) {
		s.pending = append(s.pending, candidate{path: path})
	}
}

// isNew holds once for each file.
func (s *searcher) isNew(path string) bool {
	absolute := s.absolute(path)
	seen := s.seen[absolute]
	s.seen[absolute] = true
	return !seen
}

func (s *searcher) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Dir, path)
}

// Around reads the pipeline of a folder's files, for an editor. What cannot be read is left out.
func Around(folder string) []core.File {
	s := newSearcher(Search{})
	s.addFolder(folder, false)
	s.addProjectsAbove(folder)
	s.readPendingAndListed()
	return s.Files
}
