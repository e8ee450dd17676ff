package toolchoice

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies/decision"
)

// A Risk is one of the four that every choice of tool must answer for.
type Risk struct {
	ID    string    `json:"id"`
	Title string    `json:"title"`
	Level RiskLevel `json:"level"`
	// Summary is the gravest of what was found, for the first page. It is empty if nothing was.
	Summary string `json:"summary"`
	// Details say what was found, and what to do about it.
	Details []string `json:"details"`
}

const twoOwnersRisk = "two-owners"

// RiskLevel says whether a risk is there.
type RiskLevel string

// The levels. A Possible risk comes with a move, or rests on something that is not known.
const (
	NotFound RiskLevel = "not-found"
	Possible RiskLevel = "possible"
	Present  RiskLevel = "present"
)

func (r *Risk) add(level RiskLevel, summary, format string, args ...any) {
	if level != r.Level && (level == Present || r.Level == NotFound) {
		r.Level, r.Summary = level, summary
	}
	r.Details = append(r.Details, fmt.Sprintf(format, args...))
}

func (e *Estate) risks(groups []*Group) []Risk {
	return []Risk{e.twoOwners(groups), controlPlane(groups), e.secretsInState(), e.licences()}
}

func (e *Estate) twoOwners(groups []*Group) Risk {
	risk := Risk{ID: twoOwnersRisk, Title: "Two owners for one resource", Level: NotFound}
	var claims []string
	for _, finding := range e.facts.Findings {
		if finding.Rule == doubleOwnershipRule && finding.Severity == model.Error {
			claims = append(claims, fmt.Sprintf("%s (%s)", finding.Address, finding.Location))
		}
	}
	if len(claims) > 0 {
		risk.add(Present, "The code claims a resource twice, so either claim can undo or delete the other's work.",
			"Each of these claims a resource that another claims too: %s.", Series(claims))
	}
	const summary = "During a move, the old tool and the new one can both change or delete the same resource."
	for _, g := range groups {
		for _, move := range g.Moves() {
			switch {
			case move.To == decision.Ansible:
			case move.From == model.Crossplane, move.To == model.Crossplane:
				risk.add(Possible, summary, "While %s moves, Crossplane would revert every change of the other tool. Keep it Observe-only for as long as both know a resource.", g.Name)
			default:
				risk.add(Possible, summary, "While %s moves, both %s and %s can change and delete its resources. Freeze %[2]s from the import until its state forgets.",
					g.Name, g.Title(move.From), g.Title(move.To))
			}
		}
	}
	if risk.Level == NotFound {
		risk.add(NotFound, "", "No state moves, and no two of the evaluated projects claim one physical name.")
	}
	return risk
}

func controlPlane(groups []*Group) Risk {
	risk := Risk{ID: "control-plane", Title: "A control plane with nobody on call", Level: NotFound}
	byAnswer := map[any][]string{}
	for _, group := range groups {
		if slices.Contains(group.Current, model.Crossplane) || slices.Contains(group.Advised(), model.Crossplane) {
			answer := group.answers.Values[keyCluster]
			byAnswer[answer] = append(byAnswer[answer], group.Name)
		}
	}
	if names := byAnswer[false]; names != nil {
		text := "Crossplane runs " + Series(names) + " with nobody on call for the cluster. While it is down, nothing can be changed and no drift is reverted."
		risk.add(Present, text, "%s", text)
	}
	if names := byAnswer[nil]; names != nil {
		text := "Nobody has said whether the cluster for " + Series(names) + " has people on call. While Crossplane is down, nothing can be changed."
		risk.add(Possible, text, "%s", text)
	}
	if names := byAnswer[true]; names != nil {
		risk.add(NotFound, "", "The cluster for %s has people on call. Add Crossplane, its providers and a restore of its objects to what they watch.", Series(names))
	}
	if len(byAnswer) == 0 {
		risk.add(NotFound, "", "No group uses Crossplane or leans to it.")
	}
	return risk
}

func (e *Estate) secretsInState() Risk {
	risk := Risk{ID: "secrets-in-state", Title: "Secrets in state", Level: NotFound}
	summary := "The passwords or keys of " + Count(secretsOf(e.projects).Clear, "resource") + " are open to anyone who can read the tools' records of what exists."
	var unread []string
	for _, tool := range tools() {
		projects := ofTool(roots(e.projects), tool)
		var paths []string
		for _, p := range projects {
			if p.secrets.Clear > 0 {
				paths = append(paths, p.Path)
			}
			if p.Status != model.Checked {
				unread = append(unread, p.Path)
			}
		}
		if inClear := secretsOf(projects).Clear; inClear > 0 {
			risk.add(Present, summary, "%s keeps the secrets of %s in clear, in %s. %s", titleAmong(tool, projects), Count(inClear, "resource"), e.series(paths), secretRemedy(tool))
		}
	}
	exposed := slices.DeleteFunc(slices.Clone(e.facts.Findings), func(finding model.Finding) bool {
		return finding.Severity != model.Error || finding.Rule != unmarkedSecretRule && finding.Rule != secretInRepoRule
	})
	if len(exposed) > 0 {
		places := Count(len(exposed), "place")
		risk.add(Present, "A secret is unprotected, or written in the repository, in "+places+".",
			"The findings show a secret without its mark, or in the repository, in %s, such as %s.", places, exposed[0].Location)
	}
	if len(unread) > 0 {
		risk.add(Possible, "", "There may be more in what was not evaluated of %s.", Count(len(unread), "project"))
	}
	if risk.Level == NotFound {
		risk.add(NotFound, "", "No evaluated resource keeps a secret in clear.")
	}
	return risk
}

func secretRemedy(tool model.Tool) string {
	switch tool {
	case model.OpenTofu:
		return "Whoever can read the state can read them. OpenTofu has state encryption from 1.7, which Terraform lacks," +
			" and both have ephemeral values and write-only arguments from 1.11."
	case model.Pulumi:
		return "It encrypts only what is marked secret, and never an id."
	}
	return "Whoever can list those objects can read them: refer to a Secret in their place."
}

func (e *Estate) licences() Risk {
	risk := Risk{ID: "licences", Title: "Licence terms", Level: NotFound}
	risk.add(NotFound, "", "OpenTofu is under MPL-2.0, Terraform under BUSL-1.1, and Pulumi and Crossplane under Apache-2.0."+
		" Hosted services and providers have terms of their own.")
	if slices.ContainsFunc(e.projects, func(p *project) bool { return p.onTerraform }) {
		risk.add(Possible, "Terraform is not open source: its licence allows use in-house, but not in a competing product. OpenTofu is the open alternative.",
			"The lock files, version files, backends or CI show that Terraform is in use. Its licence restricts offering it to others in a competing product."+
				" To see what a change to OpenTofu would take, run iac-advisor migrate plan PROJECT --to opentofu.")
	}
	return risk
}
