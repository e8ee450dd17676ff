package toolchoice

import "fmt"

// A Question is one that the decision table needs answered and that no scan can answer.
type Question struct {
	Key     string
	Text    string
	Choices []Choice
}

// A Choice is one answer to a question. Its Value is a string or a bool.
type Choice struct {
	Value   any
	Meaning string
}

// The keys of a group that take no fixed choices.
const (
	keyName      = "name"
	keyPaths     = "paths"
	keyTool      = "tool"
	keyLanguages = "languages"
	keyProviders = "providers"
)

// The keys of the questions that the report has more to say about.
const (
	keyChangedBy = "changed_by"
	keyCluster   = "production_cluster"
	keyLogic     = "needs_program_logic"
	keyHosts     = "configures_hosts"
)

// Questions lists the questions in the order to ask them: an early answer can settle later ones.
func Questions() []Question {
	return []Question{
		{keyHosts, "Is the work inside servers?", []Choice{
			{false, "no, it is cloud resources"},
			{true, "yes, packages and files on hosts"},
		}},
		{keyChangedBy, "Who changes it?", []Choice{
			{"one-team", "one team"},
			{"many-teams", "many teams, who ask for the same shapes"},
			{"product", "a program that creates stacks"},
		}},
		{keyLogic, "Does the code need loops over API results, shared libraries or unit tests?", []Choice{
			{false, "no"},
			{true, "yes"},
		}},
		{"plan_review", "Must a person read a plan before each change?", []Choice{
			{"required", "yes"},
			{"optional", "no"},
		}},
		{keyCluster, "Is there a production Kubernetes cluster with people on call?", []Choice{
			{false, "no"},
			{true, "yes"},
		}},
		{"drift", "What must happen when someone changes a resource by hand?", []Choice{
			{"ignored", "nothing"},
			{"detected", "someone is told"},
			{"reverted", "it is undone within minutes"},
		}},
	}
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
