// Package engine says what a front end is, and holds the one Diff.
package engine

import (
	"context"
	"time"

	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// A Frontend turns one tool's projects into graphs. It is bound to one source tree, and is safe
// for concurrent use.
type Frontend interface {
	// Discover finds the tool's projects among the tree's files. It runs no program.
	Discover() []*model.Project
	// Environments lists all of a project's environments, each with its state. It runs no program.
	Environments(ctx context.Context, request Request) []model.Environment
	// Evaluate returns a graph for each of the project's environments that the request selects.
	// Trouble is a gap, a fact or a failed graph.
	Evaluate(ctx context.Context, request Request) []*model.Graph
}

// A ModuleFinder is a Frontend whose projects can also be called as modules.
type ModuleFinder interface {
	// Tested returns as a project a folder that only tests and examples call. For any other it returns nil.
	Tested(dir string) *model.Project
}

// A Linker is a Frontend whose projects can read each other's outputs.
type Linker interface {
	// Targets returns the links that a project may have in any environment, each with a wildcard for
	// what only its evaluation would tell. It runs no program.
	Targets(ctx context.Context, request Request) []*model.Link
}

// A Scoper is a Frontend that can tell from a project's text what it may read.
type Scoper interface {
	// MayRead reports whether a project whose own files are as in the base may read a changed file.
	// It evaluates no resource and runs no program. In doubt it is true.
	MayRead(ctx context.Context, request Request, change Change) bool
}

// An Inheritor is a Frontend that can take over what it found in another revision.
type Inheritor interface {
	// Inherit keeps the work of the same tool's front end that no change affects. It is called before Discover.
	Inherit(from Frontend, changes []source.Change)
}

// A Change is what differs between the base and the working tree.
type Change struct {
	Files []source.Change
	// Strays are those of the files that no project is made of.
	Strays []string
}

// A Fetcher is a Frontend whose projects declare things to download.
type Fetcher interface {
	// Fetch downloads what a project needs to be evaluated, and runs none of it. The session is told of each outcome.
	Fetch(ctx context.Context, request Request, session *download.Session)
}

// A RecordReader is a Frontend that reads what its tool has recorded.
type RecordReader interface {
	// ReadState returns what a state file says exists, as a Recorded graph. Its facts tell of the
	// secrets that the state holds in clear. file is the name to use in locations.
	ReadState(file string, content []byte) (*model.Graph, error)
}

// A PlanReader is a Frontend that reads its tool's saved plans.
type PlanReader interface {
	// ReadPlan joins a plan's JSON to the embedded evaluation of the same environment, which
	// knows the positions and the lifecycle.
	ReadPlan(evaluated *model.Graph, content []byte) (*Plan, error)
}

// A Planner is a Frontend that can ask the installed tool for a plan against the real state.
type Planner interface {
	// Plan runs the tool for the environment that was evaluated.
	Plan(ctx context.Context, request Request, evaluated *model.Graph) (*Plan, error)
}

// A Plan is a desired state with the steps that the real tool chose for it.
type Plan struct {
	Graph *model.Graph
	Steps []*model.Step
}

// A Request asks for one project's graphs.
type Request struct {
	Project *model.Project
	// Environment selects one environment. Empty is all of them.
	Environment string
	// Paths are the files and folders that the user asked about; nil is everything. Only a
	// project that spans the repository needs them, to leave the rest out.
	Paths    []string
	Settings Settings
	// Prior holds the base's graphs by environment. They count as applied: an ignored input keeps
	// its prior value, and a moved resource keeps its computed values.
	Prior map[string]*model.Graph
	// Schemas are the providers' schemas. If it is nil no input is checked against one.
	Schemas *provider.Library
	// FindObstacles asks for the graphs' Obstacles.
	FindObstacles bool
	// Reads records what the front end reads of its tree for this request. It may be nil.
	Reads *source.Reads
	// Follow fills in where a link of an environment leads, and the outputs there. It may be nil. It
	// may evaluate other projects, so its caller must hold nothing that they need.
	Follow func(environment string, link *model.Link)
}

// Follower returns Follow for one environment, or nil.
func (r Request) Follower(environment string) func(*model.Link) {
	if r.Follow == nil {
		return nil
	}
	return func(link *model.Link) { r.Follow(environment, link) }
}

// Settings are what the configuration file says about one project.
type Settings struct {
	Environments map[string]EnvironmentSettings
	// Fixtures are results for data sources and invokes, by address or token.
	Fixtures map[string]any
}

// EnvironmentSettings define an environment, or add to one that the project has.
type EnvironmentSettings struct {
	// VarFiles are from the repository's root.
	VarFiles []string
	// Values are variables or config keys.
	Values map[string]any
}

// Options are what the flags say to every front end.
type Options struct {
	// CLI asks for the installed tools in place of the embedded engines.
	CLI bool

	// EvaluatesFew says that most projects will only be discovered. Run sets it itself.
	EvaluatesFew bool

	NoExec           bool
	AllowNetwork     bool
	RequireIsolation bool
	// PassEnv names the environment variables that programs may see beyond the allow list.
	PassEnv []string
	// AllowRead are paths on disk that confined programs may read beyond their toolchain and packages.
	AllowRead []string
	// Timeout bounds one run of a program. Zero is the front end's default.
	Timeout time.Duration

	// Vars are NAME=VALUE pairs, and VarFiles are paths on disk, for OpenTofu.
	Vars         []string
	VarFiles     []string
	FetchModules bool
	// ProvidersDir is a plugin cache or mirror on disk, whose providers are asked for schemas and plans.
	ProvidersDir string

	// Functions maps a Crossplane function's name to a gRPC address or an executable.
	Functions map[string]string
	// SchemaDirs are files and folders on disk that hold CRDs or providers' schemas.
	SchemaDirs []string
	// Manifests is a stream of rendered Kubernetes objects that joins the tree's own, and
	// ManifestsDir is the folder in the tree that their "# Source:" comments refer to.
	Manifests    []byte
	ManifestsDir string
}
