package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/release"
)

func parseName(t *testing.T, text string) release.Version {
	t.Helper()
	v, err := release.ParseName(text)
	require.NoError(t, err)
	return v
}

func TestResolveMapsConfluentVersions(t *testing.T) {
	for text, expected := range map[string]string{
		"7.5.0": "3.5.2", "7.5.0-ccs": "3.5.2", "7": "3.9.2", "6.2.1": "2.8.2", "8.0.3": "4.0.2", "8.40": "4.40",
		"cp-5.5.1": "2.5.1", "4.1.0-ccs": "1.1.1", "cp-3.3": "0.11.0.3",
		"4.1.0": "4.1.0", "3.3": "3.3.2", "4.40": "4.40",
	} {
		for _, product := range []release.Product{release.Kafka, release.Client} {
			require.NoError(t, catalog.ValidateVersion(product, parseName(t, text)), text)
			assert.Equal(t, release.MustParse(expected), catalog.Resolve(product, parseName(t, text)), text)
		}
	}
}

func TestValidateVersionRejectsUnknownMajorVersions(t *testing.T) {
	for _, test := range []struct {
		product        release.Product
		text, expected string
	}{
		{release.Kafka, "9.0", "Kafka 9.0 has an unknown major version"},
		{release.Kafka, "5.0", "For Confluent Platform 5.0, which is Kafka 2.0, write 5.0-ccs"},
		{release.Kafka, "6.5", "unknown major version"},
		{release.Kafka, "9.0.0-ccs", "not a known Confluent Platform version"},
		{release.Kafka, "3.6.0-ccs", "not a known Confluent Platform version"},
		{release.Client, "39", "Kafka client 39 has an unknown major version"},
		{release.Librdkafka, "3.0", "librdkafka 3.0 has an unknown major version"},
		{release.Librdkafka, "7.5.0", "unknown major version"},
		{release.Flume, "3.0", "Flume 3.0 has an unknown major version: sluice knows 1.6.0 to 2.0.0"},
		{release.Flume, "0.9.4", "unknown major version"},
		{release.Flume, "2.0-ccs", "is a Confluent Platform version"},
	} {
		require.ErrorContains(t, catalog.ValidateVersion(test.product, parseName(t, test.text)), test.expected)
	}
	newerMinors := release.Versions{Librdkafka: release.MustParse("2.99"), Flume: release.MustParse("2.1")}
	assert.NoError(t, catalog.ValidateVersions(newerMinors))
}

func TestEveryKafkaLineFromConfluent2HasAPlatformVersion(t *testing.T) {
	for _, v := range catalog.Releases(release.Kafka) {
		platform, found := catalog.FindConfluentLine(v)
		require.Equal(t, v.AtLeast("0.9"), found, v)
		if found {
			assert.True(t, catalog.Resolve(release.Kafka, platform.AsConfluent()).Within(v.Truncate(2)), v)
		}
	}
}

func TestFlume2IsKnownButNotTheDefault(t *testing.T) {
	flume2 := release.MustParse("2.0.0")
	assert.Equal(t, flume2, catalog.Resolve(release.Flume, release.MustParse("2.0")))
	assert.Equal(t, "1.11.0", catalog.Resolve(release.Flume, release.Version{}).String())
	assert.Equal(t, "17", catalog.GetFlumeJavaVersion(flume2))
	assert.Equal(t, "8", catalog.GetFlumeJavaVersion(catalog.Newest(release.Flume)))
	for name, expected := range map[string][2]bool{"hdfs": {false, false}, "kafka": {true, false}, "logger": {true, true}} {
		sink, found := catalog.FindFlumeTypeByName(catalog.FlumeSink, name)
		require.True(t, found)
		assert.Equal(t, expected, [2]bool{sink.In(flume2), sink.IsBundledIn(flume2)}, name)
		assert.True(t, sink.IsBundledIn(catalog.Newest(release.Flume)), name)
	}
}

func TestTLS13IsTheDefaultFromKafka26(t *testing.T) {
	for _, component := range []catalog.Component{catalog.Broker, catalog.Producer, catalog.Consumer} {
		for version, expected := range map[string][2]string{"2.5.1": {"TLSv1.2", "TLSv1.2"}, "2.6.0": {"TLSv1.3", "TLSv1.2,TLSv1.3"}} {
			protocol, _ := catalog.Lookup(component, release.MustParse(version), "ssl.protocol")
			enabled, _ := catalog.Lookup(component, release.MustParse(version), "ssl.enabled.protocols")
			assert.Equal(t, expected, [2]string{protocol.Default, enabled.Default}, "%s %s", component, version)
		}
	}
}
