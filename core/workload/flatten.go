package workload

import (
	"maps"
	"slices"
	"strings"
)

// EmptySection is the value that Flatten gives the consumer and flume sections.
const EmptySection = "{}"

// StreamKey is the key of one field of a stream in Flatten, as in "streams[clicks].partitions".
func StreamKey(topic, name string) string { return "streams[" + topic + "]." + name }

// CutStreamKey splits a key of the form that StreamKey returns. It also splits a path at the stream's index.
func CutStreamKey(key string) (topic, name string, isStream bool) {
	rest, isStream := strings.CutPrefix(key, "streams[")
	if !isStream {
		return "", key, false
	}
	return strings.Cut(rest, "].")
}

// KeyOfPath returns the key in Flatten of the field at a path.
func (w *Workload) KeyOfPath(path string) string {
	if s, found := w.find(path); found && s.ofStream {
		return StreamKey(w.Streams[s.stream].Topic, s.Path[len(streamPrefix):])
	}
	return path
}

// PathOfKey is the inverse of KeyOfPath. It reports false for a topic that no stream has.
func (w *Workload) PathOfKey(key string) (string, bool) {
	topic, name, isStream := CutStreamKey(key)
	if !isStream {
		return key, true
	}
	index := slices.IndexFunc(w.Streams, func(s Stream) bool { return s.Topic == topic })
	return StreamPath(index, name), index >= 0
}

// Flatten returns the stated fields that a plan depends on, and the rules. A stream is keyed by its topic, so keys do not depend on
// the order of streams. The keys "consumer" and "flume" mark the presence of those sections.
func (w *Workload) Flatten() map[string]string {
	values := map[string]string{}
	for s := range w.slots() {
		if s.scalar() && s.stated() && s.Path != streamPrefix+"source" && s.Path != "formatVersion" {
			values[w.KeyOfPath(s.path())] = s.text()
		}
	}
	for id, severity := range w.Rules {
		values["rules."+id] = severity
	}
	if w.HasConsumer() {
		values["consumer"] = EmptySection
	}
	if w.HasFlume() {
		values["flume"] = EmptySection
	}
	return values
}

// Unflatten is the inverse of Flatten. Streams are in the order of topics. Its error is Errors.
func Unflatten(values map[string]string, topics []string) (*Workload, error) {
	w := &Workload{emptyConsumer: values["consumer"] != "", emptyFlume: values["flume"] != ""}
	for _, topic := range topics {
		isListed := slices.ContainsFunc(w.Streams, func(s Stream) bool { return s.Topic == topic })
		if values[StreamKey(topic, "topic")] != "" && !isListed {
			w.Streams = append(w.Streams, Stream{Topic: topic})
		}
	}
	fields, rules := map[string]string{}, map[string]string{}
	for key, value := range values {
		if id, isRule := strings.CutPrefix(key, "rules."); isRule {
			rules[id] = value
		} else if path, exists := w.PathOfKey(key); exists && key != "consumer" && key != "flume" {
			fields[path] = value
		}
	}
	maps.DeleteFunc(rules, func(_, severity string) bool { return severity == "" })
	if len(rules) > 0 {
		w.Rules = rules
	}
	return w.With(fields)
}

// ListTopics returns the topics of the streams, in order.
func (w *Workload) ListTopics() []string {
	topics := make([]string, len(w.Streams))
	for i, s := range w.Streams {
		topics[i] = s.Topic
	}
	return topics
}
