package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A comparison finds the changes of one resource.
type comparison struct {
	*differ
	step *model.Step
	// entry is nil for a type that the catalog lacks.
	entry *catalog.Entry
	// unseen says why a value that seems unchanged may not be. unseenForcing does so for the
	// fields that may force a replacement.
	unseen, unseenForcing model.Doubt
	// placeIsField says that the type records its region or project, and remark what follows from that.
	placeIsField bool
	remark       string
}

// mayHaveChanged notes a value that could not be compared, and is taken for unchanged.
func (c *comparison) mayHaveChanged(path model.Path, doubt model.Doubt) {
	c.unseen = doubt
	if effect := c.withEffect(model.Change{Path: path}); effect.Forces || effect.MayForce {
		c.unseenForcing = doubt
	}
}

// withHidden returns inputs with a *model.Secret or a *model.Unknown in the place of each such value.
func withHidden(values model.Values) any {
	var tree any = values.Inputs
	if len(values.Secrets)+len(values.Unknown) > 0 {
		tree = model.Copy(tree, nil)
	}
	for i := range values.Secrets {
		tree = put(tree, values.Secrets[i].Path, &values.Secrets[i])
	}
	for i := range values.Unknown {
		tree = put(tree, values.Unknown[i].Path, &values.Unknown[i])
	}
	return tree
}

func put(tree any, path model.Path, leaf any) any {
	if len(path) == 0 {
		return leaf
	}
	if index, ok := path[0].(int); ok {
		list, _ := tree.([]any)
		list = append(list, make([]any, max(index+1-len(list), 0))...)
		list[index] = put(list[index], path[1:], leaf)
		return list
	}
	object, _ := tree.(map[string]any)
	if object == nil {
		object = map[string]any{}
	}
	key, _ := path[0].(string)
	object[key] = put(object[key], path[1:], leaf)
	return object
}

func (c *comparison) compareInputs() {
	before := c.step.Before.Values
	if c.before.Recorded && c.recordsOnlyAttributes && len(before.Inputs) == 0 {
		before.Inputs = c.step.Before.Recorded
	}
	c.compare(nil, withHidden(before), withHidden(c.step.After.Values))
}

func (c *comparison) compare(path model.Path, before, after any) {
	if len(path) > 0 && matchesAny(c.step.After.Lifecycle.IgnoreChanges, path) {
		return
	}
	// A record also holds all that the provider filled in, so what is not configured says nothing.
	if c.before.Recorded && after == nil {
		if c.recordsInputs && before != nil {
			c.mayHaveChanged(path, model.Doubt{
				Reason: fmt.Sprintf("the record has %s, which is either the provider's default or has been removed", path),
				Remedy: "compare with --base instead",
			})
		}
		return
	}
	beforeObject, wasObject := before.(map[string]any)
	afterObject, isObject := after.(map[string]any)
	beforeList, wasList := before.([]any)
	afterList, isList := after.([]any)
	switch {
	case (wasObject || before == nil) && (isObject || after == nil) && (wasObject || isObject):
		c.compareObjects(path, beforeObject, afterObject)
	case (wasList || before == nil) && (isList || after == nil) && (wasList || isList):
		c.compareLists(path, beforeList, afterList)
	case wasObject && c.isSingleBlock(path, afterList):
		c.compareMoved(path, path.Child(0), before, afterList[0])
	case isObject && c.isSingleBlock(path, beforeList):
		c.compareMoved(path.Child(0), path, beforeList[0], after)
	default:
		c.compareLeaves(path, before, after)
	}
}

// isSingleBlock reports whether a list holds one block, which JSON and a state may write as an object.
func (c *comparison) isSingleBlock(path model.Path, list []any) bool {
	return len(list) == 1 && isBlock(list[0]) && !c.strictTypes && c.field(path).Kind != model.DynamicField
}

// compareMoved compares values that lie at different paths on the two sides.
func (c *comparison) compareMoved(former, path model.Path, before, after any) {
	first := len(c.step.Changes)
	c.compare(path, before, after)
	c.setFormer(first, former, path)
}

// setFormer says of the changes from an index on, which lie under a path, where that was before.
func (c *comparison) setFormer(first int, former, path model.Path) {
	if slices.Equal(former, path) {
		return
	}
	for i := first; i < len(c.step.Changes); i++ {
		change := &c.step.Changes[i]
		change.Former = former.Child(change.FormerPath()[len(path):]...)
	}
}

func (c *comparison) compareObjects(path model.Path, before, after map[string]any) {
	for _, key := range keysOfBoth(before, after) {
		c.compare(path.Child(key), before[key], after[key])
	}
}

func keysOfBoth(a, b map[string]any) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (c *comparison) compareLeaves(path model.Path, before, after any) {
	beforeUnknown, wasUnknown := before.(*model.Unknown)
	afterUnknown, isUnknown := after.(*model.Unknown)
	beforeSecret, wasSecret := before.(*model.Secret)
	afterSecret, isSecret := after.(*model.Secret)
	switch {
	case isUnknown:
		c.compareUnknown(path, before, beforeUnknown, afterUnknown)
	case wasSecret && beforeSecret.Digest == "" && c.before.Recorded:
		c.mayHaveChanged(path, model.Doubt{
			Reason: fmt.Sprintf("%s is encrypted in the record, so it was not compared", path), Remedy: "compare with --base instead",
		})
	case wasSecret && isSecret:
		if beforeSecret.Digest != afterSecret.Digest {
			c.add(model.Change{Path: path, Certain: beforeSecret.Digest != "" && afterSecret.Digest != "", Doubt: secretDoubt(path)})
		}
	case wasUnknown:
		c.addUnknown(path, before, after)
	case wasSecret && after != nil || isSecret && before != nil:
		c.add(model.Change{Path: path, Doubt: secretDoubt(path)})
	case before == nil && after == nil:
	case before == nil || after == nil:
		c.compareWithUnset(path, before, after)
	default:
		c.compareKnown(path, before, after)
	}
}

func secretDoubt(path model.Path) model.Doubt {
	return model.Doubt{Reason: fmt.Sprintf("%s is a secret that could not be compared with its former value", path)}
}

// add records a change, unless no plan would see it.
func (c *comparison) add(change model.Change) {
	change, seen := c.asProviderSees(change)
	if !seen || c.field(change.Path).WriteOnly {
		return
	}
	c.step.Changes = append(c.step.Changes, c.withEffect(change))
}

// matchesAny reports whether a path lies under one of the patterns, in which "*" is any step.
func matchesAny(patterns []model.Path, path model.Path) bool {
	return slices.ContainsFunc(patterns, func(pattern model.Path) bool {
		return len(pattern) <= len(path) && slices.EqualFunc(pattern, path[:len(pattern)], func(want, step any) bool {
			return want == "*" || want == step
		})
	})
}
