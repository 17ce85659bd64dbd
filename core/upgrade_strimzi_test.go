package core_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

type strimziResource struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string
	Metadata   struct {
		Name, Namespace     string
		Annotations, Labels map[string]string
	}
	Spec struct {
		Kafka, Storage, ZooKeeper map[string]any
		Roles                     []string
		Replicas                  int
	}
}

func findStrimziResource(t *testing.T, stage report.Stage, kind, name string) strimziResource {
	t.Helper()
	resources := decodeDocuments[strimziResource](t, stage.Files[0].Content())
	index := slices.IndexFunc(resources, func(r strimziResource) bool { return r.Kind == kind && r.Metadata.Name == name })
	require.GreaterOrEqual(t, index, 0, "no %s %s in %s", kind, name, stage.ID)
	return resources[index]
}

func TestStrimziKRaftUpgradeUsesTheOperatorProcedure(t *testing.T) {
	result := upgradeManifest(t, readManifest(t, "strimzi-kraft"), "4.0", nil)
	var actual []string
	for _, stage := range result.Stages {
		kafka := findStrimziResource(t, stage, "Kafka", "c").Spec.Kafka
		actual = append(actual, fmt.Sprintf("%s: %q %q", stage.Title, kafka["version"], kafka["metadataVersion"]))
		assert.Equal(t, "kubectl apply --filename=compose.yaml", stage.Commands[0])
		assert.Empty(t, stage.Restarts)
	}
	assert.Equal(t, []string{
		`Upgrade to Kafka 4.0.0 on Strimzi 0.47.0: "4.0.0" "3.9-IV0"`,
		`Upgrade to Kafka 4.0.1 on Strimzi 0.50.1: "4.0.1" "3.9-IV0"`,
		`Raise metadataVersion to 4.0: "4.0.1" "4.0"`,
	}, actual)
	assert.Empty(t, result.Needs)
	require.Len(t, result.Steps, 1)
	assert.Equal(t, report.Live, result.Steps[0].Action)
}

func TestStrimziMigrationHasNodePoolsAndAnnotations(t *testing.T) {
	text := readManifest(t, "strimzi-zookeeper")
	result := upgradeManifest(t, text, "4.4", nil)
	original := decodeDocuments[strimziResource](t, text)[0]

	migration := getStageByID(t, result, "migration-mode")
	kafka := findStrimziResource(t, migration, "Kafka", "events")
	assert.Equal(t, map[string]string{"strimzi.io/node-pools": "enabled", "strimzi.io/kraft": "migration"}, kafka.Metadata.Annotations)
	assert.Equal(t, "3.9.1", kafka.Spec.Kafka["version"])
	assert.Equal(t, map[string]any{"default.replication.factor": 3, "min.insync.replicas": 2, "inter.broker.protocol.version": "3.9"},
		kafka.Spec.Kafka["config"])
	assert.NotEmpty(t, kafka.Spec.ZooKeeper)
	brokers := findStrimziResource(t, migration, "KafkaNodePool", "kafka")
	assert.Equal(t, original.Spec.Kafka["storage"], brokers.Spec.Storage)
	assert.Equal(t, 3, brokers.Spec.Replicas)
	assert.Equal(t, "streaming", brokers.Metadata.Namespace)
	assert.Equal(t, "events", brokers.Metadata.Labels["strimzi.io/cluster"])
	controllers := findStrimziResource(t, migration, "KafkaNodePool", "controller")
	assert.Equal(t, []string{"controller"}, controllers.Spec.Roles)
	assert.Equal(t, "persistent-claim", controllers.Spec.Storage["type"])

	last := result.Stages[len(result.Stages)-1]
	for _, resource := range decodeDocuments[strimziResource](t, last.Files[0].Content()) {
		assert.Equal(t, "kafka.strimzi.io/v1", resource.APIVersion, resource.Kind)
		assert.Empty(t, resource.Spec.ZooKeeper)
		assert.NotContains(t, resource.Spec.Kafka, "storage")
	}
	assert.False(t, last.Incomplete)
	assertResumable(t, text, "4.4", nil)
}

var hopTitle = regexp.MustCompile(`^Upgrade to Kafka (\S+) on Strimzi (\S+)$`)

// TestStrimziPathsUseSupportedReleases upgrades the first release of each line, and every release near an operator boundary.
func TestStrimziPathsUseSupportedReleases(t *testing.T) {
	supported := map[release.Version][]release.Version{}
	sources := map[release.Version]bool{}
	for _, operator := range catalog.ListStrimziReleases() {
		supported[operator.Version] = operator.Kafka
		for _, v := range operator.Kafka {
			if v.AtLeast("3.9") || v.Compare(v.Truncate(2)) == 0 {
				sources[v] = true
			}
		}
	}
	for source := range sources {
		text := readManifest(t, "strimzi-kraft", "3.9.0", source.String(), "    metadataVersion: 3.9-IV0\n", "")
		if source.Before("4.0") {
			text = strings.Replace(readManifest(t, "strimzi-zookeeper"), "3.5.1", source.String(), 1)
			text = strings.ReplaceAll(text, `"3.5"`, fmt.Sprintf("%q", source.Truncate(2)))
		}
		for _, target := range []string{"4.1", "4.4"} {
			if source.AtLeast(target) || source.Before("3.8") && target != "4.4" {
				continue
			}
			running, operator := source, release.Version{}
			for _, stage := range upgradeManifest(t, text, target, nil).Stages {
				assert.Empty(t, stage.Errors, "%s to %s: %s", source, target, stage.ID)
				match := hopTitle.FindStringSubmatch(stage.Title)
				if match == nil {
					continue
				}
				next, nextOperator := release.MustParse(match[1]), release.MustParse(match[2])
				assert.GreaterOrEqual(t, nextOperator.Compare(operator), 0, stage.Title)
				assert.Contains(t, supported[nextOperator], next, stage.Title)
				// No operator supports both 3.9.2 and a later release.
				assert.Equal(t, running.String() != "3.9.2", slices.Contains(supported[nextOperator], running), "%s: %s", running, stage.Title)
				assert.Equal(t, nextOperator.Before("0.46"), strings.Contains(stage.Files[0].Text, "zookeeper:"), stage.Title)
				assert.Equal(t, nextOperator.Before("1.0"), strings.Contains(stage.Files[0].Text, "v1beta2"), stage.Title)
				running, operator = next, nextOperator
			}
			assert.True(t, running.Within(release.MustParse(target)), "%s to %s ends at %s", source, target, running)
		}
	}
}

func TestStrimziReportsManualV1Changes(t *testing.T) {
	text := readManifest(t, "strimzi-zookeeper", "        tls: true\n", "        tls: true\n        authentication: {type: oauth}\n")
	conversion := getStageByID(t, upgradeManifest(t, text, "4.4", nil), "convert-to-v1")
	require.Len(t, conversion.Missing, 1)
	assert.Contains(t, conversion.Missing[0].Message, "listeners.tls.authentication.type")
}
