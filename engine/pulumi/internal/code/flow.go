package code

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

type flowPatterns struct{ binding, word, parse, key *regexp.Regexp }

var flow = sync.OnceValue(func() flowPatterns {
	return flowPatterns{
		// It captures the names that a statement binds: by assignment, or as a loop's variables.
		binding: regexp.MustCompile(`(?m)^[ \t]*(?:(?:export |const |let |var )*([\w.,{}\[\] ]+?)(?::[^=\n]+)?\s*:?=[^=>]|for\W+([\w,{}\[\] ]+) (?:in|of) )`),
		word:    regexp.MustCompile(`[A-Za-z_]\w*`),
		parse:   regexp.MustCompile(`JSON\.parse|json\.loads|jsonParse|json_loads|json\.Unmarshal|(?i:secret_?object)`),
		key:     regexp.MustCompile(`(?:\.get\(|\[|json:)["']([\w-]+)["']|\.(\w+)\b(\(?)`),
	}
})

// A binding is a statement that gives names their values.
type binding struct {
	names []string
	value string
}

func (f *file) bindings() []binding {
	var all []binding
	for _, match := range flow().binding.FindAllStringSubmatchIndex(f.text, -1) {
		start, end := max(match[2], match[4]), max(match[3], match[5])
		names := slices.DeleteFunc(flow().word.FindAllString(f.text[start:end], -1), func(name string) bool {
			return slices.Contains([]string{"const", "let", "var", "this", "self", "err", "_"}, name)
		})
		all = append(all, binding{names, f.statementText(end)})
	}
	return all
}

func (f *file) statementText(start int) string {
	tokens := f.statement(start)
	if len(tokens) == 0 {
		return ""
	}
	line, _, _ := strings.Cut(f.text[tokens[len(tokens)-1].end:], "\n")
	return f.text[start:tokens[len(tokens)-1].end] + line
}

// DependsOn reports whether the statement at one of some places, or the head of a block around it, holds a
// match of a pattern, or a name that was assigned from one. It goes by names alone, and knows no scopes.
func (x *Index) DependsOn(places []model.Location, source *regexp.Regexp) bool {
	var bindings []binding
	for f := range x.programs {
		bindings = append(bindings, f.bindings()...)
	}
	uses := follow(bindings, source)
	return slices.ContainsFunc(places, func(at model.Location) bool { return uses(x.file(at.File).withBlockHeads(at.Line)) })
}

// follow returns a test for text that holds a match of a pattern, or a name that the bindings derive from one.
func follow(bindings []binding, source *regexp.Regexp) (uses func(text string) bool) {
	bindings = slices.Clone(bindings)
	derived := map[string]bool{}
	uses = func(text string) bool {
		return source.MatchString(text) || slices.ContainsFunc(flow().word.FindAllString(text, -1), func(word string) bool { return derived[word] })
	}
	for count := -1; count != len(bindings); {
		count = len(bindings)
		bindings = slices.DeleteFunc(bindings, func(b binding) bool {
			used := uses(b.value)
			for _, name := range b.names {
				derived[name] = derived[name] || used
			}
			return used
		})
	}
	return uses
}

// withBlockHeads returns the statement on a line, and the lines above it that are each indented less.
func (f *file) withBlockHeads(line int) string {
	start, found := f.offset(line, 0)
	if !found {
		return ""
	}
	text, indent := f.statementText(start), start-f.starts[line-1]
	// inHead is true on the lines of a head that ends with a bracket on a line of its own.
	inHead := false
	for above := line - 1; above > 0 && indent > 0; above-- {
		depth := f.indent(above)
		head := f.text[f.starts[above-1]+depth : f.starts[above]]
		if inHead {
			text += "\n" + head
		}
		if depth < indent && f.lineText(above) != "" {
			text += "\n" + head
			indent = depth
			inHead = strings.ContainsAny(head[:1], ")]")
			// An else or a default belongs to the head before it.
			if inHead || strings.HasPrefix(strings.TrimLeft(head, "} "), "el") || strings.HasPrefix(head, "default") {
				indent++
			}
		}
	}
	return text
}

// maxParsedKeys bounds the keys that a placeholder document gets.
const maxParsedKeys = 40

// ParsedKeys guesses the keys that the code reads in JSON that it has parsed: those next to the call or to its
// variable, and any in such a file that is named as a secret.
func (x *Index) ParsedKeys() []string {
	keys := map[string]bool{}
	for f := range x.programs {
		if !flow().parse.MatchString(f.text) {
			continue
		}
		near := flow().parse.String()
		for _, b := range f.bindings() {
			if flow().parse.MatchString(b.value) && len(b.names) > 0 {
				near += `|\b(?:` + strings.Join(b.names, "|") + `)\b`
				// The names may take the document apart.
				for _, name := range b.names {
					keys[name] = keys[name] || len(b.names) > 1 || secret.Named(name)
				}
			}
		}
		f.addKeys(keys, regexp.MustCompile(near))
	}
	maps.DeleteFunc(keys, func(_ string, wanted bool) bool { return !wanted })
	sorted := slices.Sorted(maps.Keys(keys))
	return sorted[:min(len(sorted), maxParsedKeys)]
}

func (f *file) addKeys(keys map[string]bool, near *regexp.Regexp) {
	for line := range strings.Lines(f.text) {
		isNear := near.MatchString(line) || strings.Contains(line, "`json:")
		for _, match := range flow().key.FindAllStringSubmatch(line, -1) {
			key, isCall := match[1]+match[2], match[3] != ""
			keys[key] = keys[key] || !isCall && (isNear || secret.Named(key))
		}
	}
}
