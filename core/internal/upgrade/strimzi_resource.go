package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
)

const (
	kraftAnnotation     = "strimzi.io/kraft"
	nodePoolsAnnotation = "strimzi.io/node-pools"
	clusterLabel        = "strimzi.io/cluster"
	annotationEnabled   = "enabled"
	annotationMigration = "migration"

	strimziV1      = "kafka.strimzi.io/v1"
	strimziV1Beta2 = "kafka.strimzi.io/v1beta2"
)

// strimziState is what the resources declare at the end of a stage. A zero field leaves them as they are.
type strimziState struct {
	metadataVersion string
	// kraft is the value of kraftAnnotation.
	kraft                                string
	hasNodePools, omitsZooKeeper, usesV1 bool
}

// findKafkaResource returns the Kafka resource that a broker config was read from, or nil.
func (u *upgrade) findKafkaResource(broker *pipeline.Config) *yamltree.Node {
	if broker.Doc.Form != strimzi {
		return nil
	}
	for n := range listNodes(u.parseManifest(broker.Doc.File)...) {
		if n.Span == broker.Doc.Span && n.Get("spec", "kafka").Is(yamltree.Map) {
			return n
		}
	}
	return nil
}

func getAnnotation(resource *yamltree.Node, name string) string {
	return resource.Get("metadata", "annotations", name).String()
}

func usesV1(resource *yamltree.Node) bool { return resource.Get("apiVersion").String() == strimziV1 }

// findStrimziBlocker returns why the operator cannot take a resource to the cluster's target, or nil.
func (c *cluster) findStrimziBlocker(resource *yamltree.Node) *rule.Problem {
	kafka := resource.Get("spec", "kafka")
	newProblem := func(message, remedy string) *rule.Problem {
		at := locateNode(cmp.Or(kafka.Get("version"), resource.Get("spec").Pair("kafka").Key), "spec.kafka.version")
		return &rule.Problem{At: at, Message: message, Details: []string{remedy}}
	}
	shipped := listOperators().listKafkaReleases()
	_, hasTarget := listOperators().findShippedRelease(c.to)
	running, apiVersion := c.findRunningStrimziRelease(), resource.Get("apiVersion").String()
	switch {
	case !hasTarget:
		return newProblem(fmt.Sprintf("no known Strimzi release supports Kafka %s", c.to),
			fmt.Sprintf("Choose a target from %s to %s.", shipped[0], shipped[len(shipped)-1]))
	case running.IsZero() || apiVersion != "" && apiVersion != strimziV1 && apiVersion != strimziV1Beta2:
		return newProblem("the resource predates Strimzi 0.22, the oldest operator that the procedure covers",
			fmt.Sprintf("Upgrade to Strimzi 0.22 and Kafka %s first, and convert the resources to v1beta2.", shipped[0]))
	case getAnnotation(resource, kraftAnnotation) == "rollback":
		return newProblem("the cluster is rolling back its migration to KRaft", "Finish the rollback, and set strimzi.io/kraft to disabled.")
	case running.Before("3.5") && getAnnotation(resource, kraftAnnotation) == annotationEnabled:
		return newProblem(fmt.Sprintf("Strimzi cannot upgrade a KRaft cluster of Kafka %s", running),
			"It supports KRaft upgrades from operator 0.39 and Kafka 3.5. Replicate the topics to a new cluster.")
	default:
		return nil
	}
}

// reportStrimziRisks reports the assumptions behind a cluster's stages, and the storage that they delete.
func (u *upgrade) reportStrimziRisks(c *cluster, resource *yamltree.Node) {
	if target, _ := listOperators().findShippedRelease(c.to); target != c.to {
		u.Assume(fmt.Sprintf("Kafka %s as the target of %s, since no Strimzi release supports %s.", target, c.lead.Doc.File.Name, c.to))
	}
	for n := range listNodes(u.parseManifest(c.lead.Doc.File)...) {
		if n.Text == "ephemeral" && strings.Contains(n.GetPath(), ".storage.") {
			u.block(locateNode(n, "storage.type"), "ephemeral storage is deleted each time that the operator rolls a pod",
				"Every partition without a replica on another pod is lost. Move to persistent-claim storage first.")
		}
	}
	if resource.Get("spec", "zookeeper") == nil && getAnnotation(resource, kraftAnnotation) == "" && c.from.Before("4.0") {
		u.Assume(fmt.Sprintf("The cluster in %s runs on KRaft, since its resource has no spec.zookeeper.", c.lead.Doc.File.Name))
	}
}

