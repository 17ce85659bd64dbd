package replan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/plan"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

const drainProcedure = "With the previous config, stop the producers or the log writers, and wait for ChannelSize to reach 0."

func getCountKey(agent string) string {
	if agent == plan.Shipper {
		return "flume.logHosts"
	}
	return "flume.agents"
}

// addDrainSteps covers every channel of a previous agent that the new plan does not reopen.
func (r *rollout) addDrainSteps(agent string) {
	component := fmt.Sprintf("agent %q", agent)
	addDrain := func(title string) {
		if r.before["flume.channel"] != string(workload.KafkaChannel) { // A Kafka channel keeps its events in the topic.
			r.add(report.Live, component, title, "Events that remain in the channel are never delivered.", drainProcedure)
		}
	}
	before, after := r.getCounts(getCountKey(agent))
	switch {
	case !slices.Contains(r.planned.Lock.Agents, agent):
		addDrain(fmt.Sprintf("Drain every channel of %s, which the new plan does not have", component))
		r.add(report.Restart, component, "Stop "+component, "Nothing in the new plan does this agent's work.")
		return
	case r.hasChanged("flume.channel"):
		addDrain(fmt.Sprintf("Drain every channel of %s before its type changes from %s to %s",
			component, r.before["flume.channel"], r.after["flume.channel"]))
		return
	case r.hasChanged("flume.dataDir"):
		r.add(report.Restart, component, fmt.Sprintf("Move the data of %s to the new flume.dataDir", component),
			"Otherwise events in file channels are never delivered, and log files are read again from their start.",
			"Stop the agent and move the directory before it starts with the new config.")
	case after < before:
		addDrain(fmt.Sprintf("Drain every channel on the hosts that stop running %s: %d -> %d", component, before, after))
	}
	for _, name := range r.listTopics() {
		if channel := r.running[name].Components[agent].Channel; r.isRemoved(name) && channel != "" {
			addDrain(fmt.Sprintf("Drain channel %s of %s, whose topic %q is removed", channel, component, name))
		}
	}
}

func (r *rollout) addAgentStep(agent string) {
	component, directory := fmt.Sprintf("agent %q", agent), plan.AgentDirectory(agent, r.planned.Lock.Agents)
	before, after := r.getCounts(getCountKey(agent))
	if !slices.Contains(r.previous.Agents, agent) {
		r.add(report.Live, component, fmt.Sprintf("Start %s with %sstart-flume.sh", component, directory), noDataLoss)
		return
	}
	config := r.files[directory+"flume.conf"]
	if len(r.listChangedKeys(config.Name, directory+"flume-env.sh", directory+"start-flume.sh")) > 0 || config.MovedFrom != "" {
		step := r.add(report.Restart, component, fmt.Sprintf("Restart %s with %sstart-flume.sh", component, directory),
			"No events are lost. A batch that is in progress can be delivered twice.")
		if r.before["flume.channel"] == string(workload.MemoryChannel) {
			step.Risk, step.Details = "A restart loses every event in a memory channel.", []string{drainProcedure}
		}
		step.Details = append(step.Details, r.describeAgentChanges(config.Settings)...)
	}
	if before != after {
		r.add(report.Live, component, fmt.Sprintf("Change the number of hosts that run %s: %d -> %d", component, before, after), noDataLoss)
	}
}

func (r *rollout) describeAgentChanges(changes []report.SettingChange) (details []string) {
	for _, change := range changes {
		switch {
		case change.Before == "" || change.After == "":
		case strings.HasSuffix(change.Key, ".capacity") && isLowered(change) && r.before["flume.channel"] == string(workload.FileChannel):
			details = append(details, fmt.Sprintf("%s falls to %s. Wait until ChannelSize is below that, or the channel cannot start.",
				change.Key, change.After))
		case strings.HasSuffix(change.Key, ".hdfs.path") && strings.HasPrefix(change.Before, "/"):
			details = append(details, "The previous hdfs.path had no scheme. Without core-site.xml, its files are on the local disk.")
		case strings.HasSuffix(change.Key, ".hdfs.path"):
			details = append(details, "New files go to another hdfs.path. Existing files are not moved.")
		}
	}
	if r.hasChanged("flume.version") {
		details = append(details, fmt.Sprintf("Install Flume %s first.", r.after["flume.version"]))
	}
	slices.Sort(details)
	return slices.Compact(details)
}

func (r *rollout) addFileFormatStep() {
	const key = "flume.fileFormat"
	if r.hasChanged(key) {
		r.add(report.Live, "HDFS", fmt.Sprintf("Prepare the readers of HDFS for the %s format", r.after[key]), noDataLoss,
			fmt.Sprintf("Existing files stay in the %s format, so today's directories will contain both.", r.before[key]),
			"To keep the formats apart, also change flume.hdfsPath.")
	}
}
