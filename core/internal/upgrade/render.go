package upgrade

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/assemble"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/rule"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// renderer builds the files of one stage after another.
type renderer struct {
	in assemble.Input
	// given has the input files by name, and current each file's content at the latest stage.
	given   map[string]assemble.File
	current map[string]string
	// projects has each sluice.yaml by its absolute directory.
	projects map[string]string
	// shownSettings has the file name and line of each setting that an earlier stage has listed.
	shownSettings map[[2]string]bool
	// lastChecks has the latest result of checkFiles for each pipeline.
	lastChecks map[*pipeline.Pipeline]stageCheck
}

// stageCheck is the errors in a pipeline's files, for the clusters of a sequence at some releases.
type stageCheck struct {
	sequence *sequence
	versions release.Versions
	errors   []report.Finding
}

func newRenderer(in assemble.Input) *renderer {
	r := &renderer{
		in: in, given: map[string]assemble.File{}, current: map[string]string{}, projects: map[string]string{},
		shownSettings: map[[2]string]bool{}, lastChecks: map[*pipeline.Pipeline]stageCheck{},
	}
	for _, f := range in.Files {
		r.given[f.Name], r.current[f.Name] = f, f.Content
		if workload.IsFile(f.Name) {
			r.projects[path.Dir(in.Locate(f.Name))] = f.Name
		}
	}
	return r
}

func (r *renderer) listGivenNames() map[string]bool {
	names := make(map[string]bool, len(r.given))
	for name := range r.given {
		names[name] = true
	}
	return names
}

// renderStages leaves every cluster in its final state. The stages of different sequences carry their clusters' names.
func (r *renderer) renderStages(sequences []*sequence) ([]report.Stage, error) {
	stages, idCounts := []report.Stage{}, map[string]int{}
	for _, q := range sequences {
		var upgrades []*upgrade
		for _, c := range q.clusters {
			upgrades = append(upgrades, c.upgrades...)
		}
		for index := range q.stages[0] {
			s := q.advanceTo(index)
			if len(sequences) > 1 {
				q.addClusterNames(&s)
			}
			if idCounts[s.ID]++; idCounts[s.ID] > 1 {
				s.ID = fmt.Sprintf("%s-%d", s.ID, idCounts[s.ID])
			}
			if err := r.renderStage(&s, q, check.Distinct(upgrades)); err != nil {
				return nil, err
			}
			stages = append(stages, s)
		}
	}
	return stages, nil
}

// appendRemainder adds a stage for those of the final files that no node's stage has produced, such as topic configs without a broker.
func (r *renderer) appendRemainder(stages []report.Stage, clusters []*cluster, final []assemble.File) ([]report.Stage, error) {
	isPending := map[string]bool{}
	for _, f := range final {
		isPending[f.Name] = r.current[f.Name] != f.Content
	}
	var q sequence
	var upgrades []*upgrade
	for _, c := range clusters {
		for _, u := range c.upgrades {
			if slices.ContainsFunc(u.listFileNames(), func(name string) bool { return isPending[name] }) {
				c.state.release, c.state.client, c.state.librdkafka, c.state.flume = u.to.Kafka, u.to.Client, u.to.Librdkafka, u.to.Flume
				q.clusters, upgrades = append(q.clusters, c), append(upgrades, u)
			}
		}
	}
	if len(upgrades) == 0 {
		return stages, nil
	}
	s := report.Stage{ID: stageRemainingFiles, Title: "Update the remaining files for the target releases"}
	err := r.renderStage(&s, &q, check.Distinct(upgrades))
	return append(stages, s), err
}

