package check

import (
	"context"

	"github.com/iac-advisor/iac-advisor/render/internal/check/behavior"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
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
}

func (b *builder) checkFor(c *simulate.Composition) *compositionCheck {
	if b.checkOf[c] == nil {
		b.checkOf[c] = &compositionCheck{composition: c}
		b.checks = append(b.checks, b.checkOf[c])
		if b.usable(c) {
			b.checkOf[c].analyzer = behavior.New(b.cluster, c)
		}
	}
	return b.checkOf[c]
}

func (cc *compositionCheck) add(x *behavior.SimulatedXR) {
	cc.used = true
	cc.waiting = append(cc.waiting, x)
	if len(cc.examples) < maxExamples && !x.Doubtful {
		cc.examples = append(cc.examples, function.Object{"spec": x.Object["spec"]})
	}
}

// checkRoots simulates some XRs, has them analyzed, and adds what they compose to the graph.
func (b *builder) checkRoots(ctx context.Context, roots []*root) {
	xrs := make([][]*behavior.SimulatedXR, len(roots))
	inParallel(len(roots), func(i int) { xrs[i] = b.simulate(ctx, roots[i]) })
	for i, r := range roots {
		r.concerned = b.concerns(r, xrs[i])
		if !r.concerned {
			xrs[i] = nil
		}
		for _, x := range xrs[i] {
			b.checkFor(x.Composition).add(x)
		}
	}
	inParallel(len(b.checks), func(i int) {
		if cc := b.checks[i]; len(cc.waiting) > 0 {
			cc.analyzer.Add(ctx, cc.waiting)
			cc.waiting = nil
		}
	})
	for i, r := range roots {
		for _, x := range xrs[i] {
			b.addComposed(x, b.sample(r.object))
		}
	}
}

// finishCompositions tries synthetic XRs on the Compositions under the paths, and adds all to the graph.
func (b *builder) finishCompositions(ctx context.Context) {
	for _, o := range b.cluster.Objects {
		if o.Role == load.Composition && b.asked(o.File()) {
			b.checkFor(b.cluster.Compile(o)).own = true
		}
	}
	reports := make([]behavior.Report, len(b.checks))
	inParallel(len(b.checks), func(i int) {
		cc := b.checks[i]
		if cc.analyzer == nil {
			return
		}
		if cc.own {
			cc.analyzer.Add(ctx, b.simulateSynthetic(ctx, cc.composition, cc.examples))
		}
		cc.analyzer.Finish(ctx)
		reports[i] = cc.analyzer.Report
		cc.analyzer = nil
	})
	for i, cc := range b.checks {
		b.addComposition(cc.composition, &reports[i], cc.used)
	}
}
