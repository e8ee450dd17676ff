package trial

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

type complaints struct{ missing, mistyped, mapKey, index, json *regexp.Regexp }

var complaint = sync.OnceValue(func() complaints {
	return complaints{
		missing: regexp.MustCompile(`(?i)missing required configuration variable '([^'\s]+)'`),
		mistyped: regexp.MustCompile(`Configuration '([^'\s]+)' value '.*' is not a (?:valid '?([\w ]+)|legal enum value \((\[.*\])\))|` +
			`unable to parse required configuration variable '([^'\s]+)'`),
		mapKey: regexp.MustCompile(`KeyError: '([^']+)'`),
		json:   regexp.MustCompile(`is not valid JSON|in JSON at position|JSONDecodeError|looking for beginning of value`),
		index:  regexp.MustCompile(`index out of range`),
	}
})

// learn changes the made-up values so that a crash may not happen again, and reports whether it
// found anything to change. The surest lessons come first.
func (t *Trial) learn(outcome *language.Outcome) bool {
	if outcome.Failure == nil || outcome.Failure.Cause != language.Crash {
		return false
	}
	output := outcome.Failure.Output
	return t.addMissing(output) || t.correctType(output) || t.correctUse(outcome) ||
		t.addNeed(outcome) || t.addOptional() || t.forgetStackOutputs()
}

func (t *Trial) isOpen(key string) bool {
	_, guessed := t.guesses[key]
	return !guessed && t.Settings.Stack.Settings[key] == nil
}

func (t *Trial) addMissing(output string) bool {
	match := complaint().missing.FindStringSubmatch(output)
	if match == nil || !t.isOpen(match[1]) {
		return false
	}
	key := match[1]
	t.guesses[key] = guess{kind: kindOf(t.reads[key[strings.LastIndex(key, ":")+1:]].Type, key)}
	return true
}

// correctType follows the SDK's complaint about a guessed key.
func (t *Trial) correctType(output string) bool {
	match := complaint().mistyped.FindStringSubmatch(output)
	if match == nil {
		return false
	}
	key := match[1] + match[4]
	g, guessed := t.guesses[key]
	if guessed && g.allowed == nil && json.Unmarshal([]byte(match[3]), &g.allowed) == nil {
		t.guesses[key] = g
		return true
	}
	return guessed && t.tryKind(key, kindOf(match[2], key), "list", "object", "number", "boolean")
}

// tryKind moves a guess on to the first of some kinds that has not been tried.
func (t *Trial) tryKind(key string, kinds ...string) bool {
	old := t.guesses[key]
	next := guess{tried: append(slices.Clone(old.tried), old.kind, "string")}
	index := slices.IndexFunc(kinds, func(kind string) bool { return !slices.Contains(next.tried, kind) })
	if index < 0 {
		return false
	}
	if next.kind = kinds[index]; next.kind == "file" || next.kind == "folder" {
		dir, _, _ := t.Settings.Project.Entry()
		next.from = t.Settings.Project.Tree.Abs(dir)
		next.dir, _ = os.MkdirTemp("", "iac-advisor-")
		t.scratch = append(t.scratch, next.dir)
	}
	t.guesses[key] = next
	return true
}

// correctUse follows an error that quotes a tracer, which the program took for a path or a number.
func (t *Trial) correctUse(outcome *language.Outcome) bool {
	message := strings.ToLower(outcome.Failure.Message)
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
	}
	wantsNumber := says("int()", "float", "atoi", "parseint")
	for _, quoted := range outcome.Ledger.Find(outcome.Failure.Output) {
		key := quoted.Origin().Address
		g, guessed := t.guesses[key]
		switch suggested := t.Settings.Project.Suggested(key); {
		case !guessed || quoted.Origin().Kind != model.FromVariable:
			if wantsNumber && !slices.Contains(t.needs.Digits, quoted.Origin()) {
				t.needs.Digits = append(t.needs.Digits, quoted.Origin())
				return true
			}
		case suggested != "" && quoted.Evidence() == "":
			g.allowed = []string{suggested}
			t.guesses[key] = g
			return true
		case says("no such file", "not a directory"):
			return t.tryKind(key, "file", "folder")
		case wantsNumber:
			return t.tryKind(key, "number")
		}
	}
	return false
}

// addNeed gives made-up values the key, the index or the JSON that the program did not find in one.
func (t *Trial) addNeed(outcome *language.Outcome) bool {
	output := outcome.Failure.Output
	if len(outcome.Resources) == 0 && !outcome.MadeUp {
		return false
	}
	if match := complaint().mapKey.FindStringSubmatch(output); match != nil && !slices.Contains(t.needs.MapKeys, match[1]) {
		t.needs.MapKeys = append(t.needs.MapKeys, match[1])
		return true
	}
	if !t.needs.LongLists && complaint().index.MatchString(output) {
		t.needs.LongLists = true
		return true
	}
	if !t.needs.JSON && complaint().json.MatchString(output) {
		t.needs.JSON = true
		return true
	}
	return false
}

// addOptional makes up the keys that the code gets with no default. That a key is absent means
// something only where the stack's whole config is at hand.
func (t *Trial) addOptional() (added bool) {
	p, stack := t.Settings.Project, t.Settings.Stack
	if p.StackFiles()[stack.Name] != "" && !stack.Imports {
		return false
	}
	for name, read := range t.reads {
		if key := p.FullKey(name); read.OfConfig && !read.Defaulted && read.Type != "object" && t.isOpen(key) {
			t.guesses[key], added = guess{kind: read.Type}, true
		}
	}
	return added
}

// forgetStackOutputs leaves other stacks' outputs unknown, which breaks less than a wrong type.
func (t *Trial) forgetStackOutputs() bool {
	had := t.Settings.StackOutputs != nil
	t.Settings.StackOutputs = nil
	return had
}
