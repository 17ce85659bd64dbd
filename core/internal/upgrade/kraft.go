package upgrade

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/renames"
	"github.com/sluice/sluice/core/internal/settings"
)

const strimzi = "strimzi"

// mayUseZooKeeper holds for a broker with no sign of KRaft, since leaving out the migration is the worse mistake.
func mayUseZooKeeper(broker *pipeline.Config) bool {
	has := func(key string) bool {
		return broker.Line(key) != nil && strings.TrimSpace(broker.Line(key).Value) != ""
	}
	switch {
	case broker.Version.AtLeast("4.0") || has("process.roles"):
		return false
	case broker.Doc.Form == strimzi:
		return broker.Doc.Facts[settings.FactZooKeeper] != nil
	default:
		return has("zookeeper.connect") || !has("node.id") && !has("controller.quorum.voters")
	}
}

func getNodeID(node *pipeline.Config) string {
	return cmp.Or(written(node, "broker.id"), written(node, "brokerid"), written(node, "node.id"))
}

// generatesID reports whether a broker on ZooKeeper has no id of the user's choice.
func generatesID(broker *pipeline.Config) bool {
	id := getNodeID(broker)
	return id == "" || id == "-1"
}

func keepsACLsInZooKeeper(authorizer string) bool {
	return authorizer == renames.SimpleACLAuthorizer || authorizer == renames.ACLAuthorizer
}

// isFragment reports whether a broker config lacks the node's own settings.
func isFragment(broker *pipeline.Config) bool {
	return !broker.Whole && broker.Line("zookeeper.connect") == nil && broker.Doc.Form != strimzi
}

const (
	protocolMapKey   = "listener.security.protocol.map"
	lastStageCaution = "This step is for the file of the last stage. Put the earlier stages' files into service first."
)

var controllerProtocol = input{placeholder: "CONTROLLER_PROTOCOL", description: "the security protocol of the controllers' listener"}

// applyState writes the pins and the metadata mode of the cluster's state. It reports whether it connected a broker to the controllers.
func (r *rewrite) applyState(c *cluster) (connected bool) {
	usesZooKeeper := mayUseZooKeeper(r.Config)
	switch {
	case c.procedure.managed:
	case !usesZooKeeper:
		if isMigrating(r.Config) && c.state.controllers == controllersFinal {
			r.dropZooKeeperKeys()
		}
	case c.state.mode == 0:
		if c.state.protocol != "" {
			r.caution = lastStageCaution
		}
		r.writePin(protocolKey, c.state.protocol)
		r.writePin(formatKey, c.state.format)
	case r.Doc.Form == strimzi:
		r.u.need("In %s, node pools in place of the zookeeper section.", r.Doc.File.Name)
	case isFragment(r.Config):
		r.u.need("%s does not hold the node's own settings: give it process.roles, node.id and the controller quorum where those are kept.",
			r.Doc.File.Name)
		if c.state.mode == brokersOnKRaft {
			r.dropZooKeeperKeys()
		}
	case c.state.mode == brokersMigrating:
		r.enterMigrationMode(c)
		return true
	default:
		r.joinKRaft(c)
		return true
	}
	return false
}

func (r *rewrite) enterMigrationMode(c *cluster) {
	r.writePin(protocolKey, c.state.protocol)
	r.writePin(formatKey, c.state.format)
	if generatesID(r.Config) {
		// A generated id is above reserved.broker.max.id, which is valid only with generation disabled.
		r.put("broker.id", r.input(inputBrokerID.forNode(r.Config), "broker.id"))
		r.put("broker.id.generation.enable", "false")
	}
	if !isMigrating(r.Config) {
		r.put(migrationKey, "true")
	}
	r.connectToControllers(c)
}

// joinKRaft writes the broker's config as it stands once the migration is over.
func (r *rewrite) joinKRaft(c *cluster) {
	if r.Version.AtLeast("0.8") {
		r.u.migrates = true
		r.caution = lastStageCaution
	}
	if generatesID(r.Config) {
		r.put("node.id", r.input(inputBrokerID.forNode(r.Config), "node.id"), "broker.id")
	} else if id := cmp.Or(r.Line("broker.id"), r.Line("brokerid")); id != nil && !id.Echoed {
		const note = "The broker keeps its id. Controllers need ids that no broker has."
		r.carry(id, renames.Translation{Key: "node.id", Value: r.Written(id).Text, Note: note})
	}
	r.put("process.roles", "broker")
	r.connectToControllers(c)
	r.dropZooKeeperKeys()
	if keepsACLsInZooKeeper(written(r.Config, authorizerKey)) {
		r.rename(r.Line(authorizerKey), authorizerKey, renames.StandardAuthorizer, "The migration copies the ACLs to the controllers.")
	}
}

