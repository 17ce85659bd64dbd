package lsp

import (
	"slices"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/sluice/sluice/core/editor"
	"github.com/sluice/sluice/core/report"
)

func rangeOf(r editor.Range) protocol.Range {
	position := func(p editor.Position) protocol.Position {
		return protocol.Position{Line: uint32(p.Line), Character: uint32(p.Character)}
	}
	return protocol.Range{Start: position(r.Start), End: position(r.End)}
}

func (s *server) location(l editor.Location) protocol.Location {
	return protocol.Location{URI: s.uriOf(l.File), Range: rangeOf(l.Range)}
}

func (s *server) diagnostic(d editor.Diagnostic) protocol.Diagnostic {
	severity := map[report.Severity]protocol.DiagnosticSeverity{
		report.Error: protocol.DiagnosticSeverityError, report.Warning: protocol.DiagnosticSeverityWarning, report.Note: protocol.DiagnosticSeverityInformation,
	}[d.Severity]
	out := protocol.Diagnostic{Range: rangeOf(d.Range), Severity: &severity, Source: new("sluice"), Message: d.Message}
	if d.Rule != "" {
		out.Code = &protocol.IntegerOrString{Value: d.Rule}
	}
	for _, related := range d.Related {
		out.RelatedInformation = append(out.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: s.location(related.Location), Message: related.Message})
	}
	return out
}

func (s *server) complete(_ *glsp.Context, p *protocol.CompletionParams) (any, error) {
	completions, err := editor.Complete(s.request(p.TextDocument.URI, p.Position))
	if err != nil {
		return nil, err
	}
	kinds := map[string]protocol.CompletionItemKind{
		"key": protocol.CompletionItemKindProperty, "value": protocol.CompletionItemKindValue, "component": protocol.CompletionItemKindModule,
	}
	items := []protocol.CompletionItem{}
	for _, c := range completions.Items {
		item := protocol.CompletionItem{
			Label: c.Label, Kind: new(kinds[c.Kind]), Detail: &c.Detail, Documentation: c.Description,
			TextEdit: protocol.TextEdit{Range: rangeOf(completions.Range), NewText: c.Label},
		}
		if c.Deprecated {
			item.Tags = []protocol.CompletionItemTag{protocol.CompletionItemTagDeprecated}
		}
		items = append(items, item)
	}
	return items, nil
}

func (s *server) hover(_ *glsp.Context, p *protocol.HoverParams) (*protocol.Hover, error) {
	tip, err := editor.Hover(s.request(p.TextDocument.URI, p.Position))
	if err != nil || tip.Title == "" {
		return nil, err
	}
	contents := protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: tip.Markdown}
	if formats := s.client.TextDocument.Hover.ContentFormat; len(formats) > 0 && !slices.Contains(formats, contents.Kind) {
		contents.Kind = protocol.MarkupKindPlainText
	}
	return &protocol.Hover{Range: new(rangeOf(tip.Range)), Contents: contents}, nil
}

func (s *server) definition(_ *glsp.Context, p *protocol.DefinitionParams) (any, error) {
	found, err := editor.Definition(s.request(p.TextDocument.URI, p.Position))
	if err != nil {
		return nil, err
	}
	locations := []protocol.Location{}
	for _, l := range found.Locations {
		locations = append(locations, s.location(l))
	}
	return locations, nil
}
