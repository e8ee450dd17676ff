package check

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
	"github.com/iac-advisor/iac-advisor/render/internal/check/behavior"
	"github.com/iac-advisor/iac-advisor/render/internal/check/redact"
	"github.com/iac-advisor/iac-advisor/render/internal/check/validate"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/synthetic"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
	"github.com/iac-advisor/iac-advisor/schemas"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// syntheticAtOnce lets one Composition use several cores. It is low, since all of a batch may run to a limit.
const syntheticAtOnce = 4

// simulate returns the simulations of an XR and of those nested in it, parents first.
func (b *builder) simulate(ctx context.Context, r *root) []*behavior.SimulatedXR {
	r.selection = b.cluster.Select(r.object.File(), r.object.Fields)
	if !b.refused[r.object] {
		r.composition = b.choose(r.selection, r.address)
	}
	if r.composition == nil {
		return nil
	}
	start, skip := time.Now(), b.cluster.Overruns.Skip(r.composition)
	simulateWith := func(variant tracer.Variant) *simulate.Node {
		simulation := b.newTreeSimulation(variant, r.object.File(), r.composition)
		simulation.Skip = skip
		return simulation.Run(ctx, r.composition.XR(r.address, withPlaceholders(r.object, simulation.Tracers), simulation.Tracers))
	}
	xrs := b.flatten(simulateWith(tracer.First), simulateWith(tracer.Second), r.object.Locate(nil))
	if skip == "" && slices.ContainsFunc(xrs, hitLimit) {
		b.cluster.Overruns.Add(r.composition, time.Since(start))
	}
	return xrs
}

// newSimulation takes the file of the XR, or one that stands for it.
func (b *builder) newSimulation(variant tracer.Variant, file string, c *simulate.Composition) *simulate.Simulation {
	base := run.Input{Seed: 1 + uint64(variant), Objects: b.cluster.Required(file, c.Object.File())}
	return &simulate.Simulation{Tracers: tracer.NewSet(variant), Base: base, FillEnvironment: true}
}

// newTreeSimulation also follows nested XRs, and starts from what the base composed.
func (b *builder) newTreeSimulation(variant tracer.Variant, file string, c *simulate.Composition) *simulate.Simulation {
	simulation := b.newSimulation(variant, file, c)
	simulation.Nested = b.nested
	simulation.Existing = b.prior.existing
	return simulation
}

// simulateAgain simulates a real XR on other steps.
func (b *builder) simulateAgain(ctx context.Context, x *behavior.SimulatedXR, c *simulate.Composition) *behavior.SimulatedXR {
	xr := *x.XR
	xr.Composition = c
	first := b.newSimulation(tracer.First, x.Location.File, c)
	// The XR may hold some of them.
	first.Tracers = x.Tracers()
	second := b.newSimulation(tracer.Second, x.Location.File, c)
	again := &behavior.SimulatedXR{Node: first.Run(ctx, &xr), Location: x.Location, Invalid: x.Invalid, Sample: x.Sample, Redactor: x.Redactor}
	learn(again.Redactor, again.Node)
	return b.appendXRs(nil, again, second.Run(ctx, &xr))[0]
}

// nested returns the XR that a composed resource is, if it has a Composition to render it with.
func (b *builder) nested(parent *simulate.Node, resource string, object function.Object) *simulate.XR {
	from := parent.Composition.Object.File()
	if !b.cluster.IsComposite(from, object) {
		return nil
	}
	address := parent.NestedAddress(resource, object)
	if c := b.choose(b.cluster.Select(from, object), address); c != nil {
		return c.XR(address, object, parent.Tracers())
	}
	return nil
}

// withPlaceholders puts tracers where another tool is to fill in a string.
func withPlaceholders(o *load.Object, tracers *tracer.Set) function.Object {
	object := o.Fields
	for _, path := range o.Unknown {
		if placeholder := o.Text(path...); placeholder != "" {
			text := tracers.Text(tracer.Tracer{Origin: model.Origin{Kind: model.FromVariable, Address: placeholder}})
			object = function.WithPath(object, path, text)
		}
	}
	return object
}

// simulateSynthetic simulates the XRs that a Composition's XRD allows. Those nested in them get their own.
func (b *builder) simulateSynthetic(ctx context.Context, c *simulate.Composition, examples []function.Object) []*behavior.SimulatedXR {
	unavailable := slices.ContainsFunc(c.Steps, func(step *run.Step) bool { return step.Failure != nil })
	if c.Type == nil || unavailable {
		return nil
	}
	var xrs []*behavior.SimulatedXR
	var repeats validate.Repeats
	for batch := range slices.Chunk(synthetic.XRs(syntheticRequest(c, examples)), syntheticAtOnce) {
		simulated := make([]*behavior.SimulatedXR, len(batch))
		parallel.Times(len(batch), func(i int) { simulated[i] = b.simulateGenerated(ctx, c, batch[i], &repeats) })
		for _, x := range simulated {
			xrs = append(xrs, x)
			// The others are likely to run to the limit too, and it is a gap already.
			if hitLimit(x) {
				return xrs
			}
		}
	}
	return xrs
}

