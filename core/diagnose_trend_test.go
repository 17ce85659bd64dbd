package core_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
)

const lagTableHeading = "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID\n"

// formatLagTable takes a committed offset and an end offset for each partition. A committed offset of -1 is printed as "-".
func formatLagTable(timestamp string, offsets ...int) string {
	table := timestamp + "\n" + lagTableHeading
	for i := 0; i < len(offsets); i += 2 {
		if committed, end := offsets[i], offsets[i+1]; committed < 0 {
			table += fmt.Sprintf("lake clicks %d - %d - member\n", i/2, end)
		} else {
			table += fmt.Sprintf("lake clicks %d %d %d %d member\n", i/2, committed, end, end-committed)
		}
	}
	return table
}

func formatChannelSample(timestamp string, size, putCount int) string {
	return fmt.Sprintf(`%s
{"CHANNEL.c1":{"StartTime":"1700000000000","ChannelCapacity":"1000000",`+
		`"ChannelSize":"%d","EventPutSuccessCount":"%d","EventTakeSuccessCount":"%d"}}
`, timestamp, size, putCount, putCount-size)
}

func listWarnings(result *core.DiagnoseResult) (warnings []string) {
	for _, f := range result.Findings {
		if f.Severity.AtLeast(report.Warning) {
			warnings = append(warnings, fmt.Sprintf("%d %s: %s", f.Line, f.Rule, f.Message))
		}
	}
	return warnings
}

// sampleFormatters each write two samples between which the backlog grows by 60,000 events.
var sampleFormatters = map[string]func(from, to string) []string{
	"lag": func(from, to string) []string {
		return []string{formatLagTable(from, 1_000_000, 1_003_000), formatLagTable(to, 1_420_000, 1_483_000)}
	},
	"metrics": func(from, to string) []string {
		return []string{formatChannelSample(from, 3000, 1_003_000), formatChannelSample(to, 63_000, 1_483_000)}
	},
}

func TestTimestampFormatsGiveTheInterval(t *testing.T) {
	oneMinuteApart := [][2]string{
		{"Sun Mar 28 01:59:30 CET 2027", "Sun Mar 28 03:00:30 CEST 2027"},
		{"Sun Oct 31 02:59:30 CEST 2027", "Sun Oct 31 02:00:30 CET 2027"},
		{"Sun Nov  7 01:59:30 AM CDT 2027", "Sun Nov  7 01:00:30 AM CST 2027"},
		{"Sun 14 Mar 2027 01:59:30 AM PST", "Sun 14 Mar 2027 03:00:30 AM PDT"},
		{"Sun 28 Mar 00:59:30 GMT 2027", "Sun 28 Mar 02:00:30 BST 2027"},
		{"Sun, 28 Mar 2027 01:59:30 +0100", "Sun, 28 Mar 2027 03:00:30 +0200"},
		{"Sat Sep  4 23:59:30 -04 2027", "Sun Sep  5 01:00:30 -03 2027"},
		{"2027-03-28T01:59:30+01:00", "2027-03-28T03:00:30+02:00"},
		{"2027-01-08T10:00:00.500Z", "2027-01-08T15:31:00,500+05:30"},
		{"2027-01-08 18:00:00 +0800 CST", "2027-01-08 10:01:00 UTC"},
		{"2027/01/08 18:00:00 GMT+8", "1799402460"},
		{"1799402400000", "1799402460.000"},
		{"20270108T235930Z", "20270109T000030Z"},
		{"[08/Jan/2027:23:59:30 +0100]", "[09/Jan/2027:00:00:30 +0100]"},
		{"Thu Dec 31 23:59:30 CST 2026", "Fri Jan  1 00:00:30 CST 2027"},
		{"Dec 31 23:59:30", "Jan  1 00:00:30"},
		{"2027年 01月 08日 星期五 23:59:30 CST", "2027年 01月 09日 星期六 00:00:30 CST"},
		{"2027年1月8日 上午11时59分30秒", "2027年1月8日 下午12时00分30秒"},
		{"Friday, January 8, 2027 11:59:30 PM", "Saturday, January 9, 2027 12:00:30 AM"},
		{"Every 60.0s: kafka-lag    mq1: Fri Jan  8 10:00:00 2027", "Every 60.0s: kafka-lag    mq1: Fri Jan  8 10:01:00 2027"},
		{"08.01.2027 23:59:30", "09.01.2027 00:00:30"},
		{"01/13/2027 23:59:30", "01/14/2027 00:00:30"},
		{"01/08/2027 10:00:00", "01/08/2027 10:01:00"},
		{"ven. 08 janv. 2027 10:00:00 CET", "ven. 08 janv. 2027 10:01:00 CET"},
		{"23:59:30", "00:00:30"},
		{"=== 10:00 ===", "=== 10:01 ==="},
		{"# 2027-01-08 10:00:00", "# 2027-01-08 10:01:00"},
	}
	for kind, format := range sampleFormatters {
		for _, times := range oneMinuteApart {
			samples := format(times[0], times[1])
			for layout, files := range map[string][]core.File{
				"oldest first":   {{Name: "s.txt", Text: samples[0] + samples[1]}},
				"newest first":   {{Name: "s.txt", Text: samples[1] + samples[0]}},
				"separate files": {{Name: "a.txt", Text: samples[1]}, {Name: "b.txt", Text: samples[0]}},
			} {
				result := mustDiagnose(t, core.DiagnoseRequest{Files: files})
				name := fmt.Sprint(kind, ", ", layout, ", ", times, result.Unchecked)
				if assert.Len(t, result.Trends, 1, name) {
					assert.Equal(t, &report.TrendRates{Seconds: 60, Input: 8000, Output: 7000, Net: 1000},
						result.Trends[0].Total.Rates, name)
					assert.Len(t, listWarnings(result), 1, name)
				}
			}
		}
	}
}

