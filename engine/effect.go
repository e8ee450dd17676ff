package engine

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// withEffect returns a change with what it does to its resource: Forces, MayForce or a Refusal.
// A change with none of them is made in place.
func (c *comparison) withEffect(change model.Change) model.Change {
	switch effect, _ := c.conditionalEffect(change); {
	case matchesAny(c.step.After.Lifecycle.ReplaceOnChanges, change.Path), effect == catalog.Replaces:
		change.Forces = true
	case c.step.After.Mode == model.Component, effect == catalog.Updates, effect == catalog.Ignored:
	case c.entry == nil:
		change.MayForce = true
	case catalog.Covers(c.entry.MayForceNew, change.Path):
		change.MayForce = !c.staysPresent(change)
	case catalog.Covers(c.entry.ForceNew, change.Path):
		change.Forces = true
	default:
		change.MayForce = !c.wasProbed(change.Path) || c.holdsForcingField(change.Path)
	}
	if c.entry != nil && !change.Forces {
		before, after := c.sidesOf(change)
		change.Refusal = c.entry.Refusal(change.Path, before, after, c.step.After.Values)
	}
	return change
}

// staysPresent reports whether a change leaves a field set, of which only adding or removing may replace.
func (c *comparison) staysPresent(change model.Change) bool {
	field := c.entry.PresenceField(change.Path)
	former := change.FormerPath()
	return field != nil && len(former) >= len(field) && isPresent(c.step.Before.Values, former[:len(field)]) && isPresent(c.step.After.Values, field)
}

// isPresent reports whether a field is sure to hold more than an empty value.
func isPresent(values model.Values, field model.Path) bool {
	value, _ := field.In(withHidden(values))
	switch value := value.(type) {
	case *model.Unknown:
		return value.NotNull || !value.Chosen
	case []any:
		return len(value) > 0
	case map[string]any:
		return len(value) > 0
	}
	return value != nil && !isZero(value)
}

// wasProbed reports whether the catalog has an answer for a field. It has none for one that only
// another version of the provider has.
func (c *comparison) wasProbed(path model.Path) bool {
	if !c.entry.Knows(path) || c.step.After.Schema == nil {
		return c.entry.Knows(path)
	}
	return newestSchema(c.entry.ID).FieldAt(path).Kind != model.UndeclaredField || c.field(path).Kind == model.UndeclaredField
}

// holdsForcingField reports whether a path leads to an unknown block with a field that may force a replacement.
func (c *comparison) holdsForcingField(path model.Path) bool {
	isUnknown := func(unknown model.Unknown) bool { return slices.Equal(unknown.Path, path) }
	unknown := slices.ContainsFunc(c.step.Before.Unknown, isUnknown) || slices.ContainsFunc(c.step.After.Unknown, isUnknown)
	return unknown && hasForcingFieldUnder(c.entry, path)
}

func hasForcingFieldUnder(entry *catalog.Entry, path model.Path) bool {
	return slices.ContainsFunc(slices.Concat(entry.ForceNew, entry.MayForceNew), func(field string) bool {
		return model.ParsePath(field).HasPrefix(path.Keys())
	})
}

// forcingDoubt explains a change that may force a replacement.
func (c *comparison) forcingDoubt(change model.Change) model.Doubt {
	other := "a replacement"
	if c.neverReplaces {
		other = "refused"
	}
	remedy := c.askRemedy()
	if effect, _ := c.conditionalEffect(change); effect == catalog.Unknowable {
		remedy = ""
	}
	if c.entry != nil && catalog.Covers(c.entry.MayForceNew, change.Path) {
		return model.Doubt{Reason: fmt.Sprintf("depending on the values of %s, this update may be %s", change.Path, other), Remedy: remedy}
	}
	return model.Doubt{Reason: fmt.Sprintf("the catalog does not know all that replaces a %s, so this update may be %s", c.step.After.Type, other), Remedy: remedy}
}
