package gotemplating

import (
	"encoding/base64"
	"sync"
	"text/template"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

var capabilities = sync.OnceValue(func() (names []any) {
	for _, capability := range function.Capabilities() {
		names = append(names, capability.String())
	}
	return names
})

// data returns the request as protobuf's JSON has it, which leaves out the empty maps.
func (f *Function) data(request *function.Request, copied bool) function.Object {
	data := function.Object{
		"meta":     function.Object{"tag": f.config.Step, "capabilities": capabilities()},
		"observed": stateData(request.Observed),
		"desired":  stateData(request.Desired),
		"context":  function.Shallow(request.Context),
	}
	if f.config.Input != nil {
		data["input"] = f.config.Input.Value
	}
	setEach(data, "requiredResources", request.Required, itemsData)
	setEach(data, "extraResources", request.Required, itemsData)
	setEach(data, "extraResources", request.Extra, itemsData)
	setEach(data, "credentials", request.Credentials, func(secret map[string][]byte) any {
		credential := function.Object{}
		setEach(credential, "data", secret, encoded)
		return function.Object{"credentialData": credential}
	})
	setEach(data, "requiredSchemas", request.Schemas, func(schema function.Object) any {
		if schema == nil {
			return function.Object{}
		}
		return function.Object{"openapiV3": schema}
	})
	if copied {
		return function.Copy(data)
	}
	return data
}

func setEach[T any](object function.Object, key string, entries map[string]T, convert func(T) any) {
	if len(entries) > 0 {
		object[key] = function.MapValues(entries, convert)
	}
}

func encoded(value []byte) any { return base64.StdEncoding.EncodeToString(value) }

func stateData(state function.State) function.Object {
	data := function.Object{}
	if state.Composite.Object != nil {
		data["composite"] = resourceData(state.Composite)
	}
	setEach(data, "resources", state.Resources, resourceData)
	return data
}

func resourceData(resource function.Resource) any {
	data := function.Object{"resource": resource.Object}
	setEach(data, "connectionDetails", resource.ConnectionDetails, encoded)
	if resource.Ready != fnv1.Ready_READY_UNSPECIFIED {
		data["ready"] = resource.Ready.String()
	}
	return data
}

func itemsData(objects []function.Object) any {
	if len(objects) == 0 {
		return function.Object{}
	}
	items := make([]any, len(objects))
	for i, object := range objects {
		items[i] = function.Object{"resource": object}
	}
	return function.Object{"items": items}
}

// accessors returns the functions that read the request.
func (m *machine) accessors() template.FuncMap {
	type object = function.Object
	return template.FuncMap{
		"getCompositeResource": func(data object) object {
			return read[object](m, data, "observed", "composite", "resource")
		},
		"getComposedResource": func(data object, name string) object {
			return read[object](m, data, "observed", "resources", name, "resource")
		},
		"getComposedConnectionDetails": func(data object, name string) object {
			return read[object](m, data, "observed", "resources", name, "connectionDetails")
		},
		"getExtraResources": func(data object, name string) []any {
			if items := read[[]any](m, data, "requiredResources", name, "items"); items != nil {
				return items
			}
			return read[[]any](m, data, "extraResources", name, "items")
		},
		"getExtraResourcesFromContext": func(data object, name string) []any {
			return read[[]any](m, data, "context", function.ExtraResourcesKey, name, "items")
		},
	}
}

// read returns a copy where the template could tell the difference.
func read[T any](m *machine, data function.Object, keys ...string) T {
	value := function.Get[T](data, keys...)
	if m.mutates {
		m.charge(value)
		return function.Copy(value)
	}
	return value
}

func credentialData(data function.Object, name string) map[string][]byte {
	var decoded map[string][]byte
	for key, value := range function.Get[function.Object](data, "credentials", name, "credentialData", "data") {
		if decoded == nil {
			decoded = map[string][]byte{}
		}
		text, _ := value.(string)
		decoded[key], _ = base64.StdEncoding.DecodeString(text)
	}
	return decoded
}

// A word is no plain string, so that a string function refuses it, as it does Crossplane's types.
type word string

// A condition has the fields of Crossplane's.
type condition struct {
	Type               word        `json:"type"`
	Status             word        `json:"status"`
	LastTransitionTime metav1.Time `json:"lastTransitionTime"`
	Reason             word        `json:"reason"`
	Message            string      `json:"message,omitempty"`
	ObservedGeneration int64       `json:"observedGeneration,omitempty"`
}

// resourceCondition takes an object, or the entry of a state that holds one.
func resourceCondition(conditionType string, object function.Object) condition {
	if inner := function.Get[function.Object](object, "resource"); inner["status"] != nil {
		object = inner
	}
	found := function.Condition(object, conditionType)
	if found == nil {
		return condition{Type: word(conditionType), Status: "Unknown"}
	}
	changed, _ := time.Parse(time.RFC3339, function.Text(found, "lastTransitionTime"))
	return condition{
		Type:               word(conditionType),
		Status:             word(function.Text(found, "status")),
		LastTransitionTime: metav1.NewTime(changed),
		Reason:             word(function.Text(found, "reason")),
		Message:            function.Text(found, "message"),
		ObservedGeneration: function.Get[int64](found, "observedGeneration"),
	}
}
