package main

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

var (
	separator     = regexp.MustCompile(`[/,:|_ #@;]`)
	letterOrDigit = regexp.MustCompile(`[A-Za-z0-9]`)
)

// formOf puts an attribute's name in the place of each value in an id, the longest values first. Of
// attributes with one value it takes one of the identity, and the id only if there is no other.
func formOf(id string, state map[string]string, identity []string) string {
	preference := func(name string) int {
		switch {
		case name == "id":
			return 2
		case slices.Contains(identity, name):
			return 0
		}
		return 1
	}
	names := slices.SortedFunc(maps.Keys(state), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(state[b]), len(state[a])), cmp.Compare(preference(a), preference(b)), cmp.Compare(a, b))
	})
	form := id
	for _, name := range names {
		at := occurrences(form, state[name])
		if len(at) == 1 && (name != "id" || state[name] != id) {
			form = form[:at[0]] + "{" + name + "}" + form[at[0]+len(state[name]):]
		}
	}
	return form
}

// occurrences returns where a value stands between separators, outside the fields of a form.
func occurrences(form, value string) []int {
	text := record.FormField.ReplaceAllStringFunc(form, func(field string) string { return strings.Repeat("x", len(field)) })
	var found []int
	for start := 0; start+len(value) <= len(text); start++ {
		end := start + len(value)
		opens := start == 0 || separator.MatchString(text[start-1:start])
		closes := end == len(text) || separator.MatchString(text[end:end+1])
		if opens && closes && text[start:end] == value {
			found = append(found, start)
		}
	}
	return found
}

// withDistinctParts changes the last character of each part that repeats another, as in example/example.
func withDistinctParts(id string, state map[string]string) string {
	for _, name := range slices.Sorted(maps.Keys(state)) {
		for i, start := range occurrences(id, state[name]) {
			if end := start + len(state[name]); i > 0 {
				id = id[:end-1] + string(rune('1'+i)) + id[end:]
			}
		}
	}
	return id
}
