package process

import (
	"errors"
	"maps"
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
	if want := (Isolation{Network: !sandbox.AllowNetwork, Files: true}); result.Isolation != want {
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

// dummyHome makes a home folder. A content that starts with "->" is a link's target.
func dummyHome(t *testing.T, files map[string]string) string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	for name, content := range files {
		path := filepath.Join(home, name)
		content = strings.ReplaceAll(content, "~", home)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, isLink := strings.CutPrefix(content, "->"); isLink {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content+"\n"), 0o700))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestSandboxShowsOnlyWhatIsNamedOfTheHome(t *testing.T) {
	home := dummyHome(t, map[string]string{
		".terraformrc": "login", ".tofurc": "login", "notes/plans": "private", "work/other/source": "private",
		"work/repository/source": "source", "work/repository/ci-key.json": "login", "cache/old": "cached", "packages/code": "package",
	})
	outside := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(outside, []byte("login"), 0o600); err != nil {
		t.Fatal(err)
	}
	repository := filepath.Join(home, "work", "repository")
	t.Setenv("PATH", home+":"+os.Getenv("PATH"))
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", filepath.Join(repository, "ci-key.json"))
	t.Setenv("KUBECONFIG", "/absent:"+outside)
	command := shell(`cat "$OUTSIDE"; find ../.. -type f | sort | xargs cat; for f in source ../../packages/code ../../cache/old; do echo changed | tee $f >/dev/null; done`)
	command.Dir, command.Env = repository, []string{"OUTSIDE=" + outside}
	sandbox := Sandbox{Shield: []string{repository}, Read: []string{filepath.Join(home, "packages")}, Write: []string{filepath.Join(home, "cache")}}
	if got := runIsolated(t, command, sandbox); got != "cached\npackage\nsource" {
		t.Errorf("the program read %q", got)
	}
	for name, want := range map[string]string{"work/repository/source": "source\n", "packages/code": "package\n", "cache/old": "changed\n"} {
		if got, _ := os.ReadFile(filepath.Join(home, name)); string(got) != want {
			t.Errorf("%s now holds %q", name, got)
		}
	}
}

func TestSandboxHidesLoginsWhereTheHomeIsTheRepository(t *testing.T) {
	home := dummyHome(t, map[string]string{".tofurc": "login", ".aws/credentials": "login", ".kube/config": "allowed", "source": "source"})
	command := shell("cat .tofurc .aws/credentials .kube/config source")
	command.Dir = home
	if got := runIsolated(t, command, Sandbox{Shield: []string{home}, Read: []string{filepath.Join(home, ".kube/config")}}); got != "allowed\nsource" {
		t.Errorf("the program read %q", got)
	}
}

func TestToolchainsInTheHomeStillRun(t *testing.T) {
	const runtime = "#!/bin/sh\ncat ~/python/3.13.1/lib/library ~/python/3.13.1/login ~/private/login"
	for name, files := range map[string]map[string]string{
		"a linked environment": {"repository/venv/bin/python": "->~/python/3.13/bin/python3", "python/3.13": "->3.13.1"},
		"a copied environment": {"repository/venv/bin/python": runtime, "repository/venv/pyvenv.cfg": "home = ~/python/3.13.1/bin"},
		"a script":             {"repository/venv/bin/python": "#!~/python/3.13.1/bin/python3"},
		"a shim": {
			"repository/venv/bin/python": "->~/python/shims/python", "python/shims/python": "#!/bin/sh\ncat ~/python/$(cat ~/.python-version)/lib/library ~/private/login",
			".python-version": "3.13.1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			maps.Copy(files, map[string]string{
				"python/3.13.1/bin/python3": runtime, "python/3.13.1/lib/library": "library", "python/3.13.1/login": "login",
				"private/login": "login", "repository/venv/lib": "->~/private",
			})
			repository := filepath.Join(dummyHome(t, files), "repository")
			command := Command{Path: filepath.Join(repository, "venv/bin/python"), Dir: repository}
			if got := runIsolated(t, command, Sandbox{Shield: []string{repository}}); got != "library" {
				t.Errorf("the program read %q", got)
			}
		})
	}
}

func TestExtraFilesReachOnlyTheChild(t *testing.T) {
	home := dummyHome(t, map[string]string{"repository/source": "source", "repository/out": "->~/cache", "cache/old": "cached"})
	repository := filepath.Join(home, "repository")
	sandbox := Sandbox{Shield: []string{repository}, Write: []string{filepath.Join(home, "cache")}, Extra: map[string]string{}}
	names := []string{"repository/dist/app", "repository/out/linked", "repository/../cache/above", "cache/outside"}
	for _, name := range names {
		sandbox.Extra[home+"/"+name] = "extra"
	}
	command := shell("cat source dist/app")
	command.Dir = repository
	if got := runIsolated(t, command, sandbox); got != "source\nextra" {
		t.Errorf("the program read %q", got)
	}
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(home, name)); err == nil {
			t.Errorf("%s was written", name)
		}
	}
}
