package analyze

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/policies"
)

// baseResults keep what was found in the base, which no update changes. A nil one keeps nothing.
type baseResults struct {
	// ctx outlives one check, so that a cancelled check leaves nothing half done in the base's front ends.
	ctx context.Context
	// graphs are by graphsKey, and verdicts by verdictsKey.
	graphs, verdicts sync.Map
}

type graphsKey struct {
	project *model.Project
	// selection holds the rest of the request.
	selection string
}

type verdictsKey struct {
	rules   *policies.Set
	project string
	graph   *model.Graph
}

// evaluateInBase keeps no graph with a link, since following that also records what the project depends on.
func (c *checker) evaluateInBase(ctx context.Context, request engine.Request) []*model.Graph {
	kept := c.baseResults
	if kept == nil {
		return c.evaluate(ctx, c.base, request)
	}
	key := graphsKey{request.Project, fmt.Sprint(request.Environment, request.Paths, request.Settings)}
	if graphs, found := kept.graphs.Load(key); found {
		return graphs.([]*model.Graph)
	}
	graphs := c.evaluate(kept.ctx, c.base, request)
	if !slices.ContainsFunc(graphs, func(graph *model.Graph) bool { return len(graph.Links) > 0 }) {
		kept.graphs.Store(key, graphs)
	}
	return graphs
}

// judgeBase ignores a rule that fails, which only makes the present findings count as new.
func (c *checker) judgeBase(ctx context.Context, rules *policies.Set, input *policies.Input) []policies.Verdict {
	kept, key := c.baseResults, verdictsKey{rules, input.Project.Path, input.Graph}
	if kept == nil || len(input.Graph.Links) > 0 {
		verdicts, _ := rules.Judge(ctx, input)
		return verdicts
	}
	verdicts, found := kept.verdicts.Load(key)
	if !found {
		verdicts, _ = rules.Judge(kept.ctx, input)
		kept.verdicts.Store(key, verdicts)
	}
	return verdicts.([]policies.Verdict)
}

// updatedBase returns the base with the pending files compared again. The checker's forks share the old one.
func (c *checker) updatedBase() *revision {
	old := c.base
	base := newRevision(old.tree, old.config)
	base.frontends, base.projects, base.crashed, base.commit = old.frontends, old.projects, old.crashed, old.commit
	pending := map[string]bool{}
	var candidates []source.Change
	for _, change := range c.pending {
		_, inBase := c.baseCopy.tree.Stat(change.Name)
		_, inHead := c.tree.Stat(change.Name)
		if !pending[change.Name] && (inBase == nil || inHead == nil) {
			inBoth := c.baseCopy.tree.Has(change.Name) && c.tree.Has(change.Name)
			candidates = append(candidates, source.Change{Name: change.Name, AddedOrRemoved: !inBoth})
		}
		pending[change.Name] = true
	}
	base.changes = slices.DeleteFunc(slices.Clone(old.changes), func(change source.Change) bool { return pending[change.Name] })
	base.changes = append(base.changes, c.baseCopy.changes(c.tree, candidates)...)
	slices.SortFunc(base.changes, func(a, b source.Change) int { return strings.Compare(a.Name, b.Name) })
	return base
}
