package catalog

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/core/release"
)

var releases = sync.OnceValue(func() map[release.Product][]release.Version {
	byProduct := map[release.Product][]release.Version{}
	for row := range rowsOf(dataFile("releases")) {
		cells := strings.Split(row, "\t")
		product := release.Product(cells[0])
		byProduct[product] = append(byProduct[product], release.MustParse(cells[1]))
	}
	byProduct[release.Client] = byProduct[release.Kafka]
	return byProduct
})

// KnownReleases returns the releases that the catalog was made from, oldest first. Callers must not modify it.
func KnownReleases(p release.Product) []release.Version { return releases()[p] }

// NewestKnown returns the last of KnownReleases.
func NewestKnown(p release.Product) release.Version {
	all := KnownReleases(p)
	return all[len(all)-1]
}

// Releases returns the known releases that may be assumed or planned for when no version is stated, oldest first.
// That excludes Flume from 2.0, whose distribution has no Kafka or HDFS component. Callers must not modify it.
func Releases(p release.Product) []release.Version {
	all := KnownReleases(p)
	if p != release.Flume {
		return all
	}
	end := slices.IndexFunc(all, func(v release.Version) bool { return v.Major() >= 2 })
	return all[:end:end]
}

// Newest returns the last of Releases.
func Newest(p release.Product) release.Version {
	all := Releases(p)
	return all[len(all)-1]
}

// Resolve completes a line such as 3.9 to its newest release in the catalog, and maps a Confluent Platform version
// to its Kafka release. A full version, or one that the catalog lacks, is returned as it is.
// The zero version gives Newest.
func Resolve(p release.Product, v release.Version) release.Version {
	if v.IsZero() {
		return Newest(p)
	}
	if IsConfluentVersion(p, v) {
		v, _ = findConfluentKafka(v)
	}
	for _, known := range slices.Backward(KnownReleases(p)) {
		if known.Within(v) {
			return known
		}
	}
	return v
}

// IsKnownMajor reports whether the catalog has a release of p with the major version of v.
func IsKnownMajor(p release.Product, v release.Version) bool {
	return !v.IsConfluent() && v.Major() >= KnownReleases(p)[0].Major() && v.Major() <= NewestKnown(p).Major()
}

// ValidateVersion returns an error if v has a major version that the catalog lacks, since keys and defaults change
// between major versions. The zero version and a newer minor version of a known major version are valid.
func ValidateVersion(p release.Product, v release.Version) error {
	if v.IsZero() || IsKnownMajor(p, v) || IsConfluentVersion(p, v) {
		return nil
	}
	oldest, newest := KnownReleases(p)[0], NewestKnown(p)
	kafka, isPlatformLine := findConfluentKafka(v)
	switch {
	case v.IsConfluent() && usesKafkaNumbers(p):
		return fmt.Errorf("%s is not a known Confluent Platform version: use its Apache Kafka version, from %s to %s", v, oldest, newest)
	case v.IsConfluent():
		return fmt.Errorf("%s is a Confluent Platform version: use the version of %s, from %s to %s", v, p.Title(), oldest, newest)
	case isPlatformLine && usesKafkaNumbers(p):
		return fmt.Errorf("%s %s has an unknown major version: sluice knows %s to %s. For Confluent Platform %[2]s, which is Kafka %[5]s, write %s",
			p.Title(), v, oldest, newest, kafka, v.AsConfluent())
	default:
		return fmt.Errorf("%s %s has an unknown major version: sluice knows %s to %s", p.Title(), v, oldest, newest)
	}
}

// ValidateVersions returns the error of the first product whose version fails ValidateVersion.
func ValidateVersions(versions release.Versions) error {
	for _, p := range release.Products() {
		if err := ValidateVersion(p, *versions.Of(p)); err != nil {
			return err
		}
	}
	return nil
}
