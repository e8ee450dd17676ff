package schemas

import (
	"maps"
	"reflect"
	"slices"
)

// maxWitnesses bounds the values that are tried on the branches of one field.
const maxWitnesses = 4096

// unlisted stands for any value that no enum lists.
const unlisted = "\x00"

// compareBranches compares oneOf, anyOf, allOf and not. Where they speak only of required fields and
// enums, it tries every combination of those for one that was valid and no longer is.
func (c comparison) compareBranches(old, now *Schema) {
	was, is := old.onlyBranches(), now.onlyBranches()
	keyword := is.firstKeyword()
	if keyword == "" || reflect.DeepEqual(was, is) || widens(was, is) {
		return
	}
	problem := "must now satisfy a narrower " + keyword
	if was.firstKeyword() == "" {
		problem = "must now satisfy a new " + keyword
	}
	values := witnesses(old, []*Schema{was, is})
	if !was.isEnumerable() || !is.isEnumerable() || len(values) > maxWitnesses {
		c.add("branch", keyword, problem).Certain = was.firstKeyword() == "" && len(old.Rules)+len(old.Enum) == 0 && old.Pattern == ""
		return
	}
	if slices.ContainsFunc(values, func(value any) bool { return was.admits(value) && !is.admits(now.withDefaults(value)) }) {
		// A CEL rule may have refused the same values.
		c.add("branch", keyword, problem).Certain = len(old.Rules) == 0
	}
}

func (s *Schema) onlyBranches() *Schema {
	return &Schema{AllOf: s.AllOf, AnyOf: s.AnyOf, OneOf: s.OneOf, Not: s.Not}
}

func (s *Schema) firstKeyword() string {
	switch {
	case s.OneOf != nil:
		return "oneOf"
	case s.AnyOf != nil:
		return "anyOf"
	case s.AllOf != nil:
		return "allOf"
	case s.Not != nil:
		return "not"
	}
	return ""
}

// widens reports whether the only change is more branches in an anyOf.
func widens(old, now *Schema) bool {
	lost := func(branch *Schema) bool {
		return !slices.ContainsFunc(now.AnyOf, func(other *Schema) bool { return reflect.DeepEqual(branch, other) })
	}
	others := *now
	others.AnyOf = old.AnyOf
	return old.AnyOf != nil && !slices.ContainsFunc(old.AnyOf, lost) && reflect.DeepEqual(old, &others)
}

func (s *Schema) branches() []*Schema {
	all := slices.Concat(s.AllOf, s.AnyOf, s.OneOf)
	if s.Not != nil {
		all = append(all, s.Not)
	}
	return all
}

// isEnumerable reports whether admits knows all of a branch's keywords.
func (s *Schema) isEnumerable() bool {
	known := s.onlyBranches()
	known.Required, known.Enum, known.Properties = s.Required, s.Enum, s.Properties
	inner := slices.AppendSeq(s.branches(), maps.Values(s.Properties))
	return reflect.DeepEqual(s, known) && !slices.ContainsFunc(inner, func(other *Schema) bool { return !other.isEnumerable() })
}

func (s *Schema) admits(value any) bool {
	object, _ := value.(map[string]any)
	for name, field := range s.Properties {
		if object[name] != nil && !field.admits(object[name]) {
			return false
		}
	}
	admitting := func(branches []*Schema) int {
		return len(slices.DeleteFunc(slices.Clone(branches), func(branch *Schema) bool { return !branch.admits(value) }))
	}
	switch {
	case slices.ContainsFunc(s.Required, func(name string) bool { return object[name] == nil }),
		s.Enum != nil && !slices.ContainsFunc(s.Enum, func(choice any) bool { return asJSON(choice) == asJSON(value) }),
		s.AnyOf != nil && admitting(s.AnyOf) == 0,
		s.OneOf != nil && admitting(s.OneOf) != 1,
		s.Not != nil && s.Not.admits(value):
		return false
	}
	return admitting(s.AllOf) == len(s.AllOf)
}

func (s *Schema) withDefaults(value any) any {
	object, isObject := value.(map[string]any)
	if !isObject {
		return value
	}
	object = maps.Clone(object)
	for name, field := range s.Properties {
		if object[name] == nil {
			object[name] = field.Default
		}
	}
	return object
}

// witnesses returns one value of a schema for each case that some branches can tell apart. Past
// maxWitnesses it stops short.
func witnesses(s *Schema, branches []*Schema) []any {
	values := []any{unlisted}
	// named holds, for each field that a branch names, what the branches say of its value.
	named := map[string][]*Schema{}
	for i := 0; i < len(branches); i++ {
		branch := branches[i]
		branches = append(branches, branch.branches()...)
		values = append(values, branch.Enum...)
		for _, name := range branch.Required {
			named[name] = append(named[name], &Schema{})
		}
		for name, field := range branch.Properties {
			named[name] = append(named[name], field)
		}
	}
	switch {
	case s.Enum != nil:
		return s.Enum
	case s.Type == "boolean":
		return []any{true, false}
	case s.Type == "object":
		return objectWitnesses(s, named)
	}
	return values
}

func objectWitnesses(s *Schema, named map[string][]*Schema) []any {
	objects := []any{map[string]any{}}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		field := s.child(name)
		if field == nil {
			continue
		}
		values := slices.Clone(witnesses(field, named[name]))
		if field.Default == nil && !slices.Contains(s.Required, name) {
			values = append(values, nil)
		}
		var longer []any
		for _, object := range objects {
			for _, value := range values {
				with := maps.Clone(object.(map[string]any))
				with[name] = value
				longer = append(longer, with)
			}
			if len(longer) > maxWitnesses {
				return longer
			}
		}
		objects = longer
	}
	return objects
}
