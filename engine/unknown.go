package engine

import (
	"fmt"
	"slices"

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
			change.Certain = certain
			if origin.Kind == model.FromResource {
				change.Cause = origin.Address
			}
		}
		if c.mayReplace[origin.Address] {
			c.doubt = fmt.Sprintf("%s depends on %s, whose update may be a replacement", path, origin.Address)
		}
	}
	switch {
	case recomputed:
		c.add(change)
	case was != nil:
		if same, certain := c.sameUnknown(was, now); !same {
			c.add(model.Change{Path: path, Certain: certain})
		}
	case c.before.Recorded && before != nil:
		c.compareWithRecord(path, before, now)
	default:
		c.add(change)
	}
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

// sameUnknown says whether two unknowns are one value, and if not, whether they certainly differ.
func (c *comparison) sameUnknown(was, now *model.Unknown) (same, certain bool) {
	if was.Expression != now.Expression || len(was.Origins) != len(now.Origins) {
		return false, false
	}
	same = true
	for i, origin := range now.Origins {
		former := c.follow(was.Origins[i])
		if former == origin {
			continue
		}
		same = false
		// Two resources of one type share many attributes, but never the one that tells them apart.
		step := c.steps[origin.Address]
		formerType := c.typeBefore(was.Origins[i].Address)
		certain = certain || origin.Kind == model.FromResource && former.Kind == model.FromResource &&
			origin.Attribute == former.Attribute && slices.Contains([]string{"id", "arn", "self_link", "selfLink"}, origin.Attribute) &&
			step != nil && step.Before != nil && step.After.Type == formerType
	}
	return same, certain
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
	c.doubt = fmt.Sprintf("%s is unknown offline, so it was not compared with the record", path)
}
