package schemas

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Reason is a kind of violation.
type Reason string

// The reasons.
const (
	UnknownField Reason = "unknown-field"
	Missing      Reason = "required"
	WrongType    Reason = "type"
	NotInEnum    Reason = "enum"
	OutOfBounds  Reason = "bound"
	Malformed    Reason = "format"
	Duplicate    Reason = "duplicate"
	// NoBranch is a fault against anyOf, oneOf or not.
	NoBranch   Reason = "branch"
	BreaksRule Reason = "rule"
	// BreaksTransition is a fault against a rule that compares with oldSelf.
	BreaksTransition Reason = "transition"
	// Invalid is any other refusal.
	Invalid Reason = "invalid"
)

// A Violation is one reason for which the API server refuses an object. It never holds the value
// that was refused, which may be a secret.
type Violation struct {
	// Path leads to the field, even to one that is missing.
	Path   model.Path
	Reason Reason
	// Problem follows the field's name in a sentence, such as "must be at least 20".
	Problem string
	// Want and Got are the types of a WrongType.
	Want, Got string
	// Choices are the values of an enum, or the fields that may stand where an unknown one does.
	Choices []string
	// Nearest is the choice that was probably meant.
	Nearest string
}

func sortViolations(violations []Violation) []Violation {
	order := func(a, b Violation) int {
		return cmp.Or(cmp.Compare(a.Path.String(), b.Path.String()), cmp.Compare(a.Problem, b.Problem))
	}
	slices.SortFunc(violations, order)
	return slices.CompactFunc(violations, func(a, b Violation) bool { return order(a, b) == 0 })
}

// fromFieldErrors leaves out each error's value.
func fromFieldErrors(errs field.ErrorList, object any) []Violation {
	var violations []Violation
	for _, err := range errs {
		v := Violation{Path: resolvePath(err.Field, object), Reason: Invalid, Problem: "is invalid"}
		switch err.Type {
		case field.ErrorTypeRequired:
			v.Reason, v.Problem = Missing, "is required"
		case field.ErrorTypeDuplicate:
			v.Reason, v.Problem = Duplicate, "repeats an earlier item"
		case field.ErrorTypeForbidden:
			v.Problem = "is not allowed"
		}
		if detail, _, _ := strings.Cut(err.Detail, " (e.g. "); detail != "" {
			v.Problem += ": " + detail
		}
		violations = append(violations, v)
	}
	return violations
}

// resolvePath reads a path as Kubernetes prints it. A key may hold dots and brackets, so the
// object decides where each step ends.
func resolvePath(text string, value any) model.Path {
	if text == "<nil>" {
		return nil
	}
	var path model.Path
	for text != "" {
		step, rest := nextStep(text, value)
		if step == nil {
			return path.Child(model.ParsePath(text)...)
		}
		path = append(path, step)
		value = valueAt(value, step)
		text = strings.TrimPrefix(rest, ".")
	}
	return path
}

func nextStep(text string, value any) (step any, rest string) {
	if _, isList := value.([]any); isList {
		digits, rest, _ := strings.Cut(strings.TrimPrefix(text, "["), "]")
		if index, err := strconv.Atoi(digits); err == nil {
			return index, rest
		}
	}
	object, _ := value.(map[string]any)
	for end := len(text); end > 0; end-- {
		if end < len(text) && text[end] != '.' && text[end] != '[' {
			continue
		}
		key := text[:end]
		if key[0] == '[' && key[end-1] == ']' {
			key = key[1 : end-1]
		}
		if _, found := object[key]; found {
			return key, text[end:]
		}
	}
	return nil, text
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

// literal writes a schema's value as it would stand in YAML.
func literal(value any) string {
	if text, isText := value.(string); isText && text != "" {
		return text
	}
	return asJSON(value)
}
