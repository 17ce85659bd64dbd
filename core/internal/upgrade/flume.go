package upgrade

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/renames"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

func (u *upgrade) rewriteAgent(agent *pipeline.Agent) {
	to := u.flumeTarget(agent)
	for _, c := range agent.Components() {
		detaches := u.detachesAgents && u.needsDetachment(c, to)
		if to == agent.Version {
			if detaches {
				u.begin(c.Config, c.Component, to).detachFromZooKeeper(c)
			}
			continue
		}
		if c.Type == "" {
			u.notePlugin(c, to)
			continue
		}
		r := u.begin(c.Config, c.Component, to)
		if c.Type == "kafka" {
			r.rewriteKafkaComponent(c)
		}
		if detaches {
			r.detachFromZooKeeper(c)
		}
		r.renameAliases()
		if r.crosses("2.0") {
			r.migrateToFlume2(c)
		}
		if c.Kind == pipeline.Channel && r.crosses("1.9") {
			r.fitBatches(c)
		}
		r.listChangedDefaults()
	}
}

func (u *upgrade) notePlugin(c *pipeline.Component, to release.Version) {
	if class := c.Get("type"); class.Known() && strings.Contains(class.Text, ".") {
		u.CannotCheck(fmt.Sprintf("Whether the plugin %s runs on Flume %s.", class.Text, to))
	}
}

func (r *rewrite) renameAliases() {
	for _, s := range r.Settings {
		facts, _ := catalog.Lookup(r.table, r.version, r.KeyOf(s))
		if key, isAlias := facts.Trait("alias"); isAlias && !r.done[s] {
			r.carry(s, renames.Translation{Key: key, Value: r.Written(s).Text})
			r.newReleaseOnly = r.newReleaseOnly || r.Facts(key) == nil || !r.u.Certain(release.Flume)
		}
	}
}

// fitBatches raises a channel's limits to its largest batch, since from 1.9 Flume drops a component whose batch does not fit.
func (r *rewrite) fitBatches(channel *pipeline.Component) {
	limit, ok := channel.TransactionCapacity().Int()
	if !ok {
		return
	}
	var largest *pipeline.Component
	need := limit
	for _, c := range slices.Concat(channel.Sources, channel.Sinks) {
		if batch, ok := c.Batch().Int(); ok && batch > need && batch <= math.MaxInt32 {
			largest, need = c, batch
		}
	}
	if largest == nil {
		return
	}
	r.put("transactionCapacity", strconv.FormatInt(need, 10))
	details := []string{fmt.Sprintf("From 1.9 Flume starts without a source or sink whose batch does not fit. Until now %s failed only when a batch was full.", largest.Label)}
	if capacity, ok := channel.Get("capacity").Int(); ok && capacity < need && channel.Type != "spillablememory" {
		r.put("capacity", strconv.FormatInt(min(2*need, math.MaxInt32), 10))
		details = append(details, fmt.Sprintf("capacity was raised from %d to hold two batches. A restart loses what a memory channel holds.", capacity))
	}
	r.trap("transactionCapacity", fmt.Sprintf("%s has batches of %d, so transactionCapacity of %s was raised from %d", largest.Label, need, channel.Label, limit), details...)
}

func (r *rewrite) rewriteKafkaComponent(c *pipeline.Component) {
	if r.crosses("1.7") {
		r.leaveScalaClients(c)
	}
	for _, client := range []*pipeline.Config{c.Producer, c.Consumer} {
		if client != nil {
			r.rewriteEmbeddedClient(c, client)
		}
	}
	if c.Kind == pipeline.Source && r.crosses("1.11") {
		r.report(trap, rule.Problem{
			At: r.at("type"), Severity: report.Note, Message: "from 1.11 the timestamp header of " + c.Label + " is the record's own time, not the time of reading",
			Details: []string{"An HDFS path with time escapes then files a backlog under the days on which it was produced. A timestamp interceptor keeps the old way."},
		})
	}
}

func (r *rewrite) rewriteEmbeddedClient(c *pipeline.Component, client *pipeline.Config) {
	e := r.u.begin(client, javaFor(client.Component), catalog.BundledKafkaClient(r.version))
	e.done, e.host = r.done, c
	if e.table != client.Component {
		e.prefix, e.newReleaseOnly = c.Prefix+"kafka."+string(e.table)+".", true
		for _, s := range client.Settings {
			// Flume sets these itself, and the old consumer's settings for ZooKeeper have no like in the new one.
			if key := client.KeyOf(s); !r.done[s] && (strings.HasSuffix(key, "serializer.class") || key == "auto.commit.enable" || strings.HasPrefix(key, "zookeeper.")) {
				e.drop(s, "Flume decides that for its Kafka client.")
			}
		}
	}
	e.finishClient()
}

