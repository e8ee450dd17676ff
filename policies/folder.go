package policies

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A Folder is a team's own Rego. Name stands for it in messages.
type Folder struct {
	Name  string
	Files fs.FS
}

func (f Folder) unreadable(err error) error {
	return fmt.Errorf("reading the policies in %s: %w", f.Name, err)
}

func isTest(name string) bool { return strings.HasSuffix(name, "_test.rego") }

func isRule(name string) bool { return path.Ext(name) == ".rego" && !isTest(name) }

func eachFile(folder Folder, wanted func(name string) bool, visit func(name string) error) error {
	return fs.WalkDir(folder.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return folder.unreadable(err)
		}
		if entry.IsDir() || !wanted(name) {
			return nil
		}
		return visit(name)
	})
}

// A file is one of Rego.
type file struct {
	// head has at least the package and its metadata.
	head   *ast.Module
	whole  func() (*ast.Module, error)
	custom bool
	// tool is set for a built-in file with findings whose name starts with a tool's. Runs without that tool leave it out.
	tool model.Tool
}

// readFile leaves the body of a built-in file unparsed, since most runs need few of them.
func readFile(folder Folder, name string, custom bool) (*file, error) {
	content, err := fs.ReadFile(folder.Files, name)
	if err != nil {
		return nil, folder.unreadable(err)
	}
	parse := func(text string, withMetadata bool) (*ast.Module, error) {
		return ast.ParseModuleWithOpts(path.Join(folder.Name, name), text, ast.ParserOptions{ProcessAnnotation: withMetadata, Capabilities: Capabilities()})
	}
	text := string(source.Decode(content))
	f := &file{custom: custom}
	f.whole = sync.OnceValues(func() (*ast.Module, error) { return parse(text, custom) })
	if custom {
		f.head, err = f.whole()
		return f, err
	}
	for _, tool := range allTools {
		if strings.HasPrefix(path.Base(name), string(tool)) && strings.Contains(text, "\nfindings contains ") {
			f.tool = tool
		}
	}
	firstParagraph, _, _ := strings.Cut(text, "\n\n")
	f.head, err = parse(firstParagraph, true)
	return f, err
}
