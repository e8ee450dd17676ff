package analyze

import (
	"context"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// lowerInSamples gives the severity info to the warnings in examples, fixtures and tests that nobody deploys.
func (c *checker) lowerInSamples(ctx context.Context, j *job, causes []*cause) {
	for _, found := range causes {
		isDefault := c.settings.Rules[found.Rule].Severity == ""
		if found.Severity == model.Warning && isDefault && c.isUnnamedSample(found.Location.File, j.project) && !c.isDeployed(ctx, j) {
			found.Severity = model.Info
			found.Fix += "\nthis is a warning, shown as info in an example or a test; name its folder as a path to see the warning"
		}
	}
}

// isUnnamedSample reports whether a file is in a folder of samples that none of the user's paths leads into.
func (c *checker) isUnnamedSample(file string, project *model.Project) bool {
	return slices.ContainsFunc(source.SampleFolders(file), func(folder string) bool {
		return !slices.ContainsFunc(c.paths, func(asked string) bool {
			return source.Within(asked, folder) && (source.Within(file, asked) || project.Tool != model.Crossplane && source.Within(asked, project.Path))
		})
	})
}

func (c *checker) isDeployed(ctx context.Context, j *job) bool {
	// Crossplane's one project spans the repository, so only a finding's own file tells.
	if j.project.Tool == model.Crossplane {
		return false
	}
	if !source.IsSample(j.project.Path + "/") {
		return true
	}
	revision, project := c.head, j.project
	if j.removed {
		revision, project = c.base, j.former
	}
	return slices.ContainsFunc(revision.environmentsOf(ctx, project), func(environment model.Environment) bool {
		hasStackFile := project.Tool == model.Pulumi && !environment.Implicit
		return hasStackFile || environment.Backend.File != ""
	})
}