// leaveScalaClients handles the keys of 1.6 that are no plain alias of a later one.
func (r *rewrite) leaveScalaClients(c *pipeline.Component) {
	r.newReleaseOnly = true
	if s := r.Line("kafka.consumer.timeout.ms"); s != nil && c.Kind == pipeline.Source {
		r.drop(s, "The source now waits for what is left of batchDurationMillis.")
	}
	if c.Kind == pipeline.Channel {
		r.carryChannelKeys()
	}
	if c.Kind == pipeline.Sink {
		return
	}
	if r.version.AtLeast("2.0") {
		r.u.block(r.at("zookeeperConnect"), fmt.Sprintf("Flume %s cannot copy the offsets of %s from ZooKeeper", r.version, c.Label),
			"Upgrade to Flume 1.11 first, and let the agent commit its offsets to Kafka.")
		return
	}
	r.trap("zookeeperConnect", "from 1.7 "+c.Label+" keeps its offsets in Kafka, and copies them from ZooKeeper at its first start",
		"zookeeperConnect was kept for that. Keep the group id too, and remove zookeeperConnect only once the new agent has committed: without the old offsets it would skip or repeat events.")
	if address := r.u.knownAddress(c.Consumer); c.Kind == pipeline.Source && address != "" {
		r.put("kafka.bootstrap.servers", address)
	}
}

func (r *rewrite) carryChannelKeys() {
	if s := r.Line("timeout"); s != nil {
		r.rename(s, "kafka.pollTimeout", r.Written(s).Text, "")
	}
	const reset = "kafka.consumer.auto.offset.reset"
	if s := r.Line("readSmallestOffset"); s != nil {
		start := "latest"
		if r.Written(s).Is("true") {
			start = "earliest"
		}
		r.rename(s, reset, start, "")
	} else if r.Whole && r.Line("kafka.auto.offset.reset") == nil {
		r.report(defaultChanged, rule.Problem{
			At: r.at(reset), Severity: report.Note, Message: "a Kafka channel with no offset now starts at the earliest record, where 1.6 took the latest",
			Details: []string{"Under a new group id it delivers all that the topic still holds."},
		})
	}
}

func (u *upgrade) agentStages() []report.Stage {
	i := slices.IndexFunc(u.Agents, func(a *pipeline.Agent) bool { return u.flumeTarget(a) != a.Version })
	if i < 0 {
		if u.blocked && u.to.Kafka.AtLeast("4.0") && slices.ContainsFunc(u.Agents, func(a *pipeline.Agent) bool { return a.Version.Before("1.10") && len(a.Clients()) > 0 }) {
			return []report.Stage{{Title: "Upgrade Flume to 1.10 or later", Details: []string{"Its Kafka client is too old for Kafka 4. Name a Flume release as a target too, to get its rewritten config."}}}
		}
		return nil
	}
	from, to := u.Agents[i].Version, u.to.Flume
	stage := report.Stage{Title: "Restart the agents on Flume " + to.String() + ", one at a time", Details: []string{
		"A restart loses what a memory channel holds: first reload the agent without its sources, and wait until ChannelSize is 0. Keep the directories of file channels and the position files of taildir sources.",
	}}
	if java := catalog.GetFlumeJavaVersion(to); java != catalog.GetFlumeJavaVersion(from) {
		stage.Details = append(stage.Details, fmt.Sprintf("Flume %s needs Java %s or later.", to, java))
	}
	if from.Before("2.0") && to.AtLeast("2.0") {
		stage.Details = append(stage.Details,
			"From 2.0 there is no flume-ng script, and no config in ZooKeeper: package the agent's Maven artifacts and start it with java -jar.",
			"Rebuild every plugin, since Event moves to the package org.apache.flume.event.")
	}
	if from.Before("1.10") && to.AtLeast("1.10") {
		stage.Details = append(stage.Details, "From 1.10 it logs through log4j2.xml: log4j.properties and -Dflume.root.logger do nothing. A type that it cannot load ends the process, with exit status 0.")
	}
	return []report.Stage{stage}
}
