// Package limits states how much input sluice takes. Each limit is far above real use, and input
// past one is refused at once, by name.
package limits

import "fmt"

// Limit is the most of one thing that an input may hold.
type Limit struct {
	Name string
	Most int
	Unit string
}

// The limits. Logs are read as a stream and have none.
var (
	FileSize   = Limit{"file size", 8 << 20, "bytes"}
	LineLength = Limit{"line length", 1 << 20, "bytes"}
	Lines      = Limit{"lines in one file", 250_000, "lines"}
	Damage     = Limit{"damaged places in one file", 100_000, "places of one kind"}
	Settings   = Limit{"settings in one file", 100_000, "settings"}
	Parts      = Limit{"configs in one file", 2000, "configs"}
	Components = Limit{"Flume components in one file", 5000, "components"}
	YAMLSize   = Limit{"YAML or JSON size", 2 << 20, "bytes"}
	YAMLDepth  = Limit{"YAML nesting", 100, "levels"}
	YAMLAlias  = Limit{"YAML alias expansion", 100_000, "nodes"}
)

// The limits at which a reader stops without an error. The report lists the rest of the file as not evaluated.
const (
	// MaxDumps bounds the distinct config dumps of a log in which clients restart repeatedly.
	MaxDumps = 500
	// MaxStartCommands bounds the agents of one script, since each repeats the script's variables.
	MaxStartCommands = 64
)

// Error is the refusal of a file that is past a limit.
type Error struct {
	File  string
	Limit Limit
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s is past the limit on %s, which is %d %s", e.File, e.Limit.Name, e.Limit.Most, e.Limit.Unit)
}

// Check refuses a file whose count is past the limit.
func (l Limit) Check(file string, count int) error {
	if count > l.Most {
		return &Error{File: file, Limit: l}
	}
	return nil
}
