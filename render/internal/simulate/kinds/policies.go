package kinds

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// Policies say what a provider may do with a managed resource's external resource.
type Policies struct{ Creates, Updates, Deletes bool }

// PoliciesOf reads an object's management and deletion policies. One without any allows all.
func PoliciesOf(object function.Object) Policies {
	spec := function.Get[function.Object](object, "spec")
	// provider-kubernetes had a field of its own before Crossplane did.
	switch spec["managementPolicy"] {
	case "Observe", "ObserveOnly":
		return Policies{}
	case "ObserveCreateUpdate":
		return Policies{Creates: true, Updates: true}
	case "ObserveDelete":
		return Policies{Deletes: true}
	}
	actions, given := spec["managementPolicies"].([]any)
	if !given || slices.Contains(actions, any("*")) {
		// A namespaced managed resource has no deletion policy.
		orphans := spec["deletionPolicy"] == "Orphan" && !strings.Contains(function.Text(object, "apiVersion"), ".m.")
		return Policies{Creates: true, Updates: true, Deletes: !orphans}
	}
	// A list of actions overrides the deletion policy.
	allows := func(action any) bool { return slices.Contains(actions, action) }
	return Policies{Creates: allows("Create"), Updates: allows("Update"), Deletes: allows("Delete")}
}

// ObserveOnly reports whether the external resource is only read.
func (p Policies) ObserveOnly() bool { return p == Policies{} }

// Family returns a group or a type without the label that tells a provider's namespaced kinds from
// its cluster-scoped ones.
func Family(group string) string { return strings.Replace(group, ".m.", ".", 1) }
