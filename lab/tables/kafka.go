package tables

import (
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/lab/rig"
)

// readKafka returns the components that have a ConfigDef in the release.
func readKafka(v release.Version) (keySets, error) {
	jvm, err := rig.Kafka(v.String())
	if err != nil {
		return nil, err
	}
	// From 2.6 to 3.9 the TLS defaults depend on the JVM. The catalog has those of Java 11 and later.
	if v.AtLeast("2.6") && v.Before("3.0") {
		if jvm, err = rig.NewJVM(17, jvm.Classpath); err != nil {
			return nil, err
		}
		jvm = jvm.WithLogging()
	}
	// The probe names no Kafka class, so one build for the oldest Java serves all.
	compiler, err := rig.NewJVM(8, nil)
	if err == nil {
		compiler, err = compiler.Compile("KeyTable")
	}
	if err != nil {
		return nil, err
	}
	jvm.Classpath = append(jvm.Classpath, compiler.Classpath...)
	output, err := rig.Output(jvm.With("-Dlab.log.level=OFF", "-XX:ActiveProcessorCount=1").Command("KeyTable"), nil)
	if err != nil {
		return nil, err
	}
	sets := keySets{}
	for line := range strings.Lines(string(output)) {
		cell := strings.SplitN(strings.TrimRight(line, "\t\n"), "\t", 3)
		component := catalog.Component(cell[0])
		// The Java consumer of 0.8.2 is a stub whose poll returns null.
		if component == catalog.Consumer && v.Before("0.9") {
			continue
		}
		if sets[component] == nil {
			sets[component] = keySet{}
		}
		sets[component][cell[1]] = cell[2]
	}
	return sets, nil
}
