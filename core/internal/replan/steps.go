package replan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/merge"
	"github.com/sluice/sluice/core/internal/plan"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

const noDataLoss = "No events are lost."

// rollout lists the steps from one plan to the next.
type rollout struct {
	previous *workload.Lock
	// running is the previous lock's topics, with any partition count that the user raised by hand.
	running       map[string]workload.LockedTopic
	planned       plan.Result
	before, after map[string]string
	files         map[string]report.FileChange
	steps         []report.Step
	// plannedCommands and mergedCommands are the values of create-topics.sh, without and with manual edits.
	plannedCommands, mergedCommands map[string]string
}

// listSteps orders the steps so that buffers are empty before they are removed, and capacity exists before it is used.
func listSteps(previous *workload.Lock, running map[string]workload.LockedTopic, planned plan.Result, files *mergedFiles) []report.Step {
	r := &rollout{previous: previous, running: running, planned: planned, before: previous.Values(), after: planned.Lock.Values()}
	r.files = map[string]report.FileChange{}
	r.plannedCommands = merge.ListValues(createTopicsName, planned.File(createTopicsName).Text)
	r.mergedCommands = merge.ListValues(createTopicsName, files.getText(createTopicsName))
	for _, change := range files.changes {
		r.files[change.Name] = change
	}
	for _, agent := range previous.Agents {
		r.addDrainSteps(agent)
	}
	r.addClusterSteps()
	for _, name := range r.listTopics() {
		r.addTopicSteps(name)
	}
	r.addGroupSteps()
	r.addFileFormatStep()
	for _, agent := range planned.Lock.Agents {
		r.addAgentStep(agent)
	}
	r.addClientSteps()
	r.addRemovalSteps()
	return r.steps
}

func (r *rollout) add(action report.Action, component, title, risk string, details ...string) *report.Step {
	r.steps = append(r.steps, report.Step{Action: action, Part: component, Title: title, Risk: risk, Details: details})
	return &r.steps[len(r.steps)-1]
}

// hasChanged reports whether both plans have the field at key, with different values.
func (r *rollout) hasChanged(key string) bool {
	return r.before[key] != "" && r.after[key] != "" && r.before[key] != r.after[key]
}

// getCounts returns a count before and after. A count that either plan lacks is unchanged.
func (r *rollout) getCounts(key string) (before, after int) {
	before, _ = strconv.Atoi(r.before[key])
	after, _ = strconv.Atoi(r.after[key])
	return cmp.Or(before, after), cmp.Or(after, before)
}

// listTopics returns every topic of either plan, in the order of their files.
func (r *rollout) listTopics() []string {
	topics := r.planned.Lock.Topics
	return slices.SortedFunc(maps.Keys(topics), func(a, b string) int { return topics[a].Index - topics[b].Index })
}

func (r *rollout) wasPlanned(name string) bool {
	topic, exists := r.running[name]
	return exists && !topic.Removed
}

func (r *rollout) isRemoved(name string) bool {
	return r.wasPlanned(name) && r.planned.Lock.Topics[name].Removed
}

// listChangedKeys returns the keys that change in some files.
func (r *rollout) listChangedKeys(names ...string) (keys []string) {
	for _, name := range names {
		for _, change := range r.files[name].Settings {
			keys = append(keys, change.Key)
		}
	}
	return keys
}

