package analyze

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// step hides both sides of a change of which either is a secret, as the real tools do.
func (m *masker) step(step *model.Step) *model.Step {
	if step.Note == "" && (step.Before == nil || step.Before == step.After) {
		return step
	}
	masked := *step
	masked.Note = m.message(step.Note, Location{})
	if step.Before == nil {
		return &masked
	}
	old := changedSecrets(step, step.After)
	for _, values := range []map[string]any{step.Before.Inputs, step.Before.Recorded} {
		eachText(nil, values, func(path model.Path, text string) {
			if m.inValue.Replace(text) != text {
				old = append(old, path)
			}
		})
	}
	masked.Before = withSecretsAt(step.Before, old)
	masked.After = withSecretsAt(step.After, changedSecrets(step, step.Before))
	return &masked
}

// changedSecrets returns the paths of those secrets of one side that a step changes.
func changedSecrets(step *model.Step, side *model.Resource) []model.Path {
	if step.Before == nil || step.After == nil {
		return nil
	}
	var paths []model.Path
	for _, found := range side.Secrets {
		overlaps := func(change model.Change) bool {
			return change.Path.Overlaps(found.Path)
		}
		if slices.ContainsFunc(step.Changes, overlaps) {
			paths = append(paths, found.Path)
		}
	}
	return paths
}

// withSecretsAt returns a copy of a resource in which the plain values at some paths are secrets.
func withSecretsAt(resource *model.Resource, paths []model.Path) *model.Resource {
	if len(paths) == 0 {
		return resource
	}
	masked := *resource
	masked.Inputs = model.Copy(resource.Inputs, nil)
	masked.Recorded = model.Copy(resource.Recorded, nil)
	masked.Secrets = slices.Clone(resource.Secrets)
	for _, path := range paths {
		for _, values := range []map[string]any{masked.Inputs, masked.Recorded} {
			if at, value := plainAt(values, path); value != nil && len(at) > 0 {
				removeAt(values, at)
				masked.Secrets = append(masked.Secrets, model.Secret{Path: at, Evidence: model.ByMark})
			}
		}
	}
	return &masked
}

// plainAt returns the value at a path, or the scalar that stands where the path goes on.
func plainAt(values map[string]any, path model.Path) (model.Path, any) {
	var value any = values
	for i, step := range path {
		if model.ScalarText(value) != "" {
			return path[:i], value
		}
		value, _ = model.Path{step}.In(value)
	}
	return path, value
}

func removeAt(values map[string]any, path model.Path) {
	parent, _ := path[:len(path)-1].In(values)
	switch step := path[len(path)-1].(type) {
	case string:
		parent.(map[string]any)[step] = nil
	case int:
		parent.([]any)[step] = nil
	}
}

func eachText(path model.Path, value any, visit func(model.Path, string)) {
	switch value := value.(type) {
	case string:
		visit(path, value)
	case map[string]any:
		for key, item := range value {
			eachText(path.Child(key), item, visit)
		}
	case []any:
		for i, item := range value {
			eachText(path.Child(i), item, visit)
		}
	}
}
