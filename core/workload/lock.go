package workload

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/source"
)

const (
	// LockName is the name of the file that stores what a plan derived from the sluice.yaml beside it.
	LockName = "sluice.lock"
	// LockFormat is the newest format of the lock file that this release reads.
	LockFormat = 1

	maxTopicIndex = 9999
)

// Lock is the content of sluice.lock. Its fields are keyed as in Flatten.
type Lock struct {
	LockVersion int `json:"lockVersion"`
	// Inputs are the fields of sluice.yaml at the time of the plan. Requested are those that came from flags or from
	// another workload file, so the difference between sluice.yaml and Requested is the user's manual edits.
	Inputs    map[string]string `json:"inputs"`
	Requested map[string]string `json:"requested"`
	// Derived are the defaults and the values that the plan chose.
	Derived map[string]string `json:"derived"`
	// Agents are the names of the Flume agents in the plan.
	Agents []string `json:"agents,omitempty"`
	// Quorum is "zookeeper", "combined" or "dedicated". It is empty for a plan that joins an existing cluster.
	Quorum string `json:"quorum,omitempty"`
	// Topics also lists removed topics, so that no other topic gets their names or data directories.
	Topics map[string]LockedTopic `json:"topics"`
	Files  map[string]LockedFile  `json:"files"`
}

// LockedTopic is the state of one topic that a replan must preserve.
type LockedTopic struct {
	Removed    bool  `json:"removed,omitempty"`
	Partitions int64 `json:"partitions"`
	// Index numbers the topic's file, and ConsumerIndex the config of its consumers. Both start at 1.
	Index         int `json:"index"`
	ConsumerIndex int `json:"consumerIndex,omitempty"`
	// Suffixed lists those of consumer.group, flume.group and flume.logDir that get the topic's name appended.
	Suffixed []string `json:"suffixed,omitempty"`
	// Components is keyed by agent name.
	Components map[string]LockedComponents `json:"components,omitempty"`
}

// LockedComponents is every component name that one agent has ever assigned to a topic.
type LockedComponents struct {
	Channel string   `json:"channel"`
	Sources []string `json:"sources,omitempty"`
	Sinks   []string `json:"sinks,omitempty"`
}

// LockedFile identifies a file as it was generated, before any manual edit was merged into it.
type LockedFile struct {
	SHA256 string `json:"sha256"`
	// Entries are the space-separated hashes of its keys, values and comments: the base of a three-way merge.
	Entries string `json:"entries,omitempty"`
}

// IsLock reports whether a path, with either kind of slash, ends in LockName.
func IsLock(name string) bool { return path.Base(strings.ReplaceAll(name, `\`, "/")) == LockName }

// ParseLock reads and validates a sluice.lock.
func ParseLock(name, content string) (*Lock, error) {
	lock := &Lock{}
	err := json.Unmarshal([]byte(strings.TrimPrefix(content, source.BOM)), lock)
	if lock.LockVersion > LockFormat {
		return nil, fmt.Errorf("%s: this release of sluice reads lockVersion %d: upgrade it to read %d", name, LockFormat, lock.LockVersion)
	}
	if err != nil || lock.LockVersion < 1 || !lock.hasValidTopics() {
		return nil, fmt.Errorf("%s: the lock file is malformed: restore it, or delete it and run sluice plan to rebuild it", name)
	}
	return lock, nil
}

// hasValidTopics rejects names that would be unsafe in a config, or that two topics share.
func (l *Lock) hasValidTopics() bool {
	seen := map[string]bool{}
	for name, topic := range l.Topics {
		if !compiled(topicPattern).MatchString(name) || topic.Index < 1 || topic.Index > maxTopicIndex {
			return false
		}
		if topic.ConsumerIndex < 0 || topic.ConsumerIndex > maxTopicIndex {
			return false
		}
		identifiers := []string{fmt.Sprint(topic.Index)}
		for agent, components := range topic.Components {
			for _, component := range slices.Concat([]string{components.Channel}, components.Sources, components.Sinks) {
				if !compiled(`^[crk][0-9]{1,9}$`).MatchString(component) {
					return false
				}
				identifiers = append(identifiers, agent+"."+component)
			}
		}
		for _, identifier := range identifiers {
			if seen[identifier] {
				return false
			}
			seen[identifier] = true
		}
	}
	return true
}

// JSON returns the content of the lock file.
func (l *Lock) JSON() string {
	text, _ := json.MarshalIndent(l, "", "  ") // Strings, numbers and maps with string keys cannot fail.
	return string(text) + "\n"
}

// Values returns the inputs and the derived values together.
func (l *Lock) Values() map[string]string {
	values := map[string]string{}
	maps.Copy(values, l.Derived)
	maps.Copy(values, l.Inputs)
	return values
}

// Apply returns inputs with every unset field taken from Derived, which is the workload that the planned files are evaluated against.
// It skips a derived value that contradicts inputs edited since the plan.
func (l *Lock) Apply(inputs *Workload) *Workload {
	w := *inputs
	w.Streams = slices.Clone(inputs.Streams)
	for i := range w.Streams {
		if _, isPlanned := l.Topics[w.Streams[i].Topic]; isPlanned {
			w.Streams[i].Source = "" // The plan names its own sources, so streams match by topic.
		}
	}
	for _, key := range slices.Sorted(maps.Keys(l.Derived)) {
		fieldPath, exists := w.PathOfKey(key)
		if !exists || w.Stated(fieldPath) {
			continue
		}
		next := w
		if next.Set(fieldPath, l.Derived[key]) == nil && len(next.conflicts()) == 0 {
			w = next
		}
	}
	return &w
}
