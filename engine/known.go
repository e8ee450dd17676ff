package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// compareKnown compares two values that are set, known and no secrets.
func (c *comparison) compareKnown(path model.Path, before, after any) {
	if c.equal(path, before, after) {
		return
	}
	change := model.Change{Path: path, Was: scalar(before), Now: scalar(after), Certain: true}
	switch {
	case sameJSON(before, after):
		change.Certain = false
		change.Doubt.Reason = fmt.Sprintf("only the layout of the JSON in %s changes, which most providers ignore", path)
	case sameText(before, after) && !c.strictTypes && c.step.After.Type != "terraform_data":
		change.Certain = false
		change.Doubt.Reason = fmt.Sprintf("only the type of %s changes, and the provider may convert it", path)
	}
	c.add(change)
}

// compareWithUnset allows for what a provider does with a field that is not set.
func (c *comparison) compareWithUnset(path model.Path, before, after any) {
	set := cmp.Or(before, after)
	change := model.Change{Path: path, Was: scalar(before), Now: scalar(after), Certain: true}
	if c.entry == nil {
		c.add(change)
		return
	}
	fallback, hasDefault := c.entry.Defaults[path.Keys().String()]
	switch computed := catalog.Covers(c.entry.Computed, path); {
	case hasDefault && c.equal(path, fallback, set):
		return
	case computed && after == nil && !c.resetsComputed && !c.removalMayForce(path):
		return
	case hasDefault:
		change.Was, change.Now = scalar(cmp.Or(before, fallback)), scalar(cmp.Or(after, fallback))
	case computed || c.field(path).Computed:
		change.Certain = false
		change.Doubt = model.Doubt{
			Reason: fmt.Sprintf("the provider chooses %s where it is not set, and may choose this same value", path),
			Remedy: stateRemedy,
		}
	case isZero(set) && c.withEffect(change).Forces:
		change.Certain = false
		change.Doubt.Reason = fmt.Sprintf("the provider may take an empty or false %s for one that is not set", path)
	}
	c.add(change)
}

// scalar returns nil for anything but a string, a number or a boolean.
func scalar(value any) any {
	if value != "" && model.ScalarText(value) == "" {
		return nil
	}
	return value
}

func isZero(value any) bool {
	return value == false || value == "" || fmt.Sprint(value) == "0"
}

// equal compares values in their field's type. Without a schema it follows most providers, which
// convert "5" to 5 and "true" to true, and back.
func (c *comparison) equal(path model.Path, a, b any) bool {
	if reflect.DeepEqual(a, b) {
		return true
	}
	_, aText := a.(string)
	_, bText := b.(string)
	switch kind := c.field(path).Kind; {
	case kind == model.NumberField:
		return equalAs(cty.Number, a, b)
	case kind == model.BoolField:
		return equalAs(cty.Bool, a, b)
	case aText != bText && (c.strictTypes || kind == model.DynamicField || c.step.After.Type == "terraform_data"):
		return false
	}
	return sameText(a, b)
}

func sameText(a, b any) bool {
	return model.ScalarText(a) != "" && model.ScalarText(a) == model.ScalarText(b)
}

func equalAs(ty cty.Type, a, b any) bool {
	first, firstErr := convert.Convert(cty.StringVal(model.ScalarText(a)), ty)
	second, secondErr := convert.Convert(cty.StringVal(model.ScalarText(b)), ty)
	if firstErr != nil || secondErr != nil {
		return sameText(a, b)
	}
	return first.RawEquals(second)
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
	return isBlock(values[0]) && reflect.DeepEqual(values[0], values[1])
}
