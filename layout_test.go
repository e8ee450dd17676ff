// Package iacadvisor_test holds the tests about the repository as a whole.
package iacadvisor_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/iac-advisor/iac-advisor/"

// layers are from the top down, as in docs/architecture.md. Folders of one layer do not import each other.
var layers = [][]string{
	{"cmd"}, {"reports"}, {"analyze"}, {"policies"}, {"render"}, {"engine/tofu", "engine/pulumi"}, {"engine"}, {"schemas"}, {"internal"},
}

func layerOf(dir string) (index int, folder string) {
	for index, folders := range layers {
		for _, folder := range folders {
			if strings.HasPrefix(dir+"/", folder+"/") {
				return index, folder
			}
		}
	}
	return -1, ""
}

func TestImportsPointDown(t *testing.T) {
	err := filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "node_modules") {
			return err
		}
		dir := path.Dir(filepath.ToSlash(name))
		own, ownFolder := layerOf(dir)
		if own < 0 || slices.Contains([]string{"util", "common", "helpers"}, path.Base(dir)) {
			t.Errorf("%s has no place in the layout", name)
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if target, ours := strings.CutPrefix(imported, module); ours {
				if layer, folder := layerOf(target); layer <= own && folder != ownFolder {
					t.Errorf("%s imports %s, which is not below it", name, target)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
