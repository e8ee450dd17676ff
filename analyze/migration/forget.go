package migration

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
)

// findForgotten works out what the source must let go of: what the plan's files import, and no
// more. A removed block cannot name an instance, so it serves only where all instances move.
func (p *Plan) findForgotten() {
	moves := map[string]bool{}
	for _, mapping := range p.Resources {
		moves[mapping.From] = mapping.Importable()
	}
	stays := map[string]bool{}
	for _, m := range p.Source.members() {
		for _, block := range m.blocks() {
			stays[block] = stays[block] || !moves[m.Address]
		}
	}
	for _, mapping := range p.Resources {
		if !mapping.Importable() {
			continue
		}
		blocks := mapping.member.blocks()
		// A module call may hold more than was evaluated.
		if p.Source.mayHide() {
			blocks = blocks[len(blocks)-1:]
		}
		if outermost := slices.IndexFunc(blocks, func(block string) bool { return !stays[block] }); outermost >= 0 {
			p.Forget = append(p.Forget, blocks[outermost])
		} else {
			p.ForgetInstances = append(p.ForgetInstances, mapping.From)
		}
	}
	slices.Sort(p.Forget)
	p.Forget = slices.Compact(p.Forget)
}

// blocks returns the module calls around an OpenTofu resource, the outermost first, and then its own block.
func (m *member) blocks() []string {
	var blocks []string
	for _, prefix := range m.prefixes() {
		blocks = append(blocks, engine.BlockOf(prefix))
	}
	return blocks
}
