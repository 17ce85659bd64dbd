package edit_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

var (
	propertyDuration = flag.Duration("duration", 0, "how long TestOfferedEditsChangeOnlyWhatTheyDeclare continues after its first files")
	firstSeed        = flag.Uint64("seed", 0, "the seed of the first generated file")
)

const (
	minFileCount = 180
	// upgradeTitle names the one operation that changes every broker.
	upgradeTitle = "upgrade"
	// minOfferedShare guards against a verifier that passes by withholding everything.
	minOfferedShare = 0.6
)

// editCounts counts the changes of one operation.
type editCounts struct{ offered, withheld int }

func (c *editCounts) addChanges(changes []report.Change) {
	for _, change := range changes {
		if change.Withheld == "" {
			c.offered++
		} else {
			c.withheld++
		}
	}
}

func TestOfferedEditsChangeOnlyWhatTheyDeclare(t *testing.T) {
	counts := map[string]*editCounts{"fix": {}, "tune": {}, "upgrade": {}}
	deadline := time.Now().Add(*propertyDuration)
	seed := *firstSeed
	for ; seed < *firstSeed+minFileCount || time.Now().Before(deadline); seed++ {
		file := generateFile(seed)
		before, err := resolveFile(file)
		require.NoError(t, err, "seed %d:\n%s", seed, file.Text)
		c := propertyCase{t: t, seed: seed, input: core.Input{Files: []core.File{file}}, before: before}
		c.testFixes(counts["fix"])
		c.testAutomaticFixes()
		c.testTune(counts["tune"])
		c.testUpgrade(counts["upgrade"])
	}
	for _, operation := range slices.Sorted(maps.Keys(counts)) {
		c := counts[operation]
		t.Logf("%s: %d offered and %d withheld in %d files", operation, c.offered, c.withheld, seed-*firstSeed)
		assert.Positive(t, c.withheld, operation)
		assert.Greater(t, float64(c.offered)/float64(c.offered+c.withheld), minOfferedShare, operation)
	}
}

type propertyCase struct {
	t      *testing.T
	seed   uint64
	input  core.Input
	before map[valueID]string
}

func (c propertyCase) describeInput() string {
	return fmt.Sprintf("seed %d:\n%s", c.seed, c.input.Files[0].Text)
}

func (c propertyCase) testFixes(counts *editCounts) {
	result, err := core.Check(core.CheckRequest{Input: c.input, OneRelease: true})
	require.NoError(c.t, err, c.describeInput())
	for _, finding := range result.Findings {
		for _, fix := range finding.Fixes {
			if fix.Withheld != "" {
				counts.withheld++
				require.Empty(c.t, fix.Edits, c.describeInput())
			} else if len(fix.Edits) > 0 {
				counts.offered++
				c.requireOnlyDeclared(fix.Title, fix.Edits, fix.Changes)
			}
		}
	}
}

// testAutomaticFixes requires that safe fixes change only what the container's release ignores, or flags that its JVM rejects.
func (c propertyCase) testAutomaticFixes() {
	result, err := core.Fix(core.FixRequest{Input: c.input, OneRelease: true})
	require.NoError(c.t, err, c.describeInput())
	after, changed := c.diffValues(result.Files[0])
	for _, id := range changed {
		_, remains := after[id]
		isIgnored := !remains && c.before[valueID{id.component, "image"}] == kraftImage
		isRejected := id.key == "KAFKA_HEAP_OPTS" && !strings.HasPrefix(id.component, "app")
		require.True(c.t, isIgnored || isRejected, "a safe fix changed %v in %s\nresult:\n%s", id, c.describeInput(), result.Files[0].Text)
	}
}

func (c propertyCase) testTune(counts *editCounts) {
	input := c.input
	input.Values = tuneValues
	result, err := core.Tune(core.TuneRequest{Input: input})
	require.NoError(c.t, err, c.describeInput())
	var changes []report.Change
	for _, step := range result.Steps {
		changes = append(changes, step.Changes...)
	}
	counts.addChanges(changes)
	c.requireOnlyDeclared("tune", report.EditsOf(result.Steps, true), changes)
	c.requireOnlyDeclared("tune without the steps on hold", report.EditsOf(result.Steps, false), changes)
}

