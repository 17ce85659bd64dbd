// Package schema makes sluice's JSON Schemas from the Go types and the key catalog.
package schema

import (
	"encoding"
	"reflect"

	"github.com/invopop/jsonschema"

	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// newReflector describes types as encoding/json writes them. Comments maps Go names to their docs.
func newReflector(comments map[string]string) *jsonschema.Reflector {
	return &jsonschema.Reflector{Anonymous: true, CommentMap: comments, Mapper: mapType, Namer: uniqueNames()}
}

func mapType(t reflect.Type) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[report.Severity]():
		return oneOf(report.Error, report.Warning, report.Note)
	case reflect.TypeFor[report.Status]():
		return oneOf(report.Pass, report.Fail, report.NotEvaluated)
	case reflect.TypeFor[report.Direction]():
		return oneOf(report.Increasing, report.Decreasing, report.Unchanged, report.UnknownDirection)
	case reflect.TypeFor[report.Basis]():
		return oneOf(report.Stated, report.Proved, report.Assumed, report.Inferred)
	case reflect.TypeFor[release.Product]():
		return oneOf(release.Products()...)
	}
	if t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return &jsonschema.Schema{Type: "string"}
	}
	return nil
}

func oneOf[Word ~string](words ...Word) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	for _, word := range words {
		s.Enum = append(s.Enum, string(word))
	}
	return s
}
