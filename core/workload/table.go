package workload

import "sync"

// The patterns keep a name or path from meaning anything else to the software that reads it: Flume
// expands ${...} in any value and % in an HDFS path, and splits folder lists at commas.
const (
	topicPattern   = `^(\.?[A-Za-z0-9_-]|\.\.[A-Za-z0-9._-])[A-Za-z0-9._-]*$`
	topicAllowed   = "a Kafka topic name: letters, digits, dots, underscores and hyphens"
	namePattern    = `^[A-Za-z0-9_][A-Za-z0-9._-]*$`
	nameAllowed    = "a name of letters, digits, dots, underscores and hyphens"
	pathCharacter  = `[^\x00-\x1f\x7f-\xa0{},%]`
	pathEnd        = `[^\x00-\x20\x7f-\xa0{},%]`
	folderPattern  = `^/(` + pathCharacter + `*` + pathEnd + `)?$`
	folderAllowed  = "an absolute path without line breaks, commas, braces or %"
	hdfsPattern    = `^([a-z][a-z0-9+.-]*:)?/(` + pathCharacter + `*` + pathEnd + `)?$`
	hdfsAllowed    = "an absolute path or URI without line breaks, commas, braces or %"
	address        = `([A-Za-z0-9_][A-Za-z0-9._-]*|\[[0-9A-Fa-f:.]+\]):[0-9]+`
	serversPattern = `^` + address + `(, ?` + address + `)*$`
)

const (
	mostRate     = "1000000000"
	mostByteRate = "1TB/s"
	leastBytes   = "1KB/s"
	mostTime     = "3000d"
)

// table is every field. The lists that it is made of are plain data, so they cost nothing until it is used.
var table = sync.OnceValue(func() []Field {
	sections := [...]struct {
		name, prefix string
		fields       []Field
	}{
		{"Traffic", "traffic.", trafficFields},
		{"Reserves", "reserves.", reserveFields},
		{"Kafka", "kafka.", kafkaFields},
		{"Broker hardware", "kafka.broker.", brokerFields},
		{"Existing cluster", "kafka.existing.", existingFields},
		{"Producer", "producer.", producerFields},
		{"Consumer", "consumer.", consumerFields},
		{"Flume", "flume.", flumeFields},
		{"Agent hardware", "flume.agent.", agentFields},
		{"Project", "", projectFields},
		{"Streams", streamPrefix, streamNameFields},
		{"Streams", streamPrefix, trafficFields},
		{"Streams", streamPrefix, streamTopicFields},
	}
	count := 0
	for _, section := range sections {
		count += len(section.fields)
	}
	all, scratch := make([]Field, 0, count), &Workload{Streams: make([]Stream, 1)}
	for _, section := range sections {
		first := len(all)
		all = append(all, section.fields...)
		for i := first; i < len(all); i++ {
			f := &all[i]
			f.Section, f.Path = section.name, section.prefix+f.Path
			f.complete(i, scratch)
		}
	}
	return all
})

// trafficOf is the stream's traffic or, with no stream, the workload's own.
func trafficOf(w *Workload, s *Stream) *Traffic {
	if s != nil {
		return &s.Traffic
	}
	return &w.Traffic
}

var trafficFields = []Field{
	{Path: "peakEventsPerSecond", Title: "Peak rate", Required: true, Min: "0.0001", Max: mostRate, Example: "20000",
		Description: "The highest rate that lasts. Everything is sized to carry it without falling behind.",
		at:          func(w *Workload, s *Stream) any { return &trafficOf(w, s).PeakEventsPerSecond }},
	{Path: "averageEventSize", Title: "Average event size", Required: true, Min: "1B", Max: "1TiB", Example: "1KB",
		Description: "The mean size of a record's value, before compression.",
		at:          func(w *Workload, s *Stream) any { return &trafficOf(w, s).AverageEventSize }},
	{Path: "averageEventsPerSecond", Title: "Average rate", Automatic: "the peak rate", Min: "0.0001", Max: mostRate, Example: "8000",
		Description: "The mean rate over a day. It decides disk space and the number of files.",
		at:          func(w *Workload, s *Stream) any { return &trafficOf(w, s).AverageEventsPerSecond }},
	{Path: "peakThroughput", Title: "Peak throughput", Min: leastBytes, Max: mostByteRate, Example: "200MB/s",
		Description: "The peak in bytes before compression, instead of peakEventsPerSecond. It is divided by the average event size.",
		at:          func(w *Workload, s *Stream) any { return &trafficOf(w, s).PeakThroughput }},
	{Path: "dailyVolume", Title: "Daily volume", Min: "1MB", Max: "100PB", Example: "2TB",
		Description: "The bytes per day before compression, instead of averageEventsPerSecond. It is divided by the average event size.",
		at:          func(w *Workload, s *Stream) any { return &trafficOf(w, s).DailyVolume }},
	{Path: "maxEventSize", Title: "Largest event", Automatic: "the average size; a plan leaves room for four times that", Min: "1B", Max: "1TiB", Example: "10MiB",
		Description: "The largest value that must get through. It sets every size limit from producer to consumer.",
		at:          func(w *Workload, s *Stream) any { return &trafficOf(w, s).MaxEventSize }},
	{Path: "burstEventsPerSecond", Title: "Burst rate", Automatic: "no burst", Min: "0", Max: mostRate, Example: "60000",
		Description: "A short spike above the peak. Kafka has to take it as it comes, and readers buffer it.",
		at:          func(w *Workload, s *Stream) any { return &trafficOf(w, s).BurstEventsPerSecond }},
	{Path: "burstDuration", Title: "Burst length", Default: "30s", Min: "1ms", Max: "1d",
		Description: "How long a burst lasts.",
		at:          func(w *Workload, s *Stream) any { return &trafficOf(w, s).BurstDuration }},
	{Path: "keySize", Title: "Key size", Default: "0B", Min: "0B", Max: "1MiB", Example: "36B",
		Description: "The size of a record's key.",
		at:          func(w *Workload, s *Stream) any { return &trafficOf(w, s).KeySize }},
	{Path: "headerSize", Title: "Header size", Default: "0B", Min: "0B", Max: "1MiB", Example: "64B",
		Description: "The names and values of a record's headers together.",
		at:          func(w *Workload, s *Stream) any { return &trafficOf(w, s).HeaderSize }},
	{Path: "compressedSize", Title: "Size after compression", Default: "100%", Min: "1%", Max: "100%", Example: "25%",
		Description: "What is left of a batch once the producer compresses it. Below 100% the plan turns compression on.",
		at:          func(w *Workload, s *Stream) any { return &trafficOf(w, s).CompressedSize }},
}

