package upgrade

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

const oneAtATime = "Wait after each until no partition is under-replicated."

// currentProtocol has no input of its own: the source release supplies it.
var currentProtocol = input{
	placeholder: "CURRENT_PROTOCOL_VERSION",
	description: "the release line that the brokers run now, such as 2.8, which is filled in if you state the Kafka release in use",
}

// getRunningProtocol returns the protocol version of the brokers that pin none, or the lead's pin if all do. A guess is
// never pinned: one that is too high would raise the protocol irreversibly, and one that is too low would downgrade it.
func (c *cluster) getRunningProtocol() string {
	isUnpinned := func(node *pipeline.Config) bool { return mayUseZooKeeper(node) && written(node, protocolKey) == "" }
	switch basis := c.u.Basis[release.Kafka]; {
	case !slices.ContainsFunc(c.nodes, isUnpinned):
		return written(c.lead, protocolKey)
	case basis == report.Assumed || basis == report.Inferred:
		return currentProtocol.formatPlaceholder()
	case c.from.Before("0.9"):
		return "0.8.2"
	default:
		return line(c.from)
	}
}

// hasPinBelow reports whether some node sets key to a release line before that of v.
func (c *cluster) hasPinBelow(key string, v release.Version) bool {
	return slices.ContainsFunc(c.nodes, func(node *pipeline.Config) bool {
		pin, ok := getPin(node, key)
		return ok && pin.Before(line(v))
	})
}

// needsFormatPin reports whether the default record format differs between the source release and to.
func (c *cluster) needsFormatPin(to release.Version) bool {
	return c.from.Before("0.11") && to.AtLeast("0.10") && line(c.from) != line(to)
}

// planZooKeeperRoll brings brokers on ZooKeeper, and then their protocol, to a release.
func (c *cluster) planZooKeeperRoll(to release.Version) (stages []stage) {
	protocol := c.getRunningProtocol()
	isUnknown := protocol == currentProtocol.formatPlaceholder()
	needsPin := to.AtLeast("0.9") && (line(c.from) != line(to) || isUnknown)
	if c.from != to || needsPin {
		roll := c.planRestart("Restart the brokers on Kafka %s, one at a time", to)
		if needsPin {
			c.pinProtocol(&roll, protocol, to)
		}
		stages = append(stages, roll)
	}
	if (needsPin || c.hasPinBelow(protocolKey, to)) && !c.hasMigratingBroker() {
		stages = append(stages, c.planProtocolRaise(to))
	}
	return stages
}

func (c *cluster) planRestart(titleFormat string, to release.Version) stage {
	return stage{
		kind: stageRestart, ID: stageRestart + "-" + to.String(), Title: fmt.Sprintf(titleFormat, to), Details: []string{oneAtATime},
		Restarts: c.listBrokerFiles(), advance: func(s *clusterState) { s.release = to },
	}
}

func (c *cluster) pinProtocol(roll *stage, protocol string, to release.Version) {
	format := ""
	roll.Settings = []string{setting(protocolKey, protocol)}
	if c.needsFormatPin(to) {
		format = cmp.Or(written(c.lead, formatKey), protocol)
		roll.Settings = append(roll.Settings, setting(formatKey, format))
	}
	roll.advance = func(s *clusterState) { s.release, s.protocol, s.format = to, protocol, format }
	roll.Details = append(roll.Details, "The protocol stays pinned at the old release, so that you can still roll back.")
	if c.from.Before("3.0") && to.AtLeast("3.0") && !c.hasFiles() {
		roll.Details = append(roll.Details, "From 3.0 host.name, port and their advertised forms are ignored: replace them with listeners.")
	}
	if c.from.Before("2.4") && to.AtLeast("3.5") {
		roll.Details = append(roll.Details, "ZooKeeper must be 3.5 or later first.")
	}
}

