package core_test

import (
	"flag"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/sizing"
	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/core/workload"
)

// defaultPlanCount is the sample that the coverage thresholds are set for. A smaller one misses them by chance.
const defaultPlanCount = 2000

var planCount = flag.Uint64("plans", defaultPlanCount, "how many random workloads to plan")

func planOf(t *testing.T, values map[string]string) *core.PlanResult {
	t.Helper()
	result, err := core.Plan(core.PlanRequest{Values: values})
	require.NoError(t, err, values)
	return result
}

func withFields(values map[string]string, pairs ...string) map[string]string {
	changed := maps.Clone(values)
	for i := 0; i < len(pairs); i += 2 {
		changed[pairs[i]] = pairs[i+1]
	}
	return changed
}

func filesOf(plan *core.PlanResult) (input core.Input) {
	for _, f := range plan.Files {
		input.Files = append(input.Files, core.File{Name: f.Name, Text: f.Text})
	}
	return input
}

func assertNoFault(t *testing.T, r *report.Report, about any) {
	t.Helper()
	for _, f := range r.Findings {
		assert.Equal(t, report.Note, f.Severity, "%s: %s [%s]\n%v", f.File, f.Message, f.Rule, about)
	}
}

func simulationOf(t *testing.T, input core.Input) *core.SimulateResult {
	t.Helper()
	result, err := core.Simulate(core.SimulateRequest{Input: input})
	require.NoError(t, err)
	return result
}

// eachPlan visits every nth random workload that gets a plan.
func eachPlan(t *testing.T, nth uint64, visit func(values map[string]string, plan *core.PlanResult)) {
	t.Helper()
	for seed := uint64(0); seed < *planCount && !t.Failed(); seed += nth {
		values := randomWorkload(seed)
		if plan := planOf(t, values); plan.Refusal == nil {
			visit(values, plan)
		}
	}
}

// Check's findings cover each value's type and range at the planned versions.
func TestRandomPlansPassCheckAndSurviveSimulation(t *testing.T) {
	t.Parallel()
	var planned uint64
	eachPlan(t, 1, func(values map[string]string, plan *core.PlanResult) {
		planned++
		assertWellFormed(t, plan, values)
		if plan.File("flume.conf") == nil {
			checked, err := core.Check(core.CheckRequest{Input: filesOf(plan)})
			require.NoError(t, err)
			assertNoFault(t, checked, values)
			return
		}
		simulated := simulationOf(t, filesOf(plan))
		assertNoFault(t, &simulated.Report, values)
		if strings.Contains(plan.File("flume.conf").Text, ".sinks = ") {
			require.NotEmpty(t, simulated.Timelines, values)
		}
		for _, timeline := range simulated.Timelines {
			assert.True(t, timeline.Outcome.Survives, "%v\n%v", timeline.Summary, values)
		}
	})
	t.Logf("%d of %d workloads got a plan", planned, *planCount)
	if *planCount >= defaultPlanCount {
		assert.GreaterOrEqual(t, planned*10, *planCount*9)
	}
}

var brokenNumber = regexp.MustCompile(`NaN|[+-]Inf|%!|[= ]-\d\d|288,?230`)

func assertWellFormed(t *testing.T, plan *core.PlanResult, about any) {
	t.Helper()
	formulas, ids := map[string]bool{"": true}, map[string]bool{}
	for _, f := range sizing.Formulas() {
		formulas[f.ID] = true
	}
	var faults []string
	fault := func(wrong bool, what ...any) {
		if wrong {
			faults = append(faults, fmt.Sprint(what...))
		}
	}
	for _, w := range plan.Workings {
		fault(ids[w.ID], "repeated working ", w.ID)
		ids[w.ID] = true
	}
	for _, w := range plan.Workings {
		fault(!formulas[w.Formula], "undocumented formula ", w.Formula)
		fault(len(w.Figures) == 0 && w.Why == "", "empty working ", w.ID)
		for _, step := range w.Figures {
			fault(brokenNumber.MatchString(step), w.ID, ": ", step)
		}
		for _, used := range w.Uses {
			fault(!ids[used], w.ID, " uses the missing ", used)
		}
		for _, path := range w.Fields {
			_, known := workload.FieldAt(path)
			fault(!known, w.ID, " rests on the unknown ", path)
		}
	}
	for _, figure := range plan.Figures {
		fault(!ids[figure.Working] || figure.Amount <= 0, figure)
	}
	for _, load := range plan.Loads {
		fault(!ids[load.Working] || load.Percent > 100, load)
	}
	for _, file := range plan.Files {
		lines := strings.Split(file.Text, "\n")
		for _, v := range file.Values {
			fault(!ids[v.Working] || !strings.Contains(lines[v.Line-1], v.Key) || !strings.Contains(lines[v.Line-1], v.Value), file.Name, v)
		}
	}
	assert.Empty(t, faults, about)
}

