// Package python is function-python, and a project's functions in Python. They run in the worker,
// with Crossplane's SDK.
package python

import (
	"context"
	"path"
	"reflect"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/code"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/models"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/remote"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/worker"
)

// arguments are what the worker's runner takes.
type arguments struct {
	Files []code.File `json:"files"`
	// Folders make up the package of a project's function, and Module is the one in it to run.
	Folders []string `json:"folders"`
	Module  string   `json:"module"`
	// Paths are further folders to import from.
	Paths []string `json:"paths"`
	// Models stand in for a project's generated ones, by module and kind.
	Models  map[string]map[string]*models.Shape `json:"models"`
	Request []byte                              `json:"request"`
	Seed    uint64                              `json:"seed"`
}

// A Function is a step with its code loaded.
type Function struct {
	config    function.Config
	input     function.Object
	program   *worker.Program
	arguments arguments
}

// New loads a step. With a failure, the function serves only for its outline.
func New(config function.Config, runner *worker.Worker) (*Function, *function.Failure) {
	f := &Function{config: config}
	f.program = &worker.Program{Worker: runner, Language: worker.Python, Location: config.Locate("script"), Absent: f.absent}
	if config.Input != nil {
		f.input, _ = config.Input.Value.(function.Object)
	}
	script := function.Text(f.input, "script")
	switch {
	case config.Embedded != nil:
		f.readFolder(config.Tree, config.Embedded)
		f.addModels()
	case script != "":
		f.arguments.Files = []code.File{config.CodeFile("<script>", script, model.Path{"script"})}
	case strings.HasPrefix(function.Text(f.input, "apiVersion"), "python.fn.crossplane.io/"):
		return f, function.Failf(function.InvalidInput, config.Locate(), "missing script in function input")
	default:
		return f, function.Failf(function.Unavailable, config.Location, "the step has no script, so its code is in the function's image")
	}
	f.program.Files = f.arguments.Files
	failure := f.program.Parse(f.arguments)
	if config.Embedded != nil {
		f.arguments.Files = nil
	}
	return f, failure
}

// readFolder takes Crossplane's layout, with function/fn.py, and Upbound's, with main.py.
func (f *Function) readFolder(tree *source.Tree, embedded *function.Embedded) {
	folder := embedded.Folder
	f.arguments.Module = "main"
	if _, err := tree.Stat(path.Join(folder, "function/fn.py")); err == nil {
		folder = path.Join(folder, "function")
		f.arguments.Module = "fn"
	}
	tree.NoteRead(folder, embedded.Models)
	// A copy of an earlier revision lacks what is generated, which the working tree then stands in for.
	f.arguments.Folders = []string{tree.Abs(folder), tree.Installed.Abs(folder)}
	f.arguments.Paths = []string{tree.Abs(embedded.Models), tree.Installed.Abs(embedded.Models)}
	for _, name := range tree.Under(folder) {
		inModels := source.Within(name, path.Join(folder, "model"))
		if path.Ext(name) != ".py" || inModels || strings.HasPrefix(path.Base(name), "test_") {
			continue
		}
		// Python reports a file that it cannot read.
		text, _ := tree.Text(name)
		start := model.Location{File: name, Line: 1, Column: 1}
		f.arguments.Files = append(f.arguments.Files, code.File{Path: tree.Abs(name), Text: string(text), Start: start, Verbatim: true})
	}
}

// addModels gives a project's function stand-ins, unless its models have been generated.
func (f *Function) addModels() {
	embedded := f.config.Embedded
	for _, folder := range []string{path.Join(embedded.Folder, "model"), path.Join(embedded.Folder, "function/model"), embedded.Models} {
		for _, tree := range []*source.Tree{f.config.Tree, f.config.Tree.Installed} {
			if info, err := tree.Stat(folder); err == nil && info.IsDir() {
				return
			}
		}
	}
	var texts []string
	for _, file := range f.arguments.Files {
		texts = append(texts, file.Text)
	}
	f.arguments.Models = models.Python(f.config.Kinds, texts)
}

// absent is no fault of the program's, since the function's image may have the package.
func (f *Function) absent(at model.Location, name string) *function.Failure {
	pkg, rest, _ := strings.Cut(name, ".")
	if f.config.Embedded != nil && (pkg == "models" || pkg == "function" && strings.HasPrefix(rest, "model")) {
		return f.config.Embedded.ModelsAbsent(at)
	}
	failure := function.Failf(function.Unavailable, at, "it imports %s, which is not installed", name)
	// A module's name need not be its package's, and the repository must not choose what is installed.
	failure.Remedy = "correct the import, or install its package beside Crossplane's SDK"
	return failure
}

// Outline returns the program's syntax.
func (f *Function) Outline() function.Outline { return function.Outline{Code: f.program.Code} }

// Run makes one call.
func (f *Function) Run(ctx context.Context, request *function.Request) (*function.Response, *function.Failure) {
	arguments := f.arguments
	arguments.Seed = request.Seed
	message, err := request.Message(f.input)
	if err == nil {
		arguments.Request, err = proto.MarshalOptions{Deterministic: true}.Marshal(message)
	}
	if err != nil {
		return nil, function.Failf(function.Failed, f.config.Location, "cannot encode the request: %v", err)
	}
	var encoded []byte
	if failure := f.program.Run(ctx, arguments, &encoded); failure != nil {
		return nil, failure
	}
	reply := &fnv1.RunFunctionResponse{}
	if err := proto.Unmarshal(encoded, reply); err != nil {
		return nil, function.Failf(function.Failed, f.config.Location, "the function returned no RunFunctionResponse")
	}
	response, failure := remote.Response(f.config, request, reply)
	if failure != nil {
		return nil, function.Failf(function.Refused, f.program.Code.Refusal(failure.Message), "%s", failure.Message)
	}
	response.Trace.Calls = function.CodeCalls(f.program.Code)
	response.Desired.Composite = f.located("", response.Desired.Composite, request.Desired.Composite)
	for name, resource := range response.Desired.Resources {
		response.Desired.Resources[name] = f.located(name, resource, request.Desired.Resources[name])
	}
	return response, nil
}

// located says more of a resource than is known for a function whose code cannot be read.
func (f *Function) located(name string, after, before function.Resource) function.Resource {
	if after.Ready == before.Ready {
		after.Readiness = before.Readiness
	}
	if before.Object == nil || !reflect.DeepEqual(before.Object, after.Object) && name == "" {
		after.Origin = before.Origin.Patched(function.CodeOrigin(f.config.Step, f.program.Code, name, after.Object), after.Object)
	}
	return after
}
