package function

import (
	"errors"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"
)

// Message returns the request as a real function receives it, with an input that may be nil.
func (r *Request) Message(input Object) (*fnv1.RunFunctionRequest, error) {
	var e encoder
	message := &fnv1.RunFunctionRequest{
		Meta:              &fnv1.RequestMeta{Capabilities: Capabilities()},
		Observed:          e.state(r.Observed),
		Desired:           e.state(r.Desired),
		Input:             e.object(input),
		Context:           e.object(Shallow(r.Context)),
		RequiredResources: MapValues(r.Required, e.list),
		ExtraResources:    MapValues(r.Extra, e.list),
		RequiredSchemas:   MapValues(r.Schemas, func(schema Object) *fnv1.Schema { return &fnv1.Schema{OpenapiV3: e.object(schema)} }),
		Credentials: MapValues(r.Credentials, func(data map[string][]byte) *fnv1.Credentials {
			return &fnv1.Credentials{Source: &fnv1.Credentials_CredentialData{CredentialData: &fnv1.CredentialData{Data: data}}}
		}),
	}
	return message, e.err
}

// FromStruct returns the object that a protobuf Struct holds, or nil for none.
func FromStruct(message *structpb.Struct) Object {
	if message == nil {
		return nil
	}
	return Copy(message.AsMap())
}

type encoder struct{ err error }

func (e *encoder) object(object Object) *structpb.Struct {
	if object == nil {
		return nil
	}
	message, err := structpb.NewStruct(object)
	e.err = errors.Join(e.err, err)
	return message
}

func (e *encoder) resource(resource Resource) *fnv1.Resource {
	return &fnv1.Resource{Resource: e.object(resource.Object), ConnectionDetails: resource.ConnectionDetails, Ready: resource.Ready}
}

func (e *encoder) state(state State) *fnv1.State {
	message := &fnv1.State{Resources: MapValues(state.Resources, e.resource)}
	if state.Composite.Object != nil || state.Composite.Ready != fnv1.Ready_READY_UNSPECIFIED || state.Composite.ConnectionDetails != nil {
		message.Composite = e.resource(state.Composite)
	}
	return message
}

func (e *encoder) list(objects []Object) *fnv1.Resources {
	message := &fnv1.Resources{}
	for _, object := range objects {
		message.Items = append(message.Items, &fnv1.Resource{Resource: e.object(object)})
	}
	return message
}

// MapValues returns a map with each value converted.
func MapValues[From, To any](entries map[string]From, convert func(From) To) map[string]To {
	converted := make(map[string]To, len(entries))
	for name, entry := range entries {
		converted[name] = convert(entry)
	}
	return converted
}
