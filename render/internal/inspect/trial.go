package inspect

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
	"github.com/iac-advisor/iac-advisor/render/internal/reconcile"
	"github.com/iac-advisor/iac-advisor/render/internal/redact"
	"github.com/iac-advisor/iac-advisor/render/internal/specimen"
	"github.com/iac-advisor/iac-advisor/render/internal/usage"
)

// A Trial is the simulation of one XR: one of the repository's, one nested in it, or a made-up one.
type Trial struct {
	*reconcile.Node
	// Specimen is nil unless the XR is made up.
	Specimen *specimen.Specimen
	// Location is where the XR, the resource that it is nested as, or else the XRD is written.
	Location model.Location
	// Holder is the address of the resource that a nested XR is.
	Holder string
	// Invalid says that a nested XR breaks its XRD. Doubtful says that it does, or that its spec
	// holds tracers, so that the Composition is not to blame if it fails.
	Invalid, Doubtful bool

	Redactor *redact.Redactor
	// Redacted holds the resources of the last pass by name, and Status the XR's status.
	Redacted map[string]redact.Result
	Status   redact.Result

	// waits holds, for each resource, those that its creation waits for.
	waits map[string][]string
}

// Dependencies returns, for each resource, those that it waits for or that a Usage ties it to.
func (t *Trial) Dependencies() map[string][]string {
	dependencies := usage.Dependencies(t.objects())
	for name, awaited := range t.waits {
		dependencies[name] = append(dependencies[name], awaited...)
	}
	return dependencies
}

func (t *Trial) objects() map[string]function.Object {
	objects := make(map[string]function.Object, len(t.Last().Resources))
	for _, r := range t.Last().Resources {
		objects[r.Name] = r.Object
	}
	return objects
}

func (t *Trial) shape() string {
	var shape strings.Builder
	fmt.Fprint(&shape, t.Settled(), t.Failed == nil, t.Limit, t.Doubtful, len(t.Last().Trace.Calls), t.Last().Desired.Ready)
	for _, r := range t.Last().Resources {
		named := function.Get[string](r.Written, "metadata", "name") != ""
		fmt.Fprint(&shape, "\n", r.Name, r.Object["kind"], t.Waves[r.Name], r.Ready, r.Origin.Source.Location.Line, named, externalName(r.Object) != "")
	}
	return shape.String()
}

// label names the XR in a sentence.
func (t *Trial) label() string {
	if t.Specimen == nil {
		return t.Address
	}
	return "an XR with " + t.Specimen.Description
}

// spec returns a made-up XR's spec, short enough for a message.
func (t *Trial) spec() string {
	const limit = 400
	if t.Specimen == nil {
		return ""
	}
	redacted := t.Redactor.Object(redact.Subject{Object: t.Specimen.Object})
	text, _ := json.Marshal(redacted.Inputs["spec"])
	if len(text) > limit {
		return strings.ToValidUTF8(string(text[:limit]), "") + "..."
	}
	return string(text)
}

// find returns a resource of a pass.
func find(output *pipeline.Output, name string) (pipeline.Composed, bool) {
	index, found := slices.BinarySearchFunc(output.Resources, name, func(r pipeline.Composed, name string) int {
		return strings.Compare(r.Name, name)
	})
	if !found {
		return pipeline.Composed{}, false
	}
	return output.Resources[index], true
}

func has(output *pipeline.Output, name string) bool {
	_, found := find(output, name)
	return found
}

// created returns a resource as the pass rendered it in which it first appeared.
func created(n *reconcile.Node, name string) pipeline.Composed {
	r, _ := find(n.Passes[n.Waves[name]-1], name)
	return r
}
