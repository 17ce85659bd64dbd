package rates

import (
	"strconv"

	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
)

// Rules lists the rules on metrics, then those on lag.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		componentMissing(), noSink(), channelClosed(), sinkFailing(), putsRefused(), channelFull(), backlogGrowing(), smallFiles(),
		newOffsetResetRule(), noMember(), partitionStuck(), lagSkewed(), groupBehind(),
	}
}

func newRule(id string, severity report.Severity, summary, explanation, example string) *rule.Rule {
	return &rule.Rule{ID: id, Severity: severity, Stage: rule.Run, Summary: summary, Explanation: explanation, Examples: []rule.Example{{Bad: example}}}
}

const (
	metricsFile = "-- metrics.json --\n"
	lagFile     = "-- lag.txt --\n"
	lagHeading  = "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID\n"
)

func channelExample(held, put, tried int) string {
	return `{"CHANNEL.c1":{"ChannelCapacity":"100000","ChannelSize":"` + strconv.Itoa(held) + `","EventPutAttemptCount":"` + strconv.Itoa(tried) +
		`","EventPutSuccessCount":"` + strconv.Itoa(put) + `","EventTakeSuccessCount":"` + strconv.Itoa(put-held) + "\"}}\n"
}

func componentMissing() *rule.Rule {
	return newRule("metrics/component-missing", report.Error, "A component of the config is absent from the agent's metrics",
		"Flume stays up without a component that it cannot configure or start, and `/metrics` then has no entry for it. The log from the agent's start says why.",
		metricsFile+`{"SOURCE.r1":{"Type":"SOURCE"},"CHANNEL.c1":{"Type":"CHANNEL"}}`+"\n-- flume.conf --\na1.sources = r1\na1.channels = c1\na1.sinks = k1\n"+
			"a1.sources.r1.type = seq\na1.sources.r1.channels = c1\na1.channels.c1.type = file\na1.sinks.k1.type = avro\na1.sinks.k1.channel = c1\na1.sinks.k1.hostname = collector\na1.sinks.k1.port = 4141\n")
}

func noSink() *rule.Rule {
	return newRule("metrics/channel-without-sink", report.Error, "No sink has ever tried to take from a channel",
		"`EventTakeAttemptCount` counts empty takes too, so 0 means that no sink is running on the channel. Mend the config in place, since a restart loses what a memory channel holds.",
		metricsFile+`{"CHANNEL.c1":{"ChannelCapacity":"1000","ChannelSize":"400","EventTakeAttemptCount":"0"}}`+"\n")
}

func channelClosed() *rule.Rule {
	return newRule("metrics/channel-closed", report.Error, "A file channel is closed or unhealthy",
		"The channel could not lock or replay its directories, or has met a disk error. It is also closed while it replays after a start.",
		metricsFile+`{"CHANNEL.c1":{"Open":"false","Closed":"true","Unhealthy":"1"}}`+"\n")
}

func sinkFailing() *rule.Rule {
	return newRule("metrics/sink-failing", report.Warning, "A sink's failure counters are rising",
		"Each failure rolls a batch back and pauses the sink. In a single sample this is reported only for a sink that has never delivered, since old failures stay in the count.",
		metricsFile+`{"SINK.k1":{"ConnectionFailedCount":"41","EventDrainSuccessCount":"0"}}`+"\n")
}

func putsRefused() *rule.Rule {
	return newRule("metrics/puts-refused", report.Warning, "A channel refuses puts while far from its capacity",
		"Fill counts events only. Puts also fail when `byteCapacity` is spent, or when a batch is larger than `transactionCapacity`.",
		metricsFile+channelExample(900, 900, 48000))
}

func channelFull() *rule.Rule {
	return newRule("metrics/channel-full", report.Warning, "A channel is full, or has been over 80% for long",
		"It is a warning from 95%, or after a minute above 80%, and a note while the channel drains. Those thresholds are rules of thumb.\n\nBehind a full channel the input rate is only a lower bound.",
		metricsFile+channelExample(99910, 500000, 503000))
}

func backlogGrowing() *rule.Rule {
	return newRule("metrics/backlog-growing", report.Warning, "A channel takes in more than its sinks drain",
		"The time to full follows from the growth between samples. With a calm interval at the start of the series, sluice also says whether the source surged or the sinks slowed.",
		metricsFile+"10:00:00\n"+channelExample(2000, 500000, 500000)+"10:00:10\n"+channelExample(40000, 580000, 580000))
}

func smallFiles() *rule.Rule {
	return newRule("metrics/small-files", report.Warning, "An HDFS sink writes few events to each file",
		"On an HDFS sink `ConnectionCreatedCount` is the files opened. Under 1,000 events a file, as a rule of thumb, means roll settings left at their defaults, or under-replicated blocks.",
		metricsFile+`{"SINK.k1":{"ConnectionCreatedCount":"5000","EventDrainSuccessCount":"50000"}}`+"\n")
}

func newOffsetResetRule() *rule.Rule {
	return newRule("lag/offset-reset", report.Warning, "An offset went back between two samples",
		"A committed offset goes back when it is reset, and the group then reads events again. "+
			"An end offset goes back when a topic is recreated or truncated. Rates use only the samples after the reset.",
		lagFile+"10:00:00\n"+lagHeading+"billing orders 0 9000 9100 100 app-1\n10:01:00\n"+lagHeading+"billing orders 0 9 9200 9191 app-1\n")
}

func noMember() *rule.Rule {
	return newRule("lag/no-member", report.Warning, "Events wait for a group that has no member",
		"Nothing reads them, and retention will delete them. A consumer that assigns its own partitions shows no member either: with two samples, sluice sees its offsets move and stays quiet.",
		lagFile+lagHeading+"billing orders 0 1000 9000 8000 -\n")
}

func partitionStuck() *rule.Rule {
	return newRule("lag/partition-stuck", report.Warning, "A group's offset does not move although events wait",
		"The consumer may be stuck on a record that is too large or unreadable, or be blocked, or be unable to commit.",
		lagFile+"10:00:00\n"+lagHeading+"billing orders 0 1000 1500 500 app-1\n10:02:00\n"+lagHeading+"billing orders 0 1000 1900 900 app-1\n")
}

func lagSkewed() *rule.Rule {
	return newRule("lag/skewed", report.Warning, "One member of a group has most of its lag",
		"The cause is skewed keys, partitions that do not divide evenly, or a slow member. It is never the shared group id: with an id each, every member would read everything.",
		lagFile+lagHeading+"billing orders 0 10000 90000 80000 app-1\nbilling orders 1 8900 9000 100 app-2\n")
}

func groupBehind() *rule.Rule {
	return newRule("lag/behind", report.Warning, "A group is behind its topic",
		"It is a warning when the lag grows by more than commit jitter, in total or on any partition. "+
			"Otherwise it is a note, with the time to catch up if two samples give one. "+
			"The rise of `LOG-END-OFFSET` is the true input rate, whatever the consumer does.",
		lagFile+"10:00:00\n"+lagHeading+"billing orders 0 10000 90000 80000 app-1\n10:01:00\n"+lagHeading+"billing orders 0 262000 570000 308000 app-1\n")
}
