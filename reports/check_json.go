package reports

import (
	"encoding/json"
	"io"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// jsonVersion changes only when a program that reads the present output would break.
const jsonVersion = 1

type jsonProject struct {
	Path         string            `json:"path"`
	Tool         model.Tool        `json:"tool"`
	Status       model.Status      `json:"status"`
	Removed      bool              `json:"removed,omitempty"`
	Environments []jsonEnvironment `json:"environments"`
	Gaps         []model.Gap       `json:"gaps"`
	Notes        []string          `json:"notes"`
	// Resources is their number in a check, and their list in a preview.
	Resources any `json:"resources"`
}

type jsonEnvironment struct {
	Name   string       `json:"name"`
	Status model.Status `json:"status"`
}

type jsonRun struct {
	Version  int           `json:"version"`
	Base     string        `json:"base,omitempty"`
	Projects []jsonProject `json:"projects"`
	Notes    []string      `json:"notes"`
}

type jsonCheck struct {
	jsonRun
	Findings   []model.Finding      `json:"findings"`
	Suppressed []analyze.Suppressed `json:"suppressed"`
}

func checkJSON(w io.Writer, result *analyze.Result, _ Options) error {
	return writeJSON(w, newJSONCheck(result))
}

func newJSONCheck(result *analyze.Result) jsonCheck {
	return jsonCheck{newJSONRun(result, resourceCount), orEmpty(result.Findings), orEmpty(result.Suppressed)}
}

func resourceCount(project *analyze.Project) any { return project.Resources() }

func newJSONRun(result *analyze.Result, resources func(*analyze.Project) any) jsonRun {
	run := jsonRun{Version: jsonVersion, Base: result.Base, Projects: []jsonProject{}, Notes: orEmpty(result.Notes)}
	for _, project := range result.Projects {
		environments := make([]jsonEnvironment, len(project.Environments))
		for i, environment := range project.Environments {
			environments[i] = jsonEnvironment{environment.Name, environment.Status}
		}
		run.Projects = append(run.Projects, jsonProject{
			Path: project.Path, Tool: project.Tool, Status: project.Status, Removed: project.Removed,
			Environments: environments, Gaps: orEmpty(project.Gaps), Notes: orEmpty(project.Notes), Resources: resources(project),
		})
	}
	return run
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// orEmpty makes a list that is written as [] and not as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
