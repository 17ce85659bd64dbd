package units

import (
	"math"
	"strconv"
	"strings"
)

// Rate is events per second. Its arithmetic counts in millionths of an event.
type Rate float64

const rateSteps = 1_000_000

func (r Rate) steps() int64 {
	if r > 0 {
		return scaled(float64(r), rateSteps)
	}
	return 0
}

func rateOfSteps(steps int64) Rate { return Rate(steps) / rateSteps }

// ParseRate reads events per second, such as 20000, 20k, 2万 or 0.5, or a count over another time, such
// as 3M/h or 500/min. It rejects a number such as 20.000.
func ParseRate(text string) (Rate, error) {
	number, suffix, ok := cutNumber(text)
	multiple, period, hasPeriod := strings.Cut(suffix, "/")
	factor, knownFactor := findEventMultiplier(strings.TrimSpace(multiple))
	per, knownPeriod := int64(Second), true
	if hasPeriod {
		per, knownPeriod = findTime(strings.TrimSpace(period))
	}
	if !ok || !knownFactor || !knownPeriod {
		return 0, notA(text, "a rate", "write events per second, like 20000, 20k or 0.5, or a count like 3M/h")
	}
	// After a multiplier the point is a decimal point, as in 1.125M.
	if err := number.checkSeparator(suffix, factor > 1); err != nil && (factor == 1 || number.separator == ',') {
		return 0, err
	}
	return rateOfSteps(scaled(number.value/Duration(per).Seconds(), factor*rateSteps)), nil
}

// findEventMultiplier reads the "k" of "20k" or "20k events".
func findEventMultiplier(text string) (int64, bool) {
	for _, noun := range []string{"events", "messages", "records", "msgs", "msg", "eps", "条"} {
		if prefix, found := strings.CutSuffix(text, noun); found {
			text = strings.TrimSpace(prefix)
			break
		}
	}
	switch text {
	case "":
		return 1, true
	case "k", "K":
		return 1e3, true
	case "M":
		return 1e6, true
	}
	factor, known := chineseMultipliers[text]
	return factor, known
}

// DisambiguateDecimal appends a zero to a number such as 1.125, for text that a program wrote and whose point is therefore a decimal
// point. Programs write no trailing zero, so 20.000 is returned unchanged, like any other text.
func DisambiguateDecimal(text string) string {
	if findAmbiguousSeparator(text) == '.' && !strings.HasSuffix(text, "0") {
		return text + "0"
	}
	return text
}

// RateOf is the rate of so many events in a time.
func RateOf(events int64, d Duration) Rate {
	return rateOfSteps(MulDiv(events, rateSteps*int64(Second), int64(d)))
}

// Over is the events that arrive in a time, rounded up.
func (r Rate) Over(d Duration) int64 { return MulDivUp(r.steps(), int64(d), rateSteps*int64(Second)) }

// TimeFor is how long so many events take to arrive.
func (r Rate) TimeFor(events int64) Duration {
	return Duration(MulDiv(events, rateSteps*int64(Second), r.steps()))
}

// Bytes is the data rate of events of a size, rounded up.
func (r Rate) Bytes(size Bytes) ByteRate {
	return ByteRate(MulDivUp(r.steps(), int64(size), rateSteps))
}

// SizeAt is the size of events that make up a data rate, rounded up.
func (r Rate) SizeAt(bytes ByteRate) Bytes {
	return Bytes(MulDivUp(int64(bytes), rateSteps, r.steps()))
}

// Scale is the rate × numerator ÷ denominator, rounded up.
func (r Rate) Scale(numerator, denominator int64) Rate {
	return rateOfSteps(MulDivUp(r.steps(), numerator, denominator))
}

// Needs is how many workers of a rate it takes to carry r.
func (r Rate) Needs(each Rate) int64 { return DivUp(r.steps(), each.steps()) }

// ShareOf is r as a share of a capacity, rounded up.
func (r Rate) ShareOf(capacity Rate) Percent { return Share(r.steps(), capacity.steps()) }

// String rounds the rate, as in "4,167 events/s".
func (r Rate) String() string {
	if r == 1 {
		return "1 event/s"
	}
	return rounded(float64(r)) + " events/s"
}

// MarshalText implements encoding.TextMarshaler.
func (r Rate) MarshalText() ([]byte, error) {
	return []byte(DisambiguateDecimal(strconv.FormatFloat(float64(r), 'f', -1, 64))), nil
}

// MarshalJSON writes a number.
func (r Rate) MarshalJSON() ([]byte, error) { return r.MarshalText() }

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Rate) UnmarshalText(text []byte) error { return unmarshal(r, text, ParseRate) }

// UnmarshalJSON takes text as well as a number.
func (r *Rate) UnmarshalJSON(text []byte) error {
	return r.UnmarshalText([]byte(DisambiguateDecimal(string(text))))
}

// Percent is a share in whole percent.
type Percent int64

// ParsePercent reads a share such as 70%. The sign is required, since 1 could mean 1% or all.
func ParsePercent(text string) (Percent, error) {
	number, rest, ok := cutNumber(text)
	if !ok || rest != "%" && (rest != "" || number.value != 0) || number.value != math.Trunc(number.value) {
		return 0, notA(text, "a whole percentage", "write it like 70%")
	}
	if err := number.checkSeparator(rest, false); err != nil {
		return 0, err
	}
	return Percent(scaled(number.value, 1)), nil
}

// Share is part as a share of whole, rounded up.
func Share[T ~int64](part, whole T) Percent { return Percent(MulDivUp(int64(part), 100, int64(whole))) }

// Part is a share of a quantity, rounded down.
func Part[T ~int64](share Percent, whole T) T { return T(MulDiv(int64(whole), int64(share), 100)) }

// Whole is the quantity of which part is the given share, rounded up.
func Whole[T ~int64](share Percent, part T) T { return T(MulDivUp(int64(part), 100, int64(share))) }

// String gives the share as in "70%".
func (p Percent) String() string { return Count(int64(p)) + "%" }

// MarshalText implements encoding.TextMarshaler.
func (p Percent) MarshalText() ([]byte, error) {
	return []byte(strconv.FormatInt(int64(p), 10) + "%"), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Percent) UnmarshalText(text []byte) error { return unmarshal(p, text, ParsePercent) }
