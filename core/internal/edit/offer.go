package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// Proposal is edits that are applied together or not at all.
type Proposal struct {
	// Edits are replaced during verification: by local ones, or by nil if the proposal is withheld.
	Edits []report.Edit
	// Err is the reason why the proposal is withheld.
	Err error
	// Group lists the proposals that make the same edits, as the users of one anchor do, including this one.
	// It is nil for a proposal whose edits are its own.
	Group []*Proposal
}

// errTooManyEdits bounds the work on a file in which many edits must be parsed one at a time.
var errTooManyEdits = errors.New("the file has too many interdependent edits to verify at once, so apply the others first")

// A file is parsed minParseCount times, and more often while the parsed bytes are within the budget.
const (
	minParseCount     = 48
	offerBudgetBytes  = 1 << 20
	selectBudgetBytes = 16 << 20
)

// VerifyEach verifies proposals that the user may apply in isolation, such as the fixes of findings.
func (s *FileSet) VerifyEach(proposals []*Proposal) {
	s.verifyProposals(proposals, offerBudgetBytes, false)
}

// VerifyTogether verifies proposals that are all applied, such as the changes of an upgrade. Those
// that it does not withhold pass Apply together.
func (s *FileSet) VerifyTogether(proposals []*Proposal) {
	s.verifyProposals(proposals, selectBudgetBytes, true)
}

// candidate is one set of edits to a file, and the proposals that ask for it.
type candidate struct {
	edits     []report.Edit
	proposals []*Proposal
	err       error
}

// selector decides which candidates of one file pass.
type selector struct {
	*verifier
	maxParseCount int
	// accumulates is true when each candidate is verified on top of the edits accepted so far.
	accumulates bool
	accepted    []report.Edit
}

func (s *FileSet) verifyProposals(proposals []*Proposal, budgetBytes int, accumulates bool) {
	var names []string
	byFile := map[string][]*Proposal{}
	for _, p := range proposals {
		for _, edit := range p.Edits {
			listed := byFile[edit.File]
			if listed == nil {
				names = append(names, edit.File)
			}
			if listed == nil || listed[len(listed)-1] != p {
				byFile[edit.File] = append(listed, p)
			}
		}
	}
	for _, name := range names {
		file, found := s.getFiles()[name]
		if !found {
			for _, p := range byFile[name] {
				p.Edits, p.Err = nil, fmt.Errorf("%s is not among the files", name)
			}
			continue
		}
		selector := selector{verifier: s.newVerifier(file), accumulates: accumulates}
		selector.maxParseCount = minParseCount + budgetBytes/(len(file.Content)+1)
		selector.verifyFile(byFile[name])
	}
}

// verifyFile first tries the edits as proposed, which changes an anchor once if all of its users ask
// for the same. It then tries a local edit for each proposal that failed.
func (s *selector) verifyFile(proposals []*Proposal) {
	candidates := s.groupProposals(proposals)
	s.selectCandidates(candidates)
	var retries []*candidate
	for _, c := range candidates {
		for _, p := range c.proposals {
			if p.Err = c.err; c.err == nil {
				s.acceptEdits(p, c)
			} else if local := s.localizeEdits(s.filterEdits(p.Edits)); local != nil {
				retries = append(retries, &candidate{edits: local, proposals: []*Proposal{p}})
			}
		}
	}
	s.selectCandidates(retries)
	for _, c := range retries {
		if c.err == nil {
			s.acceptEdits(c.proposals[0], c)
		}
	}
	for _, p := range proposals {
		if p.Err != nil {
			p.Edits = nil
		}
	}
}

func (s *selector) filterEdits(edits []report.Edit) []report.Edit {
	return slices.DeleteFunc(slices.Clone(edits), func(edit report.Edit) bool { return edit.File != s.file.Name })
}

func (s *selector) acceptEdits(p *Proposal, c *candidate) {
	others := slices.DeleteFunc(slices.Clone(p.Edits), func(edit report.Edit) bool { return edit.File == s.file.Name })
	p.Edits, p.Err = slices.Concat(others, c.edits), nil
	if len(c.proposals) > 1 {
		p.Group = c.proposals
	}
}

