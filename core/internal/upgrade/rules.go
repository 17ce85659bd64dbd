package upgrade

import (
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
)

// Rules lists the kinds of finding that an upgrade reports.
func Rules() []*rule.Rule {
	return []*rule.Rule{blocker, needsValue, trap, defaultChanged, removed, renamed}
}

const zooKeeperBroker = "-- server.properties --\nbroker.id=1\nlog.dirs=/srv/kafka\nzookeeper.connect=zk1:2181\n"

var blocker = &rule.Rule{
	ID: "upgrade/blocker", Severity: report.Error, Stage: rule.Run, Summary: "A part cannot work with the target release",
	Explanation: "Kafka 4 supports clients from 2.1 only, which rules out Flume up to 1.9. Newer clients have floors of their own, and Flume 1.10 dropped some sinks. No setting helps: upgrade or replace that part first.",
	Evidence:    "Kafka's upgrade notes for 4.0 (KIP-896), and Flume's pom.xml",
	Examples: []rule.Example{{Kafka: "3.9", Flume: "1.9", ToKafka: "4.0", Bad: "-- flume.conf --\na1.channels = c1\na1.sinks = k1\n" +
		"a1.channels.c1.type = org.apache.flume.channel.kafka.KafkaChannel\na1.channels.c1.kafka.bootstrap.servers = mq1:9092\n" +
		"a1.sinks.k1.type = file_roll\na1.sinks.k1.channel = c1\na1.sinks.k1.sink.directory = /srv/out\n"}},
}

var needsValue = &rule.Rule{
	ID: "upgrade/needs-value", Severity: report.Warning, Summary: "The target needs a value that only you can supply",
	Explanation: "A stage has a `{{PLACEHOLDER}}` there, such as for the new controllers' addresses. " +
		"`--write` does not write that stage until you supply the value.",
	Examples: []rule.Example{{Kafka: "3.9", ToKafka: "4.0", Bad: zooKeeperBroker}},
}

var trap = &rule.Rule{
	ID: "upgrade/trap", Severity: report.Warning, Summary: "The same settings behave differently at the target",
	Explanation: "These are the changes that no rename covers: offsets kept elsewhere, a check that moved to load time, a limit that counts differently. The finding says whether the rewritten file already deals with it.",
	Examples:    []rule.Example{{Kafka: "0.7.2", ToKafka: "0.8.1.1", Bad: "-- server.properties --\nbrokerid=1\nlog.dir=/srv/kafka\nlog.file.size=2147483647\nzk.connect=zk1:2181\n"}},
}

var defaultChanged = &rule.Rule{
	ID: "upgrade/default-changed", Severity: report.Warning, Summary: "The config relies on a default that changes",
	Explanation: "It is a warning where the new default can stop, refuse or delete something, and otherwise a note. Set the key to keep the old value. Defaults of features that the config does not use are left out.",
	Examples:    []rule.Example{{Kafka: "2.8", ToKafka: "3.9", Bad: "-- producer.properties --\nbootstrap.servers=mq1:9092\nlinger.ms=20\n"}},
}

var removed = &rule.Rule{
	ID: "upgrade/key-removed", Severity: report.Warning, Summary: "The target no longer has a key",
	Explanation: "The rewritten file leaves it out. It is a warning where the setting has to be made somewhere else, such as on each topic.",
	Examples:    []rule.Example{{Kafka: "0.8.2", ToKafka: "2.8", Bad: zooKeeperBroker + "replica.lag.max.messages=4000\n"}},
}

var renamed = &rule.Rule{
	ID: "upgrade/key-renamed", Severity: report.Note, Summary: "The target spells a key or a value differently",
	Explanation: "The rewritten file has the new spelling on the same line. Most releases would ignore the old key without a word.",
	Examples:    []rule.Example{{Kafka: "2.8", ToKafka: "3.9", Bad: zooKeeperBroker + "host.name=mq1\nport=9092\n"}},
}
