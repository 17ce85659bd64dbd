package upgrade

import (
	"slices"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/release"
)

// The operator releases that change the procedure, from Strimzi's changelog.
const (
	firstOperatorWithKRaftUpgrades = "0.39"
	firstOperatorWithoutZooKeeper  = "0.46"
	firstOperatorWithV1            = "0.49"
	firstOperatorWithoutV1Beta2    = "1.0"
)

// operatorRange is consecutive Strimzi releases, oldest first.
type operatorRange []catalog.StrimziRelease

func listOperators() operatorRange { return catalog.ListStrimziReleases() }

// split returns the operators before boundary, and those from it.
func (operators operatorRange) split(boundary string) (before, from operatorRange) {
	index := slices.IndexFunc(operators, func(o catalog.StrimziRelease) bool { return o.Version.AtLeast(boundary) })
	if index < 0 {
		return operators, nil
	}
	return operators[:index], operators[index:]
}

// findNewestIndex returns the index of the newest operator that supports a Kafka release, or -1.
func (operators operatorRange) findNewestIndex(kafka release.Version) int {
	for index, operator := range slices.Backward(operators) {
		if slices.Contains(operator.Kafka, kafka) {
			return index
		}
	}
	return -1
}

func (operators operatorRange) supports(kafka release.Version) bool {
	return operators.findNewestIndex(kafka) >= 0
}

// listKafkaReleases returns the releases that some operator supports, oldest first.
func (operators operatorRange) listKafkaReleases() (releases []release.Version) {
	for _, operator := range operators {
		releases = append(releases, operator.Kafka...)
	}
	slices.SortFunc(releases, release.Version.Compare)
	return slices.Compact(releases)
}

// findShippedRelease returns the newest supported release of kafka's line that is not above it, else the oldest of that line.
func (operators operatorRange) findShippedRelease(kafka release.Version) (shipped release.Version, found bool) {
	for _, v := range operators.listKafkaReleases() {
		if v.Within(kafka.Truncate(2)) && (!found || v.Compare(kafka) <= 0) {
			shipped, found = v, true
		}
	}
	return shipped, found
}

// findHandoverRelease returns the newest Kafka release up to limit that operators on both sides of boundary support.
func findHandoverRelease(boundary string, limit release.Version) (handover release.Version) {
	before, from := listOperators().split(boundary)
	for _, v := range before.listKafkaReleases() {
		if from.supports(v) && v.Compare(limit) <= 0 {
			handover = v
		}
	}
	return handover
}

// strimziHop is one change of spec.kafka.version, under one operator release.
type strimziHop struct {
	operator, from, to release.Version
	// isSimultaneous is true if the operator does not support from, so that both have to change together.
	isSimultaneous bool
}

// planHops returns the changes of spec.kafka.version from one release to another, which operators must support.
func (operators operatorRange) planHops(from, to release.Version) (hops []strimziHop) {
	for from.Compare(to) < 0 {
		hop := operators.planHop(from, to)
		hops = append(hops, hop)
		from = hop.to
	}
	return hops
}

// planHop prefers the newest operator that supports from, which is never a downgrade of the one in use.
func (operators operatorRange) planHop(from, to release.Version) strimziHop {
	for _, operator := range operators[max(0, operators.findNewestIndex(from)):] {
		candidates := slices.DeleteFunc(slices.Clone(operator.Kafka), func(v release.Version) bool {
			return v.Compare(from) <= 0 || v.Compare(to) > 0
		})
		if len(candidates) == 0 {
			continue
		}
		next := to
		if !slices.Contains(candidates, to) {
			// The newest patch release may be one that no later operator supports, as 3.9.2 is.
			slices.Reverse(candidates)
			next = slices.MaxFunc(candidates, func(a, b release.Version) int {
				return operators.findNewestIndex(a) - operators.findNewestIndex(b)
			})
		}
		return strimziHop{operator.Version, from, next, !slices.Contains(operator.Kafka, from)}
	}
	return strimziHop{operators[operators.findNewestIndex(to)].Version, from, to, true}
}
