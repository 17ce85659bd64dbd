package assemble

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/workload"
)

// project is one sluice.yaml. It holds for the files below it, on top of any further up.
type project struct {
	name, dir string
	own       *workload.Workload
	parent    *project
	// roleGlobs are the keys of own.Roles, sorted.
	roleGlobs []string
}

type projects struct {
	byDir map[string]*project
	// byRoot holds, for each folder, the projects with a glob of files that starts from it.
	byRoot map[string][]*project
}

func readProjects(in *Input) (projects, error) {
	all := projects{byDir: map[string]*project{}, byRoot: map[string][]*project{}}
	for _, file := range in.Files {
		if !workload.IsFile(file.Name) || workload.IsLock(file.Name) {
			continue
		}
		own, err := workload.Parse(file.Name, file.Content)
		if err != nil {
			return all, err
		}
		p := &project{name: file.Name, dir: path.Dir(in.Locate(file.Name)), own: own, roleGlobs: slices.Sorted(maps.Keys(own.Roles))}
		all.byDir[p.dir] = p
		for _, glob := range own.Files {
			root, _ := p.resolve(glob)
			all.byRoot[root], all.byRoot[p.dir] = append(all.byRoot[root], p), append(all.byRoot[p.dir], p)
		}
	}
	if err := all.applyLocks(in); err != nil {
		return all, err
	}
	for dir, p := range all.byDir {
		if dir != "/" {
			p.parent = all.nearest(path.Dir(dir))
		}
	}
	return all, nil
}

// applyLocks completes each project with the derived values of the sluice.lock beside it.
func (all projects) applyLocks(in *Input) error {
	for _, file := range in.Files {
		if !workload.IsLock(file.Name) {
			continue
		}
		lock, err := workload.ParseLock(file.Name, file.Content)
		if err != nil {
			return err
		}
		if p := all.byDir[path.Dir(in.Locate(file.Name))]; p != nil {
			p.own = lock.Apply(p.own)
		}
	}
	return nil
}

func (all projects) nearest(dir string) *project {
	for all.byDir[dir] == nil && dir != "/" && len(all.byDir) > 0 {
		dir = path.Dir(dir)
	}
	return all.byDir[dir]
}

// listing returns the projects whose own pipeline a file belongs to.
func (all projects) listing(location string) (found []*project) {
	for dir := location; dir != "/" && len(all.byRoot) > 0; {
		dir = path.Dir(dir)
		for _, p := range all.byRoot[dir] {
			if !slices.Contains(found, p) && (p.matches(location, p.own.Files...) || workload.IsFile(location) && path.Dir(location) == p.dir) {
				found = append(found, p)
			}
		}
	}
	return found
}

// resolve parts a glob into the deepest folder that it names outright, and the pattern below that.
func (p *project) resolve(glob string) (root, pattern string) {
	base, pattern := doublestar.SplitPattern(path.Clean(glob))
	return path.Join(p.dir, base), pattern
}

// matches reports whether a glob names the file or a folder above it.
func (p *project) matches(location string, globs ...string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		root, pattern := p.resolve(glob)
		relative, below := strings.CutPrefix(location, strings.TrimSuffix(root, "/")+"/")
		return below && (doublestar.MatchUnvalidated(pattern, relative) || doublestar.MatchUnvalidated(pattern+"/**", relative))
	})
}

func (p *project) excludes(location string) bool {
	return p != nil && (p.matches(location, p.own.Exclude...) || p.parent.excludes(location))
}

func (p *project) roleOf(location string) settings.Role {
	if p == nil {
		return ""
	}
	for _, glob := range p.roleGlobs {
		if p.matches(location, glob) {
			return settings.Role(p.own.Roles[glob])
		}
	}
	return p.parent.roleOf(location)
}

func (p *project) workload() *workload.Workload {
	if p == nil {
		return nil
	}
	return workload.Overlay(p.parent.workload(), p.own)
}
