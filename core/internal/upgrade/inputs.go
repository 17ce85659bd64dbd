package upgrade

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// input is a value that only the user knows.
type input struct {
	name, description, example string
	// placeholder has no braces. It is empty for an input with a default.
	placeholder string
	secret      bool
	// isValid may be nil.
	isValid func(value string) bool
}

var (
	inputControllers = input{
		name: "controllers", placeholder: "CONTROLLER_VOTERS", example: "3000@c1:9093,3001@c2:9093,3002@c3:9093",
		description: "the new controllers, as id@host:port with commas between",
		isValid:     func(value string) bool { return len(parseVoters(value)) > 0 },
	}
	inputClusterID = input{
		name: "cluster-id", placeholder: "CLUSTER_ID", example: "MkU3OEVBNTcwNTJENDM2Qg",
		description: "the cluster.id in meta.properties in a broker's log directory, or for a new cluster one from kafka-storage.sh random-uuid",
		isValid:     regexp.MustCompile(`^[A-Za-z0-9_-]{22}$`).MatchString,
	}
	inputControllerLogDir = input{
		name: "controller-log-dir", example: defaultControllerLogDir, description: "the absolute path of the controllers' metadata directory",
		isValid: regexp.MustCompile(`^(/|[A-Za-z]:[/\\])[^,]+$`).MatchString,
	}
	inputControllerPassword = input{
		name: "controller-password", placeholder: "CONTROLLER_PASSWORD", secret: true,
		description: "a new password with which brokers and controllers authenticate to the controllers",
	}
	inputNodePrincipals = input{
		name: "node-principals", placeholder: "NODE_PRINCIPALS", example: "User:CN=kafka",
		description: "the principals of the brokers and controllers, with semicolons between",
		isValid:     regexp.MustCompile(`^[^:;]+:[^;]+(;[^:;]+:[^;]+)*$`).MatchString,
	}
	inputBootstrapServer = input{
		name: "bootstrap-server", placeholder: "BOOTSTRAP_SERVER", example: "k1:9092", description: "a broker's host:port for the admin tools",
		isValid: func(value string) bool {
			host, _, ok := pipeline.SplitAddress(value)
			return ok && host != ""
		},
	}
	inputBrokers = input{
		name: "brokers", placeholder: "BROKERS", example: "k1:9092,k2:9092",
		description: "the brokers' addresses, as host:port with commas between",
		isValid: func(value string) bool {
			return !slices.ContainsFunc(strings.Split(value, ","), func(address string) bool { return !inputBootstrapServer.isValid(address) })
		},
	}
	inputCommandConfig = input{
		name: "command-config", placeholder: "COMMAND_CONFIG", example: "/etc/kafka/admin.properties",
		description: "the path of a client config with which the admin tools authenticate as a cluster administrator",
	}
	// inputValue supplies the placeholder of any one key, as "value:PLACEHOLDER".
	inputValue = input{name: "value"}
	// inputBrokerID is supplied once for each broker, as "broker-id:FILE".
	inputBrokerID = input{
		name: "broker-id", placeholder: "NODE_ID", example: "1001",
		description: "the broker.id in meta.properties in this broker's log directory",
		isValid:     regexp.MustCompile(`^[0-9]{1,9}$`).MatchString,
	}
)

var knownInputs = []input{
	inputControllers, inputClusterID, inputControllerLogDir, inputControllerPassword, inputNodePrincipals,
	inputBootstrapServer, inputBrokers, inputCommandConfig, inputValue, inputBrokerID,
}

// inputSet has the supplied values by name, and records the inputs that the stages use.
type inputSet struct {
	values map[string]string
	used   []report.UpgradeInput
	isUsed map[string]bool
}

func newInputError(name, format string, arguments ...any) error {
	return &workload.Error{Path: "inputs." + name, Message: fmt.Sprintf(format, arguments...)}
}

// parseInputs ignores empty values. Its errors quote no value, since that may be a secret.
func parseInputs(values map[string]string) (*inputSet, error) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		kind, _, isQualified := strings.Cut(name, ":")
		index := slices.IndexFunc(knownInputs, func(in input) bool { return in.name == kind })
		switch value := values[name]; {
		case index < 0 || isQualified != (kind == inputBrokerID.name || kind == inputValue.name):
			return nil, newInputError(name, "there is no such input")
		case value == "":
		case strings.ContainsFunc(value, unicode.IsControl) || strings.Contains(value, "{{"):
			return nil, newInputError(name, "the value contains a control character or a placeholder")
		case knownInputs[index].isValid != nil && !knownInputs[index].isValid(value):
			return nil, newInputError(name, "expected %s, such as %s", knownInputs[index].description, knownInputs[index].example)
		}
	}
	return &inputSet{values: values, isUsed: map[string]bool{}}, nil
}

