package catalog

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/release"
)

// FlumeRelocation says where a type is from one release on. Its name is an alias from that release.
type FlumeRelocation struct {
	Since release.Version `json:"since"`
	// Project is the repository under github.com/apache that releases Artifact. It is empty if Flume itself does.
	Project string `json:"project,omitempty"`
	// Artifact is the Maven artifact in the group org.apache.flume.
	Artifact string `json:"artifact"`
	// Class is the class name from that release, which may be unchanged.
	Class string `json:"class"`
}

// RelocationIn returns the type's relocation if it applies to release v, or nil.
func (t FlumeType) RelocationIn(v release.Version) *FlumeRelocation {
	if t.Relocation == nil || v.Compare(t.Relocation.Since) < 0 {
		return nil
	}
	return t.Relocation
}

// IsBundledIn reports whether release v has the type without a jar from a separate project.
func (t FlumeType) IsBundledIn(v release.Version) bool {
	relocation := t.RelocationIn(v)
	return t.In(v) && (relocation == nil || relocation.Project == "")
}

// GetClassIn returns the type's class name in release v.
func (t FlumeType) GetClassIn(v release.Version) string {
	if relocation := t.RelocationIn(v); relocation != nil {
		return relocation.Class
	}
	return t.Class
}

// LoadsIn reports whether release v can load the type by spelling, which FindFlumeTypeIn resolved to t.
func (t FlumeType) LoadsIn(spelling string, v release.Version) bool {
	return t.In(v) && (spelling == t.GetClassIn(v) || strings.EqualFold(spelling, t.Name))
}

// FindFlumeTypeByName returns the type with a FlumeType.Name.
func FindFlumeTypeByName(kind FlumeKind, name string) (FlumeType, bool) {
	types := AllFlumeTypes(kind)
	if i := slices.IndexFunc(types, func(t FlumeType) bool { return t.Name == name }); i >= 0 {
		return types[i], true
	}
	return FlumeType{}, false
}

// FindFlumeTypeIn is FindFlumeType that also resolves the aliases that a relocation adds by release v.
func FindFlumeTypeIn(kind FlumeKind, spelling string, v release.Version) (FlumeType, bool) {
	if t, found := FindFlumeType(kind, spelling); found {
		return t, true
	}
	if t, found := FindFlumeTypeByName(kind, strings.ToLower(spelling)); found && t.RelocationIn(v) != nil {
		return t, true
	}
	return FlumeType{}, false
}

func addRelocations(byKind map[FlumeKind][]FlumeType) {
	for row := range rowsOf(dataFile("flume-relocations")) {
		cell := strings.Split(row, "\t")
		types := byKind[FlumeKind(cell[0])]
		t := &types[slices.IndexFunc(types, func(t FlumeType) bool { return t.Name == cell[1] })]
		t.Relocation = &FlumeRelocation{Since: release.MustParse(cell[2]), Project: cell[3], Artifact: cell[4], Class: t.Class}
		if len(cell) > 5 {
			t.Relocation.Class = "org.apache.flume." + cell[5]
		}
	}
}

// GetFlumeJavaVersion returns the oldest major version of Java that a Flume release runs on.
func GetFlumeJavaVersion(flume release.Version) (java string) {
	for row := range rowsOf(dataFile("flume-java")) {
		if since, major, _ := strings.Cut(row, "\t"); flume.AtLeast(since) {
			java = major
		}
	}
	return java
}
