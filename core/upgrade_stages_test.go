package core_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/magiconair/properties"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

const (
	zooKeeperBrokerFile = "-- server.properties --\nbroker.id=1\nzookeeper.connect=zk1:2181/kafka\nlog.dirs=/data\n"
	internalListener    = "listeners=INTERNAL://k1:9092\ninter.broker.listener.name=INTERNAL\n"
	aclAuthorizer       = "authorizer.class.name=kafka.security.authorizer.AclAuthorizer\n"
	scramLogin          = "sasl.enabled.mechanisms=SCRAM-SHA-512\nsasl.mechanism.inter.broker.protocol=SCRAM-SHA-512\n" +
		"listener.name.internal.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required " +
		"username=\"broker\" password=\"scram-tr0ub4dor\";\n"
	keyStore = "listener.name.internal.ssl.keystore.location=/etc/k1.jks\nlistener.name.internal.ssl.keystore.password=store-tr0ub4dor\n"
)

// newUpgradeRequest takes a txtar archive of files, and input names and values in turn. An empty from states no release.
func newUpgradeRequest(t *testing.T, archive, from, to string, inputs ...string) core.UpgradeRequest {
	t.Helper()
	request := core.UpgradeRequest{To: release.Versions{Kafka: release.MustParse(to)}, Inputs: map[string]string{}}
	require.NoError(t, request.Versions.Kafka.UnmarshalText([]byte(from)))
	for _, f := range txtar.Parse([]byte(archive)).Files {
		request.Files = append(request.Files, core.File{Name: f.Name, Text: string(f.Data)})
	}
	for pair := range slices.Chunk(inputs, 2) {
		request.Inputs[pair[0]] = pair[1]
	}
	return request
}

func runUpgrade(t *testing.T, request core.UpgradeRequest) *core.UpgradeResult {
	t.Helper()
	result, err := core.Upgrade(request)
	require.NoError(t, err)
	return result
}

func joinStageIDs(result *core.UpgradeResult) string {
	var ids []string
	for _, stage := range result.Stages {
		ids = append(ids, stage.ID)
	}
	return strings.Join(ids, " ")
}

func findStage(t *testing.T, result *core.UpgradeResult, id string) report.Stage {
	t.Helper()
	index := slices.IndexFunc(result.Stages, func(s report.Stage) bool { return s.ID == id })
	require.GreaterOrEqual(t, index, 0, "no stage %s in %s", id, joinStageIDs(result))
	return result.Stages[index]
}

// parseStageFile reads a file of a stage with an independent parser.
func parseStageFile(t *testing.T, result *core.UpgradeResult, id, name string) map[string]string {
	t.Helper()
	files := findStage(t, result, id).Files
	index := slices.IndexFunc(files, func(f report.StageFile) bool { return f.Name == name })
	require.GreaterOrEqual(t, index, 0, "no file %s in stage %s", name, id)
	return parsePropertiesText(t, files[index].Text)
}

func parsePropertiesText(t *testing.T, text string) map[string]string {
	t.Helper()
	parsed, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(text))
	require.NoError(t, err)
	return parsed.Map()
}

// overlayStage returns files with those of stage replaced or added.
func overlayStage(files []core.File, stage report.Stage) []core.File {
	files = slices.Clone(files)
	for _, f := range core.ListStageFiles(stage) {
		if index := slices.IndexFunc(files, func(other core.File) bool { return other.Name == f.Name }); index >= 0 {
			files[index].Text, files[index].Bytes = f.Text, f.Bytes
		} else {
			files = append(files, f)
		}
	}
	return files
}

// assertStagesPassCheck runs Check on each stage, and requires that it has no error in a file that the stage restarts.
func assertStagesPassCheck(t *testing.T, result *core.UpgradeResult) {
	t.Helper()
	for _, stage := range result.Stages {
		assert.Empty(t, stage.Errors, stage.ID)
		if len(stage.Files) == 0 {
			continue
		}
		checked, err := core.Check(core.CheckRequest{Files: core.ListStageFiles(stage), Versions: stage.Release})
		require.NoError(t, err)
		for _, f := range checked.Findings {
			assert.False(t, f.Severity == report.Error && slices.Contains(stage.Restarts, f.File), "%s: %s: %s", stage.ID, f.File, f.Message)
		}
	}
}

