package provider

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// A shape groups the types that may convert to each other.
type shape int

const (
	anyShape shape = iota
	scalar
	sequence
	mapping
)

func shapeOfType(of cty.Type) shape {
	switch {
	case of.IsPrimitiveType():
		return scalar
	case of.IsListType() || of.IsSetType() || of.IsTupleType():
		return sequence
	case of.IsMapType() || of.IsObjectType():
		return mapping
	}
	return anyShape
}

func shapeOf(value any) shape {
	switch value := value.(type) {
	case []any:
		return sequence
	case map[string]any:
		return mapping
	case Unknown:
		return shapeOfType(value.Type)
	}
	if _, known := primitiveOf(value); known {
		return scalar
	}
	return anyShape
}

func fits(value any, wanted shape) bool {
	got := shapeOf(value)
	return got == anyShape || wanted == anyShape || got == wanted
}

func primitiveOf(value any) (cty.Value, bool) {
	switch value := value.(type) {
	case string:
		return cty.StringVal(value), true
	case bool:
		return cty.BoolVal(value), true
	case int:
		return cty.NumberIntVal(int64(value)), true
	case int64:
		return cty.NumberIntVal(value), true
	case float64:
		if !math.IsNaN(value) {
			return cty.NumberFloatVal(value), true
		}
	case json.Number:
		number, err := cty.ParseNumberVal(string(value))
		return number, err == nil
	}
	return cty.NilVal, false
}

func (c *checker) attribute(f *record.Field, path model.Path, value any) {
	of := f.Type()
	// Pulumi flattens a list of at most one item, and gives any other a plural name.
	flattened := c.plain && shapeOfType(of) == sequence && of.IsCollectionType() && shapeOf(value) != sequence &&
		(f.MaxItems == 1 || !strings.HasSuffix(f.Name, "s"))
	if flattened {
		of = of.ElementType()
	}
	c.value(f, path, of, value)
	if list, isList := value.([]any); isList && of.IsListType() {
		c.count(f, path, len(list))
	}
}

// value checks a value, or a part of one, as cty would convert it.
func (c *checker) value(f *record.Field, path model.Path, of cty.Type, value any) {
	if c.plain && of == cty.String && shapeOf(value) == mapping {
		return
	}
	wrongType := func() { c.refuse(path, WrongType, f.Name, "%s must be %s", item(f, path), typeName(of)) }
	if !fits(value, shapeOfType(of)) {
		wrongType()
		return
	}
	switch value := value.(type) {
	case []any:
		for i := 0; i < len(value) && of.IsCollectionType(); i++ {
			c.value(f, path.Child(i), of.ElementType(), value[i])
		}
	case map[string]any:
		if of.IsMapType() {
			for _, key := range slices.Sorted(maps.Keys(value)) {
				c.value(f, path.Child(key), of.ElementType(), value[key])
			}
		}
	case Unknown:
		if shapeOf(value) == anyShape {
			return
		}
		if _, err := convert.Convert(cty.UnknownVal(value.Type), of); err != nil {
			wrongType()
		}
	default:
		given, known := primitiveOf(value)
		if !known {
			return
		}
		converted, err := convert.Convert(given, of)
		if err != nil {
			wrongType()
		} else if f.Limits != nil {
			c.limits(f, path, converted)
		}
	}
}

func typeName(of cty.Type) string {
	switch {
	case of == cty.Bool:
		return "true or false"
	case of.IsObjectType():
		return "an object"
	case of.IsCollectionType() && of.ElementType().IsPrimitiveType():
		return "a " + of.FriendlyName() + "s"
	}
	return "a " + of.FriendlyName()
}

func (c *checker) limits(f *record.Field, path model.Path, value cty.Value) {
	l := f.Limits
	if value.Type() == cty.Number {
		number, _ := value.AsBigFloat().Float64()
		// SDKv2 cuts the fraction off a number that should be whole.
		whole := math.Trunc(number)
		switch {
		case l.Enum != nil && !slices.Contains(l.Enum, decimal(number)) && !slices.Contains(l.Enum, decimal(whole)):
			c.refuse(path, Enum, f.Name, "%s must be %s", item(f, path), strings.ReplaceAll(choices(l.Enum), `"`, ""))
		case outside(l, max(number, whole), min(number, whole)):
			c.refuse(path, Range, f.Name, "%s must be %s", item(f, path), bounds(l))
		}
		return
	}
	text := value.AsString()
	switch {
	case text == "" && l.Empty:
	case l.Enum != nil && !allowed(l, text):
		r := c.refuse(path, Enum, f.Name, "%s must be %s", item(f, path), choices(l.Enum))
		r.Nearest, r.misspelt = nearestValue(text, l.Enum)
		if f.Has(record.Sensitive) {
			r.Nearest = ""
		}
	// Some validators count bytes, and some characters.
	case outside(l, float64(len(text)), float64(utf8.RuneCountInString(text))):
		c.refuse(path, Length, f.Name, "the length of %s must be %s", item(f, path), bounds(l))
	case l.Format != "" && !formats[l.Format].holds(text):
		c.refuse(path, Format, f.Name, "%s must be %s", item(f, path), formats[l.Format].described)
	case l.Name != nil && isPlainName(text):
		c.name(f, path, text)
	}
}

// outside reports whether a size is out of bounds, however it is counted between most and least.
func outside(l *record.Limits, most, least float64) bool {
	return l.Min != nil && most < *l.Min || l.Max != nil && least > *l.Max
}

func allowed(l *record.Limits, text string) bool {
	words := []string{text}
	if l.Split && strings.Contains(strings.TrimSpace(text), " ") {
		words = strings.Fields(text)
	}
	for _, word := range words {
		if !slices.ContainsFunc(l.Enum, func(value string) bool { return value == word || l.AnyCase && strings.EqualFold(value, word) }) {
			return false
		}
	}
	return true
}

func decimal(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

func bounds(l *record.Limits) string {
	switch {
	case l.Max == nil:
		return "at least " + decimal(*l.Min)
	case l.Min == nil:
		return "at most " + decimal(*l.Max)
	}
	return "from " + decimal(*l.Min) + " to " + decimal(*l.Max)
}

func choices(values []string) string {
	// Numbers are short, and have no nearest one to suggest.
	_, err := strconv.Atoi(values[0])
	if len(values) > maxListed && err != nil {
		return fmt.Sprintf("one of %d values, such as %s", len(values), listOf(values[:3], "or"))
	}
	return listOf(values, "or")
}
