package upgrades

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/lab/rig"
	"github.com/sluice/sluice/lab/servers"
)

// The files use fixed loopback ports and /proc/self/cwd, so that they run unedited and are the same in every run.
const (
	securedBroker = `-- broker-%[1]d.properties --
%[2]s
listeners=INTERNAL://127.0.0.1:1909%[1]d,CLIENT://127.0.0.1:2909%[1]d
listener.security.protocol.map=INTERNAL:SASL_SSL,CLIENT:SASL_SSL
inter.broker.listener.name=INTERNAL
sasl.enabled.mechanisms=SCRAM-SHA-512
sasl.mechanism.inter.broker.protocol=SCRAM-SHA-512
listener.name.internal.scram-sha-512.sasl.jaas.config=%[3]s required username="broker" password="broker-secret";
listener.name.client.scram-sha-512.sasl.jaas.config=%[3]s required;
listener.name.internal.ssl.keystore.location=/proc/self/cwd/keystore.jks
listener.name.internal.ssl.keystore.password=keystore-secret
listener.name.client.ssl.keystore.location=/proc/self/cwd/keystore.jks
listener.name.client.ssl.keystore.password=keystore-secret
ssl.truststore.location=/proc/self/cwd/keystore.jks
ssl.truststore.password=keystore-secret
authorizer.class.name=kafka.security.auth.SimpleAclAuthorizer
super.users=User:broker;User:admin
zookeeper.connect=127.0.0.1:2181/kafka
zookeeper.set.acl=true
zookeeper.session.timeout.ms=60000
default.replication.factor=3
min.insync.replicas=2
auto.create.topics.enable=false
offsets.topic.num.partitions=1
log.cleaner.dedupe.buffer.size=2097152
`
	scramModule = "org.apache.kafka.common.security.scram.ScramLoginModule"
	adminConfig = "security.protocol=SASL_SSL\nsasl.mechanism=SCRAM-SHA-512\n" +
		"sasl.jaas.config=" + scramModule + " required username=\"admin\" password=\"admin-secret\";\n" +
		"ssl.truststore.location=keystore.jks\nssl.truststore.password=keystore-secret\n"
	zooKeeperJAAS = `Server { org.apache.zookeeper.server.auth.DigestLoginModule required user_kafka="zookeeper-secret"; };
Client { org.apache.zookeeper.server.auth.DigestLoginModule required username="kafka" password="zookeeper-secret"; };
`
	clientAddresses = "127.0.0.1:29091,127.0.0.1:29092,127.0.0.1:29093"
)

// newSecuredMigrationTrial has three brokers with SCRAM, TLS and ACLs. The second has two log directories, the third a generated id.
func newSecuredMigrationTrial() trial {
	t := trial{name: "kafka-2.8-secured-to-4", from: kafka("2.8.2"), to: kafka("4.4.0"), prove: migrateSecuredCluster}
	for index, own := range []string{
		"broker.id=1\nlog.dirs=/proc/self/cwd/data-1",
		"broker.id=2\nlog.dirs=/proc/self/cwd/data-2a,/proc/self/cwd/data-2b",
		"broker.id=-1\nlog.dirs=/proc/self/cwd/data-3",
	} {
		t.files += fmt.Sprintf(securedBroker, index+1, own, scramModule)
	}
	t.inputs = map[string]string{
		"controllers": "127.0.0.1:9191,127.0.0.1:9192,127.0.0.1:9193", "controller-log-dir": "/proc/self/cwd/metadata",
		"cluster-id": recordedClusterID, "command-config": "admin.properties", "broker-id:broker-3.properties": generatedID,
	}
	return t
}

// migrateSecuredCluster runs every stage from the generated files and commands, unedited, while a producer sends with acks=all.
func migrateSecuredCluster(o outcome) error {
	rig.OwnSessions = true
	defer func() { rig.OwnSessions = false }()
	d, err := newDeployment(func(text string) string { return text })
	if err != nil {
		return err
	}
	if err := startSecuredCluster(d, o); err != nil {
		return err
	}
	clients, err := startWorkload(d, o.from.Kafka.String())
	if err != nil {
		return err
	}
	d.waitUntilHealthy = func() error { return clients.call("wait", &struct{}{}) }
	stages, err := planWithClusterID(o, filepath.Join(d.directory, "data-1"))
	if err != nil {
		return err
	}
	var measurements []stageMeasurement
	for _, stage := range append([]report.Stage{{ID: "before", Release: o.from}}, stages...) {
		measurement, err := measureStage(d, clients, stage)
		if err != nil {
			return fmt.Errorf("stage %s: %w", stage.ID, err)
		}
		measurements = append(measurements, measurement)
	}
	if err := verifyMetadataVersion(d, o.to.Kafka.String()); err != nil {
		return err
	}
	text, err := json.MarshalIndent(measurements, "", "  ")
	if err != nil {
		return err
	}
	return rig.Write(securedMigrationResults, append(text, '\n'))
}

