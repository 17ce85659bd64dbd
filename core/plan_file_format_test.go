package core_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const fileTypeKey = "collector.sinks.k1.hdfs.fileType"

func TestPlannedFileFormatPreservesEveryEvent(t *testing.T) {
	d := newDefaultDirectory(t)
	assert.Equal(t, "SequenceFile", d.getSetting(t, "flume.conf", fileTypeKey))
	assert.Equal(t, "Text", d.getSetting(t, "flume.conf", "collector.sinks.k1.hdfs.writeFormat"))
	d.assertChecksClean(t)

	for _, fields := range [][]string{{"flume.fileFormat", "text"}, {"flume.topology", "files-to-kafka-to-hdfs"}} {
		assert.Equal(t, "DataStream", newDefaultDirectory(t, fields...).getSetting(t, "flume.conf", fileTypeKey), fields)
	}
}

func TestReplanKeepsTheRunningFileFormat(t *testing.T) {
	for _, version := range releasesWithoutLock {
		d := loadReleasedDirectory(t, "default-"+version)
		for _, rate := range []string{"60000", "90000"} {
			d.replanFields(t, rateField, rate)
			assert.NotContains(t, d["flume.conf"], "SequenceFile", version)
			assert.NotContains(t, parseManifest(t, d), "flume.fileFormat", version)
		}
		result := d.replanFields(t, "flume.fileFormat", "sequence")
		assert.NotContains(t, d["flume.conf"], "DataStream", version)
		findStep(t, result, "Prepare the readers of HDFS for the sequence format")
	}
}

func TestHeapIncludesTheSequenceFileWriters(t *testing.T) {
	getHeap := func(format string) int64 {
		result := plannedDirectory{}.replanFields(t, rateField, "20", "traffic.averageEventSize", "50KB",
			"traffic.maxEventSize", "32MiB", "flume.fileFormat", format)
		return result.Figure("agent-heap").Amount
	}
	assert.InDelta(t, 1.5*3*(32<<20), getHeap("sequence")-getHeap("text"), 32<<20)
}
