package migration

import (
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// tagsKey returns the field to which the provider adds its default tags, or "" for a type that takes none.
func (m *member) tagsKey() string {
	switch outputs := catalog.Outputs(catalog.Counterpart(m.entry.ID, model.Pulumi)); {
	case outputs["tagsAll"] != "":
		return "tags"
	case outputs["pulumiLabels"] != "":
		return "labels"
	}
	return ""
}

// defaultTags returns the provider's, with nil for a value that is hidden. complete says that there are no more.
func (m *member) defaultTags() (tags map[string]any, complete bool) {
	if m.Provider.DefaultTags == nil {
		return nil, true
	}
	// They are under the one attribute that they end up in.
	for _, value := range m.Provider.DefaultTags.Inputs {
		tags, _ = value.(map[string]any)
	}
	return tags, !slices.ContainsFunc(m.Provider.DefaultTags.HiddenPaths(), func(path model.Path) bool { return len(path) < 2 })
}

// inheritTags adds the provider's default tags to a member's own, and returns the names of those that it added.
func (m *member) inheritTags(top *field, key string) (added []string) {
	defaults, complete := m.defaultTags()
	if len(defaults) == 0 && complete {
		return nil
	}
	if top.keys[key] == nil {
		top.keys[key] = &field{path: top.path.Child(key), keys: map[string]*field{}, isMap: true, open: top.open}
	}
	own := top.keys[key]
	if own.keys == nil {
		return nil
	}
	own.open = own.open || !complete
	for _, name := range slices.Sorted(maps.Keys(defaults)) {
		if own.keys[name] == nil {
			own.keys[name] = &field{path: own.path.Child(name), scalar: defaults[name], unknown: defaults[name] == nil}
			added = append(added, name)
		}
	}
	return added
}

// compareDefaultTags has each side's tags compared as the cloud gets them, and reports the lost defaults as one.
func (c *comparison) compareDefaultTags(source, target *field) {
	key := c.from.tagsKey()
	if key == "" {
		return
	}
	inherited := c.from.inheritTags(source, key)
	c.to.inheritTags(target, key)
	tags, path := target.keys[key], target.path.Child(key)
	var lost []string
	for _, name := range inherited {
		if tags != nil && tags.keys[name] != nil {
			continue
		}
		delete(source.keys[key].keys, name)
		if !ignores(c.to, path.Child(name)) {
			lost = append(lost, name)
		}
	}
	// Crossplane takes over the tags that it finds, unless it is given some.
	mayHave := target.open || tags == nil && c.to.tool == model.Crossplane || tags != nil && (tags.hidden() || tags.open)
	if len(lost) > 0 && !mayHave {
		c.differences = append(c.differences, model.Difference{FromPath: source.keys[key].path, Path: path, From: "set", DefaultTags: lost})
	}
}
