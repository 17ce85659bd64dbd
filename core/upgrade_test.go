package core_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/internal/check"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/report"
)

// upgrade runs an archive whose header names its targets, as in "to-kafka: 4.0", and its inputs, as in "input-controllers: c1".
func (a archiveCase) upgrade(t *testing.T) (core.UpgradeRequest, *core.UpgradeResult) {
	t.Helper()
	request := core.UpgradeRequest{Input: a.input}
	for _, product := range release.Products() {
		require.NoError(t, request.To.Of(product).UnmarshalText([]byte(a.header["to-"+string(product)])))
	}
	request.Inputs = map[string]string{}
	for key, value := range a.header {
		if name, isInput := strings.CutPrefix(key, "input-"); isInput {
			request.Inputs[name] = value
		}
	}
	result, err := core.Upgrade(request)
	require.NoError(t, err)
	return request, result
}

func TestUpgrade(t *testing.T) {
	eachArchive(t, "upgrade", "want", func(t *testing.T, a archiveCase) {
		request, result := a.upgrade(t)
		var out strings.Builder
		own := slices.DeleteFunc(slices.Clone(result.Findings), func(f report.Finding) bool {
			return !strings.HasPrefix(f.Rule, "upgrade/") && f.Severity != report.Error
		})
		out.WriteString(render(&report.Report{Findings: own}, report.Note))
		for _, stage := range result.Stages {
			fmt.Fprintf(&out, "stage: %s%s\n", stage.Title, map[bool]string{true: " (no return)"}[stage.NoReturn])
			for _, setting := range stage.Settings {
				fmt.Fprintf(&out, "  %s\n", setting)
			}
			for _, command := range stage.Commands {
				fmt.Fprintf(&out, "  $ %s\n", command)
			}
		}
		for _, step := range result.Steps {
			fmt.Fprintf(&out, "step: %s [%s]%s\n", step.Title, step.Action, map[bool]string{true: " (on hold)"}[step.Hold != ""])
		}
		for _, need := range result.Needs {
			fmt.Fprintf(&out, "needs: %s\n", need)
		}
		for _, f := range result.Files {
			fmt.Fprintf(&out, "== %s\n%s", f.Name, f.Text)
		}
		a.pin(t, out.String())
		assertSettles(t, request, result)
	})
}

// assertSettles upgrades the result again: nothing may be left to change.
func assertSettles(t *testing.T, request core.UpgradeRequest, result *core.UpgradeResult) {
	t.Helper()
	var err error
	request.Files, err = core.Apply(request.Files, result.Edits)
	require.NoError(t, err)
	request.Versions = request.To.Or(request.Versions)
	again, err := core.Upgrade(request)
	require.NoError(t, err)
	assert.Empty(t, again.Diff)
}

// TestRecordedUpgrades requires the files, commands and restart order that the lab ran at each stage.
func TestRecordedUpgrades(t *testing.T) {
	eachArchive(t, "upgrades", "upgraded/", func(t *testing.T, a archiveCase) {
		_, result := a.upgrade(t)
		files := map[string]string{}
		for i, stage := range result.Stages {
			directory := fmt.Sprintf("%02d-%s/", i+1, stage.ID)
			files[directory+"procedure"] = strings.Join(slices.Concat(stage.Commands, stage.Restarts), "\n") + "\n"
			for _, f := range stage.Files {
				if slices.Contains(stage.Changed, f.Name) {
					files[directory+f.Name] = f.Text
				}
			}
		}
		assert.Equal(t, a.expected, files, "the lab has not run these files: run its upgrades job")
	})
}

func TestUpgradeExamples(t *testing.T) {
	for _, r := range core.Rules() {
		if r.Operation == "upgrade" {
			example := r.Examples[0]
			result, err := core.Upgrade(core.UpgradeRequest{Files: example.Bad, Versions: example.Versions, To: example.To})
			require.NoError(t, err)
			assert.True(t, slices.ContainsFunc(result.Findings, func(f report.Finding) bool { return f.Rule == r.ID }), r.ID)
		}
	}
}

