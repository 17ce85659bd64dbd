package assemble

import (
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/forms/structured"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/internal/spell"
)

// classify gives a document its role: the user's or the form's word, then its name unless the keys
// plainly say otherwise, then its keys. It returns nothing for a document that is none of ours, and
// two for a client file that serves a producer and a consumer.
func classify(doc *settings.Document, librdkafkaStated bool) []*settings.Document {
	switch {
	case doc.Role != "":
	case isFlume(doc):
		doc.Role = settings.Flume
	case isOtherKafkaSoftware(doc):
		doc.Role = settings.Other
	default:
		return classifyKafka(doc, librdkafkaStated)
	}
	return []*settings.Document{doc}
}

func classifyKafka(doc *settings.Document, librdkafkaStated bool) []*settings.Document {
	name := doc.File.Name
	if strings.Contains(doc.Name, ".") {
		name = doc.Name
	}
	named := roleByName(name)
	if named != 0 && !librdkafkaStated && plainlyFitsName(takeCensus(doc.Settings, named), named) {
		doc.Role = named.role()
		return []*settings.Document{doc}
	}
	keys := takeCensus(doc.Settings, producer|consumer|broker|topic|librdkafka)
	best, most := keys.best()
	switch best &= -best; { // The first of a tie.
	case named&(broker|topic) == 0 && isLibrdkafka(keys, most, librdkafkaStated), named == 0 && mixesClientFamilies(keys):
		doc.Role = settings.Librdkafka
	case named != 0 && fitsName(keys, named, most):
		doc.Role = named.role()
	case best == 0 || !looksLikeKafka(keys, best):
		return nil
	case best&(producer|consumer) != 0:
		return splitClient(doc, keys, best)
	default:
		doc.Role = best.role()
	}
	return []*settings.Document{doc}
}

// RoleOfName returns the role that a file's name alone suggests, or "".
func RoleOfName(name string) settings.Role {
	if named := roleByName(name); named != 0 {
		return named.role()
	}
	return ""
}

func roleByName(name string) roleSet {
	name = strings.ToLower(path.Base(slashed(name)))
	switch produces, consumes := strings.Contains(name, "producer"), strings.Contains(name, "consumer"); {
	case source.ContainsOne(name, "rdkafka", "kcat", "kafkacat"):
		return librdkafka
	case produces && consumes:
		return 0
	case produces:
		return producer
	case consumes:
		return consumer
	case strings.Contains(name, "topic"):
		return topic
	case source.ContainsOne(name, "server", "broker", "controller"):
		return broker
	default:
		return 0
	}
}

// plainlyFitsName settles the usual case without the other roles' tables: the named role knows most
// of the keys, and the rest are no sign of another kind of client.
func plainlyFitsName(keys census, named roleSet) bool {
	return keys.telling(named) > 0 && 2*keys.known(named) > len(keys) &&
		!slices.ContainsFunc(keys, func(key censusKey) bool { return key.roles == 0 && knows(librdkafka, key.name) })
}

// fitsName is false only where the content plainly is something else: another role knows far more
// of the keys, a client says where the broker is, or the keys are not Kafka's at all, as in a
// game's server.properties.
func fitsName(keys census, named roleSet, most int) bool {
	const fewKeys = 8
	switch known := keys.known(named); {
	case most >= 2*known+3, named == broker && most > known && keys.has("bootstrap.servers"):
		return false
	case keys.telling(named) > 0:
		return true
	case len(keys) == 0 || len(keys) > fewKeys:
		return false
	}
	return !slices.ContainsFunc(keys, func(key censusKey) bool {
		_, near := spell.Nearest(key.name, catalog.Names(catalog.Component(named.role())))
		return (key.name == "port" || key.roles&named == 0) && (!key.telling || !near && most == 0)
	})
}

// looksLikeKafka guards against other programs' files, which share words such as "retries" with Kafka.
func looksLikeKafka(keys census, role roleSet) bool {
	telling := keys.telling(role)
	return keys.has("bootstrap.servers") || keys.has("metadata.broker.list") || telling > 0 && 2*keys.known(role) >= len(keys) || telling >= 4
}

// isLibrdkafka holds when librdkafka knows as many keys as any role does, and either the user stated
// its version or it alone knows them all.
func isLibrdkafka(keys census, most int, stated bool) bool {
	if keys.known(librdkafka) < most || !looksLikeKafka(keys, librdkafka) {
		return false
	}
	own, javaOnly := keys.count(librdkafka, producer|consumer|broker), keys.count(producer|consumer, librdkafka)
	if stated {
		return own > 0 || javaOnly == 0
	}
	return own > javaOnly && keys.known(broker) < most
}

// mixesClientFamilies holds for bootstrap.servers beside keys of the Scala clients, which only
// librdkafka reads together.
func mixesClientFamilies(keys census) bool {
	return keys.has("bootstrap.servers") && keys.known(librdkafka) == len(keys) && slices.ContainsFunc(keys, func(key censusKey) bool {
		return !keynames.Knows(catalog.Producer, key.name) && !keynames.Knows(catalog.Consumer, key.name)
	})
}

// splitClient handles an unnamed client file. Programs often hand one file to a producer and a
// consumer, so each side gets the shared keys and its own.
func splitClient(doc *settings.Document, keys census, best roleSet) []*settings.Document {
	other := (producer | consumer) &^ best
	if doc.Role = best.role(); keys.count(other, best) == 0 {
		// With only shared keys it may as well serve an admin tool, so nothing is required of it.
		doc.Partial = doc.Partial || keys.known(best) == keys.known(other)
		return []*settings.Document{doc}
	}
	all, second := doc.Settings, *doc
	doc.Settings, second.Settings, second.Role, second.Faults = nil, nil, other.role(), nil
	for i, key := range keys {
		if key.roles&other != 0 {
			second.Settings = append(second.Settings, all[i])
		}
		if key.roles&other == 0 || key.roles&best != 0 {
			doc.Settings = append(doc.Settings, all[i])
		}
	}
	return []*settings.Document{doc, &second}
}

// hasContentOfRole reports whether doc has a key of its role, or a likely typo of one. Roles without settings always do.
func hasContentOfRole(doc *settings.Document) bool {
	roleIndex := slices.Index(kafkaRoles[:], doc.Role)
	switch {
	case len(doc.Facts) > 0, slices.ContainsFunc(doc.Faults, func(fault settings.Fault) bool { return fault.Rule == structured.InvalidYAML }):
		return true
	case doc.Role == settings.Flume:
		return slices.ContainsFunc(doc.Settings, func(s *settings.Setting) bool { return keynames.FlumeKind(s.Key) > 0 })
	case doc.Role == settings.JVM:
		return len(doc.Settings) > 0
	case roleIndex < 0:
		return true
	}
	if slices.ContainsFunc(doc.Settings, func(s *settings.Setting) bool { return knows(1<<roleIndex, s.Key) }) {
		return true
	}
	const maxTypoLookups = 20
	names := catalog.Names(catalog.Component(doc.Role))
	return slices.ContainsFunc(doc.Settings[:min(len(doc.Settings), maxTypoLookups)], func(s *settings.Setting) bool {
		_, isTypo := spell.Nearest(s.Key, names)
		return isTypo
	})
}
