package graph

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// The kinds of values, as messages name them.
const (
	aString   = "a string"
	aNumber   = "a number"
	aBoolean  = "a boolean"
	aList     = "a list"
	anObject  = "an object"
	aResource = "a resource"
)

var (
	plainInput = regexp.MustCompile(`^pulumi\.Input<(?:(string|number|boolean)|pulumi\.Input<[\w.]+>(\[\])|(inputs)\.[\w.]+)(?: \| undefined)?>$`)
	inputKinds = map[string]string{"string": aString, "number": aNumber, "boolean": aBoolean, "[]": aList, "inputs": anObject}
	// literals match the start of a value whose kind the compiler sees.
	literals = map[string]*regexp.Regexp{
		aString: regexp.MustCompile("^[\"'`]"), aNumber: regexp.MustCompile(`^-?\d`), aBoolean: regexp.MustCompile(`^(?:true|false)\s*(?:[,}]|$)`),
		aList: regexp.MustCompile(`^\[`), anObject: regexp.MustCompile(`^\{`), aResource: regexp.MustCompile(`^(?:\w+\.)*(\w+)\s*(?:[,}]|$)`),
	}
)

// mistypedArguments returns the arguments that a call in TypeScript writes out with another kind than the SDK
// declares. A provider converts many of them, but a real preview stops at the compiler.
func (b *Builder) mistypedArguments(i *instance, declared shape.Members) []provider.Fault {
	var faults []provider.Fault
	for _, key := range slices.Sorted(maps.Keys(i.Inputs)) {
		match := plainInput.FindStringSubmatch(strings.TrimSpace(declared[key]))
		value, _ := property.Unwrap(i.Inputs[key])
		got := kindOf(value)
		if match == nil || got == "" {
			continue
		}
		want := inputKinds[match[1]+match[2]+match[3]]
		// An object type with only optional fields may admit other things.
		if got == want || want == anObject && got == aResource {
			continue
		}
		at, checked := b.code.Argument(i.source.Location, 1, key)
		// A subclass may take other types than the SDK's class.
		if !checked || !b.code.Constructs(i.source.Location, urn.Member(i.Type)) {
			continue
		}
		written := literals[got].FindStringSubmatch(b.code.ValueAfter(at))
		if written == nil {
			continue
		}
		if reference, isResource := value.(property.Reference); isResource {
			if !b.code.DeclaresAs(written[1], urn.Member(urn.Parse(reference.URN).Type())) || b.code.DeclaresAs(written[1], "any") {
				continue
			}
		}
		faults = append(faults, provider.Fault{
			Problem: provider.WrongType, Path: model.Path{key}, Name: key, Certain: true,
			Message: fmt.Sprintf("%q must be %s, not %s, so the program does not compile", key, want, got),
		})
	}
	return faults
}

// kindOf is "" for a value that is unknown, null or an asset.
func kindOf(value any) string {
	switch value.(type) {
	case string:
		return aString
	case float64:
		return aNumber
	case bool:
		return aBoolean
	case []any:
		return aList
	case map[string]any:
		return anObject
	case property.Reference:
		return aResource
	}
	return ""
}
