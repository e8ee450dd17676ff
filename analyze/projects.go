package analyze

import (
	"context"
)

// A ListedProject is a project as it is known without evaluating it.
type ListedProject struct {
	Path         string   `json:"path"`
	Tool         Tool     `json:"tool"`
	Environments []string `json:"environments"`
	// Removed marks a project that only the base has.
	Removed bool `json:"removed,omitempty"`
}

// Projects lists the projects that Run would check. It evaluates none, and runs no program.
func Projects(ctx context.Context, options Options) ([]ListedProject, error) {
	options.SkipRules = true
	c, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer c.close()
	listed := []ListedProject{}
	for _, j := range c.jobs {
		v := c.head
		if j.removed {
			v = c.base
		}
		project := ListedProject{Path: j.project.Path, Tool: j.project.Tool, Environments: []string{}, Removed: j.removed}
		for _, environment := range v.environmentsOf(ctx, j.project) {
			project.Environments = append(project.Environments, environment.Name)
		}
		listed = append(listed, project)
	}
	return listed, ctx.Err()
}
