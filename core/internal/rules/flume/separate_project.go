package flume

import (
	"fmt"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
)

var separateProject = &rule.Rule{
	ID: "flume/separate-project", Severity: report.Warning,
	Summary: "A component is released apart from Flume",
	Explanation: "From 2.0 the Kafka, Avro, Thrift, HTTP, JMS and JDBC components and the spooling directory source are separate " +
		"projects. An agent that uses one does not start unless its Maven artifact is on the classpath. " +
		"Silence this rule once it is.",
	Evidence: "README.adoc and the changelog of Flume 2.0.0",
	Examples: []rule.Example{
		{Flume: "2.0", Bad: intake + kafkaSink, Good: simple},
		{Flume: "1.11", Good: intake + kafkaSink},
	},
	Check: func(p *rule.Pass) {
		eachComponent(p, func(c *pipeline.Component) {
			if c.Version.Major() < 2 {
				return
			}
			t, found := catalog.FindFlumeTypeByName(c.Kind, c.Type)
			if !found || !t.In(c.Version) || t.IsBundledIn(c.Version) {
				return
			}
			p.Report(rule.Problem{
				At: rule.AtValue(c.Get("type")),
				Message: fmt.Sprintf("Flume %s does not include the %s %s: it is in the separate project %s",
					c.Version, t.Name, c.Kind, t.Relocation.Project),
				Details: []string{fmt.Sprintf("The agent does not start unless org.apache.flume:%s is on its classpath.", t.Relocation.Artifact)},
			})
		})
	},
}
