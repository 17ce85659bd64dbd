package replan

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sluice/sluice/core/internal/merge"
	"github.com/sluice/sluice/core/internal/plan"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

// migration infers the lock of a directory that has none. Releases up to 0.2.0 wrote no lock: their sluice.yaml has every value,
// with a comment that marks each derived one, and the heading of each other file records the inputs that it depends on.
type migration struct {
	*state
	// values are the flattened fields of sluice.yaml. marked are the keys of those with a "chosen" or "default" comment.
	values map[string]string
	marked map[string]bool
	// topics are in the order of the previous plan.
	topics []string
	// recorded are the fields in the headings. They are as planned, even if sluice.yaml was edited since.
	recorded map[string]string
}

func (s *state) migrate() error {
	m := &migration{state: s, values: map[string]string{}, marked: map[string]bool{}}
	var manifestTopics []string
	if s.manifest != nil {
		m.values = s.manifest.Flatten()
		m.stripMarks()
		for _, flow := range s.manifest.Resolve().Flows {
			manifestTopics = append(manifestTopics, cmp.Or(flow.Topic, s.manifest.Resolve().Kafka.Topic))
		}
	}
	s.isMigrated = true
	s.lock = &workload.Lock{
		Topics: readTopics(s.files, manifestTopics), Quorum: readQuorum(s.files), Agents: slices.Sorted(maps.Keys(readAgents(s.files))),
		Files: map[string]workload.LockedFile{},
	}
	m.topics = slices.SortedFunc(maps.Keys(s.lock.Topics), func(a, b string) int { return s.lock.Topics[a].Index - s.lock.Topics[b].Index })
	m.readRecordedInputs()
	originals := m.listOriginalInputs()
	inputs := m.separateDerivedValues(originals)
	m.inferBases(originals)
	if s.manifest == nil {
		return nil
	}
	var err error
	s.manifest, err = workload.Unflatten(inputs, s.manifest.ListTopics())
	return err
}

// stripMarks fills in marked, and removes the marks and the legacy heading from manifestText.
func (m *migration) stripMarks() {
	var document yaml.Node
	if !strings.Contains(m.manifestText, plan.LegacyManifestOpening) && !markPattern().MatchString(m.manifestText) ||
		yaml.Unmarshal([]byte(m.manifestText), &document) != nil || len(document.Content) != 1 {
		return
	}
	var visit func(node *yaml.Node, path string)
	visit = func(node *yaml.Node, path string) {
		switch node.Kind {
		case yaml.MappingNode:
			for pair := range slices.Chunk(node.Content, 2) {
				visit(pair[1], strings.TrimPrefix(path+"."+pair[0].Value, "."))
			}
		case yaml.SequenceNode:
			for i, item := range node.Content {
				visit(item, path+"["+strconv.Itoa(i)+"]")
			}
		default:
			if markPattern().MatchString(" " + node.LineComment) {
				m.marked[m.manifest.KeyOfPath(path)] = true
			}
		}
	}
	visit(document.Content[0], "")
	heading := regexp.MustCompile(`# ` + regexp.QuoteMeta(plan.LegacyManifestOpening) + `.*\n(# beside it\. .*\n)?`)
	m.manifestText = heading.ReplaceAllLiteralString(markPattern().ReplaceAllString(m.manifestText, "$1"), plan.ManifestHeading())
}

// markPattern matches a mark, and captures any further comment on its line.
func markPattern() *regexp.Regexp {
	return regexp.MustCompile(`(?m) # (?:chosen|default)( +#.*|[ \t]*\r?)$`)
}

// readRecordedInputs fills in recorded, and keys the fields of each stream by its topic.
func (m *migration) readRecordedInputs() {
	headings, streams := readHeadingInputs(m.files), m.topics
	m.recorded = map[string]string{}
	if !slices.ContainsFunc(unionKeys(headings), func(path string) bool { return strings.HasPrefix(path, "streams[") }) {
		streams = nil
	} else if headings["traffic.peakEventsPerSecond"] != "" && len(streams) > 0 {
		streams = streams[1:]
	}
	for _, topic := range streams {
		m.recorded[workload.StreamKey(topic, "topic")] = topic
	}
	for path, value := range headings {
		digits, name, isStream := workload.CutStreamKey(path)
		if index, _ := strconv.Atoi(digits); !isStream {
			m.recorded[path] = value
		} else if index < len(streams) {
			m.recorded[workload.StreamKey(streams[index], name)] = value
		}
	}
}

// listOriginalInputs returns the inputs that the previous plan may have had. An unmarked field that no heading records is ambiguous:
// it was either an input or added since. The first alternative has every such field, and the last only those that headings omit.
func (m *migration) listOriginalInputs() []map[string]string {
	all, unrecordable := map[string]string{}, map[string]string{}
	for key, value := range m.values {
		topic, _, isStream := workload.CutStreamKey(key)
		if _, wasPlanned := m.lock.Topics[topic]; m.marked[key] || isStream && !wasPlanned {
			continue
		}
		all[key] = value
		field, isField := findField(key)
		if !isField || field.Kind == workload.KindText || key == "flume.topology" || key == "kafka.existing.brokers" {
			unrecordable[key] = value
		}
	}
	alternatives := []map[string]string{all, unrecordable}
	for _, values := range alternatives {
		for key, value := range m.recorded {
			if !m.marked[key] || !strings.HasSuffix(key, ".version") {
				values[key] = value
			}
		}
		if values["traffic.peakEventsPerSecond"] != "" && len(m.topics) > 0 {
			values["kafka.topic"] = m.topics[0]
		}
	}
	return alternatives
}

