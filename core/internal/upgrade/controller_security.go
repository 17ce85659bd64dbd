package upgrade

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/pipeline"
)

const (
	authorizerKey = "authorizer.class.name"
	mechanismKey  = "sasl.mechanism.controller.protocol"
	plaintext     = "PLAINTEXT"
	anonymous     = "User:ANONYMOUS"
)

func formatListenerPrefix(listener string) string {
	return "listener.name." + strings.ToLower(listener) + "."
}

func formatJAASKey(listener, mechanism string) string {
	return formatListenerPrefix(listener) + strings.ToLower(mechanism) + ".sasl.jaas.config"
}

func getInterBrokerProtocol(broker *pipeline.Config) string {
	return getProtocol(broker, interBrokerName(broker))
}

func usesSASL(broker *pipeline.Config) bool {
	return strings.HasPrefix(getInterBrokerProtocol(broker), "SASL_")
}

func getInterBrokerMechanism(broker *pipeline.Config) string {
	return cmp.Or(written(broker, "sasl.mechanism.inter.broker.protocol"), "GSSAPI")
}

func usesSCRAM(broker *pipeline.Config) bool {
	return usesSASL(broker) && strings.HasPrefix(getInterBrokerMechanism(broker), "SCRAM-")
}

// getControllerMechanism replaces SCRAM with PLAIN. A controller reads SCRAM credentials from the metadata log, which
// has none until the quorum has formed and the migration has run, and both require authenticated connections.
func (c *cluster) getControllerMechanism(broker *pipeline.Config) string {
	if controller := c.controller; controller != nil {
		return cmp.Or(written(controller, mechanismKey), "GSSAPI")
	}
	if usesSCRAM(broker) {
		return "PLAIN"
	}
	return getInterBrokerMechanism(broker)
}

var jaasOption = regexp.MustCompile(`(?:^|\s)(username|password)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'([^'"\\]*)'|([^\s;"'\\]+))`)

// findCredentials returns the inter-broker user name and password as the inside of JAAS strings, or "" if they are in a JAAS file.
func findCredentials(broker *pipeline.Config) (username, password string) {
	options := map[string]string{}
	jaas := written(broker, formatJAASKey(interBrokerName(broker), getInterBrokerMechanism(broker)))
	for _, match := range jaasOption.FindAllStringSubmatch(jaas, -1) {
		options[match[1]] = cmp.Or(match[2:]...)
	}
	return options["username"], options["password"]
}

var plainUsername = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)

// choosePlainUsername returns the user name for a controller listener on which PLAIN replaces SCRAM.
func choosePlainUsername(broker *pipeline.Config) string {
	if username, _ := findCredentials(broker); username != "" {
		return username
	}
	for _, principal := range splitPrincipals(written(broker, "super.users")) {
		if name, isUser := strings.CutPrefix(principal, "User:"); isUser && principal != anonymous && plainUsername.MatchString(name) {
			return name
		}
	}
	return "kafka-node"
}

// findNodePrincipal returns the principal of nodes on the controller listener, or "" if the config does not determine it.
func findNodePrincipal(broker *pipeline.Config) string {
	prefix := formatListenerPrefix(interBrokerName(broker))
	clientAuth := cmp.Or(written(broker, prefix+"ssl.client.auth"), written(broker, "ssl.client.auth"), "none")
	username, _ := findCredentials(broker)
	switch protocol := getInterBrokerProtocol(broker); {
	case usesSCRAM(broker):
		return "User:" + choosePlainUsername(broker)
	case usesSASL(broker) && getInterBrokerMechanism(broker) == "PLAIN" && username != "":
		return "User:" + username
	case protocol == plaintext, protocol == "SSL" && clientAuth == "none":
		return anonymous
	default:
		return ""
	}
}

