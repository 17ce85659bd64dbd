// Package safefile replaces users' files so that a kill, a full disk or another editor loses nothing.
package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// ErrExists refuses a change to a file that was not meant to exist.
var ErrExists = errors.New("it exists already")

// Change is the new content of one file.
type Change struct {
	Path    string
	Content string
	// Was is what the file held when it was read, or nil for a file that is not meant to exist yet.
	Was *string
	// Overwrite lets a change with no Was replace an existing file.
	Overwrite bool
	// Mode, if set, is that of a new file, before the umask. An existing one keeps its mode, owner, ACL and extended attributes.
	Mode fs.FileMode
	// Private restricts the file, and the directories created for it, to the current user. It is for copies of users' files.
	Private bool
	// Remove deletes the file, if it still contains Was. Of a symbolic link, only the link is deleted.
	Remove bool
}

// Write makes the changes, in order. It first stages every file beside its target, so whatever can
// go wrong does so before any is replaced. Each file then changes in one rename.
func Write(changes []Change) error {
	var all []*staged
	defer func() {
		for _, s := range slices.Backward(all) {
			s.cleanUp()
		}
	}()
	byTarget := map[string]*staged{}
	for _, change := range changes {
		s := &staged{Change: change}
		err := s.locate()
		switch same := byTarget[s.target]; {
		case err != nil:
		case same == nil:
			byTarget[s.target], all = s, append(all, s)
			err = s.stage()
		case same.Content != s.Content:
			err = fmt.Errorf("it is the same file as %s, which needs other changes", same.Path)
		}
		if err != nil {
			return fmt.Errorf("%s: %w; no file was changed", change.Path, cause(err))
		}
	}
	for i, s := range all {
		if err := s.commit(); err != nil {
			return fmt.Errorf("%s: %w; %d of %d files were written before it", s.Path, cause(err), i, len(all))
		}
	}
	return nil
}

// cause drops the name of the staged file, which means nothing to the user.
func cause(err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return pathErr.Err
	}
	return err
}

type staged struct {
	Change
	// target is the path with links followed, so that a link stays a link.
	target string
	// folder is private, so that nobody reads the copy before it has the original's mode.
	folder string
	// made are the folders that did not exist, innermost first.
	made []string
}

func (s *staged) copy() string { return filepath.Join(s.folder, "staged") }

func (s *staged) locate() (err error) {
	if s.target, err = filepath.Abs(s.Path); err != nil {
		return err
	}
	if exists(s.target) && !s.Remove {
		if s.target, err = filepath.EvalSymlinks(s.target); err != nil {
			return errors.New("it is a link that leads nowhere")
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// cleanUp reports nothing: what matters is the error that ended the write.
func (s *staged) cleanUp() {
	_ = os.RemoveAll(s.folder)
	for _, folder := range s.made {
		_ = os.Remove(folder) // It stays if a file was written into it.
	}
}

func (s *staged) stage() error {
	original, err := s.inspect()
	if err != nil || s.Remove {
		return err
	}
	if err := s.createDirectories(); err != nil {
		return err
	}
	if s.folder, err = os.MkdirTemp(filepath.Dir(s.target), ".sluice-"); err != nil {
		return err
	}
	mode := cmp.Or(s.Mode, 0o666)
	if s.Private {
		mode &= 0o700
	}
	// Any other new file inherits the ACL of its directory, as it would without staging.
	if s.Private || original != nil {
		if err := restrictToOwner(s.folder); err != nil {
			return err
		}
	}
	if err := writeAndSync(s.copy(), s.Content, os.O_CREATE|os.O_EXCL, mode); err != nil {
		return err
	}
	if original == nil || s.Private {
		return nil
	}
	return copyMetadata(s.target, s.copy(), original)
}

func (s *staged) createDirectories() error {
	for directory := filepath.Dir(s.target); !exists(directory) && directory != filepath.Dir(directory); directory = filepath.Dir(directory) {
		s.made = append(s.made, directory)
	}
	if !s.Private {
		return os.MkdirAll(filepath.Dir(s.target), 0o777)
	}
	for _, directory := range slices.Backward(s.made) {
		if err := os.Mkdir(directory, 0o700); err != nil {
			return err
		}
		if err := restrictToOwner(directory); err != nil {
			return err
		}
	}
	return nil
}

func writeAndSync(path, content string, flags int, mode fs.FileMode) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, mode)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if _, err := file.WriteString(content); err != nil {
		return err
	}
	return file.Sync()
}

// inspect returns the file that is to be replaced, or nil if there is none.
func (s *staged) inspect() (fs.FileInfo, error) {
	info, err := os.Stat(s.target)
	switch {
	case errors.Is(err, fs.ErrNotExist) && s.Was == nil:
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case s.Was == nil && !s.Overwrite:
		return nil, ErrExists
	case info.Mode()&0o200 == 0:
		return nil, errors.New("it is read-only")
	}
	// A rename would detach the other links, and a write in place would change snapshots that share the file.
	switch isLinked, err := hasOtherHardLinks(s.target, info); {
	case err != nil:
		return nil, err
	case isLinked && !s.Remove:
		return nil, errors.New("it has another hard link, which would keep the old content: replace that link by a copy or a symbolic link")
	case s.Was == nil:
		return info, nil
	}
	now, err := os.ReadFile(s.target)
	if err == nil && string(now) != *s.Was {
		err = errors.New("it changed after sluice read it: run the command again")
	}
	return info, err
}

func (s *staged) commit() error {
	switch original, err := s.inspect(); {
	case err != nil:
		return err
	case s.Remove:
		return os.Remove(s.target)
	case original == nil || s.Private:
		return os.Rename(s.copy(), s.target)
	default:
		return replaceFile(s.copy(), s.target)
	}
}
