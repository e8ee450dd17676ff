package toolchoice

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// declared lists a graph's declarations of one kind. The front ends' pages in docs name the kinds.
func declared(graph *model.Graph, kind string) []*model.Declaration {
	return slices.DeleteFunc(slices.Clone(graph.Declarations), func(d *model.Declaration) bool { return d.Kind != kind })
}

// backendOf is the local backend where none is declared.
func backendOf(graph *model.Graph) (kind string, settings map[string]any) {
	for _, backend := range declared(graph, "backend") {
		return backend.Name, backend.Inputs
	}
	return "local", nil
}

// backend says where the project's state is.
func (p *project) backend() string {
	switch {
	case p.Tool == model.Crossplane:
		return "the cluster"
	case p.Reusable || len(p.Environments) == 0 || p.Environments[0].Graph.Failed:
		return ""
	}
	graph := p.Environments[0].Graph
	kind, settings := backendOf(graph)
	switch {
	case p.Tool == model.Pulumi && settings == nil:
		return "set at login"
	case encryptsState(graph):
		return kind + ", encrypted"
	}
	return kind
}

func encryptsState(graph *model.Graph) bool {
	return slices.ContainsFunc(declared(graph, "encryption"), func(d *model.Declaration) bool {
		method := textAt(d.Details, "state_method")
		return method != "" && method != "unencrypted"
	})
}

// requestFiles maps the address of each XR, nested ones too, to the file that asks for it.
func requestFiles(graph *model.Graph) map[string]string {
	files := map[string]string{}
	for _, xr := range declared(graph, "xr") {
		files[xr.Name] = xr.Location.File
	}
	lineage := newLineage(graph)
	for _, resource := range graph.Resources {
		if resource.Mode != model.Component {
			continue
		}
		for _, ancestor := range lineage.ancestors(resource) {
			if file := files[ancestor]; file != "" {
				files[resource.Address] = file
			}
		}
	}
	return files
}

// A lineage maps the address of each component, nested XR and module instance to that of its parent.
type lineage map[string]string

func newLineage(graph *model.Graph) lineage {
	parents := lineage{}
	for _, resource := range graph.Resources {
		if resource.Mode == model.Component {
			parents[resource.Address] = resource.Parent
		}
	}
	for _, call := range declared(graph, "module") {
		parents[call.Name] = enclosingModule(call.Name)
	}
	return parents
}

func enclosingModule(address string) string {
	return address[:max(strings.LastIndex(address, ".module."), 0)]
}

func (l lineage) ancestors(resource *model.Resource) []string {
	var ancestors []string
	for parent := resource.Parent; parent != "" && !slices.Contains(ancestors, parent); {
		ancestors = append(ancestors, parent)
		next, known := l[parent]
		// The calls inside a downloaded module are not declared.
		if !known {
			next = enclosingModule(parent)
		}
		parent = next
	}
	return ancestors
}

// usesIn lists a graph's module instances, components and XRs, and its own resources as a possible copy.
func usesIn(p *project, graph *model.Graph) []use {
	made := map[string][]*model.Resource{}
	lineage := newLineage(graph)
	for _, resource := range graph.Resources {
		if resource.Mode != model.Managed {
			continue
		}
		if resource.Parent == "" {
			made[""] = append(made[""], resource)
		}
		for _, ancestor := range lineage.ancestors(resource) {
			made[ancestor] = append(made[ancestor], resource)
		}
	}
	var uses []use
	if own := made[""]; len(own) >= leastCopied && p.Tool != model.Crossplane {
		uses = append(uses, use{copied, p.Path, nil, own[0].Location, own, p})
	}
	for _, call := range declared(graph, "module") {
		uses = append(uses, use{module, moduleName(call), call.Inputs, call.Location, made[call.Name], p})
	}
	for _, xr := range declared(graph, "xr") {
		uses = append(uses, use{composite, textAt(xr.Inputs, "kind"), specOf(xr.Inputs), xr.Location, made[xr.Name], p})
	}
	for _, r := range graph.Resources {
		if r.Mode == model.Component && p.Tool == model.Pulumi {
			uses = append(uses, use{component, r.Type, r.Inputs, r.Location, made[r.Address], p})
		} else if r.Mode == model.Component && len(made[r.Address]) > 0 {
			uses = append(uses, use{composite, textAt(r.Inputs, "kind"), specOf(r.Inputs), r.Location, made[r.Address], p})
		}
	}
	return uses
}

// moduleName is the same for every call of one module, from whichever folder and at whichever version.
func moduleName(call *model.Declaration) string {
	source, _, _ := strings.Cut(textAt(call.Details, "source"), "?")
	if strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") || source == "." || source == ".." {
		source = path.Join(path.Dir(call.Location.File), source)
	}
	if source == "." {
		return "./"
	}
	return source
}

// specOf returns the fields that an XR's author sets.
func specOf(object map[string]any) map[string]any {
	spec, _ := object["spec"].(map[string]any)
	fields := maps.Clone(spec)
	if parameters, nested := spec["parameters"].(map[string]any); nested {
		delete(fields, "parameters")
		for key, value := range parameters {
			fields["parameters."+key] = value
		}
	}
	delete(fields, "crossplane")
	return fields
}

func textAt(values map[string]any, key string) string {
	text, _ := values[key].(string)
	return text
}
