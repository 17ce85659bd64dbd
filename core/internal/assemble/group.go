// Package assemble turns files into pipelines: it groups them, says what each one is, and settles
// the versions at which they are judged.
package assemble

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/edit"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// File is one input, as bytes.
type File struct {
	Name, Content string
	// Role is the user's word on what the file is, or empty.
	Role settings.Role
	// Discovered marks a file that a directory search found, as opposed to one that the user named.
	Discovered bool
}

// Input is everything that decides which pipelines there are.
type Input struct {
	Files []File
	// Unread lists the files that the caller did not read.
	Unread []report.Skipped
	// Dir is the folder that relative names start from.
	Dir string
	// Join makes one pipeline of files from different folders.
	Join bool
	// Versions and Workload override what any sluice.yaml says.
	Versions release.Versions
	Workload *workload.Workload
	// Values set fields by path, on top of both.
	Values map[string]string
	// KeepEmpty keeps a file that has a role and no setting of it, as an editor needs for completion.
	KeepEmpty bool
	// Proved holds versions proved by evidence outside Files, such as a streamed log.
	Proved release.Versions
}

// Group is the files of one pipeline, not yet read.
type Group struct {
	Name  string
	Files []File

	input   *Input
	project *project
	fileSet *edit.FileSet
	// skipped lists the unread and excluded files. A group that has any has no Files.
	skipped []report.Skipped
}

// Groups sorts files into pipelines, in name order: those that a sluice.yaml lists, and the rest by folder.
func Groups(in Input) ([]*Group, error) {
	if err := catalog.ValidateVersions(in.Versions.Or(in.Workload.Versions())); err != nil {
		return nil, err
	}
	projects, err := readProjects(&in)
	if err != nil {
		return nil, err
	}
	groups := map[string]*Group{}
	fileSet := edit.NewFileSet(in.ListEditableFiles())
	add := func(name string, p *project, file File) {
		if groups[name] == nil {
			groups[name] = &Group{Name: name, input: &in, fileSet: fileSet}
		}
		group := groups[name]
		group.Files, group.project = append(group.Files, file), cmp.Or(group.project, p)
	}
	skipped := slices.Clone(in.Unread)
	seen := make(map[string]bool, len(in.Files))
	for _, file := range in.Files {
		if seen[file.Name] {
			return nil, fmt.Errorf("two files are named %q: give each a name of its own", file.Name)
		}
		seen[file.Name] = true
		location := in.Locate(file.Name)
		nearest := projects.nearest(path.Dir(location))
		if nearest.excludes(location) {
			skipped = append(skipped, skipExcluded(file))
			continue
		}
		file.Role = cmp.Or(file.Role, nearest.roleOf(location))
		switch listing := projects.listing(location); {
		case in.Join:
			add(".", nearest, file)
		case len(listing) == 0:
			add(path.Dir(slashed(file.Name)), nearest, file)
		default:
			for _, p := range listing {
				add(p.name, p, file)
			}
		}
	}
	if len(skipped) > 0 {
		groups[""] = &Group{input: &in, skipped: skipped}
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b *Group) int { return cmp.Compare(a.Name, b.Name) }), nil
}

// Load builds the pipeline of every group. It also returns the files that are in no pipeline, each with the reason.
func Load(in Input) (pipelines []*pipeline.Pipeline, skipped []report.Skipped, err error) {
	groups, err := Groups(in)
	if err != nil {
		return nil, nil, err
	}
	for _, group := range groups {
		p, others, err := group.Build()
		if err != nil {
			return nil, nil, err
		}
		if skipped = append(skipped, others...); p != nil {
			pipelines = append(pipelines, p)
		}
	}
	return pipelines, skipped, nil
}

// ListEditableFiles returns Files as edit.Apply takes them.
func (in *Input) ListEditableFiles() []edit.File {
	files := make([]edit.File, len(in.Files))
	for i, file := range in.Files {
		files[i] = edit.File{Name: file.Name, Content: file.Content, Role: file.Role}
	}
	return files
}

// Locate turns a name into an absolute path with forward slashes.
func (in *Input) Locate(name string) string {
	name = slashed(name)
	if isWindowsRooted := len(name) > 2 && name[1:3] == ":/"; isWindowsRooted || path.IsAbs(name) {
		return path.Join("/", name)
	}
	return path.Join("/", slashed(in.Dir), name)
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }
