package check

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/check/behavior"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/synthetic"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// digestRendered tells of a change that is not in the Composition's own text: to its XRD, to an
// EnvironmentConfig, or to code in another file.
func digestRendered(xrs []*behavior.SimulatedXR) string {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	for _, x := range xrs {
		_ = encoder.Encode(x.Object["spec"])
		for _, r := range x.Last().Resources {
			_ = encoder.Encode(r.Object)
		}
	}
	return string(hash.Sum(nil))
}

// A comparison takes XRs through the two versions of one Composition.
type comparison struct {
	*builder
	former, present *simulate.Composition
	// hidden says that the simulation cannot tell whether a resource will be deleted.
	hidden bool
}

// compareSynthetic finds what a change does to the XRs that the base's XRD allows. It is for a
// Composition whose XRs are elsewhere, or could not be rendered whole.
func (b *builder) compareSynthetic(ctx context.Context, cc *compositionCheck) {
	c := b.comparisonFor(cc)
	if c == nil {
		return
	}
	request := syntheticRequest(c.former, cc.examples)
	request.Thorough = true
	request.Reads = &static.Reads{Composite: slices.Concat(c.former.Reads.Composite, c.present.Reads.Composite), Opaque: c.former.Reads.Opaque || c.present.Reads.Opaque}
	seen := map[string]bool{}
	for _, xr := range synthetic.XRs(request) {
		// An XR keeps the defaults that it was created with.
		object := request.Type.Default(xr.Object)
		if ctx.Err() != nil || !c.staysValid(object) {
			continue
		}
		change, limited := c.firstChange(ctx, object)
		if limited {
			cc.report.Gaps.Add(model.Gap{
				Code: model.GapLimit, Subject: cc.composition.Object.Address(), Location: cc.composition.Object.Locate(model.Path{"metadata", "name"}),
				Reason: fmt.Sprintf("the change to Composition %s was not tried on all the XRs that its XRD allows, since one with %s came to a limit", cc.composition.Name, xr.Description),
				Remedy: "look for a loop, or raise --timeout if the Composition runs KCL or Python",
			})
			return
		}
		if change == nil {
			continue
		}
		cc.compared = cc.compared || change.Doubt == ""
		if !addsEffects(change, seen) {
			continue
		}
		change, _ = c.change(ctx, object, tracer.Second)
		if change != nil {
			change.XR = "an XR with " + xr.Description
			change.Doubt = cmp.Or(cc.doubt, change.Doubt)
			cc.changes = append(cc.changes, change)
		}
	}
}

// comparisonFor returns nil if there is nothing to compare, or if the repository's own XRs do that.
func (b *builder) comparisonFor(cc *compositionCheck) *comparison {
	o := b.prior.composition(cc.composition.Object)
	if o == nil || !cc.own || cc.composition.Type == nil || o.IsSample() {
		return nil
	}
	former := b.prior.cluster.Compile(o)
	unchanged := digest(former) == digest(cc.composition) && b.prior.rendered[o] == cc.rendered
	if unchanged || former.Type == nil || cc.doubt == "" && b.prior.deploys(o) {
		return nil
	}
	index := slices.IndexFunc(former.Steps, func(step *run.Step) bool { return step.Name == cc.report.Unavailable })
	if index > 0 && cc.doubt != "" {
		former = former.Before(index)
	}
	shutSinceBase := func(gap model.Gap) bool {
		same := func(old model.Gap) bool { return old.Code == gap.Code && old.Subject == gap.Subject }
		return gap.Code == model.GapGuardNotOpened && !slices.ContainsFunc(b.prior.graph.Gaps, same)
	}
	manual := cc.composition.XRD.Text("spec", "defaultCompositionUpdatePolicy") == "Manual"
	return &comparison{builder: b, former: former, present: cc.runnable, hidden: manual || slices.ContainsFunc(cc.report.Gaps.List, shutSinceBase)}
}

// staysValid leaves the XRs that a changed XRD refuses to xrd-breaking-change.
func (c *comparison) staysValid(object function.Object) bool {
	refuses := func(v schemas.Violation) bool { return v.Reason != schemas.UnknownField }
	return !slices.ContainsFunc(syntheticRequest(c.present, nil).Type.Validate(object, nil), refuses)
}

// firstChange leaves out the second simulation, which only tells which values are unknown. That
// matters once something has changed.
func (c *comparison) firstChange(ctx context.Context, object function.Object) (change *model.SyntheticChange, limited bool) {
	if c.cluster.Overruns.Skip(c.present) == simulate.AllSkipped {
		return nil, true
	}
	start := time.Now()
	change, limited = c.change(ctx, object, tracer.First)
	if limited {
		c.cluster.Overruns.Add(c.present, time.Since(start))
	}
	return change, limited
}

