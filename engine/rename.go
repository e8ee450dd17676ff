package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// FindRenames does for the steps that the real tool chose what Diff does for its own.
func FindRenames(tool model.Tool, plan *Plan) {
	d := newDiffer(tool, &model.Graph{Recorded: true}, plan.Graph)
	for _, step := range plan.Steps {
		if step.Before != nil {
			d.before.Resources = append(d.before.Resources, step.Before)
		}
		if step.After != nil {
			d.steps[step.After.Address] = step
		}
	}
	d.former = d.before.ByAddress()
	d.findRenames(plan.Steps)
}

// findRenames sets Successor where the same resource goes and comes back under another address.
func (d *differ) findRenames(steps []*model.Step) {
	var removed, added []*model.Step
	for _, step := range steps {
		if step.Resource().Mode != model.Managed && !isOpaque(step.Resource()) {
			continue
		}
		if step.Action == model.Delete || step.Action == model.Replace {
			removed = append(removed, step)
		}
		if step.Action == model.Create || step.Action == model.Replace {
			added = append(added, step)
		}
	}
	// Instances that look alike are paired in the order of their addresses, so that each keeps its key.
	slices.SortStableFunc(removed, func(a, b *model.Step) int { return strings.Compare(a.Before.Address, b.Before.Address) })
	slices.SortStableFunc(added, func(a, b *model.Step) int { return strings.Compare(a.After.Address, b.After.Address) })
	if len(removed) > 0 && len(added) > 0 {
		d.pairLoneAndSimilar(d.pairByKeys(removed, added))
	}
	if d.hasBlocks {
		d.suggestMoves(steps)
	}
}

// setSuccessor doubts a rename into an uncertain step, whose real address a moved block may well name.
func (d *differ) setSuccessor(step, successor *model.Step) {
	step.Successor = successor.After.Address
	d.moved[step.Before.Address] = successor.After.Address
	if step.Certain && !successor.Certain {
		unsettle(step, model.Doubt{Reason: successor.Note, Remedy: successor.Doubt.Remedy})
	}
}

func (d *differ) physicalName(r *model.Resource, inBefore bool) string {
	entry := catalog.Lookup(d.tool, r.Type)
	if entry == nil || entry.NameField == "" {
		return ""
	}
	inputs := withHidden(r.Values)
	name := entry.Name(r.Values)
	if unknown, ok := catalog.Find(inputs, model.ParsePath(entry.NameField)).(*model.Unknown); ok && d.comparesUnknownNames {
		name = d.describe(unknown, inBefore)
	}
	if name == "" {
		return ""
	}
	key := []string{r.Type, name, r.Provider.Account, r.Provider.Region}
	for _, field := range entry.ScopeFields {
		key = append(key, d.describe(catalog.Find(inputs, model.ParsePath(field)), inBefore))
	}
	return strings.Join(key, "\x00")
}

func (d *differ) content(r *model.Resource, inBefore bool) string {
	return r.Type + "\x00" + d.describe(d.ownInputs(r), inBefore)
}

// ownInputs returns a resource's inputs without the metadata that Crossplane derives from its address.
func (d *differ) ownInputs(r *model.Resource) map[string]any {
	inputs, _ := withHidden(r.Values).(map[string]any)
	if !d.derivesMetadata {
		return inputs
	}
	inputs = maps.Clone(inputs)
	externalName, _ := model.Path{"metadata", "annotations", "crossplane.io/external-name"}.In(inputs)
	if _, known := externalName.(string); known {
		inputs["metadata"] = externalName
	} else {
		delete(inputs, "metadata")
	}
	return inputs
}

// pairLoneAndSimilar finds a rename that comes with an edit: the only resource of its type to go,
// and the only one to come, with no two physical names and with most inputs in common.
func (d *differ) pairLoneAndSimilar(removed, added []*model.Step) {
	byType := func(steps []*model.Step, action model.Action) map[string][]*model.Step {
		grouped := map[string][]*model.Step{}
		for _, step := range steps {
			if step.Action == action {
				grouped[step.Resource().Type] = append(grouped[step.Resource().Type], step)
			}
		}
		return grouped
	}
	created := byType(added, model.Create)
	for resourceType, deleted := range byType(removed, model.Delete) {
		if len(deleted) != 1 || len(created[resourceType]) != 1 {
			continue
		}
		before, after := deleted[0].Before, created[resourceType][0].After
		if differs(d.physicalName(before, true), d.physicalName(after, false)) {
			continue
		}
		c := comparison{differ: d, step: &model.Step{Before: before, After: after}, entry: catalog.Lookup(d.tool, resourceType)}
		c.compare(nil, d.ownInputs(before), d.ownInputs(after))
		forced := slices.ContainsFunc(c.step.Changes, func(change model.Change) bool { return change.Forces })
		if !forced && 3*len(c.step.Changes) <= countLeaves(d.ownInputs(after)) {
			d.setSuccessor(deleted[0], created[resourceType][0])
		}
	}
}

func countLeaves(value any) int {
	count := 0
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for _, item := range value {
			count += countLeaves(item)
		}
	case []any:
		for _, item := range value {
			count += countLeaves(item)
		}
	default:
		count = 1
	}
	return count
}

// describe returns text that is equal for values that are the same on both sides.
func (d *differ) describe(value any, inBefore bool) string {
	var parts []string
	switch value := value.(type) {
	case *model.Secret:
		return "secret " + value.Digest
	case *model.Unknown:
		for _, origin := range value.Origins {
			if inBefore {
				origin = d.follow(origin)
			}
			parts = append(parts, fmt.Sprint(origin))
		}
		if !d.renameChangesExpressions {
			parts = append(parts, value.Expression)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if value[key] != nil {
				parts = append(parts, fmt.Sprintf("%q:%s", key, d.describe(value[key], inBefore)))
			}
		}
	case []any:
		for _, item := range value {
			parts = append(parts, d.describe(item, inBefore))
		}
	default:
		return fmt.Sprintf("%q", model.ScalarText(value))
	}
	return "(" + strings.Join(parts, ",") + ")"
}
