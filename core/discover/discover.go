// Package discover tells a front end which files to read, since the core reads none itself.
package discover

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/diagnose/sniff"
	"github.com/sluice/sluice/core/internal/forms"
	"github.com/sluice/sluice/core/internal/limits"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/workload"
)

// Candidate reports whether a file met in a folder is worth reading, by its name alone.
func Candidate(name string) bool { return forms.Candidate(name) }

// IsConfigName reports whether a file that could not be read is Kafka's, Flume's or sluice's configuration, by its name alone.
func IsConfigName(name string) bool {
	base := strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/")))
	isProperties := slices.Contains([]string{".properties", ".conf"}, path.Ext(base))
	return workload.IsFile(name) || isProperties && (assemble.RoleOfName(base) != "" || source.ContainsOne(base, "kafka", "flume"))
}

// IsLimitError reports whether err is that of a file that exceeds an input limit.
func IsLimitError(err error) bool {
	_, isLimitError := errors.AsType[*limits.Error](err)
	return isLimitError
}

// IsLog reports whether a file that starts with these bytes is a log, which may be read as a stream.
func IsLog(start []byte) bool { return sniff.Role(source.New("", string(start)).Text) == settings.Log }

// LargestFile is the limit on a config's size, in bytes.
func LargestFile() int64 { return int64(limits.FileSize.Most) }

// CheckSize refuses a file that is too large to be a config, so that it need not be read.
func CheckSize(name string, bytes int64) error {
	return limits.FileSize.Check(name, int(min(bytes, LargestFile()+1)))
}

// Listed returns the globs by which a sluice.yaml lists its pipeline's files, relative to its
// folder. Any other file, and one that cannot be parsed, lists none.
func Listed(name, content string) []string {
	if !workload.IsFile(name) {
		return nil
	}
	w, err := workload.Parse(name, content)
	if err != nil {
		return nil
	}
	return w.Files
}
