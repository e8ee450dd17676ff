package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

func TestNeovim(t *testing.T) {
	tooltest.Need(t, "nvim")
	page, err := os.ReadFile("../../docs/editors.md")
	if err != nil {
		t.Fatal(err)
	}
	_, setUp, _ := strings.Cut(string(page), "```lua\n")
	setUp, _, _ = strings.Cut(setUp, "```")
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/editor/neovim.txtar"},
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			return os.WriteFile(filepath.Join(env.WorkDir, "init.lua"), []byte(setUp), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"commit": commit},
	})
}
