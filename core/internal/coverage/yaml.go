package coverage

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/keynames"
	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/source"
)

func (s *scanner) scanYAML(section source.Section) {
	section, _ = yamltree.Untemplated(yamltree.Uncommented(section))
	roots, _ := yamltree.Parse(section) // The reader has reported any syntax error as a finding.
	for _, root := range roots {
		s.scanNode(root, location{component: root.Get("metadata", "name").String()})
	}
}

// location is the position of a node in its document.
type location struct {
	component string
	// key is the node's key in its parent, and springPath is the dotted path to it below the top-level key "spring".
	key, springPath string
}

func (s *scanner) scanNode(node *yamltree.Node, at location) {
	if node.Get("image") != nil {
		at.component = cmp.Or(node.Get("name").String(), at.key, at.component)
	}
	if isKafkaOrFlumeResource(node) && !s.containsParsed(node) {
		s.gaps = append(s.gaps, Gap{Offset: node.Start, Component: cmp.Or(at.component, node.Get("kind").String())})
		return
	}
	if kafka := node.Get("spec", "kafka"); node.Get("kind").String() == "Kafka" && kafka.Is(yamltree.Map) {
		s.addStrimziFields(kafka, at)
	}
	if name := node.Get("name"); name != nil && (node.Get("value") != nil || node.Get("valueFrom") != nil) {
		s.addKey(node.Span, at, name.Text)
		return
	}
	for _, item := range node.Items {
		if key, _, isAssignment := strings.Cut(item.Text, "="); isAssignment && key == keynames.Leading(key) {
			s.addKey(item.Written, at, key)
		} else {
			s.scanNode(item, location{component: at.component})
		}
	}
	for _, pair := range node.Pairs {
		s.scanPair(pair, at)
	}
}

func (s *scanner) scanPair(pair *yamltree.Pair, parent location) {
	at := location{component: parent.component, key: pair.Key.Text}
	switch {
	case strings.HasPrefix(at.key, "x-"):
		return // Compose ignores extension fields, except where an alias refers to them.
	case parent.springPath != "":
		at.springPath = parent.springPath + "." + at.key
	case at.key == "spring" || strings.HasPrefix(at.key, "spring."):
		at.springPath = at.key
	}
	block, isBlock := pair.Value.Block()
	switch {
	case isBlock && !s.isParsed(pair.Key.Written) && !isKafkaOrFlumeKey(at.key):
		s.scanLines(block, at.component)
	case pair.Value.Is(yamltree.Map), pair.Value.Is(yamltree.List) && at.springPath == "":
		s.scanNode(pair.Value, at)
	default:
		s.addKey(getPairSpan(pair), at, cmp.Or(at.springPath, at.key))
	}
}

func (s *scanner) addKey(span source.Span, at location, key string) {
	if !s.isParsed(span) && isKafkaOrFlumeKey(key) {
		s.gaps = append(s.gaps, Gap{Offset: span.Start, Component: at.component, Key: key})
	}
}

// addStrimziFields records the fields of a Kafka resource's spec.kafka that configure the brokers outside "config", such as jvmOptions.
func (s *scanner) addStrimziFields(kafka *yamltree.Node, at location) {
	for _, pair := range kafka.Pairs {
		if name := pair.Key.Text; name != "config" && name != "version" && !s.isParsed(getPairSpan(pair)) {
			s.gaps = append(s.gaps, Gap{Offset: pair.Key.Written.Start, Component: at.component, Key: "spec.kafka." + name})
		}
	}
}

func getPairSpan(pair *yamltree.Pair) source.Span {
	return source.Span{Start: pair.Key.Written.Start, End: max(pair.Key.Written.End, pair.Value.Written.End)}
}

// containsParsed reports whether any setting was parsed from node, directly or through an alias.
func (s *scanner) containsParsed(node *yamltree.Node) bool {
	return s.isParsed(node.Span) || slices.ContainsFunc(node.Items, s.containsParsed) ||
		slices.ContainsFunc(node.Pairs, func(pair *yamltree.Pair) bool { return s.containsParsed(pair.Value) })
}

// isKafkaOrFlumeResource reports whether node is a custom resource or a container of Kafka, Flume or a tool around them.
func isKafkaOrFlumeResource(node *yamltree.Node) bool {
	if strings.HasPrefix(node.Get("kind").String(), "Kafka") && node.Get("metadata") != nil {
		return true
	}
	image := cmp.Or(node.Get("image").String(), node.Get("image", "repository").String())
	name, _, _ := strings.Cut(path.Base(strings.ToLower(image)), ":")
	return source.ContainsOne(name, "kafka", "flume", "cp-server", "confluent-local")
}
