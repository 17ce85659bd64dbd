package core

import (
	"slices"
	"unicode/utf8"

	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/edit"
	"github.com/sluice/sluice/core/report"
)

// Apply returns the files with the edits applied. Bytes that no edit covers stay as they are.
//
// It parses each result and compares the whole file's resolved content, through YAML aliases, merge
// keys and variable references, with what the edits declare in their Intent. An edit without an Intent
// may change only the entries whose own text it touches. Any other difference is an error.
func Apply(files []File, edits []report.Edit) (_ []File, err error) {
	defer check.Guard(&err)
	results, err := edit.Apply(listEditableFiles(files), edits)
	if err != nil {
		return nil, err
	}
	files = slices.Clone(files)
	for i, result := range results {
		if result.Content != files[i].Content() {
			files[i] = files[i].withContent(result.Content)
		}
	}
	return files, nil
}

func listEditableFiles(files []File) []edit.File {
	in := Input{Files: files}.internal()
	return in.ListEditableFiles()
}

// withContent uses Bytes only for content that JSON could not carry as Text.
func (f File) withContent(content string) File {
	if f.Text, f.Bytes = content, nil; !utf8.ValidString(content) {
		f.Text, f.Bytes = "", []byte(content)
	}
	return f
}
