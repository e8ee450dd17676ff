package toolchoice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies/decision"
)

// Advice is a recommendation as a headline, and as a clause with a %s for the names of the groups.
type advice struct{ headline, clause string }

func (g *Group) undecided() bool { return g.Recommendation == decision.Undecided }

// Advised are the recommended tools, or those that an undecided group leans to.
func (g *Group) Advised() []model.Tool {
	if g.undecided() {
		return g.Leaning
	}
	return g.Tools
}

// Outcome is the headline that the group would have if a verdict named some tools.
func (g *Group) Outcome(tools []model.Tool) string { return g.adviceFor(tools).headline }

func (g *Group) adviceFor(tools []model.Tool) advice {
	names := g.Titles(tools)
	added := slices.DeleteFunc(slices.Clone(tools), func(tool model.Tool) bool { return slices.Contains(g.Current, tool) })
	switch {
	case len(tools) == 0:
		return advice{"Undecided", "leave %s undecided"}
	case len(added) == 0 && len(tools) == len(g.Current):
		return advice{"Keep " + names, "keep " + names + " for %s"}
	case slices.Contains(tools, decision.Ansible) && len(g.Current) > 0:
		kept := g.Titles(g.Current)
		return advice{"Keep " + kept + ", add Ansible", "keep " + kept + " for %s, with Ansible inside the servers"}
	case len(tools) > 1:
		return advice{"Split between " + names, "split %s between " + names}
	case tools[0] == decision.Ansible:
		return advice{"Use Ansible", "use Ansible for %s"}
	case len(g.Current) == 0:
		return advice{"Start in " + names, "start %s in " + names}
	}
	return advice{"Move to " + names, "move %s to " + names}
}

// reason is for a reader who has seen neither the answers file nor the table.
func (g *Group) reason() string {
	var clauses []string
	for _, row := range g.RuledOut {
		if slices.Contains(g.Current, row.Tool) && g.Fact(row.Facts[0]).Source == Answered && g.conflictOver(row.Tool) == "" {
			clauses = append(clauses, row.Reason)
		}
	}
	for _, signal := range g.Signals {
		switch {
		case !slices.Contains(g.Advised(), signal.Tool):
		case signal.ID != "keep-current":
			clauses = append(clauses, signal.Reason)
		case len(g.Conflicts) == 0:
			clauses = append(clauses, g.whyKeep(signal))
		}
	}
	for _, tool := range tools() {
		clauses = append(clauses, g.conflictOver(tool))
	}
	for _, caveat := range g.Caveats {
		if caveat.Facts[0] == keyLanguages && slices.Contains(g.Advised(), caveat.Tool) {
			clauses = append(clauses, "but "+caveat.Reason)
		}
	}
	if g.undecided() {
		clauses = append(clauses, g.whyLean()...)
	}
	clauses = slices.Compact(slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" }))
	for i, clause := range clauses {
		clauses[i] = Sentence(clause)
	}
	return strings.Join(clauses, " ")
}

// said lists the answers to some questions as statements.
func (g *Group) said(keys ...string) []string {
	var statements []string
	for _, key := range keys {
		if fact := g.Fact(key); fact.Source == Answered {
			statements = append(statements, fact.Text)
		}
	}
	return statements
}

func (g *Group) whyKeep(signal decision.Row) string {
	statements := g.said(keyChangedBy, keyLogic, keyDrift)
	if len(statements) == 0 {
		return signal.Reason
	}
	return Series(statements) + ", so a move would gain nothing"
}

// conflictOver is empty if there is none.
func (g *Group) conflictOver(tool model.Tool) string {
	var wants, obstacles []string
	for _, conflict := range g.Conflicts {
		if conflict.Tool == tool {
			wants = append(wants, g.said(conflict.Facts...)...)
		}
	}
	for _, row := range g.RuledOut {
		if row.Tool == tool {
			obstacles = append(obstacles, row.Reason)
		}
	}
	if len(wants) == 0 {
		return ""
	}
	return fmt.Sprintf("%s, which calls for %s. But %s", Series(wants), g.Title(tool), strings.Join(obstacles, "; and "))
}

// whyNoEvidence is for a group whose evidence, if any, covers too little of it.
func (g *Group) whyNoEvidence() string {
	if !slices.Contains(g.Current, model.OpenTofu) || len(g.answers.Values) > 0 {
		return "nothing so far points away from " + g.Titles(g.Current)
	}
	repeats, scripts := "little of it repeats", "no"
	if g.evidenceOn(keyChangedBy).Found != "" {
		repeats = "parts of it repeat, but most is one of a kind"
	}
	if g.evidenceOn(keyLogic).Found != "" {
		scripts = "few"
	}
	return fmt.Sprintf("%s, and it calls %s scripts. Neither self-service nor a programming language would gain much", repeats, scripts)
}

// whyLean says what the scan adds to the answers of an undecided group.
func (g *Group) whyLean() []string {
	var clauses []string
	for _, found := range g.Evidence {
		if found.Typical && g.Fact(found.Key).Source == Missing {
			clauses = append(clauses, found.Found+", which suggests that "+Statement(found.Key, found.Value))
		}
	}
	leaves := slices.ContainsFunc(g.Current, func(tool model.Tool) bool { return !slices.Contains(g.Leaning, tool) })
	switch {
	case len(clauses) > 0, len(g.Signals) > 0, leaves:
	case len(g.Current) == 0:
		clauses = append(clauses, "nothing is built yet, and no answer so far asks for more than a plan and an apply")
	case len(g.scope.owned) == 0:
		clauses = append(clauses, "the scan saw none of its resources, so it has no evidence for another tool")
	default:
		clauses = append(clauses, g.whyNoEvidence())
	}
	for _, row := range g.RuledOut {
		if row.Facts[0] == keyCounterparts && g.conflictOver(row.Tool) == "" {
			clauses = append(clauses, row.Reason)
		}
	}
	if len(g.clusterProjects) > 0 {
		clauses = append(clauses, "its Kubernetes cluster and network must stay out of Crossplane, which would run on them")
	}
	if slices.Contains(g.Leaning, model.Crossplane) && !slices.Contains(g.Current, model.Crossplane) {
		clauses = append(clauses, "this holds only if a cluster has people on call, and nobody must read a plan")
	}
	return clauses
}
