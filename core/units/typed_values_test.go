package units_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core/units"
)

func TestParseCommonSpellings(t *testing.T) {
	assertReads(t, units.ParseBytes, map[string]units.Bytes{
		"1Ki": units.KiB, "1Mi": units.MiB, "1.5Gi": 1536 * units.MiB, "2 Ti": 2 * units.TiB, "１ＫＢ": units.KB, "800字节": 800,
		"800.0": 800,
		"1,024": 1024, "1,024 B": 1024, "1 048 576": units.MiB, "1.048.576": units.MiB, "1,000MB": units.GB,
		"1.0240KB": 1024, "0.125MB": 125_000, "1,792 MiB": 1792 * units.MiB,
	}, "1i", "1Ei", "1 02", "1.00.000")
	assertReads(t, units.ParseRate, map[string]units.Rate{
		"2万": 20_000, "1.5亿": 1.5e8, "1.234万": 12_340, "8640万条/天": 1000,
		"２００００": 20_000, "２０，０００": 20_000, "20\u202f000": 20_000,
		"20’000": 20_000, "1,024": 1024, "1.125M": 1_125_000, "1.1250": 1.125, "4050/h": 1.125,
		"5k msg/s": 5000, "0.125": 0.125, "1234.567": 1234.567,
	}, "万", "2万万")
	assertReads(t, units.ParseByteRate, map[string]units.ByteRate{
		"100MB/s": 100e6, "800Mbit/s": 100e6, "800 Mbits/sec": 100e6, "100MBps": 100e6,
		"100Mi/s": 100 << 20, "8.64TB/day": 100e6, "100MB/秒": 100e6,
	})
	assertReads(t, units.ParseDuration, map[string]units.Duration{
		"1.250s": 1250 * units.Millisecond, "1,500ms": 1500 * units.Millisecond, "７天": 7 * units.Day, "1h 30m": 90 * units.Minute,
	})
	count, err := units.ParseCount("1.5万")
	require.NoError(t, err)
	assert.EqualValues(t, 15_000, count)
}

func getParseError[T any](parse func(string) (T, error), text string) error {
	_, err := parse(text)
	return err
}

func TestAmbiguousValuesNameBothReadings(t *testing.T) {
	const point = `is ambiguous, because "." separates thousands in some locales and decimals in others: write `
	const comma = `is ambiguous, because "," separates thousands in some locales and decimals in others: write `
	for expected, err := range map[string]error{
		`"20.000" ` + point + "20000 or 20":                                        getParseError(units.ParseRate, "20.000"),
		`"12.345/min" ` + point + "12345/min or 12.3450/min":                       getParseError(units.ParseRate, "12.345/min"),
		`"1,500k" ` + comma + "1500k or 1.5k":                                      getParseError(units.ParseRate, "1,500k"),
		`"1.000" ` + point + "1000 or 1":                                           getParseError(units.ParseCount, "1.000"),
		`"2.000B" ` + point + "2000B or 2B":                                        getParseError(units.ParseBytes, "2.000 B"),
		`"1.500MB" ` + point + "1500MB or 1.5MB":                                   getParseError(units.ParseBytes, "1.500MB"),
		`"1,024KB" ` + comma + "1024KB or 1.0240KB":                                getParseError(units.ParseBytes, "1,024KB"),
		`"1,250MB/s" ` + comma + "1250MB/s or 1.25MB/s":                            getParseError(units.ParseByteRate, "1,250MB/s"),
		`"1.500ms" ` + point + "1500ms or 1.5ms":                                   getParseError(units.ParseDuration, "1.500ms"),
		`"1g" is ambiguous: write 1GB (powers of 1,000) or 1GiB (powers of 1,024)`: getParseError(units.ParseBytes, "1g"),
		`"100mb/s" is ambiguous: write 100MB/s for bytes or 100Mbit/s for bits`:    getParseError(units.ParseByteRate, "100mb/s"),
		`"1,5" is not a rate: write a decimal point, as in 1.5, or no separator`:   getParseError(units.ParseRate, "1,5"),

		`"1.5" is a fractional number of bytes: write whole bytes, like 2B, or add the unit, like 1.5KB`: getParseError(units.ParseBytes, "1.5"),
	} {
		require.EqualError(t, err, expected)
	}
	assert.EqualError(t, getParseError(units.ParseBytes, "1.024"),
		`"1.024" is ambiguous: it is 1024 bytes if the point separates thousands, or else a fractional 1.024 bytes; write 1024B`)
}

func TestRateInJSON(t *testing.T) {
	var rate units.Rate
	require.NoError(t, json.Unmarshal([]byte("1.125"), &rate))
	assert.InDelta(t, 1.125, float64(rate), 0)
	require.ErrorContains(t, json.Unmarshal([]byte("20.000"), &rate), "ambiguous")
	require.ErrorContains(t, json.Unmarshal([]byte(`"1.125"`), &rate), "ambiguous")
}