func (r *renderer) renderStage(s *report.Stage, q *sequence, upgrades []*upgrade) error {
	var snapshots []*upgrade
	for _, u := range upgrades {
		snapshot := u.takeSnapshot()
		snapshot.rewriteAll()
		snapshots = append(snapshots, snapshot)
		s.Hold = cmp.Or(s.Hold, snapshot.findHold(s.Restarts))
	}
	files, err := r.renderFiles(snapshots)
	if err != nil {
		return err
	}
	for _, f := range files {
		if previous, exists := r.current[f.Name]; !exists || previous != f.Content {
			s.Changed = append(s.Changed, f.Name)
		}
		r.current[f.Name] = f.Content
		s.Files = append(s.Files, r.newStageFile(f))
	}
	for _, snapshot := range snapshots {
		versions := snapshot.getStageVersions(q)
		s.Release = s.Release.Or(snapshot.filterUsedVersions(versions))
		s.Missing = append(s.Missing, snapshot.missing...)
		s.Settings = append(s.Settings, r.listNewSettings(snapshot)...)
		checked := r.lastChecks[snapshot.Pipeline]
		if len(s.Changed) > 0 || checked.sequence != q || checked.versions != versions {
			checked = stageCheck{sequence: q, versions: versions}
			if checked.errors, err = r.checkFiles(snapshot, q, versions); err != nil {
				return err
			}
			r.lastChecks[snapshot.Pipeline] = checked
		}
		s.Errors = append(s.Errors, checked.errors...)
	}
	s.Settings, s.Missing = check.Distinct(s.Settings), check.Distinct(s.Missing)
	s.Incomplete = len(s.Missing) > 0
	return nil
}

// takeSnapshot returns an upgrade of the same files whose targets are the releases of the clusters' current states.
func (u *upgrade) takeSnapshot() *upgrade {
	snapshot := &upgrade{
		Pass: &rule.Pass{Pipeline: u.Pipeline}, isSnapshot: true, to: u.Versions, moves: map[release.Product]bool{}, masker: u.masker,
		inputs: u.inputs, clusters: u.clusters, clusterOf: u.clusterOf, bootstrap: u.bootstrap, shifts: u.shifts,
		importers: u.importers, leavesZooKeeper: u.leavesZooKeeper,
	}
	for _, c := range u.clusters {
		reached := release.Versions{Kafka: c.state.release, Client: c.state.client, Librdkafka: c.state.librdkafka, Flume: c.state.flume}
		for _, product := range release.Products() {
			v := *reached.Of(product)
			if !v.IsZero() && u.moves[product] && (!snapshot.moves[product] || v.Compare(*snapshot.to.Of(product)) > 0) {
				*snapshot.to.Of(product), snapshot.moves[product] = v, true
			}
		}
		snapshot.dualCommit = snapshot.dualCommit || c.state.dualCommit
		snapshot.detachesAgents = snapshot.detachesAgents || c.state.detachesAgents
	}
	return snapshot
}

// findHold returns why a running agent must not reload one of files, or "".
func (u *upgrade) findHold(files []string) string {
	if !u.moves[release.Flume] {
		return ""
	}
	for _, step := range u.steps() {
		if step.Hold != "" && slices.ContainsFunc(step.Changes, func(c report.Change) bool { return slices.Contains(files, c.File) }) {
			return step.Hold
		}
	}
	return ""
}

// getStageVersions returns the release of every product, with that of q's cluster for Kafka.
func (u *upgrade) getStageVersions(q *sequence) release.Versions {
	versions := u.to
	for _, c := range u.clusters {
		if slices.Contains(q.clusters, c) {
			versions.Kafka = cmp.Or(c.state.release, c.from, u.to.Kafka)
			break
		}
	}
	return versions
}

func (u *upgrade) filterUsedVersions(versions release.Versions) (used release.Versions) {
	for _, product := range release.Products() {
		if u.Uses(product) || product == release.Kafka && u.clusters[0].lead != nil {
			*used.Of(product) = *versions.Of(product)
		}
	}
	return used
}

// listFileNames returns the pipeline's given files, then its generated ones.
func (u *upgrade) listFileNames() (names []string) {
	for _, doc := range u.Documents {
		names = append(names, doc.File.Name)
	}
	for _, controller := range u.controllers {
		names = append(names, controller.file)
	}
	return check.Distinct(names)
}

