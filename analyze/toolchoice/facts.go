package toolchoice

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// maxHighlighted is how many shapes, and how many much-read projects, get a highlight.
const maxHighlighted = 3

// Facts are what the scan found. The answers are in the groups.
type Facts struct {
	Highlights  []Highlight     `json:"highlights"`
	Projects    []ProjectFacts  `json:"projects"`
	Shapes      []Shape         `json:"shapes"`
	Workarounds []Workaround    `json:"strains"`
	Findings    []model.Finding `json:"findings"`
	// Suppressed counts the findings that a comment, the baseline or the configuration silences.
	Suppressed int `json:"suppressed"`
}

// A Highlight is a fact that a team may not know about its own repository.
type Highlight struct {
	Text     string         `json:"text"`
	Location model.Location `json:"location"`
}

// A ProjectRef names a project.
type ProjectRef struct {
	Path string     `json:"path"`
	Tool model.Tool `json:"tool"`
}

// ProjectFacts describe one project. Its counts are over all its environments.
type ProjectFacts struct {
	ProjectRef
	Language     string       `json:"language"`
	Reusable     bool         `json:"reusable"`
	Status       model.Status `json:"status"`
	Environments []string     `json:"environments"`
	Resources    int          `json:"resources"`
	Lines        int          `json:"lines"`
	Providers    []string     `json:"providers"`
	Backend      string       `json:"backend"`
	Secrets      SecretCount  `json:"secrets"`
	Gaps         []model.Gap  `json:"gaps"`
}

func (e *Estate) describe(p *project) ProjectFacts {
	facts := ProjectFacts{
		ProjectRef: p.ref(), Language: p.writtenIn(), Reusable: p.Reusable, Status: p.Status, Environments: []string{},
		Resources: len(p.owned), Lines: e.countLines(filesOf([]*project{p}, p.Tool)), Providers: sorted(providersOf(p.owned)),
		Backend: p.backend(), Secrets: p.secrets, Gaps: append([]model.Gap{}, p.Gaps...),
	}
	for _, environment := range p.Environments {
		facts.Environments = append(facts.Environments, environment.Name)
	}
	return facts
}

func (e *Estate) highlights() []Highlight {
	highlights := []Highlight{}
	add := func(at model.Location, format string, args ...any) {
		highlights = append(highlights, Highlight{fmt.Sprintf(format, args...), at})
	}
	for _, shape := range e.facts.Shapes[:min(len(e.facts.Shapes), maxHighlighted)] {
		add(shape.Location, "%s", shape.sentence())
	}
	for _, tool := range tools() {
		projects := ofTool(e.projects, tool)
		if held := secretsOf(projects); held.Clear > 0 {
			add(held.First, "%s keeps the secrets of %s %s.", Title(tool), words.Count(held.Clear, "resource"), whereInClear(tool))
		}
		exposed := slices.DeleteFunc(ownedBy(projects), func(i *instance) bool { return !i.exposed() })
		if len(exposed) > 0 {
			add(exposed[0].Location, "Nothing stops a change to the code from deleting the data of %s.", words.Count(len(exposed), Title(tool)+" resource"))
		}
	}
	read := slices.DeleteFunc(slices.Clone(e.projects), func(p *project) bool { return len(e.readers(p)) == 0 })
	slices.SortStableFunc(read, func(a, b *project) int { return cmp.Compare(len(e.readers(b)), len(e.readers(a))) })
	for _, p := range read[:min(len(read), maxHighlighted)] {
		add(e.linksTo[p.ref()][0].Location, "A change to the outputs of %s reaches %s, and its own plan does not show that.", p.Path, Series(e.readers(p)))
	}
	return highlights
}

func whereInClear(tool model.Tool) string {
	if tool == model.Crossplane {
		return "outside Kubernetes Secrets"
	}
	return "unencrypted in state"
}
