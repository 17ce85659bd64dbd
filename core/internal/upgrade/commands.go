package upgrade

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/pipeline"
)

// formatAdminOptions returns the connection options of an admin tool, and adds their placeholders to s.Missing.
func (c *cluster) formatAdminOptions(s *stage) string {
	address, isSecured := c.findAdminEndpoint()
	server := shell.Quote(address)
	if address == "" || c.u.inputs.values[inputBootstrapServer.name] != "" {
		server = c.quoteInput(s, inputBootstrapServer)
	}
	if !isSecured && c.u.inputs.values[inputCommandConfig.name] == "" {
		return "--bootstrap-server " + server
	}
	return fmt.Sprintf("--bootstrap-server %s --command-config %s", server, c.quoteInput(s, inputCommandConfig))
}

// findAdminEndpoint prefers a PLAINTEXT listener of a cluster without an authorizer, and else takes the inter-broker listener.
// The address is "" if the config names no host.
func (c *cluster) findAdminEndpoint() (address string, isSecured bool) {
	broker := c.lead
	if !broker.HoldsData() {
		return "", getProtocol(broker, controllerListener(broker)) != plaintext
	}
	name := interBrokerName(broker)
	if plain := plainAddress(broker); plain != "" && getProtocol(broker, plaintext) == plaintext &&
		(name == plaintext || written(broker, authorizerKey) == "") {
		return plain, false
	}
	isSecured = getProtocol(broker, name) != plaintext
	for _, key := range []string{"advertised.listeners", "listeners"} {
		listeners, _ := broker.Get(key).Listeners()
		index := slices.IndexFunc(listeners, func(l pipeline.Listener) bool { return l.Name == name })
		if index >= 0 && broker.Get(key).IsSet() && !slices.Contains([]string{"", "0.0.0.0", "::"}, listeners[index].Host) {
			return listeners[index].Address(), isSecured
		}
	}
	return "", isSecured
}

// addFormatCommands adds the command that formats the storage of the node in each file. It runs on that node, beside the file.
func (c *cluster) addFormatCommands(s *stage, files []string) {
	for _, file := range files {
		config := shell.Quote(path.Base(strings.ReplaceAll(file, `\`, "/")))
		// With "=", an id that starts with "-" is not parsed as an option.
		command := fmt.Sprintf("kafka-storage.sh format --cluster-id=%s --config %s", c.quoteInput(s, inputClusterID), config)
		s.Commands = append(s.Commands, command)
	}
}
