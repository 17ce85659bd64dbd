package units

import (
	"fmt"
	"math"
	"strings"
)

// Bytes is a size.
type Bytes int64

// KB and its multiples are decimal. KiB and its multiples are binary.
const (
	B  Bytes = 1
	KB       = 1000 * B
	MB       = 1000 * KB
	GB       = 1000 * MB
	TB       = 1000 * GB
	PB       = 1000 * TB

	KiB = 1024 * B
	MiB = 1024 * KiB
	GiB = 1024 * MiB
	TiB = 1024 * GiB
	PiB = 1024 * TiB
)

var byteUnits = []unit{
	{"PiB", int64(PiB)}, {"PB", int64(PB)}, {"TiB", int64(TiB)}, {"TB", int64(TB)}, {"GiB", int64(GiB)}, {"GB", int64(GB)},
	{"MiB", int64(MiB)}, {"MB", int64(MB)}, {"KB", int64(KB)}, {"KiB", int64(KiB)}, {"B", 1},
}

// ParseBytes reads a size such as 800B, 1.5MB, 64KiB or Kubernetes' 1Mi. A bare number is bytes. It rejects a bare K or M, which is
// decimal in Kubernetes and binary in the JVM, a number such as 1.024, and a fraction of a byte.
func ParseBytes(text string) (Bytes, error) {
	number, name, ok := cutNumber(text)
	size, known := findByteUnit(name)
	if _, isPrefix := find(name+"iB", byteUnits); ok && !known && isPrefix {
		prefix := number.text + strings.ToUpper(name)
		return 0, fmt.Errorf("%q is ambiguous: write %sB (powers of 1,000) or %siB (powers of 1,024)", number.text+name, prefix, prefix)
	}
	if !ok || !known {
		return 0, notA(text, "a size", "write it like 800B, 1KB (1,000 B) or 64KiB (65,536 B)")
	}
	// Before a binary unit a comma separates thousands, as in the "1,792 MiB" that String writes.
	if err := number.checkSeparator(name, size%1000 == 0); err != nil && (size > 1 || number.value == math.Trunc(number.value)) {
		return 0, err
	}
	if size == 1 && number.value != math.Trunc(number.value) {
		return 0, newFractionalBytesError(number, name)
	}
	return Bytes(scaled(number.value, size)), nil
}

func newFractionalBytesError(number numeral, name string) error {
	if number.separator != 0 {
		return fmt.Errorf("%q is ambiguous: it is %s bytes if the point separates thousands, or else a fractional %s bytes; write %[2]sB",
			number.text+name, strings.Replace(number.text, ".", "", 1), number.text)
	}
	return fmt.Errorf("%q is a fractional number of bytes: write whole bytes, like %.0fB, or add the unit, like %sKB",
		number.text+name, math.Ceil(number.value), number.text)
}

func findByteUnit(name string) (int64, bool) {
	if name == "" || name == "字节" || strings.EqualFold(strings.TrimSuffix(name, "s"), "byte") {
		return 1, true
	}
	if strings.HasSuffix(name, "i") {
		name += "B"
	}
	return find(name, byteUnits)
}

// String gives sizes under 10 KB and whole numbers of a binary unit exactly, as in "1,280 B" and
// "128 MiB". It rounds the others, as in "148 MB".
func (b Bytes) String() string {
	for _, u := range byteUnits {
		if n := int64(b) / u.size; int64(b)%u.size == 0 && n > 0 && (n < 1000 || u.size == int64(MiB) && n < 10_000) {
			return Count(n) + " " + u.name
		}
	}
	if n := b / MiB; b%MiB < KiB && n > 0 && n < 1000 { // a binary size with a record's overhead
		return (n * MiB).String()
	}
	if b >= 10*KB {
		for _, u := range byteUnits {
			if u.size%1000 == 0 && int64(b) >= u.size-u.size/2000 {
				return rounded(float64(b)/float64(u.size)) + " " + u.name
			}
		}
	}
	return b.Exactly()
}

// Binary rounds the size in binary units, as memory is sold: "30.3 GiB".
func (b Bytes) Binary() string {
	for _, u := range byteUnits {
		if u.size%1000 != 0 && int64(b) >= u.size {
			return rounded(float64(b)/float64(u.size)) + " " + u.name
		}
	}
	return b.Exactly()
}

// Exactly gives the size to the byte, as in "1,143,824 B".
func (b Bytes) Exactly() string { return Count(int64(b)) + " B" }

// DivideIntoRate returns the rate of events of eventSize bytes that adds up to b in period, or 0 if eventSize is 0.
func (b Bytes) DivideIntoRate(eventSize Bytes, period Duration) Rate {
	if eventSize <= 0 {
		return 0
	}
	return rateOfSteps(scaled(float64(b)/float64(eventSize)/period.Seconds(), rateSteps))
}

