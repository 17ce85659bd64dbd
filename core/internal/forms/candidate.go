package forms

import (
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/source"
)

// baseName returns a file's own name in lower case, without the ending of a template.
func baseName(name string) string {
	name = strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/")))
	if ending := path.Ext(name); slices.Contains([]string{".j2", ".jinja", ".jinja2", ".erb", ".tpl", ".tmpl", ".template"}, ending) {
		return strings.TrimSuffix(name, ending)
	}
	return name
}

func isEnvFile(base string) bool {
	return strings.HasSuffix(base, ".env") || strings.HasPrefix(base, ".env.")
}

// Candidate reports whether a file found in a searched folder is worth reading, by its name alone.
// Logs are left out: they are read when they are named.
func Candidate(name string) bool {
	base := baseName(name)
	switch path.Ext(base) {
	case ".properties", ".conf", ".config", ".cfg", ".props", ".yml", ".yaml", ".sh":
		return true
	case ".json", ".txt", ".ini", ".service", "":
		return source.ContainsOne(base, "sluice", "kafka", "flume", "producer", "consumer", "broker", "topic", "dockerfile")
	case ".lock":
		return base == "sluice.lock"
	default:
		return isEnvFile(base)
	}
}

// mayBeOurs is a quick look for any sign of Kafka or Flume, which spares parsing the YAML of a whole repository.
func mayBeOurs(name, text string) bool {
	return source.ContainsOne(name, "kafka", "flume", "producer", "consumer", "broker", "topic", "server") ||
		source.ContainsOne(text, "kafka", "Kafka", "KAFKA_", "flume", ".sources", ".channels", ".sinks", "bootstrap.servers", "broker", "traffic:", `"traffic"`,
			".ms", ".bytes", "acks", "node.id", ".replic", "log.dirs", "group.id", "cleanup.policy", "connector.class", ".properties:", "num.partitions", "compression.type",
			"num.io.", "num.network.", "log.retention", "auto.create.", "auto.offset.", "max.poll.", "enable.idempotence", "max.request.", "zookeeper.connect")
}
