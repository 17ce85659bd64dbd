package upgrade

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

func (u *upgrade) findBlockers() {
	for _, node := range u.moving(u.Brokers) {
		u.findContainerBlockers(node)
		u.findEnvFileBlocker(node)
	}
	knowsBroker := u.moves[release.Kafka] || u.Certain(release.Kafka)
	for _, agent := range u.Agents {
		to := u.flumeTarget(agent)
		for _, c := range agent.Components() {
			u.findFlumeBlockers(c, to)
		}
		if knowsBroker {
			u.judgeBundledClient(agent, to)
		}
	}
	for _, client := range slices.Concat(u.Producers, u.Consumers) {
		if client.Component == catalog.Librdkafka || !knowsBroker || !u.moves[release.Client] && !u.Certain(release.Client) {
			continue
		}
		if why := pipeline.ClashBetween(u.target(client), u.to.Kafka).Why; why != "" && u.movesEither(release.Client) {
			u.block(rule.AtValue(client.Address()), fmt.Sprintf("a %s of %s cannot work with Kafka %s: %s", client.Label, u.target(client), u.to.Kafka, why), "Upgrade the older side first.")
		}
	}
}

// findFlumeBlockers reports a component that Flume release to cannot run as it is.
func (u *upgrade) findFlumeBlockers(c *pipeline.Component, to release.Version) {
	t, found := catalog.FindFlumeTypeByName(c.Kind, c.Type)
	switch {
	case !found:
	case !t.In(to):
		u.block(rule.AtValue(c.Get("type")), fmt.Sprintf("Flume %s no longer ships the %s %s", to, c.Type, c.Kind),
			fmt.Sprintf("With that type the agent does not start. Replace %s, or supply its class as a plugin.", c.Label))
	case !t.IsBundledIn(to) && t.IsBundledIn(c.Version):
		u.block(rule.AtValue(c.Get("type")),
			fmt.Sprintf("Flume %s no longer ships the %s %s: it is in the separate project %s", to, c.Type, c.Kind, t.Relocation.Project),
			fmt.Sprintf("The agent does not start unless org.apache.flume:%s is on its classpath.", t.Relocation.Artifact))
	}
}

func (u *upgrade) movesEither(product release.Product) bool {
	return u.moves[product] || u.moves[release.Kafka]
}

func (u *upgrade) judgeBundledClient(agent *pipeline.Agent, to release.Version) {
	all := agent.Components()
	i := slices.IndexFunc(all, func(c *pipeline.Component) bool { return c.Type == "kafka" })
	if i < 0 || !u.movesEither(release.Flume) {
		return
	}
	at, client := rule.AtValue(all[i].Get("type")), catalog.BundledKafkaClient(to)
	switch why := pipeline.ClashBetween(client, u.to.Kafka).Why; {
	case !u.moves[release.Flume] && !u.Certain(release.Flume):
		if u.to.Kafka.AtLeast("4.0") {
			u.Rule = blocker
			u.Record(rule.Problem{
				At: at, Severity: report.Warning, Message: fmt.Sprintf("agent %q blocks the upgrade if it runs Flume 1.9 or earlier", agent.Name),
				Details: []string{"Kafka 4 supports clients from 2.1 only, and Flume bundles one from 1.10. State Flume's version to settle it."},
			})
		}
	case why != "":
		remedy := "Upgrade the brokers first."
		if client.Compare(u.to.Kafka) < 0 {
			remedy = "Upgrade Flume to 1.10 or later first, or stop the brokers at " + bridge().String() + "."
		}
		u.block(at, fmt.Sprintf("agent %q blocks the upgrade: Flume %s bundles Kafka client %s, and %s", agent.Name, to, client, why), remedy)
	}
}

func (u *upgrade) block(at rule.Location, message, remedy string) {
	u.blocked, u.Rule = true, blocker
	u.Record(rule.Problem{At: at, Message: message, Details: []string{remedy}})
}
