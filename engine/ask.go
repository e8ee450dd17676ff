package engine

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/tfplugin/planner"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// askRemedy is the remedy for a doubt that the provider can settle.
func (c *comparison) askRemedy() string {
	if schema, _ := c.step.After.Schema.(*provider.Schema); c.tool != model.OpenTofu || schema.Asks() {
		return ""
	}
	return "let the provider answer with --providers, or pass the real plan with --plan"
}

// askProvider corrects the changes by the plan of the provider in --providers, if there is one.
func (c *comparison) askProvider() {
	step := c.step
	schema, _ := step.After.Schema.(*provider.Schema)
	if !schema.Asks() || len(step.Changes) == 0 || step.Before.Type != step.After.Type {
		return
	}
	verdict, err := schema.Judge(c.edit())
	if err != nil {
		if !slices.Contains(c.notes, err.Error()) {
			c.notes = append(c.notes, err.Error())
		}
		return
	}
	unexplained := slices.ContainsFunc(verdict.Replaces, func(field model.Path) bool {
		return !slices.ContainsFunc(step.Changes, func(change model.Change) bool { return planner.Overlap(field, change.Path) })
	})
	var corrected []model.Change
	for _, change := range step.Changes {
		switch {
		case !verdict.Keeps(change.Path):
			change = c.withVerdict(change, verdict)
		case c.isVisible(change) && !verdict.FillsIn(change.Path):
			continue
		}
		change.MayForce = change.MayForce || unexplained && !change.Forces
		corrected = append(corrected, change)
	}
	step.Changes = corrected
}

func (c *comparison) withVerdict(change model.Change, verdict *planner.Verdict) model.Change {
	effect, fromUnset := c.conditionalEffect(change)
	filledIn := verdict.FillsIn(change.Path) && !c.step.Before.IsSet(change.FormerPath())
	// Where the values decide, made-up ones settle nothing.
	dependsOnValues := c.entry != nil && catalog.Covers(c.entry.MayForceNew, change.Path)
	if effect != catalog.Unknowable && (!dependsOnValues || c.isVisible(change) && !filledIn) {
		change.Forces, change.MayForce = verdict.Forces(change.Path), false
	}
	was, wasText := change.Was.(string)
	now, isText := change.Now.(string)
	switch {
	case fromUnset, c.entry != nil && c.overridesCloud(change):
	case filledIn, verdict.Legacy && zeroForUnset(change) && !c.before.Recorded:
		change.Certain = false
		change.Doubt = model.Doubt{Reason: "the real state may already have this value of " + change.Path.String(), Remedy: stateRemedy}
	case wasText && isText && (c.before.Recorded || !catalog.MayBeOneID(was, now)) && c.field(change.Path[:len(change.Path)-1]).Kind != model.SetField:
		change.Certain = true
	}
	return change
}

// isVisible reports whether the provider got the real values of both sides of a change.
func (c *comparison) isVisible(change model.Change) bool {
	return !hides(c.step.Before.Values, change.FormerPath()) && !hides(c.step.After.Values, change.Path)
}

func hides(values model.Values, path model.Path) bool {
	return slices.ContainsFunc(values.HiddenPaths(), path.Overlaps)
}

// edit gives the provider no secret. A value that we do not have is made up where it stays the
// same, and is unknown where it changes.
func (c *comparison) edit() planner.Edit {
	former := c.step.Before.Inputs
	if c.before.Recorded {
		former = c.step.Before.Recorded
	}
	var before, after any = model.Copy(former, nil), model.Copy(c.step.After.Inputs, nil)
	for _, path := range c.step.Before.HiddenPaths() {
		before = put(before, path, planner.Hidden{})
	}
	for _, path := range c.step.After.HiddenPaths() {
		var stand any = planner.Hidden{}
		if recorded, _ := path.In(before); c.before.Recorded && recorded != nil {
			stand = recorded
		}
		if slices.ContainsFunc(c.step.Changes, func(change model.Change) bool { return path.HasPrefix(change.Path) }) {
			stand = planner.Unknown{}
		}
		after = put(after, path, stand)
	}
	return planner.Edit{Before: before, After: after, Recorded: c.before.Recorded}
}
