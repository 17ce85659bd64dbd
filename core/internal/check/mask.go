package check

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// longestExcerpt, in bytes, keeps a file that lost its line breaks from filling the report.
const longestExcerpt = 240

type finisher struct {
	*secret.Masker
	files map[string]*source.File
}

func (f finisher) finish(finding report.Finding) report.Finding {
	finding.Key, finding.Message = f.Sentence(finding.Key), f.Sentence(finding.Message)
	finding.Details = mapped(finding.Details, f.Sentence)
	finding.Excerpt = f.excerpt(finding.Place, finding.Excerpt)
	finding.Related = mapped(finding.Related, func(r report.Related) report.Related {
		r.Key = f.Sentence(r.Key)
		r.Message, r.Excerpt = f.Sentence(r.Message), f.excerpt(r.Place, r.Excerpt)
		return r
	})
	finding.Fixes = mapped(finding.Fixes, func(fix report.Fix) report.Fix {
		fix.Title, fix.Changes = f.Sentence(fix.Title), MaskChanges(f.Masker, fix.Changes)
		fix.Withheld = f.Sentence(fix.Withheld)
		for _, edit := range fix.Edits {
			if f.repeatsSecret(edit) {
				fix.Edits = nil // It would have to carry the secret, so the user makes it by hand.
			}
		}
		return fix
	})
	return finding
}

func (f finisher) repeatsSecret(edit report.Edit) bool {
	if edit.Text == "" {
		return false
	}
	file := f.files[edit.File]
	return f.Sentence(edit.Text) != edit.Text || file != nil && f.IsRepeatedBy(file, source.Span{Start: edit.Start, End: edit.End}, edit.Text)
}

// MaskChanges returns changes with their secret values hidden.
func MaskChanges(m *secret.Masker, changes []report.Change) []report.Change {
	return mapped(changes, func(c report.Change) report.Change {
		c.Before, c.After = m.Value(c.Key, c.NewKey, c.Before), m.Value(c.Key, c.NewKey, c.After)
		c.Key = m.Sentence(c.Key)
		c.Withheld = m.Sentence(c.Withheld)
		return c
	})
}

// excerpt returns the line at a place, or the given one for a streamed log, which is not in memory.
func (f finisher) excerpt(place report.Place, given string) string {
	line := f.Sentence(secret.MaskLogLine(given))
	if file := f.files[place.File]; given == "" && file != nil && place.Line > 0 {
		span := file.Line(place.Line)
		span.End = min(span.End, span.Start+4*longestExcerpt)
		line = f.Slice(file, span)
	}
	if len(line) > longestExcerpt {
		end := longestExcerpt
		for end > 0 && !utf8.RuneStart(line[end]) {
			end--
		}
		line = line[:end] + "…"
	}
	// A copy, so that a report does not keep every file in memory.
	return strings.Clone(strings.ToValidUTF8(line, "\uFFFD"))
}

func mapped[From, To any](items []From, change func(From) To) []To {
	if len(items) == 0 {
		return nil
	}
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = change(item)
	}
	return out
}

// describeRedactedFiles returns a sentence for each config that core.Redact has changed, since its findings do not
// show that it cannot work.
func describeRedactedFiles(docs []*settings.Document) (sentences []string) {
	for _, doc := range docs {
		if doc.Editor != nil && secret.IsRedacted(doc.File.Slice(doc.Span)) {
			sentences = append(sentences,
				fmt.Sprintf("%s is redacted and does not work until each REDACTED_n is replaced by the real secret.", doc.File.Name))
		}
	}
	return sentences
}
