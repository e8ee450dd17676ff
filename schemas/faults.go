package schemas

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// LegacyFields are the fields of an XRD's spec that only the scope LegacyCluster allows.
var LegacyFields = []string{"claimNames", "connectionSecretKeys"}

// XRDFaults returns the reasons for which the API server would refuse an XRD, or the CRDs that
// Crossplane derives from it. Their paths lead into the XRD.
func XRDFaults(xrd map[string]any, unknown []model.Path) []Violation {
	d := Define(xrd)
	faults := envelopeFaults(xrd, d, unknown)
	if slices.ContainsFunc(faults, stopsRules) || d == nil && len(faults) > 0 {
		return faults
	}
	if d == nil {
		return []Violation{{Path: model.Path{"spec"}, Reason: Invalid, Problem: "must name a group and a kind"}}
	}
	derived := d.versionFaults()
	if len(derived) == 0 {
		derived = slices.Concat(d.compositeFaults(), d.claimFaults())
	}
	for _, fault := range derived {
		explained := func(v Violation) bool { return fault.Path.HasPrefix(v.Path) && len(v.Path) > 1 }
		if !fault.dependsOn(unknown) && !slices.ContainsFunc(faults, explained) {
			faults = append(faults, fault)
		}
	}
	return sortViolations(faults)
}

// envelopeFaults judges the XRD as an object of its own kind.
func envelopeFaults(xrd map[string]any, d *Definition, unknown []model.Path) []Violation {
	t := Builtin(textAt(xrd, "apiVersion"), "CompositeResourceDefinition")
	if t == nil {
		return []Violation{{Path: model.Path{"apiVersion"}, Reason: Invalid, Problem: "must be apiextensions.crossplane.io/v1 or v2"}}
	}
	spec, _ := xrd["spec"].(map[string]any)
	if d == nil || d.Scope == LegacyCluster && !d.V2 {
		return t.Validate(xrd, unknown)
	}
	// Crossplane's own rules would point at the whole of spec for these.
	var faults []Violation
	xrd, spec = maps.Clone(xrd), maps.Clone(spec)
	for _, name := range LegacyFields {
		if spec[name] != nil {
			faults = append(faults, Violation{Path: model.Path{"spec", name}, Reason: Invalid, Problem: "needs a v1 XRD with the scope LegacyCluster"})
		}
		delete(spec, name)
	}
	xrd["spec"] = spec
	return append(faults, t.Validate(xrd, unknown)...)
}

// versionFaults finds what keeps Crossplane from deriving a CRD, or from reconciling its objects.
func (d *Definition) versionFaults() []Violation {
	var faults []Violation
	referenceable := 0
	for i, version := range d.Versions {
		at := model.Path{"spec", "versions", i}
		if version.Stored {
			referenceable++
		}
		switch {
		case version.Stored && referenceable > 1:
			faults = append(faults, Violation{Path: at.Child("referenceable"), Reason: Invalid, Problem: "may be true for only one version"})
		case version.Stored && !version.Served:
			faults = append(faults, Violation{Path: at.Child("served"), Reason: Invalid, Problem: "must be true for the referenceable version"})
		}
		at = at.Child("schema", "openAPIV3Schema")
		if schema, found := at.In(d.object); !found || schema == nil {
			faults = append(faults, Violation{Path: at, Reason: Missing, Problem: "is required"})
		} else {
			faults = append(faults, unreadable(at, schema)...)
		}
	}
	if referenceable == 0 {
		faults = append(faults, Violation{
			Path: model.Path{"spec", "versions", 0, "referenceable"}, Reason: Invalid, Problem: "must be true for one version, but is for none",
		})
	}
	return faults
}