// assertResumes runs assertResumesWith for a user who repeats the source releases, and for one who updates them.
func assertResumes(t *testing.T, request core.UpgradeRequest) {
	t.Helper()
	assertResumesWith(t, request, false)
	assertResumesWith(t, request, true)
}

// assertResumesWith writes the next stage and repeats the request until no stage changes a file.
// Every run must produce the settings of one of the first run's stages, in order.
func assertResumesWith(t *testing.T, request core.UpgradeRequest, updatesVersions bool) {
	t.Helper()
	files := request.Files
	for _, planned := range runUpgrade(t, request).Stages {
		if len(planned.Changed) == 0 {
			continue
		}
		if slices.ContainsFunc(planned.Missing, func(m report.MissingValue) bool { return m.File != "" }) {
			return
		}
		again := runUpgrade(t, request)
		require.NotZero(t, again.Next, "no next stage before %s", planned.ID)
		next := again.Stages[again.Next-1]
		assert.Equal(t, planned.NoReturn, next.NoReturn, planned.ID)
		files, request.Files = overlayStage(files, planned), overlayStage(request.Files, next)
		if updatesVersions {
			request.Versions = next.Release.Or(request.Versions)
		}
		require.Len(t, request.Files, len(files), planned.ID)
		for i, f := range files {
			assert.ElementsMatch(t, normalizeFile(t, f), normalizeFile(t, request.Files[i]), "%s at %s", f.Name, planned.ID)
		}
	}
	assert.Zero(t, runUpgrade(t, request).Next)
}

// normalizeFile returns a config's lines, or the releases that a sluice.yaml states or implies.
func normalizeFile(t *testing.T, f core.File) []string {
	t.Helper()
	if !workload.IsFile(f.Name) {
		return strings.Split(f.Text, "\n")
	}
	parsed, err := workload.Parse(f.Name, f.Text)
	require.NoError(t, err)
	return []string{fmt.Sprint(parsed.Versions().Or(release.Versions{Client: parsed.Kafka.Version}))}
}

func TestUpgradeFixturesPassCheckAndResume(t *testing.T) {
	for directory, prefix := range map[string]string{"upgrade": "want", "upgrades": "upgraded/"} {
		eachArchive(t, directory, prefix, func(t *testing.T, a archiveCase) {
			request, result := a.upgrade(t)
			if result.Counts.Errors == 0 {
				assertStagesPassCheck(t, result)
			}
			switch a.header["resume"] {
			case "":
				assertResumes(t, request)
			case "with updated versions":
				assertResumesWith(t, request, true)
			}
			last := request.Files
			for _, stage := range result.Stages {
				last = overlayStage(last, stage)
			}
			assert.Subset(t, last, result.Files)
		})
	}
}

func TestUpgradeStagesAcrossReleases(t *testing.T) {
	const migration = "start-controllers migration-mode kraft-brokers finalize-migration restart-4.1.0 raise-metadata-4.1"
	for _, c := range []struct{ from, to, extra, expected string }{
		{"0.8.2.2", "2.8.2", "", "restart-2.8.2 raise-protocol raise-format"},
		{"0.10.2.2", "3.9.1", "", "restart-3.9.1 raise-protocol"},
		{"0.10.2.2", "4.1.0", "", "restart-3.9.2 raise-protocol " + migration},
		{"1.1.1", "2.8.2", "inter.broker.protocol.version=0.11.0\nlog.message.format.version=0.10.2\n",
			"restart-2.8.2 raise-protocol raise-format"},
		{"2.8.1", "2.8.2", "", "restart-2.8.2"},
		{"2.8.2", "2.8.2", "inter.broker.protocol.version=2.6\n", "raise-protocol"},
		{"3.9.0", "4.1.0", "", "restart-3.9.2 " + migration},
		{"3.9.1", "4.1.0", "", migration},
		{"", "4.1.0", "inter.broker.protocol.version=2.8-IV1\n", "restart-3.9.2 raise-protocol " + migration},
	} {
		for _, project := range []string{"", "-- sluice.yaml --\nkafka:\n  version: \"" + c.from + "\"\n"} {
			if c.from == "" && project != "" {
				continue
			}
			t.Run(fmt.Sprintf("%s to %s, project %t", c.from, c.to, project != ""), func(t *testing.T) {
				request := newUpgradeRequest(t, zooKeeperBrokerFile+c.extra+project, c.from, c.to, "controllers", "c1,c2,c3")
				if project != "" {
					request.Versions = release.Versions{}
				}
				result := runUpgrade(t, request)
				assert.Equal(t, c.expected, joinStageIDs(result))
				assertStagesPassCheck(t, result)
				assertResumes(t, request)
			})
		}
	}
}

