package core_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

const zooKeeperSourceFile = `-- flume.conf --
a.sources=s
a.channels=c
a.sinks=k
a.sources.s.type=org.apache.flume.source.kafka.KafkaSource
a.sources.s.zookeeperConnect=zk1:2181/kafka
a.sources.s.topic=orders
a.sources.s.groupId=flume
a.sources.s.channels=c
a.channels.c.type=file
a.sinks.k.type=null
a.sinks.k.channel=c
`

func TestUpgradeDetachesAgentsFromZooKeeperBeforeTheMigration(t *testing.T) {
	for source, expected := range map[string]string{"1.6": "agents detach-agents start", "1.11": "protocol detach-agents start"} {
		request := newUpgradeRequest(t, zooKeeperBrokerFile+zooKeeperSourceFile, "2.8", "4.1", "controllers", "c1", "brokers", "k1:9092")
		request.Versions.Flume, request.To.Flume = release.MustParse(source), release.MustParse("1.11")
		result := runUpgrade(t, request)
		assert.Contains(t, joinStageIDs(result), expected)
		assert.Contains(t, parseStageFile(t, result, "raise-protocol", "flume.conf"), "a.sources.s.zookeeperConnect")
		if source == "1.6" {
			assert.Contains(t, parseStageFile(t, result, "agents", "flume.conf"), "a.sources.s.zookeeperConnect")
		}
		detached := parseStageFile(t, result, "detach-agents", "flume.conf")
		assert.NotContains(t, detached, "a.sources.s.zookeeperConnect")
		assert.Equal(t, "k1:9092", detached["a.sources.s.kafka.bootstrap.servers"])
		assert.True(t, findStage(t, result, "detach-agents").NoReturn)
		assertStagesPassCheck(t, result)
		assertResumes(t, request)

		request.To.Kafka = release.MustParse("3.9")
		assert.NotContains(t, joinStageIDs(runUpgrade(t, request)), "detach-agents")
	}
}

func TestUpgradeTreatsAnEnvFileAsPartOfItsService(t *testing.T) {
	const service = "-- compose.yaml --\nservices:\n  kafka:\n    image: confluentinc/cp-kafka:7.5.0\n    env_file: kafka.env\n" +
		"    volumes: [./data:/var/lib/kafka/data]\n"
	const shared = "-- kafka.env --\nKAFKA_NUM_PARTITIONS=6\nKAFKA_ADVERTISED_LISTENERS=PLAINTEXT://kafka:9092\n"
	for _, environment := range []string{"", "    environment:\n      KAFKA_BROKER_ID: 1\n"} {
		result := runUpgrade(t, newUpgradeRequest(t, service+environment+shared+"KAFKA_ZOOKEEPER_CONNECT=zk:2181\n", "", "4.1"))
		assert.True(t, result.Blocked)
		assert.Equal(t, []string{"upgrade/blocker:1"}, listRuleLines(result.Findings, "upgrade/blocker"))
		for _, stage := range result.Stages {
			assert.Subset(t, []string{"compose.yaml"}, stage.Changed, stage.ID)
		}
	}

	const kraft = "    environment:\n      KAFKA_NODE_ID: 1\n      KAFKA_PROCESS_ROLES: broker\n" +
		"      KAFKA_CONTROLLER_QUORUM_VOTERS: 9@c:9093\n      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER\n"
	result := runUpgrade(t, newUpgradeRequest(t, service+kraft+shared+"KAFKA_OFFSETS_COMMIT_REQUIRED_ACKS=-1\n", "", "4.1"))
	assert.False(t, result.Blocked)
	assert.Equal(t, "restart-4.1.2 raise-metadata-4.1", joinStageIDs(result))
	assert.ElementsMatch(t, []string{"compose.yaml", "kafka.env"}, result.Stages[0].Changed)
	assert.Empty(t, result.Stages[0].Missing)
}

func TestComposeMovesDataOffAnAnonymousVolume(t *testing.T) {
	const text = "services:\n  kafka:\n    image: confluentinc/cp-kafka:7.5.0\n    environment:\n      KAFKA_BROKER_ID: 1\n" +
		"      KAFKA_ZOOKEEPER_CONNECT: zk:2181\n      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092\n"
	const named = "kafka-data:/var/lib/kafka/data"
	for volumes, expected := range map[string][]any{
		"":                                     {named},
		"    volumes: [/var/lib/kafka/data]\n": {named},
		"    volumes:\n      - ./a:/a\n      - type: volume\n        target: /var/lib/kafka/data\n": {"./a:/a", named},
	} {
		result := upgradeManifest(t, text+volumes, "3.9", nil)
		require.Equal(t, "persist-data", result.Stages[0].ID)
		assert.True(t, result.Stages[0].NoReturn, "a repeated --write must not pass the stage")
		assert.Empty(t, result.Stages[0].Missing)
		assert.Equal(t, expected, decodeCompose(t, result.Stages[0]).Services["kafka"].Volumes)
		assertResumable(t, text+volumes, "3.9", nil)
	}
}

func TestStrimziEphemeralStorageIsABlocker(t *testing.T) {
	const text = "apiVersion: kafka.strimzi.io/v1beta2\nkind: Kafka\nmetadata:\n  name: prod\nspec:\n  kafka:\n    version: 3.8.0\n" +
		"    replicas: 3\n    config:\n      num.partitions: 6\n    storage:\n      type: ephemeral\n  zookeeper:\n    replicas: 3\n"
	result := upgradeManifest(t, text, "3.9", nil)
	assert.True(t, result.Blocked)
	assert.Equal(t, []string{"upgrade/blocker:12"}, listRuleLines(result.Findings, "upgrade/blocker"))
	assert.False(t, upgradeManifest(t, strings.Replace(text, "ephemeral", "persistent-claim", 1), "3.9", nil).Blocked)
}

