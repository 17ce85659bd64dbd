package jvm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/settings"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

func twoCollectors() *rule.Rule {
	return &rule.Rule{
		ID: "jvm/two-collectors", Severity: report.Error, Stage: rule.Load,
		Summary:     "The flags choose two garbage collectors",
		Explanation: "Java runs one garbage collector. Unlike other flags, the later choice does not replace the earlier: Java exits.",
		Evidence:    "HotSpot's collector selection, run on Java 17",
		Examples:    []rule.Example{{Bad: flumeEnv("-Xmx1g -XX:+UseG1GC -XX:+UseParallelGC"), Good: flumeEnv("-Xmx1g -XX:+UseG1GC -XX:-UseG1GC -XX:+UseParallelGC")}},
		Check: func(p *rule.Pass) {
			for _, jvm := range p.JVMs {
				if chosen := collectors(jvm.Doc); len(chosen) > 1 {
					first, second := chosen[0], chosen[1]
					p.Report(rule.Problem{
						At:      rule.AtKey(second),
						Message: fmt.Sprintf("%s and %s choose two garbage collectors", first.Key, second.Key),
						Details: []string{"Java exits at once. Keep one of them."},
						Fixes: []report.Fix{
							rule.Judgement("Remove "+second.Key, jvm.Flags().Remove(second)),
							rule.Judgement("Remove "+first.Key, jvm.Flags().Remove(first)),
						},
					})
				}
			}
		},
	}
}

func collectors(doc *settings.Document) (chosen []*settings.Setting) {
	for _, s := range doc.Settings {
		name := strings.TrimLeft(strings.TrimPrefix(s.Key, "-XX:"), "+-")
		if slices.Contains([]string{"UseG1GC", "UseParallelGC", "UseSerialGC", "UseConcMarkSweepGC", "UseZGC", "UseShenandoahGC"}, name) {
			chosen = slices.DeleteFunc(chosen, func(earlier *settings.Setting) bool { return earlier.Key == "-XX:+"+name })
			if s.Key == "-XX:+"+name {
				chosen = append(chosen, s)
			}
		}
	}
	return chosen
}

// goneInJava17 lists the flags of Java 8 that guides to Kafka still print.
var goneInJava17 = []string{
	"PermSize", "MaxPermSize", "UseConcMarkSweepGC", "UseParNewGC", "CMSClassUnloadingEnabled", "CMSScavengeBeforeRemark",
	"CMSInitiatingOccupancyFraction", "UseCMSInitiatingOccupancyOnly", "CMSParallelRemarkEnabled", "PrintGCDateStamps",
	"PrintGCTimeStamps", "UseGCLogFileRotation", "NumberOfGCLogFiles", "GCLogFileSize",
}

func removedFlag() *rule.Rule {
	return &rule.Rule{
		ID: "jvm/removed-flag", Severity: report.Error, Stage: rule.Load,
		Summary: "A flag no longer exists in the Java that this broker needs",
		Explanation: "Brokers need Java 17 or later from Kafka 4.0. It has no permanent generation, no CMS collector and a new " +
			"GC log, and it refuses the flags that belonged to them.",
		Evidence: "HotSpot's argument parser, run on Java 17",
		Examples: []rule.Example{
			{Kafka: "4.0", Bad: kafkaEnv("-Xmx1g -XX:MaxPermSize=48m"), Good: kafkaEnv("-Xmx1g -XX:MaxMetaspaceSize=256m")},
		},
		Check: func(p *rule.Pass) {
			for _, jvm := range p.JVMs {
				version := jvm.Doc.Proved.Or(p.Versions).Kafka
				if p.Basis[release.Kafka] == report.Stated {
					version = p.Versions.Kafka
				}
				flags := jvm.Flags()
				if jvm.Doc.Owner != release.Kafka || !p.Certain(release.Kafka) || version.Before("4.0") || flags.Line("-XX:+IgnoreUnrecognizedVMOptions") != nil {
					continue
				}
				for _, s := range flags.Settings {
					if slices.Contains(goneInJava17, strings.TrimLeft(strings.TrimPrefix(s.Key, "-XX:"), "+-")) {
						p.Report(rule.Problem{
							At:      rule.AtKey(s),
							Message: fmt.Sprintf("%s does not exist in Java 17, the oldest that Kafka %s runs on", s.Key, version),
							Details: []string{`Java exits with "Unrecognized VM option".`},
							Fixes:   []report.Fix{pipeline.NewFix("Remove "+s.Key, p.IsReleaseKnown(jvm.Doc, release.Kafka), flags.Remove(s))},
						})
					}
				}
			}
		},
	}
}
