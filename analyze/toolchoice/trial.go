package toolchoice

import (
	"cmp"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A TrialStep is one step of a one-hour trial, in which a database with a generated password is
// built in a sandbox account.
type TrialStep struct {
	Action   string   `json:"action"`
	Commands []string `json:"commands"`
	// Record is what to write down, if anything.
	Record string `json:"record"`
}

const (
	buildAction   = "Build one database with a generated password, in a sandbox account."
	replaceAction = "Change a field that forces a replacement, such as whether the storage is encrypted."
	secretAction  = "Look for the password."
	driftAction   = "Change a tag by hand in the cloud's console."
	removeAction  = "Remove it all."

	buildRecord   = "the lines that you wrote"
	replaceRecord = "what warned you, and whether the new database would be made before the old one goes"
	secretRecord  = "who can read it"
	driftRecord   = "how long the change lasted, and who was told"
)

func trial(tool model.Tool, groups []*Group) []TrialStep {
	switch tool {
	case model.OpenTofu:
		return []TrialStep{
			{buildAction, []string{"tofu init", "tofu apply"}, buildRecord},
			{replaceAction, []string{"tofu plan"}, replaceRecord},
			{secretAction, []string{"tofu state pull"}, secretRecord},
			{driftAction, []string{"tofu plan -refresh-only"}, driftRecord},
			{removeAction, []string{"tofu destroy"}, ""},
		}
	case model.Pulumi:
		return []TrialStep{
			{buildAction, []string{"pulumi login --local", "pulumi new " + pulumiTemplate(groups), "pulumi up"}, buildRecord},
			{replaceAction, []string{"pulumi preview --diff"}, replaceRecord},
			{secretAction, []string{"pulumi stack export"}, secretRecord},
			{driftAction, []string{"pulumi refresh --preview-only"}, driftRecord},
			{removeAction, []string{"pulumi destroy"}, ""},
		}
	}
	const install = "helm install crossplane crossplane --repo https://charts.crossplane.io/stable" +
		" --namespace crossplane-system --create-namespace"
	return []TrialStep{
		{"Start a control plane, and install your cloud's provider in it.", []string{"kind create cluster", install}, ""},
		{buildAction, []string{"kubectl apply -f definition.yaml -f composition.yaml", "kubectl apply -f xr.yaml"}, buildRecord},
		{replaceAction, []string{"kubectl apply -f xr.yaml", "kubectl describe managed --all-namespaces"}, replaceRecord},
		{secretAction, []string{"kubectl get secrets --all-namespaces"}, secretRecord},
		{driftAction, []string{"kubectl get events --all-namespaces --watch"}, driftRecord},
		{removeAction, []string{"kubectl delete -f xr.yaml --cascade=foreground", "kind delete cluster"}, ""},
	}
}

// pulumiTemplate takes the language and the cloud from the groups, those that lean to Pulumi first.
func pulumiTemplate(groups []*Group) string {
	clouds := map[string]string{
		"aws": "aws-", "google": "gcp-", "gcp": "gcp-", "azurerm": "azure-", "azure": "azure-", "azure-native": "azure-",
	}
	leaning := slices.DeleteFunc(slices.Clone(groups), func(g *Group) bool { return !slices.Contains(g.Leaning, model.Pulumi) })
	var language, cloud string
	for _, group := range slices.Concat(leaning, groups) {
		language = cmp.Or(language, group.PulumiLanguage)
		for _, provider := range group.Providers {
			cloud = cmp.Or(cloud, clouds[provider])
		}
	}
	return cloud + cmp.Or(language, "typescript")
}
