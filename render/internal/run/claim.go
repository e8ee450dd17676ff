package run

import (
	"cmp"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// Claimed returns the XR of a kind that Crossplane makes for a claim, with a suffix in place of
// the random end of its name.
func Claimed(claim function.Object, kind, suffix string) function.Object {
	name, namespace := function.Text(claim, "metadata", "name"), cmp.Or(function.Text(claim, "metadata", "namespace"), "default")
	metadata := function.Object{
		"name": name + "-" + suffix, "generateName": name + "-",
		"labels": withStrings(function.Get[any](claim, "metadata", "labels"), function.Object{ClaimNameLabel: name, claimNamespaceLabel: namespace}),
	}
	if annotations := function.Get[function.Object](claim, "metadata", "annotations"); annotations != nil {
		metadata["annotations"] = annotations
	}
	spec := function.Shallow(function.Get[function.Object](claim, "spec"))
	if bound := function.Text(spec, "resourceRef", "name"); bound != "" {
		metadata["name"] = bound
	}
	for _, own := range []string{"writeConnectionSecretToRef", "publishConnectionDetailsTo", "compositeDeletePolicy", "resourceRef"} {
		delete(spec, own)
	}
	spec["claimRef"] = function.Object{"apiVersion": claim["apiVersion"], "kind": claim["kind"], "name": name, "namespace": namespace}
	return function.Object{"apiVersion": claim["apiVersion"], "kind": kind, "metadata": metadata, "spec": spec}
}
