package tofu

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

const terragruntFile = "terragrunt.hcl"

// A unitSource is the module that a Terragrunt file runs.
type unitSource struct {
	dir string
	// tail says that a function gives the start of the path, and that dir is only its end.
	tail bool
}

func (s unitSource) names(dir string) bool {
	return dir == s.dir || s.tail && strings.HasSuffix(dir, "/"+s.dir)
}

// readUnitSources reads every .hcl file, since units take their terraform block from files that they include.
func (f *frontend) readUnitSources() []unitSource {
	if !slices.ContainsFunc(f.tree.Files(), func(name string) bool { return path.Base(name) == terragruntFile }) {
		return nil
	}
	var sources []unitSource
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
				sources = append(sources, sourceOf(name, written.Expr))
			}
		}
	}
	return sources
}

func sourceOf(file string, expr hclsyntax.Expression) unitSource {
	template, isText := expr.(*hclsyntax.TemplateExpr)
	if !isText || len(template.Parts) == 0 {
		return unitSource{}
	}
	last, isLiteral := template.Parts[len(template.Parts)-1].(*hclsyntax.LiteralValueExpr)
	if !isLiteral || last.Val.Type() != cty.String {
		return unitSource{}
	}
	if len(template.Parts) == 1 {
		return unitSource{dir: path.Join(path.Dir(file), last.Val.AsString())}
	}
	// Cleaning from a root drops the leading "..".
	return unitSource{dir: path.Clean("/" + last.Val.AsString())[1:], tail: true}
}

// runByTerragrunt reports whether a folder is a unit's module, to which the unit adds the backend and the inputs.
func (f *frontend) runByTerragrunt(dir string) bool {
	return slices.ContainsFunc(f.unitSources(), func(s unitSource) bool { return s.names(dir) })
}

// onlySharesSettings reports whether a folder has just the terragrunt.hcl that units under it include.
func (f *frontend) onlySharesSettings(dir string, dirs []string) bool {
	return len(f.loader.Module(dir).Files) == 0 && len(f.folders()[dir].stack) == 0 && slices.ContainsFunc(dirs, func(other string) bool {
		return other != dir && source.Within(other, dir) && f.folders()[other].terragrunt != ""
	})
}

func terragruntGraphs(dir *folder, request engine.Request) []*model.Graph {
	if !slices.Contains([]string{"", model.DefaultEnvironment}, request.Environment) {
		return nil
	}
	return []*model.Graph{{Environment: model.DefaultEnvironment, Gaps: []model.Gap{{
		Code: model.GapTerragrunt, Location: model.Location{File: dir.terragrunt, Line: 1, Column: 1}, Hides: []string{""},
		Reason: fmt.Sprintf("this is a Terragrunt unit, and %s is not evaluated", path.Base(dir.terragrunt)),
		Remedy: "give its plan with --plan, from `terragrunt plan -out=FILE` and `terragrunt show -json FILE`",
	}}}}
}
