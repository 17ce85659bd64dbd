package core_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

const exampleClusterID = "MkU3OEVBNTcwNTJENDM2Qg"

var clusterIDInput = map[string]string{"cluster-id": exampleClusterID, "command-config": "/etc/kafka/secrets/admin.properties"}

// readManifest returns a file of testdata/containers, after replacing each old string with the new one that follows it.
func readManifest(t *testing.T, name string, replacements ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "containers", name+".yaml"))
	require.NoError(t, err)
	for pair := range slices.Chunk(replacements, 2) {
		require.Contains(t, string(content), pair[0])
		content = bytes.ReplaceAll(content, []byte(pair[0]), []byte(pair[1]))
	}
	return string(content)
}

func upgradeManifest(t *testing.T, text, target string, inputs map[string]string) *core.UpgradeResult {
	t.Helper()
	result, err := core.Upgrade(core.UpgradeRequest{
		Files: []core.File{{Name: "compose.yaml", Text: text}}, To: release.Versions{Kafka: release.MustParse(target)}, Inputs: inputs,
	})
	require.NoError(t, err)
	return result
}

func listStageIDs(result *core.UpgradeResult) (ids []string) {
	for _, stage := range result.Stages {
		ids = append(ids, stage.ID)
	}
	return ids
}

func getStageByID(t *testing.T, result *core.UpgradeResult, id string) report.Stage {
	t.Helper()
	index := slices.Index(listStageIDs(result), id)
	require.GreaterOrEqual(t, index, 0, "no stage %s in %v", id, listStageIDs(result))
	return result.Stages[index]
}

func decodeDocuments[T any](t *testing.T, text string) (documents []T) {
	t.Helper()
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document T
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents
		}
		require.NoError(t, err, text)
		documents = append(documents, document)
	}
}

type composeFile struct {
	Services map[string]composeService
	Volumes  map[string]any
}

type composeService struct {
	Image       string
	Environment yaml.Node
	Volumes     []any
	Networks    []string
	DependsOn   any `yaml:"depends_on"`
}

func decodeCompose(t *testing.T, stage report.Stage) composeFile {
	t.Helper()
	return decodeDocuments[composeFile](t, stage.Files[0].Content())[0]
}

func (s composeService) decodeVariables(t *testing.T) map[string]string {
	t.Helper()
	variables := map[string]string{}
	if s.Environment.Kind != yaml.SequenceNode {
		require.NoError(t, s.Environment.Decode(&variables))
		return variables
	}
	for _, item := range s.Environment.Content {
		name, value, _ := strings.Cut(item.Value, "=")
		variables[name] = value
	}
	return variables
}

// assertStartable checks the preconditions of Compose and of the images' start scripts.
func assertStartable(t *testing.T, stage report.Stage) {
	t.Helper()
	assert.Empty(t, stage.Errors, stage.ID)
	file := decodeCompose(t, stage)
	for name, service := range file.Services {
		variables := service.decodeVariables(t)
		switch dependencies := service.DependsOn.(type) {
		case []any:
			for _, dependency := range dependencies {
				assert.Contains(t, file.Services, dependency, "%s in %s", name, stage.ID)
			}
		case map[string]any:
			for dependency := range dependencies {
				assert.Contains(t, file.Services, dependency, "%s in %s", name, stage.ID)
			}
		}
		for _, volume := range service.Volumes {
			if text, isShort := volume.(string); isShort && !strings.HasPrefix(text, ".") {
				source, _, _ := strings.Cut(text, ":")
				assert.Contains(t, file.Volumes, source, "%s in %s", name, stage.ID)
			}
		}
		if roles := variables["KAFKA_PROCESS_ROLES"]; roles != "" && strings.Contains(service.Image, "confluentinc/") {
			assert.Equal(t, exampleClusterID, variables["CLUSTER_ID"], "%s in %s", name, stage.ID)
			assert.Equal(t, roles != "controller", variables["KAFKA_ADVERTISED_LISTENERS"] != "", "%s in %s", name, stage.ID)
		}
		if variables["KAFKA_CFG_PROCESS_ROLES"] != "" {
			assert.Equal(t, exampleClusterID, variables["KAFKA_KRAFT_CLUSTER_ID"], "%s in %s", name, stage.ID)
		}
	}
}

