// Package gotemplating is function-go-templating.
package gotemplating

import (
	"context"
	"sync"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

type input struct {
	function.Header
	Source string `json:"source"`
	Inline struct {
		Template  string   `json:"template"`
		Templates []string `json:"templates"`
	} `json:"inline"`
	FileSystem struct {
		DirPath string `json:"dirPath"`
	} `json:"fileSystem"`
	Environment struct {
		Key string `json:"key"`
	} `json:"environment"`
	Delims struct {
		Left  *string `json:"left"`
		Right *string `json:"right"`
	} `json:"delims"`
	Options []string `json:"options"`
	TTL     string   `json:"ttl"`
}

// A Function is a step with its templates parsed.
type Function struct {
	config function.Config
	input  input
	// program is nil when the template comes from the environment. Those are in parsed, by text.
	program *program
	parsed  sync.Map
}

// New compiles a step. With a failure, the function serves only for its outline.
func New(config function.Config) (*Function, *function.Failure) {
	f := &Function{config: config}
	if failure := config.Decode(&f.input); failure != nil {
		return f, failure
	}
	var text *text
	var failure *function.Failure
	switch f.input.Source {
	case "Inline":
		text, failure = f.inline()
	case "FileSystem":
		text, failure = f.folder()
	case "Environment":
		if f.input.Environment.Key == "" {
			failure = f.invalid("environment", "environment.key should be provided")
		}
	case "":
		// The function's runtime can name a default folder, which a Composition does not show.
		failure = f.invalid("source", "source is required")
		switch {
		case config.Embedded != nil:
			text, failure = f.read(visibleFiles(config.Tree, config.Embedded.Folder), config.Location)
		case config.Input == nil:
			failure = function.Failf(function.Unavailable, config.Location, "the step has no input, so its templates are in the function's image")
		}
	default:
		failure = f.invalid("source", "invalid source: "+f.input.Source)
	}
	if text != nil {
		f.program, failure = f.parse(text)
	}
	return f, failure
}

func (f *Function) invalid(key, reason string) *function.Failure {
	return function.Failf(function.InvalidInput, f.config.Locate(key), "invalid function input: %s", reason)
}

func (f *Function) delimiters() (left, right string) {
	if delims := f.input.Delims; delims.Left != nil && delims.Right != nil {
		return *delims.Left, *delims.Right
	}
	return "", ""
}

// Outline returns the text of the templates.
func (f *Function) Outline() function.Outline {
	if f.program == nil {
		return function.Outline{}
	}
	left, right := f.delimiters()
	return function.Outline{Program: &function.Program{Text: f.program.content, Left: left, Right: right, Locate: f.program.locate}}
}

// Run executes the templates and acts on each manifest that they print.
func (f *Function) Run(ctx context.Context, request *function.Request) (*function.Response, *function.Failure) {
	program, failure := f.programFor(request.Context)
	if failure != nil {
		return nil, failure
	}
	machine := program.acquire()
	defer program.release(machine)
	out, failure := machine.execute(ctx, request, f.data(request, program.mutates))
	if failure != nil {
		return nil, failure
	}
	documents, failure := machine.decoder.decode(out)
	if failure != nil {
		return nil, failure
	}
	response, failure := respond(f.config.Step, request, documents)
	if failure == nil {
		response.Trace.Calls = machine.calls
	}
	return response, failure
}

// programFor returns the step's own program, or else the one in the environment.
func (f *Function) programFor(context function.Object) (*program, *function.Failure) {
	if f.program != nil {
		return f.program, nil
	}
	const doing = "invalid function input: cannot read tmpl from the environment"
	key := f.input.Environment.Key
	at := f.config.Locate("environment", "key")
	environment := function.Get[function.Object](context, function.EnvironmentKey)
	value, found := environment[key]
	content, isText := value.(string)
	switch {
	case environment == nil:
		return nil, function.Failf(function.Failed, at, "%s: %s key does not exist in context", doing, function.EnvironmentKey)
	case !found:
		return nil, function.Failf(function.Failed, at, "%s: key: %s does not exist", doing, key)
	case !isText:
		return nil, function.Failf(function.Failed, at, "%s: key: %s value is not a string", doing, key)
	}
	if known, ok := f.parsed.Load(content); ok {
		return known.(*program), nil
	}
	parsed, failure := f.parse(join([]part{{content: content, at: at}}, ""))
	if failure == nil {
		f.parsed.Store(content, parsed)
	}
	return parsed, failure
}
