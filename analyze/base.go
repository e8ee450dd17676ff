package analyze

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

func (c *checker) openBase(ctx context.Context) error {
	if err := c.needGit("--base"); err != nil {
		return err
	}
	commit, err := c.repository.MergeBase(ctx, c.options.Base)
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	tree, err := c.export(ctx, commit)
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	// The base was applied with its own values, but a change may be the one that first supplies them.
	own, err := config.Find(tree, c.configDir())
	if err != nil {
		own = &config.Config{}
	}
	effective := *own
	effective.Projects = maps.Clone(c.settings.Projects)
	if c.options.ConfigFrom == "" && effective.Projects != nil {
		maps.Copy(effective.Projects, own.Projects)
	}
	c.base = c.openRevision(tree, &effective)
	c.base.commit, c.base.changes = commit, changedFiles(tree, c.tree)
	return nil
}

// changedFiles compares content, because git diff may rewrite the index.
func changedFiles(base, head *source.Tree) []source.Change {
	names := slices.Concat(base.Files(), head.Files(), base.ChartTemplates(), head.ChartTemplates())
	slices.Sort(names)
	var changes []source.Change
	for _, name := range slices.Compact(names) {
		if !sameFile(base, name, head, name) {
			changes = append(changes, source.Change{Name: name, AddedOrRemoved: !base.Has(name) || !head.Has(name)})
		}
	}
	return changes
}

func sameFile(base *source.Tree, baseName string, head *source.Tree, headName string) bool {
	before, err := base.Read(baseName)
	if err != nil {
		return false
	}
	after, err := head.Read(headName)
	return err == nil && bytes.Equal(before, after)
}

// touches reports whether the change is in any of the files or folders.
func (v *revision) touches(names []string) bool {
	search := func(name string) (int, bool) {
		return slices.BinarySearchFunc(v.changes, name, func(change source.Change, name string) int { return strings.Compare(change.Name, name) })
	}
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := search(name)
		next, _ := search(name + "/")
		return found || name == "." && len(v.changes) > 0 || next < len(v.changes) && source.Within(v.changes[next].Name, name)
	})
}

// pairWithBase finds each project's former self, and adds a job for each that is gone.
func (c *checker) pairWithBase() {
	formers := map[*model.Project]*model.Project{}
	gone := slices.Clone(c.base.projects)
	for _, matches := range []func(former, project *model.Project) bool{samePlace, c.moved} {
		for _, project := range c.head.projects {
			if formers[project] != nil {
				continue
			}
			index := slices.IndexFunc(gone, func(former *model.Project) bool { return former.Tool == project.Tool && matches(former, project) })
			if index >= 0 {
				formers[project] = gone[index]
				gone = slices.Delete(gone, index, index+1)
			}
		}
	}
	jobs := map[*model.Project]*job{}
	for _, j := range c.jobs {
		j.former, jobs[formers[j.project]] = formers[j.project], j
	}
	for _, former := range c.selected(c.base) {
		if slices.Contains(gone, former) {
			c.jobs = append(c.jobs, &job{project: former, former: former, removed: true})
		} else if jobs[former] == nil {
			// The paths held some of the project's files, and the change deleted them all.
			for project, paired := range formers {
				if paired == former {
					c.jobs = append(c.jobs, &job{project: project, former: former})
				}
			}
		}
	}
	slices.SortFunc(c.jobs, func(a, b *job) int { return compareProjects(a.project, b.project) })
}

// samePlace holds for any two Crossplane projects: there is one, wherever its files are.
func samePlace(former, project *model.Project) bool {
	return former.Path == project.Path || project.Tool == model.Crossplane
}

// moved reports whether most of a project's own files are those of one that is gone. The state is
// tied to a backend or a project name, not to a folder, so it moves along.
func (c *checker) moved(former, project *model.Project) bool {
	own, same := 0, 0
	for _, file := range project.Files {
		if !source.Within(file, project.Path) {
			continue
		}
		own++
		if name := strings.TrimPrefix(former.Path+"/"+strings.TrimPrefix(file, project.Path+"/"), "./"); sameFile(c.base.tree, name, c.tree, file) {
			same++
		}
	}
	return same > 0 && 2*same >= own
}
