// Package decision evaluates the table that says which tool fits a group of resources.
package decision

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies"
)

//go:embed decision.rego leads.rego rows.rego scan.rego table.rego whatif.rego
var sources embed.FS

// The recommendations that are none of the three tools.
const (
	Ansible   model.Tool = "ansible"
	Split     model.Tool = "split"
	Undecided model.Tool = "undecided"
)

// Input is what is known of one group. No list may be nil.
type Input struct {
	// Answers holds the answered questions, and Choices what each question may be answered with.
	Answers   map[string]any   `json:"answers"`
	Choices   map[string][]any `json:"choices"`
	Current   []model.Tool     `json:"current"`
	Languages []string         `json:"languages"`
	// UnknownProviders are, for each tool, the needed providers that it is not known to have.
	UnknownProviders map[model.Tool][]string `json:"unknown_providers"`
	// Evidence holds the answers that the scan suggests. They give a leaning, and never a verdict.
	Evidence map[string]any `json:"evidence"`
	// HoldsCluster says that the group builds a Kubernetes cluster, or the network under one.
	HoldsCluster bool                        `json:"holds_cluster"`
	Counterparts map[model.Tool]Counterparts `json:"counterparts"`
}

// Counterparts count the resources that a tool would have to manage, by whether it is known to have their type.
type Counterparts struct {
	Known   int `json:"known"`
	Unknown int `json:"unknown"`
	// Lack says in a clause how many are unknown, and Providers names their providers.
	Lack      string `json:"lack"`
	Providers string `json:"providers"`
}

// A Verdict is a recommendation, with the tools that it stands for.
type Verdict struct {
	Recommendation model.Tool   `json:"recommendation"`
	Tools          []model.Tool `json:"tools"`
}

// A Result is the table's answer for one group.
type Result struct {
	Verdict
	Keep bool `json:"keep"`
	// Leaning is what the table gives if the evidence stands in for the open answers.
	Leaning   []model.Tool `json:"leaning"`
	Signals   []Row        `json:"signals"`
	RuledOut  []Row        `json:"ruled_out"`
	Conflicts []Conflict   `json:"conflicts"`
	Caveats   []Row        `json:"caveats"`
	Cut       []Part       `json:"cut"`
	// Missing are the unanswered keys that could change the recommendation.
	Missing     []string `json:"missing"`
	Leads       []Lead   `json:"leads"`
	WouldChange []Change `json:"would_change"`
	// PulumiLanguage is the first of the team's languages that Pulumi runs, as its templates name it.
	PulumiLanguage string `json:"pulumi_language"`
}

// A Row is a row of the table that applied, and the facts that made it.
type Row struct {
	ID     string     `json:"id"`
	Tool   model.Tool `json:"tool"`
	Reason string     `json:"reason"`
	Facts  []string   `json:"facts"`
}

// A Conflict is a signal that points to a tool that is ruled out.
type Conflict struct {
	Row
	// Part is what of the group the signal is about.
	Part      string `json:"part"`
	Change    string `json:"change"`
	Meanwhile string `json:"meanwhile"`
}

// A Part is one side of a split.
type Part struct {
	Tool model.Tool `json:"tool"`
	Part string     `json:"part"`
}

// A Change is a single answer that would give another verdict.
type Change struct {
	Key   string `json:"key"`
	Value any    `json:"value"`
	Verdict
}

// A Lead is what one answer to an open question would do.
type Lead struct {
	Key   string `json:"key"`
	Value any    `json:"value"`
	// Effect is "points-to", "conflict", "rules-out", "allows" or "none", which has no Tool.
	Effect string     `json:"effect"`
	Tool   model.Tool `json:"tool"`
}

var prepare = sync.OnceValues(func() (rego.PreparedEvalQuery, error) {
	options := []func(*rego.Rego){rego.Query("data.decision.result"), rego.Capabilities(policies.Capabilities())}
	files, err := sources.ReadDir(".")
	for _, file := range files {
		text, readErr := sources.ReadFile(file.Name())
		err = errors.Join(err, readErr)
		options = append(options, rego.Module(file.Name(), string(text)))
	}
	if err != nil {
		return rego.PreparedEvalQuery{}, err
	}
	return rego.New(options...).PrepareForEval(context.Background())
})

// Decide applies the table to a group.
func Decide(ctx context.Context, input Input) (Result, error) {
	var result Result
	query, err := prepare()
	if err != nil {
		return result, fmt.Errorf("compiling the decision table: %w", err)
	}
	results, err := query.Eval(ctx, rego.EvalInput(input))
	if err != nil {
		return result, fmt.Errorf("evaluating the decision table: %w", err)
	}
	if len(results) == 0 {
		return result, errors.New("the decision table gave no result")
	}
	encoded, err := json.Marshal(results[0].Expressions[0].Value)
	if err == nil {
		err = json.Unmarshal(encoded, &result)
	}
	return result, err
}
