package core_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
)

func TestTuneRaisesBatchOfSinkWithPasswordInURL(t *testing.T) {
	const agent = `a.sources = r
a.channels = c
a.sinks = k1
a.sources.r.type = org.apache.flume.source.kafka.KafkaSource
a.sources.r.kafka.bootstrap.servers = mq:9092
a.sources.r.kafka.topics = logs
a.sources.r.channels = c
a.channels.c.type = memory
a.channels.c.capacity = 10000
a.channels.c.transactionCapacity = 1000
a.sinks.k1.type = hdfs
a.sinks.k1.channel = c
a.sinks.k1.hdfs.path = s3a://user:Zq7xfake@bucket/logs
a.sinks.k1.hdfs.rollCount = 0
a.sinks.k1.hdfs.rollSize = 134217728
`
	result, err := core.Tune(core.TuneRequest{
		Files:  []core.File{{Name: "flume.conf", Text: agent}},
		Values: map[string]string{"traffic.peakEventsPerSecond": "20000", "traffic.averageEventSize": "1KB"},
	})
	require.NoError(t, err)
	assert.True(t, result.Carries)
	require.Len(t, result.Files, 1)
	assert.Contains(t, result.Files[0].Text, "a.sinks.k1.hdfs.batchSize")
	assert.NotContains(t, result.Files[0].Text, "a.sinks.k2")
}
