package analyze

import (
	"maps"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/policies"
)

// inBackground starts work now, and returns the function that waits for it.
func inBackground[T any](work func() (T, error)) func() (T, error) {
	wait := sync.OnceValues(work)
	go func() { _, _ = wait() }()
	return wait
}

func (r *run) loadRules() {
	if r.options.SkipRules {
		return
	}
	r.library = inBackground(func() (*policies.Library, error) {
		library, err := policies.Load(r.settings.policies...)
		if err != nil {
			return nil, err
		}
		for _, id := range slices.Sorted(maps.Keys(r.settings.Rules)) {
			if _, known := library.Rule(id); !known {
				return nil, r.settings.Errorf(model.Path{"rules", id}, "unknown rule %q; %s", id, suggest.Hint(id, library.IDs()))
			}
		}
		for i, accepted := range r.settings.Accept {
			if _, known := library.Rule(accepted.Rule); !known {
				return nil, r.settings.Errorf(model.Path{"accept", i, "rule"}, "unknown rule %q; %s", accepted.Rule, suggest.Hint(accepted.Rule, library.IDs()))
			}
		}
		return library, nil
	})
}

func (r *run) compileRules() {
	if r.options.SkipRules {
		return
	}
	r.rules = inBackground(func() (*policies.Set, error) {
		library, err := r.library()
		if err != nil {
			return nil, err
		}
		return library.Compile(r.runs)
	})
}

// runs reports whether a rule can find anything in this run.
func (r *run) runs(rule policies.Rule) bool {
	return r.settings.Rules[rule.ID].Severity != config.Off &&
		(r.compares() || !rule.NeedsBase) &&
		(r.options.migrating && rule.InMigration() || !r.options.migrating && rule.Scope != policies.MigrationScope) &&
		slices.ContainsFunc(r.jobs, func(j *job) bool { return slices.Contains(rule.Tools, j.project.Tool) })
}

func (r *run) compares() bool {
	return r.options.Base != "" || len(r.options.States)+len(r.options.Plans) > 0 || r.options.Engine.CLI
}