// renderFiles returns the complete files of finished rewrites.
func (r *renderer) renderFiles(upgrades []*upgrade) (files []assemble.File, err error) {
	var edits []report.Edit
	var names []string
	generated := map[string]string{}
	for _, u := range upgrades {
		edits = append(edits, u.listEdits()...)
		names = append(names, u.listFileNames()...)
		for _, controller := range u.controllers {
			generated[controller.file] = controller.formatFile()
		}
	}
	for _, name := range check.Distinct(names) {
		if f, isGiven := r.given[name]; isGiven {
			files = append(files, f)
		}
	}
	if files, err = applyEdits(files, check.Distinct(edits)); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(generated)) {
		files = append(files, assemble.File{Name: name, Content: generated[name]})
	}
	return files, nil
}

func (r *renderer) newStageFile(f assemble.File) report.StageFile {
	_, isGiven := r.given[f.Name]
	if !utf8.ValidString(f.Content) {
		return report.StageFile{Name: f.Name, Bytes: []byte(f.Content), Generated: !isGiven}
	}
	return report.StageFile{Name: f.Name, Text: f.Content, Generated: !isGiven}
}

// listNewSettings returns the masked settings that no earlier stage has listed, of each cluster's lead node and the first new controller.
func (r *renderer) listNewSettings(u *upgrade) (lines []string) {
	addSetting := func(file, oldKey string, p property) {
		// The parameters of a config provider are opaque, and may be credentials.
		if id := [2]string{file, setting(p.key, p.value)}; !r.shownSettings[id] && !strings.HasPrefix(p.key, "config.providers.") {
			r.shownSettings[id] = true
			lines = append(lines, setting(p.key, u.masker.Value(p.key, "", u.masker.Value(oldKey, p.key, p.value))))
		}
	}
	for _, rewritten := range u.rewrites {
		if rewritten.Component != catalog.Broker || u.getCluster(rewritten.Config).lead != rewritten.Config {
			continue
		}
		for _, change := range rewritten.changes {
			if change.After != "" {
				addSetting(change.File, change.Key, property{cmp.Or(change.NewKey, change.Key), change.After})
			}
		}
	}
	if len(u.controllers) > 0 {
		for _, p := range u.controllers[0].properties {
			if len(catalog.History(catalog.Broker, p.key)) > 0 || hasAnyPrefix(p.key, "super.users", "allow.everyone.", "listener.name.") {
				addSetting(u.controllers[0].file, p.key, p)
			}
		}
	}
	return lines
}

// checkFiles returns the errors in a pipeline's current files. It leaves out the files of clusters outside q, which run other releases.
func (r *renderer) checkFiles(u *upgrade, q *sequence, versions release.Versions) (errors []report.Finding, _ error) {
	isChecked := map[string]bool{}
	names := u.listFileNames()
	for _, name := range names {
		isChecked[name] = true
		for directory := r.in.Locate(name); directory != "/"; {
			directory = path.Dir(directory)
			if project := r.projects[directory]; project != "" {
				names = append(names, project)
			}
		}
	}
	for _, broker := range u.Brokers {
		if c := u.getCluster(broker); !slices.Contains(q.clusters, c) {
			isChecked[broker.Doc.File.Name] = false
		}
	}
	in := r.in
	in.Files, in.Versions = nil, versions
	if len(u.Brokers) == 0 && !u.Certain(release.Kafka) && !u.moves[release.Kafka] {
		in.Versions.Kafka = release.Version{}
	}
	if !u.moves[release.Librdkafka] {
		in.Versions.Librdkafka = r.in.Versions.Librdkafka // A stated release would classify ambiguous client files as librdkafka's.
	}
	for _, name := range check.Distinct(names) {
		f := r.given[name]
		f.Name, f.Content = name, r.current[name]
		in.Files = append(in.Files, f)
	}
	checked, err := check.Run(in, check.Options{OneRelease: true})
	if err != nil {
		return nil, err
	}
	for _, f := range checked.Findings {
		if f.Severity == report.Error && isChecked[f.File] {
			f.Fixes = nil // They would edit the stage's text, which the caller may not have saved.
			errors = append(errors, f)
		}
	}
	return errors, nil
}
