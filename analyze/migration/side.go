// Package migration compares the two sides of a move between tools, versions or roots, and plans such
// a move. It works on evaluated graphs; the rules judge what it finds.
package migration

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Side is one project in one environment.
type Side struct {
	Project *model.Project
	Graph   *model.Graph
	// Steps compare Graph with the base or the state, if there is one.
	Steps []*model.Step
	// Base is the graph of the base, or nil.
	Base *model.Graph
	// State is where the side keeps its state, and HasState says that its content was given.
	State    model.State
	HasState bool
}

// members returns the resources that the side manages, and those that Crossplane observes.
func (s Side) members() []*member {
	before := map[string]*model.Resource{}
	for _, step := range s.Steps {
		if step.Before != nil && step.After != nil {
			before[step.After.Address] = step.Before
		}
	}
	recorded, expanded := s.unevaluated()
	var members []*member
	for _, resource := range s.Graph.Resources {
		if s.holdsObject(resource) && !expanded[resource] {
			members = append(members, newMember(s.Project.Tool, resource, before[resource.Address]))
		}
	}
	return append(members, recorded...)
}

// unevaluated returns the resources that a state records behind a gap, such as an unknown count or a
// module that could not be read, and the stand-ins whose instances they are.
func (s Side) unevaluated() (members []*member, expanded map[*model.Resource]bool) {
	standIns := map[string]*model.Resource{}
	expanded = map[*model.Resource]bool{}
	for _, resource := range s.Graph.Resources {
		if resource.Uncertain {
			standIns[engine.BlockOf(resource.Address)] = resource
		}
	}
	for _, step := range s.Steps {
		if step.After != nil || step.Certain || step.Before.Recorded == nil || !s.holdsObject(step.Before) {
			continue
		}
		// A state also holds all that the provider filled in, so none of it counts as configured.
		instance := *step.Before
		instance.Values = model.Values{Unknown: []model.Unknown{{}}}
		if standIn := standIns[engine.BlockOf(instance.Address)]; standIn != nil {
			instance = *standIn
			expanded[standIn] = true
			instance.Address = step.Before.Address
			instance.Uncertain = false
		}
		members = append(members, newMember(s.Project.Tool, &instance, step.Before))
	}
	slices.SortFunc(members, func(a, b *member) int { return strings.Compare(a.Address, b.Address) })
	return members, expanded
}

func (s Side) holdsObject(resource *model.Resource) bool {
	if resource.Mode == model.Read {
		return s.Project.Tool == model.Crossplane
	}
	return resource.Mode == model.Managed && !strings.HasPrefix(resource.Type, "pulumi:")
}

// departed returns the resources that have left the configuration, other than by a rename.
func (s Side) departed() []*member {
	// A state knows the ids, but only the base knows where a resource was written.
	written := s.Base.ByAddress()
	var members []*member
	for _, step := range s.Steps {
		if step.After != nil || step.Successor != "" || !step.Certain || step.Before.Mode != model.Managed || !s.holdsObject(step.Before) {
			continue
		}
		resource := step.Before
		if written[resource.Address] != nil {
			resource = written[resource.Address]
		}
		m := newMember(s.Project.Tool, resource, step.Before)
		m.departure = step.Action
		members = append(members, m)
	}
	return members
}

// sources returns what a migration from the side has to move.
func (s Side) sources() []*member {
	managed := slices.DeleteFunc(s.members(), func(m *member) bool { return m.Mode != model.Managed })
	return append(managed, s.departed()...)
}

// mayHide reports whether resources may be missing from the graph.
func (s Side) mayHide() bool {
	return s.Graph.Failed || slices.ContainsFunc(s.Graph.Gaps, func(gap model.Gap) bool { return len(gap.Hides) > 0 })
}

// declared returns the names of the declarations of a kind that pass a test, which may be nil.
func (s Side) declared(kind string, test func(*model.Declaration) bool) []string {
	var names []string
	for _, declaration := range s.Graph.Declarations {
		if declaration.Kind == kind && (test == nil || test(declaration)) {
			names = append(names, declaration.Name)
		}
	}
	return names
}

// obstacles returns what keeps OpenTofu from running a Terraform project, or Crossplane v2 one of v1.
func (s Side) obstacles() []model.Obstacle {
	obstacles := slices.Concat(s.Graph.Obstacles, s.v1Obstacles())
	slices.SortStableFunc(obstacles, func(a, b model.Obstacle) int { return a.Location.Compare(b.Location) })
	return obstacles
}