// rewriteKafkaResource makes the Kafka resource and its node pools declare state.
func (r *rewrite) rewriteKafkaResource(state clusterState) {
	resource := r.u.findKafkaResource(r.Config)
	if resource == nil {
		return
	}
	kafka := resource.Get("spec", "kafka")
	r.setField(kafka, "version", state.release.String(), "")
	if declared := kafka.Get("metadataVersion"); declared == nil || !state.metadata.IsZero() {
		r.setField(kafka, "metadataVersion", state.strimzi.metadataVersion, "version")
	}
	if state.strimzi.omitsZooKeeper {
		r.dropKeys("KRaft mode does not use it.", protocolKey, formatKey)
	} else {
		r.writePin(protocolKey, state.protocol)
		r.writePin(formatKey, state.format)
	}
	r.addNodePools(resource, state.strimzi)
	r.setAnnotations(resource, state.strimzi)
	if state.strimzi.omitsZooKeeper {
		r.removeFields(resource, "spec.zookeeper")
	}
	if state.strimzi.omitsZooKeeper || state.strimzi.usesV1 {
		r.removeFields(resource, "spec.kafka.replicas", "spec.kafka.storage")
		if r.poolsHaveResources(resource, state.strimzi) {
			r.removeFields(resource, "spec.kafka.resources")
		}
	}
	if state.strimzi.usesV1 {
		r.convertToV1(resource, state.strimzi)
	}
}

// setField gives a field of a YAML map a string value. An empty value leaves the field as it is.
func (r *rewrite) setField(parent *yamltree.Node, key, value, previousKey string) {
	if before := parent.Get(key).String(); value != "" && value != before {
		r.editText(getFieldPath(parent, key), before, value, parent.SetString(key, value, previousKey)...)
	}
}

// getFieldPath returns the path of a field without the kind and name of its resource.
func getFieldPath(parent *yamltree.Node, key string) string {
	path := parent.GetPath() + "." + key
	for _, section := range []string{".spec.", ".metadata."} {
		if index := strings.Index(path, section); index >= 0 {
			return path[index+1:]
		}
	}
	return strings.TrimPrefix(path, ".")
}

func (r *rewrite) removeFields(resource *yamltree.Node, paths ...string) {
	for _, path := range paths {
		keys := strings.Split(path, ".")
		parent, key := resource.Get(keys[:len(keys)-1]...), keys[len(keys)-1]
		if value := parent.Get(key); value != nil {
			r.editText(path, cmp.Or(value.Text, "{…}"), "", parent.RemoveField(key)...)
		}
	}
}

func (r *rewrite) setAnnotations(resource *yamltree.Node, state strimziState) {
	var fields yamltree.Fields
	if state.hasNodePools {
		fields = append(fields, yamltree.Field{Key: nodePoolsAnnotation, Value: annotationEnabled})
	}
	if state.kraft != "" {
		fields = append(fields, yamltree.Field{Key: kraftAnnotation, Value: state.kraft})
	}
	metadata := resource.Get("metadata")
	if annotations := metadata.Get("annotations"); annotations.Is(yamltree.Map) && len(annotations.Pairs) > 0 {
		for _, field := range fields {
			r.setField(annotations, field.Key, field.Value.(string), "")
		}
	} else if len(fields) > 0 {
		last := fields[len(fields)-1]
		r.editText("metadata.annotations."+last.Key, "", last.Value.(string), metadata.AddToMap("annotations", fields, "name")...)
	}
}

// addNodePools writes the pools before the Kafka resource, since the operator rejects an annotation whose pool is missing.
func (r *rewrite) addNodePools(resource *yamltree.Node, state strimziState) {
	kafka, zooKeeper := resource.Get("spec", "kafka"), resource.Get("spec", "zookeeper")
	if state.hasNodePools {
		spec := yamltree.Fields{{Key: "roles", Value: []any{"broker"}}}
		for _, key := range []string{"replicas", "storage", "resources"} {
			if value := kafka.Get(key); value != nil {
				spec = append(spec, yamltree.Field{Key: key, Value: value})
			} else if key != "resources" {
				r.u.addUnappliedChange(r.Doc.File.Name,
					fmt.Sprintf("The node pool kafka in %s needs the %s of the running brokers, which spec.kafka lacks.", r.Doc.File.Name, key))
			}
		}
		r.addNodePool(resource, "kafka", spec, state)
	}
	if state.kraft == "" || getAnnotation(resource, kraftAnnotation) == annotationMigration || r.hasControllerPool(resource) {
		return
	}
	const defaultReplicas, defaultSize = 3, "20Gi"
	replicas, err := strconv.Atoi(zooKeeper.Get("replicas").String())
	if err != nil {
		replicas = defaultReplicas
	}
	storage := yamltree.Fields{
		{Key: "type", Value: "persistent-claim"}, {Key: "size", Value: cmp.Or(zooKeeper.Get("storage", "size").String(), defaultSize)},
		{Key: "deleteClaim", Value: false},
	}
	if class := zooKeeper.Get("storage", "class"); class != nil {
		storage = append(storage, yamltree.Field{Key: "class", Value: class})
	}
	spec := yamltree.Fields{{Key: "roles", Value: []any{"controller"}}, {Key: "replicas", Value: replicas}, {Key: "storage", Value: storage}}
	if resources := cmp.Or(zooKeeper.Get("resources"), kafka.Get("resources")); resources != nil {
		spec = append(spec, yamltree.Field{Key: "resources", Value: resources})
	}
	r.addNodePool(resource, "controller", spec, state)
}

