package core_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/report"
)

// eachArchive runs a test on each archive in a folder. Its files whose names start with the prefix
// are the expected results, and are given apart.
func eachArchive(t *testing.T, folder, prefix string, test func(t *testing.T, a archiveCase)) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			a := archiveCase{path: path, archive: archive, header: map[string]string{}, expected: map[string]string{}}
			archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool {
				name, isExpected := strings.CutPrefix(f.Name, prefix)
				if isExpected {
					a.expected[name] = string(f.Data)
				}
				return isExpected
			})
			for line := range strings.Lines(string(archive.Comment)) {
				key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
				a.header[key] = value
			}
			a.input, _ = inputOf(t, archive)
			if scenario := a.header["scenario"]; scenario != "" {
				a.input.Files = append(loadFolder(t, "testdata/scenarios/"+scenario), a.input.Files...)
			}
			test(t, a)
		})
	}
}

type archiveCase struct {
	path             string
	archive          *txtar.Archive
	header, expected map[string]string
	input            core.Input
}

// pin compares a rendered result with the archive's file "want".
func (a archiveCase) pin(t *testing.T, got string) {
	t.Helper()
	if !*update {
		assert.Equal(t, a.expected[""], got, "if the change is right, run this test with -update")
		return
	}
	a.archive.Files = append(a.archive.Files, txtar.File{Name: "want", Data: []byte(got)})
	require.NoError(t, os.WriteFile(a.path, txtar.Format(a.archive), 0o600))
}

func mustDiagnose(t testing.TB, request core.DiagnoseRequest) *core.DiagnoseResult {
	t.Helper()
	result, err := core.Diagnose(request)
	require.NoError(t, err)
	return result
}

func diagnoseText(t testing.TB, text string) *core.DiagnoseResult {
	t.Helper()
	return mustDiagnose(t, core.DiagnoseRequest{Files: []core.File{{Name: "paste", Text: text}}})
}

func isDiagnosis(f report.Finding) bool {
	area, _, _ := strings.Cut(f.Rule, "/")
	return area == "log" || area == "metrics" || area == "lag"
}

// TestDiagnose pins each archive under testdata/diagnose. Its header is as for TestCheck, and may
// also name a scenario and state an interval in seconds.
func TestDiagnose(t *testing.T) {
	eachArchive(t, "diagnose", "want", func(t *testing.T, a archiveCase) {
		interval, _ := strconv.ParseFloat(a.header["interval"], 64)
		result := mustDiagnose(t, core.DiagnoseRequest{Input: a.input, IntervalSeconds: interval})
		if name := a.header["case"]; name != "" {
			c := loadCase(t, name)
			assert.Contains(t, c.Keys, result.Findings[0].Key)
			assert.True(t, result.Findings[0].Severity.AtLeast(c.MinSeverity))
		}
		a.pin(t, renderDiagnosis(result))
	})
}

func renderDiagnosis(result *core.DiagnoseResult) string {
	var out strings.Builder
	for _, f := range result.Findings {
		if !isDiagnosis(f) {
			continue
		}
		if f.Count > 1 {
			f.Message += fmt.Sprintf(" (%d times)", f.Count)
		}
		out.WriteString(render(&report.Report{Findings: []report.Finding{f}}, report.Note))
		for _, fix := range f.Fixes[:min(1, len(f.Fixes))] {
			for _, c := range fix.Changes {
				fmt.Fprintf(&out, "    %s: %s: %q -> %q\n", c.File, c.Key, c.Before, c.After)
			}
		}
	}
	for _, m := range result.Measurements {
		fmt.Fprintf(&out, "measured: %s, %s: %v %s%s\n", m.Part, m.Name, m.Value, m.Unit, map[bool]string{true: " or more"}[m.LowerBound])
	}
	for _, trend := range result.Trends {
		fmt.Fprintf(&out, "trend: %s: %s\n", trend.Part, trend.Total.Summary)
		for _, p := range trend.Partitions {
			fmt.Fprintf(&out, "  partition %d: %s\n", p.Partition, p.Summary)
		}
	}
	for _, step := range result.Triage {
		if step.Answer != "" {
			fmt.Fprintf(&out, "triage: %s %s%s\n", step.Question, step.Answer, map[bool]string{true: " (at fault)"}[step.AtFault])
		}
	}
	for _, sentence := range append(result.Unchecked, result.Unsaved) {
		if strings.Contains(sentence, "sample") || strings.Contains(sentence, "warning") {
			fmt.Fprintf(&out, "unchecked: %s\n", sentence)
		}
	}
	return out.String() + result.Workload
}

