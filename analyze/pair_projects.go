package analyze

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A projectPairing finds each project's former self: by its state, then by its path, then by its content.
type projectPairing struct {
	*checker
	ctx context.Context
	// gone and added are the projects of the base and of the working tree that have no match yet.
	gone, added []*model.Project
	// pairs are by the base's project.
	pairs map[*model.Project]*job
}

// pairWithBase gives each job its former project, and adds a job for each project that is gone.
func (c *checker) pairWithBase(ctx context.Context) {
	p := &projectPairing{
		checker: c, ctx: ctx, gone: slices.Clone(c.base.projects), added: slices.Clone(c.head.projects),
		pairs: map[*model.Project]*job{},
	}
	p.pairUnedited()
	p.pairBy(p.sameState)
	p.pairBy(samePlace)
	p.pairTested()
	p.pairByContent()

	jobs := map[*model.Project]*job{}
	for _, j := range c.jobs {
		jobs[j.project] = j
	}
	selected := c.selected(c.base)
	c.pairs = map[*model.Project]*job{}
	for _, former := range c.base.projects {
		pair := p.pairs[former]
		if pair == nil {
			pair = &job{project: former, former: former, removed: true, doubt: p.whyUnmatched(former)}
		}
		c.pairs[former], c.pairs[pair.project] = pair, pair
		switch {
		case jobs[pair.project] != nil:
			*jobs[pair.project] = *pair
		case slices.Contains(selected, former):
			// The paths held the project in the base only.
			c.jobs = append(c.jobs, new(*pair))
		}
	}
	slices.SortStableFunc(c.jobs, func(a, b *job) int { return compareProjects(a.project, b.project) })
}

func (p *projectPairing) pair(former, project *model.Project) *job {
	p.gone = slices.DeleteFunc(p.gone, func(other *model.Project) bool { return other == former })
	p.added = slices.DeleteFunc(p.added, func(other *model.Project) bool { return other == project })
	p.pairs[former] = &job{project: project, former: former}
	return p.pairs[former]
}

func (p *projectPairing) pairBy(matches func(former, project *model.Project) bool) {
	for _, former := range slices.Clone(p.gone) {
		index := slices.IndexFunc(p.added, func(project *model.Project) bool { return former.Tool == project.Tool && matches(former, project) })
		if index >= 0 {
			p.pair(former, p.added[index])
		}
	}
}

// pairUnedited spares most projects the search for their state.
func (p *projectPairing) pairUnedited() {
	unedited := map[projectKey]*model.Project{}
	for _, project := range p.added {
		if !p.base.touches([]string{project.Path}) {
			unedited[keyOf(project)] = project
		}
	}
	paired := map[*model.Project]bool{}
	for _, former := range p.gone {
		if project := unedited[keyOf(former)]; project != nil {
			p.pairs[former] = &job{project: project, former: former}
			paired[former] = true
			paired[project] = true
		}
	}
	isPaired := func(project *model.Project) bool { return paired[project] }
	p.gone = slices.DeleteFunc(p.gone, isPaired)
	p.added = slices.DeleteFunc(p.added, isPaired)
}

// samePlace holds for any two Crossplane projects: there is one, wherever its files are.
func samePlace(former, project *model.Project) bool {
	return former.Path == project.Path || project.Tool == model.Crossplane
}

// sameState disregards an address that several projects have, as a placeholder or a Pulumi project
// called "infra" may.
func (p *projectPairing) sameState(former, project *model.Project) bool {
	if !p.shareAddress(former, project) {
		return false
	}
	otherFormer := func(other *model.Project) bool { return other != former && p.shareAddress(other, project) }
	otherProject := func(other *model.Project) bool { return other != project && p.shareAddress(former, other) }
	return samePlace(former, project) || !slices.ContainsFunc(p.base.projects, otherFormer) && !slices.ContainsFunc(p.head.projects, otherProject)
}

func (p *projectPairing) shareAddress(former, project *model.Project) bool {
	return p.anyStates(former, project, model.State.SameAddress)
}

// anyStates reports whether a test holds for the states of some environment of each project.
func (p *projectPairing) anyStates(former, project *model.Project, test func(a, b model.State) bool) bool {
	for _, before := range p.base.environmentsOf(p.ctx, former) {
		for _, after := range p.head.environmentsOf(p.ctx, project) {
			if test(before.State, after.State) {
				return true
			}
		}
	}
	return false
}

