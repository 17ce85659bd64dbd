// Package container reads the broker that a container's variables configure, by each image's own naming.
package container

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/forms/dirty"
	"github.com/sluice/sluice/core/internal/forms/jvmflags"
	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/forms/properties"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/internal/spell"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// Read returns the broker and its JVM flags, or nothing if the variables are another program's.
// The image may be empty.
func Read(section source.Section, variables *settings.Document, reference string) []*settings.Document {
	broker := Broker(variables, reference)
	if broker == nil {
		return nil
	}
	jvm := jvmflags.Read(section, variables.Form, release.Kafka, jvmflags.KafkaRuns(section, variables))
	if len(jvm.Settings) == 0 {
		return []*settings.Document{broker}
	}
	jvm.Name, jvm.Proved, jvm.FromYAML = broker.Name, broker.Proved, variables.FromYAML
	return []*settings.Document{broker, jvm}
}

// Broker is Read without the JVM flags. It may return nil.
func Broker(variables *settings.Document, reference string) *settings.Document {
	img := parseImage(reference)
	has := func(test func(name string) bool) bool {
		return slices.ContainsFunc(variables.Settings, func(s *settings.Setting) bool { return test(s.Key) })
	}
	naming := img.family
	if naming == unknown && has(func(name string) bool { return strings.HasPrefix(name, bitnamiPrefix) }) {
		naming = bitnami
	}
	if naming == notBroker || !has(func(name string) bool {
		rest, found := strings.CutPrefix(name, prefix)
		return found && (naming != unknown || naming.isBrokerVariable(rest))
	}) {
		return nil
	}
	doc, translation := settings.Translate(variables, variables.Form, settings.Broker, naming.variable)
	// The images copy a value into server.properties as it stands, so Java's escapes apply.
	translation.Escape = func(value string) string {
		return strings.ReplaceAll(strings.ReplaceAll(value, `\`, `\\`), "\n", `\n`)
	}
	doc.Proved.Kafka, doc.Vendor, doc.Unpinned = img.version, img.vendor, reference != "" && img.version.IsZero()
	for _, written := range variables.Settings {
		key, misnamed := keyOf(written.Key, img.family, naming)
		if key == "" || naming == bitnami && written.Value == "" && !written.Placeholder {
			continue
		}
		s := translation.Take(written, key)
		if raw := s.File.Slice(s.ValueSpan); raw == s.Value && source.IsQuoted(raw) && !strings.Contains(key, "password") {
			s.Value = raw[1 : len(raw)-1]
			doc.Faults = append(doc.Faults, quotesFault(s, variables.Editor.Set(written, s.Value)))
		}
		if strings.Contains(s.Value, `\`) {
			s.Value = properties.Read(source.New("", "key="+s.Value).Whole()).Settings[0].Value
		}
		if misnamed {
			doc.Partial = true
			translation.Unread("the image "+img.name+" does not read "+written.Key, "The broker does not get "+key+" from this line.", translation.Respell(s)...)
		}
	}
	translation.KeepFaults()
	if img.family == bitnami {
		dropOverridden(doc)
	}
	addImplied(doc, variables, img.family)
	return doc
}

// keyOf returns the key that a variable is meant to set, and whether the image misses it.
func keyOf(name string, image, naming family) (key string, misnamed bool) {
	rest, isKafka := strings.CutPrefix(name, prefix)
	bitnamiRest, isBitnami := strings.CutPrefix(name, bitnamiPrefix)
	switch key := naming.key(rest); {
	case !isKafka || isForScripts(name) && !isBitnami:
		return "", false
	case isBitnami:
		return naming.key(bitnamiRest), naming != bitnami
	case naming == bitnami && bitnamiAlias(name) != "":
		return bitnamiAlias(name), false
	case image == bitnami && isBrokerOnly(key) && !strings.HasPrefix(key, "zookeeper."):
		return key, true
	case naming == bitnami, image == unknown && !nearBrokerKey(key):
		return "", false
	default:
		return key, false
	}
}

// nearBrokerKey keeps a misspelt key, and leaves out the other KAFKA_ variables of an env file.
func nearBrokerKey(key string) bool {
	if known := keynames.Knows(catalog.Broker, key); known || len(key) <= len("advertised.host") {
		return known && key != "port"
	}
	_, near := spell.Nearest(key, catalog.Names(catalog.Broker))
	return near
}

// quotesFault reports the quotes in a list's NAME="value", which reach the broker as part of the value.
func quotesFault(s *settings.Setting, edits []report.Edit) settings.Fault {
	fault := settings.Fault{Rule: dirty.QuotedValue, Span: s.ValueSpan, Setting: s, Message: "quotes"}
	for _, edit := range edits {
		fault.Mend = append(fault.Mend, source.ReplacementOf(edit))
		fault.Intent = edit.Intent
	}
	return fault
}

// dropOverridden keeps one of KAFKA_X and KAFKA_CFG_X: the image copies the first over the second.
func dropOverridden(doc *settings.Document) {
	aliased := map[string]bool{}
	isAlias := func(s *settings.Setting) bool { return !strings.HasPrefix(s.File.Slice(s.KeySpan), bitnamiPrefix) }
	for _, s := range doc.Settings {
		aliased[s.Key] = aliased[s.Key] || isAlias(s)
	}
	doc.Settings = slices.DeleteFunc(doc.Settings, func(s *settings.Setting) bool { return aliased[s.Key] && !isAlias(s) })
}
