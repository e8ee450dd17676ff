package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A failedCondition is a block with a condition that is false.
type failedCondition struct {
	fault
	condition hclsyntax.Expression
}

// failedConditions evaluates the blocks of one kind in a parent, which may be nil.
func (s *scope) failedConditions(env expr.Env, parent *config.Block, kind, subject string) []failedCondition {
	if parent == nil {
		return nil
	}
	var failed []failedCondition
	number := 0
	for _, block := range parent.Blocks {
		condition, message := block.Expr("condition"), block.Expr("error_message")
		if block.Type != kind || condition == nil || message == nil {
			continue
		}
		number++
		holds := s.valueAs(env, condition, cty.Bool, subject)
		if s.validating {
			s.valueAs(env, message, cty.String, subject)
		} else if holds.Kind() == value.Bool && !holds.IsTrue() {
			data := &model.FailedCondition{Block: kind, Number: number, Message: authorsMessage(env, message)}
			f := fault{subject: subject, origin: condition.Range(), name: kind + strconv.Itoa(number), data: data}
			failed = append(failed, failedCondition{f, condition})
		}
	}
	return failed
}

// checkConditions reports the conditions of a kind that are false.
func (s *scope) checkConditions(env expr.Env, parent *config.Block, kind, subject string) {
	for _, failed := range s.failedConditions(env, parent, kind, subject) {
		s.reportGiven(failed.fault, sources{subject: subject, expression: failed.condition, typed: true})
	}
}

func (i *instance) checkConditions() {
	lifecycle := i.block.Nested("lifecycle")
	if lifecycle == nil || len(lifecycle.Blocks) == 0 || i.uncertain() || i.block.InCheck != nil {
		return
	}
	i.scope.checkConditions(i.env(), lifecycle, "precondition", i.block.Address())
	i.scope.checkConditions(i.env().With("self", i.value()), lifecycle, "postcondition", i.block.Address())
}

// checkValidations reports a value that its variable refuses, at the place where the value was written.
func (s *scope) checkValidations(variable *config.Variable) {
	if len(variable.Blocks) == 0 {
		return
	}
	subject := "var." + variable.Name
	for _, failed := range s.failedConditions(s.env, variable.Block, "validation", subject) {
		// A variable's own value is in no cycle that its validation is not in.
		v, _ := s.variable(variable)
		given, isGiven := whereGiven(v.Trail(), false)
		failed.edit = given
		if !isGiven && s.argumentFor(variable) == nil && variable.Expr("default") != nil {
			failed.edit = variable.Expr("default").Range()
			failed.data.(*model.FailedCondition).Defaulted = true
		}
		s.awaitValidations()
		before := len(s.faults)
		if s.reportGiven(failed.fault, sources{subject: subject, expression: failed.condition, typed: true}) && len(s.faults) > before {
			s.refuseVariable(variable, &s.faults[before].fault)
		}
	}
}

// checkConstantArguments runs the validations of a call that may have no instance. The real validate does so
// for each argument that it knows.
func (s *scope) checkConstantArguments(child *node) {
	for _, argument := range child.call.Attributes {
		variable := child.Module.Variables.Get(argument.Name)
		if variable == nil || len(variable.Blocks) == 0 || len(argument.Expr.Variables()) > 0 || child.call.IsMetaArgument(argument) {
			continue
		}
		v, err := s.env.Bare().Eval(argument.Expr)
		if err == nil {
			v, err = v.WithDefaults(variable.Defaults).Convert(variable.Type)
		}
		if err != nil || isNull(v) {
			continue
		}
		if mayBeSecret(variable) {
			v = v.Mark(value.Sensitive)
		}
		env := s.env.Bare().With("var", value.Mapping(value.Object, map[string]*value.Value{variable.Name: v}))
		// A condition that reads anything else fails to evaluate here, which means nothing.
		s.doubt++
		failures := s.failedConditions(env, variable.Block, "validation", "var."+variable.Name)
		s.doubt--
		for _, failed := range failures {
			failed.edit = argument.Expr.Range()
			if v.Has(value.Sensitive) {
				s.secrets.hidden[failed.edit] = true
			}
			s.report(child, failed.fault)
		}
	}
}

// refuseVariable makes a fault the one report of all that follows from a variable's value.
func (s *scope) refuseVariable(variable *config.Variable, f *fault) {
	own := nodeReference{s.node, config.Reference{"var", variable.Name}}
	s.refusedVariables[own] = true
	// Its validation may read the module's other variables, which must not excuse each other.
	f.inputs = slices.DeleteFunc(f.inputs, func(input nodeReference) bool { return input.node == s.node })
	if mayBeSecret(variable) {
		s.secrets.hidden[f.edit] = true
	}
}

// authorsMessage evaluates an error_message part by part, and withholds those that may be secrets.
func authorsMessage(env expr.Env, message hclsyntax.Expression) string {
	parts := []hclsyntax.Expression{message}
	if template, is := message.(*hclsyntax.TemplateExpr); is {
		parts = template.Parts
	}
	var text strings.Builder
	for _, part := range parts {
		v, err := env.Eval(part)
		if err == nil {
			v, err = v.Convert(cty.String)
		}
		if err != nil || !v.Printable() {
			text.WriteString(withheld)
			continue
		}
		text.WriteString(v.Str())
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func (s *scope) checkAssertions() {
	for _, name := range s.node.Module.Checks.Names {
		s.checkConditions(s.env, s.node.Module.Checks.Get(name), "assert", "check."+name)
	}
}
