package engine

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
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
	// doubt says why a value that seems unchanged may not be.
	doubt string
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
			c.doubt = fmt.Sprintf("the record has %s, which is either the provider's default or has been removed", path)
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
	default:
		c.compareLeaves(path, before, after)
	}
}

func (c *comparison) compareObjects(path model.Path, before, after map[string]any) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		c.compare(path.Child(key), before[key], after[key])
	}
}

func (c *comparison) compareLists(path model.Path, before, after []any) {
	first := len(c.step.Changes)
	for i := range max(len(before), len(after)) {
		was, _ := model.Path{i}.In(before)
		now, _ := model.Path{i}.In(after)
		count := len(c.step.Changes)
		c.compare(path.Child(i), was, now)
		// An empty block is there or not, though it has no field to differ.
		_, isBlock := was.(map[string]any)
		comesOrGoes := isBlock && now == nil || was == nil && isEmptyObject(now)
		if comesOrGoes && len(c.step.Changes) == count && !c.before.Recorded && !matchesAny(c.step.After.Lifecycle.IgnoreChanges, path.Child(i)) {
			c.add(model.Change{Path: path.Child(i)})
		}
	}
	// Many lists are sets to the provider, and a record keeps a set in an order of its own.
	mayBeSet := len(before) > 1 && len(before) == len(after) && (c.before.Recorded || c.describeAsSet(before, true) == c.describeAsSet(after, false))
	if len(c.step.Changes) == first || !mayBeSet {
		return
	}
	if c.before.Recorded && c.describeAsSet(before, true) == c.describeAsSet(after, false) {
		c.step.Changes = c.step.Changes[:first]
	}
	for i := first; i < len(c.step.Changes); i++ {
		change := &c.step.Changes[i]
		change.Certain = change.Certain && change.Cause != ""
	}
}

func isEmptyObject(value any) bool {
	object, ok := value.(map[string]any)
	return ok && len(object) == 0
}

// describeAsSet returns text that is equal for lists with the same items in any order.
func (c *comparison) describeAsSet(list []any, inBefore bool) string {
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = c.describe(item, inBefore)
	}
	slices.Sort(items)
	return fmt.Sprintf("%q", items)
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
		c.doubt = fmt.Sprintf("%s is encrypted in the record, so it was not compared", path)
	case wasSecret && isSecret:
		if beforeSecret.Digest != afterSecret.Digest {
			c.add(model.Change{Path: path, Certain: beforeSecret.Digest != "" && afterSecret.Digest != ""})
		}
	case wasUnknown || wasSecret && after != nil || isSecret && before != nil:
		c.add(model.Change{Path: path})
	case before == nil && after == nil:
	case before == nil || after == nil:
		c.compareWithUnset(path, before, after)
	case !c.equal(before, after):
		c.add(model.Change{Path: path, Certain: !sameJSON(before, after)})
	}
}

// compareWithUnset allows for what a provider does with a field that is not set.
func (c *comparison) compareWithUnset(path model.Path, before, after any) {
	set := before
	if set == nil {
		set = after
	}
	if c.entry == nil {
		c.add(model.Change{Path: path, Certain: true})
		return
	}
	fallback, hasDefault := c.entry.Defaults[path.Keys().String()]
	switch computed := catalog.Covers(c.entry.Computed, path); {
	case hasDefault && c.equal(fallback, set):
	case computed && after == nil && !c.resetsComputed:
	case hasDefault:
		c.add(model.Change{Path: path, Certain: true})
	default:
		// The provider may have chosen this very value, and to many providers zero is the same as unset.
		c.add(model.Change{Path: path, Certain: !computed && (!c.forces(path) || !isZero(set))})
	}
}

func isZero(value any) bool {
	return value == false || value == "" || fmt.Sprint(value) == "0"
}

// equal follows the providers, which convert "5" to 5 and "true" to true, and back.
func (c *comparison) equal(a, b any) bool {
	if reflect.DeepEqual(a, b) {
		return true
	}
	_, aText := a.(string)
	_, bText := b.(string)
	if aText != bText && (c.strictTypes || c.step.After.Type == "terraform_data") {
		return false
	}
	return model.ScalarText(a) != "" && model.ScalarText(a) == model.ScalarText(b)
}

// sameJSON reports whether two strings are one JSON document, which most providers take for no change.
func sameJSON(a, b any) bool {
	var values [2]any
	for i, side := range []any{a, b} {
		text, _ := side.(string)
		if json.Unmarshal([]byte(text), &values[i]) != nil {
			return false
		}
	}
	_, isObject := values[0].(map[string]any)
	return isObject && reflect.DeepEqual(values[0], values[1])
}

func (c *comparison) add(change model.Change) {
	change.Forces = c.forces(change.Path)
	c.step.Changes = append(c.step.Changes, change)
}

func (c *comparison) forces(path model.Path) bool {
	if matchesAny(c.step.After.Lifecycle.ReplaceOnChanges, path) {
		return true
	}
	return c.entry != nil && catalog.Covers(c.entry.ForceNew, path) && !catalog.Covers(c.entry.MayForceNew, path)
}

// matchesAny reports whether a path lies under one of the patterns, in which "*" is any step.
func matchesAny(patterns []model.Path, path model.Path) bool {
	return slices.ContainsFunc(patterns, func(pattern model.Path) bool {
		return len(pattern) <= len(path) && slices.EqualFunc(pattern, path[:len(pattern)], func(want, step any) bool {
			return want == "*" || want == step
		})
	})
}
