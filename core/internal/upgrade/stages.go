package upgrade

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/internal/forms/properties"
	"github.com/sluice/sluice/core/internal/pipeline"
	"github.com/sluice/sluice/core/internal/spell"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// stage is a planned stage. Its files are rendered from the given ones, for the state that advance leaves.
type stage struct {
	report.Stage
	// kind is the default of ID.
	kind string
	// advance is nil for a stage that changes no file.
	advance func(*clusterState)
}

// The kinds of generic stage.
const (
	stageRestart          = "restart"
	stageRaiseProtocol    = "raise-protocol"
	stageRaiseFormat      = "raise-format"
	stageRaiseMetadata    = "raise-metadata"
	stageStartControllers = "start-controllers"
	stageMigrationMode    = "migration-mode"
	stageKRaftBrokers     = "kraft-brokers"
	stageFinalize         = "finalize-migration"
	stageNewCluster       = "new-cluster"
	stageDrainCluster     = "drain-old-cluster"
	stageRetireCluster    = "retire-old-cluster"
	stageMigrateOffsets   = "migrate-offsets"
	stageAgents           = "agents"
	stageClients          = "clients"
	stageRemainingFiles   = "remaining-files"
	stageLibrdkafka       = "librdkafka"
)

// planStages follows the upgrade notes and the migration guide of Kafka's documentation. It puts
// the stages of the agents and clients where the brokers can serve both their old and new releases.
func (c *cluster) planStages() []stage {
	stages := c.planGenericStages(c.planClientStages())
	if c.procedure.plan != nil {
		stages = c.procedure.plan(c, stages)
	}
	return stages
}

func (c *cluster) planGenericStages(clients []stage) []stage {
	from, to := c.from, c.to
	switch {
	case c.lead == nil || !c.u.moves[release.Kafka] || from.Compare(c.u.to.Kafka) > 0:
		return clients
	case from.Before("0.8") && to.AtLeast("0.8"):
		return c.planNewCluster(clients)
	case to.Before("4.0") && mayUseZooKeeper(c.lead):
		return slices.Concat(c.planZooKeeperRoll(to), clients, c.planFormatRaise())
	case from.AtLeast("4.0") || to.Before("4.0"):
		return slices.Concat(c.planKRaftRoll(from, to), clients)
	case c.u.runsOnZooKeeper(c.lead) && c.hasMigratingBroker():
		// The protocol version must not change during a migration, so that is finished on the running release.
		return slices.Concat(clients, c.planMigration(from), c.planKRaftRoll(from, to))
	case mayUseZooKeeper(c.lead):
		via := bridge()
		if from.AtLeast(oldestBridge) {
			via = from
		}
		return slices.Concat(c.planZooKeeperRoll(via), clients, c.planMigration(via), c.planKRaftRoll(via, to))
	case slices.ContainsFunc(c.nodes, isMigrating):
		return slices.Concat(clients, []stage{c.planFinalization()}, c.planKRaftRoll(from, to))
	case from.Before("3.3"):
		return slices.Concat(c.planKRaftRoll(from, bridge()), clients, c.planKRaftRoll(bridge(), to))
	default:
		return slices.Concat(clients, c.planKRaftRoll(from, to))
	}
}

// sequence is the clusters whose stages have the same titles, and that go through them together.
type sequence struct {
	clusters []*cluster
	// stages has each cluster's stages, by its index in clusters.
	stages [][]stage
}

func planSequences(clusters []*cluster) (sequences []*sequence) {
	byTitles := map[string]*sequence{}
	for _, c := range clusters {
		stages := c.planStages()
		if len(stages) == 0 {
			continue
		}
		titles := c.from.String()
		for _, s := range stages {
			titles += "\n" + s.Title
		}
		if byTitles[titles] == nil {
			byTitles[titles] = &sequence{}
			sequences = append(sequences, byTitles[titles])
		}
		same := byTitles[titles]
		same.clusters, same.stages = append(same.clusters, c), append(same.stages, stages)
	}
	return sequences
}

// advanceTo moves every cluster to the stage at index, and returns that stage without its files.
func (q *sequence) advanceTo(index int) report.Stage {
	first := q.stages[0][index]
	merged := report.Stage{ID: cmp.Or(first.ID, first.kind, "stage"), Title: first.Title, NoReturn: first.NoReturn}
	for i, c := range q.clusters {
		s := q.stages[i][index]
		if s.advance != nil {
			s.advance(&c.state)
		}
		merged.Details, merged.Commands = append(merged.Details, s.Details...), append(merged.Commands, s.Commands...)
		merged.Restarts, merged.Missing = append(merged.Restarts, s.Restarts...), append(merged.Missing, s.Missing...)
		for _, line := range s.Settings {
			merged.Settings = append(merged.Settings, c.u.masker.Sentence(line))
		}
	}
	merged.Details, merged.Commands = check.Distinct(merged.Details), check.Distinct(merged.Commands)
	merged.Restarts = check.Distinct(merged.Restarts)
	return merged
}

var nonIDCharacters = regexp.MustCompile(`[^a-z0-9]+`)

// addClusterNames distinguishes a stage from those of other sequences.
func (q *sequence) addClusterNames(s *report.Stage) {
	const maxNames = 3
	var names []string
	for _, c := range q.clusters {
		names = append(names, c.getName())
	}
	names = check.Distinct(names)
	s.ID = strings.TrimRight(s.ID+nonIDCharacters.ReplaceAllString("-"+strings.ToLower(names[0]), "-"), "-")
	if more := len(names) - maxNames; more > 1 {
		names = append(names[:maxNames], fmt.Sprintf("%d more", more))
	}
	s.Title = fmt.Sprintf("%s (%s)", s.Title, spell.Series("and", names))
}

// setting writes one line of a stage, so that no value of the user's can start another.
func setting(key, value string) string {
	key, value = properties.Encode(key, value)
	return key + "=" + value
}

// written returns what the user wrote for a key, which may be a plugin's, or "".
func written(c *pipeline.Config, key string) string {
	if s := c.Line(key); s != nil && !s.Echoed {
		return c.Written(s).Text
	}
	return ""
}
