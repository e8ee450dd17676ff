// Package pipeline takes one XR through one reconcile of its Composition, as Crossplane does, and
// remembers where everything was written.
package pipeline

import (
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
)

// The built-in functions, as Step.Builtin names them.
const (
	PatchAndTransform  = "function-patch-and-transform"
	GoTemplating       = "function-go-templating"
	AutoReady          = "function-auto-ready"
	EnvironmentConfigs = "function-environment-configs"
	ExtraResources     = "function-extra-resources"
	Sequencer          = "function-sequencer"
)

// Options say where a Composition's functions come from.
type Options struct {
	// Tree holds the folders of file-system templates. It may be nil.
	Tree *source.Tree
	// Package returns the spec.package of the Function with a name, such as
	// xpkg.crossplane.io/crossplane-contrib/function-auto-ready:v0.5.0, or "". It may be nil.
	Package func(name string) string
	// External holds the functions that the user gave. They win over built-in ones. It may be nil.
	External *External
}

// A Composition is ready to run. It is safe for concurrent use.
type Composition struct {
	Name string
	// Steps has a single step, with no name, for a Composition in Resources mode.
	Steps []*Step
	// Legacy is set for Resources mode.
	Legacy bool

	doc *yamldoc.Doc
}

// A Step is one step of the pipeline.
type Step struct {
	Name     string
	Location model.Location
	// Function is the name that the step refers to.
	Function string
	// Builtin is the function that it is known to be, or "". Version is the package's tag, or "".
	Builtin, Version string
	Outline          function.Outline
	// Failure is set if the step fails for every XR: its kind is InvalidInput, NameMissing or
	// Unavailable. A pass reports it on reaching the step.
	Failure *function.Failure
}

// Compile parses a Composition's inputs and templates, once. What is wrong with it is a failure
// of its steps and passes.
func Compile(doc *yamldoc.Doc, _ Options) *Composition {
	object, _ := doc.Value.(function.Object)
	return &Composition{Name: function.Get[string](object, "metadata", "name"), doc: doc}
}
