package migration

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A comparison finds where the known inputs of a source and its counterpart disagree.
type comparison struct {
	counterparts
	from, to    *member
	differences []model.Difference
	unmarked    []model.Path
}

func compare(from, to *member, known counterparts) *comparison {
	c := &comparison{counterparts: known, from: from, to: to}
	source, target := from.fields(), to.fields()
	c.compareRegions(source, target)
	c.compareNaming(source, target)
	c.compareDefaultTags(source, target)
	if to.isManagedResource() {
		c.readObjectReferences(source, target)
	}
	c.fillFromState(source, target)
	// Pulumi and Crossplane set timeouts outside the inputs.
	delete(source.keys, "timeouts")
	delete(target.keys, "timeouts")
	c.compare(nil, source, target)
	return c
}

// compareRegions settles the one field that a provider's configuration may set instead.
func (c *comparison) compareRegions(source, target *field) {
	from, to := c.from.region(), c.to.region()
	delete(source.keys, "region")
	delete(target.keys, "region")
	if from != "" && to != "" {
		source.keys["region"] = &field{path: source.path.Child("region"), scalar: from}
		target.keys["region"] = &field{path: target.path.Child("region"), scalar: to}
	}
}

// compareNaming finds a physical name that Pulumi would generate anew.
func (c *comparison) compareNaming(source, target *field) {
	entry := c.to.entry
	if c.to.tool != model.Pulumi || !entry.AutoNamed || c.to.sets(entry.NameField) || c.to.sets(entry.PrefixField) || c.to.recorded() != nil {
		return
	}
	path := model.ParsePath(entry.NameField)
	// What has no name in the source either may be a name that only the provider ever chooses.
	named := c.from.name() != "" || c.from.sets(c.from.entry.NameField) || c.from.sets(c.from.entry.PrefixField)
	difference := model.Difference{FromPath: model.ParsePath(c.from.entry.NameField), Path: path, AutoNamed: true, Forces: named && c.forces(path)}
	if name := c.from.name(); name != "" {
		difference.From = (&field{scalar: name}).describe()
	}
	c.differences = append(c.differences, difference)
	for _, key := range []string{entry.NameField, entry.PrefixField} {
		delete(source.keys, entry.CommonKey(nil, key))
		delete(target.keys, entry.CommonKey(nil, key))
	}
}

// fillFromState gives the source the recorded value of each field that only the counterpart knows.
func (c *comparison) fillFromState(source, target *field) {
	for key, value := range c.from.recorded() {
		common := c.from.entry.CommonKey(nil, key)
		own, other := source.keys[common], target.keys[common]
		if other != nil && model.ScalarText(value) != "" && (own == nil || own.unknown && !own.secret && !other.unknown) {
			source.keys[common] = &field{path: model.Path{key}, scalar: value}
		}
	}
}

func (c *comparison) compare(common model.Path, from, to *field) {
	if ignores(c.from, from.path) || ignores(c.to, to.path) {
		return
	}
	if from.items == nil || to.items == nil {
		from, to = from.single(), to.single()
	}
	switch {
	case from.marked && !to.marked && (to.secret || to.scalar != nil):
		c.unmarked = append(c.unmarked, to.path)
	case from.secret || to.secret:
	case from.unknown || to.unknown:
		c.compareReferences(from, to)
	case from.keys != nil && to.keys != nil:
		c.compareKeys(common, from, to)
	case from.items != nil && to.items != nil:
		c.compareItems(common, from, to)
	case from.scalar != nil && to.scalar != nil && !alike(common, model.ScalarText(from.scalar), model.ScalarText(to.scalar)):
		// Many providers ignore case.
		c.add(from.path, to.path, from, to, !strings.EqualFold(model.ScalarText(from.scalar), model.ScalarText(to.scalar)))
	}
}

func (c *comparison) compareKeys(common model.Path, from, to *field) {
	for _, key := range slices.Sorted(maps.Keys(from.keys)) {
		if other := to.keys[key]; other != nil {
			c.compare(common.Child(key), from.keys[key], other)
		} else if path, known := unset(c.to, to, common, key, from.keys[key]); known && !ignores(c.from, from.keys[key].path) {
			c.add(from.keys[key].path, path, from.keys[key], nil, true)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(to.keys)) {
		if from.keys[key] != nil || c.to.tool == model.Crossplane || ignores(c.to, to.keys[key].path) {
			continue
		}
		if path, known := unset(c.from, from, common, key, to.keys[key]); known {
			c.add(path, to.keys[key].path, nil, to.keys[key], true)
		}
	}
}

// unset returns the path of a key that a member does not set in a block, and whether the value that
// it then has is known to differ from the other side's.
func unset(m *member, block *field, common model.Path, key string, other *field) (model.Path, bool) {
	own, exists := m.entry.OwnKey(common, key)
	if block.isMap {
		own = key
	}
	path := block.path.Child(own)
	// Crossplane fills in what is not set from the object that it finds.
	if !exists || block.open || m.tool == model.Crossplane || other.hidden() || ignores(m, path) || catalog.Covers(m.entry.Computed, path) {
		return path, false
	}
	if fallback, ok := m.entry.Defaults[path.Keys().String()]; ok {
		return path, model.ScalarText(fallback) != model.ScalarText(other.scalar)
	}
	return path, !other.empty()
}

// compareItems compares lists as sets, since many are, and each tool has an order of its own.
func (c *comparison) compareItems(common model.Path, from, to *field) {
	if !c.canTellApart(from, to) {
		return
	}
	var lone []*field
	rest := slices.Clone(to.items)
	for _, item := range from.items {
		var attempt *comparison
		index := slices.IndexFunc(rest, func(other *field) bool {
			attempt = &comparison{counterparts: c.counterparts, from: c.from, to: c.to}
			attempt.compare(common, item, other)
			return len(attempt.differences) == 0
		})
		if index < 0 {
			lone = append(lone, item)
		} else {
			rest = slices.Delete(rest, index, index+1)
			c.unmarked = append(c.unmarked, attempt.unmarked...)
		}
	}
	switch {
	case len(lone) == 1 && len(rest) == 1:
		c.compare(common, lone[0], rest[0])
	case len(lone)+len(rest) > 0:
		c.add(from.path, to.path, from, to, true)
	}
}

func (c *comparison) add(fromPath, path model.Path, from, to *field, certain bool) {
	c.differences = append(c.differences, model.Difference{
		FromPath: fromPath, Path: path, From: from.describe(), To: to.describe(), Forces: certain && c.forces(path),
	})
}

func (c *comparison) forces(path model.Path) bool {
	return catalog.Covers(c.to.entry.ForceNew, path) && !catalog.Covers(c.to.entry.MayForceNew, path)
}

// alike reports whether two values are one to a provider: the same JSON, an Azure location by its
// display name, or a reference in its short and its long form.
func alike(common model.Path, a, b string) bool {
	if a == b {
		return true
	}
	if len(common) > 0 && common[len(common)-1] == "location" {
		return squash(a) == squash(b)
	}
	var first, second any
	if json.Unmarshal([]byte(a), &first) == nil && json.Unmarshal([]byte(b), &second) == nil {
		return reflect.DeepEqual(first, second)
	}
	isReference := func(long, short string) bool {
		return (strings.Contains(long, "projects/") || strings.HasPrefix(long, "arn:")) && sameObject(long, short)
	}
	return len(a) > len(b) && isReference(a, b) || len(b) > len(a) && isReference(b, a)
}
