package eval

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/static"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

func (s *scope) output(name string) (*value.Value, error) {
	block := s.node.Module.Outputs.Get(name)
	if block.Expr("value") == nil {
		return nil, errUndeclared
	}
	return s.memo(config.Reference{"output", name}, func() *value.Value {
		subject := "output." + name
		v := s.value(s.env, block.Expr("value"), subject)
		if constraint := block.Expr("type"); constraint != nil {
			v = s.typedOutput(block, v, subject)
		}
		if config.IsTrue(block.Expr("sensitive")) && s.parent != nil {
			v = v.Mark(value.Sensitive)
		}
		return v
	})
}

func (s *scope) typedOutput(block *config.Block, v *value.Value, subject string) *value.Value {
	ty, defaults, valid := config.TypeConstraint(block.Expr("type"))
	if !valid {
		return v
	}
	converted, err := v.WithDefaults(defaults).Convert(ty)
	if err != nil {
		return s.failure(fmt.Errorf("the value does not have the output's type: %w", err), block.Expr("value"), subject)
	}
	return converted
}

// checkOutput evaluates an output that nothing may have asked for, with its preconditions.
func (s *scope) checkOutput(name string) {
	block, subject := s.node.Module.Outputs.Get(name), "output."+name
	v, err := s.output(name)
	if err != nil || s.uncertain {
		return
	}
	s.checkConditions(s.env, block, "precondition", subject)
	// What a library's output holds is for its callers to mark.
	isRoot := s.parent == nil && !s.validating && !s.Library
	var leak *advisedError
	switch {
	case s.Loader.Pulumi():
		// Pulumi makes such an output a secret.
		return
	case isRoot && !config.IsTrue(block.Expr("sensitive")) && s.isSensitive(v):
		leak = &advisedError{fmt.Sprintf("output %q holds a sensitive value, and must say so", name), "add sensitive = true to the output"}
	case !config.IsTrue(block.Expr("ephemeral")) && surelyMarked(v, value.Ephemeral):
		leak = &advisedError{fmt.Sprintf("output %q holds an ephemeral value", name), "wrap the value in ephemeralasnull(), or in a called module add ephemeral = true"}
	default:
		return
	}
	s.refuse(leak, block.Expr("value").Range(), sources{subject: subject, expression: block.Expr("value")})
}

// isSensitive reports whether the real tool would ask for an output of a value to be marked.
func (s *scope) isSensitive(v *value.Value) bool {
	return (surelyMarked(v, value.Sensitive) || s.holdsSensitiveResource(v)) && !static.DemandsUnmarkedOutputs(s.versions)
}

// holdsSensitiveResource looks for a whole resource of a type with a sensitive attribute, which counts even when it is null.
func (s *scope) holdsSensitiveResource(v *value.Value) bool {
	origin, isWhole := v.OpenedFrom()
	if !isWhole {
		return slices.ContainsFunc(v.Items(), s.holdsSensitiveResource)
	}
	i := s.byAddress[origin.Address]
	if i == nil || origin.Attribute != "" {
		return false
	}
	whole, _ := i.schema.Field()
	return slices.ContainsFunc(whole.Names, func(name string) bool {
		field, _ := i.schema.Field(name)
		return field.Sensitive && !field.WriteOnly
	})
}

type missingOutput struct {
	call, name string
	module     *config.Module
}

func (m *missingOutput) Error() string {
	return fmt.Sprintf("module.%s has no output %q", m.call, m.name)
}