func TestUpgradePinsProtocolAndFormat(t *testing.T) {
	result := runUpgrade(t, newUpgradeRequest(t, zooKeeperBrokerFile, "0.10.2", "2.8.2"))
	for id, expected := range map[string][2]string{
		"restart-2.8.2": {"0.10.2", "0.10.2"}, "raise-protocol": {"2.8", "0.10.2"}, "raise-format": {"2.8", "2.8"},
	} {
		broker := parseStageFile(t, result, id, "server.properties")
		assert.Equal(t, expected, [2]string{broker["inter.broker.protocol.version"], broker["log.message.format.version"]}, id)
	}
	assert.Equal(t, 1, result.Next)
}

func TestUpgradeNeverPinsAGuessedProtocol(t *testing.T) {
	for name, extra := range map[string]string{"no pin": "", "only a format pin": "log.message.format.version=0.10.2\n"} {
		for _, to := range []string{"3.9.2", "4.1.0"} {
			result := runUpgrade(t, newUpgradeRequest(t, zooKeeperBrokerFile+extra, "", to))
			broker := parseStageFile(t, result, "restart-3.9.2", "server.properties")
			assert.Equal(t, "{{CURRENT_PROTOCOL_VERSION}}", broker["inter.broker.protocol.version"], name)
			assert.True(t, result.Stages[0].Incomplete, name)
			assert.NotEqual(t, report.Pass, result.Outcome, name)
		}
	}
}

func TestUpgradePinsEachBrokerAtItsRunningProtocol(t *testing.T) {
	const unpinned = "-- second.properties --\nbroker.id=2\nzookeeper.connect=zk1:2181/kafka\nlog.dirs=/data\n"
	result := runUpgrade(t, newUpgradeRequest(t, zooKeeperBrokerFile+"inter.broker.protocol.version=2.6\n"+unpinned, "2.8.2", "3.9.2"))
	assert.Equal(t, "2.6", parseStageFile(t, result, "restart-3.9.2", "server.properties")["inter.broker.protocol.version"])
	assert.Equal(t, "2.8", parseStageFile(t, result, "restart-3.9.2", "second.properties")["inter.broker.protocol.version"])
}

func TestUpgradeReportsSourceRelease(t *testing.T) {
	for _, c := range []struct {
		stated, extra, from, evidence string
		basis                         report.Basis
	}{
		{"2.8.1", "inter.broker.protocol.version=2.6\n", "2.8.1", "", report.Stated},
		{"", "inter.broker.protocol.version=2.8\n", "2.8.2", "inter.broker.protocol.version=2.8", report.Inferred},
		{"", "log.message.format.version=1.1-IV0\n", "1.1.1", "log.message.format.version=1.1", report.Inferred},
		{"2.3.0", "inter.broker.protocol.version=3.9\n", "3.9.2", "inter.broker.protocol.version=3.9", report.Inferred},
		{"", "", "3.9.2", "", report.Assumed},
	} {
		sources := runUpgrade(t, newUpgradeRequest(t, zooKeeperBrokerFile+c.extra, c.stated, "4.1.0")).Sources
		require.Len(t, sources, 1)
		assert.Equal(t, []any{c.from, c.basis, c.evidence}, []any{sources[0].From.String(), sources[0].Basis, sources[0].Evidence})
	}
}

