package upgrade

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/report"
)

// rewriteService makes a node's service declare state. The changes to the rest of the file go with one node.
func (r *rewrite) rewriteService(state clusterState) {
	n := r.u.findContainer(r.Config)
	if n == nil {
		return
	}
	r.rewriteContainer(n, state)
	if state.persistsData {
		r.mountDataDirectories(n)
	}
	firstIndex := slices.IndexFunc(r.u.Brokers, func(broker *pipeline.Config) bool {
		return broker.Doc.File == r.Doc.File && r.u.getCluster(broker).procedure.defaultVoters != nil
	})
	if firstIndex >= 0 && r.u.Brokers[firstIndex] == r.Config {
		r.declareVolumes(n)
	}
	if c := r.u.getCluster(r.Config); r.Config == c.lead && state.controllers == controllersFinal {
		r.removeZooKeeperServices(c, n)
	}
}

// chooseComposeVoters returns three controllers for a cluster that tolerates a failure today, and else one.
// It returns "" for services without a Compose network, whose names do not resolve.
func (c *cluster) chooseComposeVoters() string {
	lead := c.u.findContainer(c.lead)
	if lead.definition.Get("network_mode") != nil {
		return ""
	}
	count := 1
	if len(c.nodes) >= 3 || strings.Count(written(c.lead, "zookeeper.connect"), ",") >= 2 {
		count = 3
	}
	var voters []string
	for id := firstControllerID; len(voters) < count; id++ {
		host := fmt.Sprintf("%s-controller-%d", lead.getName(), id-firstControllerID+1)
		isUsedID := slices.ContainsFunc(c.nodes, func(node *pipeline.Config) bool { return getNodeID(node) == strconv.Itoa(id) })
		if !isUsedID && lead.parent.Get("services", host) == nil {
			voters = append(voters, fmt.Sprintf("%d@%s:%d", id, host, defaultControllerPort))
		}
	}
	return strings.Join(voters, ",")
}

