// Package eval expands a root module into its graph, as a plan would.
//
// Everything is evaluated on demand and once, so the order comes from the references. With no
// provider schemas, a resource is an open object: its arguments are as configured, and any other
// attribute is an unknown with that attribute as its origin.
package eval

import (
	"context"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/funcs"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Input is one root module in one environment.
type Input struct {
	Project     *model.Project
	Environment string
	Loader      *config.Loader
	Resolver    *modules.Resolver
	// Assignments set the root's variables. A later one wins.
	Assignments []Assignment
	// Unused are those of tfvars files that no environment reads. They are only searched for secrets.
	Unused []Assignment
	// Workspace is terraform.workspace, or empty if that is unknown.
	Workspace string
	// Fixtures are attributes of data sources, by address.
	Fixtures map[string]any
	// Prior is the same environment in the base, or nil.
	Prior *model.Graph
}

type evaluator struct {
	Input
	ctx     context.Context
	graph   *model.Graph
	budget  expr.Budget
	library funcs.Library
	disk    *disk

	root      *scope
	scopes    []*scope
	instances []*instance
	byAddress map[string]*instance
	// expanded counts instances of all kinds, and kept the size of the values that stay in memory.
	expanded, kept int
	// doubt is above zero inside an instance that may not exist.
	doubt int

	assigned map[string]Assignment
	prior    map[string]*model.Resource
	reported map[[2]string]int
	secrets  knownSecrets
	// undecided lists by cause the blocks whose instances are unknown.
	undecided map[string][]string
}

// Evaluate returns the graph of a root module.
func Evaluate(ctx context.Context, input Input) *model.Graph {
	e := &evaluator{
		Input: input, ctx: ctx, graph: &model.Graph{Environment: input.Environment},
		byAddress: map[string]*instance{}, assigned: map[string]Assignment{}, reported: map[[2]string]int{}, secrets: newKnownSecrets(),
		undecided: map[string][]string{},
	}
	e.disk = newDisk(input.Loader.Tree, input.Project.Path)
	e.library.Files, e.library.Loader = e.disk, e.Loader
	for _, assignment := range input.Assignments {
		e.assigned[assignment.Name] = assignment
	}
	e.prior = e.Prior.ByAddress()

	module := input.Loader.Module(input.Project.Path)
	if e.accept(module) {
		e.root = e.newScope(newNode(nil, nil, modules.Found{Module: module, Path: "."}), nil, member{})
		e.root.evaluateAll()
	}
	if !e.graph.Failed {
		e.export()
	}
	e.hideSecrets()
	return e.graph
}

func (e *evaluator) export() {
	declarations := e.declarations()
	imports := e.imports()
	e.passOnCreateFirst()
	e.findSecretFlows()
	for _, i := range e.instances {
		if i.block.Mode == config.Managed {
			e.graph.Resources = append(e.graph.Resources, e.exportResource(i, imports))
		}
	}
	for _, d := range declarations {
		e.exportDeclaration(d)
	}
	e.root.node.walk(e.exportBlocks)
	e.hideMovedAway()
}

func (e *evaluator) locate(at hcl.Range) model.Location { return e.Loader.Locate(at) }

// command is the tool that the project is run with.
func (e *evaluator) command() string {
	if e.Project.Language == "terraform" {
		return "terraform"
	}
	return "tofu"
}
