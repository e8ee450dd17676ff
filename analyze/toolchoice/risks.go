package toolchoice

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// A Risk is one of the four that every choice of tool must answer for.
type Risk struct {
	ID    string    `json:"id"`
	Title string    `json:"title"`
	Level RiskLevel `json:"level"`
	// Details say what was found, and what to do about it.
	Details []string `json:"details"`
}

// RiskLevel says whether a risk is there.
type RiskLevel string

// The levels. A Possible risk comes with a move, or rests on something that is not known.
const (
	NotFound RiskLevel = "not-found"
	Possible RiskLevel = "possible"
	Present  RiskLevel = "present"
)

func (r *Risk) add(level RiskLevel, format string, args ...any) {
	if level == Present || r.Level == NotFound {
		r.Level = level
	}
	r.Details = append(r.Details, fmt.Sprintf(format, args...))
}

func (e *Estate) risks(report *Report) []Risk {
	return []Risk{e.twoOwners(report.Migration), controlPlane(report.Groups), e.secretsInState(), e.licences()}
}

func (e *Estate) twoOwners(moves []Move) Risk {
	risk := Risk{ID: "two-owners", Title: "Two owners for one resource", Level: NotFound}
	for _, finding := range e.facts.Findings {
		if finding.Rule == doubleOwnershipRule && finding.Severity == model.Error {
			risk.add(Present, "%s: %s.", finding.Location, finding.Message)
		}
	}
	for _, move := range moves {
		switch {
		case move.From == model.Crossplane && slices.Contains(tools(), move.To), move.To == model.Crossplane:
			risk.add(Possible, "While %s moves, Crossplane would revert every change of the other tool. Keep it Observe-only for as long as both know a resource.", move.Group)
		case slices.Contains(tools(), move.To):
			risk.add(Possible, "While %s moves, both %s and %s can change and delete its resources. Freeze %[2]s from the import until its state forgets.",
				move.Group, Title(move.From), Title(move.To))
		}
	}
	if risk.Level == NotFound {
		risk.add(NotFound, "No state moves, and no two of the evaluated projects claim one physical name.")
	}
	return risk
}

func controlPlane(groups []*Group) Risk {
	risk := Risk{ID: "control-plane", Title: "A control plane with nobody on call", Level: NotFound}
	byAnswer := map[any][]string{}
	for _, group := range groups {
		if slices.Contains(group.Current, model.Crossplane) || slices.Contains(group.Leaning, model.Crossplane) {
			answer := group.answers.Values[keyCluster]
			byAnswer[answer] = append(byAnswer[answer], group.Name)
		}
	}
	if names := byAnswer[false]; names != nil {
		risk.add(Present, "Crossplane runs %s with nobody on call for the cluster. While it is down, nothing can be changed and no drift is reverted.", Series(names))
	}
	if names := byAnswer[nil]; names != nil {
		risk.add(Possible, "Nobody has said whether the cluster for %s has people on call: answer %s.", Series(names), keyCluster)
	}
	if names := byAnswer[true]; names != nil {
		risk.add(NotFound, "The cluster for %s has people on call. Add Crossplane, its providers and a restore of its objects to what they watch.", Series(names))
	}
	if len(byAnswer) == 0 {
		risk.add(NotFound, "No group uses Crossplane or leans to it.")
	}
	return risk
}

func (e *Estate) secretsInState() Risk {
	risk := Risk{ID: "secrets-in-state", Title: "Secrets in state", Level: NotFound}
	var unread []string
	for _, tool := range tools() {
		var paths []string
		for _, p := range ofTool(e.projects, tool) {
			if p.secrets.Clear > 0 {
				paths = append(paths, p.Path)
			}
			if p.Status != model.Checked {
				unread = append(unread, p.Path)
			}
		}
		if inClear := secretsOf(ofTool(e.projects, tool)).Clear; inClear > 0 {
			risk.add(Present, "%s keeps the secrets of %s in clear, in %s. %s", Title(tool), words.Count(inClear, "resource"), Series(paths), secretRemedy(tool))
		}
	}
	exposed := slices.DeleteFunc(slices.Clone(e.facts.Findings), func(finding model.Finding) bool {
		return finding.Severity != model.Error || finding.Rule != unmarkedSecretRule && finding.Rule != secretInRepoRule
	})
	if len(exposed) > 0 {
		risk.add(Present, "The findings show a secret without its mark, or in the repository, in %s, such as %s.", words.Count(len(exposed), "place"), exposed[0].Location)
	}
	if len(unread) > 0 {
		risk.add(Possible, "There may be more in what was not evaluated of %s.", Series(unread))
	}
	if risk.Level == NotFound {
		risk.add(NotFound, "No evaluated resource keeps a secret in clear.")
	}
	return risk
}

func secretRemedy(tool model.Tool) string {
	switch tool {
	case model.OpenTofu:
		return "Whoever can read the state can read them. OpenTofu has state encryption from 1.7, which Terraform lacks," +
			" and ephemeral values and write-only arguments from 1.11."
	case model.Pulumi:
		return "It encrypts only what is marked secret, and never an id."
	}
	return "Whoever can list those objects can read them: refer to a Secret in their place."
}

func (e *Estate) licences() Risk {
	risk := Risk{ID: "licences", Title: "Licence terms", Level: NotFound}
	risk.add(NotFound, "OpenTofu is under MPL-2.0, Terraform under BUSL-1.1, and Pulumi and Crossplane under Apache-2.0."+
		" Hosted services and providers have terms of their own.")
	var either []string
	for _, p := range ofTool(e.projects, model.OpenTofu) {
		if p.Language == "terraform" {
			either = append(either, p.Path)
		}
	}
	if len(either) > 0 {
		risk.add(Possible, "Terraform runs %s, by its lock file, version file or backend. Its licence restricts offering it to others in a competing product.", Series(either))
	}
	return risk
}
