// Package upgrade rewrites configs for a later release, and says what else changes on the way.
package upgrade

import (
	"fmt"
	"slices"

	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/internal/secret"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// upgrade is one pipeline on its way to the target releases.
type upgrade struct {
	// Pass has the pipeline as it runs today.
	*rule.Pass
	// to has a release for every product, and moves says which of them the user asked for.
	to    release.Versions
	moves map[release.Product]bool

	// evidence is the setting from which the source release of Kafka was inferred.
	evidence string
	inputs   *inputSet
	// clusters has at least one entry. clusterOf has the pipeline's nodes, and no fragment.
	clusters  []*cluster
	clusterOf map[*pipeline.Config]*cluster
	// importers has the service that imports each env_file, by the file's name.
	importers map[string]envFileImporter
	// leavesZooKeeper is true if the final target of Kafka is 4.0 or later.
	leavesZooKeeper bool
	// isSnapshot marks the rewrite for one stage, whose findings are discarded. The others are those of its clusterState.
	isSnapshot, dualCommit, detachesAgents bool
	// controllers are the generated properties files, and missing the placeholders and unapplied changes.
	controllers []controllerConfig
	missing     []report.MissingValue

	masker   *secret.Masker
	rewrites []*rewrite
	needs    []string
	blocked  bool
	// migrates says that a broker leaves ZooKeeper, and unfinished that some rewrite waits for the user.
	migrates, unfinished bool
	// bootstrap holds the addresses of each cluster, under its first node.
	bootstrap map[*pipeline.Config]string
	// shifts holds the changed defaults of each move that a component makes, in any pipeline.
	shifts map[move][]shift
}

// Request is an upgrade of In's files to the releases in To. Inputs are the values that only the user knows, by name.
type Request struct {
	In     assemble.Input
	To     release.Versions
	Inputs map[string]string
}

// Result is a planned upgrade.
type Result struct {
	// Report has the upgrade's findings, which point into the given files, and then the problems of the stages' files.
	Report  *report.Report
	Upgrade report.Upgrade
	// Files are those of the last stage.
	Files []assemble.File
}

// Run upgrades every pipeline.
func Run(request Request) (*Result, error) {
	to, err := resolve(request.To)
	if err != nil {
		return nil, err
	}
	inputs, err := parseInputs(request.Inputs)
	if err != nil {
		return nil, err
	}
	pipelines, skipped, err := assemble.Load(request.In)
	if err != nil {
		return nil, err
	}
	upgrades, err := newUpgrades(pipelines, to, inputs, findEnvFileImporters(request.In))
	if err != nil {
		return nil, err
	}
	renderer := newRenderer(request.In)
	clusters := findClusters(upgrades)
	assignFilePrefixes(clusters, renderer.listGivenNames())
	if err := validateInputs(inputs, clusters); err != nil {
		return nil, err
	}
	result := &Result{Upgrade: report.Upgrade{Sources: listSources(upgrades), Needs: []string{}}}
	if result.Upgrade.Stages, err = renderer.renderStages(planSequences(clusters)); err != nil {
		return nil, err
	}
	result.Report = reportFinalState(upgrades, &result.Upgrade)
	check.AddSkippedFiles(result.Report, skipped)
	if result.Files, err = renderer.renderFiles(upgrades); err != nil {
		return nil, err
	}
	if result.Upgrade.Stages, err = renderer.appendRemainder(result.Upgrade.Stages, clusters, result.Files); err != nil {
		return nil, err
	}
	faulty, err := recheck(request.In, upgrades, result)
	if err != nil {
		return nil, err
	}
	summarizeStages(result)
	result.Upgrade.Inputs = inputs.used
	if len(result.Upgrade.Changes) > 0 {
		result.Upgrade.KeepPresent = whyKeepPresent(upgrades, result.Upgrade.Blocked, faulty)
	}
	return result, nil
}

func newUpgrades(
	pipelines []*pipeline.Pipeline, to release.Versions, inputs *inputSet, importers map[string]envFileImporter,
) ([]*upgrade, error) {
	evidence := make([]string, len(pipelines))
	for i, p := range pipelines {
		if !to.Kafka.IsZero() {
			pipelines[i], evidence[i] = applyInferredSource(p, to.Kafka)
		}
	}
	if err := refuseDowngrade(pipelines, to); err != nil {
		return nil, err
	}
	upgrades, shifts := make([]*upgrade, len(pipelines)), map[move][]shift{}
	for i, p := range pipelines {
		upgrades[i] = newUpgrade(p, to, shifts, inputs)
		upgrades[i].evidence, upgrades[i].importers = evidence[i], importers
		upgrades[i].leavesZooKeeper = to.Kafka.AtLeast("4.0")
		upgrades[i].findBlockers()
	}
	return upgrades, nil
}

// reportFinalState rewrites the given files for the clusters' final states, and adds the steps and needs to result.
func reportFinalState(upgrades []*upgrade, result *report.Upgrade) *report.Report {
	var ordered [][]report.Step
	for _, u := range upgrades {
		u.detachesAgents = true
		u.rewriteAll()
		u.addNeeds(result)
		ordered = append(ordered, u.steps())
	}
	held := slices.ContainsFunc(slices.Concat(ordered...), func(s report.Step) bool { return s.Hold != "" })
	reports := make([]report.Report, len(upgrades))
	for i, u := range upgrades {
		ordered = append(ordered, u.restateVersions(held))
		check.Finish(&reports[i], u.Pass)
	}
	addSteps(result, slices.Concat(ordered...))
	return check.Merge(reports...)
}

func (u *upgrade) rewriteAll() {
	for _, broker := range u.Brokers {
		if !u.hasUnplannedImport(broker) {
			u.rewriteBroker(broker)
		}
	}
	for _, topic := range u.moving(u.Topics) {
		r := u.begin(topic, topic.Component, u.target(topic))
		r.splitTimestampLimit("")
		r.carryKeys()
	}
	for _, client := range u.clientsInOrder() {
		if to := u.target(client); to != client.Version && !isRewritten(client, to) || u.dualCommit && u.needsOffsetMigration(client) {
			u.rewriteClient(client, to)
		}
	}
	for _, agent := range u.Agents {
		u.rewriteAgent(agent)
	}
	u.verifyChanges()
	u.unfinished = len(u.needs) > 0 // A new image, which comes next, is part of any upgrade.
	u.noteProvedVersions()
}

func (u *upgrade) need(format string, arguments ...any) {
	u.needs = append(u.needs, fmt.Sprintf(format, arguments...))
}

func (u *upgrade) addNeeds(result *report.Upgrade) {
	result.Blocked = result.Blocked || u.blocked
	for _, need := range check.Distinct(u.needs) {
		result.Needs = append(result.Needs, u.masker.Sentence(need))
	}
}
