package worker

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/code"
)

const (
	// allRuns is the CPU time for all the runs of a program, as a multiple of the time for one.
	allRuns = 4
	// ordinaryRun is the part of each run that does not count, so that many XRs alone reach no limit.
	ordinaryRun = 50 * time.Millisecond
)

// A Program is a step's code, as the worker runs it. It is safe for concurrent use.
type Program struct {
	Worker   *Worker
	Language Language
	Files    []code.File
	// Location stands for every place that is not in the repository.
	Location model.Location
	// Absent words the failure for an import that is not found. Its argument is the runner's message.
	Absent func(at model.Location, message string) *function.Failure
	// Code is set by Parse.
	Code *code.Program

	// spent is the CPU time of its runs so far.
	spent atomic.Int64
	hung  atomic.Bool
}

// Parse compiles the program, and sets Code.
func (p *Program) Parse(arguments any) *function.Failure {
	if p.Worker == nil {
		return function.Failf(function.Unavailable, p.Location, "nothing runs its language here")
	}
	var trees []*code.Node
	if failure := p.call(p.Worker.ctx, "parse", arguments, &trees); failure != nil {
		return failure
	}
	p.Code = code.NewProgram(p.Language.Name, p.Files, trees, p.Location)
	return nil
}

// Run runs the program once, and decodes its result.
func (p *Program) Run(ctx context.Context, arguments, result any) *function.Failure {
	return p.call(ctx, "run", arguments, result)
}

func (p *Program) call(ctx context.Context, action string, arguments, result any) *function.Failure {
	line, err := json.Marshal(request{p.Language.Name, action, arguments}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return function.Failf(function.Failed, p.Location, "cannot encode the request: %v", err)
	}
	encoded, fault := p.answer(ctx, append(line, '\n'))
	if fault != nil {
		return p.failure(fault)
	}
	if err := json.Unmarshal(encoded, result, jsontext.AllowInvalidUTF8(true)); err != nil {
		return function.Failf(function.Limit, p.Location, "cannot decode the program's output: %v", err)
	}
	return nil
}

func (p *Program) answer(ctx context.Context, line []byte) ([]byte, *Fault) {
	timeout := cmp.Or(max(p.Worker.options.Timeout, 0), defaultTimeout)
	if time.Duration(p.spent.Load())/allRuns > timeout {
		return nil, &Fault{
			Kind: pastLimit, Message: fmt.Sprintf("the runs of the program have used up their limit of %s of CPU time", allRuns*timeout),
			remedy: fmt.Sprintf("raise --timeout: a step gets %d times as much for all its runs", allRuns),
		}
	}
	if p.hung.Load() {
		// It may hang for every XR, and they all get their turn.
		timeout = min(timeout, max(timeout/10, time.Second))
	}
	answer := p.Worker.call(ctx, p.Language, line, timeout)
	p.spent.Add(int64(max(0, time.Duration(answer.Seconds*float64(time.Second))-ordinaryRun)))
	if answer.Fault != nil && answer.Fault.Kind == timedOut {
		p.hung.Store(true)
	}
	return answer.Result, answer.Fault
}

// The kinds of fault. The runners have "failed" too.
const (
	noRuntime = "runtime"
	noImport  = "import"
	// needsOutside is the want of a file, a variable or a service that only the cluster has.
	needsOutside = "outside"
	invalid      = "invalid"
	refused      = "refused"
	pastLimit    = "limit"
	timedOut     = "timeout"
)

// A Fault is why a program gave no result.
type Fault struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	// Places are in the order in which they are to blame.
	Places []code.Place `json:"places"`

	remedy string
}

func (p *Program) failure(fault *Fault) *function.Failure {
	at := cmp.Or(code.Locate(p.Files, fault.Places), p.Location)
	failure := function.Failf(function.Failed, at, "%s", p.withoutPaths(fault.Message))
	switch {
	case fault.Kind == noRuntime:
		failure.Kind = function.Unavailable
		failure.Remedy = fault.remedy
	case fault.Kind == noImport:
		return p.Absent(at, failure.Message)
	case fault.Kind == needsOutside:
		failure.Kind = function.Unavailable
	case fault.Kind == pastLimit, fault.Kind == timedOut:
		failure.Kind = function.Limit
		failure.Remedy = fault.remedy
	case fault.Kind == invalid:
		failure.Kind = function.InvalidInput
	case fault.Kind == refused, p.Code != nil && p.Code.Refuses(fault.Places):
		failure.Kind = function.Refused
	}
	return failure
}

// withoutPaths keeps a message the same in every checkout, and on both sides of a change.
func (p *Program) withoutPaths(message string) string {
	for _, folder := range p.Worker.sandbox.Shield {
		message = strings.ReplaceAll(message, folder+"/", "")
	}
	return message
}
