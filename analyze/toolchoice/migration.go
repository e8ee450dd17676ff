package toolchoice

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies/decision"
)

// A Move is how one group, or one side of its split, gets from one tool to another.
type Move struct {
	Group string     `json:"group"`
	From  model.Tool `json:"from"`
	To    model.Tool `json:"to"`
	// Projects are moved one at a time. The commands name the first.
	Projects []string `json:"projects"`
	Size     Size     `json:"size"`
	// Work is the size in words.
	Work string `json:"work"`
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

// movesOf also serves an undecided group, so that its leaning has a size.
func (e *Estate) movesOf(g *Group) []Move {
	var moves []Move
	advised := g.Advised()
	for _, from := range g.Current {
		for _, to := range advised {
			if from == to || slices.Contains(advised, from) && slices.Contains(g.Current, to) {
				continue
			}
			move := e.move(g, from, to)
			move.Work = g.workOf(move)
			moves = append(moves, move)
		}
	}
	return moves
}

func (e *Estate) move(g *Group, from, to model.Tool) Move {
	var clusterProjects []*project
	if slices.Contains(g.Advised(), model.Crossplane) {
		clusterProjects = g.clusterProjects
	}
	f := fitOf(slices.DeleteFunc(slices.Clone(g.scope.owned), func(i *instance) bool { return i.project.Tool != from }), to, clusterProjects)
	projects := e.inMovingOrder(ofTool(g.scope.projects, from), f)
	move := Move{Group: g.Name, From: from, To: to, Cautions: []string{}, Steps: steps(projects[0], to)}
	for _, p := range projects {
		move.Projects = append(move.Projects, p.Path)
	}
	if to == decision.Ansible {
		move.Size.Provisioners = len(e.placesOf(projects, workaroundHost))
		return move
	}
	// What others read of the cluster's projects stays where it is.
	read := slices.DeleteFunc(slices.Clone(projects), func(p *project) bool { return len(e.readers(p)) == 0 || slices.Contains(clusterProjects, p) })
	move.Size = e.sizeOf(projects, read, f)
	for _, side := range g.Cut {
		if side.Tool == to {
			move.caution("Move only %s.", side.Part)
		}
	}
	move.cautionOnStaying(g, f)
	move.cautionOnMoving(g, f.known)
	for _, p := range read {
		move.caution("The outputs of %s are read by %s, which must get them from %s before the old state forgets.",
			e.short(p.Path), e.series(e.readers(p)), g.Title(to))
	}
	return move
}

// inMovingOrder leaves out the projects of which nothing moves. A project comes after its readers,
// which must be pointed at the new tool. Otherwise the least data and the fewest resources come first.
func (e *Estate) inMovingOrder(projects []*project, f fit) []*project {
	moving := map[*project][]*instance{}
	for _, resource := range f.known {
		moving[resource.project] = append(moving[resource.project], resource)
	}
	if len(moving) > 0 {
		projects = slices.DeleteFunc(projects, func(p *project) bool { return len(moving[p]) == 0 })
	}
	slices.SortStableFunc(projects, func(a, b *project) int {
		return cmp.Or(
			cmp.Compare(len(e.readers(a)), len(e.readers(b))),
			cmp.Compare(tallyOf(moving[a]).holdsData, tallyOf(moving[b]).holdsData),
			cmp.Compare(len(moving[a]), len(moving[b])))
	})
	var order []*project
	for len(projects) > 0 {
		// In a cycle every project has a reader left, and the first one goes.
		next := max(0, slices.IndexFunc(projects, func(p *project) bool {
			readers := e.readers(p)
			return !slices.ContainsFunc(projects, func(other *project) bool { return slices.Contains(readers, other.Path) })
		}))
		order = append(order, projects[next])
		projects = slices.Delete(projects, next, next+1)
	}
	return order
}

func (m *Move) caution(format string, args ...any) {
	m.Cautions = append(m.Cautions, fmt.Sprintf(format, args...))
}

func (m *Move) cautionOnStaying(g *Group, f fit) {
	types := func(resources []*instance) string {
		return Series(commonest(resources, func(i *instance) string { return i.Type }))
	}
	if len(f.underCluster) > 0 {
		m.caution("%s keeps the cluster, the network under it and what serves them: %s.", g.Title(m.From), Count(len(f.underCluster), "resource"))
	}
	if len(f.unknown) > 0 {
		m.caution("%s keeps %s with no known counterpart in %s: %s.", g.Title(m.From), Count(len(f.unknown), "resource"), g.Title(m.To), types(f.unknown))
	}
	if len(f.helpers) > 0 {
		m.caution("Carry over by hand the values of %s with nothing to import: %s.", Count(len(f.helpers), "resource"), types(f.helpers))
	}
}

func (m *Move) cautionOnMoving(g *Group, resources []*instance) {
	n := tallyOf(resources)
	if n.holdsData > 0 {
		m.caution("Take a backup first: there is data in %s.", Count(n.holdsData, "resource"))
	}
	if n.protected > 0 {
		m.caution("Carry over the protection of %s: %s.", Count(n.protected, "resource"), protectionIn(m.From, m.To))
	}
	switch {
	case m.From == model.OpenTofu && m.To == model.Pulumi && len(resources) > n.createFirst:
		m.caution("The order of replacement flips for %s: %s deletes first, and Pulumi creates first.",
			Count(len(resources)-n.createFirst, "resource"), g.Title(m.From))
	case m.From == model.Pulumi && m.To == model.OpenTofu && n.createFirst > 0:
		m.caution("The order of replacement flips for %s: Pulumi creates first, and OpenTofu deletes first.",
			Count(n.createFirst, "resource"))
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