func TestAmbiguousTimestampsGiveADirectionAndNoRate(t *testing.T) {
	for times, cause := range map[[2]string]string{
		{"", ""}:                 "they have no timestamps",
		{"", "10:00:00"}:         "only some of them have a timestamp",
		{"10:00:00", "10:00:00"}: "the same time",
		{"2027-03-28 01:59:30", "2027-03-28 03:00:30"}:                         "daylight saving time starts or ends between them",
		{"2027-10-31 02:59:30", "2027-10-31 02:00:30"}:                         "when daylight saving time ends",
		{"12:59:30", "01:00:30"}:                                               "the time goes back",
		{"2027-01-08 10:00:00 CST", "2027-01-08 02:01:00 UTC"}:                 "CST does not identify one UTC offset",
		{"2027-01-08 10:00:00", "2027-01-08T10:01:00Z"}:                        "only some of the timestamps have a time zone",
		{"01/08/2027 23:59:30", "01/09/2027 00:00:30"}:                         "60 s with the month first and 30 days with the day first",
		{"Feb 28 23:59:30", "Mar  1 00:00:30"}:                                 "the length of February",
		{"ven. 08 janv. 2027 10:00:00 CET", "sam. 09 janv. 2027 10:01:00 CET"}: "its format is not supported",
	} {
		for kind, format := range sampleFormatters {
			text := strings.Join(format(times[0], times[1]), "")
			result := diagnoseText(t, text)
			require.Len(t, result.Trends, 1, kind, times)
			assert.Equal(t, report.Trend{
				Direction: report.Increasing, From: 3000, To: 63_000, Change: 60_000,
				Summary: "increasing, from 3,000 to 63,000 events (+60,000)",
			}, result.Trends[0].Total, kind, times)
			assert.Contains(t, strings.Join(result.Unchecked, "\n"), cause, kind)
			assert.Len(t, listWarnings(result), 1, kind, times)
			assert.Empty(t, result.Workload)
		}
	}
}