// TestRecordedFailures replays what real brokers, clients and agents printed in the lab.
func TestRecordedFailures(t *testing.T) {
	eachArchive(t, "failures", "mended/", func(t *testing.T, a archiveCase) {
		result := mustDiagnose(t, core.DiagnoseRequest{Input: a.input})
		require.NotEmpty(t, result.Findings)
		cause := result.Findings[0]
		require.Equal(t, a.header["cause"], cause.Rule)
		assert.Contains(t, cause.Text(), a.header["says"])
		if a.header["remedy"] != "fix" {
			return
		}
		require.NotEmpty(t, cause.Fixes)
		mended, err := core.Apply(a.input.Files, cause.Fixes[0].Edits)
		require.NoError(t, err)
		changed := map[string]string{}
		for i, f := range mended {
			if f.Text != a.input.Files[i].Text {
				changed[f.Name] = f.Text
			}
		}
		assert.Equal(t, a.expected, changed, "the lab has not tried this fix: run its failures job")
	})
}

func TestDiagnoseExamples(t *testing.T) {
	for _, r := range core.Rules() {
		if r.Operation != "diagnose" {
			continue
		}
		t.Run(r.ID, func(t *testing.T) {
			result := mustDiagnose(t, core.DiagnoseRequest{Files: r.Examples[0].Bad})
			require.NotEmpty(t, result.Findings)
			assert.Equal(t, r.ID, result.Findings[0].Rule)
			assert.NotContains(t, result.Findings[0].Message, "{")
		})
	}
}

func TestDiagnoseOfConfigsAloneIsCheck(t *testing.T) {
	input := core.Input{Files: loadFolder(t, "testdata/scenarios/channel-overflow")}
	checked, err := core.Check(core.CheckRequest{Input: input})
	require.NoError(t, err)
	require.NotEmpty(t, checked.Findings)
	assert.Equal(t, &core.DiagnoseResult{Report: *checked}, mustDiagnose(t, core.DiagnoseRequest{Input: input}))
}

const fullChannel = "org.apache.flume.ChannelFullException: Space for commit to queue couldn't be acquired. Sinks are likely not keeping up with sources"

func TestLogLayouts(t *testing.T) {
	plain := "2024-05-01 10:00:00,000 ERROR KafkaSource EXCEPTION, {}\n" + fullChannel + "\n\tat a.B.c(B.java:1)\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	require.NoError(t, err)
	for name, c := range map[string]struct {
		text string
		line int
	}{
		"plain":             {plain, 2},
		"CRLF":              {strings.ReplaceAll(plain, "\n", "\r\n"), 2},
		"CR":                {strings.ReplaceAll(plain, "\n", "\r"), 2},
		"BOM":               {"\uFEFF" + plain, 2},
		"UTF-16":            {utf16, 2},
		"GBK":               {"2024-05-01 09:59:59,000 INFO \xb6\xa9\xb5\xa5\n" + plain, 3},
		"web page":          {strings.NewReplacer(" ", "\u00a0", "'", "’").Replace(plain), 2},
		"one line":          {strings.ReplaceAll(plain, "\n", " "), 1},
		"colours":           {strings.NewReplacer("ERROR", "\x1b[31mERROR\x1b[0m", "commit", "\x1b[01;31m\x1b[Kcommit\x1b[m\x1b[K").Replace(plain), 2},
		"container":         {"flume-1  | " + strings.ReplaceAll(plain, "\n", "\nflume-1  | "), 2},
		"JSON":              {`{"level":"error","message":"KafkaSource EXCEPTION","stack":"` + strings.ReplaceAll(fullChannel, "'", `\u0027`) + `\n\tat a.B.c(B.java:1)"}`, 1},
		"mail":              {"> ERROR KafkaSource EXCEPTION\n> org.apache.flume.ChannelFullException: Space for commit to\n> queue couldn't be acquired.\n", 1},
		"bare":              {"Space for commit to queue couldn't be acquired", 1},
		"above a config":    {"Space for commit to queue couldn't be acquired\n\na1.channels = c1\na1.channels.c1.type = memory\n", 1},
		"within a config":   {"a1.channels = c1\nSpace for commit to queue couldn't be acquired\na1.channels.c1.type = memory\n", 2},
		"after a long line": {"2024-05-01 09:59:59,000 INFO " + strings.Repeat("x", 1<<20) + "\n" + plain, 3},
	} {
		t.Run(name, func(t *testing.T) {
			findings := slices.DeleteFunc(diagnoseText(t, c.text).Findings, func(f report.Finding) bool { return !isDiagnosis(f) })
			require.Len(t, findings, 1)
			assert.Equal(t, "log/flume-memory-channel-full", findings[0].Rule)
			assert.Equal(t, c.line, findings[0].Line)
		})
	}
}

