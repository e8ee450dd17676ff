// Package check makes the graph of one environment of a Crossplane project. It has each object
// validated (check/validate), simulates every XR and synthetic ones for every Composition, has
// those simulations analyzed (check/behavior, check/reference), and takes the secrets out (check/redact).
package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/render/internal/check/behavior"
	"github.com/iac-advisor/iac-advisor/render/internal/check/reference"
	"github.com/iac-advisor/iac-advisor/render/internal/check/validate"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
)

// A builder makes the graph of one environment.
type builder struct {
	cluster  *simulate.Cluster
	paths    []string
	prior    *prior
	declared *reference.Declared

	graph *model.Graph
	gaps  behavior.Gaps
	// refused holds the objects that a cluster would not accept.
	refused   map[*load.Object]bool
	addresses map[*load.Object]string
	// taken counts the resources at each address.
	taken map[string]int
	// unresolved holds the references of plain managed resources that have a fact.
	unresolved map[[2]string]bool
	// checks are in the order in which their Compositions came up.
	checks  []*compositionCheck
	checkOf map[*simulate.Composition]*compositionCheck
}

// Graph evaluates a cluster. It tells of the objects under the paths, and of the XRs that use a
// Composition under them; no paths is all. base, which may be nil, counts as applied.
func Graph(ctx context.Context, c *simulate.Cluster, paths []string, base *model.Graph) *model.Graph {
	b := &builder{
		cluster: c, paths: paths, prior: newPrior(base), refused: map[*load.Object]bool{}, taken: map[string]int{}, unresolved: map[[2]string]bool{},
		checkOf: map[*simulate.Composition]*compositionCheck{}, graph: &model.Graph{Environment: c.Name}, declared: reference.Declare(c.Environment),
	}
	b.addresses = b.prior.addresses(c.Objects)
	b.addFaults()
	b.addObjects()
	roots := b.roots()
	for batch := range slices.Chunk(roots, rootsAtOnce) {
		b.checkRoots(ctx, batch)
	}
	b.finishCompositions(ctx)
	for _, r := range roots {
		if r.concerned {
			b.addRoot(r)
		}
	}
	b.addManaged()
	b.addTransitions()
	b.addShared()
	b.graph.Facts = reference.WithoutComposedConfigs(b.graph.Facts)
	for _, gap := range b.gaps.List {
		gap.Hides = b.prior.withNested(gap.Hides)
		b.graph.Gaps = append(b.graph.Gaps, gap)
	}
	if err := ctx.Err(); err != nil {
		b.graph.Failed = true
		b.graph.Gaps = append(b.graph.Gaps, model.Gap{Code: model.GapStopped, Reason: fmt.Sprintf("the run was stopped: %v", err), Remedy: "run it again"})
	}
	return b.graph
}

func (b *builder) asked(file string) bool {
	return len(b.paths) == 0 || file == "" || slices.ContainsFunc(b.paths, func(dir string) bool { return source.Within(file, dir) })
}

// addFaults passes on what went wrong in reading the manifests.
func (b *builder) addFaults() {
	for _, gap := range b.cluster.Gaps {
		if b.asked(gap.Location.File) || len(gap.Hides) > 0 {
			b.gaps.Add(gap)
		}
	}
	for _, fact := range b.cluster.Facts {
		if !b.asked(fact.Location.File) {
			continue
		}
		b.graph.Facts = append(b.graph.Facts, fact)
		b.gaps.Add(model.Gap{
			Code: model.GapUnreadableManifest, Subject: fact.Location.File, Location: fact.Location, Hides: []string{""},
			Reason: "a document of this file does not parse, so the object in it was not checked", Remedy: "correct its syntax",
		})
	}
}

// addObjects judges each object as it is written.
func (b *builder) addObjects() {
	objects := slices.DeleteFunc(slices.Clone(b.cluster.Objects), func(o *load.Object) bool { return !o.IsCrossplane() || isSnapshot(o) })
	results := make([]validate.Result, len(objects))
	parallel.Times(len(objects), func(i int) { results[i] = validate.Object(b.cluster.Environment, objects[i]) })
	for i, o := range objects {
		transitions := b.transitionsOf(o)
		results[i].Facts = append(results[i].Facts, transitions...)
		b.refused[o] = results[i].Refused || len(transitions) > 0
		if !b.asked(o.File()) {
			continue
		}
		b.graph.Facts = append(b.graph.Facts, b.withoutSecrets(o, results[i].Facts)...)
		b.gaps.Add(results[i].Gaps...)
		if o.Role == load.XRD {
			b.graph.Facts = append(b.graph.Facts, validate.Changes(b.prior.graph, o)...)
			b.declare("xrd", o, model.Values{Inputs: o.Fields}, map[string]any{"sample": o.IsSample()})
		}
	}
	b.declareRoles()
	b.declareSecrets(objects)
}

// usable reports whether a cluster would accept a Composition and its XRD.
func (b *builder) usable(c *simulate.Composition) bool {
	return !b.refused[c.Object] && !b.refused[c.XRD]
}
