package toolchoice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// maxHighlighted is how many shapes, and how many much-read projects, get a highlight.
const maxHighlighted = 3

// Facts are what the scan found. The answers are in the groups.
type Facts struct {
	// Folder holds all the projects. Sentences name them from there.
	Folder      string          `json:"folder"`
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
	// ToolName tells Terraform from OpenTofu.
	ToolName     string       `json:"tool_name"`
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
		ProjectRef: p.ref(), ToolName: p.title(), Language: p.writtenIn(), Reusable: p.Reusable, Status: p.Status, Environments: []string{},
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
		add(shape.Location, "%s", e.sentenceOn(shape))
	}
	for _, tool := range tools() {
		projects := ofTool(e.projects, tool)
		if held := secretsOf(projects); held.Clear > 0 {
			add(held.First, "%s keeps the secrets of %s %s.", titleAmong(tool, projects), Count(held.Clear, "resource"), whereInClear(tool))
		}
		exposed := slices.DeleteFunc(ownedBy(projects), func(i *instance) bool { return !i.exposed() })
		if len(exposed) > 0 {
			add(exposed[0].Location, "The code sets no deletion protection on %s with data.", Count(len(exposed), titleAmong(tool, projects)+" resource"))
		}
	}
	read := e.mostRead()
	for _, p := range read[:min(len(read), maxHighlighted)] {
		reached := e.series(e.readers(p))
		if len(e.readers(p)) > maxHighlighted {
			reached = Count(len(e.readers(p)), "project")
		}
		add(e.linksTo[p.ref()][0].Location, "A change to the outputs of %s reaches %s, and its own plan does not show that.", e.short(p.Path), reached)
	}
	return highlights
}

// mostRead lists the projects whose outputs others read, the one with most readers first.
func (e *Estate) mostRead() []*project {
	read := slices.DeleteFunc(slices.Clone(e.projects), func(p *project) bool { return len(e.readers(p)) == 0 })
	slices.SortStableFunc(read, func(a, b *project) int { return cmp.Compare(len(e.readers(b)), len(e.readers(a))) })
	return read
}

// commonFolder is the deepest folder that lies above all of several projects.
func commonFolder(projects []*project) string {
	if len(projects) < 2 {
		return "."
	}
	paths := make([]string, len(projects))
	for i, p := range projects {
		paths[i] = p.Path
	}
	return source.CommonDir(paths)
}

// Short names a project from the folder that holds them all.
func (f Facts) Short(project string) string {
	if project == "." {
		return "the top folder"
	}
	return strings.TrimPrefix(project, f.Folder+"/")
}

func (e *Estate) short(project string) string { return e.facts.Short(project) }

func (e *Estate) series(projects []string) string {
	short := make([]string, len(projects))
	for i, project := range projects {
		short[i] = e.short(project)
	}
	return Series(short)
}

func whereInClear(tool model.Tool) string {
	if tool == model.Crossplane {
		return "outside Kubernetes Secrets"
	}
	return "unencrypted in state"
}
