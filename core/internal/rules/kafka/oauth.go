package kafka

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/spell"
	"github.com/sluice/sluice/core/report"
)

func newOAuthClaimRule() *rule.Rule {
	const (
		oauthPackage = "org.apache.kafka.common.security.oauthbearer."
		broker       = kraftVoter +
			"listeners=PLAINTEXT://mq1.example.net:9092,CONTROLLER://mq1.example.net:9093,SASL_PLAINTEXT://mq1.example.net:9094\n" +
			"listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT\n" +
			"sasl.enabled.mechanisms=OAUTHBEARER\n" +
			"listener.name.sasl_plaintext.oauthbearer.sasl.jaas.config=" + oauthPackage + "OAuthBearerLoginModule required;\n" +
			"listener.name.sasl_plaintext.oauthbearer.sasl.server.callback.handler.class=" +
			oauthPackage + "OAuthBearerValidatorCallbackHandler\n" +
			"sasl.oauthbearer.jwks.endpoint.url=file:///etc/kafka/jwks.json\n"
		audience = "sasl.oauthbearer.expected.audience=kafka\n"
		issuer   = "sasl.oauthbearer.expected.issuer=https://login.example.net\n"
	)
	return &rule.Rule{
		ID: "kafka/oauth-claim-unverified", Severity: report.Error, Stage: rule.Load,
		Summary: "A broker validates OAuth tokens without an expected audience or issuer.",
		Explanation: "From Kafka 4.4 a listener with Kafka's own token validator needs `sasl.oauthbearer.expected.audience` and " +
			"`sasl.oauthbearer.expected.issuer`. Without them it would accept a token that was issued for another service.",
		Evidence: "BrokerJwtValidator.configure, 4.4",
		Examples: []rule.Example{
			{Kafka: "4.4.0", Bad: broker + issuer, Good: broker + issuer + audience},
			{Kafka: "4.4.0", Bad: broker + audience, Good: broker + audience + "sasl.oauthbearer.allow.unverified.issuer=true\n"},
			{Kafka: "4.3.2", Good: broker},
		},
		Check: each(brokers, part.checkOAuthClaims),
	}
}

func (c part) checkOAuthClaims() {
	if c.Version.Before("4.4") || !c.complete() {
		return
	}
	claims, handlerKey := c.ListUnverifiedOAuthClaims()
	if len(claims) == 0 || !c.servesOAuth(handlerKey) {
		return
	}
	var keys []string
	for _, claim := range claims {
		keys = append(keys, claim.Key)
	}
	message := fmt.Sprintf("from Kafka 4.4 a listener that validates OAuth tokens needs %s", spell.Series("and", keys))
	c.refuse(c.Written(c.Line(handlerKey)), message, "Set the values that the OAuth provider's tokens for this cluster have.")
}

// servesOAuth reports whether handlerKey belongs to a listener of this node that has OAUTHBEARER enabled.
func (c part) servesOAuth(handlerKey string) bool {
	listeners, _ := c.Get("listeners").Listeners()
	return slices.ContainsFunc(listeners, func(listener pipeline.Listener) bool {
		mechanisms, _ := c.enabledMechanisms(listener.Name).List()
		return strings.HasPrefix(handlerKey, listenerPrefix(listener.Name)) && slices.Contains(mechanisms, "OAUTHBEARER")
	})
}