func TestRefusalsNameALimitAndAWorkloadThatCanBeMet(t *testing.T) {
	t.Parallel()
	for seed := uint64(0); seed < *planCount && !t.Failed(); seed += 2 {
		values := randomWorkload(seed)
		refusal := planOf(t, values).Refusal
		if refusal == nil {
			continue
		}
		_, known := workload.FieldAt(refusal.Limit)
		assert.True(t, known, refusal.Limit)
		assert.NotRegexp(t, brokenNumber, refusal.Reason)
		require.NotEmpty(t, refusal.Nearest, "%s\n%v", refusal.Reason, values)
		for _, change := range refusal.Nearest {
			values[change.Path] = change.After
		}
		assert.Nil(t, planOf(t, values).Refusal, values)
	}
}

func TestTheResolvedWorkloadGivesTheSameSettings(t *testing.T) {
	t.Parallel()
	settings := func(plan *core.PlanResult) (all []string) {
		for _, f := range plan.Files {
			for _, v := range f.Values {
				all = append(all, f.Name+" "+v.Key+"="+v.Value)
			}
		}
		return all
	}
	eachPlan(t, 5, func(values map[string]string, plan *core.PlanResult) {
		resolved, err := workload.Parse("sluice.yaml", plan.File("sluice.yaml").Text)
		require.NoError(t, err)
		lock, err := workload.ParseLock(workload.LockName, plan.File(workload.LockName).Text)
		require.NoError(t, err)
		again, err := core.Plan(core.PlanRequest{Workload: lock.Apply(resolved)})
		require.NoError(t, err)
		require.Nil(t, again.Refusal, values)
		assert.Equal(t, settings(plan), settings(again), values)
	})
}

// totals is what a plan provides over all its machines. Threads and partitions are rounded up for
// each machine, so their spare can shrink when a machine is added. They are compared when traffic doubles.
func totals(plan *core.PlanResult, doubled bool) map[string]int64 {
	amount := func(id string) int64 { return plan.Figure(id).Amount }
	all := map[string]int64{"brokers": amount("brokers"), "agents": amount("agents"), "log hosts": amount("log-hosts"), "producers": amount("producers")}
	all["collector channels"], all["shipper channels"] = amount("agents")*amount("agent-capacity"), amount("log-hosts")*amount("shipper-capacity")
	if doubled {
		all["sinks"], all["partitions"], all["consumers"] = amount("agents")*amount("sinks"), amount("partitions"), amount("consumers")
	}
	return all
}

func TestMoreTrafficNeverGetsLess(t *testing.T) {
	t.Parallel()
	eachPlan(t, 5, func(values map[string]string, plan *core.PlanResult) {
		machines := func(p *core.PlanResult) int64 { return p.Figure("agents").Amount + p.Figure("log-hosts").Amount }
		growth, _ := strconv.Atoi(strings.TrimSuffix(values["reserves.growth"], "%"))
		for _, more := range []int{3, 25, 100} {
			larger := planOf(t, withFields(values, "reserves.growth", strconv.Itoa((100+growth)*(100+more)/100-100)+"%"))
			if larger.Refusal != nil {
				break
			}
			after := totals(larger, more == 100)
			for what, before := range totals(plan, more == 100) {
				// Room for a burst, a failed agent or the odd one of fixed partitions shrinks when a machine is added.
				spare := strings.Contains(fmt.Sprint(values), "burst") || values["kafka.partitions"]+values["reserves.agentFailures"] != ""
				if strings.HasSuffix(what, "channels") && spare && machines(larger) > machines(plan) {
					continue
				}
				assert.GreaterOrEqual(t, after[what], before, "%s with %d%% more\n%v", what, more, values)
			}
		}
	})
}