func TestUpgradeSecuresControllers(t *testing.T) {
	const (
		jaasKey    = "listener.name.controller.plain.sasl.jaas.config"
		plainLogin = "org.apache.kafka.common.security.plain.PlainLoginModule required "
		kerberos   = `com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true ` +
			`keyTab="/etc/k.keytab" principal="kafka/k1@EXAMPLE.NET";`
	)
	for name, c := range map[string]struct {
		protocol, settings string
		inputs             []string
		// shared is expected of brokers and controllers, and own of controllers only.
		shared, own map[string]string
	}{
		"SCRAM under TLS reuses the login": {
			protocol: "SASL_SSL", settings: scramLogin + keyStore + aclAuthorizer + "super.users=User:admin\n",
			shared: map[string]string{
				"sasl.mechanism.controller.protocol": "PLAIN", "listener.name.controller.ssl.keystore.password": "store-tr0ub4dor",
				jaasKey: plainLogin + `username="broker" password="scram-tr0ub4dor" user_broker="scram-tr0ub4dor";`,
			},
			own: map[string]string{"super.users": "User:admin;User:broker", "listener.name.controller.sasl.enabled.mechanisms": "PLAIN"},
		},
		"SCRAM without TLS takes a new password": {
			protocol: "SASL_PLAINTEXT", settings: scramLogin, inputs: []string{"controller-password", `new"tr0ub4dor`},
			shared: map[string]string{jaasKey: plainLogin + `username="broker" password="new\"tr0ub4dor" user_broker="new\"tr0ub4dor";`},
		},
		"PLAIN": {
			protocol: "SASL_PLAINTEXT", settings: aclAuthorizer + "sasl.enabled.mechanisms=PLAIN\nsasl.mechanism.inter.broker.protocol=PLAIN\n" +
				"listener.name.internal.plain.sasl.jaas.config=" + plainLogin + `username="b" password="tr0ub4dor" user_b="tr0ub4dor";` + "\n",
			shared: map[string]string{jaasKey: plainLogin + `username="b" password="tr0ub4dor" user_b="tr0ub4dor";`},
			own:    map[string]string{"super.users": "User:b"},
		},
		"GSSAPI": {
			protocol: "SASL_PLAINTEXT",
			settings: "sasl.kerberos.service.name=kafka\nlistener.name.internal.gssapi.sasl.jaas.config=" + kerberos + "\n",
			shared: map[string]string{
				"sasl.mechanism.controller.protocol": "GSSAPI", "sasl.kerberos.service.name": "kafka",
				"listener.name.controller.gssapi.sasl.jaas.config": kerberos,
			},
		},
		"mutual TLS": {
			protocol: "SSL", settings: keyStore + aclAuthorizer + "listener.name.internal.ssl.client.auth=required\n",
			inputs: []string{"node-principals", "User:CN=k1;User:CN=c1"},
			shared: map[string]string{"listener.name.controller.ssl.client.auth": "required"},
			own:    map[string]string{"super.users": "User:CN=k1;User:CN=c1"},
		},
		"ZooKeeper with TLS and ACLs, and a custom authorizer": {
			protocol: "PLAINTEXT", settings: "zookeeper.set.acl=true\nzookeeper.ssl.client.enable=true\npassword.encoder.secret=tr0ub4dor\n" +
				"zookeeper.clientCnxnSocket=org.apache.zookeeper.ClientCnxnSocketNetty\n" +
				"authorizer.class.name=net.example.Authorizer\nexample.policy.url=https://policy\nsuper.users=User:ANONYMOUS\n",
			shared: map[string]string{
				"zookeeper.connect": "zk1:2181/kafka", "zookeeper.set.acl": "true", "zookeeper.ssl.client.enable": "true",
				"password.encoder.secret": "tr0ub4dor", "authorizer.class.name": "net.example.Authorizer", "example.policy.url": "https://policy",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := zooKeeperBrokerFile + internalListener + "listener.security.protocol.map=INTERNAL:" + c.protocol + "\n" + c.settings
			request := newUpgradeRequest(t, files, "2.8.2", "4.1.0", append(c.inputs, "controllers", "c1,c2,c3")...)
			result := runUpgrade(t, request)
			controller := parseStageFile(t, result, "migration-mode", "controller-3001.properties")
			broker := parseStageFile(t, result, "migration-mode", "server.properties")
			assert.Subset(t, broker, c.shared)
			assert.Subset(t, controller, c.shared)
			assert.Subset(t, controller, c.own)
			assert.Subset(t, controller, map[string]string{
				"listeners": "CONTROLLER://c2:9093", "log.dirs": "/var/lib/kafka-controller",
				"listener.security.protocol.map": "INTERNAL:" + c.protocol + ",CONTROLLER:" + c.protocol,
			})
			assert.False(t, findStage(t, result, "restart-4.1.0").Incomplete)
			assertStagesPassCheck(t, result)
			assertResumes(t, request)
			result.Files = nil
			for i := range result.Stages {
				result.Stages[i].Files = nil
			}
			assert.NotContains(t, fmt.Sprintf("%+v", *result), "tr0ub4dor")
		})
	}
}

