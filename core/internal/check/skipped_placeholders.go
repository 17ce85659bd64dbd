package check

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/report"
)

// structuralKeys decide which components exist and how they connect. Most rules cannot run without their values.
var structuralKeys = []string{
	"process.roles", "listeners", "controller.quorum.voters", "controller.listener.names", "listener.security.protocol.map",
	"sources", "channels", "sinks", "type", "channel",
}

// startupKeys are the other keys without which a Kafka node or client cannot start or connect.
var startupKeys = []string{
	"broker.id", "node.id", "zookeeper.connect", "controller.quorum.bootstrap.servers", "advertised.listeners",
	"inter.broker.listener.name", "log.dirs", "bootstrap.servers", "metadata.broker.list",
}

func isRequiredKafkaKey(key string) bool {
	return slices.Contains(structuralKeys, key) || slices.Contains(startupKeys, key)
}

func (list *skipList) addPlaceholders(doc *settings.Document, required map[*settings.Setting]bool) {
	var requiredEntries, otherEntries []report.Skipped
	for _, setting := range doc.Settings {
		switch {
		case setting.Implied() || !setting.Placeholder && !settings.HasPlaceholder(setting.Key):
		case required[setting]:
			entry := newKeyEntry(setting, getComponentName(doc), report.SkipPlaceholder, "%s in %s is required, and is still a placeholder.")
			entry.PreventsPass = true
			requiredEntries = append(requiredEntries, entry)
		default:
			entry := newKeyEntry(setting, getComponentName(doc), report.SkipPlaceholder, "%s in %s is left to a placeholder.")
			otherEntries = append(otherEntries, entry)
		}
	}
	list.addKeys(requiredEntries, "%s cannot pass while required values are placeholders: %s.", describeDocument(doc))
	list.addKeys(otherEntries, "%s leaves %s to a placeholder.", describeDocument(doc))
}

// findRequiredPlaceholders returns the placeholders that prevent a pass: an unfilled template expression in a required
// key, and a runtime reference such as ${NAME} only where it is the whole value of a structural key.
func findRequiredPlaceholders(p *pipeline.Pipeline) map[*settings.Setting]bool {
	required := map[*settings.Setting]bool{}
	configs := p.Configs()
	for _, agent := range p.Agents {
		configs = append(configs, agent.Config)
	}
	for _, config := range configs {
		for _, setting := range config.Settings {
			if !setting.Placeholder {
				continue
			}
			key := config.KeyOf(setting)
			if isTemplateExpression(setting.File.Slice(setting.ValueSpan)) {
				facts, _ := config.Key(key)
				required[setting] = isRequiredKafkaKey(key) || facts.Is("required")
			} else {
				required[setting] = slices.Contains(structuralKeys, key) && isSingleReference(strings.TrimSpace(setting.Value))
			}
		}
	}
	return required
}

// isTemplateExpression reports whether text has a placeholder that must be replaced before the file is deployed.
func isTemplateExpression(text string) bool {
	return source.ContainsOne(text, "{{", "<%") || settings.HasPlaceholder(text) && !source.ContainsOne(text, "$", "#{", "_COMMAND}")
}

func isSingleReference(value string) bool {
	end := strings.IndexAny(value, "})")
	return strings.HasPrefix(value, "$") && (end < 0 || end == len(value)-1)
}

// hasOnlyPlaceholders reports whether doc sets keys and none of them has a known value.
func hasOnlyPlaceholders(doc *settings.Document) bool {
	isKnown := func(setting *settings.Setting) bool { return !setting.Placeholder && !setting.Implied() }
	return len(doc.Settings) > 0 && len(doc.Facts) == 0 && !slices.ContainsFunc(doc.Settings, isKnown)
}
