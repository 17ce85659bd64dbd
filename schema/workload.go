package schema

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

// Workload describes sluice.yaml. Its shape comes from the Go type, and each field's facts from the
// table that the parser uses.
func Workload() *jsonschema.Schema {
	reflector := newReflector(nil)
	reflector.DoNotReference = true
	s := reflector.ReflectFromType(reflect.TypeFor[workload.Workload]())
	describeSection(s, "")
	s.Properties.Set("$schema", &jsonschema.Schema{Type: "string", Description: "Where this schema is. sluice passes over it."})
	s.Version, s.Title, s.Description = draft7, "sluice.yaml", "The traffic, versions and assumptions that sluice plans for and checks against."
	return s
}

func describeSection(section *jsonschema.Schema, prefix string) {
	allowTypes(section, "object", "null")
	for pair := section.Properties.Oldest(); pair != nil; pair = pair.Next() {
		switch field, isField := workload.FieldAt(prefix + pair.Key); {
		case isField:
			pair.Value = fieldSchema(field)
		case pair.Value.Items != nil:
			describeSection(pair.Value.Items, prefix+pair.Key+"[].")
			allowTypes(pair.Value, "array", "null")
			pair.Value.MaxItems = new(uint64(workload.MostStreams))
		default:
			describeSection(pair.Value, prefix+pair.Key+".")
		}
	}
}

// number is the start of every quantity. The units after it are as package units reads them.
// These patterns match the shape of a quantity. The core also rejects ambiguous numbers, such as 20.000.
const (
	number          = `[0-9０-９.][0-9０-９.,_．，'’ ]*([eE][+-]?[0-9]+)?\s*`
	chineseMultiple = `[十百千]?[万萬]|[千亿億]`
	timeUnit        = `[A-Za-zµ周天日小时分钟毫秒]+`
	byteRateUnit    = `([kKmMgGtTpP][iI]?)?B(ps|\s*/\s*` + timeUnit + `)|[KMGTP]i/` + timeUnit +
		`|[kKmMgGtT](bps|[bB][iI][tT]s?/` + timeUnit + `)`
	eventRateUnit = `([kKM]|` + chineseMultiple + `)?\s*(events|messages|records|msgs?|eps|条)?\s*(/\s*` + timeUnit + `)?`
)

func fieldSchema(f workload.Field) *jsonschema.Schema {
	s := &jsonschema.Schema{Title: f.Title, Description: f.Description}
	if f.Automatic != "" {
		s.Description += " Default: " + strings.TrimSuffix(f.Automatic, ".") + "."
	}
	if f.Min != "" {
		s.Description += " From " + f.Min + " to " + f.Max + "."
	}
	if f.Default != "" {
		s.Default = typed(f.Default)
	}
	if f.Example != "" {
		s.Examples = []any{typed(f.Example)}
	}
	quantity := func(pattern, hint string, types ...string) {
		s.Pattern = `^\s*(` + pattern + `)?\s*$`
		allowTypes(s, append(types, "string", "null")...)
		s.Extras["patternErrorMessage"] = "Write it like " + hint + "."
		s.Minimum, s.Maximum = bareBound(f, f.Min), bareBound(f, f.Max)
	}
	switch f.Kind {
	case workload.KindCount:
		quantity(number+`(`+chineseMultiple+`)?`, "12", "integer")
	case workload.KindRate:
		unit := eventRateUnit
		if strings.HasSuffix(f.Path, ".peakEventsPerSecond") {
			unit += `|` + byteRateUnit
		}
		quantity(number+`(`+unit+`)`, "20000, 20k or 3M/h", "number")
	case workload.KindBytes:
		quantity(number+`(([kKmMgGtTpP][iI]?)?[bB]|[kKmMgGtTpP]i|字节|`+anyCase("byte")+`s?)?`, "800B, 1KB or 64KiB", "number")
	case workload.KindByteRate:
		quantity(number+`(`+byteRateUnit+`)?`, "250MB/s or 10Gbit/s", "number")
	case workload.KindDuration, workload.KindPercent:
		if f.Kind == workload.KindDuration {
			quantity(`0|(`+number+timeUnit+`\s*)+`, "20ms, 5s, 10m, 72h or 7d", "number")
		} else {
			quantity(`0|`+number+`%`, "70%", "number")
		}
		s.Maximum = "0" // Only zero needs no unit.
	case workload.KindVersion:
		quantity(`v?[0-9]+(\.[0-9]+){0,3}`, "3.9 or 1.11.0", "number")
	case workload.KindChoice:
		s.AnyOf = append(words(f.Choices, true), &jsonschema.Schema{Type: "null"})
		if f.Path == "producer.acks" {
			s.AnyOf = append(s.AnyOf, words([]string{"-1"}, false)...)
		}
	case workload.KindText:
		s.Pattern, s.MaxLength = f.Pattern, new(uint64(f.MaxLength))
		allowTypes(s, "string", "number", "null")
	case workload.KindList:
		s.Items = &jsonschema.Schema{Type: "string"}
		allowTypes(s, "array", "null")
	case workload.KindMap:
		s.AdditionalProperties = oneOf(f.Choices...)
		allowTypes(s, "object", "null")
		if f.Path == "rules" {
			s.Properties = jsonschema.NewProperties()
			for _, r := range core.Rules() {
				level := oneOf(f.Choices...)
				level.Description = r.Summary
				s.Properties.Set(r.ID, level)
			}
		}
	}
	return s
}

// bareBound gives a bound in the unit that a bare number has.
func bareBound(f workload.Field, bound string) json.Number {
	var n float64
	switch f.Kind {
	case workload.KindBytes:
		bytes, _ := units.ParseBytes(bound)
		n = float64(bytes)
	case workload.KindByteRate:
		rate, _ := units.ParseByteRate(bound)
		n = float64(rate)
	case workload.KindDuration:
		duration, _ := units.ParseDuration(bound)
		n = float64(duration)
	default:
		rate, _ := units.ParseRate(strings.TrimSuffix(bound, "%"))
		n = float64(rate)
	}
	if bound == "" {
		return ""
	}
	return json.Number(strconv.FormatFloat(n, 'f', -1, 64))
}
