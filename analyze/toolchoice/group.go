package toolchoice

import (
	"context"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies/decision"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A Group is resources that one recommendation covers.
type Group struct {
	Name    string       `json:"name"`
	Current []model.Tool `json:"current"`
	// Headline and Reason are the recommendation in words.
	Headline string `json:"headline"`
	Reason   string `json:"reason"`
	// Favours is the headline that an undecided group leans to, and is otherwise empty.
	Favours string `json:"favours"`
	// Work is the size of the moves that the recommendation, or else the leaning, needs. It is empty if there are none.
	Work string `json:"work"`
	decision.Result
	Paths    []string     `json:"paths"`
	Projects []ProjectRef `json:"projects"`
	// Resources counts what each current tool owns, over all environments.
	Resources map[model.Tool]int `json:"resources"`
	Providers []string           `json:"providers"`
	Facts     []Fact             `json:"facts"`
	Evidence  []Evidence         `json:"evidence"`
	// Location is the group's place in the answers file.
	Location model.Location `json:"location"`

	answers *Answers
	scope   scope
	// clusterProjects build a Kubernetes cluster, or the network under one.
	clusterProjects []*project
	moves           []Move
}

func (e *Estate) decide(ctx context.Context, answers *Answers, scope scope) (*Group, error) {
	group := &Group{
		Name: answers.Name, Current: toolsOf(scope.projects), Paths: scope.paths, Location: answers.locate(),
		Projects: []ProjectRef{}, Resources: map[model.Tool]int{}, answers: answers, scope: scope,
	}
	for _, p := range scope.projects {
		group.Projects = append(group.Projects, p.ref())
		group.Resources[p.Tool] = 0
	}
	providers := providersOf(scope.owned)
	for _, resource := range scope.owned {
		group.Resources[resource.project.Tool]++
	}
	for _, name := range answers.Providers {
		providers[strings.ToLower(name)] = true
	}
	group.Providers = sorted(providers)
	group.Evidence = e.evidenceFor(group)
	group.clusterProjects = e.clusterProjectsIn(scope)
	var err error
	group.Result, err = decision.Decide(ctx, e.inputOf(group))
	if err != nil {
		return nil, err
	}
	group.Facts = group.facts()
	group.Headline = group.Outcome(group.Tools)
	if group.undecided() {
		group.Favours = group.Outcome(group.Leaning)
	}
	group.Reason = group.reason()
	group.moves = e.movesOf(group)
	group.Work = group.work()
	return group, nil
}

func (e *Estate) inputOf(g *Group) decision.Input {
	input := decision.Input{
		Answers: g.answers.Values, Choices: map[string][]any{}, Current: g.Current,
		Languages: g.languages(), UnknownProviders: e.unknownProviders(g.Providers),
		Evidence: map[string]any{}, HoldsCluster: len(g.clusterProjects) > 0, Counterparts: map[model.Tool]decision.Counterparts{},
	}
	for _, question := range questions() {
		input.Choices[question.Key] = question.values()
		if found := g.evidenceOn(question.Key); found.Typical {
			input.Evidence[question.Key] = found.Value
		}
	}
	for _, tool := range tools() {
		input.Counterparts[tool] = g.counterparts(tool)
	}
	return input
}

// languages are the answer, or else those of the group's Pulumi programs.
func (g *Group) languages() []string {
	if len(g.answers.Languages) > 0 {
		return g.answers.Languages
	}
	written := map[string]bool{}
	for _, p := range ofTool(g.scope.projects, model.Pulumi) {
		if p.Language != "yaml" {
			written[p.writtenIn()] = true
		}
	}
	return sorted(written)
}

// unknownProviders trusts the scan over the catalog: a provider that is in use exists. No tool needs one for helpers.
func (e *Estate) unknownProviders(needed []string) map[model.Tool][]string {
	unknown := map[model.Tool][]string{}
	for _, tool := range tools() {
		unknown[tool] = slices.DeleteFunc(slices.Clone(needed), func(name string) bool {
			return slices.Contains(helperProviders, name) || catalog.HasProvider(tool, name) || e.providers[tool][name]
		})
	}
	return unknown
}
