package analyze

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

var (
	usesWorkspace = regexp.MustCompile(`\b(?:terraform|tofu)\.workspace\b`)
	// choosesState matches the commands that run a root against another state than its backend block names.
	choosesState    = regexp.MustCompile(`\bworkspace\s+(?:select|new)\b|\bTF_WORKSPACE\b|-backend-config[= ]+["'\\]*(?:key|prefix|bucket|path|address|container_name|storage_account_name)=`)
	backendSettings = regexp.MustCompile(`(?i)\.(?:tf)?backend$|backend.*\.(?:hcl|conf|config|tfvars)$`)
	placeholderName = regexp.MustCompile(`(?i)[<>{}]|(?:update|change|replace|fill).?(?:me|in)|\byour|placeholder|overrid|\btodo\b|xxx|dummy`)
	sampleWords     = []string{"example", "examples", "sample", "samples", "template", "templates", "fixtures", "testdata", "tutorial", "tutorials"}
)

// sharedStates returns, by environment, a fact for each state of a project that another root certainly writes too.
func (v *revision) sharedStates(ctx context.Context, project *model.Project) map[string][]*model.Fact {
	facts := map[string][]*model.Fact{}
	for _, environment := range v.environmentsOf(ctx, project) {
		own := writer{project, environment}
		if !own.StateName.IsExact() || !own.State.Known() {
			continue
		}
		var others []string
		for _, other := range v.states(ctx, project.Tool).named(own.StateName) {
			if mayShareState(own, other) && v.isStateFixed(ctx, own) && v.isStateFixed(ctx, other) {
				others = append(others, other.project.Path)
			}
		}
		if len(others) > 0 {
			facts[own.Name] = append(facts[own.Name], backendFact(own, &model.SharedState{State: own.StateName.String(), Others: slices.Compact(others)}))
		}
	}
	return facts
}

func backendFact(w writer, data model.FactData) *model.Fact {
	at := w.Backend
	if at.File == "" {
		at.File = w.project.Path
	}
	return &model.Fact{Address: "backend", Data: data, Source: model.Source{Location: at}}
}

func mayShareState(a, b writer) bool {
	// A module with a backend of its own counts as a root, though only its unit may ever run it.
	isOne := a.project == b.project || slices.Contains(a.project.Sources, b.project.Path) || slices.Contains(b.project.Sources, a.project.Path)
	return !isOne && a.State.SameAddress(b.State) && a.Server == b.Server && cmp.Or(a.State.Workspace, "default") == cmp.Or(b.State.Workspace, "default")
}

// isStateFixed reports whether nothing hints that a root is run against another state than it names.
func (v *revision) isStateFixed(ctx context.Context, w writer) bool {
	return v.fixedStates.Get(model.LinkEnd{Path: w.project.Path, Environment: w.Name}, func() bool {
		isSample := slices.ContainsFunc(words(w.project.Path), func(word string) bool { return slices.Contains(sampleWords, word) })
		if w.StateMayVary || isSample || placeholderName.MatchString(w.State.Address) {
			return false
		}
		if w.State.Workspace != "" {
			return true
		}
		environments := v.environmentsOf(ctx, w.project)
		hasSettings := slices.ContainsFunc(v.tree.Under(w.project.Path), func(name string) bool {
			return backendSettings.MatchString(strings.TrimPrefix(name, w.project.Path+"/"))
		})
		return (len(environments) == 1 || hasOwnAddress(w.Environment, environments)) && !hasSettings &&
			!v.anyMatches(w.project.Files, usesWorkspace) && !v.scriptsChooseStates()
	})
}

func (v *revision) anyMatches(files []string, pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(files, func(name string) bool {
		text, _ := v.tree.Text(name)
		return pattern.Match(text)
	})
}

// isScript includes the pages that give people commands to run.
func isScript(name string) bool {
	return slices.Contains([]string{"", ".sh", ".bash", ".ps1", ".yml", ".yaml", ".mk", ".env", ".envrc", ".groovy", ".md"}, path.Ext(name))
}

// changedStates returns, by environment, a fact for each state whose address the change alters.
func (c *checker) changedStates(ctx context.Context, j *job) map[string][]*model.Fact {
	facts := map[string][]*model.Fact{}
	// A unit's key often follows its folder, and then the two are matched only by their names and content.
	if j.former == nil || j.removed || j.untouched || j.doubt != "" && !sameFolderName(j.former.Path, j.project.Path) {
		return facts
	}
	currents := c.head.environmentsOf(ctx, j.project)
	for _, pair := range c.pairEnvironments(ctx, j) {
		index := slices.IndexFunc(currents, func(current model.Environment) bool { return current.Name == pair.name })
		if index < 0 || pair.doubt != "" {
			continue
		}
		former, current := pair.former, currents[index]
		if !statesDiffer(former.State, current.State) || former.State.SameAddress(current.State) {
			continue
		}
		isOwn := !placeholderName.MatchString(former.State.Address) && len(c.base.sharedStates(ctx, j.former)) == 0
		if isOwn {
			changed := &model.ChangedState{Former: former.StateName.String(), State: current.StateName.String()}
			facts[pair.name] = append(facts[pair.name], backendFact(writer{j.project, current}, changed))
		}
	}
	return facts
}
