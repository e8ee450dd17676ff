package analyze_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

// readFixCase returns a repository's files, and its last file: the patch that it should get.
func readFixCase(t *testing.T, name string) (files []txtar.File, patch string) {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	last := len(archive.Files) - 1
	return archive.Files[:last], string(archive.Files[last].Data)
}

func fix(t *testing.T, options analyze.Options, asPatch bool) *analyze.Fixes {
	t.Helper()
	fixes, err := analyze.Fix(t.Context(), options, asPatch)
	if err != nil {
		t.Fatal(err)
	}
	return fixes
}

func gitApply(t *testing.T, root, patch string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "fix.patch")
	if err := os.WriteFile(file, []byte(patch), 0o600); err != nil {
		t.Fatal(err)
	}
	git(t, root, "apply", file)
}

func TestFixCases(t *testing.T) {
	names, _ := filepath.Glob("testdata/fix_*.txtar")
	if len(names) == 0 {
		t.Fatal("there are no cases")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			files, want := readFixCase(t, name)
			options := layOut(t, files)
			patch := fix(t, options, true).Patch
			if diff := cmp.Diff(want, patch); diff != "" {
				t.Fatalf("the patch differs (-want +got):\n%s", diff)
			}
			gitApply(t, options.Paths[0], patch)
			if again := fix(t, options, false); len(again.Files) > 0 {
				t.Errorf("a second run changes %s", again.Files[0].Name)
			}
		})
	}
}

func TestTofuConfirmsTheMovedBlocks(t *testing.T) {
	t.Parallel()
	program := tooltest.Need(t, "tofu")
	files, _ := readFixCase(t, "testdata/fix_moves.txtar")
	options := layOut(t, files)
	root, applied := options.Paths[0], t.TempDir()
	for _, file := range files {
		if !strings.HasPrefix(file.Name, "head/") {
			sourcetest.Write(t, applied, txtar.File{Name: strings.TrimPrefix(file.Name, "base/"), Data: file.Data})
		}
	}
	tofu := func(dir string, args ...string) string {
		out, err := exec.CommandContext(t.Context(), program, slices.Concat([]string{"-chdir=" + dir}, args, []string{"-no-color"})...).CombinedOutput()
		if err != nil {
			t.Fatalf("tofu %v in %s: %v\n%s", args, dir, err, out)
		}
		return string(out)
	}
	fixes := fix(t, options, true)
	destroys := regexp.MustCompile(`[1-9]\d* to destroy|could not move`)
	plan := func(project string) string {
		state := filepath.Join(applied, project, "terraform.tfstate")
		return tofu(filepath.Join(root, project), "plan", "-state="+state)
	}
	for _, project := range fixes.Result.Projects {
		tofu(filepath.Join(applied, project.Path), "get")
		tofu(filepath.Join(applied, project.Path), "apply", "-auto-approve")
		tofu(filepath.Join(root, project.Path), "get")
		if !destroys.MatchString(plan(project.Path)) {
			t.Errorf("%s needs no moved block", project.Path)
		}
	}
	gitApply(t, root, fixes.Patch)
	for _, project := range fixes.Result.Projects {
		if out := plan(project.Path); destroys.MatchString(out) || !strings.Contains(out, "moved") {
			t.Errorf("%s, once fixed:\n%s", project.Path, out)
		}
	}
}
