package flume_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/tools/txtar"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/rules/flume"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
)

func exampleTexts() (texts []string) {
	for _, r := range flume.Rules() {
		for _, example := range r.Examples {
			for _, f := range txtar.Parse([]byte(example.Bad)).Files {
				texts = append(texts, string(f.Data))
			}
		}
	}
	return texts
}

// assertSound judges any text as an agent: no rule may panic, and the edits of a fix may not overlap.
func assertSound(t *testing.T, text string, version uint8) {
	releases := catalog.Releases(release.Flume)
	pipelines, _, err := assemble.Load(assemble.Input{
		Files:    []assemble.File{{Name: "flume.conf", Content: text, Role: settings.Flume}},
		Versions: release.Versions{Flume: releases[int(version)%len(releases)]},
	})
	if err != nil || len(pipelines) == 0 {
		return
	}
	assert.NotPanics(t, func() {
		for _, f := range check.Judge(pipelines[0]).Findings {
			for _, fix := range f.Fixes {
				for i, a := range fix.Edits {
					for _, b := range fix.Edits[:i] {
						assert.False(t, a.Start < b.End && b.Start < a.End, "%s: %s\n%s", f.Rule, fix.Title, text)
					}
				}
			}
		}
	}, text)
}

func FuzzRules(f *testing.F) {
	for i, text := range exampleTexts() {
		f.Add(text, uint8(i))
	}
	f.Fuzz(assertSound)
}

// Lines of different examples, with swapped values, meet in ways that byte mutation seldom finds.
func TestShuffledAgents(t *testing.T) {
	texts := exampleTexts()
	pool := slices.DeleteFunc(strings.Split(strings.Join(texts, ""), "\n"), func(line string) bool { return line == "" })
	slices.Sort(pool)
	pool = append(slices.Compact(pool), "a1.x = ${X}", "a1.x =", "a1.x = -1", "a1.x = %", "a1.x = ,")
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() (key, value string) {
		key, value, _ = strings.Cut(pool[random.IntN(len(pool))], "=")
		return key, value
	}
	for i := range 4000 {
		lines := strings.Split(texts[i%len(texts)], "\n")
		for range 1 + random.IntN(6) {
			at := random.IntN(len(lines))
			key, value := draw()
			own, _, _ := strings.Cut(lines[at], "=")
			switch random.IntN(3) {
			case 0:
				lines[at] = ""
			case 1:
				lines[at] = own + "=" + value
			default:
				lines = append(lines, key+"="+value)
			}
		}
		assertSound(t, strings.Join(lines, "\n"), uint8(random.Uint32()))
	}
}