func TestUpgradeAsksBeforeMakingAnonymousASuperUser(t *testing.T) {
	const files = zooKeeperBrokerFile + aclAuthorizer + "super.users=User:admin\n"
	result := runUpgrade(t, newUpgradeRequest(t, files, "3.9.1", "4.1.0", "controllers", "c1"))
	assert.Equal(t, "User:admin;{{NODE_PRINCIPALS}}",
		parseStageFile(t, result, "start-controllers", "controller-3000.properties")["super.users"])
	assert.True(t, result.Stages[0].Incomplete)
}

func TestUpgradeJoinsBrokersFromSeveralDirectories(t *testing.T) {
	files := "-- k1/server.properties --\nbroker.id=1\nzookeeper.connect=zk1:2181,zk2:2181\nlog.dirs=/a,/b\n" +
		"-- k2/server.properties --\nzookeeper.connect=zk2:2181,zk1:2181\nlog.dirs=/data\n" +
		"-- app/producer.properties --\nbootstrap.servers=k1:9092\n"
	request := newUpgradeRequest(t, files, "2.8.2", "4.1.0", "controllers", "c1")
	result := runUpgrade(t, request)
	assert.Regexp(t, "^restart-3.9.2 raise-protocol clients start-controllers ", joinStageIDs(result))
	assert.Equal(t, []string{"k1/controller-3000.properties"}, findStage(t, result, "start-controllers").Changed)
	assert.Equal(t, "broker-id:k2/server.properties", findStage(t, result, "migration-mode").Missing[0].Input)

	request.Inputs["broker-id:k2/server.properties"] = "1004"
	result = runUpgrade(t, request)
	expected := map[string]string{"broker.id": "1004", "broker.id.generation.enable": "false"}
	assert.Subset(t, parseStageFile(t, result, "migration-mode", "k2/server.properties"), expected)
	assert.Equal(t, "1004", parseStageFile(t, result, "kraft-brokers", "k2/server.properties")["node.id"])
	assertStagesPassCheck(t, result)
	assertResumes(t, request)
}

func TestUpgradeMigratesScalaConsumerOffsets(t *testing.T) {
	const consumer = "-- consumer.properties --\nzookeeper.connect=zk1:2181/kafka\ngroup.id=reports\nauto.offset.reset=smallest\n"
	for _, from := range []string{"0.8.1.1", "0.8.2.2", "0.10.2.2"} {
		files := zooKeeperBrokerFile + "host.name=k1\n" + consumer
		request := newUpgradeRequest(t, files, from, "2.8.2")
		result := runUpgrade(t, request)
		assert.Equal(t, "restart-2.8.2 raise-protocol migrate-offsets clients raise-format", joinStageIDs(result))
		expected := map[string]string{"offsets.storage": "kafka", "dual.commit.enabled": "true", "zookeeper.connect": "zk1:2181/kafka"}
		assert.Subset(t, parseStageFile(t, result, "migrate-offsets", "consumer.properties"), expected)
		assert.True(t, findStage(t, result, "migrate-offsets").Release.Client.AtLeast("0.8.2"))
		assertStagesPassCheck(t, result)
		assertResumes(t, request)
		assertResumes(t, newUpgradeRequest(t, files+"-- sluice.yaml --\nkafka:\n  version: "+from+"\n", "", "2.8.2"))
	}
	result := runUpgrade(t, newUpgradeRequest(t, consumer+"offsets.storage=kafka\n", "0.10.2.2", "2.8.2"))
	assert.NotContains(t, joinStageIDs(result), "migrate-offsets")
	result = runUpgrade(t, newUpgradeRequest(t, consumer, "0.10.2.2", "2.8.2", "brokers", "k1:9092,k2:9092"))
	assert.Equal(t, "k1:9092,k2:9092", parseStageFile(t, result, "clients", "consumer.properties")["bootstrap.servers"])
}

func TestUpgradeQuotesCommandArguments(t *testing.T) {
	files := zooKeeperBrokerFile + internalListener + "listener.security.protocol.map=INTERNAL:SSL\n" + keyStore
	result := runUpgrade(t, newUpgradeRequest(t, files, "3.9.1", "4.1.0",
		"controllers", "7@c1:9999", "cluster-id", "-kU3OEVBNTcwNTJENDM2Qg", "command-config", "/etc/my $admin.properties"))
	assert.Equal(t, []string{"kafka-storage.sh format --cluster-id=-kU3OEVBNTcwNTJENDM2Qg --config controller-7.properties"},
		findStage(t, result, "start-controllers").Commands)
	assert.Equal(t,
		[]string{"kafka-features.sh --bootstrap-server k1:9092 --command-config '/etc/my $admin.properties' upgrade --release-version 4.1"},
		findStage(t, result, "raise-metadata-4.1").Commands)
	assert.Empty(t, result.Needs)
}

