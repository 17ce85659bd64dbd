package plan

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/sluice/sluice/core/internal/merge"
	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/core/workload"
)

// ManifestName is the name of the planned file that stores the user's inputs.
const ManifestName = "sluice.yaml"

// The values of Lock.Quorum.
const (
	ZooKeeperQuorum = "zookeeper"
	CombinedQuorum  = "combined"
	DedicatedQuorum = "dedicated"
)

// HashFile returns the LockedFile.SHA256 of text.
func HashFile(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func (d *design) buildLock(files []report.PlannedFile) *workload.Lock {
	lock := &workload.Lock{
		LockVersion: workload.LockFormat, Inputs: d.given.Flatten(), Requested: d.previous.Requested, Quorum: d.getQuorum(),
		Agents: d.listAgents(), Derived: map[string]string{},
		Topics: map[string]workload.LockedTopic{}, Files: map[string]workload.LockedFile{},
	}
	if lock.Requested == nil {
		lock.Requested = lock.Inputs
	}
	for _, a := range d.assumed {
		if key := d.given.KeyOfPath(a.Path); lock.Inputs[key] == "" && key != "formatVersion" && !strings.HasSuffix(key, ".source") {
			lock.Derived[key] = a.Value
		}
	}
	for name, topic := range d.previous.Topics {
		topic.Removed = true
		lock.Topics[name] = topic
	}
	for _, f := range d.flows {
		f.locked.Removed, f.locked.Partitions = false, f.partitions
		lock.Topics[f.Topic] = f.locked
	}
	for _, file := range files {
		lock.Files[file.Name] = workload.LockedFile{SHA256: HashFile(file.Text), Entries: merge.NewBase(file.Name, file.Text).String()}
	}
	return lock
}

func (d *design) getQuorum() string {
	switch {
	case d.joinsCluster():
		return ""
	case !d.kraft:
		return ZooKeeperQuorum
	case d.combined():
		return CombinedQuorum
	default:
		return DedicatedQuorum
	}
}

func (d *design) listAgents() (agents []string) {
	if d.collects {
		agents = append(agents, Collector)
	}
	if d.ships {
		agents = append(agents, Shipper)
	}
	return agents
}

// ManifestHeading is the comment at the top of a generated sluice.yaml.
func ManifestHeading() string {
	return string(appendComment(nil, manifestOpening+" Edit them, then run: sluice plan . --out . --force"))
}

func (d *design) buildManifestFile() report.PlannedFile {
	inputs, _ := workload.Unflatten(d.given.Flatten(), d.given.ListTopics()) // They all come from a valid workload.
	inputs.FormatVersion = workload.Format
	text := ManifestHeading() + "\n" + inputs.YAML(nil)
	return report.PlannedFile{Name: ManifestName, Language: "yaml", Purpose: manifestOpening, Text: text}
}

func buildLockFile(lock *workload.Lock) report.PlannedFile {
	const purpose = "The derived values, component names and file hashes of this plan. Keep it beside sluice.yaml, and do not edit it."
	return report.PlannedFile{Name: workload.LockName, Language: "json", Purpose: purpose, Text: lock.JSON()}
}
