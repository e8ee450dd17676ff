package hclprogram

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// assignConfig gives the variables the stack's values. Pulumi passes each as text, as a TF_VAR_ variable does.
func assignConfig(root *config.Module, p *project.Project, stack *project.Stack) []eval.Assignment {
	var assignments []eval.Assignment
	for _, name := range root.Variables.Names {
		setting := stack.Settings[p.FullKey(name)]
		if setting == nil || setting.Value == nil {
			continue
		}
		assignment := eval.Assignment{Name: name, Value: valueOf(setting.Key, nil, setting.Value), InEnvironment: true}
		if setting.Doc != nil {
			text, _ := setting.Value.(string)
			at := rangeOf(p, setting.Doc.Locate(nil))
			assignment.Expr = &hclsyntax.TemplateExpr{Parts: []hclsyntax.Expression{&hclsyntax.LiteralValueExpr{Val: cty.StringVal(text), SrcRange: at}}, SrcRange: at}
			if text != "" {
				assignment.Value = assignment.Value.Made(value.Written, assignment.Expr)
			}
		}
		if setting.Secret || setting.HasEncrypted() {
			assignment.Value = assignment.Value.Mark(value.Sensitive)
		}
		assignments = append(assignments, assignment)
	}
	return assignments
}

// unsetVariables lists those that have no default, and that neither the stack nor a tfvars file sets.
func unsetVariables(input eval.Input, root *config.Module, p *project.Project, stack *project.Stack) []project.Unset {
	var unset []project.Unset
	setIn := p.OtherStacks(stack)
	for _, name := range root.Variables.Names {
		variable, key := root.Variables.Get(name), p.FullKey(name)
		assigned := slices.ContainsFunc(input.Assignments, func(a eval.Assignment) bool { return a.Name == name })
		if !assigned && variable.Expr("default") == nil {
			unset = append(unset, project.Unset{Key: key, SetIn: setIn[key], Location: input.Loader.Locate(variable.Range())})
		}
	}
	return unset
}

func valueOf(key string, at model.Path, plain any) *value.Value {
	switch plain := plain.(type) {
	case project.Encrypted:
		return value.FromOrigin(model.Origin{Kind: model.FromVariable, Address: key, Attribute: at.String(), Version: plain.Ciphertext})
	case map[string]any:
		fields := make(map[string]*value.Value, len(plain))
		for name, item := range plain {
			fields[name] = valueOf(key, at.Child(name), item)
		}
		return value.Mapping(value.Object, fields)
	case []any:
		items := make([]*value.Value, len(plain))
		for i, item := range plain {
			items[i] = valueOf(key, at.Child(i), item)
		}
		return value.Sequence(value.Tuple, items)
	}
	return value.FromPlain(plain)
}

// rangeOf lets the evaluator point into a YAML file.
func rangeOf(p *project.Project, at model.Location) hcl.Range {
	text, _ := p.Tree.Text(at.File)
	lines := strings.SplitAfter(string(text), "\n")
	position := func(line, column int) hcl.Pos {
		if line < 1 || line > len(lines) {
			return hcl.Pos{}
		}
		characters := []rune(lines[line-1])
		before := strings.Join(lines[:line-1], "") + string(characters[:max(min(column-1, len(characters)), 0)])
		return hcl.Pos{Line: line, Column: column, Byte: len(before)}
	}
	start := position(at.Line, at.Column)
	if at.EndLine == 0 {
		return hcl.Range{Filename: at.File, Start: start, End: start}
	}
	return hcl.Range{Filename: at.File, Start: start, End: position(at.EndLine, at.EndColumn)}
}
