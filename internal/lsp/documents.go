package lsp

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/editor"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/internal/workspace"
)

// server handles one message at a time, so it needs no lock.
type server struct {
	versions release.Versions
	build    string
	handler  *protocol.Handler
	state    lifecycleState
	client   clientCapabilities
	// open holds the editor's documents by file name.
	open map[string]*document
}

type document struct {
	uri, text string
	version   protocol.Integer
	// around is the rest of its pipeline, as on disk when a file was last opened or saved. Other
	// programs' files lose their text once they are known, so that a keystroke does not pay for them.
	around      []core.File
	diagnostics []editor.Diagnostic
	// checkedFiles is the text from which diagnostics were computed, and checkedNames the files that were reported on with it.
	checkedFiles []core.File
	checkedNames []string
}

// nameOf gives a file's path. Any other document stands alone, in a folder named after it.
func nameOf(uri string) (name string, onDisk bool) {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" {
		return url.PathEscape(uri) + "/" + uri[strings.LastIndexAny(uri, "/:")+1:], false
	}
	if drive := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(drive) != "" {
		return drive, true
	}
	if u.Host != "" {
		return "//" + u.Host + u.Path, true
	}
	return u.Path, true
}

func (s *server) uriOf(name string) string {
	if d := s.open[name]; d != nil {
		return d.uri
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(name, "/")}).String()
}

func (d *document) readAround() {
	if name, onDisk := nameOf(d.uri); onDisk {
		d.around = workspace.Around(filepath.Dir(name))
	}
}

// request gathers a document's pipeline, with the editor's text in place of what is on disk.
func (s *server) request(uri string, position protocol.Position) editor.Request {
	name, _ := nameOf(uri)
	request := editor.Request{Versions: s.versions, File: name, Position: editor.Position{Line: int(position.Line), Character: int(position.Character)}}
	d := s.open[name]
	if d == nil {
		return request
	}
	request.Files = slices.Clone(d.around)
	if !slices.ContainsFunc(d.around, func(f core.File) bool { return f.Name == name }) {
		request.Files = append(request.Files, core.File{Name: name})
	}
	for i, f := range request.Files {
		if other := s.open[f.Name]; other != nil {
			request.Files[i].Text = other.text
		}
	}
	return request
}

func (s *server) didOpen(c *glsp.Context, p *protocol.DidOpenTextDocumentParams) error {
	name, _ := nameOf(p.TextDocument.URI)
	d := &document{uri: p.TextDocument.URI, text: p.TextDocument.Text, version: p.TextDocument.Version}
	s.open[name] = d
	d.readAround()
	s.publish(c, d)
	return nil
}

func (s *server) didChange(c *glsp.Context, p *protocol.DidChangeTextDocumentParams) error {
	name, _ := nameOf(p.TextDocument.URI)
	d := s.open[name]
	if d == nil {
		return nil
	}
	for _, change := range p.ContentChanges {
		if whole, ok := change.(protocol.TextDocumentContentChangeEventWhole); ok {
			d.text = whole.Text
		}
	}
	d.version = p.TextDocument.Version
	previousNames := d.checkedNames
	s.publish(c, d)
	// The edit may have removed the document from a pipeline, whose other documents are then out of date.
	for _, other := range previousNames {
		if s.open[other] != nil && !slices.Contains(d.checkedNames, other) {
			s.publish(c, s.open[other])
		}
	}
	return nil
}

func (s *server) didClose(c *glsp.Context, p *protocol.DidCloseTextDocumentParams) error {
	name, _ := nameOf(p.TextDocument.URI)
	delete(s.open, name)
	c.Notify(protocol.ServerTextDocumentPublishDiagnostics, protocol.PublishDiagnosticsParams{URI: p.TextDocument.URI, Diagnostics: []protocol.Diagnostic{}})
	return s.reread(c) // Its unsaved text no longer counts for the others.
}

// reread reads the disk again, and judges each pipeline with an open document once.
func (s *server) reread(c *glsp.Context) error {
	judged := map[string]bool{}
	for name, d := range s.open {
		if d.readAround(); !judged[name] {
			for _, other := range s.publish(c, d) {
				judged[other] = true
			}
		}
	}
	return nil
}

// publish reports on the open documents of one document's pipeline, and returns the names of its files.
func (s *server) publish(c *glsp.Context, changed *document) []string {
	request := s.request(changed.uri, protocol.Position{})
	list, err := editor.Diagnostics(request)
	if err != nil {
		// This replaces the old findings, whose edits are for text that has moved.
		list = &editor.DiagnosticList{Judged: []string{request.File}, Diagnostics: []editor.Diagnostic{
			{File: request.File, Severity: report.Note, Message: fmt.Sprintf("sluice could not evaluate this file: %v", err)},
		}}
	}
	for i, f := range changed.around {
		if slices.Contains(list.Unrelated, f.Name) && s.open[f.Name] == nil {
			changed.around[i].Text = ""
		}
	}
	for _, name := range list.Judged {
		d := s.open[name]
		if d == nil {
			continue
		}
		d.diagnostics = slices.DeleteFunc(slices.Clone(list.Diagnostics), func(found editor.Diagnostic) bool { return found.File != name })
		d.checkedFiles, d.checkedNames = request.Files, list.Judged
		version := protocol.UInteger(max(0, d.version))
		published := protocol.PublishDiagnosticsParams{URI: d.uri, Version: &version, Diagnostics: []protocol.Diagnostic{}}
		for _, found := range d.diagnostics {
			published.Diagnostics = append(published.Diagnostics, s.diagnostic(found))
		}
		c.Notify(protocol.ServerTextDocumentPublishDiagnostics, published)
	}
	return list.Judged
}
