package monitor

import (
	"cmp"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
)

// decodeObject adds to dependencies, unless that is nil, those that each top-level value carries.
func decodeObject(wire *structpb.Struct, dependencies map[string][]string) map[string]any {
	object := wire.AsMap()
	for name, value := range object {
		object[name] = property.Decode(value, func(address string) {
			if dependencies != nil {
				dependencies[name] = append(dependencies[name], address)
			}
		})
	}
	return object
}

func encodeObject(object map[string]any) (*structpb.Struct, error) {
	return structpb.NewStruct(property.Encode(object).(map[string]any))
}

// optionsOf gathers a request's options in the form that transforms take and return.
func optionsOf(request *rpc.RegisterResourceRequest) *rpc.TransformResourceOptions {
	options := &rpc.TransformResourceOptions{
		DependsOn: request.GetDependencies(), Protect: request.Protect, RetainOnDelete: request.RetainOnDelete,
		IgnoreChanges: request.GetIgnoreChanges(), ReplaceOnChanges: request.GetReplaceOnChanges(),
		DeletedWith: request.GetDeletedWith(), ReplaceWith: request.GetReplaceWith(), ReplacementTrigger: request.GetReplacementTrigger(),
		AdditionalSecretOutputs: request.GetAdditionalSecretOutputs(), Import: request.GetImportId(), Aliases: request.GetAliases(),
		Provider:  cmp.Or(request.GetProvider(), request.GetProviders()[urn.Package(request.GetType())]),
		Providers: request.GetProviders(), Version: request.GetVersion(), CustomTimeouts: request.GetCustomTimeouts(),
	}
	if request.GetDeleteBeforeReplaceDefined() || request.GetDeleteBeforeReplace() {
		options.DeleteBeforeReplace = new(request.GetDeleteBeforeReplace())
	}
	for _, address := range request.GetAliasURNs() {
		options.Aliases = append(options.Aliases, &rpc.Alias{Alias: &rpc.Alias_Urn{Urn: address}})
	}
	return options
}

// frames falls back on the one position that older SDKs send.
func frames(top *rpc.SourcePosition, trace *rpc.StackTrace) []Frame {
	positions := []*rpc.SourcePosition{top}
	for _, frame := range trace.GetFrames() {
		positions = append(positions, frame.GetPc())
	}
	var stack []Frame
	for _, position := range positions {
		address, err := url.Parse(position.GetUri())
		if err != nil || address.Path == "" {
			continue
		}
		if runtime.GOOS == "windows" {
			address.Path = strings.TrimPrefix(address.Path, "/")
		}
		stack = append(stack, Frame{filepath.FromSlash(address.Path), int(position.GetLine()), int(position.GetColumn())})
	}
	return stack
}
