package engine

import (
	"cmp"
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
		c.askProvider()
		c.compareSettings()
	}
	if d.neverReplaces {
		c.refuseRedirection()
	}
	switch replacement := c.forced(); {
	case replacement.possible && d.neverReplaces:
		c.refuseUpdate(replacement)
	case replacement.possible:
		c.replace(replacement)
	case len(step.Changes) > 0:
		c.update()
	default:
		c.keep()
	}
	c.doubtPlace()
}

func differs(a, b string) bool { return a != "" && b != "" && a != b }

// A need says whether a resource has to be replaced. One that is possible and not certain has a doubt.
type need struct {
	possible, certain bool
	doubt             model.Doubt
}

// forced says whether the resource cannot be changed in place.
func (c *comparison) forced() need {
	n := need{possible: c.step.Before.Tainted, certain: c.step.Before.Tainted}
	for _, change := range c.step.Changes {
		if change.Forces {
			n = need{possible: true, certain: n.certain || change.Certain, doubt: cmp.Or(n.doubt, change.Doubt)}
		}
	}
	for _, trigger := range c.step.After.Lifecycle.ReplaceTriggers {
		if fires, sure := c.fires(trigger); fires && !n.certain {
			c.step.Trigger = trigger.Address
			n = need{possible: true, certain: sure, doubt: model.Doubt{
				Reason: fmt.Sprintf("a change to %s replaces it, and that step is uncertain", model.WithoutStack(trigger.Address)),
				Remedy: c.steps[trigger.Address].Doubt.Remedy,
			}}
		}
	}
	return n
}

func (c *comparison) replace(n need) {
	step := c.step
	step.Action = model.Replace
	step.CreateFirst = c.createsFirst()
	step.Refused = step.After.Lifecycle.Protect && (!c.protectsByState || step.Before.Lifecycle.Protect || step.After.Lifecycle.ProtectedByBlock)
	switch {
	case step.Refused:
		step.Note = "it is protected, so the run will stop"
	case step.Before.Tainted:
		step.Note = "the state marks it as tainted"
	}
	if !n.certain {
		unsettle(step, n.doubt)
	}
}

// refuseUpdate is for a tool that never replaces.
func (c *comparison) refuseUpdate(n need) {
	step := c.step
	step.Action = model.Update
	step.Refused = true
	step.Note = "Crossplane never replaces, and the provider refuses to change this field in place"
	for i, change := range step.Changes {
		if change.Forces {
			step.Changes[i].Refusal = "the field cannot change in place, and Crossplane never replaces a resource"
		}
	}
	if !n.certain {
		unsettle(step, n.doubt)
	}
}

func (c *comparison) update() {
	step := c.step
	step.Action = model.Update
	if !hasCertainChange(step) {
		unsettle(step, step.Changes[0].Doubt)
	}
	if isOpaque(step.After) {
		unsettle(step, model.Doubt{Reason: "its plugin was not run, so this update may replace what it holds", Remedy: "run `pulumi install`"})
	}
	if c.unseenForcing.Reason != "" {
		unsettle(step, c.unseenForcing)
	}
	for _, change := range step.Changes {
		if change.MayForce {
			unsettle(step, c.forcingDoubt(change))
			c.mayReplace[step.After.Address] = !c.neverReplaces
		}
		if change.Refusal != "" && change.Certain {
			step.Refused = true
			step.Note = change.Refusal
		}
	}
}

func hasCertainChange(step *model.Step) bool {
	return slices.ContainsFunc(step.Changes, func(change model.Change) bool { return change.Certain })
}

func (c *comparison) keep() {
	step := c.step
	step.Action = model.Same
	if step.Before.Address != step.After.Address {
		step.Action = model.Move
	}
	if c.unseen.Reason != "" {
		unsettle(step, c.unseen)
	}
}

// unsettle makes a step uncertain. A note that explains a refusal stays.
func unsettle(step *model.Step, doubt model.Doubt) {
	step.Certain = false
	step.Doubt = doubt
	if !step.Refused {
		step.Note = doubt.Reason
	}
}

// fires says whether a replace_triggered_by entry replaces the resource.
func (c *comparison) fires(trigger model.Origin) (fires, certain bool) {
	other := c.steps[trigger.Address]
	if other == nil || other.Action != model.Update && other.Action != model.Replace {
		return false, false
	}
	if trigger.Attribute == "" {
		return true, other.Certain || other.Action == model.Update && hasCertainChange(other)
	}
	attribute := model.ParsePath(trigger.Attribute)
	for _, change := range other.Changes {
		if change.Path.Overlaps(attribute) {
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
	if leader := c.steps[c.step.Trigger]; c.providerDeletesFirst() || leader != nil && leader.Action == model.Replace && !leader.CreateFirst {
		return false
	}
	// Before Pulumi deletes a resource first, it deletes the dependents that would be replaced with it.
	return !slices.ContainsFunc(c.step.Changes, func(change model.Change) bool {
		cause := c.steps[change.Cause]
		return change.Forces && cause != nil && cause.Action == model.Replace && !cause.CreateFirst
	})
}

// providerDeletesFirst reports whether a Pulumi provider asks to delete first, for a name that was set by
// hand. It does so only when it finds a replacing field itself, and the program can overrule it.
func (c *comparison) providerDeletesFirst() bool {
	after, entry := c.step.After, c.entry
	if entry == nil || !entry.DeletesFirst || entry.NameField == "" || !after.IsSet(model.ParsePath(entry.NameField)) {
		return false
	}
	return after.Details[NeverDeletesFirstDetail] != true && slices.ContainsFunc(c.step.Changes, func(change model.Change) bool {
		return catalog.Covers(entry.ForceNew, change.Path) || catalog.Covers(entry.MayForceNew, change.Path)
	})
}

// These keys of a Pulumi resource's Details matter to Diff.
const (
	// OpaqueDetail marks a component whose children are not known.
	OpaqueDetail = "opaque"
	// NeverDeletesFirstDetail says that the program sets deleteBeforeReplace to false.
	NeverDeletesFirstDetail = "never_deletes_first"
)

func isOpaque(r *model.Resource) bool { return r.Details[OpaqueDetail] == true }
