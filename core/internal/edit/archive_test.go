package edit_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

var update = flag.Bool("update", false, "rewrite the expected results")

var tuneValues = map[string]string{
	"traffic.peakEventsPerSecond": "1000", "traffic.averageEventSize": "1KB", "traffic.maxEventSize": "10MiB", "kafka.retention": "7d",
}

// TestArchives runs the operation in each archive's header. Its file "expected" pins the findings
// that have fixes, the withheld edits and the diff.
func TestArchives(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			var input core.Input
			var expected, operation string
			for _, file := range archive.Files {
				if file.Name == "expected" {
					expected = string(file.Data)
				} else {
					input.Files = append(input.Files, core.File{Name: file.Name, Text: string(file.Data)})
				}
			}
			for line := range strings.Lines(string(archive.Comment)) {
				switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); key {
				case "operation":
					operation = value
				case "kafka":
					input.Versions.Kafka = release.MustParse(value)
				}
			}
			actual := runOperation(t, operation, input)
			if *update {
				archive.Files = append(archive.Files[:len(input.Files)], txtar.File{Name: "expected", Data: []byte(actual)})
				require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o600))
				return
			}
			assert.Equal(t, expected, actual, "if the change is right, run this test with -update")
		})
	}
}

func runOperation(t *testing.T, operation string, input core.Input) string {
	t.Helper()
	switch operation {
	case "fix":
		result, err := core.Fix(core.FixRequest{Input: input})
		require.NoError(t, err)
		return formatFindings("fixed", result.Fixed) + formatFindings("remains", result.Findings) + formatDiff(t, input, result.Files)
	case "tune":
		input.Values = tuneValues
		result, err := core.Tune(core.TuneRequest{Input: input})
		require.NoError(t, err)
		return formatSteps(result.Steps) + formatDiff(t, input, result.Files)
	default:
		require.Equal(t, "upgrade", operation)
		result, err := core.Upgrade(core.UpgradeRequest{Input: input, To: release.Versions{Kafka: release.MustParse("4.1")}})
		require.NoError(t, err)
		for _, file := range result.Files {
			_, err := resolveFile(file)
			require.NoError(t, err)
		}
		return formatSteps(result.Steps) + formatDiff(t, input, result.Files)
	}
}

func formatFindings(label string, findings []report.Finding) string {
	var out strings.Builder
	for _, f := range findings {
		if len(f.Fixes) == 0 && !strings.HasPrefix(f.Rule, "text/") {
			continue
		}
		fmt.Fprintf(&out, "%s %s:%d:%d %s\n", label, f.File, f.Line, f.Column, f.Rule)
		for _, fix := range f.Fixes[:min(len(f.Fixes), 1)] {
			fmt.Fprintf(&out, "  %s (safe: %t, edits: %d)\n", fix.Title, fix.Safe, len(fix.Edits))
			if slices.Contains(f.Details, fix.Withheld) {
				fmt.Fprintf(&out, "  %s\n", fix.Withheld)
			}
		}
	}
	return out.String()
}

func formatSteps(steps []report.Step) string {
	var out strings.Builder
	for _, step := range steps {
		for _, change := range step.Changes {
			if slices.Contains(step.Details, change.Withheld) {
				fmt.Fprintln(&out, change.Withheld)
			}
		}
		if step.Hold != "" {
			fmt.Fprintf(&out, "%s is on hold: %s\n", step.Part, step.Hold)
		}
	}
	return out.String()
}

func formatDiff(t *testing.T, input core.Input, results []core.File) string {
	t.Helper()
	diff, err := core.Diff(input.Files, results)
	require.NoError(t, err)
	return diff
}
