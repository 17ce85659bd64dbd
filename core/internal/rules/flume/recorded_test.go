package flume_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/rules"
	"github.com/sluice/sluice/core/internal/rules/flume"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

func rows(t *testing.T, name string) (all [][]string) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		if line[0] != '#' {
			all = append(all, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
		}
	}
	return all
}

func judge(t testing.TB, versions release.Versions, files ...assemble.File) *rule.Pass {
	t.Helper()
	pipelines, _, err := assemble.Load(assemble.Input{Files: files, Versions: versions})
	require.NoError(t, err)
	require.Len(t, pipelines, 1)
	return check.Judge(pipelines[0])
}

// running lists the components that the model expects to start, as the lab does.
func running(agent *pipeline.Agent) string {
	var names []string
	for _, c := range agent.Components() {
		if !c.Dropped && c.Parent == nil {
			names = append(names, c.Name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

// isRefused reports whether Flume started without something that the agent lists. A channel that
// nothing is bound to does not count.
func isRefused(agent *pipeline.Agent, started string) bool {
	return started == "" || slices.ContainsFunc(agent.Components(), func(c *pipeline.Component) bool {
		isSpare := c.Kind == pipeline.Channel && len(c.Sources)+len(c.Sinks) == 0
		return c.Parent == nil && !isSpare && !slices.Contains(strings.Fields(started), c.Name)
	})
}

func hasError(pass *rule.Pass, stage rule.Stage) bool {
	return slices.ContainsFunc(pass.Findings, func(f report.Finding) bool {
		return f.Severity == report.Error && slices.ContainsFunc(rules.All(), func(r *rule.Rule) bool { return r.ID == f.Rule && r.Stage == stage })
	})
}

func TestExamplesAgreeWithFlume(t *testing.T) {
	recorded := map[string][]string{}
	for _, row := range rows(t, "examples.tsv") {
		recorded[strings.Join(row[:5], " ")] = row[5:]
	}
	for _, r := range flume.Rules() {
		if r.Severity != report.Error || r.SourceOnly != "" {
			continue
		}
		for i, example := range r.Examples {
			for side, archive := range map[string]string{"bad": example.Bad, "good": example.Good} {
				if archive != "" {
					t.Run(fmt.Sprint(r.ID, "/", i, "/", side), func(t *testing.T) { replayExample(t, recorded, r, example, side, archive) })
				}
			}
		}
	}
}

func replayExample(t *testing.T, recorded map[string][]string, r *rule.Rule, example rule.Example, side, archive string) {
	versions := release.Versions{Flume: catalog.Newest(release.Flume)}
	if example.Flume != "" {
		versions.Flume = catalog.Resolve(release.Flume, release.MustParse(example.Flume))
	}
	if example.Kafka != "" {
		versions.Kafka = catalog.Resolve(release.Kafka, release.MustParse(example.Kafka))
	}
	var files []assemble.File
	digest := sha256.New()
	for _, f := range txtar.Parse([]byte(archive)).Files {
		files = append(files, assemble.File{Name: f.Name, Content: string(f.Data)})
		digest.Write(f.Data)
	}
	verdict := recorded[fmt.Sprintf("%s %s %s %s %.4x", r.ID, side, versions.Flume, versions.Kafka, digest.Sum(nil))]
	require.NotNil(t, verdict, "record it: cd lab && go run . flume examples")
	started, trial := verdict[0], verdict[1]
	pass := judge(t, versions, files...)
	agent := pass.Agents[slices.IndexFunc(pass.Agents, func(a *pipeline.Agent) bool { return a.Doc.File.Name == files[0].Name })]
	assert.Equal(t, started, running(agent))
	assert.Equal(t, isRefused(agent, started), hasError(pass, rule.Load))
	if r.Stage == rule.Run || trial != "" {
		assert.Equal(t, map[string]string{"bad": "fails", "good": "delivers"}[side], trial)
	}
}
