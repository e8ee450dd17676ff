package engine

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// addressPart matches a module call, a resource block or an instance key.
var addressPart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[(?:"(?:[^"\\]|\\.)*"|[^\]]*)\]|\.?[^.\[]+\.[^.\[]+`)
})

func splitAddress(address string) []string { return addressPart().FindAllString("."+address, -1) }

func joinAddress(parts []string) string { return strings.TrimPrefix(strings.Join(parts, ""), ".") }

func isModuleCall(part string) bool { return strings.HasPrefix(part, ".module.") }

func isKey(part string) bool { return strings.HasPrefix(part, "[") }

// suggestMoves gives each rename the widest moved block that is valid for it, so that a renamed
// module call needs one block and not one for each of its resources.
func (d *differ) suggestMoves(steps []*model.Step) {
	if !slices.ContainsFunc(steps, func(step *model.Step) bool { return step.Successor != "" }) {
		return
	}
	before, after := prefixes(d.before), prefixes(d.after)
	for _, step := range steps {
		if step.Successor == "" {
			continue
		}
		from, to := splitAddress(step.Before.Address), splitAddress(step.Successor)
		from, to = widen(from, to, func(from, to []string) bool { return !after[joinAddress(from)] && !before[joinAddress(to)] })
		step.Move = movedBlock(from, to)
	}
}

// prefixes holds each address of a graph, and the blocks and module calls that lead to it.
func prefixes(graph *model.Graph) map[string]bool {
	all := map[string]bool{}
	for _, resource := range graph.Resources {
		parts := splitAddress(resource.Address)
		for i := range parts {
			all[joinAddress(parts[:i+1])] = true
		}
	}
	return all
}

// widen drops the parts that both addresses end in, for as long as what is left can be moved whole.
func widen(from, to []string, movable func(from, to []string) bool) (wideFrom, wideTo []string) {
	for len(from) > 1 && len(to) > 1 && from[len(from)-1] == to[len(to)-1] && movable(from[:len(from)-1], to[:len(to)-1]) {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	return from, to
}

// movedBlock writes a move in the innermost module instance that holds both addresses.
func movedBlock(from, to []string) model.MovedBlock {
	shared := 0
	for i := 0; i+1 < min(len(from), len(to)) && from[i] == to[i] && (isModuleCall(from[i]) || isKey(from[i])); i++ {
		if !isKey(from[i+1]) && !isKey(to[i+1]) {
			shared = i + 1
		}
	}
	return model.MovedBlock{Module: joinAddress(to[:shared]), From: joinAddress(from[shared:]), To: joinAddress(to[shared:])}
}
