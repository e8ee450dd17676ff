// Package worker runs KCL and Python functions in a few long-lived, confined Python processes.
package worker

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/process"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// PythonVariable names an interpreter to use in place of the python3 on PATH.
const PythonVariable = "IAC_ADVISOR_PYTHON"

const (
	defaultTimeout = 30 * time.Second
	// maxChildren is low since each may grow to a gibibyte.
	maxChildren = 4
	// maxRemembered bounds the bytes of the replies that are kept.
	maxRemembered = 64 << 20
)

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

// A Worker starts a process whenever a call finds none idle, up to one for each core. It is safe for
// concurrent use.
type Worker struct {
	// ctx bounds the processes, which serve many calls, and the calls that have no context of their own.
	ctx     context.Context
	options engine.Options
	sandbox *process.Sandbox

	// busy holds a token for each call that has a process.
	busy chan struct{}
	// replies are kept by the request's hash, since simulations and environments repeat many passes.
	replies    sync.Map
	remembered atomic.Int64

	mutex sync.Mutex
	idle  []*child
	// refusal is why it cannot be started, which is not tried twice.
	refusal   *Fault
	isolation *process.Isolation
}

// New returns a worker that is confined as the options say. It cannot change the repository, and
// may read the folder of downloaded modules.
func New(ctx context.Context, options engine.Options, repository *source.Tree, downloads string) *Worker {
	sandbox := options.Sandbox(slices.Compact([]string{repository.Root, repository.Installed.Root})...)
	sandbox.Read = append(sandbox.Read, downloads)
	return &Worker{ctx: ctx, options: options, sandbox: sandbox, busy: make(chan struct{}, min(runtime.GOMAXPROCS(0), maxChildren))}
}

// Close ends the processes, and returns what they were kept from, or nil if none ran. No call may be under way.
func (w *Worker) Close() *process.Isolation {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, c := range w.idle {
		c.finish()
		w.isolation = &c.stop().Isolation
	}
	w.idle = nil
	return w.isolation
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
	// Seconds is the CPU time that the request took.
	Seconds float64 `json:"seconds"`
}

// call answers a request. A reply that was remembered takes no time.
func (w *Worker) call(ctx context.Context, language Language, line []byte, timeout time.Duration) reply {
	key := sha256.Sum256(line)
	if known, found := w.replies.Load(key); found {
		return known.(reply)
	}
	c, refusal := w.acquire()
	if refusal != nil {
		return reply{Fault: refusal}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var answer reply
	line, err := c.exchange(ctx, line)
	if err == nil {
		err = json.Unmarshal(line, &answer, jsontext.AllowInvalidUTF8(true))
	}
	w.release(c, err == nil && !answer.Retire)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return reply{Fault: &Fault{Kind: timedOut, Message: fmt.Sprintf("the program did not finish within %s", timeout)}, Seconds: timeout.Seconds()}
	case errors.Is(err, errTooLarge):
		return reply{Fault: &Fault{Kind: pastLimit, Message: err.Error()}}
	case err != nil:
		return reply{Fault: &Fault{Kind: pastLimit, Message: "the program crashed its runtime, as endless recursion or a lack of memory does"}}
	case answer.Fault != nil && answer.Fault.Kind == noRuntime:
		answer.Fault.Message = fmt.Sprintf("its runtime, the Python package %s, is not installed", language.Requirement)
		answer.Fault.remedy = install(language.Requirement)
	}
	if w.remembered.Add(int64(len(line))) < maxRemembered {
		w.replies.Store(key, reply{Result: answer.Result, Fault: answer.Fault})
	}
	return answer
}

// acquire waits for a process, which the caller must release.
func (w *Worker) acquire() (*child, *Fault) {
	w.busy <- struct{}{}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(w.idle) == 0 && w.refusal == nil {
		w.refusal = w.start()
	}
	if len(w.idle) == 0 {
		<-w.busy
		return nil, w.refusal
	}
	c := w.idle[0]
	w.idle = w.idle[1:]
	return c, nil
}

func (w *Worker) release(c *child, reusable bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if reusable {
		w.idle = append(w.idle, c)
	} else {
		w.isolation = &c.stop().Isolation
	}
	<-w.busy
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
	w.idle = append(w.idle, started)
	return nil
}
