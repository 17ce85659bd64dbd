package catalog

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/core/release"
)

// confluentLine is a minor version of Confluent Platform and the Apache Kafka line that it contains.
type confluentLine struct{ platform, kafka release.Version }

var confluentLines = sync.OnceValue(func() (lines []confluentLine) {
	for row := range rowsOf(dataFile("confluent")) {
		platform, kafka, _ := strings.Cut(row, "\t")
		lines = append(lines, confluentLine{release.MustParse(platform), release.MustParse(kafka)})
	}
	return lines
})

func usesKafkaNumbers(p release.Product) bool { return p == release.Kafka || p == release.Client }

// IsConfluentVersion reports whether v, given as the version of p, is a known Confluent Platform version. Plain numbers
// are Apache Kafka's up to its next major version: 3.3, 4.1 and 5.0 are Confluent Platform's only if written as such.
func IsConfluentVersion(p release.Product, v release.Version) bool {
	if !usesKafkaNumbers(p) || !v.IsConfluent() && v.Major() <= NewestKnown(release.Kafka).Major()+1 {
		return false
	}
	_, found := findConfluentKafka(v)
	return found
}

// findConfluentKafka returns the Kafka line in a Confluent Platform version. Patch numbers do not correspond.
func findConfluentKafka(platform release.Version) (release.Version, bool) {
	lines := confluentLines()
	for _, line := range slices.Backward(lines) {
		if line.platform.Within(platform.Truncate(2)) {
			return line.kafka, true
		}
	}
	// Within the newest major version, the minor versions advance together.
	if last := lines[len(lines)-1]; platform.Major() == last.platform.Major() {
		return release.MustParse(fmt.Sprint(last.kafka.Major(), ".", platform.Minor())), true
	}
	return release.Version{}, false
}

// FindConfluentLine returns the Confluent Platform minor version that contains a Kafka release.
func FindConfluentLine(kafka release.Version) (release.Version, bool) {
	for _, line := range confluentLines() {
		if kafka.Within(line.kafka) {
			return line.platform, true
		}
	}
	return release.Version{}, false
}
