package terragrunt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A Run is what Terragrunt hands to OpenTofu for one unit. It is for one goroutine.
type Run struct {
	Root *eval.Assembled
	// Assignments are the inputs, the tfvars files and the extra arguments, the strongest last.
	Assignments []eval.Assignment
	// Values are the tfvars files among them, and Unused the locals that hold secrets.
	Values []*hclsyntax.Body
	Unused []eval.Assignment
	// Workspace is empty if it is not known.
	Workspace string
	// Open says that the module may have more files.
	Open bool

	unit *unit
	*configuration
	// working holds the configuration files and the tfvars files of the working folder, by their names there.
	working map[string]config.File
	ignored []string
	// unknowns are the parts of generated files that are not known, by the variables that stand for them.
	unknowns map[string]*value.Value
	// inexact are the templates of the generated files that have such parts.
	inexact []model.Location
	// unread says that the source was not read, and excluded why Terragrunt may not run the unit at all.
	unread   bool
	excluded string
	// moreValues says that the variables may be given other values.
	moreValues bool
	// unsure says that files which were not evaluated may put right what looks wrong.
	unsure  bool
	backend string
}

// Options say how a unit is evaluated.
type Options struct {
	// Fixtures may give a dependency's outputs, under dependency.NAME.
	Fixtures map[string]any
	// Follow fills in where a dependency leads. If it is nil no output is known.
	Follow func(*model.Link)
}

// Prepare evaluates one of the estate's units.
func (e *Estate) Prepare(ctx context.Context, dir string, options Options) *Run {
	u := e.index().units[dir]
	evaluation := e.evaluationOf(u)
	evaluation.fixtures, evaluation.follow, evaluation.unitAt = options.Fixtures, options.Follow, u.at
	r := &Run{unit: u, Root: &eval.Assembled{At: u.at}, working: map[string]config.File{}, unknowns: map[string]*value.Value{}}
	c, err := evaluation.loadUnit(u)
	if c == nil {
		r.configuration, r.unread = &configuration{evaluation: evaluation, template: u.template}, true
		if err != nil {
			r.report(u.at, "the unit", err)
		}
		r.Root.Module = e.loader.Assemble(e.loader.Module(u.dir), nil, nil)
		return r
	}
	r.configuration = c
	c.evaluateAll()
	c.checkCycles(dir, c.dependencies())
	for _, b := range c.merged("dependency") {
		c.linkOf(b)
	}
	r.assemble(ctx)
	r.assign()
	r.checkExclusion()
	return r
}

type sharedRun struct {
	lock sync.Mutex
	run  *Run
}

// Inspect calls read with a unit that follows no link. That is prepared once, for all who ask.
func (e *Estate) Inspect(ctx context.Context, dir string, fixtures map[string]any, read func(*Run)) {
	shared := e.inspected.Get(e.loader.Tree, fmt.Sprint(dir, fixtures), func(tree *source.Tree) *sharedRun {
		return &sharedRun{run: e.Through(tree).Prepare(ctx, dir, Options{Fixtures: fixtures})}
	})
	shared.lock.Lock()
	defer shared.lock.Unlock()
	read(shared.run)
}

// Links returns those of the unit's dependency blocks.
func (r *Run) Links() []*model.Link { return r.links }

// assemble makes the working folder: the source, then the unit's own files, then the generated ones.
func (r *Run) assemble(ctx context.Context) {
	terraform := r.only("terraform")
	own := r.locate(r.dir)
	copied := r.loaderOf(own).Module(own.dir)
	base := copied
	if terraform.get("source") != nil {
		r.Root.At = r.unit.ownPlace(terraform.placeOf("source"))
		if found := r.source(ctx, terraform); found != nil {
			base = found
			r.copy(base, nil)
		}
	}
	r.copy(copied, terraform.get("exclude_from_copy"))
	r.Root.Copied = modules.Found{Module: copied, Path: "."}
	r.generateAll()
	r.Open = r.Open || r.incomplete || r.unread || hooksMayWrite(terraform)

	files := maps.Clone(r.working)
	maps.DeleteFunc(files, func(name string, _ config.File) bool { return !config.IsConfigFile(name) })
	r.Root.Module = r.loader.Assemble(base, files, r.ignored)
	r.checkBackend()
	if len(files) == 0 && len(r.faults) == 0 {
		r.unread = true
		r.report(r.Root.At, "the unit", notEvaluated("the unit has no source and no configuration files"))
	}
}

