package units

import (
	"strings"
	"time"
)

// Duration is a time.Duration that is written as 5s, 72h or 7d. Its arithmetic saturates at about nine years.
type Duration time.Duration

// Common durations.
const (
	Microsecond = Duration(time.Microsecond)
	Millisecond = Duration(time.Millisecond)
	Second      = Duration(time.Second)
	Minute      = Duration(time.Minute)
	Hour        = Duration(time.Hour)
	Day         = 24 * Hour

	// Forever is the result of dividing by a rate of 0.
	Forever Duration = Most
)

var (
	timeUnits = []unit{
		{"d", int64(Day)}, {"h", int64(Hour)}, {"m", int64(Minute)}, {"s", int64(Second)},
		{"ms", int64(Millisecond)}, {"us", int64(Microsecond)}, {"ns", 1},
	}
	timeWords = []unit{
		{"w", int64(7 * Day)}, {"week", int64(7 * Day)}, {"day", int64(Day)}, {"hour", int64(Hour)}, {"hr", int64(Hour)}, {"min", int64(Minute)},
		{"minute", int64(Minute)}, {"sec", int64(Second)}, {"second", int64(Second)}, {"µ", int64(Microsecond)},
		{"周", int64(7 * Day)}, {"天", int64(Day)}, {"日", int64(Day)}, {"小时", int64(Hour)},
		{"分钟", int64(Minute)}, {"秒", int64(Second)}, {"毫秒", int64(Millisecond)},
	}
)

func findTime(name string) (int64, bool) {
	if name == "M" { // minutes or months
		return 0, false
	}
	if size, ok := find(name, timeUnits); ok {
		return size, true
	}
	return find(strings.TrimSuffix(name, "s"), timeWords)
}

// ParseDuration reads a time such as 20ms, 1.5s, 1h30m or 7 days. Only 0 may go without a unit.
func ParseDuration(text string) (total Duration, err error) {
	if normalizeText(text) == "0" {
		return 0, nil
	}
	for rest := text; ; {
		number, after, ok := cutNumber(rest)
		end := strings.IndexAny(after+"0", "0123456789")
		size, known := findTime(strings.TrimSpace(after[:end]))
		if !ok || !known {
			return 0, notA(text, "a duration", "give its unit, like 20ms, 5s, 10m, 72h or 7d")
		}
		// Three decimals of a second are milliseconds, so 1.250s is not ambiguous.
		if err := number.checkSeparator(strings.TrimSpace(after[:end]), false); err != nil && size != int64(Second) {
			return 0, err
		}
		if total, rest = Sum(total, Duration(scaled(number.value, size))), after[end:]; rest == "" {
			return total, nil
		}
	}
}

// String rounds the duration, as in "1.25 s", "10.7 min" or "72 h".
func (d Duration) String() string {
	in := func(size Duration, name string) string { return rounded(float64(d)/float64(size)) + " " + name }
	switch {
	case d >= Forever:
		return "over 9 years"
	case d > 3*Day:
		return in(Day, "days")
	case d >= 2*Hour || d == Hour:
		return in(Hour, "h")
	case d >= 2*Minute:
		return in(Minute, "min")
	case d >= Second || d == 0:
		return in(Second, "s")
	case d >= Millisecond:
		return in(Millisecond, "ms")
	default:
		return in(Microsecond, "µs")
	}
}

// Seconds is the duration in seconds.
func (d Duration) Seconds() float64 { return float64(d) / float64(Second) }

// Millis is the duration in whole milliseconds, rounded up.
func (d Duration) Millis() int64 { return DivUp(d, Millisecond) }

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) {
	if d == 0 {
		return []byte("0s"), nil
	}
	return []byte(exact(int64(d), timeUnits)), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error { return unmarshal(d, text, ParseDuration) }