func TestUpgradeRejectsInvalidInputs(t *testing.T) {
	const secondCluster = "-- other.properties --\nbroker.id=1\nzookeeper.connect=zk9:2181\nlog.dirs=/data\n"
	for _, c := range []struct{ name, value, extraFiles string }{
		{"controllers", "c1,c1", ""}, {"controllers", "1@c1", ""}, {"controllers", "c1:port", ""}, {"controllers", "c1", secondCluster},
		{"cluster-id", "short", ""}, {"controller-password", "a\nb", ""}, {"controller-log-dir", "relative", ""},
		{"broker-id:missing.properties", "1001", ""}, {"unknown", "x", ""},
	} {
		_, err := core.Upgrade(newUpgradeRequest(t, zooKeeperBrokerFile+c.extraFiles, "3.9.1", "4.1.0", c.name, c.value))
		errs := workload.ErrorsOf(err)
		require.Len(t, errs, 1, c)
		assert.Equal(t, "inputs."+c.name, errs[0].Path)
	}
}

func TestUpgradeReportsAStageThatFailsCheck(t *testing.T) {
	// Kafka 3.9 rejects the value, and the last stage has removed the key.
	result := runUpgrade(t, newUpgradeRequest(t, zooKeeperBrokerFile+"zookeeper.session.timeout.ms=soon\n", "2.8.2", "4.1.0"))
	require.NotEmpty(t, result.Stages[0].Errors)
	assert.Equal(t, "kafka/wrong-type", result.Stages[0].Errors[0].Rule)
	assert.Equal(t, "kafka/wrong-type", result.Findings[0].Rule)
	assert.Empty(t, findStage(t, result, "restart-4.1.0").Errors)
}

func TestUpgradeFromZeroSevenToKRaft(t *testing.T) {
	const broker = "-- server.properties --\nbrokerid=1\nhostname=k1\nlog.dir=/srv/kafka\nzk.connect=zk1:2181\n"
	request := newUpgradeRequest(t, broker, "0.7.2", "4.1.0", "controllers", "c1", "cluster-id", "MkU3OEVBNTcwNTJENDM2Qg")
	result := runUpgrade(t, request)
	assert.Equal(t, []string{"controller-3000.properties", "server.properties"}, result.Stages[0].Restarts)
	assert.Len(t, result.Stages[0].Commands, 2)
	assert.NotContains(t, parseStageFile(t, result, "new-cluster", "controller-3000.properties"), "zookeeper.metadata.migration.enable")
	assertStagesPassCheck(t, result)
	assertResumes(t, request)
}

func TestUpgradeWithoutNodesHasAStage(t *testing.T) {
	request := newUpgradeRequest(t, "-- topic.properties --\nmessage.timestamp.difference.max.ms=1000\nretention.ms=5000\n", "", "4.0.0")
	result := runUpgrade(t, request)
	assert.Equal(t, "1000", parseStageFile(t, result, "remaining-files", "topic.properties")["message.timestamp.before.max.ms"])
	assertResumes(t, request)
}

func TestUpgradeReportsAWithheldEdit(t *testing.T) {
	const files = "-- kafka.env --\nKAFKA_BROKER_ID=1\nKAFKA_LOG_DIRS=/data\nKAFKA_ZOOKEEPER_CONNECT=zk1:2181\n" +
		"MANAGER_ZK=${KAFKA_ZOOKEEPER_CONNECT}\n"
	result := runUpgrade(t, newUpgradeRequest(t, files, "3.9.1", "4.1.0", "controllers", "c1"))
	assert.False(t, findStage(t, result, "migration-mode").Incomplete)
	stage := findStage(t, result, "kraft-brokers")
	assert.True(t, stage.Incomplete)
	require.Len(t, stage.Missing, 1)
	assert.Contains(t, stage.Missing[0].Message, "MANAGER_ZK")
	assert.Contains(t, stage.Files[0].Text, "KAFKA_ZOOKEEPER_CONNECT=zk1:2181\n")
	assert.Contains(t, result.Needs, stage.Missing[0].Message)
}
