package behavior

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/check/redact"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/synthetic"
)

// A SimulatedXR is the simulation of one XR: one of the repository's, one nested in it, or a synthetic one.
type SimulatedXR struct {
	*simulate.Node
	// Synthetic is nil for a real XR.
	Synthetic *synthetic.XR
	// Location is where the XR, the resource that it is nested as, or else the XRD is written.
	Location model.Location
	// Holder is the address of the resource that a nested XR is.
	Holder string
	// Invalid says that a nested XR breaks its XRD. Doubtful says that it does, that its spec holds
	// tracers or that its parent lacks a required object, so that the Composition is not at fault if it fails.
	Invalid, Doubtful bool
	// Sample says that the XR, or the one that it is nested in, is an example that nobody applies as it is.
	Sample bool

	Redactor *redact.Redactor
	// Redacted holds the resources of the last pass by name, and Status the XR's status.
	Redacted map[string]redact.Result
	Status   redact.Result

	// waits holds, for each resource, those that its creation waits for.
	waits map[string][]string
}

// Dependencies returns, for each resource, those that it waits for or that a Usage ties it to.
func (x *SimulatedXR) Dependencies() map[string][]string {
	dependencies := kinds.UsageDependencies(x.objects())
	for name, awaited := range x.waits {
		dependencies[name] = append(dependencies[name], awaited...)
	}
	return dependencies
}

func (x *SimulatedXR) objects() map[string]function.Object {
	objects := make(map[string]function.Object, len(x.Last().Resources))
	for _, r := range x.Last().Resources {
		objects[r.Name] = r.Object
	}
	return objects
}

func (x *SimulatedXR) shape() string {
	var shape strings.Builder
	fmt.Fprint(&shape, x.Settled(), x.Failed == nil, x.Limit, x.Doubtful, len(x.Last().Trace.Calls), x.Last().Desired.Ready)
	for _, r := range x.Last().Resources {
		named := function.Text(r.Written, "metadata", "name") != ""
		fmt.Fprint(&shape, "\n", r.Name, r.Object["kind"], x.Waves[r.Name], r.Ready, r.Origin.Source.Location.Line, named, externalName(r.Object) != "")
	}
	return shape.String()
}

// label names the XR in a sentence.
func (x *SimulatedXR) label() string {
	if x.Synthetic == nil {
		return x.Address
	}
	return "an XR with " + x.Synthetic.Description
}

// spec returns a synthetic XR's spec, short enough for a message.
func (x *SimulatedXR) spec() string {
	const limit = 400
	if x.Synthetic == nil {
		return ""
	}
	redacted := x.Redactor.Object(redact.Subject{Object: x.Synthetic.Object})
	text, _ := json.Marshal(redacted.Inputs["spec"])
	if len(text) > limit {
		return strings.ToValidUTF8(string(text[:limit]), "") + "..."
	}
	return string(text)
}

func has(output *run.Output, name string) bool {
	_, found := output.Resource(name)
	return found
}

// created returns a resource as the pass rendered it in which it first appeared.
func created(n *simulate.Node, name string) run.Composed {
	r, _ := n.Passes[n.Waves[name]-1].Resource(name)
	return r
}
