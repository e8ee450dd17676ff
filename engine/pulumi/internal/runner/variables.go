package runner

import (
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
)

// VariablePrefix turns the name of an environment variable into a key, which is guessed as those of the config are.
const VariablePrefix = "$"

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// addVariables adds placeholders for the environment variables that the error names, or else for those that
// the failing statement depends on. The others stay unset, since the program may have defaults for them.
func (r *Runner) addVariables(outcome *language.Outcome) bool {
	failure := outcome.Failure
	if r.isMistake(failure) {
		return false
	}
	var named, used []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(outcome.UnsetVariables))) {
		if _, guessed := r.guesses[VariablePrefix+name]; guessed || !variableName.MatchString(name) {
			continue
		}
		word := regexp.MustCompile(`\b` + name + `\b`)
		if word.MatchString(failure.Message) {
			named = append(named, name)
		} else if r.Code.DependsOn(failure.Trace, word) {
			used = append(used, name)
		}
	}
	if len(named) == 0 {
		named = used
	} else {
		// Each round finds one variable, and a program may insist on more of them than there are rounds.
		named = append(named, r.Code.NamedAlike(failure.Trace, named[0])...)
	}
	for _, name := range named {
		if _, guessed := r.guesses[VariablePrefix+name]; !guessed {
			r.guesses[VariablePrefix+name] = guess{kind: "string"}
		}
	}
	return len(named) > 0
}

// takeVariables moves the environment variables out of a rendered config.
func takeVariables(config map[string]string) map[string]string {
	variables := map[string]string{}
	for key, value := range config {
		if name, isVariable := strings.CutPrefix(key, VariablePrefix); isVariable && variableName.MatchString(name) {
			variables[name] = value
			delete(config, key)
		}
	}
	return variables
}
