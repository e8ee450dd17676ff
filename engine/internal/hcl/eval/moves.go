package eval

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
)

// maxAliases bounds the former addresses of one instance, which multiply through nested modules.
const maxAliases = 256

// A move is a moved block. Its addresses are from the module that holds it.
type move struct{ from, to address }

func movesOf(module *config.Module) []move {
	var moves []move
	for _, block := range module.Moved {
		m := move{parseAddress(block.Expr("from"), expr.Env{}), parseAddress(block.Expr("to"), expr.Env{})}
		if len(m.from) > 0 && len(m.to) > 0 {
			moves = append(moves, m)
		}
	}
	return moves
}

// indexMoves lists each move under the first name of both its addresses.
func indexMoves(all []move) map[string][]move {
	moves := map[string][]move{}
	for _, m := range all {
		for _, name := range slices.Compact([]string{m.from[0].name, m.to[0].name}) {
			moves[name] = append(moves[name], m)
		}
	}
	return moves
}

// undo returns where an instance was before the move, or nil if the move does not lead to it. A move
// with no key on either side takes all instances along, each under its own key.
func (m move) undo(now address) address {
	last := len(m.to) - 1
	if len(now) <= last || !slices.Equal(now[:last], m.to[:last]) || now[last].name != m.to[last].name {
		return nil
	}
	before := slices.Concat(m.from, now[last+1:])
	switch from := &before[len(m.from)-1]; {
	case from.key.kind == noKey && m.to[last].key.kind == noKey:
		from.key = now[last].key
	case now[last].key != m.to[last].key:
		return nil
	}
	return before
}

// mentions reports whether either address is that of a block, or of an instance of it.
func (m move) mentions(block address) bool {
	return slices.ContainsFunc([]address{m.from, m.to}, func(a address) bool {
		return slices.EqualFunc(a, block, func(x, y step) bool { return x.name == y.name })
	})
}

func (i *instance) formerAddresses() []string {
	var aliases []string
	for _, former := range i.scope.formerSteps(step{i.block.Address(), i.member.key}, i.block.Block) {
		aliases = append(aliases, former.String())
	}
	return aliases
}

// formerSteps undoes the moves of each module around an instance of a block, from the innermost outward.
func (s *scope) formerSteps(own step, block *config.Block) []address {
	candidates := s.withImplicitMove([]address{{own}}, block)
	for ; ; s = s.parent {
		candidates = s.node.undoMoves(candidates)
		if s.parent == nil {
			return candidates[1:]
		}
		for n, inner := range candidates {
			candidates[n] = append(address{{"module." + s.node.name(), s.member.key}}, inner...)
		}
		candidates = s.parent.withImplicitMove(candidates, s.node.call)
	}
}

func (n *node) undoMoves(candidates []address) []address {
	for next := 0; next < len(candidates) && len(candidates) < maxAliases; next++ {
		for _, m := range n.moves[candidates[next][0].name] {
			before := m.undo(candidates[next])
			if before != nil && !slices.ContainsFunc(candidates, func(a address) bool { return slices.Equal(a, before) }) {
				candidates = append(candidates, before)
			}
		}
	}
	return candidates
}

// withImplicitMove adds the move between no key and [0] that comes with adding or removing count,
// unless a moved block says something about the block. Every candidate starts with that block.
func (s *scope) withImplicitMove(candidates []address, block *config.Block) []address {
	first := candidates[0][0]
	var former key
	switch {
	case s.Pulumi != nil, block.Type == "module" && s.command() == "terraform":
		// Pulumi implies no move, and only OpenTofu implies those of modules.
		return candidates
	case first.key == key{kind: indexKey}:
	case first.key.kind == noKey:
		former = key{kind: indexKey}
	default:
		return candidates
	}
	if s.movesMention(address{first}) {
		return candidates
	}
	for _, candidate := range candidates[:min(len(candidates), maxAliases)] {
		candidates = append(candidates, append(address{{first.name, former}}, candidate[1:]...))
	}
	return candidates
}

func (s *scope) movesMention(block address) bool {
	for ; ; s = s.parent {
		if slices.ContainsFunc(s.node.moves[block[0].name], func(m move) bool { return m.mentions(block) }) {
			return true
		}
		if s.parent == nil {
			return false
		}
		block = append(address{{name: "module." + s.node.name()}}, block...)
	}
}

// hideMovedAway extends what each gap hides to the addresses that moved blocks lead there from.
// Otherwise a resource that moves into a module which was not read would seem to be deleted.
func (e *evaluator) hideMovedAway() {
	var moves [][2]string
	for _, s := range e.scopes {
		for _, m := range s.node.allMoves {
			moves = append(moves, [2]string{s.prefix + m.from.String(), s.prefix + m.to.String()})
		}
	}
	for i := range e.graph.Gaps {
		gap := &e.graph.Gaps[i]
		// Each move is used once, so that a ring of them ends.
		left := slices.Clone(moves)
		for before := -1; before != len(left) && len(gap.Hides) > 0; {
			before = len(left)
			left = slices.DeleteFunc(left, func(m [2]string) bool {
				sources := hiddenSources(gap.Hides, m[0], m[1])
				gap.Hides = append(gap.Hides, sources...)
				return len(sources) > 0
			})
		}
	}
}

// hiddenSources returns the prefixes that a move takes to hidden addresses.
func hiddenSources(hides []string, from, to string) []string {
	var sources []string
	for _, prefix := range hides {
		rest, inside := strings.CutPrefix(prefix, to)
		switch {
		case prefix == "":
		case strings.HasPrefix(to, prefix) || inside && rest == "[":
			return []string{from}
		case inside && strings.IndexAny(rest, ".[") == 0:
			sources = append(sources, from+rest)
		}
	}
	return sources
}