// dropZooKeeperKeys removes the keys that only ZooKeeper mode reads. From 4.0, carryKeys removes them with its own notes.
func (r *rewrite) dropZooKeeperKeys() {
	if r.version.AtLeast("4.0") {
		return
	}
	keys := []string{protocolKey, formatKey, "control.plane.listener.name", "broker.id.generation.enable", "reserved.broker.max.id"}
	for _, s := range r.Settings {
		if hasAnyPrefix(s.Key, migrationKeyPrefixes...) {
			keys = append(keys, s.Key)
		}
	}
	r.dropKeys("KRaft mode does not use it.", keys...)
}

func (r *rewrite) connectToControllers(c *cluster) {
	const bootstrapKey = "controller.quorum.bootstrap.servers"
	if written(r.Config, "controller.listener.names") == "" {
		r.put("controller.listener.names", c.getControllerListener(r.Config))
	}
	peer := cmp.Or(c.controller, c.connectedNode, r.Config)
	switch voters := written(r.Config, votersKey); {
	case voters != "" && voters != inputControllers.formatPlaceholder() || written(r.Config, bootstrapKey) != "":
	case peer != r.Config && written(peer, votersKey) != "":
		r.put(votersKey, written(peer, votersKey))
	case written(peer, bootstrapKey) != "":
		r.put(bootstrapKey, written(peer, bootstrapKey))
	case c.getVoters() != "":
		r.put(votersKey, c.getVoters())
	default:
		r.put(votersKey, r.reportPlaceholder(votersKey, inputControllers))
	}
	protocols := c.getProtocolMap(r.Config)
	if strings.HasSuffix(protocols, controllerProtocol.formatPlaceholder()) {
		r.reportPlaceholder(protocolMapKey, controllerProtocol)
	}
	r.put(protocolMapKey, protocols)
}

// secureControllerConnection adds the settings that a broker lacks for the controller listener.
// It runs after carryKeys, and copies its result.
func (r *rewrite) secureControllerConnection(c *cluster) {
	if isMigrating(r.Config) {
		return
	}
	getInput := func(in input) string { return r.input(in, mechanismKey) }
	for _, p := range r.buildControllerListenerSecurity(c, getInput) {
		if !r.sets(p.key) {
			r.put(p.key, p.value)
		}
	}
}

func (c *cluster) getControllerListener(broker *pipeline.Config) string {
	return controllerListener(cmp.Or(c.connectedNode, broker))
}

// controllerListener returns the name that a migration under way has given the controllers'
// listener, or else one that none of the broker's own listeners has.
func controllerListener(broker *pipeline.Config) string {
	if given := broker.Get("controller.listener.names"); given.IsSet() && given.Text != "" {
		name, _, _ := strings.Cut(given.Text, ",")
		return strings.TrimSpace(name)
	}
	for _, key := range []string{"listeners", "advertised.listeners"} {
		if strings.Contains(","+strings.ToUpper(strings.ReplaceAll(broker.Get(key).Text, " ", "")), ",CONTROLLER://") {
			return "KRAFT"
		}
	}
	return "CONTROLLER"
}

func interBrokerName(broker *pipeline.Config) string {
	return strings.ToUpper(cmp.Or(broker.Get(broker.InterBrokerKey()).Text, "PLAINTEXT"))
}

// getProtocolMapValue returns listener.security.protocol.map, or its default for a fragment or a release that lacks the key.
func getProtocolMapValue(node *pipeline.Config) pipeline.Value {
	if given := node.Get(protocolMapKey); given.IsSet() {
		return given
	}
	return pipeline.Value{Origin: pipeline.FromDefault, Text: "PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL"}
}

// getProtocol returns a listener's security protocol, or "" if it is not known.
func getProtocol(node *pipeline.Config, listener string) string {
	protocols, listener := getProtocolMapValue(node), strings.ToUpper(listener)
	if !protocols.IsSet() && listener == strings.ToUpper(controllerListener(node)) && protocols.Protocols()[listener] == "" {
		return plaintext
	}
	if protocol := cmp.Or(protocols.Protocols()[listener], listener); slices.Contains(pipeline.SecurityProtocols(), protocol) {
		return protocol
	}
	return ""
}

// getProtocolMap adds the controller listener, with the inter-broker protocol so that it is no less protected.
func (c *cluster) getProtocolMap(broker *pipeline.Config) string {
	given, listener := getProtocolMapValue(broker), c.getControllerListener(broker)
	if given.Protocols()[strings.ToUpper(listener)] != "" {
		return given.Text
	}
	protocol := getInterBrokerProtocol(broker)
	if controller := c.controller; controller != nil {
		protocol = getProtocol(controller, listener)
	}
	return strings.TrimRight(given.Text, ", ") + "," + listener + ":" + cmp.Or(protocol, controllerProtocol.formatPlaceholder())
}
