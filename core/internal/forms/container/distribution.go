package container

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/release"
)

// Distribution is what an upgrade needs to know about a family of broker images, from its Dockerfile and start scripts.
type Distribution struct {
	// ClusterIDVariable gives the id with which the start script formats storage in KRaft mode.
	ClusterIDVariable string
	// DataDirectory exists in the image, and is writable by its user.
	DataDirectory string
	// LogDirectory is the value of log.dirs for a volume at DataDirectory.
	LogDirectory string
	// DeclaresVolume is true if the Dockerfile makes DataDirectory a VOLUME.
	DeclaresVolume bool
	// Owner is the uid:gid that the broker runs as.
	Owner string
	// ToolFormat gives the command of a Kafka tool from its name, such as kafka-features. It is empty for an image without tools.
	ToolFormat string
	// SupportsZooKeeper is false if the start script fails without process.roles.
	SupportsZooKeeper bool
	// HasOwnSecurityVariables is true if the start script configures TLS and SASL from variables that name no broker key.
	HasOwnSecurityVariables bool
	// LastLine is the last Kafka line with a public image, or zero for a distribution that still publishes them.
	LastLine release.Version

	family     family
	repository string
}

// bitnamiReleases has the last release of each line in bitnami/containers before its images moved to bitnamilegacy.
var bitnamiReleases = []string{"2.8.1", "3.0.2", "3.1.2", "3.2.3", "3.3.2", "3.4.1", "3.5.2", "3.6.2", "3.7.1", "3.8.1", "3.9.0", "4.0.0"}

// FindDistribution returns the distribution of an image reference. It reports false for an unrecognised image.
func FindDistribution(reference string) (Distribution, bool) {
	img := parseImage(reference)
	var d Distribution
	switch img.family {
	case apache:
		d = Distribution{ClusterIDVariable: "CLUSTER_ID", DataDirectory: "/var/lib/kafka/data", DeclaresVolume: true, Owner: "1000:0"}
		if path.Base(img.name) == "kafka" {
			d.ToolFormat = "/opt/kafka/bin/%s.sh"
		}
	case confluent:
		d = Distribution{
			ClusterIDVariable: "CLUSTER_ID", DataDirectory: "/var/lib/kafka/data", DeclaresVolume: true, Owner: "1000:0",
			ToolFormat: "%s", SupportsZooKeeper: true,
		}
	case bitnami:
		d = Distribution{
			ClusterIDVariable: "KAFKA_KRAFT_CLUSTER_ID", DataDirectory: "/bitnami/kafka", Owner: "1001:0",
			ToolFormat: "%s.sh", SupportsZooKeeper: true, HasOwnSecurityVariables: true, LogDirectory: "/bitnami/kafka/data",
			LastLine: release.MustParse("4.0"),
		}
	case wurstmeister:
		d = Distribution{SupportsZooKeeper: true, LastLine: release.MustParse("2.8")}
	default:
		return d, false
	}
	d.LogDirectory = cmp.Or(d.LogDirectory, d.DataDirectory)
	d.family, d.repository = img.family, trimTag(reference)
	return d, true
}

// trimTag removes the tag and the digest of an image reference.
func trimTag(reference string) string {
	reference, _, _ = strings.Cut(reference, "@")
	if colon := strings.LastIndexByte(reference, ':'); colon > strings.LastIndexByte(reference, '/') {
		return reference[:colon]
	}
	return reference
}

// Repository returns the image reference without its tag.
func (d Distribution) Repository() string { return d.repository }

// GetVariable returns the variable that sets a broker key, or "" if none can.
func (d Distribution) GetVariable(key string) string { return d.family.variable(key) }

// FindImage returns the distribution's image for the line of a Kafka release, in the same registry, with the release that it contains.
// It reports false if no such image is known.
func (d Distribution) FindImage(kafka release.Version) (reference string, contained release.Version, found bool) {
	switch d.family {
	case apache:
		reference, found = d.findApacheImage(kafka)
	case confluent:
		reference, found = d.findConfluentImage(kafka)
	case bitnami:
		reference, found = d.findBitnamiImage(kafka)
	default:
	}
	return reference, parseImage(reference).version, found
}

func (d Distribution) findApacheImage(kafka release.Version) (string, bool) {
	tag := kafka.String()
	if kafka == kafka.Truncate(2) {
		tag += ".0"
	}
	return d.repository + ":" + tag, kafka.AtLeast("3.7")
}

// findConfluentImage names the first patch release, since Confluent's patch numbers do not follow Kafka's.
func (d Distribution) findConfluentImage(kafka release.Version) (string, bool) {
	platform, found := catalog.FindConfluentLine(kafka)
	if path.Base(d.repository) == "cp-enterprise-kafka" {
		return "", false // The repository no longer builds it.
	}
	if platform == release.MustParse("7.9") {
		return d.repository + ":7.9.4", true // A migration should run on a later release than Kafka 3.9.0.
	}
	return d.repository + ":" + platform.String() + ".0", found
}

func (d Distribution) findBitnamiImage(kafka release.Version) (string, bool) {
	i := slices.IndexFunc(bitnamiReleases, func(tag string) bool { return release.MustParse(tag).Within(kafka.Truncate(2)) })
	if i < 0 {
		return "", false
	}
	repository := d.repository
	for _, registry := range []string{"", "docker.io/"} {
		if repository == registry+"bitnami/kafka" {
			repository = registry + "bitnamilegacy/kafka"
		}
	}
	return repository + ":" + bitnamiReleases[i], true
}
