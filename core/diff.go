package core

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/forms"
	"github.com/sluice/sluice/core/internal/patch"
	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// Patch is the difference between two sets of files.
type Patch struct {
	// Text is a unified diff for patch -p0 and git apply -p0. It contains no secret, and reproduces each of its files byte for byte.
	Text string
	// Notes are lines for the reader: which files Text leaves out and how they change, and any option that git apply needs.
	Notes []string
}

// Diff returns the Text of NewPatch, preceded by its Notes as comments, which patch and git apply skip.
func Diff(before, after []File) (string, error) {
	result, err := NewPatch(before, after, func(name string) string { return name })
	var out strings.Builder
	for _, note := range result.Notes {
		out.WriteString("# " + note + "\n")
	}
	return out.String() + result.Text, err
}

// NewPatch compares the files of after with those of the same name in before; a file that only after has is new. pathOf gives a file's path
// in the patch. A file is left out whole if a changed line contains a secret, since part of a fix can be worse than none.
func NewPatch(before, after []File, pathOf func(name string) string) (result Patch, err error) {
	defer check.Guard(&err)
	originals := make(map[string]File, len(before))
	for _, file := range before {
		originals[file.Name] = file
	}
	var text strings.Builder
	needsZeroContext := false
	seenPaths := map[string]bool{}
	for _, file := range after {
		original, exists := originals[file.Name]
		if original.Content() == file.Content() {
			continue
		}
		path := pathOf(file.Name)
		if seenPaths[path] {
			continue
		}
		seenPaths[path] = true
		comparison := newFileComparison(original, file)
		if notes := comparison.explainOmission(patch.QuotePath(path), before); notes != nil {
			result.Notes = append(result.Notes, notes...)
			continue
		}
		hunks := comparison.Hunks(func(line source.Span) bool { return comparison.masker.IsContextSafe(comparison.before, line) })
		needsZeroContext = needsZeroContext || slices.ContainsFunc(hunks, func(hunk patch.Hunk) bool { return hunk.LacksContext })
		text.WriteString(patch.Format(path, !exists, hunks))
	}
	if needsZeroContext {
		result.Notes = append(result.Notes, "Context lines that may contain secrets are omitted, so git apply needs --unidiff-zero.")
	}
	result.Text = text.String()
	return result, nil
}

type fileComparison struct {
	*patch.Comparison
	before, after *source.File
	masker        *secret.Masker
}

func newFileComparison(original, changed File) fileComparison {
	c := fileComparison{before: source.New(changed.Name, original.Content()), after: source.New(changed.Name, changed.Content())}
	// A file that no reader accepts is still scanned as plain text.
	beforeDocs, _ := forms.Read(c.before, settings.Role(changed.Role))
	afterDocs, _ := forms.Read(c.after, settings.Role(changed.Role))
	c.masker = secret.NewMasker(slices.Concat(beforeDocs, afterDocs))
	c.Comparison = patch.Compare(c.before.Text, c.after.Text)
	return c
}

// explainOmission returns why the file cannot be in the patch, followed by its masked changes, or nil if it can.
func (c fileComparison) explainOmission(path string, originals []File) (notes []string) {
	switch {
	case c.before.IsUTF16() || c.after.IsUTF16():
		notes = []string{fmt.Sprintf("%s is not in the patch, because it is UTF-16. Let sluice write the file instead. Its changes are:", path)}
	case c.changesHiddenValue(originals):
		const format = "%s is not in the patch, because a changed line may contain a secret. Let sluice write the file instead. Its changes are:"
		notes = []string{fmt.Sprintf(format, path)}
	default:
		return nil
	}
	for _, change := range c.Changes {
		notes = append(notes, c.describeLines("-", c.before, change.Removed)...)
		notes = append(notes, c.describeLines("+", c.after, change.Added)...)
	}
	return notes
}

func (c fileComparison) changesHiddenValue(originals []File) bool {
	// A value that sluice itself adds under a key that the catalog lacks is not the user's secret.
	isUsersValue := func(value string) bool {
		return slices.ContainsFunc(originals, func(original File) bool { return strings.Contains(original.Content(), value) })
	}
	return slices.ContainsFunc(c.Changes, func(change patch.Change) bool {
		return len(c.masker.HiddenValues(c.before, change.Removed)) > 0 || c.masker.HasSecret(c.after, change.Added) ||
			slices.ContainsFunc(c.masker.HiddenValues(c.after, change.Added), isUsersValue)
	})
}

func (c fileComparison) describeLines(sign string, file *source.File, lines source.Span) (descriptions []string) {
	if lines.Start == lines.End {
		return nil
	}
	for number := file.LineAt(lines.Start); number <= file.LineAt(lines.End-1); number++ {
		line := strings.ToValidUTF8(c.masker.Slice(file, file.Line(number)), "\uFFFD")
		descriptions = append(descriptions, fmt.Sprintf("%5d %s %s", number, sign, line))
	}
	return descriptions
}
