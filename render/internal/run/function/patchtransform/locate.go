package patchtransform

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

func (f *Function) baseSource(t *template) model.Source {
	return model.Source{Location: t.Location, Field: func(path model.Path) model.Location {
		return f.config.Locate(t.path.Child("base").Child(path...)...)
	}}
}

// patchedSource returns the places of an object that patches made of a base, whose own places are under.
func patchedSource(applied []*patch, at model.Location, base function.Object, under model.Source) model.Source {
	return model.Source{Location: at, Field: func(path model.Path) model.Location {
		_, inBase := path.In(base)
		for _, p := range slices.Backward(applied) {
			target := p.writes.Steps()
			if !overlaps(target, path) {
				continue
			}
			replaces := len(target) == len(path) || len(target) < len(path) && p.merge == nil
			if replaces || !inBase {
				return p.Writes.Location
			}
		}
		return under.Locate(path)
	}}
}

// overlaps reports whether one path lies under the other.
func overlaps(target, path model.Path) bool {
	for i := range min(len(target), len(path)) {
		if target[i] != path[i] && target[i] != "*" {
			return false
		}
	}
	return true
}
