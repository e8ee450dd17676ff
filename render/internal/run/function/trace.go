package function

import (
	"fmt"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An Origin says where a desired resource was written.
type Origin struct {
	// Step names the last step that wrote the resource.
	Step string
	// Source.Location is the resource's entry in a list of resources, its first line in a
	// template, or the step of an external function. Source.Field gives the patch, the line of
	// the base or the template line that produced a field.
	Source model.Source
	// Name is where the composition resource name was written.
	Name model.Location
	// Guards lists the if and with actions around the resource in its template, outermost first.
	// It is nil for functions that are neither templates nor code.
	Guards func() []model.Location
}

// A Method is a way in which a step decides whether a resource is ready.
type Method string

// The methods. The zero Method means that no step looked at the resource's readiness.
const (
	// ByReadyCondition is the default of function-patch-and-transform and function-auto-ready.
	ByReadyCondition Method = "ready-condition"
	// ByChecks is the readinessChecks of function-patch-and-transform.
	ByChecks Method = "checks"
	// ByAnnotation is the ready annotation of function-go-templating or function-kcl.
	ByAnnotation Method = "annotation"
	// ByHealthCheck is what function-auto-ready knows of a built-in Kubernetes kind.
	ByHealthCheck Method = "health-check"
	// ByFunction is the word of any other function.
	ByFunction Method = "function"
)

// Readiness tells how a resource's readiness was decided. For a resource that is not ready it is
// what could have made it so: its own checks or annotation, or else the last step that looked.
type Readiness struct {
	Method Method
	// Location is the first check that failed, the annotation, or else the resource or the step.
	Location model.Location
	// Checks are all the resource's checks, for ByChecks.
	Checks []ReadinessCheck
}

// A Result is a function's message that does not stop the pipeline.
type Result struct {
	Step     string
	Warning  bool
	Reason   string
	Message  string
	Location model.Location
}

// A Trace is what a pass did besides its result.
type Trace struct {
	Duplicates []Duplicate
	Calls      []Call
	Withheld   []Withheld
}

// A Duplicate is a composition resource name that one step used twice. The later resource
// silently replaces the earlier one. In a loop, both places are the same.
type Duplicate struct {
	Step, Name    string
	First, Second model.Location
}

// A Call is a template's call of a function whose result is random or depends on the time. A
// place is listed once per pass.
type Call struct {
	Function string
	Location model.Location
	// ListsMap says that only the order of the result is random.
	ListsMap bool
}

// A Withheld resource is one that a step kept out of the desired state until something else
// happens: by a patch whose source is required, by a rule of function-sequencer, or by a filter.
type Withheld struct {
	Name string
	// Location is the patch or the rule.
	Location model.Location
	// Field is the missing source of the patch.
	Field string
	// After names the resources that the rule waits for.
	After []string
	// Unmatched is the entry of the rule that matches no resource at all.
	Unmatched string
}

// A FailureKind tells failures apart for the rules.
type FailureKind string

// The kinds of failure. Unavailable, Absent and Limit say nothing against the Composition.
const (
	// Failed is any fault that no other kind names.
	Failed FailureKind = "failed"
	// InvalidInput fails for every XR: a Composition or input that is malformed, or a template
	// that does not parse.
	InvalidInput FailureKind = "invalid-input"
	// Refused is a template's own call of fail.
	Refused FailureKind = "refused"
	// MapKeyMissing is a map transform without the key. The subject is the key.
	MapKeyMissing FailureKind = "map-key-missing"
	// NameMissing is a resource with no composition resource name. The subject is its kind.
	NameMissing FailureKind = "name-missing"
	// Unavailable is a function that is not built in and was not given or did not answer, or
	// whose templates are not in the repository. The subject is the function's name.
	Unavailable FailureKind = "unavailable"
	// Absent is a required resource, EnvironmentConfig or credential that was not found. The
	// subject describes it.
	Absent FailureKind = "absent"
	// Limit is a template that went past our limits on output, recursion, work or time.
	Limit FailureKind = "limit"
)

// A Failure stops a pass.
type Failure struct {
	Kind FailureKind
	Step string
	// Message is worded as the real function words it. It can quote values from the XR and from
	// connection details.
	Message string
	// Location is the patch, transform or template line, or else the step.
	Location model.Location
	// Resource is the composition resource name, where there is one.
	Resource string
	Subject  string
	// Remedy is set where an Unavailable function needs something other than --function.
	Remedy string
}

// Failf returns a failure at a place.
func Failf(kind FailureKind, at model.Location, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Location: at, Message: fmt.Sprintf(format, args...)}
}

// About returns the failure with a subject.
func (f *Failure) About(subject string) *Failure {
	about := *f
	about.Subject = subject
	return &about
}