func (b *builder) simulateGenerated(ctx context.Context, c *simulate.Composition, generated *synthetic.XR, repeats *validate.Repeats) *behavior.SimulatedXR {
	start, skip := time.Now(), b.cluster.Overruns.Skip(c)
	if skip == simulate.Skipped {
		// It costs one more overrun at most.
		skip = ""
	}
	simulateWith := func(variant tracer.Variant) *simulate.Node {
		simulation := b.newSimulation(variant, c.Object.File(), c)
		simulation.Skip = skip
		return simulation.Run(ctx, c.XR(c.Type.Kind+"/"+synthetic.Name, generated.Object, simulation.Tracers))
	}
	// Only a schema judges a synthetic XR's values, and only if it objects must all unknown ones be found.
	node := simulateWith(tracer.First)
	second := node
	if slices.ContainsFunc(node.Last().Resources, func(r run.Composed) bool { return b.breaksSchema(c, r, repeats) }) {
		second = simulateWith(tracer.Second)
	}
	x := b.flatten(node, second, c.XRD.Locate(model.Path{"metadata", "name"}))[0]
	x.Synthetic = generated
	if skip == "" && hitLimit(x) {
		b.cluster.Overruns.Add(c, time.Since(start))
	}
	return x
}

func (b *builder) breaksSchema(c *simulate.Composition, r run.Composed, repeats *validate.Repeats) bool {
	rendered := validate.Rendered{Address: r.Name, Object: r.Object, Source: r.Origin.Source, Composition: c.Object}
	return c.Kind(r.Object).Schema != nil && len(repeats.Composed(b.cluster.Environment, rendered).Facts) > 0
}

// syntheticRequest asks for claims if the Composition's XRD offers them.
func syntheticRequest(c *simulate.Composition, examples []function.Object) synthetic.Request {
	request := synthetic.Request{Type: c.Type, Reads: c.Reads, Examples: examples, Labels: function.Get[function.Object](c.Object.Fields, "metadata", "labels")}
	if claim := c.Type.Definition.ClaimKind; claim != "" {
		_, version := schemas.SplitAPIVersion(c.Type.APIVersion)
		request.Type = c.Type.Definition.Type(version, claim)
	}
	return request
}

// flatten joins two simulations of one XR, and lists the XRs in them, parents first.
func (b *builder) flatten(node, second *simulate.Node, at model.Location) []*behavior.SimulatedXR {
	redactor := redact.New(node.Tracers())
	redactor.Learn(node.Object, "the XR")
	learn(redactor, node)
	return b.appendXRs(nil, &behavior.SimulatedXR{Node: node, Location: at, Redactor: redactor}, second)
}

// learn tells a Redactor of the Secrets that a simulation composed or was offered.
func learn(redactor *redact.Redactor, node *simulate.Node) {
	for _, r := range node.Last().Resources {
		if r.Object["kind"] == "Secret" {
			redactor.Learn(r.Object, "the Secret "+r.Name)
		}
		if child := node.Children[r.Name]; child != nil {
			learn(redactor, child)
		}
	}
	for _, secret := range node.Required[[2]string{"v1", "Secret"}] {
		redactor.Learn(secret, "the Secret "+function.Text(secret, "metadata", "name"))
	}
}

func (b *builder) appendXRs(xrs []*behavior.SimulatedXR, x *behavior.SimulatedXR, second *simulate.Node) []*behavior.SimulatedXR {
	x.Doubtful = x.Invalid || x.Tracers().Within(x.Object["spec"]) || x.Parent != nil && len(x.Parent.Last().Missing) > 0
	redactAll(x, second)
	xrs = append(xrs, x)
	for _, r := range x.Last().Resources {
		child := x.Children[r.Name]
		if child == nil {
			continue
		}
		nested := &behavior.SimulatedXR{Node: child, Location: r.Origin.Source.Location, Redactor: x.Redactor, Holder: x.AddressOf(r.Name)}
		if known := child.Composition.Type; known != nil && known.Kind == r.Object["kind"] {
			nested.Invalid = x.Invalid || len(known.Validate(r.Object, x.Redacted[r.Name].UnknownPaths())) > 0
		}
		secondChild := child
		if second.Children[r.Name] != nil {
			secondChild = second.Children[r.Name]
		}
		xrs = b.appendXRs(xrs, nested, secondChild)
	}
	return xrs
}

func redactAll(x *behavior.SimulatedXR, second *simulate.Node) {
	secondObjects := map[string]function.Object{}
	for _, r := range second.Last().Resources {
		secondObjects[r.Name] = r.Object
	}
	origin := model.Origin{Kind: model.FromResource, Address: x.Address, Attribute: "status"}
	x.Redacted = make(map[string]redact.Result, len(secondObjects))
	for _, r := range x.Last().Resources {
		x.Redacted[r.Name] = x.Redactor.Object(redact.Subject{
			Object: r.Object, Second: secondObjects[r.Name], Origin: origin, Entry: catalog.Lookup(model.Crossplane, x.Composition.Kind(r.Object).Type()),
			// The field is missing from what the simulation supplied, and not from the real thing.
			Doubted: func(path model.Path, text string) bool {
				return strings.Contains(text, behavior.NoValue) && (!x.Settled() || !x.Composition.Reads.Exact(r.Origin.Source.Locate(path), true))
			},
		})
	}
	if status := x.Last().Desired.Object["status"]; status != nil {
		x.Status = x.Redactor.Object(redact.Subject{Object: function.Object{"status": status}, Origin: origin})
	}
}
