package toolchoice

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies/decision"
)

// A Candidate is one tool's column of the spike.
type Candidate struct {
	Tool model.Tool `json:"tool"`
	// ToolName tells Terraform from OpenTofu.
	ToolName string `json:"tool_name"`
	// Measured says that the figures come from the repository's own projects.
	Measured    bool    `json:"measured"`
	Lines       Measure `json:"lines"`
	Replacement Measure `json:"replacement"`
	Secrets     Measure `json:"secrets"`
	Drift       Measure `json:"drift"`
	// Trial is how to get the figures, for a tool that was not measured.
	Trial []TrialStep `json:"trial"`
}

// A Measure is how a tool behaves, and what the scan found of that here.
type Measure struct {
	Behaviour string `json:"behaviour"`
	Here      string `json:"here"`
}

func (e *Estate) spike(groups []*Group) []Candidate {
	candidates := []Candidate{}
	for _, tool := range tools() {
		projects := ofTool(e.projects, tool)
		if len(projects) == 0 && !slices.ContainsFunc(groups, func(g *Group) bool { return g.considers(tool) }) {
			continue
		}
		candidate := behaviourOf(tool)
		candidate.ToolName = titleAmong(tool, projects)
		if owned := ownedBy(projects); len(owned) > 0 {
			candidate.measure(e, projects, owned)
		} else {
			candidate.Trial = trial(tool, groups)
		}
		candidates = append(candidates, candidate)
	}
	return candidates
}

// considers reports whether a tool is recommended, or could be by a single other answer.
func (g *Group) considers(tool model.Tool) bool {
	if g.undecided() {
		return !slices.ContainsFunc(g.RuledOut, func(row decision.Row) bool { return row.Tool == tool })
	}
	return slices.Contains(g.Tools, tool) ||
		slices.ContainsFunc(g.WouldChange, func(change decision.Change) bool { return slices.Contains(change.Tools, tool) })
}

func behaviourOf(tool model.Tool) Candidate {
	c := Candidate{Tool: tool, Trial: []TrialStep{}}
	switch tool {
	case model.OpenTofu:
		c.Lines.Behaviour = "HCL, with modules for reuse."
		c.Replacement.Behaviour = `The plan says "must be replaced" and marks the field. It deletes first unless told otherwise.`
		c.Secrets.Behaviour = "In clear in the state, unless the state is encrypted or the value is ephemeral or write-only."
		c.Drift.Behaviour = "Stays until the next plan shows it and someone applies."
	case model.Pulumi:
		c.Lines.Behaviour = "A general-purpose language, with components for reuse."
		c.Replacement.Behaviour = `The preview says "replace" and lists the fields. It creates first unless told otherwise.`
		c.Secrets.Behaviour = "Encrypted in the state where marked as secret, and never in an id."
		c.Drift.Behaviour = "Unseen until a refresh, and stays until the next update."
	default:
		c.Lines.Behaviour = "YAML, with an XRD and a Composition for reuse."
		c.Replacement.Behaviour = "There is no plan. A provider refuses a change that needs a replacement, and the resource stops being Synced."
		c.Secrets.Behaviour = "In Kubernetes Secrets, as safe as the cluster's encryption and access rules."
		c.Drift.Behaviour = "Reverted at the provider's next poll, with nobody asked."
	}
	return c
}

func (c *Candidate) measure(e *Estate, projects []*project, owned []*instance) {
	c.Measured = true
	if c.ToolName == Title(terraform) {
		c.Secrets.Behaviour = "In clear in the state, unless the value is ephemeral or write-only. Only the backend can encrypt the state."
	}
	lines := e.countLines(filesOf(projects, c.Tool))
	c.Lines.Here = fmt.Sprintf("%s for %s.", Count(lines, "line"), Count(len(owned), "resource"))
	n := tallyOf(owned)
	held := secretsOf(projects)
	if c.Tool == model.Crossplane {
		c.Replacement.Here = fmt.Sprintf("Holding data: %s. Kept on deletion: %s.", Number(n.holdsData), Number(n.retained))
		c.Drift.Here = fmt.Sprintf("Reverted: %s of %s.", Number(len(owned)-n.noUpdate), Number(len(owned)))
		c.Secrets.Here = fmt.Sprintf("Resources with secrets in clear: %d. In Secrets: %d.", held.Clear, held.Encrypted)
		return
	}
	c.Replacement.Here = fmt.Sprintf("Created first: %s of %s. Protected: %s. Holding data unprotected: %s.",
		Number(n.createFirst), Number(len(owned)), Number(n.protected), Number(n.exposed))
	c.Drift.Here = fmt.Sprintf("Ignoring some changes: %s of %s.", Number(n.ignoring), Number(len(owned)))
	c.Secrets.Here = fmt.Sprintf("Resources with secrets in clear: %d. Encrypted: %d.", held.Clear, held.Encrypted)
}

// A tally counts resources by what matters when they are replaced or moved.
type tally struct {
	createFirst, protected, retained, noUpdate, ignoring int
	// holdsData counts those that hold data, and exposed those of them that nothing protects.
	holdsData, exposed int
}

func tallyOf(instances []*instance) tally {
	var n tally
	count := func(total *int, yes bool) {
		if yes {
			*total++
		}
	}
	for _, resource := range instances {
		lifecycle := resource.Lifecycle
		count(&n.createFirst, lifecycle.CreateFirst)
		count(&n.protected, lifecycle.Protect)
		count(&n.retained, lifecycle.Retain)
		count(&n.noUpdate, lifecycle.NoUpdate)
		count(&n.ignoring, len(lifecycle.IgnoreChanges) > 0)
		count(&n.holdsData, resource.holdsData())
		count(&n.exposed, resource.exposed())
	}
	return n
}
