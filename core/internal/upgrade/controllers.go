package upgrade

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/renames"
	"github.com/sluice/sluice/core/release"
)

const (
	votersKey = "controller.quorum.voters"
	// defaultControllerLogDir is outside /var/lib/kafka, where a broker on the same host would reject it as an unknown directory.
	defaultControllerLogDir = "/var/lib/kafka-controller"
	firstControllerID       = 3000
	defaultControllerPort   = 9093
)

// property is one key and its value.
type property struct{ key, value string }

// controllerConfig is a new controller. Its id and host are placeholders until the controllers are supplied.
type controllerConfig struct {
	file, id, host string
	port           int
	properties     []property
}

func (c controllerConfig) formatAddress() string {
	return pipeline.Listener{Host: c.host, Port: c.port}.Address()
}

// parseVoters parses a list of [id@]host[:port]. It returns nil if an entry is malformed or repeats an id or an address.
func parseVoters(text string) (voters []controllerConfig) {
	for index, entry := range strings.Split(strings.ReplaceAll(text, " ", ""), ",") {
		idText, address, hasID := strings.Cut(entry, "@")
		if !hasID {
			idText, address = strconv.Itoa(firstControllerID+index), entry
		}
		if !strings.Contains(address, ":") || strings.HasSuffix(address, "]") {
			address += ":" + strconv.Itoa(defaultControllerPort)
		}
		id, err := strconv.ParseUint(idText, 10, 31)
		host, port, ok := pipeline.SplitAddress(address)
		voter := controllerConfig{id: strconv.FormatUint(id, 10), host: host, port: port}
		isRepeated := slices.ContainsFunc(voters, func(v controllerConfig) bool { return v.id == voter.id || v.host == host && v.port == port })
		if err != nil || !ok || host == "" || host == "0.0.0.0" || port < 1 || port > 65535 || isRepeated {
			return nil
		}
		voters = append(voters, voter)
	}
	return voters
}

// needsControllers reports whether the upgrade has to create the cluster's controllers.
func (c *cluster) needsControllers() bool {
	return c.hasFiles() && c.u.moves[release.Kafka] && c.to.AtLeast("4.0") && mayUseZooKeeper(c.lead) && !isFragment(c.lead) &&
		c.lead.Doc.Form != strimzi && !c.procedure.managed && c.controller == nil && !c.hasMigratingBroker()
}

// getVoters returns controller.quorum.voters for the new controllers, or "" if they were not supplied.
func (c *cluster) getVoters() string {
	if declared := written(c.lead, votersKey); len(parseVoters(declared)) > 0 {
		return declared
	}
	var entries []string
	for _, voter := range parseVoters(c.u.inputs.getValue(inputControllers)) {
		entries = append(entries, voter.id+"@"+voter.formatAddress())
	}
	if len(entries) == 0 && c.procedure.defaultVoters != nil {
		return c.procedure.defaultVoters(c)
	}
	return strings.Join(entries, ",")
}

