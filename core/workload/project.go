package workload

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// Project is the part of sluice.yaml that says what to check, and how strictly.
type Project struct {
	// Files lists the files of this pipeline by glob, relative to sluice.yaml. It joins files from
	// different folders.
	Files []string `json:"files,omitempty"`
	// Exclude lists globs of files to pass over, relative to sluice.yaml.
	Exclude []string `json:"exclude,omitempty"`
	// Roles says what the files that match a glob are: flume, broker, topic, producer, consumer,
	// librdkafka, jvm, workload, log, metrics or lag.
	Roles map[string]string `json:"roles,omitempty"`
	// Rules sets the severity of rules by id: error, warning, note or off.
	Rules map[string]string `json:"rules,omitempty"`
}

// FileNames lists the names under which a workload holds for the files beside and below it. The last is the
// lock file, which only completes a workload beside it.
func FileNames() []string { return []string{"sluice.yaml", "sluice.yml", "sluice.json", LockName} }

// IsFile reports whether a path, with either kind of slash, ends in one of FileNames.
func IsFile(name string) bool {
	return slices.Contains(FileNames(), path.Base(strings.ReplaceAll(name, `\`, "/")))
}

func (p Project) overlaid(top Project) Project {
	if len(top.Files) > 0 {
		p.Files = top.Files
	}
	if len(top.Exclude) > 0 {
		p.Exclude = top.Exclude
	}
	p.Roles, p.Rules = joined(p.Roles, top.Roles), joined(p.Rules, top.Rules)
	return p
}

func joined(base, top map[string]string) map[string]string {
	if len(base) == 0 {
		return top
	}
	both := maps.Clone(base)
	maps.Copy(both, top)
	return both
}