// buildControllerListenerSecurity returns the settings that protect the controller listener as the inter-broker listener is
// protected. Brokers and controllers both need them, since Kafka reads a listener's client settings under the same prefix.
func (r *rewrite) buildControllerListenerSecurity(c *cluster, getInput func(input) string) (all []property) {
	listener := c.getControllerListener(r.Config)
	protocol := getInterBrokerProtocol(r.Config)
	if controller := c.controller; controller != nil {
		protocol = getProtocol(controller, listener)
	}
	var copiedPrefixes []string
	if strings.HasSuffix(protocol, "SSL") {
		copiedPrefixes = append(copiedPrefixes, "ssl.", "principal.builder.class")
	}
	if strings.HasPrefix(protocol, "SASL_") {
		mechanism := c.getControllerMechanism(r.Config)
		all = append(all, property{mechanismKey, mechanism})
		copiedPrefixes = append(copiedPrefixes, "sasl.", "principal.builder.class")
		if mechanism == getInterBrokerMechanism(r.Config) {
			copiedPrefixes = append(copiedPrefixes, strings.ToLower(mechanism)+".")
		} else if jaas := r.buildControllerJAAS(c, getInput); jaas != "" {
			all = append(all, property{formatJAASKey(listener, mechanism), jaas})
		}
	}
	for _, p := range r.listResult() {
		key, isInterBroker := strings.CutPrefix(p.key, formatListenerPrefix(interBrokerName(r.Config)))
		if isInterBroker && hasAnyPrefix(key, copiedPrefixes...) && key != "sasl.enabled.mechanisms" {
			all = append(all, property{formatListenerPrefix(listener) + key, p.value})
		}
	}
	return all
}

// buildControllerJAAS returns a given controller's login, or else one for PLAIN. That mechanism sends the password
// as it is, so the SCRAM password is reused only under TLS.
func (r *rewrite) buildControllerJAAS(c *cluster, getInput func(input) string) string {
	if controller := c.controller; controller != nil {
		return written(controller, formatJAASKey(c.getControllerListener(r.Config), c.getControllerMechanism(r.Config)))
	}
	_, password := findCredentials(r.Config)
	if password == "" || getInterBrokerProtocol(r.Config) != "SASL_SSL" || r.u.inputs.getValue(inputControllerPassword) != "" {
		password = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(getInput(inputControllerPassword))
	}
	// Kafka cannot parse the unquoted placeholder, so no node starts with it as the password.
	if password != inputControllerPassword.formatPlaceholder() {
		password = `"` + password + `"`
	}
	username := choosePlainUsername(r.Config)
	option := "user_" + username
	if !plainUsername.MatchString(username) {
		option = `"` + option + `"`
	}
	return fmt.Sprintf(`org.apache.kafka.common.security.plain.PlainLoginModule required username="%s" password=%s %s=%s;`,
		username, password, option, password)
}

// describeControllerSecurity lists what the controllers need besides their config files.
func (c *cluster) describeControllerSecurity() (details []string) {
	broker := c.lead
	if strings.HasSuffix(getInterBrokerProtocol(broker), "SSL") || written(broker, "zookeeper.ssl.client.enable") == "true" {
		details = append(details,
			"Each controller needs the key stores and trust stores that its file names, with a certificate for its own host.")
	}
	if usesSCRAM(broker) && c.getControllerMechanism(broker) == "PLAIN" {
		details = append(details,
			"The controller listener uses SASL/PLAIN, since controllers have no SCRAM credentials before the migration. Brokers keep SCRAM.")
		if getInterBrokerProtocol(broker) != "SASL_SSL" {
			details = append(details, "Without TLS, PLAIN sends its password in clear text, so use one that no other account has.")
		}
	}
	if usesSASL(broker) && written(broker, formatJAASKey(interBrokerName(broker), getInterBrokerMechanism(broker))) == "" {
		details = append(details,
			"Start the controllers with the brokers' JAAS file. If its section has a listener prefix, repeat it for the controller listener.")
	}
	if usesSASL(broker) && getInterBrokerMechanism(broker) == "GSSAPI" {
		details = append(details, "Give each controller a keytab, and set the Kerberos principal for its own host in its JAAS configuration.")
	}
	if slices.Contains([]string{"true", "TRUE"}, written(broker, "zookeeper.set.acl")) {
		details = append(details,
			"The znodes have ACLs, so the controllers must authenticate to ZooKeeper as the brokers do, with the same JAAS Client section or DN.",
			"If zookeeper-security-migration.sh was ever run, first delete the empty /migration znode that it leaves (KAFKA-19480).")
	}
	if written(broker, authorizerKey) != "" && findNodePrincipal(broker) == "" {
		details = append(details, "The controllers' super.users must include the principal of every broker and controller, or no quorum forms.")
	}
	return details
}
