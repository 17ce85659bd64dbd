package core_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
)

func numbered(format string, count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func TestLimitsAreNamed(t *testing.T) {
	laughs := "kafka: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("k%d: &a%[1]d [%s*a%d]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8), i)
	}
	for _, c := range []struct{ limit, name, text string }{
		{"file size", "server.properties", strings.Repeat("# comment\n", 1<<20)},
		{"lines in one file", "kafka.sh", strings.Repeat("a\n", 250_001)},
		{"damaged places in one file", "server.properties", "broker.id=1" + strings.Repeat("\u00a0", 100_001)},
		{"settings in one file", "flume-env.sh", "JAVA_OPTS='" + strings.Repeat("-Da ", 2000) + "'\n" + strings.Repeat("flume-ng agent -n a\n", 60)},
		{"settings in one file", "application.properties", numbered("spring.kafka.producer.properties.k%d=1\n", 1000) +
			numbered("#---\nspring.profiles=p%d\nspring.kafka.producer.acks=1\n", 101)},
		{"line length", "server.properties", "broker.id=" + strings.Repeat("1", 2<<20)},
		{"settings in one file", "server.properties", numbered("k%d=1\n", 100_001)},
		{"settings in one file", "server.properties", numbered("k.k%d 1\n", 100_001)},
		{"configs in one file", "paste", numbered("# producer%d.properties\nacks=1\n", 2001)},
		{"configs in one file", "paste", numbered("bootstrap.servers=a:%d\n\n", 2001)},
		{"Flume components in one file", "flume.conf", numbered("a1.sinks.k%d.type = null\n", 5001)},
		{"Flume components in one file", "flume.conf", "a1.sinks =" + numbered(" k%d", 5001)},
		{"YAML or JSON size", "kafka.yaml", strings.Repeat("# a longer comment\n", 1<<17)},
		{"YAML nesting", "kafka.yaml", strings.Repeat("[", 101) + strings.Repeat("]", 101)},
		{"YAML nesting", "kafka.json", strings.Repeat("[", 500_000)},
		{"YAML alias expansion", "kafka.yaml", laughs},
	} {
		r, err := core.Check(core.CheckRequest{Input: named(c.name, c.text)})
		require.NoError(t, err)
		require.Len(t, r.NotEvaluated, 1)
		assert.Equal(t, report.NotEvaluated, r.Outcome)
		assert.Equal(t, report.SkipLimitExceeded, r.NotEvaluated[0].Reason)
		assert.Contains(t, r.NotEvaluated[0].Message, c.name+" is past the limit on "+c.limit)
	}
}

func TestInputAtTheLimitsIsRead(t *testing.T) {
	for name, text := range map[string]string{
		"kafka.yaml":        "acks: 1\nlinger.ms: 5\nx: " + strings.Repeat("[", 99) + strings.Repeat("]", 99),
		"flume.conf":        numbered("a1.sinks.k%d.type = hdfs\n", 5000),
		"server.properties": strings.Repeat("#"+strings.Repeat("=", 100)+"\n", 2000) + "broker.id=1\n",
		"nohup.out":         strings.Repeat("2025-01-01 10:00:00 INFO Kafka offset=1\n", 1<<18),
	} {
		r, err := core.Check(core.CheckRequest{Input: named(name, text)})
		require.NoError(t, err)
		assert.Empty(t, r.Unrecognised)
	}
}

func TestOtherProgramsLargeFileIsPassedOver(t *testing.T) {
	r, err := core.Check(core.CheckRequest{Input: named("words.properties", numbered("word%d=1\n", 200_000))})
	require.NoError(t, err)
	assert.Equal(t, []string{"words.properties"}, r.Unrecognised)
}
