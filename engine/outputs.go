package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// compareOutputs returns the outputs of after, with what has become of those of before.
func (d *differ) compareOutputs() *model.Outputs {
	before, after := d.before.Outputs, d.after.Outputs
	if before == nil || after == nil {
		return after
	}
	compared := *after
	for _, name := range slices.Sorted(maps.Keys(before.ByName)) {
		now, kept := after.ByName[name]
		if !kept {
			if after.Lacks(name) {
				compared.Dropped = append(compared.Dropped, name)
			}
			continue
		}
		step := &model.Step{Before: &model.Resource{Values: before.ByName[name].Values}, After: &model.Resource{Values: now.Values}}
		c := comparison{differ: d, step: step}
		c.compare(nil, withHidden(step.Before.Values), withHidden(now.Values))
		for _, change := range step.Changes {
			changes, certain := d.renewal(now.Values, change)
			if changes {
				compared.Changes = append(compared.Changes, model.Change{Path: model.Path{name}.Child(change.Path[1:]...), Certain: certain})
			}
		}
	}
	return &compared
}

// renewal says whether a change gives a part of an output a new value. Its readers plan once the change
// is applied, so what a replacement leaves the same changes nothing there.
func (d *differ) renewal(output model.Values, change model.Change) (changes, certain bool) {
	index := slices.IndexFunc(output.Unknown, func(unknown model.Unknown) bool { return slices.Equal(unknown.Path, change.Path) })
	if change.Cause == "" || index < 0 {
		return true, change.Certain
	}
	unknown, step := &output.Unknown[index], d.steps[change.Cause]
	entry := catalog.Lookup(d.tool, step.After.Type)
	if entry == nil {
		return true, false
	}
	if unknown.Expression == "" && unknown.Origins[0].Attribute == "id" && entry.IDIsName && step.Before != nil {
		if name := entry.Name(step.After.Values); name != "" && name == entry.Name(step.Before.Values) {
			return false, false
		}
	}
	isIdentity := func(origin model.Origin) bool { return origin.Address == change.Cause && identifies(origin.Attribute) }
	return true, change.Certain && isPassedOn(unknown) && slices.ContainsFunc(unknown.Origins, isIdentity) && hasNewIdentity(step, entry)
}

func identifies(attribute string) bool {
	return slices.Contains([]string{"id", "arn", "self_link", "selfLink", "key_id", "keyId", "zone_id", "zoneId", "name", "hex", "result"}, attribute)
}

// hasNewIdentity is false for a replacement that keeps its name, of which most ids are made.
func hasNewIdentity(step *model.Step, entry *catalog.Entry) bool {
	if entry.NameField == "" || !step.After.IsSet(model.ParsePath(entry.NameField)) {
		return true
	}
	return step.Before == nil || differs(entry.Name(step.Before.Values), entry.Name(step.After.Values))
}

// isPassedOn reports whether an unknown differs whenever one of its origins does.
func isPassedOn(unknown *model.Unknown) bool {
	if unknown.Outline == nil {
		return unknown.Expression == ""
	}
	passed := true
	model.Copy(unknown.Outline.Arguments, func(leaf any) any {
		if part, isUnknown := leaf.(*model.Unknown); isUnknown {
			passed = passed && isPassedOn(part)
		}
		return leaf
	})
	return passed
}

// compareLinked is for an unknown that is computed as before, perhaps from an output that has changed.
func (c *comparison) compareLinked(path model.Path, now *model.Unknown) {
	var change model.Change
	for _, origin := range now.Origins {
		link := c.links[origin.Address]
		if link == nil || link.Outputs == nil || origin.Kind != model.FromData {
			continue
		}
		// The first step is the reader's own attribute, such as outputs.
		read := model.ParsePath(origin.Attribute)
		read = read[min(1, len(read)):]
		for _, changed := range link.Outputs.Changes {
			if change.Certain || !read.HasPrefix(changed.Path) && !changed.Path.HasPrefix(read) {
				continue
			}
			change = model.Change{
				Path: path, Certain: changed.Certain && len(read) == len(changed.Path) && isPassedOn(now),
				Doubt: model.Doubt{Reason: fmt.Sprintf("%s depends on the output %s of %s, which this change may give another value", path, changed.Path, link.To.Path)},
			}
		}
	}
	if change.Path != nil {
		c.add(change)
	}
}

// LinksByAddress indexes a graph's links.
func LinksByAddress(graph *model.Graph) map[string]*model.Link {
	links := make(map[string]*model.Link, len(graph.Links))
	for _, link := range graph.Links {
		links[link.Address] = link
	}
	return links
}

// DeclaredOutputs returns the outputs among a graph's declarations.
func DeclaredOutputs(graph *model.Graph) *model.Outputs {
	outputs := &model.Outputs{ByName: map[string]model.Output{}}
	for _, declaration := range graph.Declarations {
		if declaration.Kind == "output" {
			outputs.ByName[declaration.Name] = model.Output{Values: declaration.Values, Sensitive: declaration.Details["sensitive"] == true}
		}
	}
	return outputs
}

// MissingOutput describes the read of a name that a link does not give.
func MissingOutput(link *model.Link, name string) *model.MissingOutput {
	missing := &model.MissingOutput{
		Output: name, Project: link.To.Path, Dropped: slices.Contains(link.Outputs.Dropped, name), Sensitive: link.Outputs.ByName[name].Sensitive,
	}
	if !missing.Sensitive {
		missing.Nearest = suggest.Nearest(name, slices.Sorted(maps.Keys(link.Outputs.ByName)))
	}
	return missing
}

// doubtOutputs keeps the readers of a plan whose two sides may not be one environment from taking a change for certain.
func (p *Plan) doubtOutputs() {
	if p.Graph.Outputs == nil {
		return
	}
	for i := range p.Graph.Outputs.Changes {
		p.Graph.Outputs.Changes[i].Certain = false
	}
}
