package toolchoice

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
	"github.com/iac-advisor/iac-advisor/policies/decision"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A Move is how one group, or one side of its split, gets from one tool to another.
type Move struct {
	Group string     `json:"group"`
	From  model.Tool `json:"from"`
	To    model.Tool `json:"to"`
	// Projects are moved one at a time. The commands name the first.
	Projects []string `json:"projects"`
	// Cautions are what the scan found that the move must allow for.
	Cautions []string `json:"cautions"`
	Steps    []Step   `json:"steps"`
}

// A Step is something to do, and the check that must pass before the next.
type Step struct {
	Action   string   `json:"action"`
	Commands []string `json:"commands"`
	Check    Check    `json:"check"`
}

// A Check is a command, and what it shows when nothing would change.
type Check struct {
	Command string `json:"command"`
	Expect  string `json:"expect"`
}

func (e *Estate) migration(groups []*Group) []Move {
	moves := []Move{}
	for _, group := range groups {
		for _, from := range group.Current {
			for _, to := range group.Tools {
				if from == to || slices.Contains(group.Tools, from) && slices.Contains(group.Current, to) {
					continue
				}
				moves = append(moves, e.move(group, from, to))
			}
		}
	}
	return moves
}

func (e *Estate) move(group *Group, from, to model.Tool) Move {
	projects := ofTool(group.scope.projects, from)
	// A project that others read goes last, since its readers must be pointed at the new tool.
	read := slices.DeleteFunc(slices.Clone(projects), func(p *project) bool { return len(e.readers(p)) == 0 })
	projects = append(slices.DeleteFunc(projects, func(p *project) bool { return slices.Contains(read, p) }), read...)
	move := Move{Group: group.Name, From: from, To: to, Cautions: []string{}, Steps: steps(projects[0], to)}
	for _, p := range projects {
		move.Projects = append(move.Projects, p.Path)
	}
	if to == decision.Ansible {
		return move
	}
	for _, side := range group.Cut {
		if side.Tool == to {
			move.caution("Move only %s.", side.Part)
		}
	}
	move.cautionOn(slices.DeleteFunc(slices.Clone(group.scope.owned), func(i *instance) bool { return i.project.Tool != from }))
	for _, p := range read {
		move.caution("The outputs of %s are read by %s, which must get them from %s before the old state forgets.",
			p.Path, Series(e.readers(p)), Title(to))
	}
	return move
}

func (m *Move) caution(format string, args ...any) {
	m.Cautions = append(m.Cautions, fmt.Sprintf(format, args...))
}

func (m *Move) cautionOn(resources []*instance) {
	unmapped := map[string]bool{}
	mapped := 0
	for _, resource := range resources {
		if entry := resource.entry(); entry != nil && catalog.Counterpart(entry.ID, m.To) != "" {
			mapped++
		} else {
			unmapped[resource.Type] = true
		}
	}
	if len(unmapped) > 0 {
		m.caution("The catalog knows a counterpart in %s for %d of %s, and none for %s.",
			Title(m.To), mapped, words.Count(len(resources), "resource"), Series(sorted(unmapped)))
	}
	n := tallyOf(resources)
	if n.holdsData > 0 {
		m.caution("Take a backup first: there is data in %s.", words.Count(n.holdsData, "resource"))
	}
	if n.protected > 0 {
		m.caution("Carry over the protection of %s: %s.", words.Count(n.protected, "resource"), protectionIn(m.From, m.To))
	}
	switch {
	case m.From == model.OpenTofu && m.To == model.Pulumi && len(resources) > n.createFirst:
		m.caution("The order of replacement flips for %s: OpenTofu deletes first, and Pulumi creates first.",
			words.Count(len(resources)-n.createFirst, "resource"))
	case m.From == model.Pulumi && m.To == model.OpenTofu && n.createFirst > 0:
		m.caution("The order of replacement flips for %s: Pulumi creates first, and OpenTofu deletes first.",
			words.Count(n.createFirst, "resource"))
	}
}

func protectionIn(from, to model.Tool) string {
	switch {
	case to == model.Crossplane:
		return "leave Delete out of managementPolicies, or add a Usage"
	case to == model.OpenTofu:
		return "set prevent_destroy"
	case from == model.OpenTofu:
		return "pulumi convert drops prevent_destroy, so set protect"
	}
	return "set protect"
}
