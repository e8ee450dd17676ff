package run

import (
	"cmp"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// Input is what Crossplane knows when it reconciles an XR. A pass changes none of it, and its
// output shares values with it.
type Input struct {
	// XR has its defaults filled in. For a later pass, give Output.XR of the one before.
	XR function.Object
	// LegacyXR is set for the XRs of a LegacyCluster XRD, which keep Crossplane's own fields in
	// spec and not in spec.crossplane.
	LegacyXR          bool
	ConnectionDetails map[string][]byte
	// Observed holds the Object and ConnectionDetails of the composed resources that exist, by
	// composition resource name.
	Observed map[string]function.Resource
	Context  function.Object

	// Objects lists the objects of a kind that functions may require, EnvironmentConfigs and the
	// Secrets of credentials among them. The pass applies the selectors. It may be nil.
	Objects func(apiVersion, kind string) []function.Object
	// UnknownEnvironment is that of function.Request.
	UnknownEnvironment func() function.Object
	// Schema returns the OpenAPI schema of a kind that a function requires, or nil. It may be nil.
	Schema func(apiVersion, kind string) function.Object

	// AllowUnnamed lets through a resource whose composition resource name is empty. Crossplane
	// creates it, and fails only on the reconciles after that.
	AllowUnnamed bool

	// Seed decides what the random and time functions of templates return: equal inputs give equal
	// outputs, and another seed gives other values.
	Seed uint64
	// ReverseMaps has templates list the keys and values of a map in descending order, not in
	// ascending order. The real function lists them in another order each time.
	ReverseMaps bool
}

// Output is the result of a pass. Its objects are shared: copy one before changing it.
type Output struct {
	// Failure is set if the pass stopped. Crossplane then applies and deletes nothing, and only
	// Results, Trace and Missing are filled, as far as the pass came.
	Failure *function.Failure

	// XR is the whole XR after the pass: with its uid, composite label, resource references, the
	// status that the functions asked for, and its conditions.
	XR function.Object
	// Desired is what the functions asked of the XR: its status, the connection details and any
	// explicit readiness. Origin.Source.Field locates the fields of its status.
	Desired function.Resource
	// Ready is the XR's Ready condition.
	Ready bool
	// Resources are in the order of their names.
	Resources []Composed
	// Deleted names, in order, the observed resources that are no longer desired.
	Deleted []string

	Results    []function.Result
	Conditions []*fnv1.Condition
	Context    function.Object
	Trace      function.Trace
	// Missing lists the requirements that matched nothing. A failure or a resource that is never
	// rendered may be due to them, and not to the Composition.
	Missing []Requirement
}

// Resource returns the resource with a composition resource name.
func (o *Output) Resource(name string) (Composed, bool) {
	index, found := slices.BinarySearchFunc(o.Resources, name, func(r Composed, name string) int { return cmp.Compare(r.Name, name) })
	if !found {
		return Composed{}, false
	}
	return o.Resources[index], true
}

// A Composed resource is one that the pass would apply.
type Composed struct {
	// Name is the composition resource name.
	Name string
	// Object has the name, namespace, labels, annotation and owner that Crossplane adds.
	Object function.Object
	// Written is the object as the functions left it.
	Written   function.Object
	Ready     bool
	Origin    function.Origin
	Readiness function.Readiness
}

// A Requirement is a step's request for resources.
type Requirement struct {
	Name     string
	Location model.Location
	Selector *fnv1.ResourceSelector
}
