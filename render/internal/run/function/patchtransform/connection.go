package patchtransform

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A detail is one of the XR's connection details. Its value is nil while it is not known.
type detail struct {
	function.Detail
	value func(observed function.Resource) []byte
}

func (c *compiler) detail(in detailInput, path model.Path) detail {
	if c.defaults {
		in = withImpliedFields(in)
	}
	d := detail{Detail: function.Detail{Name: in.Name, Location: c.Locate(path.Child("fromConnectionSecretKey")...)}}
	if in.Type == "" {
		c.required(path.Child("type"), "connection detail type is required")
	}
	if in.Name == "" {
		c.required(path.Child("name"), "name is required")
	}
	switch in.Type {
	case "FromValue":
		value := []byte(need(c, in.Value, path.Child("value"), "value connection detail requires a value"))
		d.value = func(function.Resource) []byte { return value }
	case "FromConnectionSecretKey":
		key := need(c, in.SecretKey, path.Child("fromConnectionSecretKey"), "from connection secret key connection detail requires a key")
		d.SecretKey = key
		d.value = func(observed function.Resource) []byte { return observed.ConnectionDetails[key] }
	case "FromFieldPath":
		field := function.ParsePath(need(c, in.FromFieldPath, path.Child("fromFieldPath"), "from field path connection detail requires a field path"))
		d.value = func(observed function.Resource) []byte {
			value, err := field.Get(observed.Object)
			if err != nil {
				return nil
			}
			content, _ := textOrJSON(value)
			return content
		}
	default:
		c.invalid(path.Child("type"), in.Type, "unknown connection detail type")
	}
	return d
}

func withImpliedFields(in detailInput) detailInput {
	switch {
	case in.Type != "":
	case in.Value != nil:
		in.Type = "FromValue"
	case in.SecretKey == nil && in.FromFieldPath != nil:
		in.Type = "FromFieldPath"
	default:
		in.Type = "FromConnectionSecretKey"
	}
	if in.Type == "FromConnectionSecretKey" && in.SecretKey != nil {
		in.Name = cmp.Or(in.Name, *in.SecretKey)
	}
	return in
}

// A secretRef names the Secret that holds the connection details of a v2 XR, for which Crossplane
// itself writes none.
type secretRef struct {
	name, namespace string
	patches         []*patch
	location        model.Location
}

func (c *compiler) secretRef(in input) secretRef {
	const key = "writeConnectionSecretToRef"
	ref := secretRef{name: in.Secret.Name, namespace: in.Secret.Namespace, location: c.Locate(key)}
	for i, written := range in.Secret.Patches {
		// The real function does not validate these patches.
		late := &compiler{Config: c.Config}
		p := late.patch(written, model.Path{key, "patches", i}, function.ResourceSides)
		if late.failure != nil {
			p.broken = errors.New(late.failure.Message)
		}
		ref.patches = append(ref.patches, p)
	}
	return ref
}

// resolve returns the Secret's name and namespace as an object.
func (s secretRef) resolve(xr function.Object) (function.Object, *function.Failure) {
	const doing = "cannot compose connection secret: cannot generate connection secret reference: cannot apply connection secret patches"
	ref := function.Object{"name": s.name, "namespace": s.namespace}
	if own := function.Get[function.Object](xr, "spec", "writeConnectionSecretToRef"); own != nil {
		ref = function.Copy(own)
	} else if s.name == "" && s.namespace == "" {
		ref["name"] = function.Text(xr, "metadata", "name") + "-connection"
		ref["namespace"] = function.Text(xr, "metadata", "namespace")
	}
	for i, p := range s.patches {
		if p.From != function.Composite {
			return nil, function.Failf(function.Failed, p.Location, "%s: unsupported patch type %s at index %d", doing, p.Type, i)
		}
		if err := p.apply(xr, ref, true); err != nil && (p.Required || p.Combine) {
			return nil, p.failure(err, fmt.Sprintf("%s: cannot apply patch type %s at index %d", doing, p.Type, i))
		}
	}
	return ref, nil
}

func (r *run) composeSecret() *function.Failure {
	xr := r.request.Observed.Composite.Object
	details := r.response.Desired.Composite.ConnectionDetails
	if _, modern := function.Get[function.Object](xr, "spec")["crossplane"]; !modern || len(details) == 0 {
		return nil
	}
	ref, failure := r.secret.resolve(xr)
	if failure != nil {
		return failure
	}
	metadata, data := function.Object{}, function.Object{}
	setText(metadata, "name", function.Text(ref, "name"))
	setText(metadata, "namespace", function.Text(ref, "namespace"))
	for key, value := range details {
		data[key] = base64.StdEncoding.EncodeToString(value)
	}
	at := r.secret.location
	r.response.Desired.Resources[function.Text(xr, "metadata", "name")+"-connection-secret"] = function.Resource{
		Object: function.Object{
			"apiVersion": "v1", "kind": "Secret", "type": "connection.crossplane.io/v1alpha1",
			"metadata": metadata, "data": data,
		},
		Ready:     fnv1.Ready_READY_TRUE,
		Origin:    function.Origin{Step: r.config.Step, Source: model.Source{Location: at}, Name: at},
		Readiness: function.Readiness{Method: function.ByFunction, Location: at},
	}
	return nil
}

// setText sets a field, or removes it for the empty string, as Kubernetes' accessors do.
func setText(object function.Object, key, text string) {
	if text == "" {
		delete(object, key)
	} else {
		object[key] = text
	}
}
