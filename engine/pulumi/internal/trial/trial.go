// Package trial runs a program for one stack as often as it takes to tell what it knows from what
// it was only given: mostly twice, side by side, with different tracers.
package trial

import (
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/code"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/tracer"
)

// maxRounds bounds how often the runs are repeated with further config.
const maxRounds = 12

// A Trial is one stack of a program.
type Trial struct {
	Program language.Program
	// Settings leave to the trial the config, the ledger and all that differs between runs.
	Settings monitor.Settings
	Code     *code.Index

	reads   map[string]code.ConfigRead
	guesses guesses
	needs   tracer.Needs
	// scratch are the folders that hold made-up files.
	scratch []string
}

// Runs are the outcomes that a graph is built from.
type Runs struct {
	// Main gives the resources. It has the first tracers, and where it can, for computed outputs too.
	Main *language.Outcome
	// Preview has the second tracers, and unknown computed outputs. It is nil if it alone failed.
	Preview *language.Outcome
	// Control has the second tracers for computed outputs too. It is run only to explain a
	// resource that Preview lacks.
	Control *language.Outcome

	// Failure is what kept resources from Main, or nil.
	Failure *language.Failure
	// Provoked says that a made-up value may have caused the failure.
	Provoked bool
	// MadeUpObjects are the config keys for which an object was made up.
	MadeUpObjects []string
}

// Run runs the trial.
func (t *Trial) Run(ctx context.Context) *Runs {
	defer func() {
		for _, dir := range t.scratch {
			_ = os.RemoveAll(dir)
		}
	}()
	runs := t.runUntilConfigured(ctx)
	runs.MadeUpObjects = t.guesses.objects()
	runs.Failure = runs.Main.Failure
	switch main, preview := runs.Main, runs.Preview; {
	case main.Failure != nil && preview.Failure != nil:
		runs.Failure, runs.Provoked = preview.Failure, preview.MadeUp || t.readsMadeUpConfig()
	case main.Failure != nil:
		// A callback could not use a computed output's tracer, so do without them.
		runs.Main, runs.Provoked = t.run(ctx, tracer.First, true), true
	case preview.Failure != nil:
		runs.Preview, runs.Control = nil, t.run(ctx, tracer.Second, false)
	case lacksAny(preview.Record, main.Record):
		runs.Control = t.run(ctx, tracer.Second, false)
	}
	if runs.Preview == nil && runs.Control.Failure != nil {
		runs.Failure, runs.Provoked = runs.Control.Failure, true
	}
	return runs
}

func (t *Trial) runUntilConfigured(ctx context.Context) *Runs {
	t.reads = t.Code.ConfigReads()
	t.guesses, t.Settings.StackOutputs = t.firstGuesses(), t.Code.StackOutputs()
	for round := 1; ; round++ {
		if runs := t.runPair(ctx); round == maxRounds || !t.learn(runs.Preview) && !t.learn(runs.Main) {
			return runs
		}
	}
}

func (t *Trial) runPair(ctx context.Context) *Runs {
	var runs Runs
	var both sync.WaitGroup
	both.Go(func() { runs.Main = t.run(ctx, tracer.First, false) })
	both.Go(func() { runs.Preview = t.run(ctx, tracer.Second, true) })
	both.Wait()
	return &runs
}

func (t *Trial) run(ctx context.Context, variant tracer.Variant, firstPreview bool) (outcome *language.Outcome) {
	settings := t.Settings
	settings.Ledger, settings.FirstPreview = tracer.NewLedger(variant), firstPreview
	settings.Ledger.Needs = t.needs
	defer func() {
		if fault := recover(); fault != nil {
			failure := &language.Failure{Cause: language.Stopped, Message: fmt.Sprintf("internal error: %v", fault)}
			outcome = &language.Outcome{Record: &monitor.Record{Ledger: settings.Ledger}, Failure: failure}
		}
	}()
	settings.Config, settings.SecretKeys = t.guesses.render(settings.Stack, settings.Ledger)
	if outcome = t.Program.Run(ctx, settings); outcome.Failure != nil {
		outcome.Failure.Message = settings.Ledger.ScrubMessage(outcome.Failure.Message)
	}
	return outcome
}

// readsMadeUpConfig reports whether the program may have read a config value that is not the real one.
func (t *Trial) readsMadeUpConfig() bool {
	stack := t.Settings.Stack
	for key := range t.guesses {
		if stack.Settings[key] == nil || stack.Settings[key].Value == nil {
			return true
		}
	}
	for _, setting := range stack.Settings {
		if setting.HasEncrypted() && t.Code.Mentions(setting.Name()) {
			return true
		}
	}
	return stack.Imports
}

func lacksAny(record, of *monitor.Record) bool {
	return len(Pair(of, record).Twins) < len(of.Resources)
}