// unreadable finds the keywords that Crossplane cannot decode, such as "required: true".
func unreadable(at model.Path, schema any) []Violation {
	if decode(schema, &extv1.JSONSchemaProps{}) == nil {
		return nil
	}
	keywords, isObject := schema.(map[string]any)
	if !isObject {
		return []Violation{{Path: at, Reason: WrongType, Problem: "must be a schema, which is an object"}}
	}
	var faults []Violation
	for keyword, value := range keywords {
		children, isObject := value.(map[string]any)
		switch {
		case isObject && keyword == "properties":
			for name, child := range children {
				faults = append(faults, unreadable(at.Child(keyword, name), child)...)
			}
		case isObject && (keyword == "items" || keyword == "additionalProperties"):
			faults = append(faults, unreadable(at.Child(keyword), value)...)
		case decode(map[string]any{keyword: value}, &extv1.JSONSchemaProps{}) != nil:
			faults = append(faults, Violation{Path: at.Child(keyword), Reason: WrongType, Problem: "holds a type of value that this keyword does not take"})
		}
	}
	return faults
}

func (d *Definition) compositeFaults() []Violation {
	crd, err := d.derive(false)
	if err != nil {
		return []Violation{{Path: model.Path{"spec"}, Reason: Invalid, Problem: "yields no CRD: " + err.Error()}}
	}
	faults := fromFieldErrors(inOwnTerms(crdErrors(crd)), d.object)
	for i, fault := range faults {
		switch {
		case slices.Equal(fault.Path, model.Path{"metadata", "name"}) && strings.Contains(fault.Problem, "spec.names.plural"):
			faults[i].Problem = fmt.Sprintf("must be %s.%s, the plural and the group", d.Plural, d.Group)
		case slices.Contains(fault.Path, "default") && slices.ContainsFunc(fault.Path, namesSecret):
			faults[i].Problem = "breaks the field's own schema"
		}
	}
	return faults
}

func namesSecret(step any) bool {
	key, _ := step.(string)
	return secret.Named(key)
}

// inOwnTerms undoes what the API server's internal form does to paths: it lifts out of the
// versions whatever is the same in all of them.
func inOwnTerms(errs field.ErrorList) field.ErrorList {
	lifted := strings.NewReplacer(
		"spec.validation.", "spec.versions[0].schema.",
		"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns",
		"spec.subresources", "spec.versions[0].subresources",
		".JSONPath", ".jsonPath",
	)
	for _, err := range errs {
		err.Field = lifted.Replace(err.Field)
		err.Detail, _, _ = strings.Cut(withoutSecrets(err.Detail, err.BadValue, false), "\n")
		err.Detail = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(err.Detail), "in body"))
	}
	return slices.DeleteFunc(errs, func(err *field.Error) bool {
		// Only the newest servers mind a fractional bound on an integer.
		return err.Field == "spec.version" || strings.HasPrefix(err.Field, "status.") || strings.Contains(err.Detail, "boundary value")
	})
}

// claimFaults looks only at the names, since the claim's schema is the composite's.
func (d *Definition) claimFaults() []Violation {
	if valueAt(d.object, "spec", "claimNames") == nil || d.Scope != LegacyCluster {
		return nil
	}
	crd, err := d.derive(true)
	if err != nil {
		return []Violation{{Path: model.Path{"spec", "claimNames"}, Reason: Invalid, Problem: "must differ from spec.names"}}
	}
	for i := range crd.Spec.Versions {
		crd.Spec.Versions[i].Schema = nil
	}
	var errs field.ErrorList
	for _, err := range crdErrors(crd) {
		if name, found := strings.CutPrefix(err.Field, "spec.names."); found {
			err.Field = "spec.claimNames." + name
			errs = append(errs, err)
		}
	}
	return fromFieldErrors(errs, d.object)
}

func crdErrors(crd *extv1.CustomResourceDefinition) field.ErrorList {
	// The owner is the XRD, which has no UID until it is stored.
	crd.OwnerReferences = nil
	extv1.SetObjectDefaults_CustomResourceDefinition(crd)
	var internal apiextensions.CustomResourceDefinition
	if err := extv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(crd, &internal, nil); err != nil {
		return field.ErrorList{field.Invalid(field.NewPath("spec"), nil, err.Error())}
	}
	return validation.ValidateCustomResourceDefinition(context.Background(), &internal)
}
