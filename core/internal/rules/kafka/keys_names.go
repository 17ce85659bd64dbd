package kafka

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/spell"
)

// readElsewhere reports whether a key outside the component's table has a well-known reader: Kafka
// under a prefix, a bundled plugin, or a widespread third-party one.
func (c part) readElsewhere(key string) bool {
	schemaRegistry := hasAnyPrefix(key, "schema.registry.", "basic.auth.", "bearer.auth.")
	switch c.Component {
	case catalog.Topic:
		return hasAnyPrefix(key, "confluent.", "redpanda.")
	case catalog.Librdkafka:
		return schemaRegistry || hasAnyPrefix(key, "go.", "dotnet.", "js.", "confluent.monitoring.", "default.topic.config") ||
			strings.HasSuffix(key, "_cb") || key == "on_delivery" || key == "on_commit" || key == "logger" || c.Line("plugin.library.paths") != nil
	case catalog.Broker:
		if c.Version.AtLeast("4.0") && c.Line("process.roles") == nil && strings.HasPrefix(key, "zookeeper.") && c.Line("zookeeper.connect") != nil {
			return true // kafka/zookeeper-removed speaks for them all.
		}
		return hasAnyPrefix(key, "listener.name.", "config.providers", "confluent.", "kafka.metrics.", "kafka.csv.metrics.", "authorizer.zookeeper.",
			"remote.log.metadata.", "rsm.config.", "rlmm.config.", "cruise.control.", "strimzi.", "opa.authorizer.", "ldap.", "kafka.rest.",
			"kafka.timeline.", "kafka.ganglia.", "external.kafka.", "kafka.http.metrics.", "metrics.context.", "client.quota.callback.static.") ||
			keynames.IsAuthorizerKey(key)
	default:
		return schemaRegistry || hasAnyPrefix(key, "config.providers", "confluent.", "spring.", "apicurio.", "specific.", "avro.", "json.", "auto.register.",
			"use.latest.", "key.subject.", "value.subject.", "metrics.context.", "oauth.", "key.serializer.", "value.serializer.", "key.deserializer.",
			"value.deserializer.", "serializer.encoding", "deserializer.encoding", "kafka.metrics.", "internal.", "default.list.") && key != "key.serializer.class"
	}
}

// loadsPlugin reports whether the config names a class of someone else's, which may read keys of its own.
func (c part) loadsPlugin() bool {
	for _, s := range c.Settings {
		key := c.KeyOf(s)
		namesClass := strings.Contains(key, ".class") || strings.HasSuffix(key, "serializer") || key == "metric.reporters"
		if class := c.Written(s).Text; namesClass && class != "" && !hasAnyPrefix(class, "org.apache.kafka.", "kafka.") {
			return true
		}
	}
	return false
}

// hasProgramKeys reports whether the file also configures the user's program, which may then add settings in code.
func (c part) hasProgramKeys() bool {
	return slices.ContainsFunc(c.Settings, func(s *settings.Setting) bool {
		key := c.KeyOf(s)
		if len(catalog.History(c.Component, key)) > 0 || c.readElsewhere(key) || c.inKafkaNamespace(key) {
			return false
		}
		_, misspelt := c.nearestKey(key)
		return !misspelt
	})
}

// inKafkaNamespace reports whether a key starts with the same two words as one of the component's own.
func (c part) inKafkaNamespace(key string) bool {
	words := strings.SplitAfterN(key, ".", 3)
	if len(words) < 3 {
		return false
	}
	names, prefix := catalog.Names(c.Component), words[0]+words[1]
	i, _ := slices.BinarySearch(names, prefix)
	return i < len(names) && strings.HasPrefix(names[i], prefix)
}

// nearestKey finds the key that a word misspells: by a few letters, by its separators or by the
// order of its words.
func (c part) nearestKey(word string) (string, bool) {
	usable := func(name string) bool {
		facts, known := c.facts(name)
		return known && !facts.Is("internal") && !facts.Is("callback")
	}
	names := catalog.Names(c.Component)
	own := lettersOf(word)
	for _, name := range names {
		if gap := len(name) - own.count; gap > 0 && gap == strings.Count(name, ".") && lettersOf(name) == own &&
			(withoutSeparators(name) == withoutSeparators(word) || sortedWords(name) == sortedWords(word)) && usable(name) {
			return name, true
		}
	}
	const tries = 3
	for range tries {
		name, found := spell.Nearest(word, names)
		if !found {
			return "", false
		}
		if usable(name) {
			return cmp.Or(c.completed(word), name), true
		}
		names = slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
	}
	return "", false
}

// completed returns the one key that a word is short of by its last part, or "". That outweighs a
// key of like spelling: advertised.host is advertised.host.name, not advertised.port.
func (c part) completed(word string) string {
	names, prefix := catalog.Names(c.Component), word+"."
	i, _ := slices.BinarySearch(names, prefix)
	extends := func(i int) bool { return i < len(names) && strings.HasPrefix(names[i], prefix) }
	if extends(i) && !extends(i+1) && !strings.Contains(names[i][len(prefix):], ".") && c.Facts(names[i]) != nil {
		return names[i]
	}
	return ""
}

func isSeparator(r rune) bool { return r == '.' || r == '_' || r == '-' }

// letters is the same for two keys that differ only in their separators, case or order. It is far
// cheaper to compare than they are.
type letters struct{ count, sum int }

func lettersOf(key string) (l letters) {
	for i := range len(key) {
		if !isSeparator(rune(key[i])) {
			l.count, l.sum = l.count+1, l.sum+int(key[i]|0x20)
		}
	}
	return l
}

func withoutSeparators(key string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(key, isSeparator), ""))
}

func sortedWords(key string) string {
	words := strings.FieldsFunc(key, isSeparator)
	slices.Sort(words)
	return strings.Join(words, ".")
}
