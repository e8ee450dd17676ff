// Package sourcetest lays out repositories for tests.
package sourcetest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/internal/source"
)

// Tree writes the files of a txtar archive to a new folder and opens it.
func Tree(t testing.TB, archive string) *source.Tree {
	t.Helper()
	dir := t.TempDir()
	Write(t, dir, txtar.Parse([]byte(archive)).Files...)
	tree, err := source.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// Write puts files under a folder.
func Write(t testing.TB, dir string, files ...txtar.File) {
	t.Helper()
	for _, file := range files {
		target := filepath.Join(dir, filepath.FromSlash(file.Name))
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(target, file.Data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
