package structured

import (
	"strings"

	"github.com/sluice/sluice/core/internal/forms/container"
	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
)

// InvalidYAML is the rule for a file of ours that no YAML parser takes.
const InvalidYAML = "text/invalid-yaml"

// Invalid reports a syntax error, but only in a text that plainly is ours.
func Invalid(section source.Section, syntax *yamltree.SyntaxError) []*settings.Document {
	text := section.String()
	doc := settings.NewDocument(section, "yaml")
	switch {
	case container.NamesBroker(text), source.ContainsOne(text, "strimzi.io", "server.properties: |"):
		doc.Role = settings.Broker
	case strings.Contains(text, "ConfigMap") && strings.Contains(text, ".channels") && source.ContainsOne(text, ".sources", ".sinks"):
		doc.Role = settings.Flume
	case strings.Contains(text, "spring:") && strings.Contains(text, "kafka:"),
		source.ContainsOne(text, `"bootstrap.servers":`, "\nbootstrap.servers:"):
		doc.Role = settings.Producer
	default:
		return nil
	}
	doc.Partial, doc.FromYAML = true, true
	advice := "Look at the indentation on this line and the next."
	if strings.Contains(source.Indent(section.Text, syntax.Line.Start), "\t") {
		advice = "This line is indented with a tab, and YAML allows only spaces."
	}
	if syntax.IsMerge {
		advice = "Give the anchor at least one key, or remove the merge key."
	}
	doc.Faults = []settings.Fault{{
		Rule: InvalidYAML, Span: syntax.Line, Message: "the text is not valid YAML: " + syntax.Problem,
		Details: []string{"Nothing in it can be read, here or by the real software. " + advice},
	}}
	return []*settings.Document{doc}
}
