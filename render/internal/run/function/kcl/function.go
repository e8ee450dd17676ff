// Package kcl is function-kcl. KCL's own runtime runs the program, in the worker.
package kcl

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/code"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/kcl/modules"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/models"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/worker"
)

type input struct {
	function.Header
	Spec struct {
		Source       string          `json:"source"`
		Dependencies string          `json:"dependencies"`
		Params       function.Object `json:"params"`
		Target       string          `json:"target"`
		Resources    []struct {
			Name string          `json:"name"`
			Base function.Object `json:"base"`
		} `json:"resources"`
		Config struct {
			Arguments        []string `json:"arguments"`
			Settings         []string `json:"settings"`
			Overrides        []string `json:"overrides"`
			PathSelectors    []string `json:"pathSelectors"`
			Vendor           bool     `json:"vendor"`
			SortKeys         bool     `json:"sortKeys"`
			ShowHidden       bool     `json:"showHidden"`
			DisableNone      bool     `json:"disableNone"`
			Debug            bool     `json:"debug"`
			StrictRangeCheck bool     `json:"strictRangeCheck"`
		} `json:"config"`
		Credentials struct {
			URL      string `json:"url"`
			Username string `json:"username"`
			Password string `json:"password"`
		} `json:"credentials"`
	} `json:"spec"`
}

// arguments are what the worker's runner takes.
type arguments struct {
	Folder   string            `json:"folder"`
	Files    []code.File       `json:"files"`
	Packages map[string]string `json:"packages"`
	// Needed lists the only files to compile of some of the packages.
	Needed map[string][]string `json:"needed"`
	// Models holds the files that stand in for a project's generated models, by their paths.
	Models  map[string]string `json:"models"`
	Options map[string]string `json:"options"`
	// Flags are further fields of the runtime's ExecProgramArgs.
	Flags function.Object `json:"flags"`
	Seed  uint64          `json:"seed"`
}

// A Function is a step with its program compiled.
type Function struct {
	config    function.Config
	input     input
	program   *worker.Program
	arguments arguments
	// inline is the step's source, which may be a path or an address.
	inline code.File
	// wantsList says that the program may read the option resource_list, which repeats all the others.
	wantsList bool
}

// New compiles a step. With a failure, the function serves only for its outline.
func New(config function.Config, runner *worker.Worker) (*Function, *function.Failure) {
	f := &Function{config: config}
	f.program = &worker.Program{Worker: runner, Language: worker.KCL, Absent: f.absent}
	if failure := f.readInput(); failure != nil {
		return f, failure
	}
	resolved, err := modules.Cached(config.Tree).Resolve(f.Source())
	if err != nil {
		return f, f.unresolved(err)
	}
	f.prepare(resolved)
	if resolved.LacksModels {
		f.arguments.Models = models.KCL(config.Kinds, resolved.OwnTexts())
	}
	failure := f.program.Parse(f.arguments)
	// Only the whole dependencies show that a fault is the program's.
	if failure != nil && len(f.arguments.Needed) > 0 {
		f.arguments.Needed = nil
		failure = f.program.Parse(f.arguments)
	}
	if blank := placeholder(f.inline.Text); blank != "" && failure != nil && failure.Kind == function.InvalidInput {
		failure = function.Failf(function.Unavailable, failure.Location, "its source holds %s, for another tool to fill in", blank)
		failure.Remedy = "pipe the finished manifests to `iac-advisor check -`"
	}
	f.arguments.Files = slices.DeleteFunc(slices.Clone(f.arguments.Files), func(file code.File) bool { return !file.Entry })
	return f, failure
}

// Source returns what the step's program is made of.
func (f *Function) Source() modules.Source {
	spec := f.input.Spec
	source := modules.Source{Text: f.inline.Text, Dependencies: spec.Dependencies, Settings: spec.Config.Settings, From: f.config.Location.File}
	if spec.Source == "" && f.config.Embedded != nil {
		source.Folder = f.config.Embedded.Folder
	}
	return source
}

func (f *Function) readInput() *function.Failure {
	if failure := f.config.Decode(&f.input); failure != nil {
		return failure
	}
	if f.input.Spec.Source != "" {
		f.inline = f.inlineCode()
	}
	spec := f.input.Spec
	if spec.Source == "" && f.config.Embedded == nil {
		return function.Failf(function.Unavailable, f.config.Location, "the step has no spec.source, so its code is in the function's image")
	}
	if spec.Target != "PatchResources" {
		return nil
	}
	if len(spec.Resources) == 0 {
		return function.Failf(function.InvalidInput, f.config.Locate("spec", "target"), "invalid function input: PatchResources target requires at least one resource")
	}
	for i, resource := range spec.Resources {
		if resource.Name == "" || resource.Base == nil {
			return function.Failf(function.InvalidInput, f.config.Locate("spec", "resources", i), "invalid function input: a resource needs a name and a base")
		}
	}
	return nil
}

