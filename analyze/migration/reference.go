package migration

import (
	"cmp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A reference is an attribute of another resource of the same side, from which an unknown value comes.
type reference struct {
	*member
	attribute string
}

// counterparts tell which resource of one side stands for which of the other.
type counterparts struct {
	// sources and targets are by address.
	sources, targets map[string]*member
	of               map[*member]*member
}

func (m *matcher) counterparts() counterparts {
	c := counterparts{sources: map[string]*member{}, targets: map[string]*member{}, of: map[*member]*member{}}
	for _, target := range m.targets {
		c.targets[target.Address] = target
	}
	for _, found := range m.matches {
		c.sources[found.from.Address] = found.from
		if found.to != nil {
			c.of[found.from], c.of[found.to] = found.to, found.from
		}
	}
	return c
}

// references returns the members, of those given by address, that a field's value certainly comes from.
func (f *field) references(members map[string]*member) []reference {
	var found []reference
	for _, origin := range f.origins {
		if m := members[origin.Address]; origin.Kind == model.FromResource && m != nil && !m.Uncertain {
			found = append(found, reference{m, origin.Attribute})
		}
	}
	return found
}

// compareReferences finds a hidden value that comes from another object than the other side's does.
func (c *comparison) compareReferences(from, to *field) {
	sources, targets := from.references(c.sources), to.references(c.targets)
	switch {
	case len(sources) > 0 && len(targets) > 0:
		for _, source := range c.unpaired(sources, targets) {
			for _, target := range c.unpaired(targets, sources) {
				// A value may pass through a resource of another type, as a bucket's name does through its policy.
				if source.kind() == target.kind() && cmp.Or(c.of[source.member], c.of[target.member]) != nil {
					c.addReference(from, to, source.describe(), target.describe())
					return
				}
			}
		}
	case len(sources) == 1 && from.plain && c.isOther(sources[0], to):
		c.addReference(from, to, sources[0].describe(), to.describe())
	case len(targets) == 1 && to.plain && c.isOther(targets[0], from):
		c.addReference(from, to, from.describe(), targets[0].describe())
	}
}

// unpaired returns the references whose counterpart is none of the others.
func (c *comparison) unpaired(references, others []reference) []reference {
	return slices.DeleteFunc(slices.Clone(references), func(r reference) bool {
		return slices.ContainsFunc(others, func(other reference) bool { return c.of[r.member] == other.member })
	})
}

// isOther reports whether a known value is not the one that a reference is known to have.
func (c *comparison) isOther(r reference, known *field) bool {
	text, value := model.ScalarText(known.scalar), c.valueOf(r)
	return text != "" && value != "" && !sameObject(text, value)
}

// valueOf returns what a reference stands for, as its member or that one's counterpart knows it, or "".
func (c *comparison) valueOf(r reference) string {
	value := r.attributeValue(r.attribute)
	if other := c.of[r.member]; value == "" && other != nil {
		attribute, _ := other.entry.OwnKey(nil, r.entry.CommonKey(nil, r.attribute))
		return other.attributeValue(attribute)
	}
	return value
}

// attributeValue returns an attribute as the state has it, or the id that the member is imported by, or "".
func (m *member) attributeValue(attribute string) string {
	value := model.ScalarText(m.recorded()[attribute])
	if value == "" && attribute == "id" && (m.importer.TakesStateID && m.tool != model.Crossplane || m.entry.ExternalNameIsID) {
		value, _ = m.adoption()
	}
	return value
}

func (c *comparison) addReference(from, to *field, source, target string) {
	whole := (from.plain || from.scalar != nil) && (to.plain || to.scalar != nil)
	c.differences = append(c.differences, model.Difference{
		FromPath: from.path, Path: to.path, From: source, To: target, Forces: whole && c.forces(model.ParsePath(strings.TrimSuffix(to.path.String(), "Ref"))),
	})
}

func (r reference) describe() string {
	if r.tool == model.OpenTofu {
		return "a reference to " + r.Address
	}
	return "a reference to " + r.Name
}

// readObjectReferences gives a managed resource the field that each of its references fills in, such
// as vpcId for vpcIdRef. The source's value says of which type the object is.
func (c *comparison) readObjectReferences(source, target *field) {
	for key, ref := range target.keys {
		filled, isReference := strings.CutSuffix(key, "Ref")
		if !isReference || ref.keys["name"] == nil || source.keys[filled] == nil || target.keys[filled] != nil {
			continue
		}
		wanted := source.keys[filled].references(c.sources)
		for _, m := range c.targets {
			if len(wanted) == 1 && m.kind() == wanted[0].kind() && m.text("metadata.name") == ref.keys["name"].scalar {
				origin := model.Origin{Kind: model.FromResource, Address: m.Address}
				target.keys[filled] = &field{path: ref.path, unknown: true, plain: true, origins: []model.Origin{origin}}
			}
		}
	}
}

// canTellApart reports whether each item of two lists can be told from the others. Any other hidden
// item may be whichever item the other side has.
func (c *comparison) canTellApart(from, to *field) bool {
	allKnown, allPaired := true, true
	for list, members := range map[*field]map[string]*member{from: c.sources, to: c.targets} {
		for _, item := range list.items {
			references := item.references(members)
			isReference := item.plain && !item.secret && len(references) == 1
			allKnown = allKnown && (!item.hidden() || isReference && c.valueOf(references[0]) != "")
			allPaired = allPaired && isReference && c.of[references[0].member] != nil
		}
	}
	return allKnown || allPaired
}
