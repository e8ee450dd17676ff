package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// renamedModules finds the module calls that get another name with no moved block, where a side's
// module was not read. Its resources are in no graph, so no step can tell.
func (d *differ) renamedModules() []*model.Fact {
	if !d.hasBlocks || d.before.Recorded || d.after.Failed {
		return nil
	}
	before, after := moduleCalls(d.before), moduleCalls(d.after)
	if allRead(before) && allRead(after) {
		return nil
	}
	var added []string
	for _, address := range slices.Sorted(maps.Keys(after)) {
		if before[address] == nil {
			added = append(added, address)
		}
	}
	var facts []*model.Fact
	accounted := d.accountedBlocks()
	for _, address := range slices.Sorted(maps.Keys(before)) {
		if after[address] != nil {
			continue
		}
		index := slices.IndexFunc(added, func(other string) bool { return d.sameUnreadCall(before[address], after[other]) })
		if index < 0 {
			continue
		}
		successor := after[added[index]]
		from, to := widen(splitAddress(address), splitAddress(added[index]), func(from, to []string) bool {
			return after[joinAddress(from)] == nil && before[joinAddress(to)] == nil
		})
		if !d.accountsFor(before[address].Name, accounted) {
			move := movedBlock(from, to)
			facts = append(facts, &model.Fact{Address: added[index], Source: successor.Source, Data: &model.RenamedModule{
				Former: address, ModuleSource: model.ScalarText(successor.Details["source"]),
				Module: move.Module, From: move.From, To: move.To,
			}})
		}
		added = slices.Delete(added, index, index+1)
	}
	return facts
}

func allRead(calls map[string]*model.Declaration) bool {
	for _, call := range calls {
		if call.Details["read"] != true {
			return false
		}
	}
	return true
}

// moduleCalls has one instance of each module block, by the block's address.
func moduleCalls(graph *model.Graph) map[string]*model.Declaration {
	calls := map[string]*model.Declaration{}
	for _, declaration := range slices.Backward(graph.Declarations) {
		if declaration.Kind == "module" {
			calls[BlockOf(declaration.Name)] = declaration
		}
	}
	return calls
}

// sameUnreadCall allows a third of the arguments to differ, as for a resource.
func (d *differ) sameUnreadCall(before, after *model.Declaration) bool {
	if before.Details["source"] != after.Details["source"] || before.Details["read"] == true && after.Details["read"] == true {
		return false
	}
	was, _ := withHidden(before.Values).(map[string]any)
	now, _ := withHidden(after.Values).(map[string]any)
	names := keysOfBoth(was, now)
	differing := 0
	for _, name := range names {
		if d.describe(was[name], true) != d.describe(now[name], false) {
			differing++
		}
	}
	return 3*differing <= len(names)
}

// accountsFor reports whether a moved or removed block says what becomes of a module's resources.
func (d *differ) accountsFor(call string, accounted map[string]bool) bool {
	return accounted[BlockOf(call)] || hasAnyPrefix(call+".", d.hiddenAfter) ||
		slices.ContainsFunc(d.after.Removals, func(removal model.Removal) bool { return inBlock(call, removal.Address) })
}

// accountedBlocks are those that hold an address which a gap hides, or which a resource had before.
func (d *differ) accountedBlocks() map[string]bool {
	addresses := slices.Clone(d.hiddenAfter)
	for _, resource := range d.after.Resources {
		addresses = append(addresses, resource.Lifecycle.Aliases...)
	}
	blocks := map[string]bool{}
	for _, address := range addresses {
		for block := BlockOf(address); block != ""; block = block[:max(strings.LastIndexByte(block, '.'), 0)] {
			blocks[block] = true
		}
	}
	return blocks
}
