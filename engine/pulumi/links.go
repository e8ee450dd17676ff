package pulumi

import (
	"cmp"
	"context"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/code"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Targets implements engine.Linker from the program's text.
func (f *frontend) Targets(_ context.Context, request engine.Request) []*model.Link {
	var links []*model.Link
	for _, name := range code.New(f.tree, nil).ReferencedProjects(f.footprintOf(request.Project).files) {
		links = append(links, &model.Link{Kind: model.StackReference, Target: model.StateName{Backend: model.PulumiBackend, Name: name}})
	}
	return links
}

// followReferences gives a graph its links. It returns, by stack, the outputs that another run of the
// program could use: their values, and nil for those that are unknown or secret.
func (e *evaluation) followReferences(g *model.Graph) map[string]map[string]any {
	stacks := map[string]map[string]any{}
	asked := e.code.StackOutputs()
	for _, resource := range g.Resources {
		if resource.Type != urn.StackReferenceType {
			continue
		}
		name := cmp.Or(model.ScalarText(resource.Inputs["name"]), model.Wildcard)
		link := &model.Link{Kind: model.StackReference, Address: resource.Address, Target: engine.NameStack(name, e.project.Name), Location: resource.Location}
		if follow := e.request.Follower(g.Environment); follow != nil {
			follow(link)
		}
		g.Links = append(g.Links, link)
		if link.Outputs == nil {
			continue
		}
		values := map[string]any{}
		for output, given := range link.Outputs.ByName {
			values[output] = nil
			if len(given.HiddenPaths()) == 0 && (asked == nil || slices.Contains(asked, output)) {
				values[output] = given.Inputs["value"]
				stacks[name] = values
			}
		}
	}
	return stacks
}

// addMissingOutputs goes by the placeholders that reach the graph, which show that the code reads an
// output in this stack, and through which reference.
func (e *evaluation) addMissingOutputs(g *model.Graph) {
	links := engine.LinksByAddress(g)
	reported := map[model.Origin]bool{}
	search := func(values model.Values, source model.Source) {
		for _, unknown := range values.Unknown {
			for _, origin := range unknown.Origins {
				link, name := links[origin.Address], outputNamed(origin)
				origin.Attribute = name
				if link == nil || name == "" || reported[origin] || !link.Outputs.Lacks(name) {
					continue
				}
				reported[origin] = true
				missing := engine.MissingOutput(link, name)
				at, optional := e.code.OutputRead(name)
				// Pulumi YAML, which has no such call, gives null for a missing output.
				missing.Optional = optional || at.File == ""
				source := model.Source{Location: cmp.Or(at, source.Locate(unknown.Path))}
				g.Facts = append(g.Facts, &model.Fact{Address: link.Address, Data: missing, Source: source})
			}
		}
	}
	for _, resource := range g.Resources {
		search(resource.Values, resource.Source)
	}
	for _, declaration := range g.Declarations {
		search(declaration.Values, declaration.Source)
	}
}

// outputNamed returns the output of a stack reference that an origin is a part of, or "".
func outputNamed(origin model.Origin) string {
	path := model.ParsePath(origin.Attribute)
	if len(path) < 2 || path[0] != "outputs" {
		return ""
	}
	name, _ := path[1].(string)
	return name
}

// addOutputs says what the stack gives to those that refer to it.
func (e *evaluation) addOutputs(g *model.Graph, stack *project.Stack) {
	hidesAll := func(gap model.Gap) bool { return slices.Contains(gap.Hides, "") }
	if !ranToItsEnd(g) {
		return
	}
	g.Outputs = engine.DeclaredOutputs(g)
	g.Outputs.Complete, g.Outputs.Assumed = !slices.ContainsFunc(g.Gaps, hidesAll), stack.Imports
	if e.project.Runtime != "yaml" {
		// An export is left out if it is undefined, which a placeholder may cause.
		g.Outputs.MayHave = func(name string) bool { return e.code.Export(name) != e.code.Start() }
	}
}
