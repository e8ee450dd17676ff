package analyze

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A rename is a moved block's two addresses. Where the tool has no such block, it is the new address alone.
type rename struct {
	projectKey
	from, to string
}

func renameOf(project projectKey, step *model.Step) rename {
	if step.Move.To != "" {
		return rename{project, step.Move.From, step.Move.To}
	}
	return rename{project, "", step.Successor}
}

// guessedRenames returns those that nothing but order speaks for, since their resources look like others.
func guessedRenames(result *Result) map[rename]bool {
	guessed := map[rename]bool{}
	for _, project := range result.Projects {
		for _, environment := range project.Environments {
			for found, isCertain := range renamesIn(keyOf(&project.Project), environment.Steps) {
				guessed[found] = guessed[found] || !isCertain
			}
		}
	}
	return guessed
}

// renamesIn says of each rename whether it has a resource whose look-alikes, if any, are renamed along with it.
func renamesIn(project projectKey, steps []*model.Step) map[rename]bool {
	if !slices.ContainsFunc(steps, func(step *model.Step) bool { return step.Successor != "" }) {
		return nil
	}
	arrivals, created := map[string]rename{}, map[string]*model.Resource{}
	for _, step := range steps {
		if step.Successor != "" {
			arrivals[step.Successor] = renameOf(project, step)
		}
	}
	// Each group holds up to two renames of the resources that look alike. A resource with no rename adds an empty one.
	going, coming := map[string][]rename{}, map[string][]rename{}
	join := func(groups map[string][]rename, r *model.Resource, found rename) {
		key := likeness(r)
		if len(groups[key]) < 2 && !slices.Contains(groups[key], found) {
			groups[key] = append(groups[key], found)
		}
	}
	for _, step := range steps {
		if step.Action == model.Delete {
			join(going, step.Before, renameOf(project, step))
		}
		if step.Action == model.Create {
			created[step.After.Address] = step.After
			join(coming, step.After, arrivals[step.After.Address])
		}
	}
	certain := map[rename]bool{}
	for _, step := range steps {
		if successor := created[step.Successor]; successor != nil {
			found := renameOf(project, step)
			certain[found] = certain[found] || len(going[likeness(step.Before)]) == 1 && len(coming[likeness(successor)]) == 1
		}
	}
	return certain
}

func likeness(r *model.Resource) string {
	text := fmt.Sprint(r.Type, r.Provider.Account, r.Provider.Region, r.Inputs)
	for _, unknown := range r.Unknown {
		text += fmt.Sprint(unknown.Path, unknown.Origins)
	}
	return text
}

// restsOn reports whether a finding's edits write down one of some renames.
func restsOn(f Finding, renames map[rename]bool) bool {
	project := projectKey{f.Tool, f.Project}
	return slices.ContainsFunc(f.Proposed, func(proposed model.Edit) bool {
		if proposed.Operation == model.Append {
			return renames[rename{project, "", f.Address}]
		}
		return renames[rename{project, proposed.From, proposed.To}]
	})
}
