package eval

import (
	"errors"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/funcs"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// An Assembled is a root module that another tool puts together in a working folder, as Terragrunt does.
type Assembled struct {
	Module *config.Module
	// At stands for every place in the module, if that is someone else's.
	At hcl.Range
	// Copied is a folder whose files are laid over the module's, and Generated are files laid over both.
	Copied    modules.Found
	Generated map[string][]byte
	// Backend holds the arguments that init is given for the backend, which are written at BackendAt. It may be nil.
	Backend   *value.Value
	BackendAt hcl.Range
}

// downloadDir is where a root module that is someone else's seems to be, from the project's folder.
const downloadDir = ".terragrunt-cache"

func (e *evaluator) rootNode() *node {
	a := e.Assembled
	if a == nil {
		return newNode(nil, nil, modules.Found{Module: e.Loader.Module(e.Project.Path), Path: "."})
	}
	e.disk.assembled, e.disk.root = a, a.Module.Dir
	if a.Module.Foreign() {
		e.disk.download = path.Join(e.Project.Path, downloadDir)
		e.disk.root = path.Join(e.disk.download, a.Module.Dir)
	}
	n := newNode(nil, nil, modules.Found{Module: a.Module, Path: "."})
	n.fallback = a.At
	return n
}

// copied returns the tree and the name of what was copied to a name in the working folder, if anything was.
func (a *Assembled) copied(name string) (*source.Tree, string, bool) {
	if a == nil || a.Copied.Module == nil || name == "." || strings.HasPrefix(name, "../") {
		return nil, "", false
	}
	tree, name := a.Copied.Module.Loader.Tree, path.Join(a.Copied.Module.Dir, name)
	_, err := tree.Stat(name)
	return tree, name, err == nil
}

// findAssembled is find for what the working folder has beyond the user's own module.
func (d *disk) findAssembled(name string) (*source.Tree, string, bool) {
	if d.assembled == nil {
		return nil, "", false
	}
	if source.Within(name, d.root) {
		inside := path.Clean(strings.TrimPrefix(name, d.root+"/"))
		if content, generated := d.assembled.Generated[inside]; generated {
			return d.tree.With(map[string][]byte{name: content}), name, true
		}
		if tree, name, found := d.assembled.copied(inside); found {
			return tree, name, true
		}
	}
	if d.download != "" && source.Within(name, d.download) {
		return d.assembled.Module.Loader.Tree, path.Join(".", strings.TrimPrefix(name, d.download)), true
	}
	return nil, "", false
}

// caller returns the module from whose folder a call's source starts.
func (e *evaluator) caller(n *node, source string) modules.Found {
	if n.parent == nil && modules.IsLocal(source) {
		if _, _, found := e.Assembled.copied(path.Clean(source)); found {
			return e.Assembled.Copied
		}
	}
	return n.Found
}

// completeBackend adds the arguments that init is given to a backend's declaration.
func (s *scope) completeBackend(d declared) declared {
	if s.Assembled == nil || s.Assembled.Backend == nil {
		return d
	}
	given := s.Assembled.Backend
	for i, name := range given.Keys() {
		d.object = d.object.WithField(name, given.Items()[i])
	}
	d.Source = s.source(s.node.Module.Backend, d.object)
	d.Location = s.place(s.Assembled.BackendAt)
	return d
}

// throughEnvironment returns what a variable is given when a value is written to its TF_VAR_ variable:
// a string as it is and anything else as JSON. Only a variable of a complex type parses that text.
func (s *scope) throughEnvironment(variable *config.Variable, v *value.Value) *value.Value {
	switch parses := parsesText(variable); {
	case parses && v.Kind() == value.String:
		return s.parse(v)
	case parses && v.Shape() == value.String:
		return value.Derive("parse", v)
	case parses:
	case v.IsMapping() || v.IsSequence():
		if text, err := s.library.Call(s.env, "jsonencode", []*value.Value{v}); err == nil {
			return text
		}
	case v.Kind() == value.Number || v.Kind() == value.Bool:
		text, _ := v.Convert(cty.String)
		return text
	case v.Kind() == value.Unknown && !v.MayBe(value.String, value.Number, value.Bool):
		return value.Derive("jsonencode", v)
	}
	return v
}

// Files returns a tree as the file functions see it from its root.
func Files(tree *source.Tree) funcs.Files { return newDisk(tree, ".") }

// Missing returns the error for a file or a folder that a tree lacks.
func Missing(tree *source.Tree, name string) error { return &missingFile{tree, name} }

// MayBeSupplied reports whether an error is for a missing file that something may make before the real tool runs.
func MayBeSupplied(err error) bool {
	missing, isMissing := errors.AsType[*missingFile](err)
	return isMissing && missing.mayBeSupplied()
}
