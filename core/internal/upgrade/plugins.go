package upgrade

import (
	"strings"

	"github.com/sluice/sluice/core/internal/renames"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/report"
)

// carryPlugins handles what brokers and Java clients load by name.
func (r *rewrite) carryPlugins() {
	r.migrateOAuth()
	for _, s := range r.Settings {
		if !s.Echoed && !r.done[s] {
			r.replaceClass(s)
		}
	}
	if r.crosses("4.0") && r.Doc.Form != strimzi {
		r.keepJMX()
	}
}

func (r *rewrite) replaceClass(s *settings.Setting) {
	switch retired, found := renames.RetiredClass(r.Written(s).Text); {
	case !found || !r.mayCross(retired.Since):
	case retired.Successor == "":
		r.drop(s, "That class is gone, and the default does the same.")
	default:
		r.rename(s, r.KeyOf(s), retired.Successor, "The class has moved.")
	}
}

// keepJMX names the reporter that 3.x added to any list by itself.
func (r *rewrite) keepJMX() {
	const key, jmx = "metric.reporters", "org.apache.kafka.common.metrics.JmxReporter"
	reporters := r.Get(key)
	if !reporters.IsSet() || strings.Contains(reporters.Text, jmx) {
		return
	}
	if optOut := r.Get("auto.include.jmx.reporter"); optOut.Is("false") && optOut.Setting != nil {
		// Kafka 4 ignores the line. Without it, a rollback or a repeated upgrade would enable the reporter.
		r.done[optOut.Setting] = true
		r.report(trap, rule.Problem{
			At: rule.AtKey(optOut.Setting), Severity: report.Note,
			Message: "auto.include.jmx.reporter was kept, although Kafka 4 ignores it",
			Details: []string{"It keeps JMX off after a rollback to 3.x. Remove it once the upgrade is finished."},
		})
		return
	}
	const message = "from 4.0 Kafka reports its metrics to JMX only if metric.reporters lists that reporter"
	if !reporters.Known() {
		r.trap(key, message, "Make sure that the value has "+jmx+", or monitoring goes blank.")
		return
	}
	r.put(key, strings.TrimLeft(strings.TrimRight(reporters.Text, ", ")+","+jmx, ","))
	r.report(trap, rule.Problem{At: r.at(key), Severity: report.Note, Message: message + ", so it was added"})
}

func (r *rewrite) renameAuthorizer() {
	const key = "authorizer.class.name"
	switch class := r.text(key); {
	case keepsACLsInZooKeeper(class) && r.mayCross("4.0"):
		r.rename(r.Line(key), key, renames.StandardAuthorizer, "The migration carries the ACLs over. Set it on the controllers too.")
	case class == renames.SimpleACLAuthorizer && r.mayCross("3.0"):
		r.rename(r.Line(key), key, renames.ACLAuthorizer, "It reads the same ACLs.")
	}
}
