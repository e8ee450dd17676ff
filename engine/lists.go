package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// maxPairings bounds the search for the most similar elements of two sets, which is quadratic.
const maxPairings = 2500

func (c *comparison) compareLists(path model.Path, before, after []any) {
	first := len(c.step.Changes)
	for i := range max(len(before), len(after)) {
		c.compareElements(path, before, after, pair{i, i})
	}
	if len(c.step.Changes) == first || len(before) == 0 || len(after) == 0 {
		return
	}
	switch kind := c.field(path).Kind; {
	case kind == model.SetField:
		c.step.Changes = c.step.Changes[:first]
		for _, p := range c.pairElements(path, before, after) {
			c.compareElements(path, before, after, p)
		}
	case len(before) != len(after) || len(before) == 1:
	case slices.Equal(c.describeAsSet(before, true), c.describeAsSet(after, false)):
		c.doubtOrder(first, fmt.Sprintf("only the order of %s changes, which the provider may ignore", path))
		if c.before.Recorded {
			c.step.Changes = c.step.Changes[:first]
		}
	case c.before.Recorded:
		c.doubtOrder(first, fmt.Sprintf("the record may keep %s in an order of its own", path))
	}
}

// doubtOrder takes the certainty from the changes from an index on, but for those that cascade.
func (c *comparison) doubtOrder(first int, reason string) {
	for i := first; i < len(c.step.Changes); i++ {
		if change := &c.step.Changes[i]; change.Cause == "" {
			change.Certain = false
			change.Doubt = model.Doubt{Reason: reason}
		}
	}
}

// A pair is an element's index before and after. An index past the end means that it comes or goes.
type pair struct{ was, now int }

func (c *comparison) compareElements(path model.Path, before, after []any, p pair) {
	was, _ := model.Path{p.was}.In(before)
	now, _ := model.Path{p.now}.In(after)
	at, first := path.Child(p.now), len(c.step.Changes)
	c.compare(at, was, now)
	if (was == nil) != (now == nil) && !matchesAny(c.step.After.Lifecycle.IgnoreChanges, at) {
		c.countElement(at, first, was, now, len(before) > 0 && len(after) > 0)
	}
	c.setFormer(first, path.Child(p.was), at)
}

// countElement allows for an element that comes or goes, whose fields gave the changes from an index
// on. Beside others it is a change whatever it holds. Alone, it may be what the provider fills in.
func (c *comparison) countElement(at model.Path, first int, was, now any, besideOthers bool) {
	changes := c.step.Changes[first:]
	switch {
	case c.before.Recorded:
		if besideOthers && now == nil && !c.recordsInputs {
			doubt := model.Doubt{Reason: fmt.Sprintf("the record has more of %s, which the provider may have added", at.Keys())}
			c.add(model.Change{Path: at, Certain: !isBlock(was), Doubt: doubt})
		}
	case len(changes) == 0 && (besideOthers || isBlock(was) || isEmptyObject(now)):
		doubt := model.Doubt{Reason: fmt.Sprintf("%s sets nothing but defaults, so the provider may ignore it", at.Keys())}
		c.add(model.Change{Path: at, Certain: besideOthers, Doubt: doubt})
	case besideOthers, isBlock(was) && c.goesForGood(at):
		element := cmp.Or(was, now)
		for i, change := range changes {
			isWhole := len(change.Path) == len(at)
			changes[i].Certain = change.Certain || isWhole && !mayBeNull(element) || isBlock(element) && !change.Forces
		}
	}
}

// goesForGood reports whether the provider is known to fill in neither a block that is left out nor one around it.
func (c *comparison) goesForGood(block model.Path) bool {
	if c.entry == nil || !c.entry.Compared() {
		return false
	}
	return c.blockFilledIn(model.Change{Path: block}) == nil && !c.field(block[:len(block)-1]).Computed
}

// mayBeNull reports whether an element may turn out null, which providers drop.
func mayBeNull(element any) bool {
	unknown, isUnknown := element.(*model.Unknown)
	return isUnknown && unknown.Chosen && !unknown.NotNull
}

// pairElements matches the elements of a set: first the equal ones, and then the most similar.
func (c *comparison) pairElements(path model.Path, before, after []any) []pair {
	pairs, gone, added := c.pairEqual(before, after)
	var candidates []pair
	costs := map[pair]int{}
	if len(gone)*len(added) <= maxPairings {
		for _, was := range gone {
			for _, now := range added {
				candidates = append(candidates, pair{was, now})
				costs[pair{was, now}] = c.cost(path.Child(now), before[was], after[now])
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b pair) int { return cmp.Compare(costs[a], costs[b]) })
	for _, p := range candidates {
		was, now := slices.Index(gone, p.was), slices.Index(added, p.now)
		if was >= 0 && now >= 0 {
			pairs = append(pairs, p)
			gone, added = slices.Delete(gone, was, was+1), slices.Delete(added, now, now+1)
		}
	}
	for i := range max(len(gone), len(added)) {
		p := pair{len(before) + i, len(after) + i}
		if i < len(gone) {
			p.was = gone[i]
		}
		if i < len(added) {
			p.now = added[i]
		}
		pairs = append(pairs, p)
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.now, b.now) })
	return pairs
}

// pairEqual matches equal elements, and returns the indexes of the others. It leaves out repeats.
func (d *differ) pairEqual(before, after []any) (pairs []pair, gone, added []int) {
	former := map[string]int{}
	for i, item := range before {
		key := d.describe(item, true)
		if _, repeated := former[key]; !repeated {
			former[key] = i
		}
	}
	seen := map[string]bool{}
	for now, item := range after {
		key := d.describe(item, false)
		switch was, found := former[key]; {
		case found:
			pairs = append(pairs, pair{was, now})
		case !seen[key]:
			added = append(added, now)
		}
		seen[key] = true
		delete(former, key)
	}
	return pairs, slices.Sorted(maps.Values(former)), added
}

// cost measures how much two elements differ. A certain change counts for more than a possible one.
func (c *comparison) cost(path model.Path, before, after any) int {
	const certainCost = 4
	trial := comparison{differ: c.differ, entry: c.entry, step: &model.Step{Before: c.step.Before, After: c.step.After}}
	trial.compare(path, before, after)
	cost := 0
	for _, change := range trial.step.Changes {
		cost++
		if change.Certain {
			cost += certainCost
		}
	}
	return cost
}

// describeAsSet returns texts that are equal for lists with the same items in any order.
func (d *differ) describeAsSet(list []any, inBefore bool) []string {
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = d.describe(item, inBefore)
	}
	slices.Sort(items)
	return items
}

func isBlock(value any) bool {
	_, is := value.(map[string]any)
	return is
}

func isEmptyObject(value any) bool {
	object, ok := value.(map[string]any)
	return ok && len(object) == 0
}
