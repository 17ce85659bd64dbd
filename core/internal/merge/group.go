package merge

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// group is the settings that one stream has for one purpose: a Flume component, a consumer or topic file, or a command's options.
type group struct {
	topic string
	// prefix precedes each property in an entry's name, and scope precedes the name in its key.
	prefix, scope string
	// componentName is empty unless the group is a Flume component.
	componentName string
	entries       []entry
	base          Base
}

var propertyPatterns = sync.OnceValue(func() (compiled struct{ connection, perStream, perComponent, streamOnly *regexp.Regexp }) {
	compiled.connection = regexp.MustCompile(`(^|\.)(bootstrap\.servers|metadata\.broker\.list|brokerList|zookeeperConnect|` +
		`zookeeper\.connect|security\.\S+|sasl\.\S+|ssl\.\S+|encryption\.\S+|kerberos\w+|proxyUser)$|^config\.providers|` +
		`^--(bootstrap-server|zookeeper|command-config|if-not-exists)$`)
	compiled.perStream = regexp.MustCompile(`(^|\.)(group\.id|groupId|topics?|path|dataDirs|\w*[cC]heckpointDir|spoolDir)$|^filegroups\.`)
	compiled.perComponent = regexp.MustCompile(`(^|\.)(filePrefix|positionFile|client\.id|group\.instance\.id|transactional\.id)$`)
	compiled.streamOnly = regexp.MustCompile(`^(type|channels?|filegroups|selector\..+|.+\.regex|--(topic|partitions|replica-assignment))$`)
	return compiled
})

func (g group) getProperty(e entry) string { return strings.TrimPrefix(e.name, g.prefix) }

// findSetting returns the effective entry of a property, or a zero entry.
func (g group) findSetting(property string) entry {
	key := g.newSetting(property, "").key
	if index := slices.IndexFunc(g.entries, func(e entry) bool { return e.key == key }); index >= 0 {
		return g.entries[index]
	}
	return entry{}
}

func (g group) newSetting(property, value string) entry {
	return entry{name: g.prefix + property, key: formatKey(g.scope, g.prefix+property, 0), value: value}
}

// listEdits returns the effective settings that the user added or changed.
func (g group) listEdits() []entry {
	return slices.DeleteFunc(slices.Clone(g.entries), func(e entry) bool {
		return !e.isSetting() || !e.isManual || e.key != g.newSetting(g.getProperty(e), "").key
	})
}

// copySetting returns a setting of origin as the given property of g.
func (g group) copySetting(e entry, origin group, property string) entry {
	copied := g.newSetting(property, e.value)
	copied.text = strings.Replace(e.text, origin.prefix+origin.getProperty(e), copied.name, 1)
	copied.isManual, copied.isInherited = true, true
	return copied
}

// substituteName replaces the last occurrence of name as a whole word in the value of e. It reports false if there is none.
func substituteName(e *entry, name, replacement string) bool {
	pattern := regexp.MustCompile(`^(|.*[^[:alnum:]])` + regexp.QuoteMeta(name) + `(|[^[:alnum:]].*)$`)
	match, offset := pattern.FindStringSubmatch(e.value), strings.LastIndex(e.text, e.value)
	if name == "" || match == nil || offset < 0 {
		return false
	}
	value := match[1] + replacement + match[2]
	e.value, e.text = value, e.text[:offset]+value+e.text[offset+len(e.value):]
	return true
}

// adaptEdit returns an edit of sibling as it applies to g, and reports false if it does not apply. An edit that only one stream has,
// such as a filter or a cleanup policy, may be specific to that stream, so it needs hasSeveralStreams.
func (g group) adaptEdit(e entry, sibling group, hasSeveralStreams bool) (_ entry, applies bool) {
	property, patterns := sibling.getProperty(e), propertyPatterns()
	copied, planned := g.copySetting(e, sibling, property), g.findSetting(property)
	isPerComponent := patterns.perComponent.MatchString(property)
	switch {
	case g.topic == sibling.topic && !isPerComponent, patterns.connection.MatchString(property):
		applies = true
	case patterns.streamOnly.MatchString(property):
	case isPerComponent || patterns.perStream.MatchString(property):
		// Two streams must not share a directory or a group, so the value needs a name that tells them apart.
		hasTopic := g.topic != sibling.topic && substituteName(&copied, sibling.topic, g.topic)
		applies = substituteName(&copied, sibling.componentName, g.componentName) || hasTopic
	default:
		// A value that is sized for the stream stays as planned.
		isPlanned := planned.isSetting() && !planned.isManual
		applies = hasSeveralStreams && (!isPlanned || sibling.base.hasValue(sibling.newSetting(property, planned.value)))
	}
	return copied, applies
}

// findSharedEdits returns the edits that every sibling has and that apply to g.
func (g group) findSharedEdits(siblings []group) (shared []entry) {
	hasSeveralStreams := slices.ContainsFunc(siblings, func(sibling group) bool { return sibling.topic != siblings[0].topic })
	for i, sibling := range siblings {
		var edits []entry
		for _, e := range sibling.listEdits() {
			adapted, applies := g.adaptEdit(e, sibling, hasSeveralStreams)
			isSame := func(other entry) bool { return other.key == adapted.key && other.value == adapted.value }
			if applies && (i == 0 || slices.ContainsFunc(shared, isSame)) {
				edits = append(edits, adapted)
			}
		}
		shared = edits
	}
	return shared
}

// applyEdits replaces the entries that edits have a value for, and appends the other edits.
func applyEdits(entries, edits []entry) []entry {
	entries = slices.Clone(entries)
	for _, edit := range edits {
		switch index := slices.IndexFunc(entries, func(e entry) bool { return e.key == edit.key }); {
		case index < 0:
			entries = append(entries, edit)
		case entries[index].value != edit.value:
			entries[index] = edit
		}
	}
	return entries
}
