package monitor

import (
	"cmp"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Registration is one resource as its program declared it. Its values are property values.
type Registration struct {
	Type, Name, Parent string
	// Custom is false for a component, and Remote says that a plugin builds the component.
	Custom, Remote bool
	// Read says that the resource is only looked up.
	Read bool
	// ID is that of a resource that is read or imported, and otherwise nil.
	ID     any
	Inputs map[string]any
	// OpenInputs says that the inputs cannot be held against a schema.
	OpenInputs bool
	// Version is that of the type's package, if the program says it.
	Version string
	// Parameterized says that a plugin makes the package's types from arguments, whatever the package is called.
	Parameterized bool
	// Dependencies are URNs: all of them, and those of each top-level input.
	Dependencies      []string
	InputDependencies map[string][]string
	Options

	// Frames are the call stack, innermost first. A program that knows better gives a Source.
	Frames []Frame
	Source model.Source

	// Register fills in the rest.

	URN string
	// FormerURNs are the resolved aliases.
	FormerURNs []string
	// AutoNamed says that the name among the inputs comes from the auto-naming configuration.
	AutoNamed bool
	Result    *Result
	// OutputDependencies are those of each output of a component that a plugin has built.
	OutputDependencies map[string][]string
	// Unbuilt says why no plugin has built a Remote component.
	Unbuilt Unbuilt
	// caller is the registration that asked a plugin for this component, or nil.
	caller *Registration
}

// Options are the resource options that decide a step.
type Options struct {
	// Protect and Retain are nil to take the parent's.
	Protect, Retain     *bool
	DeleteBeforeReplace bool
	// NeverDeletesFirst says that the program sets that option to false, which overrules the provider.
	NeverDeletesFirst  bool
	DeletedWith        string
	ReplaceWith        []string
	ReplacementTrigger any
	IgnoreChanges      []string
	ReplaceOnChanges   []string
	SecretOutputs      []string
	Aliases            []Alias
	// Provider is the URN of an explicit provider.
	Provider string
	// Providers are the URNs of those for a component's children, by package.
	Providers map[string]string
}

// A Frame is a position in a file on disk. Column is 0 where the runtime has none.
type Frame struct {
	Path         string
	Line, Column int
}

// Register records a resource and works out its outputs. It takes the registration over.
func (m *Monitor) Register(r *Registration) error {
	r.URN = m.urnOf(r)
	m.takeFromCaller(r)
	parent := m.Lookup(r.Parent)
	if parent != nil {
		r.inherit(parent.Options)
	}
	r.FormerURNs = m.resolveAliases(r, parent)
	prior := m.priorOf(r)
	if r.Custom && !r.Read {
		m.applyNaming(r, prior)
		keepIgnored(r, prior)
	}
	r.Result = m.resourceResult(r, prior)
	return m.add(r)
}

func (m *Monitor) urnOf(r *Registration) string {
	return urn.New(m.Stack.Name, m.Project.Name, r.Parent, r.Type, r.Name)
}

func (o *Options) inherit(parent Options) {
	o.Protect = cmp.Or(o.Protect, parent.Protect)
	o.Retain = cmp.Or(o.Retain, parent.Retain)
	o.DeletedWith = cmp.Or(o.DeletedWith, parent.DeletedWith)
}

// priorOf returns the deployed resource that a registration continues, or nil.
func (m *Monitor) priorOf(r *Registration) *model.Resource {
	if len(m.Prior) == 0 {
		return nil
	}
	for _, candidate := range append([]string{r.URN}, r.FormerURNs...) {
		if prior := m.Prior[m.Placeholders.Scrub(candidate)]; prior != nil {
			return prior
		}
	}
	return nil
}
