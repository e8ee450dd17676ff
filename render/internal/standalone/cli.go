package standalone

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/iac-advisor/iac-advisor/internal/process"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/remote"
)

// renderWithCLI has the installed crossplane carry out a request. That needs the user's own
// environment, to reach Docker and registries.
func renderWithCLI(ctx context.Context, request Request, manifests functions) (*Result, error) {
	if request.Recursive || request.UntilReady {
		return nil, errors.New("the crossplane CLI renders one XR once; --recursive and --until-ready need the embedded engine")
	}
	program, err := exec.LookPath("crossplane")
	if err != nil {
		return nil, errors.New("crossplane is not on PATH; install it, or leave out --engine cli")
	}
	if len(request.Engine.Functions) > 0 {
		dir, err := os.MkdirTemp("", "iac-advisor-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		request.Functions = filepath.Join(dir, "functions.yaml")
		request.FunctionAnnotations = nil
		if err := manifests.write(request.Functions, request.Engine.Functions); err != nil {
			return nil, err
		}
	}
	ran, err := process.Run(ctx, process.Command{Path: program, Args: cliArguments(request), InheritEnv: true, Timeout: request.Engine.Timeout})
	if err != nil {
		return nil, fmt.Errorf("running crossplane: %w", err)
	}
	if ran.ExitCode != 0 {
		return nil, &Failure{Message: strings.TrimSpace(string(ran.Stderr))}
	}
	return parseResult(ran.Stdout)
}

// write saves the manifests, with the given functions on the Development runtime.
func (f functions) write(file string, given map[string]string) error {
	for name, target := range given {
		if !remote.IsAddress(target) {
			return fmt.Errorf("the crossplane CLI starts no executable; start %s yourself, and give its address", name)
		}
		if f[name] == nil {
			f[name] = function.Object{"apiVersion": "pkg.crossplane.io/v1", "kind": "Function", "metadata": function.Object{"name": name}}
		}
		f[name] = annotated(f[name], function.Object{runtimeAnnotation: "Development", targetAnnotation: target})
	}
	var stream []byte
	for _, name := range slices.Sorted(maps.Keys(f)) {
		encoded, err := yaml.Marshal(f[name])
		if err != nil {
			return err
		}
		stream = fmt.Appendf(stream, "---\n%s", encoded)
	}
	return os.WriteFile(file, stream, 0o600)
}

func cliArguments(request Request) []string {
	// The short form of the command is in every release of the CLI.
	arguments := append([]string{"render"}, request.CLIFlags...)
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" && value != "false" {
				arguments = append(arguments, "--"+flag+"="+value)
			}
		}
	}
	add("xrd", request.XRD)
	add("observed-resources", request.ObservedResources)
	add("required-resources", request.RequiredResources...)
	add("required-schemas", request.RequiredSchemas)
	add("function-credentials", request.FunctionCredentials)
	add("function-annotations", request.FunctionAnnotations...)
	add("context-files", pairs(request.ContextFiles)...)
	add("context-values", pairs(request.ContextValues)...)
	add("include-full-xr", fmt.Sprint(request.IncludeFullXR))
	add("include-function-results", fmt.Sprint(request.IncludeFunctionResults))
	add("include-context", fmt.Sprint(request.IncludeContext))
	if request.Engine.Timeout > 0 {
		add("timeout", request.Engine.Timeout.String())
	}
	return slices.DeleteFunc(append(arguments, "--", request.XR, request.Composition, request.Functions), func(s string) bool { return s == "" })
}

func pairs(entries map[string]string) []string {
	var joined []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		joined = append(joined, key+"="+entries[key])
	}
	return joined
}

// parseResult reads what a render printed.
func parseResult(printed []byte) (*Result, error) {
	docs, err := parseObjects("the output of crossplane", printed)
	if err != nil {
		return nil, err
	}
	if len(docs) == 0 {
		return nil, errors.New("crossplane printed nothing")
	}
	result := &Result{XR: fields(docs[0])}
	for _, doc := range docs[1:] {
		switch object := fields(doc); {
		case object["apiVersion"] != outputAPIVersion:
			result.Resources = append(result.Resources, object)
		case object["kind"] == "Context":
			result.Context = object
		default:
			result.Results = append(result.Results, object)
		}
	}
	return result, nil
}
