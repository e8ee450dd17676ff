package funcs

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

func typeFunctions() map[string]builtin {
	return map[string]builtin{
		"tobool":   conversion(cty.Bool),
		"tolist":   conversion(cty.List(cty.DynamicPseudoType)),
		"tomap":    conversion(cty.Map(cty.DynamicPseudoType)),
		"tonumber": conversion(cty.Number),
		"toset":    conversion(cty.Set(cty.DynamicPseudoType)),
		"tostring": conversion(cty.String),

		"ephemeralasnull": unary(ephemeralAsNull),
		"issensitive":     unary(isSensitive),
		"nonsensitive":    unary(func(v *value.Value) *value.Value { return v.Unmask("nonsensitive()") }),
		"sensitive":       unary(func(v *value.Value) *value.Value { return v.Mark(value.Sensitive) }),
	}
}

func conversion(ty cty.Type) builtin {
	return builtin{1, 1, func(c call) (*value.Value, error) {
		if err := c.env.Budget.Spend(c.args[0].Size()); err != nil {
			return nil, err
		}
		return c.args[0].Convert(ty)
	}}
}

func unary(run func(*value.Value) *value.Value) builtin {
	return builtin{1, 1, func(c call) (*value.Value, error) { return run(c.args[0]), nil }}
}

func isSensitive(v *value.Value) *value.Value {
	if isUnknown(v) && !v.Has(value.Sensitive) {
		return value.Pending("issensitive", v)
	}
	return value.Truth(v.Has(value.Sensitive))
}

func ephemeralAsNull(v *value.Value) *value.Value {
	switch {
	case v.Has(value.Ephemeral):
		return value.Nil
	case v.Holds(value.Ephemeral):
		return v.Rebuild(func(_ int, item *value.Value) *value.Value { return ephemeralAsNull(item) })
	}
	return v
}
