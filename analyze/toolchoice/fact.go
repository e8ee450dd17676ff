package toolchoice

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// manyInstances is how often a shape must repeat before it suggests that many teams ask for it.
const manyInstances = 3

// A Fact is one input of a group's decision, and where it comes from.
type Fact struct {
	Key    string     `json:"key"`
	Source FactSource `json:"source"`
	// Value is a string, a bool or a list of strings. It is nil for a missing fact.
	Value    any            `json:"value"`
	Location model.Location `json:"location"`
	// Hint is what the scan suggests, where the answer is missing or says otherwise. It decides nothing.
	Hint string `json:"hint"`
}

// FactSource says how a fact is known.
type FactSource string

// The sources.
const (
	Scanned  FactSource = "scanned"
	Answered FactSource = "answered"
	Missing  FactSource = "missing"
)

// Fact returns the group's fact with a key.
func (g *Group) Fact(key string) Fact {
	for _, fact := range g.Facts {
		if fact.Key == key {
			return fact
		}
	}
	return Fact{Key: key, Source: Missing}
}

func (e *Estate) factsOf(g *Group) []Fact {
	facts := []Fact{{Key: "current", Source: Scanned, Value: g.Current, Location: firstFile(g.scope.projects)}}
	for _, question := range Questions() {
		fact := Fact{Key: question.Key, Source: Missing}
		if value, answered := g.answers.Values[question.Key]; answered {
			fact = Fact{Key: question.Key, Source: Answered, Value: value, Location: g.answers.locate(question.Key)}
		}
		if suggested, hint := e.hint(g, question.Key); suggested != fact.Value {
			fact.Hint = hint
		}
		facts = append(facts, fact)
	}
	return append(facts,
		g.listFact(keyLanguages, g.answers.Languages, g.languages(), ofTool(g.scope.projects, model.Pulumi)),
		g.listFact(keyProviders, g.answers.Providers, g.Providers, g.scope.projects))
}

func (g *Group) listFact(key string, answer, value []string, from []*project) Fact {
	switch {
	case len(answer) > 0:
		return Fact{Key: key, Source: Answered, Value: value, Location: g.answers.locate(key)}
	case len(value) > 0:
		return Fact{Key: key, Source: Scanned, Value: value, Location: firstFile(from)}
	}
	return Fact{Key: key, Source: Missing}
}

func firstFile(projects []*project) model.Location {
	if len(projects) == 0 {
		return model.Location{}
	}
	for _, file := range projects[0].Files {
		if source.Within(file, projects[0].Path) {
			return model.Location{File: file}
		}
	}
	return model.Location{File: projects[0].Path}
}

// hint returns the answer that the scan suggests for a question, and why.
func (e *Estate) hint(g *Group, key string) (suggested any, why string) {
	switch key {
	case keyChangedBy:
		for _, shape := range e.facts.Shapes {
			if shape.Alike >= manyInstances && shape.Kind != component && slices.ContainsFunc(g.Projects, shape.usedBy) {
				return "many-teams", fmt.Sprintf("%s is asked for %d times alike", shape.Name, shape.Alike)
			}
		}
	case keyLogic:
		if places := e.workaroundsIn(g, workaroundProgram, workaroundHTTP, workaroundLocalExec); len(places) > 0 {
			return true, fmt.Sprintf("the HCL calls a script or an API in %s, such as %s", words.Count(len(places), "place"), places[0])
		}
	case keyHosts:
		if places := e.workaroundsIn(g, workaroundHost); len(places) > 0 {
			return true, fmt.Sprintf("provisioners work inside servers in %s, such as %s", words.Count(len(places), "place"), places[0])
		}
	}
	return nil, ""
}

func (e *Estate) workaroundsIn(g *Group, kinds ...string) []model.Location {
	files := filesOf(g.scope.projects, model.OpenTofu)
	var places []model.Location
	for _, workaround := range e.facts.Workarounds {
		for _, at := range workaround.Locations {
			if _, inGroup := slices.BinarySearch(files, at.File); inGroup && slices.Contains(kinds, workaround.Kind) {
				places = append(places, at)
			}
		}
	}
	return places
}
