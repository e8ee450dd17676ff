package analyze

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A destination is where a link leads. Its project is nil if that is outside the repository, or not known.
type destination struct {
	project *model.Project
	// environment is empty if only the project is known.
	environment string
	guessed     bool
}

func (d destination) end() model.LinkEnd {
	if d.project == nil {
		return model.LinkEnd{}
	}
	return model.LinkEnd{Tool: d.project.Tool, Path: d.project.Path, Environment: d.environment}
}

func toolOf(link *model.Link) model.Tool {
	if link.Kind == model.StackReference {
		return model.Pulumi
	}
	return model.OpenTofu
}

// resolve finds where a link of one environment of a project leads.
func (v *revision) resolve(ctx context.Context, reader *model.Project, environment string, link *model.Link) destination {
	for _, configured := range v.config.Links {
		if describes(configured, reader, link) {
			found := v.inProject(ctx, projectKey{toolOf(link), configured.To}, cmp.Or(configured.Environment, link.Target.Workspace), environment)
			if configured.Environment != "" && found.environment != configured.Environment {
				found.environment = ""
			}
			return found
		}
	}
	if link.Kind == model.Dependency {
		return v.inProject(ctx, projectKey{model.OpenTofu, link.Target.Name}, "", environment)
	}
	candidates := v.states(ctx, toolOf(link)).mayWrite(link.Target)
	for _, match := range []func(writer, model.StateName, string) (string, bool){matchAddress, matchSelector, matchPartly} {
		found := matching(candidates, link.Target, environment, match)
		if len(found) == 1 {
			return found[0]
		}
		if len(found) > 1 {
			break
		}
	}
	return destination{}
}

// describes reports whether an entry of the configuration is about a link.
func describes(configured config.Link, reader *model.Project, link *model.Link) bool {
	if len(configured.From) > 0 && !configured.From.Match(reader.Path) && !slices.Contains(configured.From, reader.Path) {
		return false
	}
	target := link.Target
	names := []string{link.Address, engine.BlockOf(link.Address), target.Name, target.Container + "/" + target.Name, target.Name + "/" + target.Workspace}
	return slices.ContainsFunc(names, func(name string) bool { return !isPattern(name) && mayEqual(configured.Reads, name) })
}

// inProject chooses the first of some environments that a project has, or else its only one.
func (v *revision) inProject(ctx context.Context, key projectKey, wanted ...string) destination {
	found := destination{project: v.project(key)}
	if found.project == nil {
		return found
	}
	environments := v.environmentsOf(ctx, found.project)
	for _, name := range wanted {
		if slices.ContainsFunc(environments, func(environment model.Environment) bool { return environment.Name == name }) {
			found.environment = name
			return found
		}
	}
	if len(environments) == 1 {
		found.environment = environments[0].Name
	}
	return found
}

// project returns nil if the revision has none with the key.
func (v *revision) project(key projectKey) *model.Project {
	index, found := slices.BinarySearchFunc(v.projects, &model.Project{Tool: key.tool, Path: key.path}, compareProjects)
	if !found {
		return nil
	}
	return v.projects[index]
}

// matching returns a destination for each project that passes a test, which also gives the workspace that is meant.
func matching(candidates []writer, target model.StateName, reader string, match func(writer, model.StateName, string) (string, bool)) []destination {
	type hit struct {
		writers   []writer
		workspace string
	}
	hits := map[*model.Project]*hit{}
	for _, w := range candidates {
		if workspace, matches := match(w, target, reader); matches {
			hits[w.project] = cmp.Or(hits[w.project], &hit{workspace: workspace})
			hits[w.project].writers = append(hits[w.project].writers, w)
		}
	}
	var found, withoutStack []destination
	for project, h := range hits {
		name := h.writers[0].StateName
		selects := name.Backend == model.RemoteBackend && !isPattern(name.Container)
		to := destination{project: project, guessed: !target.IsExact() || !name.IsExact() && !selects}
		environment, possible := chooseEnvironment(h.writers, h.workspace, reader)
		switch {
		case possible && (project.Tool != model.Pulumi || environment == h.workspace):
			to.environment = environment
			found = append(found, to)
		case project.Tool == model.Pulumi:
			// Not every stack has a file in the repository.
			withoutStack = append(withoutStack, to)
		}
	}
	if len(found) == 0 {
		return withoutStack
	}
	return found
}

// chooseEnvironment finds among the environments of one project the one in a workspace, which may be
// unknown. It returns "" if several may be, and false if none can.
func chooseEnvironment(writers []writer, workspace, reader string) (name string, possible bool) {
	writers = slices.DeleteFunc(slices.Clone(writers), func(w writer) bool {
		return workspace != "" && w.StateName.Workspace != "" && w.StateName.Workspace != workspace
	})
	if len(writers) == 0 {
		return "", false
	}
	for _, w := range writers {
		isNamed := slices.Equal(words(w.Name), words(cmp.Or(workspace, reader)))
		if isNamed || len(writers) == 1 && (w.Implicit || workspace == "default" || w.StateName.Workspace == workspace) {
			return w.Name, true
		}
	}
	return "", true
}

