package report

// Replan is the difference between a planned directory and its next plan. It contains no text from a manual edit of a config.
type Replan struct {
	// Migrated is true if the directory had no lock file, so that its state was inferred from the files.
	Migrated bool `json:"migrated,omitempty"`
	// Fields are the inputs and derived values that change. A stream's path has its topic in the brackets.
	Fields    []FieldChange `json:"fields,omitempty"`
	Files     []FileChange  `json:"files,omitempty"`
	Conflicts []Conflict    `json:"conflicts,omitempty"`
	// Steps put the change into service, in order.
	Steps []Step `json:"steps,omitempty"`
	// Diff has the removed and added settings of each changed file. It omits comments and manual edits, so it is no patch.
	Diff string `json:"diff,omitempty"`
}

// FileAction is what a replan does to a file.
type FileAction string

// The actions. A replaced file is one that no plan wrote.
const (
	FileAdded     FileAction = "added"
	FileChanged   FileAction = "changed"
	FileUnchanged FileAction = "unchanged"
	FileReplaced  FileAction = "replaced"
	FileRemoved   FileAction = "removed"
)

// FileChange is the effect of a replan on one file.
type FileChange struct {
	Name   string     `json:"name"`
	Action FileAction `json:"action"`
	// MovedFrom is the previous name of a file that moves.
	MovedFrom string          `json:"movedFrom,omitempty"`
	Settings  []SettingChange `json:"settings,omitempty"`
	// EditCount is the number of manual edits in the file.
	EditCount int `json:"editCount,omitempty"`
	// InheritedCount is the number of edits that new components, commands or a new file get from their existing siblings.
	InheritedCount int `json:"inheritedCount,omitempty"`
}

// SettingChange is a generated value before and after a replan. Empty text means unset.
type SettingChange struct {
	Key    string `json:"key"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// ConflictKind says how a manual edit and the new plan disagree.
type ConflictKind string

// The kinds of conflict. In the first four the manual edit is kept. In the others it is only in the backup.
const (
	ChangedByBoth          ConflictKind = "changed-by-both"
	DeletedByUser          ConflictKind = "deleted-by-user"
	RemovedByPlan          ConflictKind = "removed-by-plan"
	EditedComponentRemoved ConflictKind = "edited-component-removed"
	OverriddenByFlag       ConflictKind = "overridden-by-flag"
	EditedFileRemoved      ConflictKind = "edited-file-removed"
	EditedStreamRemoved    ConflictKind = "edited-stream-removed"
)

// Conflict is a manual edit that the new plan disagrees with.
type Conflict struct {
	Kind ConflictKind `json:"kind"`
	File string       `json:"file"`
	Key  string       `json:"key,omitempty"`
	// Planned is the value that the new plan has for Key.
	Planned string `json:"planned,omitempty"`
	Message string `json:"message"`
}

// OutputFile is the new content of one file of a planned directory, with the user's edits merged in.
type OutputFile struct {
	Name, Text string
	Executable bool
	// HasEdits is true if Text has manual edits, which may be secrets.
	HasEdits bool
	// IsMoved is true if Text comes from a file of another name.
	IsMoved bool
	// Remove is true for a file that only the previous plan has.
	Remove bool
}
