package upgrade

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/forms/shell"
	"github.com/sluice/sluice/core/internal/forms/yamltree"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// strimziProcedure follows "Upgrading Strimzi" and "Migrating to KRaft mode" in Strimzi's documentation.
var strimziProcedure = &procedure{
	applies:     func(c *cluster) bool { return c.u.findKafkaResource(c.lead) != nil },
	plan:        planStrimziStages,
	rewriteNode: (*rewrite).rewriteKafkaResource,
	managed:     true,
}

// The kinds of stage that only Strimzi has.
const (
	stagePinVersion      = "pin-version"
	stageNodePools       = "node-pools"
	stageRemoveZooKeeper = "remove-zookeeper"
	stageConvertToV1     = "convert-to-v1"
)

// strimziPlanner appends the stages of one Kafka resource.
type strimziPlanner struct {
	*cluster
	resource *yamltree.Node
	stages   []stage
	// running is spec.kafka.version after the stages so far, and operators are the releases that can manage the resource then.
	running   release.Version
	operators operatorRange
	// usesZooKeeper is false from the migration on. pinned is the line of the protocol version, or then of the metadata version.
	usesZooKeeper bool
	pinned        release.Version
}

func planStrimziStages(c *cluster, generic []stage) []stage {
	clients := keepClientStages(generic)
	resource := c.u.findKafkaResource(c.lead)
	if !c.movesKafka() {
		return clients
	}
	if problem := c.findStrimziBlocker(resource); problem != nil {
		c.u.block(problem.At, problem.Message, problem.Details[0])
		return clients
	}
	c.u.reportStrimziRisks(c, resource)
	p := newStrimziPlanner(c, resource)
	target, _ := listOperators().findShippedRelease(c.to)
	if resource.Get("spec", "kafka", "version") == nil {
		p.addVersionPin()
	}
	if target.Before("4.0") {
		p.addHops(p.operators, target)
		p.addRaise()
		return slices.Concat(p.stages, clients)
	}
	if resource.Get("spec", "zookeeper") != nil {
		p.addMigration(target)
	}
	p.stages = append(p.stages, clients...)
	if withV1Beta2, withV1Only := p.operators.split(firstOperatorWithoutV1Beta2); !usesV1(resource) {
		p.operators = withV1Beta2
		// A file may be behind a cluster that already runs on a later operator.
		isAhead := withV1Only.supports(p.running) && !withV1Beta2.supports(p.running)
		if !isAhead && !withV1Beta2.supports(target) {
			p.addHops(withV1Beta2, findHandoverRelease(firstOperatorWithoutV1Beta2, target))
		}
		if isAhead || !withV1Beta2.supports(target) {
			p.addConversion()
			p.operators = withV1Only
		}
	}
	p.addHops(p.operators, target)
	p.addRaise()
	return p.stages
}

// movesKafka reports whether the upgrade has a Kafka target that the cluster is not past.
func (c *cluster) movesKafka() bool {
	return c.u.moves[release.Kafka] && c.from.Compare(c.u.to.Kafka) <= 0
}

func newStrimziPlanner(c *cluster, resource *yamltree.Node) *strimziPlanner {
	p := &strimziPlanner{cluster: c, resource: resource, running: c.findRunningStrimziRelease(), operators: listOperators()}
	p.usesZooKeeper = resource.Get("spec", "zookeeper") != nil && getAnnotation(resource, kraftAnnotation) != annotationEnabled
	p.pinned = p.running.Truncate(2)
	pin := resource.Get("spec", "kafka", "metadataVersion").String()
	switch {
	case p.usesZooKeeper:
		pin = written(c.lead, protocolKey)
		p.operators, _ = p.operators.split(firstOperatorWithoutZooKeeper)
	case usesV1(resource):
		_, p.operators = p.operators.split(firstOperatorWithV1)
	default:
		_, p.operators = p.operators.split(firstOperatorWithKRaftUpgrades)
	}
	if v, err := release.ParseName(pin); err == nil {
		p.pinned = v.Truncate(2)
	}
	return p
}

// findRunningStrimziRelease prefers spec.kafka.version to a stated release, which may name only its line.
func (c *cluster) findRunningStrimziRelease() release.Version {
	v := c.from
	if declared := c.lead.Doc.Proved.Kafka; !declared.IsZero() {
		v = declared
	}
	shipped, _ := listOperators().findShippedRelease(v)
	return shipped
}

