package rates

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// zoneOffsets gives the hours east of UTC of the abbreviations that have one meaning in the tz database.
var zoneOffsets = map[string]float64{
	"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "MET": 1, "MEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "IDT": 3,
	"WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "PKT": 5, "WIB": 7, "WITA": 8, "WIT": 9, "HKT": 8, "JST": 9, "KST": 9,
	"AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
	"NST": -3.5, "NDT": -2.5, "AST": -4, "ADT": -3, "EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PDT": -7,
	"AKST": -9, "AKDT": -8, "HST": -10, "HDT": -9, "BST": 1,
}

// pairedZoneOffsets resolves an abbreviation with several meanings (CST is also China's, PST the Philippines', IST India's) by the
// other abbreviation in the same series: the key is the two of them.
var pairedZoneOffsets = map[[2]string]float64{
	{"CST", "CDT"}: -6, {"CDT", "CST"}: -5, {"PST", "PDT"}: -8, {"IST", "IDT"}: 2,
}

// resolveZones returns each timestamp's offset from UTC in seconds. If all have the same zone, or none, the offsets are 0.
func resolveZones(timestamps []timestamp) ([]float64, error) {
	var zones []string
	for _, t := range timestamps {
		if !slices.Contains(zones, t.zone) {
			zones = append(zones, t.zone)
		}
	}
	offsets := make([]float64, len(timestamps))
	if len(zones) == 1 {
		return offsets, nil
	}
	if slices.Contains(zones, "") {
		return nil, errors.New("only some of the timestamps have a time zone")
	}
	for i, t := range timestamps {
		hours, isKnown := findZoneOffset(t.zone, zones)
		if !isKnown {
			return nil, fmt.Errorf("the time zone changes between the samples, and %s does not identify one UTC offset", t.zone)
		}
		offsets[i] = hours * 3600
	}
	return offsets, nil
}

func findZoneOffset(zone string, seriesZones []string) (hours float64, isKnown bool) {
	if zone[0] == '+' || zone[0] == '-' {
		digits := strings.Replace(zone[1:], ":", "", 1)
		hours = float64(parseDigits(digits))
		if len(digits) > 2 {
			hours = float64(parseDigits(digits)/100) + float64(parseDigits(digits)%100)/60
		}
		if zone[0] == '-' {
			hours = -hours
		}
		return hours, true
	}
	for _, other := range seriesZones {
		if hours, isKnown = pairedZoneOffsets[[2]string{zone, other}]; isKnown {
			return hours, true
		}
	}
	hours, isKnown = zoneOffsets[zone]
	return hours, isKnown
}

// spansClockChange reports whether the local times from and to enclose a whole hour that daylight saving time skips or repeats in
// Europe, North America or Australia. Over a day or more, an hour's error is negligible.
func spansClockChange(from, to time.Time) bool {
	midnight := to.Truncate(24 * time.Hour)
	if to.Sub(from) >= 24*time.Hour || midnight.Weekday() != time.Sunday {
		return false
	}
	week := (midnight.Day()-1)/7 + 1
	var hours []time.Duration
	switch month := midnight.Month(); {
	case (month == time.March || month == time.October) && midnight.Day() >= 25:
		hours = []time.Duration{1, 2, 3}
	case month == time.March && week == 2, (month == time.April || month == time.October) && week == 1:
		hours = []time.Duration{2}
	case month == time.November && week == 1:
		hours = []time.Duration{1}
	}
	return slices.ContainsFunc(hours, func(hour time.Duration) bool {
		start := midnight.Add(hour * time.Hour)
		return from.Before(start) && !to.Before(start.Add(time.Hour))
	})
}
