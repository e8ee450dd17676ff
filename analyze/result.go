package analyze

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies"
)

// The parts of a Result that are as in the JSON output.
type (
	// Finding is one cause of trouble.
	Finding = model.Finding
	// Related is another place that explains a Finding.
	Related = model.Related
	// TextEdit replaces the text at a Location.
	TextEdit = model.TextEdit
	// Gap is something that was not evaluated.
	Gap = model.Gap
	// Location is a place in a file.
	Location = model.Location
	// Severity is "error", "warning" or "info".
	Severity = model.Severity
	// Status is "checked", "partial" or "failed".
	Status = model.Status
	// Tool is "opentofu", "pulumi" or "crossplane".
	Tool = model.Tool
)

// A Result is what a run found. Its lists are in a stable order.
type Result struct {
	// Root is the repository's folder on disk. Every other path is from there.
	Root string
	// Paths are the paths that were asked about.
	Paths      []string
	Projects   []*Project
	Findings   []Finding
	Suppressed []Suppressed
	// Links are the reads of other projects' outputs, for each environment that has them.
	Links []Link
	// Rules are the rules that the findings may name.
	Rules []policies.Rule
	// Compared says that there was a base, a state or a plan.
	Compared bool
	// Base is the commit that the working tree was compared with.
	Base string
	// Baseline is set by Options.UpdateBaseline.
	Baseline *BaselineFile
	// Notes tell of what the run left out on purpose.
	Notes []string
	// RuleMessages are for the author of a team's rules: their type errors, and what they print.
	RuleMessages []string
	// RegoInputs are what a project rule sees of each environment, as JSON.
	RegoInputs []any
}

// A Project is one tool at one path, as it was evaluated.
//
// Two promoted fields identify it, and other programs may rely on both:
//
//	Path string // the folder, from Result.Root; "." for the root itself
//	Tool Tool
//
// A Finding names its project by the same two values, in its fields Project and Tool.
type Project struct {
	model.Project
	Status       Status
	Environments []*Environment
	// Gaps are those of all the environments, each once.
	Gaps  []Gap
	Notes []string
	// Removed marks a project that only the base has.
	Removed bool
	// FailedInBase marks a project that the base has just as broken, and that the change does not touch.
	FailedInBase bool
}

// An Environment is one graph of a project, and what a run of its tool would do.
type Environment struct {
	Name   string
	Status Status
	Graph  *model.Graph
	// Steps are in the order of a real run. With nothing to compare with, all of them create.
	Steps []*model.Step

	compared bool
}

// Suppressed is a finding that was silenced.
type Suppressed struct {
	Finding
	// By is "comment", "baseline", "accept" or "configuration".
	By     string `json:"suppressed_by"`
	Reason string `json:"reason"`
}

// Resources counts the project's resources in all its environments.
func (p *Project) Resources() int {
	count := 0
	for _, environment := range p.Environments {
		count += len(environment.Graph.Resources)
	}
	return count
}

// Incomplete reports whether a project failed that is not FailedInBase, or, if strict, has a gap that
// is in neither the baseline nor the base.
func (r *Result) Incomplete(strict bool) bool {
	return slices.ContainsFunc(r.Projects, func(project *Project) bool {
		return project.Status == model.Failed && !project.FailedInBase ||
			strict && slices.ContainsFunc(project.Gaps, func(gap Gap) bool { return !gap.Accepted })
	})
}
