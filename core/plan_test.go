package core_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

func planScenario(t testing.TB, name string) *core.PlanResult {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata/scenarios", name, "sluice.yaml"))
	require.NoError(t, err)
	return planText(t, string(text))
}

func planText(t testing.TB, text string) *core.PlanResult {
	t.Helper()
	w, err := workload.Parse("sluice.yaml", text)
	require.NoError(t, err)
	plan, err := core.Plan(core.PlanRequest{Workload: w})
	require.NoError(t, err)
	return plan
}

func plannedNumber(t *testing.T, plan *core.PlanResult, file, key string) int64 {
	t.Helper()
	require.NotNil(t, plan.File(file), file)
	n, err := strconv.ParseInt(plan.File(file).Value(key), 10, 64)
	require.NoError(t, err, key)
	return n
}

func riskOf(plan *core.PlanResult, id string) (risk report.Risk) {
	if i := slices.IndexFunc(plan.Risks, func(r report.Risk) bool { return r.ID == id }); i >= 0 {
		risk = plan.Risks[i]
	}
	return risk
}

func assertChecksClean(t *testing.T, plan *core.PlanResult) {
	t.Helper()
	checked, err := core.Check(core.CheckRequest{Input: filesOf(plan)})
	require.NoError(t, err)
	assertNoFault(t, checked, plan.Answer)
}

func usualTraffic(pairs ...string) map[string]string {
	return withFields(map[string]string{"traffic.peakEventsPerSecond": "20000", "traffic.averageEventSize": "1KB"}, pairs...)
}

func TestScenarioPlansPassCheck(t *testing.T) {
	for _, name := range []string{"burst-buffer", "channel-overflow", "large-messages"} {
		assertChecksClean(t, planScenario(t, name))
	}
}

func TestPlanBurstBuffer(t *testing.T) {
	plan := planScenario(t, "burst-buffer")
	number := func(key string) int64 { return plannedNumber(t, plan, "flume.conf", "collector."+key) }
	assert.EqualValues(t, 104_500, number("channels.c1.capacity"), "100,000 for the stall, and a roll and open batches")
	assert.Greater(t, plan.Figure("agent-heap").Amount, number("channels.c1.capacity")*1480+int64(64*units.MiB))
	assert.LessOrEqual(t, max(number("sources.r1.batchSize"), number("sinks.k1.hdfs.batchSize")), number("channels.c1.transactionCapacity"))
	assert.True(t, plan.Risks[0].Loses)
	assert.Contains(t, plan.Risks[0].Message, "104,500 events")
}

func TestPlanChannelOverflow(t *testing.T) {
	plan := planScenario(t, "channel-overflow")
	assert.GreaterOrEqual(t, plannedNumber(t, plan, "flume.conf", "collector.channels.c1.capacity"), int64(40_000))
	assert.EqualValues(t, 12, plan.Figure("partitions").Amount)
	assert.Contains(t, plan.File("flume.conf").Text, "= 21 s a file")
}

func TestPlanLargeMessages(t *testing.T) {
	plan := planScenario(t, "large-messages")
	const value = 300 << 20
	assert.EqualValues(t, value+36, plannedNumber(t, plan, "producer.properties", "message.max.bytes"))
	for _, limit := range [][2]string{
		{"topic.properties", "max.message.bytes"}, {"server.properties", "socket.request.max.bytes"},
		{"server.properties", "replica.fetch.max.bytes"}, {"consumer.properties", "receive.message.max.bytes"},
	} {
		assert.Greater(t, plannedNumber(t, plan, limit[0], limit[1]), int64(value+34), limit)
	}
	follower := slices.IndexFunc(plan.Workings, func(w report.Working) bool { return w.Title == "replica.fetch.max.bytes" })
	assert.Contains(t, plan.Workings[follower].Why, "only for throughput")
	assert.Greater(t, plan.Figure("broker-heap").Amount, int64(4*value))
	assert.Equal(t, "4096m", plan.File("kafka-env.sh").Value("-XX:MaxDirectMemorySize"), "13 threads each keep a buffer of 300 MiB")
	assert.NotContains(t, plan.File("kafka-env.sh").Text, "maxCachedBufferSize", "it makes reading a large request quadratic")
	assert.Greater(t, plannedNumber(t, plan, "producer.properties", "request.timeout.ms"), int64(30_000))

	assert.Equal(t, "all", plan.File("producer.properties").Value("acks"))
	assert.Equal(t, "3", plan.File("create-topics.sh").Value("--replication-factor"))
	assert.Equal(t, "2", plan.File("topic.properties").Value("min.insync.replicas"))
	assert.Equal(t, "false", plan.File("topic.properties").Value("unclean.leader.election.enable"))
	assert.Contains(t, riskOf(plan, "duplicates").Message, "Idempotence needs Kafka 0.11")
	assert.Contains(t, riskOf(plan, "large-events").Message, "object storage")
	assert.Nil(t, plan.File("flume.conf"))
}

