package tofu

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// isStackFile reports whether a file is part of a Terraform Stack.
func isStackFile(name string) bool {
	return slices.ContainsFunc([]string{".tfcomponent", ".tfdeploy", ".tfstack"}, func(kind string) bool {
		return strings.HasSuffix(name, kind+".hcl") || strings.HasSuffix(name, kind+".json")
	})
}

// components lists the folders of the local modules that a Stack deploys.
func (f *frontend) components(dir *folder) []string {
	var dirs []string
	for _, name := range dir.stack {
		body, problem := f.loader.Body(name)
		if problem != nil {
			continue
		}
		for _, block := range body.Blocks {
			if written := block.Body.Attributes["source"]; written != nil && modules.IsLocal(config.Constant(written.Expr)) {
				dirs = append(dirs, modules.LocalDir(dir.path, config.Constant(written.Expr)))
			}
		}
	}
	return dirs
}

// withStack adds the gap of a folder's Terraform Stack, if it has one, to the graphs of its root module.
func withStack(graphs []*model.Graph, dir *folder, request engine.Request) []*model.Graph {
	if len(dir.stack) == 0 {
		return graphs
	}
	if len(graphs) == 0 && slices.Contains([]string{"", model.DefaultEnvironment}, request.Environment) {
		graphs = []*model.Graph{{Environment: model.DefaultEnvironment}}
	}
	for _, graph := range graphs {
		graph.Gaps = append(graph.Gaps, model.Gap{
			Code: model.GapTerraformStack, Location: model.Location{File: dir.stack[0], Line: 1, Column: 1},
			Reason: "this is a Terraform Stack, whose components and deployments are not evaluated",
			Remedy: "read the plan of each deployment in HCP Terraform",
		})
	}
	return graphs
}
