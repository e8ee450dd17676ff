package standalone

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

const (
	runtimeAnnotation = "render.crossplane.io/runtime"
	targetAnnotation  = "render.crossplane.io/runtime-development-target"
	defaultTarget     = "localhost:9443"
)

// functions holds Function manifests by name.
type functions map[string]function.Object

func readFunctions(request Request) (functions, error) {
	overrides := function.Object{}
	for _, pair := range request.FunctionAnnotations {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("the function annotation %q is not KEY=VALUE", pair)
		}
		overrides[key] = value
	}
	docs, err := readStream(request.Functions)
	if err != nil {
		return nil, err
	}
	found := functions{}
	for _, doc := range docs {
		if kind := function.Text(fields(doc), "kind"); kind != "Function" {
			return nil, doc.Errorf(model.Path{"kind"}, "this is not a Function")
		}
		found[function.Text(fields(doc), "metadata", "name")] = annotated(fields(doc), overrides)
	}
	return found, nil
}

func annotated(object, annotations function.Object) function.Object {
	return function.Overlay(object, function.Object{"metadata": function.Object{"annotations": annotations}})
}

func (f functions) packageOf(name string) string { return function.Text(f[name], "spec", "package") }

// targets returns the functions that run over gRPC: those given, and those on the Development runtime.
func (f functions) targets(given map[string]string) map[string]string {
	targets := map[string]string{}
	for name, manifest := range f {
		if annotations := function.Get[function.Object](manifest, "metadata", "annotations"); annotations[runtimeAnnotation] == "Development" {
			targets[name] = asAddress(cmp.Or(function.Text(annotations, targetAnnotation), defaultTarget))
		}
	}
	maps.Copy(targets, given)
	return targets
}

// asAddress keeps a manifest from naming an executable, which only a flag may do.
func asAddress(target string) string {
	if strings.Contains(target, "://") || strings.HasPrefix(target, "unix:") || strings.HasPrefix(target, "dns:") {
		return target
	}
	return "dns:///" + target
}
