package upgrade

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/renames"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/sizing"
)

// separate is added to the directory and the ZooKeeper path of a cluster that replaces a 0.7 one.
const separate = "-new"

// startAfresh keeps the new broker off 0.7's files and nodes, which it would misread.
func (r *rewrite) startAfresh() {
	details := []string{"The protocol, the files on disk and the layout in ZooKeeper all changed. Drain the old cluster or copy its data."}
	if dir := r.Get("log.dir"); dir.IsSet() {
		r.put("log.dir", strings.TrimRight(dir.Text, `/\`)+separate)
		details = append(details, "The rewritten broker has a directory of its own, "+r.written["log.dir"]+", so the old data stays untouched.")
	}
	if r.knows("zookeeper.connect") && r.Whole {
		r.moveToNewPath()
		details = append(details, "It also has a ZooKeeper path of its own, which must exist before the first start.")
	}
	r.trap("log.dir", "there is no upgrade in place from 0.7: the new broker needs a new log directory and ZooKeeper path", details...)
}

func (r *rewrite) moveToNewPath() {
	s := r.Line("zk.connect")
	if s == nil {
		r.put("zookeeper.connect", r.ask("zookeeper.connect", "ZOOKEEPER", "the ZooKeeper servers and a path that the old cluster does not use"))
		return
	}
	servers, path := getNewZooKeeperPath(r.Config)
	r.rename(s, "zookeeper.connect", servers+path, "The path keeps the new cluster apart from the old one.")
}

// keepPayloadLimit lets the largest payload of 0.7 through, now that the limit counts overhead too.
func (r *rewrite) keepPayloadLimit() {
	payload, ok := r.Get("max.message.size").Int()
	if !ok || !r.Get("max.message.size").IsSet() || payload < 0 || payload > math.MaxInt32-1024 {
		return
	}
	limit := sizing.Record{Value: payload}.BatchBytes(sizing.FormatOf(r.version))
	r.rename(r.Line("max.message.size"), "message.max.bytes", strconv.FormatInt(limit, 10),
		fmt.Sprintf("The old key limits the payload. The new one also counts %d bytes of overhead, and any key.", limit-payload))
	if r.version.Before("0.10.1") && limit > 1<<20 {
		r.put("replica.fetch.max.bytes", strconv.FormatInt(limit, 10))
		effect := "the broker does not start"
		if r.version.Before("0.8.1") {
			effect = "replication stalls at the first large message"
		}
		r.trap("replica.fetch.max.bytes", "replica.fetch.max.bytes must be at least message.max.bytes, and was set to "+strconv.FormatInt(limit, 10),
			"With its default of 1048576 "+effect+".")
	}
}

func (r *rewrite) warnOfHostName() {
	if r.Whole && r.Line("hostname") == nil {
		key := cmp.Or(renames.NameAt(catalog.Broker, r.version, "advertised.listeners"), "host.name")
		if r.version.Before("0.9") {
			key = "host.name"
		}
		r.trap(key, "with no "+key+" the broker now registers its host name, where 0.7 registered its address",
			"Clients that cannot resolve that name cannot connect. Set "+key+" to one that they can, or add the name to DNS or their hosts files.")
	}
}

func (r *rewrite) leaveZeroSeven() {
	switch r.table {
	case catalog.ScalaProducer:
		if s := r.Line("zk.connect"); s != nil && r.Line("broker.list") == nil {
			r.rename(s, "metadata.broker.list", r.brokerAddresses("metadata.broker.list"), "A producer no longer uses ZooKeeper.")
		}
		if r.Whole {
			r.trap("request.required.acks", "request.required.acks is new, and its default of 0 waits for no answer",
				"The producer is never told of a refused or lost message. Set it to 1 for the leader's word or -1 for every in-sync replica's, which slows a synchronous producer to one round trip a send.")
		}
	case catalog.Producer:
		if payload, ok := r.Get("max.message.size").Int(); ok && r.Get("max.message.size").IsSet() && payload > 0 && payload < math.MaxInt32-1024 {
			limit := sizing.Record{Value: payload}.JavaEstimate(r.version, sizing.FormatV2, false)
			r.rename(r.Line("max.message.size"), "max.request.size", strconv.FormatInt(limit, 10), "The new limit counts overhead too.")
		}
	default:
		if r.table == catalog.ScalaConsumer && r.Line("zk.connect") != nil {
			r.moveToNewPath()
		}
		r.risk = "Whatever it has not read from the old cluster stays there."
		if r.Whole && r.Line("autooffset.reset") == nil {
			earliest := renames.Word(r.table, r.version, "auto.offset.reset", "smallest")
			r.put("auto.offset.reset", earliest)
			r.report(defaultChanged, rule.Problem{
				At: r.at("auto.offset.reset"), Message: "auto.offset.reset now defaults to largest, where 0.7 had smallest, so it was set to " + earliest,
				Details: []string{"Offsets from 0.7 are invalid in the new cluster. With the new default the consumer would skip every message that is waiting when it first starts."},
			})
		}
	}
}

// planNewCluster gives the first stage the new cluster's client configs too, since no 0.7 client can connect to it.
func (c *cluster) planNewCluster(clients []stage) []stage {
	start := stage{
		kind: stageNewCluster, Title: fmt.Sprintf("Start a new cluster of Kafka %s beside the old one", c.to),
		Details: []string{
			"All files of this stage are for the new cluster. The old brokers and clients keep running on the old files.",
			"On the same host the new brokers need another port while both run.",
			"Raise the limit on open files: each segment now has an index file too, and each replica its own copy.",
		},
		Restarts: slices.Concat(c.listControllerFiles(), c.listBrokerFiles()),
		advance: func(s *clusterState) {
			s.release = c.to
			if c.to.AtLeast("4.0") {
				s.mode, s.controllers = brokersOnKRaft, controllersFinal
			}
			for _, client := range clients {
				client.advance(s)
			}
		},
	}
	if c.to.AtLeast("4.0") {
		c.addFormatCommands(&start, start.Restarts)
	} else if servers, path := getNewZooKeeperPath(c.lead); servers != "" {
		start.Commands = []string{fmt.Sprintf("zookeeper-shell.sh %s create %s kafka", shell.Quote(servers), shell.Quote(path))}
	}
	drain := stage{
		kind: stageDrainCluster, Title: "Drain the old cluster, or copy its data",
		Details: []string{
			"Move the producers first, and let the old consumers read to the end before they move. To copy instead, use kafka.tools.KafkaMigrationTool from 0.8.",
			"Offsets do not carry over: 0.7 counts bytes, and later releases count messages.",
		},
	}
	retire := stage{
		kind: stageRetireCluster, Title: "Retire the 0.7 cluster", NoReturn: true,
		Details: []string{"Do so only once its consumers have read it to the end."},
	}
	return slices.Concat([]stage{start, drain}, clients, []stage{retire})
}

// getNewZooKeeperPath returns the servers in zk.connect, and the chroot of the cluster that replaces the 0.7 one.
func getNewZooKeeperPath(config *pipeline.Config) (servers, path string) {
	servers, path, _ = strings.Cut(written(config, "zk.connect"), "/")
	return servers, "/" + cmp.Or(strings.Trim(path, "/"), "kafka") + separate
}
