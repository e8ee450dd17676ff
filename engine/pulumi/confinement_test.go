//go:build unix

package pulumi

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

func script(t *testing.T, code string) *source.Tree {
	t.Helper()
	return withSDKs(t, javaScriptProject+"-- index.js --\n"+code+"\n")
}

func TestRunawayProgramsAreStopped(t *testing.T) {
	for name, test := range map[string]struct {
		code    string
		timeout time.Duration
		reason  string
	}{
		"loop":  {"for (;;) {}", 300 * time.Millisecond, "did not finish in 300ms"},
		"flood": {`for (;;) { try { require("fs").writeSync(1, "x".repeat(65536)); } catch {} }`, 0, "printed more than 8 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := evaluateWith(t, script(t, test.code), engine.Options{Timeout: test.timeout}, engine.Request{})
			if !g.Failed || len(g.Gaps) != 1 || !strings.Contains(g.Gaps[0].Reason, test.reason) {
				t.Errorf("failed is %v, and the gaps are %+v", g.Failed, g.Gaps)
			}
		})
	}
}

func TestProgramsSeeNoCredentialsAndWriteNothing(t *testing.T) {
	t.Setenv("AWS_SECRET_ACCESS_KEY", "withheld")
	t.Setenv("PULUMI_ACCESS_TOKEN", "withheld")
	t.Setenv("RELEASE", "1.2")
	tree := withSDKs(t, pythonProject+`-- helper.py --
-- __main__.py --
import os
import helper
import pulumi

pulumi.export("seen", [os.environ.get(name) for name in ("AWS_SECRET_ACCESS_KEY", "PULUMI_ACCESS_TOKEN", "RELEASE")])
pulumi.export("home", [name for name in os.listdir(os.path.expanduser("~")) if name.startswith(".")])
`)
	g := evaluateWith(t, tree, engine.Options{PassEnv: []string{"RELEASE"}}, engine.Request{})
	exports := map[string]any{}
	for _, declaration := range g.Declarations {
		exports[declaration.Name] = declaration.Inputs["value"]
	}
	if diff := cmp.Diff(map[string]any{"seen": []any{nil, nil, "1.2"}, "home": []any{}}, exports); diff != "" {
		t.Errorf("exports (-want +got):\n%s%+v", diff, g.Gaps)
	}
	if entries, _ := os.ReadDir(tree.Root); len(entries) != len(tree.Files()) {
		t.Errorf("the repository now holds %v", entries)
	}
}

// The program's child holds a pipe open, so the pipe's end shows that it is gone.
func TestInterruptLeavesNoProcessOrFile(t *testing.T) {
	pipe, temporary := filepath.Join(t.TempDir(), "pipe"), t.TempDir()
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	tree := script(t, fmt.Sprintf(`require("child_process").spawn("sh", ["-c", 'exec 3>"$0"; echo >&3; sleep 3600', %q]);`, pipe))
	t.Setenv("TMPDIR", temporary)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	frontend, done := New(tree, engine.Options{}), make(chan []*model.Graph)
	go func() { done <- frontend.Evaluate(ctx, engine.Request{Project: frontend.Discover()[0]}) }()

	reader, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reader.Close() }()
	interrupt()
	if g := (<-done)[0]; !slices.Equal(gapCodes(g), []string{"program-stopped"}) {
		t.Errorf("the gaps are %+v", g.Gaps)
	}
	_ = reader.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(reader); err != nil {
		t.Errorf("a process lives on: %v", err)
	}
	if entries, _ := os.ReadDir(temporary); len(entries) > 0 {
		t.Errorf("files are left: %v", entries)
	}
}

func TestAPackageLinkedFromTheHomeFolderNamesTheFlag(t *testing.T) {
	home := t.TempDir()
	library := filepath.Join(home, "library")
	sourcetest.Write(t, library, txtar.Parse([]byte("-- index.js --\n-- shared.py --\n-- go.mod --\nmodule example.org/shared\n-- shared.go --\npackage shared\n")).Files...)
	node := script(t, `require("@acme/shared");`)
	python := withSDKs(t, pythonProject+"-- __main__.py --\nimport shared\n")
	golang := withSDKs(t, "-- Pulumi.yaml --\nname: shop\nruntime: go\n-- main.go --\npackage main\n\nimport _ \"example.org/shared\"\n\nfunc main() {}\n"+
		"-- go.mod --\nmodule shop\n\nrequire example.org/shared v0.0.0\n\nreplace example.org/shared => "+library+"\n")
	// The environment has the SDK by a link too, but from outside this home folder.
	const editable = `python3 -m venv --without-pip .venv && cd .venv/lib/python*/site-packages && printf '%s\n' "$1"/venv/lib/python*/site-packages "$0" >links.pth`
	for tree, command := range map[*source.Tree]string{node: `mkdir -p node_modules/@acme && ln -s "$0" node_modules/@acme/shared`, python: editable} {
		link := exec.CommandContext(t.Context(), "sh", "-c", command, library, os.Getenv(sdkVariable))
		link.Dir = tree.Root
		if output, err := link.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	t.Setenv("HOME", home)
	if g := evaluateWith(t, script(t, ""), engine.Options{RequireIsolation: true}, engine.Request{}); g.Failed {
		tooltest.Missing(t, g.Gaps[0].Reason)
	}
	for runtime, tree := range map[string]*source.Tree{"nodejs": node, "python": python, "go": golang} {
		g := evaluateWith(t, tree, engine.Options{}, engine.Request{})
		if len(g.Gaps) != 1 || !strings.Contains(g.Gaps[0].Remedy, "`--allow-read ~/library`") {
			t.Errorf("%s: the gaps are %+v", runtime, g.Gaps)
		}
	}
	for _, tree := range []*source.Tree{node, python} {
		if g := evaluateWith(t, tree, engine.Options{AllowRead: []string{library}}, engine.Request{}); len(g.Gaps) > 0 {
			t.Errorf("with the flag, the gaps are %+v", g.Gaps)
		}
	}
}
