// Package analyze is one run: it discovers projects, evaluates them, judges the result and
// applies what silences findings.
//
// Run, Options and Result are the API that other programs may rely on, less the fields whose types
// are in internal packages and have no alias here.
package analyze

import (
	"context"

	"github.com/iac-advisor/iac-advisor/engine"
)

// Options say what to analyze. The zero value checks the working directory.
type Options struct {
	// Paths select the projects under them, or holding them. They are in one repository.
	Paths []string
	// Environment selects one environment of each project.
	Environment string
	// Base is a git revision to compare the working tree with.
	Base string
	// Affected leaves out the projects that the change since Base cannot affect.
	Affected bool
	// States and Plans name real records, each as PROJECT[:ENV]=FILE or as a bare FILE.
	States, Plans []string

	// ConfigFrom is a git revision to take the configuration, the baseline and the policies from.
	ConfigFrom string
	// Policies are folders of Rego, in addition to the configuration's.
	Policies []string
	// Baseline replaces the configuration's baseline file.
	Baseline string
	// UpdateBaseline makes the run ignore the baseline, and put a new one in Result.Baseline.
	UpdateBaseline bool
	// SkipRules evaluates without judging.
	SkipRules bool
	// RegoInputs fills Result.RegoInputs.
	RegoInputs bool
	// Edits gives each finding its safe edits. To try them, the projects that they change are evaluated again.
	Edits bool
	// AllowEmpty makes a run that finds no project no error.
	AllowEmpty bool

	Engine engine.Options
	// Progress is called, from one goroutine at a time, as each project is finished.
	Progress func(done, total int)

	// migrating selects the migration rules, and leaves the records to the two sides.
	migrating bool
	// fetching says that the folder of providers is to be filled, and not asked.
	fetching bool
	// lasting says that the working tree may change on disk between checks.
	lasting bool
}

// Run analyzes a repository. Its error means wrong usage or configuration; trouble in a project is
// in the result.
func Run(ctx context.Context, options Options) (*Result, error) {
	c, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer c.close()
	if options.Edits {
		return c.checkWithEdits(ctx)
	}
	return c.check(ctx)
}
