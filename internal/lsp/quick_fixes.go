package lsp

import (
	"maps"
	"slices"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/editor"
)

func (s *server) listQuickFixes(c *glsp.Context, p *protocol.CodeActionParams) (any, error) {
	actions := []protocol.CodeAction{}
	name, _ := nameOf(p.TextDocument.URI)
	d := s.open[name]
	if d == nil || !includesQuickFix(p.Context.Only) {
		return actions, nil
	}
	if s.hasStaleFix(d, p.Range) {
		s.publish(c, d)
	}
	for _, diagnostic := range d.listDiagnosticsOnLines(p.Range) {
		for _, fix := range diagnostic.Fixes {
			// Editors apply a preferred fix unasked, so only a safe one is preferred.
			actions = append(actions, protocol.CodeAction{
				Title: fix.Title, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: &fix.Safe,
				Diagnostics: []protocol.Diagnostic{s.diagnostic(diagnostic)}, Edit: s.newWorkspaceEdit(fix.Edits),
			})
		}
	}
	return actions, nil
}

// includesQuickFix evaluates context.only. Kinds form a hierarchy, whose root is the empty kind.
func includesQuickFix(only []protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.Contains(only, protocol.CodeActionKindQuickFix) || slices.Contains(only, protocol.CodeActionKindEmpty)
}

func (d *document) listDiagnosticsOnLines(lines protocol.Range) []editor.Diagnostic {
	return slices.DeleteFunc(slices.Clone(d.diagnostics), func(diagnostic editor.Diagnostic) bool {
		return diagnostic.Range.End.Line < int(lines.Start.Line) || diagnostic.Range.Start.Line > int(lines.End.Line)
	})
}

// hasStaleFix reports whether a fix on lines edits a file that has changed since the fix was computed. It reads the disk again if
// such a file is not open, because no notification announces its changes.
func (s *server) hasStaleFix(d *document, lines protocol.Range) bool {
	editedNames := map[string]bool{}
	for _, diagnostic := range d.listDiagnosticsOnLines(lines) {
		for _, fix := range diagnostic.Fixes {
			for _, edit := range fix.Edits {
				editedNames[edit.File] = true
			}
		}
	}
	for name := range editedNames {
		if s.open[name] == nil {
			d.readAround()
			break
		}
	}
	currentFiles := s.request(d.uri, protocol.Position{}).Files
	return slices.ContainsFunc(d.checkedFiles, func(checked core.File) bool {
		isUnchanged := func(current core.File) bool { return current.Name == checked.Name && current.Text == checked.Text }
		return editedNames[checked.Name] && !slices.ContainsFunc(currentFiles, isUnchanged)
	})
}

// newWorkspaceEdit gives each open document's version where the client supports that, so that it rejects the edit after further typing.
func (s *server) newWorkspaceEdit(edits []editor.TextEdit) *protocol.WorkspaceEdit {
	editsByURI := map[protocol.DocumentUri][]protocol.TextEdit{}
	versions := map[protocol.DocumentUri]*protocol.Integer{}
	for _, edit := range edits {
		uri := s.uriOf(edit.File)
		editsByURI[uri] = append(editsByURI[uri], protocol.TextEdit{Range: rangeOf(edit.Range), NewText: edit.Text})
		if d := s.open[edit.File]; d != nil {
			versions[uri] = new(d.version)
		}
	}
	if !s.client.Workspace.WorkspaceEdit.DocumentChanges {
		return &protocol.WorkspaceEdit{Changes: editsByURI}
	}
	workspaceEdit := &protocol.WorkspaceEdit{}
	for _, uri := range slices.Sorted(maps.Keys(editsByURI)) {
		change := protocol.TextDocumentEdit{TextDocument: protocol.OptionalVersionedTextDocumentIdentifier{URI: uri, Version: versions[uri]}}
		for _, edit := range editsByURI[uri] {
			change.Edits = append(change.Edits, edit)
		}
		workspaceEdit.DocumentChanges = append(workspaceEdit.DocumentChanges, change)
	}
	return workspaceEdit
}
