package text

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/forms/dirty"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/settings"
)

// owner is the config that reads a setting. It is zero for a setting that nothing reads.
type owner struct {
	*pipeline.Config
	// component is set for a Flume component's own keys.
	component *pipeline.Component
}

func ownersOf(p *pipeline.Pipeline) map[*settings.Setting]owner {
	owners := map[*settings.Setting]owner{}
	own := func(component *pipeline.Component, configs ...*pipeline.Config) {
		for _, config := range configs {
			if config == nil {
				continue
			}
			for _, s := range config.Settings {
				owners[s] = owner{config, component}
			}
		}
	}
	for _, config := range slices.Concat(p.Brokers, p.Topics, p.Producers, p.Consumers) {
		own(nil, config)
	}
	for _, agent := range p.Agents {
		own(nil, agent.Config)
		for _, c := range slices.Concat(agent.Sources, agent.Channels, agent.Sinks, agent.Groups) {
			own(c, c.Config)
			own(nil, c.Producer, c.Consumer)
			for _, part := range c.Parts() {
				own(part, part.Config)
			}
		}
	}
	return owners
}

func (o owner) isList() bool { return o.Config != nil && o.Component == catalog.FlumeAgent }

// isFatal reports whether the real software is sure to refuse the line as it is written.
func (o owner) isFatal(doc *settings.Document, fault *settings.Fault) bool {
	switch {
	case doc.Role == settings.JVM:
		return fault.Rule == dirty.Invisible
	case o.Config == nil:
		return false
	case fault.InKey:
		return o.needs(doc, o.KeyOf(fault.Setting))
	default:
		return !fault.Setting.Placeholder && o.refuses(doc, o.KeyOf(fault.Setting), fault.Rule)
	}
}

// needs reports whether the software stops without a key.
func (o owner) needs(doc *settings.Document, key string) bool {
	facts, known := o.Key(key)
	switch {
	case doc.Role == settings.Flume:
		return o.isList() || key == "channels" || key == "type" || key == "channel" || known && facts.Is("required") && !facts.Is("when")
	case o.Component == catalog.Librdkafka:
		return true // It refuses the key that it does not know.
	case doc.Partial || strings.HasSuffix(key, "serializer"): // A program may pass its own.
		return false
	}
	switch key {
	case "bootstrap.servers", "node.id", "process.roles", "controller.listener.names":
		return true
	case "zookeeper.connect":
		return o.Line("process.roles") == nil
	case "controller.quorum.voters":
		return o.Line("process.roles") != nil && o.Line("controller.quorum.bootstrap.servers") == nil
	case "listeners":
		return o.HasRole("controller")
	default:
		return known && facts.Is("required")
	}
}

// refuses reports whether the software stops on a key's value once it has a kind of damage.
func (o owner) refuses(doc *settings.Document, key, damage string) bool {
	facts, known := o.Key(key)
	switch isFlume := doc.Role == settings.Flume; {
	case isFlume && (o.isList() || key == "channels"):
		// Flume takes the words of a comment for further names, and drops those alone.
		return damage != dirty.InlineComment && damage != dirty.LostLineBreaks
	case isFlume && (key == "type" || key == "channel" || key == "interceptors"):
		return true
	case !known:
		return false
	case o.component != nil && (!o.component.Enables(&facts) || o.Get(key).Setting != o.Line(key)):
		return false // Flume never parses a key that is switched off, or that its successor overrides.
	case facts.Type == catalog.Short || facts.Type == catalog.Int || facts.Type == catalog.Long || facts.Type == catalog.Double:
		return !facts.Is("unparsed")
	case strings.HasPrefix(string(o.Component), "flume/"):
		return len(facts.Values) > 0 && facts.Type != catalog.Boolean && !facts.Is("outside")
	case facts.Type == catalog.Boolean || facts.Type == catalog.Class || len(facts.Values) > 0:
		return true
	case damage == dirty.BrokenLine || o.Component == catalog.Librdkafka:
		return false // What is left of a list may still be one, and librdkafka only logs a bad address.
	case key == "bootstrap.servers":
		// Damage before an address is known to be refused only on 4.0.
		return o.Version.AtLeast("4.0") || isFatalToAddresses(damage)
	default:
		return key == "listeners" || key == "advertised.listeners" || key == "controller.quorum.voters" ||
			key == "controller.listener.names" && o.HasRole("controller")
	}
}

// isFatalToAddresses reports whether every release rejects a bootstrap.servers with a fault of this rule.
func isFatalToAddresses(ruleID string) bool {
	return ruleID == dirty.InlineComment || ruleID == dirty.QuotedValue
}

// isInEveryRelease reports whether the component has had the key since its first release, and still has it.
func (o owner) isInEveryRelease(s *settings.Setting) bool {
	history := catalog.History(o.Component, o.KeyOf(s))
	if len(history) == 0 || !history[len(history)-1].Until.IsZero() {
		return false
	}
	return !slices.ContainsFunc(catalog.Names(o.Component), func(name string) bool {
		return catalog.History(o.Component, name)[0].Since.Compare(history[0].Since) < 0
	})
}

func (o owner) effect(doc *settings.Document, fault *settings.Fault, fatal bool) string {
	switch {
	case fatal && doc.Role == settings.JVM:
		return "Java refuses the flag and exits."
	case fatal && doc.Role == settings.Flume:
		return "Flume cannot start the agent as it is written: it leaves out what this line sets up, and logs little about it."
	case fatal:
		return "The " + o.Label + " refuses to start."
	case fault.InKey:
		return "The software does not see this key, and runs as if the line were not there."
	default:
		return "The software starts, with another value than the one that was meant."
	}
}
