package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
	"github.com/iac-advisor/iac-advisor/render/internal/check/behavior"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
)

const (
	// rootsAtOnce bounds the simulations that are in memory.
	rootsAtOnce = 128
	// maxExamples is how many real XRs lend their values to synthetic ones.
	maxExamples = 5
)

// A compositionCheck is the work on one Composition.
type compositionCheck struct {
	composition *simulate.Composition
	// analyzer is nil if a cluster would refuse the Composition.
	analyzer *behavior.Analyzer
	waiting  []*behavior.SimulatedXR
	examples []function.Object
	// used says that a real XR has the Composition, and own that it is under the paths.
	used, own bool
	// stopped are some of the real XRs that came to a step which cannot be run.
	stopped []*behavior.SimulatedXR

	report behavior.Report
	// runnable is the Composition, or its steps before one that cannot be run. doubt then says so.
	runnable *simulate.Composition
	doubt    string
	// rendered is a digest of what the synthetic XRs composed.
	rendered string
	// changes are what the change does to synthetic XRs, and compared says that some went through both sides.
	changes  []*model.SyntheticChange
	compared bool
}

func (b *builder) checkFor(c *simulate.Composition) *compositionCheck {
	if b.checkOf[c] == nil {
		b.checkOf[c] = &compositionCheck{composition: c, runnable: c}
		b.checks = append(b.checks, b.checkOf[c])
		if b.usable(c) {
			b.checkOf[c].analyzer = behavior.New(b.cluster, b.declared, c)
		}
	}
	return b.checkOf[c]
}

func (cc *compositionCheck) add(x *behavior.SimulatedXR) {
	cc.used = true
	cc.waiting = append(cc.waiting, x)
	if len(cc.stopped) < maxExamples && x.Failed != nil && x.Failed.Failure.Kind == function.Unavailable {
		cc.stopped = append(cc.stopped, x)
	}
	if len(cc.examples) < maxExamples && !x.Doubtful {
		cc.examples = append(cc.examples, function.Object{"spec": x.Object["spec"]})
	}
}

// checkRoots simulates some XRs, has them analyzed, and adds what they compose to the graph.
func (b *builder) checkRoots(ctx context.Context, roots []*root) {
	xrs := make([][]*behavior.SimulatedXR, len(roots))
	parallel.Times(len(roots), func(i int) { xrs[i] = b.simulate(ctx, roots[i]) })
	for i, r := range roots {
		r.concerned = b.concerns(r, xrs[i])
		if !r.concerned {
			xrs[i] = nil
		}
		for _, x := range xrs[i] {
			x.Sample = isSample(r.object)
			b.checkFor(x.Composition).add(x)
		}
	}
	parallel.Times(len(b.checks), func(i int) {
		if cc := b.checks[i]; len(cc.waiting) > 0 {
			cc.analyzer.Add(ctx, cc.waiting)
			cc.waiting = nil
		}
	})
	earlier := len(b.graph.Resources)
	for i, r := range roots {
		for _, x := range xrs[i] {
			b.addComposed(x, b.sample(r.object))
		}
	}
	duplicates := newDeduplicator()
	for _, r := range b.graph.Resources[earlier:] {
		r.Inputs, _ = duplicates.object(r.Inputs)
		r.Details, _ = duplicates.object(r.Details)
	}
}

// finishCompositions tries synthetic XRs on the Compositions under the paths, and adds all to the graph.
func (b *builder) finishCompositions(ctx context.Context) {
	for _, o := range b.cluster.Objects {
		if o.Role == load.Composition && b.asked(o.File()) {
			b.checkFor(b.cluster.Compile(o)).own = true
		}
	}
	parallel.Times(len(b.checks), func(i int) {
		if cc := b.checks[i]; cc.analyzer != nil {
			b.finish(ctx, cc)
			b.compareSynthetic(ctx, cc)
		}
	})
	kept := &evaluation{cluster: b.cluster, rendered: map[*load.Object]string{}}
	for _, cc := range b.checks {
		b.addComposition(cc)
		kept.rendered[cc.composition.Object] = cc.rendered
	}
	b.graph.Evaluation = kept
	if b.prior.evaluation != nil {
		b.prior.cluster.Close()
	}
}

// finish completes the report on a Composition. If a step cannot be run, it adds what those before it show.
func (b *builder) finish(ctx context.Context, cc *compositionCheck) {
	cc.report = b.finishWithSynthetic(ctx, cc, cc.analyzer)
	cc.analyzer = nil
	index := slices.IndexFunc(cc.composition.Steps, func(step *run.Step) bool { return step.Name == cc.report.Unavailable })
	if index < 1 || cc.report.Unavailable == "" {
		return
	}
	cc.runnable = cc.composition.Before(index)
	cc.doubt = fmt.Sprintf("the later step %s was not run, and may change that", cc.report.Unavailable)
	analyzer := behavior.New(b.cluster, b.declared, cc.runnable)
	for _, x := range cc.stopped {
		analyzer.Add(ctx, []*behavior.SimulatedXR{b.simulateAgain(ctx, x, cc.runnable)})
	}
	earlier := b.finishWithSynthetic(ctx, cc, analyzer)
	cc.report.AddEarlier(&earlier, cc.doubt)
}

func (b *builder) finishWithSynthetic(ctx context.Context, cc *compositionCheck, analyzer *behavior.Analyzer) behavior.Report {
	if cc.own {
		xrs := b.simulateSynthetic(ctx, cc.runnable, cc.examples)
		cc.rendered = digestRendered(xrs)
		analyzer.Add(ctx, xrs)
	}
	analyzer.Finish(ctx)
	return analyzer.Report
}
