package monitor

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
)

// A Plugin builds the components of one package. It registers each, and its children, with the monitor that it was opened for.
type Plugin interface {
	// IsComponent reports whether a type of the package is a component.
	IsComponent(ctx context.Context, token string) bool
	Construct(ctx context.Context, r *Registration) (*Built, error)
	// Close returns the files and folders of the tree that the plugin read.
	Close() (reads []string)
}

// Built is what a plugin says of a component.
type Built struct {
	URN     string
	Outputs map[string]any
	// Dependencies are the URNs that each output depends on.
	Dependencies map[string][]string
}

// Unbuilt is the error of a plugin that cannot build a component, through no fault of the repository.
type Unbuilt struct{ Reason, Remedy string }

func (u *Unbuilt) Error() string { return u.Reason }

// An openPlugin is opened when it is first needed.
type openPlugin struct {
	once   sync.Once
	plugin Plugin
	err    error
}

func (m *Monitor) plugin(ctx context.Context, token, version string) (Plugin, error) {
	if m.OpenPlugin == nil {
		return nil, &Unbuilt{}
	}
	entry, _ := m.plugins.LoadOrStore(urn.Package(token)+"@"+version, &openPlugin{})
	open := entry.(*openPlugin)
	open.once.Do(func() { open.plugin, open.err = m.OpenPlugin(m, urn.Package(token), version) })
	return open.plugin, cmp.Or(open.err, ctx.Err())
}

// IsComponent asks a type's plugin. Without the plugin, a type is taken for a component.
func (m *Monitor) IsComponent(ctx context.Context, token, version string) bool {
	plugin, err := m.plugin(ctx, token, version)
	return err != nil || plugin.IsComponent(ctx, token)
}

// Close ends the plugins, and returns what they read of the tree.
func (m *Monitor) Close() (reads []string) {
	for _, entry := range m.plugins.Range {
		open := entry.(*openPlugin)
		open.once.Do(func() {})
		if open.err == nil && open.plugin != nil {
			reads = append(reads, open.plugin.Close()...)
		}
	}
	return reads
}

// Construct has a plugin build a remote component, and gives the registration its URN and its
// outputs. Where no plugin can, it registers the component as one whose children are unknown.
func (m *Monitor) Construct(ctx context.Context, r *Registration) error {
	r.URN = m.urnOf(r)
	if parent := m.Lookup(r.Parent); parent != nil {
		r.inherit(parent.Options)
	}
	plugin, err := m.plugin(ctx, r.Type, r.Version)
	if r.Parameterized && err == nil {
		err = &Unbuilt{}
	}
	if err == nil {
		err = m.build(ctx, plugin, r)
	}
	unbuilt, absent := errors.AsType[*Unbuilt](err)
	if !absent {
		return err
	}
	r.Unbuilt = *unbuilt
	if begun := m.Lookup(r.URN); begun != nil && begun.caller == r {
		m.update(func(*Record) { begun.Remote, begun.Unbuilt = true, *unbuilt })
		r.Result = m.resourceResult(r, nil)
		return nil
	}
	return m.Register(r)
}

func (m *Monitor) build(ctx context.Context, plugin Plugin, r *Registration) error {
	if _, nested := m.callers.LoadOrStore(r.URN, r); nested || m.Lookup(r.URN) != nil {
		return duplicate(r)
	}
	defer m.callers.Delete(r.URN)
	built, err := plugin.Construct(ctx, r)
	if err != nil {
		return err
	}
	r.URN, r.OutputDependencies = built.URN, built.Dependencies
	r.Result = NoResult(r.URN)
	r.Result.known = built.Outputs
	return nil
}

// takeFromCaller gives a component, as its plugin registers it, the place and the options that its caller gave it.
func (m *Monitor) takeFromCaller(r *Registration) {
	entry, found := m.callers.Load(r.URN)
	if !found {
		return
	}
	r.caller = entry.(*Registration)
	r.Frames, r.Source = r.caller.Frames, r.caller.Source
	r.Dependencies = slices.Concat(r.Dependencies, r.caller.Dependencies)
	r.Aliases = slices.Concat(r.Aliases, r.caller.Aliases)
	r.Protect, r.Retain = cmp.Or(r.caller.Protect, r.Protect), cmp.Or(r.caller.Retain, r.Retain)
	r.inherit(r.caller.Options)
}

// providerReferences returns the providers that a component's children are to use, by package.
func (m *Monitor) providerReferences(r *Registration) map[string]string {
	references := maps.Clone(r.Providers)
	for name, address := range references {
		if provider := m.Lookup(address); provider != nil {
			references[name] = address + "::" + property.Encode(provider.Result.ID()).(string)
		}
	}
	return references
}
