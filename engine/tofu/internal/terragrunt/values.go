package terragrunt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

func object(fields map[string]*value.Value) *value.Value { return value.Mapping(value.Object, fields) }

func texts(items ...string) *value.Value {
	values := make([]*value.Value, len(items))
	for i, item := range items {
		values[i] = value.Text(item)
	}
	return value.Sequence(value.Tuple, values)
}

// placeholder stands for something that was not evaluated.
func placeholder(subject string) *value.Value {
	return value.FromOrigin(model.Origin{Kind: model.FromPlaceholder, Address: subject})
}

func isNull(v *value.Value) bool { return v == nil || v.Kind() == value.Null }

// isTrue and isFalse take a bool's text too, as Terragrunt does. Neither holds for nil or an unknown.
func isTrue(v *value.Value) bool { return v != nil && (v.IsTrue() || v.Str() == "true") }

func isFalse(v *value.Value) bool {
	return v != nil && (v.Kind() == value.Bool && !v.IsTrue() || v.Str() == "false")
}

func textOf(v *value.Value) string {
	if v == nil {
		return ""
	}
	return v.Str()
}

// mayList reports whether a list, which may be nil, has one of some strings or may turn out to.
func mayList(list *value.Value, wanted ...string) bool {
	return list != nil && (!list.Known() || slices.ContainsFunc(list.Items(), func(item *value.Value) bool {
		return slices.Contains(wanted, item.Str())
	}))
}

// placed records an expression as the place to edit for each part of its value that has no earlier one.
func placed(v *value.Value, at value.Place) *value.Value {
	trail := v.Trail()
	if trail == nil {
		return v.Pass(at, "")
	}
	switch built := trail.At.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range built.Items {
			name := config.KeyName(item.KeyExpr)
			if field := v.Field(name); field != nil && trail.Hop == value.Built {
				v = v.WithField(name, placed(field, item.ValueExpr))
			}
		}
	case *hclsyntax.TupleConsExpr:
		if trail.Hop == value.Built && len(built.Exprs) == len(v.Items()) {
			v = v.Rebuild(func(i int, item *value.Value) *value.Value { return placed(item, built.Exprs[i]) })
		}
	}
	if trail.Hop == value.Passed {
		return v
	}
	return v.Pass(at, "")
}

// placeOf returns the earliest of the user's own places that a value came from unchanged.
func placeOf(v *value.Value, otherwise hcl.Range) hcl.Range {
	for trail := v.Trail(); trail != nil && trail.Hop == value.Passed; trail = trail.From {
		if trail.At != nil && config.Own(trail.At.Range()) {
			otherwise = trail.At.Range()
		}
	}
	return otherwise
}

// withoutTypes makes tuples of lists and sets, and objects of maps. Terragrunt hands values on as JSON.
func withoutTypes(v *value.Value) *value.Value {
	if v.Opaque() || !v.IsMapping() && !v.IsSequence() {
		return v
	}
	v = v.Rebuild(func(_ int, item *value.Value) *value.Value { return withoutTypes(item) })
	var plain *value.Value
	switch v.Kind() {
	case value.List, value.Set:
		plain = value.Sequence(value.Tuple, v.Items())
	case value.Map:
		plain = object(fieldsOf(v))
	default:
		return v
	}
	if at := placeOf(v, hcl.Range{}); config.Own(at) {
		plain = plain.Pass(span(at), "")
	}
	return plain.Under(v)
}

// span is an expression that only has a place.
func span(at hcl.Range) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{SrcRange: at} }

func fieldsOf(mapping *value.Value) map[string]*value.Value {
	fields := map[string]*value.Value{}
	for i, key := range mapping.Keys() {
		fields[key] = mapping.Items()[i].Under(mapping)
	}
	return fields
}

// attribute returns nil for a name that a value certainly lacks.
func attribute(v *value.Value, name string) *value.Value {
	if !v.Opaque() && v.Field(name) == nil {
		return nil
	}
	found, _ := v.Attr(name)
	return found
}

// merge lays one mapping over another. Either may be nil, or have unknown keys: what is known to win stays known.
func merge(weak, strong *value.Value, deep bool) *value.Value {
	switch {
	case isNull(weak):
		return strong
	case isNull(strong):
		return weak
	}
	combine := func(under, over *value.Value) *value.Value {
		if deep && under != nil {
			return mergeDeeply(under, over)
		}
		return over
	}
	fields := map[string]*value.Value{}
	if !strong.Opaque() {
		fields = fieldsOf(weak)
	}
	for name, over := range fieldsOf(strong) {
		fields[name] = combine(attribute(weak, name), over)
	}
	if !weak.Opaque() && !strong.Opaque() {
		return object(fields)
	}
	return object(fields).Open(value.Pending("merge", weak, strong), func(name string) (*value.Value, error) {
		under, over := attribute(weak, name), attribute(strong, name)
		switch {
		case over == nil:
			return weak.Attr(name)
		case under == nil:
			return over, nil
		}
		return value.Derive("merge", under, over), nil
	})
}

// mergeDeeply joins lists, merges mappings, and otherwise takes the stronger value.
func mergeDeeply(weak, strong *value.Value) *value.Value {
	var merged *value.Value
	switch {
	case !weak.Iterable() || !strong.Iterable():
		return strong
	case weak.Kind() == value.Unknown || strong.Kind() == value.Unknown:
		merged = value.Derive("merge", weak, strong)
	case weak.IsMapping() && strong.IsMapping():
		merged = merge(weak, strong, true)
	case weak.IsSequence() && strong.IsSequence():
		merged = value.Sequence(value.Tuple, slices.Concat(weak.Items(), strong.Items())).Under(weak, strong)
	default:
		return strong
	}
	if at := placeOf(strong, hcl.Range{}); config.Own(at) {
		return merged.Pass(span(at), "")
	}
	return merged
}

// dependsOn names what a value is unknown for, and says what would make it known.
func dependsOn(v *value.Value) (cause, remedy string) {
	var names []string
	remedy = remedyOther
	for _, origin := range v.Identity().Origins {
		if origin.Kind != model.FromPlaceholder && remedy == remedyOther {
			remedy = remedyPlan
		}
		if !slices.Contains(names, origin.Address) && len(names) < 2 {
			names = append(names, origin.Address)
		}
		if name, isVariable := strings.CutPrefix(origin.Address, environmentPrefix); isVariable && remedy == remedyPlan {
			remedy = fmt.Sprintf("set %s, and pass it with --env %s", name, name)
		}
	}
	return strings.Join(names, " and "), remedy
}
