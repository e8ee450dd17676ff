package standalone

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"sigs.k8s.io/yaml"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

type object = function.Object

// A scenario is the input of one render, in a short form. It states no result.
type scenario struct {
	name string

	// XR is laid over a cluster-scoped App named shop. Spec is laid over the Composition's.
	XR, Spec, XRD object
	// A step has one key that names a function and holds its input, or the key "template".
	// Its other keys are the step's own.
	Steps []object
	// An observed resource gives its composition resource name as "is".
	Observed, Required, Credentials []object
	Context                         map[string]string
	Files                           map[string]string
	Full                            bool
	// Reworded says that our message for the failure is not the real one.
	Reworded bool
}

var inputKinds = map[string][2]string{
	"patch-and-transform": {"pt", "Resources"},
	"go-templating":       {"gotemplating", "GoTemplate"},
	"auto-ready":          {"autoready", "Input"},
	"environment-configs": {"environmentconfigs", "Input"},
	"extra-resources":     {"extra-resources", "Input"},
	"sequencer":           {"sequencer", "Input"},
}

// readScenarios returns the scenarios of each archive. Its comment is the XR that they share.
func readScenarios(t *testing.T) map[string][]scenario {
	t.Helper()
	groups := map[string][]scenario{}
	for _, file := range filesIn("testdata/scenarios", ".txtar") {
		archive, err := txtar.ParseFile(file)
		must(t, err)
		var shared object
		must(t, yaml.Unmarshal(archive.Comment, &shared))
		group := strings.TrimSuffix(filepath.Base(file), ".txtar")
		for _, entry := range archive.Files {
			s := scenario{name: entry.Name}
			if err := yaml.UnmarshalStrict(entry.Data, &s); err != nil {
				t.Fatalf("%s: %s: %v", file, entry.Name, err)
			}
			s.XR = function.Overlay(shared, s.XR)
			groups[group] = append(groups[group], s)
		}
	}
	return groups
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t testing.TB, name string, content []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, content, 0o600))
}

// write puts the scenario's files into the working directory.
func (s scenario) write(t *testing.T) Request {
	t.Helper()
	stream := func(name string, objects ...object) string {
		if len(objects) == 0 || objects[0] == nil {
			return ""
		}
		var content []byte
		for _, o := range objects {
			encoded, err := yaml.Marshal(o)
			must(t, err)
			content = append(append(content, "---\n"...), encoded...)
		}
		writeFile(t, name, content)
		return name
	}
	for name, content := range s.Files {
		writeFile(t, name, []byte(content))
	}
	request := Request{
		XR:                  stream("xr.yaml", function.Overlay(object{"apiVersion": "example.org/v1", "kind": "App", "metadata": object{"name": "shop"}}, s.XR)),
		Composition:         stream("composition.yaml", s.composition()),
		XRD:                 stream("xrd.yaml", s.XRD),
		ObservedResources:   stream("observed.yaml", s.observed()...),
		FunctionCredentials: stream("credentials.yaml", s.Credentials...),
		ContextValues:       s.Context,
		IncludeFullXR:       s.Full, IncludeFunctionResults: true, IncludeContext: true,
	}
	if file := stream("required.yaml", s.Required...); file != "" {
		request.RequiredResources = []string{file}
	}
	if s.Files["schemas/core.json"] != "" {
		request.RequiredSchemas = "schemas"
	}
	return request
}

// uses reports whether one of the steps runs a function of inputKinds.
func (s scenario) uses(name string) bool {
	return slices.ContainsFunc(s.Steps, func(step object) bool {
		return step[name] != nil || name == "go-templating" && step["template"] != nil
	})
}

func (s scenario) observed() []object {
	var objects []object
	for _, o := range s.Observed {
		base := object{"apiVersion": "example.org/v1", "kind": "Thing"}
		if name, named := o["is"].(string); named {
			base["metadata"] = object{"name": "shop-" + name, "annotations": object{"crossplane.io/composition-resource-name": name}}
		}
		o = function.Overlay(base, o)
		delete(o, "is")
		objects = append(objects, o)
	}
	return objects
}

func (s scenario) composition() object {
	var steps []any
	for i, short := range s.Steps {
		step := function.With(short, "step", "step-"+strconv.Itoa(i))
		if template, found := step["template"]; found {
			step["go-templating"] = object{"source": "Inline", "inline": object{"template": strings.ReplaceAll(template.(string), "NAME:", nameKey)}}
			delete(step, "template")
		}
		for name, kind := range inputKinds {
			if input, found := step[name].(object); found {
				step["functionRef"] = object{"name": "function-" + name}
				step["input"] = function.Overlay(object{"apiVersion": kind[0] + ".fn.crossplane.io/v1beta1", "kind": kind[1]}, input)
				delete(step, name)
			}
		}
		steps = append(steps, step)
	}
	spec := object{"compositeTypeRef": object{"apiVersion": "example.org/v1", "kind": "App"}, "mode": "Pipeline", "pipeline": steps}
	return object{"apiVersion": "apiextensions.crossplane.io/v1", "kind": "Composition", "metadata": object{"name": "app"}, "spec": function.Overlay(spec, s.Spec)}
}

// nameKey is what NAME: stands for in a scenario's template.
const nameKey = "gotemplating.fn.crossplane.io/composition-resource-name:"
