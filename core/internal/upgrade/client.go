package upgrade

import (
	"math"
	"slices"
	"strconv"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/renames"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

func (u *upgrade) rewriteClient(client *pipeline.Config, to release.Version) {
	table := client.Component
	if to.AtLeast("2.0") && to != client.Version {
		table = javaFor(table)
	}
	r := u.begin(client, table, to)
	if r.crosses("0.8") && client.Component.Product() == release.Client {
		r.leaveZeroSeven()
	}
	if table != client.Component {
		r.becomeJava()
	} else if u.dualCommit && u.needsOffsetMigration(client) {
		r.put("offsets.storage", "kafka")
		r.put("dual.commit.enabled", "true")
	}
	if to == client.Version {
		return
	}
	r.finishClient()
	if table != client.Component && r.Whole {
		r.addSerializers()
	}
}

func (r *rewrite) finishClient() {
	if r.table == catalog.Producer && r.mayCross("4.0") {
		r.keepProducerStarting()
	}
	if r.table == catalog.Producer && r.sendsOneByOne() {
		r.dropQueueKeys()
	}
	if s := r.Line("block.on.buffer.full"); s != nil && r.Component == catalog.Producer && r.crosses("0.11") {
		if r.Written(s).Is("true") && !r.sets("max.block.ms") {
			r.rename(s, "max.block.ms", strconv.FormatInt(math.MaxInt64, 10), "A send still waits for buffer space without limit.")
		} else {
			r.drop(s, "A send waits for buffer space for up to max.block.ms.")
		}
	}
	if r.text("client.dns.lookup") == "default" && r.mayCross("3.0") {
		r.drop(r.Line("client.dns.lookup"), "That value is gone. Left unset, the client tries each address of a name.")
	}
	if r.Component == catalog.Producer || r.Component == catalog.Consumer {
		r.carryPlugins()
	}
	r.carryKeys()
	r.listChangedDefaults()
}

// keepProducerStarting states what 3.x did by itself and 4.0 refuses.
func (r *rewrite) keepProducerStarting() {
	note := func(key, message, detail string) {
		r.report(trap, rule.Problem{At: r.at(key), Severity: report.Note, Message: message, Details: []string{detail}})
	}
	if n, _ := r.Get("max.in.flight.requests.per.connection").Int(); n > 5 && !r.sets("enable.idempotence") {
		r.put("enable.idempotence", "false")
		note("max.in.flight.requests.per.connection", "from 4.0 a producer with over 5 requests in flight starts only with enable.idempotence=false, which was set",
			"Idempotence was already off, so retries can duplicate and reorder. With 5 in flight it could be on.")
	}
	delivery, _ := r.Get("delivery.timeout.ms").Int()
	if request, ok := r.Get("request.timeout.ms").Int(); ok && r.sets("delivery.timeout.ms") && !r.sets("linger.ms") && delivery >= request && delivery < request+5 {
		r.put("linger.ms", "0")
		note("delivery.timeout.ms", "from 4.0 linger.ms defaults to 5, for which delivery.timeout.ms has no room, so it was set to 0", "The producer would not start otherwise.")
	}
	if r.text("partitioner.class") == renames.StickyPartitioner {
		r.rename(r.Line("partitioner.class"), "partitioner.ignore.keys", "true", "That class is gone.")
	}
}

// clientsInOrder lists each once, readers first, so that nothing is written that cannot be read.
// Leaving 0.7 it is the other way round, since the old cluster has to be read to its end.
func (u *upgrade) clientsInOrder() []*pipeline.Config {
	writers := slices.DeleteFunc(slices.Clone(u.Producers), u.Consumes)
	if u.Versions.Client.Before("0.8") {
		return append(writers, u.Consumers...)
	}
	return slices.Concat(u.Consumers, writers)
}
