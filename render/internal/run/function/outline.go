package function

import (
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/code"
)

// An Outline is what a step's input says without being run.
type Outline struct {
	// Templates and EnvironmentPatches are those of function-patch-and-transform or of a
	// Composition in Resources mode.
	Templates          []Template
	EnvironmentPatches []Patch
	// Program is the text of function-go-templating, unless that comes from the environment.
	Program *Program
	// Reads are those of the step's CEL expressions.
	Reads []Read
	// Code is that of a function in KCL or Python.
	Code *code.Program
}

// A Read is a use of a part of the request.
type Read struct {
	// Path has "*" for a key that is computed.
	Path model.Path
	// Choices are the values that it is compared with.
	Choices  []any
	Location model.Location
}

// A Program is a step's templates, joined as the function joins them.
type Program struct {
	Text string
	// Left and Right are the delimiters, or "" for the usual ones.
	Left, Right string
	// Locate returns the place of a byte of Text.
	Locate func(offset int) model.Location
}

// A Template is one entry of a list of resources.
type Template struct {
	Name     string
	Location model.Location
	// Base is nil when the entry refines the resource of an earlier step.
	Base Object
	// Patches have their PatchSets expanded, each patch at its place in the set.
	Patches []Patch
	Checks  []ReadinessCheck
	Details []Detail
}

// A Detail is a connection detail that a template gives its XR.
type Detail struct {
	Name string
	// SecretKey is the key of the resource's own connection secret that it is taken from, or "".
	SecretKey string
	Location  model.Location
}

// A Side is an object that a patch reads or writes.
type Side string

// The sides.
const (
	Composite   Side = "composite"
	Composed    Side = "composed"
	Environment Side = "environment"
)

// ResourceSides says what a type of patch of a resource reads and writes, or nothing for an unknown type.
func ResourceSides(patchType string) (from, to Side) {
	switch patchType {
	case "FromCompositeFieldPath", "CombineFromComposite":
		return Composite, Composed
	case "ToCompositeFieldPath", "CombineToComposite":
		return Composed, Composite
	case "FromEnvironmentFieldPath", "CombineFromEnvironment":
		return Environment, Composed
	case "ToEnvironmentFieldPath", "CombineToEnvironment":
		return Composed, Environment
	}
	return "", ""
}

// EnvironmentSides is ResourceSides for the patches of the environment.
func EnvironmentSides(patchType string) (from, to Side) {
	switch patchType {
	case "FromCompositeFieldPath", "CombineFromComposite", "ToEnvironmentFieldPath":
		return Composite, Environment
	case "ToCompositeFieldPath", "CombineToComposite", "FromEnvironmentFieldPath":
		return Environment, Composite
	}
	return "", ""
}

// A FieldPath is a path as it was written, wildcards included.
type FieldPath struct {
	Path     string
	Location model.Location
}

// A Patch copies a value from one side to another.
type Patch struct {
	// Type has its default filled in.
	Type     string
	Location model.Location
	From, To Side
	// Reads has one path, or one per variable of a combine patch.
	Reads   []FieldPath
	Combine bool
	// Writes is the path that is read when the patch names no other.
	Writes     FieldPath
	Required   bool
	Transforms []Transform
}

// A Transform changes a patch's value on its way.
type Transform struct {
	// Type is map, match, math, string or convert.
	Type     string
	Location model.Location
	// Config is what stands under the key that Type names: for a map, its pairs.
	Config Object
}

// A ReadinessCheck is a test of an observed resource.
type ReadinessCheck struct {
	// Type is None, NonEmpty, MatchString, MatchInteger, MatchTrue, MatchFalse or MatchCondition.
	Type     string
	Location model.Location
	Field    FieldPath
	// Want is the string, int64 or bool that the field must hold, or the condition's status.
	Want      any
	Condition string
}
