package runner

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/code"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An Untaken is a branch that would make resources.
type Untaken struct {
	// Key is the config key, or with VariablePrefix the environment variable, that decides it.
	Key      string
	Location model.Location
}

// untaken returns the first such branch for each value. A placeholder passes no test such as stage === "prod",
// so comparing the runs does not find these.
func (r *Runner) untaken(runs *Runs) []Untaken {
	if runs.Failure != nil {
		return nil
	}
	outcomes := slices.DeleteFunc([]*language.Outcome{runs.Main, runs.Preview, runs.Control}, func(o *language.Outcome) bool { return o == nil })
	reads := r.unknownReads(outcomes, runs.Unset)
	if len(reads) == 0 {
		return nil
	}
	branches := r.Code.With(runs.Main.Reads).BranchesBeyond(r.reached(outcomes))
	var found []Untaken
	for _, key := range slices.Sorted(maps.Keys(reads)) {
		if at := branches.DecidedBy(regexp.MustCompile(reads[key])); at.File != "" {
			found = append(found, Untaken{key, at})
		}
	}
	return found
}

// unknownReads returns, for each value that only a real run has, a pattern for how the code reads it.
func (r *Runner) unknownReads(outcomes []*language.Outcome, unset []project.Unset) map[string]string {
	variables := r.Code.VariableReads()
	for _, outcome := range outcomes {
		variables = append(variables, outcome.UnsetVariables...)
	}
	for key := range r.guesses {
		if name, isVariable := strings.CutPrefix(key, VariablePrefix); isVariable {
			variables = append(variables, name)
		}
	}
	reads := map[string]string{}
	for _, name := range variables {
		if variableName.MatchString(name) && !slices.Contains(r.PassEnv, name) {
			reads[VariablePrefix+name] = `\b` + name + `\b`
		}
	}
	for _, u := range unset {
		// An object that is missing is a gap in any case.
		if r.guesses[u.Key].kind == "object" {
			continue
		}
		reads[u.Key] = `\(\s*(?:ctx,\s*)?["'](?:[\w-]+:)?` + regexp.QuoteMeta(project.KeyName(u.Key)) + `["']`
	}
	return reads
}

// reached returns the lines through which a run made a resource.
func (r *Runner) reached(outcomes []*language.Outcome) map[code.Line]bool {
	lines := map[code.Line]bool{}
	for _, outcome := range outcomes {
		for _, resource := range outcome.Resources {
			for _, frame := range resource.Frames {
				name, _ := r.Settings.Project.Tree.Rel(frame.Path)
				lines[code.Line{File: name, Number: frame.Line}] = true
			}
		}
	}
	return lines
}
