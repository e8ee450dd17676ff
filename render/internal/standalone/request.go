// Package standalone renders one XR from files that are named, as "crossplane composition render"
// does.
package standalone

import (
	"fmt"
	"io"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A Request names the files of one render. Only XR and Composition must be set.
type Request struct {
	// XR may hold a claim. XRD gives the XR its defaults and its scope.
	XR, Composition, XRD string
	// These are YAML files, or folders of them.
	Functions, ObservedResources, FunctionCredentials string
	RequiredResources                                 []string
	// RequiredSchemas is a folder of OpenAPI v3 documents.
	RequiredSchemas string

	// ContextFiles and ContextValues give the first context, by key: a file, or YAML text, which wins.
	ContextFiles, ContextValues map[string]string
	// FunctionAnnotations are KEY=VALUE pairs that are set on every Function.
	FunctionAnnotations []string

	IncludeFullXR, IncludeFunctionResults, IncludeContext bool
	// Recursive also renders the XRs that are composed, with the Compositions of the repository.
	Recursive bool
	// UntilReady lets all that is rendered become healthy, and renders again until nothing changes.
	UntilReady bool

	// Engine gives the functions that run over gRPC and their confinement, or asks for the CLI.
	Engine engine.Options
	// CLIFlags are passed on to the installed crossplane.
	CLIFlags []string
}

// A Result is what a render prints, in that order.
type Result struct {
	XR map[string]any
	// Resources are in the order of their composition resource names. With Recursive, each XR among
	// them is followed by its own.
	Resources []map[string]any
	// Results and Context are set only on request.
	Results []map[string]any
	Context map[string]any
}

// Resource returns the first resource with a composition resource name, or nil.
func (r *Result) Resource(name string) map[string]any {
	for _, resource := range r.Resources {
		if resourceName(resource) == name {
			return resource
		}
	}
	return nil
}

func resourceName(object function.Object) string {
	return function.Text(object, "metadata", "annotations", run.NameAnnotation)
}

func (r *Result) documents() []function.Object {
	objects := slices.Concat([]function.Object{r.XR}, r.Resources, r.Results)
	if r.Context != nil {
		objects = append(objects, r.Context)
	}
	return objects
}

// WriteYAML writes the result as a stream of documents.
func (r *Result) WriteYAML(w io.Writer) error {
	for _, object := range r.documents() {
		encoded, err := yaml.Marshal(object)
		if err == nil {
			_, err = fmt.Fprintf(w, "---\n%s", encoded)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A Failure is a pipeline that fails, as against a file that cannot be used.
type Failure struct {
	// Place is FILE:LINE:COLUMN of the patch, template line or step, as far as it is known.
	Place, Step, Message string
}

func (f *Failure) Error() string {
	message := f.Message
	if f.Step != "" {
		message = fmt.Sprintf("pipeline step %q: %s", f.Step, message)
	}
	if f.Place != "" {
		message = f.Place + ": " + message
	}
	return message
}
