package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/discover"
)

// Stdin is the name that standard input has in a report.
const Stdin = "stdin"

// ReadFile reads one file, a pipe, or standard input for "-". It stops at the limit on size.
func ReadFile(path string, stdin io.Reader) (core.File, error) {
	if path == "-" {
		return readWhole(Stdin, stdin)
	}
	f, err := os.Open(path)
	if err != nil {
		return core.File{}, plain(path, err)
	}
	defer f.Close()
	return readWhole(filepath.ToSlash(path), f)
}

func readWhole(name string, r io.Reader) (core.File, error) {
	content, err := io.ReadAll(io.LimitReader(r, discover.LargestFile()+1))
	if err != nil {
		return core.File{}, plain(name, err)
	}
	return core.File{Name: name, Text: string(content)}, discover.CheckSize(name, int64(len(content)))
}

// candidate is a file that a search met. It has neither text nor an error if it was not read.
type candidate struct {
	path   string
	text   *string
	err    error
	isLong bool
}

// readPending keeps the order in which the files were met, whichever is read first.
func (s *searcher) readPending() {
	var readers errgroup.Group
	readers.SetLimit(4)
	// Waking a thread takes longer than reading the files of one pipeline.
	const batch = 32
	own := min(len(s.pending), batch)
	for others := range slices.Chunk(s.pending[own:], batch) {
		readers.Go(func() error { s.readEach(others); return nil })
	}
	s.readEach(s.pending[:own])
	_ = readers.Wait() // Each error is kept beside its file.
	for _, c := range s.pending {
		if c.isLong {
			c.err = s.openLong(c.path)
		}
		switch {
		case c.err != nil:
			s.skipUnreadable(c.path, c.err, false)
		case c.text != nil:
			s.Files = append(s.Files, core.File{Name: filepath.ToSlash(c.path), Text: *c.text})
		case !c.isLong:
			s.skipByType(c.path, "%s is not a regular file.")
		}
	}
	s.pending = nil
}

func (s *searcher) readEach(candidates []candidate) {
	for i := range candidates {
		c := &candidates[i]
		info, err := os.Stat(c.path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		if c.isLong = s.Logs && mayBeLong(info); c.isLong {
			continue
		}
		if c.err = discover.CheckSize(c.path, info.Size()); c.err == nil {
			content, err := os.ReadFile(c.path)
			c.text, c.err = new(string(content)), plain(c.path, err)
		}
	}
}

// plain words an error without the name of the system call.
func plain(path string, err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return fmt.Errorf("%s: %w", path, pathErr.Err)
	}
	return err
}