// addStage appends a stage that applies the resource's file, and then waits for a field of its status, if one is given.
func (p *strimziPlanner) addStage(s stage, statusField, expected string) {
	namespace := ""
	if name := p.resource.Get("metadata", "namespace").String(); name != "" {
		namespace = " --namespace=" + shell.Quote(name)
	}
	s.Commands = append(s.Commands, "kubectl apply --filename="+shell.Quote(p.lead.Doc.File.Name))
	if statusField != "" {
		s.Commands = append(s.Commands, fmt.Sprintf("kubectl wait %s%s --for=jsonpath='{.status.%s}'=%s --timeout=2h",
			shell.Quote("kafka/"+p.resource.Get("metadata", "name").String()), namespace, statusField, expected))
	}
	p.stages = append(p.stages, s)
}

// addVersionPin comes first, since a new operator upgrades a resource without spec.kafka.version to its own default.
func (p *strimziPlanner) addVersionPin() {
	running := p.running
	s := stage{
		kind: stagePinVersion, Title: fmt.Sprintf("Set spec.kafka.version to the running release, %s", running),
		Details: []string{"Compare it with status.kafkaVersion. Without the field, a new operator upgrades Kafka to its own default release."},
		advance: func(s *clusterState) { s.release = running },
	}
	p.requireKnownSource(&s)
	p.addStage(s, "", "")
}

// requireKnownSource marks a stage as incomplete if the release in use is a guess, since the stage could then be a downgrade.
func (c *cluster) requireKnownSource(s *stage) {
	if basis := c.u.Basis[release.Kafka]; c.lead.Doc.Proved.Kafka.IsZero() && basis != report.Stated {
		file := c.lead.Doc.File.Name
		s.Missing = append(s.Missing, report.MissingValue{
			File: file, Message: fmt.Sprintf("%s names no Kafka release, so this stage could be a downgrade: state the release in use.", file),
		})
	}
}

func (p *strimziPlanner) addHops(operators operatorRange, to release.Version) {
	for _, hop := range operators.planHops(p.running, to) {
		p.addHop(hop)
		p.running = hop.to
	}
}

func (p *strimziPlanner) addHop(hop strimziHop) {
	usesZooKeeper, pinned := p.usesZooKeeper, p.pinned
	s := stage{
		kind: stageRestart, ID: "kafka-" + hop.to.String(), Title: fmt.Sprintf("Upgrade to Kafka %s on Strimzi %s", hop.to, hop.operator),
		advance: func(s *clusterState) {
			s.release = hop.to
			if usesZooKeeper {
				s.protocol = pinned.String()
			} else if s.strimzi.metadataVersion == "" {
				s.strimzi.metadataVersion = catalog.GetStrimziMetadataVersion(pinned)
			}
		},
	}
	if hop.isSimultaneous {
		s.Details = append(s.Details, fmt.Sprintf(
			"Upgrade the operator and its CRDs to %s, and apply the resource at once: it reports Kafka %s as unsupported until then.",
			hop.operator, hop.from))
	} else {
		s.Details = append(s.Details, fmt.Sprintf(
			"First upgrade the operator and its CRDs to %s, which supports Kafka %s and %s, and wait until it has rolled the pods.",
			hop.operator, hop.from, hop.to))
	}
	if usesZooKeeper {
		s.Details = append(s.Details,
			fmt.Sprintf("The operator rolls the pods. %s stays at %s, so that you can roll back.", protocolKey, pinned))
	} else {
		s.Details = append(s.Details,
			fmt.Sprintf("The operator rolls the pods. metadataVersion stays at %s, so that you can roll back.", pinned))
	}
	if hop.operator.AtLeast(firstOperatorWithV1) && hop.from.Before("4.1.1") && !usesV1(p.resource) {
		s.Details = append(s.Details, "Before operator 0.49, replace operation with operations in the ACLs of every KafkaUser.")
	}
	if p.resource.Get("spec", "kafka", "image") != nil {
		file := p.lead.Doc.File.Name
		s.Missing = append(s.Missing, report.MissingValue{
			File:    file,
			Message: fmt.Sprintf("spec.kafka.image in %s must name an image with Kafka %s for Strimzi %s.", file, hop.to, hop.operator),
		})
	}
	statusField := "kafkaVersion"
	if hop.operator.Before(firstOperatorWithKRaftUpgrades) {
		statusField = ""
	}
	p.addStage(s, statusField, hop.to.String())
}

