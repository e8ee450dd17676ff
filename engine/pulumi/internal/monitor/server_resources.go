package monitor

import (
	"context"
	"errors"
	"slices"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
)

func (s *server) RegisterResource(ctx context.Context, request *rpc.RegisterResourceRequest) (*rpc.RegisterResourceResponse, error) {
	r, err := s.registration(ctx, request)
	if err != nil {
		s.monitor.logError(err.Error())
		return nil, err
	}
	if err := s.register(ctx, r); err != nil {
		return nil, err
	}
	response := &rpc.RegisterResourceResponse{Urn: r.URN}
	if r.Custom {
		response.Id, _ = r.Result.ID().(string)
	}
	if r.Remote {
		response.PropertyDependencies = map[string]*rpc.RegisterResourceResponse_PropertyDependencies{}
		for name := range s.declared(r.Type).Fields() {
			response.PropertyDependencies[name] = &rpc.RegisterResourceResponse_PropertyDependencies{Urns: []string{r.URN}}
		}
		for name, urns := range r.OutputDependencies {
			response.PropertyDependencies[name] = &rpc.RegisterResourceResponse_PropertyDependencies{Urns: urns}
		}
	}
	response.Object, err = encodeObject(s.outputs(r))
	return response, err
}

func (s *server) registration(ctx context.Context, request *rpc.RegisterResourceRequest) (*Registration, error) {
	r := &Registration{
		Type: request.GetType(), Name: request.GetName(), Parent: request.GetParent(),
		Custom: request.GetCustom(), Remote: request.GetRemote(), InputDependencies: map[string][]string{},
		Frames:  frames(request.GetSourcePosition(), request.GetStackTrace()),
		Version: request.GetVersion(),
	}
	if registered, found := s.packages.Load(request.GetPackageRef()); found {
		base := registered.(*rpc.RegisterPackageRequest)
		r.Version, r.Parameterized = base.GetVersion(), base.GetParameterization() != nil
	}
	transformed, err := s.transform(ctx, s.monitor.urnOf(r), request)
	if err != nil {
		return nil, err
	}
	for name, dependencies := range request.GetPropertyDependencies() {
		r.InputDependencies[name] = slices.Clone(dependencies.GetUrns())
	}
	r.Inputs = decodeObject(transformed.GetProperties(), r.InputDependencies)
	r.setOptions(transformed.GetOptions())
	return r, nil
}

// register also logs a refusal, since an SDK counts on the engine to have reported it.
func (s *server) register(ctx context.Context, r *Registration) (err error) {
	if r.Remote {
		err = s.monitor.Construct(ctx, r)
	} else {
		err = s.monitor.Register(r)
	}
	if err != nil {
		s.monitor.logError(err.Error())
	}
	return err
}

func (s *server) outputs(r *Registration) map[string]any {
	switch {
	case r.OutputDependencies != nil:
		return r.Result.known
	case !r.Custom && !r.Remote:
		registered, _ := s.monitor.componentOutputs.Load(r.URN)
		outputs, _ := registered.(map[string]any)
		return outputs
	}
	return r.Result.Outputs(s.declared(r.Type))
}

func (s *server) declared(token string) shape.Type {
	switch declared := s.client.Outputs(token); {
	case token == urn.StackReferenceType:
		return shape.Type{}
	case declared.Kind == shape.Opaque && urn.Package(token) == "kubernetes":
		// A custom resource has no class of its own.
		metadata := func(string) shape.Members {
			return shape.Members{"name": "string", "namespace": "string", "uid": "string"}
		}
		return shape.NewObject(shape.Members{"metadata": "Metadata"}, metadata)
	default:
		return declared
	}
}

func (s *server) ReadResource(ctx context.Context, request *rpc.ReadResourceRequest) (*rpc.ReadResourceResponse, error) {
	r := &Registration{
		Type: request.GetType(), Name: request.GetName(), Parent: request.GetParent(), Custom: true, Read: true,
		ID: property.Decode(request.GetId(), nil), Inputs: decodeObject(request.GetProperties(), nil),
		Dependencies: request.GetDependencies(), Frames: frames(request.GetSourcePosition(), request.GetStackTrace()),
		Options: Options{Provider: urn.OfProvider(request.GetProvider()), SecretOutputs: request.GetAdditionalSecretOutputs()},
	}
	if err := s.register(ctx, r); err != nil {
		return nil, err
	}
	properties, err := encodeObject(s.outputs(r))
	return &rpc.ReadResourceResponse{Urn: r.URN, Id: request.GetId(), Properties: properties}, err
}

