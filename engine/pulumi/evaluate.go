package pulumi

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/code"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/graph"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/hclprogram"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/plugins"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/runner"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/yamlprogram"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// An evaluation is one request, with what its stacks share.
type evaluation struct {
	*frontend
	request engine.Request
	project *project.Project
	code    *code.Index
	plugins *plugins.Set
	// program and failure are both nil when no program may be run.
	program language.Program
	failure *language.Failure
}

func (f *frontend) Evaluate(ctx context.Context, request engine.Request) []*model.Graph {
	p, stacks, err := f.load(request)
	if request.Environment != "" {
		stacks = slices.DeleteFunc(stacks, func(name string) bool { return name != request.Environment })
	}
	graphs := make([]*model.Graph, len(stacks))
	if err != nil || len(stacks) == 0 {
		for i, name := range stacks {
			graphs[i] = unreadable(name, err)
		}
		return graphs
	}
	e := &evaluation{frontend: f, request: request, project: p, code: code.New(p.Tree, slices.Concat(request.Project.Files, mainFiles(p)))}
	e.plugins = plugins.NewSet(p, f.host, f.options)
	defer e.plugins.Close()
	e.prepare(ctx)
	if e.program != nil {
		defer e.program.Close()
	}
	e.eachStack(ctx, stacks, graphs)
	return graphs
}

// mainFiles lists the program's files when main leads out of the project's folder.
func mainFiles(p *project.Project) []string {
	if dir, _, err := p.Entry(); err == nil && !source.Within(dir, p.Dir) {
		return p.Tree.Under(dir)
	}
	return nil
}

// prepare leaves an HCL program to each stack. It reads a YAML program under --no-exec too, since nothing of the
// repository's is executed for it.
func (e *evaluation) prepare(ctx context.Context) {
	switch {
	case e.project.Runtime == hclprogram.Runtime:
	case e.project.Runtime == "yaml":
		e.program, e.failure = yamlprogram.Prepare(e.project)
	case !e.options.NoExec:
		e.program, e.failure = e.host.Prepare(ctx, e.project)
	}
}

// eachStack passes a panic on to the caller's goroutine, which recovers from it.
func (e *evaluation) eachStack(ctx context.Context, stacks []string, graphs []*model.Graph) {
	faults := make([]any, len(stacks))
	var all sync.WaitGroup
	for i, name := range stacks {
		all.Go(func() {
			defer func() { faults[i] = recover() }()
			graphs[i] = e.evaluateStack(ctx, name)
		})
	}
	all.Wait()
	for _, fault := range faults {
		if fault != nil {
			panic(fault)
		}
	}
}

func (e *evaluation) evaluateStack(ctx context.Context, name string) *model.Graph {
	stack, err := e.project.Stack(name, e.request.Settings.Environments[name].Values)
	if err != nil {
		return unreadable(name, err)
	}
	g := e.runStack(ctx, stack, nil)
	if e.program != nil {
		// Only a run tells which stacks the program refers to.
		if stacks := e.followReferences(g); len(stacks) > 0 {
			g = e.runStack(ctx, stack, stacks)
			e.followReferences(g)
		}
		e.addMissingOutputs(g)
		e.addOutputs(g, stack)
	}
	return g
}

// runStack takes the outputs of other stacks as monitor.Settings has them.
func (e *evaluation) runStack(ctx context.Context, stack *project.Stack, stacks map[string]map[string]any) *model.Graph {
	base := e.request.Prior[stack.Name]
	builder := graph.New(e.project, stack, e.code, base)
	addCommittedState(builder.Graph, e.project)
	for _, variable := range e.options.PassEnv {
		if secret.Named(variable) {
			builder.Withhold(os.Getenv(variable))
		}
	}
	switch {
	case e.project.Runtime == hclprogram.Runtime:
		unset := e.hcl.Evaluate(ctx, e.request, e.project, stack, builder.Graph)
		builder.AddUnsetConfig(unset)
	case e.failure != nil:
		builder.Fail(e.failure)
	case e.program == nil:
		builder.Graph.Gaps = append(builder.Graph.Gaps, model.Gap{
			Code: model.GapProgramNotRun, Reason: "the program was not run, because of --no-exec", Remedy: "leave out --no-exec",
			Location: e.project.Location(), Hides: []string{""},
		})
	default:
		if e.slots.Acquire(ctx, 1) != nil {
			builder.Fail(&language.Failure{Cause: language.Stopped, Message: "the check was interrupted"})
			break
		}
		defer e.slots.Release(1)
		settings := monitor.Settings{Project: e.project, Stack: stack, Fixtures: e.request.Settings.Fixtures, Prior: base.ByAddress(), Stacks: stacks}
		settings.OpenPlugin = func(m *monitor.Monitor, name, version string) (monitor.Plugin, error) {
			return e.plugins.Open(ctx, m, name, version)
		}
		r := runner.Runner{Program: e.program, Settings: settings, Code: e.code, RanInBase: ranToItsEnd(base), PassEnv: e.options.PassEnv}
		builder.Add(r.Run(ctx))
		if e.request.Schemas != nil {
			builder.CheckInputs(e.request.Schemas)
		}
	}
	return builder.Graph
}

func ranToItsEnd(g *model.Graph) bool {
	stopped := func(gap model.Gap) bool {
		return slices.Contains([]string{model.GapPlaceholderCrash, model.GapNeedsNetwork, model.GapProgramStopped}, gap.Code)
	}
	return g != nil && !g.Recorded && !g.Failed && !slices.ContainsFunc(g.Gaps, stopped)
}

// unreadable is the graph of a stack whose project file or stack file cannot be used.
func unreadable(stack string, err error) *model.Graph {
	g := &model.Graph{Environment: stack, Failed: true}
	gap := model.Gap{Code: model.GapUnreadableFile, Reason: err.Error(), Remedy: "make it a regular file inside the repository", Hides: []string{""}}
	if fault, ok := errors.AsType[*yamldoc.Error](err); ok {
		g.Facts = append(g.Facts, model.SyntaxError(fault.Location, fault.Message))
		gap.Code = model.GapInvalidSyntax
		gap.Reason = fault.Location.File + " does not parse"
		gap.Remedy = "correct it"
		gap.Location = fault.Location
	} else if refused, ok := errors.AsType[*project.UnreadableError](err); ok {
		gap.Location.File = refused.File
		if errors.Is(refused.Err, source.ErrEncrypted) {
			gap.Remedy = "decrypt it before the check"
		}
	}
	g.Gaps = append(g.Gaps, gap)
	return g
}
