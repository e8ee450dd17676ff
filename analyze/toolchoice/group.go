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
	decision.Result
	Paths    []string     `json:"paths"`
	Projects []ProjectRef `json:"projects"`
	// Resources counts what each current tool owns, over all environments.
	Resources map[model.Tool]int `json:"resources"`
	Providers []string           `json:"providers"`
	Facts     []Fact             `json:"facts"`
	// Location is the group's place in the answers file.
	Location model.Location `json:"location"`

	answers *Answers
	scope   scope
}

func (e *Estate) decide(ctx context.Context, answers *Answers, scope scope) (*Group, error) {
	group := &Group{
		Name: answers.Name, Current: scope.current(), Paths: scope.paths, Location: answers.locate(),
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
	input := decision.Input{
		Answers: answers.Values, Choices: map[string][]any{}, Current: group.Current,
		Languages: group.languages(), UnknownProviders: e.unknownProviders(group.Providers),
	}
	for _, question := range Questions() {
		input.Choices[question.Key] = question.values()
	}
	var err error
	group.Result, err = decision.Decide(ctx, input)
	if err != nil {
		return nil, err
	}
	group.Facts = e.factsOf(group)
	group.Headline = group.headline()
	group.Reason = group.reason()
	return group, nil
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

// unknownProviders trusts the scan over the catalog: a provider that is in use exists.
func (e *Estate) unknownProviders(needed []string) map[model.Tool][]string {
	unknown := map[model.Tool][]string{}
	for _, tool := range tools() {
		unknown[tool] = slices.DeleteFunc(slices.Clone(needed), func(name string) bool {
			return catalog.HasProvider(tool, name) || e.providers[tool][name]
		})
	}
	return unknown
}

func (g *Group) headline() string {
	switch {
	case g.Recommendation == decision.Undecided:
		return "Undecided"
	case g.Keep:
		return "Keep " + Titles(g.Tools)
	case g.Recommendation == decision.Split:
		return "Split between " + Titles(g.Tools)
	case g.Recommendation == decision.Ansible:
		return "Use Ansible"
	case len(g.Current) == 0:
		return "Start in " + Titles(g.Tools)
	}
	return "Move to " + Titles(g.Tools)
}

func (g *Group) reason() string {
	var sentences []string
	for _, signal := range g.Signals {
		if slices.Contains(g.Tools, signal.Tool) {
			sentences = append(sentences, Sentence(signal.Reason))
		}
	}
	for _, row := range g.RuledOut {
		if slices.Contains(g.Current, row.Tool) {
			sentences = append(sentences, Title(row.Tool)+" is ruled out: "+row.Reason+".")
		}
	}
	for _, conflict := range g.Conflicts {
		sentences = append(sentences, "A conflict is open: "+Series(conflict.Facts)+" points to "+Title(conflict.Tool)+", which is ruled out.")
	}
	if g.Recommendation != decision.Undecided && len(g.Missing) > 0 {
		sentences = append(sentences, "Still open, and able to change this: "+Series(g.Missing)+".")
	}
	if g.Recommendation == decision.Undecided {
		sentences = append(sentences, "It depends on "+Series(g.Missing)+".")
		if len(g.answers.Values) > 0 {
			sentences = append(sentences, "The answers so far lean to "+Titles(g.Leaning)+".")
		}
	}
	return strings.Join(slices.Compact(sentences), " ")
}
