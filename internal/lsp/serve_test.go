package lsp_test

import (
	"context"
	"encoding/json"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/internal/lsp"
)

type object = map[string]any

const misspeltProducer = "bootstrap.servers=b:9092\nlinger.m=5\n"

type client struct {
	t          *testing.T
	conn       *jsonrpc2.Conn
	directory  string
	serveError chan error
	// published has the last PublishDiagnosticsParams of each URI.
	published sync.Map
}

func startServer(t *testing.T) *client {
	t.Helper()
	c := &client{t: t, directory: t.TempDir(), serveError: make(chan error, 1)}
	clientEnd, serverEnd := net.Pipe()
	go func() { c.serveError <- lsp.Serve(serverEnd, serverEnd, release.Versions{}, "test") }()
	record := func(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		var params protocol.PublishDiagnosticsParams
		err := json.Unmarshal(*request.Params, &params)
		c.published.Store(params.URI, params)
		return nil, err
	}
	c.conn = jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(clientEnd, jsonrpc2.VSCodeObjectCodec{}),
		jsonrpc2.HandlerWithError(record))
	t.Cleanup(func() { _ = c.conn.Close() })
	return c
}

func startInitializedServer(t *testing.T) *client {
	t.Helper()
	c := startServer(t)
	require.Zero(t, c.getErrorCode("initialize", object{"capabilities": object{
		"general": object{"positionEncodings": []string{"utf-8"}}, "workspace": object{"workspaceEdit": object{"documentChanges": true}},
	}}))
	return c
}

// getErrorCode returns 0 for a request that succeeds.
func (c *client) getErrorCode(method string, params any) int64 {
	err := c.conn.Call(c.t.Context(), method, params, new(any))
	if err == nil {
		return 0
	}
	var response *jsonrpc2.Error
	require.ErrorAs(c.t, err, &response)
	return response.Code
}

// notify returns once the server has handled the notification.
func (c *client) notify(method string, params any) {
	require.NoError(c.t, c.conn.Notify(c.t.Context(), method, params))
	c.getErrorCode("$/barrier", nil)
}

func (c *client) getURI(name string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(c.directory, name))}).String()
}

func (c *client) writeFile(name, text string) {
	require.NoError(c.t, os.WriteFile(filepath.Join(c.directory, name), []byte(text), 0o600))
}

func (c *client) openFile(name, text string) []protocol.Diagnostic {
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.getURI(name), "version": 7, "text": text}})
	return c.getPublished(name).Diagnostics
}

func (c *client) getPublished(name string) protocol.PublishDiagnosticsParams {
	stored, _ := c.published.Load(c.getURI(name))
	params, _ := stored.(protocol.PublishDiagnosticsParams)
	return params
}

type versionedAction struct {
	Edit struct {
		DocumentChanges []struct {
			TextDocument struct {
				URI     string
				Version *int
			}
			Edits []protocol.TextEdit
		}
	}
}

func (c *client) listActions(name string, only ...string) (actions []versionedAction) {
	require.NoError(c.t, c.conn.Call(c.t.Context(), "textDocument/codeAction", object{
		"textDocument": object{"uri": c.getURI(name)}, "context": object{"diagnostics": []any{}, "only": only},
		"range": protocol.Range{End: protocol.Position{Line: 99}},
	}, &actions))
	return actions
}

func TestLifecycleErrorCodes(t *testing.T) {
	c := startServer(t)
	for _, method := range []string{"textDocument/hover", "shutdown", "unknown/method"} {
		assert.EqualValues(t, -32002, c.getErrorCode(method, object{}), method)
	}
	assert.Nil(t, c.openFile("producer.properties", misspeltProducer), "a notification before initialize is dropped")

	require.Zero(t, c.getErrorCode("initialize", object{"capabilities": object{}}))
	assert.EqualValues(t, jsonrpc2.CodeInvalidRequest, c.getErrorCode("initialize", object{}))
	assert.EqualValues(t, jsonrpc2.CodeMethodNotFound, c.getErrorCode("$/unknown", nil))
	assert.EqualValues(t, jsonrpc2.CodeMethodNotFound, c.getErrorCode("textDocument/rename", object{}))
	assert.EqualValues(t, jsonrpc2.CodeInvalidParams, c.getErrorCode("textDocument/hover", object{"position": "x"}))
	c.notify("$/cancelRequest", object{"id": 1})

	require.Zero(t, c.getErrorCode("shutdown", nil))
	for _, method := range []string{"textDocument/hover", "shutdown", "initialize"} {
		assert.EqualValues(t, jsonrpc2.CodeInvalidRequest, c.getErrorCode(method, object{}), method)
	}
	require.NoError(t, c.conn.Notify(t.Context(), "exit", nil))
	assert.NoError(t, <-c.serveError)
}

func TestExitWithoutShutdown(t *testing.T) {
	for _, c := range []*client{startServer(t), startInitializedServer(t)} {
		require.NoError(t, c.conn.Notify(t.Context(), "exit", nil))
		assert.ErrorIs(t, <-c.serveError, lsp.ErrExitWithoutShutdown)
	}
}

func TestQuickFixesAreFilteredAndVersioned(t *testing.T) {
	c := startInitializedServer(t)
	require.NotEmpty(t, c.openFile("producer.properties", misspeltProducer))
	assert.EqualValues(t, 7, *c.getPublished("producer.properties").Version)
	assert.Empty(t, c.listActions("producer.properties", "source.fixAll", "refactor"))

	c.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": c.getURI("producer.properties"), "version": 8},
		"contentChanges": []object{{"text": "\n" + misspeltProducer}},
	})
	change := c.listActions("producer.properties", "quickfix")[0].Edit.DocumentChanges[0]
	assert.Equal(t, 8, *change.TextDocument.Version)
	assert.EqualValues(t, 2, change.Edits[0].Range.Start.Line)

	c.notify("textDocument/didClose", object{"textDocument": object{"uri": c.getURI("producer.properties")}})
	assert.Empty(t, c.getPublished("producer.properties").Diagnostics)
}

func TestQuickFixFollowsAFileThatChangedOnDisk(t *testing.T) {
	const topic, producer = "max.message.bytes=1000000\n", "bootstrap.servers=b:9092\nmax.request.size=5000000\n"
	c := startInitializedServer(t)
	c.writeFile("topic.properties", topic)
	c.writeFile("producer.properties", producer)
	c.openFile("topic.properties", topic)
	c.writeFile("producer.properties", "# one\n# two\n"+producer)
	var editedLines []uint32
	for _, action := range c.listActions("topic.properties") {
		for _, change := range action.Edit.DocumentChanges {
			if change.TextDocument.URI == c.getURI("producer.properties") {
				assert.Nil(t, change.TextDocument.Version)
				editedLines = append(editedLines, change.Edits[0].Range.Start.Line)
			}
		}
	}
	assert.Equal(t, []uint32{3}, editedLines)
}

func TestInvalidWorkloadIsShownOnlyInKafkaFiles(t *testing.T) {
	c := startInitializedServer(t)
	c.writeFile("sluice.yaml", "traffic:\n  peakEventsPerSecond: 20.000\n")
	diagnostics := c.openFile("producer.properties", misspeltProducer)
	require.Len(t, diagnostics, 1)
	assert.Equal(t, "Not evaluated: sluice.yaml has an error on line 2.", diagnostics[0].Message)
	assert.Empty(t, c.openFile("nginx.conf", "worker_processes 4;\n"))
}
