package core_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

var tuneCases = flag.Int("tune-cases", 150, "how many random pipelines to tune")

// configDice makes random pipelines that load, or that fail only by a batch, transaction or capacity.
type configDice struct {
	*rand.Rand
	lines []string
}

func (d *configDice) between(least, most float64) int64 {
	return int64(least * math.Pow(most/least, d.Float64()))
}

func (d *configDice) pick(words ...string) string { return words[d.IntN(len(words))] }

func (d *configDice) line(format string, args ...any) {
	d.lines = append(d.lines, fmt.Sprintf(format, args...))
}

func (d *configDice) maybe(format string, args ...any) {
	if d.IntN(2) == 0 {
		d.line(format, args...)
	}
}

func (d *configDice) file(name string) core.File {
	text := strings.Join(d.lines, "\n") + "\n"
	d.lines = nil
	return core.File{Name: name, Text: text}
}

func (d *configDice) agent() core.File {
	channels := strings.Fields(d.pick("c1", "c1", "c1 c2"))
	d.line("# kept as it is\na.sources = r1\na.channels = %s\na.sources.r1.channels = %[1]s", strings.Join(channels, " "))
	fromKafka := d.IntN(4) > 0
	if fromKafka {
		d.line("a.sources.r1.type = org.apache.flume.source.kafka.KafkaSource\na.sources.r1.kafka.topics = in\na.sources.r1.kafka.bootstrap.servers = mq:9092")
	} else {
		d.line("a.sources.r1.type = taildir\na.sources.r1.filegroups = f\na.sources.r1.filegroups.f = /var/log/app.log")
	}
	d.maybe("a.sources.r1.batchSize = %d", d.between(1, 5000))
	var sinks []string
	for _, c := range channels {
		kind := d.pick("memory", "memory", "file")
		d.line("a.channels.%s.type = %s", c, kind)
		d.maybe("a.channels.%s.capacity = %d", c, d.between(100, 1e7))
		d.maybe("a.channels.%s.transactionCapacity = %d", c, d.between(10, 20_000))
		d.maybe("a.channels.%s.keep-alive = %s", c, d.pick("0", "3", "30"))
		if kind == "file" {
			d.line("a.channels.%s.checkpointDir = /data/%[1]s/checkpoint\na.channels.%[1]s.dataDirs = /data/%[1]s/data", c)
		} else if d.IntN(3) == 0 {
			d.line("a.channels.%s.byteCapacity = %d", c, d.between(1e4, 1e9))
		}
		toKafka := !fromKafka && d.IntN(2) == 0
		for range 1 + d.IntN(2) {
			k := fmt.Sprint("k", len(sinks)+1)
			sinks = append(sinks, k)
			d.line("a.sinks.%s.channel = %s", k, c)
			if toKafka {
				d.line("a.sinks.%s.type = org.apache.flume.sink.kafka.KafkaSink\na.sinks.%[1]s.kafka.topic = out\na.sinks.%[1]s.kafka.bootstrap.servers = mq:9092", k)
				d.line("a.sinks.%s.kafka.producer.acks = all", k)
				d.maybe("a.sinks.%s.flumeBatchSize = %d", k, d.between(1, 2000))
				continue
			}
			d.line("a.sinks.%s.type = hdfs\na.sinks.%[1]s.hdfs.path = /raw/%s\na.sinks.%[1]s.hdfs.filePrefix = %[1]s", k, c)
			d.maybe("a.sinks.%s.hdfs.batchSize = %d", k, d.between(1, 2000))
			d.maybe("a.sinks.%s.hdfs.rollCount = %s", k, d.pick("0", "1000"))
			d.maybe("a.sinks.%s.hdfs.rollSize = %s", k, d.pick("0", "134217728"))
		}
	}
	d.line("a.sinks = %s", strings.Join(sinks, " "))
	return d.file("flume.conf")
}

func (d *configDice) pipeline() core.Input {
	files := []core.File{d.agent()}
	if d.IntN(4) > 0 {
		d.line(`export JAVA_OPTS="-Xmx%dm"`, d.between(20, 8000))
		files = append(files, d.file("flume-env.sh"))
	}
	if d.IntN(2) == 0 {
		d.line("broker.id=1\nlisteners=PLAINTEXT://mq:9092\nzookeeper.connect=zk:2181\nlog.dirs=/srv/kafka\ndefault.replication.factor=3\nmin.insync.replicas=2")
		d.maybe("log.retention.hours=%d", d.between(1, 500))
		files = append(files, d.file("server.properties"))
	}
	rate, size := d.between(1, 500_000), d.between(20, 20_000)
	d.line("traffic:\n  peakEventsPerSecond: %d\n  averageEventSize: %d", rate, size)
	d.maybe("  maxEventSize: %d", size*d.between(1, 1000))
	d.maybe("  burstEventsPerSecond: %d", rate*d.between(2, 6))
	d.line("kafka:\n  version: 3.9.0")
	d.maybe("  partitions: %d", d.between(1, 100))
	d.maybe("  retention: %dh", d.between(24, 200))
	d.line("flume:\n  version: %s", d.pick("1.8.0", "1.9.0", "1.11.0"))
	d.maybe("  sinkStall: %ds", d.between(1, 400))
	d.maybe("  sinkFlushLatency: %dms", d.between(1, 200))
	d.maybe("  agents: %d", d.between(1, 6))
	return core.Input{Files: append(files, d.file("sluice.yaml"))}
}

