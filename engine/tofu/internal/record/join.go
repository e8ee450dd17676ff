package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// sources finds in the embedded evaluation what a plan lacks: positions and lifecycle.
type sources struct {
	graph              *model.Graph
	byAddress, byBlock map[string]*model.Resource
}

func indexSources(graph *model.Graph) sources {
	s := sources{graph, graph.ByAddress(), map[string]*model.Resource{}}
	for _, resource := range slices.Backward(graph.Resources) {
		s.byBlock[engine.BlockOf(resource.Address)] = resource
	}
	return s
}

// locate falls back on the gap that hides an address.
func (s sources) locate(address string) model.Location {
	if resource := s.byBlock[engine.BlockOf(address)]; resource != nil {
		return resource.Location
	}
	for _, gap := range s.graph.Gaps {
		if slices.ContainsFunc(gap.Hides, func(prefix string) bool { return strings.HasPrefix(address, prefix) }) {
			return gap.Location
		}
	}
	return model.Location{}
}

func (s sources) protects(address string) bool {
	return slices.Contains(s.graph.ProtectedBlocks, engine.BlockOf(address))
}

// after returns the resource as configured, with the values that only the plan knows.
func (c resourceChange) after(s sources) *model.Resource {
	planned := c.stored(c.Change.After, c.Change.AfterSensitive).resource(model.Source{Location: s.locate(c.Address)})
	unknown := flagged(c.Change.AfterUnknown, nil)
	evaluated := cmp.Or(s.byAddress[c.Address], s.byBlock[engine.BlockOf(c.Address)])
	if evaluated == nil {
		for _, path := range unknown {
			planned.Unknown = append(planned.Unknown, model.Unknown{Path: path, Origins: []model.Origin{{Kind: model.FromPlaceholder, Address: c.Address}}})
		}
		return planned
	}
	joined := *evaluated
	joined.Address = c.Address
	joined.Parent = c.ModuleAddress
	joined.Uncertain = false
	joined.Recorded = planned.Recorded
	joined.Values = fill(evaluated.Values, planned.Values, unknown, evaluated.Address != c.Address && !evaluated.Uncertain)
	return &joined
}

// fill replaces unknowns with the plan's values. One that another resource computes stays unknown:
// a name with a random suffix is no fixed name, though the plan knows today's suffix. With sibling,
// the values are another instance's, and only tell which fields are configured.
func fill(evaluated, planned model.Values, stillUnknown []model.Path, sibling bool) model.Values {
	filled := model.Values{Secrets: slices.Clone(evaluated.Secrets)}
	hidden := make([]model.Path, len(evaluated.Secrets))
	for i, found := range evaluated.Secrets {
		hidden[i] = found.Path
	}
	for _, found := range planned.Secrets {
		// Secrets that the configuration hides lower down are judged by what it knows of them.
		if _, configured := evaluated.Inputs[found.Path[0].(string)]; configured && !overlaps(found.Path, hidden) {
			filled.Secrets = append(filled.Secrets, found)
			hidden = append(hidden, found.Path)
		}
	}
	filled.Inputs, _ = rewrite(evaluated.Inputs, nil, func(path model.Path, _ any) bool { return under(path, hidden) }).(map[string]any)
	for name, configured := range filled.Inputs {
		if sibling && configured != nil {
			filled.Inputs[name] = rewrite(planned.Inputs[name], model.Path{name}, func(path model.Path, _ any) bool { return under(path, hidden) })
		}
	}
	for _, unknown := range evaluated.Unknown {
		known, found := unknown.Path.In(planned.Inputs)
		usable := found && !computed(unknown) && !overlaps(unknown.Path, stillUnknown) && !under(unknown.Path, hidden)
		replaced := usable && set(filled.Inputs, unknown.Path, known)
		if !replaced {
			filled.Unknown = append(filled.Unknown, unknown)
		}
	}
	return filled
}

func overlaps(path model.Path, others []model.Path) bool {
	return slices.ContainsFunc(others, path.Overlaps)
}

func computed(unknown model.Unknown) bool {
	return slices.ContainsFunc(unknown.Origins, func(origin model.Origin) bool {
		return origin.Kind == model.FromResource || origin.Kind == model.FromVolatile
	})
}

// set leaves alone a value in a list, which the provider may keep as a set in another order.
func set(inputs map[string]any, path model.Path, v any) bool {
	holder, _ := path[:len(path)-1].In(inputs)
	fields, isObject := holder.(map[string]any)
	for i, step := range path {
		if _, isIndex := step.(int); isIndex {
			list, _ := path[:i].In(inputs)
			if items, _ := list.([]any); len(items) != 1 {
				return false
			}
		}
	}
	if isObject {
		fields[path[len(path)-1].(string)] = v
	}
	return isObject
}
