package engine

import (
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

// BackendState returns the state that an OpenTofu backend's arguments name, be they those of a root
// module or of something that reads its state. backend is the type, or "cloud". An unknown argument
// is nil, and an unknown workspace empty. dir is the folder that the tool runs in.
func BackendState(backend string, arguments map[string]any, dir, workspace string) model.State {
	switch backend {
	case model.LocalBackend:
		return localState(arguments, dir, workspace)
	case "cloud", "remote":
		return remoteState(arguments, workspace)
	}
	var parts []string
	for _, name := range addressArguments[backend] {
		part := strings.Trim(model.ScalarText(arguments[name]), "/")
		if part == "" {
			return model.State{}
		}
		parts = append(parts, part)
	}
	if parts == nil {
		return model.State{}
	}
	return model.State{Backend: backend, Address: strings.Join(parts, "/"), Workspace: workspace}
}

func localState(arguments map[string]any, dir, workspace string) model.State {
	file := "terraform.tfstate"
	if given, isSet := arguments["path"]; isSet {
		file = model.ScalarText(given)
	}
	if file == "" {
		return model.State{}
	}
	if !path.IsAbs(file) {
		file = path.Join(dir, file)
	}
	return model.State{Backend: model.LocalBackend, Address: file, Workspace: workspace}
}

// remoteState puts the remote workspace into the address: an organization's workspaces are not one project.
func remoteState(arguments map[string]any, workspace string) model.State {
	selector := arguments["workspaces"]
	if blocks, isList := selector.([]any); isList && len(blocks) > 0 {
		selector = blocks[0]
	}
	workspaces, _ := selector.(map[string]any)
	organization := model.ScalarText(arguments["organization"])
	name, prefix := model.ScalarText(workspaces["name"]), model.ScalarText(workspaces["prefix"])
	switch {
	case organization == "":
		return model.State{}
	case name == "" && prefix != "" && workspace == "":
		return model.State{Backend: "remote", Address: organization + "/" + prefix}
	case name == "" && workspace == "":
		return model.State{}
	case name == "":
		name = prefix + workspace
	}
	return model.State{Backend: "remote", Address: organization + "/" + name, Workspace: "default"}
}
