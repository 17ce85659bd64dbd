package upgrades

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/sluice/sluice/core/units"
	"github.com/sluice/sluice/lab/rig"
)

// securedMigrationResults is the path of the measurements of the secured migration.
const securedMigrationResults = "lab/results/secured-migration.json"

// stageMeasurement is what the clients observed during one stage.
type stageMeasurement struct {
	Stage        string `json:"stage"`
	Release      string `json:"release"`
	RestartCount int    `json:"restartCount"`
	// AcknowledgedCount and FailedCount are the sends that ended during the stage.
	AcknowledgedCount int `json:"acknowledgedCount"`
	FailedCount       int `json:"failedCount"`
	// LostCount and DuplicateCount cover all records since the start, read back at the end of the stage.
	LostCount      int `json:"lostCount"`
	DuplicateCount int `json:"duplicateCount"`
	// DeniedCount of AttemptCount unauthorized requests were rejected.
	DeniedCount  int `json:"deniedCount"`
	AttemptCount int `json:"attemptCount"`
}

// FormatSecuredMigration returns the recorded measurements as a Markdown table.
func FormatSecuredMigration() (string, error) {
	text, err := os.ReadFile(rig.Path(securedMigrationResults))
	if err != nil {
		return "", err
	}
	var measurements []stageMeasurement
	if err := json.Unmarshal(text, &measurements); err != nil {
		return "", err
	}
	var table strings.Builder
	table.WriteString("| Stage | Kafka | Restarts | Acknowledged | Failed sends | Lost so far | Duplicates so far | Denied |\n")
	table.WriteString("|---|---|---|---|---|---|---|---|\n")
	var total stageMeasurement
	for _, m := range measurements {
		table.WriteString(m.formatRow("`" + m.Stage + "`"))
		total.RestartCount += m.RestartCount
		total.AcknowledgedCount += m.AcknowledgedCount
		total.FailedCount += m.FailedCount
		total.DeniedCount += m.DeniedCount
		total.AttemptCount += m.AttemptCount
		total.LostCount, total.DuplicateCount = m.LostCount, m.DuplicateCount
	}
	return table.String() + total.formatRow("**Total**"), nil
}

func (m stageMeasurement) formatRow(label string) string {
	return fmt.Sprintf("| %s | %s | %d | %s | %d | %d | %d | %d of %d |\n", label, m.Release, m.RestartCount,
		units.Count(int64(m.AcknowledgedCount)), m.FailedCount, m.LostCount, m.DuplicateCount, m.DeniedCount, m.AttemptCount)
}
