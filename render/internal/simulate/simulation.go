// Package simulate simulates Crossplane's reconcile loop: it renders an XR, lets all that was
// rendered come to exist and be healthy, and renders again until nothing changes. Its
// Cluster chooses each XR's Composition.
package simulate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"reflect"
	"strings"

	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// The limits. The last two are for one XR with all that is nested in it.
const (
	maxPasses  = 100
	maxDepth   = 16
	maxApplied = 5_000
	maxRenders = 200_000
)

// A Composition is one that is ready to be simulated.
type Composition struct {
	*run.Composition
	// Object is nil under the render command. Type is that of its XRs, and XRD is the object that
	// defines it. Both may be nil.
	Object *load.Object
	Type   *schemas.Type
	XRD    *load.Object
	Reads  *static.Reads
	// Kind describes the kind of an object that the Composition composes or requires.
	Kind func(object function.Object) *kinds.Kind
}

// Before returns the Composition without the step at an index and those after it. What they read stays.
func (c *Composition) Before(index int) *Composition {
	earlier := *c
	earlier.Composition = c.Composition.Before(index)
	return &earlier
}

// An XR is a composite resource with the Composition that was selected for it.
type XR struct {
	// Address starts the addresses of its composed resources.
	Address string
	// Object has its defaults filled in.
	Object      function.Object
	Legacy      bool
	Composition *Composition
}

// AddressOf returns the address of one of the XR's composed resources.
func (x *XR) AddressOf(resource string) string { return x.Address + "/" + resource }

// A Simulation runs one XR, and those nested in it.
type Simulation struct {
	Tracers *tracer.Set
	// Base holds what all passes share, such as the context, the seed and the objects that exist
	// outside the simulation.
	Base run.Input
	// Nested returns the XR that a composed resource is, or nil. It may be nil itself.
	Nested func(parent *Node, resource string, object function.Object) *XR
	// Existing returns the resources that an XR had composed before the simulation, by name, with
	// nil for the values that are not known and "" for a name that was generated. It may be nil.
	Existing func(xr *XR) map[string]function.Object
	// RenderedNames keeps the uids of XRs and the generated names as one pass makes them, for output
	// that is read beside the real renderer's. Otherwise they are tracers.
	RenderedNames bool
	// FillEnvironment lets tracers stand in for the data of an EnvironmentConfig that is absent.
	FillEnvironment bool
	// Skip, unless it is "", is the Limit that ends the simulation before its first pass.
	Skip string

	// renders counts all the resources of all passes, and live those that exist.
	renders, live int
}

// A Node is one XR at the end of its simulation.
type Node struct {
	*XR
	Parent *Node
	// Passes are those that succeeded, in order. Failed is the one after them, if it failed.
	Passes []*run.Output
	Failed *run.Output
	// Limit says why the simulation stopped short of a fixed point, if nothing failed.
	Limit string
	// Exceeded is a failure on a limit in any of its renders or reruns, or nil.
	Exceeded *function.Failure
	// Start is the XR as the first pass saw it, and State is what the last of Passes left behind.
	Start function.Object
	State State
	// Waves holds the pass, from 1, in which each resource first appeared.
	Waves    map[string]int
	Children map[string]*Node
	// GeneratedName holds the resources whose names Crossplane chose.
	GeneratedName map[string]bool
	// Required are the objects from outside that the functions were offered.
	Required map[[2]string][]function.Object

	simulation *Simulation
	existing   map[string]function.Object
	applied    map[string]function.Object
}

// A State is what a pass starts from.
type State struct {
	XR       function.Object
	Details  map[string][]byte
	Observed map[string]function.Resource
}

// With returns the state with one resource observed differently.
func (s State) With(name string, resource function.Resource) State {
	observed := make(map[string]function.Resource, len(s.Observed)+1)
	maps.Copy(observed, s.Observed)
	observed[name] = resource
	return State{XR: s.XR, Details: s.Details, Observed: observed}
}

// Run reconciles an XR until nothing changes, a pass fails or a limit is reached. A nested XR is
// observed with the status that its own simulation ends with, and always as ready, so that its
// faults show on it alone.
func (s *Simulation) Run(ctx context.Context, xr *XR) *Node { return s.run(ctx, xr, nil) }

func (s *Simulation) run(ctx context.Context, xr *XR, parent *Node) *Node {
	n := &Node{
		XR: xr, Parent: parent, simulation: s, Waves: map[string]int{}, Children: map[string]*Node{},
		Required: map[[2]string][]function.Object{}, applied: map[string]function.Object{}, GeneratedName: map[string]bool{},
	}
	n.Start = withMetadata(xr.Object, "uid", s.Tracers.UID(xr.Address))
	if s.RenderedNames {
		n.Start = xr.Object
	}
	n.State.XR = n.Start
	if s.Existing != nil {
		n.existing = maps.Clone(s.Existing(xr))
	}
	for n.Limit = n.nestingLimit(); n.Limit == ""; n.Limit = n.workLimit(ctx) {
		output := n.Render(ctx, n.State)
		if output.Failure != nil {
			n.Failed = output
			break
		}
		n.Passes = append(n.Passes, output)
		s.renders += 1 + len(output.Resources)
		if !n.apply(ctx, output) && !n.restoreExisting() {
			break
		}
	}
	return n
}

