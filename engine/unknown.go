package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// compareUnknown compares an unknown value with what was there before. was is nil if that was known.
func (c *comparison) compareUnknown(path model.Path, before any, was, now *model.Unknown) {
	change := model.Change{Path: path}
	recomputed := false
	for _, origin := range now.Origins {
		if changes, certain := c.recomputed(origin); changes && !change.Certain {
			recomputed = true
			change.Certain = certain && !now.Chosen
			change.Doubt = c.cascadeDoubt(path, origin, now)
			if origin.Kind == model.FromResource {
				change.Cause = origin.Address
			}
		}
		if c.mayReplace[origin.Address] {
			c.mayHaveChanged(path, model.Doubt{
				Reason: fmt.Sprintf("%s depends on %s, whose update may be a replacement", path, model.WithoutStack(origin.Address)),
				Remedy: c.steps[origin.Address].Doubt.Remedy,
			})
		}
	}
	switch {
	case recomputed:
		change.Certain = change.Certain || c.certainlyChanged(path, before, now)
		c.add(change)
	case was != nil && c.isSame(was, now):
		c.compareLinked(path, now)
	case was == nil && c.before.Recorded && before != nil:
		c.compareWithRecord(path, before, now)
	default:
		c.addUnknown(path, before, now)
	}
}

// addUnknown records a change of which at least one side is unknown.
func (c *comparison) addUnknown(path model.Path, before, after any) {
	var origins []model.Origin
	for _, side := range []any{after, before} {
		if unknown, is := side.(*model.Unknown); is {
			origins = append(origins, unknown.Origins...)
		}
	}
	doubt := model.Doubt{Reason: fmt.Sprintf("%s is computed in another way, and may come out the same", path), Remedy: remedyFor(origins)}
	if name := nameOrigins(origins); name != "" {
		doubt.Reason += fmt.Sprintf(": it depends on %s, which is unknown offline", name)
	}
	c.add(model.Change{Path: path, Certain: c.certainlyChanged(path, before, after), Doubt: doubt})
}

// certainlyChanged reports whether a field differs whatever its unknown parts turn out to be.
func (c *comparison) certainlyChanged(path model.Path, before, after any) bool {
	if before != nil && after != nil {
		return c.distinct(before, after)
	}
	unknown, _ := cmp.Or(before, after).(*model.Unknown)
	return unknown != nil && unknown.NotNull && !c.mayFillIn(path)
}

func (c *comparison) cascadeDoubt(path model.Path, origin model.Origin, now *model.Unknown) model.Doubt {
	name := model.WithoutStack(origin.Address)
	if step := c.steps[origin.Address]; step != nil && !step.Certain {
		return model.Doubt{Reason: fmt.Sprintf("%s depends on %s, whose own step is uncertain", path, name), Remedy: step.Doubt.Remedy}
	}
	return model.Doubt{Reason: fmt.Sprintf("an unknown value decides whether %s takes its value from %s", path, name), Remedy: remedyFor(now.Origins)}
}

// principal returns the origin that a person can most easily give a value.
func principal(origins []model.Origin) model.Origin {
	for _, kind := range []model.OriginKind{model.FromVariable, model.FromData, model.FromPlaceholder, model.FromResource} {
		if index := slices.IndexFunc(origins, func(origin model.Origin) bool { return origin.Kind == kind }); index >= 0 {
			return origins[index]
		}
	}
	return model.Origin{}
}

func nameOrigins(origins []model.Origin) string {
	origin := principal(origins)
	return strings.Trim(model.WithoutStack(origin.Address)+"."+origin.Attribute, ".")
}

func remedyFor(origins []model.Origin) string {
	switch origin := principal(origins); origin.Kind {
	case model.FromVariable:
		return fmt.Sprintf("give %s a value under `values` in the configuration", origin.Address)
	case model.FromData:
		return fmt.Sprintf("give the result of %s under `fixtures` in the configuration", origin.Address)
	case model.FromResource:
		return stateRemedy
	}
	return ""
}

// recomputed says whether an origin gets a new value in this run.
func (d *differ) recomputed(origin model.Origin) (changes, certain bool) {
	if origin.Kind == model.FromVolatile {
		return true, true
	}
	step := d.steps[origin.Address]
	if origin.Kind != model.FromResource || step == nil {
		return false, false
	}
	switch step.Action {
	case model.Create, model.Replace:
		return true, step.Certain
	case model.Update:
		entry := catalog.Lookup(d.tool, step.After.Type)
		changes = entry != nil && len(entry.Volatile) > 0 &&
			(origin.Attribute == "" || catalog.Covers(entry.Volatile, model.ParsePath(origin.Attribute)))
		return changes, changes && step.Certain
	}
	return false, false
}

// isSame reports whether two unknowns are one computation on the same origins.
func (d *differ) isSame(was, now *model.Unknown) bool {
	return was.Expression == now.Expression &&
		slices.EqualFunc(was.Origins, now.Origins, func(former, origin model.Origin) bool { return d.follow(former) == origin })
}

// follow returns an origin of the base under its present address.
func (d *differ) follow(origin model.Origin) model.Origin {
	if address := d.moved[origin.Address]; address != "" {
		origin.Address = address
	}
	return origin
}

func (d *differ) typeBefore(address string) string {
	if resource := d.former[address]; resource != nil {
		return resource.Type
	}
	return ""
}

// compareWithRecord looks a plain reference up in the record. Anything else that is unknown is
// taken for unchanged, since nothing that it depends on changes, but not certainly so.
func (c *comparison) compareWithRecord(path model.Path, before any, now *model.Unknown) {
	if now.Expression == "" && len(now.Origins) == 1 {
		if step := c.steps[now.Origins[0].Address]; step != nil && step.Before != nil {
			if recorded, _ := model.ParsePath(now.Origins[0].Attribute).In(step.Before.Recorded); recorded != nil {
				c.compare(path, before, recorded)
				return
			}
		}
	}
	// A record may hold a longer text as a digest, or a document with the provider's defaults.
	if functionOf(now) == model.Concatenation && isName(textOf(now)) && c.distinct(before, now) {
		c.add(model.Change{Path: path, Certain: true})
		return
	}
	c.mayHaveChanged(path, model.Doubt{Reason: fmt.Sprintf("%s is unknown offline, so it was not compared with the record", path)})
}
