package core_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
)

const oauthBroker = `process.roles=broker
node.id=1
controller.quorum.voters=100@controller:9093
controller.listener.names=CONTROLLER
listeners=SASL_PLAINTEXT://:9092
advertised.listeners=SASL_PLAINTEXT://kafka:9092
listener.security.protocol.map=SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
inter.broker.listener.name=SASL_PLAINTEXT
sasl.mechanism.inter.broker.protocol=OAUTHBEARER
sasl.enabled.mechanisms=OAUTHBEARER
listener.name.sasl_plaintext.oauthbearer.sasl.jaas.config=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;
listener.name.sasl_plaintext.oauthbearer.sasl.server.callback.handler.class=` +
	`org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallbackHandler
sasl.oauthbearer.jwks.endpoint.url=file:///etc/kafka/jwks.json
log.dirs=/var/lib/kafka
`

func TestUpgradeRequiresOAuthAudienceAndIssuerFrom44(t *testing.T) {
	const audience, issuer = "{{OAUTH_AUDIENCE}}", "{{OAUTH_ISSUER}}"
	for _, test := range []struct {
		text, target string
		expected     []string
	}{
		{oauthBroker, "4.4", []string{audience, issuer}},
		{oauthBroker, "4.3", nil},
		{oauthBroker + "listener.name.sasl_plaintext.oauthbearer.sasl.oauthbearer.expected.audience=kafka\n", "4.4", []string{issuer}},
		{oauthBroker + "listener.name.other.sasl.oauthbearer.expected.issuer=a\n", "4.4", []string{audience, issuer}},
		{oauthBroker + "sasl.oauthbearer.allow.unverified.issuer=true\n", "4.4", []string{audience}},
		{strings.Replace(oauthBroker, "org.apache.kafka.common.security.oauthbearer.OAuthBearerValidator", "com.example.", 1), "4.4", nil},
	} {
		result, err := core.Upgrade(core.UpgradeRequest{
			Input: makeInput("server.properties", test.text, release.Versions{Kafka: release.MustParse("3.9")}),
			To:    release.Versions{Kafka: release.MustParse(test.target)},
		})
		require.NoError(t, err)
		var placeholders []string
		for _, missing := range result.Stages[0].Missing {
			placeholders = append(placeholders, missing.Placeholder)
		}
		assert.Equal(t, test.expected, placeholders)
		// One more is for the allowed URLs of Kafka 4.0.
		assert.Equal(t, slices.Repeat([]string{"upgrade/trap:13"}, len(test.expected)+1), listRuleLines(result.Findings, "upgrade/trap"))
	}
}

func upgradeToFlume2(t *testing.T, text, source string) *core.UpgradeResult {
	t.Helper()
	result, err := core.Upgrade(core.UpgradeRequest{
		Input: makeInput("flume.conf", text, release.Versions{Flume: release.MustParse(source)}),
		To:    release.Versions{Flume: release.MustParse("2.0")},
	})
	require.NoError(t, err)
	return result
}

func TestUpgradeToFlume2IsBlockedByRemovedAndRelocatedComponents(t *testing.T) {
	result := upgradeToFlume2(t, kafkaToHDFSAgent+"a1.sources.r1.zookeeperConnect = zk1:2181\n", "1.11")
	assert.True(t, result.Blocked)
	assert.Equal(t, []string{"upgrade/blocker:4", "upgrade/blocker:10"},
		listRuleLines(result.Findings, "upgrade/blocker", "flume/unknown-type", "flume/separate-project"))
	assert.Contains(t, result.Stages[0].Details, "Flume 2.0.0 needs Java 17 or later.")
	rewritten := result.Files[0].Text
	assert.Contains(t, rewritten, "a1.channels.c1.type = spillablememory\n")
	assert.Contains(t, rewritten, "a1.sources.r1.keyHeader = key\n")
	assert.NotContains(t, rewritten, "zookeeperConnect")
}

func TestUpgradeToFlume2AllowsBundledComponents(t *testing.T) {
	result := upgradeToFlume2(t, `a1.sources = r1
a1.channels = c1
a1.sinks = k1
a1.sources.r1.type = seq
a1.sources.r1.channels = c1
a1.channels.c1.type = memory
a1.sinks.k1.type = logger
a1.sinks.k1.channel = c1
`, "1.11")
	assert.False(t, result.Blocked)
	assert.Empty(t, result.Files)
}

func TestUpgradeRejectsATargetWithAnUnknownMajorVersion(t *testing.T) {
	for _, to := range []release.Versions{{Kafka: release.MustParse("5.0")}, {Flume: release.MustParse("3.0")}} {
		_, err := core.Upgrade(core.UpgradeRequest{Input: makeInput("flume.conf", kafkaToHDFSAgent, release.Versions{}), To: to})
		assert.ErrorContains(t, err, "has an unknown major version")
	}
}
