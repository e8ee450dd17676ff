package runner

import (
	"regexp"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
)

// mistakes matches the errors that no value causes.
var mistakes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:NameError|ReferenceError|ImportError)\b|unexpected keyword argument|module '[\w.]+' has no attribute|` +
		`'(?:Config|\w+Result|\w+Args)' object has no attribute|(?:\bpulumi\.\w+|\.(?:get|require)\w+) is not a function|` +
		`is not a constructor|two resources of type`)
})

// These match the calls whose results are placeholders: a provider's functions and other stacks' outputs, and callbacks.
const (
	lookupCall   = `\w\.\w+\.(?:get[A-Z_]|Get[A-Z]|Lookup|list[A-Z_]|List[A-Z])\w*\(|\b(?:get|require)_?[Oo]utput|\binvoke`
	callbackCall = `\.(?:apply|ApplyT)\(`
)

// blamesPlaceholder reports whether there is evidence that a placeholder caused the failure of two runs.
func (r *Runner) blamesPlaceholder(first, second *language.Outcome, inCallback bool) bool {
	a, b := first.Failure, second.Failure
	switch {
	case a == nil || b == nil || a.HoldsPlaceholder || b.HoldsPlaceholder:
		return true
	case mistakes().MatchString(a.Message) && mistakes().MatchString(b.Message):
		return false
	case a.Message != b.Message || a.Location != b.Location || len(r.files.given(a)) > 0:
		return true
	case r.RanInBase:
		return false
	}
	// A check such as `if tier not in sizes` refuses both placeholders in the same words.
	sources := r.placeholderReads()
	if second.GavePlaceholder {
		sources = append(sources, lookupCall)
	}
	if inCallback {
		sources = append(sources, callbackCall)
	}
	if len(sources) == 0 {
		return false
	}
	return len(a.Trace) == 0 || r.Code.DependsOn(a.Trace, regexp.MustCompile(strings.Join(sources, "|")))
}

// blameLogin takes a crash for the result of a command that had no login, as when sops decrypts nothing.
func (r *Runner) blameLogin(failure *language.Failure) {
	if failure == nil || failure.Cause != language.Crash || failure.LoginTool == "" || r.RanInBase || mistakes().MatchString(failure.Message) {
		return
	}
	failure.Cause = language.Offline
}

// placeholderReads returns patterns for the config keys whose values the program did not get.
func (r *Runner) placeholderReads() []string {
	var patterns []string
	add := func(key string) {
		name := strings.TrimPrefix(project.KeyName(key), VariablePrefix)
		if r.Code.Mentions(name) {
			patterns = append(patterns, `["'.]`+regexp.QuoteMeta(name)+`\b`)
		}
	}
	for key := range r.guesses {
		add(key)
	}
	for key := range r.openOptional() {
		add(key)
	}
	for key, setting := range r.Settings.Stack.Settings {
		if setting.HasEncrypted() {
			add(key)
		}
	}
	return patterns
}
