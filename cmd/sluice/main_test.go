package main

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sluice": main}) }

// TestScripts runs the real command. In a script, $TESTDATA holds the cases and scenarios, and
// "status N ARGS..." runs sluice and demands that exit status.
func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("../../core/testdata")
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: os.Getenv("UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"repeat": appendLines, "status": status},
	})
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if exit, failed := ts.Exec("sluice", args[1:]...).(interface{ ExitCode() int }); failed {
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
