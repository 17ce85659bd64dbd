package rule

import (
	"slices"

	"github.com/sluice/sluice/core/internal/edit"
	"github.com/sluice/sluice/core/report"
)

// VerifyFixes verifies each fix in isolation, since editors apply fixes without calling edit.Apply.
// A fix that fails loses its edits, and its finding gains the reason as a detail.
func (p *Pass) VerifyFixes() {
	type offer struct {
		finding  *report.Finding
		fix      *report.Fix
		proposal *edit.Proposal
	}
	var offers []offer
	var proposals []*edit.Proposal
	isUnsafe := map[*edit.Proposal]bool{}
	for i := range p.Findings {
		finding := &p.Findings[i]
		finding.Fixes = slices.Clone(finding.Fixes) // A reader's faults share theirs between passes.
		for j := range finding.Fixes {
			if fix := &finding.Fixes[j]; len(fix.Edits) > 0 {
				proposal := &edit.Proposal{Edits: fix.Edits}
				proposals = append(proposals, proposal)
				offers = append(offers, offer{finding, fix, proposal})
				isUnsafe[proposal] = !fix.Safe
			}
		}
	}
	if len(proposals) == 0 {
		return
	}
	p.GetFileSet().VerifyEach(proposals)
	for _, o := range offers {
		o.fix.Edits = o.proposal.Edits
		// An edit to an anchor is safe only if it is safe for every component that uses the anchor.
		if slices.ContainsFunc(o.proposal.Group, func(other *edit.Proposal) bool { return isUnsafe[other] }) {
			o.fix.Safe = false
		}
		if o.proposal.Err != nil {
			o.fix.Safe = false
			o.fix.Withheld = edit.DescribeWithheld(o.fix.Title, o.proposal.Err)
			o.finding.Details = append(slices.Clip(o.finding.Details), o.fix.Withheld)
		}
	}
}
