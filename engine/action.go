package engine

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// decide chooses the action for a resource that is in the configuration. Those that it depends on
// are decided already.
func (d *differ) decide(step *model.Step) {
	after := step.After
	switch {
	case after.Mode == model.Read:
		step.Action = model.Same
		return
	case step.Before == nil && after.Lifecycle.Import:
		step.Action = model.Import
		return
	case step.Before == nil:
		step.Action = model.Create
		return
	}
	c := comparison{differ: d, step: step, entry: catalog.Lookup(d.tool, after.Type)}
	if !after.Lifecycle.NoUpdate {
		c.compareInputs()
	}
	certain, possible := c.forced()
	switch {
	case possible && d.neverReplaces:
		step.Action = model.Update
		step.Certain = certain
		step.Refused = true
		step.Note = "Crossplane never replaces, and the provider refuses to change this field in place"
	case possible:
		step.Action = model.Replace
		step.Certain = certain
		step.CreateFirst = c.createsFirst()
		step.Refused = after.Lifecycle.Protect && (!d.protectsByState || step.Before.Lifecycle.Protect)
		if step.Refused {
			step.Note = "it is protected, so the run will stop"
		}
	case len(step.Changes) > 0:
		step.Action = model.Update
		step.Certain = slices.ContainsFunc(step.Changes, func(change model.Change) bool { return change.Certain })
		c.doubtUpdate()
	case step.Before.Address != after.Address:
		step.Action = model.Move
	default:
		step.Action = model.Same
	}
	if c.doubt != "" && (step.Action != model.Replace || !step.Certain) {
		markUncertain(step, c.doubt)
	}
	was, now := step.Before.Provider, after.Provider
	if differs(was.Account, now.Account) || differs(was.Region, now.Region) {
		step.Certain = step.Certain && step.Action == model.Replace
		step.Note = "its provider now points at another account or region"
	}
}

func differs(a, b string) bool { return a != "" && b != "" && a != b }

// forced reports whether the resource certainly, or possibly, cannot be changed in place.
func (c *comparison) forced() (certain, possible bool) {
	for _, change := range c.step.Changes {
		certain = certain || change.Forces && change.Certain
		possible = possible || change.Forces
	}
	for _, trigger := range c.step.After.Lifecycle.ReplaceTriggers {
		if fires, sure := c.fires(trigger); fires && !certain {
			c.step.Trigger = trigger.Address
			certain = sure
			possible = true
		}
	}
	return certain, possible
}

// fires says whether a replace_triggered_by entry replaces the resource.
func (c *comparison) fires(trigger model.Origin) (fires, certain bool) {
	other := c.steps[trigger.Address]
	if other == nil || other.Action != model.Update && other.Action != model.Replace {
		return false, false
	}
	if trigger.Attribute == "" {
		return true, other.Certain || other.Action == model.Update && slices.ContainsFunc(other.Changes, func(change model.Change) bool { return change.Certain })
	}
	attribute := model.ParsePath(trigger.Attribute)
	for _, change := range other.Changes {
		if change.Path.HasPrefix(attribute) || attribute.HasPrefix(change.Path) {
			return true, change.Certain
		}
	}
	if _, configured := attribute.In(other.After.Inputs); configured {
		return false, false
	}
	return c.recomputed(trigger)
}

func (c *comparison) createsFirst() bool {
	after := c.step.After
	if !after.Lifecycle.CreateFirst || !c.mayDeleteFirst {
		return after.Lifecycle.CreateFirst
	}
	if c.entry != nil && c.entry.DeletesFirst && c.entry.NameField != "" && after.IsSet(model.ParsePath(c.entry.NameField)) {
		return false
	}
	// Before Pulumi deletes a resource first, it deletes the dependents that would be replaced with it.
	return !slices.ContainsFunc(c.step.Changes, func(change model.Change) bool {
		cause := c.steps[change.Cause]
		return change.Forces && cause != nil && cause.Action == model.Replace && !cause.CreateFirst
	})
}

// doubtUpdate marks an update that may really be a replacement.
func (c *comparison) doubtUpdate() {
	step := c.step
	other := "a replacement"
	if c.neverReplaces {
		other = "refused"
	}
	if step.After.Mode == model.Component {
		return
	}
	if c.entry == nil || !c.entry.Probed && !c.entry.Curated {
		markUncertain(step, fmt.Sprintf("the catalog does not know all that replaces a %s, so this update may be %s", step.After.Type, other))
		c.mayReplace[step.After.Address] = !c.neverReplaces
		return
	}
	for _, change := range step.Changes {
		if catalog.Covers(c.entry.MayForceNew, change.Path) {
			markUncertain(step, fmt.Sprintf("depending on the values of %s, this update may be %s", change.Path, other))
			c.mayReplace[step.After.Address] = !c.neverReplaces
		}
	}
}