func (r *rollout) addClusterSteps() {
	keys := r.listChangedKeys("server.properties", "controller.properties", "kafka-env.sh")
	if r.hasChanged("kafka.version") {
		r.add(report.Restart, "broker", fmt.Sprintf("Move Kafka from %s to %s", r.before["kafka.version"], r.after["kafka.version"]),
			"Brokers that start from the new files without the intermediate stages can fail to start or to join the cluster.",
			"Unless the brokers already run that release, complete the stages of sluice upgrade for the previous server.properties first.",
			"A downgrade needs a new cluster.")
	}
	isQuorumKey := func(key string) bool { return key == "controller.quorum.voters" || key == "zookeeper.connect" }
	before, after := r.previous.Quorum, r.planned.Lock.Quorum
	if before != "" && after != "" && (before != after || slices.ContainsFunc(keys, isQuorumKey)) {
		r.add(report.Restart, "controller", "Migrate the metadata quorum",
			"Controllers that start with empty storage form a new cluster, without the topics.",
			"The controllers or the ZooKeeper ensemble change, which a restart with the new files does not accomplish.",
			"Move the metadata to the new quorum first, or keep the previous quorum settings in server.properties.")
	}
	if r.hasChanged("kafka.dataDir") {
		r.add(report.Restart, "broker", "Move each broker's data to the new kafka.dataDir",
			"A broker that starts with an empty log.dirs has none of its replicas.",
			"On one broker or controller at a time: stop it, move the content of log.dirs, and start it with the new config.")
	}
	if len(keys) > 0 {
		step := r.add(report.Restart, "broker", "Restart the brokers one at a time with the new files", noDataLoss,
			"Wait for UnderReplicatedPartitions to be 0 before each restart.")
		if r.after["kafka.replicationFactor"] == "1" {
			step.Risk = "Partitions with one replica are offline while their broker restarts."
		}
		if slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key, "log.retention.") }) {
			step.Risk = "The default retention changes for every topic without its own retention.ms. A shorter one deletes older events."
		}
	}
	if before, after := r.getCounts("kafka.brokers"); after > before {
		r.add(report.Live, "broker", fmt.Sprintf("Add brokers: %d -> %d", before, after), noDataLoss,
			"Start each new broker from a copy of server.properties with its own id and address.",
			"Kafka moves no existing partition by itself. Spread them with kafka-reassign-partitions.sh, with a throttle.")
	}
	if before, after := r.getCounts("kafka.replicationFactor"); before != after {
		r.add(report.Live, "topic", fmt.Sprintf("Change the replication factor: %d -> %d", before, after),
			"Writes with acks=all fail while a topic's min.insync.replicas is above its number of in-sync replicas.",
			"Assign the replicas of each existing topic with kafka-reassign-partitions.sh.",
			"If the factor falls, lower min.insync.replicas first.")
	}
}

func (r *rollout) addTopicSteps(name string) {
	topic, running, component := r.planned.Lock.Topics[name], r.running[name], fmt.Sprintf("topic %q", name)
	if topic.Removed {
		return
	}
	if !r.wasPlanned(name) {
		r.add(report.Live, component, "Create "+component, noDataLoss,
			"Run only its command from create-topics.sh, since the script stops at the first topic that exists.")
		return
	}
	connection, connectionDetails := r.formatConnection(name)
	if running.Partitions > 0 && topic.Partitions > running.Partitions {
		const orderDetail = "If the order per key matters, stop the producers and wait for consumer lag to reach 0 first."
		r.add(report.Live, component, fmt.Sprintf("Raise the partitions of %s: %d -> %d", component, running.Partitions, topic.Partitions),
			"Keys map to other partitions afterwards, so a key's new events can be read before its earlier ones. This cannot be undone.",
			slices.Concat([]string{orderDetail}, connectionDetails)...,
		).Commands = []string{
			fmt.Sprintf("kafka-topics.sh --alter %s --topic=%s --partitions %d", connection, shell.Quote(name), topic.Partitions),
		}
	}
	if changes := r.files[plan.TopicFileName(topic.Index)].Settings; len(changes) > 0 {
		step := r.add(report.Live, component, "Change the settings of "+component, noDataLoss, connectionDetails...)
		step.Commands = []string{r.formatAlterCommand(name, connection, changes)}
		if slices.ContainsFunc(changes, func(c report.SettingChange) bool { return c.Key == "retention.ms" && isLowered(c) }) {
			step.Risk = "The retention is shorter, so Kafka deletes older events at once, whether or not they were read."
		}
	}
}

// formatConnection returns the options with which create-topics.sh connects for a topic. An edited value may be a secret, so a shell
// variable replaces it, and details say how to set that.
func (r *rollout) formatConnection(topic string) (_ string, details []string) {
	var options []string
	for _, option := range []string{"--zookeeper", "--bootstrap-server", "--command-config"} {
		key := "topic " + topic + " " + option
		planned, merged := r.plannedCommands[key], r.mergedCommands[key]
		switch {
		case merged != "" && merged != planned:
			variable := strings.ToUpper(strings.ReplaceAll(strings.TrimPrefix(option, "--"), "-", "_"))
			options = append(options, fmt.Sprintf(`%s "$%s"`, option, variable))
			details = append(details, fmt.Sprintf("Set %s to the value of %s in create-topics.sh.", variable, option))
		case merged != "", planned != "" && r.mergedCommands["topic "+topic] == "":
			options = append(options, option+" "+planned)
		}
	}
	return strings.Join(options, " "), details
}

