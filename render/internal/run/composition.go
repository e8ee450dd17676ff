// Package run takes one XR through one reconcile of its Composition, as Crossplane does, and
// remembers where everything was written. The functions of its steps are under run/function.
package run

import (
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/models"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/remote"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/worker"
)

// The built-in functions, as Step.Builtin names them.
const (
	PatchAndTransform  = "function-patch-and-transform"
	GoTemplating       = "function-go-templating"
	AutoReady          = "function-auto-ready"
	EnvironmentConfigs = "function-environment-configs"
	ExtraResources     = "function-extra-resources"
	Sequencer          = "function-sequencer"
	StatusTransformer  = "function-status-transformer"
	CELFilter          = "function-cel-filter"
	KCL                = "function-kcl"
	Python             = "function-python"
)

// Options say where a Composition's functions come from.
type Options struct {
	// Tree holds the folders of file-system templates. It may be nil.
	Tree *source.Tree
	// Package returns the spec.package of the Function with a name, such as
	// xpkg.crossplane.io/crossplane-contrib/function-auto-ready:v0.5.0, or "". It may be nil.
	Package func(name string) string
	// External holds the functions that the user gave. They win over built-in ones. It may be nil.
	External remote.Servers
	// Embedded holds the functions of the Composition's project, by name.
	Embedded map[string]*function.Embedded
	// Kinds are what their models are generated from. It must be set if there are any.
	Kinds models.Kinds
	// Worker runs KCL and Python. It may be nil.
	Worker *worker.Worker
}

// A Composition is ready to run. It is safe for concurrent use.
type Composition struct {
	Name string
	// Steps have no names for a Composition in Resources mode. Its resources are the last step,
	// and its spec.environment, if it has one, is a step before that.
	Steps []*Step
	// Legacy is set for Resources mode.
	Legacy bool
	// Outline joins those of the steps, less their programs.
	Outline function.Outline

	doc *yamldoc.Doc
	// failure is a fault of the Composition as a whole.
	failure *function.Failure
}

// A Step is one step of the pipeline.
type Step struct {
	Name     string
	Location model.Location
	// Function is the name that the step refers to.
	Function string
	// Builtin is the built-in function that runs it, or "". Version is the package's tag, or "".
	Builtin, Version string
	Outline          function.Outline
	// Failure is set if the step fails for every XR: its kind is InvalidInput, NameMissing or
	// Unavailable. A pass reports it on reaching the step.
	Failure *function.Failure

	worker       *worker.Worker
	function     function.Function
	credentials  []credential
	requirements *fnv1.Requirements
}

// RunsCode reports whether the step runs templates or a program, which may read and write anything.
func (s *Step) RunsCode() bool {
	return slices.Contains([]string{"", GoTemplating, KCL, Python}, s.Builtin)
}

// Compile parses a Composition's inputs and templates, once. What is wrong with it is a failure
// of its steps and passes.
func Compile(doc *yamldoc.Doc, options Options) *Composition {
	object, _ := doc.Value.(function.Object)
	spec := function.Get[function.Object](object, "spec")
	c := &Composition{Name: function.Text(object, "metadata", "name"), doc: doc}
	// The default was Resources in Crossplane v1, and is Pipeline in v2.
	c.Legacy = spec["mode"] == "Resources" || spec["mode"] == nil && spec["pipeline"] == nil && spec["resources"] != nil
	if c.Legacy {
		c.addLegacySteps()
		return c
	}
	names := map[string]bool{}
	for i := range function.Get[[]any](spec, "pipeline") {
		step := compileStep(doc.Sub("spec", "pipeline", i), options)
		step.Failure = step.attribute(step.Failure)
		if names[step.Name] && c.failure == nil {
			c.failure = function.Failf(function.InvalidInput, step.Location, "two steps of the pipeline are named %q", step.Name)
		}
		names[step.Name] = true
		c.add(step)
	}
	if len(c.Steps) == 0 {
		c.failure = function.Failf(function.InvalidInput, doc.Locate(model.Path{"spec", "pipeline"}), "a Composition in Pipeline mode needs at least one step")
	}
	return c
}

// Before returns the Composition without the step at an index and those after it.
func (c *Composition) Before(index int) *Composition {
	earlier := &Composition{Name: c.Name, doc: c.doc, failure: c.failure}
	for _, step := range c.Steps[:index] {
		earlier.add(step)
	}
	return earlier
}

func (c *Composition) add(step *Step) {
	c.Steps = append(c.Steps, step)
	c.Outline.Templates = append(c.Outline.Templates, step.Outline.Templates...)
	c.Outline.EnvironmentPatches = append(c.Outline.EnvironmentPatches, step.Outline.EnvironmentPatches...)
}

func (c *Composition) addLegacySteps() {
	add := func(builtin string, input *yamldoc.Doc, key string) {
		step := &Step{Builtin: builtin, Location: c.doc.Locate(model.Path{"spec", key})}
		step.bind(function.Config{Location: step.Location, Input: input, Legacy: true, Lenient: true})
		c.add(step)
	}
	if environment := c.doc.Sub("spec", "environment"); environment != nil {
		add(EnvironmentConfigs, environment, "environment")
	}
	add(PatchAndTransform, c.doc.Sub("spec"), "resources")
}
