// Command sluice plans and checks Kafka and Flume pipelines.
package main

import (
	"errors"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/cmd/sluice/internal/present"
	"github.com/sluice/sluice/internal/heap"
)

func main() {
	heap.CollectLess()
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// errFindings ends a command that did its job and found something at or above --fail-on.
var errFindings = errors.New("findings")

// app is what every command shares.
type app struct {
	stdin    io.Reader
	out, log *present.Printer
	// input is nil until a command has read the user's files.
	input *input
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	a := &app{stdin: stdin, out: present.New(stdout), log: present.New(stderr)}
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(a.out)
	root.SetErr(a.log)
	err := root.Execute()
	if failedWrite := a.out.Flush(); failedWrite != nil {
		err = failedWrite
	}
	switch {
	case errors.Is(err, errFindings):
		status = 1
	case err != nil:
		a.log.Block("", "sluice: "+maskArguments(err.Error(), args))
		status = 2
	}
	_ = a.log.Flush() // There is nowhere left to report it.
	return status
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "sluice",
		Short: "Plan and check Kafka and Flume pipelines",
		Long: `sluice turns traffic figures into Kafka and Flume configs, and says what will break in the configs that you have.

Exit status: 0 without an error finding, 1 with one, and 2 when a named file or the whole input could not be evaluated.`,
		Example: `  sluice plan --rate 20000 --size 1KB --out deploy
  sluice check conf/ --kafka 3.9 --flume 1.11
  sluice diagnose flume.log conf/`,
		Version: currentVersion(), SilenceErrors: true, SilenceUsage: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return misuse(cmd, err.Error()) })
	cobra.EnableCommandSorting = false
	root.AddCommand(
		a.planCommand(), a.checkCommand(), a.tuneCommand(), a.simulateCommand(), a.diagnoseCommand(), a.upgradeCommand(),
		a.explainCommand(), a.rulesCommand(), a.schemaCommand(), a.lspCommand(), a.serveCommand(),
	)
	return root
}

// version is set by `make dist`.
var version string

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
