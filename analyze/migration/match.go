package migration

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A match is a source and the counterpart that was found for it.
type match struct {
	from, to   *member
	by         string
	candidates []*member
	// settled says that no weaker evidence may pair the source.
	settled bool
}

// A criterion pairs the sources and counterparts that share a key.
type criterion struct {
	name     string
	from, to func(*member) []string
	// conclusive says that several counterparts with the key are a fault that nothing else resolves.
	conclusive bool
}

// criteria are in order of strength.
func criteria() []criterion {
	adopted := func(m *member) []string {
		id, _ := m.adoption()
		return []string{id}
	}
	// An id often ends in the name, as a queue's URL does.
	adoptedName := func(m *member) []string {
		id, _ := m.adoption()
		return []string{id[strings.LastIndexAny(id, "/:")+1:]}
	}
	name := func(m *member) []string { return []string{m.name()} }
	logical := func(part func(words []string, own int) []string) func(*member) []string {
		return func(m *member) []string { return []string{squash(strings.Join(part(m.words()), ""))} }
	}
	whole := logical(func(words []string, _ int) []string { return words })
	instance := logical(func(words []string, own int) []string { return words[own:] })
	label := logical(func(words []string, own int) []string { return words[own:min(own+1, len(words))] })
	return []criterion{
		{name: "address", from: func(m *member) []string { return []string{m.Address} }, to: func(m *member) []string { return []string{m.keeps} }},
		{name: "import_id", from: (*member).ids, to: adopted, conclusive: true},
		{name: "import_id", from: name, to: adoptedName},
		{name: "physical_name", from: name, to: name},
		{name: "logical_name", from: whole, to: whole},
		{name: "logical_name", from: instance, to: instance},
		{name: "logical_name", from: label, to: label},
	}
}

// A matcher pairs each source with at most one counterpart, and each counterpart with at most one source.
type matcher struct {
	matches []*match
	targets []*member
	taken   map[*member]bool
}

func matchAll(sources, targets []*member, configured map[string]string) *matcher {
	m := &matcher{targets: targets, taken: map[*member]bool{}}
	for _, source := range sources {
		m.matches = append(m.matches, &match{from: source})
	}
	m.applyConfiguration(configured)
	for _, c := range criteria() {
		m.apply(c)
	}
	return m
}

func (m *matcher) pair(found *match, to *member, by string) {
	*found = match{from: found.from, to: to, by: by, settled: true}
	m.taken[to] = true
}

// configuredFor returns what the configuration names as a source's counterpart, or "".
func configuredFor(source *member, configured map[string]string) string {
	if name, ok := configured[source.Address]; ok || source.tool == model.OpenTofu {
		return name
	}
	return configured[source.Name]
}

func (m *matcher) applyConfiguration(configured map[string]string) {
	named := map[string][]*member{}
	for _, target := range m.targets {
		for _, handle := range slices.Compact([]string{target.Address, target.Name}) {
			named[handle] = append(named[handle], target)
		}
	}
	for _, found := range m.matches {
		name := configuredFor(found.from, configured)
		if name == "" {
			continue
		}
		found.settled = true
		found.candidates = m.free(named[name])
		alike := slices.DeleteFunc(slices.Clone(found.candidates), func(target *member) bool { return target.kind() != found.from.kind() })
		if len(alike) > 0 {
			found.candidates = alike
		}
		if len(found.candidates) == 1 {
			m.pair(found, found.candidates[0], "configuration")
		}
	}
}

func (m *matcher) free(targets []*member) []*member {
	return slices.DeleteFunc(slices.Clone(targets), func(target *member) bool { return m.taken[target] })
}

func (m *matcher) apply(c criterion) {
	type key struct{ kind, value string }
	targets := map[key][]*member{}
	for _, target := range m.free(m.targets) {
		for _, value := range c.to(target) {
			if value != "" {
				targets[key{target.kind(), value}] = append(targets[key{target.kind(), value}], target)
			}
		}
	}
	wanted := map[*match][]*member{}
	claims := map[*member]int{}
	for _, found := range m.matches {
		if found.settled {
			continue
		}
		for _, value := range c.from(found.from) {
			wanted[found] = append(wanted[found], targets[key{found.from.kind(), value}]...)
		}
		for _, target := range wanted[found] {
			claims[target]++
		}
	}
	for _, found := range m.matches {
		switch options := wanted[found]; {
		case len(options) == 1 && claims[options[0]] == 1:
			m.pair(found, options[0], c.name)
		case len(options) > 0 && found.candidates == nil:
			found.candidates = options
			found.settled = c.conclusive && len(options) > 1 && claims[options[0]] == 1
		}
	}
}