func TestAPrefixOnEveryLineHidesNoException(t *testing.T) {
	const log = "2024-05-01 10:00:00,000 ERROR Unable to deliver event. Exception follows.\norg.apache.flume.EventDeliveryException: it failed\n" +
		"\tat a.B.c(B.java:1)\n\tSuppressed: java.io.IOException: aside\nCaused by: java.lang.ArithmeticException: status ERROR from a plugin\n\tat a.B.d(B.java:2)\n" +
		"2024-05-01 10:00:01,000 WARN Could not close\njava.lang.NullPointerException\n\tat a.B.e(B.java:3)\n"
	for name, wrap := range map[string]func(string) string{
		"none":       func(line string) string { return line },
		"compose":    func(line string) string { return "flume-1  | " + line },
		"Kubernetes": func(line string) string { return "2024-05-01T10:00:00.123456789Z stdout F " + line },
		"syslog": func(line string) string {
			return "May  1 10:00:00 host1 flume[123]: " + strings.ReplaceAll(line, "\t", "#011")
		},
		"grep":   func(line string) string { return "flume.log:12:" + line },
		"mail":   func(line string) string { return "> " + line },
		"Docker": func(line string) string { return fmt.Sprintf(`{"log":%q,"stream":"stdout"}`, line+"\n") },
	} {
		t.Run(name, func(t *testing.T) {
			var wrapped strings.Builder
			for line := range strings.Lines(log) {
				wrapped.WriteString(wrap(strings.TrimSuffix(line, "\n")) + "\n")
			}
			findings := diagnoseText(t, wrapped.String()).Findings
			require.Len(t, findings, 2)
			assert.Contains(t, findings[0].Details, "Its cause is not an error that sluice knows: java.lang.ArithmeticException: status ERROR from a plugin")
			assert.Equal(t, []string{"Its deepest exception is java.lang.NullPointerException"}, findings[1].Details)
		})
	}
}

// Each text is close to a known error that is not its cause.
func TestLookalikes(t *testing.T) {
	for text, want := range map[string]string{
		"%3|1474886751.773|FAIL|rdkafka#producer-1| mq1:9092/5: Failed to connect to broker at mq1:9092: Cannot assign requested address":             "log/kafka-broker-unreachable",
		"ERROR A fatal error occurred while running.\norg.apache.commons.cli.UnrecognizedOptionException: Unrecognized option: -Xmx1g":                "log/command-option-unknown",
		`ERROR java.nio.file.AccessDeniedException: c:\kafka-logs\t-1 -> c:\kafka-logs\t-1.577ca0-delete`:                                             "log/kafka-file-held-on-windows",
		"ERROR Had an error during log cleaning\norg.apache.kafka.common.errors.OffsetOutOfRangeException: Cannot increment the log start":            "log/unknown-error",
		"FATAL Fatal error during KafkaServer shutdown.\njava.lang.IllegalStateException: Kafka server is still starting up":                          "log/unknown-error",
		"ERROR Closing socket\nInvalidRequestException: Error getting request for apiKey: FETCH\nCaused by: SchemaException: Error reading field 'x'": "log/kafka-request-unreadable",
		"ERROR Unhandled error\njava.lang.NoClassDefFoundError: a/B\n\tat a.C.d(C.java:1)\nCaused by: java.lang.ClassNotFoundException: a.B":          "log/java-jars-conflict",
		"WARN ResponseProcessor exception\njava.io.IOException: Bad response ERROR for block blk_1_1 from datanode dn1:50010":                         "log/hdfs-datanode-dropped",
	} {
		findings := diagnoseText(t, text+"\n").Findings
		if assert.Len(t, findings, 1, text) {
			assert.Equal(t, want, findings[0].Rule, text)
		}
	}
}

