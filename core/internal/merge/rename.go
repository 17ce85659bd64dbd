package merge

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// componentID identifies a Flume component. kind is "sources", "channels" or "sinks".
type componentID struct{ agent, kind, name string }

// splitComponent takes a prefix as getComponent returns it.
func splitComponent(prefix string) componentID {
	segments := strings.Split(prefix, ".")
	return componentID{segments[0], segments[1], segments[2]}
}

// renames maps the names of an agent and its components to others. A merge runs on the generated names, and restores the user's after.
type renames struct {
	agent, newAgent string
	// components are keyed by their kind and name.
	components map[[2]string]string
}

func (r renames) invert() renames {
	inverse := renames{agent: r.newAgent, newAgent: r.agent, components: map[[2]string]string{}}
	for key, name := range r.components {
		inverse.components[[2]string{key[0], name}] = key[1]
	}
	return inverse
}

func (r renames) count() int {
	if r.agent != r.newAgent {
		return len(r.components) + 1
	}
	return len(r.components)
}

// apply renames the keys of a Flume config, its lists of components and the channels of its sources and sinks.
func (r renames) apply(name, text string) string {
	if r.count() == 0 {
		return text
	}
	entries, word := parse(name, text), regexp.MustCompile(`[^\s=:\\]+`)
	for i, e := range entries {
		segments := strings.SplitN(e.name, ".", 4)
		indentation, value, hasKey := strings.Cut(e.text, e.name)
		if segments[0] != r.agent || len(segments) < 2 || !hasKey {
			continue
		}
		referencedKind := ""
		switch {
		case len(segments) == 2:
			referencedKind = segments[1]
		case len(segments) == 4:
			segments[2] = cmp.Or(r.components[[2]string{segments[1], segments[2]}], segments[2])
			if segments[3] == "channel" || segments[3] == "channels" {
				referencedKind = "channels"
			}
		}
		segments[0] = r.newAgent
		value = word.ReplaceAllStringFunc(value, func(w string) string { return cmp.Or(r.components[[2]string{referencedKind, w}], w) })
		entries[i].text = indentation + strings.Join(segments, ".") + value
	}
	return render(entries)
}

// detectRenames returns the renames from the names in current to the generated ones. A component counts as renamed if a generated one
// of its kind and type is missing from current, and it has the most of that one's values.
func (m *merger) detectRenames(name, current string, planned []entry) renames {
	r := renames{components: map[[2]string]string{}}
	plannedAgents := listAgents(planned)
	if len(plannedAgents) != 1 {
		return r
	}
	r.agent, r.newAgent = plannedAgents[0], plannedAgents[0]
	if agents := listAgents(parse(name, current)); len(agents) == 1 {
		r.agent = agents[0]
	}
	entries := parse(name, r.apply(name, current))
	components := m.listComponents(entries)
	var missing []group
	for _, prefix := range slices.Sorted(maps.Keys(m.options.ComponentTopics)) {
		id := splitComponent(prefix)
		if id.agent == r.newAgent && !slices.ContainsFunc(components, func(g group) bool { return g.prefix == prefix }) {
			missing = append(missing, group{prefix: prefix, componentName: id.name})
		}
	}
	type match struct {
		added, generated group
		score            int
	}
	var matches []match
	for _, added := range components {
		if added.topic != "" || splitComponent(added.prefix).agent != r.newAgent {
			continue
		}
		for _, generated := range missing {
			if added.getKind() == generated.getKind() && m.base.hasValue(generated.newSetting("type", added.getType())) {
				matches = append(matches, match{added, generated, m.countMatchingValues(added, generated)})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return b.score - a.score })
	isTaken := map[string]bool{}
	for _, candidate := range matches {
		if !isTaken[candidate.added.prefix] && !isTaken[candidate.generated.prefix] {
			isTaken[candidate.added.prefix], isTaken[candidate.generated.prefix] = true, true
			r.components[[2]string{candidate.added.getKind(), candidate.added.componentName}] = candidate.generated.componentName
		}
	}
	// A sink on another channel than the generated one is the user's own.
	renamed := indexByKey(parse(name, r.apply(name, current)))
	maps.DeleteFunc(r.components, func(key [2]string, generated string) bool {
		return key[0] == "sinks" && !m.base.hasValue(renamed[formatKey("", r.newAgent+".sinks."+generated+".channel", 0)])
	})
	return r
}

func (m *merger) countMatchingValues(added, generated group) (count int) {
	for _, e := range added.entries {
		if m.base.hasValue(generated.newSetting(added.getProperty(e), e.value)) {
			count++
		}
	}
	return count
}

// listAgents returns the agents that have a component.
func listAgents(entries []entry) (agents []string) {
	for _, e := range entries {
		if prefix := getComponent(e); prefix != "" && !slices.Contains(agents, splitComponent(prefix).agent) {
			agents = append(agents, splitComponent(prefix).agent)
		}
	}
	return agents
}
