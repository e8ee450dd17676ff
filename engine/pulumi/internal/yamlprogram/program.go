// Package yamlprogram runs Pulumi YAML programs in process, with no plugin.
package yamlprogram

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

type program struct {
	project *project.Project
	doc     *yamldoc.Doc
}

// Prepare reads a project's program: Main.yaml if there is one, and else the project file itself.
func Prepare(p *project.Project) (language.Program, *language.Failure) {
	if p.Option("compiler") != "" {
		return nil, &language.Failure{Cause: language.Unsupported, Message: "the embedded engine does not run the compiler that generates this program"}
	}
	for _, name := range []string{path.Join(p.Main, "Main.json"), path.Join(p.Main, "Main.yaml"), path.Join(p.Main, "Pulumi.yaml"), p.Main} {
		if !p.Tree.Has(name) || name == p.Doc.File() {
			continue
		}
		doc, err := project.ReadDoc(p.Tree, name)
		if err != nil {
			return nil, failureOf(err, language.Syntax)
		}
		p.Declarations = append(p.Declarations, doc)
		return &program{p, doc}, nil
	}
	return &program{p, p.Doc}, nil
}

func (*program) Close() {}

// Run goes on after a fault, so that the rest of the program is still checked.
func (p *program) Run(ctx context.Context, settings monitor.Settings) *language.Outcome {
	e := newEvaluator(ctx, p, monitor.New(settings))
	e.evaluateResources()
	e.export()
	outcome := &language.Outcome{Reads: e.monitor.Close()}
	outcome.Record = e.monitor.Record()
	p.project.Tree.NoteRead(outcome.Reads...)
	if e.fault != nil {
		outcome.Failure = failureOf(e.fault, language.Crash)
		outcome.Failure.UntrackedFile = e.untrackedFile
	}
	return outcome
}

func failureOf(err error, cause language.Cause) *language.Failure {
	if fault, ok := errors.AsType[*yamldoc.Error](err); ok {
		return &language.Failure{Cause: cause, Message: fault.Message, Output: fault.Message, Location: fault.Location, Trace: []model.Location{fault.Location}}
	}
	return &language.Failure{Message: err.Error()}
}

func newEvaluator(ctx context.Context, p *program, m *monitor.Monitor) *evaluator {
	return &evaluator{
		program: p, monitor: m, symbols: map[string]*symbol{}, packages: map[string]project.Package{}, budget: maxValues,
		construct:   func(r *monitor.Registration) error { return m.Construct(ctx, r) },
		isComponent: func(r *monitor.Registration) bool { return m.IsComponent(ctx, r.Type, r.Version) },
	}
}

func (e *evaluator) evaluateResources() {
	e.findDefaultProviders()
	for _, section := range []string{"variables", "resources"} {
		for _, name := range e.names(section) {
			e.symbol(name, model.Path{section, name})
		}
	}
}

func (e *evaluator) export() {
	exports, sources := map[string]any{}, map[string]model.Source{}
	for _, name := range e.names("outputs") {
		at := model.Path{"outputs", name}
		exports[name] = e.valueAt(at)
		sources[name] = model.Source{Location: e.doc.Locate(at), Field: func(field model.Path) model.Location {
			return e.doc.Locate(at.Child(field[1:]...))
		}}
	}
	e.monitor.Export(exports, sources)
}

// mapping returns what is written at a path, or nil if that is no mapping.
func (p *program) mapping(steps ...any) map[string]any {
	written, _ := model.Path(steps).In(p.doc.Value)
	object, _ := written.(map[string]any)
	return object
}

// names lists the keys of a mapping of the program.
func (e *evaluator) names(steps ...any) []string {
	written, _ := model.Path(steps).In(e.doc.Value)
	object, isMapping := written.(map[string]any)
	if !isMapping && written != nil {
		e.fail(steps, "%v must be a mapping", steps[len(steps)-1])
	}
	return slices.Sorted(maps.Keys(object))
}
