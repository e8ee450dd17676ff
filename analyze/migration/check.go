package migration

import (
	"errors"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// ErrNothingSelected means that a Selection matches none of the source's resources.
var ErrNothingSelected = errors.New("no resource of the source matches")

// Pairs returns a pair for each selected resource of the source. configured maps a source's address
// to its counterpart's address or name.
func Pairs(from, to Side, only Selection, configured map[string]string) ([]*model.Pair, error) {
	// What is not selected is matched too, so that its counterpart is not taken for another's.
	m := matchAll(from.sources(), to.members(), configured)
	foreign := slices.ContainsFunc(m.free(m.targets), func(target *member) bool { return !target.bridged() && target.tool != model.OpenTofu })
	selected := only.matcher()
	pairs := []*model.Pair{}
	for _, found := range m.matches {
		if !selected(found.from) {
			continue
		}
		pair := found.describe(to.Project.Tool)
		pair.Configured = configuredFor(found.from, configured)
		if found.to == nil {
			for _, candidate := range m.free(found.candidates) {
				pair.Candidates = append(pair.Candidates, candidate.Resource)
			}
			pair.Doubt = doubt(found.from, to, foreign)
		}
		pairs = append(pairs, pair)
	}
	if len(pairs) == 0 && len(only) > 0 && !from.mayHide() {
		return nil, ErrNothingSelected
	}
	return pairs, nil
}

func (m *match) describe(tool model.Tool) *model.Pair {
	pair := &model.Pair{
		From: m.from.Resource, Departure: m.from.departure, MatchedBy: m.by,
		Expected: catalog.Counterpart(m.from.entry.ID, tool), FromID: m.from.idFor(tool), NoImport: m.from.entry.NoImport,
	}
	if m.to != nil {
		c := compare(m.from, m.to)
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