func TestLagWarnings(t *testing.T) {
	const behind = `lag/behind: group "lake" on topic "clicks" is `
	for name, c := range map[string]struct {
		text     string
		expected []string
	}{
		"net rate under 2% of input": {
			formatLagTable("10:00:00", 0, 5_000_000) + formatLagTable("10:01:00", 474_000, 5_480_000),
			[]string{"6 " + behind + "5,006,000 events behind, and its lag grows by 100 events/s"},
		},
		"falling total hides a partition": {
			formatLagTable("10:00:00", 0, 900_000, 0, 100_000) + formatLagTable("10:01:00", 600_000, 1_140_000, 180_000, 340_000),
			[]string{"8 " + behind + "700,000 events behind, and the lag of partition 1 grows by 1,000 events/s"},
		},
		"growth after a recovery": {
			formatLagTable("10:00:00", 0, 900_000) + formatLagTable("10:01:00", 1_380_000, 1_380_000) +
				formatLagTable("10:02:00", 1_800_000, 1_860_000) + formatLagTable("10:03:00", 2_220_000, 2_340_000),
			[]string{"12 " + behind + "120,000 events behind, and its lag grows by 1,000 events/s"},
		},
		"newest first without timestamps": {
			formatLagTable("", 1_420_000, 1_483_000) + formatLagTable("", 1_000_000, 1_003_000),
			[]string{"3 " + behind + "63,000 events behind, and its lag grew by 60,000"},
		},
		"committed offset reset": {
			formatLagTable("10:00:00", 9000, 9100) + formatLagTable("10:01:00", 10, 9200),
			[]string{`6 lag/offset-reset: the committed offset of group "lake" on topic "clicks" went back from 9000 to 10 on partition 0`},
		},
		"topic recreated": {
			formatLagTable("10:00:00", 9000, 9100) + formatLagTable("10:01:00", 10, 20),
			[]string{`6 lag/offset-reset: the end offset of topic "clicks" went back from 9100 to 20 on partition 0`},
		},
		"commits a minute apart": {
			text: formatLagTable("10:00:00", 0, 200_000) + formatLagTable("10:00:25", 0, 400_000) +
				formatLagTable("10:00:50", 480_000, 600_000) + formatLagTable("10:01:15", 480_000, 800_000),
		},
	} {
		assert.Equal(t, c.expected, listWarnings(diagnoseText(t, c.text)), name)
	}
}

func TestCommitJitterIsNoWarning(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		rate, partitionCount, text := 1+random.IntN(20_000), 1+random.IntN(6), ""
		for minute := range 2 + random.IntN(5) {
			var offsets []int
			for range partitionCount {
				end := rate * 60 * (minute + 1)
				offsets = append(offsets, end-random.IntN(5*rate+1), end)
			}
			text += formatLagTable(fmt.Sprintf("10:%02d:00", minute), offsets...)
		}
		result := diagnoseText(t, text)
		require.Empty(t, result.Findings, text)
		require.Len(t, result.Trends[0].Partitions, partitionCount)
		require.Equal(t, report.Pass, result.Outcome)
	}
}

func TestCatchUpTimeIsTheSlowestPartitions(t *testing.T) {
	result := diagnoseText(t, formatLagTable("10:00:00", 0, 900_000, 0, 606_000)+
		formatLagTable("10:01:00", 660_000, 960_000, 66_000, 666_000))
	assert.Contains(t, result.Findings[0].Message, "catches up in 100 min")
}

func TestPartitionsThatAppearOrDisappear(t *testing.T) {
	result := diagnoseText(t, formatLagTable("10:00:00", 0, 100, -1, 100, 0, 100)+formatLagTable("10:01:00", 6000, 6050, 500, 90_000))
	trend := result.Trends[0]
	assert.Equal(t, report.Decreasing, trend.Partitions[0].Direction)
	assert.Equal(t, report.UnknownDirection, trend.Partitions[1].Direction)
	assert.EqualValues(t, -50, trend.Total.Change)
	assert.EqualValues(t, 89_550, trend.Total.To)
	assert.Equal(t, report.NotEvaluated, result.Outcome)
	assert.Contains(t, strings.Join(result.Unchecked, "\n"), "lacks 1 partition, starting with partition 2")
	assert.Contains(t, strings.Join(result.Unchecked, "\n"), "no trend on 1 partition")
}

