package analyze

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/config"
	"github.com/iac-advisor/iac-advisor/internal/memo"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A revision is one tree with its front ends and its projects.
type revision struct {
	tree      *source.Tree
	config    *config.Config
	frontends map[model.Tool]engine.Frontend
	projects  []*model.Project
	// crashed holds the panic of each front end that could not discover its projects.
	crashed map[model.Tool]any
	// manifestReads are what the discovery of the Crossplane project read.
	manifestReads *source.Reads
	// These hold what is known of the projects without evaluating them.
	environments        memo.Map[*model.Project, []model.Environment]
	targets             memo.Map[*model.Project, []*model.Link]
	indexes             memo.Map[model.Tool, *stateIndex]
	fixedStates         memo.Map[model.LinkEnd, bool]
	scriptsChooseStates func() bool

	// The base alone has these.
	commit string
	// changes are the files that differ from the working tree's, in order.
	changes []source.Change
	// twin returns the working tree's project for one that the change is known not to touch, and else nil.
	// What is known of that one in head then holds here too.
	twin func(former *model.Project) *model.Project
	head *revision
}

func newRevision(tree *source.Tree, configuration *config.Config) *revision {
	v := &revision{tree: tree, config: configuration, frontends: map[model.Tool]engine.Frontend{}, crashed: map[model.Tool]any{}}
	v.twin = func(*model.Project) *model.Project { return nil }
	v.scriptsChooseStates = sync.OnceValue(func() bool { return v.anyMatches(filter(tree.Files(), isScript), choosesState) })
	return v
}

// openRevision takes changes only for the base.
func (c *checker) openRevision(tree *source.Tree, configuration *config.Config, changes []source.Change) *revision {
	options := c.options.Engine
	options.SchemaDirs = slices.Concat(options.SchemaDirs, c.settings.schemas)
	options.EvaluatesFew = c.options.Affected
	if tree != c.tree {
		options.Manifests, options.CLI = nil, false
	} else if options.Manifests != nil {
		options.ManifestsDir = c.paths[0]
	}
	v := newRevision(tree, configuration)
	v.changes = changes
	visible := tree.Without(c.settings.Exclude.Match)
	var group sync.WaitGroup
	var lock sync.Mutex
	for tool, open := range frontends {
		group.Go(func() {
			var frontend engine.Frontend
			var found []*model.Project
			crash := catch(func() {
				switch {
				case tool != model.Crossplane:
					frontend = open(visible, options)
					if heir, inherits := frontend.(engine.Inheritor); inherits && tree != c.tree {
						heir.Inherit(c.head.frontends[tool], changes)
					}
					found = frontend.Discover()
				case c.keepsManifests(v):
					frontend = open(visible, options)
					found, v.manifestReads = c.head.projectsOf(tool), c.head.manifestReads
				default:
					v.manifestReads = &source.Reads{}
					frontend = open(visible.Recording(v.manifestReads), options)
					found = frontend.Discover()
				}
			})
			lock.Lock()
			defer lock.Unlock()
			if crash != nil {
				v.crashed[tool], found = crash, []*model.Project{{Tool: tool, Path: "."}}
			}
			v.frontends[tool], v.projects = frontend, append(v.projects, found...)
		})
	}
	group.Wait()
	slices.SortFunc(v.projects, compareProjects)
	return v
}

// keepsManifests reports whether a revision has the last check's Crossplane project, which it takes all YAML to find.
func (c *checker) keepsManifests(v *revision) bool {
	last := c.head
	return v.tree == c.tree && last != nil && last.config == v.config && last.crashed[model.Crossplane] == nil &&
		!last.manifestReads.AffectedBy(c.pending...)
}

func compareProjects(a, b *model.Project) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Tool, b.Tool))
}

// catch returns what work panicked with, and where.
func catch(work func()) (crash any) {
	defer func() {
		if value := recover(); value != nil {
			crash = fmt.Sprintf("%v%s", value, origin(debug.Stack()))
		}
	}()
	work()
	return nil
}

func (c *checker) discover(ctx context.Context) error {
	// Git is asked for the base meanwhile.
	awaitHead := parallel.Begin(func() *revision {
		c.head = c.openRevision(c.tree, c.settings.Config, nil)
		for _, project := range c.selected(c.head) {
			c.jobs = append(c.jobs, &job{project: project})
		}
		// The base seldom has a project of another tool.
		c.compileRules()
		return c.head
	})
	var err error
	if c.options.Base != "" {
		err = c.openBase(ctx, awaitHead)
	}
	awaitHead()
	if c.options.Base == "" || err != nil {
		return err
	}
	c.pairWithBase(ctx)
	return nil
}

// selected returns the projects under, or holding, the user's paths.
func (c *checker) selected(v *revision) []*model.Project {
	chosen := map[*model.Project]bool{}
	for _, asked := range c.paths {
		nearest := map[model.Tool]*model.Project{}
		matched := false
		for _, project := range v.projects {
			holds := slices.ContainsFunc(project.Files, func(file string) bool { return source.Within(file, asked) })
			if holds || source.Within(project.Path, asked) || v.crashed[project.Tool] != nil {
				chosen[project], matched = true, true
			} else if project.Tool != model.Crossplane && source.Within(asked, project.Path) {
				maps.DeleteFunc(nearest, func(_ model.Tool, outer *model.Project) bool { return outer.Path != project.Path })
				nearest[project.Tool] = project
			}
		}
		// A template or an asset is in no project's list of files, yet it belongs to the one around it.
		for _, project := range nearest {
			chosen[project] = chosen[project] || !matched
		}
	}
	return slices.DeleteFunc(slices.Clone(v.projects), func(project *model.Project) bool { return !chosen[project] })
}
