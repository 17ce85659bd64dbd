package core_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
)

// Flume drops the source, whose batch exceeds transactionCapacity, until the first step raises that.
func TestTuneDrainsAChannelWhoseSourceAnEarlierStepStarts(t *testing.T) {
	input := named("flume.conf", `a1.sources = r1
a1.channels = c1
a1.sinks = k1
a1.sources.r1.type = org.apache.flume.source.kafka.KafkaSource
a1.sources.r1.kafka.bootstrap.servers = mq:9092
a1.sources.r1.kafka.topics = orders
a1.sources.r1.batchSize = 2000
a1.sources.r1.channels = c1
a1.channels.c1.type = memory
a1.channels.c1.capacity = 5000
a1.channels.c1.transactionCapacity = 500
a1.sinks.k1.type = hdfs
a1.sinks.k1.channel = c1
a1.sinks.k1.hdfs.path = hdfs://nn/orders/%Y%m%d
`)
	input.Values = map[string]string{"traffic.peakEventsPerSecond": "8000", "traffic.averageEventSize": "1KB"}
	result, err := core.Tune(core.TuneRequest{Input: input})
	require.NoError(t, err)
	require.Len(t, result.Steps, 4)
	assert.Equal(t, []string{"c1"}, result.Steps[1].Drains)
	assert.Equal(t, report.Restart, result.Steps[2].Action)
	assert.EqualValues(t, 5000, result.Steps[2].EventsAtRisk)
}
