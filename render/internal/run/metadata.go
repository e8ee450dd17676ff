package run

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// The metadata that Crossplane adds.
const (
	NameAnnotation      = "crossplane.io/composition-resource-name"
	CompositeLabel      = "crossplane.io/composite"
	ClaimNameLabel      = "crossplane.io/claim-name"
	claimNamespaceLabel = "crossplane.io/claim-namespace"
)

// namespaceOverridden is the reason of the one result that comes from Crossplane and not from a step.
const namespaceOverridden = "NamespaceOverridden"

// inherited is the metadata that an XR puts on each of its resources.
type inherited struct {
	namespace, prefix, uid string
	labels, owner          function.Object
	allowUnnamed           bool
}

func inheritedFrom(xr function.Object) inherited {
	labels := function.Get[function.Object](xr, "metadata", "labels")
	s := inherited{
		namespace: function.Text(xr, "metadata", "namespace"), prefix: function.Text(labels, CompositeLabel) + "-", uid: function.Text(xr, "metadata", "uid"),
		labels: function.Object{CompositeLabel: labels[CompositeLabel]},
	}
	if function.Text(labels, ClaimNameLabel) != "" && function.Text(labels, claimNamespaceLabel) != "" {
		s.labels[ClaimNameLabel] = labels[ClaimNameLabel]
		s.labels[claimNamespaceLabel] = labels[claimNamespaceLabel]
	}
	s.owner = function.Object{
		"apiVersion": xr["apiVersion"], "kind": xr["kind"], "name": function.Text(xr, "metadata", "name"), "uid": s.uid,
		"controller": true, "blockOwnerDeletion": true,
	}
	return s
}

// compose turns what the functions desire into what Crossplane applies.
func (o *Output) compose(in *Input, xr function.Object, desired map[string]function.Resource) ([]Composed, *function.Failure) {
	s := inheritedFrom(xr)
	s.allowUnnamed = in.AllowUnnamed
	resources := make([]Composed, 0, len(desired))
	for _, name := range slices.Sorted(maps.Keys(desired)) {
		d := desired[name]
		metadata := function.Shallow(function.Get[function.Object](d.Object, "metadata"))
		r := Composed{
			Name: name, Object: function.With(d.Object, "metadata", metadata), Written: d.Object,
			Ready: d.Ready == fnv1.Ready_READY_TRUE, Origin: d.Origin, Readiness: d.Readiness,
		}
		if observed, exists := in.Observed[name]; exists {
			for _, key := range []string{"namespace", "name", "generateName"} {
				delete(metadata, key)
				if function.Text(observed.Object, "metadata", key) != "" {
					metadata[key] = function.Text(observed.Object, "metadata", key)
				}
			}
		}
		o.place(s.namespace, r, metadata)
		if failure := s.apply(r, metadata); failure != nil {
			failure.Step, failure.Resource = d.Origin.Step, name
			return nil, failure
		}
		resources = append(resources, r)
	}
	return resources, nil
}

// place puts a resource into its XR's namespace.
func (o *Output) place(namespace string, r Composed, metadata function.Object) {
	written := function.Text(metadata, "namespace")
	if namespace == "" || written == namespace {
		return
	}
	if written != "" {
		o.Results = append(o.Results, function.Result{
			Warning: true, Reason: namespaceOverridden, Location: r.Origin.Source.Location,
			Message: fmt.Sprintf("cannot create composed resource %q in namespace %q, using XR namespace %q instead", r.Name, written, namespace),
		})
	}
	metadata["namespace"] = namespace
}

func (s inherited) apply(r Composed, metadata function.Object) *function.Failure {
	if r.Name == "" && !s.allowUnnamed {
		return function.Failf(function.NameMissing, r.Origin.Name, "a composed resource has an empty composition resource name").About(function.Text(r.Object, "kind"))
	}
	if r.Name != "" {
		metadata["annotations"] = withStrings(metadata["annotations"], function.Object{NameAnnotation: r.Name})
	}
	metadata["labels"] = withStrings(metadata["labels"], s.labels)
	if failure := s.own(r, metadata); failure != nil {
		return failure
	}
	if function.Text(metadata, "name") == "" {
		if function.Text(metadata, "generateName") == "" {
			metadata["generateName"] = s.prefix
		}
		metadata["name"] = childName(function.Text(metadata, "generateName"), s.uid, r.Name)
	}
	name := function.Text(metadata, "name")
	if strings.HasPrefix(function.Text(r.Object, "apiVersion"), "rbac.authorization.k8s.io/") {
		name = strings.ReplaceAll(name, ":", "")
	}
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return function.Failf(function.Failed, r.Origin.Source.Locate(model.Path{"metadata", "name"}),
			"cannot apply composed resource %q because it has an invalid name %q. Must be a valid RFC 1123 subdomain name.", r.Name, metadata["name"])
	}
	return nil
}

func (s inherited) own(r Composed, metadata function.Object) *function.Failure {
	var owners []any
	for _, owner := range function.Objects(metadata, "ownerReferences") {
		switch {
		case owner["uid"] == s.uid:
		case owner["controller"] == true:
			return function.Failf(function.Failed, r.Origin.Source.Locate(model.Path{"metadata", "ownerReferences"}),
				"cannot render metadata for composed resource %q: cannot set controller reference: %s is already controlled by %s %s (UID %s)",
				r.Name, function.Text(metadata, "name"), function.Text(owner, "kind"), function.Text(owner, "name"), function.Text(owner, "uid"))
		default:
			owners = append(owners, owner)
		}
	}
	metadata["ownerReferences"] = append(owners, s.owner)
	return nil
}

// withStrings adds to labels or annotations. As in Crossplane, one value that is not a string
// loses all that were written.
func withStrings(written any, added function.Object) function.Object {
	existing, _ := written.(function.Object)
	merged := make(function.Object, len(existing)+len(added))
	for key, value := range existing {
		switch value.(type) {
		case string:
			merged[key] = value
		case nil:
			merged[key] = ""
		default:
			return maps.Clone(added)
		}
	}
	maps.Copy(merged, added)
	return merged
}

// childName is the same on every pass, and fits in a label.
func childName(prefix, uid, resource string) string {
	sum := sha256.Sum256([]byte(uid + resource))
	suffix := hex.EncodeToString(sum[:6])
	prefix = strings.TrimSuffix(prefix, "-")
	return prefix[:min(len(prefix), validation.DNS1123LabelMaxLength-len(suffix)-1)] + "-" + suffix
}