// TestUpgradeLeavesNoDeadKey sets every key of an old release, and demands that the target knows all that remain.
func TestUpgradeLeavesNoDeadKey(t *testing.T) {
	lines := []string{"0.7.2", "0.8.1.1", "0.8.2.2", "0.10.2.2", "1.1.1", "2.8.2", "3.9.1", catalog.Newest(release.Kafka).String()}
	for name, tables := range map[string][2]catalog.Component{
		"server": {catalog.Broker, catalog.Broker}, "producer": {catalog.ScalaProducer, catalog.Producer}, "consumer": {catalog.ScalaConsumer, catalog.Consumer},
	} {
		tableAt := func(v release.Version) catalog.Component {
			if v.Before("2.0") {
				return tables[0]
			}
			return tables[1]
		}
		for i, older := range lines {
			from, text := release.MustParse(older), ""
			for _, key := range catalog.Keys(tableAt(from), from) {
				text += key.Name + "=" + map[bool]string{true: key.Default, false: "1"}[key.HasDefault] + "\n"
			}
			for _, newer := range lines[i+1:] {
				to := release.MustParse(newer)
				input := core.Input{Files: []core.File{{Name: name + ".properties", Text: text}}, Versions: release.Versions{Kafka: from}}
				result, err := core.Upgrade(core.UpgradeRequest{Input: input, To: release.Versions{Kafka: to}})
				require.NoError(t, err)
				files, err := core.Apply(input.Files, result.Edits)
				require.NoError(t, err)
				seen := map[string]bool{}
				for line := range strings.Lines(files[0].Text) {
					key, _, _ := strings.Cut(line, "=")
					_, known := catalog.Lookup(tableAt(to), to, key)
					assert.True(t, known && !seen[key], "%s from %s to %s has %s", name, from, to, key)
					seen[key] = true
				}
			}
		}
	}
}

func TestUpgradeRefusals(t *testing.T) {
	input := core.Input{Files: []core.File{{Name: "server.properties", Text: "broker.id=1\nzookeeper.connect=zk1:2181\n"}}, Versions: release.Versions{Kafka: release.MustParse("2.8.2")}}
	_, err := core.Upgrade(core.UpgradeRequest{Input: input})
	require.ErrorContains(t, err, "name the release")
	_, err = core.Upgrade(core.UpgradeRequest{Input: input, To: release.Versions{Kafka: release.MustParse("2.4.1")}})
	require.EqualError(t, err, "Kafka 2.4.1 is older than the 2.8.2 in use: sluice does not downgrade")
}

func TestUpgradeKeepsSecretsInTheFiles(t *testing.T) {
	const secret = "tr0ub4dor-x"
	input := core.Input{Versions: release.Versions{Kafka: release.MustParse("2.7.2")}, Files: []core.File{{
		Name: "server.properties",
		Text: "broker.id=1\nzookeeper.connect=zk1:2181 ssl.key.password=" + secret + "-3\ndelegation.token.master.key=" + secret + "\npassword.encoder.secret=" + secret + "-2\n",
	}}}
	result, err := core.Upgrade(core.UpgradeRequest{Input: input, To: release.Versions{Kafka: release.MustParse("4.0")}})
	require.NoError(t, err)
	assert.Contains(t, result.Files[0].Text, "delegation.token.secret.key="+secret+"\n")
	result.Files = nil
	for i := range result.Stages {
		result.Stages[i].Files = nil
	}
	assert.NotContains(t, fmt.Sprintf("%+v", *result), secret)
}

