package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/cmd/sluice/internal/present"
	"github.com/sluice/sluice/core"
	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/core/workload"
	"github.com/sluice/sluice/internal/workspace"
)

type upgradeFlags struct {
	*inputFlags
	outputFlags
	to                     release.Versions
	write, force, diff     bool
	stage, outputDirectory string
	// inputs has the flag value of each input by name. brokerIDs are FILE=ID, and values PLACEHOLDER=VALUE.
	inputs            map[string]*string
	brokerIDs, values []string
	passwordFile      string
}

func (a *app) upgradeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "upgrade PATH...",
		Short: "Rewrite configs for a later Kafka or Flume",
		Long: `Split an upgrade into stages, each with the complete config of every node. List the renamed and removed keys,
the changed defaults that your configs rely on, and what blocks the upgrade.

State the releases in use with --kafka and --flume. --out writes every stage to a new directory.
--write changes your files to the next stage, and keeps a backup.`,
		Example: `  sluice upgrade conf/ --kafka 2.8 --to-kafka 4.1
  sluice upgrade conf/ --kafka 2.8 --to-kafka 4.1 --controllers c1,c2,c3 --out stages/
  sluice upgrade flume.conf --flume 1.6 --to-flume 1.11 --write`,
	}
	f := &upgradeFlags{}
	versionFlag(cmd, "to-kafka", "the Kafka version to upgrade to: brokers, and Java clients unless --to-client is given", release.Kafka, &f.to)
	versionFlag(cmd, "to-client", "the Java clients' version to upgrade to", release.Client, &f.to)
	versionFlag(cmd, "to-librdkafka", "the librdkafka version to upgrade to", release.Librdkafka, &f.to)
	versionFlag(cmd, "to-flume", "the Flume version to upgrade to", release.Flume, &f.to)
	cmd.Flags().BoolVar(&f.write, "write", false, "change the files in place to the next stage, and keep a backup in .replaced")
	cmd.Flags().StringVar(&f.stage, "stage", "", "with --write, the `id` of the next stage; required at a point of no return")
	cmd.Flags().BoolVar(&f.force, "force", false,
		"with --write, also write a stage that is blocked, fails check or would be reloaded by an agent")
	cmd.Flags().BoolVar(&f.diff, "diff", false, "print only the next stage's changes, as a patch")
	cmd.Flags().StringVar(&f.outputDirectory, "out", "", "write the complete files of each stage under this new `directory`")
	cmd.MarkFlagsMutuallyExclusive("write", "diff")
	f.addValueFlags(cmd)
	f.inputFlags, f.outputFlags = addInputFlags(cmd), addOutputFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, paths []string) error { return a.upgrade(f, paths) }
	return cmd
}

func (f *upgradeFlags) addValueFlags(cmd *cobra.Command) {
	f.inputs = map[string]*string{}
	for name, usage := range map[string]string{
		"controllers":        "the new KRaft controllers, as a `list` of [id@]host[:port]",
		"cluster-id":         "the cluster's `id`, from meta.properties in a broker's log directory",
		"controller-log-dir": "the new controllers' metadata `directory` (default /var/lib/kafka-controller)",
		"node-principals":    "the `principals` of brokers and controllers, with semicolons between, for the controllers' super.users",
		"bootstrap-server":   "the `host:port` for the generated commands (default: from the broker's listeners)",
		"brokers":            "the `list` of host:port for clients that find the brokers through ZooKeeper today",
		"command-config":     "the `path` of the client config that the generated commands use on a secured cluster",
	} {
		f.inputs[name] = cmd.Flags().String(name, "", usage)
	}
	cmd.Flags().StringArrayVar(&f.brokerIDs, "broker-id", nil, "the generated id of a broker whose config has none, as `FILE=ID`; repeatable")
	cmd.Flags().StringArrayVar(&f.values, "value", nil, "the value of a placeholder without an option of its own, as `NAME=VALUE`; repeatable")
	cmd.Flags().StringVar(&f.passwordFile, "controller-password-file", "", "a `file` with a new password for a SCRAM cluster's controllers")
}

func (f *upgradeFlags) readInputs() (map[string]string, error) {
	inputs := map[string]string{}
	for name, value := range f.inputs {
		inputs[name] = *value
	}
	for _, entry := range f.brokerIDs {
		file, id, found := strings.CutLast(entry, "=")
		if !found {
			return nil, fmt.Errorf("--broker-id %s is not of the form FILE=ID", entry)
		}
		inputs["broker-id:"+filepath.Clean(file)] = id
	}
	for _, entry := range f.values {
		name, value, found := strings.Cut(entry, "=")
		if !found {
			return nil, errors.New("--value takes the form NAME=VALUE")
		}
		inputs["value:"+name] = value
	}
	if f.passwordFile != "" {
		password, err := os.ReadFile(f.passwordFile)
		if err != nil {
			return nil, err
		}
		inputs["controller-password"] = strings.TrimRight(string(password), "\r\n")
	}
	return inputs, nil
}

func (a *app) upgrade(f *upgradeFlags, paths []string) error {
	switch {
	case f.to == (release.Versions{}):
		return errors.New("name the release to upgrade to, with --to-kafka or --to-flume")
	case f.force && !f.write:
		return errors.New("--force only has a meaning with --write")
	case f.stage != "" && !f.write:
		return errors.New("--stage only has a meaning with --write")
	}
	if err := validateOutputDirectory(f.outputDirectory, paths); err != nil {
		return err
	}
	inputs, err := f.readInputs()
	if err != nil {
		return err
	}
	in, err := a.read(f.inputFlags, workspace.Search{Paths: paths})
	if err != nil {
		return err
	}
	result, err := core.Upgrade(core.UpgradeRequest{Input: in.Input, To: f.to, Inputs: inputs})
	if err != nil {
		return nameInputOption(err)
	}
	if f.outputDirectory != "" {
		if err := a.writeStageDirectories(f.outputDirectory, result.Stages); err != nil {
			return fmt.Errorf("the stages were not written: %w", err)
		}
	}
	if f.diff {
		return a.printNextStage(in, result)
	}
	var writeError error
	if f.write {
		writeError = a.writeNextStage(in, result, f)
	}
	result.Files = nil
	for i := range result.Stages {
		result.Stages[i].Files = nil
	}
	printError := a.print(f.outputFlags, result, &result.Report, func() { a.out.Upgrade(result) })
	return cmp.Or(writeError, printError)
}

// nameInputOption replaces the request path in an input's error with the option that supplied the input.
func nameInputOption(err error) error {
	if field, isField := errors.AsType[*workload.Error](err); isField {
		if name, isInput := strings.CutPrefix(field.Path, "inputs."); isInput {
			return fmt.Errorf("%s: %s", present.FormatInputOption(name), field.Message)
		}
	}
	return err
}

func (a *app) printNextStage(in *input, result *core.UpgradeResult) error {
	if result.Next == 0 {
		return nil
	}
	return a.printPatch(in.Files, core.ListStageFiles(result.Stages[result.Next-1]))
}
