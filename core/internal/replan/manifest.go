package replan

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sluice/sluice/core/internal/plan"
	"github.com/sluice/sluice/core/workload"
)

// updateManifest returns the text of a sluice.yaml with the fields of target, and with the comments and project settings of text.
func updateManifest(text string, target *workload.Workload) string {
	current, err := workload.Parse(plan.ManifestName, text)
	if err != nil {
		current = &workload.Workload{}
	}
	matchesTarget := func(w *workload.Workload) bool {
		return maps.Equal(w.Flatten(), target.Flatten()) && slices.Equal(w.ListTopics(), target.ListTopics())
	}
	if matchesTarget(current) {
		return text
	}
	var document yaml.Node
	var comments []string
	updated := ""
	if yaml.Unmarshal([]byte(text), &document) == nil && len(document.Content) == 1 {
		comments = listComments(&document)
		editor := manifestEditor{
			current: current.Flatten(), target: target.Flatten(), topics: target.ListTopics(), written: map[string]bool{},
		}
		editor.updateMapping(document.Content[0], "")
		editor.addMissing(document.Content[0])
		updated = encodeYAML(&document)
	}
	// An edit in place can reach other fields through an anchor. The fields are then written out one by one.
	if parsed, err := workload.Parse(plan.ManifestName, updated); err != nil || !matchesTarget(parsed) {
		expanded := *target
		expanded.FormatVersion = workload.Format
		expanded.Files, expanded.Exclude, expanded.Roles = current.Files, current.Exclude, current.Roles
		updated = plan.ManifestHeading() + "\n" + expanded.YAML(nil)
	}
	for _, comment := range comments {
		if !strings.Contains(updated, comment) {
			updated += comment + "\n"
		}
	}
	return updated
}

func encodeYAML(node *yaml.Node) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if encoder.Encode(node) != nil || encoder.Close() != nil {
		return ""
	}
	return text.String()
}

func listComments(node *yaml.Node) (comments []string) {
	for line := range strings.Lines(node.HeadComment + "\n" + node.LineComment + "\n" + node.FootComment) {
		if line = strings.TrimSpace(line); line != "" {
			comments = append(comments, line)
		}
	}
	for _, child := range node.Content {
		comments = append(comments, listComments(child)...)
	}
	return comments
}

// manifestEditor changes a YAML tree from the flattened fields current to target.
type manifestEditor struct {
	current, target map[string]string
	topics          []string
	written         map[string]bool
}

func (e manifestEditor) updateMapping(mapping *yaml.Node, prefix string) {
	var kept []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := prefix+pair[0].Value, pair[1]
		hadContent := len(value.Content) > 0
		switch {
		case key == "streams":
			e.updateStreams(value)
		case value.Kind == yaml.MappingNode:
			e.updateMapping(value, key+".")
		case e.target[key] != "" && e.target[key] != e.current[key]:
			*value = yaml.Node{Kind: yaml.ScalarNode, Value: e.target[key], LineComment: value.LineComment}
		}
		isRemoved := e.current[key] != "" || hadContent && len(value.Content) == 0
		if e.target[key] != "" || !isRemoved {
			kept, e.written[key] = append(kept, pair...), true
		}
	}
	mapping.Content = kept
}

func (e manifestEditor) updateStreams(list *yaml.Node) {
	var items []*yaml.Node
	for _, topic := range e.topics {
		item := &yaml.Node{Kind: yaml.MappingNode}
		for _, existing := range list.Content {
			if name := findChild(existing, "topic"); name != nil && name.Value == topic {
				item = existing
			}
		}
		e.updateMapping(item, workload.StreamKey(topic, ""))
		items = append(items, item)
	}
	list.Kind, list.Tag, list.Value, list.Content = yaml.SequenceNode, "", "", items
}

func (e manifestEditor) addMissing(root *yaml.Node) {
	if len(e.topics) > 0 && findChild(root, "streams") == nil {
		e.updateStreams(addChild(root, "streams"))
	}
	keys := slices.Sorted(maps.Keys(e.target))
	for _, topic := range slices.Backward(e.topics) { // A stream's topic comes before its other fields.
		keys = slices.Insert(keys, 0, workload.StreamKey(topic, "topic"))
	}
	for _, key := range keys {
		if e.written[key] {
			continue
		}
		e.written[key] = true
		node := root
		topic, name, isStream := workload.CutStreamKey(key)
		if isStream {
			node = findChild(root, "streams").Content[slices.Index(e.topics, topic)]
		}
		for segment := range strings.SplitSeq(name, ".") {
			node = addChild(node, segment)
		}
		if _, isField := findField(key); isField || strings.HasPrefix(key, "rules.") {
			node.Kind, node.Value = yaml.ScalarNode, e.target[key]
		}
	}
}

func findChild(mapping *yaml.Node, name string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if len(pair) == 2 && pair[0].Value == name {
			return pair[1]
		}
	}
	return nil
}

// addChild returns the value of name in mapping, which it adds as an empty mapping if it is missing.
func addChild(mapping *yaml.Node, name string) *yaml.Node {
	mapping.Kind, mapping.Tag, mapping.Value = yaml.MappingNode, "", ""
	child := findChild(mapping, name)
	if child == nil {
		child = &yaml.Node{Kind: yaml.MappingNode}
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, child)
	}
	return child
}
