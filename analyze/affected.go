package analyze

import (
	"context"
	"fmt"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/memo"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/policies"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// keepAffected drops the jobs that the change cannot affect. It evaluates nothing.
func (c *checker) keepAffected(ctx context.Context) {
	c.unaffected, c.isSpared = 0, nil
	if c.changesEveryRun() {
		return
	}
	change := engine.Change{Files: c.base.changes, Strays: c.strayFiles()}
	setsVariables := c.changesHowRootsRun()
	var direct memo.Map[*model.Project, bool]
	isTouched := func(project *model.Project) bool {
		return direct.Get(project, func() bool {
			return setsVariables && project.Tool == model.OpenTofu || c.mayTouch(ctx, c.pairOf(project), change)
		})
	}
	c.base.head = c.head
	c.base.twin = func(former *model.Project) *model.Project {
		if project := c.pairOf(former).project; !isTouched(project) {
			return project
		}
		return nil
	}
	// All that the jobs may read is gathered first, so that the change can spread back from it.
	l, readers := c.newLinker(), map[*model.Project][]*model.Project{}
	var projects, affected []*model.Project
	for _, j := range c.jobs {
		projects = append(projects, j.project)
	}
	for seen := maps.Clone(l.selected); len(projects) > 0; {
		parallel.Each(projects, func(project *model.Project) {
			isTouched(project)
			l.upstreamsOf(ctx, project)
		})
		var further []*model.Project
		for _, project := range projects {
			if isTouched(project) {
				affected = append(affected, project)
			}
			for _, upstream := range l.upstreamsOf(ctx, project) {
				readers[upstream] = append(readers[upstream], project)
				if !seen[upstream] {
					seen[upstream], further = true, append(further, upstream)
				}
			}
		}
		projects = further
	}
	kept := reachable(affected, func(project *model.Project) []*model.Project { return readers[project] })
	for _, rec := range c.records {
		kept[rec.job.project] = true
	}
	c.isSpared = func(project *model.Project) bool { return isProgram(project) && !kept[project] && !isTouched(project) }
	c.unaffected = len(c.jobs)
	c.jobs = slices.DeleteFunc(c.jobs, func(j *job) bool { return !kept[j.project] })
	c.unaffected -= len(c.jobs)
}

// isProgram reports whether evaluating a project starts a process.
func isProgram(project *model.Project) bool {
	return project.Tool == model.Pulumi && project.Language != "yaml" && project.Language != "hcl"
}

// noteSpared tells why some outputs that a job reads are not known.
func (c *checker) noteSpared(j *job) {
	for _, link := range j.links() {
		upstream := c.head.project(projectKey{link.To.Tool, link.To.Path})
		if c.isSpared != nil && upstream != nil && c.isSpared(upstream) {
			graph := j.graphIn(false, link.From.Environment)
			note := fmt.Sprintf("the outputs of %s are unknown, since --affected runs no program that the change cannot affect", upstream.Path)
			graph.Notes = append(slices.Clip(graph.Notes), note)
		}
	}
}

// changesEveryRun reports whether the change is in the settings, or in a file that a flag names.
func (c *checker) changesEveryRun() bool {
	var named []string
	for _, file := range slices.Concat(c.options.Policies, c.options.Engine.VarFiles, c.options.Engine.SchemaDirs) {
		abs, _ := resolve(file)
		if name, inside := c.tree.Rel(abs); inside {
			named = append(named, name)
		}
	}
	return c.base.touches(named) || c.settings.reads.AffectedBy(c.base.changes...)
}

// setsVariable matches a command that gives a root a value, which decides whether its defaults are taken at their word.
var setsVariable = regexp.MustCompile(`\bTF_VAR_|\s-var[ =]`)

// changesHowRootsRun reports whether the change is in a file that tells how any OpenTofu root is run.
func (c *checker) changesHowRootsRun() bool {
	return slices.ContainsFunc(c.base.changes, func(change source.Change) bool {
		names := []string{change.Name}
		if path.Ext(change.Name) == ".tf" {
			return false
		}
		return slices.ContainsFunc([]*revision{c.base, c.head}, func(v *revision) bool {
			return v.anyMatches(names, setsVariable) || isScript(change.Name) && v.anyMatches(names, choosesState)
		})
	})
}

// strayFiles returns the changed files that no project is made of.
func (c *checker) strayFiles() []string {
	strays := map[string]bool{}
	for _, change := range c.base.changes {
		strays[change.Name] = true
	}
	for _, project := range slices.Concat(c.base.projects, c.head.projects) {
		for _, name := range project.Files {
			delete(strays, name)
		}
	}
	return slices.Sorted(maps.Keys(strays))
}

// mayTouch reports whether the change may affect a project other than through its links.
func (c *checker) mayTouch(ctx context.Context, pair job, change engine.Change) bool {
	project := pair.project
	if pair.removed || c.touchesSources(&pair) || !reflect.DeepEqual(pair.former, project) || c.head.crashed[project.Tool] != nil {
		return true
	}
	scoper, isScoper := c.head.frontends[project.Tool].(engine.Scoper)
	if !isScoper {
		// A kustomization, a chart or a template can take in any file.
		return slices.ContainsFunc(change.Strays, func(name string) bool { return path.Ext(name) != ".md" })
	}
	reads := true
	_ = catch(func() { reads = scoper.MayRead(ctx, c.head.request(project), change) })
	return reads
}

// rivals evaluates the unaffected projects that the repository rules must see beside the affected ones:
// those that may manage something under a name that the change brings in. It runs no program for that.
func (c *checker) rivals(ctx context.Context) []*job {
	if c.unaffected == 0 && (!c.options.Affected || slices.Contains(c.paths, ".")) {
		return nil
	}
	library, _ := c.library()
	seesAll := slices.ContainsFunc(library.Rules, func(rule policies.Rule) bool {
		return rule.Scope == policies.RepositoryScope && rule.Category == "custom"
	})
	types := c.newlyNamedTypes()
	if len(types) == 0 && !seesAll {
		return nil
	}
	// A module that is not the repository's own may hold any type.
	mayHold := regexp.MustCompile(typePattern(types) + `|\bmodule\s+"[^"]*"\s*\{[^}]*\bsource\s*=\s*"[^."]|\bterraform\s*\{\s*source\b`)
	return c.evaluateOthers(ctx, func(pair job) bool {
		switch project := pair.project; project.Tool {
		case model.Pulumi:
			return !isProgram(project)
		case model.OpenTofu:
			return seesAll || c.head.anyMatches(project.Files, mayHold)
		}
		return true
	})
}

// newlyNamedTypes lists, under their OpenTofu names, the types of which the change gives a resource a
// physical name, or another place, in a scope that is known.
func (c *checker) newlyNamedTypes() []string {
	types := map[string]bool{}
	for _, j := range c.jobs {
		for _, environment := range j.environments {
			for _, step := range environment.Steps {
				entry := catalog.Lookup(j.project.Tool, step.Resource().Type)
				if step.After != nil && entry != nil && takesName(step, entry) {
					types[entry.ID] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(types))
}

func takesName(step *model.Step, entry *catalog.Entry) bool {
	before, after := step.Before, step.After
	name := entry.Name(after.Values)
	if name == "" || entry.NameScope != "global" && after.Provider.Account == "" {
		return false
	}
	return before == nil || step.Action == model.Replace || entry.Name(before.Values) != name || before.Mode != after.Mode ||
		before.Uncertain || before.Lifecycle.Import != after.Lifecycle.Import ||
		before.Provider.Account != after.Provider.Account || before.Provider.Region != after.Provider.Region
}