// assertResumable checks that an upgrade of each stage's file has the following stage as its next one.
func assertResumable(t *testing.T, text, target string, inputs map[string]string) {
	t.Helper()
	stages := slices.DeleteFunc(upgradeManifest(t, text, target, inputs).Stages, func(s report.Stage) bool { return len(s.Changed) == 0 })
	require.NotEmpty(t, stages)
	for _, expected := range stages {
		result := upgradeManifest(t, text, target, inputs)
		require.Positive(t, result.Next, "before %s", expected.ID)
		next := result.Stages[result.Next-1]
		text = next.Files[0].Content()
		require.Equal(t, expected.ID, next.ID)
		require.Equal(t, listLeaves(t, expected.Files[0].Content()), listLeaves(t, text), expected.ID)
	}
	assert.Zero(t, upgradeManifest(t, text, target, inputs).Next)
}

// listLeaves returns the sorted "path=value" of each scalar, ignoring the order of list items.
func listLeaves(t *testing.T, text string) (leaves []string) {
	t.Helper()
	var visit func(path string, value any)
	visit = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, child := range value {
				visit(path+"."+key, child)
			}
		case []any:
			for _, child := range value {
				visit(path, child)
			}
		default:
			leaves = append(leaves, fmt.Sprint(path, "=", value))
		}
	}
	visit("", decodeDocuments[any](t, text))
	slices.Sort(leaves)
	return leaves
}

func TestComposeStagesAreStartableAndResumable(t *testing.T) {
	for name, target := range map[string]string{
		"confluent-no-cluster-id": "4.0", "confluent-three-brokers": "4.1", "confluent-tls": "4.4",
		"bitnami-no-volume": "4.0", "apache-kraft": "4.4",
	} {
		t.Run(name, func(t *testing.T) {
			text := readManifest(t, name)
			for _, variant := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSuffix(text, "\n")} {
				result := upgradeManifest(t, variant, target, clusterIDInput)
				assert.False(t, result.Blocked)
				assert.Empty(t, result.Needs)
				for _, stage := range result.Stages {
					assertStartable(t, stage)
				}
			}
			assertResumable(t, text, target, clusterIDInput)
		})
	}
}

func TestComposeMigrationRequestsTheClusterID(t *testing.T) {
	result := upgradeManifest(t, readManifest(t, "confluent-no-cluster-id"), "4.0", nil)
	assert.Equal(t, []string{
		"persist-data", "restart-3.9.2", "raise-protocol", "start-controllers", "migration-mode", "kraft-brokers", "finalize-migration",
		"restart-4.0.2", "raise-metadata-4.0",
	}, listStageIDs(result))
	assert.False(t, result.Stages[1].Incomplete)
	assert.Equal(t, "confluentinc/cp-kafka:7.9.4", decodeCompose(t, result.Stages[1]).Services["kafka"].Image)
	start := getStageByID(t, result, "start-controllers")
	require.Len(t, start.Missing, 1)
	assert.Equal(t, "cluster-id", start.Missing[0].Input)
	assert.Equal(t, []string{
		"docker compose exec kafka zookeeper-shell zookeeper:2181 get /cluster/id",
		"docker compose up --detach --no-deps --timeout 300 kafka-controller-1",
	}, start.Commands)
	controller := decodeCompose(t, start).Services["kafka-controller-1"]
	assert.Equal(t, []any{"kafka-controller-1-data:/var/lib/kafka/data"}, controller.Volumes)
	assert.Equal(t, "/var/lib/kafka/data", controller.decodeVariables(t)["KAFKA_LOG_DIRS"])
	for name, service := range decodeCompose(t, getStageByID(t, result, "restart-4.0.2")).Services {
		assert.Equal(t, "confluentinc/cp-kafka:8.0.0", service.Image, name)
		assert.Equal(t, "{{CLUSTER_ID}}", service.decodeVariables(t)["CLUSTER_ID"], name)
	}
}

func TestComposeRemovesZooKeeperOnlyIfUnused(t *testing.T) {
	result := upgradeManifest(t, readManifest(t, "confluent-three-brokers"), "4.1", clusterIDInput)
	assert.Contains(t, decodeCompose(t, getStageByID(t, result, "kraft-brokers")).Services, "zookeeper")
	final := decodeCompose(t, getStageByID(t, result, "finalize-migration"))
	assert.NotContains(t, final.Services, "zookeeper")
	assert.Contains(t, final.Volumes, "zookeeper")
	assert.Len(t, final.Services, 7)
	assert.Equal(t, []string{"backend"}, final.Services["kafka1-controller-3"].Networks)

	result = upgradeManifest(t, readManifest(t, "confluent-tls"), "4.1", clusterIDInput)
	assert.Contains(t, decodeCompose(t, getStageByID(t, result, "finalize-migration")).Services, "zk")
}

