package patchtransform

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A transform changes nothing in its argument, and may return a value that it keeps.
type transform func(any) (any, error)

type transformError struct {
	index int
	function.Transform
	err error
}

func (e *transformError) Error() string {
	return fmt.Sprintf("transform at index %d returned error: %s transform could not resolve: %v", e.index, e.Type, e.err)
}

func (e *transformError) Unwrap() error { return e.err }

type missingKeyError string

func (e missingKeyError) Error() string { return "key " + string(e) + " is not found in map" }

func (c *compiler) transform(in transformInput, path model.Path) transform {
	config := path.Child(in.Type)
	unset := "given transform type " + in.Type + " requires configuration"
	switch in.Type {
	case "math":
		return c.math(need(c, in.Math, config, unset), config)
	case "map":
		if in.Map == nil {
			c.required(config, unset)
		} else if len(in.Map) == 0 {
			c.required(config.Child("pairs"), "at least one pair must be specified if a map transform is specified")
		}
		return lookUp(in.Map)
	case "match":
		return c.match(need(c, in.Match, config, unset), config)
	case "string":
		return c.text(need(c, in.String, config, unset), config)
	case "convert":
		return c.convert(need(c, in.Convert, config, unset), config)
	}
	c.invalid(path.Child("type"), in.Type, "unknown transform type")
	return nil
}

func (c *compiler) math(in mathInput, path model.Path) transform {
	operation := c.orDefault(in.Type, "Multiply")
	var operand int64
	switch operation {
	case "Multiply":
		operand = need(c, in.Multiply, path.Child("multiply"), "must specify a value if a multiply math transform is specified")
	case "ClampMin":
		operand = need(c, in.ClampMin, path.Child("clampMin"), "must specify a value if a clamp min math transform is specified")
	case "ClampMax":
		operand = need(c, in.ClampMax, path.Child("clampMax"), "must specify a value if a clamp max math transform is specified")
	case "":
		c.required(path.Child("type"), "math transform type is required")
	default:
		c.invalid(path.Child("type"), operation, "unknown math transform type")
	}
	return func(value any) (any, error) {
		switch number := value.(type) {
		case int64:
			return calculate(operation, number, operand), nil
		case float64:
			return calculate(operation, number, operand), nil
		}
		return nil, fmt.Errorf("input is required to be a number for math transformer, got %T", value)
	}
}

// calculate compares the whole part only, as the real function does: 2.5 is not above 2.
func calculate[T int64 | float64](operation string, number T, operand int64) any {
	switch {
	case operation == "Multiply":
		return number * T(operand)
	case operation == "ClampMin" && int64(number) < operand, operation == "ClampMax" && int64(number) > operand:
		return operand
	}
	return number
}

func lookUp(pairs function.Object) transform {
	return func(value any) (any, error) {
		key, ok := value.(string)
		if !ok {
			return nil, fmt.Errorf("type %T is not supported for map transform", value)
		}
		result, found := pairs[key]
		if !found {
			return nil, missingKeyError(key)
		}
		if result == nil {
			return nil, fmt.Errorf("value for key %s is not valid JSON: unexpected end of JSON input", key)
		}
		return result, nil
	}
}

func (c *compiler) match(in matchInput, path model.Path) transform {
	if len(in.Patterns) == 0 {
		c.required(path.Child("patterns"), "at least one pattern must be specified if a match transform is specified")
	}
	patterns := make([]func(any) (bool, error), len(in.Patterns))
	for i, pattern := range in.Patterns {
		patterns[i] = c.pattern(pattern, path.Child("patterns", i))
	}
	return func(value any) (any, error) {
		for i, matches := range patterns {
			if matched, err := matches(value); err != nil {
				return nil, fmt.Errorf("cannot match pattern at index %d: %w", i, err)
			} else if matched {
				return in.Patterns[i].Result, nil
			}
		}
		switch {
		case in.FallbackTo != "Input":
			return in.FallbackValue, nil
		case in.FallbackValue != nil:
			return nil, errors.New("cannot set both a fallback value and the fallback to input flag")
		}
		return value, nil
	}
}

func (c *compiler) pattern(in patternInput, path model.Path) func(any) (bool, error) {
	kind := c.orDefault(in.Type, "literal")
	var matches func(string) bool
	switch kind {
	case "literal", "":
		literal := need(c, in.Literal, path.Child("literal"), "literal pattern type requires a literal")
		matches = func(text string) bool { return text == literal }
	case "regexp":
		at := path.Child("regexp")
		matches = c.regexp(need(c, in.Regexp, at, "regexp pattern type requires a regexp"), at).MatchString
	default:
		c.invalid(path.Child("type"), kind, "unknown pattern type")
	}
	return func(value any) (bool, error) {
		text, ok := value.(string)
		switch {
		case kind == "":
			return false, errors.New("unsupported pattern type ''")
		case value == nil && kind == "regexp":
			return false, errors.New("unsupported input type 'null'")
		case !ok:
			return false, fmt.Errorf("unsupported input type '%T'", value)
		}
		return matches(text), nil
	}
}

func (c *compiler) regexp(pattern string, path model.Path) *regexp.Regexp {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		c.invalid(path, pattern, "invalid regexp")
	}
	return compiled
}
