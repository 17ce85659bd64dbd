package rates

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"github.com/sluice/sluice/core/internal/diagnose/sniff"
	"github.com/sluice/sluice/core/internal/settings"
)

// dateKind says how much of the date a timestamp gives.
type dateKind int

const (
	noDate dateKind = iota
	// unknownDate is a date in an unsupported format or language.
	unknownDate
	dateWithoutYear
	fullDate
)

// timestamp is the time of a sample, as written. The zero value means that the sample has none.
type timestamp struct {
	text string
	kind dateKind
	// dates has the midnight of each of two readings: month first and day first for 01/02/2027, or a leap year and a common year for
	// a date without a year. An invalid reading is the zero time. An unambiguous date is in both.
	dates [2]time.Time
	// dateText is the text around the time of day, if kind is unknownDate.
	dateText    string
	secondOfDay float64
	// zone is an abbreviation such as CEST, an offset such as +02:00, or empty.
	zone string
}

func (t timestamp) isKnown() bool { return t.text != "" }

type timestampPatterns struct {
	clock, compact, unix, year                *regexp.Regexp
	yearFirst, yearLast, monthFirst, dayFirst *regexp.Regexp
}

var getTimestampPatterns = sync.OnceValue(func() timestampPatterns {
	const (
		month  = `(?i:(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?)`
		offset = `[+-]\d\d?(?::?\d\d)?\b`
		zone   = `(?: ?(?:UTC|GMT)?(` + offset + `)| ?(Z\b)| ([A-Z]{2,4}T\b|UTC\b|MSK\b|WIB\b|WITA\b))?`
	)
	return timestampPatterns{
		clock: regexp.MustCompile(`(?:^|[^\w.:+]|\d[T_]|/\d{4}:)(上午|下午)? ?` +
			`(\d\d?)[:时時](\d\d)(?:[:分](\d\d(?:[.,]\d+)?))?(?:秒|\b|(Z))` +
			`(?: ?([AaPp])\.?[Mm]\b\.?)?` + zone),
		compact:    regexp.MustCompile(`\b(20\d\d)(\d\d)(\d\d)[T_ -]?(\d\d)(\d\d)(\d\d)(Z|\b)`),
		unix:       regexp.MustCompile(`(?:^|[^\w.:-])(1\d{9}(?:\.\d+|\d{3})?)(?:$|[^\w-])|":(1\d{9}(?:\.\d+|\d{3})?)\b`),
		year:       regexp.MustCompile(`\b20\d\d\b`),
		yearFirst:  regexp.MustCompile(`\b(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] *(\d\d?)`),
		yearLast:   regexp.MustCompile(`\b(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)\b`),
		monthFirst: regexp.MustCompile(`\b` + month + `\.? +(\d\d?)(?:\b|[a-z]{2}\b)`),
		dayFirst:   regexp.MustCompile(`\b(\d\d?)\.?[ /-]` + month + `\b`),
	}
})

// findLastTimestamp returns the last timestamp in the text between two samples.
func findLastTimestamp(text string) (last timestamp) {
	const maxLength = 1024
	if len(text) < len("0:00") {
		return last
	}
	for line := range strings.Lines(text[max(0, len(text)-maxLength):]) {
		if found := parseTimestamp(line); found.isKnown() {
			last = found
		}
	}
	return last
}

// listLinesAbove returns the few lines above doc, nearest first. A command or a warning that precedes a sample is a document of its own.
func listLinesAbove(doc *settings.Document) (lines []string) {
	const maxLineCount = 6
	first := doc.File.LineAt(doc.Span.Start)
	for number := first - 1; number >= max(1, first-maxLineCount); number-- {
		line := doc.File.Slice(doc.File.Line(number))
		if sniff.IsLagHeading(line) {
			break
		}
		lines = append(lines, line)
	}
	return lines
}

// findTimestampAbove returns the nearest timestamp above doc that is not part of a log entry, a setting or another sample.
func findTimestampAbove(doc *settings.Document) timestamp {
	for _, line := range listLinesAbove(doc) {
		if sniff.Line(line) != "" || strings.ContainsAny(line, `="`) {
			continue
		}
		found := parseTimestamp(line)
		isWholeLine := found.isKnown() && found.text == strings.TrimSpace(line)
		if isWholeLine || found.kind != noDate && found.zone != unixZone {
			return found
		}
	}
	return timestamp{}
}

// unixZone is the zone of a Unix time.
const unixZone = "+0"

