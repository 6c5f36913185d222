package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ccm-repro/ccm-repro/harness/cli"
	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
)

func TestMain(m *testing.M) {
	repro := func() { os.Exit(cli.Main()) }
	testscript.Main(m, map[string]func(){"repro": repro, "kubectl-repro": repro})
}

func TestScripts(t *testing.T) {
	recorded := fixtures.Folder(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			// The first folder holds repro. With no other, a script can reach no real engine.
			env.Setenv("PATH", filepath.SplitList(env.Getenv("PATH"))[0])
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("RECORDED", recorded)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits runs "exits STATUS COMMAND...".
func exits(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := script.Exec(args[1], args[2:]...)
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		status = exit.ExitCode()
	} else {
		script.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("the exit status is %d, not %s", status, args[0])
	}
}
