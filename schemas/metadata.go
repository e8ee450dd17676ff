package schemas

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"
	utilvalidation "k8s.io/apimachinery/pkg/util/validation"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// freelyNamedGroups hold the native kinds whose names need not be DNS subdomains.
var freelyNamedGroups = []string{
	"rbac.authorization.k8s.io", "certificates.k8s.io", "apiregistration.k8s.io", "policy", "networking.k8s.io",
}

// checkMetadata judges what no CRD's schema describes. A missing name is no fault: Crossplane and
// generateName supply one.
func (t *Type) checkMetadata(object map[string]any) []Violation {
	metadata, isObject := object["metadata"].(map[string]any)
	if !isObject {
		return nil
	}
	stored, unknownFields := objectMeta().admit(metadata)
	violations := slices.Concat(objectMeta().checkValues(stored), t.checkName(stored), checkQualifiedNames(stored))
	violations = append(violations, outsideWrongTypes(unknownFields, violations)...)
	for i := range violations {
		violations[i].Path = model.Path{"metadata"}.Child(violations[i].Path...)
	}
	return violations
}

func (t *Type) checkName(metadata map[string]any) []Violation {
	var violations []Violation
	if namespace := textAt(metadata, "namespace"); namespace != "" && t.Scope == Namespaced {
		violations = malformed(model.Path{"namespace"}, "is no valid namespace", validation.ValidateNamespaceName(namespace, false))
	}
	group, _ := SplitAPIVersion(t.APIVersion)
	name := textAt(metadata, "name")
	check := validation.NameIsDNSSubdomain
	if name == "" || t.native && slices.Contains(freelyNamedGroups, group) {
		return violations
	}
	if t.native && (t.Kind == "Namespace" || t.Kind == "Service") {
		check = validation.NameIsDNSLabel
	}
	return append(violations, malformed(model.Path{"name"}, "is no valid name", check(name, false))...)
}

func checkQualifiedNames(metadata map[string]any) []Violation {
	var violations []Violation
	labels, _ := metadata["labels"].(map[string]any)
	for key, value := range labels {
		path := model.Path{"labels", key}
		text, _ := value.(string)
		violations = slices.Concat(violations,
			malformed(path, "has no valid key", utilvalidation.IsQualifiedName(key)),
			malformed(path, "is no valid label value", utilvalidation.IsValidLabelValue(text)))
	}
	annotations, _ := metadata["annotations"].(map[string]any)
	for key := range annotations {
		faults := utilvalidation.IsQualifiedName(strings.ToLower(key))
		violations = append(violations, malformed(model.Path{"annotations", key}, "has no valid key", faults)...)
	}
	for i := range listAt(metadata, "finalizers") {
		faults := utilvalidation.IsQualifiedName(textAt(metadata, "finalizers", i))
		violations = append(violations, malformed(model.Path{"finalizers", i}, "is no valid finalizer", faults)...)
	}
	return violations
}

// malformed keeps the first of Kubernetes' own explanations, less its examples and its expression.
func malformed(path model.Path, problem string, faults []string) []Violation {
	if len(faults) == 0 {
		return nil
	}
	explanation, _, _ := strings.Cut(faults[0], " (e.g. ")
	return []Violation{{Path: path, Reason: Malformed, Problem: problem + ": " + explanation}}
}
