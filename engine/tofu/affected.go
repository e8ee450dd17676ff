package tofu

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/engine/tofu/internal/terragrunt"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// Inherit implements engine.Inheritor.
func (f *frontend) Inherit(from engine.Frontend, changes []source.Change) {
	if other, is := from.(*frontend); is && f.options.EvaluatesFew {
		f.shallow.Inherit(other.shallow, changes)
	}
}

// MayRead implements engine.Scoper.
func (f *frontend) MayRead(ctx context.Context, request engine.Request, change engine.Change) bool {
	reads := &source.Reads{}
	f = f.recording(reads).shallowly()
	project, dir := request.Project, f.folders()[request.Project.Path]
	called := modules.WithLocalCallees(f.loader, slices.Concat([]string{project.Path}, project.Sources, f.components(dir))...)
	root := f.loader.Module(project.Path)
	if dir.unit {
		// The module that Terragrunt assembles has the generated files too.
		f.estate.Inspect(ctx, dir.path, request.Settings.Fixtures, func(run *terragrunt.Run) { root = run.Root.Module })
		called = append(called, root)
	}
	for _, environment := range request.Settings.Environments {
		f.tree.NoteRead(environment.VarFiles...)
	}
	var anyFile, anyModule, openEnded, climbs bool
	for _, module := range called {
		paths := pathsWrittenIn(module)
		anyFile, anyModule = anyFile || paths.computed, anyModule || paths.computedSource
		openEnded, climbs = openEnded || paths.openEnded, climbs || paths.climbs
		if module.Foreign() {
			continue
		}
		f.noteFolder(module.Dir)
		for _, written := range module.Sources() {
			if modules.IsLocal(written) {
				f.noteFolder(modules.LocalDir(module.Dir, written))
			}
		}
		for _, name := range paths.fromModule {
			f.noteFolder(path.Join(module.Dir, name))
		}
		for _, name := range paths.fromRoot {
			f.noteFolder(path.Join(root.Dir, name))
		}
	}
	// The unknown end of a path may lead out of its folder.
	anyFile = anyFile || openEnded && (climbs || f.valuesClimb(project.Files))
	return reads.AffectedBy(change.Files...) || slices.ContainsFunc(change.Files, func(file source.Change) bool {
		if config.IsConfigFile(file.Name) {
			return anyModule
		}
		return anyFile || governs(file.Name, project.Path)
	})
}

// noteFolder records a file or a folder as read, with all that is in it, under its own name too if it is a link.
func (f *frontend) noteFolder(name string) {
	f.tree.NoteRead(name)
	if resolved, err := f.tree.Resolve(name); err == nil {
		f.tree.NoteRead(resolved)
	}
}

func (f *frontend) valuesClimb(files []string) bool {
	return slices.ContainsFunc(files, func(name string) bool {
		if config.IsConfigFile(name) {
			return false
		}
		text, _ := f.tree.Text(name)
		return strings.Contains(string(text), "..")
	})
}

// governs reports whether a file holds settings, such as a version or what git ignores, for the folders under its own.
func governs(name, dir string) bool {
	base := path.Base(name)
	return (strings.HasPrefix(base, ".") || strings.HasPrefix(base, "atlantis.")) && source.Within(dir, path.Dir(name))
}

// writtenPaths are the paths in a module's text that may lead out of its folder.
type writtenPaths struct {
	// fromModule start at the module's folder, and fromRoot at the root module's.
	fromModule, fromRoot []string
	// computed says that the start of a file's path is not written out, and openEnded that its end is not.
	computed, openEnded bool
	// computedSource says that a call's source is not written out.
	computedSource bool
	// climbs says that some text could be a path to a folder above.
	climbs bool
}

func pathsWrittenIn(module *config.Module) *writtenPaths {
	type key struct{}
	return config.Derived(module, key{}, func() *writtenPaths {
		paths := &writtenPaths{}
		for _, block := range module.Blocks {
			var source hclsyntax.Expression
			if block.Type == "module" {
				source = block.Expr("source")
				paths.computedSource = paths.computedSource || config.Constant(source) == ""
			}
			block.Walk(func(expression hclsyntax.Expression) {
				if expression != source {
					_ = hclsyntax.VisitAll(expression, paths.visit)
				}
			})
		}
		return paths
	})
}

func (p *writtenPaths) visit(node hclsyntax.Node) hcl.Diagnostics {
	switch node := node.(type) {
	case *hclsyntax.FunctionCallExpr:
		name := expr.FunctionName(node)
		if (strings.HasPrefix(name, "file") || name == "templatefile") && len(node.Args) > 0 {
			start, _, whole := splitPath(node.Args[0])
			p.computed = p.computed || start == ""
			p.openEnded = p.openEnded || !whole || name == "fileset"
			p.add(node.Args[0])
		}
	case *hclsyntax.TemplateExpr:
		// A provider may read a path too, as archive_file does.
		if slices.ContainsFunc(node.Parts, func(part hclsyntax.Expression) bool { return climbs(literalText(part)) }) {
			p.climbs = true
			p.add(node)
		}
	}
	return nil
}

func climbs(text string) bool { return slices.Contains(strings.Split(text, "/"), "..") }

func (p *writtenPaths) add(expression hclsyntax.Expression) {
	switch start, name, _ := splitPath(expression); start {
	case "module":
		p.fromModule = append(p.fromModule, name)
	case "root", "cwd":
		p.fromRoot = append(p.fromRoot, name)
	}
}

// splitPath returns the attribute of path that a path starts at, or "" if that is not known, and
// what follows. Unless that is the whole path, it is the deepest folder that is written out.
func splitPath(expression hclsyntax.Expression) (start, name string, whole bool) {
	parts := []hclsyntax.Expression{expression}
	switch template := expression.(type) {
	case *hclsyntax.TemplateExpr:
		parts = template.Parts
	case *hclsyntax.TemplateWrapExpr:
		parts[0] = template.Wrapped
	}
	switch {
	case len(parts) == 0:
		return "", "", false
	case literalText(parts[0]) != "":
		start = "root"
	default:
		start, parts = attributeOf("path", parts[0]), parts[1:]
	}
	for _, part := range parts {
		text := literalText(part)
		if text == "" {
			name, _ = path.Split(name)
			return start, name, false
		}
		name += text
	}
	return start, name, true
}

func literalText(expression hclsyntax.Expression) string {
	if literal, is := expression.(*hclsyntax.LiteralValueExpr); is && literal.Val.Type() == cty.String && !literal.Val.IsNull() {
		return literal.Val.AsString()
	}
	return ""
}
