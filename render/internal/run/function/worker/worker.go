// Package worker runs KCL and Python functions in one long-lived, confined Python process.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/process"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// PythonVariable names an interpreter to use in place of the python3 on PATH.
const PythonVariable = "IAC_ADVISOR_PYTHON"

const defaultTimeout = 30 * time.Second

// A Language is one that the worker runs.
type Language struct {
	// Name starts the name of its runner among the scripts.
	Name string
	// Requirement is its runtime, as pip takes it.
	Requirement string
}

// The languages.
var (
	KCL    = Language{"kcl", "kcl-lib==0.13.*"}
	Python = Language{"python", "crossplane-function-sdk-python"}
)

// A Worker starts when it is first called, and again after a program has ended it. It is safe for
// concurrent use, and runs one program at a time.
type Worker struct {
	// ctx bounds the process, which serves many calls, and the calls that have no context of their own.
	ctx     context.Context
	options engine.Options
	sandbox *process.Sandbox

	mutex sync.Mutex
	child *child
	// refusal is why it cannot be started, which is not tried twice.
	refusal   *Fault
	isolation *process.Isolation
}

// New returns a worker that is confined as the options say. It cannot change the repository, and
// may read the folder of downloaded modules.
func New(ctx context.Context, options engine.Options, repository *source.Tree, downloads string) *Worker {
	sandbox := options.Sandbox(slices.Compact([]string{repository.Root, repository.Installed.Root})...)
	sandbox.Read = append(sandbox.Read, downloads)
	return &Worker{ctx: ctx, options: options, sandbox: sandbox}
}

// Close ends the process, and returns what it was kept from, or nil if it never ran.
func (w *Worker) Close() *process.Isolation {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.stop()
	return w.isolation
}

func (w *Worker) stop() {
	if w.child != nil {
		w.isolation = &w.child.stop().Isolation
		w.child = nil
	}
}

func interpreter() string { return cmp.Or(os.Getenv(PythonVariable), "python3") }

// install returns the command that installs a package where the worker finds it.
func install(requirement string) string {
	python := "python3"
	if os.Getenv(PythonVariable) != "" {
		python = `"$` + PythonVariable + `"`
	}
	return fmt.Sprintf("run `%s -m pip install '%s'`", python, requirement)
}

type request struct {
	Language  string `json:"language"`
	Action    string `json:"action"`
	Arguments any    `json:"arguments"`
}

type reply struct {
	Result jsontext.Value `json:"result"`
	Fault  *Fault         `json:"fault"`
	Retire bool           `json:"retire"`
}

// call returns the result of a request, as JSON.
func (w *Worker) call(ctx context.Context, language Language, line []byte, timeout time.Duration) ([]byte, *Fault) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.child == nil && w.refusal == nil {
		w.refusal = w.start()
	}
	if w.refusal != nil {
		return nil, w.refusal
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var answer reply
	line, err := w.child.exchange(ctx, line)
	if err == nil {
		err = json.Unmarshal(line, &answer, jsontext.AllowInvalidUTF8(true))
	}
	if err != nil || answer.Retire {
		w.stop()
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, &Fault{Kind: timedOut, Message: fmt.Sprintf("the program did not finish within %s", timeout)}
	case errors.Is(err, errTooLarge):
		return nil, &Fault{Kind: pastLimit, Message: err.Error()}
	case err != nil:
		return nil, &Fault{Kind: pastLimit, Message: "the program crashed its runtime, as endless recursion or a lack of memory does"}
	case answer.Fault != nil && answer.Fault.Kind == noRuntime:
		answer.Fault.Message = fmt.Sprintf("its runtime, the Python package %s, is not installed", language.Requirement)
		answer.Fault.remedy = install(language.Requirement)
	}
	return answer.Result, answer.Fault
}

func (w *Worker) start() *Fault {
	if w.options.NoExec {
		return &Fault{Kind: noRuntime, Message: "--no-exec forbids running it", remedy: "leave out --no-exec"}
	}
	started, err := startChild(w.ctx, w.options.PassEnv, *w.sandbox)
	switch {
	case errors.Is(err, process.ErrNoIsolation):
		return &Fault{Kind: noRuntime, Message: err.Error(), remedy: "run on Linux with user namespaces, or leave out --require-isolation"}
	case err != nil:
		remedy := fmt.Sprintf("put Python 3.11 or later on PATH as python3, or name it in %s", PythonVariable)
		return &Fault{Kind: noRuntime, Message: "Python, which runs it, did not start", remedy: remedy}
	}
	w.child = started
	return nil
}