// parseTimestamp finds a timestamp in one line: ISO 8601, RFC 2822, the output of date, watch or Get-Date, a Unix time or a time of day.
func parseTimestamp(line string) timestamp {
	patterns := getTimestampPatterns()
	line = strings.Join(strings.Fields(width.Fold.String(line)), " ")
	line = patterns.compact.ReplaceAllString(line, "$1-$2-${3}T$4:$5:$6$7")
	indexes := patterns.clock.FindStringSubmatchIndex(line)
	if indexes == nil {
		return parseUnixTime(line)
	}
	getGroup := func(number int) string { return line[max(0, indexes[2*number]):max(0, indexes[2*number+1])] }
	hour, minute := parseDigits(getGroup(2)), parseDigits(getGroup(3))
	second, _ := strconv.ParseFloat(strings.Replace(getGroup(4), ",", ".", 1), 64) // Absent seconds are 0.
	if hour > 23 || minute > 59 || second >= 61 {
		return timestamp{}
	}
	switch strings.ToUpper(getGroup(1) + getGroup(6)) {
	case "A", "上午":
		hour %= 12
	case "P", "下午":
		hour = hour%12 + 12
	}
	clockStart := indexes[2*2]
	t := timestamp{
		text:        line[clockStart:indexes[1]],
		secondOfDay: float64(hour*3600+minute*60) + second,
		zone:        getGroup(5) + getGroup(7) + getGroup(8) + getGroup(9),
	}
	context := line[:clockStart] + " | " + line[indexes[1]:]
	t.parseDate(context)
	// Hours and minutes within a sentence are a remark, such as "restarted at 09:15", and not the time of a sample.
	if getGroup(4) == "" && t.kind == noDate && strings.ContainsFunc(context, unicode.IsLetter) {
		return timestamp{}
	}
	return t
}

func parseUnixTime(line string) timestamp {
	match := getTimestampPatterns().unix.FindStringSubmatch(line)
	if match == nil {
		return timestamp{}
	}
	seconds, _ := strconv.ParseFloat(match[1]+match[2], 64) // The pattern matches only numbers.
	if seconds > 1e11 {
		seconds /= 1000
	}
	midnight := time.Unix(int64(seconds), 0).UTC().Truncate(24 * time.Hour)
	return timestamp{
		text: match[1] + match[2], kind: fullDate, dates: [2]time.Time{midnight, midnight},
		secondOfDay: seconds - float64(midnight.Unix()), zone: unixZone,
	}
}

// parseDate reads the date from the text around the time of day.
func (t *timestamp) parseDate(text string) {
	patterns := getTimestampPatterns()
	year := parseDigits(patterns.year.FindString(text))
	setNamedMonth := func(name, day string) {
		month := strings.Index("janfebmaraprmayjunjulaugsepoctnovdec", strings.ToLower(name))/3 + 1
		t.kind, t.dates = fullDate, [2]time.Time{newDate(year, month, day), newDate(year, month, day)}
		if year == 0 {
			t.kind, t.dates = dateWithoutYear, [2]time.Time{newDate(2000, month, day), newDate(2002, month, day)}
		}
	}
	if m := patterns.yearFirst.FindStringSubmatch(text); m != nil {
		date := newDate(parseDigits(m[1]), parseDigits(m[2]), m[3])
		t.kind, t.dates = fullDate, [2]time.Time{date, date}
	} else if m := patterns.monthFirst.FindStringSubmatch(text); m != nil && (year == 0 || !patterns.dayFirst.MatchString(text)) {
		setNamedMonth(m[1], m[2])
	} else if m := patterns.dayFirst.FindStringSubmatch(text); m != nil {
		setNamedMonth(m[2], m[1])
	} else if m := patterns.yearLast.FindStringSubmatch(text); m != nil {
		year = 2000 + parseDigits(m[4])%100
		t.kind, t.dates = fullDate, [2]time.Time{newDate(year, parseDigits(m[1]), m[3]), newDate(year, parseDigits(m[3]), m[1])}
		if m[2] == "." { // Dotted dates are always day first.
			t.dates[0] = t.dates[1]
		}
	}
	if t.kind == noDate && year > 0 || t.kind != noDate && t.dates == [2]time.Time{} {
		t.kind, t.dateText = unknownDate, text
	}
}

// newDate returns midnight UTC on a date, or the zero time if the date does not exist.
func newDate(year, month int, day string) time.Time {
	date := time.Date(year, time.Month(month), parseDigits(day), 0, 0, 0, 0, time.UTC)
	if int(date.Month()) != month {
		return time.Time{}
	}
	return date
}

// parseDigits returns 0 for an empty string.
func parseDigits(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