func (f *Function) unresolved(err error) *function.Failure {
	at := f.config.Locate("spec", "source")
	failure := function.Failf(function.Unavailable, at, "%v", err)
	switch {
	case errors.Is(err, modules.ErrDependencies):
		return function.Failf(function.InvalidInput, f.config.Locate("spec", "dependencies"), "%v", err)
	case errors.Is(err, modules.ErrNotCached):
		failure.Remedy = model.RemedyFetch
	case errors.Is(err, modules.ErrNoFolder) && f.config.Embedded != nil:
		return f.config.Embedded.ModelsAbsent(at)
	}
	return failure
}

// absent is no fault of the program's, since the function's own flags and image can add packages.
func (f *Function) absent(at model.Location, message string) *function.Failure {
	if f.config.Embedded != nil && strings.Contains(message, "pkgpath model") {
		return f.config.Embedded.ModelsAbsent(at)
	}
	failure := function.Failf(function.Unavailable, at, "%s", message)
	failure.Remedy = "correct the import, or name its module in spec.dependencies or kcl.mod"
	return failure
}

func (f *Function) prepare(resolved *modules.Program) {
	spec := f.input.Spec
	f.program.Location = f.config.Locate("spec", "source")
	files := resolved.Files
	if resolved.Folder == "" {
		files = []code.File{f.inline}
	}
	for i, file := range files {
		if file.Start.File == "" {
			files[i].Start = f.program.Location
		}
		f.wantsList = f.wantsList || strings.Contains(file.Text, "resource_list")
	}
	f.program.Files = files
	options := map[string]string{}
	maps.Copy(options, resolved.Options)
	for _, argument := range spec.Config.Arguments {
		name, value, _ := strings.Cut(argument, "=")
		options[name] = value
	}
	maps.Copy(options, map[string]string{"items": "[]", "env": "{}", "PATH": "/usr/bin"})
	f.arguments = arguments{Folder: resolved.Folder, Files: files, Packages: resolved.Packages, Needed: resolved.NeededFiles(), Options: options, Flags: function.Object{
		"overrides": spec.Config.Overrides, "path_selector": spec.Config.PathSelectors, "show_hidden": spec.Config.ShowHidden,
		"disable_none": spec.Config.DisableNone || resolved.DisableNone, "strict_range_check": spec.Config.StrictRangeCheck,
	}}
}

// Outline returns the program's syntax.
func (f *Function) Outline() function.Outline { return function.Outline{Code: f.program.Code} }

// Run runs the program and acts on each item that it yields.
func (f *Function) Run(ctx context.Context, request *function.Request) (*function.Response, *function.Failure) {
	arguments := f.arguments
	arguments.Options = maps.Clone(arguments.Options)
	if len(f.program.Code.Calls) > 0 {
		arguments.Seed = request.Seed
	}
	for name, value := range f.options(request) {
		text, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return nil, function.Failf(function.Failed, f.config.Location, "cannot encode the request: %v", err)
		}
		arguments.Options[name] = string(text)
	}
	var items []any
	if failure := f.program.Run(ctx, arguments, &items); failure != nil {
		return nil, failure
	}
	return f.respond(request, function.Copy(items))
}

// options are the values of option() that differ from pass to pass.
func (f *Function) options(request *function.Request) function.Object {
	params := function.Shallow(f.input.Spec.Params)
	params["oxr"] = request.Observed.Composite.Object
	params["dxr"] = desiredXR(request)
	params["ctx"] = request.Context
	params["ocds"] = function.MapValues(request.Observed.Resources, func(resource function.Resource) function.Object {
		return function.Object{"Resource": resource.Object, "ConnectionDetails": resource.ConnectionDetails}
	})
	params["dcds"] = function.MapValues(request.Desired.Resources, func(resource function.Resource) function.Object {
		return function.Object{"Resource": resource.Object, "Ready": readyNames[resource.Ready]}
	})
	params["extraResources"] = function.MapValues(request.Extra, wrap)
	params["requiredResources"] = function.MapValues(request.Required, wrap)
	options := function.Object{"params": params}
	if f.wantsList {
		spec := function.Object{"source": f.input.Spec.Source, "target": f.input.Spec.Target, "params": params}
		options["resource_list"] = function.Object{
			"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": []any{},
			"functionConfig": function.Object{"apiVersion": "krm.kcl.dev/v1alpha1", "kind": "KCLRun", "metadata": f.input.Metadata, "spec": spec},
		}
	}
	return options
}

var readyNames = map[fnv1.Ready]string{fnv1.Ready_READY_UNSPECIFIED: "Unspecified", fnv1.Ready_READY_TRUE: "True", fnv1.Ready_READY_FALSE: "False"}

func desiredXR(request *function.Request) function.Object {
	xr := function.Shallow(request.Desired.Composite.Object)
	xr["apiVersion"] = request.Observed.Composite.Object["apiVersion"]
	xr["kind"] = request.Observed.Composite.Object["kind"]
	return xr
}

func wrap(objects []function.Object) []function.Object {
	wrapped := make([]function.Object, len(objects))
	for i, object := range objects {
		wrapped[i] = function.Object{"Resource": object}
	}
	return wrapped
}
