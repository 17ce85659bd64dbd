package report

import "github.com/sluice/sluice/core/release"

// Upgrade is the sequence of complete configs from one release to a later one.
type Upgrade struct {
	// Sources has the source and target release of each product that is upgraded.
	Sources []UpgradeSource `json:"sources,omitempty"`
	// Stages are in execution order. Each is finished on every node before the next begins.
	Stages []Stage `json:"stages"`
	// Next is the number, from 1, of the first stage that changes a file. It is 0 if no stage does.
	Next int `json:"next,omitempty"`
	// Inputs lists the values that the stages use and that only the user knows, supplied or not.
	Inputs []UpgradeInput `json:"inputs,omitempty"`
	// Steps put each file of the last stage into service.
	Steps []Step `json:"steps,omitempty"`
	// Changes are the settings renamed, rewritten, added and removed between the given files and the last stage.
	Changes []Change `json:"changes"`
	// Edits make Changes in the user's own text. They are those of all Steps, on hold or not.
	Edits []Edit `json:"edits"`
	// Needs says what only the user can supply, a sentence each.
	Needs []string `json:"needs"`
	// Blocked is true when a component would stop working with the target release.
	Blocked bool `json:"blocked"`
	// KeepPresent says why the given files cannot be replaced by those of the last stage in one step, or is empty.
	KeepPresent string `json:"keepPresent,omitempty"`
}

// UpgradeSource is the release that a product is upgraded from.
type UpgradeSource struct {
	Product release.Product `json:"product"`
	From    release.Version `json:"from"`
	To      release.Version `json:"to"`
	Basis   Basis           `json:"basis"`
	// Evidence is the setting behind an Inferred basis, as "key=value".
	Evidence string `json:"evidence,omitempty"`
	// Summary states all of the above in one sentence.
	Summary string `json:"summary"`
}

// UpgradeInput is a value that only the user knows.
type UpgradeInput struct {
	// Name is the key in the request's Inputs.
	Name string `json:"name"`
	// Description is a noun phrase, such as "the id of the running cluster".
	Description string `json:"description"`
	Example     string `json:"example,omitempty"`
	// Placeholder is what the stages contain until the value is supplied. It is empty for an input with a default.
	Placeholder string `json:"placeholder,omitempty"`
	// Secret marks a value that a front end must not display or store.
	Secret   bool `json:"secret,omitempty"`
	Supplied bool `json:"supplied,omitempty"`
}

// Stage is one complete state of the configs, with the procedure that puts it into service.
type Stage struct {
	// ID names the kind of stage, such as "raise-protocol". It is unique in an upgrade, and valid as a directory name.
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	Details []string `json:"details,omitempty"`
	// Release is what each product runs once the stage is finished. The files are checked at these versions.
	Release release.Versions `json:"release,omitzero"`
	// Settings are the values that this stage adds or changes, as "key=value", with secrets masked.
	Settings []string `json:"settings,omitempty"`
	// Commands are shell lines. They run before the nodes in Restarts start.
	Commands []string `json:"commands,omitempty"`
	// Restarts names the files whose nodes start or restart, in order.
	Restarts []string `json:"restarts,omitempty"`
	// NoReturn marks the stage after which there is no going back to the one before.
	NoReturn bool `json:"noReturn,omitempty"`
	// Files are the complete files of every node, changed or not. They contain the user's secrets, as the originals do.
	Files []StageFile `json:"files,omitempty"`
	// Changed names the Files that differ from the stage before.
	Changed []string `json:"changed,omitempty"`
	// Diff shows those differences, with secrets masked.
	Diff string `json:"diff,omitempty"`
	// Incomplete is true if Missing is not empty.
	Incomplete bool `json:"incomplete,omitempty"`
	// Missing lists the placeholders in Files and Commands, and the changes that could not be made.
	Missing []MissingValue `json:"missing,omitempty"`
	// Errors are the error findings of check on Files at Release.
	Errors []Finding `json:"errors,omitempty"`
	// Hold, if not empty, says why a running agent must be stopped before Files are written.
	Hold string `json:"hold,omitempty"`
}

// StageFile is one file at one stage.
type StageFile struct {
	Name string `json:"name"`
	Text string `json:"text,omitempty"`
	// Bytes replaces Text for content that is not UTF-8.
	Bytes []byte `json:"bytes,omitempty"`
	// Generated marks a file that was not among the given ones, such as a new controller's.
	Generated bool `json:"generated,omitempty"`
}

// Content returns Bytes if there are any, else Text.
func (f StageFile) Content() string {
	if len(f.Bytes) > 0 {
		return string(f.Bytes)
	}
	return f.Text
}

// MissingValue is one reason for which a stage is incomplete.
type MissingValue struct {
	// File is empty for a placeholder in a command.
	File string `json:"file,omitempty"`
	// Placeholder is empty for a change that could not be made.
	Placeholder string `json:"placeholder,omitempty"`
	// Input is the name of the UpgradeInput that supplies the value, if one does.
	Input   string `json:"input,omitempty"`
	Message string `json:"message"`
}
