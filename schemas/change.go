package schemas

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Change is one way in which a definition stops accepting, or keeping, what it did before.
type Change struct {
	// Kind is "immutable", "claim", "version", "field", "enum", "required", "type", "bound", "branch" or "rule".
	Kind    string
	Version string
	// Field is the path in an object, with "*" for any item or key. At is the path in the definition.
	Field, At model.Path
	// Problem follows the name of the field, or else of the version, in a sentence.
	Problem string
	// Certain is false when the old and the new cannot be compared, as two patterns cannot.
	Certain bool
}

// Changes compares the versions that an earlier definition served with those of this one.
func (d *Definition) Changes(before *Definition) []Change {
	changes := d.immutableChanges(before)
	if len(changes) > 0 {
		return changes
	}
	if before.ClaimKind != "" && d.ClaimKind == "" {
		changes = append(changes, Change{Kind: "claim", At: model.Path{"spec"}, Problem: "no longer offers the claim " + before.ClaimKind, Certain: true})
	}
	for _, old := range before.Versions {
		index := slices.IndexFunc(d.Versions, func(v Version) bool { return v.Name == old.Name })
		at := model.Path{"spec", "versions", index}
		switch {
		case !old.Served:
		case index < 0 || !d.Versions[index].Served:
			changes = append(changes, Change{Kind: "version", Version: old.Name, At: at.Child("served"), Problem: "is no longer served", Certain: true})
		default:
			c := comparison{version: old.Name, at: at.Child("schema", "openAPIV3Schema"), changes: &changes}
			c.compare(before.Type(old.Name, before.Kind).Schema(), d.Type(old.Name, d.Kind).Schema())
		}
	}
	return changes
}

func (d *Definition) immutableChanges(before *Definition) []Change {
	var changes []Change
	for _, fixed := range []struct{ path, old, now string }{
		{"spec.group", before.Group, d.Group},
		{"spec.names.kind", before.Kind, d.Kind},
		{"spec.scope", string(before.Scope), string(d.Scope)},
		{"spec.claimNames.kind", before.ClaimKind, d.ClaimKind},
	} {
		if fixed.old != "" && fixed.now != "" && fixed.old != fixed.now {
			path := model.ParsePath(fixed.path)
			changes = append(changes, Change{Kind: "immutable", Field: path, At: path, Problem: "is no longer " + fixed.old, Certain: true})
		}
	}
	return changes
}

// A comparison stands at one field of one version.
type comparison struct {
	version   string
	field, at model.Path
	changes   *[]Change
}

func (c comparison) into(step string, keywords ...any) comparison {
	c.field, c.at = c.field.Child(step), c.at.Child(keywords...)
	return c
}

// add points at a keyword of the field's schema, or the nearest place above it.
func (c comparison) add(kind, keyword, problem string) *Change {
	*c.changes = append(*c.changes, Change{
		Kind: kind, Version: c.version, Field: c.field, At: c.at.Child(keyword), Problem: problem, Certain: true,
	})
	return &(*c.changes)[len(*c.changes)-1]
}

func (c comparison) compare(old, now *Schema) {
	if old == nil || now == nil || reflect.DeepEqual(old, now) {
		return
	}
	if !acceptsType(now, old) {
		c.add("type", "type", fmt.Sprintf("changes from %s to %s", old.noun(), now.noun()))
		return
	}
	c.compareEnum(old, now)
	c.compareBounds(old, now)
	c.compareChecks(old, now)
	c.compareBranches(old, now)
	c.compareFields(old, now)
	c.into("*", "items").compare(old.Items, now.Items)
	c.into("*", "additionalProperties").compare(old.Values, now.Values)
}

func acceptsType(now, old *Schema) bool {
	switch {
	case now.IntOrString:
		return old.IntOrString || old.Type == "integer" || old.Type == "string"
	case now.Type == "":
		return true
	}
	return now.Type == old.Type || now.Type == "number" && old.Type == "integer"
}

func (s *Schema) noun() string {
	switch {
	case s.IntOrString:
		return "an integer or a string"
	case s.Type == "":
		return "any type"
	}
	return typeNoun(s.Type)
}

func (c comparison) compareEnum(old, now *Schema) {
	if len(now.Enum) == 0 {
		return
	}
	if len(old.Enum) == 0 {
		c.add("enum", "enum", "now takes only the values of an enum")
	}
	kept := map[string]bool{}
	for _, value := range now.Enum {
		kept[asJSON(value)] = true
	}
	var lost []string
	for _, value := range old.Enum {
		if !kept[asJSON(value)] {
			lost = append(lost, literal(value))
		}
	}
	if len(lost) > 0 {
		c.add("enum", "enum", "no longer takes "+Listing(lost))
	}
}

func (c comparison) compareFields(old, now *Schema) {
	for _, name := range old.Fields() {
		field := c.into(name, "properties", name)
		switch kept := now.child(name); {
		case kept == nil:
			field.add("field", "type", "is gone")
		case now.Properties[name] != nil:
			field.compare(old.Properties[name], now.Properties[name])
		case kept == now.Values:
			c.into(name, "additionalProperties").compare(old.Properties[name], kept)
		}
	}
	if (old.Open || old.Values != nil) && old.Type == "object" && !now.Open && now.Values == nil {
		c.add("field", "properties", "no longer keeps the fields that it does not list")
	}
	for i, name := range now.Required {
		if now.demands(name) && !old.demands(name) {
			c.into(name, "required", i).add("required", "", "is now required, and has no default")
		}
	}
}

// demands reports whether an object must spell a field out.
func (s *Schema) demands(name string) bool {
	return slices.Contains(s.Required, name) && (s.Properties[name] == nil || s.Properties[name].Default == nil)
}

func (c comparison) compareChecks(old, now *Schema) {
	if now.Pattern != "" && now.Pattern != old.Pattern && !old.enumMatches(now.Pattern) {
		c.add("bound", "pattern", "must now match "+now.Pattern).Certain = old.Pattern == ""
	}
	if now.Type == "string" && now.Format != old.Format && now.Format != "" && now.Format != "password" && isStringFormat(now.Format) {
		c.add("bound", "format", "must now be a valid "+now.Format).Certain = old.Format == "" && len(old.Enum) == 0
	}
	for _, rule := range now.Rules {
		if !slices.ContainsFunc(old.Rules, func(r Rule) bool { return r.Expression == rule.Expression }) {
			c.add("rule", "x-kubernetes-validations", "has a new or changed CEL rule").Certain = false
			break
		}
	}
}
