package source_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

func TestWalkSkipsOtherPeoplesFiles(t *testing.T) {
	tree := sourcetest.Tree(t, `
-- a/main.tf --
-- a-b/main.tf --
-- a/.terraform/modules/m/main.tf --
-- node_modules/p/main.tf --
-- env/pyvenv.cfg --
-- env/lib/Pulumi.yaml --
-- chart/Chart.yaml --
-- chart/templates/x/xr.yaml --
-- templates/own.yaml --
`)
	for name, pair := range map[string][2][]string{
		"files":     {{"a-b/main.tf", "a/main.tf", "chart/Chart.yaml", "env/pyvenv.cfg", "templates/own.yaml"}, tree.Files()},
		"templates": {{"chart/templates/x/xr.yaml"}, tree.ChartTemplates()},
		"under":     {{"a/main.tf"}, tree.Under("a")},
	} {
		if diff := cmp.Diff(pair[0], pair[1]); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestReadsStayInside(t *testing.T) {
	outside := sourcetest.Tree(t, "-- private --\ntext\n")
	tree := sourcetest.Tree(t, "-- own --\ntext\n-- .git/config --\ntoken\n")
	for link, target := range map[string]string{"in": "own", "out": outside.Abs("private"), "dir": outside.Root, "git": ".git/config"} {
		if err := os.Symlink(target, tree.Abs(link)); err != nil {
			t.Skip("this system does not allow links:", err)
		}
	}
	if text, err := tree.Read("in"); err != nil || string(text) != "text\n" {
		t.Errorf("a link inside gives %q, %v", text, err)
	}
	for _, name := range []string{"out", "dir/private", "git", ".git/config", "../" + filepath.Base(outside.Root) + "/private", outside.Abs("private")} {
		if _, err := tree.Read(name); !errors.Is(err, source.ErrOutside) {
			t.Errorf("reading %s gives %v", name, err)
		}
	}
	if _, err := tree.FS(tree.Root).Open("out"); !errors.Is(err, source.ErrOutside) {
		t.Errorf("opening a link through FS gives %v", err)
	}
}

func TestLargeFileIsRefused(t *testing.T) {
	tree := sourcetest.Tree(t, "-- large --\n")
	if err := os.Truncate(tree.Abs("large"), source.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := tree.Read("large"); !errors.Is(err, source.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestDecode(t *testing.T) {
	for _, saved := range []string{"aé", "\xef\xbb\xbfaé", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9"} {
		if got := string(source.Decode([]byte(saved))); got != "aé" {
			t.Errorf("%q reads as %q", saved, got)
		}
	}
}

func TestUTF16WithNoMarkIsRefusedWithItsCause(t *testing.T) {
	tree := sourcetest.Tree(t, "-- main.tf --\na\x00=\x001\x00\n")
	if _, err := tree.Text("main.tf"); !errors.Is(err, source.ErrNotText) {
		t.Errorf("got %v", err)
	}
}
