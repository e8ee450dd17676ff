// Package language starts programs and plugins against the monitor, confined. It starts Node, Python
// and Go itself, as Pulumi's language hosts do, and any other runtime through its host.
package language

import (
	"cmp"
	"context"
	"os"
	"sync"
	"time"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/process"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// defaultTimeout bounds one run of a program.
const defaultTimeout = time.Minute

// hostedTimeout is longer, since a language host builds the program in each run.
const hostedTimeout = 5 * time.Minute

// A Program can be run any number of times, side by side.
type Program interface {
	Run(ctx context.Context, settings monitor.Settings) *Outcome
	// Close removes what preparing the program left on disk.
	Close()
}

// An Outcome is the end of one run.
type Outcome struct {
	*monitor.Record
	// Failure is nil if the program ran to its end.
	Failure *Failure
	// Reads are the files and folders of the tree that the program read.
	Reads []string
	// UnsetVariables are the environment variables that the program looked for in vain.
	UnsetVariables []string
	IgnoredInputs  []IgnoredInput
	AbsentOutputs  []AbsentOutput
	// Arguments returns what a TypeScript SDK declares for a resource type. It is nil for other runtimes.
	Arguments func(token string) shape.Members
	// Isolation is nil if no process was started.
	Isolation *process.Isolation
}

// A Cause is a kind of failure.
type Cause int

// The causes.
const (
	// Crash is an error that the program raised.
	Crash Cause = iota
	// Syntax is a source file that does not parse.
	Syntax
	// NoRuntime and NoPackages are something that is not installed.
	NoRuntime
	NoPackages
	// Unsupported is a runtime that only the real engine runs.
	Unsupported
	// Offline is a crash for want of the network or of credentials.
	Offline
	// Stopped is a limit or the user ending the run.
	Stopped
	// NoIsolation is a machine that cannot give the isolation that was required.
	NoIsolation
)

// A Failure says why a program did not run to its end. Its texts may hold placeholders and secrets.
type Failure struct {
	Cause Cause
	// Message is one line, and Output is all that the program reported.
	Message, Output string
	// Remedy is set where it depends on the language.
	Remedy   string
	Location model.Location
	// Trace holds the frames of the error that are in the repository, innermost first.
	Trace []model.Location
	// LoginTool is a command that the program ran before it failed, and that works only with a login.
	LoginTool string
	// UntrackedFile is a file or folder that the program did not find, and that git leaves out.
	UntrackedFile string
	// HoldsPlaceholder says that the error quoted one.
	HoldsPlaceholder bool
}

// A Host prepares the programs of one tree.
type Host struct {
	tree       *source.Tree
	options    engine.Options
	typeScript shape.TypeScript
	// linkPackages lets an earlier revision find the working tree's Node packages.
	linkPackages func() error
}

// NewHost returns a host for a tree.
func NewHost(tree *source.Tree, options engine.Options) *Host {
	return &Host{tree: tree, options: options, linkPackages: sync.OnceValue(func() error { return linkNodeModules(tree) })}
}

var runtimes = map[string]func(context.Context, *child) *Failure{"nodejs": prepareNode, "python": preparePython, "go": prepareGo}

// Prepare finds a project's runtime and packages, and compiles it if its language needs that.
func (h *Host) Prepare(ctx context.Context, p *project.Project) (Program, *Failure) {
	if prepare := runtimes[p.Runtime]; prepare != nil {
		c, failure := h.prepare(ctx, p, prepare)
		if failure != nil {
			return nil, failure
		}
		return c, nil
	}
	c, failure := h.prepare(ctx, p, prepareHosted)
	if failure != nil {
		return nil, failure
	}
	return hosted{c}, nil
}

func (h *Host) prepare(ctx context.Context, p *project.Project, prepare func(context.Context, *child) *Failure) (*child, *Failure) {
	dir, entry, err := p.Entry()
	if err != nil {
		return nil, &Failure{Message: err.Error(), Location: p.Doc.Locate(model.Path{"main"})}
	}
	scratch, err := os.MkdirTemp("", "iac-advisor-")
	if err != nil {
		return nil, &Failure{Cause: Stopped, Message: "no temporary folder can be made"}
	}
	c := &child{Host: h, project: p, dir: dir, entry: entry, scratch: scratch, timeout: cmp.Or(h.options.Timeout, defaultTimeout)}
	c.outputs = func(_ *launcherLog, token string) shape.Type { return shape.Recorded(token) }
	if failure := prepare(ctx, c); failure != nil {
		c.Close()
		return nil, failure
	}
	return c, nil
}