// source returns nil for a module that was not read.
func (r *Run) source(ctx context.Context, terraform *block) *config.Module {
	r.unread = true
	written, known := terraform.text("source")
	if !known {
		return nil
	}
	var found folder
	var err error
	if isRemote(written) {
		// Another source or version is another gap.
		remote := parseSource(written)
		terraform.subject = "source " + remote.String()
		found, err = r.estate.resolve(ctx, remote, r.unit.dir, "source")
	} else {
		found, err = r.localSource(written)
	}
	if err != nil {
		terraform.report("source", err)
		return nil
	}
	module := r.loaderOf(found).Module(found.dir)
	if module.Foreign() && len(module.Problems) > 0 {
		terraform.report("source", notEvaluated("a file of the source does not parse"))
		return nil
	}
	r.unread = false
	return module
}

// copy adds a module's files to the working folder, but for those that some patterns, which may be nil, match.
func (r *Run) copy(module *config.Module, patterns *value.Value) {
	loader := r.loader
	if module.Foreign() {
		loader = module.Loader
	}
	names := slices.Clone(module.Files)
	entries, _ := loader.Tree.ReadDir(module.Dir)
	for _, entry := range entries {
		if name := path.Join(module.Dir, entry.Name()); isAutomatic(entry.Name()) && (module.Foreign() || loader.Tree.Has(name)) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		excludes := func(pattern *value.Value) bool {
			matches, _ := doublestar.Match(path.Clean(pattern.Str()), path.Base(name))
			return matches
		}
		if patterns == nil || !slices.ContainsFunc(patterns.Items(), excludes) {
			r.working[path.Base(name)] = config.File{Loader: loader, Name: name}
		}
	}
	r.ignored = append(r.ignored, module.Ignored...)
}

// isAutomatic reports whether OpenTofu reads a tfvars file unasked.
func isAutomatic(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

// These programs only read the working folder.
var readers = []string{"echo", "printf", "true", "tflint", "tfsec", "trivy", "checkov", "conftest", "infracost", "terraform", "tofu"}

// hooksMayWrite reports whether a hook may add files before the plan.
func hooksMayWrite(terraform *block) bool {
	early := []string{"init", "init-from-module", "terragrunt-read-config"}
	mayWrite := func(commands ...string) func(*block) bool {
		return func(hook *block) bool {
			program := cmp.Or(hook.get("execute"), value.Nil).Items()
			onlyReads := len(program) > 0 && slices.Contains(readers, program[0].Str())
			return mayList(hook.get("commands"), commands...) && !isFalse(hook.get("if")) && !onlyReads
		}
	}
	return slices.ContainsFunc(terraform.within("before_hook"), mayWrite(append(early, "plan", "apply")...)) ||
		slices.ContainsFunc(terraform.within("after_hook"), mayWrite(early...))
}

func (r *Run) checkExclusion() {
	exclude := r.only("exclude")
	switch {
	case exclude != nil && !isFalse(exclude.get("if")) && mayList(exclude.get("actions"), "all", "all_except_output", "plan"):
		r.excluded = "its exclude block"
	case isTrue(r.own.root().get("skip")):
		r.excluded = "skip"
	}
}

// Reads reports whether the unit takes values from a tfvars file.
func (r *Run) Reads(name string) bool { return slices.Contains(r.valueFiles, name) }

// Generates reports whether the unit generates a file of some name.
func (r *Run) Generates(name string) bool { return r.Root.Generated[name] != nil }

// Backend returns the type and the known arguments that remote_state gives. The type is empty without one.
func (r *Run) Backend() (string, map[string]any) {
	if r.Root.Backend == nil {
		return r.backend, nil
	}
	arguments, _ := r.Root.Backend.Plain().(map[string]any)
	return r.backend, arguments
}

// Complete reports whether all of the unit's configuration files were read.
func (r *Run) Complete() bool { return !r.Open && !r.unread && len(r.Root.Module.Problems) == 0 }

// BackendPlace returns where the unit's backend is configured, or else where the unit is.
func (r *Run) BackendPlace() hcl.Range {
	if r.Root.Backend == nil && r.Root.Module.Backend != nil {
		return r.unit.ownPlace(r.Root.Module.Backend.Range())
	}
	return r.unit.ownPlace(r.Root.BackendAt)
}

// BackendMayVary reports whether real runs may give the unit another state, or none.
func (r *Run) BackendMayVary() bool {
	isAssumed := func(b *block) bool { return b.value().Holds(value.Assumed) }
	if r.unread || r.template || r.excluded != "" || r.Workspace == "" {
		return true
	}
	if r.Root.Backend != nil {
		return r.Root.Backend.Holds(value.Assumed)
	}
	return slices.ContainsFunc(r.merged("generate"), isAssumed)
}
