// Package specimen makes up XRs that an XRD allows, to try a Composition on more than the XRs that
// the repository happens to hold.
package specimen

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/reads"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// The limits, for one Composition.
const (
	maxSpecimens = 120
	maxDepth     = 12
	// many is the length of the longest list.
	many = 3
)

// Name is the name of every made-up XR.
const Name = "made-up"

// A Specimen is a made-up XR.
type Specimen struct {
	Object function.Object
	// Description completes "an XR with".
	Description string
	// Full says that every field is set.
	Full bool
	// Base is the specimen that this one varies, and Value is what it gives the one field.
	Base  *Specimen
	Value any

	free *freeValues
}

// Arbitrary reports whether a value is, or holds, one that the XRD left open. A real XR would have
// a more sensible one.
func (s *Specimen) Arbitrary(value any) bool {
	if text, ok := value.(string); ok {
		text = strings.ToLower(text)
		return slices.ContainsFunc(s.free.texts, func(free string) bool { return strings.Contains(text, free) })
	}
	number, ok := value.(int64)
	return ok && slices.Contains(s.free.numbers, number)
}

// A Request asks for the specimens of one Composition.
type Request struct {
	Type *schemas.Type
	// Labels are the Composition's, and Reads what it reads.
	Labels function.Object
	Reads  *reads.Set
	// Examples are real XRs. Their values serve where the XRD leaves the choice open.
	Examples []function.Object
}

// Make returns valid XRs: one with the required fields only, one with every field, and variations
// of both for each enum value, each boolean and lists of none, one and many, as far as the
// Composition reads those fields.
func Make(request Request) []*Specimen {
	_, version := schemas.SplitAPIVersion(request.Type.APIVersion)
	declared := request.Type.Definition.Declared(version)
	if declared == nil {
		return nil
	}
	m := &maker{Request: request, free: &freeValues{}, tried: map[string]bool{}, spec: declared.Properties["spec"]}
	if m.spec == nil {
		m.spec = &schemas.Schema{Type: "object"}
	}
	spec := model.Path{"spec"}
	m.add(&Specimen{Description: "only the required fields"}, m.build(spec, m.spec, false))
	m.add(&Specimen{Description: "every field set", Full: true}, m.build(spec, m.spec, true))
	for _, example := range request.Examples {
		// Rules that tie fields together can refuse both.
		if len(m.made) == 0 {
			m.add(&Specimen{Description: "the fields of one in the repository"}, example["spec"])
		}
	}
	variations := m.variations(spec, m.spec)
	for _, base := range slices.Clone(m.made) {
		for _, v := range variations {
			description := fmt.Sprintf("%s and %s", base.Description, v.description)
			m.add(&Specimen{Description: description, Full: base.Full, Base: base, Value: v.value}, m.vary(base.Object["spec"], spec, m.spec, v))
		}
	}
	return m.made
}

type maker struct {
	Request
	spec *schemas.Schema
	free *freeValues
	made []*Specimen
	// tried holds the XRs so far, as the API server would store them.
	tried map[string]bool
}

func (m *maker) add(s *Specimen, spec any) {
	if len(m.made) >= maxSpecimens {
		return
	}
	metadata := function.Object{"name": Name}
	if m.Type.Scope == schemas.Namespaced {
		metadata["namespace"] = "default"
	}
	s.Object, s.free = function.Object{"apiVersion": m.Type.APIVersion, "kind": m.Type.Kind, "metadata": metadata, "spec": spec}, m.free
	s.Object = m.withUndeclared(s.Object)
	stored, _ := json.Marshal(m.Type.Default(s.Object))
	if m.tried[string(stored)] {
		return
	}
	m.tried[string(stored)] = true
	if len(m.Type.Validate(s.Object, nil)) == 0 {
		m.made = append(m.made, s)
	}
}
