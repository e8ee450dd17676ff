package tofu

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A unitSource is a module that a Terragrunt file may run.
type unitSource struct {
	dir string
	// tail says that a function gives the start of the path, and that dir is only its end.
	tail bool
	// near says that the folders beside it and under it count too, unless they have a backend.
	near bool
}

func (s unitSource) names(dir string) bool {
	return dir == s.dir || s.tail && strings.HasSuffix(dir, "/"+s.dir)
}

// guessUnitSources goes by the text of the sources. That finds the modules which no unit was found to
// run, since an unknown value chooses the source, or since it is a release of this very repository.
func (f *frontend) guessUnitSources() []unitSource {
	if len(f.estate.Units()) == 0 {
		return nil
	}
	var sources []unitSource
	for _, remote := range f.estate.RemoteSources() {
		sources = append(sources, packageFolder(remote.Address))
	}
	generates := false
	for _, dir := range f.estate.Units() {
		outline := f.estate.Outline(dir)
		generates = generates || outline.Generates
		for _, module := range outline.Modules {
			if module != dir {
				sources = append(sources, unitSource{dir: module})
			}
		}
	}
	var fragments []unitSource
	for _, name := range f.tree.Files() {
		if path.Ext(name) != ".hcl" || path.Base(name) == lockFile {
			continue
		}
		body, problem := f.loader.Body(name)
		if problem != nil {
			continue
		}
		for _, block := range body.Blocks {
			if written := block.Body.Attributes["source"]; block.Type == "terraform" && written != nil {
				sources = append(sources, pathsIn(name, written.Expr)...)
			}
		}
		for _, found := range pathsIn(name, body) {
			if config.IsConfigFile(found.dir) {
				fragments = append(fragments, unitSource{dir: path.Dir(found.dir), tail: found.tail})
			}
		}
	}
	for i := range sources {
		// A module that no unit runs today was written for the same generated files.
		sources[i].near = generates
	}
	return append(sources, fragments...)
}

// packageFolder returns the folder that a remote source names in its package.
func packageFolder(address string) unitSource {
	address, _, _ = strings.Cut(strings.Replace(address, "://", "", 1), "?")
	_, dir, _ := strings.Cut(address, "//")
	return unitSource{dir: strings.Trim(dir, "/")}
}

// pathsIn takes each piece of text under a node for a path.
func pathsIn(file string, root hclsyntax.Node) []unitSource {
	var sources []unitSource
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		template, isText := node.(*hclsyntax.TemplateExpr)
		if !isText {
			return nil
		}
		for i, part := range template.Parts {
			literal, isLiteral := part.(*hclsyntax.LiteralValueExpr)
			if !isLiteral || literal.Val.Type() != cty.String {
				continue
			}
			switch text, _, _ := strings.Cut(literal.Val.AsString(), "?"); {
			case i > 0:
				// Cleaning from a root drops the leading "..".
				sources = append(sources, unitSource{dir: path.Clean("/" + text)[1:], tail: true})
			case strings.HasPrefix(text, "."):
				sources = append(sources, unitSource{dir: path.Join(path.Dir(file), text)})
			default:
				sources = append(sources, packageFolder(text))
			}
		}
		return nil
	})
	return sources
}

// mayBeUnitSource reports whether a unit may add files and inputs to a folder that is checked on its own.
func (f *frontend) mayBeUnitSource(dir string) bool {
	module := f.loader.Module(dir)
	return slices.ContainsFunc(f.unitSources(), func(s unitSource) bool {
		isNear := s.near && s.dir != "" && (source.Within(dir, s.dir) || path.Dir(s.dir) != "." && path.Dir(s.dir) == path.Dir(dir))
		// Where units generate files, a folder that declares no variable may be a snippet for them.
		maySuit := isNear || s.near && len(module.Variables.Names) == 0
		return s.names(dir) || maySuit && module.Backend == nil
	})
}
