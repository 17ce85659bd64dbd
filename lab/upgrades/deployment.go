package upgrades

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/lab/rig"
	"github.com/sluice/sluice/lab/servers"
)

const (
	// recordedClusterID replaces the random id of a run in its record. Only commands contain the id.
	recordedClusterID = "c2x1aWNlLWxhYi0wMDAwMQ"
	stageTimeout      = 6 * time.Minute
)

// deployment runs the nodes of a cluster from files in one working directory, and executes stages on them.
type deployment struct {
	directory string
	// localize maps the addresses and paths in files and commands to this run's.
	localize func(string) string
	// nodes has each running node by its file name.
	nodes     map[string]*rig.Process
	nodeFlags []string
	// waitUntilHealthy runs after each restart. It may be nil.
	waitUntilHealthy func() error
	restartCount     int
}

func newDeployment(localize func(string) string) (*deployment, error) {
	directory, err := rig.Scratch("deployment")
	return &deployment{directory: directory, localize: localize, nodes: map[string]*rig.Process{}}, err
}

// planWithClusterID repeats o's upgrade with the cluster id in a broker's logDirectory.
func planWithClusterID(o outcome, logDirectory string) ([]report.Stage, error) {
	text, err := os.ReadFile(filepath.Join(logDirectory, "meta.properties"))
	if err != nil {
		return nil, err
	}
	meta, err := servers.ParseSettings(string(text))
	if err != nil {
		return nil, err
	}
	t := o.trial
	t.inputs = maps.Clone(t.inputs)
	t.inputs["cluster-id"] = meta["cluster.id"]
	live, err := t.upgrade()
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(o.Stages, live.Stages, func(a, b report.Stage) bool { return a.Diff == b.Diff }) {
		return nil, errors.New("the stage files depend on the cluster id, so the record would differ from what runs")
	}
	return live.Stages, nil
}

func (d *deployment) writeFile(name, text string) error {
	return os.WriteFile(filepath.Join(d.directory, name), []byte(d.localize(text)), 0o600)
}

// startGivenNodes starts the named files as they are before the upgrade.
func (d *deployment) startGivenNodes(o outcome, names ...string) error {
	for _, name := range names {
		if err := d.writeFile(name, o.before[name]); err != nil {
			return err
		}
	}
	return d.startNodes(o.from.Kafka.String(), names)
}

// startNodes starts all nodes before it waits for any, since controllers need a quorum.
func (d *deployment) startNodes(version string, names []string) error {
	jvm, err := rig.Kafka(version)
	if err != nil {
		return err
	}
	for _, name := range names {
		command := jvm.With("-Xmx320m").With(d.nodeFlags...).Command("kafka.Kafka", name)
		command.Dir = d.directory
		if d.nodes[name], err = rig.Start(name+"-"+version, command); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := servers.WaitForKafka(d.nodes[name], stageTimeout); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// runStage writes the stage's files, runs its commands, starts its new nodes and restarts the others one at a time.
func (d *deployment) runStage(stage report.Stage) error {
	log.Printf("stage %s", stage.ID)
	if stage.Incomplete {
		return fmt.Errorf("the stage is incomplete: %v", stage.Missing)
	}
	for _, f := range stage.Files {
		if err := d.writeFile(f.Name, f.Text); err != nil {
			return err
		}
	}
	version := stage.Release.Kafka.String()
	for _, command := range stage.Commands {
		if _, err := d.runCommand(version, command); err != nil {
			return err
		}
	}
	newNodes := slices.DeleteFunc(slices.Clone(stage.Restarts), func(name string) bool { return d.nodes[name] != nil })
	if err := d.startNodes(version, newNodes); err != nil {
		return err
	}
	for _, name := range stage.Restarts {
		if slices.Contains(newNodes, name) {
			continue
		}
		if err := d.restartNode(version, name); err != nil {
			return err
		}
	}
	if stage.ID == "migration-mode" {
		return d.waitForMigration(stage.Restarts[0])
	}
	return nil
}

func (d *deployment) restartNode(version, name string) error {
	log.Printf("restarting %s on %s", name, version)
	d.nodes[name].Stop()
	d.restartCount++
	if err := d.startNodes(version, []string{name}); err != nil || d.waitUntilHealthy == nil {
		return err
	}
	return d.waitUntilHealthy()
}

func (d *deployment) waitForMigration(broker string) error {
	return d.nodes[broker].Await("the migration", stageTimeout, func() bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(d.nodes)), func(node *rig.Process) bool {
			return strings.Contains(node.Log(), "Completed migration of metadata from ZooKeeper to KRaft")
		})
	})
}

// toolClasses has the main class of each script in Kafka's bin directory that the trials use. Maven Central has only the jars.
var toolClasses = map[string]string{
	"kafka-storage.sh":         "kafka.tools.StorageTool",
	"kafka-features.sh":        "org.apache.kafka.tools.FeatureCommand",
	"kafka-consumer-groups.sh": "org.apache.kafka.tools.consumer.group.ConsumerGroupCommand",
	"zookeeper-shell.sh":       "org.apache.zookeeper.ZooKeeperMain -server",
}

// runCommand runs a shell line in the working directory, with a release's scripts on the PATH.
func (d *deployment) runCommand(version, line string) ([]byte, error) {
	jvm, err := rig.Kafka(version)
	if err != nil {
		return nil, err
	}
	if script, _, _ := strings.Cut(line, " "); strings.HasPrefix(toolClasses[script], "org.apache.kafka.tools.") {
		tools, err := rig.Maven("org.apache.kafka:kafka-tools:" + version)
		if err != nil {
			return nil, err
		}
		jvm.Classpath = slices.Concat(jvm.Classpath, tools)
	}
	bin, err := rig.Scratch("bin")
	if err != nil {
		return nil, err
	}
	for name, class := range toolClasses {
		script := fmt.Sprintf("#!/bin/sh\nexec \"$JAVA\" -Xmx256m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC %s \"$@\"\n", class)
		if err := os.WriteFile(filepath.Join(bin, name), []byte(script), 0o700); err != nil {
			return nil, err
		}
	}
	command := exec.Command("/bin/sh", "-c", d.localize(line))
	command.Dir = d.directory
	command.Env = []string{"PATH=" + bin, "JAVA=" + filepath.Join(jvm.Home, "bin", "java"), "CLASSPATH=" + jvm.Classpath.String()}
	output, err := rig.Output(command, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", line, err, output)
	}
	return output, nil
}
