package survey

import (
	"context"

	"github.com/iac-advisor/iac-advisor/render/internal/cluster"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/inspect"
	"github.com/iac-advisor/iac-advisor/render/internal/manifest"
)

const (
	// rootsAtOnce bounds the simulations that are in memory.
	rootsAtOnce = 128
	// maxExamples is how many real XRs lend their values to made-up ones.
	maxExamples = 5
)

// A study is the work on one Composition.
type study struct {
	composition *cluster.Composition
	// inspection is nil if a cluster would refuse the Composition.
	inspection *inspect.Inspection
	waiting    []*inspect.Trial
	examples   []function.Object
	// used says that a real XR has the Composition, and own that it is under the paths.
	used, own bool
}

func (s *survey) studyFor(c *cluster.Composition) *study {
	if s.studyOf[c] == nil {
		s.studyOf[c] = &study{composition: c}
		s.studies = append(s.studies, s.studyOf[c])
		if s.usable(c) {
			s.studyOf[c].inspection = inspect.New(s.cluster, c)
		}
	}
	return s.studyOf[c]
}

func (s *study) offer(t *inspect.Trial) {
	s.used, s.waiting = true, append(s.waiting, t)
	if len(s.examples) < maxExamples && !t.Doubtful {
		s.examples = append(s.examples, function.Object{"spec": t.Object["spec"]})
	}
}

// study simulates some XRs, has them inspected, and adds what they compose to the graph.
func (s *survey) study(ctx context.Context, roots []*root) {
	trials := make([][]*inspect.Trial, len(roots))
	inParallel(len(roots), func(i int) { trials[i] = s.simulate(ctx, roots[i]) })
	for i, r := range roots {
		if r.concerned = s.concerns(r, trials[i]); !r.concerned {
			trials[i] = nil
		}
		for _, t := range trials[i] {
			s.studyFor(s.cluster.CompositionOf(t.XR)).offer(t)
		}
	}
	inParallel(len(s.studies), func(i int) {
		if study := s.studies[i]; len(study.waiting) > 0 {
			study.inspection.Add(ctx, study.waiting)
			study.waiting = nil
		}
	})
	for i, r := range roots {
		for _, t := range trials[i] {
			s.addComposed(t, s.sample(r.object))
		}
	}
}

// finishStudies tries made-up XRs on the Compositions under the paths, and adds all to the graph.
func (s *survey) finishStudies(ctx context.Context) {
	for _, o := range s.cluster.Objects {
		if o.Role == manifest.Composition && s.asked(o.File()) {
			s.studyFor(s.cluster.Compile(o)).own = true
		}
	}
	reports := make([]inspect.Report, len(s.studies))
	inParallel(len(s.studies), func(i int) {
		study := s.studies[i]
		if study.inspection == nil {
			return
		}
		if study.own {
			study.inspection.Add(ctx, s.madeUp(ctx, study.composition, study.examples))
		}
		study.inspection.Finish(ctx)
		reports[i], study.inspection = study.inspection.Report, nil
	})
	for i, study := range s.studies {
		s.addComposition(study.composition, &reports[i], study.used)
	}
}
