package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

// TestWorkedMigration follows docs/migration.md: it writes each file, runs each command, and
// demands the lines that the page shows under it.
func TestWorkedMigration(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "migration.md"))
	if err != nil {
		t.Fatal(err)
	}
	tooltest.Need(t, "git")
	dir, commands := t.TempDir(), 0
	run := func(line string) string {
		shell := exec.CommandContext(t.Context(), tooltest.Need(t, "sh"), "-c", line)
		shell.Dir = dir
		// A check with findings fails, as the page means it to.
		out, _ := shell.CombinedOutput()
		return string(out)
	}
	for _, block := range regexp.MustCompile("(?ms)^```(?:console|\\w+ file=(\\S+))\n(.*?)^```$").FindAllStringSubmatch(string(page), -1) {
		if block[1] != "" {
			sourcetest.Write(t, dir, txtar.File{Name: block[1], Data: []byte(block[2])})
			continue
		}
		if commands == 0 {
			run("git init -q && git add -A && git -c user.name=test -c user.email=test@example.org commit -qm source")
		}
		var output string
		for line := range strings.Lines(block[2]) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				output, commands = run(command), commands+1
			} else if !strings.Contains(output, strings.TrimSuffix(line, "\n")) {
				t.Fatalf("the page shows\n%sbut the output is\n%s", line, output)
			}
		}
	}
	if commands == 0 {
		t.Error("the page has no commands")
	}
}
