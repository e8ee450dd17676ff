package expr

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// as evaluates an expression to a primitive type. The result may be unknown, but not null.
func (e Env) as(expression hclsyntax.Expression, ty cty.Type) (*value.Value, error) {
	v, err := e.Eval(expression)
	if err != nil {
		return nil, err
	}
	if v.Kind() == value.Null {
		err = fmt.Errorf("a %s is required, not null", ty.FriendlyName())
	} else {
		v, err = v.Convert(ty)
	}
	if err != nil {
		return nil, &Error{At: expression.Range(), Err: err}
	}
	return v, nil
}

func (e Env) all(expressions []hclsyntax.Expression) ([]*value.Value, error) {
	values := make([]*value.Value, len(expressions))
	for i, expression := range expressions {
		var err error
		values[i], err = e.Eval(expression)
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (e Env) tuple(x *hclsyntax.TupleConsExpr) (*value.Value, error) {
	items, err := e.all(x.Exprs)
	if err != nil {
		return nil, err
	}
	result := value.Sequence(value.Tuple, items).Made(value.Built, x)
	return result, Fits(result.Size())
}

func (e Env) objectKey(x *hclsyntax.ObjectConsKeyExpr) (*value.Value, error) {
	if name := hcl.ExprAsKeyword(x.Wrapped); name != "" && !x.ForceNonLiteral {
		return value.Text(name), nil
	}
	return e.Eval(x.Wrapped)
}

func (e Env) object(x *hclsyntax.ObjectConsExpr) (*value.Value, error) {
	fields := make(map[string]*value.Value, len(x.Items))
	var keys, pending []*value.Value
	for _, item := range x.Items {
		key, err := e.as(item.KeyExpr, cty.String)
		if err != nil {
			return nil, err
		}
		v, err := e.Eval(item.ValueExpr)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
		if key.Known() {
			fields[key.Str()] = e.Host.Classify(key.Str(), v)
		} else {
			pending = append(pending, key, v)
		}
	}
	ClassifyPair(e.Host, fields)
	result := value.Mapping(value.Object, fields).Made(value.Built, x).Under(keys...)
	if pending != nil {
		return value.Derive("object", append(pending, result)...), nil
	}
	return result, Fits(result.Size())
}

// ClassifyPair classifies a value that is named by its neighbour, as environment variables are.
func ClassifyPair(host Host, fields map[string]*value.Value) {
	if name, v := fields["name"], fields["value"]; name != nil && v != nil {
		fields["value"] = host.Classify(name.Str(), v)
	}
}
