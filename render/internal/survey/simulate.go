package survey

import (
	"context"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/cluster"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/inspect"
	"github.com/iac-advisor/iac-advisor/render/internal/manifest"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
	"github.com/iac-advisor/iac-advisor/render/internal/reconcile"
	"github.com/iac-advisor/iac-advisor/render/internal/redact"
	"github.com/iac-advisor/iac-advisor/render/internal/specimen"
	"github.com/iac-advisor/iac-advisor/render/internal/tracer"
	"github.com/iac-advisor/iac-advisor/render/internal/values"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// simulate returns the trials of an XR and of those nested in it, parents first.
func (s *survey) simulate(ctx context.Context, r *root) []*inspect.Trial {
	r.selection = s.cluster.Select(r.object.File(), r.object.Fields)
	if !s.refused[r.object] {
		r.composition = s.choose(r.selection, r.address)
	}
	if r.composition == nil {
		return nil
	}
	run := func(variant tracer.Variant) *reconcile.Node {
		simulation := s.newSimulation(variant, r.object, r.composition)
		simulation.Nested, simulation.Existing = s.nested, s.prior.existing
		return simulation.Run(ctx, r.composition.XR(r.address, withPlaceholders(r.object, simulation.Tracers), simulation.Tracers))
	}
	return s.trials(run(tracer.First), run(tracer.Second), r.object.Locate(nil))
}

func (s *survey) newSimulation(variant tracer.Variant, near *manifest.Object, c *cluster.Composition) *reconcile.Simulation {
	base := pipeline.Input{Seed: 1 + uint64(variant), Objects: s.cluster.Required(near.File(), c.Object.File())}
	return &reconcile.Simulation{Tracers: tracer.NewSet(variant), Base: base}
}

// nested returns the XR that a composed resource is, if it has a Composition to render it with.
func (s *survey) nested(parent *reconcile.Node, resource string, object function.Object) *reconcile.XR {
	from := s.cluster.CompositionOf(parent.XR).Object.File()
	if !s.cluster.IsComposite(from, object) {
		return nil
	}
	address := parent.NestedAddress(resource, object)
	if c := s.choose(s.cluster.Select(from, object), address); c != nil {
		return c.XR(address, object, parent.Tracers())
	}
	return nil
}

// withPlaceholders puts tracers where another tool is to fill in a string.
func withPlaceholders(o *manifest.Object, tracers *tracer.Set) function.Object {
	object := o.Fields
	for _, path := range o.Unknown {
		if placeholder := o.Text(path...); placeholder != "" {
			text := tracers.Text(tracer.Tracer{Origin: model.Origin{Kind: model.FromVariable, Address: placeholder}})
			object = values.With(object, path, text)
		}
	}
	return object
}

// madeUp simulates the XRs that a Composition's XRD allows. Those nested in them get their own.
func (s *survey) madeUp(ctx context.Context, c *cluster.Composition, examples []function.Object) []*inspect.Trial {
	unavailable := slices.ContainsFunc(c.Steps, func(step *pipeline.Step) bool { return step.Failure != nil })
	if c.Type == nil || unavailable {
		return nil
	}
	request := specimen.Request{Type: c.Type, Reads: c.Reads, Examples: examples, Labels: function.Get[function.Object](c.Object.Fields, "metadata", "labels")}
	if claim := c.Type.Definition.ClaimKind; claim != "" {
		request.Type = s.cluster.Type(c.Object.File(), c.Type.APIVersion, claim)
	}
	var trials []*inspect.Trial
	for _, made := range specimen.Make(request) {
		run := func(variant tracer.Variant) *reconcile.Node {
			simulation := s.newSimulation(variant, c.Object, c)
			return simulation.Run(ctx, c.XR(c.Type.Kind+"/"+specimen.Name, made.Object, simulation.Tracers))
		}
		// Only a schema judges a made-up XR's values, and only then must all unknown ones be found.
		node := run(tracer.First)
		twin := node
		if slices.ContainsFunc(node.Last().Resources, func(r pipeline.Composed) bool { return c.Kind(r.Object).Schema != nil }) {
			twin = run(tracer.Second)
		}
		t := s.trials(node, twin, c.XRD.Locate(model.Path{"metadata", "name"}))[0]
		t.Specimen, trials = made, append(trials, t)
		// The others are likely to run to the limit too, and it is a gap already.
		if t.Limit != "" || t.Failed != nil && t.Failed.Failure.Kind == function.Limit {
			break
		}
	}
	return trials
}

// trials joins two simulations of one XR, and lists the XRs in them, parents first.
func (s *survey) trials(node, twin *reconcile.Node, at model.Location) []*inspect.Trial {
	redactor := redact.New(node.Tracers())
	redactor.Learn(node.Object, "the XR")
	learn(redactor, node)
	return s.addTrials(nil, &inspect.Trial{Node: node, Location: at, Redactor: redactor}, twin)
}

// learn tells a Redactor of the Secrets that a simulation composed or was offered.
func learn(redactor *redact.Redactor, node *reconcile.Node) {
	for _, r := range node.Last().Resources {
		if r.Object["kind"] == "Secret" {
			redactor.Learn(r.Object, "the Secret "+r.Name)
		}
		if child := node.Children[r.Name]; child != nil {
			learn(redactor, child)
		}
	}
	for _, secret := range node.Required[[2]string{"v1", "Secret"}] {
		redactor.Learn(secret, "the Secret "+function.Get[string](secret, "metadata", "name"))
	}
}

func (s *survey) addTrials(trials []*inspect.Trial, t *inspect.Trial, twin *reconcile.Node) []*inspect.Trial {
	t.Doubtful = t.Invalid || t.Tracers().Within(t.Object["spec"])
	redactAll(t, twin)
	trials = append(trials, t)
	for _, r := range t.Last().Resources {
		child := t.Children[r.Name]
		if child == nil {
			continue
		}
		nested := &inspect.Trial{Node: child, Location: r.Origin.Source.Location, Redactor: t.Redactor, Holder: t.AddressOf(r.Name)}
		if known := s.cluster.CompositionOf(child.XR).Type; known != nil && known.Kind == r.Object["kind"] {
			nested.Invalid = t.Invalid || len(known.Validate(r.Object, t.Redacted[r.Name].UnknownPaths())) > 0
		}
		childTwin := child
		if twin.Children[r.Name] != nil {
			childTwin = twin.Children[r.Name]
		}
		trials = s.addTrials(trials, nested, childTwin)
	}
	return trials
}

func redactAll(t *inspect.Trial, twin *reconcile.Node) {
	twins := map[string]function.Object{}
	for _, r := range twin.Last().Resources {
		twins[r.Name] = r.Object
	}
	origin := model.Origin{Kind: model.FromResource, Address: t.Address, Attribute: "status"}
	t.Redacted = make(map[string]redact.Result, len(twins))
	for _, r := range t.Last().Resources {
		t.Redacted[r.Name] = t.Redactor.Object(redact.Subject{
			Object: r.Object, Twin: twins[r.Name], Origin: origin, Entry: catalog.Lookup(model.Crossplane, t.Composition.Kind(r.Object).Type()),
			// The field is missing from what the simulation made up, and not from the real thing.
			Doubted: func(path model.Path, text string) bool {
				return strings.Contains(text, inspect.NoValue) && (!t.Settled() || !t.Composition.Reads.Exact(r.Origin.Source.Locate(path), true))
			},
		})
	}
	if status := t.Last().Desired.Object["status"]; status != nil {
		t.Status = t.Redactor.Object(redact.Subject{Object: function.Object{"status": status}, Origin: origin})
	}
}
