// Package workload is sluice.yaml: the traffic, the versions and the assumptions behind a plan.
//
// A field at its zero value is unset and takes its default. To state a zero, as in "no sink stall",
// use Set. Fields describes every field, and Resolve fills in the defaults.
package workload

import (
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/units"
)

// Format is the newest version of sluice.yaml that this release reads.
const Format = 1

// Workload is one sluice.yaml.
type Workload struct {
	FormatVersion int64   `json:"formatVersion,omitempty"`
	Traffic       Traffic `json:"traffic,omitzero"`
	// Streams add to Traffic, and take from it the sizes that they leave out.
	Streams  []Stream `json:"streams,omitempty"`
	Reserves Reserves `json:"reserves,omitzero"`
	Kafka    Kafka    `json:"kafka,omitzero"`
	Producer Producer `json:"producer,omitzero"`
	Consumer Consumer `json:"consumer,omitzero"`
	Flume    Flume    `json:"flume,omitzero"`
	Project

	// zeros marks, by place in Fields, those that are stated as zero.
	zeros [2]uint64
	// emptyConsumer and emptyFlume mark a section that is named without any field.
	emptyConsumer, emptyFlume bool
}

// Traffic is a flow of events. A size is that of the record's value before compression.
type Traffic struct {
	PeakEventsPerSecond    units.Rate     `json:"peakEventsPerSecond,omitempty"`
	AverageEventSize       units.Bytes    `json:"averageEventSize,omitempty"`
	AverageEventsPerSecond units.Rate     `json:"averageEventsPerSecond,omitempty"`
	PeakThroughput         units.ByteRate `json:"peakThroughput,omitempty"`
	DailyVolume            units.Bytes    `json:"dailyVolume,omitempty"`
	MaxEventSize           units.Bytes    `json:"maxEventSize,omitempty"`
	BurstEventsPerSecond   units.Rate     `json:"burstEventsPerSecond,omitempty"`
	BurstDuration          units.Duration `json:"burstDuration,omitempty"`
	KeySize                units.Bytes    `json:"keySize,omitempty"`
	HeaderSize             units.Bytes    `json:"headerSize,omitempty"`
	CompressedSize         units.Percent  `json:"compressedSize,omitempty"`
}

// Stream is the traffic of one topic or one Flume source.
type Stream struct {
	Topic  string `json:"topic,omitempty"`
	Source string `json:"source,omitempty"`
	Traffic
	Partitions int64          `json:"partitions,omitempty"`
	Retention  units.Duration `json:"retention,omitempty"`

	zeros [2]uint64
}

// Reserves is the room that a plan leaves.
type Reserves struct {
	Growth         units.Percent  `json:"growth,omitempty"`
	Utilisation    units.Percent  `json:"utilisation,omitempty"`
	FreeDisk       units.Percent  `json:"freeDisk,omitempty"`
	BrokerFailures int64          `json:"brokerFailures,omitempty"`
	ZoneFailures   int64          `json:"zoneFailures,omitempty"`
	AgentFailures  int64          `json:"agentFailures,omitempty"`
	ReaderOutage   units.Duration `json:"readerOutage,omitempty"`
}

// Kafka is the cluster and the topic.
type Kafka struct {
	Version           release.Version `json:"version,omitzero"`
	Topic             string          `json:"topic,omitempty"`
	Retention         units.Duration  `json:"retention,omitempty"`
	Partitions        int64           `json:"partitions,omitempty"`
	ReplicationFactor int64           `json:"replicationFactor,omitempty"`
	Brokers           int64           `json:"brokers,omitempty"`
	Zones             int64           `json:"zones,omitempty"`
	ConsumerGroups    int64           `json:"consumerGroups,omitempty"`
	PartitionRate     units.ByteRate  `json:"partitionRate,omitempty"`
	RoundTrip         units.Duration  `json:"roundTrip,omitempty"`
	BootstrapServers  string          `json:"bootstrapServers,omitempty"`
	DataDir           string          `json:"dataDir,omitempty"`
	Broker            Broker          `json:"broker,omitzero"`
	Existing          Existing        `json:"existing,omitzero"`
}

// Broker is the machine under one broker.
type Broker struct {
	Disk              units.Bytes    `json:"disk,omitempty"`
	DiskRate          units.ByteRate `json:"diskRate,omitempty"`
	Network           units.ByteRate `json:"network,omitempty"`
	Memory            units.Bytes    `json:"memory,omitempty"`
	Cores             int64          `json:"cores,omitempty"`
	CoreRate          units.ByteRate `json:"coreRate,omitempty"`
	PartitionReplicas int64          `json:"partitionReplicas,omitempty"`
	CacheTime         units.Duration `json:"cacheTime,omitempty"`
}

// Existing is a running cluster that the traffic is to join. Its loads are totals over all brokers.
type Existing struct {
	Brokers           int64          `json:"brokers,omitempty"`
	WriteRate         units.ByteRate `json:"writeRate,omitempty"`
	ReadRate          units.ByteRate `json:"readRate,omitempty"`
	DiskUsed          units.Bytes    `json:"diskUsed,omitempty"`
	PartitionReplicas int64          `json:"partitionReplicas,omitempty"`
}

// Client is a family of Kafka clients.
type Client string

// The client families. Scala is the clients that came with Kafka up to 1.1.
const (
	Java       Client = "java"
	Librdkafka Client = "librdkafka"
	Scala      Client = "scala"
)

