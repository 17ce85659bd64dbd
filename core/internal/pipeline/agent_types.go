package pipeline

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/settings"
)

func typeLineOf(prefix string, lines []*settings.Setting) (last *settings.Setting) {
	for _, s := range lines {
		if s.Key[len(prefix):] == "type" {
			last = s
		}
	}
	return last
}

func (a *Agent) typeOf(kind Kind, prefix string, typeLine *settings.Setting, lines []*settings.Setting) (catalog.FlumeType, bool) {
	switch {
	case typeLine != nil && trim(typeLine.Value) != "":
		spelling := trim(typeLine.Value)
		if typeLine.Damaged {
			spelling, _, _ = strings.Cut(strings.TrimSpace(spelling), " ")
		}
		t, ok := catalog.FindFlumeTypeIn(kind, spelling, a.Version)
		// A class that this release lacks may come from a jar of the user's, with keys of its own.
		return t, ok && (t.In(a.Version) || spelling != t.Class || !t.Until.IsZero())
	case kind == Selector && (a.Whole || len(lines) == 0):
		return catalog.FindFlumeType(kind, "replicating")
	case a.Whole:
		return catalog.FlumeType{}, false
	default:
		return typeByKeys(kind, prefix, lines)
	}
}

// typeByKeys tells the type of an excerpt that leaves out its type line.
func typeByKeys(kind Kind, prefix string, lines []*settings.Setting) (catalog.FlumeType, bool) {
	name := ""
	for _, s := range lines {
		switch family, _, _ := strings.Cut(s.Key[len(prefix):], "."); family {
		case "hdfs", "kafka":
			name = family
		case "checkpointDir", "dataDirs":
			name = "file"
		case "capacity", "transactionCapacity", "byteCapacity":
			if name == "" {
				name = "memory"
			}
		}
	}
	types := catalog.AllFlumeTypes(kind)
	if i := slices.IndexFunc(types, func(t catalog.FlumeType) bool { return t.Name == name }); i >= 0 {
		return types[i], true
	}
	return catalog.FlumeType{}, false
}

// isUnloadable reports whether a type can be neither bundled nor, in any likelihood, a plugin's class.
func (c *Component) isUnloadable() bool {
	value := c.Get("type")
	if !value.Known() {
		return false
	}
	spelling := value.Text
	if t, bundled := catalog.FindFlumeTypeIn(c.Kind, spelling, c.Version); bundled {
		return !t.LoadsIn(spelling, c.Version) && c.Type != "" && c.Doc.Vendor == ""
	}
	if _, meant := MeantType(c.Kind, spelling); meant || strings.ContainsAny(spelling, " \t\"',;") {
		return true
	}
	for _, kind := range catalog.FlumeKinds() {
		if _, misplaced := catalog.FindFlumeType(kind, spelling); misplaced {
			return true
		}
	}
	// A class outside any package is rare, and would be written in mixed case.
	hasNoPackage := !strings.ContainsAny(spelling, ".$")
	return hasNoPackage && (spelling[:1] == strings.ToLower(spelling[:1]) || spelling == strings.ToUpper(spelling)) && c.Doc.Vendor == ""
}

// MeantType returns the bundled type that a spelling is a slip for: its class in another case, without
// its package or $Builder, or with a letter or two wrong.
func MeantType(kind Kind, spelling string) (catalog.FlumeType, bool) {
	lower := strings.ToLower(spelling)
	for _, t := range catalog.AllFlumeTypes(kind) {
		class := strings.ToLower(t.Class)
		outer, written := strings.TrimSuffix(class, "$builder"), strings.TrimSuffix(strings.TrimSuffix(lower, "$builder"), ".builder")
		if lower == t.Name || written == outer || written == outer[strings.LastIndexByte(outer, '.')+1:] {
			return t, true
		}
		// A plugin that copies a bundled class often adds to its name, so additions are no slip.
		gap := len(class) - len(lower)
		if gap >= 0 && gap <= 2 && levenshtein.ComputeDistance(lower, class) <= 2 {
			return t, true
		}
		if t.Alias != "" && len(lower) > 3 && len(lower) < len(t.Alias)+3 && levenshtein.ComputeDistance(lower, t.Alias) == 1 {
			return t, true
		}
	}
	return catalog.FlumeType{}, false
}
