// Package eval expands a root module into its graph, as a plan would.
//
// Everything is evaluated on demand and once, so the order comes from the references. A resource is
// an open object: its arguments are as configured, and any other attribute is an unknown with that
// attribute as its origin, and with its type if the provider's schema is known.
//
// What the real tool refuses is found in three steps: each module's validation with unknown
// variables, the evaluation itself on the environment's values, and the static checks.
package eval

import (
	"context"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/funcs"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/static"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// Input is one root module in one environment.
type Input struct {
	Project     *model.Project
	Environment string
	Loader      *config.Loader
	Resolver    *modules.Resolver
	// Assembled is nil if the root module is the project's folder.
	Assembled *Assembled
	// Pulumi is nil unless the Loader reads Pulumi HCL.
	Pulumi *Pulumi
	// Assignments set the root's variables. A later one wins.
	Assignments []Assignment
	// Values are the tfvars files that the assignments are from.
	Values []*hclsyntax.Body
	// Unused are those of tfvars files that no environment reads. They are only searched for secrets.
	Unused []Assignment
	// Workspace is terraform.workspace, or empty if that is unknown.
	Workspace string
	// Fixtures are attributes of data sources, by address.
	Fixtures map[string]any
	// Prior is the same environment in the base, or nil.
	Prior *model.Graph
	// Follow fills in where a link leads. It may be nil.
	Follow func(*model.Link)

	Validations *Validations
	// Schemas may be nil.
	Schemas *provider.Library
	// Locked has the lock file's version of each provider, by its provider.ShortSource.
	Locked map[string]string
	// KeepsLock reports whether real runs of init have to take those versions. It may be nil.
	KeepsLock func() bool
	Static    static.Options
	// FindObstacles asks for what OpenTofu would refuse, or read in another way than Terraform.
	FindObstacles bool
	// Library says that the root module is only ever called, so that its defaults are no one's values.
	Library bool
	// Overridden reports whether real runs may set a variable that has a default. It may be nil.
	Overridden func(*config.Variable) bool
	// Copied reports whether the root module runs only after it is copied to another folder. It may be nil.
	Copied func() bool
}

type evaluator struct {
	Input
	ctx     context.Context
	graph   *model.Graph
	budget  expr.Budget
	library funcs.Library
	disk    *disk

	tree      *node
	root      *scope
	scopes    []*scope
	instances []*instance
	byAddress map[string]*instance
	// loaded counts module calls, expanded instances of all kinds, and kept the size of the values that stay in memory.
	loaded, expanded, kept int
	// doubt is above zero inside an instance that may not exist.
	doubt int

	assigned map[string]Assignment
	prior    map[string]*model.Resource
	reported map[[2]string]int
	secrets  knownSecrets
	// assumedLinks are the blocks that read outputs of which a real run may have other values.
	assumedLinks map[*config.Resource]bool
	// undecided lists by cause the blocks whose instances are unknown.
	undecided map[string][]string

	// validating says that variables, resources and modules are unknown, and that each block has one instance.
	validating bool
	// begun are the validations whose faults are not reported yet.
	begun []begunValidation
	// versions are the constraints on the tool's own version.
	versions []string
	// oldLanguage says that they ask for Terraform before 0.12, of whose verdicts we know nothing.
	oldLanguage bool
	// heldBack says that the providers may be older than their constraints suggest.
	heldBack bool
	// selected and used are by a provider's source.
	selected map[string]*provider.Provider
	used     map[string]bool
	types    map[typeKey]foundType

	faults  []placedFault
	faulted map[faultKey]bool
	// unresolved are the gaps of names and cycles, which count only if the static checks do not explain them.
	unresolved       []model.Gap
	refusedVariables map[nodeReference]bool
	// unknownRepetitions are the counts and for_eaches that are unknown.
	unknownRepetitions []unknownRepetition
	choices            value.Choices
}

func newEvaluator(ctx context.Context, input Input) *evaluator {
	e := &evaluator{
		Input: input, ctx: ctx, graph: &model.Graph{Environment: input.Environment},
		disk: newDisk(input.Loader.Tree, input.Project.Path), prior: input.Prior.ByAddress(), secrets: newKnownSecrets(),
		byAddress: map[string]*instance{}, assigned: map[string]Assignment{}, reported: map[[2]string]int{}, undecided: map[string][]string{},
		selected: map[string]*provider.Provider{}, types: map[typeKey]foundType{},
		faulted: map[faultKey]bool{}, refusedVariables: map[nodeReference]bool{}, assumedLinks: map[*config.Resource]bool{},
	}
	e.library.Files, e.library.Loader = e.disk, e.Loader
	for _, assignment := range input.Assignments {
		e.assigned[assignment.Name] = assignment
	}
	return e
}

// loadTree returns an evaluator that has read the root module and those that it calls.
func loadTree(ctx context.Context, input Input) *evaluator {
	e := newEvaluator(ctx, input)
	e.tree = e.rootNode()
	if e.accept(e.tree.Module) {
		e.loadCalls(e.tree)
	}
	return e
}

// Evaluate returns the graph of a root module.
func Evaluate(ctx context.Context, input Input) *model.Graph {
	e := loadTree(ctx, input)
	if !e.graph.Failed {
		e.plan()
	}
	finishInputChecks := e.beginInputChecks()
	if !e.graph.Failed {
		e.export()
	}
	finishInputChecks()
	e.announceProviders()
	e.exportFaults()
	e.hideSecrets()
	return e.graph
}

func (e *evaluator) plan() {
	e.chooseRelease()
	e.used, e.heldBack = e.usedProviders(), e.mayBeHeldBack()
	e.beginValidations()
	e.root = e.newScope(e.tree, nil, member{})
	e.root.evaluateAll()
	// Those with a computed source are loaded by now.
	e.beginValidations()
	e.awaitValidations()
	e.checkStatically()
	e.checkConstraints()
	e.checkEncodings()
}

func (e *evaluator) export() {
	declarations := e.declarations()
	imports := e.imports()
	e.passOnCreateFirst()
	e.findSecretFlows()
	var owners []owner
	for _, i := range e.instances {
		if i.block.Mode == config.Managed {
			resource := e.exportResource(i, imports)
			e.graph.Resources, owners = append(e.graph.Resources, resource), append(owners, owner{i, resource})
		}
	}
	e.findSharedResources(owners)
	for _, d := range declarations {
		e.exportDeclaration(d)
	}
	e.exportOutputs()
	e.root.node.walk(e.exportBlocks)
	e.hideMovedAway()
	e.exportRegistrations()
	e.checkRepetitions(imports)
	e.noteMissingSchemas()
}

func (e *evaluator) locate(at hcl.Range) model.Location { return e.Loader.Locate(at) }

// command is the tool that the project is run with.
func (e *evaluator) command() string {
	if e.Project.Language == "terraform" {
		return "terraform"
	}
	return "tofu"
}
