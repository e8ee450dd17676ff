package engine

import (
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// DescribeChange says in a sentence what any change to a field would do to its resource.
func DescribeChange(tool model.Tool, r *model.Resource, path model.Path) string {
	forces := "replaces the resource"
	if tool == model.Crossplane {
		forces = "is refused, as Crossplane replaces no resource"
	}
	entry := catalog.Lookup(tool, r.Type)
	switch {
	case r.Mode != model.Managed:
		return ""
	case matchesAny(r.Lifecycle.IgnoreChanges, path):
		return "A change to it is ignored."
	case matchesAny(r.Lifecycle.ReplaceOnChanges, path):
		return "Changing it " + forces + "."
	case entry == nil:
	case catalog.Covers(entry.MayForceNew, path):
		return "Depending on the values, changing it " + forces + "."
	case catalog.Covers(entry.ForceNew, path):
		return "Changing it " + forces + "."
	case hasForcingFieldUnder(entry, path):
		return "Changing some of its fields " + forces + "."
	case entry.Knows(path):
		return "It changes in place."
	}
	return "It is not known whether changing it " + forces + "."
}