// TestPlanFiles pins whole plans. Each archive under testdata/plan starts with its workload.
func TestPlanFiles(t *testing.T) {
	paths, err := filepath.Glob("testdata/plan/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		want, err := txtar.ParseFile(path)
		require.NoError(t, err)
		plan := planText(t, string(want.Comment))
		summary := plan.Answer + "\n"
		for _, risk := range plan.Risks {
			summary += risk.Message + "\n"
		}
		got := &txtar.Archive{Comment: want.Comment, Files: []txtar.File{{Name: "summary", Data: []byte(summary)}}}
		for _, f := range plan.Files {
			got.Files = append(got.Files, txtar.File{Name: f.Name, Data: []byte(f.Text)})
		}
		if *update {
			require.NoError(t, os.WriteFile(path, txtar.Format(got), 0o600))
		} else {
			assert.Equal(t, string(txtar.Format(want)), string(txtar.Format(got)), "if the change is right: go test ./core -run TestPlanFiles -update")
		}
		assertChecksClean(t, plan)
	}
}

func TestTheDefaultPlanLosesNothing(t *testing.T) {
	plan := planOf(t, usualTraffic())
	assert.False(t, slices.ContainsFunc(plan.Risks, func(r report.Risk) bool { return r.Loses }))
	assert.Equal(t, "file", plan.File("flume.conf").Value("collector.channels.c1.type"))
	assert.Contains(t, plan.Assumptions, report.Assumption{Path: "flume.sinkStall", Title: "Sink stall", Value: "10s", Origin: report.FromDefault})

	for _, weaker := range [][]string{{"producer.acks", "1"}, {"kafka.brokers", "1"}, {"kafka.replicationFactor", "2"}, {"flume.channel", "memory"}} {
		assert.True(t, planOf(t, usualTraffic(append(weaker, "kafka.retention", "1h")...)).Risks[0].Loses, weaker)
	}
}

func TestAPlanOpensNoPortThatWasNotAskedFor(t *testing.T) {
	values := usualTraffic("flume.topology", "files-to-kafka-to-hdfs", "kafka.bootstrapServers", "localhost:9092", "kafka.brokers", "1", "kafka.retention", "1h")
	plan := planOf(t, values)
	for _, f := range plan.Files {
		assert.NotContains(t, f.Text, "-Dflume.monitoring", f.Name)
		assert.NotContains(t, f.Text, "/metrics", f.Name)
	}
	assert.Contains(t, plan.File("server.properties").Text, "\nlisteners=PLAINTEXT://localhost:9092,CONTROLLER://localhost:9093\n")
	assert.Contains(t, planOf(t, withFields(values, "kafka.version", "0.8.1.1")).File("server.properties").Text, "\nhost.name=localhost\n")

	asked := planOf(t, withFields(values, "flume.monitoringPort", "41414"))
	assert.Contains(t, asked.File("flume-env.sh").Text, "-Dflume.monitoring.port=41414")
	assert.Contains(t, asked.File("shipper/flume-env.sh").Text, "-Dflume.monitoring.port=41415")
	assert.Contains(t, riskOf(asked, "open-metrics").Message, "no password")
}

