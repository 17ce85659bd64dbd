package upgrade

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

func (u *upgrade) rewriteBroker(broker *pipeline.Config) {
	r, c := u.begin(broker, catalog.Broker, u.target(broker)), u.getCluster(broker)
	if c.procedure.rewriteNode != nil {
		c.procedure.rewriteNode(r, c.state)
	}
	moves := r.version != r.Version && !isRewritten(broker, r.version)
	if moves {
		r.rewriteForRelease()
	}
	connected := r.applyState(c)
	if moves {
		if !r.done[r.Line(authorizerKey)] {
			r.renameAuthorizer()
		}
		r.carryPlugins()
		r.carryKeys()
	}
	if connected {
		r.secureControllerConnection(c)
	}
	if broker == c.lead && c.state.controllers != 0 {
		r.addControllers(c)
	}
	if moves {
		r.listChangedDefaults()
	}
}

// rewriteForRelease makes the changes that no rename covers.
func (r *rewrite) rewriteForRelease() {
	if r.crosses("0.8") {
		r.startAfresh()
		r.keepPayloadLimit()
		r.warnOfHostName()
	} else if r.crosses("0.11") && r.Get("message.max.bytes").IsSet() {
		r.report(trap, rule.Problem{
			At: r.at("message.max.bytes"), Severity: report.Note, Message: "from 0.11 message.max.bytes limits a whole batch, not each message",
			Details: []string{"Keep producers' batch.size below it. The largest single value that passes is about 40 bytes smaller."},
		})
	}
	r.avoidSegmentOverflow()
	r.allowHighID()
	if r.crosses("3.0") {
		r.writeListeners()
	}
	r.splitTimestampLimit("log.")
}

// avoidSegmentOverflow leaves room for one request: before 0.8.2 the roll test overflows an int (KAFKA-1670).
func (r *rewrite) avoidSegmentOverflow() {
	s := cmp.Or(r.Line("log.file.size"), r.Line("log.segment.bytes"))
	if s == nil || r.version.Before("0.8") || r.version.AtLeast("0.8.2") {
		return
	}
	const safe = 2_000_000_000
	if size, ok := r.Written(s).Int(); ok && size > safe {
		r.replace(s, "log.segment.bytes", strconv.Itoa(safe))
		r.report(trap, rule.Problem{
			At: rule.AtKey(s), Message: fmt.Sprintf("a segment size of %s corrupts logs before 0.8.2, so log.segment.bytes was lowered to %s", units.Count(size), units.Count(safe)),
			Details: []string{"The broker's test for a full segment overflows near 2 GiB, so the segment grows past what its index can address."},
		})
	}
}

// writeListeners follows KafkaConfig 2.8: each list is made of the old keys only where it is unset.
func (r *rewrite) writeListeners() {
	host := cmp.Or(r.text("host.name"), r.text("hostname"))
	port := cmp.Or(r.text("port"), "9092")
	r.foldInto("listeners", host, port, "host.name", "hostname", "port")
	r.foldInto("advertised.listeners", cmp.Or(r.text("advertised.host.name"), host), cmp.Or(r.text("advertised.port"), port), "advertised.host.name", "advertised.port")
}

func (r *rewrite) foldInto(key, host, port string, oldKeys ...string) {
	if strings.Contains(host, ":") && !strings.ContainsAny(host, "[{") {
		host = "[" + host + "]"
	}
	for _, old := range oldKeys {
		switch s := r.Line(old); {
		case s == nil || s.Echoed || r.done[s]:
		case r.sets(key):
			r.drop(s, key+" takes its place.")
		default:
			r.rename(s, key, "PLAINTEXT://"+host+":"+port, "")
		}
	}
}

// splitTimestampLimit keeps the limit on timestamps that are ahead, since the old key's successor covers only those behind.
func (r *rewrite) splitTimestampLimit(prefix string) {
	after := prefix + "message.timestamp.after.max.ms"
	if limit := r.text(prefix + "message.timestamp.difference.max.ms"); limit != "" && r.crosses("4.0") && !r.sets(after) {
		r.put(after, limit)
	}
}

// allowHighID keeps an id that 0.9 reserves for brokers that generate their own.
func (r *rewrite) allowHighID() {
	const key, lowestReserved = "reserved.broker.max.id", 1001
	if id, _ := r.Get("broker.id").Int(); id >= lowestReserved && r.crosses("0.9") && r.knows(key) && !r.sets(key) {
		r.put(key, strconv.FormatInt(id, 10))
		r.report(trap, rule.Problem{
			At: r.at("broker.id"), Severity: report.Note, Message: "from 0.9 ids above 1000 are reserved, so " + key + " was raised",
			Details: []string{"Give every broker the same value, no lower than the highest id."},
		})
	}
}