// Product is the product whose version numbers the family uses.
func (c Client) Product() release.Product {
	if c == Librdkafka {
		return release.Librdkafka
	}
	return release.Client
}

// Aim is what a producer's batching favours.
type Aim string

// The aims.
const (
	Throughput Aim = "throughput"
	Latency    Aim = "latency"
)

// Sends says whether a producer waits for each record's acknowledgement.
type Sends string

// The ways to send.
const (
	Async Sends = "async"
	Sync  Sends = "sync"
)

// Producer is the application that writes to Kafka.
type Producer struct {
	Client      Client          `json:"client,omitempty"`
	Version     release.Version `json:"version,omitzero"`
	Aim         Aim             `json:"aim,omitempty"`
	Acks        string          `json:"acks,omitempty"`
	Compression string          `json:"compression,omitempty"`
	Sends       Sends           `json:"sends,omitempty"`
	Instances   int64           `json:"instances,omitempty"`
	Stall       units.Duration  `json:"stall,omitempty"`
	SendRate    units.ByteRate  `json:"sendRate,omitempty"`
}

// Consumer is an application of the user's own that reads from Kafka.
type Consumer struct {
	Client         Client          `json:"client,omitempty"`
	Version        release.Version `json:"version,omitzero"`
	ProcessingTime units.Duration  `json:"processingTime,omitempty"`
	Instances      int64           `json:"instances,omitempty"`
	Group          string          `json:"group,omitempty"`
	ReceiveRate    units.ByteRate  `json:"receiveRate,omitempty"`
}

// Topology is the path that Flume carries events along.
type Topology string

// The topologies.
const (
	KafkaToHDFS        Topology = "kafka-to-hdfs"
	FilesToKafka       Topology = "files-to-kafka"
	FilesToKafkaToHDFS Topology = "files-to-kafka-to-hdfs"
)

// Channel is a type of Flume channel.
type Channel string

// The channel types.
const (
	FileChannel   Channel = "file"
	KafkaChannel  Channel = "kafka"
	MemoryChannel Channel = "memory"
)

// FileFormat is the format of the files that the HDFS sinks write.
type FileFormat string

// The file formats.
const (
	// SequenceFormat stores each event with its length, so any bytes can be read back.
	SequenceFormat FileFormat = "sequence"
	// TextFormat ends each event with a line feed, so an event that contains one is read back as two.
	TextFormat FileFormat = "text"
)

// Flume is the agents. Agents counts those that write to HDFS, and LogHosts those that read log files.
type Flume struct {
	Version          release.Version `json:"version,omitzero"`
	Topology         Topology        `json:"topology,omitempty"`
	Channel          Channel         `json:"channel,omitempty"`
	SinkStall        units.Duration  `json:"sinkStall,omitempty"`
	SinkFlushLatency units.Duration  `json:"sinkFlushLatency,omitempty"`
	SinkRollLatency  units.Duration  `json:"sinkRollLatency,omitempty"`
	SinkEventCost    units.Duration  `json:"sinkEventCost,omitempty"`
	SinkWriteRate    units.ByteRate  `json:"sinkWriteRate,omitempty"`
	TargetFileSize   units.Bytes     `json:"targetFileSize,omitempty"`
	MaxFileAge       units.Duration  `json:"maxFileAge,omitempty"`
	Agents           int64           `json:"agents,omitempty"`
	LogHosts         int64           `json:"logHosts,omitempty"`
	Group            string          `json:"group,omitempty"`
	HDFSPath         string          `json:"hdfsPath,omitempty"`
	FileFormat       FileFormat      `json:"fileFormat,omitempty"`
	LogDir           string          `json:"logDir,omitempty"`
	DataDir          string          `json:"dataDir,omitempty"`
	MonitoringPort   int64           `json:"monitoringPort,omitempty"`
	Agent            Agent           `json:"agent,omitzero"`
}

// Agent is the machine under one Flume agent.
type Agent struct {
	Memory      units.Bytes    `json:"memory,omitempty"`
	Cores       int64          `json:"cores,omitempty"`
	Network     units.ByteRate `json:"network,omitempty"`
	Disk        units.Bytes    `json:"disk,omitempty"`
	DiskRate    units.ByteRate `json:"diskRate,omitempty"`
	SyncLatency units.Duration `json:"syncLatency,omitempty"`
}

// Versions returns the versions that the workload states. It accepts a nil workload.
func (w *Workload) Versions() (stated release.Versions) {
	if w == nil {
		return stated
	}
	stated.Kafka, stated.Flume = w.Kafka.Version, w.Flume.Version
	*stated.Of(w.Consumer.Client.Product()) = w.Consumer.Version
	// Of 3.9 and 3.9.0, the fuller one holds.
	if v := stated.Of(w.Producer.Client.Product()); !v.Within(w.Producer.Version) || v.IsZero() {
		*v = w.Producer.Version
	}
	return stated
}

// HasConsumer reports whether the workload has a consumer section, even an empty one.
func (w *Workload) HasConsumer() bool {
	return w != nil && (w.emptyConsumer || w.statesUnder("consumer."))
}

// HasFlume reports whether the workload has a flume section, even an empty one.
func (w *Workload) HasFlume() bool { return w != nil && (w.emptyFlume || w.statesUnder("flume.")) }