// planWith returns the plan for inputs overlaid with fixed, or a zero result if those are invalid.
func (m *migration) planWith(inputs, fixed map[string]string, topics map[string]workload.LockedTopic) plan.Result {
	values := maps.Clone(inputs)
	maps.Copy(values, fixed)
	w, err := workload.Unflatten(values, m.topics)
	if err != nil {
		return plan.Result{}
	}
	previous := plan.Previous{Topics: topics, Versions: parseVersions(m.recorded), Quorum: m.lock.Quorum, FileFormat: m.readFileFormat()}
	planned, _ := plan.Make(w, previous)
	return planned
}

// readFileFormat returns the format that the HDFS sinks write, or "" if there are none. A compressed stream is text.
func (m *migration) readFileFormat() (format workload.FileFormat) {
	for _, match := range regexp.MustCompile(`(?m)^[^#\n]*\.hdfs\.fileType\s*=\s*(\w+)`).FindAllStringSubmatch(m.files["flume.conf"], -1) {
		if !strings.EqualFold(match[1], "SequenceFile") {
			return workload.TextFormat
		}
		format = workload.SequenceFormat
	}
	return format
}

// readPlannedValues returns the derived values that the files record.
func (m *migration) readPlannedValues() map[string]string {
	values := map[string]string{}
	for key, value := range m.recorded {
		if strings.HasSuffix(key, ".version") {
			values[key] = value
		}
	}
	for name, topic := range m.lock.Topics {
		key := workload.StreamKey(name, "partitions")
		if m.recorded[workload.StreamKey(name, "topic")] == "" {
			key = "kafka.partitions"
		}
		// With kafka.partitions stated, the count applies to every stream.
		if topic.Partitions > 0 && (key != "kafka.partitions" || len(m.topics) == 1) {
			values[key] = strconv.FormatInt(topic.Partitions, 10)
		}
	}
	for agent, key := range map[string]string{plan.Collector: "flume.agents", plan.Shipper: "flume.logHosts"} {
		text := m.files[plan.AgentDirectory(agent, m.lock.Agents)+"flume.conf"]
		if findInComments(`The Flume agent "(\w+)", which`, text) == agent {
			values[key] = strings.ReplaceAll(cmp.Or(findInComments(`Run it on each of ([\d,]+) hosts`, text), "1"), ",", "")
		}
	}
	setValue(values, "flume.fileFormat", string(m.readFileFormat()))
	// Release 0.1.0 opened the metrics port by default. Later ones mention JMX wherever it is closed.
	if m.marked["flume.monitoringPort"] && !strings.Contains(m.files["flume-env.sh"]+m.files["alerts.md"], " in JMX") {
		values["flume.monitoringPort"] = "41414"
	}
	return values
}

// inferBrokerCount divides the stored data of a regenerated plan by the data per broker in alerts.md. It returns "" if either is missing.
func (m *migration) inferBrokerCount(references []plan.Result) (count string) {
	perBroker, err := units.ParseBytes(findInComments(`The plan expects (.+?) on each broker`, m.files["alerts.md"]))
	if err != nil || perBroker == 0 {
		return ""
	}
	const roundingError = 0.005
	stated, _ := strconv.ParseFloat(m.values["kafka.brokers"], 64)
	for _, reference := range references {
		estimate := float64(reference.Figure("broker-disk").Amount*reference.Figure("brokers").Amount) / float64(perBroker)
		switch {
		case reference.Lock == nil:
		case math.Abs(estimate-stated) <= max(0.5, stated*roundingError):
			return m.values["kafka.brokers"]
		case count == "":
			count = strconv.Itoa(max(1, int(math.Round(estimate))))
		}
	}
	return count
}

// isPlannedValue reports whether a marked field still has the value that the previous plan gave it. recorded is the value that the
// files show, or "".
func isPlannedValue(key, value, recorded string, references []plan.Result) bool {
	stated, _ := strconv.Atoi(value)
	created, _ := strconv.Atoi(recorded)
	switch {
	case recorded == value:
		return true
	case recorded == "", key == "flume.monitoringPort":
	case !strings.HasSuffix(key, ".partitions") || stated > created: // A higher count in create-topics.sh may be an edit of that file.
		return false
	}
	return slices.ContainsFunc(references, func(reference plan.Result) bool {
		if reference.Lock == nil {
			return hasAssumption(reference.Plan, key, value)
		}
		return reference.Lock.Values()[key] == value
	})
}

func hasAssumption(p *report.Plan, path, value string) bool {
	return slices.ContainsFunc(p.Assumptions, func(a report.Assumption) bool { return a.Path == path && a.Value == value })
}

