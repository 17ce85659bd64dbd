package edit_test

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/joho/godotenv"
	"github.com/magiconair/properties"

	"github.com/sluice/sluice/core"
)

// valueID identifies a resolved value. The component is a container's name, or empty outside any container.
type valueID struct{ component, key string }

// resolveFile returns a file's resolved values according to parsers that sluice's readers do not use.
func resolveFile(file core.File) (map[valueID]string, error) {
	values := map[valueID]string{}
	switch path.Ext(file.Name) {
	case ".env":
		variables, err := godotenv.Unmarshal(file.Text)
		for key, value := range variables {
			values[valueID{key: key}] = value
		}
		return values, err
	case ".properties":
		parsed, err := properties.LoadString(file.Text)
		if err != nil {
			return nil, err
		}
		for _, key := range parsed.Keys() {
			values[valueID{key: key}], _ = parsed.Get(key)
		}
		return values, nil
	}
	parsed, err := parser.ParseBytes([]byte(strings.ReplaceAll(file.Text, "\r\n", "\n")), 0)
	if err != nil {
		return nil, err
	}
	for index, document := range parsed.Docs {
		resolver := yamlResolver{anchors: map[string]any{}}
		flattenYAML(resolver.resolveNode(document.Body), valueID{key: fmt.Sprint(index)}, values)
		if resolver.err != nil {
			return nil, resolver.err
		}
	}
	return values, nil
}

// yamlResolver works on the library's syntax tree, because its decoder lets the last of several merged
// maps win, where the YAML specification and Compose take the first.
type yamlResolver struct {
	anchors map[string]any
	err     error
}

func (r *yamlResolver) resolveNode(node ast.Node) any {
	switch node := node.(type) {
	case *ast.AnchorNode:
		r.anchors[node.Name.GetToken().Value] = r.resolveNode(node.Value)
		return r.anchors[node.Name.GetToken().Value]
	case *ast.AliasNode:
		value, found := r.anchors[node.Value.GetToken().Value]
		if !found {
			r.err = fmt.Errorf("undefined alias %s", node)
		}
		return value
	case *ast.SequenceNode:
		var items []any
		for _, item := range node.Values {
			items = append(items, r.resolveNode(item))
		}
		return items
	case *ast.MappingNode:
		return r.resolveMap(node)
	case ast.ScalarNode:
		return node.GetValue()
	default:
		r.err = fmt.Errorf("unexpected node %T", node)
		return nil
	}
}

func (r *yamlResolver) resolveMap(node *ast.MappingNode) map[string]any {
	merged, own := map[string]any{}, map[string]any{}
	for _, pair := range node.Values {
		value := r.resolveNode(pair.Value)
		if !pair.Key.IsMergeKey() {
			own[pair.Key.GetToken().Value] = value
			continue
		}
		sources, isList := value.([]any)
		if !isList {
			sources = []any{value}
		}
		for _, source := range slices.Backward(sources) {
			entries, isMap := source.(map[string]any)
			if !isMap {
				r.err = errors.New("a merge key refers to a value that is not a map")
			}
			maps.Copy(merged, entries)
		}
	}
	maps.Copy(merged, own)
	return merged
}

func flattenYAML(node any, id valueID, values map[valueID]string) {
	switch node := node.(type) {
	case map[string]any:
		if _, isContainer := node["image"]; isContainer {
			name, isNamed := node["name"].(string)
			if !isNamed {
				name = path.Base(id.key)
			}
			flattenContainer(node, name+"@"+id.key[:1], values)
			return
		}
		for key, child := range node {
			if !strings.HasPrefix(key, "x-") { // Compose ignores extensions.
				flattenYAML(child, valueID{key: id.key + "/" + key}, values)
			}
		}
	case []any:
		for i, child := range node {
			flattenYAML(child, valueID{key: fmt.Sprintf("%s/%d", id.key, i)}, values)
		}
	default:
		values[id] = fmt.Sprint(node)
	}
}

var kubernetesReference = regexp.MustCompile(`\$\(\w+\)`)

func flattenContainer(container map[string]any, name string, values map[valueID]string) {
	for field, child := range container {
		if !strings.HasPrefix(field, "env") {
			values[valueID{name, field}] = fmt.Sprint(child)
			continue
		}
		switch child := child.(type) {
		case map[string]any:
			for key, value := range child {
				values[valueID{name, key}] = fmt.Sprint(value)
			}
		case []any:
			for _, item := range child {
				key, value, _ := strings.Cut(fmt.Sprint(item), "=")
				if variable, isMap := item.(map[string]any); isMap {
					key = fmt.Sprint(variable["name"])
					value = kubernetesReference.ReplaceAllStringFunc(fmt.Sprint(variable["value"]), func(reference string) string {
						if earlier, found := values[valueID{name, strings.Trim(reference, "$()")}]; found {
							return earlier
						}
						return reference
					})
				}
				values[valueID{name, key}] = value
			}
		default:
			values[valueID{name, field}] = fmt.Sprint(child)
		}
	}
}

// normalizeKey turns a variable's or a Spring property's name into Kafka's key.
func normalizeKey(name string) string {
	name = strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(name, "KAFKA_"), "_", "."))
	for _, prefix := range []string{"spring.kafka.", "producer.", "consumer.", "properties."} {
		name = strings.TrimPrefix(name, prefix)
	}
	return strings.ReplaceAll(name, "-", ".")
}