// change returns nil unless the XR renders on both sides. It simulates the variants up to the last.
func (c *comparison) change(ctx context.Context, object function.Object, last tracer.Variant) (change *model.SyntheticChange, limited bool) {
	base := &builder{cluster: c.prior.cluster, prior: newPrior(nil)}
	before := base.composeAlone(ctx, c.former, object, last)
	if before.Failed != nil || before.Limit != "" {
		return nil, hitLimit(before)
	}
	base.graph.Evaluation = c.prior.evaluation
	head := &builder{cluster: c.cluster, prior: newPrior(base.graph), refused: c.refused}
	after := head.composeAlone(ctx, c.present, object, last)
	if len(after.Passes) == 0 || hitLimit(after) {
		return nil, hitLimit(after)
	}
	head.addTransitions()
	if c.hidden {
		head.graph.Gaps = append(head.graph.Gaps, model.Gap{Hides: []string{""}})
	}
	plan := engine.Diff(model.Crossplane, base.graph, head.graph)
	change = &model.SyntheticChange{Graph: plan.Graph, Steps: plan.Steps}
	switch {
	case after.Failed != nil:
		change.Doubt = "a later pass then fails on simulated values"
		// The passes that were not reached may have composed the rest.
		change.Steps = slices.DeleteFunc(change.Steps, func(step *model.Step) bool { return step.Successor == "" })
	case !before.Settled() || !after.Settled():
		change.Doubt = "the Composition requires what the repository lacks, which may change that"
	}
	return change, false
}

func hitLimit(x *behavior.SimulatedXR) bool {
	return x.Limit != "" || x.Failed != nil && x.Failed.Failure.Kind == function.Limit
}

// composeAlone gives the builder a graph of one XR's resources, which have the Composition's address.
func (b *builder) composeAlone(ctx context.Context, c *simulate.Composition, object function.Object, last tracer.Variant) *behavior.SimulatedXR {
	b.graph, b.taken = &model.Graph{Environment: b.cluster.Name}, map[string]int{}
	var nodes []*simulate.Node
	for variant := tracer.First; variant <= last; variant++ {
		simulation := b.newTreeSimulation(variant, c.Object.File(), c)
		nodes = append(nodes, simulation.Run(ctx, c.XR(c.Object.Address(), object, simulation.Tracers)))
	}
	xrs := b.flatten(nodes[0], nodes[last], c.Object.Locate(nil))
	for _, x := range xrs {
		b.addComposed(x, "")
		var hides []string
		if x != xrs[0] && !x.Settled() || x.Invalid {
			hides = b.prior.withNested([]string{x.Address + "/"})
		}
		for _, withheld := range x.Last().Trace.Withheld {
			hides = append(hides, x.AddressOf(withheld.Name))
		}
		b.graph.Gaps = append(b.graph.Gaps, model.Gap{Hides: hides})
	}
	return xrs[0]
}

// addsEffects notes what a plan does to what exists, and reports whether no earlier plan did all of it.
func addsEffects(plan *model.SyntheticChange, seen map[string]bool) bool {
	count := len(seen)
	for _, step := range plan.Steps {
		if step.Action == model.Delete {
			seen[fmt.Sprint(plan.Doubt, step.Before.Location, step.Certain, step.Successor == "")] = true
		}
		for _, change := range step.Changes {
			seen[fmt.Sprint(plan.Doubt, step.After.Location, change.Path.Keys(), change.Refusal == "", change.Now == true, change.Now == false, change.Now == int64(0))] = true
		}
	}
	for _, fact := range plan.Graph.Facts {
		seen[fact.Location.String()] = true
	}
	return len(seen) > count
}

// noteLosses tells of deletions in a note, since a preview lists no synthetic XR.
func (b *builder) noteLosses(cc *compositionCheck) {
	var names []string
	for _, change := range cc.changes {
		for _, step := range change.Steps {
			if step.Action == model.Delete && step.Certain && change.Doubt == "" && !slices.Contains(names, step.Before.Name) {
				names = append(names, step.Before.Name)
			}
		}
	}
	if len(names) > 0 {
		b.graph.Notes = append(b.graph.Notes, fmt.Sprintf("for XRs that are not in the repository, the change to Composition %s deletes %s", cc.composition.Name, strings.Join(names, ", ")))
	}
}

// composition returns the base's Composition of the same name and kind: the one in the same file,
// or else the only one. It may return nil.
func (p *prior) composition(o *load.Object) *load.Object {
	if p.evaluation == nil {
		return nil
	}
	var elsewhere []*load.Object
	for _, other := range p.cluster.Objects {
		switch {
		case other.Role != load.Composition || other.Name != o.Name:
		case other.Text("spec", "compositeTypeRef", "kind") != o.Text("spec", "compositeTypeRef", "kind"):
		case other.File() == o.File():
			return other
		case other.IsSample() == o.IsSample():
			elsewhere = append(elsewhere, other)
		}
	}
	if len(elsewhere) == 1 {
		return elsewhere[0]
	}
	return nil
}

// deploys reports whether the base has an XR, in any environment, that is no sample and uses a Composition.
func (p *prior) deploys(composition *load.Object) bool {
	composed := func(r *model.Resource) bool { return r.Sample == "" && r.Details["composition"] == composition.Name }
	return slices.ContainsFunc(p.graph.Resources, composed) || slices.ContainsFunc(p.cluster.Alternatives(".", load.XR, load.Claim), func(o *load.Object) bool {
		return !isSample(o) && !isSnapshot(o) && slices.Contains(p.cluster.Select(o.File(), o.Fields).Matches, composition)
	})
}
