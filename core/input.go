package core

import (
	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// File is a config, a log, metrics, a sluice.yaml or a paste of several.
type File struct {
	// Name is a path. Files in one folder make one pipeline, and a name such as
	// producer.properties helps to say what a file is.
	Name string `json:"name"`
	// Text is the content, in any encoding.
	Text string `json:"text,omitempty"`
	// Bytes stands in for Text in JSON, which cannot carry text that is not UTF-8.
	Bytes []byte `json:"bytes,omitempty"`
	// Role overrides what sluice would take the file for: flume, broker, topic, producer,
	// consumer, librdkafka, jvm, workload, log, metrics or lag.
	Role string `json:"role,omitempty"`
	// Discovered marks a file that a directory search found. If it is not recognised, it does not prevent a pass.
	Discovered bool `json:"discovered,omitempty"`
}

// Roles lists what a file can be said to be, in [File].Role.
func Roles() (roles []string) {
	for _, role := range settings.Roles() {
		roles = append(roles, string(role))
	}
	return roles
}

// Content returns Bytes if there are any, else Text.
func (f File) Content() string {
	if len(f.Bytes) > 0 {
		return string(f.Bytes)
	}
	return f.Text
}

// Input is what every operation on a user's files starts from.
type Input struct {
	Files []File `json:"files"`
	// Unread lists the files that the caller found and did not read. They are reported as not evaluated.
	Unread []report.Skipped `json:"unread,omitempty"`
	// Versions are those that the user states. They override any sluice.yaml among the files.
	Versions release.Versions `json:"versions,omitzero"`
	// Workload's fields override those of any sluice.yaml among the files.
	Workload *workload.Workload `json:"workload,omitempty"`
	// Values set workload fields by path, as a form holds them. They override Workload's.
	Values map[string]string `json:"values,omitempty"`
	// Join makes one pipeline of files from different folders.
	Join bool `json:"join,omitempty"`
	// Dir is the folder that relative names start from. It matters only when a name starts with "..".
	Dir string `json:"dir,omitempty"`
}

func (in Input) internal() assemble.Input {
	files := make([]assemble.File, len(in.Files))
	for i, f := range in.Files {
		files[i] = assemble.File{Name: f.Name, Content: f.Content(), Role: settings.Role(f.Role), Discovered: f.Discovered}
	}
	return assemble.Input{
		Files: files, Unread: in.Unread, Dir: in.Dir, Join: in.Join, Versions: in.Versions, Workload: in.Workload, Values: in.Values,
	}
}
