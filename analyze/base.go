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

func (r *run) openBase(ctx context.Context) error {
	if err := r.needGit("--base"); err != nil {
		return err
	}
	commit, err := r.repository.MergeBase(ctx, r.options.Base)
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	tree, err := r.export(ctx, commit)
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	// The base was applied with its own values, but a change may be the one that first supplies them.
	own, err := config.Find(tree, r.configDir())
	if err != nil {
		own = &config.Config{}
	}
	effective := *own
	effective.Projects = maps.Clone(r.settings.Projects)
	if r.options.ConfigFrom == "" && effective.Projects != nil {
		maps.Copy(effective.Projects, own.Projects)
	}
	r.base = r.openRevision(tree, &effective)
	r.base.commit, r.base.changed = commit, changedFiles(tree, r.tree)
	return nil
}

// changedFiles compares content, because git diff may rewrite the index.
func changedFiles(base, head *source.Tree) []string {
	names := slices.Concat(base.Files(), head.Files(), base.ChartTemplates(), head.ChartTemplates())
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return sameFile(base, name, head, name) })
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
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := slices.BinarySearch(v.changed, name)
		next, _ := slices.BinarySearch(v.changed, name+"/")
		return found || name == "." && len(v.changed) > 0 || next < len(v.changed) && source.Within(v.changed[next], name)
	})
}

// pairWithBase finds each project's former self, and adds a job for each that is gone.
func (r *run) pairWithBase() {
	formers := map[*model.Project]*model.Project{}
	gone := slices.Clone(r.base.projects)
	for _, matches := range []func(former, project *model.Project) bool{samePlace, r.moved} {
		for _, project := range r.head.projects {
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
	for _, j := range r.jobs {
		j.former, jobs[formers[j.project]] = formers[j.project], j
	}
	for _, former := range r.selected(r.base) {
		if slices.Contains(gone, former) {
			r.jobs = append(r.jobs, &job{project: former, former: former, removed: true})
		} else if jobs[former] == nil {
			// The paths held some of the project's files, and the change deleted them all.
			for project, paired := range formers {
				if paired == former {
					r.jobs = append(r.jobs, &job{project: project, former: former})
				}
			}
		}
	}
	slices.SortFunc(r.jobs, func(a, b *job) int { return compareProjects(a.project, b.project) })
}

// samePlace holds for any two Crossplane projects: there is one, wherever its files are.
func samePlace(former, project *model.Project) bool {
	return former.Path == project.Path || project.Tool == model.Crossplane
}

// moved reports whether most of a project's own files are those of one that is gone. The state is
// tied to a backend or a project name, not to a folder, so it moves along.
func (r *run) moved(former, project *model.Project) bool {
	own, same := 0, 0
	for _, file := range project.Files {
		if !source.Within(file, project.Path) {
			continue
		}
		own++
		if name := strings.TrimPrefix(former.Path+"/"+strings.TrimPrefix(file, project.Path+"/"), "./"); sameFile(r.base.tree, name, r.tree, file) {
			same++
		}
	}
	return same > 0 && 2*same >= own
}
