package report

// Status is the outcome of evaluating a component or a whole request.
type Status string

const (
	// Pass means that the configuration was parsed and modelled, and has no error or warning.
	Pass Status = "pass"
	// Fail means that there is an error or a warning, or that Tune cannot reach the target throughput.
	Fail Status = "fail"
	// NotEvaluated means that nothing failed, but that something required for a pass was not parsed or modelled.
	NotEvaluated Status = "not-evaluated"
)

// Counts are the numbers of findings by severity.
type Counts struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Notes    int `json:"notes"`
}

// CountFindings counts findings by severity.
func CountFindings(findings []Finding) (counts Counts) {
	for i := range findings {
		switch findings[i].Severity {
		case Error:
			counts.Errors++
		case Warning:
			counts.Warnings++
		case Note:
			counts.Notes++
		}
	}
	return counts
}

// Skipped is a file, a document, a component or a key that was not evaluated.
type Skipped struct {
	// File is empty for an entry about a whole pipeline.
	File string `json:"file,omitempty"`
	// Line starts at 1. It is 0 for an entry about a whole file or pipeline.
	Line int `json:"line,omitempty"`
	// Component is a label such as `broker` or `sink "k1"`, or the name of a service or a resource.
	Component string     `json:"component,omitempty"`
	Key       string     `json:"key,omitempty"`
	Reason    SkipReason `json:"reason"`
	// Message is one sentence that names what was not evaluated and why.
	Message string `json:"message"`
	// PreventsPass marks an entry that makes the outcome NotEvaluated where it would otherwise be Pass.
	PreventsPass bool `json:"preventsPass,omitempty"`
}

// SkipReason is the code for why something was not evaluated.
type SkipReason string

// Reasons that apply to a whole file.
const (
	// SkipUnrecognised is for a file that contains no Kafka or Flume configuration, log or metrics.
	SkipUnrecognised SkipReason = "unrecognised"
	// SkipUnreadable is for a file or a directory that could not be opened or read.
	SkipUnreadable SkipReason = "unreadable"
	// SkipLimitExceeded is for a file that exceeds an input limit, such as the maximum size.
	SkipLimitExceeded SkipReason = "limit-exceeded"
	// SkipFileType is for a file that a directory search did not open because of its name or type.
	SkipFileType SkipReason = "file-type"
	// SkipExcluded is for a file that matches `exclude` in sluice.yaml.
	SkipExcluded SkipReason = "excluded"
	// SkipNoSettings is for a file that contains nothing of the role that was given to it.
	SkipNoSettings SkipReason = "no-settings"
)

// Reasons that apply to a document, a component or a key.
const (
	// SkipUnsupported is for Kafka or Flume configuration that no reader parses or no rule covers.
	SkipUnsupported SkipReason = "unsupported"
	// SkipFragment is for a partial configuration, of which only the keys that are present were evaluated.
	SkipFragment SkipReason = "fragment"
	// SkipPlaceholder is for a value that is substituted later, such as ${PASSWORD}.
	SkipPlaceholder SkipReason = "placeholder"
	// SkipPluginKey is for a key that a plugin or a vendor's build defines.
	SkipPluginKey SkipReason = "plugin-key"
	// SkipThroughput is for a component on the path of the stated traffic whose throughput was not modelled.
	SkipThroughput SkipReason = "throughput-not-modelled"
	// SkipDiagnosticInput is for a log, metrics or a lag table in any operation but Diagnose.
	SkipDiagnosticInput SkipReason = "diagnostic-input"
	// SkipNotModelled is for any other question that needs a model or an input that is missing.
	SkipNotModelled SkipReason = "not-modelled"
)

// CoversFile reports whether the reason means that no part of the file was evaluated.
func (r SkipReason) CoversFile() bool {
	switch r {
	case SkipUnrecognised, SkipUnreadable, SkipLimitExceeded, SkipFileType, SkipExcluded, SkipNoSettings:
		return true
	default:
		return false
	}
}
