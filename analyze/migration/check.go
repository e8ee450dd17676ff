package migration

import (
	"errors"
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// ErrNothingSelected means that a Selection matches none of the source's resources.
var ErrNothingSelected = errors.New("no resource of the source matches")

var errSharedState = errors.New("the two roots name one state, so each would delete what only the other has; give the new one a state of its own")

// A Question says what to check.
type Question struct {
	Only Selection
	// To asks about a change of version or dialect within one tool. It may be empty.
	To model.Tool
	// Configured maps a source's address to its counterpart's address or name.
	Configured map[string]string
}

// Check returns a pair for each selected resource of the source, and what the new tool would refuse.
// The two sides are one for a project that changes in place.
func Check(from, to Side, q Question) (pairs []*model.Pair, obstacles []model.Obstacle, err error) {
	source, target := from.Project.Tool, to.Project.Tool
	sources, targets := from.sources(), to.members()
	switch {
	case q.To != "" && (q.To != source || q.To != target):
		return nil, nil, fmt.Errorf("--to %s checks a move from Terraform to OpenTofu, or from Crossplane v1 to v2; for any other, give both sides without it", q.To)
	case source == model.OpenTofu && q.To == "" && len(q.Only) > 0 && from.State.Same(to.State):
		return nil, nil, errSharedState
	case source == model.OpenTofu && (q.To != "" || from.State.Same(to.State)):
		keepState(sources, targets)
		obstacles = to.obstacles()
	case source == model.Crossplane && from.Graph == to.Graph:
		sources = slices.DeleteFunc(sources, func(m *member) bool { return !m.isClusterScoped() })
		targets = slices.DeleteFunc(targets, func(m *member) bool { return !m.isNamespaced() })
		pairs, err = q.pairs(from, to, sources, targets)
		// What has no counterpart yet goes on working.
		pairs = slices.DeleteFunc(pairs, func(pair *model.Pair) bool { return pair.To == nil && pair.Candidates == nil && pair.Departure == "" })
		return pairs, from.obstacles(), err
	case source == model.Crossplane && target == model.Crossplane:
		obstacles = slices.Concat(from.obstacles(), to.obstacles())
	}
	pairs, err = q.pairs(from, to, sources, targets)
	return pairs, obstacles, err
}

// keepState marks each target that finds its object in the source's state, by its address or a moved block.
func keepState(sources, targets []*member) {
	addresses := map[string]bool{}
	for _, source := range sources {
		addresses[source.Address] = true
	}
	for _, target := range targets {
		for _, address := range append([]string{target.Address}, target.Lifecycle.Aliases...) {
			if addresses[address] && target.keeps == "" {
				target.keeps = address
			}
		}
	}
}

func (q Question) pairs(from, to Side, sources, targets []*member) ([]*model.Pair, error) {
	// What is not selected is matched too, so that its counterpart is not taken for another's.
	m := matchAll(sources, targets, q.Configured)
	known := m.counterparts()
	foreign := slices.ContainsFunc(m.free(m.targets), func(target *member) bool { return !target.bridged() && target.tool != model.OpenTofu })
	selected := q.Only.matcher()
	pairs := []*model.Pair{}
	for _, found := range m.matches {
		if !selected(found.from) {
			continue
		}
		pair := found.describe(to.Project.Tool, known)
		pair.Configured = configuredFor(found.from, q.Configured)
		if found.to == nil {
			for _, candidate := range m.free(found.candidates) {
				pair.Candidates = append(pair.Candidates, candidate.Resource)
			}
			pair.Doubt = doubt(found.from, to, foreign)
		}
		pairs = append(pairs, pair)
	}
	if len(pairs) == 0 && len(q.Only) > 0 && !from.mayHide() {
		return nil, ErrNothingSelected
	}
	return pairs, nil
}

func (m *match) describe(tool model.Tool, known counterparts) *model.Pair {
	pair := &model.Pair{
		From: m.from.Resource, Departure: m.from.departure, MatchedBy: m.by,
		Expected: catalog.Counterpart(m.from.entry.ID, tool), FromID: m.from.idFor(tool), NoImport: m.from.importer.Unsupported && m.from.tool != model.Crossplane,
	}
	if tool == model.Crossplane && m.from.tool == tool && m.from.isClusterScoped() {
		pair.Expected = namespacedType(m.from.Type)
	}
	if m.to != nil {
		c := compare(m.from, m.to, known)
		pair.To = m.to.Resource
		pair.Differences = c.differences
		pair.Unmarked = c.unmarked
		pair.Unignored = unignored(m.from, m.to)
		adopt(pair, m.from, m.to)
	}
	return pair
}

// doubt says why a source's counterpart may have been missed. foreign says that the target has
// unpaired resources whose types the catalog cannot relate to OpenTofu's.
func doubt(source *member, to Side, foreign bool) string {
	switch {
	case to.mayHide():
		return "part of the target was not evaluated"
	case source.Uncertain:
		return "its instances are not known"
	case source.tool == to.Project.Tool && source.tool != model.Pulumi:
	case foreign && (to.Project.Tool == model.Pulumi || catalog.Counterpart(source.entry.ID, to.Project.Tool) == ""),
		source.tool != model.OpenTofu && !source.bridged():
		return "the catalog cannot relate all the types of the two sides"
	}
	return ""
}

// Stage says how far a pair has come.
func Stage(pair *model.Pair) string {
	switch {
	case pair.Departure == model.Delete:
		return "destroyed"
	case pair.To == nil:
		return "unmapped"
	case !pair.Adopts || pair.OtherID:
		return "written"
	case len(pair.Differences) > 0:
		return "differs"
	case pair.Departure == model.Forget:
		return "released"
	case pair.To.Mode == model.Read:
		return "observed"
	}
	return "imported"
}
