package reports

import (
	"io"
	"slices"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

type jsonResource struct {
	Address         string         `json:"address"`
	PreviousAddress string         `json:"previous_address,omitempty"`
	Environment     string         `json:"environment"`
	Type            string         `json:"type"`
	Name            string         `json:"name"`
	Mode            model.Mode     `json:"mode,omitempty"`
	Parent          string         `json:"parent,omitempty"`
	Action          model.Action   `json:"action"`
	Certain         bool           `json:"certain"`
	Why             string         `json:"why,omitempty"`
	Refused         bool           `json:"refused,omitempty"`
	Order           string         `json:"order,omitempty"`
	Note            string         `json:"note,omitempty"`
	Wave            int            `json:"wave,omitempty"`
	Changed         []string       `json:"changed"`
	Inputs          map[string]any `json:"inputs"`
	Unknown         []string       `json:"unknown"`
	Secret          []string       `json:"secret"`
	Dependencies    []string       `json:"dependencies"`
	Location        model.Location `json:"location"`
}

func previewJSON(w io.Writer, result *analyze.Result, _ Options) error {
	return writeJSON(w, newJSONRun(result, func(project *analyze.Project) any {
		resources := []jsonResource{}
		for _, environment := range project.Environments {
			for _, step := range environment.Steps {
				resources = append(resources, newJSONResource(project.Tool, environment.Name, step))
			}
		}
		return resources
	}))
}

func newJSONResource(tool model.Tool, environment string, step *model.Step) jsonResource {
	r := step.Resource()
	resource := jsonResource{
		Address: r.Address, PreviousAddress: previousAddress(step), Environment: environment, Type: r.Type, Name: r.Name,
		Mode: r.Mode, Parent: r.Parent, Action: step.Action, Certain: step.Certain, Why: step.Why(), Refused: step.Refused,
		Order: replacementOrder(step), Note: step.Note, Wave: r.Wave, Inputs: r.Inputs,
		Dependencies: orEmpty(r.AllDependencies()), Location: stepLocation(step),
		Unknown: sortedPaths(r.Unknown, func(u model.Unknown) model.Path { return u.Path }),
		Secret:  sortedPaths(r.Secrets, func(s model.Secret) model.Path { return s.Path }),
		Changed: sortedPaths(step.Changes, func(change model.Change) model.Path {
			if tool == model.Crossplane {
				return change.Path
			}
			return change.Path[:min(1, len(change.Path))]
		}),
	}
	if resource.Inputs == nil {
		resource.Inputs = map[string]any{}
	}
	return resource
}

func sortedPaths[T any](items []T, path func(T) model.Path) []string {
	paths := make([]string, len(items))
	for i, item := range items {
		paths[i] = path(item).String()
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