func isLowered(change report.SettingChange) bool {
	before, beforeErr := strconv.ParseInt(change.Before, 10, 64)
	after, afterErr := strconv.ParseInt(change.After, 10, 64)
	return beforeErr == nil && afterErr == nil && after < before
}

// formatAlterCommand uses kafka-topics.sh where the plan connects through ZooKeeper, since kafka-configs.sh came only with 0.9.
func (r *rollout) formatAlterCommand(topic, connection string, changes []report.SettingChange) string {
	var added, deleted []string
	for _, change := range changes {
		if change.After == "" {
			deleted = append(deleted, change.Key)
		} else {
			added = append(added, change.Key+"="+change.After)
		}
	}
	version := r.planned.Versions.Kafka
	if version.Before("0.9") {
		command := fmt.Sprintf("kafka-topics.sh --alter %s --topic=%s", connection, shell.Quote(topic))
		for _, setting := range added {
			command += " --config " + setting
		}
		deleteOption := " --delete-config "
		if version.Before("0.8.2") {
			deleteOption = " --deleteConfig "
		}
		return strings.Join(slices.Concat([]string{command}, deleted), deleteOption)
	}
	if version.AtLeast("2.2") && version.Before("2.5") { // Here kafka-configs.sh alters topics only through ZooKeeper.
		connection = `--zookeeper "$ZOOKEEPER"`
	}
	command := fmt.Sprintf("kafka-configs.sh --alter %s --entity-type topics --entity-name=%s", connection, shell.Quote(topic))
	if len(added) > 0 {
		command += " --add-config " + strings.Join(added, ",")
	}
	if len(deleted) > 0 {
		command += " --delete-config " + strings.Join(deleted, ",")
	}
	return command
}

func (r *rollout) addGroupSteps() {
	for _, key := range []string{plan.FlumeGroupPath, plan.ConsumerGroupPath} {
		if r.hasChanged(key) {
			r.add(report.Restart, "consumer", fmt.Sprintf("Copy the offsets of %s: %s -> %s", key, r.before[key], r.after[key]),
				"A group without offsets starts at the oldest event, and so processes every retained event again.",
				"Stop the group's members, and give the new group the committed offsets with kafka-consumer-groups.sh --reset-offsets.")
		}
	}
}

func (r *rollout) addClientSteps() {
	for _, file := range r.planned.Files {
		isConsumer := strings.HasPrefix(file.Name, "consumer")
		switch change := r.files[file.Name]; {
		case isConsumer && change.Action == report.FileAdded:
			r.add(report.Live, "consumer", "Start consumers with "+file.Name, noDataLoss)
		case isConsumer && len(change.Settings) > 0:
			r.add(report.Restart, "consumer", "Restart the consumers that use "+file.Name,
				"Records after the last commit are processed again.")
		case file.Name == "producer.properties" && len(change.Settings) > 0:
			r.add(report.Restart, "producer", "Restart the producers with the new producer.properties",
				"A producer loses its buffered records unless the application closes it first.")
		}
	}
	for _, role := range []string{"producer", "consumer"} {
		if before, after := r.getCounts(role + ".instances"); before != after {
			r.add(report.Live, role, fmt.Sprintf("Change the number of %ss: %d -> %d", role, before, after), noDataLoss)
		}
	}
}

func (r *rollout) addRemovalSteps() {
	for _, name := range r.listTopics() {
		if r.isRemoved(name) {
			r.add(report.Live, fmt.Sprintf("topic %q", name), fmt.Sprintf("Delete topic %q when nothing uses it", name),
				"Deleting it discards its unread events. Until then it uses disk space that the new plan does not count.")
		}
	}
	if before, after := r.getCounts("kafka.brokers"); after < before {
		r.add(report.Restart, "broker", fmt.Sprintf("Remove brokers, or keep them: %d -> %d", before, after),
			"Stopping a broker that still has replicas leaves partitions under-replicated or offline, and can lose events.",
			fmt.Sprintf("The traffic needs %d brokers. To keep all %d, set kafka.brokers to %d.", after, before, before),
			"To remove one, move its replicas with kafka-reassign-partitions.sh, wait for --verify to succeed, and stop it.",
			"Data that was retained at the previous rate must expire first, or the remaining disks can fill up.")
	}
}
