package spring

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// entryID identifies the text of a setting.
type entryID struct {
	file  *source.File
	start int
}

// declareSharing makes an edit to a line that several clients read require each client's consent. A client
// without a profile consents for the profiles that inherit from it.
func declareSharing(docs []*settings.Document) {
	owners := map[entryID][]string{}
	for _, doc := range docs {
		if doc.Form != Form || doc.Editor == nil {
			continue
		}
		profile, _ := doc.Editor.(layered)
		for _, s := range doc.Settings {
			if id := (entryID{s.File, s.Span.Start}); !s.Implied() && !profile.inherited[s] {
				owners[id] = append(owners[id], describeClient(doc))
			}
		}
		doc.Editor = sharedEditor{Editor: doc.Editor, client: describeClient(doc), owners: owners}
	}
}

func describeClient(doc *settings.Document) string {
	if doc.Name == "" {
		return fmt.Sprintf("the %s of the base document", doc.Role)
	}
	return fmt.Sprintf("the %s of profile %s", doc.Role, doc.Name)
}

type sharedEditor struct {
	settings.Editor
	client string
	owners map[entryID][]string
}

func (e sharedEditor) declareOwners(s *settings.Setting, edits []report.Edit) []report.Edit {
	owners := e.owners[entryID{s.File, s.Span.Start}]
	if len(edits) == 0 || s.Implied() || slices.Equal(owners, []string{e.client}) {
		return edits
	}
	intent := &edits[len(edits)-1].Intent
	*intent += settings.Declaration{Operation: settings.OperationConsent, Argument: e.client}.String()
	for _, owner := range owners {
		*intent += settings.Declaration{Operation: settings.OperationRequireConsent, Argument: owner}.String()
	}
	return edits
}

func (e sharedEditor) Set(s *settings.Setting, value string) []report.Edit {
	return e.declareOwners(s, e.Editor.Set(s, value))
}

func (e sharedEditor) Rename(s *settings.Setting, key string) []report.Edit {
	return e.declareOwners(s, e.Editor.Rename(s, key))
}

func (e sharedEditor) Remove(s *settings.Setting) []report.Edit {
	return e.declareOwners(s, e.Editor.Remove(s))
}