func TestLagLayouts(t *testing.T) {
	const command = "$ kafka-consumer-groups.sh --bootstrap-server mq:9092 --describe --group "
	const withoutGroup = "TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID\n"
	samples := sampleFormatters["lag"]("", "")
	for name, text := range map[string]string{
		"remark with a time": "10:00:00\n" + samples[0] + "10:01:00\nrestarted at 10:05\n" + samples[1],
		"timestamps below":   samples[0] + "10:00:00\n" + samples[1] + "10:01:00\n",
		"warning between timestamp and table": "10:00:00\n[2027-01-08 18:00:01,000] WARN Connection to node 1 failed\n" + samples[0] +
			"10:01:00\n[2027-01-08 18:01:09,000] WARN Connection to node 1 failed\n" + samples[1],
		"metrics between timestamp and table": formatChannelSample("10:00:00", 0, 0) + samples[0] +
			formatChannelSample("10:01:00", 0, 0) + samples[1],
		"thousands separators": "10:00:00\n" + lagTableHeading + "lake clicks 0 1,000,000 1,003,000 3,000 m\n" +
			"10:01:00\n" + lagTableHeading + "lake clicks 0 1,420,000 1,483,000 63,000 m\n",
		"two groups without a GROUP column": "10:00:00\n" + command + "lake\n" + withoutGroup + "clicks 0 1000000 1003000 3000 m\n" +
			command + "other\n" + withoutGroup + "clicks 0 5 1003000 1002995 m\n" +
			"10:01:00\n" + command + "lake\n" + withoutGroup + "clicks 0 1420000 1483000 63000 m\n",
		"CSV with quoted numbers": "10:00:00\nGROUP,TOPIC,PARTITION,CURRENT-OFFSET,LOG-END-OFFSET,LAG\n" +
			`lake,clicks,0,"1,000,000","1,003,000","3,000"` + "\n10:01:00\n" + `lake,clicks,0,"1,420,000","1,483,000","63,000"` + "\n",
		"Kafka 0.9": "10:00:00\nGROUP, TOPIC, PARTITION, CURRENT OFFSET, LOG END OFFSET, LAG, OWNER\n" +
			"lake, clicks, 0, 1000000, 1003000, 3000, m\n" +
			"lake, clicks, 1, unknown, 0, unknown, m\n10:01:00\nlake, clicks, 0, 1420000, 1483000, 63000, m\n",
		"Kafka 0.8": "10:00:00\nGroup Topic Pid Offset logSize Lag Owner\nlake clicks 0 1000000 1003000 3000 m\n" +
			"10:01:00\nGroup Topic Pid Offset logSize Lag Owner\nlake clicks 0 1420000 1483000 63000 m\n",
	} {
		trends := diagnoseText(t, text).Trends
		index := slices.IndexFunc(trends, func(trend report.BacklogTrend) bool { return trend.Group == "lake" })
		if assert.GreaterOrEqual(t, index, 0, name) {
			assert.Equal(t, &report.TrendRates{Seconds: 60, Input: 8000, Output: 7000, Net: 1000}, trends[index].Total.Rates, name)
		}
	}
}

func TestChannelGrowth(t *testing.T) {
	slow := formatChannelSample("10:00:00", 50_000, 1_000_000) + formatChannelSample("10:01:00", 56_000, 1_480_000)
	expected := []string{`4 metrics/backlog-growing: the backlog in channel "c1" grows by 100 events/s, so it is full in 2.62 h`}
	assert.Equal(t, expected, listWarnings(diagnoseText(t, slow)))
	assert.Equal(t, expected, listWarnings(diagnoseText(t, strings.ReplaceAll(slow, `"56000"`, "5.6E4"))))

	jitter := formatChannelSample("10:00:00", 500, 1_000_000) + formatChannelSample("10:01:00", 4000, 1_480_000)
	assert.Empty(t, diagnoseText(t, jitter).Findings)

	otherAgent := strings.ReplaceAll(formatChannelSample("", 0, 5), "1700000000000", "1700000000001")
	inTurn := formatChannelSample("10:00:00", 50_000, 1_000_000) + otherAgent +
		formatChannelSample("10:01:00", 56_000, 1_480_000) + otherAgent
	result := diagnoseText(t, inTurn)
	assert.Len(t, result.Trends, 2)
	assert.Len(t, listWarnings(result), 1)
}

