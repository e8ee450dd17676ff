package runner

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
)

// mistakes matches the errors that no value causes.
var mistakes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:NameError|ReferenceError|ImportError)\b|unexpected keyword argument|module '[\w.]+' has no attribute|` +
		`'(?:Config|\w+Result|\w+Args)' object has no attribute|(?:\bpulumi\.\w+|\.(?:get|require)\w+) is not a function|` +
		`is not a constructor|two resources of type|was not a Resource`)
})

// absence matches the errors that no value causes if the source lacks what they name: a property, or a class.
var absence = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`Missing required property '(\w+)'|'([A-Z]\w+)' object has no attribute`)
})

// isMistake reports whether a failure would happen with any value in the place of a placeholder.
func (r *Runner) isMistake(failure *language.Failure) bool {
	match := absence().FindStringSubmatch(failure.Message)
	switch {
	case mistakes().MatchString(failure.Message):
		return true
	case match == nil:
		return false
	case match[1] != "":
		return r.Code.Omits(failure.Location, match[1])
	}
	// A placeholder may turn into the first three, and the program's own class may set an attribute on a condition.
	return !slices.Contains([]string{"NoneType", "Unknown", "Output"}, match[2]) && !r.Code.Mentions("class "+match[2])
}

// locateDependency finds the place of a failure that the SDK reports with no frame of the program.
func (r *Runner) locateDependency(failure *language.Failure) {
	if failure != nil && failure.Location.File == "" && strings.Contains(failure.Message, "was not a Resource") {
		failure.Location = r.Code.OutputAsDependency()
	}
}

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
	case r.isMistake(a) && r.isMistake(b):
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
	if failure == nil || failure.Cause != language.Crash || failure.LoginTool == "" || r.RanInBase || r.isMistake(failure) {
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
