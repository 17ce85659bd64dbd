package edit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/sluice/sluice/core"
)

// variable is a broker's environment variable with values that provoke fixes, tuning or upgrade changes.
type variable struct {
	name   string
	values []string
}

var brokerVariables = []variable{
	{"KAFKA_LOG_RETENTION_HOURS", []string{"24", "720", "7d"}},
	{"KAFKA_LOG_ROLL_HOURS", []string{"24", "1"}},
	{"KAFKA_LOG_RETENTION_HOUR", []string{"48"}},
	{"KAFKA_MESSAGE_MAX_BYTES", []string{"2000000", "1MB"}},
	{"KAFKA_REPLICA_FETCH_MAX_BYTES", []string{"2000000", "1000000"}},
	{"KAFKA_INTER_BROKER_PROTOCOL_VERSION", []string{"2.8"}},
	{"KAFKA_LOG_MESSAGE_FORMAT_VERSION", []string{"2.8"}},
	{"KAFKA_ADVERTISED_HOST_NAME", []string{"mq"}},
	{"KAFKA_ZOOKEEPER_SESSION_TIMEOUT_MS", []string{"6000", "18s"}},
	{"KAFKA_AUTO_CREATE_TOPICS_ENABLE", []string{"false", "nope"}},
	{"KAFKA_UNCLEAN_LEADER_ELECTION_ENABLE", []string{"true"}},
	{"KAFKA_MAX_REQUEST_SIZE", []string{"2000000"}},
	{"KAFKA_NUM_IO_THREADS", []string{"8", "0"}},
	{"KAFKA_LOG_DIRS", []string{"/data/a", "/tmp/kafka-logs"}},
	{"KAFKA_HEAP_OPTS", []string{"-Xmx1g", "-Xmx4GB", "-Xmx1g -XX:MaxPermSize=48m"}},
}

// kraftImage is the only image whose release has removed keys of brokerVariables that the others read.
const kraftImage = "confluentinc/cp-kafka:8.0.0"

var brokerImages = []string{"confluentinc/cp-kafka:6.2.1", "confluentinc/cp-kafka:7.5.0", kraftImage}

type assignment struct{ name, value string }

// generator writes one random file.
type generator struct {
	*rand.Rand
	text          strings.Builder
	scalarAnchors []string
}

func generateFile(seed uint64) core.File {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	formats := []struct {
		name  string
		write func()
	}{
		{"compose.yaml", g.writeCompose}, {"compose.yaml", g.writeCompose}, {"cluster.yaml", g.writeKubernetes},
		{"kafka.env", g.writeEnvFile}, {"server.properties", g.writeProperties}, {"application.properties", g.writeSpring},
	}
	format := formats[seed%uint64(len(formats))]
	format.write()
	text := g.text.String()
	if g.isOneIn(6) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return core.File{Name: format.name, Text: text}
}

func (g *generator) writeLine(format string, arguments ...any) {
	fmt.Fprintf(&g.text, format+"\n", arguments...)
}

func (g *generator) isOneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) pickOne(choices []string) string { return choices[g.IntN(len(choices))] }

// pickAssignments returns between 1 and maxCount distinct variables.
func (g *generator) pickAssignments(maxCount int) (picked []assignment) {
	for _, i := range g.Perm(len(brokerVariables))[:1+g.IntN(maxCount)] {
		picked = append(picked, assignment{brokerVariables[i].name, g.pickOne(brokerVariables[i].values)})
	}
	return picked
}

func listRequiredAssignments(id int, image string) []assignment {
	listeners := assignment{"KAFKA_ADVERTISED_LISTENERS", fmt.Sprintf("PLAINTEXT://k%d:9092", id)}
	if image == kraftImage {
		return []assignment{{"KAFKA_NODE_ID", fmt.Sprint(id)}, {"KAFKA_PROCESS_ROLES", "broker"}, listeners}
	}
	return []assignment{{"KAFKA_BROKER_ID", fmt.Sprint(id)}, {"KAFKA_ZOOKEEPER_CONNECT", "zk:2181"}, listeners}
}

// formatScalar writes a value as a literal, as a new anchor, or, if mayAlias is set, as an alias of an earlier one.
func (g *generator) formatScalar(value string, mayAlias bool) string {
	switch quoted := `"` + value + `"`; {
	case mayAlias && len(g.scalarAnchors) > 0 && g.isOneIn(8):
		return "*" + g.pickOne(g.scalarAnchors)
	case g.isOneIn(5):
		name := fmt.Sprintf("s%d", len(g.scalarAnchors))
		g.scalarAnchors = append(g.scalarAnchors, name)
		return "&" + name + " " + quoted
	default:
		return quoted
	}
}

func (g *generator) writeMap(indent string, assignments []assignment) {
	for _, a := range assignments {
		isOptional := slices.ContainsFunc(brokerVariables, func(v variable) bool { return v.name == a.name })
		comment := g.pickOne([]string{"", "", "", " # reviewed"})
		g.writeLine("%s%s: %s%s", indent, a.name, g.formatScalar(a.value, isOptional), comment)
	}
}