func matchAddress(w writer, target model.StateName, _ string) (workspace string, matches bool) {
	return target.Workspace, target.IsExact() && w.StateName.IsExact()
}

// matchSelector is for a root that selects its remote workspaces by a prefix or by tags. Which
// workspaces have the tags only the service knows, so the name must be made of one of them, or of
// the root's folder, and an environment.
func matchSelector(w writer, target model.StateName, reader string) (workspace string, matches bool) {
	prefix, selects := strings.CutSuffix(w.StateName.Name, model.Wildcard)
	if w.StateName.Backend != model.RemoteBackend || !selects {
		return "", false
	}
	if prefix != "" {
		rest, hasPrefix := strings.CutPrefix(target.Name, prefix)
		return withoutPattern(rest), hasPrefix
	}
	for _, stem := range append([]string{path.Base(w.project.Path)}, w.Tags...) {
		rest, found := besideStem(target.Name, stem)
		isStage := stageOf[rest] != "" || rest == reader
		switch {
		case !found:
		case rest == "":
			return "default", true
		case rest == model.Wildcard, isStage, strings.EqualFold(rest, w.Name):
			return withoutPattern(rest), true
		}
	}
	return "", false
}

func withoutPattern(text string) string {
	if isPattern(text) {
		return ""
	}
	return text
}

// besideStem returns what a name has before or after a stem, less the separator.
func besideStem(name, stem string) (rest string, found bool) {
	name, stem = strings.ToLower(name), strings.ToLower(stem)
	for _, separator := range []string{"-", "_"} {
		if rest, found := strings.CutPrefix(name, stem+separator); found {
			return rest, true
		}
		if rest, found := strings.CutSuffix(name, separator+stem); found {
			return rest, true
		}
	}
	return "", name == stem
}

// matchPartly is for a state of which one side leaves a part to be set at run time. What both sides
// give must be particular to it. A root that gives no key at all goes by its folder's name.
func matchPartly(w writer, target model.StateName, _ string) (workspace string, matches bool) {
	read, written := particularWords(target.Name), particularWords(w.StateName.Name)
	switch {
	case len(read) == 0:
		return "", false
	case w.StateName.Name != model.Wildcard:
		return target.Workspace, len(written) > 0
	}
	folder := particularWords(path.Base(w.project.Path))
	return target.Workspace, len(folder) > 0 && w.StateName.Backend != model.RemoteBackend && slices.ContainsFunc(strings.Split(target.Name, "/"), func(step string) bool {
		return slices.Equal(particularWords(step), folder)
	})
}

// particularWords leaves out the words that the name of any state may have.
func particularWords(name string) []string {
	return slices.DeleteFunc(words(name), func(word string) bool {
		return stageOf[word] != "" || slices.Contains([]string{"terraform", "tofu", "opentofu", "tf", "tfstate", "state", "states", "default", "main", "env"}, word)
	})
}

// mayLeadTo returns every project that a link may turn out to read, once all its arguments are known.
func (v *revision) mayLeadTo(ctx context.Context, reader *model.Project, link *model.Link) []*model.Project {
	var projects []*model.Project
	// Without the link's address, or all of its target, an entry cannot be told to be about another.
	for _, configured := range v.config.Links {
		mayDescribe := describes(configured, reader, link) || !link.Target.IsExact() || link.Address == ""
		if project := v.project(projectKey{toolOf(link), configured.To}); project != nil && mayDescribe {
			projects = append(projects, project)
		}
	}
	if link.Kind == model.Dependency {
		return append(projects, v.unitsNamed(link.Target.Name)...)
	}
	found := v.resolve(ctx, reader, "", link)
	if found.project != nil {
		projects = append(projects, found.project)
	}
	for _, w := range v.states(ctx, toolOf(link)).mayWrite(link.Target) {
		// A root that does not name its state is no rival to one that fits.
		if found.project == nil || w.StateName.Name != model.Wildcard {
			projects = append(projects, w.project)
		}
	}
	return slices.Compact(projects)
}

// unitsNamed returns the project in a folder, or all that may be units if the folder is not known.
func (v *revision) unitsNamed(dir string) []*model.Project {
	if isPattern(dir) {
		return v.projectsOf(model.OpenTofu)
	}
	if project := v.project(projectKey{model.OpenTofu, dir}); project != nil {
		return []*model.Project{project}
	}
	return nil
}
