package upgrades

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// generatedID is the first that ZooKeeper gives to a broker without one.
const generatedID = "1001"

func zooKeeperToKRaft() trial {
	t := trial{name: "kafka-2.8-to-4", from: kafka("2.8.2"), to: kafka("4.1.0"), prove: migrate, files: "-- server.properties --\n" + strings.TrimPrefix(plainBroker, "broker.id=1\n") + `delete.topic.enable=false
zookeeper.session.timeout.ms=6000
log.message.format.version=2.8
-- flume.conf --
a1.sources = r1
a1.channels = c1
a1.sinks = k1
a1.sources.r1.type = org.apache.flume.source.kafka.KafkaSource
a1.sources.r1.channels = c1
a1.sources.r1.kafka.bootstrap.servers = mq1.example.net:9092
a1.sources.r1.kafka.topics = orders
a1.sources.r1.kafka.consumer.auto.offset.reset = earliest
a1.channels.c1.type = file
a1.sinks.k1.type = file_roll
a1.sinks.k1.channel = c1
a1.sinks.k1.sink.directory = /srv/
`}
	t.from.Flume = release.MustParse("1.9.0")
	t.inputs = map[string]string{
		"controllers": "mq1.example.net", "controller-log-dir": "/srv/controller", "cluster-id": recordedClusterID,
		"broker-id:server.properties": generatedID,
	}
	return t
}

// migrate takes one broker through every stage. Records and offsets from before the first stage must be there after the last.
func migrate(o outcome) error {
	if !o.Blocked || !slices.ContainsFunc(o.Findings, func(f report.Finding) bool {
		return f.Rule == "upgrade/blocker" && strings.Contains(f.Message, "Flume 1.9")
	}) {
		return errors.New("the Flume 1.9 agent is not named as a blocker")
	}
	s, err := newSite("3.9.2")
	if err != nil {
		return err
	}
	d, err := newDeployment(s.Replace)
	if err != nil {
		return err
	}
	flume := s.Replace(o.before["flume.conf"])
	if err := inOrder(
		func() error { return d.startGivenNodes(o, "server.properties") },
		func() error { return send("2.8.2", 100) },
		func() error { return deliver("1.9.0", flume, 100, "k1") },
		func() error { return send("2.8.2", 300) },
	); err != nil {
		return err
	}
	stages, err := planWithClusterID(o, s.Replace("/srv/kafka"))
	if err != nil {
		return err
	}
	for _, stage := range stages {
		if stage.ID == "agents" {
			continue // The last agent to run is 1.11.
		}
		if err := d.runStage(stage); err != nil {
			return fmt.Errorf("%s: %w", stage.Title, err)
		}
	}
	return deliver("1.11.0", flume, 300, "k1")
}