func TestRepeatedUpgradeKeepsJMXDisabled(t *testing.T) {
	const consumer = "-- consumer.properties --\nbootstrap.servers=k1:9092\ngroup.id=g\nmetric.reporters=net.example.Reporter\n" +
		"auto.include.jmx.reporter=false\n"
	request := newUpgradeRequest(t, consumer, "3.9", "4.1")
	request.Files = overlayStage(request.Files, findStage(t, runUpgrade(t, request), "clients"))
	assert.Equal(t, "net.example.Reporter", parseStageFile(t, runUpgrade(t, request), "clients", "consumer.properties")["metric.reporters"])
}

func TestUpgradeChecksAJavaClientAsOne(t *testing.T) {
	const client = "-- dev.properties --\nbootstrap.servers=k1:9092\ninput.topic.name=orders\n"
	assert.Empty(t, findStage(t, runUpgrade(t, newUpgradeRequest(t, client, "", "4.1")), "clients").Errors)
}

func TestUpgradeAssumesASourceReleaseThatHasTheAuthorizer(t *testing.T) {
	const authorizer = "authorizer.class.name=kafka.security.auth.SimpleAclAuthorizer\n"
	result := runUpgrade(t, newUpgradeRequest(t, zooKeeperBrokerFile+authorizer, "", "4.1", "controllers", "c1"))
	assert.Equal(t, "2.8", result.Sources[0].From.Truncate(2).String())
	assertStagesPassCheck(t, result)
}

func TestUpgradeToAnUnknownReleaseLineDoesNotPass(t *testing.T) {
	_, err := core.Upgrade(newUpgradeRequest(t, zooKeeperBrokerFile, "2.8", "3.10"))
	require.EqualError(t, err, "Kafka has no release 3.10")

	const producer = "-- producer.properties --\nbootstrap.servers=k1:9092\n"
	assert.Equal(t, report.Pass, runUpgrade(t, newUpgradeRequest(t, producer, "4.3", "4.4")).Outcome)
	assert.NotEqual(t, report.Pass, runUpgrade(t, newUpgradeRequest(t, producer, "4.3", "4.90")).Outcome)
}

func TestUpgradeBlocksOnDeclaredVotersWithABrokerID(t *testing.T) {
	result := runUpgrade(t, newUpgradeRequest(t, zooKeeperBrokerFile+"controller.quorum.voters=1@k1:9093\n", "3.5", "4.1"))
	assert.True(t, result.Blocked)
	assert.Equal(t, []string{"upgrade/blocker:4"}, listRuleLines(result.Findings, "upgrade/blocker"))
}

func TestCheckRequiresOAuthClaimsFrom44(t *testing.T) {
	const id = "kafka/oauth-claim-unverified"
	const claims = "sasl.oauthbearer.expected.audience=${AUDIENCE}\nlistener.name.sasl_plaintext.sasl.oauthbearer.expected.issuer=a\n"
	for _, test := range []struct {
		text, version string
		expected      []string
	}{
		{oauthBroker, "4.4", []string{id + ":12"}},
		{oauthBroker, "4.3", nil},
		{oauthBroker + claims, "4.4", nil},
		{strings.ReplaceAll(oauthBroker, "=OAUTHBEARER", "=PLAIN"), "4.4", nil},
	} {
		input := makeInput("server.properties", test.text, release.Versions{Kafka: release.MustParse(test.version)})
		result, err := core.Check(core.CheckRequest{Input: input})
		require.NoError(t, err)
		assert.Equal(t, test.expected, listRuleLines(result.Findings, id))
	}
}

func TestCheckAcceptsTheRoutableProxySelectorFromFlume2(t *testing.T) {
	const agent = "a.sources=s\na.channels=c\na.sinks=k\na.sources.s.type=seq\na.sources.s.channels=c\na.channels.c.type=file\n" +
		"a.sinks.k.type=null\na.sinks.k.channel=c\na.sources.s.selector.type=routable_proxy\n" +
		"a.sources.s.selector.eu.selector.channels=c\na.sources.s.selector.default.selector.type=load_balancing\n" +
		"a.sources.s.selector.default.selector.channels=c\n"
	const header = "a.sources.s.selector.headerName=region\n"
	listProblems := func(text, version string) (rules []string) {
		input := makeInput("flume.conf", text, release.Versions{Flume: release.MustParse(version)})
		result, err := core.Check(core.CheckRequest{Input: input})
		require.NoError(t, err)
		for _, f := range result.Findings {
			if strings.Contains(f.Key, "selector") {
				rules = append(rules, f.Rule)
			}
		}
		return rules
	}
	assert.Empty(t, listProblems(agent+header, "2.0"))
	assert.Equal(t, []string{"flume/missing-key"}, listProblems(agent, "2.0"))
	assert.Equal(t, []string{"flume/unknown-type"}, listProblems(agent+header, "1.11"))
}

func TestControllerPasswordPlaceholderIsNoValidPassword(t *testing.T) {
	const protocols = "listener.security.protocol.map=INTERNAL:SASL_PLAINTEXT\n"
	request := newUpgradeRequest(t, zooKeeperBrokerFile+internalListener+protocols+scramLogin, "3.9", "4.1", "controllers", "c1")
	controller := parseStageFile(t, runUpgrade(t, request), "start-controllers", "controller-3000.properties")
	assert.Contains(t, controller["listener.name.controller.plain.sasl.jaas.config"], " password={{CONTROLLER_PASSWORD}} ")
}
