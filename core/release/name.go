package release

import (
	"errors"
	"regexp"
	"strings"
	"sync"
)

// confluentSuffix follows the numbers of a Confluent Platform version, as it does in Confluent's own artifacts.
const confluentSuffix = "-ccs"

var errMalformedName = errors.New("it is not a version: write it like 3.9, 1.11.0, 2.13-3.6.0 or 7.5.0-ccs")

var namePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:apache[ -])?` +
		`(?:(?P<vendor>cp(?:-kafka|-server)?|confluent(?:[ -]platform|-community)?)[ :_-]?|(?:kafka(?:-clients)?|flume|librdkafka)[ :_-]?)?` +
		`(?:2\.(?:8\.[0-2]|9\.[12]|1[0-3])-(?P<afterScala>\d+(?:\.\d+)+)|v?(?P<number>\d+(?:\.\d+)*))` +
		`(?:\.[x*])?(?:\.kraft|\.tiered)?` +
		`(?:(?P<edition>-ccs|-ce)|-(?:rc\d+|snapshot|iv\d+|cp\d+|cdh[\d.]*\d|debian-\d+(?:-r\d+)?|bin|src))?` +
		`(?:\.tgz|\.tar\.gz|\.zip|\.jar)?$`)
})

// ParseName reads a version as a download, a jar, an image tag or a log spells it: v3.6, 3.6.x, 2.13-3.6.0,
// kafka_2.13-3.6.0.tgz, apache-flume-1.11.0-bin. The spellings 7.5.0-ccs, 7.5.0-ce and cp-7.5 give a Confluent
// Platform version. The error does not repeat text, which may be a misplaced credential.
func ParseName(text string) (Version, error) {
	if v, ok := parse(text); ok {
		return v, nil
	}
	pattern := namePattern()
	match := pattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil {
		return Version{}, errMalformedName
	}
	getGroup := func(name string) string { return match[pattern.SubexpIndex(name)] }
	v, ok := parse(getGroup("afterScala") + getGroup("number"))
	if !ok {
		return Version{}, errMalformedName
	}
	v.confluent = getGroup("vendor") != "" || getGroup("edition") != ""
	return v, nil
}

// IsConfluent reports whether v was written as a Confluent Platform version. catalog.Resolve gives its Kafka release.
func (v Version) IsConfluent() bool { return v.confluent }

// AsConfluent returns the Confluent Platform version that has v's numbers.
func (v Version) AsConfluent() Version {
	v.confluent = !v.IsZero()
	return v
}

// Truncate returns the first partCount numbers of v, without a Confluent Platform mark.
func (v Version) Truncate(partCount uint8) Version {
	count := min(v.count, partCount)
	return Version{parts: v.parts >> shift(count) << shift(count), count: count}
}

// Major returns the first number of v.
func (v Version) Major() int { return int(v.parts >> shift(1)) }

// Minor returns the second number of v, or 0 if it has none.
func (v Version) Minor() int { return int(uint16(v.parts >> shift(2))) }