func (g *generator) writeCompose() {
	var mapAnchors []string
	for i := range g.IntN(3) {
		g.writeLine("x-common%d: &common%d", i, i)
		if i > 0 && g.isOneIn(2) {
			g.writeLine("  <<: *common0")
		}
		g.writeMap("  ", g.pickAssignments(4))
		mapAnchors = append(mapAnchors, fmt.Sprintf("common%d", i))
	}
	g.writeLine("services:")
	image := g.pickOne(brokerImages)
	for id := range 1 + g.IntN(3) {
		if g.isOneIn(3) {
			image = g.pickOne(brokerImages)
		}
		g.writeLine("  k%d:\n    image: %s", id, image)
		own := slices.Concat(listRequiredAssignments(id, image), g.pickAssignments(3))
		switch name := fmt.Sprintf("own%d", id); g.IntN(8) {
		case 0:
			g.writeLine("    environment:")
			for _, a := range own {
				g.writeLine("      - %s=%s", a.name, a.value)
			}
		case 1:
			g.writeLine("    environment: &%s", name)
			g.writeMerge(mapAnchors)
			g.writeMap("      ", own)
			mapAnchors = append(mapAnchors, name)
		case 2:
			if len(mapAnchors) > 0 {
				g.writeLine("    environment: *%s", g.pickOne(mapAnchors))
				continue
			}
			fallthrough
		default:
			g.writeLine("    environment:")
			g.writeMerge(mapAnchors)
			g.writeMap("      ", own)
		}
	}
	if g.isOneIn(2) {
		g.writeLine("  app:\n    image: provectuslabs/kafka-ui:v0.7.2\n    environment:")
		g.writeMerge(mapAnchors)
		g.writeLine("      MODE: batch")
		for i, name := range g.scalarAnchors[:min(len(g.scalarAnchors), 2)] {
			g.writeLine("      LIMIT_%d: *%s", i, name)
		}
	}
}

func (g *generator) writeMerge(anchors []string) {
	switch {
	case len(anchors) > 1 && g.isOneIn(3):
		g.writeLine("      <<: [*%s, *%s]", anchors[len(anchors)-1], anchors[0])
	case len(anchors) > 0 && !g.isOneIn(4):
		g.writeLine("      <<: *%s", g.pickOne(anchors))
	}
}

// addReferences repeats some assignments, and adds values that expand earlier ones in the given format.
func (g *generator) addReferences(assignments []assignment, format string) []assignment {
	for _, a := range slices.Clone(assignments) {
		switch reference := fmt.Sprintf(format, a.name); g.IntN(14) {
		case 0:
			assignments = append(assignments, assignment{"APP_" + a.name, "v" + reference})
		case 1:
			assignments = append(assignments, assignment{a.name, reference + "0"})
		case 2:
			assignments = append(assignments, assignment{"APP_" + a.name, reference}, assignment{a.name, "16"})
		case 3:
			assignments = append(assignments, a)
		}
	}
	return assignments
}

func (g *generator) writeKubernetes() {
	for id := range 1 + g.IntN(2) {
		g.scalarAnchors = nil
		image := g.pickOne(brokerImages)
		g.writeLine("---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: pod%d\nspec:\n  containers:", id)
		g.writeLine("    - name: k%d\n      image: %s\n      env: &env", id, image)
		for _, a := range g.addReferences(slices.Concat(listRequiredAssignments(id, image), g.pickAssignments(5)), "$(%s)") {
			g.writeLine("        - name: %s\n          value: %s", a.name, g.formatScalar(a.value, false))
		}
		switch sidecar := "    - name: app\n      image: provectuslabs/kafka-ui:v0.7.2\n      env:"; {
		case g.isOneIn(8):
			g.writeLine("%s *env", sidecar)
		case len(g.scalarAnchors) > 0:
			g.writeLine("%s\n        - name: LIMIT\n          value: *%s", sidecar, g.pickOne(g.scalarAnchors))
		}
	}
}

func (g *generator) writeEnvFile() {
	assignments := slices.Concat(listRequiredAssignments(0, g.pickOne(brokerImages)), g.pickAssignments(6))
	for _, a := range g.addReferences(assignments, "${%s}") {
		quote := g.pickOne([]string{"", "", `"`})
		g.writeLine("%s=%s%s%s", a.name, quote, a.value, quote)
	}
}

func (g *generator) writeProperties() {
	assignments := slices.Concat(listRequiredAssignments(0, g.pickOne(brokerImages)), g.pickAssignments(6), g.pickAssignments(2))
	for _, a := range assignments {
		if a.name != "KAFKA_HEAP_OPTS" {
			g.writeLine("%s%s%s", normalizeKey(a.name), g.pickOne([]string{"=", " = "}), a.value)
		}
	}
}

func (g *generator) writeSpring() {
	g.writeLine("spring.kafka.bootstrap-servers=k0:9092")
	for _, a := range []variable{
		{"acks", []string{"all", "al", "0"}},
		{"properties.max.request.size", []string{"2000000", "2MB"}},
		{"properties.linger.mss", []string{"5"}},
		{"properties.enable.idempotence", []string{"true", "nope"}},
	} {
		key := "spring.kafka.producer." + a.name
		for range g.IntN(3) {
			g.writeLine("%s=%s", key, g.pickOne(a.values))
		}
		if g.isOneIn(3) && strings.Contains(g.text.String(), key) {
			g.writeLine("app.copy.of-%s=${%s}", strings.ReplaceAll(a.name, ".", "-"), key)
		}
	}
}
