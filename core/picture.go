package core

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/graph"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
)

// PictureRequest asks for a check, with the data to draw what was checked.
type PictureRequest struct {
	Input
	// SkipCheck leaves the result's report empty, which saves most of the time. A dropped node then
	// gives only a general reason.
	SkipCheck bool `json:"skipCheck,omitempty"`
}

// PictureResult is the report of a check, with a diagram for each of its pipelines.
type PictureResult struct {
	report.Report
	Diagrams []report.Diagram `json:"diagrams"`
}

// Picture checks configs, and also describes each pipeline as it is wired, with its rates, its
// bottleneck and its size chain.
func Picture(request PictureRequest) (_ *PictureResult, err error) {
	defer check.Guard(&err)
	if request.SkipCheck {
		pipelines, skipped, err := assemble.Load(request.internal())
		if err != nil {
			return nil, err
		}
		result := &PictureResult{Report: judge(nil), Diagrams: uncheckedDiagrams(pipelines)}
		check.AddSkippedFiles(&result.Report, skipped)
		check.Conclude(&result.Report)
		return result, nil
	}
	result := &PictureResult{Diagrams: []report.Diagram{}}
	var lock sync.Mutex
	r, err := check.Run(request.internal(), check.Options{Visit: func(pass *rule.Pass, _ *report.Pipeline) {
		diagram := graph.Of(pass)
		lock.Lock()
		defer lock.Unlock()
		result.Diagrams = append(result.Diagrams, diagram)
	}})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(result.Diagrams, func(a, b report.Diagram) int { return cmp.Compare(a.Pipeline, b.Pipeline) })
	result.Report = *r
	check.Conclude(&result.Report)
	check.LimitFindings(&result.Report)
	return result, nil
}

func uncheckedDiagrams(pipelines []*pipeline.Pipeline) []report.Diagram {
	diagrams := make([]report.Diagram, len(pipelines))
	for i, p := range pipelines {
		diagrams[i] = graph.Of(&rule.Pass{Pipeline: p})
	}
	return diagrams
}
