// Package hclprogram evaluates a Pulumi HCL program with the evaluator of OpenTofu's language, and
// gives the result the URNs, types and property names that Pulumi has.
package hclprogram

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// Runtime is what a project file calls the language.
const Runtime = "hcl"

// An Evaluator evaluates the programs of one tree. It is safe for concurrent use.
type Evaluator struct {
	loader      *config.Loader
	resolver    *modules.Resolver
	validations *eval.Validations
}

// New returns the evaluator for a tree.
func New(tree *source.Tree, options engine.Options) *Evaluator {
	return &Evaluator{config.NewLoader(tree).ForPulumi(), modules.NewResolver(tree, options.ModuleDownloads()).ForPulumi(), &eval.Validations{}}
}

// Fetching returns an evaluator that downloads the modules that it meets.
func (e *Evaluator) Fetching(session *download.Session) *Evaluator {
	return &Evaluator{e.loader, e.resolver.Fetching(session), e.validations}
}

// Files lists the files of a program and of its local modules, which may lie outside the project's folder.
func (e *Evaluator) Files(p *project.Project) []string {
	dir, _, err := p.Entry()
	if err != nil {
		return nil
	}
	var files []string
	for _, module := range modules.WithLocalCallees(e.loader, dir) {
		files = append(files, module.Files...)
	}
	return files
}

// Evaluate adds a stack's program to the graph that holds its config. It returns the required variables that the stack does not set.
func (e *Evaluator) Evaluate(ctx context.Context, request engine.Request, p *project.Project, stack *project.Stack, into *model.Graph) []project.Unset {
	loader := e.loader.Through(p.Tree)
	dir, _, err := p.Entry()
	if err != nil || len(loader.Module(dir).Files) == 0 {
		into.Failed = true
		into.Gaps = append(into.Gaps, model.Gap{
			Code: model.GapUnreadableFile, Reason: "the program has no .tf file in " + p.Main, Remedy: "add the program, or correct main",
			Location: p.Location(), Hides: []string{""},
		})
		return nil
	}
	prior := request.Prior[stack.Name]
	run := &eval.Pulumi{Project: p.Name, Stack: stack.Name, Counterpart: counterpart}
	input := eval.Input{
		Project: &model.Project{Tool: model.Pulumi, Path: dir, Language: Runtime}, Environment: stack.Name, Workspace: stack.Name,
		Loader: loader, Resolver: e.resolver, Validations: e.validations, Schemas: request.Schemas,
		Fixtures: request.Settings.Fixtures, Prior: asEvaluated(prior), Pulumi: run, Follow: request.Follower(stack.Name),
		Overridden: func(*config.Variable) bool { return stack.Imports },
	}
	evaluated := &model.Graph{}
	for _, name := range valueFiles(p.Tree, dir) {
		if problem := assignFile(&input, name); problem != nil {
			eval.Refuse(evaluated, loader, problem)
		}
	}
	input.Assignments = append(input.Assignments, assignConfig(loader.Module(dir), p, stack)...)
	if !evaluated.Failed {
		evaluated = eval.Evaluate(ctx, input)
	}
	newTranslation(p.Name, stack, run.Registrations, prior, request.Schemas).add(evaluated, into)
	return unsetVariables(input, loader.Module(dir), p, stack)
}

// valueFiles lists the tfvars files that are read unasked, the strongest last.
func valueFiles(tree *source.Tree, dir string) []string {
	var fixed, auto []string
	for _, name := range tree.Under(dir) {
		switch base := strings.TrimSuffix(path.Base(name), ".json"); {
		case path.Dir(name) != dir:
		case base == "terraform.tfvars":
			fixed = append(fixed, name)
		case strings.HasSuffix(base, ".auto.tfvars"):
			auto = append(auto, name)
		}
	}
	return slices.Concat(fixed, auto)
}

func assignFile(input *eval.Input, name string) *config.Problem {
	body, problem := input.Loader.Body(name)
	if problem != nil {
		return problem
	}
	for _, attribute := range config.InOrder(body.Attributes) {
		input.Assignments = append(input.Assignments, eval.Assignment{Name: attribute.Name, Expr: attribute.Expr})
	}
	return nil
}
