package flow

import (
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

// StreamLoad is the peak write load of one stream on a supplied topic or broker.
type StreamLoad struct {
	Stream workload.Flow
	// Config is the stream's topic, or else a broker of its cluster.
	Config *pipeline.Config
	// PeakBytes is the compressed payload written to the partition leaders, without record overhead.
	PeakBytes units.ByteRate
	// ReplicaCount is 1 unless a config or the workload states the replication factor.
	ReplicaCount int64
}

// ListStreamLoads returns the load of each stream that has a rate and a supplied topic or broker.
func (m *Model) ListStreamLoads() (loads []StreamLoad) {
	for _, stream := range m.Workload.Flows {
		config := m.storeOf(stream)
		if config == nil || !stream.HasRate() {
			continue
		}
		replicaCount, isSupplied := m.replicas(config)
		if !isSupplied && !m.Workload.Stated("kafka.replicationFactor") {
			replicaCount = 1
		}
		uncompressed := stream.PeakEventsPerSecond.Bytes(stream.AverageEventSize + stream.KeySize + stream.HeaderSize)
		loads = append(loads, StreamLoad{
			Stream: stream, Config: config, PeakBytes: units.Part(stream.CompressedSize, uncompressed), ReplicaCount: replicaCount,
		})
	}
	return loads
}
