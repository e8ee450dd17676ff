package render

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/render/internal/check"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/kcl/modules"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/remote"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/worker"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
)

type frontend struct {
	tree       *source.Tree
	options    engine.Options
	repository func() *load.Repository
	// reads are those of the one project, from its discovery on.
	reads *source.Reads
}

// NewFrontend returns the Crossplane front end for a tree. It is no part of the API offered to others.
func NewFrontend(tree *source.Tree, options engine.Options) engine.Frontend {
	f := &frontend{options: options, reads: &source.Reads{}}
	f.tree = tree.Recording(f.reads)
	f.repository = sync.OnceValue(func() *load.Repository { return load.Manifests(f.tree, options) })
	return f
}

// Discover returns at most one project, since definitions resolve from anywhere in a repository.
func (f *frontend) Discover() []*model.Project {
	files := f.repository().Files
	if len(files) == 0 {
		return nil
	}
	withCode := slices.AppendSeq(slices.Clone(files), maps.Keys(f.embeddedCode()))
	slices.Sort(withCode)
	return []*model.Project{{Tool: model.Crossplane, Path: source.CommonDir(files), Language: "yaml", Files: slices.Compact(withCode)}}
}

func (f *frontend) Evaluate(ctx context.Context, request engine.Request) []*model.Graph {
	request.Reads.Include(f.reads)
	external := remote.NewServers(f.options, f.tree.Root)
	defer external.Close()
	runner := worker.New(ctx, f.options, f.tree, modules.CacheFolder())
	defer runner.Close()
	overruns := &simulate.Overruns{}
	var graphs []*model.Graph
	for _, env := range f.repository().Environments {
		if request.Environment == "" || request.Environment == env.Name {
			cluster := simulate.NewCluster(f.tree, env, external)
			cluster.Worker = runner
			cluster.Overruns = overruns
			graph := check.Graph(ctx, cluster, env.Scope(f.withCallers(request.Paths)), request.Prior[env.Name])
			graph.Gaps = append(graph.Gaps, env.LostCharts(request.Prior[env.Name])...)
			graph.Notes = append(graph.Notes, env.Notes()...)
			suggestFetch(graph, env)
			if f.options.CLI {
				graph.Notes = append(graph.Notes, "the simulation used the embedded pipeline, since crossplane renders one pass and tells no lines; `render --engine cli` runs it")
			}
			graphs = append(graphs, graph)
		}
	}
	if isolation := runner.Close(); isolation != nil {
		for _, graph := range graphs {
			graph.Notes = append(graph.Notes, "programs ran "+isolation.String())
		}
	}
	f.addDeletions(graphs, request.Prior)
	return graphs
}
