package schemas

import (
	"encoding/json"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xcrd"
	xpv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// RemovedFields are the fields of an XR's or claim's spec that Crossplane v1 has and v2 lacks.
// Nothing says which of the two a v1 XRD is for, so its types accept them.
var RemovedFields = []string{"publishConnectionDetailsTo", "environmentConfigRefs"}

// derive returns the CRD that Crossplane creates for an XRD's composite or claim.
func (d *Definition) derive(claim bool) (*extv1.CustomResourceDefinition, error) {
	var xrd xpv1.CompositeResourceDefinition
	if err := decode(d.object, &xrd); err != nil {
		return nil, err
	}
	xrd.Spec.Scope = new(xpv1.CompositeResourceScope(d.Scope))
	build := xcrd.ForCompositeResource
	if claim {
		build = xcrd.ForCompositeResourceClaim
	}
	crd, err := build(&xrd)
	if err != nil || d.Scope != LegacyCluster {
		return crd, err
	}
	for _, version := range crd.Spec.Versions {
		fields := version.Schema.OpenAPIV3Schema.Properties["spec"].Properties
		for _, name := range RemovedFields {
			if _, declared := fields[name]; !declared {
				fields[name] = extv1.JSONSchemaProps{XPreserveUnknownFields: new(true)}
			}
		}
	}
	return crd, nil
}

func decode(value, into any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}