func TestComposeControllerReadsTheCredentialFiles(t *testing.T) {
	result := upgradeManifest(t, readManifest(t, "confluent-tls"), "4.1", clusterIDInput)
	controller := decodeCompose(t, getStageByID(t, result, "start-controllers")).Services["kafka-controller-1"]
	assert.Equal(t, "registry.example:5000/confluentinc/cp-kafka:7.9.4", controller.Image)
	assert.Equal(t, []any{"kafka-controller-1-data:/var/lib/kafka/data", "./secrets:/etc/kafka/secrets:ro"}, controller.Volumes)
	assert.Equal(t, "$${secretfiles:/etc/kafka/secrets:key_credentials}", controller.decodeVariables(t)["KAFKA_SSL_KEY_PASSWORD"])
}

func TestComposeMovesDataToAVolumeBeforeRecreation(t *testing.T) {
	result := upgradeManifest(t, readManifest(t, "apache-kraft"), "4.4", nil)
	assert.Equal(t, []string{"persist-data", "restart-4.4.0", "raise-metadata-4.4"}, listStageIDs(result))
	broker := decodeCompose(t, result.Stages[0]).Services["broker"]
	assert.Equal(t, "apache/kafka:3.8.0", broker.Image)
	assert.Equal(t, []any{"./scripts:/scripts", "broker-data:/tmp/kafka-logs"}, broker.Volumes)
	assert.Contains(t, result.Stages[0].Commands[0], `docker compose cp broker:/tmp/kafka-logs/. "$PWD"/broker-data-copy &&`)

	mounted := upgradeManifest(t, readManifest(t, "apache-kraft", "./scripts:/scripts", "${DATA:-/srv}:/tmp:rw"), "4.4", nil)
	assert.NotContains(t, listStageIDs(mounted), "persist-data")
}

func TestContainerUpgradeBlockers(t *testing.T) {
	for _, test := range []struct {
		text, target, message string
		line                  int
	}{
		{
			readManifest(t, "confluent-no-cluster-id", "confluentinc/cp-kafka:7.5.0", "wurstmeister/kafka:2.13-2.8.1"), "3.9",
			"wurstmeister/kafka has no public image with Kafka 3.9", 3,
		},
		{readManifest(t, "bitnami-no-volume"), "4.1", "docker.io/bitnami/kafka has no public image with Kafka 4.1", 4},
		{readManifest(t, "apache-kraft", "volumes:\n      - ./scripts:/scripts", "tmpfs: /tmp"), "4.0", "of broker is on tmpfs", 3},
		{readManifest(t, "statefulset", "persistentVolumeClaim: {claimName: kafka}", "emptyDir: {}"), "3.9", "not on a persistent", 11},
		{readManifest(t, "strimzi-kraft"), "4.90", "no known Strimzi release supports Kafka 4.90", 6},
	} {
		result := upgradeManifest(t, test.text, test.target, nil)
		require.True(t, result.Blocked, test.message)
		assert.Equal(t, "upgrade/blocker", result.Findings[0].Rule)
		assert.Equal(t, test.line, result.Findings[0].Line, test.message)
		assert.Contains(t, result.Findings[0].Message, test.message)
	}
}

func TestContainerUpgradeListsWhatItDoesNotEvaluate(t *testing.T) {
	for text, expected := range map[string]string{
		readManifest(t, "statefulset"):                                                     "controller workloads for kafka",
		readManifest(t, "apache-kraft", "apache/kafka", "example/broker"):                  "is not recognised",
		readManifest(t, "apache-kraft", "    volumes:", "    extends: base\n    volumes:"): "are on volumes was not evaluated",
	} {
		result := upgradeManifest(t, text, "4.1", clusterIDInput)
		assert.NotEqual(t, report.Pass, result.Outcome)
		isExpected := func(s report.Skipped) bool { return strings.Contains(s.Message, expected) }
		assert.True(t, slices.ContainsFunc(result.NotEvaluated, isExpected), expected)
	}
}

func TestKubernetesWorkloadGetsImagesAndClusterID(t *testing.T) {
	result := upgradeManifest(t, readManifest(t, "statefulset"), "4.1", clusterIDInput)
	assert.Contains(t, result.Stages[0].Files[0].Text, "image: confluentinc/cp-kafka:7.9.4\n")
	final := getStageByID(t, result, "restart-4.1.2").Files[0].Text
	assert.Contains(t, final, "image: confluentinc/cp-kafka:8.1.0\n")
	assert.Contains(t, final, "- name: CLUSTER_ID\n              value: "+exampleClusterID)
}

func TestUntaggedImageIsNotReplacedOnAGuess(t *testing.T) {
	result := upgradeManifest(t, readManifest(t, "apache-kraft", "3.8.0", "latest"), "4.0", nil)
	assert.True(t, getStageByID(t, result, "restart-4.0.2").Incomplete)
}
