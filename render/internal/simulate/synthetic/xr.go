// Package synthetic generates XRs that an XRD allows, to try a Composition on more than the XRs that
// the repository happens to hold. It also generates strings that match a pattern.
package synthetic

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// The limits, for one Composition.
const (
	maxXRs   = 120
	maxDepth = 12
	// many is the length of the longest list.
	many = 3
)

// Name is the name of every synthetic XR. It can reach a resource's address, and so a fingerprint.
const Name = "made-up"

// An XR is a synthetic one.
type XR struct {
	Object function.Object
	// Description completes "an XR with".
	Description string
	// Full says that every field is set.
	Full bool
	// Base is the XR that this one varies, and Value is what it gives the one field.
	Base  *XR
	Value any

	free *freeValues
}

// Arbitrary reports whether a value is, or holds, one that the XRD left open. A real XR would have
// a more sensible one.
func (xr *XR) Arbitrary(value any) bool {
	if text, ok := value.(string); ok {
		text = strings.ToLower(text)
		return slices.ContainsFunc(xr.free.texts, func(free string) bool { return strings.Contains(text, free) })
	}
	if object, ok := value.(function.Object); ok {
		return len(object) == 0 && xr.free.objects
	}
	number, ok := value.(int64)
	return ok && slices.Contains(xr.free.numbers, number)
}

// A Request asks for the XRs of one Composition.
type Request struct {
	Type *schemas.Type
	// Labels are the Composition's, and Reads what it reads.
	Labels function.Object
	Reads  *static.Reads
	// Examples are real XRs. Their values serve where the XRD leaves the choice open.
	Examples []function.Object
	// Thorough also varies the strings and numbers that the XRD leaves open, within twice the limit.
	Thorough bool
}

// XRs returns valid XRs: one with the required fields only, one with every field, and variations
// of both for each enum value, each boolean and lists of none, one and many, as far as the
// Composition reads those fields.
func XRs(request Request) []*XR {
	_, version := schemas.SplitAPIVersion(request.Type.APIVersion)
	declared := request.Type.Definition.Declared(version)
	if declared == nil {
		return nil
	}
	g := &generator{Request: request, free: &freeValues{}, tried: map[string]bool{}, spec: declared.Properties["spec"]}
	if g.spec == nil {
		g.spec = &schemas.Schema{Type: "object"}
	}
	spec := model.Path{"spec"}
	g.add(&XR{Description: "only the required fields"}, g.build(spec, g.spec, false))
	g.add(&XR{Description: "every field set", Full: true}, g.build(spec, g.spec, true))
	for _, example := range request.Examples {
		// Rules that tie fields together can refuse both.
		if len(g.xrs) == 0 {
			g.add(&XR{Description: "the fields of one in the repository"}, example["spec"])
		}
	}
	variations := g.variations(spec, g.spec)
	bases := slices.Clone(g.xrs)
	if request.Thorough {
		// A condition that needs several fields holds only for the full one, so the limit must not cut it off.
		slices.Reverse(bases)
	}
	for _, base := range bases {
		for _, v := range variations {
			description := fmt.Sprintf("%s and %s", base.Description, v.description)
			g.add(&XR{Description: description, Full: base.Full, Base: base, Value: v.value}, g.vary(base.Object["spec"], spec, g.spec, v))
		}
	}
	return g.xrs
}

type generator struct {
	Request
	spec *schemas.Schema
	free *freeValues
	xrs  []*XR
	// tried holds the XRs so far, as the API server would store them.
	tried map[string]bool
}

func (g *generator) add(xr *XR, spec any) {
	if len(g.xrs) >= maxXRs && !g.Thorough || len(g.xrs) >= 2*maxXRs {
		return
	}
	metadata := function.Object{"name": Name}
	if g.Type.Scope == schemas.Namespaced {
		metadata["namespace"] = "default"
	}
	xr.Object = function.Object{"apiVersion": g.Type.APIVersion, "kind": g.Type.Kind, "metadata": metadata, "spec": spec}
	xr.free = g.free
	xr.Object = g.withUndeclared(xr.Object)
	stored, _ := json.Marshal(g.Type.Default(xr.Object))
	if g.tried[string(stored)] {
		return
	}
	g.tried[string(stored)] = true
	if len(g.Type.Validate(xr.Object, nil)) == 0 {
		g.xrs = append(g.xrs, xr)
	}
}