// separateDerivedValues fills in the lock's values, and returns the inputs: the unmarked fields, and the marked ones that were edited.
func (m *migration) separateDerivedValues(originals []map[string]string) map[string]string {
	evidence := m.readPlannedValues()
	counts := maps.Clone(evidence)
	maps.DeleteFunc(counts, func(key, _ string) bool { return !strings.HasSuffix(key, ".partitions") })
	var references []plan.Result
	for _, original := range originals {
		references = append(references, m.planWith(original, counts, nil), m.planWith(original, nil, nil))
	}
	references = slices.DeleteFunc(references, func(r plan.Result) bool { return r.Plan == nil })
	setValue(evidence, "kafka.brokers", cmp.Or(m.recorded["kafka.brokers"], m.inferBrokerCount(references)))
	inputs, derived := map[string]string{}, map[string]string{}
	if index := slices.IndexFunc(references, func(r plan.Result) bool { return r.Lock != nil }); index >= 0 {
		maps.Copy(derived, references[index].Lock.Derived)
	}
	maps.Copy(derived, evidence)
	for key, value := range m.values {
		if m.marked[key] && isPlannedValue(key, value, evidence[key], references) {
			derived[key] = value
		} else {
			inputs[key] = value
		}
	}
	// Every legacy plan with Flume has the section. Only beside a consumer section does an empty one mean anything.
	if inputs["consumer"] == "" {
		delete(inputs, "flume")
	}
	m.lock.Derived, m.lock.Inputs, m.lock.Requested = derived, maps.Clone(originals[0]), map[string]string{}
	if m.marked["kafka.topic"] {
		delete(m.lock.Inputs, "kafka.topic")
	}
	// An unmarked count that the files contradict was edited after the plan.
	maps.DeleteFunc(m.lock.Inputs, func(key, value string) bool {
		return m.recorded[key] == "" && evidence[key] != "" && evidence[key] != value
	})
	for key := range m.recorded {
		setValue(m.lock.Requested, key, m.lock.Inputs[key])
	}
	for _, section := range []string{"consumer", "flume"} {
		setValue(m.lock.Requested, section, inputs[section])
	}
	return inputs
}

// assignMissingComponents gives each topic the sources and sinks that it has in a regenerated plan and that its config lacks. The user
// renamed or deleted those, so their names must not go to another topic.
func (m *migration) assignMissingComponents(regenerated *workload.Lock) {
	agents := readAgents(m.files)
	for name, topic := range m.lock.Topics {
		for agent, components := range topic.Components {
			appendMissing := func(assigned []string, kind string, names []string) []string {
				return slices.Concat(assigned, slices.DeleteFunc(slices.Clone(names), func(name string) bool {
					return slices.Contains(assigned, name) || agents[agent][kind+"."+name+".type"] != ""
				}))
			}
			expected := regenerated.Topics[name].Components[agent]
			components.Sources = appendMissing(components.Sources, "sources", expected.Sources)
			components.Sinks = appendMissing(components.Sinks, "sinks", expected.Sinks)
			topic.Components[agent] = components
		}
	}
}

// inferBases regenerates the previous plan. Whatever in a file matches no regenerated version of it counts as a manual edit.
func (m *migration) inferBases(originals []map[string]string) {
	marked, partitions := map[string]string{}, map[string]string{}
	for key, value := range m.lock.Derived {
		if (m.marked[key] || key == "kafka.brokers" && m.values[key] != "") && (key != "kafka.partitions" || len(m.topics) == 1) {
			marked[key] = value
			if strings.HasSuffix(key, ".partitions") {
				partitions[key] = value
			}
		}
	}
	// Components are numbered by position in a legacy plan, and keep their names in one whose lock was deleted.
	positional, named := map[string]workload.LockedTopic{}, map[string]workload.LockedTopic{}
	for name, topic := range m.lock.Topics {
		topic.Partitions = 0
		named[name] = topic
		topic.Components = nil
		positional[name] = topic
	}
	var candidates []plan.Result
	for _, original := range originals {
		for _, topics := range []map[string]workload.LockedTopic{positional, named} {
			for _, fixed := range []map[string]string{marked, partitions, nil} {
				if planned := m.planWith(original, fixed, topics); planned.Lock != nil {
					candidates = append(candidates, planned)
					break
				}
			}
		}
	}
	if len(candidates) > 0 {
		m.assignMissingComponents(candidates[len(candidates)-1].Lock)
	}
	isGeneratedComment := newCommentClassifier(m.topics)
	for name, current := range m.files {
		var texts []string
		for _, candidate := range candidates {
			if file := candidate.File(name); file != nil && name != plan.ManifestName {
				texts = append(texts, file.Text)
				texts = append(texts, renderLegacyVariants(candidate, file)...)
			}
		}
		if name != plan.ManifestName && (len(texts) > 0 || plan.Wrote(name, current)) {
			m.lock.Files[name] = workload.LockedFile{Entries: merge.InferBase(name, current, texts, isGeneratedComment).String()}
		}
	}
}
