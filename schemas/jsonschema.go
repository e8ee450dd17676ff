package schemas

import (
	"encoding/base64"
	"errors"

	"github.com/santhosh-tekuri/jsonschema/v6"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
)

const (
	// formatPrefix keeps Kubernetes' formats apart from JSON Schema's, which are stricter.
	formatPrefix = "kubernetes-"
	// quantityFormat marks a resource quantity in the built-in schemas: 500m, 2Gi, 0.5.
	quantityFormat = "resource-quantity"
	// base64Format marks a []byte in the built-in schemas.
	base64Format = "base64-text"
)

// compileValues translates a structural schema to JSON Schema. It returns nil if that does not compile.
func compileValues(s *structural.Structural) *jsonschema.Schema {
	const url = "urn:iac-advisor:schema"
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft7)
	compiler.UseLoader(nil)
	if compiler.AddResource(url, translator{compiler}.field(s)) != nil {
		return nil
	}
	schema, _ := compiler.Compile(url)
	return schema
}

// A translator registers the formats that it meets with its compiler.
type translator struct{ compiler *jsonschema.Compiler }

func (t translator) field(s *structural.Structural) map[string]any {
	out := map[string]any{}
	if types := typesOf(s); types != nil {
		out["type"] = types
	}
	if s.Items != nil {
		out["items"] = t.field(s.Items)
	}
	if additional := s.AdditionalProperties; additional != nil && additional.Structural != nil {
		out["additionalProperties"] = t.field(additional.Structural)
	}
	if len(s.Properties) > 0 {
		properties := make(map[string]any, len(s.Properties))
		for name, property := range s.Properties {
			properties[name] = t.field(&property)
		}
		out["properties"] = properties
	}
	if s.ValueValidation != nil {
		t.addChecks(out, s.ValueValidation)
	}
	return out
}

func typesOf(s *structural.Structural) []any {
	var types []any
	switch {
	case s.ValueValidation != nil && s.ValueValidation.Format == quantityFormat:
		types = []any{"number", "string"}
	case s.XIntOrString:
		types = []any{"integer", "string"}
	case s.Type == "":
		return nil
	default:
		types = []any{s.Type}
	}
	if s.Nullable {
		types = append(types, "null")
	}
	return types
}

// branch translates a part of allOf, anyOf, oneOf or not.
func (t translator) branch(s *structural.NestedValueValidation) map[string]any {
	out := map[string]any{}
	if s.ForbiddenGenerics.Type != "" {
		out["type"] = s.ForbiddenGenerics.Type
	}
	if s.Items != nil {
		out["items"] = t.branch(s.Items)
	}
	properties := map[string]any{}
	for name, property := range s.Properties {
		properties[name] = t.branch(&property)
	}
	out["properties"] = properties
	t.addChecks(out, &s.ValueValidation)
	return out
}

func (t translator) addChecks(out map[string]any, v *structural.ValueValidation) {
	t.addFormat(out, v.Format)
	addBounds(out, v)
	if v.Pattern != "" {
		out["pattern"] = v.Pattern
	}
	// Kubernetes lets these two lists repeat an entry, and JSON Schema does not.
	if len(v.Required) > 0 {
		out["required"] = distinct(v.Required, func(name string) any { return name })
	}
	if len(v.Enum) > 0 {
		out["enum"] = distinct(v.Enum, func(value structural.JSON) any { return value.Object })
	}
	for keyword, branches := range map[string][]structural.NestedValueValidation{"allOf": v.AllOf, "anyOf": v.AnyOf, "oneOf": v.OneOf} {
		var list []any
		for i := range branches {
			list = append(list, t.branch(&branches[i]))
		}
		if list != nil {
			out[keyword] = list
		}
	}
	if v.Not != nil {
		out["not"] = t.branch(v.Not)
	}
}

func distinct[T any](items []T, valueOf func(T) any) []any {
	var values []any
	seen := map[string]bool{}
	for _, item := range items {
		if key := asJSON(valueOf(item)); !seen[key] {
			values = append(values, valueOf(item))
			seen[key] = true
		}
	}
	return values
}

func addBounds(out map[string]any, v *structural.ValueValidation) {
	for keyword, bound := range map[string]*int64{
		"minLength": v.MinLength, "maxLength": v.MaxLength, "minItems": v.MinItems, "maxItems": v.MaxItems,
		"minProperties": v.MinProperties, "maxProperties": v.MaxProperties,
	} {
		if bound != nil {
			out[keyword] = *bound
		}
	}
	lower, upper := "minimum", "maximum"
	if v.ExclusiveMinimum {
		lower = "exclusiveMinimum"
	}
	if v.ExclusiveMaximum {
		upper = "exclusiveMaximum"
	}
	for keyword, bound := range map[string]*float64{lower: v.Minimum, upper: v.Maximum, "multipleOf": v.MultipleOf} {
		if bound != nil {
			out[keyword] = *bound
		}
	}
}

func (t translator) addFormat(out map[string]any, format string) {
	switch {
	case format == "":
	case format == quantityFormat:
		t.register(out, "quantity", func(text string) bool {
			_, err := resource.ParseQuantity(text)
			return err == nil
		})
	case format == base64Format:
		t.register(out, "base64 text", func(text string) bool {
			_, err := base64.StdEncoding.DecodeString(text)
			return err == nil
		})
	case isStringFormat(format):
		t.register(out, format, func(text string) bool { return strfmt.Default.Validates(format, text) })
	}
}

func (t translator) register(out map[string]any, format string, valid func(string) bool) {
	out["format"] = formatPrefix + format
	t.compiler.RegisterFormat(&jsonschema.Format{Name: formatPrefix + format, Validate: func(value any) error {
		if text, isText := value.(string); isText && !valid(text) {
			return errors.New("malformed")
		}
		return nil
	}})
}

// isStringFormat reports whether the API server checks a format. It ignores those that it does not know.
func isStringFormat(format string) bool {
	probe := spec.StrFmtProperty(format)
	return len(validation.GetUnrecognizedFormats(probe, environment.DefaultCompatibilityVersion())) == 0
}