// At is how long the bytes take at a rate.
func (b Bytes) At(rate ByteRate) Duration {
	return Duration(MulDivUp(int64(b), int64(Second), int64(rate)))
}

// MarshalText implements encoding.TextMarshaler.
func (b Bytes) MarshalText() ([]byte, error) {
	if b == 0 {
		return []byte("0B"), nil
	}
	return []byte(exact(int64(b), byteUnits)), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Bytes) UnmarshalText(text []byte) error { return unmarshal(b, text, ParseBytes) }

// UnmarshalJSON takes a number of bytes as well as text.
func (b *Bytes) UnmarshalJSON(text []byte) error { return b.UnmarshalText(text) }

// ByteRate is bytes per second.
type ByteRate int64

// Common byte rates. Networks are rated in bits.
const (
	MBPerSecond   = ByteRate(MB)
	MiBPerSecond  = ByteRate(MiB)
	GbitPerSecond = ByteRate(GB / 8)
)

var bitUnits = []unit{{"Tbit", int64(TB / 8)}, {"Gbit", int64(GB / 8)}, {"Mbit", int64(MB / 8)}, {"Kbit", int64(KB / 8)}}

// ParseByteRate reads a rate such as 250MB/s, 10Gbit/s, 10Gbps or 2TB/day. A bare number is bytes per
// second. Mb/s is rejected, since people mean either bits or bytes by it.
func ParseByteRate(text string) (ByteRate, error) {
	number, suffix, ok := cutNumber(text)
	name, period := splitByteRateUnit(suffix)
	size, knownSize := find(name, bitUnits)
	if !knownSize {
		size, knownSize = findByteUnit(name)
	}
	duration, knownPeriod := findTime(period)
	if !ok || !knownSize || !knownPeriod || name == "" && suffix != "" {
		return 0, notA(text, "a data rate", "write it like 250MB/s or 10Gbit/s")
	}
	if prefix, isAmbiguous := strings.CutSuffix(name, "b"); isAmbiguous {
		prefix = number.text + strings.ToUpper(prefix[:min(1, len(prefix))]) + prefix[min(1, len(prefix)):]
		return 0, fmt.Errorf("%q is ambiguous: write %sB/%s for bytes or %[2]sbit/%[3]s for bits", number.text+suffix, prefix, period)
	}
	isDecimalUnit := size > 1 && !strings.HasSuffix(strings.TrimSuffix(name, "B"), "i")
	if err := number.checkSeparator(suffix, isDecimalUnit); err != nil {
		return 0, err
	}
	return ByteRate(scaled(number.value/Duration(duration).Seconds(), size)), nil
}

// splitByteRateUnit splits a unit such as MB/s, Gbps or MBps into the amount and the period. An empty unit is per second.
func splitByteRateUnit(suffix string) (name, period string) {
	if prefix, inBits := strings.CutSuffix(suffix, "bps"); inBits {
		return prefix + "bit", "s"
	}
	if prefix, inBytes := strings.CutSuffix(suffix, "Bps"); inBytes {
		return prefix + "B", "s"
	}
	if suffix == "" {
		return "", "s"
	}
	name, period, _ = strings.Cut(suffix, "/")
	return strings.Replace(strings.TrimSpace(name), "bits", "bit", 1), strings.TrimSpace(period)
}

// HasByteUnit reports whether text is a number with a unit of bytes or bits, as in 200MB/s, and so is not an event rate.
func HasByteUnit(text string) bool {
	_, suffix, ok := cutNumber(text)
	name, _ := splitByteRateUnit(suffix)
	_, isBits := find(name, bitUnits)
	_, isBytes := findByteUnit(name)
	return ok && name != "" && (isBits || isBytes)
}

// String rounds the rate, as in "6.4 MB/s".
func (r ByteRate) String() string { return Bytes(r).String() + "/s" }

// DivideBySize returns the rate of events of eventSize bytes that makes up r, or 0 if eventSize is 0.
func (r ByteRate) DivideBySize(eventSize Bytes) Rate {
	return Bytes(r).DivideIntoRate(eventSize, Second)
}

// Over is the bytes that pass in a time, rounded up.
func (r ByteRate) Over(d Duration) Bytes { return Bytes(MulDivUp(int64(r), int64(d), int64(Second))) }

// MarshalText implements encoding.TextMarshaler.
func (r ByteRate) MarshalText() ([]byte, error) {
	text, err := Bytes(r).MarshalText()
	return append(text, "/s"...), err
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *ByteRate) UnmarshalText(text []byte) error { return unmarshal(r, text, ParseByteRate) }

// UnmarshalJSON takes a number of bytes per second as well as text.
func (r *ByteRate) UnmarshalJSON(text []byte) error { return r.UnmarshalText(text) }
