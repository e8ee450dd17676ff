package policies

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A Folder is a team's own Rego. Name stands for it in messages.
type Folder struct {
	Name  string
	Files fs.FS
}

func isTest(name string) bool { return strings.HasSuffix(name, "_test.rego") }

func isRule(name string) bool { return path.Ext(name) == ".rego" && !isTest(name) }

func eachFile(folder Folder, wanted func(name string) bool, visit func(name string) error) error {
	return fs.WalkDir(folder.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("reading the policies in %s: %w", folder.Name, err)
		}
		if entry.IsDir() || !wanted(name) {
			return nil
		}
		return visit(name)
	})
}

func parse(folder Folder, name string) (*ast.Module, error) {
	text, err := fs.ReadFile(folder.Files, name)
	if err != nil {
		return nil, fmt.Errorf("reading the policies in %s: %w", folder.Name, err)
	}
	options := ast.ParserOptions{ProcessAnnotation: true, Capabilities: Capabilities()}
	return ast.ParseModuleWithOpts(path.Join(folder.Name, name), string(source.Decode(text)), options)
}
