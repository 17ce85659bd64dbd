package core_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
)

func TestFixIsUnsafeIfProcessMayBeRunning(t *testing.T) {
	encodeUTF16 := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		return encoded
	}
	const broker = "broker.id=1\nzookeeper.connect=zk:2181\nquota.producer.default=1000\n"
	const flags = "export KAFKA_HEAP_OPTS='-Xmx1g \u2013XX:+UseG1GC"
	for name, test := range map[string]struct{ fileName, rule, safeText, unsafeText string }{
		"a plugin may read the key": {
			"server.properties", "kafka/other-version-key", broker, broker + "metric.reporters=com.example.Reporter\n",
		},
		"a client may get its address from code": {
			"producer.properties", "text/utf-16", encodeUTF16(validProducer + "acks=all\n"), encodeUTF16("acks=all\nlinger.ms=5\n"),
		},
		"the JVM ignores unrecognized options": {
			"kafka-env.sh", "jvm/malformed-flag", flags + "'\n", flags + " -XX:+IgnoreUnrecognizedVMOptions'\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			for text, expectedSafe := range map[string]bool{test.safeText: true, test.unsafeText: false} {
				r, err := core.Check(core.CheckRequest{
					Files: []core.File{{Name: test.fileName, Text: text}}, Versions: release.Versions{Kafka: release.MustParse("3.9")},
				})
				require.NoError(t, err)
				findings := findRule(r, test.rule)
				require.Len(t, findings, 1)
				assert.Equal(t, expectedSafe, findings[0].Fixes[0].Safe)
			}
		})
	}
}
