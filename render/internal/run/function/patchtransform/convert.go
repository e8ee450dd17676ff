package patchtransform

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

func (c *compiler) convert(in convertInput, path model.Path) transform {
	format := "none"
	to := in.ToType
	if in.Format != nil {
		format = *in.Format
	}
	if !slices.Contains([]string{"none", "quantity", "json"}, format) {
		c.invalid(path.Child("format"), format, "invalid format")
	}
	if !slices.Contains([]string{"string", "bool", "int", "int64", "float64", "object", "array"}, to) {
		c.invalid(path.Child("toType"), to, "invalid type")
	}
	if to == "int" {
		to = "int64"
	}
	return func(value any) (any, error) { return convert(value, to, format) }
}

func convert(value any, to, format string) (any, error) {
	from := fmt.Sprintf("%T", value)
	text, isText := value.(string)
	switch {
	case !slices.Contains([]string{"string", "bool", "int64", "float64"}, from):
		return nil, fmt.Errorf("invalid input type %s", from)
	case from == to:
		return value, nil
	case format == "none" && to != "object" && to != "array":
		return convertScalar(value, to)
	case isText && format == "quantity" && to == "float64":
		quantity, err := resource.ParseQuantity(text)
		return quantity.AsApproximateFloat64(), err
	case isText && format == "json" && to == "object":
		return parseJSON[function.Object](text)
	case isText && format == "json" && to == "array":
		return parseJSON[[]any](text)
	}
	return nil, fmt.Errorf("conversion from %s to %s is not supported with format %s", from, to, format)
}

func parseJSON[T function.Object | []any](text string) (any, error) {
	var parsed T
	err := json.Unmarshal([]byte(text), &parsed)
	return parsed, err
}

func convertScalar(value any, to string) (any, error) {
	var number float64
	switch typed := value.(type) {
	case string:
		return parseScalar(typed, to)
	case float64:
		if to == "string" {
			return strconv.FormatFloat(typed, 'f', -1, 64), nil
		}
		number = typed
	case int64:
		number = float64(typed)
	case bool:
		if typed {
			number = 1
		}
	}
	switch to {
	case "string":
		return fmt.Sprint(value), nil
	case "bool":
		return number == 1, nil
	case "int64":
		return int64(number), nil
	}
	return number, nil
}

func parseScalar(text, to string) (any, error) {
	switch to {
	case "bool":
		return strconv.ParseBool(text)
	case "int64":
		return strconv.ParseInt(text, 10, 64)
	}
	return strconv.ParseFloat(text, 64)
}