func TestOneMachineFewerIsRefused(t *testing.T) {
	t.Parallel()
	eachPlan(t, 5, func(values map[string]string, plan *core.PlanResult) {
		for figure, path := range map[string]string{"brokers": "kafka.brokers", "agents": "flume.agents", "log-hosts": "flume.logHosts", "consumers": "consumer.instances"} {
			n := plan.Figure(figure).Amount
			if n < 2 || values[path] != "" || figure == "brokers" && values["kafka.existing.brokers"] != "" {
				continue
			}
			// The replicas stay as planned: by default they would follow the brokers down.
			replicas := plan.File("create-topics.sh").Value("--replication-factor")
			fields := withFields(values, path, strconv.FormatInt(n-1, 10), "kafka.replicationFactor", replicas)
			for _, a := range plan.Assumptions {
				if figure == "consumers" && strings.HasSuffix(a.Path, ".partitions") {
					fields[a.Path] = a.Value // The count of consumers is the least for these partitions.
				}
			}
			fewer := planOf(t, fields)
			assert.NotNil(t, fewer.Refusal, "%d %s would do\n%v", n-1, figure, values)
		}
	})
}

// editedAgent returns the plan's files with one piece of flume.conf replaced.
func editedAgent(t *testing.T, plan *core.PlanResult, old, with string) core.Input {
	t.Helper()
	input := filesOf(plan)
	require.Contains(t, input.Files[0].Text, old)
	input.Files[0].Text = strings.Replace(input.Files[0].Text, old, with, 1)
	return input
}

// The simulation judges these, on plans where its one agent carries the share that was planned for.
func TestOneSinkFewerOrHalfTheChannelOrHeapFallsShort(t *testing.T) {
	t.Parallel()
	judged := map[string]int{}
	eachPlan(t, 3, func(values map[string]string, plan *core.PlanResult) {
		capacity := plan.Figure("agent-capacity").Amount
		if capacity == 0 || values["streams[0].topic"]+values["reserves.agentFailures"]+values["kafka.partitions"] != "" {
			return
		}
		w, err := workload.FromValues(values)
		require.NoError(t, err)
		resolved, conf := w.Resolve(), plan.File("flume.conf")
		sinks := plan.Figure("sinks").Amount
		if sinks > 1 {
			judged["sinks"]++
			fewer := simulationOf(t, editedAgent(t, plan, fmt.Sprintf(" k%d\n", sinks), "\n")).Timelines[0]
			burst := fewer.InputRate * float64(resolved.Total.BurstEventsPerSecond/resolved.Total.PeakEventsPerSecond)
			assert.Greater(t, max(fewer.InputRate*100/float64(resolved.Reserves.Utilisation), burst), fewer.DrainRate*0.999, values)
		}

		number := func(key string) int64 {
			n, err := strconv.ParseInt(conf.Value("collector."+key), 10, 64)
			require.NoError(t, err)
			return n
		}
		// The floor is the open batches, and the traffic of a roll and a back-off. On disk it is 10,000 too.
		sourceBatches := int64(len(strings.Fields(conf.Value("collector.sources")))) * number("sources.r1.batchSize")
		pause := max(resolved.Total.PeakEventsPerSecond, resolved.Total.BurstEventsPerSecond).Over(1100*units.Millisecond) / plan.Figure("agents").Amount
		onDisk := conf.Value("collector.channels.c1.type") == "file"
		if floor := sourceBatches + sinks*number("sinks.k1.hdfs.batchSize") + pause + 100; capacity/2 > floor && (!onDisk || capacity > 10_000) {
			judged["capacity"]++
			half := simulationOf(t, editedAgent(t, plan, fmt.Sprintf(".capacity = %d\n", capacity), fmt.Sprintf(".capacity = %d\n", capacity/2)))
			assert.True(t, half.Timelines[0].Outcome.FullAt != nil || half.Has(report.Warning), values)
		}

		queue := sizing.Queue{Event: sizing.Event{Body: resolved.Total.AverageEventSize, FromKafka: true, Key: resolved.Total.KeySize}, Events: sourceBatches}
		if !onDisk {
			queue.Events += capacity
		}
		needed, _ := sizing.AgentHeap(buffersIn(t, plan), queue)
		assert.Less(t, plan.Figure("agent-heap").Amount/2, int64(needed), values)
	})
	if *planCount >= defaultPlanCount {
		assert.Greater(t, judged["sinks"], 20)
		assert.Greater(t, judged["capacity"], 20)
	}
}

// buffersIn adds up the buffers that a plan's working states.
func buffersIn(t *testing.T, plan *core.PlanResult) (total units.Bytes) {
	t.Helper()
	for _, w := range plan.Workings {
		for _, step := range w.Figures {
			if text, _, _ := strings.Cut(step, " for "); w.ID == "agent-buffers" {
				size, err := units.ParseBytes(text)
				require.NoError(t, err)
				total += size
			}
		}
	}
	return total
}
