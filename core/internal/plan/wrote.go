package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/workload"
)

// Every file of a plan has one of these in its heading. Released plans are known by them, so they must stay.
const (
	inputsOpening   = "Planned by sluice from these inputs,"
	manifestOpening = "The inputs of this plan. Defaults and derived values are in sluice.lock."
	// LegacyManifestOpening heads the sluice.yaml of releases up to 0.2.0, which mixed inputs and derived values.
	LegacyManifestOpening = "The workload with every default and choice filled in."
	lockOpening           = `"lockVersion":`
	startOpening          = "Starts the agent, with Flume's bin folder on the PATH."
	noChangeOpening       = "The running brokers need no change."
	alertsOpening         = "These thresholds fit the plan in sluice.yaml."
)

// Names lists the names that plans use, relative to their folder, as patterns for path.Match.
func Names() []string {
	names := []string{
		"flume.conf", "flume-env.sh", "start-flume.sh", "shipper/flume.conf", "shipper/flume-env.sh", "shipper/start-flume.sh",
		"server.properties", "controller.properties", "kafka-env.sh", "topic.properties", "create-topics.sh",
		"producer.properties", "consumer.properties", "alerts.md", ManifestName, workload.LockName,
	}
	for _, index := range []string{"[2-9]", "[1-9][0-9]", "[1-9][0-9][0-9]", "[1-9][0-9][0-9][0-9]"} {
		names = append(names, "topic-"+index+".properties", "consumer-"+index+".properties")
	}
	return names
}

// Wrote reports whether a file has one of Names, and a plan's heading.
func Wrote(name, text string) bool {
	const longestHeading = 1000
	heading := text[:min(len(text), longestHeading)]
	named := slices.ContainsFunc(Names(), func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // The patterns are well formed.
		return matches
	})
	openings := []string{inputsOpening, manifestOpening, LegacyManifestOpening, lockOpening, startOpening, noChangeOpening, alertsOpening}
	return named && slices.ContainsFunc(openings, func(opening string) bool {
		return strings.Contains(heading, opening)
	})
}
