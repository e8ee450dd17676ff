package expr

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// A round is one pass of a for expression. key is nil when the result is a tuple.
type round struct{ keep, key, item *value.Value }

func (r round) decided() bool { return r.keep.Known() && (r.key == nil || r.key.Known()) }

func (e Env) loop(x *hclsyntax.ForExpr) (*value.Value, error) {
	source, err := e.Eval(x.CollExpr)
	switch {
	case err != nil:
		return nil, err
	case !source.Iterable():
		return nil, &Error{At: x.CollExpr.Range(), Err: fmt.Errorf("a for expression needs a collection, not %s", source.Shape().Described())}
	case source.Opaque():
		return e.loopOverUnknown(x, source)
	}
	var rounds []round
	deciders, decided, size := value.Nil.DecidedBy(source), true, 0
	for key, item := range source.All() {
		r, err := e.round(x, key, item)
		if err != nil {
			return nil, err
		}
		deciders = deciders.DecidedBy(r.keep)
		if r.item == nil {
			continue
		}
		rounds = append(rounds, r)
		decided = decided && r.decided()
		size += r.item.Size()
		if err := errors.Join(Fits(size), e.Budget.Build(1)); err != nil {
			return nil, err
		}
	}
	if !decided {
		return undecided(rounds).DecidedBy(deciders), nil
	}
	result, err := collect(x, rounds)
	if err != nil {
		return nil, err
	}
	return result.DecidedBy(deciders), nil
}

// round leaves item nil if the condition drops the element.
func (e Env) round(x *hclsyntax.ForExpr, key, item *value.Value) (r round, err error) {
	e = e.With(x.ValVar, item)
	if x.KeyVar != "" {
		e = e.With(x.KeyVar, key)
	}
	r.keep = value.True
	if x.CondExpr != nil {
		r.keep, err = e.as(x.CondExpr, cty.Bool)
		if err != nil || r.keep.Known() && !r.keep.IsTrue() {
			return r, err
		}
	}
	if x.KeyExpr != nil {
		r.key, err = e.as(x.KeyExpr, cty.String)
	}
	if err == nil {
		r.item, err = e.Eval(x.ValExpr)
	}
	if err != nil && !r.keep.Known() && !limited(err) {
		// The condition may be there to guard against this very error.
		return round{keep: r.keep, item: value.Nil}, nil
	}
	return r, err
}

func (e Env) loopOverUnknown(x *hclsyntax.ForExpr, source *value.Value) (*value.Value, error) {
	r, err := e.round(x, source.AnyKey(), source.Element())
	if limited(err) {
		return nil, err
	}
	if err != nil || r.item == nil {
		return value.Pending("for", source).DecidedBy(source), nil
	}
	body := undecided([]round{r})
	return value.Pending("for", source.KeySource(), body).Under(body).DecidedBy(source), nil
}

func undecided(rounds []round) *value.Value {
	var operands, items []*value.Value
	for _, r := range rounds {
		operands = append(operands, r.keep, r.item)
		items = append(items, r.item)
		if r.key != nil {
			operands = append(operands, r.key)
		}
	}
	return value.Pending("for", operands...).Revealing(items...)
}

func collect(x *hclsyntax.ForExpr, rounds []round) (*value.Value, error) {
	if x.KeyExpr == nil {
		items := make([]*value.Value, len(rounds))
		for i, r := range rounds {
			items[i] = r.item
		}
		return value.Sequence(value.Tuple, items), nil
	}
	fields, groups := make(map[string]*value.Value, len(rounds)), map[string][]*value.Value{}
	keys := make([]*value.Value, len(rounds))
	for i, r := range rounds {
		key := r.key.Str()
		if x.Group {
			groups[key] = append(groups[key], r.item)
		} else if fields[key] != nil {
			return nil, &Error{At: x.KeyExpr.Range(), Err: errors.New("two elements get the same key; put ... after the value to group them")}
		}
		fields[key], keys[i] = r.item, r.key
	}
	for key, group := range groups {
		fields[key] = value.Sequence(value.Tuple, group)
	}
	return value.Mapping(value.Object, fields).Under(keys...), nil
}