// ExistsResource answers yes in one run and no in the other, as for any other placeholder boolean.
func (s *server) ExistsResource(_ context.Context, request *rpc.ExistsResourceRequest) (*rpc.ExistsResourceResponse, error) {
	result := s.monitor.Invoke(request.GetType(), map[string]any{"id": request.GetId()})
	return &rpc.ExistsResourceResponse{Exists: result.Outputs(shape.NewObject(shape.Members{"exists": "boolean"}, nil))["exists"] == true}, nil
}

func (s *server) RegisterResourceOutputs(_ context.Context, request *rpc.RegisterResourceOutputsRequest) (*emptypb.Empty, error) {
	if urn.Parse(request.GetUrn()).Types == urn.StackType {
		s.monitor.Export(decodeObject(request.GetOutputs(), nil), nil)
	} else {
		s.monitor.componentOutputs.Store(request.GetUrn(), decodeObject(request.GetOutputs(), nil))
	}
	return &emptypb.Empty{}, nil
}

func (s *server) Invoke(ctx context.Context, request *rpc.ResourceInvokeRequest) (*rpc.ResourceInvokeResponse, error) {
	args, err := s.monitor.transforms.applyToInvoke(ctx, request)
	if err != nil {
		return nil, err
	}
	var outputs map[string]any
	if request.GetTok() == "pulumi:pulumi:getResource" {
		outputs, err = s.getResource(args)
		if err != nil {
			return nil, err
		}
	} else {
		// An SDK that can wait for unknown arguments does not ask. For one that asks, the engine drops them.
		answer := s.monitor.Invoke(request.GetTok(), args)
		answer.withheld = false
		outputs = answer.Outputs(s.client.Outputs(request.GetTok()))
	}
	result, err := encodeObject(outputs)
	return &rpc.ResourceInvokeResponse{Return: result}, err
}

// getResource is how an SDK turns a reference back into a resource.
func (s *server) getResource(args map[string]any) (map[string]any, error) {
	address, _ := args["urn"].(string)
	r := s.monitor.Lookup(address)
	if r == nil {
		return nil, errors.New("no such resource is registered")
	}
	id, _ := r.Result.ID().(string)
	return map[string]any{"urn": r.URN, "id": id, "state": s.outputs(r)}, nil
}

// Call answers a method of a plugin's resource. Its result is unknown.
func (s *server) Call(context.Context, *rpc.ResourceCallRequest) (*rpc.CallResponse, error) {
	s.monitor.update(func(record *Record) { record.GavePlaceholder = true })
	result, err := encodeObject(map[string]any{"result": property.Unknown{}})
	return &rpc.CallResponse{Return: result}, err
}

func (r *Registration) setOptions(options *rpc.TransformResourceOptions) {
	r.Options = Options{
		Protect: options.Protect, Retain: options.RetainOnDelete, DeleteBeforeReplace: options.GetDeleteBeforeReplace(),
		DeletedWith: options.GetDeletedWith(), ReplaceWith: options.GetReplaceWith(),
		IgnoreChanges: options.GetIgnoreChanges(), ReplaceOnChanges: options.GetReplaceOnChanges(),
		SecretOutputs: options.GetAdditionalSecretOutputs(), Provider: urn.OfProvider(options.GetProvider()),
		ReplacementTrigger: property.Decode(options.GetReplacementTrigger().AsInterface(), nil),
	}
	r.NeverDeletesFirst = options.DeleteBeforeReplace != nil && !r.DeleteBeforeReplace
	r.Providers = map[string]string{}
	for name, reference := range options.GetProviders() {
		r.Providers[name] = urn.OfProvider(reference)
	}
	for _, alias := range options.GetAliases() {
		spec := alias.GetSpec()
		r.Aliases = append(r.Aliases, Alias{
			URN: alias.GetUrn(), Name: spec.GetName(), Type: spec.GetType(), Stack: spec.GetStack(), Project: spec.GetProject(),
			Parent: spec.GetParentUrn(), NoParent: spec.GetNoParent(),
		})
	}
	if id := options.GetImport(); id != "" {
		r.ID = property.Decode(id, nil)
	}
	r.Dependencies = slices.Clone(options.GetDependsOn())
	for _, dependencies := range r.InputDependencies {
		r.Dependencies = append(r.Dependencies, dependencies...)
	}
}
