package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/iac-advisor/iac-advisor/internal/download"
)

func TestMain(m *testing.M) {
	// What the developer has fetched must not close the gaps that the tests expect.
	if os.Getenv(download.CacheVariable) == "" {
		_ = os.Setenv(download.CacheVariable, os.DevNull)
	}
	testscript.Main(m, map[string]func(){"iac-advisor": main})
}

// TestScripts runs testdata/*.txtar. Beyond testscript's own commands, a script has:
//
//	status N ARG...   run iac-advisor, and demand the exit status N
//	commit            commit everything, in a new git repository if there is none
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			for _, variable := range os.Environ() {
				if strings.HasPrefix(variable, "IAC_ADVISOR_TEST_") {
					env.Vars = append(env.Vars, variable)
				}
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "commit": commit},
	})
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec("iac-advisor", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func commit(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-q", "--allow-empty", "-m", "test"))
}