func (c propertyCase) testUpgrade(counts *editCounts) {
	result, err := core.Upgrade(core.UpgradeRequest{Input: c.input, To: release.Versions{Kafka: release.MustParse("4.1")}})
	if strings.HasSuffix(c.input.Files[0].Name, ".yaml") {
		require.NoError(c.t, err, c.describeInput())
	} else if err != nil {
		return // The assumed release is newer than the target.
	}
	counts.addChanges(result.Changes)
	c.requireOnlyDeclared(upgradeTitle, result.Edits, result.Changes)
	for _, stage := range result.Stages {
		for _, file := range stage.Files {
			if file.Generated {
				continue
			}
			_, changed := c.diffValues(core.File{Name: file.Name, Text: file.Text})
			for _, id := range changed {
				isApplication := strings.HasPrefix(id.component, "app") || strings.HasPrefix(id.key, "APP_")
				require.False(c.t, isApplication, "stage %s changed %v in %s\nresult:\n%s", stage.ID, id, c.describeInput(), file.Text)
			}
		}
	}
}

func (c propertyCase) diffValues(result core.File) (after map[valueID]string, changed []valueID) {
	after, err := resolveFile(result)
	require.NoError(c.t, err, "%s\nresult:\n%s", c.describeInput(), result.Text)
	all := maps.Clone(c.before)
	maps.Copy(all, after)
	for id := range all {
		oldValue, existed := c.before[id]
		if newValue, exists := after[id]; existed != exists || oldValue != newValue {
			changed = append(changed, id)
		}
	}
	return after, changed
}

// requireOnlyDeclared applies edits, and requires a change that accounts for each value that differs.
func (c propertyCase) requireOnlyDeclared(title string, edits []report.Edit, changes []report.Change) {
	files, err := core.Apply(c.input.Files, edits)
	require.NoError(c.t, err, "%s, %s", title, c.describeInput())
	after, changed := c.diffValues(files[0])
	for _, id := range changed {
		if _, existed := c.before[valueID{id.component, "image"}]; !existed && strings.Contains(id.component, "-controller-") {
			continue // An upgrade to KRaft adds these services.
		}
		value, exists := after[id]
		isDeclared := slices.ContainsFunc(changes, func(change report.Change) bool {
			isUpgradedBroker := title == upgradeTitle && !strings.HasPrefix(id.component, "app")
			isOwnChange := isUpgradedBroker || isForComponent(change, edits, id)
			return change.Withheld == "" && isOwnChange && explainsValue(change, id.key, value, exists)
		})
		require.True(c.t, isDeclared, "%s changed %v to %q, but declared %v, %s\nresult:\n%s",
			title, id, value, changes, c.describeInput(), files[0].Text)
	}
}

// isForComponent accepts the change's own broker, and another broker only if the edit's intent names
// it: a report lists a finding in an anchor once.
func isForComponent(change report.Change, edits []report.Edit, id valueID) bool {
	name, _, _ := strings.Cut(id.component, "@")
	if name == "app" {
		return false
	}
	return name == "" || strings.Contains(change.Part, strconv.Quote(name)) ||
		slices.ContainsFunc(edits, func(edit report.Edit) bool {
			return strings.Contains(edit.Intent, "."+name+".environment."+id.key) || strings.Contains(edit.Intent, "."+name+".env."+id.key)
		})
}

func explainsValue(change report.Change, key, value string, exists bool) bool {
	isExpanded := strings.Contains(change.After, "$") // A reference, or a masked value.
	switch key = normalizeKey(key); {
	case key == "image":
		return strings.HasSuffix(change.Key, "image") && value == change.After
	case key == "volumes":
		return change.Key == "volumes" && exists
	case key == "heap.opts":
		return strings.HasPrefix(change.Key, "-X")
	case !exists:
		return key == normalizeKey(change.Key) && (change.After == "" || change.NewKey != "")
	case change.NewKey != "":
		return key == normalizeKey(change.NewKey) && (value == change.After || isExpanded)
	default:
		return key == normalizeKey(change.Key) && (value == change.After || isExpanded)
	}
}
