// Package static finds, without running a Composition, what it reads of its XR, of its observed
// resources and of required ones. Most repositories hold no provider schemas, so this is how a
// simulation knows which fields to fill in, and which results rest on them.
package static

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// Any stands for a resource name, a key or an index that is computed.
const Any = "*"

// A Read is one use of a field.
type Read struct {
	// Resource is the composition resource name, or Any.
	Resource string
	Path     model.Path
	// Type is the schema type that the use suggests, or "".
	Type string
	// Choices are the values that the field is compared with or looked up by.
	Choices []any
	// Pattern is a regular expression that the field is taken apart by, or "".
	Pattern string
	// Check marks a readiness check, which needs the field to be there and to hold its one choice.
	Check bool
	// Defaulted marks a use that copes with the field's absence.
	Defaulted bool
	Location  model.Location
}

// Concerns reports whether the read may be of the resource with a name.
func (r Read) Concerns(resource string) bool { return r.Resource == Any || r.Resource == resource }

// Reads is all that one Composition reads.
type Reads struct {
	// Observed are fields of composed resources, Required of required ones, Composite of the XR.
	Observed, Required, Composite []Read
	// Environment are fields of the merged EnvironmentConfigs.
	Environment []Read
	// The Path of each of Details is a connection detail's key. That of each of Conditions is a
	// condition's type, and its choice is the status that a check waits for.
	Details, Conditions []Read
	// Guards are the actions of templates that compose resources depending on what is observed.
	Guards []Guard
	// Opaque says that some step cannot be read. Loose says that a template uses observed values
	// in ways that were not followed, so that it may read more than is listed.
	Opaque, Loose bool

	lines  map[line]dependence
	layout layout
	// everywhere is what any line may depend on.
	everywhere dependence
	lookups    lookups
	// written are the places of the request that templates write to.
	written []model.Path
}

// A Guard is an if or a with.
type Guard struct {
	Location model.Location
	// Awaits names the resources that its condition reads, Any among them.
	Awaits []string
}

// A dependence says which simulated values may reach something.
type dependence uint8

const (
	onObserved dependence = 1 << iota
	onRequired
)

type line struct {
	file   string
	number int
}

func lineOf(at model.Location) line { return line{at.File, at.Line} }

// Analyze reads a Composition. The schema is that of its XR, and may be nil.
func Analyze(composition *run.Composition, schema *schemas.Schema) *Reads {
	s := &Reads{lines: map[line]dependence{}}
	for _, step := range composition.Steps {
		switch {
		case step.Outline.Program != nil:
			s.addProgram(step.Outline.Program)
		case step.Outline.Code != nil:
			s.addCode(step.Outline.Code)
		case step.RunsCode():
			s.Opaque = true
		default:
			s.addOutline(step.Outline, schema)
		}
	}
	return s
}

// Exact reports whether what a line does is the same in a real control plane as in a simulation.
// With nothing observed, only required resources can differ.
func (s *Reads) Exact(at model.Location, observed bool) bool {
	depends := s.lines[lineOf(at)] | s.everywhere
	return depends&onRequired == 0 && (!observed || depends == 0 && !s.Opaque)
}

// Touches reports whether the Composition may read a field of its XR, or anything under it.
func (s *Reads) Touches(path model.Path) bool {
	return s.Opaque || slices.ContainsFunc(s.Composite, func(read Read) bool { return Overlap(read.Path, path) })
}

// On returns those of some reads that are on a span of lines.
func On(all []Read, file string, first, last int) []Read {
	return slices.DeleteFunc(slices.Clone(all), func(read Read) bool {
		return read.Location.File != file || read.Location.Line < first || read.Location.Line > last
	})
}

// Guarding returns the innermost of some actions that depends on what is observed.
func (s *Reads) Guarding(actions []model.Location) (Guard, bool) {
	for _, at := range slices.Backward(actions) {
		for _, guard := range s.Guards {
			if lineOf(guard.Location) == lineOf(at) {
				return guard, true
			}
		}
	}
	return Guard{}, false
}

// Overlap reports whether one path may lie under the other.
func Overlap(a, b model.Path) bool {
	for i := range min(len(a), len(b)) {
		_, aIndex := a[i].(int)
		_, bIndex := b[i].(int)
		if a[i] != b[i] && a[i] != Any && b[i] != Any && (!aIndex || !bIndex) {
			return false
		}
	}
	return true
}