func TestALevelInAnExceptionStartsNoEntry(t *testing.T) {
	findings := diagnoseText(t, "WARN The upload failed\njava.io.IOException: Got status ERROR from the store\n").Findings
	require.Len(t, findings, 1)
	assert.Equal(t, 1, findings[0].Line)
}

func TestABrokersRunsAreNoCluster(t *testing.T) {
	run := func(day, protocol string) string {
		return "[2024-05-" + day + " 10:00:00,000] INFO KafkaConfig values: \n\tbroker.id = 1\n\tlisteners = " + protocol + "://mq1:9092\n" +
			"\tsecurity.inter.broker.protocol = " + protocol + "\n\tzookeeper.connect = zk1:2181\n (kafka.server.KafkaConfig)\n"
	}
	result := mustDiagnose(t, core.DiagnoseRequest{Files: []core.File{
		{Name: "server.log", Text: run("02", "SASL_SSL") + run("03", "PLAINTEXT")}, {Name: "server.log.1", Text: run("01", "SSL")},
	}})
	brokers := slices.DeleteFunc(result.Pipelines[0].Parts, func(part report.Part) bool { return part.Role != "broker" })
	assert.Equal(t, []report.Part{{File: "server.log", Line: 7, Role: "broker", Form: "dump", Outcome: report.Pass}}, brokers)
	assert.False(t, result.Has(report.Warning), "%v", result.Findings)
}

func TestAPluginsCountersDoNotSplitASample(t *testing.T) {
	sample := func(size int) string {
		return fmt.Sprintf(`{"OTHER.a":{"StartTime":"1700000000000"},"SOURCE.r1":{"Type":"SOURCE"},"INTERCEPTOR.geo":{"StartTime":"1700000000000"},`+
			`"CHANNEL.c1":{"ChannelCapacity":"100000","ChannelSize":"%d","EventPutSuccessCount":"%[1]d"}}`+"\n", size)
	}
	result := diagnoseText(t, "10:00:00\n"+sample(2000)+"10:00:10\n"+sample(40000))
	require.Len(t, result.Findings, 1)
	assert.Contains(t, result.Findings[0].Message, "grows by 3,800")
}

func TestStreamedLog(t *testing.T) {
	const repeats = 20000
	log := "[2024-05-01 10:00:00,000] INFO Kafka version : 0.10.0.1\n" +
		strings.Repeat("[2024-05-01 10:00:01,000] ERROR read failed\r\njava.lang.IllegalStateException: Iterator is in failed state\r\n", repeats) +
		"kafka.common.MessageSizeTooLargeException: Found a message larger than the maximum fetch size of this consumer\n" +
		"[2024-05-01 10:00:02,000] ERROR read failed\njava.lang.IllegalStateException: Iterator is in failed state\n"
	config := core.File{Name: "conf/consumer.properties", Text: "zookeeper.connect=zk1:2181\ngroup.id=billing\nfetch.message.max.bytes=65536\n"}
	streamed := mustDiagnose(t, core.DiagnoseRequest{
		Files: []core.File{config}, Streams: []core.Stream{{Name: "logs/app.log", Reader: iotest.HalfReader(strings.NewReader(log))}},
	})
	cause := streamed.Findings[0]
	assert.Equal(t, "log/kafka-consumer-fetch-too-small", cause.Rule)
	assert.Equal(t, 2*repeats+2, cause.Line)
	assert.Equal(t, config.Name, cause.Related[0].File, "a log joins the only configs, wherever they lie")
	assert.Contains(t, cause.Related[len(cause.Related)-1].Message, "20,001 times")
	assert.Contains(t, streamed.Checked, "conf/consumer.properties as a consumer on Kafka client 0.10.0.1.")
	assert.Equal(t, streamed, mustDiagnose(t, core.DiagnoseRequest{Files: []core.File{config, {Name: "logs/app.log", Text: log}}}))
}

