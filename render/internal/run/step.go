package run

import (
	"cmp"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/autoready"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/celfilter"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/gotemplating"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/kcl"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/kcl/modules"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/lookup"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/patchtransform"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/python"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/remote"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/sequencer"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/statustransformer"
)

type builtin struct {
	name, inputGroup string
	// release is the last one before the source that the built-in function follows.
	release string
	// strictFrom is the first release that refuses an unknown field.
	strictFrom string
}

func (b builtin) shortName() string { return strings.TrimPrefix(b.name, "function-") }

func builtins() []builtin {
	return []builtin{
		{PatchAndTransform, "pt.fn.crossplane.io", "v0.10.8", "v0.4.0"},
		{GoTemplating, "gotemplating.fn.crossplane.io", "v0.12.2", "v0.5.0"},
		{AutoReady, "autoready.fn.crossplane.io", "v0.7.0", "v0.7.0"},
		{EnvironmentConfigs, "environmentconfigs.fn.crossplane.io", "v0.7.0", "v0.0.5"},
		{ExtraResources, "extra-resources.fn.crossplane.io", "v0.3.0", "v0.0.1"},
		{Sequencer, "sequencer.fn.crossplane.io", "v0.6.0", "v0.4.0"},
		{StatusTransformer, "function-status-transformer.fn.crossplane.io", "v0.5.1", "v0.1.0"},
		{CELFilter, "cel.fn.crossplane.io", "v0.2.0", "v0.1.0"},
		{KCL, "krm.kcl.dev", "v0.12.2", "v0.9.0"},
		{Python, "python.fn.crossplane.io", "v0.5.0", "v0.0.1"},
	}
}

func compileStep(doc *yamldoc.Doc, options Options) *Step {
	object, _ := doc.Value.(function.Object)
	step := &Step{
		Name: function.Text(object, "step"), Location: doc.Locate(nil), Function: function.Text(object, "functionRef", "name"),
		credentials: compileCredentials(doc), requirements: compileRequirements(object), worker: options.Worker,
	}
	config := function.Config{Step: step.Name, Location: step.Location, Tree: options.Tree, Embedded: options.Embedded[step.Function], Kinds: options.Kinds}
	if object["input"] != nil {
		config.Input = doc.Sub("input")
	}
	if step.Name == "" || step.Function == "" {
		step.Failure = function.Failf(function.InvalidInput, step.Location, "a step of the pipeline needs a name in step, and a functionRef with a name")
		return step
	}
	if server := options.External[step.Function]; server != nil {
		step.function = remote.New(server, config)
		return step
	}
	if config.Embedded != nil {
		step.bindEmbedded(config)
		return step
	}
	var reference string
	if options.Package != nil {
		reference = options.Package(step.Function)
	}
	step.bindBuiltin(config, reference, function.Text(object, "input", "apiVersion"))
	return step
}

func (s *Step) bindEmbedded(config function.Config) {
	s.Builtin = config.Embedded.Base
	// Nothing in the project says which release of the base function is built on.
	config.Lenient = true
	s.bind(config)
	if s.Builtin == "" {
		s.Failure = function.Failf(function.Unavailable, s.Location, "%s holds no Go templates, KCL or Python", config.Embedded.Folder)
	}
}

func (s *Step) bindBuiltin(config function.Config, reference, inputAPIVersion string) {
	repository, version, _ := function.SplitImage(reference)
	if strings.HasSuffix(cmp.Or(repository, s.Function), "conditional-patch-and-transform") {
		f, failure := patchtransform.NewConditional(config)
		s.Builtin, s.function, s.Outline, s.Failure = PatchAndTransform, f, f.Outline(), failure
		return
	}
	known := identify(repository, inputAPIVersion, s.Function)
	if known.name == "" {
		s.Failure = function.Failf(function.Unavailable, s.Location, "the function %s is not built in", s.Function)
		return
	}
	// A fork shares the input's kind, but has releases and fields of its own.
	fork := !strings.HasSuffix(cmp.Or(repository, s.Function), known.name) && s.Function != known.shortName()
	if !fork {
		config.Version = version
	}
	config.Lenient = config.Before(known.strictFrom)
	s.Builtin, s.Version = known.name, config.Version
	s.bind(config)
	failure := s.Failure
	if failure == nil || failure.Kind != function.InvalidInput || failure.Subject == "" {
		return
	}
	switch {
	case fork:
		s.Failure = function.Failf(function.Unavailable, failure.Location, "%s is unknown to %s, so %s may be a fork of it", failure.Subject, known.name, s.Function)
	case config.After(known.release):
		s.Failure = function.Failf(function.Unavailable, failure.Location,
			"%s may be new in %s %s: the built-in function follows %s", failure.Subject, known.name, version, known.release)
	}
}

// identify knows a function by its package, else by its input, else by its name.
func identify(repository, inputAPIVersion, name string) builtin {
	group, _, _ := strings.Cut(inputAPIVersion, "/")
	for _, matches := range []func(builtin) bool{
		func(b builtin) bool { return strings.HasSuffix(repository, b.name) },
		func(b builtin) bool { return group == b.inputGroup },
		func(b builtin) bool {
			contradicted := repository != "" && group != ""
			return !contradicted && strings.HasSuffix(name, b.shortName())
		},
	} {
		for _, b := range builtins() {
			if matches(b) {
				return b
			}
		}
	}
	return builtin{}
}

func (s *Step) bind(config function.Config) {
	switch s.Builtin {
	case PatchAndTransform:
		s.function, s.Failure = patchtransform.New(config)
	case GoTemplating:
		s.function, s.Failure = gotemplating.New(config)
	case AutoReady:
		s.function, s.Failure = autoready.New(config)
	case EnvironmentConfigs:
		s.function, s.Failure = lookup.NewEnvironmentConfigs(config)
	case ExtraResources:
		s.function, s.Failure = lookup.NewExtraResources(config)
	case Sequencer:
		s.function, s.Failure = sequencer.New(config)
	case StatusTransformer:
		s.function = statustransformer.New(config)
	case CELFilter:
		s.function, s.Failure = celfilter.New(config)
	case KCL:
		s.function, s.Failure = kcl.New(config, s.worker)
	case Python:
		s.function, s.Failure = python.New(config, s.worker)
	}
	if outliner, ok := s.function.(interface{ Outline() function.Outline }); ok {
		s.Outline = outliner.Outline()
	}
}

// KCLSource returns what the program of a step in KCL is made of.
func (s *Step) KCLSource() (modules.Source, bool) {
	f, isKCL := s.function.(*kcl.Function)
	if !isKCL {
		return modules.Source{}, false
	}
	return f.Source(), true
}

// attribute returns a copy of a failure that names the step.
func (s *Step) attribute(failure *function.Failure) *function.Failure {
	if failure == nil {
		return nil
	}
	named := *failure
	named.Step = s.Name
	if named.Kind == function.Unavailable {
		named.Subject = s.Function
	}
	return &named
}