// listNewControllers returns the controllers to create, without their properties. Their files are beside the lead broker's.
func (c *cluster) listNewControllers() []controllerConfig {
	if !c.needsControllers() {
		return nil
	}
	name := c.lead.Doc.File.Name
	prefix := name[:strings.LastIndexAny(name, `/\`)+1] + c.filePrefix
	controllers := parseVoters(c.getVoters())
	for i := range controllers {
		controllers[i].file = prefix + "controller-" + controllers[i].id + ".properties"
	}
	if len(controllers) == 0 {
		return []controllerConfig{{
			file: prefix + "controller.properties", id: "{{CONTROLLER_ID}}", host: "{{CONTROLLER_HOST}}", port: defaultControllerPort,
		}}
	}
	return controllers
}

// assignFilePrefixes keeps the generated files apart from each other and from the given files, whose names are in isTaken.
func assignFilePrefixes(clusters []*cluster, isTaken map[string]bool) {
	for _, c := range clusters {
		hasCollision := func(controller controllerConfig) bool { return isTaken[controller.file] }
		for attempt := 1; slices.ContainsFunc(c.listNewControllers(), hasCollision); attempt++ {
			base := path.Base(strings.ReplaceAll(c.lead.Doc.File.Name, `\`, "/"))
			c.filePrefix = strings.TrimSuffix(base, path.Ext(base)) + "-" + strconv.Itoa(attempt) + "-"
		}
		for _, controller := range c.listNewControllers() {
			isTaken[controller.file] = true
		}
	}
}

// controllerKeys take effect on the controllers in KRaft mode (ControllerServer, ControllerApis), so they repeat the brokers' values.
var controllerKeys = []string{
	"num.partitions", "default.replication.factor", "min.insync.replicas", "unclean.leader.election.enable", "delete.topic.enable",
	"auto.leader.rebalance.enable", "leader.imbalance.check.interval.seconds", "create.topic.policy.class.name",
	"alter.config.policy.class.name", "allow.everyone.if.no.acl.found", "principal.builder.class", "security.providers",
}

var controllerKeyPrefixes = []string{"ssl.", "sasl.", "delegation.token.", "config.providers"}

// migrationKeyPrefixes are for reading ZooKeeper, and for decrypting the passwords of dynamic broker configs that it stores.
var migrationKeyPrefixes = []string{"zookeeper.", "password.encoder."}

func hasAnyPrefix(key string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// addControllers generates the new controllers from r, the finished rewrite of the lead broker.
func (r *rewrite) addControllers(c *cluster) {
	controllers := c.listNewControllers()
	for i := range controllers {
		controllers[i].properties = r.buildControllerProperties(c, controllers, i)
	}
	if c.procedure.addControllers != nil && len(controllers) > 0 {
		c.procedure.addControllers(r, controllers)
		return
	}
	r.u.controllers = append(r.u.controllers, controllers...)
}

func (r *rewrite) buildControllerProperties(c *cluster, controllers []controllerConfig, index int) []property {
	controller, listener := controllers[index], c.getControllerListener(r.Config)
	getInput := func(in input) string {
		if value := r.u.inputs.getValue(in); value != "" {
			return value
		}
		if c.procedure.addControllers != nil {
			return r.u.addPlaceholder(r.Doc.File.Name, in)
		}
		return r.u.addPlaceholder(controller.file, in)
	}
	voters := c.getVoters()
	if voters == "" {
		voters = getInput(inputControllers)
	}
	logDir := cmp.Or(r.u.inputs.getValue(inputControllerLogDir), defaultControllerLogDir)
	sharesHost := func(other controllerConfig) bool { return other.host == controller.host && other.id != controller.id }
	if slices.ContainsFunc(controllers, sharesHost) {
		logDir = path.Join(logDir, controller.id)
	}
	protocols := c.getProtocolMap(r.Config)
	if strings.HasSuffix(protocols, controllerProtocol.formatPlaceholder()) && c.procedure.addControllers == nil {
		r.u.addPlaceholder(controller.file, controllerProtocol)
	}
	all := []property{
		{"process.roles", "controller"}, {"node.id", controller.id}, {votersKey, voters},
		{"listeners", listener + "://" + controller.formatAddress()}, {"controller.listener.names", listener},
		{protocolMapKey, protocols}, {"inter.broker.listener.name", interBrokerName(r.Config)}, {"log.dirs", logDir},
	}
	all = append(all, r.buildControllerListenerSecurity(c, getInput)...)
	if usesSASL(r.Config) {
		all = append(all, property{formatListenerPrefix(listener) + "sasl.enabled.mechanisms", c.getControllerMechanism(r.Config)})
	}
	all = append(all, r.buildControllerAuthorization(getInput)...)
	all = append(all, r.listInheritedProperties()...)
	if c.state.controllers == controllersMigrating {
		all = append(all, property{migrationKey, "true"})
		for _, s := range r.Settings {
			if !s.Echoed && hasAnyPrefix(s.Key, migrationKeyPrefixes...) {
				all = append(all, property{s.Key, r.Written(s).Text})
			}
		}
	}
	isSet := map[string]bool{}
	return slices.DeleteFunc(all, func(p property) bool {
		isRepeated := isSet[p.key]
		isSet[p.key] = true
		return isRepeated
	})
}

// listInheritedProperties returns the broker's settings that a controller needs. Those of the inter-broker
// listener authenticate it to brokers on ZooKeeper. A custom authorizer may read any key that Kafka does not define.
func (r *rewrite) listInheritedProperties() []property {
	interBrokerPrefix := formatListenerPrefix(interBrokerName(r.Config))
	authorizer := written(r.Config, authorizerKey)
	hasPlugin := authorizer != "" && !keepsACLsInZooKeeper(authorizer)
	return slices.DeleteFunc(r.listResult(), func(p property) bool {
		isPluginKey := hasPlugin && len(catalog.History(catalog.Broker, p.key)) == 0 && !hasAnyPrefix(p.key, "listener.name.", "zookeeper.")
		return !isPluginKey && !slices.Contains(controllerKeys, p.key) && !hasAnyPrefix(p.key, controllerKeyPrefixes...) &&
			!strings.HasPrefix(p.key, interBrokerPrefix)
	})
}

// buildControllerAuthorization makes the nodes super users: until a controller has loaded the ACLs, it rejects every other principal.
func (r *rewrite) buildControllerAuthorization(getInput func(input) string) []property {
	authorizer := written(r.Config, authorizerKey)
	if authorizer == "" {
		return nil
	}
	if keepsACLsInZooKeeper(authorizer) {
		authorizer = renames.StandardAuthorizer
	}
	users := splitPrincipals(written(r.Config, "super.users"))
	principal := findNodePrincipal(r.Config)
	switch supplied := r.u.inputs.values[inputNodePrincipals.name] != ""; {
	case supplied, principal == "" && len(users) == 0, principal == anonymous && !slices.Contains(users, anonymous):
		// ANONYMOUS is never added unasked, since the controllers also authorize the requests that brokers forward for clients.
		users = append(users, splitPrincipals(getInput(inputNodePrincipals))...)
	case principal == "":
		r.u.inputs.getValue(inputNodePrincipals)
	}
	if principal != "" && principal != anonymous {
		users = append(users, principal)
	}
	return []property{{authorizerKey, authorizer}, {"super.users", strings.Join(check.Distinct(users), ";")}}
}

func splitPrincipals(text string) (principals []string) {
	for principal := range strings.SplitSeq(text, ";") {
		if principal = strings.TrimSpace(principal); principal != "" {
			principals = append(principals, principal)
		}
	}
	return principals
}

func (c controllerConfig) formatFile() string {
	var text strings.Builder
	for _, p := range c.properties {
		text.WriteString(setting(p.key, p.value) + "\n")
	}
	return text.String()
}
