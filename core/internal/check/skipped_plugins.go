package check

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/report"
)

// addPluginKeys records the keys that the catalog lacks and that have no finding, such as those of a Schema Registry serializer.
func (list *skipList) addPluginKeys(pass *rule.Pass) {
	type findingKey struct{ file, key string }
	var hasFinding map[findingKey]bool
	isReported := func(setting *settings.Setting) bool {
		if hasFinding == nil {
			hasFinding = make(map[findingKey]bool, len(pass.Findings))
			for i := range pass.Findings {
				hasFinding[findingKey{pass.Findings[i].File, pass.Findings[i].Key}] = true
			}
		}
		return hasFinding[findingKey{setting.File.Name, setting.Key}]
	}
	for _, config := range slices.Concat(pass.Brokers, pass.Topics, pass.AllClients()) {
		var entries, brokerEntries []report.Skipped
		for _, setting := range config.Settings {
			switch {
			case !isPluginKey(config, setting) || isReported(setting) || isReadByRules(config, setting.Key):
			case isBrokerKey(config, setting.Key):
				const format = "%s in %s is a listener or authorizer setting whose value was not validated."
				brokerEntries = append(brokerEntries, newKeyEntry(setting, config.Label, report.SkipPluginKey, format))
			default:
				const format = "%s in %s is not in the key catalog, so its value was not validated."
				entries = append(entries, newKeyEntry(setting, config.Label, report.SkipPluginKey, format))
			}
		}
		list.addKeys(entries, "%s has keys that are not in the key catalog, so their values were not validated: %s.", describeDocument(config.Doc))
		list.addKeys(brokerEntries, "%s has listener or authorizer settings whose values were not validated: %s.", describeDocument(config.Doc))
	}
	for _, agent := range pass.Agents {
		for _, component := range agent.Components() {
			list.addFlumePluginKeys(component)
		}
	}
}

func isPluginKey(config *pipeline.Config, setting *settings.Setting) bool {
	key := config.KeyOf(setting)
	// librdkafka accepts the prefix "topic." before a topic-level key.
	if config.Facts(key) != nil || config.Facts(strings.TrimPrefix(key, "topic.")) != nil {
		return false
	}
	return !setting.Echoed && !setting.Implied() && !setting.Placeholder && !setting.Damaged && !settings.HasPlaceholder(key)
}

// isBrokerKey reports whether key is Kafka's own although the catalog lacks it: a broker key under a listener's prefix, or an authorizer's.
func isBrokerKey(config *pipeline.Config, key string) bool {
	return config.Component == catalog.Broker && (keynames.IsAuthorizerKey(key) || config.Facts(keynames.TrimListenerPrefix(key)) != nil)
}

// isReadByRules reports whether key is one of those broker keys whose values the security rules evaluate.
func isReadByRules(config *pipeline.Config, key string) bool {
	return config.Component == catalog.Broker &&
		slices.Contains([]string{"sasl.jaas.config", "sasl.enabled.mechanisms", "super.users"}, keynames.TrimListenerPrefix(key))
}

// addFlumePluginKeys adds no summary, because the rule flume/unknown-key names each plugin class.
func (list *skipList) addFlumePluginKeys(component *pipeline.Component) {
	if component.Component != "" {
		return
	}
	for _, setting := range component.Unread {
		const format = "%s in %s belongs to a plugin, so its value was not validated."
		list.entries = append(list.entries, newKeyEntry(setting, component.Label, report.SkipPluginKey, format))
	}
}
