// Package runner runs a program for one stack as often as it takes to tell what it knows from what
// it was only given: mostly twice, side by side, with different placeholders.
package runner

import (
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/code"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/placeholder"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// maxRounds bounds how often the runs are repeated with further config.
const maxRounds = 12

// A Runner runs one stack of a program.
type Runner struct {
	Program language.Program
	// Settings leave to the runner the config, the placeholders and all that differs between runs.
	Settings monitor.Settings
	Code     *code.Index
	// RanInBase says that the base's program ran to its end.
	RanInBase bool
	// PassEnv are the variables that the program gets as they are, even if that is not set.
	PassEnv []string

	reads   map[string]code.ConfigRead
	guesses guesses
	needs   placeholder.Needs
	// setIn holds the other stacks that set each key, and required the keys that runs have failed without.
	setIn    map[string][]string
	required map[string]model.Location
	// forgotten are the keys that an ESC environment may set, and for which no placeholder would do.
	forgotten []string
	files     untracked
	// newestFile is the one among files that may yet turn out to be of the other type.
	newestFile string
	// scratch are the folders that hold placeholder files.
	scratch []string
}

// Runs are the outcomes that a graph is built from.
type Runs struct {
	// Main gives the resources. It has the first placeholders, and where it can, for computed outputs too.
	Main *language.Outcome
	// Preview has the second placeholders, and unknown computed outputs. It is nil if it alone failed.
	Preview *language.Outcome
	// Control has the second placeholders for computed outputs too. It is run only to explain a
	// resource that Preview lacks.
	Control *language.Outcome

	// Failure is what kept resources from Main, or nil.
	Failure *language.Failure
	// MayBePlaceholder says that a placeholder may have caused the failure.
	MayBePlaceholder bool
	// PlaceholderObjects are the config keys that got a placeholder for an object.
	PlaceholderObjects []string
	// UnsetConfig says that the program ran without optional keys that a real run may have.
	UnsetConfig bool
	// Unset are the required keys that got a placeholder.
	Unset []project.Unset
	// PlaceholderFiles are the files and folders that git leaves out, and that got a placeholder.
	PlaceholderFiles []string
	// Untried are the keys that an ESC environment may set, and that no run had.
	Untried []string
	// Untaken are the branches that no run took, and that a value which no run had decides.
	Untaken []Untaken
}

// Run runs the program as often as it takes.
func (r *Runner) Run(ctx context.Context) *Runs {
	defer func() {
		for _, dir := range r.scratch {
			_ = os.RemoveAll(dir)
		}
	}()
	runs := r.runUntilConfigured(ctx)
	runs.PlaceholderObjects = r.guesses.objects()
	runs.UnsetConfig = len(r.openOptional()) > 0
	runs.Unset, runs.Untried = r.unset(), r.forgotten
	runs.Failure = runs.Main.Failure
	main, preview := runs.Main, runs.Preview
	switch {
	case main.Failure != nil && preview.Failure != nil:
		runs.Failure = preview.Failure
		runs.MayBePlaceholder = r.blamesPlaceholder(main, preview, false)
	case main.Failure != nil:
		// The error is in a callback, so do without the placeholders for computed outputs.
		var control *language.Outcome
		var both sync.WaitGroup
		both.Go(func() { runs.Main = r.run(ctx, placeholder.First, true) })
		both.Go(func() { control = r.run(ctx, placeholder.Second, false) })
		both.Wait()
		runs.MayBePlaceholder = r.blamesPlaceholder(main, control, true)
	case preview.Failure != nil:
		runs.Preview = nil
		runs.Control = r.run(ctx, placeholder.Second, false)
	case lacksAny(preview.Record, main.Record):
		runs.Control = r.run(ctx, placeholder.Second, false)
	}
	if runs.Preview == nil && runs.Control.Failure != nil {
		runs.Failure = runs.Control.Failure
		runs.MayBePlaceholder = true
	}
	runs.PlaceholderFiles = r.files.given(runs.Failure)
	runs.Untaken = r.untaken(runs)
	r.blameLogin(runs.Failure)
	r.locateDependency(runs.Failure)
	return runs
}

func (r *Runner) runUntilConfigured(ctx context.Context) *Runs {
	r.reads = r.Code.ConfigReads()
	r.needs.ParsedKeys = r.Code.ParsedKeys()
	r.setIn, r.required = r.Settings.Project.OtherStacks(r.Settings.Stack), map[string]model.Location{}
	r.files = untracked{}
	r.guessFirst()
	r.Settings.StackOutputs = r.Code.StackOutputs()
	for round := 1; ; round++ {
		runs := r.runPair(ctx)
		if round == maxRounds {
			return runs
		}
		r.noteMissing(runs)
		adjusted := r.adjust(runs.Preview) || r.adjust(runs.Main)
		if !adjusted {
			return runs
		}
	}
}

func (r *Runner) runPair(ctx context.Context) *Runs {
	var runs Runs
	var both sync.WaitGroup
	both.Go(func() { runs.Main = r.run(ctx, placeholder.First, false) })
	both.Go(func() { runs.Preview = r.run(ctx, placeholder.Second, true) })
	both.Wait()
	return &runs
}

func (r *Runner) run(ctx context.Context, variant placeholder.Variant, firstPreview bool) (outcome *language.Outcome) {
	settings := r.Settings
	settings.Placeholders = placeholder.NewSet(variant)
	settings.FirstPreview = firstPreview
	settings.Placeholders.Needs = r.needs
	defer func() {
		if fault := recover(); fault != nil {
			failure := &language.Failure{Cause: language.Stopped, Message: fmt.Sprintf("internal error: %v", fault)}
			outcome = &language.Outcome{Record: &monitor.Record{Placeholders: settings.Placeholders}, Failure: failure}
		}
	}()
	settings.Config, settings.SecretKeys = r.guesses.render(settings.Stack, settings.Placeholders)
	settings.Variables = takeVariables(settings.Config)
	settings.Files = r.files.render(settings.Placeholders)
	outcome = r.Program.Run(ctx, settings)
	if outcome.Failure != nil {
		outcome.Failure.HoldsPlaceholder = settings.Placeholders.Quotes(outcome.Failure.Message)
		outcome.Failure.Message = settings.Placeholders.ScrubMessage(outcome.Failure.Message)
	}
	return outcome
}

func lacksAny(record, of *monitor.Record) bool {
	return len(Pair(of, record).Twins) < len(of.Resources)
}
