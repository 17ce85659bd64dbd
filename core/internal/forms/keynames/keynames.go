// Package keynames tells Kafka's and Flume's keys from the other words in a text.
package keynames

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/source"
)

// Knows reports whether a component has had a key in any release.
func Knows(c catalog.Component, key string) bool { return catalog.TableOf(c).Has(key) }

// IsKafka reports whether a broker, a topic or a client has had a key.
func IsKafka(key string) bool {
	return slices.ContainsFunc([]catalog.Component{
		catalog.Producer, catalog.Consumer, catalog.Broker, catalog.Topic, catalog.Librdkafka, catalog.ScalaProducer, catalog.ScalaConsumer,
	}, func(c catalog.Component) bool { return Knows(c, key) })
}

// IsAuthorizerKey reports whether Kafka's own authorizers read key, which the broker's key catalog does not list.
func IsAuthorizerKey(key string) bool {
	return key == "super.users" || key == "allow.everyone.if.no.acl.found"
}

// TrimListenerPrefix removes "listener.name.LISTENER." from key, and the SASL mechanism that may follow.
func TrimListenerPrefix(key string) string {
	rest, found := strings.CutPrefix(key, "listener.name.")
	if !found {
		return key
	}
	_, name, _ := strings.Cut(rest, ".")
	if _, afterMechanism, found := strings.Cut(name, ".sasl."); found {
		return "sasl." + afterMechanism
	}
	return name
}

// FlumeKind returns the offset of the dot before the first "sources", "channels", "sinks" or
// "sinkgroups" in a key, or -1.
func FlumeKind(key string) int {
	for at := range len(key) - 1 {
		if key[at] == '.' && (key[at+1] == 's' || key[at+1] == 'c') {
			switch word, _, _ := strings.Cut(key[at+1:], "."); word {
			case "sources", "channels", "sinks", "sinkgroups", "configfilters":
				return at
			}
		}
	}
	return -1
}

// IsByte reports whether a byte may stand in a key.
func IsByte(c byte) bool {
	return source.IsLetter(c) || c == '.' || source.IsDigit(c) || c == '_' || c == '-'
}

// Leading returns the bytes at the start of a text that may stand in a key.
func Leading(text string) string {
	end := 0
	for end < len(text) && IsByte(text[end]) {
		end++
	}
	return text[:end]
}

// Trailing returns the bytes at the end of a text that may stand in a key.
func Trailing(text string) string {
	start := len(text)
	for start > 0 && IsByte(text[start-1]) {
		start--
	}
	return text[start:]
}

// CutBullet returns what follows a list's bullet, if that is a comment or starts with a dotted word.
func CutBullet(line string) (rest string, found bool) {
	line = strings.TrimLeft(line, " \t")
	for _, bullet := range []string{"- ", "* ", "• "} {
		if rest, found = strings.CutPrefix(line, bullet); found {
			return rest, strings.HasPrefix(rest, "#") || IsDotted(Leading(rest)) && strings.Contains(rest, "=")
		}
	}
	return "", false
}

// IsDotted reports whether a word has the shape of a key, such as "linger.ms", and not of "e.g." or "1.9".
func IsDotted(word string) bool {
	return len(word) > 3 && source.IsLetter(word[0]) && strings.Contains(word, ".") &&
		!strings.HasSuffix(word, ".") && Leading(word) == word
}
