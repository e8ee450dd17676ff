package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An Assignment gives a root variable a value, in one of three ways.
type Assignment struct {
	Name string
	// Expr is from a tfvars file.
	Expr hclsyntax.Expression
	// Plain is from the configuration file or a flag. A string is read as -var reads it: as HCL if
	// the variable's type is a collection.
	Plain any
	// Ciphertext identifies an encrypted tfvars file, which may set the variable to anything.
	Ciphertext string
}

func (s *scope) variable(variable *config.Variable) (*value.Value, error) {
	return s.memo(config.Reference{"var", variable.Name}, func() *value.Value {
		subject, rootName := "var."+variable.Name, ""
		v, at := s.given(variable)
		if fallback := variable.Expr("default"); fallback != nil && (v == nil || v.Kind() == value.Null && variable.NotNullable) {
			v, at = s.value(s.env.Bare(), fallback, subject), nil
		}
		if v == nil {
			v = value.FromOrigin(model.Origin{Kind: model.FromVariable, Address: s.prefix + subject})
		}
		if s.parent == nil {
			rootName = variable.Name
		}
		v = s.classifyVariable(variable, s.constrain(variable, v).Pass(at, rootName))
		if variable.Ephemeral {
			v = v.Mark(value.Ephemeral)
		}
		return v
	})
}

// given returns what the call or the user sets a variable to, or nil, and where.
func (s *scope) given(variable *config.Variable) (*value.Value, value.Place) {
	if s.parent != nil {
		argument := s.node.call.Expr(variable.Name)
		if argument == nil {
			return nil, nil
		}
		if s.uncertain {
			s.doubt++
			defer func() { s.doubt-- }()
		}
		return s.parent.value(s.member.bind(s.parent.env), argument, "module."+s.node.name()), argument
	}
	assignment, assigned := s.assigned[variable.Name]
	text, isText := assignment.Plain.(string)
	switch subject := "var." + variable.Name; {
	case !assigned:
		return nil, nil
	case assignment.Ciphertext != "":
		return value.FromOrigin(model.Origin{Kind: model.FromVariable, Address: subject, Version: assignment.Ciphertext}), nil
	case assignment.Expr != nil:
		return s.value(s.env.Bare(), assignment.Expr, subject), assignment.Expr
	case isText && !variable.Type.IsPrimitiveType() && variable.Expr("type") != nil:
		if parsed, problem := config.ParseExpression(text); problem == nil {
			if v, err := s.env.Bare().Eval(parsed); err == nil {
				return v, nil
			}
		}
	}
	return value.FromPlain(assignment.Plain), nil
}

func (s *scope) constrain(variable *config.Variable, v *value.Value) *value.Value {
	if variable.Type == cty.DynamicPseudoType {
		return v
	}
	filled := v.WithDefaults(variable.Defaults)
	converted, err := filled.Convert(variable.Type)
	switch {
	case err != nil && !v.Known():
		// A provider's schema may give the value the shape that is asked for.
		return filled
	case err != nil:
		err = fmt.Errorf("its value does not have the declared type: %w", err)
	case converted.Size() > v.Size():
		err = expr.Fits(converted.Size())
	}
	if err != nil {
		return s.failure(err, variable.Range(), "var."+variable.Name)
	}
	return converted
}
