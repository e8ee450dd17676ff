package toolchoice

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// The keys of the facts that only a scan gives.
const (
	keyCurrent      = "current"
	keyCounterparts = "counterparts"
	keyHoldsCluster = "cluster"
)

// A Fact is one input of a group's decision, and where it comes from.
type Fact struct {
	Key    string     `json:"key"`
	Source FactSource `json:"source"`
	// Value is a string, a bool or a list of strings. It is nil for a missing fact.
	Value    any            `json:"value"`
	Location model.Location `json:"location"`
	// Text is the fact as a clause. It is empty for a missing fact.
	Text string `json:"text"`
	// Hint is what the scan suggests, where the answer is missing or says otherwise. It gives no verdict.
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

func (g *Group) facts() []Fact {
	current := Fact{Key: keyCurrent, Source: Scanned, Value: g.Current, Location: firstFile(g.scope.projects), Text: "nothing is built yet"}
	if len(g.Current) > 0 {
		current.Text = "it is in " + g.Titles(g.Current) + " today"
	}
	facts := []Fact{current}
	for _, question := range questions() {
		facts = append(facts, g.answerTo(question))
	}
	return append(facts,
		g.listFact(keyLanguages, "the team knows ", g.answers.Languages, g.languages(), ofTool(g.scope.projects, model.Pulumi)),
		g.listFact(keyProviders, "it needs the providers ", g.answers.Providers, g.Providers, g.scope.projects),
		g.counterpartFact(), g.clusterFact())
}

func (g *Group) answerTo(question Question) Fact {
	fact := Fact{Key: question.Key, Source: Missing}
	if value, answered := g.answers.Values[question.Key]; answered {
		fact = Fact{Key: question.Key, Source: Answered, Value: value, Location: g.answers.locate(question.Key), Text: Statement(question.Key, value)}
	}
	if found := g.evidenceOn(question.Key); found.Value != nil && found.Value != fact.Value {
		fact.Hint = fmt.Sprintf("%s (%s)", found.Found, model.Location{File: found.Location.File, Line: found.Location.Line})
	}
	return fact
}

func (g *Group) listFact(key, start string, answer, value []string, from []*project) Fact {
	switch {
	case len(answer) > 0:
		return Fact{Key: key, Source: Answered, Value: value, Location: g.answers.locate(key), Text: start + Series(value)}
	case len(value) > 0:
		return Fact{Key: key, Source: Scanned, Value: value, Location: firstFile(from), Text: start + Series(value)}
	}
	return Fact{Key: key, Source: Missing}
}

// counterpartFact has as its value the types for which some tool has no known counterpart.
func (g *Group) counterpartFact() Fact {
	lacking := slices.DeleteFunc(slices.Clone(g.scope.owned), func(i *instance) bool {
		return i.role == helper || !slices.ContainsFunc(tools(), func(tool model.Tool) bool { return !i.hasCounterpart(tool) })
	})
	types := commonest(lacking, func(i *instance) string { return i.Type })
	if len(types) == 0 {
		return Fact{Key: keyCounterparts, Source: Scanned, Value: []string{}, Text: "every tool has a counterpart for its resources"}
	}
	first := lacking[slices.IndexFunc(lacking, func(i *instance) bool { return i.Type == types[0] })]
	return Fact{Key: keyCounterparts, Source: Scanned, Value: types, Location: first.Location, Text: "it holds types such as " + types[0]}
}

func (g *Group) clusterFact() Fact {
	fact := Fact{Key: keyHoldsCluster, Source: Scanned, Value: len(g.clusterProjects) > 0, Text: "it builds no Kubernetes cluster"}
	for _, p := range g.clusterProjects {
		if p.cluster.File != "" {
			fact.Location, fact.Text = p.cluster, "it builds a Kubernetes cluster"
			break
		}
		fact.Location, fact.Text = p.network, "it builds the network under a Kubernetes cluster"
	}
	return fact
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