// isClusterMember reports whether n is a resource of one of kinds that belongs to the Kafka resource.
func isClusterMember(n, resource *yamltree.Node, kinds ...string) bool {
	return slices.Contains(kinds, n.Get("kind").String()) &&
		n.Get("metadata", "labels", clusterLabel).String() == resource.Get("metadata", "name").String()
}

// listNodePools returns the resource's node pools that are in its file.
func (r *rewrite) listNodePools(resource *yamltree.Node) (pools []*yamltree.Node) {
	for n := range listNodes(r.u.parseManifest(r.Doc.File)...) {
		if isClusterMember(n, resource, "KafkaNodePool") {
			pools = append(pools, n)
		}
	}
	return pools
}

func (r *rewrite) hasControllerPool(resource *yamltree.Node) bool {
	return slices.ContainsFunc(r.listNodePools(resource), func(pool *yamltree.Node) bool {
		return slices.Contains(listNames(pool.Get("spec", "roles")), "controller")
	})
}

// poolsHaveResources reports whether no node pool inherits spec.kafka.resources. Generated pools do not.
func (r *rewrite) poolsHaveResources(resource *yamltree.Node, state strimziState) bool {
	pools := r.listNodePools(resource)
	inherits := func(pool *yamltree.Node) bool { return pool.Get("spec", "resources") == nil }
	return (state.hasNodePools || len(pools) > 0) && !slices.ContainsFunc(pools, inherits)
}

func (r *rewrite) addNodePool(resource *yamltree.Node, name string, spec yamltree.Fields, state strimziState) {
	metadata := yamltree.Fields{{Key: "name", Value: name}}
	if namespace := resource.Get("metadata", "namespace"); namespace != nil {
		metadata = append(metadata, yamltree.Field{Key: "namespace", Value: namespace})
	}
	labels := yamltree.Fields{{Key: clusterLabel, Value: resource.Get("metadata", "name").String()}}
	metadata = append(metadata, yamltree.Field{Key: "labels", Value: labels})
	apiVersion := strimziV1Beta2
	if state.usesV1 {
		apiVersion = strimziV1
	}
	pool := yamltree.Fields{
		{Key: "apiVersion", Value: apiVersion}, {Key: "kind", Value: "KafkaNodePool"},
		{Key: "metadata", Value: metadata}, {Key: "spec", Value: spec},
	}
	r.editText("KafkaNodePool", "", name, resource.AddDocumentBefore(pool)...)
}

// removedInV1 lists the fields of a Kafka resource that the v1 API drops without a replacement.
var removedInV1 = []string{
	"spec.jmxTrans", "spec.kafka.template.statefulset", "spec.cruiseControl.tlsSidecar", "spec.cruiseControl.template.tlsSidecarContainer",
	"spec.cruiseControl.brokerCapacity.disk", "spec.cruiseControl.brokerCapacity.cpuUtilization", "spec.kafkaExporter.template.service",
	"spec.entityOperator.tlsSidecar", "spec.entityOperator.template.tlsSidecarContainer",
	"spec.entityOperator.topicOperator.topicMetadataMaxAttempts", "spec.entityOperator.topicOperator.zookeeperSessionTimeoutSeconds",
	"spec.entityOperator.userOperator.zookeeperSessionTimeoutSeconds",
}

// convertToV1 follows ref-kafka-v1-changes.adoc in Strimzi 0.51. It also converts the node pools, topics and users in the same file.
func (r *rewrite) convertToV1(resource *yamltree.Node, state strimziState) {
	r.removeFields(resource, removedInV1...)
	for n := range listNodes(r.u.parseManifest(r.Doc.File)...) {
		if n != resource && !isClusterMember(n, resource, "KafkaNodePool", "KafkaTopic", "KafkaUser") || n.Get("apiVersion") == nil {
			continue
		}
		r.setField(n, "apiVersion", strimziV1, "")
		for field := range listNodes(n.Get("spec")) {
			belongsInPool := field == resource.Get("spec", "kafka", "resources") && !r.poolsHaveResources(resource, state)
			if belongsInPool || needsManualV1Change(field) {
				r.u.addUnappliedChange(r.Doc.File.Name, fmt.Sprintf(
					"The v1 API rejects %s in %s: change it as Strimzi's guide to the v1 API describes.", field.GetPath(), r.Doc.File.Name))
			}
		}
	}
}

func needsManualV1Change(field *yamltree.Node) bool {
	path := field.GetPath()
	switch {
	case strings.HasSuffix(path, ".authentication.type"):
		return field.Text == "oauth"
	case strings.HasSuffix(path, ".kafka.authorization.type"):
		return field.Text == "keycloak" || field.Text == "opa"
	default:
		suffixes := []string{".authentication.secrets", ".reconciliationIntervalSeconds", ".overrides", ".operation"}
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(path, suffix) })
	}
}
