package rates

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/units"
)

// track is one component's counters over a series. Times is nil when the samples give no rates.
type track struct {
	samples []*counters
	times   []float64
	// config is nil unless the agent's config was supplied.
	config *pipeline.Component
}

func (t track) last() *counters { return t.samples[len(t.samples)-1] }

// change is how much a counter rose between two samples.
func (t track) change(counter string, from, to int) int64 {
	return t.samples[to].count(counter) - t.samples[from].count(counter)
}

func (t track) rate(counter string, from, to int) float64 {
	return float64(t.change(counter, from, to)) / (t.times[to] - t.times[from])
}

// key names a setting of the component as its config does.
func (t track) key(name string) string {
	if t.config != nil {
		return t.config.Prefix + name
	}
	return name
}

func (t track) related(keys ...string) (related []rule.Related) {
	for _, key := range keys {
		if t.config != nil && t.config.Get(key).Known() {
			related = append(related, rule.Also(t.config.Get(key)))
		}
	}
	return related
}

func (a *analysis) judgeAgent(series []*sample) {
	last := series[len(series)-1]
	times, agent := a.resolveElapsed(last.entries[0].file.Name, listTimestamps(series)), a.agentOf(last)
	tracks := map[string][]track{}
	for _, c := range last.entries {
		t := track{times: times}
		for _, s := range series {
			t.samples = append(t.samples, s.byID[c.id])
		}
		if agent != nil {
			t.config = agent.Find(pipeline.Kind(c.kind()), c.name())
		}
		tracks[c.kind()] = append(tracks[c.kind()], t)
	}
	missing := a.findMissing(agent, last)
	for _, sink := range tracks["sink"] {
		a.judgeSinkFailures(sink)
		a.judgeFiles(sink)
	}
	heldBack := false
	for _, channel := range tracks["channel"] {
		heldBack = a.judgeChannel(channel, missing) || heldBack
	}
	if len(tracks["sink"]) > 0 {
		a.Sinks.note(false, "The metrics show "+units.Plural(int64(len(tracks["sink"])), "sink")+".")
	}
	// Without its channel in view, there is no telling whether a source was held back.
	heldBack = heldBack || len(tracks["channel"]) == 0
	for _, source := range tracks["source"] {
		a.noteSource(source, "EventAcceptedCount", heldBack)
	}
	if len(tracks["source"]) == 0 && len(tracks["channel"]) == 1 {
		a.noteSource(tracks["channel"][0], "EventPutSuccessCount", heldBack)
	}
}

// agentOf returns the only agent that has every component of a sample, or nil.
func (a *analysis) agentOf(s *sample) (found *pipeline.Agent) {
	for _, agent := range a.pass.Agents {
		if slices.ContainsFunc(s.entries, func(c *counters) bool { return agent.Find(pipeline.Kind(c.kind()), c.name()) == nil }) {
			continue
		}
		if found != nil {
			return nil
		}
		found = agent
	}
	return found
}

// findMissing reports the components that the config lists and a whole sample lacks.
func (a *analysis) findMissing(agent *pipeline.Agent, s *sample) (missing []*pipeline.Component) {
	isWhole := slices.ContainsFunc(s.entries, func(c *counters) bool { return c.kind() != s.entries[0].kind() })
	if agent == nil || !isWhole {
		return nil
	}
	// The other types, such as logger and netcat, keep no counters in some release.
	counted := []string{"kafka", "hdfs", "avro", "thrift", "taildir", "spooldir", "exec", "file_roll", "hbase", "hbase2", "hive", "memory", "file"}
	for _, c := range slices.Concat(agent.Sources, agent.Channels, agent.Sinks) {
		if s.byID[strings.ToUpper(string(c.Kind))+"."+c.Name] != nil || !slices.Contains(counted, c.Type) {
			continue
		}
		missing = append(missing, c)
		a.report(componentMissing(), s.entries[0].place, c.Prefix+"type", rule.Problem{
			Message: c.Label + " is in the config but not in the metrics",
			Details: []string{"Flume dropped it at load, or could not start it. The log says why, from the agent's start."},
			Related: []rule.Related{rule.Also(c.Get("type"))},
		})
		if c.Kind == pipeline.Sink {
			a.Sinks.note(true, "The metrics lack "+c.Label+".")
		}
	}
	return missing
}

func (a *analysis) judgeSinkFailures(sink track) {
	end := len(sink.samples) - 1
	failures := max(sink.change("ConnectionFailedCount", 0, end), sink.change("EventWriteFail", 0, end), sink.change("RollbackCount", 0, end))
	delivered, period := sink.change("EventDrainSuccessCount", 0, end), "between the samples"
	if last := sink.last(); end == 0 && last.count("EventDrainSuccessCount") == 0 {
		failures, period = max(last.count("ConnectionFailedCount"), last.count("EventWriteFail"), last.count("RollbackCount")), "since it started"
	}
	if failures <= 0 {
		return
	}
	message := fmt.Sprintf("%s failed %s and delivered %s %s", sink.last().label(), units.Plural(failures, "time"), units.Plural(delivered, "event"), period)
	a.report(sinkFailing(), sink.last().place, "", rule.Problem{
		Message: message, Details: []string{"Each failure rolls a batch back and pauses the sink for up to 5 s. The agent's log names the error."},
	})
	a.Stall.note(true, "The metrics show that "+message+".")
}

// fewEvents in a file is a rule of thumb: at 1 KB each, they fill under 1% of an HDFS block.
const fewEvents = 1000

func (a *analysis) judgeFiles(sink track) {
	last := sink.last()
	files, events := last.count("ConnectionCreatedCount"), last.count("EventDrainSuccessCount")
	isHDFS := sink.config != nil && sink.config.Type == "hdfs"
	const enoughFiles = 10
	if files == 0 || events == 0 || !isHDFS && (sink.config != nil || files < enoughFiles || last.count("ConnectionFailedCount") > 0) {
		return
	}
	a.measure(last.label(), "events per file", float64(events)/float64(files), "events")
	if files < enoughFiles || events/files >= fewEvents {
		return
	}
	problem := rule.Problem{
		Message: fmt.Sprintf("%s writes about %s to a file: %s in %s", last.label(), units.Plural((events+files/2)/files, "event"), units.Count(events), units.Plural(files, "file")),
		Details: []string{
			"Each roll closes, renames and opens a file on the sink's thread, and each file burdens the NameNode.",
			"Set hdfs.rollCount = 0, hdfs.rollSize = 134217728 and a longer hdfs.rollInterval: any that is left unset keeps its small default.",
		},
		Related: sink.related("hdfs.rollCount", "hdfs.rollSize", "hdfs.rollInterval"),
	}
	if !isHDFS {
		problem.Severity, problem.Message = report.Note, problem.Message+", if it is an HDFS sink"
	}
	a.report(smallFiles(), last.place, sink.key("hdfs.rollCount"), problem)
}