func TestStreamThatFailsIsNotEvaluated(t *testing.T) {
	broken := io.MultiReader(strings.NewReader(strings.Repeat("INFO fine\n", 100000)), iotest.ErrReader(errors.New("disk gone")))
	result := mustDiagnose(t, core.DiagnoseRequest{Streams: []core.Stream{{Name: "app.log", Reader: broken}}})
	assert.Equal(t, report.NotEvaluated, result.Outcome)
	assert.Contains(t, result.Unchecked, "app.log could not be read after line 100000: disk gone.")
}

func TestLogsKeepTheirSecrets(t *testing.T) {
	const secret = "tr0ub4dor-x"
	for _, line := range []string{
		"WARN The configuration ssl.key.password = " + secret + " was supplied but isn't a known config.",
		"ERROR Invalid value " + secret + " for configuration ssl.keystore.password: Expected value to be a string",
		"WARN Configuration property ignored: a1.sink.k1.keystore-password = " + secret,
		"ERROR login failed\njava.lang.IllegalArgumentException: required username=\"app\" password=\"" + secret + "\";",
		"ERROR Unable to deliver event\njava.sql.SQLException: no route to jdbc:mysql://app:" + secret + "@db1/orders",
		`{"level":"ERROR","message":"bad login: password=\"` + secret + `\""}`,
	} {
		result := diagnoseText(t, "2024-05-01 10:00:00 INFO started\n"+line+"\n")
		require.NotEmpty(t, result.Findings, line)
		assert.NotContains(t, fmt.Sprintf("%+v", *result), secret)
	}
}

func FuzzDiagnose(f *testing.F) {
	paths, err := filepath.Glob("testdata/diagnose/*.txtar")
	require.NoError(f, err)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(f, err)
		for i, file := range archive.Files[:len(archive.Files)-1] {
			f.Add(string(file.Data), string(archive.Files[(i+1)%len(archive.Files)].Data))
		}
	}
	// Every known error stands beside a config, so that its remedy is worked out.
	for i, r := range core.Rules() {
		if r.Operation == "diagnose" {
			f.Add(r.Examples[0].Bad[0].Text, []string{wideAgent(1).Text, "broker.id=1\nlog.dirs=/srv/kafka\nzookeeper.connect=zk1:2181\n"}[i%2])
		}
	}
	f.Fuzz(func(t *testing.T, text, beside string) {
		for _, role := range []string{"", "log", "metrics", "lag"} {
			files := []core.File{{Name: "given", Text: text, Role: role}, {Name: "beside", Text: beside}}
			result, err := core.Diagnose(core.DiagnoseRequest{Files: files, IntervalSeconds: 10})
			require.NotErrorAs(t, err, new(*check.InternalError))
			if err != nil {
				continue
			}
			_, err = json.Marshal(result)
			require.NoError(t, err, "a figure is not finite")
			for _, finding := range result.Findings {
				of := map[string]string{"given": text, "beside": beside}[finding.File]
				require.Positive(t, min(finding.Line, finding.Column))
				require.LessOrEqual(t, finding.Line, 1+strings.Count(of, "\n")+strings.Count(of, "\r"))
				require.LessOrEqual(t, finding.Column, 1+len(of))
			}
		}
	})
}

// BenchmarkLogStream reads a log in which one line in ten belongs to a known error.
func BenchmarkLogStream(b *testing.B) {
	var block strings.Builder
	for i := range 1000 {
		for j := range 9 {
			fmt.Fprintf(&block, "2024-05-01 10:00:%02d,%03d INFO  [SinkRunner-PollingRunner-DefaultSinkProcessor] (org.apache.flume.sink.hdfs.BucketWriter.open:246)  - Creating hdfs://lake/raw/clicks.%d.tmp\n", j, i, i*j)
		}
		fmt.Fprintf(&block, "2024-05-01 10:00:59,%03d ERROR [sender] The message is %d bytes when serialized which is larger than 1048576, which is the value of the max.request.size configuration.\n", i, 2000000+i*7919%1000)
	}
	const blocks = 20
	b.SetBytes(int64(blocks * block.Len()))
	for b.Loop() {
		readers := make([]io.Reader, blocks)
		for i := range readers {
			readers[i] = strings.NewReader(block.String())
		}
		result := mustDiagnose(b, core.DiagnoseRequest{Streams: []core.Stream{{Name: "flume.log", Reader: io.MultiReader(readers...)}}})
		require.Equal(b, 1000*blocks, result.Findings[0].Count)
	}
}
