package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// WithoutComparison returns a plan's graph without the gaps and facts that comparing it added.
func WithoutComparison(compared *model.Graph) *model.Graph {
	graph := *compared
	graph.Gaps = slices.DeleteFunc(slices.Clone(graph.Gaps), func(gap model.Gap) bool {
		return slices.Contains([]string{model.GapBaseFailed, model.GapBasePartial, model.GapBaseUnmatched, model.GapVersionChanged}, gap.Code)
	})
	graph.Facts = slices.DeleteFunc(slices.Clone(graph.Facts), isRenamedModule)
	return &graph
}

func isRenamedModule(fact *model.Fact) bool {
	_, is := fact.Data.(*model.RenamedModule)
	return is
}

// Doubt is for a plan whose two sides may not be one environment. It takes the certainty from the
// steps that destroy something or are refused, and reports whether there are any.
func (p *Plan) Doubt(why string) bool {
	found := slices.ContainsFunc(p.Graph.Facts, isRenamedModule) || len(p.Graph.Synthetic) > 0
	p.Graph.Synthetic = nil
	p.doubtOutputs()
	p.Graph.Facts = slices.DeleteFunc(slices.Clone(p.Graph.Facts), isRenamedModule)
	for _, step := range p.Steps {
		if step.Action == model.Delete || step.Action == model.Replace || step.Refused {
			unsettle(step, model.Doubt{Reason: why})
			found = true
		}
	}
	return found
}

func baseFailed(base *model.Graph) model.Gap {
	gap := model.Gap{
		Code: model.GapBaseFailed, Reason: "the base could not be evaluated, so what this change replaces or deletes is not known",
		Remedy: "compare with the real record instead, with --state or --plan",
	}
	if len(base.Gaps) > 0 {
		cause := base.Gaps[len(base.Gaps)-1]
		gap.Reason += ": " + cause.Reason
		gap.Location = inBase(cause.Location)
	}
	return gap
}

func inBase(at model.Location) model.Location {
	if at.File != "" {
		at.Revision = model.BaseRevision
	}
	return at
}

// doubt takes the certainty from a step whose resource may not be as the graphs show it.
func (d *differ) doubt(step *model.Step) {
	resource := step.Resource()
	switch {
	case step.After == nil && hasAnyPrefix(resource.Address, d.hiddenAfter):
		unsettle(step, model.Doubt{Reason: "it may be part of what could not be evaluated", Remedy: remedyOfGap(d.after, resource)})
	case step.Before == nil && hasAnyPrefix(resource.Address, d.hiddenBefore) && !d.isBesideStandIn(resource):
		unsettle(step, model.Doubt{Reason: "it may be part of what could not be evaluated in the base", Remedy: "pass the real state with --state"})
	case resource.Uncertain:
		unsettle(step, model.Doubt{Reason: "the number of its instances is unknown, and may be none", Remedy: remedyOfGap(d.after, resource)})
	}
}

// isBesideStandIn reports whether a resource has a known key in a block whose unknown keys are there
// on both sides, unchanged. The known key is then a new one.
func (d *differ) isBesideStandIn(resource *model.Resource) bool {
	parts := splitAddress(resource.Address)
	for i, part := range parts {
		if !strings.HasPrefix(part, `["`) {
			continue
		}
		standIn := d.steps[joinAddress(slices.Concat(parts[:i], []string{"[*]"}, parts[i+1:]))]
		if standIn != nil && standIn.Action == model.Same {
			return !resource.Uncertain
		}
	}
	return false
}

// remedyOfGap returns the remedy of the gap that hides a resource, or "".
func remedyOfGap(graph *model.Graph, resource *model.Resource) string {
	for _, gap := range graph.Gaps {
		if hasAnyPrefix(resource.Address, gap.Hides) {
			return gap.Remedy
		}
	}
	return ""
}

func hidden(graph *model.Graph) []string {
	var prefixes []string
	for _, gap := range graph.Gaps {
		prefixes = append(prefixes, gap.Hides...)
	}
	slices.Sort(prefixes)
	return slices.Compact(prefixes)
}

func (d *differ) changedPins(steps []*model.Step) []model.Gap {
	var gaps []model.Gap
	for _, pin := range d.after.Pins {
		index := slices.IndexFunc(d.before.Pins, func(old model.Pin) bool { return old.Name == pin.Name })
		if index < 0 || d.before.Pins[index].Version == pin.Version {
			continue
		}
		change := fmt.Sprintf("%s changed from %s to %s", pin.Name, d.before.Pins[index].Version, pin.Version)
		gaps = append(gaps, model.Gap{
			Code: model.GapVersionChanged, Subject: pin.Name + " " + pin.Version, Location: pin.Location,
			Reason: change + ", and what the new version changes by itself cannot be seen offline",
			Remedy: "read its release notes, and the real tool's plan",
		})
		for _, step := range steps {
			affected := pin.Provider == "" || pin.Provider == step.Resource().Provider.Name
			if affected && step.Certain && slices.Contains([]model.Action{model.Same, model.Move, model.Update}, step.Action) {
				unsettle(step, model.Doubt{Reason: change})
			}
		}
	}
	return gaps
}

// goneGaps tells of what hid resources in the base and is gone, such as a module that could not
// be read. Its resources may be deleted, and no step says so.
func (d *differ) goneGaps() []model.Gap {
	type key struct{ code, subject string }
	present := map[key]bool{}
	for _, gap := range d.after.Gaps {
		present[key{gap.Code, gap.Subject}] = true
	}
	var gaps []model.Gap
	for _, gap := range d.before.Gaps {
		if len(gap.Hides) > 0 && !present[key{gap.Code, gap.Subject}] && !d.after.Failed && !d.stillHidden(gap) {
			gaps = append(gaps, model.Gap{
				Code: model.GapBasePartial, Subject: gap.Subject, Location: inBase(gap.Location),
				Reason: "part of the base was not evaluated, so this change may delete or replace more than is shown: " + gap.Reason,
				Remedy: "compare with the real record instead, with --state or --plan",
			})
		}
	}
	return gaps
}

// stillHidden reports whether a gap of the working tree already tells of the same addresses.
func (d *differ) stillHidden(gap model.Gap) bool {
	return slices.ContainsFunc(d.after.Gaps, func(other model.Gap) bool { return slices.Equal(other.Hides, gap.Hides) })
}
