package runner

import (
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// maxProven bounds the missing keys that are shown by a run that fails, since each takes a round.
const maxProven = 4

// noteMissing records the key for want of which both runs have failed, if there is one.
func (r *Runner) noteMissing(runs *Runs) {
	main, preview := runs.Main.Failure, runs.Preview.Failure
	if main == nil || preview == nil {
		return
	}
	key := missingKey(preview.Output)
	if key == "" || key != missingKey(main.Output) || !r.isOpen(key) {
		return
	}
	r.required[key] = preview.Location
	if len(r.required) >= maxProven {
		r.guessRequired(map[string][]string{key: {}})
	}
}

func missingKey(output string) string {
	if match := patterns().missing.FindStringSubmatch(output); match != nil {
		return match[1]
	}
	return ""
}

// guessRequired adds placeholders for the keys that the code requires, less those that it is to fail on.
func (r *Runner) guessRequired(except map[string][]string) {
	for name, read := range r.reads {
		key := r.Settings.Project.FullKey(name)
		// A placeholder object is a gap, so none is added before the program asks for it.
		if !read.Optional && r.isUnnamed(name) && read.Type != "object" && except[key] == nil && r.isOpen(key) && r.misspeltAs(key) == "" {
			r.guesses[key] = guess{kind: read.Type}
		}
	}
}

// misspeltAs returns the key of the stack that the code does not read, and that is a slip away from one that it lacks.
func (r *Runner) misspeltAs(key string) string {
	stack, name := r.Settings.Stack, project.KeyName(key)
	if !r.Settings.Project.HasAllConfig(stack) {
		return ""
	}
	namespace := strings.TrimSuffix(key, name)
	var unread []string
	for other, setting := range stack.Settings {
		if _, read := r.reads[setting.Name()]; !read && other == namespace+setting.Name() && other != key {
			unread = append(unread, setting.Name())
		}
	}
	nearest := suggest.Nearest(name, unread)
	if suggest.Misspelling(name, nearest, unread) == "" || r.Code.CallNaming(nearest).Location.File != "" {
		return ""
	}
	return namespace + nearest
}

// isUnnamed reports whether the stack has no key of a name, in any namespace.
func (r *Runner) isUnnamed(name string) bool {
	for _, setting := range r.Settings.Stack.Settings {
		if setting.Name() == name {
			return false
		}
	}
	return !strings.Contains(name, ":")
}

func (r *Runner) unset() []project.Unset {
	var all []project.Unset
	for _, key := range slices.Sorted(maps.Keys(r.guesses)) {
		setting := r.Settings.Stack.Settings[key]
		if setting != nil && setting.Value != nil || r.guesses[key].imported || strings.HasPrefix(key, VariablePrefix) {
			continue
		}
		unset := project.Unset{Key: key}
		// Pulumi refuses a stack without a key that the project declares, whether or not the program reads it.
		if at, proven := r.required[key]; proven || setting != nil {
			unset.SetIn, unset.Nearest, unset.Location = r.setIn[key], r.misspeltAs(key), at
		}
		all = append(all, unset)
	}
	return all
}

// guessImported adds placeholders for the optional keys that an ESC environment may set, or whose default it may override.
func (r *Runner) guessImported() {
	p, stack := r.Settings.Project, r.Settings.Stack
	for name, read := range r.reads {
		if key := p.FullKey(name); read.Optional && read.OfConfig && read.Type != "object" && r.isUnnamed(name) {
			r.guesses[key] = guess{kind: read.Type, imported: true}
		}
	}
	for key, setting := range stack.Settings {
		value, isScalar := setting.Value.(string)
		if isScalar && setting.Doc != nil && setting.Doc.File() != p.StackFiles()[stack.Name] && key == p.FullKey(setting.Name()) {
			r.guesses[key] = guess{kind: kindOf(setting.Type+r.reads[setting.Name()].Type, key), imported: true, otherwise: value}
		}
	}
}

// forgetImported does without those placeholders, which the program has failed on.
func (r *Runner) forgetImported() bool {
	count := len(r.forgotten)
	for _, key := range slices.Sorted(maps.Keys(r.guesses)) {
		if r.guesses[key].imported {
			r.forgotten = append(r.forgotten, key)
			delete(r.guesses, key)
		}
	}
	return len(r.forgotten) > count
}
