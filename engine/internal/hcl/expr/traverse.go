package expr

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// splatItem is no identifier, so it hides none.
const splatItem = "*"

func (e Env) lookup(name string) *value.Value {
	for b := e.bound; b != nil; b = b.outer {
		if b.name == name {
			return b.value
		}
	}
	return nil
}

func (e Env) reference(traversal hcl.Traversal) (*value.Value, error) {
	if v := e.lookup(traversal.RootName()); v != nil {
		return follow(v, traversal[1:])
	}
	if e.Scope == nil {
		return nil, e.unbound(traversal.RootName())
	}
	v, rest, err := e.Scope.Resolve(traversal)
	if err != nil {
		return nil, err
	}
	return follow(v, rest)
}

// follow follows attributes and constant indexes into a value.
func follow(v *value.Value, steps hcl.Traversal) (_ *value.Value, err error) {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			v, err = v.Attr(step.Name)
			if err != nil {
				return nil, err
			}
		case hcl.TraverseIndex:
			key, err := value.FromCty(step.Key)
			if err != nil {
				return nil, err
			}
			v, err = v.Index(key)
			if err != nil {
				return nil, err
			}
		}
	}
	return v, nil
}

func (e Env) relative(x *hclsyntax.RelativeTraversalExpr) (*value.Value, error) {
	source, err := e.Eval(x.Source)
	if err != nil {
		return nil, err
	}
	return follow(source, x.Traversal)
}

func (e Env) index(x *hclsyntax.IndexExpr) (*value.Value, error) {
	collection, err := e.Eval(x.Collection)
	if err != nil {
		return nil, err
	}
	key, err := e.Eval(x.Key)
	if err != nil {
		return nil, err
	}
	return collection.Index(key)
}

func (e Env) splat(x *hclsyntax.SplatExpr) (*value.Value, error) {
	source, err := e.Eval(x.Source)
	switch {
	case err != nil:
		return nil, err
	case source.Kind() == value.Unknown:
		return e.splatOfUnknown(x, source)
	case source.Kind() == value.Null:
		if ty := source.Type(); ty.IsListType() || ty.IsSetType() || ty.IsTupleType() {
			return nil, errors.New("the list is null, so [*] has nothing to go through")
		}
		return value.Sequence(value.Tuple, nil).DecidedBy(source), nil
	case !source.IsSequence():
		source = value.Sequence(value.Tuple, []*value.Value{source}).DecidedBy(source)
	}
	// An index in the steps may differ between instances.
	if len(source.Items()) < minRepeatedItems || len(x.Each.Variables()) > 0 {
		return e.splatOfSequence(x, source)
	}
	return e.once(x, []*value.Value{source}, func(e Env) (*value.Value, error) { return e.splatOfSequence(x, source) })
}

func (e Env) splatOfSequence(x *hclsyntax.SplatExpr, source *value.Value) (_ *value.Value, err error) {
	items := make([]*value.Value, len(source.Items()))
	for i, item := range source.Items() {
		items[i], err = e.With(splatItem, item).Eval(x.Each)
		if err != nil {
			return nil, err
		}
	}
	if source.Kind() == value.Tuple {
		return value.Sequence(value.Tuple, items).Under(source), nil
	}
	return value.Sequence(value.List, items).Under(source), nil
}

func (e Env) splatOfUnknown(x *hclsyntax.SplatExpr, source *value.Value) (*value.Value, error) {
	item := source.Element()
	if !source.MayBe(value.List, value.Tuple, value.Set) {
		// Any other value is taken for a list of itself.
		item = item.Typed(source.Type())
	}
	each, err := e.With(splatItem, item).Eval(x.Each)
	if err != nil {
		return nil, err
	}
	result := value.Derive("splat", each)
	if source.Shape() == value.List || source.Shape() == value.Set {
		return result.Typed(cty.List(each.Type())), nil
	}
	return result, nil
}
