package terragrunt

import (
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/static"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Conclude completes the graph of the unit's root module with what Terragrunt itself would refuse.
func (r *Run) Conclude(graph *model.Graph) {
	graph.Declarations = slices.DeleteFunc(graph.Declarations, func(d *model.Declaration) bool {
		return d.Kind == "variable" && strings.HasPrefix(d.Name, unknownPrefix)
	})
	r.dropDoubtful(graph)
	r.concludeLinks(graph)
	for _, f := range slices.Concat(r.unit.faults, r.faults) {
		if !r.followsFromOther(f) {
			f.export(graph, r.loader, r.unit.at)
		}
	}
	at := r.loader.Locate(r.unit.at)
	if r.template {
		graph.Gaps = append(graph.Gaps, model.Gap{
			Code: model.GapTerragrunt, Subject: "values", Location: at,
			Reason: "it takes its values from a stack, and no stack in the repository generates it", Remedy: "add a stack that uses it, such as an example",
		})
	}
	if r.unread || r.Open {
		r.hideResources(graph, at)
	}
	for _, hidden := range slices.Concat(slices.Collect(maps.Keys(r.hidden)), slices.Collect(maps.Keys(r.unit.hidden))) {
		if config.Own(hidden) {
			graph.Hidden = append(graph.Hidden, r.loader.Locate(hidden))
		}
	}
	slices.SortFunc(graph.Hidden, model.Location.Compare)
}

func (r *Run) concludeLinks(graph *model.Graph) {
	graph.Links = slices.Concat(r.links, graph.Links)
	if r.unread {
		graph.Outputs = nil
	}
	if graph.Outputs == nil {
		return
	}
	isAssumed := func(assignment eval.Assignment) bool {
		return r.Root.Module.Variables.Get(assignment.Name) != nil && assignment.Value != nil && assignment.Value.Holds(value.Assumed)
	}
	graph.Outputs.Complete = graph.Outputs.Complete && len(r.ignored) == 0
	graph.Outputs.Assumed = graph.Outputs.Assumed || r.moreValues || slices.ContainsFunc(r.Assignments, isAssumed)
}

// followsFromOther reports whether a gap only repeats what another fault, or the lack of a stack, explains.
func (r *Run) followsFromOther(f fault) bool {
	limitation := expr.LimitationOf(f.err)
	if r.template && !f.certain() {
		return limitation == nil || limitation.Code == model.GapTerragrunt
	}
	return limitation != nil && limitation.Remedy == remedyOther && len(r.faults)+len(r.unit.faults) > 1
}

// dropDoubtful takes back what was found wrong in a module that may not be the one that really runs.
func (r *Run) dropDoubtful(graph *model.Graph) {
	if r.unread && !graph.Failed {
		graph.Gaps = nil
	}
	var dropped []*model.Fact
	graph.Facts = slices.DeleteFunc(graph.Facts, func(fact *model.Fact) bool {
		if !isRefusal(fact) {
			return false
		}
		holds := func(template model.Location) bool {
			return template.File == fact.Location.File && template.Line <= fact.Location.Line && fact.Location.Line <= template.EndLine
		}
		_, isInvalid := fact.Data.(*model.InvalidConfig)
		if !r.unread && (r.excluded != "" || r.unsure && isInvalid) {
			dropped = append(dropped, fact)
			return true
		}
		return r.unread || isInvalid && slices.ContainsFunc(r.inexact, holds)
	})
	if r.excluded != "" {
		graph.Notes = append(graph.Notes, r.excluded+" may keep Terragrunt from running the unit, so what its plan would refuse is no error")
	} else if len(dropped) > 0 {
		graph.Gaps = append(graph.Gaps, model.Gap{
			Code: model.GapTerragrunt, Subject: dropped[0].Address, Location: dropped[0].Location, Remedy: remedyPlan,
			Reason: dropped[0].Address + " looks wrong, but a generated file that is not known may put it right",
		})
	}
}

func isRefusal(fact *model.Fact) bool {
	switch fact.Data.(type) {
	case *model.InvalidConfig, *model.InvalidInput, *model.FailedCondition, *model.MissingOutput:
		return true
	}
	return false
}

// hideResources keeps a resource that is missing from the graph from counting as deleted.
func (r *Run) hideResources(graph *model.Graph, at model.Location) {
	for i, gap := range graph.Gaps {
		if gap.Code == model.GapTerragrunt || gap.Code == model.GapModuleNotRead && r.unread {
			graph.Gaps[i].Hides = []string{""}
			// That gap explains each name that looks undeclared.
			graph.Gaps = slices.DeleteFunc(graph.Gaps, func(other model.Gap) bool { return strings.HasSuffix(other.Reason, static.MayBeGenerated) })
			return
		}
	}
	if (r.unread || r.incomplete) && !graph.Failed {
		graph.Gaps = append(graph.Gaps, model.Gap{
			Code: model.GapTerragrunt, Location: at, Hides: []string{""},
			Reason: "a part of the unit's configuration was not read", Remedy: remedyOther,
		})
	}
}
