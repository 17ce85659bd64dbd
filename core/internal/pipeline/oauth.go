package pipeline

import (
	"slices"
	"strings"
)

// OAuthJWKSKey names the endpoint of the keys with which a broker verifies tokens.
const OAuthJWKSKey = "sasl.oauthbearer.jwks.endpoint.url"

// OAuthClaim is a token claim that BrokerJwtValidator must be configured to verify from Kafka 4.4.
type OAuthClaim struct {
	// Name is "audience" or "issuer", and Key the setting with its expected value.
	Name, Key, Description string
}

var oauthClaims = []OAuthClaim{
	{"audience", "sasl.oauthbearer.expected.audience", "the aud claim of the tokens that are issued for this cluster"},
	{"issuer", "sasl.oauthbearer.expected.issuer", "the iss claim of the OAuth provider's tokens"},
}

// ListUnverifiedOAuthClaims returns the claims for which a listener that uses BrokerJwtValidator has neither an expected value nor
// the opt-out, and the key of the first such listener's callback handler.
func (c *Config) ListUnverifiedOAuthClaims() (claims []OAuthClaim, handlerKey string) {
	for _, s := range c.Settings {
		prefix, isHandler := strings.CutSuffix(s.Key, "oauthbearer.sasl.server.callback.handler.class")
		if !isHandler || !c.usesBrokerJWTValidator(prefix, c.Written(s).Text) {
			continue
		}
		for _, claim := range oauthClaims {
			optOut := c.getOAuthValue(prefix, "sasl.oauthbearer.allow.unverified."+claim.Name)
			isRequired := optOut == "" || strings.EqualFold(optOut, "false")
			if isRequired && c.getOAuthValue(prefix, claim.Key) == "" && !slices.Contains(claims, claim) {
				if claims == nil {
					handlerKey = s.Key
				}
				claims = append(claims, claim)
			}
		}
	}
	return claims, handlerKey
}

func (c *Config) usesBrokerJWTValidator(listenerPrefix, handlerClass string) bool {
	const kafkaPackage = "org.apache.kafka."
	validator := c.getOAuthValue(listenerPrefix, "sasl.oauthbearer.jwt.validator.class")
	return strings.HasPrefix(handlerClass, kafkaPackage) && strings.HasSuffix(handlerClass, ".OAuthBearerValidatorCallbackHandler") &&
		c.getOAuthValue(listenerPrefix, OAuthJWKSKey) != "" &&
		(validator == "" || strings.HasPrefix(validator, kafkaPackage) && !strings.HasSuffix(validator, ".ClientJwtValidator"))
}

// getOAuthValue returns the value of key for a listener: the mechanism's, else the listener's, else the broker's.
func (c *Config) getOAuthValue(listenerPrefix, key string) string {
	for _, prefix := range []string{listenerPrefix + "oauthbearer.", listenerPrefix, ""} {
		if s := c.Line(prefix + key); s != nil {
			return c.Written(s).Text
		}
	}
	return ""
}
