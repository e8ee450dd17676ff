package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A differ compares two graphs of one environment.
type differ struct {
	behaviour
	tool          model.Tool
	before, after *model.Graph
	// hiddenBefore and hiddenAfter are the address prefixes that each side's gaps hide.
	hiddenBefore, hiddenAfter []string
	// steps are by address in after.
	steps map[string]*model.Step
	// former are the resources of before, by address.
	former map[string]*model.Resource
	// moved maps an address in before to the same resource's address in after.
	moved map[string]string
	// samples holds the Sample of each resource in after.
	samples map[string]bool
	// mayReplace holds the addresses of the updates that may really be replacements.
	mayReplace map[string]bool
	// links are those of after, by address.
	links map[string]*model.Link
	// notes tell of the providers that did not answer.
	notes []string
}

func newDiffer(tool model.Tool, before, after *model.Graph) *differ {
	return &differ{
		behaviour: behaviours[tool], tool: tool, before: before, after: after, hiddenBefore: hidden(before), hiddenAfter: hidden(after),
		steps: map[string]*model.Step{}, moved: map[string]string{}, samples: map[string]bool{}, mayReplace: map[string]bool{},
		links: LinksByAddress(after),
	}
}

// Diff returns what a run of the tool would do to get from before, which counts as applied, to
// after. The plan's graph is after, with the gaps of the comparison added.
func Diff(tool model.Tool, before, after *model.Graph) *Plan {
	d := newDiffer(tool, before, after)
	graph := *after
	plan := &Plan{Graph: &graph, Steps: make([]*model.Step, 0, len(after.Resources))}
	ordered := inDependencyOrder(after.Resources)
	if before == after || before.Failed {
		for _, resource := range ordered {
			plan.Steps = append(plan.Steps, &model.Step{
				Action: model.Same, Before: resource, After: resource, Certain: before == after,
				Doubt: model.Doubt{Reason: "the base could not be evaluated", Remedy: "pass the real state with --state"},
			})
		}
		if before != after {
			graph.Gaps = append(slices.Clone(graph.Gaps), baseFailed(before))
		}
		return plan
	}
	gone := d.match()
	for _, resource := range ordered {
		step := d.steps[resource.Address]
		d.decide(step)
		d.doubt(step)
		plan.Steps = append(plan.Steps, step)
	}
	// What a failed evaluation did not reach has not left the configuration.
	if !after.Failed {
		for _, resource := range slices.Backward(inDependencyOrder(gone)) {
			step := d.departure(resource)
			d.doubt(step)
			plan.Steps = append(plan.Steps, step)
		}
	}
	graph.Gaps = slices.Concat(graph.Gaps, d.changedPins(plan.Steps), d.goneGaps())
	graph.Notes = slices.Concat(graph.Notes, d.notes)
	graph.Outputs = d.compareOutputs()
	d.findRenames(plan.Steps)
	graph.Facts = slices.Concat(graph.Facts, d.renamedModules())
	return plan
}

// match pairs the resources, by address and then by alias, and returns those that only before has.
func (d *differ) match() []*model.Resource {
	d.former = d.before.ByAddress()
	unclaimed := maps.Clone(d.former)
	claim := func(step *model.Step, address string) {
		if former := unclaimed[address]; former != nil && step.Before == nil {
			step.Before = former
			d.moved[address] = step.After.Address
			delete(unclaimed, address)
		}
	}
	for _, resource := range d.after.Resources {
		d.samples[resource.Sample] = true
		d.steps[resource.Address] = &model.Step{After: resource, Certain: true}
		claim(d.steps[resource.Address], resource.Address)
	}
	for _, resource := range d.after.Resources {
		for _, alias := range resource.Lifecycle.Aliases {
			claim(d.steps[resource.Address], alias)
		}
	}
	return slices.DeleteFunc(slices.Clone(d.before.Resources), func(r *model.Resource) bool { return unclaimed[r.Address] == nil })
}

// departure is the step for a resource that has left the configuration.
func (d *differ) departure(resource *model.Resource) *model.Step {
	step := &model.Step{Action: model.Delete, Before: resource, Certain: true}
	forgotten := slices.ContainsFunc(d.after.Removals, func(removal model.Removal) bool {
		return !removal.Destroy && inBlock(resource.Address, removal.Address)
	})
	switch {
	case forgotten || resource.Mode == model.Read:
		step.Action = model.Forget
	case resource.Sample != "" && !d.samples[resource.Sample]:
		step.Action = model.Forget
		step.Note = "it belongs to a sample, which is taken not to be deployed"
	case d.protectedFromDeletion(resource):
		step.Refused = true
		step.Note = "it is protected, so the run will stop"
	case resource.Lifecycle.Retain:
		step.Action = model.Forget
	}
	return step
}

func (d *differ) protectedFromDeletion(resource *model.Resource) bool {
	if d.protectsByBlock {
		return slices.Contains(d.after.ProtectedBlocks, BlockOf(resource.Address))
	}
	inCode := resource.HCLAddress != "" && slices.Contains(d.after.ProtectedBlocks, BlockOf(resource.HCLAddress))
	return inCode || resource.Lifecycle.Protect && !resource.Lifecycle.ProtectedByBlock
}

// inDependencyOrder puts each resource after those that it depends on, and otherwise keeps the order.
func inDependencyOrder(resources []*model.Resource) []*model.Resource {
	waiting := model.ByAddress(resources)
	ordered := make([]*model.Resource, 0, len(resources))
	visited := map[*model.AddressList]bool{}
	var visit func(address string)
	visit = func(address string) {
		resource := waiting[address]
		if resource == nil {
			return
		}
		delete(waiting, address)
		visit(resource.Parent)
		lists := slices.DeleteFunc(slices.Clone(resource.SharedDependencies), func(list *model.AddressList) bool { return visited[list] })
		for _, dependency := range model.JoinAddresses(resource.Dependencies, lists) {
			visit(dependency)
		}
		for _, list := range lists {
			visited[list] = true
		}
		for _, unknown := range resource.Unknown {
			for _, origin := range unknown.Origins {
				visit(origin.Address)
			}
		}
		for _, trigger := range resource.Lifecycle.ReplaceTriggers {
			visit(trigger.Address)
		}
		ordered = append(ordered, resource)
	}
	for _, resource := range resources {
		visit(resource.Address)
	}
	return ordered
}

func hasAnyPrefix(address string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(address, prefix) })
}
