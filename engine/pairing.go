package engine

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A pairing matches removed steps with added ones that have the same key. It names a step by its
// index in one of the two lists.
type pairing struct {
	*differ
	removed, added []*model.Step
	paired, taken  []bool
	// readers are the removed steps that hold an unknown value of the resource at an address.
	readers           map[string][]int
	byName, byContent *keyIndex
}

// A keyIndex finds the added steps by one kind of key.
type keyIndex struct {
	key        func(r *model.Resource, inBefore bool) string
	candidates map[candidateGroup][]int
	// due marks the removed steps that have not been tried with their present key.
	due []bool
}

// A candidateGroup is the added steps with a key that are in one block or, with no block, that are
// creations. With a name, it is only those of that name.
type candidateGroup struct {
	key, block, name string
	named            bool
}

// pairByKeys pairs by physical name before content, and returns the steps that are left. A pair can
// reveal the next, as the resources that refer to a renamed one then look the same too.
func (d *differ) pairByKeys(removed, added []*model.Step) (stillRemoved, stillAdded []*model.Step) {
	p := &pairing{
		differ: d, removed: removed, added: added, paired: make([]bool, len(removed)), taken: make([]bool, len(added)), readers: map[string][]int{},
	}
	for i, step := range removed {
		for _, unknown := range step.Before.Unknown {
			for _, origin := range unknown.Origins {
				p.readers[origin.Address] = append(p.readers[origin.Address], i)
			}
		}
	}
	p.byName, p.byContent = p.newIndex(d.physicalName), p.newIndex(d.content)
	for found := true; found; {
		found = p.pairBy(p.byName) || p.pairBy(p.byContent)
	}
	return unmarked(removed, p.paired), unmarked(added, p.taken)
}

func (p *pairing) newIndex(key func(r *model.Resource, inBefore bool) string) *keyIndex {
	index := &keyIndex{key: key, candidates: map[candidateGroup][]int{}, due: slices.Repeat([]bool{true}, len(p.removed))}
	for i, step := range p.added {
		for _, group := range p.groupsOf(step, step.After, key(step.After, false)) {
			index.candidates[group] = append(index.candidates[group], i)
			group.name, group.named = step.After.Name, true
			index.candidates[group] = append(index.candidates[group], i)
		}
	}
	return index
}

// groupsOf returns the groups in which two steps may meet. A replacement takes part only within
// its own block, where an index has shifted.
func (p *pairing) groupsOf(step *model.Step, r *model.Resource, key string) []candidateGroup {
	var groups []candidateGroup
	if key != "" && step.Action != model.Replace {
		groups = append(groups, candidateGroup{key: key})
	}
	if key != "" && p.hasBlocks {
		groups = append(groups, candidateGroup{key: key, block: BlockOf(r.Address)})
	}
	return groups
}

// pairBy tries the removed steps that are due, and reports whether it paired any.
func (p *pairing) pairBy(index *keyIndex) bool {
	found := false
	for i, due := range index.due {
		if !due || p.paired[i] {
			continue
		}
		index.due[i] = false
		step := p.removed[i]
		successor := p.successorOf(step, index)
		if successor < 0 {
			continue
		}
		found = true
		p.paired[i], p.taken[successor] = true, true
		p.setSuccessor(step, p.added[successor])
		for _, reader := range p.readers[step.Before.Address] {
			p.byName.due[reader], p.byContent.due[reader] = true, true
		}
	}
	return found
}

// successorOf returns the first candidate with the same name, or else the first, or else -1.
func (p *pairing) successorOf(step *model.Step, index *keyIndex) int {
	groups := p.groupsOf(step, step.Before, index.key(step.Before, true))
	for _, wanted := range []candidateGroup{{name: step.Before.Name, named: true}, {}} {
		var firsts []int
		for _, group := range groups {
			group.name, group.named = wanted.name, wanted.named
			if first := p.firstFree(index, group, step); first >= 0 {
				firsts = append(firsts, first)
			}
		}
		if len(firsts) > 0 {
			return slices.Min(firsts)
		}
	}
	return -1
}

// firstFree drops the taken steps from the head of a group, so that no later search passes them again.
func (p *pairing) firstFree(index *keyIndex, group candidateGroup, except *model.Step) int {
	candidates := index.candidates[group]
	for len(candidates) > 0 && p.taken[candidates[0]] {
		candidates = candidates[1:]
		index.candidates[group] = candidates
	}
	for _, i := range candidates {
		if !p.taken[i] && p.added[i] != except {
			return i
		}
	}
	return -1
}

func unmarked(steps []*model.Step, marks []bool) []*model.Step {
	var left []*model.Step
	for i, step := range steps {
		if !marks[i] {
			left = append(left, step)
		}
	}
	return left
}
