package container

import (
	"path"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/source"
	"github.com/sluice/sluice/core/release"
)

// family is a way of turning variables into server.properties.
type family int

const (
	// unknown is an image that sluice has no facts about, or variables with no image in sight.
	unknown family = iota
	// apache follows KafkaDockerWrapper.scala and docker/resources/common-scripts/configure in Kafka.
	apache
	// confluent follows the configure script and the template in confluentinc/kafka-images.
	confluent
	// bitnami follows libkafka.sh in bitnami/containers.
	bitnami
	// wurstmeister follows start-kafka.sh in wurstmeister/kafka-docker.
	wurstmeister
	// notBroker is another program that also reads KAFKA_ variables.
	notBroker
)

type image struct {
	family
	name, vendor string
	version      release.Version
}

// parseImage reads a reference such as docker.io/bitnami/kafka:3.4.1-debian-11-r0@sha256:….
func parseImage(reference string) image {
	reference, _, _ = strings.Cut(strings.ToLower(reference), "@")
	name, tag, _ := strings.Cut(path.Base(reference), ":")
	owner := path.Base(path.Dir(reference))
	found := image{name: path.Join(path.Dir(reference), name)}
	switch {
	case name == "cp-kafka":
		found.family, found.version = confluent, platformKafka(tag)
	case name == "cp-server" || name == "cp-enterprise-kafka":
		found.family, found.version, found.vendor = confluent, platformKafka(tag), "Confluent Server"
	case name == "confluent-local":
		found.version = platformKafka(tag)
	case owner == "apache" && (name == "kafka" || name == "kafka-native"):
		found.family, found.version = apache, tagVersion(tag)
	case strings.HasPrefix(owner, "bitnami") && name == "kafka":
		found.family, found.version = bitnami, tagVersion(tag)
	case owner == "wurstmeister" && name == "kafka":
		_, kafka, afterScala := strings.Cut(tag, "-")
		if !afterScala || !strings.HasPrefix(tag, "2.1") || len(kafka) < len("1.0") {
			kafka = tag
		}
		if tag == "" || tag == "latest" {
			kafka = "2.8.1" // The last release that was built.
		}
		found.family, found.version = wurstmeister, tagVersion(kafka)
	case source.ContainsOne(name, "connect", "rest", "registry", "ksql", "mirror", "replicator", "zookeeper", "-ui", "manager", "exporter", "kafdrop", "redpanda"):
		found.family = notBroker
	case reference != "":
		found.vendor = found.name
	}
	if !found.version.IsZero() && catalog.IsKnownMajor(release.Kafka, found.version) {
		found.version = catalog.Resolve(release.Kafka, found.version)
	}
	return found
}

func tagVersion(tag string) release.Version {
	number, _, _ := strings.Cut(tag, "-")
	v, _ := release.Parse(strings.TrimSuffix(strings.TrimSuffix(number, ".arm64"), ".amd64")) // "latest" proves nothing.
	return v
}

// platformKafka returns the Kafka line in a Confluent Platform tag, or else the tag's own version, which no catalog knows.
func platformKafka(tag string) release.Version {
	platform := tagVersion(tag).AsConfluent()
	if !catalog.IsConfluentVersion(release.Kafka, platform) {
		return platform
	}
	return catalog.Resolve(release.Kafka, platform)
}
