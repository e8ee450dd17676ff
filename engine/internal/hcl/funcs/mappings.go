package funcs

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

var errNotMapping = errors.New("a map or object is required")

func mappingFunctions() map[string]builtin {
	return map[string]builtin{
		"keys":   {1, 1, keys},
		"lookup": {2, 3, lookup},
		"merge":  {0, many, merge},
		"values": {1, 1, values},
		"zipmap": {2, 2, zipMap},
	}
}

func keys(c call) (*value.Value, error) {
	mapping := c.args[0]
	if mapping.Opaque() {
		return value.Pending(c.name, mapping).DecidedBy(mapping), nil
	}
	if !mapping.IsMapping() {
		return nil, errNotMapping
	}
	names := make([]*value.Value, len(mapping.Keys()))
	for i, key := range mapping.Keys() {
		names[i] = value.Text(key)
	}
	result := value.Sequence(value.Tuple, names).DecidedBy(mapping)
	if mapping.Kind() == value.Object {
		return result, nil
	}
	return result.Convert(cty.List(cty.String))
}

func values(c call) (*value.Value, error) {
	switch mapping := c.args[0]; {
	case mapping.Opaque():
		return value.Derive(c.name, mapping).Many(mapping.Element()), nil
	case mapping.Kind() == value.Object:
		return value.Sequence(value.Tuple, mapping.Items()).Under(mapping), nil
	case mapping.Kind() == value.Map:
		return ordered(mapping, mapping.Items())
	}
	return nil, errNotMapping
}

func lookup(c call) (*value.Value, error) {
	mapping := c.args[0]
	key, err := c.args[1].Convert(cty.String)
	switch {
	case err != nil:
		return nil, err
	case key.Kind() == value.Null:
		return nil, errNull
	case isUnknown(mapping) || isUnknown(key):
		return value.Pending(c.name, c.args...).Under(mapping).DecidedBy(key), nil
	case !mapping.IsMapping():
		return nil, errNotMapping
	}
	found, err := mapping.Index(key)
	if err == nil || len(c.args) == 2 {
		return found, err
	}
	fallback := c.args[2].DecidedBy(mapping, key)
	if mapping.Kind() == value.Map {
		if converted, err := fallback.Convert(mapping.Type().ElementType()); err == nil {
			return converted, nil
		}
	}
	return fallback, nil
}

func merge(c call) (*value.Value, error) {
	if slices.ContainsFunc(c.args, (*value.Value).Opaque) {
		return c.pending()
	}
	fields, kind := map[string]*value.Value{}, value.Object
	for _, arg := range c.args {
		if arg.Kind() != value.Null && !arg.IsMapping() {
			return nil, errNotMapping
		}
		if err := c.env.Budget.Spend(len(arg.Items())); err != nil {
			return nil, err
		}
		for i, item := range arg.Items() {
			fields[arg.Keys()[i]] = item.Taint(arg.Secrets()...)
		}
	}
	if len(c.args) > 0 && c.args[0].Kind() == value.Map {
		ty := c.args[0].Type()
		if !slices.ContainsFunc(c.args, func(arg *value.Value) bool { return !arg.Type().Equals(ty) }) {
			kind = value.Map
		}
	}
	return value.Mapping(kind, fields).DecidedBy(c.args...), nil
}

func zipMap(c call) (*value.Value, error) {
	names, err := c.args[0].Convert(cty.List(cty.String))
	items := c.args[1]
	switch {
	case err != nil:
		return nil, err
	case !names.Known() || isUnknown(items):
		return c.pending()
	case !isList(names) || !isList(items) || len(names.Items()) != len(items.Items()):
		return nil, errors.New("two lists of the same length are required")
	}
	fields, kind := make(map[string]*value.Value, len(names.Items())), value.Object
	for i, name := range names.Items() {
		if name.Kind() == value.Null {
			return nil, errNull
		}
		fields[name.Str()] = items.Items()[i]
	}
	if items.Kind() == value.List {
		kind = value.Map
	}
	return value.Mapping(kind, fields).Under(items).Summarizing(names), nil
}
