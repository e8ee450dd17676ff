// Package function says what a composition function is to the pipeline, and has the helpers for
// the objects that functions exchange. Its subpackages are the
// built-in functions and the client of all others.
//
// A Request and a Response are function-sdk-go's RunFunctionRequest and RunFunctionResponse, field
// for field, but hold objects as plain values in place of protobuf Structs. A simulation makes
// thousands of calls, and only those that leave the process should pay for the conversion.
package function

import (
	"context"
	"encoding/base64"
	"maps"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
)

// Well-known keys of the pipeline's context.
const (
	EnvironmentKey    = "apiextensions.crossplane.io/environment"
	ExtraResourcesKey = "apiextensions.crossplane.io/extra-resources"
)

// An Object holds nil, bool, string, int64, float64, []any and Object, with whole numbers as
// int64. Objects are shared between passes and goroutines: copy one before changing it.
type Object = map[string]any

// A Function is one step of a pipeline, bound to its input. It is safe for concurrent use.
type Function interface {
	// Run changes nothing in the request. A *Failure stands for a fatal result.
	Run(ctx context.Context, request *Request) (*Response, *Failure)
}

// A Resource is an XR or a composed resource, observed or desired.
type Resource struct {
	Object            Object
	ConnectionDetails map[string][]byte
	// Ready, Origin and Readiness are set on desired resources only.
	Ready     fnv1.Ready
	Origin    Origin
	Readiness Readiness
}

// A State is an XR and its composed resources, by composition resource name.
type State struct {
	Composite Resource
	Resources map[string]Resource
}

// A Request is what a step is given.
type Request struct {
	Observed, Desired State
	Context           Object
	// Required and Extra answer the requirements, by name. Extra is the field that Crossplane v1
	// knows. A name that maps to nil matched nothing.
	Required, Extra map[string][]Object
	Schemas         map[string]Object
	Credentials     map[string]map[string][]byte
	// UnknownEnvironment returns what stands in for the EnvironmentConfigs that are absent. If it is
	// nil, their absence is a failure.
	UnknownEnvironment func() Object
	// Seed decides what the random and time functions of templates return.
	Seed uint64
	// ReverseMaps decides the order of keys and values in templates.
	ReverseMaps bool
}

// A Response is what a step returns.
type Response struct {
	Desired      State
	Context      Object
	Requirements *fnv1.Requirements
	Results      []Result
	Conditions   []*fnv1.Condition
	Trace        Trace
}

// Respond starts a response that passes on the request's desired state and context. Its map of
// resources is its own; the objects and the context are shared.
func (r *Request) Respond() *Response {
	resources := make(map[string]Resource, max(len(r.Desired.Resources), len(r.Observed.Resources)))
	maps.Copy(resources, r.Desired.Resources)
	return &Response{Desired: State{r.Desired.Composite, resources}, Context: r.Context}
}

// SetContext sets one key in a copy of the context.
func (r *Response) SetContext(key string, value any) {
	r.Context = With(r.Context, key, value)
}

// AddConnectionDetails gives the XR details whose values are in base64.
func (r *Response) AddConnectionDetails(data Object) {
	details := map[string][]byte{}
	maps.Copy(details, r.Desired.Composite.ConnectionDetails)
	for key, value := range data {
		text, isText := value.(string)
		if !isText {
			// One value that is no string costs the real function all the others.
			return
		}
		details[key], _ = base64.StdEncoding.DecodeString(text)
	}
	r.Desired.Composite.ConnectionDetails = details
}

// Selector asks for the object with a name, or without a name for those with some labels. The namespace may be "".
func Selector(apiVersion, kind, namespace, name string, labels map[string]string) *fnv1.ResourceSelector {
	selector := &fnv1.ResourceSelector{ApiVersion: apiVersion, Kind: kind, Match: &fnv1.ResourceSelector_MatchName{MatchName: name}}
	if name == "" {
		selector.Match = &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: labels}}
	}
	if namespace != "" {
		selector.Namespace = &namespace
	}
	return selector
}

// Capabilities lists what the pipeline tells functions that it supports.
func Capabilities() []fnv1.Capability {
	return []fnv1.Capability{
		fnv1.Capability_CAPABILITY_CAPABILITIES,
		fnv1.Capability_CAPABILITY_REQUIRED_RESOURCES,
		fnv1.Capability_CAPABILITY_CREDENTIALS,
		fnv1.Capability_CAPABILITY_CONDITIONS,
		fnv1.Capability_CAPABILITY_REQUIRED_SCHEMAS,
	}
}

// IsSystemCondition reports whether only Crossplane may set a type of condition.
func IsSystemCondition(conditionType string) bool {
	return conditionType == "Ready" || conditionType == "Synced" || conditionType == "Healthy" || conditionType == "UpToDate"
}
