package expr

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

func (e Env) template(x *hclsyntax.TemplateExpr) (*value.Value, error) {
	parts, literal := make([]*value.Value, len(x.Parts)), true
	for i, part := range x.Parts {
		var err error
		parts[i], err = e.as(part, cty.String)
		if err != nil {
			return nil, err
		}
		_, isLiteral := part.(*hclsyntax.LiteralValueExpr)
		literal = literal && isLiteral
	}
	result, err := e.Join(parts)
	if err != nil || !literal {
		return result, err
	}
	return e.Host.Classify("", result.Made(value.Written, x)), nil
}

func (e Env) templateLoop(x *hclsyntax.TemplateJoinExpr) (*value.Value, error) {
	pieces, err := e.Eval(x.Tuple)
	if err != nil {
		return nil, err
	}
	if pieces.Opaque() {
		return pieces.Typed(cty.String), nil
	}
	pieces, err = pieces.Convert(cty.List(cty.String))
	if err != nil {
		return nil, err
	}
	result, err := e.Join(pieces.Items())
	if err != nil {
		return nil, err
	}
	return result.Under(pieces), nil
}

// Join concatenates strings, some of which may be unknown.
func (e Env) Join(parts []*value.Value) (*value.Value, error) {
	if len(parts) == 1 {
		return parts[0], nil
	}
	length, known := 0, true
	for _, part := range parts {
		length += len(part.Str())
		known = known && part.Known()
	}
	if err := e.Budget.Build(value.TextSize(length)); err != nil {
		return nil, err
	}
	if !known {
		return value.Concatenate(parts), nil
	}
	var text strings.Builder
	text.Grow(length)
	for _, part := range parts {
		text.WriteString(part.Str())
	}
	return value.Text(text.String()).ComputedFrom(parts...).Revealing(parts...), nil
}
