// Package lsp puts the core's editor queries behind the Language Server Protocol.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/sluice/sluice/core/release"
)

// The error codes that LSP adds to those of JSON-RPC.
const (
	codeServerNotInitialized = -32002
	codeRequestFailed        = -32803
)

// lifecycleState is the server's position in the sequence initialize, shutdown, exit.
type lifecycleState int

const (
	uninitialized lifecycleState = iota
	running
	shutDown
)

// ErrExitWithoutShutdown means that the client sent "exit" before "shutdown", for which the specification requires exit status 1.
var ErrExitWithoutShutdown = errors.New("exit without shutdown")

// Serve answers one editor until it sends "exit" or closes the stream.
func Serve(in io.Reader, out io.Writer, versions release.Versions, build string) error {
	s := &server{versions: versions, open: map[string]*document{}, build: build}
	s.handler = s.newHandler()
	exitErrors := make(chan error, 1)
	// glsp's own server would link in WebSockets and a logging framework, which every command would pay for at start-up.
	handle := func(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		if request.Method == protocol.MethodExit {
			if s.state != shutDown && len(exitErrors) == 0 {
				exitErrors <- ErrExitWithoutShutdown
			}
			return nil, conn.Close()
		}
		call := &glsp.Context{Method: request.Method, Notify: func(method string, params any) { _ = conn.Notify(ctx, method, params) }}
		if request.Params != nil {
			call.Params = *request.Params
		}
		result, err := s.handleCall(call)
		if request.Notif {
			return nil, nil // A notification has no response, so one that is unknown or out of sequence is dropped.
		}
		return result, err
	}
	stream := jsonrpc2.NewBufferedStream(struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out}, jsonrpc2.VSCodeObjectCodec{})
	<-jsonrpc2.NewConn(context.Background(), stream, jsonrpc2.HandlerWithError(handle)).DisconnectNotify()
	select {
	case err := <-exitErrors:
		return err
	default:
		return nil
	}
}

// handleCall answers each request before it reads the next message, so $/cancelRequest never has anything to cancel.
func (s *server) handleCall(call *glsp.Context) (any, error) {
	switch {
	case s.state == shutDown:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server is shut down and accepts only exit"}
	case call.Method == protocol.MethodInitialize:
		return s.initialize(call.Params)
	case s.state == uninitialized:
		return nil, &jsonrpc2.Error{Code: codeServerNotInitialized, Message: "the server has not received initialize"}
	case call.Method == protocol.MethodShutdown:
		s.state = shutDown
		return nil, nil
	}
	result, isKnown, isWellFormed, err := s.handler.Handle(call)
	switch {
	case !isKnown:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "sluice does not offer " + call.Method}
	case !isWellFormed:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: "the parameters cannot be read"}
	case err != nil:
		return nil, &jsonrpc2.Error{Code: codeRequestFailed, Message: err.Error()}
	default:
		return result, nil
	}
}

// clientCapabilities has only the fields that the server uses. glsp's type is for LSP 3.16, and a later client may not fit it.
type clientCapabilities struct {
	Workspace struct {
		WorkspaceEdit struct {
			DocumentChanges bool `json:"documentChanges"`
		} `json:"workspaceEdit"`
	} `json:"workspace"`
	TextDocument struct {
		Hover struct {
			ContentFormat []protocol.MarkupKind `json:"contentFormat"`
		} `json:"hover"`
	} `json:"textDocument"`
}

// initialize announces no positionEncoding, which selects UTF-16, the one that every client supports.
func (s *server) initialize(rawParams json.RawMessage) (any, error) {
	if s.state != uninitialized {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "initialize may be sent only once"}
	}
	var params struct {
		Capabilities clientCapabilities `json:"capabilities"`
	}
	if err := json.Unmarshal(rawParams, &params); err != nil {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: "the parameters cannot be read"}
	}
	s.client = params.Capabilities
	s.state = running
	s.handler.SetInitialized(true)
	capabilities := s.handler.CreateServerCapabilities()
	capabilities.TextDocumentSync.(*protocol.TextDocumentSyncOptions).Change = new(protocol.TextDocumentSyncKindFull)
	capabilities.CompletionProvider.TriggerCharacters = []string{".", "="}
	serverInfo := &protocol.InitializeResultServerInfo{Name: "sluice", Version: &s.build}
	return protocol.InitializeResult{Capabilities: capabilities, ServerInfo: serverInfo}, nil
}

func (s *server) newHandler() *protocol.Handler {
	return &protocol.Handler{
		TextDocumentDidOpen:            s.didOpen,
		TextDocumentDidChange:          s.didChange,
		TextDocumentDidClose:           s.didClose,
		TextDocumentDidSave:            func(c *glsp.Context, _ *protocol.DidSaveTextDocumentParams) error { return s.reread(c) },
		WorkspaceDidChangeWatchedFiles: func(c *glsp.Context, _ *protocol.DidChangeWatchedFilesParams) error { return s.reread(c) },
		TextDocumentCompletion:         s.complete,
		TextDocumentHover:              s.hover,
		TextDocumentDefinition:         s.definition,
		TextDocumentCodeAction:         s.listQuickFixes,
	}
}
