package workload_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core/workload"
)

func TestAmbiguousRateIsRejectedInEveryInput(t *testing.T) {
	for _, text := range []string{
		"traffic: {peakEventsPerSecond: 20.000}", "formatVersion: 1\ntraffic: {peakEventsPerSecond: 20.000}",
		`{"traffic": {"peakEventsPerSecond": 20.000}}`, `{"traffic": {"peakEventsPerSecond": "20.000"}}`,
	} {
		_, err := workload.Parse("w.yaml", text)
		require.ErrorContains(t, err, "write 20000 or 20", text)
	}
	_, err := workload.Parse("w.yaml", "traffic: {peakEventsPerSecond: 12.345}")
	require.ErrorContains(t, err, "write 12345 or 12.3450")
	_, err = workload.FromValues(map[string]string{"streams[0].peakEventsPerSecond": "20.000"})
	require.ErrorContains(t, err, "write 20000 or 20")
}

func TestGeneratedRateWithThreeDecimalsOpens(t *testing.T) {
	// Releases 0.1.0 and 0.2.0 wrote these for a rate of 4050/h.
	for _, text := range []string{"formatVersion: 1\ntraffic:\n  peakEventsPerSecond: 1.125\n",
		`{"traffic":{"peakEventsPerSecond":1.125}}`} {
		assert.InDelta(t, 1.125, float64(parse(t, text).Traffic.PeakEventsPerSecond), 0)
	}
	original := parse(t, "traffic: {peakEventsPerSecond: 4050/h}")
	assert.Equal(t, original, parse(t, original.YAML(nil)))
	fromForm, err := workload.FromValues(original.Values())
	require.NoError(t, err)
	assert.Equal(t, original, fromForm)
	encoded, err := json.Marshal(original)
	require.NoError(t, err)
	assert.Equal(t, original, parse(t, string(encoded)))
}

func TestByteRatesAreConvertedThroughEventSize(t *testing.T) {
	resolved := parse(t, `
traffic: {peakThroughput: 200MB/s, dailyVolume: 8.64TB, averageEventSize: 1KB}
reserves: {growth: 100%}
streams:
  - {topic: inherits-size, peakEventsPerSecond: 800Mbit/s}
  - {topic: own-size, dailyVolume: 864GB, averageEventSize: 500B}
`).Resolve()
	require.Len(t, resolved.Flows, 3)
	for i, expected := range [][2]float64{{400_000, 200_000}, {200_000, 200_000}, {40_000, 40_000}} {
		assert.InDelta(t, expected[0], float64(resolved.Flows[i].PeakEventsPerSecond), 0)
		assert.InDelta(t, expected[1], float64(resolved.Flows[i].AverageEventsPerSecond), 0)
	}
	assert.Equal(t, "traffic.peakThroughput", resolved.PathOf(resolved.Flows[0], "peakEventsPerSecond"))
	assert.Equal(t, "streams[1].dailyVolume", resolved.PathOf(resolved.Flows[2], "averageEventsPerSecond"))
}

func TestRateOverridesItsAlternative(t *testing.T) {
	inEvents, inBytes := parse(t, "traffic: {peakEventsPerSecond: 5}"), parse(t, "traffic: {peakThroughput: 2MB/s}")
	assert.Equal(t, inBytes.Values(), workload.Overlay(inEvents, inBytes).Values())
	assert.Equal(t, inEvents.Values(), workload.Overlay(inBytes, inEvents).Values())
	changed, err := inEvents.With(map[string]string{"traffic.peakEventsPerSecond": "2MB/s"})
	require.NoError(t, err)
	assert.Equal(t, inBytes.Values(), changed.Values())
	require.NoError(t, changed.Set("traffic.peakEventsPerSecond", "5"))
	assert.Equal(t, inEvents.Values(), changed.Values())
}

func TestConflictingByteRatesAreRejected(t *testing.T) {
	for fields, expected := range map[string]string{
		"peakThroughput: 2MB/s, peakEventsPerSecond: 5":                              "traffic.peakEventsPerSecond states the same rate",
		"peakThroughput: 2MB/s, peakEventsPerSecond: 3MB/s":                          "traffic.peakThroughput states the same rate",
		"dailyVolume: 2TB, averageEventsPerSecond: 5":                                "traffic.averageEventsPerSecond states the same rate",
		"peakThroughput: 2MB/s, dailyVolume: 864GB, averageEventSize: 1KB":           "10,000 events/s, which is above the peak",
		"peakThroughput: 2MB/s, averageEventsPerSecond: 3000, averageEventSize: 1KB": "below the average of 3,000",
		"peakThroughput: 2MB/s, burstEventsPerSecond: 1000, averageEventSize: 1KB":   "above the burst of 1,000",
		"peakThroughput: 1TB/s, averageEventSize: 1B":                                "the maximum is",
	} {
		_, err := workload.Parse("w.yaml", "traffic: {"+fields+"}")
		assert.ErrorContains(t, err, expected)
	}
}

func TestErrorsOmitCredentials(t *testing.T) {
	values := []string{
		"SASL_SSL://u:FAKEpw@mq:9092", "s3a://AK:FAKEkey%2Fx@b/x", "u:FAKEpw@mq:9092,x", "s3a://AK:FAKE" + strings.Repeat("k", 90) + "%@b/x",
		"{password=FAKEpw}",
	}
	for _, value := range values {
		for _, field := range workload.Fields() {
			if err := new(workload.Workload).Set(strings.Replace(field.Path, "[]", "[0]", 1), value); err != nil {
				assert.NotContains(t, strings.ToUpper(err.Error()), "FAKE", field.Path)
			}
		}
		_, asKey := workload.Parse("w.yaml", "'"+value+"': 1")
		_, asChoice := workload.Parse("w.yaml", "rules: {a: '"+value+"'}")
		built := &workload.Workload{Kafka: workload.Kafka{BootstrapServers: value}}
		for _, err := range []error{asKey, asChoice, built.Validate(), new(workload.Workload).Set(value, "1")} {
			require.Error(t, err)
			assert.NotContains(t, err.Error(), "FAKE")
		}
	}
}
