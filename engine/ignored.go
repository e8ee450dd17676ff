package engine

import (
	"cmp"
	"fmt"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

const stateRemedy = "pass the real state with --state, or the real plan with --plan"

// asProviderSees allows for what the catalog says that the provider takes for no change. It returns
// false for a change that the provider surely ignores.
func (c *comparison) asProviderSees(change model.Change) (model.Change, bool) {
	if c.entry == nil || matchesAny(c.step.After.Lifecycle.ReplaceOnChanges, change.Path) {
		return change, true
	}
	doubted := func(remedy, reason string, about model.Path) (model.Change, bool) {
		change.Certain = false
		change.Doubt = model.Doubt{Reason: fmt.Sprintf(reason, about), Remedy: remedy}
		return change, true
	}
	was, wasText := change.Was.(string)
	now, isText := change.Now.(string)
	sameness := catalog.Different
	if wasText && isText {
		sameness = c.entry.Sameness(change.Path, was, now)
	}
	effect, fromUnset := c.conditionalEffect(change)
	switch block := c.blockFilledIn(change); {
	case sameness == catalog.Same, effect == catalog.Ignored:
		return change, false
	case fromUnset && effect == catalog.Replaces, c.overridesCloud(change):
		change.Certain = true
	case !change.Certain:
	case sameness == catalog.MaybeSame:
		return doubted(c.askRemedy(), "%s may be the same value in another spelling, which the provider may ignore", change.Path)
	case c.entry.MayIgnore(change.Path):
		return doubted(c.askRemedy(), "the provider ignores a change to %s beside some values of the other fields", change.Path)
	case block != nil && effect != catalog.Replaces:
		return doubted(stateRemedy, "the provider fills in %s where it is left out, and may have these same values", block)
	case c.entry.Legacy && zeroForUnset(change) && !c.before.Recorded:
		return doubted(stateRemedy, "the provider may take an empty or false %s for one that is not set", change.Path)
	}
	return change, true
}

// overridesCloud reports whether a change sets a field to another value than the cloud gave it.
func (c *comparison) overridesCloud(change model.Change) bool {
	return !c.before.Recorded && !c.step.Before.IsSet(change.FormerPath()) && c.entry.FillsInOtherThan(change.Path, model.ScalarText(change.Now))
}

func zeroForUnset(change model.Change) bool {
	return (change.Was == nil) != (change.Now == nil) && isZero(cmp.Or(change.Was, change.Now))
}

// blockFilledIn returns the block around a change that one side leaves to the provider, or nil.
func (c *comparison) blockFilledIn(change model.Change) model.Path {
	if c.before.Recorded {
		return nil
	}
	for length := 1; length <= len(change.Path); length++ {
		block := change.Path[:length]
		fillsIn := c.entry.FillsInBlock(block) || length < len(change.Path) && c.field(block).Computed
		if fillsIn && (!c.step.After.IsSet(block) || !c.step.Before.IsSet(change.FormerPath()[:min(length, len(change.FormerPath()))])) {
			// A further block beside others is a change, whatever it holds.
			if index, isIndex := block[length-1].(int); !isIndex || index == 0 {
				return block.Keys()
			}
		}
	}
	return nil
}

// conditionalEffect returns what a change does, if that depends on its values.
func (c *comparison) conditionalEffect(change model.Change) (effect catalog.Effect, fromUnset bool) {
	if c.entry == nil {
		return catalog.Unconditional, false
	}
	before, after := c.sidesOf(change)
	return c.entry.Effect(change.Path, before, after, c.step.After.Values)
}

func (c *comparison) sidesOf(change model.Change) (before, after catalog.Text) {
	return sideOf(change.Was, c.step.Before.Values, change.FormerPath()), sideOf(change.Now, c.step.After.Values, change.Path)
}

func sideOf(value any, values model.Values, path model.Path) catalog.Text {
	return catalog.Text{Value: model.ScalarText(value), Known: value != nil || !values.IsSet(path)}
}

// removalMayForce reports whether a field only seemed to the probe to keep its value: because its
// replacement depends on the others, or because the probe removed it with a block that is kept.
func (c *comparison) removalMayForce(path model.Path) bool {
	field := c.field(path)
	blockStays := len(path) > 1 && c.step.After.IsSet(path[:len(path)-1])
	mayForce := catalog.Covers(c.entry.MayForceNew, path) || blockStays && catalog.Covers(c.entry.ForceNew, path)
	return mayForce && field.Kind != model.UndeclaredField && !field.Computed
}
