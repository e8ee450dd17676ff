// Package survey makes the graph of one environment of a Crossplane project. It simulates every XR,
// and made-up ones for every Composition, and has them inspected.
package survey

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/render/internal/cluster"
	"github.com/iac-advisor/iac-advisor/render/internal/conform"
	"github.com/iac-advisor/iac-advisor/render/internal/inspect"
	"github.com/iac-advisor/iac-advisor/render/internal/manifest"
)

type survey struct {
	cluster *cluster.Cluster
	paths   []string
	prior   *prior

	graph *model.Graph
	gaps  inspect.Gaps
	// refused holds the objects that a cluster would not accept.
	refused   map[*manifest.Object]bool
	addresses map[*manifest.Object]string
	// taken counts the resources at each address.
	taken map[string]int
	// studies are in the order in which their Compositions came up.
	studies []*study
	studyOf map[*cluster.Composition]*study
}

// Graph evaluates a cluster. It tells of the objects under the paths, and of the XRs that use a
// Composition under them; no paths is all. base, which may be nil, counts as applied.
func Graph(ctx context.Context, c *cluster.Cluster, paths []string, base *model.Graph) *model.Graph {
	s := &survey{
		cluster: c, paths: paths, prior: newPrior(base), refused: map[*manifest.Object]bool{}, taken: map[string]int{},
		studyOf: map[*cluster.Composition]*study{}, graph: &model.Graph{Environment: c.Name},
	}
	s.addresses = s.prior.addresses(c.Objects)
	s.addFaults()
	s.addObjects()
	roots := s.roots()
	for batch := range slices.Chunk(roots, rootsAtOnce) {
		s.study(ctx, batch)
	}
	s.finishStudies(ctx)
	for _, r := range roots {
		if r.concerned {
			s.addRoot(r)
		}
	}
	s.addManaged()
	for _, gap := range s.gaps.List {
		gap.Hides = s.prior.withNested(gap.Hides)
		s.graph.Gaps = append(s.graph.Gaps, gap)
	}
	if err := ctx.Err(); err != nil {
		s.graph.Failed = true
		s.graph.Gaps = append(s.graph.Gaps, model.Gap{Code: model.GapStopped, Reason: fmt.Sprintf("the run was stopped: %v", err), Remedy: "run it again"})
	}
	return s.graph
}

func (s *survey) asked(file string) bool {
	return len(s.paths) == 0 || file == "" || slices.ContainsFunc(s.paths, func(dir string) bool { return source.Within(file, dir) })
}

// addFaults passes on what went wrong in reading the manifests.
func (s *survey) addFaults() {
	for _, gap := range s.cluster.Gaps {
		if s.asked(gap.Location.File) || len(gap.Hides) > 0 {
			s.gaps.Add(gap)
		}
	}
	for _, fact := range s.cluster.Facts {
		if !s.asked(fact.Location.File) {
			continue
		}
		s.graph.Facts = append(s.graph.Facts, fact)
		s.gaps.Add(model.Gap{
			Code: model.GapUnreadableManifest, Subject: fact.Location.File, Location: fact.Location, Hides: []string{""},
			Reason: "a document of this file does not parse, so the object in it was not checked", Remedy: "correct its syntax",
		})
	}
}

// addObjects judges each object as it is written.
func (s *survey) addObjects() {
	objects := slices.DeleteFunc(slices.Clone(s.cluster.Objects), func(o *manifest.Object) bool { return !o.IsCrossplane() || isSnapshot(o) })
	results := make([]conform.Result, len(objects))
	inParallel(len(objects), func(i int) { results[i] = conform.Object(s.cluster.Environment, objects[i]) })
	for i, o := range objects {
		if s.refused[o] = results[i].Refused; !s.asked(o.File()) {
			continue
		}
		s.graph.Facts = append(s.graph.Facts, s.withoutSecrets(o, results[i].Facts)...)
		s.gaps.Add(results[i].Gaps...)
		if o.Role == manifest.XRD {
			s.graph.Facts = append(s.graph.Facts, conform.Changes(s.prior.graph, o)...)
			s.declare("xrd", o, model.Values{Inputs: o.Fields}, nil)
		}
	}
	s.declareRoles()
	s.declareSecrets(objects)
}

// usable reports whether a cluster would accept a Composition and its XRD.
func (s *survey) usable(c *cluster.Composition) bool {
	return !s.refused[c.Object] && !s.refused[c.XRD]
}

// inParallel calls a function for each index. A panic in one goes on in the caller, who can recover.
func inParallel(count int, work func(index int)) {
	var next atomic.Int64
	var group errgroup.Group
	for range min(count, runtime.GOMAXPROCS(0)) {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%v", cause)
				}
			}()
			for index := int(next.Add(1)) - 1; index < count; index = int(next.Add(1)) - 1 {
				work(index)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		panic(err)
	}
}
