package toolchoice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/policies/decision"
)

// A Size is the work of a move. In a split, it is the most that could move.
type Size struct {
	// Resources are imported, over all environments, and HoldingData of them hold data.
	Resources   int `json:"resources"`
	HoldingData int `json:"holding_data"`
	// Staying have no known counterpart, or are under the cluster.
	Staying int `json:"staying"`
	// Helpers, such as random passwords, have nothing to import.
	Helpers int `json:"helpers"`
	// States is one for each environment of each project.
	States int `json:"states"`
	// Lines are those of the projects' source files.
	Lines int `json:"lines"`
	// Readers are the projects that read the outputs of one that moves.
	Readers int `json:"readers"`
	// Provisioners are rewritten as playbooks, in a move to Ansible.
	Provisioners int `json:"provisioners"`
}

func (e *Estate) sizeOf(projects, read []*project, f fit) Size {
	size := Size{
		Resources: len(f.known), HoldingData: tallyOf(f.known).holdsData, Staying: len(f.unknown) + len(f.underCluster),
		Helpers: len(f.helpers), Lines: e.countLines(filesOf(projects, projects[0].Tool)),
	}
	for _, p := range projects {
		size.States += len(p.Environments)
	}
	readers := map[string]bool{}
	for _, p := range read {
		for _, reader := range e.readers(p) {
			readers[reader] = true
		}
	}
	size.Readers = len(readers)
	return size
}

// work says in words how large a group's moves are.
func (g *Group) work() string {
	var sentences []string
	for _, move := range g.moves {
		text := move.Work
		if len(g.moves) > 1 {
			text = g.Title(move.From) + " to " + g.Title(move.To) + ": " + text
		}
		sentences = append(sentences, text)
	}
	return strings.Join(sentences, " ")
}

func (g *Group) workOf(move Move) string {
	size := move.Size
	lines := fmt.Sprintf("%s in %s", Count(size.Lines, "line"), Count(len(move.Projects), "project"))
	switch {
	case move.To == decision.Ansible && size.Provisioners > 0:
		return "Rewrite " + Count(size.Provisioners, "provisioner") + " as playbooks. No resource moves."
	case move.To == decision.Ansible:
		return "New playbooks. No resource moves."
	case size.Resources == 0:
		return "Rewrite " + lines + ". The scan saw no resource to import."
	}
	resources := "import " + Count(size.Resources, "resource")
	if size.HoldingData > 0 {
		resources += " (" + Number(size.HoldingData) + " with data)"
	}
	tasks := []string{resources, "rewrite " + lines}
	if size.Helpers > 0 {
		tasks = append(tasks, "carry over "+Count(size.Helpers, "generated value"))
	}
	if size.Readers > 0 {
		tasks = append(tasks, "update "+Count(size.Readers, "dependent project"))
	}
	text := Sentence(Series(tasks))
	if len(g.Advised()) > 1 {
		text = Sentence("at most, " + Series(tasks))
	}
	if size.Staying > 0 {
		text += fmt.Sprintf(" %s keeps %s.", g.Title(move.From), Count(size.Staying, "resource"))
	}
	return text
}

// Moves are those that the group's recommendation needs. An undecided group has none yet.
func (g *Group) Moves() []Move {
	if g.undecided() {
		return nil
	}
	return slices.Clone(g.moves)
}
