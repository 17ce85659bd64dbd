// Package report holds what sluice's operations return: findings, fixes, ordered steps, and the
// account of what was and was not checked. It is plain data, and its JSON form is a public contract.
package report

import "strings"

// Severity says how much a finding matters.
type Severity string

const (
	// Error means that the real software refuses to start, drops a component or is certain to fail.
	Error Severity = "error"
	// Warning means that it runs but ignores a setting, loses, duplicates or stalls data by
	// mistake, or cannot carry the stated traffic.
	Warning Severity = "warning"
	// Note is advice, or the size of a risk that comes with a deliberate choice.
	Note Severity = "note"
)

// AtLeast reports whether s is as severe as floor.
func (s Severity) AtLeast(floor Severity) bool { return s.Rank() >= floor.Rank() }

// Rank orders severities: 3 for an error down to 1 for a note, and 0 for anything else.
func (s Severity) Rank() int {
	switch s {
	case Error:
		return 3
	case Warning:
		return 2
	case Note:
		return 1
	default:
		return 0
	}
}

// Place is a range in a file. Lines and columns start at 1 and count code points. The end is exclusive.
type Place struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
}

// Finding is one mistake or one piece of advice.
type Finding struct {
	// Rule is the rule's id, such as "flume/batch-exceeds-transaction".
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Place
	// Key is the setting at fault, with its Flume prefix. It is empty for a fault of a whole file.
	Key string `json:"key"`
	// Message says what is wrong, in one sentence.
	Message string `json:"message"`
	// Details say what will happen, show the working and give the remedy.
	Details []string `json:"details,omitempty"`
	// Excerpt is the line at Place, with secrets masked.
	Excerpt string    `json:"excerpt,omitempty"`
	Related []Related `json:"related,omitempty"`
	// Fixes are alternatives, best first.
	Fixes []Fix `json:"fixes,omitempty"`
	// Leads marks a finding to deal with before the others of its severity.
	Leads bool `json:"leads,omitempty"`
	// Count is how many times a log repeats the finding.
	Count int `json:"count,omitempty"`
}

// Text is the message and the details, a line each.
func (f Finding) Text() string { return strings.Join(append([]string{f.Message}, f.Details...), "\n") }

// Related is another place that takes part in a finding.
type Related struct {
	Place
	Key     string `json:"key,omitempty"`
	Message string `json:"message"`
	Excerpt string `json:"excerpt,omitempty"`
}

// Fix is one way to clear a finding.
type Fix struct {
	// Title starts with a verb.
	Title string `json:"title"`
	// Safe fixes leave runtime behaviour unchanged on every release that the input could be for.
	Safe    bool     `json:"safe"`
	Changes []Change `json:"changes,omitempty"`
	// Edits make the changes in the user's own text. They do not overlap. There are none when the
	// text cannot be edited, as with a config that a log printed.
	Edits []Edit `json:"edits,omitempty"`
	// Withheld, if not empty, says why the edits failed verification. Such a fix has no edits and is not safe.
	Withheld string `json:"withheld,omitempty"`
}

// Change is one setting's effective value before and after. Empty text means unset or not known.
type Change struct {
	File string `json:"file"`
	// Part names the component, such as `broker` or `sink "k1"`.
	Part string `json:"part"`
	Key  string `json:"key"`
	// NewKey is set when the key is renamed.
	NewKey string `json:"newKey,omitempty"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Withheld, if not empty, says why a step has no edit for this change.
	Withheld string `json:"withheld,omitempty"`
}

// Edit replaces a range of a file with text.
type Edit struct {
	Place
	// Start and End are offsets into the file's bytes, once a UTF-16 file is decoded to UTF-8.
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
	// ToUTF8 saves a UTF-16 file as UTF-8. Otherwise a file keeps its encoding.
	ToUTF8 bool `json:"toUtf8,omitempty"`
	// Intent declares the changes to the file's resolved content, in a format that is internal to sluice.
	// An edit without it may change only the entries whose own text it touches.
	Intent string `json:"intent,omitempty"`
}
