// Package project reads Pulumi.yaml, the stack files beside it, and the versions that they lock.
package project

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// defaultStack is the stack of a project that has no stack file.
const defaultStack = "dev"

// FileNames are what a project file may be called, in the order in which Pulumi looks.
var FileNames = []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"}

// A Project is what a project file says.
type Project struct {
	Tree *source.Tree
	// Dir holds the project file.
	Dir     string
	Doc     *yamldoc.Doc
	Name    string
	Runtime string
	// Main is the program's folder or file, from the tree's root.
	Main string
	// Declarations are the documents that declare config: Doc, and a YAML program's own file.
	Declarations []*yamldoc.Doc
	// Plugin says that it is a package of components, and no program.
	Plugin bool

	findStacks sync.Once
	stackFiles map[string]string
}

// An UnreadableError says that a file could not be read at all, so nothing is known of its syntax.
type UnreadableError struct {
	File string
	Err  error
}

func (e *UnreadableError) Error() string { return fmt.Sprintf("%s cannot be read: %v", e.File, e.Err) }

func (e *UnreadableError) Unwrap() error { return e.Err }

// Load reads the project in a folder. Its error is a *yamldoc.Error or an *UnreadableError.
func Load(tree *source.Tree, dir string) (*Project, error) {
	name := FileNames[max(slices.IndexFunc(FileNames, func(name string) bool { return tree.Has(path.Join(dir, name)) }), 0)]
	doc, err := ReadDoc(tree, path.Join(dir, name))
	if err != nil {
		return nil, err
	}
	p := &Project{Tree: tree, Dir: dir, Doc: doc, Declarations: []*yamldoc.Doc{doc}}
	p.Name = p.text("name")
	if p.Name == "" {
		return nil, doc.Errorf(model.Path{"name"}, "a project needs a name")
	}
	p.Runtime = cmp.Or(p.text("runtime"), p.text("runtime", "name"))
	p.Main = path.Join(dir, strings.ReplaceAll(p.text("main"), `\`, "/"))
	return p, nil
}

// IsScaffold reports whether a project file's name is a blank of some scaffolding tool.
func IsScaffold(tree *source.Tree, file string) bool {
	text, _ := tree.Text(file)
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("name:")) {
			return bytes.Contains(line, []byte("{{"))
		}
	}
	return false
}

// ReadDoc reads a file that holds one mapping, or nothing.
func ReadDoc(tree *source.Tree, name string) (*yamldoc.Doc, error) {
	text, err := tree.Text(name)
	if err != nil {
		return nil, &UnreadableError{name, err}
	}
	doc, fault := yamldoc.ParseOne(name, text, yamldoc.Core)
	if fault != nil {
		return nil, fault
	}
	if _, isMapping := doc.Value.(map[string]any); !isMapping && doc.Value != nil {
		return nil, doc.Errorf(nil, "the file must hold a mapping of keys to values")
	}
	return doc, nil
}

func (p *Project) text(steps ...any) string {
	value, _ := model.Path(steps).In(p.Doc.Value)
	switch value.(type) {
	case string, bool, int64:
		return fmt.Sprint(value)
	}
	return ""
}

// Option returns one of the runtime's options as text, or "".
func (p *Project) Option(name string) string { return p.text("runtime", "options", name) }

// Backend returns the URL of the state's backend, if the project file sets one.
func (p *Project) Backend() string { return p.text("backend", "url") }

// Suggested returns the value that the project's template section offers for a full config key, or "".
func (p *Project) Suggested(key string) string {
	return cmp.Or(p.text("template", "config", key, "default"), p.text("template", "config", strings.TrimPrefix(key, p.Name+":"), "default"))
}

// Location is the line of the project file that names the runtime.
func (p *Project) Location() model.Location { return p.Doc.Locate(model.Path{"runtime"}) }

// Entry returns the folder that the program runs in, and its entry point from there.
func (p *Project) Entry() (dir, entry string, err error) {
	info, err := p.Tree.Stat(p.Main)
	switch {
	case errors.Is(err, source.ErrOutside):
		return "", "", fmt.Errorf("main cannot be used: %w", err)
	case err == nil && info.IsDir():
		return p.Main, ".", nil
	case err != nil:
		return "", "", fmt.Errorf("main names %s, which does not exist", p.Main)
	}
	return path.Dir(p.Main), path.Base(p.Main), nil
}

// StackFiles returns the file of each stack, by the stack's name.
func (p *Project) StackFiles() map[string]string {
	p.findStacks.Do(func() { p.stackFiles = p.findStackFiles() })
	return p.stackFiles
}

func (p *Project) findStackFiles() map[string]string {
	dir := path.Join(p.Dir, p.text("stackConfigDir"), p.text("config"))
	files := map[string]string{}
	for _, name := range p.Tree.Under(dir) {
		extension := path.Ext(name)
		stack, isStack := strings.CutPrefix(strings.TrimSuffix(path.Base(name), extension), "Pulumi.")
		if isStack && path.Dir(name) == dir && !strings.HasSuffix(stack, ".deploy") &&
			slices.Contains(FileNames, "Pulumi"+extension) && files[stack] == "" && !p.holdsList(name) {
			files[stack] = name
		}
	}
	return files
}

// holdsList is true of a program's data that is only named like a stack's file. Pulumi never opens such a file.
func (p *Project) holdsList(name string) bool {
	text, _ := p.Tree.Text(name)
	doc, fault := yamldoc.ParseOne(name, text, yamldoc.Core)
	if fault != nil {
		return false
	}
	_, isList := doc.Value.([]any)
	return isList
}

// Stacks lists the stacks that have a file, and the further ones given.
func (p *Project) Stacks(further []string) []string {
	names := slices.AppendSeq(slices.Clone(further), maps.Keys(p.StackFiles()))
	if len(names) == 0 {
		return []string{defaultStack}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