// addRaise raises the protocol version or the metadata version to that of the running release.
func (p *strimziPlanner) addRaise() {
	running := p.running
	next := running.Truncate(2)
	if p.pinned.Compare(next) >= 0 {
		return
	}
	p.pinned = next
	s := stage{NoReturn: true, Details: []string{fmt.Sprintf("From then on the cluster cannot roll back to a release before %s.", next)}}
	if !p.usesZooKeeper {
		s.kind, s.ID = stageRaiseMetadata, stageRaiseMetadata+"-"+next.String()
		s.Title = fmt.Sprintf("Raise metadataVersion to %s", catalog.GetStrimziMetadataVersion(next))
		s.advance = func(s *clusterState) {
			s.release, s.metadata = running, next
			s.strimzi.metadataVersion = catalog.GetStrimziMetadataVersion(next)
		}
		p.addStage(s, "", "")
		return
	}
	s.kind, s.Title = stageRaiseProtocol, fmt.Sprintf("Raise %s to %s", protocolKey, next)
	s.advance = func(s *clusterState) {
		s.release, s.protocol = running, next.String()
		if next.AtLeast("3.0") {
			s.format = removedPin
		}
	}
	p.addStage(s, "", "")
}

func (p *strimziPlanner) addMigration(target release.Version) {
	phase := getAnnotation(p.resource, kraftAnnotation)
	if p.usesZooKeeper && phase != annotationMigration {
		p.addHops(p.operators, findHandoverRelease(firstOperatorWithoutZooKeeper, target))
		p.addRaise()
		if getAnnotation(p.resource, nodePoolsAnnotation) != annotationEnabled {
			p.addNodePools()
		}
		p.addStage(stage{
			kind: stageMigrationMode, Title: "Add the controller node pool, and start the migration to KRaft",
			Details: []string{
				fmt.Sprintf("Stay on operator %s, the last with ZooKeeper. It rolls the brokers twice.", p.operators[len(p.operators)-1].Version),
				"From KRaftPostMigration you can still return to ZooKeeper, with the annotation strimzi.io/kraft: rollback.",
			},
			advance: func(s *clusterState) { s.strimzi.kraft, s.format = annotationMigration, removedPin },
		}, "kafkaMetadataState", "KRaftPostMigration")
	}
	if p.usesZooKeeper {
		p.addStage(stage{
			kind: stageFinalize, Title: "Finalize the migration", NoReturn: true,
			Details: []string{"Apply it only in the state KRaftPostMigration. The operator then deletes ZooKeeper."},
			advance: func(s *clusterState) { s.strimzi.kraft = annotationEnabled },
		}, "kafkaMetadataState", "KRaft")
	}
	p.addStage(stage{
		kind: stageRemoveZooKeeper, Title: "Remove spec.zookeeper and the protocol pins",
		Details: []string{"Every Kafka resource that the operator manages must be on KRaft before operator 0.46."},
		advance: func(s *clusterState) { s.strimzi.omitsZooKeeper = true },
	}, "", "")
	p.usesZooKeeper = false
	p.pinned = p.running.Truncate(2)
	_, p.operators = listOperators().split(firstOperatorWithoutZooKeeper)
}

func (p *strimziPlanner) addNodePools() {
	p.addStage(stage{
		kind: stageNodePools, Title: "Move the brokers to a node pool",
		Details: []string{
			"The pool must be named kafka, so that the pods keep their names and volumes. No pod restarts.",
			"If another Kafka resource in the namespace has a pool of that name, migrate it and move its brokers to another pool first.",
		},
		advance: func(s *clusterState) { s.strimzi.hasNodePools = true },
	}, "", "")
}

func (p *strimziPlanner) addConversion() {
	p.addStage(stage{
		kind: stageConvertToV1, Title: "Convert the resources to kafka.strimzi.io/v1", NoReturn: true,
		Details: []string{
			"Operator 1.0 reads only v1. Convert while an operator from 0.49 to 0.51 runs, with that release's v1 API conversion tool.",
			"Convert the Strimzi resources in other files too, with v1-api-conversion.sh convert-file.",
		},
		advance: func(s *clusterState) { s.strimzi.usesV1 = true },
	}, "", "")
	last := &p.stages[len(p.stages)-1]
	last.Commands = append(last.Commands,
		"bin/v1-api-conversion.sh convert-resource --all-namespaces", "bin/v1-api-conversion.sh crd-upgrade")
}

// adaptManagedStep removes the manual restart from a step that changes a resource of an operator.
func (u *upgrade) adaptManagedStep(step *report.Step) {
	isManaged := slices.ContainsFunc(u.clusters, func(c *cluster) bool {
		return c.procedure.managed && len(step.Changes) > 0 && step.Changes[0].File == c.lead.Doc.File.Name
	})
	if isManaged && step.Part == "broker" {
		step.Action = report.Live
		step.Details = []string{"Apply each stage's file with kubectl, in order. The operator rolls the pods."}
	}
}