// pairTested keeps comparing a project that the change gives its first test or example.
func (p *projectPairing) pairTested() {
	for _, former := range slices.Clone(p.gone) {
		finder, findsModules := p.head.frontends[former.Tool].(engine.ModuleFinder)
		isTaken := slices.ContainsFunc(p.head.projects, func(project *model.Project) bool { return keyOf(project) == keyOf(former) })
		if !findsModules || isTaken || p.head.crashed[former.Tool] != nil {
			continue
		}
		if project := finder.Tested(former.Path); project != nil {
			p.pair(former, project)
		}
	}
}

// pairByContent takes the most similar pairs first.
func (p *projectPairing) pairByContent() {
	type candidate struct {
		former, project *model.Project
		score           float64
	}
	if len(p.gone) == 0 {
		return
	}
	contents := map[*model.Project]content{}
	for _, project := range p.added {
		contents[project] = contentOf(p.tree, ownFiles(project))
	}
	var candidates []candidate
	for _, former := range p.gone {
		before := contentOf(p.base.tree, ownFiles(former))
		for _, project := range p.added {
			score := before.similarity(contents[project])
			if former.Tool != project.Tool || score < mostlyAlike {
				continue
			}
			if sameFolderName(former.Path, project.Path) {
				score++
			}
			candidates = append(candidates, candidate{former, project, score})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, c := range candidates {
		if p.pairs[c.former] != nil || !slices.Contains(p.added, c.project) {
			continue
		}
		j := p.pair(c.former, c.project)
		if !p.certainlyMoved(c.former, c.project) {
			j.doubt = fmt.Sprintf("%s may be the base's %s, or a new project that resembles it", c.project.Path, c.former.Path)
		}
	}
}

// ownFiles leaves out the modules that a project shares with others.
func ownFiles(project *model.Project) []string {
	return slices.DeleteFunc(slices.Clone(project.Files), func(name string) bool { return !source.Within(name, project.Path) })
}

// certainlyMoved tells a moved folder from a new project that was copied from one that is now gone.
func (p *projectPairing) certainlyMoved(former, project *model.Project) bool {
	otherState := p.anyStates(former, project, statesDiffer) && !p.shareAddress(former, project)
	if otherState || otherStage(former.Path, project.Path) {
		return false
	}
	own, unchanged := ownFiles(project), 0
	for _, name := range own {
		if sameFile(p.base.tree, path.Join(former.Path, strings.TrimPrefix(name, project.Path+"/")), p.tree, name) {
			unchanged++
		}
	}
	return sameFolderName(former.Path, project.Path) || 2*unchanged >= len(own)
}

// statesDiffer says nothing of a local state, which moves with its folder.
func statesDiffer(a, b model.State) bool {
	return a.Differs(b) && a.Backend != model.LocalBackend && b.Backend != model.LocalBackend
}

// whyUnmatched says why a project that is gone may live on unseen. It is "" for one that was plainly deleted.
func (p *projectPairing) whyUnmatched(former *model.Project) string {
	if former.Tool == model.Crossplane {
		return ""
	}
	sources := slices.DeleteFunc(ownFiles(former), func(name string) bool { return path.Dir(name) != former.Path || !isSource(name) })
	if index := slices.IndexFunc(sources, p.tree.Has); index >= 0 && !p.isModule(former, sources[index]) {
		return sources[index] + " is still there"
	}
	if former.Reusable {
		return ""
	}
	if index := slices.IndexFunc(p.added, func(project *model.Project) bool { return !project.Reusable }); index >= 0 {
		return fmt.Sprintf("the project %s is new", p.added[index].Path)
	}
	before := contentOf(p.base.tree, sources)
	for _, files := range p.base.addedByFolder() {
		if before.similarity(contentOf(p.tree, files)) >= mostlyAlike {
			return fmt.Sprintf("its files seem to have moved to %s", path.Dir(files[0]))
		}
	}
	return ""
}

// isModule reports whether a reusable module is no project any more only because one now calls it.
func (p *projectPairing) isModule(former *model.Project, file string) bool {
	return former.Reusable && slices.ContainsFunc(p.head.projects, func(project *model.Project) bool {
		return project.Tool == former.Tool && slices.Contains(project.Files, file)
	})
}