var streamNameFields = []Field{
	{Path: "topic", Title: "Topic", Pattern: topicPattern, allowed: topicAllowed, MaxLength: 249, Example: "clicks",
		Description: "The topic that carries this stream.",
		at:          func(_ *Workload, s *Stream) any { return &s.Topic }},
	{Path: "source", Title: "Flume source", Pattern: `^[^\x00-\x20\x7f.]+$`, allowed: "a Flume source's name, without spaces or dots", MaxLength: 249, Example: "r1",
		Description: "The name of the Flume source that receives this stream, where no topic tells.",
		at:          func(_ *Workload, s *Stream) any { return &s.Source }},
}

var streamTopicFields = []Field{
	{Path: "partitions", Title: "Partitions", Automatic: "as kafka.partitions", Min: "1", Max: "100000", Example: "12",
		Description: "A fixed number of partitions for this topic.",
		at:          func(_ *Workload, s *Stream) any { return &s.Partitions }},
	{Path: "retention", Title: "Retention", Automatic: "as kafka.retention", Min: "1m", Max: mostTime, Example: "7d",
		Description: "How long Kafka keeps this topic's events.",
		at:          func(_ *Workload, s *Stream) any { return &s.Retention }},
}

var reserveFields = []Field{
	{Path: "growth", Title: "Growth", Default: "0%", Min: "0%", Max: "10000%", Example: "50%",
		Description: "How much more traffic than today to plan for.",
		at:          func(w *Workload, _ *Stream) any { return &w.Reserves.Growth }},
	{Path: "utilisation", Title: "Utilisation at peak", Default: "70%", Min: "10%", Max: "100%",
		Description: "The most of any disk, network, processor, sink or consumer that the peak may use. The rest is what catches up after a stall.",
		at:          func(w *Workload, _ *Stream) any { return &w.Reserves.Utilisation }},
	{Path: "freeDisk", Title: "Disk kept free", Default: "20%", Min: "0%", Max: "90%",
		Description: "The share of each disk that stays empty.",
		at:          func(w *Workload, _ *Stream) any { return &w.Reserves.FreeDisk }},
	{Path: "brokerFailures", Title: "Brokers that may fail", Default: "1", Min: "0", Max: "3",
		Description: "How many brokers may be down at once while writes go on and nothing is lost.",
		at:          func(w *Workload, _ *Stream) any { return &w.Reserves.BrokerFailures }},
	{Path: "zoneFailures", Title: "Zones that may fail", Default: "0", Min: "0", Max: "1",
		Description: "Whether the cluster has to carry the peak with a whole zone down. It takes three zones or more.",
		at:          func(w *Workload, _ *Stream) any { return &w.Reserves.ZoneFailures }},
	{Path: "agentFailures", Title: "Agents that may fail", Default: "0", Min: "0", Max: "10",
		Description: "How many HDFS-writing agents may be down while the rest keep up. With none, Kafka holds the events until the agent is back.",
		at:          func(w *Workload, _ *Stream) any { return &w.Reserves.AgentFailures }},
	{Path: "readerOutage", Title: "Reader outage", Automatic: "12h, or half the retention if that is less", Min: "0s", Max: "365d", Example: "24h",
		Description: "How long Flume or the consumers may be down before Kafka deletes events that they have not read.",
		at:          func(w *Workload, _ *Stream) any { return &w.Reserves.ReaderOutage }},
}

var projectFields = []Field{
	{Path: "formatVersion", Title: "Format version", Default: "1", Min: "1", Max: "1",
		Description: "The version of this file's format. Later releases of sluice read every earlier one.",
		at:          func(w *Workload, _ *Stream) any { return &w.FormatVersion }},
	{Path: "files", Title: "Files",
		Description: "Globs for the files of this pipeline, relative to sluice.yaml. They join files from different folders.",
		at:          func(w *Workload, _ *Stream) any { return &w.Files }},
	{Path: "exclude", Title: "Excluded files",
		Description: "Globs for files to pass over, relative to sluice.yaml.",
		at:          func(w *Workload, _ *Stream) any { return &w.Exclude }},
	{Path: "roles", Title: "Roles", Choices: []string{"flume", "broker", "topic", "producer", "consumer", "librdkafka", "jvm", "workload", "log", "metrics", "lag"},
		Description: "What the files that match each glob are.",
		at:          func(w *Workload, _ *Stream) any { return &w.Roles }},
	{Path: "rules", Title: "Rules", Choices: []string{"error", "warning", "note", "off"},
		Description: "The severity of rules, by id.",
		at:          func(w *Workload, _ *Stream) any { return &w.Rules }},
}
