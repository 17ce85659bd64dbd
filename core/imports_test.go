package core_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
)

const baseService = `services:
  k1:
    image: confluentinc/cp-kafka:7.5.0
    environment:
      KAFKA_BROKER_ID: 1
      KAFKA_ZOOKEEPER_CONNECT: zk:2181
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://k1:9092
`

func findRule(r *report.Report, id string) (findings []report.Finding) {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool { return f.Rule != id })
}

func TestEditOfInheritedVariable(t *testing.T) {
	const base = baseService + "      KAFKA_QUOTA_PRODUCER_DEFAULT: 1000000\n"
	const oldImage = "    image: confluentinc/cp-kafka:6.2.1\n"
	for name, test := range map[string]struct {
		suffix, otherName, otherText, expectedService string
	}{
		"same image":        {suffix: "  k2:\n    extends: k1\n", expectedService: "compose.yaml (k2)"},
		"cycle":             {suffix: "    extends: k2\n  k2:\n    extends: k1\n", expectedService: "compose.yaml (k2)"},
		"own value":         {suffix: "  k2:\n    extends: k1\n" + oldImage + "    environment: [KAFKA_QUOTA_PRODUCER_DEFAULT=5]\n"},
		"different image":   {suffix: "  k2:\n    extends: {service: k1}\n" + oldImage, expectedService: "compose.yaml (k2)"},
		"transitive":        {suffix: "  k2:\n    extends: k1\n  k3:\n    extends: k2\n" + oldImage, expectedService: "compose.yaml (k2)"},
		"override file":     {"", "compose.override.yaml", "services:\n  k1:\n" + oldImage, "compose.override.yaml (k1)"},
		"override of ports": {"", "compose.override.yaml", "services:\n  k1:\n    ports: [9092]\n", ""},
		"other directory": {
			"", "old/compose.yaml", "services:\n  k2:\n    extends: {file: ../compose.yaml, service: k1}\n" + oldImage, "old/compose.yaml (k2)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := []core.File{{Name: "compose.yaml", Text: base + test.suffix}}
			if test.otherName != "" {
				files = append(files, core.File{Name: test.otherName, Text: test.otherText})
			}
			findings := findRule(runCheck(t, files...), "kafka/other-version-key")
			require.Len(t, findings, 1)
			assert.Equal(t, 8, findings[0].Line)
			fix := findings[0].Fixes[0]
			if test.expectedService == "" {
				assert.True(t, fix.Safe)
				assert.NotEmpty(t, fix.Edits)
				return
			}
			assert.Empty(t, fix.Edits)
			assert.Contains(t, fix.Withheld, test.expectedService+" inherits KAFKA_QUOTA_PRODUCER_DEFAULT")
		})
	}
}

func TestImportedValueIsNotTheDefault(t *testing.T) {
	const ruleID = "kafka/replication-exceeds-brokers"
	compose := core.File{Name: "compose.yaml", Text: baseService + "    env_file: [first.env, second.env]\n"}
	first := core.File{Name: "first.env", Text: "KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR=3\n"}
	second := core.File{Name: "second.env", Text: "KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR=1\n"}
	assert.Len(t, findRule(runCheck(t, compose, first), ruleID), 1)
	assert.Empty(t, findRule(runCheck(t, compose, first, second), ruleID))

	const derived = "  k2:\n    extends: k1\n    environment: {KAFKA_BROKER_ID: 2}\n" +
		"  k3:\n    extends: k1\n    environment: {KAFKA_BROKER_ID: 3}\n"
	assert.Empty(t, findRule(runCheck(t, core.File{Name: "compose.yaml", Text: baseService + derived}), ruleID))
}

func tuneSizeLimits(t *testing.T, files ...core.File) *core.TuneResult {
	t.Helper()
	result, err := core.Tune(core.TuneRequest{Files: files, Values: map[string]string{"traffic.maxEventSize": "5MB"}})
	require.NoError(t, err)
	return result
}

func TestTuneNeverLowersImportedLimit(t *testing.T) {
	const limit = "KAFKA_MESSAGE_MAX_BYTES"
	const pod = `kind: Pod
metadata: {name: kafka}
spec:
  containers:
  - name: kafka
    image: confluentinc/cp-kafka:7.5.0
    envFrom: [{configMapRef: {name: limits}}]
    env:
    - name: KAFKA_BROKER_ID
      value: "1"
`
	const derived = "  k2:\n    extends: k1\n    environment:\n      KAFKA_BROKER_ID: 2\n"
	withEnvFile := core.File{Name: "compose.yaml", Text: baseService + "    env_file: ./kafka.env\n"}
	for name, files := range map[string][]core.File{
		"env_file":    {withEnvFile, {Name: "kafka.env", Text: limit + "=20000000\n"}},
		"placeholder": {withEnvFile, {Name: "kafka.env", Text: limit + "=${LIMIT}\nKAFKA_LOG_RETENTION_HOURS=24\n"}},
		"extends":     {{Name: "compose.yaml", Text: baseService + "      " + limit + ": 20000000\n" + derived}},
		"ConfigMap":   {{Name: "pod.yaml", Text: pod + "---\nkind: ConfigMap\nmetadata: {name: limits}\ndata: {" + limit + ": '20000000'}\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			result := tuneSizeLimits(t, files...)
			require.NotEmpty(t, result.Steps)
			assert.NotContains(t, result.Diff, "+      "+limit)
			for _, step := range result.Steps {
				assert.Empty(t, step.Hold)
				for _, change := range step.Changes {
					assert.NotEqual(t, "message.max.bytes", change.Key)
				}
			}
		})
	}
	findBrokerStep := func(result *core.TuneResult) report.Step {
		index := slices.IndexFunc(result.Steps, func(step report.Step) bool { return step.Title == `Let events of 5 MB through the broker "k1"` })
		require.GreaterOrEqual(t, index, 0)
		return result.Steps[index]
	}
	t.Run("lower imported value", func(t *testing.T) {
		result := tuneSizeLimits(t, withEnvFile, core.File{Name: "kafka.env", Text: limit + "=2000000\n"})
		assert.Empty(t, findBrokerStep(result).Hold)
		assert.Contains(t, result.Diff, "+      "+limit+`: "5000088"`)
	})
	t.Run("earlier env file", func(t *testing.T) {
		result := tuneSizeLimits(t,
			core.File{Name: "compose.yaml", Text: baseService + "    env_file: [first.env, second.env]\n"},
			core.File{Name: "first.env", Text: limit + "=20000000\n"},
			core.File{Name: "second.env", Text: "KAFKA_LOG_RETENTION_HOURS=24\n"})
		assert.NotContains(t, result.Diff, "+"+limit)
		assert.Contains(t, renderSteps(result.Steps), "would override "+limit+" from first.env")
	})
	t.Run("only placeholders", func(t *testing.T) {
		result := tuneSizeLimits(t, withEnvFile, core.File{Name: "kafka.env", Text: limit + "=${LIMIT}\n"})
		assert.Contains(t, findBrokerStep(result).Hold, "in kafka.env")
	})
	t.Run("missing import", func(t *testing.T) {
		assert.Contains(t, findBrokerStep(tuneSizeLimits(t, withEnvFile)).Hold, "in kafka.env, which is not in this pipeline")
	})
}