func TestUpgradeSaysWhenThePresentFilesAreStillNeeded(t *testing.T) {
	const broker, consumer = "broker.id=1\nzookeeper.connect=zk1:2181\nlog.dirs=/data\nport=9092\n", "zookeeper.connect=zk1:2181\ngroup.id=app\n"
	for name, c := range map[string]struct{ file, text, from, to, why string }{
		"a rename":             {"server.properties", broker, "2.8.2", "3.9.1", "^$"},
		"a migration":          {"server.properties", broker + "controller.quorum.voters=9@ctl:9093\n", "3.9.1", "4.0.0", "until they restart as KRaft brokers"},
		"a placeholder":        {"consumer.properties", consumer, "0.10.2.2", "2.8.2", "until you supply"},
		"a value to move away": {"server.properties", broker + "log.retention.hours.per.topic=audit:9000\n", "0.8.0", "2.8.2", "until you supply"},
	} {
		input := core.Input{Files: []core.File{{Name: c.file, Text: c.text}}, Versions: release.Versions{Kafka: release.MustParse(c.from)}}
		result, err := core.Upgrade(core.UpgradeRequest{Input: input, To: release.Versions{Kafka: release.MustParse(c.to)}})
		require.NoError(t, err, name)
		assert.NotEmpty(t, result.Edits, name)
		assert.Regexp(t, c.why, result.KeepPresent, name)
	}
}

func FuzzUpgrade(f *testing.F) {
	paths, err := filepath.Glob("testdata/upgrade/*.txtar")
	require.NoError(f, err)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(f, err)
		for i, file := range archive.Files[:len(archive.Files)-1] {
			f.Add(string(file.Data), uint8(i*5))
		}
	}
	f.Fuzz(func(t *testing.T, text string, pick uint8) {
		kafka, flume := catalog.Releases(release.Kafka), catalog.Releases(release.Flume)
		request := core.UpgradeRequest{
			Files: []core.File{{Name: "paste", Text: text}}, Versions: release.Versions{Kafka: kafka[int(pick)%len(kafka)], Flume: flume[int(pick)%len(flume)]},
			To: release.Versions{Kafka: catalog.Newest(release.Kafka), Flume: catalog.Newest(release.Flume)},
		}
		result, err := core.Upgrade(request)
		require.NotErrorAs(t, err, new(*check.InternalError))
		if err != nil {
			require.NotContains(t, err.Error(), "overlaps")
			return
		}
		for _, stage := range result.Stages {
			require.NotContains(t, strings.Join(stage.Settings, ""), "\n")
		}
		assertSettles(t, request, result)
	})
}

func TestUpgradeLeavesNewerImagesAlone(t *testing.T) {
	compose := func(name, tag string) core.File {
		return core.File{Name: name, Text: "services:\n  kafka:\n    image: apache/kafka:" + tag + "\n    environment:\n      KAFKA_PROCESS_ROLES: broker\n      KAFKA_NODE_ID: 2\n" +
			"      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@ctl1:9093\n      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER\n"}
	}
	request := core.UpgradeRequest{Files: []core.File{compose("new/compose.yaml", "4.1.0")}, To: release.Versions{Kafka: release.MustParse("4.0.0")}}
	_, err := core.Upgrade(request)
	require.ErrorContains(t, err, "does not downgrade")

	request.Files = append(request.Files, compose("old/compose.yaml", "3.9.1"))
	result, err := core.Upgrade(request)
	require.NoError(t, err)
	require.Len(t, result.Files, 1)
	assert.Equal(t, "old/compose.yaml", result.Files[0].Name)
	assert.Contains(t, result.Files[0].Text, "image: apache/kafka:4.0.0\n")
	assert.Contains(t, result.Unchecked, "new/compose.yaml is left as it is: its Kafka 4.1.0 is newer than the target.")
}

func TestUpgradeHoldsThePinnedRecordFormat(t *testing.T) {
	result, err := core.Upgrade(core.UpgradeRequest{To: release.Versions{Kafka: release.MustParse("2.8.2")},
		Files:    []core.File{{Name: "server.properties", Text: "broker.id=1\nzookeeper.connect=zk1:2181\nlog.message.format.version=0.9.0\n"}},
		Versions: release.Versions{Kafka: release.MustParse("0.10.2.2")}})
	require.NoError(t, err)
	assert.Equal(t, []string{"inter.broker.protocol.version=0.10.2", "log.message.format.version=0.9.0"}, result.Stages[0].Settings)
}