func TestUnreadableEvidenceIsNotEvaluated(t *testing.T) {
	for name, file := range map[string]core.File{
		"lag heading only":     {Text: lagTableHeading},
		"config as lag":        {Text: "group.id=lake\n", Role: "lag"},
		"no committed offsets": {Text: formatLagTable("", -1, 5000)},
		"row without offsets":  {Text: formatLagTable("", 5, 5) + "lake clicks 1 5 - - member\n"},
		"one lagging sample":   {Text: formatLagTable("", 0, 5000)},
		"empty metrics":        {Text: "{}", Role: "metrics"},
		"invalid counter":      {Text: `{"CHANNEL.c1":{"ChannelCapacity":"100","ChannelSize":"full"}}`},
		"prose as log":         {Text: "hello world\n", Role: "log"},
		"empty log":            {Role: "log"},
		"unexplained warning":  {Text: "2027-01-08 10:00:00,000 WARN The basket is odd\n"},
	} {
		file.Name = "input.txt"
		assert.Equal(t, report.NotEvaluated, mustDiagnose(t, core.DiagnoseRequest{Files: []core.File{file}}).Outcome, name)
	}
	healthy := []core.File{{Name: "server.log", Text: "2027-01-08 10:00:00,000 INFO Started\n"}, {Name: "empty.log", Role: "log"}}
	assert.Equal(t, report.Pass, mustDiagnose(t, core.DiagnoseRequest{Files: healthy}).Outcome)
}

func TestLimitOnUnknownWarningsKeepsAnException(t *testing.T) {
	text := ""
	for i := range 40 {
		text += "WARN basket " + strings.Repeat("x", i+1) + "\n"
	}
	warnings := listWarnings(diagnoseText(t, text+"WARN Could not close\njava.lang.NullPointerException\n"))
	assert.Equal(t, []string{"41 log/unknown-error: this error is unknown to sluice"}, warnings)
}

func TestSettingsPrintedLateInALogAreListedAsSkipped(t *testing.T) {
	text := strings.Repeat("INFO fine\n", 60_000) + "INFO KafkaConfig values: \n\tbroker.id = 1\n"
	result := mustDiagnose(t, core.DiagnoseRequest{Streams: []core.Stream{{Name: "server.log", Reader: strings.NewReader(text)}}})
	require.Len(t, result.NotEvaluated, 2)
	assert.Equal(t, 60_001, result.NotEvaluated[0].Line)
	assert.Contains(t, result.NotEvaluated[1].Message, "server.log has no error, no warning")
}

func TestLimitOnKnownErrorsKeepsEachKind(t *testing.T) {
	var files []core.File
	for i := range 600 {
		text := fmt.Sprintf("ERROR Sink k%d has been removed due to an error during configuration\n", i)
		files = append(files, core.File{Name: fmt.Sprintf("%03d.log", i), Text: text})
	}
	files = append(files, core.File{Name: "last.log", Text: "ERROR Space for commit to queue couldn't be acquired\n"})
	findings := mustDiagnose(t, core.DiagnoseRequest{Files: files}).Findings
	assert.Len(t, findings, 501)
	assert.True(t, slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Rule == "log/flume-memory-channel-full" }))
}

func TestLoggedVersionIsUsedOnlyForAKnownMajorVersion(t *testing.T) {
	getVersion := func(logged string) report.Version {
		return mustDiagnose(t, core.DiagnoseRequest{Files: []core.File{
			{Name: "app.log", Text: "[2027-01-08 10:00:00,000] INFO Kafka version: " + logged + "\n"},
			{Name: "producer.properties", Text: "bootstrap.servers=b:9092\n"},
		}}).Pipelines[0].Versions[0]
	}
	confluent := getVersion("7.5.0-ccs")
	assert.Equal(t, report.Proved, confluent.Basis)
	assert.Contains(t, confluent.Version.String(), "3.5")
	assert.Equal(t, report.Assumed, getVersion("42.0.0").Basis)
}