func measureStage(d *deployment, clients *workload, stage report.Stage) (stageMeasurement, error) {
	m := stageMeasurement{Stage: stage.ID, Release: stage.Release.Kafka.String()}
	if len(stage.Errors) > 0 {
		return m, fmt.Errorf("its files fail check: %s", stage.Errors[0].Message)
	}
	d.restartCount = 0
	if err := inOrder(func() error { return d.runStage(stage) }, func() error { return clients.call("measure", &m) }); err != nil {
		return m, err
	}
	m.RestartCount = d.restartCount
	log.Printf("%+v", m)
	for name, node := range d.nodes {
		if node.Exited() {
			return m, fmt.Errorf("the node of %s has exited", name)
		}
	}
	if m.LostCount > 0 || m.DeniedCount != m.AttemptCount {
		return m, fmt.Errorf("%d acknowledged records are lost, and %d of %d requests were denied", m.LostCount, m.DeniedCount, m.AttemptCount)
	}
	return m, nil
}

func verifyMetadataVersion(d *deployment, version string) error {
	output, err := d.runCommand(version, "kafka-features.sh --bootstrap-server 127.0.0.1:29091 --command-config admin.properties describe")
	if err != nil {
		return err
	}
	expected := version[:strings.LastIndex(version, ".")]
	if !regexp.MustCompile(`metadata\.version.*FinalizedVersionLevel: ` + regexp.QuoteMeta(expected) + `-IV`).Match(output) {
		return fmt.Errorf("metadata.version is not %s:\n%s", expected, output)
	}
	return nil
}

// startSecuredCluster creates the certificate, ZooKeeper with SASL and the SCRAM users, and starts the brokers.
func startSecuredCluster(d *deployment, o outcome) error {
	jvm, err := rig.Kafka(o.from.Kafka.String())
	if err != nil {
		return err
	}
	zooKeeperJVM, err := rig.Kafka("3.9.2")
	if err != nil {
		return err
	}
	d.nodeFlags = []string{"-Djava.security.auth.login.config=" + filepath.Join(d.directory, "zookeeper.jaas")}
	runProgram := func(command *exec.Cmd) error {
		command.Dir = d.directory
		_, err := rig.Output(command, nil)
		return err
	}
	steps := []func() error{
		func() error { return d.writeFile("admin.properties", adminConfig) },
		func() error { return d.writeFile("zookeeper.jaas", zooKeeperJAAS) },
		func() error {
			return runProgram(exec.Command(filepath.Join(jvm.Home, "bin", "keytool"), "-genkeypair", "-keyalg", "RSA", "-dname", "CN=kafka",
				"-ext", "SAN=ip:127.0.0.1,dns:localhost", "-keystore", "keystore.jks", "-storetype", "JKS",
				"-storepass", "keystore-secret", "-keypass", "keystore-secret"))
		},
		func() error {
			provider := "-Dzookeeper.authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider"
			_, err := servers.StartZooKeeperOn(zooKeeperJVM.With(provider).With(d.nodeFlags...), 2181)
			return err
		},
		func() error {
			return runProgram(jvm.Command("org.apache.zookeeper.ZooKeeperMain", "-server", "127.0.0.1:2181", "create", "/kafka", "kafka"))
		},
	}
	for _, user := range []string{"broker", "admin", "application", "unauthorized"} {
		steps = append(steps, func() error {
			return runProgram(jvm.With(d.nodeFlags...).Command("kafka.admin.ConfigCommand", "--zookeeper", "127.0.0.1:2181/kafka", "--alter",
				"--entity-type", "users", "--entity-name", user, "--add-config", "SCRAM-SHA-512=[password="+user+"-secret]"))
		})
	}
	return inOrder(append(steps, func() error {
		return d.startGivenNodes(o, "broker-1.properties", "broker-2.properties", "broker-3.properties")
	})...)
}

// workload is a running UpgradeWorkload, which answers each command line with one line of JSON.
type workload struct {
	process   *rig.Process
	stdin     io.Writer
	callCount int
}

func startWorkload(d *deployment, version string) (*workload, error) {
	jvm, err := rig.Kafka(version)
	if err != nil {
		return nil, err
	}
	if jvm, err = jvm.Compile("UpgradeWorkload"); err != nil {
		return nil, err
	}
	command := jvm.With("-Xmx256m", "-Dlab.log.level=ERROR").Command("UpgradeWorkload", clientAddresses, "admin.properties")
	command.Dir = d.directory
	w := &workload{}
	if w.stdin, err = command.StdinPipe(); err != nil {
		return nil, err
	}
	w.process, err = rig.Start("workload", command)
	return w, err
}

func (w *workload) call(command string, response any) error {
	if _, err := fmt.Fprintln(w.stdin, command); err != nil {
		return err
	}
	w.callCount++
	var line string
	err := w.process.Await("the response to "+command, stageTimeout, func() (isComplete bool) {
		_, rest, _ := strings.Cut(w.process.Log(), fmt.Sprintf("response %d ", w.callCount))
		line, _, isComplete = strings.Cut(rest, "\n")
		return isComplete
	})
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(line), response)
}
