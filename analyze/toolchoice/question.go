package toolchoice

import (
	"fmt"
	"slices"
)

// A Question is one that the decision table needs answered and that no scan can answer.
type Question struct {
	Key     string
	Text    string
	Choices []Choice
	// usual is the answer that a proposed file assumes.
	usual any
}

// A Choice is one answer to a question. Its Value is a string or a bool.
type Choice struct {
	Value any
	// Meaning is the reply to the question, and statement the same as a clause that stands alone.
	Meaning   string
	statement string
}

// The keys of a group that take no fixed choices.
const (
	keyName      = "name"
	keyPaths     = "paths"
	keyTool      = "tool"
	keyLanguages = "languages"
	keyProviders = "providers"
)

// The keys of the questions.
const (
	keyChangedBy  = "changed_by"
	keyCluster    = "production_cluster"
	keyLogic      = "needs_program_logic"
	keyHosts      = "configures_hosts"
	keyPlanReview = "plan_review"
	keyDrift      = "drift"
)

// questions lists the questions in the order to ask them: an early answer can settle later ones.
func questions() []Question {
	return []Question{
		{keyHosts, "Is the work inside servers, such as installing packages?", []Choice{
			{false, "no, it is cloud resources", "the work is cloud resources"},
			{true, "yes, packages and files on hosts", "the work is inside servers"},
		}, false},
		{keyChangedBy, "Who changes it?", []Choice{
			{"one-team", "one team", "one team changes it"},
			{"many-teams", "many teams, who ask for the same kinds of infrastructure", "many teams ask for the same kinds of infrastructure"},
			{"product", "a program that creates stacks", "a product creates stacks"},
		}, "one-team"},
		{keyLogic, "Does the code need loops over API results, shared libraries or unit tests?", []Choice{
			{false, "no", "its code needs no program logic"},
			{true, "yes", "its code needs program logic"},
		}, false},
		{keyPlanReview, "Must a person read a plan before each change?", []Choice{
			{"required", "yes", "a person must read a plan before each change"},
			{"optional", "no", "nobody must read a plan"},
		}, "required"},
		{keyCluster, "Is there a production Kubernetes cluster with people on call?", []Choice{
			{false, "no", "no production cluster has people on call"},
			{true, "yes", "a production cluster has people on call"},
		}, false},
		{keyDrift, "What must happen when someone changes a resource by hand?", []Choice{
			{"ignored", "nothing", "changes made by hand may stay"},
			{"detected", "someone is told", "changes made by hand need only be noticed"},
			{"reverted", "it is undone within minutes", "changes made by hand must be undone within minutes"},
		}, "detected"},
	}
}

// Statement gives an answer as a clause that stands alone.
func Statement(key string, value any) string {
	for _, question := range questions() {
		if i := slices.Index(question.values(), value); question.Key == key && i >= 0 {
			return question.Choices[i].statement
		}
	}
	return ""
}

// Words lists the choices as they are written in the answers file.
func (q Question) Words() []string {
	words := make([]string, len(q.Choices))
	for i, choice := range q.Choices {
		words[i] = fmt.Sprint(choice.Value)
	}
	return words
}

func (q Question) values() []any {
	values := make([]any, len(q.Choices))
	for i, choice := range q.Choices {
		values[i] = choice.Value
	}
	return values
}
