package runner

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/code"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/placeholder"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

type errorPatterns struct{ missing, mistyped, mapKey, index, json *regexp.Regexp }

var patterns = sync.OnceValue(func() errorPatterns {
	return errorPatterns{
		missing: regexp.MustCompile(`(?i)missing required configuration variable '([^'\s]+)'`),
		mistyped: regexp.MustCompile(`Configuration '([^'\s]+)' value '.*' is not a (?:valid '?([\w ]+)|legal enum value \((\[.*\])\))|` +
			`unable to parse required configuration variable '([^'\s]+)'`),
		mapKey: regexp.MustCompile(`KeyError: '([^']+)'`),
		json:   regexp.MustCompile(`is not valid JSON|in JSON at position|JSONDecodeError|looking for beginning of value`),
		index:  regexp.MustCompile(`index out of range`),
	}
})

// adjust changes the placeholders so that a crash may not happen again, and reports whether it
// found anything to change. The surest corrections come first.
func (r *Runner) adjust(outcome *language.Outcome) bool {
	if outcome.Failure == nil {
		return false
	}
	if outcome.Failure.Cause != language.Crash {
		return r.addRegion(outcome.Failure.Output)
	}
	output := outcome.Failure.Output
	hadImported := outcome.Placeholders.Variant() == placeholder.Second
	return r.addMissing(output) ||
		r.correctType(output) ||
		r.correctUse(outcome) ||
		r.addFile(outcome) ||
		r.addVariables(outcome) ||
		r.addAffixes(outcome.Failure) ||
		r.addNeed(outcome) ||
		hadImported && r.forgetImported() ||
		r.addOptional() ||
		r.forgetStackOutputs()
}

func (r *Runner) isOpen(key string) bool {
	g, guessed := r.guesses[key]
	return (!guessed || g.imported) && r.Settings.Stack.Settings[key] == nil
}

func (r *Runner) addMissing(output string) bool {
	key := missingKey(output)
	if key == "" || !r.isOpen(key) {
		return false
	}
	r.guesses[key] = guess{kind: kindOf(r.reads[project.KeyName(key)].Type, key)}
	return true
}

// addRegion lets a program create a client of the AWS SDK where the stack leaves its region to the environment.
func (r *Runner) addRegion(output string) bool {
	const key = "aws:region"
	if !strings.Contains(output, "must specify a region") || !r.isOpen(key) {
		return false
	}
	r.guesses[key] = guess{kind: "string"}
	return true
}

// correctType follows the SDK's complaint about a guessed key.
func (r *Runner) correctType(output string) bool {
	match := patterns().mistyped.FindStringSubmatch(output)
	if match == nil {
		return false
	}
	key := match[1] + match[4]
	g, guessed := r.guesses[key]
	if guessed && g.allowed == nil && json.Unmarshal([]byte(match[3]), &g.allowed) == nil {
		r.guesses[key] = g
		return true
	}
	return guessed && r.tryKind(key, kindOf(match[2], key), "list", "object", "number", "boolean")
}

// tryKind moves a guess on to the first of some kinds that has not been tried.
func (r *Runner) tryKind(key string, kinds ...string) bool {
	old := r.guesses[key]
	next := guess{tried: append(slices.Clone(old.tried), old.kind, "string"), imported: old.imported}
	index := slices.IndexFunc(kinds, func(kind string) bool { return !slices.Contains(next.tried, kind) })
	if index < 0 {
		return false
	}
	next.kind = kinds[index]
	if next.kind == "file" || next.kind == "folder" {
		dir, _, _ := r.Settings.Project.Entry()
		next.from = r.Settings.Project.Tree.Abs(dir)
		next.dir, _ = os.MkdirTemp("", "iac-advisor-")
		r.scratch = append(r.scratch, next.dir)
	}
	r.guesses[key] = next
	return true
}

// correctUse follows an error that quotes a placeholder, which the program took for a path or a number.
func (r *Runner) correctUse(outcome *language.Outcome) bool {
	message := strings.ToLower(outcome.Failure.Message)
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
	}
	wantsNumber := says("int()", "float", "atoi", "parseint")
	for _, quoted := range outcome.Placeholders.Find(outcome.Failure.Output) {
		key := quoted.Origin().Address
		g, guessed := r.guesses[key]
		switch suggested := r.Settings.Project.Suggested(key); {
		case !guessed || quoted.Origin().Kind != model.FromVariable:
			if wantsNumber && !slices.Contains(r.needs.Digits, quoted.Origin()) {
				r.needs.Digits = append(r.needs.Digits, quoted.Origin())
				return true
			}
		case suggested != "" && quoted.Evidence() == "":
			g.allowed = []string{suggested}
			r.guesses[key] = g
			return true
		case says("no such file", "not a directory"):
			return r.tryKind(key, "file", "folder")
		case wantsNumber:
			return r.tryKind(key, "number")
		}
	}
	return false
}

// addAffixes gives a guess the start or the end that the failing statement, or a block around it, tests for.
func (r *Runner) addAffixes(failure *language.Failure) (added bool) {
	if r.isMistake(failure) {
		return false
	}
	for _, test := range r.Code.AffixTests(failure.Trace) {
		for key, g := range r.guesses {
			affix := &g.prefix
			if test.AtEnd {
				affix = &g.suffix
			}
			if g.kind == "string" && *affix == "" && test.IsOf(strings.TrimPrefix(project.KeyName(key), VariablePrefix)) {
				*affix = test.Affix
				r.guesses[key] = g
				added = true
			}
		}
	}
	return added
}

// addNeed gives placeholders the key, the index or the JSON that the program did not find in one.
func (r *Runner) addNeed(outcome *language.Outcome) bool {
	output := outcome.Failure.Output
	if len(outcome.Resources) == 0 && !outcome.GavePlaceholder && len(r.guesses) == 0 && len(r.files) == 0 {
		return false
	}
	if match := patterns().mapKey.FindStringSubmatch(output); match != nil && !slices.Contains(r.needs.MapKeys, match[1]) {
		r.needs.MapKeys = append(r.needs.MapKeys, match[1])
		return true
	}
	if !r.needs.LongLists && patterns().index.MatchString(output) {
		r.needs.LongLists = true
		return true
	}
	if !r.needs.JSON && patterns().json.MatchString(output) {
		r.needs.JSON = true
		return true
	}
	return false
}

// addOptional adds placeholders for the keys that the code gets with no default.
func (r *Runner) addOptional() (added bool) {
	for key, read := range r.openOptional() {
		if read.Type != "object" {
			r.guesses[key] = guess{kind: read.Type}
			added = true
		}
	}
	return added
}

// openOptional returns the keys that the code gets with no default, and that a real run may have. That a
// key is absent means something only where the stack's whole config is available.
func (r *Runner) openOptional() map[string]code.ConfigRead {
	p := r.Settings.Project
	if p.HasAllConfig(r.Settings.Stack) {
		return nil
	}
	open := map[string]code.ConfigRead{}
	for name, read := range r.reads {
		if key := p.FullKey(name); read.OfConfig && !read.Defaulted && r.isOpen(key) {
			open[key] = read
		}
	}
	return open
}

// forgetStackOutputs leaves other stacks' outputs unknown, which breaks less than a wrong type.
func (r *Runner) forgetStackOutputs() bool {
	had := r.Settings.StackOutputs != nil || r.Settings.Stacks != nil
	r.Settings.StackOutputs, r.Settings.Stacks = nil, nil
	return had
}