// follow makes every step, those that only ask for a new count in sluice.yaml included.
func follow(t *testing.T, in core.Input, steps []report.Step) core.Input {
	t.Helper()
	var err error
	in.Files, err = core.Apply(in.Files, report.EditsOf(steps, true))
	require.NoError(t, err)
	in.Workload = &workload.Workload{}
	instruction := regexp.MustCompile(`Then set (\S+) to (\d+) in sluice.yaml`)
	for _, step := range steps {
		if found := instruction.FindStringSubmatch(strings.Join(step.Details, " ")); found != nil {
			require.NoError(t, in.Workload.Set(found[1], found[2]))
		}
	}
	return in
}

func TestTuneProperties(t *testing.T) {
	tunable := regexp.MustCompile(`^-Xm[sx]$|\.(sinks|sources|capacity|transactionCapacity|byteCapacity|keep-alive|batchSize|flumeBatchSize|rollSize|rollCount)$|bytes$|\.size$|buffer.memory$|retention`)
	carried := 0
	holds := func(t *testing.T, seed int) {
		in := (&configDice{Rand: rand.New(rand.NewPCG(uint64(seed), 4))}).pipeline()
		result, err := core.Tune(core.TuneRequest{Input: in})
		require.NoError(t, err, "seed %d", seed)
		story := fmt.Sprintf("seed %d\n%v\n%s%v\n%s", seed, in.Files, changedLines(result.Diff), append(titles(result.Steps), result.Summary...), render(&result.Report, report.Warning))

		for _, step := range result.Steps {
			require.NotEmpty(t, step.Risk, story)
			for _, c := range step.Changes {
				isCopy := c.Before == "" && regexp.MustCompile(`\.(k|r)\d+\.`).MatchString(c.Key)
				require.True(t, isCopy || tunable.MatchString(c.Key), "it changes %s\n%s", c.Key, story)
			}
		}

		for _, force := range []bool{true, false} {
			written := in
			written.Files, err = core.Apply(in.Files, report.EditsOf(result.Steps, force))
			require.NoError(t, err, story)
			again, err := core.Tune(core.TuneRequest{Input: written})
			require.NoError(t, err, story)
			if len(report.EditsOf(again.Steps, force)) > 0 {
				t.Fatalf("a second run changes more (force %t)\n%s\n%v\n%s", force, story, titles(again.Steps), changedLines(again.Diff))
			}
			if !force {
				requireNoNewFailure(t, in, written, story)
			}
		}

		// The broker among some of the inputs has no throughput model, which leaves Carries false without any limit.
		if strings.HasPrefix(result.Headline, "Tuning cannot") || strings.Contains(result.Headline, "still do not") {
			require.False(t, result.Carries, story)
			require.Contains(t, result.Summary[1], "cannot", "no limit is named\n%s", story)
			return
		}
		isComplete := !slices.ContainsFunc(result.NotEvaluated, func(s report.Skipped) bool { return s.PreventsPass })
		require.Equal(t, isComplete, result.Carries, story)
		carried++
		tuned := follow(t, in, result.Steps)
		checked, err := core.Check(core.CheckRequest{Input: tuned})
		require.NoError(t, err)
		for _, f := range checked.Findings {
			limits := f.Severity == report.Warning && strings.HasPrefix(f.Rule, "traffic/") && f.Rule != "traffic/file-rolls"
			require.False(t, f.Severity == report.Error || limits, "%s\n%s", f.Message, story)
		}
		simulated, err := core.Simulate(core.SimulateRequest{Input: tuned})
		require.NoError(t, err)
		require.NotEmpty(t, simulated.Timelines, story)
		for _, timeline := range simulated.Timelines {
			require.True(t, timeline.Outcome.Survives, "%v\n%s", timeline.Summary, story)
		}
	}
	for seed := range *tuneCases {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { holds(t, seed) })
	}
	require.Greater(t, carried, *tuneCases*9/10)
}

// requireNoNewFailure checks what a running agent would reload after a plain --write, on its old heap.
func requireNoNewFailure(t *testing.T, before, after core.Input, story string) {
	t.Helper()
	failures := func(in core.Input) (n int) {
		r, err := core.Check(core.CheckRequest{Input: in})
		require.NoError(t, err)
		for _, f := range r.Findings {
			if f.Severity == report.Error && strings.HasPrefix(f.Rule, "flume/") || f.Severity == report.Warning && f.Rule == "traffic/heap-too-small" {
				n = 1
			}
		}
		return n
	}
	after.Files = append(after.Files[:1:1], before.Files[1:]...)
	require.LessOrEqual(t, failures(after), failures(before), "a running agent would reload into a failure\n%s", story)
}

func changedLines(diff string) string {
	return regexp.MustCompile(`(?m)^([ @]|---|\+\+\+).*\n`).ReplaceAllString(diff, "")
}

func titles(steps []report.Step) (all []string) {
	for _, step := range steps {
		all = append(all, fmt.Sprintf("%s: %s", step.Action, step.Title))
	}
	return all
}
