package analyze

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies"
)

// regoInputs returns what a project rule sees of each environment. The projects' steps are masked already.
func (m *masker) regoInputs(projects []*Project) []any {
	var inputs []any
	for _, project := range projects {
		for _, environment := range project.Environments {
			input := &policies.Input{Project: &project.Project, Graph: withResourcesOf(environment.Graph, environment.Steps)}
			if environment.compared {
				for _, step := range environment.Steps {
					input.Steps = append(input.Steps, withoutSecretChanges(step))
				}
			}
			inputs = append(inputs, m.document(input.Document(), Location{}))
		}
	}
	return inputs
}

// withResourcesOf returns a copy of a graph that has the steps' masked resources.
func withResourcesOf(graph *model.Graph, steps []*model.Step) *model.Graph {
	masked := map[string]*model.Resource{}
	for _, step := range steps {
		if step.After != nil {
			masked[step.After.Address] = step.After
		}
	}
	copied := *graph
	copied.Resources = slices.Clone(graph.Resources)
	for i, resource := range copied.Resources {
		copied.Resources[i] = cmp.Or(masked[resource.Address], resource)
	}
	return &copied
}

func withoutSecretChanges(step *model.Step) *model.Step {
	secrets := slices.Concat(changedSecrets(step, step.Before), changedSecrets(step, step.After))
	copied := *step
	copied.Changes = slices.Clone(step.Changes)
	for i, change := range copied.Changes {
		if slices.ContainsFunc(secrets, change.Path.HasPrefix) {
			copied.Changes[i].Was, copied.Changes[i].Now = nil, nil
		}
	}
	return &copied
}

// document masks each text in JSON. A fact may quote the line that it names.
func (m *masker) document(value any, at Location) any {
	switch value := value.(type) {
	case string:
		return m.message(value, at)
	case []any:
		for i, item := range value {
			value[i] = m.document(item, at)
		}
	case map[string]any:
		file, _ := value["file"].(string)
		if line, err := strconv.Atoi(model.ScalarText(value["line"])); err == nil && value["message"] != nil {
			at = Location{File: file, Line: line}
		}
		for key, item := range value {
			value[key] = m.document(item, at)
		}
	}
	return value
}
