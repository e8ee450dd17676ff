package process

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

func runIsolated(t *testing.T, command Command, sandbox Sandbox) string {
	t.Helper()
	sandbox.Require = true
	command.Sandbox = &sandbox
	result, err := Run(t.Context(), command)
	if errors.Is(err, ErrNoIsolation) {
		tooltest.Missing(t, err.Error())
	}
	if err != nil {
		t.Fatal(err)
	}
	if want := (Isolation{Network: !sandbox.AllowNetwork, Processes: true, Files: true}); result.Isolation != want {
		t.Errorf("isolation = %+v, want %+v", result.Isolation, want)
	}
	return strings.TrimSpace(string(result.Stdout))
}

func TestSandboxHasItsOwnNetworkUnlessAllowed(t *testing.T) {
	own, err := os.Readlink("/proc/self/ns/net")
	if err != nil {
		t.Fatal(err)
	}
	for _, allow := range []bool{false, true} {
		got := runIsolated(t, shell("readlink /proc/self/ns/net"), Sandbox{AllowNetwork: allow})
		if !strings.HasPrefix(got, "net:") || (got == own) != allow {
			t.Errorf("with AllowNetwork %v the network is %q, and ours is %q", allow, got, own)
		}
	}
}

func TestSandboxShieldsFoldersAndHidesLogins(t *testing.T) {
	home, repository := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	login, source := filepath.Join(home, ".netrc"), filepath.Join(repository, "source")
	if err := errors.Join(os.WriteFile(login, []byte("login"), 0o600), os.WriteFile(source, []byte("text"), 0o600)); err != nil {
		t.Fatal(err)
	}
	command := shell(`cat "$LOGIN" source; echo changed >source; echo new >new`)
	command.Dir, command.Env = repository, []string{"LOGIN=" + login}
	if got := runIsolated(t, command, Sandbox{Shield: []string{repository}}); got != "text" {
		t.Errorf("the program read %q", got)
	}
	entries, _ := os.ReadDir(repository)
	if content, _ := os.ReadFile(source); string(content) != "text" || len(entries) != 1 {
		t.Errorf("the folder now has %d files, and source holds %q", len(entries), content)
	}
}
