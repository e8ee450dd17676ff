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

// An Assignment gives a root variable a value, in one of several ways.
type Assignment struct {
	Name string
	// Expr is from a tfvars file.
	Expr hclsyntax.Expression
	// Plain is from the configuration file or a flag. A string is read as -var reads it: as HCL if
	// the variable's type is a collection.
	Plain any
	// Ciphertext identifies an encrypted tfvars file, which may set the variable to anything.
	Ciphertext string
	// Value is computed by another tool, and Expr then only says where it is written. InEnvironment says
	// that it comes through a TF_VAR_ variable.
	Value         *value.Value
	InEnvironment bool
	// Assumed reports whether real runs may give another value. It may be nil.
	Assumed func() bool
}

func (s *scope) variable(variable *config.Variable) (*value.Value, error) {
	return s.memo(config.Reference{"var", variable.Name}, func() *value.Value {
		subject, rootName := "var."+variable.Name, ""
		v, given := s.given(variable)
		fallback := variable.Expr("default")
		var at value.Place
		switch unset := v == nil || isNull(v) && variable.NotNullable; {
		case unset && fallback != nil && !s.validating:
			v, given = s.value(s.env.Bare(), fallback, subject), setting{s, fallback, subject}
		case v == nil:
			v = value.FromOrigin(model.Origin{Kind: model.FromVariable, Address: s.prefix + subject})
		case given.expression != nil:
			at = given.expression
		}
		if s.parent == nil {
			rootName = variable.Name
		}
		v = s.classifyVariable(variable, s.constrain(variable, v, given).Pass(at, rootName))
		if variable.Ephemeral {
			v = v.Mark(value.Ephemeral)
		}
		return v
	})
}

// A setting is where a variable gets its value: an expression of a subject in a scope. A flag and
// the configuration file have no expression.
type setting struct {
	scope      *scope
	expression hclsyntax.Expression
	subject    string
}

// argumentFor returns the expression that a call or a tfvars file sets a variable to, or nil.
func (s *scope) argumentFor(variable *config.Variable) hclsyntax.Expression {
	if s.parent != nil {
		return s.node.call.Expr(variable.Name)
	}
	return s.assigned[variable.Name].Expr
}

// given returns what the call or the user sets a variable to, or nil.
func (s *scope) given(variable *config.Variable) (*value.Value, setting) {
	own := setting{s, s.argumentFor(variable), "var." + variable.Name}
	assignment, assigned := s.assigned[variable.Name]
	text, isText := assignment.Plain.(string)
	switch {
	case s.parent != nil && own.expression != nil:
		if s.uncertain {
			s.doubt++
			defer func() { s.doubt-- }()
		}
		call := setting{s.parent, own.expression, "module." + s.node.name()}
		return s.parent.value(s.member.bind(s.parent.env), call.expression, call.subject), call
	case s.parent != nil || !assigned:
		return nil, own
	case assignment.Ciphertext != "":
		return value.FromOrigin(model.Origin{Kind: model.FromVariable, Address: own.subject, Version: assignment.Ciphertext}), own
	case assignment.InEnvironment:
		return s.throughEnvironment(variable, assignment.Value), own
	case assignment.Value != nil:
		return assignment.Value, own
	case own.expression != nil:
		return s.value(s.env.Bare(), own.expression, own.subject), own
	case isText && parsesText(variable):
		return s.parse(value.Text(text)), own
	}
	return value.FromPlain(assignment.Plain), own
}

// parsesText reports whether a variable reads the text of -var or TF_VAR_ as HCL.
func parsesText(variable *config.Variable) bool {
	return !variable.Type.IsPrimitiveType() && variable.Expr("type") != nil
}

// parse returns the constant that a text spells, or else the text.
func (s *scope) parse(text *value.Value) *value.Value {
	if parsed, problem := config.ParseExpression(text.Str()); problem == nil {
		if v, err := s.env.Bare().Eval(parsed); err == nil {
			return v.Under(text)
		}
	}
	return text
}

// constrain returns a value in a variable's type. One that does not fit is a fault of its setting.
func (s *scope) constrain(variable *config.Variable, v *value.Value, given setting) *value.Value {
	filled := v.WithDefaults(variable.Defaults)
	converted, err := filled.Convert(variable.Type)
	switch {
	case err != nil:
		err = fmt.Errorf("the value does not fit the type of variable %q: %w", variable.Name, err)
	case isNull(v) && variable.NotNullable && variable.Expr("default") == nil:
		err = fmt.Errorf("variable %q is not nullable, so it cannot be null", variable.Name)
	case converted.Size() > v.Size():
		err = expr.Fits(converted.Size())
	}
	if err == nil {
		return converted
	}
	from, at := sources{subject: given.subject, expression: given.expression}, variable.Range()
	if given.expression != nil {
		at = given.expression.Range()
	}
	if !s.validating && (s.uncertain || !v.Known() && given.scope.basisOf(from).loose) {
		// A provider's schema may give the value the shape that is asked for.
		return filled
	}
	if given.expression != nil && mayBeSecret(variable) {
		s.secrets.hidden[at] = true
	}
	failure := given.scope.failureAt(err, at, from)
	if expr.LimitationOf(err) != nil {
		return failure
	}
	return withFittingParts(filled, variable.Type, failure)
}

// withFittingParts keeps the attributes of an object that fit its type, so that one that is wrong
// or missing does not make the others unknown. failure takes the place of the rest.
func withFittingParts(v *value.Value, ty cty.Type, failure *value.Value) *value.Value {
	if !ty.IsObjectType() || !v.IsMapping() || v.Opaque() {
		return failure
	}
	fields := map[string]*value.Value{}
	for name, attributeType := range ty.AttributeTypes() {
		given := v.Field(name)
		if given == nil && ty.AttributeOptional(name) {
			given = value.Nil
		}
		// An unknown has every attribute.
		fields[name], _ = failure.Attr(name)
		if given == nil {
			continue
		}
		if converted, err := given.Convert(attributeType); err == nil {
			fields[name] = converted
		}
	}
	return value.Mapping(value.Object, fields).Under(v)
}