// Last returns the last pass that succeeded. If none did, it is empty.
func (n *Node) Last() *run.Output {
	if len(n.Passes) == 0 {
		return &run.Output{}
	}
	return n.Passes[len(n.Passes)-1]
}

// Settled reports whether the XR reached a fixed point, with all that its functions required.
func (n *Node) Settled() bool { return n.Failed == nil && n.Limit == "" && len(n.Last().Missing) == 0 }

// NestedAddress returns the address of an XR that is one of the node's resources. A name that only
// a control plane would know gives way to the parent's, with the composition resource name.
func (n *Node) NestedAddress(resource string, object function.Object) string {
	own, file, inCopy := strings.Cut(n.Address, "@")
	name := function.Text(object, "metadata", "name")
	if name == "" || n.Tracers().Within(name) {
		name = path.Base(own) + "." + n.Tracers().Hide(resource)
	}
	address := path.Join(function.Text(object, "kind"), function.Text(object, "metadata", "namespace"), name)
	if inCopy {
		return address + "@" + file
	}
	return address
}

// Tracers returns those that the simulation handed out.
func (n *Node) Tracers() *tracer.Set { return n.simulation.Tracers }

// Render makes one pass from a state.
func (n *Node) Render(ctx context.Context, state State) *run.Output {
	return n.render(ctx, n.input(state))
}

func (n *Node) render(ctx context.Context, input run.Input) *run.Output {
	output := n.Composition.Run(ctx, input)
	if output.Failure != nil && output.Failure.Kind == function.Limit {
		n.Exceeded = output.Failure
	}
	return output
}

// RenderFrom makes passes from a state in which no composed resource changes, until the XR's status
// has carried all that it can from one pass to the next. It returns the last.
func (n *Node) RenderFrom(ctx context.Context, state State) *run.Output {
	const relays = 3
	for pass := 1; ; pass++ {
		output := n.Render(ctx, state)
		next := State{XR: output.XR, Details: output.Desired.ConnectionDetails, Observed: state.Observed}
		if output.Failure != nil || pass == relays || !n.seesChange(state, next) {
			return output
		}
		state = next
	}
}

// RenderLater makes the last pass again, with other random values and at another time.
func (n *Node) RenderLater(ctx context.Context) *run.Output {
	input := n.input(n.State)
	input.Seed += 2
	return n.render(ctx, input)
}

// RenderReversed makes the last pass again, with the keys of maps in another order.
func (n *Node) RenderReversed(ctx context.Context) *run.Output {
	input := n.input(n.State)
	input.ReverseMaps = true
	return n.render(ctx, input)
}

func (n *Node) input(state State) run.Input {
	input := n.simulation.Base
	input.XR = state.XR
	input.LegacyXR = n.Legacy
	input.ConnectionDetails = state.Details
	input.Observed = state.Observed
	input.Objects = func(apiVersion, kind string) []function.Object { return n.objects(state, apiVersion, kind) }
	if n.simulation.FillEnvironment {
		input.UnknownEnvironment = n.unknownEnvironment
	}
	return input
}

func (n *Node) nestingLimit() string {
	if n.simulation.Skip != "" {
		return n.simulation.Skip
	}
	depth := 0
	for outer := n.Parent; outer != nil; outer = outer.Parent {
		depth++
		if outer.Composition == n.Composition && reflect.DeepEqual(outer.Object["spec"], n.Object["spec"]) && depth > 1 {
			return "it is nested in an XR with the same spec, so the nesting may never end"
		}
	}
	if depth > maxDepth {
		return fmt.Sprintf("XRs nest deeper than the limit of %d levels", maxDepth)
	}
	return n.sizeLimit()
}

func (n *Node) workLimit(ctx context.Context) string {
	switch {
	case ctx.Err() != nil:
		return "the run was stopped"
	case len(n.Passes) >= maxPasses:
		return fmt.Sprintf("its resources were still changing at the limit of %d passes", maxPasses)
	}
	return n.sizeLimit()
}

func (n *Node) sizeLimit() string {
	switch {
	case n.simulation.live > maxApplied:
		return fmt.Sprintf("its tree of XRs has more than the limit of %d resources", maxApplied)
	case n.simulation.renders > maxRenders:
		return fmt.Sprintf("its tree of XRs took more than the limit of %d renders of a resource", maxRenders)
	}
	return ""
}

// Rerun simulates another XR on the same Composition, with other tracers and other random values,
// and without the XRs nested in it.
func (n *Node) Rerun(ctx context.Context, object function.Object) *Node {
	other := &Simulation{Tracers: tracer.NewSet(tracer.Second), Base: n.simulation.Base}
	other.Base.Seed++
	rerun := other.Run(ctx, &XR{Address: n.Address, Object: object, Legacy: n.Legacy, Composition: n.Composition})
	n.Exceeded = cmp.Or(n.Exceeded, rerun.Exceeded)
	return rerun
}