// The files are as sluice 0.1.0's plan --out wrote them.
func TestReleasedWorkloadsOpenWhole(t *testing.T) {
	released, err := txtar.ParseFile("testdata/released-workloads.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, released.Files)
	for _, file := range released.Files {
		again := planText(t, string(file.Data)).File("sluice.yaml").Text
		for line := range strings.Lines(string(file.Data)) {
			field, _, _ := strings.Cut(line, "#")
			assert.Contains(t, again, strings.TrimRight(field, " \n"), file.Name)
		}
	}
}

func TestAPreviewIsThePictureAndTheSimulationOfThePlansFiles(t *testing.T) {
	t.Parallel()
	for seed := range uint64(60) {
		scenario := report.Scenario{Restart: new(float64(seed % 2 * 20))}
		plan, err := core.Plan(core.PlanRequest{Values: randomWorkload(seed), Preview: &scenario})
		if workload.ErrorsOf(err) != nil || err == nil && plan.Refusal != nil {
			continue
		}
		require.NoError(t, err, seed)
		in := filesOf(plan)
		in.Join = false
		simulated, err := core.Simulate(core.SimulateRequest{Input: in, Scenario: scenario, SkipCheck: true})
		require.NoError(t, err, seed)
		if plan.File("flume.conf") == nil {
			assert.Nil(t, plan.Preview.Simulation, seed)
		} else {
			assert.Equal(t, simulated.Timelines, plan.Preview.Simulation.Timelines, seed)
		}
		in.Join = true
		drawn, err := core.Picture(core.PictureRequest{Input: in, SkipCheck: true})
		require.NoError(t, err, seed)
		assert.Equal(t, drawn.Diagrams, plan.Preview.Diagrams, seed)
		for _, f := range in.Files {
			assert.True(t, core.IsPlanned(f), "%d: %s", seed, f.Name)
		}
	}

	plan, err := core.Plan(core.PlanRequest{Values: usualTraffic(), Preview: &report.Scenario{Stall: new(-1.0)}})
	require.NoError(t, err)
	assert.Contains(t, plan.Preview.NotSimulated, "stall must be")
}

func TestOnlyAPlansOwnFilesCountAsPlanned(t *testing.T) {
	planned := planOf(t, usualTraffic()).File("topic.properties").Text
	assert.True(t, core.IsPlanned(core.File{Name: "topic-12.properties", Text: planned}))
	for _, f := range []core.File{{Name: "topic-2-old.properties", Text: planned}, {Name: "prod/topic.properties", Text: planned}, {Name: "topic.properties", Text: "retention.ms=1\n"}} {
		assert.False(t, core.IsPlanned(f), f.Name)
	}
}

func TestAPlanRefusesTopicsThatKafkaTakesForOne(t *testing.T) {
	_, err := core.Plan(core.PlanRequest{Values: usualTraffic("kafka.topic", "a.b", "streams[0].topic", "a_b", "streams[0].peakEventsPerSecond", "5")})
	assert.ErrorContains(t, err, "beside a.b")
}

func TestAGuessedLargestEventRefusesNoStatedChannel(t *testing.T) {
	plan := planOf(t, usualTraffic("traffic.peakEventsPerSecond", "1", "traffic.averageEventSize", "20MB", "flume.channel", "file"))
	require.Nil(t, plan.Refusal)
	assert.Contains(t, plan.Assumptions, report.Assumption{Path: "traffic.maxEventSize", Title: "Largest event", Value: "63MiB", Origin: report.FromPlan})
	assertChecksClean(t, plan)
}

func TestPlansPickVersionsThatWorkTogether(t *testing.T) {
	for _, c := range []struct{ path, stated, kafka, flume string }{
		{"flume.version", "1.9.0", "3.9", "1.9"},
		{"kafka.version", "0.9", "0.9.0.1", "1.8"},
		{"kafka.version", "0.8.2.2", "0.8.2.2", "1.6"},
		{"producer.client", "scala", "3.9", "1.11"},
	} {
		plan := planOf(t, usualTraffic(c.path, c.stated))
		require.Nil(t, plan.Refusal, c)
		assert.True(t, plan.Versions.Kafka.Within(release.MustParse(c.kafka)) && plan.Versions.Flume.Within(release.MustParse(c.flume)), "%v: %v", c, plan.Versions)
	}
	line := planOf(t, usualTraffic("producer.version", "3.8", "consumer.group", "app"))
	assert.Equal(t, "3.8.1", line.Versions.Client.String())

	plan, err := core.Plan(core.PlanRequest{Values: usualTraffic(), Versions: release.Versions{Librdkafka: release.MustParse("1.9.2")}})
	require.NoError(t, err)
	assert.Contains(t, plan.File("producer.properties").Purpose, "librdkafka 1.9.2")
}

func TestAnExistingClusterChangesOnlyWhatItMust(t *testing.T) {
	existing := usualTraffic("kafka.existing.brokers", "6", "kafka.existing.writeRate", "40MB/s", "kafka.existing.diskUsed", "10TB")
	plan := planOf(t, withFields(existing, "traffic.maxEventSize", "10MiB"))
	assert.Contains(t, plan.Answer, "fits on the 6 brokers that you have")
	assert.Empty(t, plan.File("server.properties").Values)

	changed := planOf(t, withFields(existing, "traffic.maxEventSize", "120MiB")).File("server.properties").Values
	require.Len(t, changed, 1)
	assert.Equal(t, "socket.request.max.bytes", changed[0].Key)
}

func TestALostBrokerAddsNoReplicaToTheOtherTwo(t *testing.T) {
	plan := planOf(t, usualTraffic("kafka.existing.brokers", "3"))
	require.Nil(t, plan.Refusal, "each of three brokers holds one copy of 5.2 TB, whether or not the others are up")
	assert.Equal(t, plan.Figure("broker-disk").Value+" of 8 TB on each broker, with 1 broker lost", plan.Loads[0].Detail)

	assert.EqualValues(t, 3, planOf(t, usualTraffic()).Figure("brokers").Amount)
	assert.EqualValues(t, 5, planOf(t, usualTraffic("kafka.retention", "4d")).Figure("brokers").Amount, "three of four would hold a whole copy again")
}

func TestAPlanRefusesAnAddressThatNoBrokerCanAdvertise(t *testing.T) {
	for _, addresses := range []string{"a:9092, b:99999", "a:0", "0.0.0.0:9092", "[::]:9092"} {
		_, err := core.Plan(core.PlanRequest{Values: usualTraffic("kafka.bootstrapServers", addresses)})
		require.Len(t, workload.ErrorsOf(err), 1, addresses)
		assert.Equal(t, "kafka.bootstrapServers", workload.ErrorsOf(err)[0].Path)
	}
}

func TestAQuietStreamRaisesNoAlertAndGetsItsOwnConsumers(t *testing.T) {
	plan := planOf(t, usualTraffic("streams[0].topic", "audit", "streams[0].peakEventsPerSecond", "0.1", "consumer.group", "app", "flume.channel", "file"))
	assert.Contains(t, plan.File("alerts.md").Text, "missing, or unchanged for 33.3 min", "twice the time for a batch of 100")
	assert.Contains(t, plan.File("consumer-2.properties").Text, "# This group reads the topic audit, with at least 1 consumer.\n")
}

func TestAStreamAboveTheSharedLargestEventGetsRoomOfItsOwn(t *testing.T) {
	plan := planOf(t, usualTraffic("traffic.maxEventSize", "4KB", "streams[0].topic", "scans", "streams[0].peakEventsPerSecond", "1", "streams[0].averageEventSize", "2MB"))
	assert.Contains(t, riskOf(plan, "largest-event").Message, "above 8,000,000 B")
	assertChecksClean(t, plan)
}

func TestAPlanSaysWhichFixedReadersGetNothing(t *testing.T) {
	plan := planOf(t, usualTraffic("kafka.partitions", "6", "flume.agents", "50", "consumer.instances", "6"))
	assert.Contains(t, riskOf(plan, "idle-agents").Message, "44 of the 50 agents")
	assert.Empty(t, riskOf(plan, "idle-consumers"))
}

func TestARiskNamesEveryStreamThatHasIt(t *testing.T) {
	risk := riskOf(planText(t, `streams:
- {topic: a, peakEventsPerSecond: 15000, averageEventSize: 1KB, partitions: 1, retention: 2d}
- {topic: b, peakEventsPerSecond: 10, averageEventSize: 1KB, partitions: 1}
- {topic: c, peakEventsPerSecond: 12000, averageEventSize: 1KB, partitions: 1, retention: 2d}
consumer: {processingTime: 1us}
kafka: {broker: {disk: 20TB}}
`), "busy-partitions")
	assert.Regexp(t, `of topic "a" takes .* The same risk applies to "c"\.$`, risk.Message)
	assert.Equal(t, []string{"kafka.partitionRate", "streams[0].partitions", "streams[2].partitions"}, risk.Fields)
}

func TestOffsetsAreReplicatedEvenIfEventsAreNot(t *testing.T) {
	for brokers, want := range map[string]string{"1": "1", "2": "2", "5": "3"} {
		plan := planOf(t, usualTraffic("kafka.replicationFactor", "1", "kafka.brokers", brokers))
		assert.Equal(t, want, plan.File("server.properties").Value("offsets.topic.replication.factor"))
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		fields         []string
		limit, nearest string
	}{
		{[]string{"kafka.existing.brokers", "6", "kafka.existing.diskUsed", "30TB"}, "kafka.existing.brokers", "kafka.brokers=9"},
		{[]string{"kafka.partitions", "1", "flume.channel", "kafka", "kafka.retention", "1h"}, "kafka.partitions", "kafka.partitions=3"},
		{[]string{"kafka.retention", "6h", "reserves.readerOutage", "24h"}, "kafka.retention", "kafka.retention=25h"},
		{[]string{"consumer.group", "g", "flume.group", "g"}, "consumer.group", "consumer.group=g-app"},
		{[]string{"kafka.version", "4.0", "flume.version", "1.9"}, "flume.version", "flume.version=1.11.0"},
		{[]string{"producer.sends", "sync", "producer.instances", "10"}, "producer.instances", "producer.instances=115"},
		{[]string{"producer.client", "librdkafka", "traffic.maxEventSize", "1GiB"}, "traffic.maxEventSize", "traffic.maxEventSize=953MiB"},
		{[]string{"traffic.peakEventsPerSecond", "1e9"}, "kafka.partitions", "traffic.peakEventsPerSecond=7610000"},
	} {
		refusal := planOf(t, usualTraffic(c.fields...)).Refusal
		require.NotNil(t, refusal, c.fields)
		assert.Equal(t, c.limit, refusal.Limit, refusal.Reason)
		require.NotEmpty(t, refusal.Nearest, refusal.Reason)
		last := refusal.Nearest[len(refusal.Nearest)-1]
		assert.Equal(t, c.nearest, last.Path+"="+last.After, refusal)
	}
}

func TestAPlanNeedsARateAndASize(t *testing.T) {
	_, err := core.Plan(core.PlanRequest{})
	faults := workload.ErrorsOf(err)
	require.Len(t, faults, 2)
	assert.Equal(t, "traffic.peakEventsPerSecond", faults[0].Path)
}

// Every numeric field goes to each end of its range, alone.
func TestExtremeFieldsGiveAPlanOrARefusal(t *testing.T) {
	t.Parallel()
	for _, field := range workload.Fields() {
		for _, bound := range []string{field.Min, field.Max} {
			if bound == "" || strings.HasPrefix(field.Path, "streams") {
				continue
			}
			values := usualTraffic("flume.topology", "files-to-kafka-to-hdfs", "consumer.group", "app", field.Path, bound)
			if strings.HasPrefix(field.Path, "kafka.existing.") && values["kafka.existing.brokers"] == "" {
				values["kafka.existing.brokers"] = "12"
			}
			plan, err := core.Plan(core.PlanRequest{Values: values})
			switch {
			case workload.ErrorsOf(err) != nil: // It contradicts the usual traffic.
			case plan != nil && plan.Refusal != nil:
				assert.NotEmpty(t, plan.Refusal.Nearest, "%s: %s: %s", field.Path, bound, plan.Answer)
			default:
				require.NoError(t, err, values)
				assertWellFormed(t, plan, values)
				checked, err := core.Check(core.CheckRequest{Input: filesOf(plan)})
				require.NoError(t, err)
				assertNoFault(t, checked, field.Path+": "+bound)
			}
		}
	}
}

// FuzzPlan moves three fields of a random workload to an end of their range, or to their example.
func FuzzPlan(f *testing.F) {
	f.Add(uint64(1), uint16(0), uint16(100), uint16(200))
	f.Add(uint64(14), uint16(7), uint16(51), uint16(333))
	f.Fuzz(func(t *testing.T, seed uint64, a, b, c uint16) {
		values, fields := randomWorkload(seed), workload.Fields()
		for _, pick := range []int{int(a), int(b), int(c)} {
			field := fields[pick%len(fields)]
			texts := append([]string{field.Min, field.Max, field.Example}, field.Choices...)
			values[strings.Replace(field.Path, "[]", "[0]", 1)] = texts[pick/len(fields)%len(texts)]
		}
		plan, err := core.Plan(core.PlanRequest{Values: values})
		if workload.ErrorsOf(err) != nil {
			return
		}
		require.NoError(t, err, values)
		if plan.Refusal == nil {
			assertWellFormed(t, plan, values)
		}
	})
}

func BenchmarkPlan(b *testing.B) {
	request := core.PlanRequest{Values: usualTraffic()}
	for b.Loop() {
		if _, err := core.Plan(request); err != nil {
			b.Fatal(err)
		}
	}
}
