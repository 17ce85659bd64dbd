package upgrade

import (
	"fmt"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/settings"
)

// migrateOAuth handles the OAuth settings that Kafka 4.0 and 4.4 newly require.
func (r *rewrite) migrateOAuth() {
	for _, s := range r.Settings {
		if !s.Echoed && !r.done[s] {
			r.warnOfOAuthURL(s)
		}
	}
	if r.Component != catalog.Broker || !r.mayCross("4.4") {
		return
	}
	claims, _ := r.ListUnverifiedOAuthClaims()
	for _, claim := range claims {
		r.trap(pipeline.OAuthJWKSKey, fmt.Sprintf("from 4.4 a broker that validates OAuth tokens does not start without %s", claim.Key))
		if r.Whole {
			r.put(claim.Key, r.ask(claim.Key, "OAUTH_"+strings.ToUpper(claim.Name), claim.Description))
		}
	}
}

func (r *rewrite) warnOfOAuthURL(s *settings.Setting) {
	isURL := strings.HasSuffix(s.Key, "sasl.oauthbearer.token.endpoint.url") || strings.HasSuffix(s.Key, pipeline.OAuthJWKSKey)
	if isURL && r.Written(s).Text != "" && r.crosses("4.0") {
		r.trap(r.KeyOf(s), "from 4.0 Kafka reaches an OAuth endpoint only if the JVM allows its URL",
			"Logins fail until the system property org.apache.kafka.sasl.oauthbearer.allowed.urls lists it.")
	}
}