var serviceName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]*$`)

// getControllerService returns the name of a new controller's service, which is its host name where that is possible.
func (n *nodeContainer) getControllerService(controller controllerConfig) string {
	isFreeName := serviceName.MatchString(controller.host) && n.parent.Get("services", controller.host) == nil
	if isFreeName && n.definition.Get("network_mode") == nil {
		return controller.host
	}
	if _, err := strconv.Atoi(controller.id); err != nil {
		return n.getName() + "-controller"
	}
	return n.getName() + "-controller-" + controller.id
}

func (r *rewrite) addControllerServices(controllers []controllerConfig) {
	n, c := r.u.findContainer(r.Config), r.u.getCluster(r.Config)
	var services yamltree.Fields
	var names []string
	for _, controller := range controllers {
		name := n.getControllerService(controller)
		service := yamltree.Fields{{Key: "image", Value: n.getImage(c.state)}}
		if name != controller.host && n.definition.Get("network_mode") == nil {
			service = append(service, yamltree.Field{Key: "hostname", Value: controller.host})
		}
		service = append(service, n.listSharedServiceFields()...)
		volumes := append([]any{n.chooseVolumeName(name, 0) + ":" + n.DataDirectory}, n.listCredentialMounts()...)
		service = append(service, yamltree.Field{Key: "environment", Value: r.buildControllerVariables(n, controller)},
			yamltree.Field{Key: "volumes", Value: volumes})
		services, names = append(services, yamltree.Field{Key: name, Value: service}), append(names, name)
	}
	edits := n.parent.Get("services").Pair(n.getName()).AddFieldsBefore(services)
	r.editText("services", "", strings.Join(names, ","), edits...)
}

// listSharedServiceFields returns the fields that a controller takes from a broker's service. Addresses and aliases are not shared.
func (n *nodeContainer) listSharedServiceFields() (fields yamltree.Fields) {
	for _, key := range []string{"restart", "platform", "profiles", "network_mode", "extra_hosts", "secrets"} {
		if value := n.definition.Get(key); value != nil {
			fields = append(fields, yamltree.Field{Key: key, Value: value})
		}
	}
	var networks []any
	for _, name := range listNames(n.definition.Get("networks")) {
		networks = append(networks, name)
	}
	if len(networks) > 0 {
		fields = append(fields, yamltree.Field{Key: "networks", Value: networks})
	}
	return fields
}

// listCredentialMounts returns the mounts with the keystores, JAAS files and plugins of a secured broker: all but its data and config.
func (n *nodeContainer) listCredentialMounts() (mounts []any) {
	isSecured := getInterBrokerProtocol(n.config) != plaintext || written(n.config, authorizerKey) != "" ||
		n.getVariable("KAFKA_OPTS") != "" || written(n.config, "zookeeper.ssl.client.enable") != ""
	directories, _ := n.listDataDirectories()
	directories = append(directories, n.DataDirectory)
	for _, item := range listItems(n.definition.Get("volumes")) {
		m := parseMount(item)
		isData := slices.ContainsFunc(directories, func(directory string) bool { return containsPath(m.target, directory) })
		if isSecured && m.kind == storagePersistent && !isData && !strings.HasSuffix(m.target, "/server.properties") {
			mounts = append(mounts, item)
		}
	}
	return mounts
}

func (r *rewrite) buildControllerVariables(n *nodeContainer, controller controllerConfig) yamltree.Fields {
	variables := yamltree.Fields{{Key: n.ClusterIDVariable, Value: r.getClusterID(n.ClusterIDVariable)}}
	if options := n.getVariable("KAFKA_OPTS"); options != "" {
		variables = append(variables, yamltree.Field{Key: "KAFKA_OPTS", Value: options})
	}
	file := r.Doc.File.Name
	for _, p := range n.readCredentialFiles(controller.properties) {
		name := n.GetVariable(p.key)
		switch {
		case name == "":
			r.u.addUnappliedChange(file, fmt.Sprintf("No variable of %s sets %s for the controllers in %s.", n.Repository(), p.key, file))
		case p.key == "log.dirs":
			variables = append(variables, yamltree.Field{Key: name, Value: n.LogDirectory})
		default:
			// The start script copies a value into server.properties, where a backslash is an escape.
			variables = append(variables, yamltree.Field{Key: name, Value: strings.ReplaceAll(p.value, `\`, `\\`)})
		}
	}
	if n.HasOwnSecurityVariables && getInterBrokerProtocol(r.Config) != plaintext {
		r.u.addUnappliedChange(file, fmt.Sprintf(
			"The controller listener in %s needs the image's own KAFKA_CONTROLLER_ and KAFKA_TLS_ variables, which are not generated.", file))
	}
	return variables
}

// readCredentialFiles replaces the passwords that Confluent's start script reads from files. It does that only for a node with
// an advertised TLS listener, so a controller reads the same files through a config provider.
func (n *nodeContainer) readCredentialFiles(properties []property) []property {
	const provider = "secretfiles"
	usesProvider := false
	properties = slices.Clone(properties)
	for _, store := range []string{"keystore", "key", "truststore"} {
		if file := n.getVariable("KAFKA_SSL_" + strings.ToUpper(store) + "_CREDENTIALS"); file != "" {
			key := "ssl." + store + ".password"
			properties = slices.DeleteFunc(properties, func(p property) bool { return p.key == key })
			properties = append(properties, property{key, fmt.Sprintf("$${%s:/etc/kafka/secrets:%s}", provider, file)})
			usesProvider = true
		}
	}
	if !usesProvider {
		return properties
	}
	providers := strings.TrimPrefix(written(n.config, "config.providers")+","+provider, ",")
	properties = slices.DeleteFunc(properties, func(p property) bool { return p.key == "config.providers" })
	return append(properties, property{"config.providers", providers},
		property{"config.providers." + provider + ".class", "org.apache.kafka.common.config.provider.DirectoryConfigProvider"})
}

var hostName = regexp.MustCompile(`[A-Za-z0-9_.-]+`)

// findZooKeeperServices returns the services in zookeeper.connect, and a service outside the cluster that refers to one, or "".
func (c *cluster) findZooKeeperServices(lead *nodeContainer) (services []string, user string) {
	var hosts, aliases []string
	for _, node := range c.nodes {
		servers, _, _ := strings.Cut(written(node, "zookeeper.connect"), "/")
		hosts = append(hosts, hostName.FindAllString(servers, -1)...)
	}
	all := lead.parent.Get("services").Pairs
	for _, service := range all {
		names := []string{service.Key.Text, service.Value.Get("hostname").String(), service.Value.Get("container_name").String()}
		if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(hosts, name) }) {
			services, aliases = append(services, service.Key.Text), append(aliases, names...)
		}
	}
	for _, service := range all {
		name := service.Key.Text
		isNode := slices.ContainsFunc(c.nodes, func(node *pipeline.Config) bool { return node.Doc.Name == name })
		for _, field := range service.Value.Pairs {
			isRewritten := field.Key.Text == "depends_on" || isNode && field.Key.Text == "environment"
			if !isRewritten && !slices.Contains(services, name) && mentionsHost(field.Value, aliases) {
				return services, name
			}
		}
	}
	return services, ""
}

func mentionsHost(value *yamltree.Node, hosts []string) bool {
	for n := range listNodes(value) {
		if slices.ContainsFunc(hostName.FindAllString(n.Text, -1), func(word string) bool { return slices.Contains(hosts, word) }) {
			return true
		}
	}
	return false
}

// removeZooKeeperServices removes the services and every dependency on them in one change, since Compose rejects an undefined dependency.
func (r *rewrite) removeZooKeeperServices(c *cluster, lead *nodeContainer) {
	names, user := c.findZooKeeperServices(lead)
	if user != "" || len(names) == 0 {
		return
	}
	services := lead.parent.Get("services")
	var edits []report.Edit
	isEditable := true
	addEdits := func(more []report.Edit) {
		edits, isEditable = append(edits, more...), isEditable && len(more) > 0
	}
	for _, service := range services.Pairs {
		dependencies := service.Value.Get("depends_on")
		all := listNames(dependencies)
		removed := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !slices.Contains(names, name) })
		switch {
		case slices.Contains(names, service.Key.Text):
			addEdits(services.RemoveField(service.Key.Text))
		case len(removed) == 0:
		case len(removed) == len(all):
			addEdits(service.Value.RemoveField("depends_on"))
		case dependencies.Is(yamltree.List):
			addEdits(dependencies.RemoveItems(removed))
		default:
			for _, name := range removed {
				addEdits(dependencies.RemoveField(name))
			}
		}
	}
	if !isEditable {
		edits = nil
	}
	r.editText("services", strings.Join(names, ","), "", edits...)
}