// groupProposals makes one candidate, with every declaration, of the proposals whose edits have the same ranges and text.
func (s *selector) groupProposals(proposals []*Proposal) (candidates []*candidate) {
	byText := make(map[string]*candidate, len(proposals))
	for _, p := range proposals {
		edits := mergeDuplicates(s.filterEdits(p.Edits))
		if len(edits) == 0 {
			continue // It was withheld for another file.
		}
		var key []byte
		for _, edit := range edits {
			key = fmt.Appendf(key, "%d %d %d %s", edit.Start, edit.End, len(edit.Text), edit.Text)
		}
		c := byText[string(key)]
		if c == nil {
			c = &candidate{edits: edits}
			byText[string(key)] = c
			candidates = append(candidates, c)
		}
		for i, edit := range edits {
			c.edits[i].Intent = mergeIntents(c.edits[i].Intent, edit.Intent)
		}
		c.proposals = append(c.proposals, p)
	}
	return candidates
}

func (s *selector) selectCandidates(candidates []*candidate) {
	if !s.accumulates {
		for _, batch := range s.splitBatches(candidates) {
			s.bisectBatch(batch)
		}
		return
	}
	s.bisectBatch(candidates)
	// One that failed may depend on one that was accepted after it, as a rename does on the removal of its target.
	failed := slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool {
		return c.err == nil || errors.Is(c.err, errTooManyEdits)
	})
	if len(failed) < len(candidates) {
		s.bisectBatch(failed)
	}
}

// bisectBatch sets err on each candidate. A batch that passes costs one parse.
func (s *selector) bisectBatch(batch []*candidate) {
	if len(batch) == 0 {
		return
	}
	edits := slices.Clip(s.accepted)
	for _, c := range batch {
		edits = append(edits, c.edits...)
	}
	err := errTooManyEdits
	if s.parseCount < s.maxParseCount {
		_, err = s.apply(edits)
	}
	if err != nil && len(batch) > 1 && s.readErr == nil && s.parseCount < s.maxParseCount {
		s.bisectBatch(batch[:len(batch)/2])
		s.bisectBatch(batch[len(batch)/2:])
		return
	}
	if err != nil && len(batch) > 1 && s.readErr == nil {
		err = errTooManyEdits
	}
	for _, c := range batch {
		c.err = err
	}
	if err == nil && s.accumulates {
		s.accepted = edits
	}
}

// localizeEdits returns edits that make the same changes without touching a shared anchor, or nil if there are none.
func (s *selector) localizeEdits(edits []report.Edit) (local []report.Edit) {
	if s.readErr != nil || len(s.before.anchors) == 0 {
		return nil
	}
	for _, edit := range edits {
		if !s.touchesAnchor(edit) {
			local = append(local, edit)
			continue
		}
		declarations, _ := settings.ParseIntent(edit.Intent)
		if len(declarations) != 1 || declarations[0].Operation != settings.OperationSet {
			return nil
		}
		override := s.findAnchorDocument(edit).Editor.Add(declarations[0].Path, declarations[0].Argument, nil)
		if len(override) == 0 {
			return nil
		}
		local = append(local, override...)
	}
	return local
}

func (s *selector) touchesAnchor(edit report.Edit) bool { return s.findAnchorDocument(edit) != nil }

// findAnchorDocument returns the document in which an edit touches an aliased node or adds a line below it, or nil.
func (s *selector) findAnchorDocument(edit report.Edit) *settings.Document {
	for _, anchor := range s.before.anchors {
		end := anchor.Span.End
		if edit.Start == edit.End {
			end = source.NextLine(s.file.Text, s.file.LineAround(end).End)
		}
		if edit.Start <= end && edit.End >= anchor.Span.Start && anchor.doc.Editor != nil {
			return anchor.doc
		}
	}
	return nil
}

// DescribeWithheld returns the sentence that tells the user why a change was withheld.
func DescribeWithheld(change string, err error) string {
	return fmt.Sprintf("The automatic edit for %q is withheld: %s.", strings.TrimSpace(change), err)
}
