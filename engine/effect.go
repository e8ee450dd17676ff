package engine

import (
	"fmt"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// withEffect returns a change with what it does to its resource: Forces, MayForce or a Refusal.
// A change with none of them is made in place.
func (c *comparison) withEffect(change model.Change) model.Change {
	switch {
	case matchesAny(c.step.After.Lifecycle.ReplaceOnChanges, change.Path):
		change.Forces = true
	case c.step.After.Mode == model.Component:
	case c.entry == nil, catalog.Covers(c.entry.MayForceNew, change.Path):
		change.MayForce = true
	case catalog.Covers(c.entry.ForceNew, change.Path):
		change.Forces = true
	default:
		change.MayForce = !c.entry.Probed && !c.entry.Curated
	}
	return change
}

// forcingDoubt explains a change that may force a replacement.
func (c *comparison) forcingDoubt(change model.Change) model.Doubt {
	other := "a replacement"
	if c.neverReplaces {
		other = "refused"
	}
	if c.entry != nil && catalog.Covers(c.entry.MayForceNew, change.Path) {
		return model.Doubt{Reason: fmt.Sprintf("depending on the values of %s, this update may be %s", change.Path, other)}
	}
	return model.Doubt{Reason: fmt.Sprintf("the catalog does not know all that replaces a %s, so this update may be %s", c.step.After.Type, other)}
}
