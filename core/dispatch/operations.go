package dispatch

import (
	"sync"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/editor"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/workload"
)

// Operations lists what can be called. Callers must not modify it.
func Operations() []Operation { return operations() }

var operations = sync.OnceValue(func() []Operation {
	return []Operation{
		operation("check", core.Check),
		operation("fix", core.Fix),
		operation("diagnose", core.Diagnose),
		operation("upgrade", core.Upgrade),
		operation("diagnostics", editor.Diagnostics),
		operation("complete", editor.Complete),
		operation("hover", editor.Hover),
		operation("definition", editor.Definition),
		operation("neighbours", editor.Neighbours),
		operation("explain", func(r ExplainRequest) (*core.Explanation, error) { return core.Explain(r.Name) }),
		operation("picture", core.Picture),
		operation("tune", core.Tune),
		operation("simulate", core.Simulate),
		operation("apply", apply),
		operation("redact", redact),
		operation("rules", func(Nothing) (RuleList, error) { return RuleList{core.Rules()}, nil }),
		operation("releases", releases),
		operation("plan", core.Plan),
		operation("workload", core.ReadWorkload),
		operation("fields", func(Nothing) (FieldList, error) { return FieldList{workload.Fields()}, nil }),
		operation("formulas", func(Nothing) (FormulaList, error) { return FormulaList{sizing.Formulas()}, nil }),
	}
})

// Nothing is the request of an operation that takes none.
type Nothing struct{}

// ExplainRequest names a rule, a key or a field.
type ExplainRequest struct {
	Name string `json:"name"`
}

// FileList is a request or a result that holds only files.
type FileList struct {
	Files []core.File `json:"files"`
}

// ApplyRequest asks for the edits of a fix to be made.
type ApplyRequest struct {
	Files []core.File   `json:"files"`
	Edits []report.Edit `json:"edits"`
}

func apply(request ApplyRequest) (FileList, error) {
	files, err := core.Apply(request.Files, request.Edits)
	return FileList{files}, err
}

func redact(request FileList) (FileList, error) {
	files, err := core.Redact(request.Files)
	return FileList{files}, err
}

// RuleList is every rule.
type RuleList struct {
	Rules []core.Rule `json:"rules"`
}

// FieldList is every field of a workload.
type FieldList struct {
	Fields []workload.Field `json:"fields"`
}

// FormulaList is every sizing formula.
type FormulaList struct {
	Formulas []sizing.Formula `json:"formulas"`
}

// ProductReleases lists the releases of a product that the catalog knows, oldest first.
type ProductReleases struct {
	Product  release.Product   `json:"product"`
	Title    string            `json:"title"`
	Releases []release.Version `json:"releases"`
}

// ReleaseList is the releases of every product.
type ReleaseList struct {
	Products []ProductReleases `json:"products"`
}

func releases(Nothing) (list ReleaseList, _ error) {
	for _, p := range release.Products() {
		list.Products = append(list.Products, ProductReleases{p, p.Title(), catalog.KnownReleases(p)})
	}
	return list, nil
}
