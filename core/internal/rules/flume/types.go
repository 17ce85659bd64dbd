package flume

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/report"
)

var missingType = &rule.Rule{
	ID: "flume/missing-type", Severity: report.Error, Stage: rule.Load,
	Summary: "A listed component has no type",
	Explanation: "Flume drops a source, channel or sink that has no `type`, a source with an interceptor that has none, and a sink group " +
		"without `processor.type`. Most often the keys are there, under a name that differs from the one in the list.",
	Evidence: "ComponentConfiguration, ChannelProcessor and SinkProcessorFactory, 1.6 to 1.11",
	Examples: []rule.Example{
		{Bad: intake + "\na1.sinks.sink1.type = logger\na1.sinks.sink1.channel = c1\n", Good: intake + "\na1.sinks.k1.type = logger\na1.sinks.k1.channel = c1\n"},
		{Bad: grouped + "a1.sinkgroups.g1.sinks = k1 k2\n", Good: failover},
	},
	Check: eachFault(causedBy(pipeline.NoType), func(p *rule.Pass, c *pipeline.Component, f pipeline.Fault) {
		if c.Parent != nil && len(c.Parent.Settings) == 0 || reportOtherName(p, c) || reportMisplaced(p, c, f) {
			return
		}
		problem := rule.Problem{At: at(c), Message: c.Label + " has no type", Details: []string{outcome(c, f.Effect), "Set " + c.Prefix + "type."}}
		if len(c.Settings) == 0 && c.Kind != pipeline.Processor {
			problem.Message = fmt.Sprintf("%s is listed, but no key starts with %s", c.Label, strings.TrimSuffix(c.Prefix, "."))
		}
		if strings.Contains(c.Name, ".") && c.Parent == nil {
			problem.Message = fmt.Sprintf("the name of %s holds a dot, so Flume finds none of its keys", c.Label)
			problem.Details[1] = "Choose a name without a dot."
		}
		if c.Kind == pipeline.Channel && len(c.Sources)+len(c.Sinks) == 0 && !c.Agent.Halted {
			problem.Severity, problem.Details = report.Warning, []string{"Flume removes it, and nothing is bound to it."}
		}
		if c.Kind == pipeline.Processor {
			problem.Fixes = fixes(set(c.Config, "type", "failover"), set(c.Config, "type", "load_balance"))
		}
		p.Report(problem)
	}),
}

// reportOtherName handles a component whose type stands under another name, kind or agent.
func reportOtherName(p *rule.Pass, c *pipeline.Component) bool {
	typeLine := misplaced(c, "type")
	if typeLine == nil || strings.HasPrefix(typeLine.Key, c.Prefix) || p.Faulty(c.Written(typeLine)) {
		return false
	}
	prefix := strings.TrimSuffix(typeLine.Key, "type")
	lines := []*settings.Setting{typeLine}
	if strings.Count(prefix, ".") == strings.Count(c.Prefix, ".") {
		lines = slices.DeleteFunc(slices.Concat(c.Agent.Strays, c.Owner().Settings), func(s *settings.Setting) bool { return !strings.HasPrefix(s.Key, prefix) })
	}
	remedies := moveAll(c, lines, prefix)
	if other, _ := pipeline.ParseFlumeKey(typeLine.Key); c.Parent == nil && other.Agent == c.Agent.Name && other.Kind == c.Kind && isOnlyListed(c) {
		remedies = replaceName(c.Agent.List(c.Kind), c.Name, other.Name)
	}
	p.Report(rule.Problem{
		At:      rule.AtKey(typeLine),
		Message: fmt.Sprintf("%s has no type, since it is written under %s and not %s", c.Label, strings.TrimSuffix(prefix, "."), strings.TrimSuffix(c.Prefix, ".")),
		Details: []string{outcome(c, pipeline.Drops), "Use one name in the list and in every key."},
		Fixes:   remedies,
	})
	return true
}

// isOnlyListed reports whether nothing but the agent's list uses a component's name.
func isOnlyListed(c *pipeline.Component) bool {
	return len(c.Settings)+len(c.Sources)+len(c.Sinks) == 0 && c.Group == nil
}

var unknownType = &rule.Rule{
	ID: "flume/unknown-type", Severity: report.Error, Stage: rule.Load,
	Summary: "A type is neither an alias nor a class that Flume can load",
	Explanation: "A `type` is an alias, in any case, or an exact class name. Kafka's source, channel and sink have no alias. " +
		"One unloadable source, channel or sink keeps the whole agent from starting, and from 1.10 the process exits with status 0. " +
		"A class that could be a plugin's is not judged.",
	Evidence: "DefaultSourceFactory, DefaultChannelFactory, DefaultSinkFactory and InterceptorBuilderFactory, 1.6 to 1.11",
	Examples: []rule.Example{
		{
			Bad:  intake + "\na1.sinks.k1.type = kafka\na1.sinks.k1.channel = c1\na1.sinks.k1.kafka.bootstrap.servers = localhost:9092\n",
			Good: intake + kafkaSink,
		},
		{Flume: "1.6", Bad: outlet + taildirSource + "a1.sources.r1.filegroups.app = /var/log/app/app.log\n", Good: simple},
		{Flume: "1.7", Good: outlet + taildirSource + "a1.sources.r1.filegroups.app = /var/log/app/app.log\n"},
	},
	Check: eachFault(causedBy(pipeline.UnknownType), func(p *rule.Pass, c *pipeline.Component, f pipeline.Fault) {
		kind, spelling := pipeline.KindTitle(c.Kind), f.Value.Text
		problem := rule.Problem{At: rule.AtValue(f.Value), Message: fmt.Sprintf("Flume has no %s of type %q", kind, spelling), Details: []string{outcome(c, f.Effect)}}
		if t, bundled := catalog.FindFlumeType(c.Kind, spelling); bundled && t.In(c.Version) {
			problem.Message = fmt.Sprintf("in Flume %s the class of the %s %s is %s", c.Version, t.Name, kind, t.GetClassIn(c.Version))
			problem.Fixes = fixes(rule.Judgement("Set the type to "+t.Spelling(), c.Set("type", t.Spelling())))
		} else if bundled {
			problem.Message = fmt.Sprintf("Flume %s has no %s %s: it came with %s", c.Version, t.Name, kind, t.Since)
			if c.Version.Compare(t.Since) >= 0 {
				problem.Message = fmt.Sprintf("Flume %s has no %s %s: it was removed in %s", c.Version, t.Name, kind, t.Until)
			}
			problem.Details = append(problem.Details, "Silence this rule if you install its jar yourself.")
		} else if t, meant := pipeline.MeantType(c.Kind, strings.Trim(spelling, `"',;`)); meant && t.In(c.Version) {
			problem.Fixes = fixes(rule.Judgement("Set the type to "+t.Spelling(), c.Set("type", t.Spelling())))
		} else {
			var aliases []string
			for _, t := range catalog.FlumeTypes(c.Kind, c.Version) {
				if t.Alias != "" {
					aliases = append(aliases, t.Alias)
				}
			}
			problem.Details = append(problem.Details, "Write a full class name, or one of "+series("and", aliases)+".")
		}
		p.Report(problem)
	}),
}

// notePlugins says which components were not judged.
func notePlugins(p *rule.Pass) {
	const most = 10
	count := 0
	eachComponent(p, func(c *pipeline.Component) {
		if c.Component != "" {
			return
		}
		if class := c.Get("type"); class.Known() && !c.HasFault(pipeline.UnknownType) && count < most {
			count++
			p.CannotCheck(fmt.Sprintf("%s is not part of Flume, so its keys were not judged.", class.Text))
		}
	})
}
