package release_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core/release"
)

func TestParseNameAcceptsCommonSpellings(t *testing.T) {
	for text, expected := range map[string]string{
		"3.6": "3.6", " V3.6 ": "3.6", "3.6.x": "3.6", "3.x": "3", "3.7.x.kraft": "3.7", "2.8-IV1": "2.8", "4.0.0-rc2": "4.0.0",
		"2.13-3.6.0": "3.6.0", "kafka_2.13-3.6.0": "3.6.0", "kafka_2.13-3.6.0.tgz": "3.6.0", "kafka_2.9.2-0.8.1.1": "0.8.1.1",
		"Apache Kafka 3.6": "3.6", "kafka-clients-3.6.0.jar": "3.6.0", "3.4.1-debian-11-r0": "3.4.1", "2.13": "2.13", "2.13.0-rc1": "2.13.0",
		"apache-flume-1.11.0-bin.tar.gz": "1.11.0", "1.9.0-cdh6.3.2": "1.9.0", "librdkafka-v2.3.0": "2.3.0",
		"7.5.0": "7.5.0", "7.5.0-ccs": "7.5.0-ccs", "7.5.0-ce": "7.5.0-ccs", "kafka_2.13-7.5.0-ccs.jar": "7.5.0-ccs",
		"cp-4.1": "4.1-ccs", "cp-kafka:5.5.1": "5.5.1-ccs", "Confluent Platform 3.3": "3.3-ccs", "2.0.1-cp4": "2.0.1",
	} {
		var actual release.Version
		require.NoError(t, actual.UnmarshalText([]byte(text)), text)
		assert.Equal(t, expected, actual.String(), text)
		reparsed, err := release.ParseName(actual.String())
		require.NoError(t, err, text)
		assert.Equal(t, actual, reparsed, text)
	}
}

func TestParseNameRejectsAmbiguousText(t *testing.T) {
	for _, text := range []string{"", "latest", "3.", "3,6", "3.6-3.7", "2.13-", "3.6 or 3.7", "1.2.3.4.5", "kafka", "user:FAKEpw@mq:9092"} {
		_, err := release.ParseName(text)
		require.ErrorContains(t, err, "is not a version", text)
		assert.NotContains(t, err.Error(), "FAKEpw")
	}
}
