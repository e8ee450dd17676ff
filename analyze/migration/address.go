package migration

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// words returns the parts of a logical name: an OpenTofu address's module calls, label and instance
// keys, or the one name that the other tools have. own is the index of the resource's own name.
func (m *member) words() (words []string, own int) {
	if m.tool != model.OpenTofu {
		return []string{m.Name}, 0
	}
	steps := addressStep().FindAllStringSubmatch(m.Address, -1)
	for _, step := range steps {
		own = len(words)
		words = append(words, step[1])
		if key := strings.Trim(step[2], `"`); key != "" {
			words = append(words, key)
		}
	}
	return words, own
}

// addressStep matches "module.NAME" or "TYPE.NAME", with its instance key.
var addressStep = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[^.]+\.([^.\[]+)(?:\[(\d+|"(?:[^"\\]|\\.)*"|\*)\])?`)
})

// A Selection is the part of a source that is asked about, as globs in which * is any text.
type Selection []string

// matcher reports whether a glob matches a member's address, its block, a module that holds it or,
// outside OpenTofu, its name. With no globs, all do.
func (s Selection) matcher() func(*member) bool {
	if len(s) == 0 {
		return func(*member) bool { return true }
	}
	globs := make([]string, len(s))
	for i, glob := range s {
		globs[i] = strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(glob, "")), `\*`, ".*")
	}
	whole := regexp.MustCompile(`(?s)^(?:` + strings.Join(globs, "|") + `)$`)
	return func(m *member) bool { return slices.ContainsFunc(m.handles(), whole.MatchString) }
}

// handles are the names by which a user may refer to a member.
func (m *member) handles() []string {
	if m.tool != model.OpenTofu {
		return []string{m.Address, m.Name}
	}
	return slices.Concat(m.prefixes(), m.blocks())
}

// prefixes returns the addresses of the module instances around an OpenTofu resource, and then its own.
func (m *member) prefixes() []string {
	var prefixes []string
	for _, span := range addressStep().FindAllStringIndex(m.Address, -1) {
		prefixes = append(prefixes, m.Address[:span[1]])
	}
	return prefixes
}
