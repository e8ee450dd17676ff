package engine

import (
	"cmp"
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// addressArguments are the arguments that say where each backend keeps a state. Even an optional one
// is needed, since init may supply it.
var addressArguments = map[string][]string{
	"azurerm":    {"storage_account_name", "container_name", "key"},
	"consul":     {"path"},
	"cos":        {"bucket", "prefix"},
	"gcs":        {"bucket", "prefix"},
	"http":       {"address"},
	"kubernetes": {"namespace", "secret_suffix"},
	"oci":        {"namespace", "bucket", "key"},
	"oss":        {"bucket", "prefix", "key"},
	"s3":         {"bucket", "key"},
}

// BackendState returns the state that an OpenTofu backend's arguments name. They are as for NameState.
func BackendState(backend string, arguments map[string]any, dir, workspace string) model.State {
	name := NameState(backend, arguments, dir, workspace)
	// The workspaces that a prefix selects are those of one project.
	if name.Backend == model.RemoteBackend && name.Name != model.Wildcard {
		name.Name = strings.TrimSuffix(name.Name, model.Wildcard)
	}
	if !name.IsExact() {
		return model.State{}
	}
	address := name.Name
	if name.Container != "" {
		address = name.Container + "/" + address
	}
	return model.State{Backend: name.Backend, Address: address, Workspace: name.Workspace}
}

// NameState returns what an OpenTofu backend's arguments say of a state, be they those of a root module
// or of something that reads its state. backend is the type, or "cloud". An unknown argument is nil or
// has a model.Wildcard, and an unknown workspace is empty. dir is the folder that the tool runs in.
func NameState(backend string, arguments map[string]any, dir, workspace string) model.StateName {
	switch backend {
	case model.LocalBackend:
		return localState(arguments, dir, workspace)
	case "cloud", model.RemoteBackend:
		return remoteState(arguments, workspace)
	}
	var parts []string
	for _, name := range addressArguments[backend] {
		parts = append(parts, cmp.Or(strings.Trim(model.ScalarText(arguments[name]), "/"), model.Wildcard))
	}
	if parts == nil {
		return model.StateName{Backend: backend, Name: model.Wildcard}
	}
	last := len(parts) - 1
	name := model.StateName{Backend: backend, Container: strings.Join(parts[:last], "/"), Name: parts[last], Workspace: workspace}
	// Readers often spell out the object that S3 keeps a workspace in.
	if steps := strings.SplitN(name.Name, "/", 3); backend == "s3" && len(steps) == 3 && steps[0] == "env:" {
		name.Workspace, name.Name = knownText(steps[1]), steps[2]
	}
	return name
}

// knownText returns "" for a text with an unknown part.
func knownText(text string) string {
	if strings.Contains(text, model.Wildcard) {
		return ""
	}
	return text
}

func localState(arguments map[string]any, dir, workspace string) model.StateName {
	file := "terraform.tfstate"
	if given, isSet := arguments["path"]; isSet {
		file = cmp.Or(model.ScalarText(given), model.Wildcard)
	}
	if !path.IsAbs(file) && !strings.HasPrefix(file, model.Wildcard) {
		file = path.Join(dir, file)
	}
	return model.StateName{Backend: model.LocalBackend, Name: file, Workspace: workspace}
}

// remoteState puts the remote workspace into the name: an organization's workspaces are not one project.
func remoteState(arguments map[string]any, workspace string) model.StateName {
	selector := arguments["workspaces"]
	if blocks, isList := selector.([]any); isList && len(blocks) > 0 {
		selector = blocks[0]
	}
	workspaces, _ := selector.(map[string]any)
	prefix := model.ScalarText(workspaces["prefix"])
	name := model.StateName{
		Backend: model.RemoteBackend, Container: cmp.Or(model.ScalarText(arguments["organization"]), model.Wildcard),
		Name: cmp.Or(model.ScalarText(workspaces["name"]), prefix+cmp.Or(workspace, model.Wildcard)),
	}
	if knownText(name.Name) != "" {
		name.Workspace = "default"
	}
	return name
}

// NameStack returns what a stack reference's name says of a state. own is the reader's Pulumi project.
func NameStack(name, own string) model.StateName {
	parts := strings.Split(name, "/")
	stack := model.StateName{Backend: model.PulumiBackend, Name: own, Workspace: knownText(parts[len(parts)-1])}
	switch {
	case len(parts) == 3:
		stack.Name = parts[1]
	case knownText(name) == "":
		stack.Name = model.Wildcard
	}
	return stack
}
