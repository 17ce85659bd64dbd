// Package release names the products that sluice judges and orders their versions.
package release

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Product is software with a version line of its own.
type Product string

// The products. Kafka's brokers and its Java and Scala clients share version numbers, but are
// upgraded apart.
const (
	Kafka      Product = "kafka"
	Client     Product = "client"
	Librdkafka Product = "librdkafka"
	Flume      Product = "flume"
)

// Products lists every product, in the order that reports use.
func Products() []Product { return []Product{Kafka, Client, Librdkafka, Flume} }

// Title is the product's name in a sentence.
func (p Product) Title() string {
	switch p {
	case Kafka:
		return "Kafka"
	case Client:
		return "Kafka client"
	case Flume:
		return "Flume"
	default:
		return string(p)
	}
}

// Version is a release number such as 3.9 or 0.10.2.0. The zero value means "not known".
type Version struct {
	// parts holds four numbers of 16 bits, the first highest, so that versions compare as integers.
	parts uint64
	count uint8
	// confluent marks numbers that are Confluent Platform's.
	confluent bool
}

const (
	mostParts = 4
	partBits  = 16
)

// Parse reads one to four numbers joined by dots, with an optional leading "v". For user input, see ParseName.
func Parse(text string) (Version, error) {
	v, ok := parse(strings.TrimPrefix(strings.TrimSpace(text), "v"))
	if !ok {
		return Version{}, fmt.Errorf("%.40q is not a version: write it like 3.9 or 1.11.0", text)
	}
	return v, nil
}

// parse goes byte by byte, since rules compare against literals thousands of times in a check.
func parse(text string) (v Version, ok bool) {
	part, digits := uint64(0), 0
	for i := 0; i <= len(text); i++ {
		switch {
		case i < len(text) && text[i]-'0' < 10:
			part, digits = part*10+uint64(text[i]-'0'), digits+1
			if part >= 1<<partBits {
				return v, false
			}
		case digits == 0 || v.count == mostParts || i < len(text) && text[i] != '.':
			return v, false
		default:
			v.count++
			v.parts |= part << shift(v.count)
			part, digits = 0, 0
		}
	}
	return v, true
}

// shift is how far up the nth part lies, counting from 1.
func shift(n uint8) uint8 { return partBits * (mostParts - n) }

// MustParse is Parse for literals: it panics on a malformed one.
func MustParse(text string) Version {
	if v, ok := parse(text); ok {
		return v
	}
	v, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return v
}

// IsZero reports whether the version is not known.
func (v Version) IsZero() bool { return v.count == 0 }

// Compare orders two versions. Missing parts count as 0.
func (v Version) Compare(other Version) int { return cmp.Compare(v.parts, other.parts) }

// AtLeast reports whether v is the literal version or a later one.
func (v Version) AtLeast(literal string) bool { return v.Compare(MustParse(literal)) >= 0 }

// Before reports whether v is earlier than the literal version.
func (v Version) Before(literal string) bool { return !v.AtLeast(literal) }

// Within reports whether v belongs to the line that prefix names: 3.9.1 is within 3.9 and within 3.
func (v Version) Within(prefix Version) bool {
	return (v.parts^prefix.parts)>>shift(prefix.count) == 0
}

// String gives the version as it was written, or "" for the zero value.
func (v Version) String() string {
	var text []byte
	for i := range v.count {
		if i > 0 {
			text = append(text, '.')
		}
		text = strconv.AppendUint(text, uint64(uint16(v.parts>>shift(i+1))), 10)
	}
	if v.confluent {
		text = append(text, confluentSuffix...)
	}
	return string(text)
}

// MarshalText implements encoding.TextMarshaler.
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler with ParseName. Empty text is the zero value.
func (v *Version) UnmarshalText(text []byte) (err error) {
	*v = Version{}
	if len(text) > 0 {
		*v, err = ParseName(string(text))
	}
	return err
}

// Versions holds one version per product. Any may be zero.
type Versions struct {
	Kafka      Version `json:"kafka,omitzero"`
	Client     Version `json:"client,omitzero"`
	Librdkafka Version `json:"librdkafka,omitzero"`
	Flume      Version `json:"flume,omitzero"`
}

// Of returns the field that holds a product's version.
func (vs *Versions) Of(p Product) *Version {
	switch p {
	case Client:
		return &vs.Client
	case Librdkafka:
		return &vs.Librdkafka
	case Flume:
		return &vs.Flume
	default:
		return &vs.Kafka
	}
}

// Or fills the versions that vs lacks from fallback.
func (vs Versions) Or(fallback Versions) Versions {
	for _, p := range Products() {
		if vs.Of(p).IsZero() {
			*vs.Of(p) = *fallback.Of(p)
		}
	}
	return vs
}
