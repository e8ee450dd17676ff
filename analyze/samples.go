package analyze

import (
	"context"
	"path"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// lowerInSamples gives the severity info to the warnings in what nobody deploys: examples, fixtures, tests and unused modules.
func (c *checker) lowerInSamples(ctx context.Context, j *job, causes []*cause) {
	isUnused := sync.OnceValue(func() bool { return c.isUnusedModule(j.project) })
	for _, found := range causes {
		if found.Severity != model.Warning || c.settings.Rules[found.Rule].Severity != "" {
			continue
		}
		file := found.Location.File
		if found.Rule == "unencrypted-state" {
			// The state is the root's, whichever module has the secret.
			file = path.Join(j.project.Path, path.Base(file))
		}
		switch {
		case c.isUnnamedSample(file, j.project) && !c.isDeployed(ctx, j):
			found.lower("an example or a test")
		case isUnused():
			found.lower("a module that nothing calls")
		}
	}
}

func (c *cause) lower(place string) {
	c.Severity = model.Info
	c.Fix += "\nthis is a warning, shown as info in " + place + "; name its folder as a path to see the warning"
}

// isUnusedModule reports whether a module is left over in a folder of modules that serves the repository's own roots.
// Where no root calls any of them, they are there for other repositories.
func (c *checker) isUnusedModule(project *model.Project) bool {
	if !project.Reusable {
		return false
	}
	for folder := range source.Upwards(path.Dir(project.Path)) {
		if path.Base(folder) == "modules" {
			return c.servesRoots(folder)
		}
	}
	return c.servesRoots(path.Dir(project.Path))
}

// servesRoots reports whether a root calls a module in a folder that none of the user's paths leads into.
func (c *checker) servesRoots(folder string) bool {
	isInside := func(name string) bool { return source.Within(name, folder) }
	return !slices.ContainsFunc(c.paths, isInside) && slices.ContainsFunc(c.head.projects, func(root *model.Project) bool {
		return !root.Reusable && !isInside(root.Path) && !source.IsSample(root.Path+"/") && slices.ContainsFunc(root.Files, isInside)
	})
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
		return hasStackFile || environment.Backend.File != "" && !placeholderName.MatchString(environment.State.Address)
	})
}
