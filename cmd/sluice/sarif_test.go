package main

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type sarifRun struct {
	Tool struct {
		Driver struct {
			Rules []struct {
				ID              string
				FullDescription struct{ Text string }
			}
		}
	}
	Results []struct {
		RuleID    string
		RuleIndex int
		Message   struct{ Text string }
	}
	Invocations []struct {
		ExecutionSuccessful        bool
		ToolExecutionNotifications []struct {
			Level      string
			Descriptor struct{ ID string }
			Message    struct{ Text string }
		}
	}
}

func runSARIF(t *testing.T, files map[string]string, arguments ...string) sarifRun {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	var stdout, stderr bytes.Buffer
	run(append(arguments, "--format", "sarif"), nil, &stdout, &stderr)
	var log struct{ Runs []sarifRun }
	require.NoError(t, json.Unmarshal(stdout.Bytes(), &log), stderr.String())
	require.Len(t, log.Runs, 1)
	return log.Runs[0]
}

func TestSARIFEscapesMessagesAndDescribesRules(t *testing.T) {
	files := map[string]string{"producer.properties": "bootstrap.servers=b:1\nlinger.ms=x{0}[a](1)\n"}
	log := runSARIF(t, files, "check", "producer.properties")
	result := log.Results[0]
	assert.Contains(t, result.Message.Text, `x{{0}}\[a\](1)`)
	assert.Equal(t, result.RuleID, log.Tool.Driver.Rules[result.RuleIndex].ID)
	assert.NotEmpty(t, log.Tool.Driver.Rules[result.RuleIndex].FullDescription.Text)
	assert.True(t, log.Invocations[0].ExecutionSuccessful, "a finding is not a failure of the tool")
}

func TestSARIFReportsAFileThatWasNotEvaluated(t *testing.T) {
	files := map[string]string{"producer.properties": "bootstrap.servers=b:1\n", "notes.txt": "hello\n"}
	invocation := runSARIF(t, files, "check", "producer.properties", "notes.txt").Invocations[0]
	assert.False(t, invocation.ExecutionSuccessful)
	notification := invocation.ToolExecutionNotifications[0]
	assert.Equal(t, "error", notification.Level)
	assert.Equal(t, "unrecognised", notification.Descriptor.ID)
	assert.Contains(t, notification.Message.Text, "notes.txt")
}
