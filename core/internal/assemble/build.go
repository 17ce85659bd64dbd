package assemble

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms"
	"github.com/sluice/sluice/core/internal/limits"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// Build reads a group's files and models them. It also returns the files that it skipped. The pipeline is nil when it skipped all.
func (g *Group) Build() (*pipeline.Pipeline, []report.Skipped, error) {
	files, skipped := g.Files, slices.Clone(g.skipped)
	for {
		p, others, err := g.buildFrom(files)
		// Layering can exceed a limit after it has modified other files' documents, so those are read again.
		exceeded, isOverLimit := errors.AsType[*limits.Error](err)
		index := slices.IndexFunc(files, func(file File) bool { return isOverLimit && file.Name == exceeded.File })
		if index < 0 {
			return p, append(skipped, others...), err
		}
		skipped = append(skipped, skipOverLimit(files[index], exceeded))
		files = slices.Concat(files[:index], files[index+1:])
	}
}

func (g *Group) buildFrom(files []File) (p *pipeline.Pipeline, skipped []report.Skipped, err error) {
	read := make([][]*settings.Document, len(files))
	limitErrors := make([]*limits.Error, len(files))
	for i, file := range files {
		if read[i], err = readFile(file); err != nil && !errors.As(err, &limitErrors[i]) {
			return nil, nil, err
		}
	}
	unclassified := slices.Concat(read...)
	resolveImports(files, unclassified)
	w, err := g.workload(unclassified)
	if err != nil {
		return nil, nil, err
	}
	stated := g.input.Versions.Or(w.Versions())
	var docs []*settings.Document
	for i, file := range files {
		var own []*settings.Document
		for _, doc := range read[i] {
			own = append(own, classify(doc, !stated.Librdkafka.IsZero())...)
		}
		switch {
		case limitErrors[i] != nil:
			skipped = append(skipped, skipOverLimit(file, limitErrors[i]))
		case file.Role != "" && !g.input.KeepEmpty && !slices.ContainsFunc(own, hasContentOfRole):
			skipped = append(skipped, skipWithoutSettings(file))
		case len(own) == 0:
			skipped = append(skipped, skipUnrecognised(file))
		default:
			docs = append(docs, own...)
		}
	}
	docs, unknownReleases := skipUnknownReleases(docs, stated)
	skipped = append(skipped, unknownReleases...)
	if len(docs) == 0 {
		return nil, skipped, nil
	}
	if err := forms.Layer(docs); err != nil {
		return nil, nil, err
	}
	p = settle(g.Name, docs, stated, g.input.Proved, w)
	p.FileSet = g.fileSet
	return p, skipped, nil
}

func readFile(file File) (docs []*settings.Document, err error) {
	if file.Role != "" && !slices.Contains(settings.Roles(), file.Role) {
		return nil, fmt.Errorf("%s: %q is not a role: use one of %v", file.Name, file.Role, settings.Roles())
	}
	if workload.IsFile(file.Name) {
		file.Role = settings.Workload
	}
	read, err := forms.Read(source.New(file.Name, file.Content), file.Role)
	for _, doc := range read {
		parts := splitPasted(doc)
		if err := limits.Parts.Check(file.Name, len(parts)); err != nil {
			return nil, err
		}
		docs = append(docs, parts...)
	}
	return docs, err
}

// workload lays the request's values over its workload, that over any pasted one, and that over the project's.
func (g *Group) workload(docs []*settings.Document) (*workload.Workload, error) {
	w, err := overlayPasted(g.project.workload(), docs)
	if w = workload.Overlay(w, g.input.Workload); err != nil || len(g.input.Values) == 0 {
		return w, err
	}
	return w.With(g.input.Values)
}

// overlayPasted applies the workloads that stand inside a paste or under another name.
func overlayPasted(w *workload.Workload, docs []*settings.Document) (*workload.Workload, error) {
	for _, doc := range docs {
		if doc.Role != settings.Workload || workload.IsFile(doc.File.Name) {
			continue
		}
		linesAbove := strings.Repeat("\n", doc.File.LineAt(doc.Span.Start)-1)
		pasted, err := workload.Parse(doc.File.Name, linesAbove+doc.File.Slice(doc.Span))
		if err != nil {
			return nil, err
		}
		w = workload.Overlay(w, pasted)
	}
	return w, nil
}
