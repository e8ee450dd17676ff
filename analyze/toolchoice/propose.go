package toolchoice

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// Propose groups each tool's projects by what they are for. Nothing is known of the groups.
func (e *Estate) Propose() []*Answers {
	projects := roots(e.projects)
	if len(projects) == 0 {
		return e.groupsByTool()
	}
	roles := map[*project]role{}
	for _, p := range projects {
		roles[p] = e.roleOfProject(outermost(p, projects))
	}
	var groups []*Answers
	for _, wanted := range []role{foundation, data, application, platform, saas} {
		members := slices.DeleteFunc(slices.Clone(projects), func(p *project) bool { return roles[p] != wanted })
		for _, tool := range toolsOf(members) {
			group := &Answers{Name: string(wanted), Tool: tool, Values: map[string]any{}}
			title := titleAmong(tool, members)
			if len(toolsOf(members)) > 1 {
				group.Name += " (" + title + ")"
			}
			if title == Title(terraform) {
				group.Tool = terraform
			}
			for _, p := range ofTool(members, tool) {
				group.Paths = append(group.Paths, p.Path)
			}
			groups = append(groups, group)
		}
	}
	return groups
}

// outermost is the project whose folder holds another. A group's path takes in both.
func outermost(p *project, projects []*project) *project {
	for _, other := range ofTool(projects, p.Tool) {
		if source.Within(p.Path, other.Path) {
			p = other
		}
	}
	return p
}

// proposedAnswers is an answers file with every question answered, from the scan or else as is usual.
func (e *Estate) proposedAnswers(groups []*Group) string {
	var out strings.Builder
	out.WriteString("# The groups and answers are proposed from a scan. Move paths between the groups, and check\n" +
		"# every answer: the report takes them as yours. Delete a line to leave its question open.\n#\n")
	for _, question := range questions() {
		fmt.Fprintf(&out, "# %s\n#   %s: %s\n", question.Text, question.Key, strings.Join(question.Words(), " | "))
	}
	out.WriteString("version: 1\ngroups:")
	for _, g := range groups {
		fmt.Fprintf(&out, "\n  - name: %s\n    tool: %s\n", g.Name, g.answers.Tool)
		if len(g.answers.Paths) > 0 {
			out.WriteString("    paths:\n")
		}
		for _, name := range g.answers.Paths {
			fmt.Fprintf(&out, "      - %s\n", yamlPath(name))
		}
		for _, question := range questions() {
			value, why := e.proposedAnswer(g, question)
			fmt.Fprintf(&out, "    %s: %v # %s\n", question.Key, value, strings.Trim(strconv.Quote(why), `"`))
		}
	}
	return out.String()
}

func (e *Estate) proposedAnswer(g *Group, question Question) (value any, why string) {
	found := g.evidenceOn(question.Key)
	onCrossplane := slices.Contains(g.Current, model.Crossplane)
	switch {
	case found.Typical:
		return found.Value, "from the scan: " + found.Found
	case found.Found != "":
		return question.usual, "assumed, though " + found.Found
	case question.Key == keyCluster && slices.ContainsFunc(e.projects, (*project).showsCluster):
		return true, "assumed, since the scan found a cluster"
	case question.Key == keyPlanReview && onCrossplane:
		return "optional", "assumed, since Crossplane has no plan"
	case question.Key == keyDrift && onCrossplane:
		return "reverted", "assumed, since Crossplane undoes it today"
	}
	return question.usual, "assumed"
}

func (p *project) showsCluster() bool { return p.cluster.File != "" || p.Tool == model.Crossplane }

// plainPath matches the paths that no YAML parser takes for anything but text.
var plainPath = regexp.MustCompile(`^\w[\w.-]*(/[\w.-]+)+$`)

func yamlPath(name string) string {
	if plainPath.MatchString(name) {
		return name
	}
	return strconv.Quote(name)
}
