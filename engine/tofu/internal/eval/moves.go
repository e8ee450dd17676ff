package eval

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/tofu/internal/config"
	"github.com/iac-advisor/iac-advisor/engine/tofu/internal/expr"
)

// maxAliases bounds the former addresses of one instance, which multiply through nested modules.
const maxAliases = 256

// A move is a moved block. Its addresses are from the module that holds it.
type move struct{ from, to address }

// indexMoves lists each move under the first name of both its addresses.
func indexMoves(module *config.Module) map[string][]move {
	moves := map[string][]move{}
	for _, block := range module.Moved {
		m := move{parseAddress(block.Expr("from"), expr.Env{}), parseAddress(block.Expr("to"), expr.Env{})}
		if len(m.from) == 0 || len(m.to) == 0 {
			continue
		}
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

// formerAddresses undoes the moves of each enclosing module, from the innermost outward.
func (i *instance) formerAddresses() []string {
	candidates := []address{{{i.block.Address(), i.member.key}}}
	candidates = i.scope.withImplicitMove(candidates, i.block.Block)
	for s := i.scope; ; s = s.parent {
		candidates = s.node.undoMoves(candidates)
		if s.parent == nil {
			break
		}
		for n, inner := range candidates {
			candidates[n] = append(address{{"module." + s.node.name(), s.member.key}}, inner...)
		}
		candidates = s.parent.withImplicitMove(candidates, s.node.call)
	}
	var aliases []string
	for _, candidate := range candidates[1:] {
		aliases = append(aliases, candidate.String())
	}
	return aliases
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
	case first.key == key{kind: indexKey}:
		// A module that gains count moves only by a moved block.
		if block.Type == "module" {
			return candidates
		}
	case first.key.kind == noKey && (block.Type != "module" || block.Lifecycle("enabled") != nil):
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
