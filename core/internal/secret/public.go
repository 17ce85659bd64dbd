package secret

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/spell"
	"github.com/sluice/sluice/core/release"
)

// isPublicKey reports whether the catalog lists a key, under any prefix that Kafka or Flume defines, and not as a secret.
// Only the values of such keys are printed. JVM flags are public, except system properties outside the JVM's and Kafka's own.
func isPublicKey(key string) bool {
	name := trimComponentPrefix(key)
	switch {
	case IsKey(name):
		return false
	case strings.HasPrefix(key, "-D"):
		return hasAnyPrefix(key[len("-D"):], "java.", "javax.", "com.sun.", "sun.", "file.", "user.", "log4j", "flume.", "kafka.",
			"zookeeper.", "properties")
	case strings.HasPrefix(key, "-"):
		return true
	case keynames.FlumeKind(key) >= 0 || strings.Count(key, ".") == 1 && loadFlumeKeys()[key[strings.IndexByte(key, '.')+1:]]:
		return isPublicFlumeKey(key, name)
	default:
		return isPublicKafkaKey(name) || isPublicKafkaKey(trimClientPrefix(name))
	}
}

func isPublicKafkaKey(name string) bool {
	// The catalog types certificates as passwords.
	return keynames.IsKafka(name) && !strings.Contains(name, "store.certificate") || keynames.IsAuthorizerKey(name)
}

func isPublicFlumeKey(key, name string) bool {
	if name == key {
		// The component's name or kind is missing.
		name = key[strings.LastIndexByte(key, '.')+1:]
	}
	if name == "key" || name == "value" {
		return strings.Contains(key, ".interceptors.") && name == "key" // A static interceptor's value can be a token.
	}
	return loadFlumeKeys()[name] || isPublicKafkaKey(trimClientPrefix(name)) || hasAnyPrefix(name,
		"filegroups.", "mapping.", "optional.", "priority.", "hosts.", "charset.port.", "backoff.", "rollback.", "incrementMetrics.",
		"serializers.")
}

// loadFlumeKeys returns the non-secret keys of all Flume types, also without the prefix that users tend to omit.
var loadFlumeKeys = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{}
	for _, component := range catalog.Components() {
		if component.Product() != release.Flume {
			continue
		}
		for _, name := range catalog.Names(component) {
			if !strings.HasSuffix(name, "*") && !IsKey(name) && name != "consumerKey" {
				keys[name] = true
				keys[strings.TrimPrefix(strings.TrimPrefix(name, "hdfs."), "sink.")] = true
			}
		}
	}
	return keys
})

var loadPublicNames = sync.OnceValue(func() []string {
	names := slices.Collect(maps.Keys(loadFlumeKeys()))
	for _, component := range catalog.Components() {
		if component.Product() != release.Flume {
			names = append(names, catalog.Names(component)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
})

// isTypoOfPublicKey reports whether the nearest key in the catalog is a public one, as linger.ms is for linger.m.
func isTypoOfPublicKey(key string) bool {
	name := trimComponentPrefix(key)
	if IsKey(name) {
		return false
	}
	return slices.ContainsFunc(slices.Compact([]string{name, trimClientPrefix(name)}), func(spelling string) bool {
		nearest, found := spell.Nearest(spelling, loadPublicNames())
		return found && !slices.Contains([]string{"key", "value", "command"}, nearest) && !IsKey(nearest)
	})
}

// trimComponentPrefix removes the names that the user chose: of a Flume agent and component, or of a Kafka listener.
func trimComponentPrefix(key string) string {
	if name := keynames.TrimListenerPrefix(key); name != key {
		return name
	}
	kind := keynames.FlumeKind(key)
	if kind < 0 {
		return key
	}
	segments := strings.SplitN(key[kind+1:], ".", 3)
	if len(segments) < 3 {
		return key
	}
	if rest, found := strings.CutPrefix(segments[2], "interceptors."); found {
		if _, name, found := strings.Cut(rest, "."); found {
			return name
		}
	}
	return strings.TrimPrefix(strings.TrimPrefix(segments[2], "selector."), "processor.")
}

func trimClientPrefix(name string) string {
	for _, prefix := range []string{"kafka.", "producer.", "consumer.", "topic."} {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// namesIdentifier reports whether the last word of an unrecognised key says that its value names or describes something.
func namesIdentifier(key string) bool {
	word, _ := cutWord(nil, key)
	return isIdentifierNoun(string(word)) || isIdentifierNoun(strings.TrimSuffix(string(word), "s"))
}

func isIdentifierNoun(word string) bool {
	switch word {
	case "name", "id", "uid", "image", "tag", "digest", "version", "kind", "type", "class", "format", "charset", "encoding", "codec",
		"host", "hostname", "server", "broker", "address", "port", "listener", "voter", "node", "cluster", "region", "zone", "rack",
		"namespace", "service", "topic", "group", "queue", "table", "database", "db", "schema", "index", "bucket", "column", "field",
		"partition", "replica", "user", "username", "file", "path", "dir", "directory", "location", "home", "prefix", "suffix",
		"pattern", "regex", "size", "memory", "opt", "level", "mode":
		return true
	default:
		return false
	}
}
