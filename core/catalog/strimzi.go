package catalog

import (
	"strings"
	"sync"

	"github.com/sluice/sluice/core/release"
)

// StrimziRelease is a release of the Strimzi operator.
type StrimziRelease struct {
	Version release.Version
	// Kafka lists the only values of spec.kafka.version that the operator accepts, oldest first.
	Kafka []release.Version
}

var strimziReleases = sync.OnceValue(func() (all []StrimziRelease) {
	for row := range rowsOf(dataFile("strimzi")) {
		version, supported, _ := strings.Cut(row, "\t")
		operator := StrimziRelease{Version: release.MustParse(version)}
		for _, kafka := range splitCell(supported) {
			operator.Kafka = append(operator.Kafka, release.MustParse(kafka))
		}
		all = append(all, operator)
	}
	return all
})

// ListStrimziReleases returns the operator's releases from 0.22, oldest first. Callers must not modify it.
func ListStrimziReleases() []StrimziRelease { return strimziReleases() }

// GetStrimziMetadataVersion returns the value of spec.kafka.metadataVersion that Strimzi defaults to for a Kafka release.
func GetStrimziMetadataVersion(kafka release.Version) string {
	line := kafka.Truncate(2).String()
	for row := range rowsOf(dataFile("strimzi-metadata")) {
		if strings.HasPrefix(row, line+"-") {
			return row
		}
	}
	return line
}