func (c *cluster) planProtocolRaise(to release.Version) stage {
	raise := stage{
		kind: stageRaiseProtocol, Title: fmt.Sprintf("Raise the protocol to %s, and restart the brokers again", line(to)), NoReturn: true,
		Details:  []string{fmt.Sprintf("From then on they cannot roll back to a release before %s.", line(to)), oneAtATime},
		Settings: []string{setting(protocolKey, line(to))}, Restarts: c.listBrokerFiles(),
		advance: func(s *clusterState) {
			s.protocol = line(to)
			if to.AtLeast("3.0") {
				s.format = removedPin
			}
		},
	}
	if to.AtLeast("3.0") && (c.needsFormatPin(to) || c.hasPinBelow(formatKey, release.MustParse("0.11.0"))) {
		raise.Details = append(raise.Details,
			"This protocol ignores log.message.format.version and writes record format v2, which brokers convert for consumers before 0.11.")
	}
	return raise
}

// planFormatRaise comes after the clients' stages. From protocol 3.0 the pin has no effect, and the protocol's stage removes it.
func (c *cluster) planFormatRaise() []stage {
	if c.to.AtLeast("3.0") || !c.needsFormatPin(c.to) && !c.hasPinBelow(formatKey, c.to) {
		return nil
	}
	return []stage{{
		kind: stageRaiseFormat, Title: fmt.Sprintf("Raise the record format to %s, and restart the brokers again", line(c.to)), NoReturn: true,
		Details: []string{
			"Upgrade every consumer first: brokers convert each fetch for a consumer that predates the format.",
			"A topic that sets message.format.version keeps its own format.", oneAtATime,
		},
		Settings: []string{setting(formatKey, line(c.to))}, Restarts: c.listBrokerFiles(),
		advance: func(s *clusterState) { s.format = line(c.to) },
	}}
}

func (c *cluster) planKRaftRoll(from, to release.Version) []stage {
	if from == to {
		return nil
	}
	roll := c.planRestart("Restart the controllers and brokers on Kafka %s, one at a time", to)
	roll.Restarts = slices.Concat(c.listControllerFiles(), roll.Restarts)
	if from.Before("4.0") && to.AtLeast("4.0") {
		roll.Details = append(roll.Details,
			"Kafka 4 needs Java 17, reads log4j2.yaml in place of log4j.properties, and supports only clients from 2.1.")
		if c.controller == nil && !mayUseZooKeeper(c.lead) {
			roll.Details = append(roll.Details, "If the cluster came from ZooKeeper, finalize the migration on the controllers first.")
		}
		if !mayUseZooKeeper(c.lead) && !slices.ContainsFunc(c.nodes, isMigrating) {
			roll.Details = append(roll.Details, "First confirm with kafka-features.sh describe that metadata.version is 3.3 or later.")
		}
	}
	if to.Before("3.3") || line(from) == line(to) {
		return []stage{roll}
	}
	raise := stage{
		kind: stageRaiseMetadata, ID: stageRaiseMetadata + "-" + line(to), Title: "Raise the metadata version to " + line(to), NoReturn: true,
		Details: []string{"Run this once every node is healthy on the new release. A version that changes the metadata cannot be lowered again."},
		advance: func(s *clusterState) { s.metadata = pipeline.LineOf(to) },
	}
	option := "--metadata"
	if to.AtLeast("4.0") {
		option = "--release-version"
	}
	if !c.procedure.managed {
		raise.Commands = []string{fmt.Sprintf("kafka-features.sh %s upgrade %s %s", c.formatAdminOptions(&raise), option, line(to))}
	}
	return []stage{roll, raise}
}

// removedPin is the clusterState value of a pin that the stage deletes.
const removedPin = "-"

// writePin sets a protocol or format pin. It never lowers one, so a broker's own pin holds until a stage raises it.
func (r *rewrite) writePin(key, value string) {
	existing := written(r.Config, key)
	pin, isPinned := getPin(r.Config, key)
	next, _ := release.Parse(value)
	switch {
	case value == "" || !r.knows(key) || isFragment(r.Config) && existing == "":
	case value == removedPin:
		r.dropKeys("The brokers ignore it from protocol version 3.0.", key)
	case existing != "" && (value != line(r.version) || isPinned && pin.Compare(next) >= 0):
	case value == currentProtocol.formatPlaceholder():
		r.put(key, r.reportPlaceholder(key, currentProtocol))
	default:
		r.put(key, value)
	}
}
