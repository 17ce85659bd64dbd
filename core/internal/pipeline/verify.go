package pipeline

import (
	"slices"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/edit"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// GetFileSet returns the files against which edits are verified: those of the request, or else those of the documents.
func (p *Pipeline) GetFileSet() *edit.FileSet {
	if p.FileSet == nil {
		var files []edit.File
		for _, doc := range p.Documents {
			files = append(files, edit.File{Name: doc.File.Name, Content: doc.File.Text})
		}
		p.FileSet = edit.NewFileSet(files)
	}
	return p.FileSet
}

// VerifyChanges returns changes whose edits pass edit.Apply together. One that would reach a shared
// anchor or variable gets local edits, or else has no edits and the reason in Withheld.
func (p *Pipeline) VerifyChanges(changes []Change) []Change {
	proposals := make([]*edit.Proposal, len(changes))
	for i, change := range changes {
		proposals[i] = &edit.Proposal{Edits: change.Edits}
	}
	p.GetFileSet().VerifyTogether(proposals)
	changes = slices.Clone(changes)
	for i, proposal := range proposals {
		changes[i].Edits = proposal.Edits
		if proposal.Err != nil {
			changes[i].Withheld = edit.DescribeWithheld(changes[i].Key, proposal.Err)
		}
	}
	return changes
}

// IsReleaseKnown reports whether doc is certain to run on the release at which it is evaluated. That
// is false for a release that is assumed, proved only by another document, contradicted by the
// document's own image, or newer than the catalog.
func (p *Pipeline) IsReleaseKnown(doc *settings.Document, product release.Product) bool {
	version := p.versionOf(doc, product)
	if version.Compare(catalog.NewestKnown(product)) > 0 {
		return false
	}
	if proved := *doc.Proved.Of(product); !proved.IsZero() {
		return LineOf(proved) == LineOf(version)
	}
	return p.Basis[product] == report.Stated
}
