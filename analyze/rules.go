package analyze

import (
	"maps"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies"
)

// inBackground starts work now, and returns the function that waits for it.
func inBackground[T any](work func() (T, error)) func() (T, error) {
	wait := sync.OnceValues(work)
	go func() { _, _ = wait() }()
	return wait
}

func (c *checker) loadRules() {
	if c.options.SkipRules {
		return
	}
	settings := c.settings
	c.library = inBackground(func() (*policies.Library, error) {
		library, err := policies.Load(settings.policies...)
		if err != nil {
			return nil, err
		}
		for _, id := range slices.Sorted(maps.Keys(settings.Rules)) {
			if _, err := library.Find(id); err != nil {
				return nil, settings.Errorf(model.Path{"rules", id}, "%v", err)
			}
		}
		for i, accepted := range settings.Accept {
			if _, err := library.Find(accepted.Rule); err != nil {
				return nil, settings.Errorf(model.Path{"accept", i, "rule"}, "%v", err)
			}
		}
		return library, nil
	})
}

// compileRules does nothing if the rules are compiled for all of the jobs' tools already.
func (c *checker) compileRules() {
	tools := slices.Clone(c.tools)
	for _, j := range c.jobs {
		tools = append(tools, j.project.Tool)
	}
	slices.Sort(tools)
	tools = slices.Compact(tools)
	if c.options.SkipRules || c.rules != nil && slices.Equal(tools, c.tools) {
		return
	}
	c.tools = tools
	// The checker may change while this runs.
	now := *c
	c.rules = inBackground(func() (*policies.Set, error) {
		library, err := now.library()
		if err != nil {
			return nil, err
		}
		return library.Compile(now.runs, tools)
	})
}

// runs reports whether a rule can find anything in this run.
func (c *checker) runs(rule policies.Rule) bool {
	return c.settings.Rules[rule.ID].Severity != config.Off &&
		(c.compares() || !rule.NeedsBase) &&
		(c.options.migrating && rule.InMigration() || !c.options.migrating && rule.Scope != policies.MigrationScope) &&
		slices.ContainsFunc(c.tools, func(tool model.Tool) bool { return slices.Contains(rule.Tools, tool) })
}

func (c *checker) compares() bool {
	return c.options.Base != "" || len(c.options.States)+len(c.options.Plans) > 0 || c.options.Engine.CLI
}
