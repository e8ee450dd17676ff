package yamlprogram

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// maxNesting ends a component that holds itself.
const maxNesting = 32

type components struct {
	definition *project.Project
	monitor    *monitor.Monitor
}

// Components returns the plugin for a package that is written in YAML.
func Components(definition *project.Project, m *monitor.Monitor) monitor.Plugin {
	return components{definition, m}
}

func (components) IsComponent(context.Context, string) bool { return true }

func (components) Close() []string { return nil }

func (c components) Construct(ctx context.Context, r *monitor.Registration) (*monitor.Built, error) {
	doc := c.definition.Doc.Sub("components", urn.Member(r.Type))
	if doc == nil {
		written, _ := model.Path{"components"}.In(c.definition.Doc.Value)
		declared, _ := written.(map[string]any)
		return nil, fmt.Errorf("there is no component %s; %s", r.Type, suggest.Hint(urn.Member(r.Type), slices.Sorted(maps.Keys(declared))))
	}
	if strings.Count(urn.Parse(r.URN).Types, "$") > maxNesting {
		return nil, fmt.Errorf("components are nested more than %d deep", maxNesting)
	}
	e := newEvaluator(ctx, &program{c.definition, doc}, c.monitor)
	e.component = &monitor.Registration{Type: r.Type, Name: r.Name, Parent: r.Parent, Inputs: r.Inputs, InputDependencies: r.InputDependencies}
	e.component.Providers = r.Providers
	if err := c.monitor.Register(e.component); err != nil {
		return nil, err
	}
	for _, name := range e.names("inputs") {
		value, given := r.Inputs[name]
		fallback := model.Path{"inputs", name, "default"}
		if !given && doc.Sub(fallback...) == nil {
			return nil, fmt.Errorf("%s needs the property %q", r.Type, name)
		}
		if !given {
			value = e.valueAt(fallback)
		}
		e.symbols[name] = &symbol{value: value, dependencies: r.InputDependencies[name], done: true}
	}
	e.evaluateResources()
	built := &monitor.Built{URN: e.component.URN, Outputs: map[string]any{}, Dependencies: map[string][]string{}}
	for _, name := range e.names("outputs") {
		built.Outputs[name], built.Dependencies[name] = e.tracked(func() any { return e.valueAt(model.Path{"outputs", name}) })
	}
	return built, e.fault
}

// adopt makes a resource a child of the component that is being built, if one is.
func (e *evaluator) adopt(r *monitor.Registration) {
	if e.component == nil {
		return
	}
	// Pulumi YAML once left the component's name out.
	r.Aliases = append(r.Aliases, monitor.Alias{Name: r.Name})
	r.Name = e.component.Name + "-" + r.Name
	r.Parent = cmp.Or(r.Parent, e.component.URN)
	r.Provider = cmp.Or(r.Provider, e.component.Providers[urn.Package(r.Type)])
}
