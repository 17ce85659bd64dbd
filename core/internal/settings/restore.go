package settings

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// Restore takes a document that was read from a rewrite, and returns it with its positions, fixes
// and later edits in the original file. Its settings keep their order, and it takes over the faults.
func Restore(doc *Document, rewrite *source.Rewrite, original *source.File) *Document {
	r := restorer{rewrite: rewrite, original: original, inner: doc.Editor}
	out := *doc
	out.File, out.Span, out.Settings, out.Facts = original, rewrite.Back(doc.Span), nil, nil
	out.Reserve(len(doc.Settings))
	for _, s := range doc.Settings {
		out.Append(r.setting(s))
	}
	for name, s := range doc.Facts {
		out.State(name, new(r.setting(s)))
	}
	if len(out.Faults) > 0 {
		outers := byInner(out.Settings)
		for i := range out.Faults {
			r.fault(&out.Faults[i], outers)
		}
	}
	if doc.Editor != nil {
		out.Editor = r
	}
	return &out
}

// Apart reads a section as a file of its own, so that no reader's work grows with the text around it.
func Apart(section source.Section, read func(source.Section) ([]*Document, error)) ([]*Document, error) {
	size := section.End - section.Start
	if size == len(section.Text) {
		return read(section)
	}
	if strings.IndexAny(section.Text[section.End:min(section.End+1, len(section.Text))], "\r\n") == 0 {
		section.End = source.NextLine(section.Text, section.End) // A removed last line takes its break along.
	}
	rewrite := section.Rewrite(nil)
	docs, err := read(rewrite.File.Whole().Part(source.Span{End: size}))
	for i, doc := range docs {
		docs[i] = Restore(doc, rewrite, section.File)
	}
	return docs, err
}

func byInner(all []*Setting) map[*Setting]*Setting {
	outers := make(map[*Setting]*Setting, len(all))
	for _, s := range all {
		if s.inner != nil {
			outers[s.inner] = s
		}
	}
	return outers
}

type restorer struct {
	rewrite  *source.Rewrite
	original *source.File
	inner    Editor
}

func (r restorer) setting(inner *Setting) Setting {
	s := *inner
	s.File, s.inner = r.original, inner
	s.Span, s.KeySpan, s.ValueSpan = r.rewrite.Back(s.Span), r.rewrite.Back(s.KeySpan), r.rewrite.Back(s.ValueSpan)
	return s
}

// fault copies the fixes and mends, since the documents of one text may share them.
func (r restorer) fault(f *Fault, outers map[*Setting]*Setting) {
	if f.Setting != nil && outers[f.Setting] == nil { // One that is left out of the verdict.
		outers[f.Setting] = new(r.setting(f.Setting))
	}
	f.Span, f.Setting, f.Fixes, f.Mend = r.rewrite.Back(f.Span), outers[f.Setting], slices.Clone(f.Fixes), slices.Clone(f.Mend)
	for i := range f.Fixes {
		f.Fixes[i].Edits = r.edits(f.Fixes[i].Edits)
	}
	for i := range f.Mend {
		f.Mend[i] = r.rewrite.BackEdit(f.Mend[i])
	}
}

func (r restorer) edits(edits []report.Edit) (restored []report.Edit) {
	for _, edit := range edits {
		back := r.rewrite.BackEdit(source.ReplacementOf(edit))
		original := r.original.Edit(back.Span, back.Text)
		original.Intent = edit.Intent
		restored = append(restored, original)
	}
	return restored
}

func (r restorer) Set(s *Setting, value string) []report.Edit {
	return r.edits(r.inner.Set(s.inner, value))
}

func (r restorer) Add(key, value string, after *Setting) []report.Edit {
	if after != nil {
		after = after.inner
	}
	return r.edits(r.inner.Add(key, value, after))
}

func (r restorer) Rename(s *Setting, key string) []report.Edit {
	return r.edits(r.inner.Rename(s.inner, key))
}

func (r restorer) Remove(s *Setting) []report.Edit { return r.edits(r.inner.Remove(s.inner)) }
