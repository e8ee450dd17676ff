package provider

import (
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// Splat is the step [*] in a reference.
type Splat struct{}

// Reference returns the fault in a path into one instance, or nil. Its steps are names or keys
// (string), indexes (int), Splat, and Unknown for an index that is computed. The fault's Path ends
// with the step at fault.
func (s *Schema) Reference(path model.Path) *Fault {
	faults := s.faults(func(root *record.Field) []refusal {
		c := &checker{schema: s}
		c.reference(root.Type(), path)
		return c.refusals
	})
	if len(faults) == 0 {
		return nil
	}
	return &faults[0]
}

func (c *checker) reference(of cty.Type, path model.Path) {
	// field is the last name that came from the schema.
	field := c.schema.subject()
	for i, step := range path {
		name, isName := step.(string)
		_, isIndex := step.(int)
		_, isSplat := step.(Splat)
		_, err := strconv.Atoi(name)
		here := slices.Clone(path[:i+1])
		switch {
		case isSplat:
			// A splat makes a list of one out of any other value.
			if of.IsListType() || of.IsSetType() {
				of = of.ElementType()
			} else if of.IsTupleType() {
				return
			}
		case of.IsObjectType() && isName && of.HasAttribute(name):
			of, field = of.AttributeType(name), name
		case of.IsObjectType() && isName:
			r := c.refuse(here, UnknownAttribute, name, "%s has no attribute %q", c.place(path[:i]), name)
			choices := slices.Sorted(maps.Keys(of.AttributeTypes()))
			r.Nearest, r.misspelt = nearestName(name, choices)
			r.Obvious = suggest.Misspelling(name, r.Nearest, choices) != ""
			return
		case of.IsObjectType() && isIndex:
			c.refuse(here, WrongStep, field, "%q is a single object, so it takes no index", field)
			return
		case of.IsSetType():
			c.refuse(here, WrongStep, field, "%q is a set, so its items have no index or name; use one(), tolist() or a for expression", field)
			return
		case of.IsListType() && isName && err != nil:
			c.refuse(here, WrongStep, field, "%q is a list, so it needs an index, as in %s[0]", field, field)
			return
		case of.IsPrimitiveType():
			c.refuse(here, WrongStep, field, "the reference goes on past a %s in %q, which has no attributes or items", of.FriendlyName(), field)
			return
		case of.IsCollectionType():
			of = of.ElementType()
		default:
			return
		}
	}
}
