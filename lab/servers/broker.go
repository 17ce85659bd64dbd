// Package servers starts real brokers, Flume agents and HDFS inside the lab's namespace.
package servers

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/magiconair/properties"

	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/lab/rig"
)

// startTimeout is generous, since the lab may share its machine.
const startTimeout = 3 * time.Minute

const clusterID = "c2x1aWNlLWxhYi0wMDAwMQ"

// Settings are keys and their values.
type Settings map[string]string

// With returns the settings with others laid over them. An empty value removes its key.
func (s Settings) With(others Settings) Settings {
	merged := Settings{}
	maps.Copy(merged, s)
	for key, value := range others {
		if merged[key] = value; value == "" {
			delete(merged, key)
		}
	}
	return merged
}

// String gives the settings as a properties file.
func (s Settings) String() string {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(s)) {
		fmt.Fprintf(&text, "%s=%s\n", key, strings.ReplaceAll(s[key], `\`, `\\`))
	}
	return text.String()
}

// ParseSettings reads a properties file.
func ParseSettings(text string) (Settings, error) {
	parsed, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(text))
	if err != nil {
		return nil, err
	}
	return parsed.Map(), nil
}

// Broker is a running Kafka node.
type Broker struct {
	*rig.Process
	// Address is the first listener's, for bootstrap.servers.
	Address string
	// JVM has the release's broker and clients.
	JVM      rig.JVM
	Settings Settings
	version  release.Version
}

// StartBroker starts a cluster of one, with the given settings laid over a working config. It uses
// KRaft from 3.3 on. Before that it starts ZooKeeper too, unless zookeeper.connect is given.
func StartBroker(version string, settings Settings) (*Broker, error) {
	if settings["zookeeper.connect"] == "" && release.MustParse(version).Before("3.3") {
		zooKeeper, err := StartZooKeeper(version)
		if err != nil {
			return nil, err
		}
		settings = settings.With(Settings{"zookeeper.connect": zooKeeper.Address})
	}
	nodes, err := ClusterSettings(version, 1, settings["zookeeper.connect"])
	if err != nil {
		return nil, err
	}
	brokers, err := StartCluster(version, nodes[0].With(settings))
	return brokers[0], err
}

// ClusterSettings returns a working config for each node of a small cluster: on ZooKeeper if its
// address is given, or else on KRaft with the first node as the controller.
func ClusterSettings(version string, count int, zooKeeper string) ([]Settings, error) {
	controller := rig.Address(rig.FreePort())
	var nodes []Settings
	for id := 1; id <= count; id++ {
		dir, err := rig.Scratch("kafka-data")
		if err != nil {
			return nil, err
		}
		port := rig.FreePort()
		node := Settings{
			"log.dirs": dir, "listeners": "PLAINTEXT://" + rig.Address(port),
			"offsets.topic.replication.factor": "1", "offsets.topic.num.partitions": "1", "group.initial.rebalance.delay.ms": "0",
			"transaction.state.log.replication.factor": "1", "transaction.state.log.min.isr": "1", "transaction.state.log.num.partitions": "1",
			"log.cleaner.dedupe.buffer.size": "2097152",
		}
		if zooKeeper != "" {
			node["broker.id"], node["zookeeper.connect"] = strconv.Itoa(id), zooKeeper
		} else {
			node = node.With(Settings{
				"node.id": strconv.Itoa(id), "process.roles": "broker", "controller.quorum.voters": "1@" + controller,
				"controller.listener.names": "CONTROLLER", "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT",
			})
			if id == 1 {
				node["process.roles"] += ",controller"
				node["listeners"] += ",CONTROLLER://" + controller
			}
		}
		if release.MustParse(version).Before("0.9") {
			node = node.With(Settings{"listeners": "", "host.name": "127.0.0.1", "port": strconv.Itoa(port)})
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

var brokerStarted = regexp.MustCompile(`Kafka Server started|\[Kafka ?Server[^\]]*\],? [sS]tarted`)

// WaitForKafka waits until a broker or controller logs that it has started.
func WaitForKafka(process *rig.Process, timeout time.Duration) error {
	return process.Await("the broker", timeout, func() bool { return brokerStarted.MatchString(process.Log()) })
}

// StartCluster starts one node for each config, exactly as given, and waits for all. KRaft storage
// is formatted if it is new. The slice is as long as nodes even on an error, so that the log of a
// node that refused its config can be read.
func StartCluster(version string, nodes ...Settings) ([]*Broker, error) {
	return StartClusterWith(version, nil, nodes...)
}

// StartClusterWith is StartCluster with JVM flags.
func StartClusterWith(version string, flags []string, nodes ...Settings) ([]*Broker, error) {
	brokers := make([]*Broker, len(nodes))
	jvm, err := rig.Kafka(version)
	if err != nil {
		return brokers, err
	}
	// A broker waits only a minute for its controller, so all are formatted before any starts.
	files := make([]string, len(nodes))
	for i, settings := range nodes {
		if files[i], err = prepareBroker(jvm, settings); err != nil {
			return brokers, err
		}
	}
	for i, settings := range nodes {
		if brokers[i], err = launchBroker(jvm.With(flags...), files[i], settings); err != nil {
			return brokers, err
		}
		brokers[i].version = release.MustParse(version)
	}
	for _, broker := range brokers {
		if err := WaitForKafka(broker.Process, startTimeout); err != nil {
			return brokers, err
		}
	}
	return brokers, nil
}

// prepareBroker writes a node's config, formats its KRaft storage, and returns the config's path.
func prepareBroker(jvm rig.JVM, settings Settings) (string, error) {
	file, err := ScratchFile("server.properties", settings.String())
	if err == nil && settings["process.roles"] != "" {
		format := jvm.With("-Dlab.log.level=OFF").Command("kafka.tools.StorageTool", "format", "--ignore-formatted", "--cluster-id", clusterID, "--config", file)
		_, err = rig.Output(format, nil)
	}
	return file, err
}

func launchBroker(jvm rig.JVM, file string, settings Settings) (*Broker, error) {
	process, err := rig.Start("kafka", jvm.Command("kafka.Kafka", file))
	if err != nil {
		return nil, err
	}
	address := "127.0.0.1:" + settings["port"]
	if listeners := settings["listeners"]; listeners != "" {
		first, _, _ := strings.Cut(listeners, ",")
		address = "127.0.0.1" + first[strings.LastIndex(first, ":"):]
	}
	return &Broker{Process: process, Address: address, JVM: jvm, Settings: settings}, nil
}

// CreateTopic creates a topic. From Kafka 0.10.1 on it also waits for the leaders.
func (b *Broker) CreateTopic(name string, partitions, replicas int, settings Settings) error {
	if b.version.Before("0.10.1") {
		args := []string{"--create", "--zookeeper", b.Settings["zookeeper.connect"], "--topic", name,
			"--partitions", strconv.Itoa(partitions), "--replication-factor", strconv.Itoa(replicas)}
		for key, value := range settings {
			args = append(args, "--config", key+"="+value)
		}
		_, err := rig.Output(b.JVM.Command("kafka.admin.TopicCommand", args...), []byte("y\n"))
		return err
	}
	// This client speaks to every broker from 0.10.1 to 4.x.
	jvm, err := rig.Kafka("3.9.1")
	if err != nil {
		return err
	}
	_, err = jvm.With("-Dlab.log.level=OFF").Probe("CreateTopic", []byte(settings.String()), b.Address, name, strconv.Itoa(partitions), strconv.Itoa(replicas))
	return err
}

// ZooKeeper is a running server.
type ZooKeeper struct {
	*rig.Process
	Address string
}

// StartZooKeeper starts the ZooKeeper that a Kafka release bundles.
func StartZooKeeper(kafkaVersion string) (*ZooKeeper, error) {
	jvm, err := rig.Kafka(kafkaVersion)
	if err != nil {
		return nil, err
	}
	return StartZooKeeperOn(jvm, rig.FreePort())
}

// StartZooKeeperOn starts the ZooKeeper on jvm's classpath, with jvm's flags, on a given port.
func StartZooKeeperOn(jvm rig.JVM, port int) (*ZooKeeper, error) {
	dir, err := rig.Scratch("zookeeper-data")
	if err != nil {
		return nil, err
	}
	jvm = jvm.With("-Xmx128m", "-Dzookeeper.admin.enableServer=false", "-Dzookeeper.jmx.log4j.disable=true", "-Dzookeeper.forceSync=no", "-Dzookeeper.preAllocSize=1024")
	process, err := rig.Start("zookeeper", jvm.Command("org.apache.zookeeper.server.ZooKeeperServerMain", strconv.Itoa(port), dir))
	if err != nil {
		return nil, err
	}
	return &ZooKeeper{process, rig.Address(port)}, process.AwaitPort(port, startTimeout)
}

// ScratchFile writes a file into a scratch folder of its own, and returns its path.
func ScratchFile(name, text string) (string, error) {
	dir, err := rig.Scratch("config")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, name)
	return path, os.WriteFile(path, []byte(text), 0o644)
}
