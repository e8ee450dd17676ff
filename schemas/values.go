package schemas

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// checkValues finds what breaks the schema's types, enums, required fields and bounds.
func (c *compiled) checkValues(object map[string]any) []Violation {
	schema := c.values()
	if schema == nil {
		return nil
	}
	if fault, failed := errors.AsType[*jsonschema.ValidationError](schema.Validate(object)); failed {
		return flatten(fault, object)
	}
	return nil
}

func flatten(fault *jsonschema.ValidationError, object map[string]any) []Violation {
	path := instancePath(fault.InstanceLocation, object)
	var violations []Violation
	switch keyword := fault.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.AllOf:
		for _, cause := range fault.Causes {
			violations = append(violations, flatten(cause, object)...)
		}
	case *kind.Required:
		for _, name := range keyword.Missing {
			violations = append(violations, Violation{Path: path.Child(name), Reason: Missing, Problem: "is required"})
		}
	default:
		violation := describe(keyword)
		violation.Path = path
		violations = append(violations, violation)
	}
	return violations
}

func instancePath(tokens []string, value any) model.Path {
	path := make(model.Path, len(tokens))
	for i, token := range tokens {
		path[i] = token
		if _, isList := value.([]any); isList {
			path[i], _ = strconv.Atoi(token)
		}
		value = valueAt(value, path[i])
	}
	return path
}

func describe(keyword jsonschema.ErrorKind) Violation {
	switch keyword := keyword.(type) {
	case *kind.Type:
		return wrongType(keyword)
	case *kind.Enum:
		return notInEnum(keyword)
	case *kind.Pattern:
		return Violation{Reason: Malformed, Problem: "must match " + keyword.Want}
	case *kind.Format:
		return Violation{Reason: Malformed, Problem: "must be a valid " + strings.TrimPrefix(keyword.Want, formatPrefix)}
	case *kind.AnyOf:
		return Violation{Reason: NoBranch, Problem: "must fit one of the forms under anyOf, but fits none"}
	case *kind.OneOf:
		fits := "none"
		if len(keyword.Subschemas) > 0 {
			fits = "several"
		}
		return Violation{Reason: NoBranch, Problem: "must fit exactly one of the forms under oneOf, but fits " + fits}
	case *kind.Not:
		return Violation{Reason: NoBranch, Problem: "has a form that the schema forbids under not"}
	}
	return Violation{Reason: OutOfBounds, Problem: bound(keyword)}
}

func wrongType(keyword *kind.Type) Violation {
	var wanted []string
	for _, name := range keyword.Want {
		if name != "null" {
			wanted = append(wanted, typeNoun(name))
		}
	}
	v := Violation{Reason: WrongType, Want: strings.Join(wanted, " or "), Got: typeNoun(keyword.Got)}
	v.Problem = "must be " + v.Want + ", but is " + v.Got
	if v.Want == typeNoun("integer") && keyword.Got == "number" {
		v.Problem = "must be an integer, but has a fraction"
	}
	return v
}

// typeNoun names a schema's type in a sentence, such as "a list".
func typeNoun(schemaType string) string {
	switch schemaType {
	case "null":
		return schemaType
	case "array":
		return "a list"
	case "integer", "object":
		return "an " + schemaType
	}
	return "a " + schemaType
}

func notInEnum(keyword *kind.Enum) Violation {
	v := Violation{Reason: NotInEnum}
	for _, value := range keyword.Want {
		if value != "" || len(keyword.Want) == 1 {
			v.Choices = append(v.Choices, literal(value))
		}
	}
	// One version number is no misspelling of another.
	if got, isText := keyword.Got.(string); isText && strings.ContainsFunc(got, unicode.IsLetter) {
		v.Nearest = suggest.Nearest(got, v.Choices)
	}
	v.Problem = "must be one of " + Listing(v.Choices)
	return v
}

// Listing joins choices for a message, and cuts a long list short.
func Listing(choices []string) string {
	const most = 12
	if len(choices) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(choices[:most-1], ", "), len(choices)-most+1)
	}
	return strings.Join(choices, ", ")
}

func bound(keyword jsonschema.ErrorKind) string {
	switch keyword := keyword.(type) {
	case *kind.Minimum:
		return "must be at least " + decimal(keyword.Want)
	case *kind.Maximum:
		return "must be at most " + decimal(keyword.Want)
	case *kind.ExclusiveMinimum:
		return "must be more than " + decimal(keyword.Want)
	case *kind.ExclusiveMaximum:
		return "must be less than " + decimal(keyword.Want)
	case *kind.MultipleOf:
		return "must be a multiple of " + decimal(keyword.Want)
	case *kind.MinLength:
		return "must have at least " + words.Count(keyword.Want, "character")
	case *kind.MaxLength:
		return "must have at most " + words.Count(keyword.Want, "character")
	case *kind.MinItems:
		return "must have at least " + words.Count(keyword.Want, "item")
	case *kind.MaxItems:
		return "must have at most " + words.Count(keyword.Want, "item")
	case *kind.MinProperties:
		return "must have at least " + words.Count(keyword.Want, "field")
	case *kind.MaxProperties:
		return "must have at most " + words.Count(keyword.Want, "field")
	}
	return "breaks the schema's " + strings.Join(keyword.KeywordPath(), ".")
}

func decimal(number *big.Rat) string {
	value, _ := number.Float64()
	return strconv.FormatFloat(value, 'f', -1, 64)
}
