// Package edit applies edits to files and verifies them: the result is parsed again, and its resolved
// content may differ from the input's only as the edits declare.
package edit

import (
	"fmt"
	"slices"
	"sync"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// File is one input, as bytes.
type File struct {
	Name, Content string
	// Role is the role that the user stated, or empty.
	Role settings.Role
}

// FileSet is the files of one request. It is safe for concurrent use.
type FileSet struct {
	getFiles     func() map[string]File
	getConsumers func() *consumerIndex
}

// NewFileSet does no work until an edit is verified.
func NewFileSet(files []File) *FileSet {
	return &FileSet{
		getFiles: sync.OnceValue(func() map[string]File {
			byName := make(map[string]File, len(files))
			for _, file := range files {
				byName[file.Name] = file
			}
			return byName
		}),
		getConsumers: sync.OnceValue(func() *consumerIndex { return indexConsumers(files) }),
	}
}

// Apply returns the files with the edits applied. It fails if a result no longer parses, lacks a
// declared change or has an undeclared one.
func Apply(files []File, edits []report.Edit) ([]File, error) {
	set := NewFileSet(files)
	byFile := map[string][]report.Edit{}
	for _, edit := range edits {
		if _, found := set.getFiles()[edit.File]; !found {
			return nil, fmt.Errorf("an edit names %q, which is not among the files", edit.File)
		}
		byFile[edit.File] = append(byFile[edit.File], edit)
	}
	results := slices.Clone(files)
	for i, file := range files {
		if len(byFile[file.Name]) == 0 {
			continue
		}
		var err error
		if results[i].Content, err = set.newVerifier(file).apply(byFile[file.Name]); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// verifier applies edits to one file, whose content it parses once.
type verifier struct {
	set    *FileSet
	file   *source.File
	role   settings.Role
	before *content
	// readErr is the limit, if any, that prevented parsing the file.
	readErr error
	// parseCount counts the results that apply has parsed.
	parseCount int
}

func (s *FileSet) newVerifier(file File) *verifier {
	v := &verifier{set: s, file: source.New(file.Name, file.Content), role: file.Role}
	v.before, v.readErr = readContent(v.file, v.role)
	return v
}

func (v *verifier) apply(edits []report.Edit) (string, error) {
	if v.readErr != nil {
		return "", v.readErr
	}
	v.parseCount++
	result, err := v.file.Apply(edits)
	if err != nil {
		return "", err
	}
	after, err := readContent(source.New(v.file.Name, result), v.role)
	if err != nil {
		return "", err
	}
	if count := len(after.syntaxErrors); count > len(v.before.syntaxErrors) {
		return "", fmt.Errorf("%s would no longer parse after the edit (%s)", v.file.Name, after.syntaxErrors[count-1])
	}
	if len(v.before.syntaxErrors) > len(after.syntaxErrors) && len(v.before.paths) == 0 {
		return result, nil // The input had no content to preserve.
	}
	return result, v.compare(after, edits)
}
