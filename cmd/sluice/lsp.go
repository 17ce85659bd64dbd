package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/core/release"
	"github.com/sluice/sluice/internal/lsp"
)

func (a *app) lspCommand() *cobra.Command {
	var versions release.Versions
	cmd := &cobra.Command{
		Use:     "lsp",
		Short:   "Serve an editor over the Language Server Protocol",
		Long:    "Serve diagnostics, completion, hover, quick fixes and definitions on standard input and output.",
		Example: "  sluice lsp --kafka 3.9",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			err := lsp.Serve(a.stdin, os.Stdout, versions, currentVersion())
			if errors.Is(err, lsp.ErrExitWithoutShutdown) {
				return errFindings // Exit status 1, without a message.
			}
			return err
		},
	}
	versionFlags(cmd, &versions)
	cmd.Flags().Bool("stdio", true, "accepted because editors pass it")
	return cmd
}
