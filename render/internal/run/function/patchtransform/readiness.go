package patchtransform

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

type check struct {
	function.ReadinessCheck
	field function.Path
	// floats is set in the function, which sees no number as an integer.
	floats bool
}

func (c *compiler) check(in checkInput, path model.Path) check {
	k := check{floats: !c.Legacy}
	k.Type, k.Location = in.Type, c.Locate(path...)
	switch in.Type {
	case "None":
		return k
	case "MatchCondition":
		k.Condition, k.Want = c.condition(in, path.Child("matchCondition"))
		return k
	case "MatchString":
		k.Want = need(c, in.MatchString, path.Child("matchString"), "cannot be nil for type MatchString")
	case "MatchInteger":
		k.Want = need(c, in.MatchInteger, path.Child("matchInteger"), "cannot be nil for type MatchInteger")
	case "MatchTrue", "MatchFalse":
		k.Want = in.Type == "MatchTrue"
	case "NonEmpty":
	default:
		c.invalid(path.Child("type"), in.Type, "unknown readiness check type")
	}
	at := path.Child("fieldPath")
	k.Field = function.FieldPath{Path: need(c, in.FieldPath, at, "cannot be empty"), Location: c.Locate(at...)}
	k.field = function.ParsePath(k.Field.Path)
	return k
}

func (c *compiler) condition(in checkInput, path model.Path) (conditionType, status string) {
	if in.MatchCondition == nil {
		// The real function lets this pass, and crashes once the resource exists.
		if !c.Legacy {
			c.required(path, "cannot be nil for type MatchCondition")
		}
		return "Ready", "True"
	}
	conditionType, status = c.orDefault(in.MatchCondition.Type, "Ready"), c.orDefault(in.MatchCondition.Status, "True")
	if conditionType == "" {
		c.required(path.Child("type"), "cannot be empty for type MatchCondition")
	}
	if status == "" {
		c.required(path.Child("status"), "cannot be empty for type MatchCondition")
	}
	return conditionType, status
}

// readiness judges an observed object, which is nil for a resource that does not exist yet.
func (t *template) readiness(observed function.Object) (bool, function.Readiness, error) {
	if len(t.checks) == 0 {
		ready := function.Condition(observed, "Ready")["status"] == "True"
		return ready, function.Readiness{Method: function.ByReadyCondition, Location: t.Location}, nil
	}
	how := function.Readiness{Method: function.ByChecks, Location: t.checks[0].Location, Checks: t.Checks}
	if observed == nil {
		return false, how, nil
	}
	for i, k := range t.checks {
		passed, err := k.passes(observed)
		if passed {
			continue
		}
		how.Location = k.Location
		if err == nil || fieldpath.IsNotFound(err) {
			return false, how, nil
		}
		return false, how, fmt.Errorf("cannot run readiness check at index %d: %w", i, err)
	}
	return true, how, nil
}

func (k check) passes(observed function.Object) (bool, error) {
	switch k.Type {
	case "None":
		return true, nil
	case "MatchCondition":
		status := function.Text(function.Condition(observed, k.Condition), "status")
		return cmp.Or(status, "Unknown") == k.Want, nil
	}
	value, err := k.field.Get(observed)
	if err != nil || k.Type == "NonEmpty" {
		return err == nil, err
	}
	if reflect.TypeOf(value) != reflect.TypeOf(k.Want) || k.Type == "MatchInteger" && k.floats {
		wanted := map[string]string{"MatchString": "string", "MatchInteger": "(int64) number"}[k.Type]
		return false, fmt.Errorf("%s: not a %s", k.field, cmp.Or(wanted, "bool"))
	}
	return value == k.Want, nil
}
