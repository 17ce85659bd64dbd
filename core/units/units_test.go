package units_test

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core/units"
)

// assertReads checks each spelling, that the value survives being written, and that the rest are refused.
func assertReads[T encoding.TextMarshaler](t *testing.T, parse func(string) (T, error), good map[string]T, bad ...string) {
	t.Helper()
	for text, want := range good {
		got, err := parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
		written, err := got.MarshalText()
		require.NoError(t, err)
		again, err := parse(string(written))
		require.NoError(t, err)
		assert.Equal(t, want, again, text)
	}
	for _, text := range append(bad, "", "-1", "NaN", "Inf", "lots", "1,5", "0,500", "1..2") {
		_, err := parse(text)
		assert.Error(t, err, text)
	}
}

func TestParsing(t *testing.T) {
	assertReads(t, units.ParseBytes, map[string]units.Bytes{
		"800": 800, "800B": 800, "800 bytes": 800, "1KB": 1000, "1 kb": 1000, "64KiB": 65_536, "1.5MiB": 1_572_864,
		"1,143,824": 1_143_824, "1e6": units.MB, "0": 0, "8TB": 8 * units.TB,
	}, "1K", "1M", "1 Mbit", "1KB/s")
	assertReads(t, units.ParseByteRate, map[string]units.ByteRate{
		"250MB/s": 250e6, "10Gbit/s": 1250e6, "10 Gbps": 1250e6, "125MiB/s": 125 << 20, "500": 500,
	}, "100Mb/s", "100MB", "5/s")
	assertReads(t, units.ParseDuration, map[string]units.Duration{
		"20ms": 20 * units.Millisecond, "1.5s": 1500 * units.Millisecond, "1h30m": 90 * units.Minute, "7d": 7 * units.Day, "3 days": 3 * units.Day,
		"40µs": 40 * units.Microsecond, "10 min": 10 * units.Minute, "2w": 14 * units.Day, "0": 0, "72H": 3 * units.Day,
	}, "5", "1M", "s", "5s3", "1y")
	assertReads(t, units.ParseRate, map[string]units.Rate{
		"20000": 20_000, "20,000": 20_000, "20_000": 20_000, "20k": 20_000, "1.5M": 1.5e6, "0.5": 0.5, "1e5": 1e5,
		"8000/s": 8000, "8000 events/s": 8000, "600/min": 10, "3.6M/h": 1000, "86400/day": 1,
	}, "20m", "5MB/s", "5/")
	assertReads(t, units.ParsePercent, map[string]units.Percent{"70%": 70, "150 %": 150, "0": 0}, "70", "0.7", "12.5%")
}

func TestFormatting(t *testing.T) {
	for want, value := range map[string]fmt.Stringer{
		"0 B": units.Bytes(0), "800 B": units.Bytes(800), "1,280 B": units.Bytes(1280), "1 KB": units.KB, "64 KiB": 64 * units.KiB,
		"148 MB": 148 * units.MB, "1.14 MB": units.Bytes(1_143_824), "1,792 MiB": 1792 * units.MiB, "300 MiB": 300*units.MiB + 36,
		"1 GB": units.GB - 1, "19.4 TB": 19_440 * units.GB, "6.4 MB/s": units.Rate(8000).Bytes(800),
		"1.25 s": 1250 * units.Millisecond, "40 µs": 40 * units.Microsecond, "10.7 min": 640 * units.Second, "72 h": 3 * units.Day,
		"7 days": 7 * units.Day, "over 9 years": units.Forever, "4,167 events/s": units.Rate(4166.67), "0.5 events/s": units.Rate(0.5),
	} {
		assert.Equal(t, want, value.String())
	}
	assert.Equal(t, "30.3 GiB", (30*units.GiB + 300*units.MiB).Binary())
	assert.Equal(t, "-123,456 999 1,000", fmt.Sprint(units.Count(-123_456), " ", units.Count(999), " ", units.Count(1000)))
}

func TestArithmeticSaturates(t *testing.T) {
	assert.EqualValues(t, units.Most, units.MulDiv(math.MaxInt64, math.MaxInt64, 3))
	assert.EqualValues(t, units.Most, units.MulDivUp(1, 1, 0))
	assert.EqualValues(t, 1<<40, units.MulDiv(1<<50, 1<<50, 1<<60))
	assert.EqualValues(t, units.Most, units.Sum[units.Bytes](math.MaxInt64, math.MaxInt64))
	assert.EqualValues(t, 0, units.Rate(math.NaN()).Over(units.Second))
	assert.EqualValues(t, 1, units.Rate(0.1).Over(units.Second))
	assert.EqualValues(t, 3, units.Rate(0.1).Over(30*units.Second))
}

func TestJSONTakesNumbersAndText(t *testing.T) {
	var got struct {
		Size, Other units.Bytes
		Rate        units.Rate
		Time        units.Duration
	}
	require.NoError(t, json.Unmarshal([]byte(`{"Size": 1024, "Other": "1MB", "Rate": "20k", "Time": "90s"}`), &got))
	written, err := json.Marshal(got)
	require.NoError(t, err)
	assert.JSONEq(t, `{"Size": "1KiB", "Other": "1MB", "Rate": 20000, "Time": "90s"}`, string(written))
}
