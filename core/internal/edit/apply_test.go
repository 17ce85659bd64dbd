package edit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/editor"
	"github.com/sluice/sluice/core/report"
)

func TestApplyComparesResolvedContentWithIntent(t *testing.T) {
	const anchored = "a: &n 1\nb: *n\nc: 3\n"
	for _, c := range []struct{ title, name, text, old, replacement, intent, expectedError string }{
		{"undeclared, own entry", "f.yaml", anchored, "3", "4", "", ""},
		{"undeclared, new entry", "f.yaml", anchored, "3\n", "3\nd: 4\n", "", ""},
		{"undeclared, through an alias", "f.yaml", anchored, "1", "2", "", "would also change b in f.yaml"},
		{"undeclared, through a reference", "f.env", "A=1\nB=${A}\n", "1", "2", "", "would also change B in f.env"},
		{"undeclared, into the next line", "f.sh", "A=1\nrun x\n", "1", "'1", "", "would also change a command in f.sh"},
		{"undeclared, here-document", "f.sh", "A=1\ncat <<EOF\n$A\nEOF\n", "1", "2", "", "would also change a command in f.sh"},
		{"undeclared, relaxed binding", "f.properties", "spring.a-b=1\nc=${spring.aB}\n", "1", "2", "", "would also change c in"},
		{"undeclared, container argument", "f.yaml", "kind: Pod\nenv: [{name: A, value: x}]\nargs: [$(A)]\n", "x", "y", "", "Pod/.args"},
		{"every alias declared", "f.yaml", anchored, "1", "2", `set "a" "2"` + "\n" + `set "b" "2"`, ""},
		{"another value", "f.yaml", anchored, "3", "4", `set "c" "5"`, "would also change c in f.yaml"},
		{"no effect", "f.properties", "a=1\na=3\n", "1", "2", `set "a" "2"`, "would not have the intended effect on a"},
		{"merged key exposed", "f.yaml", "x-a: &a {k: 1}\nb:\n  <<: *a\n  k: 1\n", "  k: 1\n", "", `remove "b.k" ""`, "effect on b.k"},
		{"duplicate YAML key", "f.yaml", "a: 1\nb: 1\n", "a", "b", `rename "a" "b"`, "effect on b"},
		{"malformed intent", "f.yaml", anchored, "3", "4", "set c", "intent is malformed"},
		{"unknown operation", "f.yaml", anchored, "3", "4", `move "c" "d"`, `unknown operation "move"`},
	} {
		t.Run(c.title, func(t *testing.T) {
			start := strings.Index(c.text, c.old)
			edit := report.Edit{File: c.name, Start: start, End: start + len(c.old), Text: c.replacement, Intent: c.intent}
			files, err := core.Apply([]core.File{{Name: c.name, Text: c.text}}, []report.Edit{edit})
			if c.expectedError != "" {
				require.ErrorContains(t, err, c.expectedError)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, strings.Replace(c.text, c.old, c.replacement, 1), files[0].Text)
		})
	}
}

func TestEditorsOfferNoWithheldFix(t *testing.T) {
	text := "KAFKA_NODE_ID=1\nKAFKA_LOG_RETENTION_HOUR=4\nKAFKA_NUM_NETWORK_THREAD=4\nWORKERS=${KAFKA_NUM_NETWORK_THREAD}\n"
	list, err := editor.Diagnostics(editor.Request{File: "kafka.env", Files: []core.File{{Name: "kafka.env", Text: text}}})
	require.NoError(t, err)
	require.Len(t, list.Diagnostics, 2)
	assert.Empty(t, list.Diagnostics[1].Fixes)
	assert.Contains(t, list.Diagnostics[1].Message, "would also change WORKERS")
	assert.Len(t, list.Diagnostics[0].Fixes, 1)
}

// The parse budget would withhold most of these fixes if each cost a parse of its own.
func TestThousandsOfFixesAreVerifiedInBatches(t *testing.T) {
	const serviceCount = 400
	var text strings.Builder
	text.WriteString("x-common: &common\n  KAFKA_ZOOKEEPER_CONNECT: zk:2181\nservices:\n")
	for i := range serviceCount {
		fmt.Fprintf(&text, "  k%d:\n    image: confluentinc/cp-kafka:7.5.0\n    environment:\n      <<: *common\n", i)
		fmt.Fprintf(&text, "      KAFKA_BROKER_ID: %d\n%s", i, strings.Repeat("      KAFKA_NUM_IO_THREADS: 8\n", 6))
	}
	result, err := core.Fix(core.FixRequest{Files: []core.File{{Name: "compose.yaml", Text: text.String()}}, OneRelease: true})
	require.NoError(t, err)
	assert.Len(t, result.Fixed, 5*serviceCount)
	assert.Len(t, result.Steps, 5*serviceCount)
}