// getValue returns the supplied value, or "".
func (s *inputSet) getValue(in input) string {
	value := s.values[in.name]
	if !s.isUsed[in.name] {
		s.isUsed[in.name] = true
		s.used = append(s.used, report.UpgradeInput{
			Name: in.name, Description: in.description, Example: in.example, Placeholder: in.formatPlaceholder(),
			Secret: in.secret, Supplied: value != "",
		})
	}
	return value
}

func (in input) formatPlaceholder() string {
	if in.placeholder == "" {
		return ""
	}
	return "{{" + in.placeholder + "}}"
}

// forNode returns the input for one node of a file.
func (in input) forNode(node *pipeline.Config) input {
	in.name += ":" + node.Doc.File.Name
	if node.Doc.Name != "" {
		in.name += "#" + node.Doc.Name
	}
	return in
}

// addPlaceholder records that a file contains an input's placeholder, and returns the placeholder.
func (u *upgrade) addPlaceholder(file string, in input) string {
	placeholder := in.formatPlaceholder()
	message := fmt.Sprintf("%s in %s: %s.", placeholder, file, in.description)
	u.missing = append(u.missing, report.MissingValue{File: file, Placeholder: placeholder, Input: in.name, Message: message})
	u.needs = append(u.needs, message)
	return placeholder
}

// input returns an input's value for key, or else its placeholder, which it reports.
func (r *rewrite) input(in input, key string) string {
	if value := r.u.inputs.getValue(in); value != "" {
		return value
	}
	return r.reportPlaceholder(key, in)
}

// quoteInput returns an input's value as a shell word, or else its placeholder, which it adds to s.Missing.
func (c *cluster) quoteInput(s *stage, in input) string {
	if value := c.u.inputs.getValue(in); value != "" {
		return shell.Quote(value)
	}
	placeholder := in.formatPlaceholder()
	message := fmt.Sprintf("%s in a command: %s.", placeholder, in.description)
	s.Missing = append(s.Missing, report.MissingValue{Placeholder: placeholder, Input: in.name, Message: message})
	return placeholder
}

// validateInputs rejects values that contradict the files.
func validateInputs(inputs *inputSet, clusters []*cluster) error {
	brokerInputs := map[string]bool{}
	var migrating []*cluster
	for _, c := range clusters {
		for _, node := range c.nodes {
			brokerInputs[inputBrokerID.forNode(node).name] = true
		}
		if c.needsControllers() {
			migrating = append(migrating, c)
		}
		if err := c.validateNodeIDs(); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(inputs.values)) {
		switch {
		case inputs.values[name] == "":
		case strings.HasPrefix(name, inputBrokerID.name+":") && !brokerInputs[name]:
			return newInputError(name, "no broker config has that file name")
		case len(migrating) > 1 && (name == inputControllers.name || name == inputClusterID.name):
			return newInputError(name, "the value is for one cluster, but the files describe %d: upgrade one at a time", len(migrating))
		}
	}
	return nil
}

func (c *cluster) validateNodeIDs() error {
	files := map[string]string{}
	for _, node := range c.nodes {
		if !generatesID(node) {
			files[getNodeID(node)] = node.Doc.File.Name
		}
	}
	for _, node := range c.nodes {
		name := inputBrokerID.forNode(node).name
		if id := c.u.inputs.values[name]; id != "" && generatesID(node) {
			if files[id] != "" {
				return newInputError(name, "id %s is already that of the node in %s", id, files[id])
			}
			files[id] = node.Doc.File.Name
		}
	}
	for _, controller := range c.listNewControllers() {
		switch file := files[controller.id]; {
		case file == "":
		case written(c.lead, votersKey) == c.getVoters():
			c.u.block(rule.AtKey(c.lead.Line(votersKey)),
				fmt.Sprintf("%s names id %s, which is that of the broker in %s", votersKey, controller.id, file),
				"A migration needs controllers with ids of their own. Remove the line, which a broker on ZooKeeper ignores.")
		default:
			return newInputError(inputControllers.name, "id %s is already that of the node in %s", controller.id, file)
		}
	}
	return nil
}
