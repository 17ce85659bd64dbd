package upgrades

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/sluice/sluice/lab/servers"
)

const topic = "orders"

// passRecord sends one record with the rewritten producer, and only then starts the rewritten
// consumer, which must not skip it.
func passRecord(o outcome, s site, broker *servers.Broker, bytes int) error {
	version := o.to.Kafka.String()
	return inOrder(
		func() error { return broker.CreateTopic(topic, 1, 1, nil) },
		servers.Client{Version: version, Config: s.Replace(o.after["producer.properties"]), Topic: topic, Count: 1, Bytes: bytes}.Run,
		servers.Client{Version: version, Config: s.Replace(o.after["consumer.properties"]), Topic: topic, Count: 1}.Run,
	)
}

func zeroSeven() trial {
	return trial{name: "kafka-0.7-to-0.8", from: kafka("0.7.2"), to: kafka("0.8.1.1"), files: `-- server.properties --
brokerid=1
hostname=mq1.example.net
port=9092
log.dir=/srv/kafka
log.file.size=2147483647
max.message.size=5000000
zk.connect=zk1.example.net:2181
-- producer.properties --
broker.list=1:mq1.example.net:9092
serializer.class=kafka.serializer.StringEncoder
max.message.size=5000000
-- consumer.properties --
zk.connect=zk1.example.net:2181
groupid=reports
fetch.size=5242880
`, prove: func(o outcome) error {
		s, err := newSite("0.8.1.1")
		if err != nil {
			return err
		}
		d, err := newDeployment(s.Replace)
		if err != nil {
			return err
		}
		if _, err := d.runCommand("0.8.1.1", o.Stages[0].Commands[0]); err != nil {
			return err
		}
		broker, err := s.start("0.8.1.1", o.after["server.properties"])
		if err != nil {
			return err
		}
		return passRecord(o, s, broker, 5000000)
	}}
}

func scalaToJava() trial {
	return trial{name: "kafka-0.8-to-3.9", from: kafka("0.8.2.2"), to: kafka("3.9.1"), files: `-- server.properties --
broker.id=1
host.name=mq1.example.net
port=9092
log.dirs=/srv/kafka
zookeeper.connect=zk1.example.net:2181
offsets.topic.replication.factor=1
replica.lag.max.messages=4000
-- producer.properties --
metadata.broker.list=mq1.example.net:9092
serializer.class=kafka.serializer.StringEncoder
request.required.acks=1
message.send.max.retries=100
producer.type=async
compression.codec=1
queue.buffering.max.ms=100
batch.num.messages=500
-- consumer.properties --
zookeeper.connect=zk1.example.net:2181
zookeeper.connection.timeout.ms=6000
group.id=reports
auto.offset.reset=smallest
auto.commit.enable=false
fetch.message.max.bytes=2097152
`, prove: migrateScalaClients}
}

// migrateScalaClients runs every stage. The Java consumer's group must have the offset that the Scala consumer reached.
func migrateScalaClients(o outcome) error {
	const recordCount = 20
	s, err := newSite("3.9.1")
	if err != nil {
		return err
	}
	d, err := newDeployment(s.Replace)
	if err != nil {
		return err
	}
	broker, err := s.start(o.from.Kafka.String(), o.before["server.properties"])
	if err != nil {
		return err
	}
	d.nodes["server.properties"] = broker.Process
	files, version, expectedOffset := maps.Clone(o.before), o.from.Kafka.String(), 0
	passRecords := func() error {
		expectedOffset += recordCount
		return inOrder(
			servers.Client{Version: version, Config: s.Replace(files["producer.properties"]), Topic: topic, Count: recordCount, Bytes: 1000}.Run,
			servers.Client{Version: version, Config: s.Replace(files["consumer.properties"]), Topic: topic, Count: recordCount}.Run,
		)
	}
	verifyOffset := func() error {
		output, err := d.runCommand("3.9.1",
			"kafka-consumer-groups.sh --bootstrap-server 127.0.0.1:9092 --describe --group reports --timeout 60000")
		if err == nil && !regexp.MustCompile(fmt.Sprintf(`reports +%s +0 +%d `, topic, expectedOffset)).Match(output) {
			err = fmt.Errorf("the committed offset is not %d:\n%s", expectedOffset, output)
		}
		return err
	}
	if err := inOrder(func() error { return broker.CreateTopic(topic, 1, 1, nil) }, passRecords); err != nil {
		return err
	}
	for _, stage := range o.Stages {
		for _, f := range stage.Files {
			files[f.Name] = f.Text
		}
		version = stage.Release.Client.String()
		if slices.Contains(stage.Restarts, "server.properties") {
			err = inOrder(func() error { return d.runStage(stage) }, passRecords)
		} else {
			err = inOrder(passRecords, verifyOffset)
		}
		if err != nil {
			return fmt.Errorf("stage %s: %w", stage.ID, err)
		}
	}
	return nil
}
